// Unpacks the text that holds an action's curves into straight-line keys. src/bake/curve.rs describes and writes it.

/** @import { Track } from "./data.js" */

const HOLD = 1, TABLE = 8;

/** @type {(text: string, setup: ArrayLike<number>) => Track[]} */
export const unpackTracks = (text, setup) => {
  const tracks = [];
  let at = 0, start = 0;
  /** @type {(number?: number, code?: number) => number} */
  const natural = (number = 0, code = text.charCodeAt(at++)) =>
    code < 93 ? natural(number * 31 + code - 60) : number * 34 + code - 93;
  const signed = (number = natural()) => (number % 2 ? -1 - number : number) / 2;
  /** @type {<Item>(length: number, item: (index: number) => Item) => Item[]} */
  const list = (length, item) => Array.from({ length }, (_, i) => item(i));

  while (at < text.length) {
    start += natural();
    const count = natural(), stepsPerUnit = 2 ** natural(), stride = 2 ** natural();
    const timings = list(natural(), () => natural());
    let last = list(count, (i) => Math.round(setup[start + i] * stepsPerUnit) + signed() * stride);
    let shape = 0, begin = 0;
    const keys = [0, ...last];
    for (const timing of timings) {
      if (timing & 1) shape = natural();
      const span = timing & 2 ? (timing >> 3) * (timing & 4 ? 1 : 60) : (timing >> 2) * 240, first = last;
      const changes = list(count, () => signed() * stride);
      const table = [0, ...list(shape === TABLE ? span / 240 + 1 : 0, () => signed() / 1e4), 1];
      const bends = list(count, () => list(shape - TABLE, () => signed()));
      /** @type {(tick: number) => number[]} */
      const stepsAt = (tick) => {
        const t = tick / span, angle = Math.acos(2 * t - 1), place = t * (table.length - 1), row = place | 0;
        const eased = [
          t, t | 0, t * t, t * (2 - t), t * t * (3 - 2 * t),
          1 - Math.cos(t * Math.PI / 2), Math.sin(t * Math.PI / 2), (1 - Math.cos(t * Math.PI)) / 2,
        ][shape] ?? table[row] + (table[row + 1] - table[row]) * (place - row);
        return list(count, (i) => bends[i].reduce(
          (sum, size, k) => sum + size * Math.sin(angle) * Math.sin(angle * (k + 1)), first[i] + changes[i] * eased));
      };
      /** Halves a span into `least` parts, and on while it bends. @type {(from: number, before: number[], to: number,
       *   after: number[], least: number) => void} */
      const follow = (from, before, to, after, least) => {
        const half = (from + to) >> 1, middle = stepsAt(half), share = (half - from) / (to - from);
        const isBent = middle.some((step, i) => Math.abs(before[i] + (after[i] - before[i]) * share - step) > 0.5);
        if (shape > HOLD && to - from > 3 && (least > 1 || isBent)) {
          follow(from, before, half, middle, least / 2);
          follow(half, middle, to, after, least / 2);
        } else keys.push(begin + to, ...after);
      };
      if (shape === HOLD && span > 1) keys.push(begin + span - 1, ...first);
      follow(0, first, span, (last = list(count, (i) => first[i] + changes[i])), shape < TABLE ? 4 : 8);
      begin += span;
    }
    tracks.push({ start, count, keys: Float64Array.from(keys, (step, i) => (i % (count + 1) ? step / stepsPerUnit : step)) });
  }
  return tracks;
};
