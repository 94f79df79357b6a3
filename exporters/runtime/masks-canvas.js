// Masks for the Canvas 2D renderer.

import { paintMasked } from "./masks-paint.js";
import { renderers } from "./stage.js";
import { contextOf } from "./surface.js";

const createUnmaskedCanvas = renderers.canvas;

renderers.canvas = () => {
  const renderer = createUnmaskedCanvas();
  if (renderer) {
    const context = contextOf(/** @type {HTMLCanvasElement} */ (renderer.element));
    renderer.drawMasked = (parts, masks) => paintMasked(context, parts, masks);
  }
  return renderer;
};
