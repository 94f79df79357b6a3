// Masks under each of Hilo's renderers.

import { batchInHilo } from "./hilo-webgl.js";
import { hiloMasks } from "./hilo.js";
import { addElementMasks } from "./masks-elements.js";
import { createFramebufferMasks } from "./masks-framebuffers.js";
import { paintMasked } from "./masks-paint.js";
/** @import { Renderer } from "./moorea.js" */
/** @import { HiloRenderer } from "./hilo-internals.js" */

/** All the views of a stage share its framebuffers. @type {WeakMap<HiloRenderer, Renderer["drawMasked"]>} */
const framebufferMasks = new WeakMap();

/** @param {HiloRenderer} renderer */
const createMasksInHilo = (renderer) =>
  createFramebufferMasks(renderer.gl, (part) => batchInHilo(renderer, part), () => renderer._renderBatches());

hiloMasks.addToElements = addElementMasks;

hiloMasks.draw = (renderer, parts, masks) => {
  if (renderer.renderType === "canvas") return paintMasked(renderer.context, parts, masks);
  const drawMasked = framebufferMasks.get(renderer) ?? createMasksInHilo(renderer);
  framebufferMasks.set(renderer, drawMasked);
  drawMasked(parts, masks);
};
