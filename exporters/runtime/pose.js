// From sampled values to parts: the hierarchy, skins, draw order and skinning.

import { IDENTITY, append, identity, multiply } from "./matrix.js";
/** @import { Matrix } from "./moorea.js" */
/** @import { Display, LoadedMovie, Mesh, MutablePart, PlacedPicture, Visitor } from "./data.js" */

/** A layer's first channels. Those below follow them. */
export const TRANSFORM_CHANNELS = /** @type {const} */ (["x", "y", "rotation", "skew", "scaleX", "scaleY"]);
const ROTATION = 2, SKEW = 3, SCALE = 4, DISPLAY = 12;
export const ORIGIN = 6, COLOR = 8, DEPTH = 13;
export const CHANNEL_COUNT = 14;

const RADIANS = Math.PI / 180;
const NO_PIVOT = [0, 0];
/** @type {Mesh} */
const QUAD = { vertices: [0, 0, 1, 0, 1, 1, 0, 1], uvs: [], triangles: [0, 1, 2, 0, 2, 3] };
/** @type {Matrix[]} */
const boneMatrices = [];
const placement = identity();

/**
 * Moves `values` toward `other`. Angles take the short way; displays and depths stay.
 * @type {(values: Float64Array, other: Float64Array, share: number, layerCount: number) => void}
 */
export const mix = (values, other, share, layerCount) => {
  for (let i = 0; i < values.length; i++) {
    const channel = i < layerCount * CHANNEL_COUNT ? i % CHANNEL_COUNT : 0;
    let change = other[i] - values[i];
    if (channel === ROTATION || channel === SKEW) change -= 360 * Math.round(change / 360);
    if (channel < DISPLAY) values[i] += change * share;
  }
};

/** One player's layers, in buffers that are reused from frame to frame. */
export class Pose {
  /** From the document's space to the surface. */
  root = identity();
  /** For each display, the one that the skins show in its place. @type {number[]} */
  swaps = [];
  /** By layer, what `setImage` gave. @type {(PlacedPicture | null)[]} */
  replacements = [];
  /** By display, what `setText` drew. @type {(PlacedPicture | undefined)[]} */
  redrawn = [];
  /** By layer, its display or -1. @type {number[]} */
  shown = [];
  #movie;
  #parts;
  #matrices;
  #order;

  /** @param {LoadedMovie} movie */
  constructor(movie) {
    const { layers } = (this.#movie = movie);
    this.values = new Float64Array(movie.setup);
    this.worlds = layers.map(identity);
    this.#matrices = layers.map(identity);
    this.#order = layers.map((_, index) => index);
    this.#parts = layers.map(({ name, blend = "normal" }) =>
      /** @type {MutablePart} */ (/** @type {unknown} */ ({ layer: name, blend, vertices: [], color: [] })));
  }

  /** Works out world matrices, displays and draw order from `values` and `root`. */
  update() {
    const { values, worlds, root } = this, { layers } = this.#movie, shown = this.shown, order = this.#order;
    for (let index = 0, at = 0; index < layers.length; index++, at += CHANNEL_COUNT) {
      const { parent, host } = layers[index];
      const xAngle = values[at + ROTATION] * RADIANS, yAngle = xAngle + values[at + SKEW] * RADIANS;
      const scaleX = values[at + SCALE], scaleY = values[at + SCALE + 1];
      append(
        worlds[index], parent === undefined ? root : worlds[parent],
        Math.cos(xAngle) * scaleX, Math.sin(xAngle) * scaleX, -Math.sin(yAngle) * scaleY, Math.cos(yAngle) * scaleY,
        values[at], values[at + 1],
      );
      const keyed = values[at + DISPLAY];
      shown[index] = keyed < 0 || (host && shown[host[0]] !== host[1]) ? -1 : this.swaps[keyed];

      // An insertion sort, since the order is nearly always that of the frame before.
      const layer = order[index], depth = values[layer * CHANNEL_COUNT + DEPTH];
      let place = index;
      for (; place && values[order[place - 1] * CHANNEL_COUNT + DEPTH] > depth; place--) {
        order[place] = order[place - 1];
      }
      order[place] = layer;
    }
  }

  /**
   * Visits what is shown, back to front.
   * @param {Visitor} visitor
   * @param {boolean} [withHitAreas] Their parts have no picture.
   */
  visit(visitor, withHitAreas) {
    const { displays, pictures } = this.#movie;
    for (const index of this.#order) {
      visitor.reachLayer?.(index, this);
      if (this.shown[index] < 0) continue;
      const display = displays[this.shown[index]], part = this.#parts[index];
      for (let i = 0; i < 4; i++) part.color[i] = this.values[index * CHANNEL_COUNT + COLOR + i];
      const picture = display.image === undefined ? undefined : pictures[display.image];
      if (picture ? part.color[3] > 0 : withHitAreas && display.mesh !== undefined) {
        this.#place(part, index, display, picture);
        visitor.draw(part);
      }
    }
  }

