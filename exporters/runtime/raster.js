// Draws a mesh pixel by pixel. Clipping or pattern-filling each triangle leaves seams, or glows where the mesh
// folds over itself.
//
// A pixel is one integer: red in the lowest byte, alpha in the highest. Red and blue, then green and alpha, are
// worked on in pairs.

import { contextOf, createCanvas, differs, resize } from "./surface.js";
/** @import { Part, Picture } from "./moorea.js" */

const PAIR = 0x00ff00ff;
const HALF_PAIR = 0x00800080;
/** Texture coordinates are in these fractions of a texel. */
const TEXEL = 0x10000;

/**
 * A canvas, and what it was last drawn from. `area` is its left, top, width and height on the surface.
 * @typedef {{ canvas: HTMLCanvasElement, area: number[], tint: number[], vertices: number[], picture: Picture | null }} Sheet
 */

/** By a part's vertices, which each display has to itself. @type {WeakMap<Float32Array, Sheet>} */
const sheets = new WeakMap();
/** Of the mesh that is being filled. The last pixel is spare. */
let meshPixels = new Int32Array();
const meshArea = [0, 0, 0, 0];
/** Carries pixels to every canvas. @type {ImageData} */
let carrier;
/** @type {Int32Array} */
let carriedPixels;

/**
 * Goes `share` 256ths of the way from one pixel to another.
 * @type {(from: number, to: number, share: number) => number}
 */
const between = (from, to, share) =>
  (((Math.imul(from & PAIR, 256 - share) + Math.imul(to & PAIR, share) + HALF_PAIR) >> 8) & PAIR) |
  ((Math.imul((from >> 8) & PAIR, 256 - share) + Math.imul((to >> 8) & PAIR, share) + HALF_PAIR) & ~PAIR);

/**
 * A picture's premultiplied pixels, inside a clear margin of one.
 * @param {Picture} picture
 */
const readTexels = ({ source, x, y, width, height }) => {
  const canvas = createCanvas();
  resize(canvas, width + 2, height + 2);
  contextOf(canvas).drawImage(source, x, y, width, height, 1, 1, width, height);
  const { data } = contextOf(canvas).getImageData(0, 0, width + 2, height + 2);
  for (let i = 0; i < data.length; i++) if (~i & 3) data[i] *= data[i | 3] / 255;
  return new Int32Array(data.buffer);
};

/** @param {Picture & { texels?: Int32Array }} picture */
const texelsOf = (picture) => (picture.texels ??= readTexels(picture));

/**
 * Shows premultiplied pixels, tinted, in the top-left corner of a canvas that grows to fit.
 * @type {(canvas: HTMLCanvasElement, pixels: Int32Array, width: number, height: number,
 *   tint: readonly number[]) => void}
 */
const show = (canvas, pixels, width, height, tint) => {
  if (!(carrier?.width >= width && carrier.height >= height)) {
    carrier = new ImageData(Math.max(carrier?.width ?? 1, width), Math.max(carrier?.height ?? 1, height));
    carriedPixels = new Int32Array(carrier.data.buffer);
  }
  const words = carriedPixels, { data, width: stride } = carrier, isTinted = tint[0] * tint[1] * tint[2] < 1;
  for (let row = 0, from = 0; row < height; row++) {
    for (let to = row * stride, end = to + width; to < end; to++) {
      const pixel = (words[to] = pixels[from++]), alpha = pixel >>> 24;
      if (alpha && (alpha < 255 || isTinted)) for (let i = 0; i < 3; i++) data[to * 4 + i] *= (tint[i] * 255) / alpha;
    }
  }
  resize(canvas, Math.max(canvas.width, width), Math.max(canvas.height, height));
  contextOf(canvas).clearRect(0, 0, canvas.width, canvas.height);
  if (width * height) contextOf(canvas).putImageData(carrier, 0, 0, 0, 0, width, height);
};

/** @param {Part} part */
const sheetOf = ({ vertices, color }) => {
  let sheet = sheets.get(vertices);
  if (!sheet) sheets.set(vertices, (sheet = { canvas: createCanvas(), area: [], tint: [], vertices: [], picture: null }));
  if (differs(sheet.tint, color, 3)) sheet.picture = null;
  return sheet;
};

/**
 * An image in its tint, inside a margin of one. The `multiply` operation would be wrong on translucent pixels.
 * @param {Part} part
 */
export const tintedCopy = (part) => {
  const sheet = sheetOf(part), { picture } = part;
  if (sheet.picture !== picture) show(sheet.canvas, texelsOf(picture), picture.width + 2, picture.height + 2, part.color);
  sheet.picture = picture;
  return sheet.canvas;
};

/**
 * Shows a tinted mesh on its sheet, unless it is there already. The part's alpha is left to the caller.
 * @type {(part: Part, surfaceWidth: number, surfaceHeight: number) => Sheet}
 */
