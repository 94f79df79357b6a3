// The game's own small pictures. They are in a script because a page opened from disk may not give files to WebGL.

{
  const SHAPES = {
    mango: `
      <linearGradient id="skin" x2=".8" y2="1">
        <stop stop-color="#f0452c"/><stop offset=".55" stop-color="#ff9d1e"/><stop offset="1" stop-color="#ffd83d"/>
      </linearGradient>
      <g stroke="#5a2d12" stroke-width="2.5" stroke-linejoin="round" stroke-linecap="round">
        <path d="M31 15c13-3 22 8 20 22-2 15-15 25-27 23-6-1-4-7-7-13-6-13 0-29 14-32z" fill="url(#skin)"/>
        <path d="M33 14c2-9 12-12 23-8-4 9-14 12-23 8z" fill="#4cb648"/>
        <path d="M33 17 30 7"/>
      </g>
      <path d="M22 33q0-8 7-11" fill="none" stroke="#fff" stroke-opacity=".65" stroke-width="3.5" stroke-linecap="round"/>`,
    dust: `<g fill="#fffaf0"><circle cx="20" cy="36" r="13"/><circle cx="34" cy="28" r="16"/><circle cx="47" cy="38" r="11"/></g>`,
  };

  /** In game pixels. Each is drawn at twice this, to stay sharp in a large window. */
  window.PICTURE_SIZE = 64;

  /** Gives a canvas for each name. */
  window.loadPictures = async () => {
    const pictures = {}, size = 2 * PICTURE_SIZE;
    for (const [name, shapes] of Object.entries(SHAPES)) {
      const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${size}" height="${size}" viewBox="0 0 64 64">${shapes}</svg>`;
      const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
      await image.decode();
      pictures[name] = Object.assign(document.createElement("canvas"), { width: size, height: size });
      pictures[name].getContext("2d").drawImage(image, 0, 0);
    }
    return pictures;
  };
}
