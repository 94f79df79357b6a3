// Loading a baked movie and sampling its keys. src/bake/movie.rs is the same in Rust.

/** @import { Data, LoadedMovie, Module, Track } from "./data.js" */

const FORMAT = 2;
const TICKS_PER_FRAME = 240;
/** Absorbs the rounding of seconds into frames. */
export const SAME_FRAME = 1e-6;

/**
 * Each optional module that this script carries adds itself, under the name by which movies ask for it.
 * @type {Record<string, Module>}
 */
export const modules = {};

/** @type {(data: Data, atlas: readonly string[]) => Promise<LoadedMovie>} */
export const load = async (data, atlas) => {
  const lacking = data.format === FORMAT ? data.modules.find((name) => !modules[name]) : "format";
  if (lacking) throw new Error(`Moorea: this movie needs the runtime exported with it, for its ${lacking}`);
  const pages = await Promise.all(atlas.map(loadImage));
  return {
    ...data,
    actions: data.actions.map((action) => ({ ...action, tracks: action.tracks.map(decodeTrack) })),
    pictures: data.images.map(({ page, cell: [x, y, width, height], box, size }) => (
      { source: pages[page], x, y, width, height, box, size }
    )),
  };
};

/** @type {(address: string, page: number) => Promise<HTMLImageElement>} */
const loadImage = (address, page) =>
  new Promise((resolve, reject) => {
    const image = new Image();
    image.onload = () => resolve(image);
    image.onerror = () => reject(new Error(`Moorea: cannot load atlas page ${page}`));
    image.crossOrigin = "";
    image.src = address;
  });

/** @type {(encoded: number[]) => Track} */
export const decodeTrack = (encoded) => {
  const [start, count, stepsPerUnit] = encoded;
  const steps = encoded.slice(3);
  for (let i = count + 1; i < steps.length; i++) steps[i] += steps[i - count - 1];
  return { start, count, keys: steps.map((step, i) => (i % (count + 1) ? step / stepsPerUnit : step)) };
};

/**
 * Fills `values` with the pose at `frame`. Keys are joined by straight lines; two that are one tick apart are a jump.
 * @type {(values: Float64Array, setup: ArrayLike<number>, action: { tracks: Track[] } | undefined,
 *   frame: number) => void}
 */
export const sample = (values, setup, action, frame) => {
  values.set(setup);
  if (!action) return;
  const tick = (frame + SAME_FRAME) * TICKS_PER_FRAME;
  for (const { start, count, keys } of action.tracks) {
    const stride = count + 1;
    let low = 0;
    for (let high = keys.length / stride; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (keys[middle * stride] > tick) high = middle;
      else low = middle;
    }
    const key = low * stride;
    const span = key + stride < keys.length ? keys[key + stride] - keys[key] : 0;
    const progress = span > 1 ? (tick - keys[key]) / span : 0;
    for (let i = 1; i <= count; i++) {
      const from = keys[key + i];
      values[start + i - 1] = progress ? from + (keys[key + stride + i] - from) * progress : from;
    }
  }
};

/** @type {(index: number, name: string) => number} */
export const found = (index, name) => {
  if (index < 0) throw new Error(`Moorea: nothing is called "${name}"`);
  return index;
};

/** @type {(list: readonly { name: string }[], name: string) => number} */
export const indexNamed = (list, name) => found(list.findIndex((item) => item.name === name), name);
