// Draws a rig with Moorea and with the bundle of PixiJS, and says what each had to fetch.

const BACKGROUND = "#808080";

const fetched = () => performance.getEntriesByType("resource").map(({ name }) => new URL(name).pathname);

const mooreaSide = async () => {
  const [runtime, data, atlas] = await Promise.all(["moorea", "movie", "atlas"].map((name) => import(`/moorea/${name}.js`)));
  const movie = await runtime.load(data.default, atlas.default);
  const stage = new runtime.Stage(document.body, { renderer: "webgl", background: BACKGROUND, pixelRatio: 1, autoTick: false });
  const player = stage.add(movie);
  const draw = (action, seconds) => {
    player.play(action).seek(seconds * movie.fps);
    stage.tick(0);
  };
  return { movie, canvas: stage.renderer.element, draw };
};

const pixiSide = async (stem, movie) => {
  const image = Object.assign(new Image(), { src: `${stem}_tex.png` });
  const json = async (ending) => (await fetch(stem + ending)).json();
  const [peer, skeleton, atlas] = await Promise.all([import("/peer/main.js"), json("_ske.json"), json("_tex.json"), image.decode()]);
  return peer.start(skeleton, atlas, image, { ...movie, background: BACKGROUND });
};

const pixelsAt = ({ canvas, draw }, action, seconds) => {
  draw(action, seconds);
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  context.drawImage(canvas, 0, 0);
  return context.getImageData(0, 0, canvas.width, canvas.height).data;
};

const meanDifference = (a, b) => a.reduce((sum, level, i) => sum + Math.abs(level - b[i]), 0) / a.length;

/**
 * `stem` is the address of the DragonBones files, up to `_ske.json`. `apart` is how far the two sides' pictures differ,
 * at the start and a third of the way through an action, and `motion` how far those two moments do.
 */
export const firstFrame = async (stem) => {
  const ours = await mooreaSide(), { actions, fps } = ours.movie, sides = [ours, await pixiSide(stem, ours.movie)];
  const { name, length } = actions.find((action) => action.name === "walk") ?? actions[0];
  const first = sides.map((side) => pixelsAt(side, name, 0)), paths = fetched();
  const later = sides.map((side) => pixelsAt(side, name, Math.floor(length / 3) / fps));
  return { paths, apart: Math.max(meanDifference(...first), meanDifference(...later)), motion: meanDifference(first[1], later[1]) };
};
