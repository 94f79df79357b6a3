// A pose as one list of numbers: sampling keys into it, and mixing two. src/bake/movie.rs is the same in Rust.

/** @import { Track } from "./data.js" */

/** A layer's first channels. Those below follow them. */
export const TRANSFORM_CHANNELS = /** @type {const} */ (["x", "y", "rotation", "skew", "scaleX", "scaleY"]);
export const ROTATION = 2, SKEW = 3, SCALE = 4, ORIGIN = 6, COLOR = 8, DISPLAY = 12, DEPTH = 13;
export const CHANNEL_COUNT = 14;

const TICKS_PER_FRAME = 240;
/** Absorbs the rounding of seconds into frames. */
export const SAME_FRAME = 1e-6;

/**
 * A place in an action. `cursors` has, for each track, the key that it was last at. `playsLeft` is 0 once the action
 * is complete, and `next` then follows, unless one is queued.
 * @template {{ tracks: Track[] }} Keyed
 * @param {Keyed} [action]
 * @param {string} [next]
 */
export const createPlayhead = (action, playsLeft = 0, next = undefined) =>
  ({ action, frame: 0, playsLeft, next, cursors: action?.tracks.map(() => 0) ?? [] });

/**
 * Sets the values that the action has tracks for. Keys are joined by straight lines; two that are one tick apart are a
 * jump.
 * @type {(values: Float64Array, head: { action?: { tracks: Track[] }, frame: number, cursors: number[] }) => void}
 */
export const sample = (values, { action, frame, cursors }) => {
  const tick = (frame + SAME_FRAME) * TICKS_PER_FRAME;
  for (let track = 0; action && track < cursors.length; track++) {
    const { start, count, keys } = action.tracks[track], stride = count + 1, last = keys.length - stride;
    let key = keys[cursors[track]] > tick ? 0 : cursors[track];
    while (key < last && keys[key + stride] <= tick) key += stride;
    cursors[track] = key;
    const span = key < last ? keys[key + stride] - keys[key] : 0;
    const progress = span > 1 ? (tick - keys[key]) / span : 0, nextKey = span > 1 ? key + stride : key;
    for (let i = 1; i <= count; i++) values[start + i - 1] = keys[key + i] + (keys[nextKey + i] - keys[key + i]) * progress;
  }
};

/**
 * Moves `values` toward `other`, by the share of a fade that is left. Angles take the short way; displays and depths stay.
 * @type {(values: Float64Array, other: Float64Array, fade: { seconds: number, secondsLeft: number },
 *   layerCount: number) => void}
 */
export const mix = (values, other, fade, layerCount) => {
  const share = fade.secondsLeft / fade.seconds;
  for (let i = 0; i < values.length; i++) {
    const channel = i < layerCount * CHANNEL_COUNT ? i % CHANNEL_COUNT : 0;
    let change = other[i] - values[i];
    if (channel === ROTATION || channel === SKEW) change -= 360 * Math.round(change / 360);
    if (channel < DISPLAY) values[i] += change * share;
  }
};
