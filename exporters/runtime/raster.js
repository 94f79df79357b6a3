// Draws a mesh pixel by pixel. Clipping or pattern-filling each triangle leaves seams, or glows where the mesh
// folds over itself.
//
// A pixel is one integer: red in the lowest byte, alpha in the highest. Red and blue, then green and alpha, are
// worked on in pairs.

import { contextOf, createCanvas, resize } from "./surface.js";
/** @import { Part, Picture } from "./moorea.js" */

const PAIR = 0x00ff00ff;
const HALF_PAIR = 0x00800080;
/** Texture coordinates are in these fractions of a texel. */
const TEXEL = 0x10000;

/** @type {WeakMap<Picture, Int32Array>} */
const texelCache = new WeakMap();
let sharedPixels = new Int32Array();

/**
 * Goes `share` 256ths of the way from one pixel to another.
 * @type {(from: number, to: number, share: number) => number}
 */
const between = (from, to, share) =>
  (((Math.imul(from & PAIR, 256 - share) + Math.imul(to & PAIR, share) + HALF_PAIR) >> 8) & PAIR) |
  ((Math.imul((from >> 8) & PAIR, 256 - share) + Math.imul((to >> 8) & PAIR, share) + HALF_PAIR) & ~PAIR);

/**
 * Multiplies red, green and blue, and keeps alpha.
 * @type {(pixel: number, red: number, green: number, blue: number) => number}
 */
const scaled = (pixel, red, green, blue) =>
  (pixel & 0xff000000) |
  Math.min((pixel & 255) * red + 0.5, 255) |
  (Math.min(((pixel >> 8) & 255) * green + 0.5, 255) << 8) |
  (Math.min(((pixel >> 16) & 255) * blue + 0.5, 255) << 16);

/**
 * A picture's premultiplied pixels, inside a clear margin of one.
 * @param {Picture} picture
 */
export const texelsOf = (picture) => {
  let texels = texelCache.get(picture);
  if (!texels) {
    const { source, x, y, width, height } = picture, canvas = createCanvas();
    resize(canvas, width + 2, height + 2);
    contextOf(canvas).drawImage(source, x, y, width, height, 1, 1, width, height);
    texels = new Int32Array(contextOf(canvas).getImageData(0, 0, width + 2, height + 2).data.buffer).map((pixel) => {
      const alpha = (pixel >>> 24) / 255;
      return scaled(pixel, alpha, alpha, alpha);
    });
    texelCache.set(picture, texels);
  }
  return texels;
};

/**
 * Shows premultiplied pixels, tinted, in the top-left corner of a canvas that grows to fit. It overwrites `pixels`.
 * @type {(canvas: HTMLCanvasElement, pixels: Int32Array, width: number, height: number,
 *   tint: readonly number[]) => void}
 */
export const show = (canvas, pixels, width, height, [red, green, blue]) => {
  const count = width * height, isTinted = red * green * blue < 1;
  for (let i = 0; i < count; i++) {
    const alpha = pixels[i] >>> 24;
    if (alpha && (alpha < 255 || isTinted)) {
      const gain = 255 / alpha;
      pixels[i] = scaled(pixels[i], red * gain, green * gain, blue * gain);
    }
  }
  resize(canvas, Math.max(canvas.width, width), Math.max(canvas.height, height));
  contextOf(canvas).clearRect(0, 0, canvas.width, canvas.height);
  const bytes = new Uint8ClampedArray(/** @type {ArrayBuffer} */ (pixels.buffer), 0, count * 4);
  contextOf(canvas).putImageData(new ImageData(bytes, width), 0, 0);
};

/**
 * Shows a tinted mesh on `canvas`, and returns the left and top of that on the surface, unless it is outside.
 * The part's alpha is left to the caller.
 * @type {(canvas: HTMLCanvasElement, part: Part, surfaceWidth: number, surfaceHeight: number) => number[] | undefined}
 */
export const rasterize = (canvas, part, surfaceWidth, surfaceHeight) => {
  const { vertices, triangles } = part;
  let left = surfaceWidth, top = surfaceHeight, right = 0, bottom = 0;
  for (let i = 0; i < vertices.length; i += 4) {
    left = Math.min(left, Math.max(Math.floor(vertices[i]), 0));
    top = Math.min(top, Math.max(Math.floor(vertices[i + 1]), 0));
    right = Math.max(right, Math.min(Math.ceil(vertices[i]), surfaceWidth));
    bottom = Math.max(bottom, Math.min(Math.ceil(vertices[i + 1]), surfaceHeight));
  }
  const width = right - left, height = bottom - top, area = [left, top, width, height];
  if (!(width > 0 && height > 0)) return;
  if (sharedPixels.length < width * height) sharedPixels = new Int32Array(width * height * 2);
  sharedPixels.fill(0, 0, width * height);
  for (let i = 0; i < triangles.length; i += 3) {
    fillTriangle(area, part, triangles[i] * 4, triangles[i + 1] * 4, triangles[i + 2] * 4);
  }
  show(canvas, sharedPixels, width, height, part.color);
  return area;
};

