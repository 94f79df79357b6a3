// Draws a masked run on a 2D canvas of its own, which covers only what the run can show.

import { runArea } from "./masks.js";
import { identity, multiply } from "./matrix.js";
import { operationOf, paint } from "./paint.js";
import { createPart } from "./pose.js";
import { contextOf, createCanvas, resize } from "./surface.js";
/** @import { Part } from "./moorea.js" */
/** @import { MutablePart } from "./data.js" */

/** By a run's first part. @type {WeakMap<Part, HTMLCanvasElement>} */
const runCanvases = new WeakMap();
/** Each part as it lies on such a canvas, by its vertices. @type {WeakMap<Float32Array, MutablePart>} */
const movedParts = new WeakMap();
const movedMatrix = identity();
const canvasFromSurface = identity();

/** @param {Part} part */
const movedOntoCanvas = (part) => {
  const { vertices, matrix } = part;
  let copy = movedParts.get(vertices);
  if (!copy) {
    movedParts.set(vertices, (copy = createPart({ name: part.layer })));
    copy.vertices = vertices.slice();
    copy.triangles = part.triangles;
  }
  copy.picture = part.picture;
  copy.blend = part.blend;
  copy.color = /** @type {number[]} */ (part.color);
  copy.matrix = matrix && multiply(movedMatrix, canvasFromSurface, matrix);
  for (let i = 0; i < vertices.length; i++) {
    copy.vertices[i] = i & 2 ? vertices[i] : vertices[i] * canvasFromSurface[0] + canvasFromSurface[4 + (i & 1)];
  }
  return copy;
};

/**
 * Shows an `area` of the surface, as {@link runArea} gives it, in the top-left corner of a canvas that grows to fit.
 * @type {(parts: readonly Part[], masks: readonly Part[], area: number[], scale?: number) => HTMLCanvasElement}
 */
export const paintRun = (parts, masks, area, scale = 1) => {
  const canvas = runCanvases.get(parts[0]) ?? createCanvas(), context = contextOf(canvas);
  runCanvases.set(parts[0], canvas);
  resize(canvas, Math.max(canvas.width, Math.ceil(area[2] * scale)), Math.max(canvas.height, Math.ceil(area[3] * scale)));
  canvasFromSurface[0] = canvasFromSurface[3] = scale;
  canvasFromSurface[4] = -area[0] * scale;
  canvasFromSurface[5] = -area[1] * scale;
  context.resetTransform();
  context.clearRect(0, 0, canvas.width, canvas.height);
  for (let i = 0; i < parts.length; i++) paint(context, movedOntoCanvas(parts[i]));
  for (let i = 0; i < masks.length; i++) paint(context, movedOntoCanvas(masks[i]), "destination-in");
  return canvas;
};

/**
 * Like `paint`, it leaves the context's state changed.
 * @type {(context: CanvasRenderingContext2D, parts: readonly Part[], masks: readonly Part[]) => void}
 */
export const paintMasked = (context, parts, masks) => {
  const area = runArea(parts, masks, context.canvas.width, context.canvas.height);
  if (!area) return;
  context.resetTransform();
  context.globalAlpha = 1;
  context.globalCompositeOperation = operationOf(parts[0].blend);
  context.drawImage(paintRun(parts, masks, area), area[0], area[1]);
};