export const rasterize = (part, surfaceWidth, surfaceHeight) => {
  const { vertices, triangles, picture } = part, sheet = sheetOf(part);
  for (let axis = 0; axis < 2; axis++) {
    let low = Infinity, high = 0;
    for (let i = axis; i < vertices.length; i += 4) {
      low = Math.min(low, vertices[i]);
      high = Math.max(high, vertices[i]);
    }
    high = Math.min(Math.ceil(high), axis ? surfaceHeight : surfaceWidth) | 0;
    meshArea[axis] = Math.min(Math.max(low, 0), high) | 0;
    meshArea[axis + 2] = high - meshArea[axis];
  }
  if (differs(sheet.area, meshArea, 4)) sheet.picture = null;
  if (differs(sheet.vertices, vertices, vertices.length) || sheet.picture !== picture) {
    const count = meshArea[2] * meshArea[3], texels = texelsOf((sheet.picture = picture));
    if (meshPixels.length <= count) meshPixels = new Int32Array(count * 2 + 1);
    meshPixels.fill(0, 0, count);
    for (let i = 0; i < triangles.length; i += 3) {
      fillTriangle(part, texels, triangles[i] * 4, triangles[i + 1] * 4, triangles[i + 2] * 4);
    }
    show(sheet.canvas, meshPixels, meshArea[2], meshArea[3], part.color);
  }
  return sheet;
};

/**
 * Fills the pixels whose centres are inside. Neighbours work out a shared edge alike, so they neither gap nor overlap.
 * @type {(part: Part, texels: Int32Array, a: number, b: number, c: number) => void}
 */
const fillTriangle = (part, texels, a, b, c) => {
  const { vertices: at, picture } = part, left = meshArea[0], top = meshArea[1], width = meshArea[2];
  if (at[a + 1] > at[b + 1]) return fillTriangle(part, texels, b, a, c);
  if (at[b + 1] > at[c + 1]) return fillTriangle(part, texels, a, c, b);
  const aX = at[a], aY = at[a + 1], toBX = at[b] - aX, toBY = at[b + 1] - aY, toCX = at[c] - aX, toCY = at[c + 1] - aY;
  const toBU = at[b + 2] - at[a + 2], toCU = at[c + 2] - at[a + 2], toBV = at[b + 3] - at[a + 3], toCV = at[c + 3] - at[a + 3];
  const scale = TEXEL / (toBX * toCY - toCX * toBY), endY = Math.min(at[c + 1], top + meshArea[3]);
  const uPerX = (toBU * toCY - toCU * toBY) * scale, uPerY = (toCU * toBX - toBU * toCX) * scale;
  const vPerX = (toBV * toCY - toCV * toBY) * scale, vPerY = (toCV * toBX - toBV * toCX) * scale;
  for (let y = Math.max(Math.ceil(aY - 0.5), top) + 0.5; y < endY; y++) {
    const from = y < at[b + 1] ? a : b, to = y < at[b + 1] ? b : c, longX = aX + (toCX * (y - aY)) / toCY;
    const shortX = at[from] + ((at[to] - at[from]) * (y - at[from + 1])) / (at[to + 1] - at[from + 1]);
    const startX = Math.max(Math.ceil(Math.min(longX, shortX) - 0.5), left);
    const endX = Math.min(Math.ceil(Math.max(longX, shortX) - 0.5), left + width);
    const rowStart = (y - 0.5 - top) * width - left, across = startX + 0.5 - aX;
    if (!(startX < endX)) continue;
    fillSpan(
      part, texels, (rowStart + startX) | 0, (rowStart + endX) | 0,
      ((at[a + 2] - picture.x + 0.5) * TEXEL + across * uPerX + (y - aY) * uPerY) | 0,
      ((at[a + 3] - picture.y + 0.5) * TEXEL + across * vPerX + (y - aY) * vPerY) | 0, uPerX | 0, vPerX | 0,
    );
  }
};

/**
 * @type {(part: Part, texels: Int32Array, start: number, end: number, u: number, v: number, uStep: number,
 *   vStep: number) => void}
 */
const fillSpan = ({ picture, blend }, texels, start, end, u, v, uStep, vStep) => {
  const pixels = meshPixels, width = picture.width | 0, height = picture.height | 0, stride = width + 2;
  for (let out = start; out < end; out++, u = (u + uStep) | 0, v = (v + vStep) | 0) {
    const column = u >>> 16, row = v >>> 16;
    if (column > width || row > height) continue;
    const upper = row * stride + column, upperLeft = texels[upper], upperRight = texels[upper + 1];
    const lowerLeft = texels[upper + stride], lowerRight = texels[upper + stride + 1], across = (u >> 8) & 255;
    // Much of a picture is clear, or one flat colour.
    const isFlat = upperLeft === upperRight && upperLeft === lowerLeft && upperLeft === lowerRight;
    const pixel = isFlat
      ? upperLeft
      : between(between(upperLeft, upperRight, across), between(lowerLeft, lowerRight, across), (v >> 8) & 255);
    if (!pixel) continue;
    if (pixels[out]) {
      pixels[pixels.length - 1] = pixel;
      laySpareOver(out, blend);
    } else {
      pixels[out] = pixel;
    }
  }
};

/**
 * Where a mesh covers itself: makes the one pixel that blends as the two would in turn. The upper one comes in the
 * spare place, since 32 bits are too many to pass without allocating.
 * @type {(out: number, blend: Part["blend"]) => void}
 */
const laySpareOver = (out, blend) => {
  const pixel = meshPixels[meshPixels.length - 1], behind = meshPixels[out];
  const alpha = (pixel >>> 24) / 255, multiplies = blend === "multiply";
  const shown = multiplies ? 1 - (behind >>> 24) / 255 : 1;
  let result = 0;
  for (let shift = 0; shift < 32; shift += 8) {
    const level = (pixel >> shift) & 255;
    const hidden = blend === "add" ? 0 : blend === "screen" ? level / 255 : multiplies ? alpha - level / 255 : alpha;
    result |= Math.min(level * shown + ((behind >> shift) & 255) * (1 - hidden) + 0.5, 255) << shift;
  }
  meshPixels[out] = result;
};
