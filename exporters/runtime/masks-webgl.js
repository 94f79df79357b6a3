// Masks for the WebGL renderer.

import { createFramebufferMasks } from "./masks-framebuffers.js";
import { renderers } from "./stage.js";

const createUnmaskedWebGl = renderers.webgl;

renderers.webgl = () => {
  const renderer = createUnmaskedWebGl();
  const gl = /** @type {HTMLCanvasElement | undefined} */ (renderer?.element)?.getContext("webgl");
  if (renderer?.end && gl) renderer.drawMasked = createFramebufferMasks(gl, renderer.draw, renderer.end);
  return renderer;
};
