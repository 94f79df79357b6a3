/**
 * An animated picture as Chromium plays it.
 * @param {string} address
 */
globalThis.decodePicture = async (address) => {
  const data = await (await fetch(address)).arrayBuffer();
  const decoder = new ImageDecoder({ data, type: address.endsWith(".gif") ? "image/gif" : "image/png" });
  await decoder.tracks.ready;
  const { frameCount, repetitionCount } = decoder.tracks.selectedTrack;
  const frames = [];
  for (let frameIndex = 0; frameIndex < frameCount; frameIndex++) {
    const { image } = await decoder.decode({ frameIndex });
    const canvas = Object.assign(document.createElement("canvas"), { width: image.codedWidth, height: image.codedHeight });
    canvas.getContext("2d", { willReadFrequently: true }).drawImage(image, 0, 0);
    frames.push({ milliseconds: image.duration / 1000, png: canvas.toDataURL().split(",")[1] });
    image.close();
  }
  return { plays: repetitionCount === Infinity ? 0 : repetitionCount + 1, frames };
};
