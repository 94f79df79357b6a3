/** @import { Matrix } from "./moorea.js" */

/** @returns {Matrix} */
export const identity = () => [1, 0, 0, 1, 0, 0];

export const IDENTITY = identity();

/**
 * Sets `out` to `left` × the matrix of the six numbers. `out` may be `left`.
 * @type {(out: Matrix, left: Matrix, a: number, b: number, c: number, d: number, e: number, f: number) => Matrix}
 */
export const append = (out, left, a, b, c, d, e, f) => {
  const la = left[0], lb = left[1], lc = left[2], ld = left[3];
  out[0] = la * a + lc * b;
  out[1] = lb * a + ld * b;
  out[2] = la * c + lc * d;
  out[3] = lb * c + ld * d;
  out[4] = la * e + lc * f + left[4];
  out[5] = lb * e + ld * f + left[5];
  return out;
};

/** @type {(out: Matrix, left: Matrix, right: Matrix) => Matrix} */
export const multiply = (out, left, right) =>
  append(out, left, right[0], right[1], right[2], right[3], right[4], right[5]);
