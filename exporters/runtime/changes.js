// Which layers of a pose have changed, found by comparing it with how it was last drawn.

import { CHANNEL_COUNT } from "./values.js";
/** @import { LoadedMovie, PlacedPicture } from "./data.js" */
/** @import { Pose } from "./pose.js" */

export class Changes {
  /** Counts drawings. Keep it, to ask `since` later. */
  stamp = 0;
  /** By layer, the stamp of its last change. */
  #changedAt;
  #values;
  #shown;
  /** By layer, what stood in for its own picture. @type {(PlacedPicture | undefined)[]} */
  #standIns;
  #parents;
  /** By display, what its mesh follows besides its layer. */
  #inputs;
  #pose;

  /**
   * @param {LoadedMovie} movie
   * @param {Pose} pose
   */
  constructor({ layers, displays, meshes }, pose) {
    this.#pose = pose;
    this.#values = pose.values.slice();
    this.#shown = pose.shown.slice();
    this.#changedAt = layers.map(() => 0);
    this.#standIns = layers.map(() => undefined);
    this.#parents = layers.map(({ parent }, layer) => parent ?? layer);
    this.#inputs = displays.map(({ bones = [], deform = 0, mesh = 0 }) => (
      { bones, deform, deformEnd: deform && deform + meshes[mesh].vertices.length }));
  }

  /** Takes in the pose as it is now. */
  note() {
    const { values, shown, replacements, redrawn } = this.#pose, changedAt = this.#changedAt, stamp = this.stamp++;
    for (let layer = 0; layer < shown.length; layer++) {
      const display = shown[layer], standIn = display < 0 ? undefined : (replacements[layer] ?? redrawn[display]);
      const hasChanged =
        display !== this.#shown[layer] || standIn !== this.#standIns[layer] || changedAt[this.#parents[layer]] === stamp ||
        this.#differ(layer * CHANNEL_COUNT, (layer + 1) * CHANNEL_COUNT) ||
        (display >= 0 && this.#differ(this.#inputs[display].deform, this.#inputs[display].deformEnd));
      if (!hasChanged) continue;
      changedAt[layer] = stamp;
      this.#shown[layer] = display;
      this.#standIns[layer] = standIn;
    }
    this.#values.set(values);
  }

  /**
   * Whether a layer may look different, in the document's space, than when `stamp` was read.
   * @param {number} layer
   * @param {number} stamp
   */
  since(layer, stamp) {
    const changedAt = this.#changedAt, display = this.#shown[layer];
    if (changedAt[layer] >= stamp) return true;
    if (display < 0) return false;
    const { bones } = this.#inputs[display];
    for (let i = 0; i < bones.length; i++) if (changedAt[bones[i]] >= stamp) return true;
    return false;
  }

  /**
   * Whether a display can change shape while its layer stays as it is.
   * @param {number} display
   */
  canBend(display) {
    const { bones, deform } = this.#inputs[display];
    return bones.length > 0 || deform > 0;
  }

  /** @type {(start: number, end: number) => boolean} */
  #differ(start, end) {
    const { values } = this.#pose, before = this.#values;
    for (let at = start; at < end; at++) if (values[at] !== before[at]) return true;
    return false;
  }
}
