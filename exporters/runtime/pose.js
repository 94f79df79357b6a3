// From sampled values to parts: the hierarchy, skins and draw order.

import { IDENTITY, identity } from "./matrix.js";
import { createPlacement } from "./placement.js";
import { CHANNEL_COUNT, COLOR, DEPTH, DISPLAY, ROTATION, SCALE, SKEW } from "./values.js";
/** @import { Matrix } from "./moorea.js" */
/** @import { Placement } from "./placement.js" */
/** @import { Layer, LoadedMovie, MutablePart, PlacedPicture, Visitor } from "./data.js" */

/** A table and a short series are several times faster than `Math.sin`, and within a billionth of it. */
const STEPS_PER_TURN = 256, RADIANS_PER_STEP = (2 * Math.PI) / STEPS_PER_TURN;
const SINES = new Float64Array(STEPS_PER_TURN).map((_, step) => Math.sin(step * RADIANS_PER_STEP));

/**
 * Sets `world` to `parent` × the transform whose channels start `at`.
 * @type {(world: Matrix, parent: Matrix, values: Float64Array, at: number) => void}
 */
const solve = (world, parent, values, at) => {
  const a = parent[0], b = parent[1], c = parent[2], d = parent[3];
  for (let axis = 0; axis < 2; axis++) {
    const steps = (values[at + ROTATION] + axis * (values[at + SKEW] + 90)) * (STEPS_PER_TURN / 360);
    const step = Math.floor(steps + 0.5), rest = (steps - step) * RADIANS_PER_STEP, scale = values[at + SCALE + axis];
    const sine = SINES[step & (STEPS_PER_TURN - 1)], cosine = SINES[(step + STEPS_PER_TURN / 4) & (STEPS_PER_TURN - 1)];
    const restSine = rest - rest * rest * rest * (1 / 6), restCosine = 1 - rest * rest * 0.5;
    const x = (cosine * restCosine - sine * restSine) * scale, y = (sine * restCosine + cosine * restSine) * scale;
    world[axis * 2] = a * x + c * y;
    world[axis * 2 + 1] = b * x + d * y;
  }
  world[4] = a * values[at] + c * values[at + 1] + parent[4];
  world[5] = b * values[at] + d * values[at + 1] + parent[5];
};

/** @type {(layer: Layer, index?: number) => MutablePart} */
export const createPart = ({ name, blend = "normal" }, index = 0) => /** @type {MutablePart} */ (/** @type {unknown} */ (
  { layer: name, index, blend, color: [1, 1, 1, -0] }));

/** A movie's layers, in buffers that are reused from frame to frame. */
export class Pose {
  /** From the document's space to the surface. */
  root = identity();
  /** By layer, what `setImage` gave. @type {(PlacedPicture | null)[]} */
  replacements = [];
  /** By display, what `setText` drew. @type {(PlacedPicture | undefined)[]} */
  redrawn = [];
  /** A module may set this to leave layers out of a drawing before they are placed.
   * @type {((index: number) => boolean) | undefined} */
  skips;
  /** By display. @type {Placement[]} */
  #placements = [];
  #parentWorlds;
  #hosts;
  #movie;
  #parts;

  /** @param {LoadedMovie} movie */
  constructor(movie) {
    const { layers } = (this.#movie = movie);
    this.setup = new Float64Array(movie.setup);
    this.values = this.setup.slice();
    /** By layer, from its space to the document's. */
    this.worlds = layers.map(identity);
    /** By layer, its display or -1. */
    this.shown = layers.map(() => -1);
    /** The layers, back to front. */
    this.order = layers.map((_, index) => index);
    this.#parentWorlds = layers.map(({ parent = -1 }) => this.worlds[parent] ?? IDENTITY);
    this.#hosts = layers.map(({ host }) => host);
    this.#parts = layers.map(createPart);
  }

  /**
   * Works out the world matrices, displays and draw order from the values.
   * @param {number[]} swaps For each display, the one that the skins show in its place.
   */
  update(swaps) {
    const { values, worlds, shown, order } = this;
    for (let index = 0, at = 0; index < worlds.length; index++, at += CHANNEL_COUNT) {
      const host = this.#hosts[index], keyed = values[at + DISPLAY] | 0;
      solve(worlds[index], this.#parentWorlds[index], values, at);
      shown[index] = keyed < 0 || (host && shown[host[0]] !== host[1]) ? -1 : swaps[keyed];
      // An insertion sort, since the order is nearly that of the frame before.
      const layer = order[index], depth = values[layer * CHANNEL_COUNT + DEPTH];
      let place = index;
      for (; place && values[order[place - 1] * CHANNEL_COUNT + DEPTH] > depth; place--) order[place] = order[place - 1];
      order[place] = layer;
    }
  }

  /**
   * Brings the part of a layer that shows something up to date.
   * @param {number} index
   */
  place(index) {
    const display = this.shown[index], part = this.#parts[index];
    this.placementOf(display).place(part, this.replacements[index] ?? this.redrawn[display]);
    return part;
  }

  /**
   * Visits what is shown, back to front.
   * @param {Visitor} visitor
   * @param {boolean} [withHitAreas] Their parts have no picture.
   */
  visit(visitor, withHitAreas) {
    const { values, order, shown } = this;
    for (let place = 0; place < order.length; place++) {
      const index = order[place], at = index * CHANNEL_COUNT + COLOR;
      visitor.reachLayer?.(index, this);
      if (shown[index] < 0 || (!withHitAreas && this.skips?.(index))) continue;
      const { picture, mesh } = this.placementOf(shown[index]), part = this.#parts[index];
      if (picture ? values[at + 3] > 0 : withHitAreas && mesh) {
        for (let i = 0; i < 4; i++) part.color[i] = values[at + i];
        this.place(index);
        visitor.draw(part);
      }
    }
  }

  /** @param {number} display */
  placementOf(display) {
    return (this.#placements[display] ??= createPlacement(this.#movie, display, this));
  }
}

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
