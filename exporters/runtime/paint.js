// Draws parts on a 2D canvas.

import { rasterize, show, texelsOf } from "./raster.js";
import { createCanvas } from "./surface.js";
/** @import { Part, Picture } from "./moorea.js" */

/**
 * For a mesh or a tinted image, a canvas of its own, and the tinted picture that is on it.
 * @typedef {{ canvas: HTMLCanvasElement, picture?: Picture, tint?: string }} Scratch
 * @type {WeakMap<Part, Scratch>}
 */
const scratches = new WeakMap();

/** @type {(part: Part) => Scratch} */
const scratchOf = (part) => {
  const scratch = scratches.get(part) ?? { canvas: createCanvas() };
  scratches.set(part, scratch);
  return scratch;
};

/**
 * Multiplies the pixels themselves, since the `multiply` operation is wrong on translucent ones.
 * @param {Part} part
 */
const tintedCopy = (part) => {
  const { picture, color } = part, scratch = scratchOf(part), tint = color.slice(0, 3).join();
  if (scratch.picture !== picture || scratch.tint !== tint) {
    show(scratch.canvas, texelsOf(picture).slice(), picture.width + 2, picture.height + 2, color);
    Object.assign(scratch, { picture, tint });
  }
  return scratch.canvas;
};

/** @type {(context: CanvasRenderingContext2D, part: Part) => void} */
const paintMesh = (context, part) => {
  const scratch = scratchOf(part), area = rasterize(scratch.canvas, part, context.canvas.width, context.canvas.height);
  scratch.picture = undefined;
  context.resetTransform();
  if (area) context.drawImage(scratch.canvas, area[0], area[1]);
};

/** @type {(blend: Part["blend"]) => GlobalCompositeOperation} */
export const operationOf = (blend) => (blend === "normal" ? "source-over" : blend === "add" ? "lighter" : blend);

/**
 * Leaves the context's transform, alpha and composite operation changed.
 * @type {(context: CanvasRenderingContext2D, part: Part, operation?: GlobalCompositeOperation) => void}
 */
export const paint = (context, part, operation = operationOf(part.blend)) => {
  const { matrix, color, picture: { source, x, y, width, height } } = part;
  context.globalAlpha = Math.min(color[3], 1);
  context.globalCompositeOperation = operation;
  if (!matrix) return paintMesh(context, part);
  context.setTransform(matrix[0], matrix[1], matrix[2], matrix[3], matrix[4], matrix[5]);
  if (color[0] * color[1] * color[2] < 1) context.drawImage(tintedCopy(part), -1, -1);
  else context.drawImage(source, x, y, width, height, 0, 0, width, height);
};
