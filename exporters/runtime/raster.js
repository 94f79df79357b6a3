// Draws a mesh pixel by pixel. Clipping or pattern-filling each triangle is no faster without a GPU, and leaves
// seams, or glows where the mesh folds over itself.

import { contextOf, createCanvas, resize } from "./surface.js";
/** @import { Part, Picture } from "./moorea.js" */

/** @type {WeakMap<Picture, ImageData>} */
const pixelCache = new WeakMap();
let sharedBuffer = new Uint8ClampedArray();

/**
 * A picture's pixels with straight alpha, inside a clear margin of one.
 * @param {Picture} picture
 */
export const pixelsOf = (picture) => {
  let pixels = pixelCache.get(picture);
  if (!pixels) {
    const { source, x, y, width, height } = picture, canvas = createCanvas();
    resize(canvas, width + 2, height + 2);
    contextOf(canvas).drawImage(source, x, y, width, height, 1, 1, width, height);
    pixelCache.set(picture, (pixels = contextOf(canvas).getImageData(0, 0, width + 2, height + 2)));
  }
  return pixels;
};

/**
 * Paints a tinted mesh into the top-left corner of `canvas`, which grows to fit. Alpha is left to the caller.
 * @type {(canvas: HTMLCanvasElement, part: Part, surfaceWidth: number, surfaceHeight: number) => number[] | undefined}
 * Returns its left, top, width and height on the surface, unless it is off the surface.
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
  const width = right - left, height = bottom - top, byteCount = width * height * 4;
  if (!(width > 0 && height > 0)) return;
  if (sharedBuffer.length < byteCount) sharedBuffer = new Uint8ClampedArray(byteCount * 2);
  const target = new ImageData(sharedBuffer.subarray(0, byteCount).fill(0), width);
  for (let i = 0; i < triangles.length; i += 3) {
    fillTriangle(target, left, top, part, triangles[i] * 4, triangles[i + 1] * 4, triangles[i + 2] * 4);
  }
  resize(canvas, Math.max(canvas.width, width), Math.max(canvas.height, height));
  contextOf(canvas).clearRect(0, 0, canvas.width, canvas.height);
  contextOf(canvas).putImageData(target, 0, 0);
  return [left, top, width, height];
};

/**
 * Fills the pixels whose centres are inside. Neighbours compute a shared edge alike, so they neither gap nor overlap.
 * @type {(target: ImageData, left: number, top: number, part: Part, a: number, b: number, c: number) => void}
 */
const fillTriangle = ({ data, width, height }, left, top, { vertices: v, picture, color, blend }, a, b, c) => {
  if (v[a + 1] > v[b + 1]) [a, b] = [b, a];
  if (v[b + 1] > v[c + 1]) [b, c] = [c, b];
  if (v[a + 1] > v[b + 1]) [a, b] = [b, a];
  const { data: texels, width: texelsWide, height: texelsHigh } = pixelsOf(picture);
  const red = color[0], green = color[1], blue = color[2], adds = blend === "add";
  /** One of a vertex's four numbers, where an edge crosses a row.
   * @type {(from: number, to: number, y: number, i: number) => number} */
  const along = (from, to, y, i) => v[from + i] + ((v[to + i] - v[from + i]) * (y - v[from + 1])) / (v[to + 1] - v[from + 1]);

  const endY = Math.min(v[c + 1], top + height);
  for (let y = Math.max(Math.ceil(v[a + 1] - 0.5), top) + 0.5; y < endY; y++) {
    const from = y < v[b + 1] ? a : b, to = y < v[b + 1] ? b : c;
    const longX = along(a, c, y, 0), shortX = along(from, to, y, 0);
    const longU = along(a, c, y, 2), uPerX = (along(from, to, y, 2) - longU) / (shortX - longX);
    const longV = along(a, c, y, 3), vPerX = (along(from, to, y, 3) - longV) / (shortX - longX);
    const endX = Math.min(Math.max(longX, shortX), left + width);
    let x = Math.max(Math.ceil(Math.min(longX, shortX) - 0.5), left) + 0.5;
    let texelX = longU + (x - longX) * uPerX - picture.x + 0.5, texelY = longV + (x - longX) * vPerX - picture.y + 0.5;
    for (let out = ((y - 0.5 - top) * width + x - 0.5 - left) * 4 | 0; x < endX; x++, out += 4, texelX += uPerX, texelY += vPerX) {
      if (!(texelX >= 0 && texelY >= 0 && texelX < texelsWide - 1 && texelY < texelsHigh - 1)) continue;
      const column = texelX | 0, row = texelY | 0, across = texelX - column, down = texelY - row;
      const upper = (row * texelsWide + column) * 4, lower = upper + texelsWide * 4;
      // Bilinear weights times alpha, which filters as premultiplied texels do.
      const w0 = (1 - across) * (1 - down) * texels[upper + 3], w1 = across * (1 - down) * texels[upper + 7];
      const w2 = (1 - across) * down * texels[lower + 3], w3 = across * down * texels[lower + 7];
      const alpha = w0 + w1 + w2 + w3;
      if (!alpha) continue;
      const behind = data[out + 3] * (adds ? 1 : 1 - alpha / 255), total = Math.min(alpha + behind, 255);
      for (let i = 0; i < 3; i++) {
        const filtered = texels[upper + i] * w0 + texels[upper + 4 + i] * w1 + texels[lower + i] * w2 + texels[lower + 4 + i] * w3;
        data[out + i] = (filtered * (i ? (i > 1 ? blue : green) : red) + data[out + i] * behind) / total;
      }
      data[out + 3] = total;
    }
  }
};
