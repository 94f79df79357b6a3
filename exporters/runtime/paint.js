// Draws parts on a 2D canvas.

import { rasterize, tintedCopy } from "./raster.js";
/** @import { Part } from "./moorea.js" */

/** @type {(context: CanvasRenderingContext2D, part: Part) => void} */
const paintMesh = (context, part) => {
  const { canvas, area } = rasterize(part, context.canvas.width, context.canvas.height);
  context.resetTransform();
  if (area[2] && area[3]) context.drawImage(canvas, area[0], area[1]);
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
