// The optional module for buttons: where their hit areas are, and their states over the main action.
// Pointer and keyboard are left to buttons-stage.js, or to a game engine's own events.

import { IDENTITY, identity, multiply } from "./matrix.js";
import { modules } from "./movie.js";
import { unpackTracks } from "./tracks.js";
import { CHANNEL_COUNT, COLOR, DEPTH, createPlayhead, sample } from "./values.js";
/** @import { Matrix } from "./moorea.js" */
/** @import { ButtonData, Mesh, StateData, Track } from "./data.js" */
/** @import { Player } from "./player.js" */
/** @import { Pose } from "./pose.js" */

/** @typedef {Omit<StateData, "tracks"> & { tracks: Track[] }} State */
/** @typedef {ReturnType<typeof createPlayhead<State>>} StatePlayhead */

/** Sampling runs a hair late, so a key of 0 that starts a tween reads as a little more. */
const LEAST_BUTTON_ALPHA = 1 / 512;
const LEAST_BUTTON_AREA_SCALE = 1e-8;

/** @type {(state: StateData | undefined, setup: number[]) => StatePlayhead | undefined} */
const decodeState = (state, setup) => state && createPlayhead({ ...state, tracks: unpackTracks(state.tracks, setup) });

/** One button of one player. */
export class Button {
  isHovered = false;
  isFocused = false;
  isPressed = false;
  /** Its hit area, while it counts. @type {Mesh | undefined} */
  area;
  /** @type {Matrix} */
  surfaceFromArea = identity();
  depth = 0;
  /** @type {StatePlayhead | undefined} */
  state;
  stateSeconds = 0;
  #player;
  #hover;
  #pressed;

  /**
   * @param {Player} player
   * @param {ButtonData} data
   */
  constructor(player, data) {
    this.#player = player;
    this.data = data;
    this.name = player.movie.layers[data.layer].name;
    this.#hover = decodeState(data.hover, player.movie.setup);
    this.#pressed = decodeState(data.pressed, player.movie.setup) ?? this.#hover;
  }

  /** Tells the player's listeners of a click, and returns whether they let its link be followed. */
  activate() {
    const { label, link } = this.data;
    let follows = true;
    this.#player.emit("button", { layer: this.name, label, link, preventDefault: () => void (follows = false) });
    return follows;
  }

  /** @param {Pose} pose Without any state, so that hovering cannot move the hit area from under the pointer. */
  follow(pose) {
    const { values } = pose, { layer } = this.data, at = layer * CHANNEL_COUNT;
    const shows = pose.shown[layer] >= 0 && values[at + COLOR + 3] >= LEAST_BUTTON_ALPHA;
    const placement = shows ? pose.placementOf(pose.shown[layer]) : undefined;
    this.area = undefined;
    if (placement?.mesh && !placement.picture) {
      pose.place(layer);
      const matrix = multiply(this.surfaceFromArea, placement.matrix, IDENTITY);
      if (Math.abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]) > LEAST_BUTTON_AREA_SCALE) this.area = placement.mesh;
      this.depth = values[at + DEPTH];
    }
    if (!this.area) this.isHovered = this.isFocused = this.isPressed = false;
    const state = this.isPressed ? this.#pressed : this.isHovered || this.isFocused ? this.#hover : undefined;
    if (state !== this.state) this.stateSeconds = 0;
    this.state = state;
  }
}

/** All the buttons of one player. */
export class Buttons {
  /** What to undo when the player is destroyed. @type {(() => void)[]} */
  releases = [];
  #pose;
  #stateValues;

  /**
   * @param {Player} player
   * @param {Pose} pose
   */
  constructor(player, pose) {
    this.all = (player.movie.buttons ?? []).map((data) => new Button(player, data));
    this.#pose = pose;
    this.#stateValues = pose.values.slice();
  }

  /** Places the hit areas by the pose as it is, and returns whether any button is in a state. */
  follow() {
    let hasState = false;
    for (let i = 0; i < this.all.length; i++) {
      this.all[i].follow(this.#pose);
      if (this.all[i].state) hasState = true;
    }
    return hasState;
  }

  /** @param {Float64Array} values Those of the main action. */
  overlay(values) {
    const own = this.#stateValues;
    for (let index = 0; index < this.all.length; index++) {
      const { state, stateSeconds } = this.all[index];
      if (!state?.action) continue;
      const { length, plays, rate, ranges, carried } = state.action, elapsed = stateSeconds * rate;
      state.frame = !length || (plays && elapsed >= plays * length) ? length : elapsed % length;
      own.set(this.#pose.setup);
      sample(own, state);
      for (let i = 0; i < ranges.length; i++) for (let at = ranges[i][0]; at < ranges[i][1]; at++) values[at] = own[at];
      for (let i = 0; i < carried.length; i++) {
        const to = carried[i][0] * CHANNEL_COUNT + COLOR, from = carried[i][1] * CHANNEL_COUNT + COLOR;
        for (let level = 0; level < 4; level++) values[to + level] *= values[from + level];
      }
    }
  }
}

modules.buttons = (player, pose) => {
  const buttons = (player.buttons = new Buttons(player, pose)), { all } = buttons, { advance, destroy } = player;
  // States answer the viewer, so they keep real time while the player is paused or slowed.
  player.advance = (seconds) => {
    if (seconds > 0 && seconds < Infinity) for (let i = 0; i < all.length; i++) all[i].stateSeconds += seconds;
    advance.call(player, seconds);
  };
  player.destroy = () => {
    for (const release of buttons.releases.splice(0)) release();
    destroy.call(player);
  };
};
