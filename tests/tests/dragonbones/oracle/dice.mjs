/** Seeded random choices (mulberry32), so that a seed names one rig for good. */
export class Dice {
  #state;

  /** @param {number} seed */
  constructor(seed) { this.#state = Math.imul(seed + 1, 0x9e3779b1); }

  #unit() {
    let bits = (this.#state = (this.#state + 0x6d2b79f5) | 0);
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  /** @param {number} odds */
  chance(odds) { return this.#unit() < odds; }

  /** A whole number, both ends included. @param {number} low @param {number} high */
  whole(low, high) { return low + Math.floor(this.#unit() * (high - low + 1)); }

  /** A number with two decimals, as editors write them. @param {number} low @param {number} high */
  number(low, high) { return Math.round((low + this.#unit() * (high - low)) * 100) / 100; }

  /** @template T @param {T[]} items */
  pick(items) { return items[this.whole(0, items.length - 1)]; }

  /** @template T @param {T[]} items @param {number} odds */
  some(items, odds) { return items.filter(() => this.chance(odds)); }

  /** @template T @param {T[]} items */
  shuffled(items) {
    return items.map((item) => ({ item, rank: this.#unit() })).sort((a, b) => a.rank - b.rank).map(({ item }) => item);
  }

  /** Fields to spread into an object, now and then. @param {number} odds @param {object} fields */
  maybe(odds, fields) { return this.chance(odds) ? fields : {}; }
}

/** @template T @param {number} count @param {(index: number) => T} make */
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
