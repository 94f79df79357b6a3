// Unpacks the text that holds a movie's images, meshes and setup pose. src/bake/geometry.rs describes and writes it.
//
// This is no part of moorea.js. A movie.js carries it only when the text saves more bytes than it takes.

/** @import { Data, Image, Mesh } from "./data.js" */
/** @import { Matrix } from "./moorea.js" */

/** @type {(data: Omit<Data, "images" | "meshes" | "setup">, text: string) => Data} */
export const unpackGeometry = (data, text) => {
  let at = 0;
  /** @type {(number?: number, code?: number) => number} */
  const natural = (number = 0, code = text.charCodeAt(at++)) =>
    code < 93 ? natural(number * 31 + code - 60) : number * 34 + code - 93;
  const signed = (number = natural()) => (number % 2 ? -1 - number : number) / 2;
  /** @type {<Item>(length: number, item: (index: number) => Item) => Item[]} */
  const list = (length, item) => Array.from({ length }, (_, i) => item(i));
  const column = (length = natural(), stride = natural(), unit = 10 ** natural(), steps = /** @type {number[]} */ ([])) =>
    list(length, (i) => (steps[i] = signed() + (steps[i - stride] ?? 0)) / unit);
  const reader = (numbers = column(), i = 0) => () => numbers[i++];

  const CHANNEL_COUNT = 14, channels = list(CHANNEL_COUNT, () => reader());
  const setup = data.layers.flatMap(() => channels.map((next) => next())).concat(column());
  const cells = reader(), margins = reader();
  /** @type {() => Image} */
  const image = () => {
    const [page, ...cell] = list(5, cells), past = (/** @type {number} */ axis) => cell[2 + axis] + margins();
    return { page, cell, box: [...list(2, margins), ...list(2, past)], size: list(2, past) };
  };
  /** @type {() => Mesh} */
  const mesh = () => {
    const vertices = column(), plane = column(), triangles = column();
    const uvs = column().map((miss, i) =>
      miss + plane[i & 1] * vertices[i & -2] + plane[2 + (i & 1)] * vertices[i | 1] + plane[4 + (i & 1)]);
    const axes = reader(), places = reader(), bones = reader(), shares = reader();
    /** @type {() => Matrix} */
    const bind = (a = axes(), b = axes()) => [a, b, axes() - b, axes() + a, places(), places()];
    const pulls = (count = bones(), rest = 1 + shares()) => list(count, (i) => {
      const weight = i + 1 < count ? shares() : rest;
      rest -= weight;
      return [bones(), weight];
    }).flat();
    const binds = list(natural(), () => bind()), weights = list(natural(), () => pulls());
    return { vertices, uvs, triangles, ...(weights.length && { binds, weights }) };
  };
  return { ...data, setup, images: list(natural(), image), meshes: list(natural(), mesh) };
};
