// From sampled values to parts: the hierarchy, skins and draw order. Only what has changed is worked out again.

import { IDENTITY, identity } from "./matrix.js";
import { Placement } from "./placement.js";
import { CHANNEL_COUNT, COLOR, DEPTH, DISPLAY, ROTATION, SCALE, SKEW } from "./values.js";
/** @import { Matrix } from "./moorea.js" */
/** @import { Action, Layer, LoadedMovie, MutablePart, PlacedPicture, Visitor } from "./data.js" */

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
  { layer: name, index, blend, picture: null, matrix: null, vertices: null, triangles: null, color: [1, 1, 1, -0] }));

/** A movie's layers, in buffers that are reused from frame to frame. */
export class Pose {
  /** From the document's space to the surface. */
  root = identity();
  /** For each display, the one that the skins show in its place. @type {number[]} */
  swaps = [];
  /** By layer, what `setImage` gave. @type {(PlacedPicture | null)[]} */
  replacements = [];
  /** By display, what `setText` drew. @type {(PlacedPicture | undefined)[]} */
  redrawn = [];
  /** The action whose keys are all that `values` has over the setup, if there is one. @type {Action | undefined} */
  soleAction;
  /** Counts updates. Keep it, to ask `changedSince` later. */
  stamp = 0;
  /** A module may set this to leave layers out of a drawing before they are placed.
   * @type {((index: number) => boolean) | undefined} */
  skips;
  /** The stamp of the last change: by layer, then for each as many deform offsets as a layer has channels. */
  #changedAt;
  #rootChangedAt = 0;
  /** By display. @type {Placement[]} */
  #placements = [];
  #movie;
  #parents;
  #hosts;
  #parts;
  #depths;

  /** @param {LoadedMovie} movie */
  constructor(movie) {
    const { layers } = (this.#movie = movie);
    /** Whoever changes one must `touch` it. */
    this.values = new Float64Array(movie.setup);
    /** Room to put together the values that it is to `take`. */
    this.draft = this.values.slice();
    /** By layer, from its space to the document's. */
    this.worlds = layers.map(identity);
    /** By layer, its display or -1. */
    this.shown = layers.map(() => -1);
    /** The layers, back to front. */
    this.order = layers.map((_, index) => index);
    this.#changedAt = Array(Math.ceil(this.values.length / CHANNEL_COUNT)).fill(0);
    this.#parents = layers.map(({ parent }, index) => parent ?? index);
    this.#hosts = layers.map(({ host }) => host);
    this.#parts = layers.map(createPart);
    this.#depths = new Float64Array(layers.length);
  }

  /**
   * Notes that a value has changed or, given any channel of a layer, the layer's picture.
   * @param {number} value Its index.
   */
  touch(value) {
    this.#changedAt[(value / CHANNEL_COUNT) | 0] = this.stamp;
  }

  /** @param {number[]} swaps */
  wear(swaps) {
    if (swaps === this.swaps) return;
    let same = 0;
    while (same < swaps.length && swaps[same] === this.swaps[same]) same++;
    if (same < swaps.length) this.#changedAt.fill(this.stamp);
    this.swaps = swaps;
  }

  /** @param {Float64Array} values */
  take(values) {
    for (let i = 0; i < values.length; i++) if (values[i] !== this.values[i]) this.touch(i);
    this.values.set(values);
  }

  /**
   * Works out the world matrices, displays and draw order of the touched layers, and of those that they hold.
   * @param {Matrix} root
   */
  update(root) {
    const { values, worlds, shown, stamp } = this, changedAt = this.#changedAt, depths = this.#depths;
    let isSorted = true;
    for (let i = 0; i < 6; i++) {
      if (this.root[i] !== root[i]) this.#rootChangedAt = stamp;
      this.root[i] = root[i];
    }
    for (let index = 0, at = 0; index < worlds.length; index++, at += CHANNEL_COUNT) {
      const parent = this.#parents[index], host = this.#hosts[index];
      if (changedAt[index] < stamp && changedAt[parent] < stamp && !(host && changedAt[host[0]] === stamp)) continue;
      changedAt[index] = stamp;
      solve(worlds[index], parent === index ? IDENTITY : worlds[parent], values, at);
      const keyed = values[at + DISPLAY] | 0;
      shown[index] = keyed < 0 || (host && shown[host[0]] !== host[1]) ? -1 : this.swaps[keyed];
      if (depths[index] !== values[at + DEPTH]) isSorted = false;
      depths[index] = values[at + DEPTH];
    }
    if (!isSorted) this.#sort();
    this.stamp++;
  }

  /**
   * Whether a layer may look different, in the document's space, than when `stamp` was read. The root does not count.
   * @param {number} index
   * @param {number} stamp
   */
  changedSince(index, stamp) {
    const changedAt = this.#changedAt, display = this.shown[index];
    if (changedAt[index] >= stamp) return true;
    const inputs = display < 0 ? undefined : this.placementOf(display).inputs;
    for (let i = 0; inputs && i < inputs.length; i++) if (changedAt[inputs[i]] >= stamp) return true;
    return false;
  }

  /**
   * Brings the part of a layer that shows something up to date.
   * @param {number} index
   */
  place(index) {
    const display = this.shown[index], placement = this.placementOf(display), { stamp } = placement;
    if (this.#rootChangedAt >= stamp || this.changedSince(index, stamp)) {
      placement.place(this.#parts[index], this, index, this.replacements[index] ?? this.redrawn[display]);
    }
    return this.#parts[index];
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
    return (this.#placements[display] ??= new Placement(this.#movie, display));
  }

  /** An insertion sort, since the order is nearly that of the frame before. */
  #sort() {
    const { order } = this, depths = this.#depths;
    for (let i = 1; i < order.length; i++) {
      const layer = order[i];
      let place = i;
      for (; place && depths[order[place - 1]] > depths[layer]; place--) order[place] = order[place - 1];
      order[place] = layer;
    }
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