/**
 * Number `i` of a vertex's four, where the edge between two vertices crosses row `y`.
 * @type {(vertices: Float32Array, from: number, to: number, y: number, i: number) => number}
 */
const along = (vertices, from, to, y, i) =>
  vertices[from + i] +
  ((vertices[to + i] - vertices[from + i]) * (y - vertices[from + 1])) / (vertices[to + 1] - vertices[from + 1]);

/**
 * Fills the pixels whose centres are inside. Neighbours work out a shared edge alike, so they neither gap nor overlap.
 * @type {(area: number[], part: Part, a: number, b: number, c: number) => void}
 */
const fillTriangle = ([left, top, width, height], { vertices, picture, blend }, a, b, c) => {
  if (vertices[a + 1] > vertices[b + 1]) [a, b] = [b, a];
  if (vertices[b + 1] > vertices[c + 1]) [b, c] = [c, b];
  if (vertices[a + 1] > vertices[b + 1]) [a, b] = [b, a];
  const texels = texelsOf(picture), endY = Math.min(vertices[c + 1], top + height);
  for (let row = Math.max(Math.ceil(vertices[a + 1] - 0.5), top), y = row + 0.5; y < endY; row++, y++) {
    const from = y < vertices[b + 1] ? a : b, to = y < vertices[b + 1] ? b : c;
    const longX = along(vertices, a, c, y, 0), shortX = along(vertices, from, to, y, 0);
    const longU = along(vertices, a, c, y, 2), uPerX = (along(vertices, from, to, y, 2) - longU) / (shortX - longX);
    const longV = along(vertices, a, c, y, 3), vPerX = (along(vertices, from, to, y, 3) - longV) / (shortX - longX);
    const startX = Math.max(Math.ceil(Math.min(longX, shortX) - 0.5), left);
    const endX = Math.min(Math.ceil(Math.max(longX, shortX) - 0.5), left + width);
    const rowStart = (row - top) * width - left, run = startX + 0.5 - longX;
    if (!(startX < endX)) continue;
    fillSpan(
      (rowStart + startX) | 0, (rowStart + endX) | 0, texels, picture, blend,
      ((longU + run * uPerX - picture.x + 0.5) * TEXEL) | 0, ((longV + run * vPerX - picture.y + 0.5) * TEXEL) | 0,
      (uPerX * TEXEL) | 0, (vPerX * TEXEL) | 0,
    );
  }
};

/**
 * @type {(start: number, end: number, texels: Int32Array, picture: Picture, blend: Part["blend"],
 *   u: number, v: number, uStep: number, vStep: number) => void}
 */
const fillSpan = (start, end, texels, { width, height }, blend, u, v, uStep, vStep) => {
  const pixels = sharedPixels, stride = width + 2;
  for (let out = start; out < end; out++, u = (u + uStep) | 0, v = (v + vStep) | 0) {
    const column = u >>> 16, row = v >>> 16;
    if (column > width || row > height) continue;
    const upper = row * stride + column, lower = upper + stride, across = (u >> 8) & 255;
    const above = between(texels[upper], texels[upper + 1], across);
    const pixel = between(above, between(texels[lower], texels[lower + 1], across), (v >> 8) & 255);
    if (pixel) pixels[out] = pixels[out] ? over(pixel, pixels[out], blend) : pixel;
  }
};

/**
 * Where a mesh covers itself: the one pixel that blends as the two would in turn.
 * @type {(pixel: number, behind: number, blend: Part["blend"]) => number}
 */
const over = (pixel, behind, blend) => {
  const alpha = (pixel >>> 24) / 255, multiplies = blend === "multiply";
  const shown = multiplies ? 1 - (behind >>> 24) / 255 : 1;
  let result = 0;
  for (let shift = 0; shift < 32; shift += 8) {
    const level = (pixel >> shift) & 255;
    const hidden = blend === "add" ? 0 : blend === "screen" ? level / 255 : multiplies ? alpha - level / 255 : alpha;
    result |= Math.min(level * shown + ((behind >> shift) & 255) * (1 - hidden) + 0.5, 255) << shift;
  }
  return result;
};
