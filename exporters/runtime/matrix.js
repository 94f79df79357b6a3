// A frame allocates nothing. V8 puts a fraction on the heap to pass it to a function, so what runs each frame passes
// only integers and objects.

/** @import { Matrix } from "./moorea.js" */

/**
 * -0 is no integer, so every matrix is an array of doubles from the start, and code meets one kind.
 * @returns {Matrix}
 */
export const identity = () => [1, -0, 0, 1, 0, 0];

export const IDENTITY = identity();

/**
 * Sets `out` to `left` × `right`. It may be either of them.
 * @type {(out: Matrix, left: Matrix, right: Matrix) => Matrix}
 */
export const multiply = (out, left, right) => {
  const la = left[0], lb = left[1], lc = left[2], ld = left[3];
  const a = right[0], b = right[1], c = right[2], d = right[3], e = right[4], f = right[5];
  out[0] = la * a + lc * b;
  out[1] = lb * a + ld * b;
  out[2] = la * c + lc * d;
  out[3] = lb * c + ld * d;
  out[4] = la * e + lc * f + left[4];
  out[5] = lb * e + ld * f + left[5];
  return out;
};
