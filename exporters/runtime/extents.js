// The box around what each layer shows, found without placing it, and kept until the layer changes.

import { IDENTITY, identity, multiply } from "./matrix.js";
import { CHANNEL_COUNT, COLOR, ORIGIN } from "./values.js";
/** @import { Matrix } from "./moorea.js" */
/** @import { Changes } from "./changes.js" */
/** @import { Display, LoadedMovie, Mesh, PlacedPicture } from "./data.js" */
/** @import { Pose } from "./pose.js" */

/** Left, top, right and bottom. @typedef {Float64Array} Box */

const CORNER_PIVOT = [0, 0];

const ownBox = new Float64Array(4), documentFromOwn = identity(), layerFromOwn = identity();
/** @type {WeakMap<Mesh, Matrix[]>} */
const weightScales = new WeakMap();

/** Passing an infinity to `fill` would allocate it. */
const NOWHERE = Float64Array.of(Infinity, Infinity, -Infinity, -Infinity);
export const EVERYWHERE = NOWHERE.map((edge) => -edge);

/** @param {Box} box */
export const emptyBox = (box) => {
  box.set(NOWHERE);
  return box;
};

/** @type {(box: Box | Int32Array, other: Box | Int32Array) => boolean} */
export const overlap = (box, other) => box[0] < other[2] && box[2] > other[0] && box[1] < other[3] && box[3] > other[1];

/**
 * Grows `out` to hold `box` as `matrix` places it.
 * @type {(out: Box, matrix: Matrix, box: Box) => void}
 */
export const enclose = (out, matrix, box) => {
  for (let axis = 0; axis < 2; axis++) {
    const a = matrix[axis] * box[0], b = matrix[axis] * box[2], c = matrix[axis + 2] * box[1], d = matrix[axis + 2] * box[3];
    out[axis] = Math.min(out[axis], Math.min(a, b) + Math.min(c, d) + matrix[axis + 4]);
    out[axis + 2] = Math.max(out[axis + 2], Math.max(a, b) + Math.max(c, d) + matrix[axis + 4]);
  }
};

/**
 * A vertex lies between the places that its bones would give it, times the sum of its weights. This gives the least and
 * the greatest sum as matrices, or none if a negative weight lets a vertex go anywhere.
 * @param {number[][]} weights For each vertex, pairs of bone and weight.
 */
const findWeightScales = (weights) => {
  if (weights.some((pulls) => pulls.some((number) => number < 0))) return [];
  const sums = weights.map((pulls) => pulls.reduce((sum, number, i) => sum + (i & 1) * number, 0));
  return [Math.min, Math.max].map((pick) => sums.reduce((a, b) => pick(a, b), 1)).map((sum) => [sum, -0, 0, sum, 0, 0]);
};

export class Extents {
  /** By layer, in the document's space. */
  #boxes;
  #stamps;
  #changes;
  #movie;
  #pose;

  /**
   * @param {LoadedMovie} movie
   * @param {Pose} pose
   * @param {Changes} changes
   */
  constructor(movie, pose, changes) {
    this.#changes = changes;
    this.#movie = movie;
    this.#pose = pose;
    this.#boxes = movie.layers.map(() => new Float64Array(4));
    this.#stamps = movie.layers.map(() => 0);
  }

  /**
   * What a layer paints, if anything.
   * @param {number} layer
   */
  pictureOf(layer) {
    const pose = this.#pose, display = pose.shown[layer];
    const keyed = display >= 0 && pose.values[layer * CHANNEL_COUNT + COLOR + 3] > 0 && pose.placementOf(display).picture;
    return keyed ? (pose.replacements[layer] ?? pose.redrawn[display] ?? keyed) : undefined;
  }

  /**
   * Holds the picture or hit area of a layer that shows one.
   * @param {number} layer
   */
  boxOf(layer) {
    const pose = this.#pose, box = this.#boxes[layer];
    if (this.#changes.since(layer, this.#stamps[layer])) {
      this.#stamps[layer] = this.#changes.stamp;
      this.#measure(emptyBox(box), layer, this.#movie.displays[pose.shown[layer]]);
    }
    return box;
  }

  /** @type {(box: Box, layer: number, display: Display) => void} */
  #measure(box, layer, display) {
    const pose = this.#pose, { values, worlds } = pose, { bones, pivot = CORNER_PIVOT } = display;
    const { mesh, picture: keyed } = pose.placementOf(pose.shown[layer]), origin = layer * CHANNEL_COUNT + ORIGIN;
    if (mesh) this.#measureMesh(mesh, display.deform ?? 0);
    else if (keyed) this.#measureImage(keyed, this.pictureOf(layer) ?? keyed, origin, pivot);
    if (mesh?.binds && bones) return this.#encloseSkinned(box, mesh, mesh.binds, bones);
    for (let i = 0; i < 4; i++) ownBox[i] -= pivot[i & 1];
    multiply(layerFromOwn, display.matrix ?? IDENTITY, IDENTITY);
    layerFromOwn[4] -= values[origin];
    layerFromOwn[5] -= values[origin + 1];
    enclose(box, multiply(documentFromOwn, worlds[layer], layerFromOwn), ownBox);
  }

  /** @type {(box: Box, mesh: Mesh, binds: Matrix[], bones: number[]) => void} */
  #encloseSkinned(box, mesh, binds, bones) {
    let scales = weightScales.get(mesh);
    if (!scales) weightScales.set(mesh, (scales = findWeightScales(mesh.weights ?? [])));
    if (!scales.length) box.set(EVERYWHERE);
    for (let i = 0; i < bones.length; i++) {
      multiply(layerFromOwn, this.#pose.worlds[bones[i]], binds[i]);
      for (let end = 0; end < scales.length; end++) enclose(box, multiply(documentFromOwn, scales[end], layerFromOwn), ownBox);
    }
  }

  /** @type {(keyed: PlacedPicture, picture: PlacedPicture, origin: number, pivot: number[]) => void} */
  #measureImage(keyed, picture, origin, pivot) {
    const { box, size } = picture;
    for (let axis = 0; axis < 2; axis++) {
      // Another picture keeps the pivot's share of its size, and may have no clear border to filter into.
      const shift = (this.#pose.values[origin + axis] + pivot[axis]) * (1 - size[axis] / keyed.size[axis]);
      const bleed = picture === keyed ? 0 : box[axis + 2] / (axis ? picture.height : picture.width);
      ownBox[axis] = box[axis] + shift - bleed;
      ownBox[axis + 2] = box[axis] + box[axis + 2] + shift + bleed;
    }
  }

  /** @type {(mesh: Mesh, deform: number) => void} */
  #measureMesh({ vertices }, deform) {
    emptyBox(ownBox);
    for (let i = 0; i < vertices.length; i++) {
      const at = vertices[i] + (deform ? this.#pose.values[deform + i] : 0);
      ownBox[i & 1] = Math.min(ownBox[i & 1], at);
      ownBox[2 + (i & 1)] = Math.max(ownBox[2 + (i & 1)], at);
    }
  }
}