  /**
   * @param {MutablePart} part
   * @param {number} index
   * @param {Display} display
   * @param {PlacedPicture | undefined} keyedPicture
   */
  #place(part, index, display, keyedPicture) {
    const { values } = this, pivot = display.pivot ?? NO_PIVOT;
    const originX = values[index * CHANNEL_COUNT + ORIGIN], originY = values[index * CHANNEL_COUNT + ORIGIN + 1];
    const replacement = this.replacements[index] ?? this.redrawn[this.shown[index]];
    const picture = /** @type {PlacedPicture} */ (keyedPicture && (replacement ?? keyedPicture));
    const mesh = display.mesh === undefined ? QUAD : this.#movie.meshes[display.mesh];
    append(placement, this.worlds[index], 1, 0, 0, 1, -originX, -originY);
    multiply(placement, placement, display.matrix ?? IDENTITY);
    append(placement, placement, 1, 0, 0, 1, -pivot[0], -pivot[1]);
    part.matrix = null;
    if (keyedPicture && mesh === QUAD) {
      // The shift is 0 unless the image was replaced by one of another size.
      const { box, size } = picture;
      const shiftX = (originX + pivot[0]) * (1 - size[0] / keyedPicture.size[0]);
      const shiftY = (originY + pivot[1]) * (1 - size[1] / keyedPicture.size[1]);
      append(placement, placement, box[2], 0, 0, box[3], box[0] + shiftX, box[1] + shiftY);
      part.matrix = append(this.#matrices[index], placement, 1 / picture.width, 0, 0, 1 / picture.height, 0, 0);
    }
    part.picture = picture;
    part.triangles = mesh.triangles;
    this.#placeVertices(part.vertices, display, mesh);
    if (picture) mapVertices(part.vertices, picture, mesh);
  }

  /**
   * @param {number[]} out
   * @param {Display} display
   * @param {Mesh} mesh
   */
  #placeVertices(out, { bones, deform }, { vertices, binds, weights }) {
    const rootX = this.root[4], rootY = this.root[5];
    if (bones && binds) {
      for (let i = 0; i < bones.length; i++) {
        multiply((boneMatrices[i] ??= identity()), this.worlds[bones[i]], binds[i]);
      }
    }
    for (let i = 0; i < vertices.length; i += 2) {
      const x = vertices[i] + (deform ? this.values[deform + i] : 0);
      const y = vertices[i + 1] + (deform ? this.values[deform + i + 1] : 0);
      const pulls = weights?.[i / 2];
      // Weights need not add up to 1, so they apply about the document's origin.
      let sumX = rootX, sumY = rootY;
      for (let pull = 0; pull < (pulls ? pulls.length : 1); pull += 2) {
        const matrix = pulls ? boneMatrices[pulls[pull]] : placement, weight = pulls ? pulls[pull + 1] : 1;
        sumX += (matrix[0] * x + matrix[2] * y + matrix[4] - rootX) * weight;
        sumY += (matrix[1] * x + matrix[3] * y + matrix[5] - rootY) * weight;
      }
      out[i * 2] = sumX;
      out[i * 2 + 1] = sumY;
      out[i * 2 + 2] = out[i * 2 + 3] = 0;
    }
    out.length = vertices.length * 2;
  }
}

/**
 * Gives each vertex its place in the picture's source.
 * @type {(out: number[], picture: PlacedPicture, mesh: Mesh) => void}
 */
const mapVertices = (out, { x, y, width, height, box, size }, mesh) => {
  for (let i = 0; i < mesh.vertices.length; i++) {
    const axis = i & 1;
    const across = mesh === QUAD ? mesh.vertices[i] : (mesh.uvs[i] * size[axis] - box[axis]) / box[axis + 2];
    out[i * 2 + 2 - axis] = axis ? y + across * height : x + across * width;
  }
};

/**
 * Whether a point is in any of a part's triangles or, for a hit area, in an odd number of them.
 * @type {(part: MutablePart, x: number, y: number) => boolean}
 */
export const covers = ({ vertices, triangles, picture }, x, y) => {
  let inside = false;
  for (let corner = 0; corner < triangles.length; corner++) {
    const from = triangles[corner] * 4, to = triangles[corner % 3 < 2 ? corner + 1 : corner - 2] * 4;
    const fromX = vertices[from], fromY = vertices[from + 1], toY = vertices[to + 1];
    if (fromY > y !== toY > y && x < fromX + ((y - fromY) / (toY - fromY)) * (vertices[to] - fromX)) inside = !inside;
    if (inside && picture && corner % 3 === 2) break;
  }
  return inside;
};
