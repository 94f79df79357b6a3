// Loading a baked movie. src/bake/movie.rs is the same in Rust.

import { unpackTracks } from "./tracks.js";
/** @import { Data, LoadedMovie, Module } from "./data.js" */

const FORMAT = 3;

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
    actions: data.actions.map((action) => ({ ...action, tracks: unpackTracks(action.tracks, data.setup) })),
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

/** @type {(index: number, name: string) => number} */
export const found = (index, name) => {
  if (index < 0) throw new Error(`Moorea: nothing is called "${name}"`);
  return index;
};

/** @type {(list: readonly { name: string }[], name: string) => number} */
export const indexNamed = (list, name) => found(list.findIndex((item) => item.name === name), name);
