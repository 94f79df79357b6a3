// Draws masked runs through two framebuffers, in a WebGL 1 context that another renderer owns.

import { runArea } from "./masks.js";
/** @import { Part, Renderer } from "./moorea.js" */

/** The last attribute and texture unit that every context has, which the owner leaves alone. */
const SPARE_SLOT = 7;
const COPY_SHADERS = [
  "attribute vec2 at;varying vec2 uv;void main(){gl_Position=vec4(at*2.-1.,0,1);uv=at;}",
  "precision highp float;uniform sampler2D page;varying vec2 uv;void main(){gl_FragColor=texture2D(page,uv);}",
];

/** @typedef {{ texture: WebGLTexture, framebuffer: WebGLFramebuffer }} Target */

/**
 * A program that stretches a texture over one triangle, which covers the viewport.
 * @param {WebGLRenderingContext} gl
 */
const createCopier = (gl) => {
  const program = gl.createProgram(), ownersBuffer = gl.getParameter(gl.ARRAY_BUFFER_BINDING);
  COPY_SHADERS.forEach((source, i) => {
    const shader = gl.createShader(i ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
    if (!shader) return;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.bindAttribLocation(program, SPARE_SLOT, "at");
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.uniform1i(gl.getUniformLocation(program, "page"), SPARE_SLOT);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([0, 0, 2, 0, 0, 2]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(SPARE_SLOT);
  gl.vertexAttribPointer(SPARE_SLOT, 2, gl.FLOAT, false, 0, 0);
  gl.bindBuffer(gl.ARRAY_BUFFER, ownersBuffer);
  return program;
};

/** @type {(gl: WebGLRenderingContext, target: Target, width: number, height: number) => void} */
const allocateTarget = (gl, { texture, framebuffer }, width, height) => {
  gl.activeTexture(gl.TEXTURE0 + SPARE_SLOT);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
};

/**
 * `draw` and `flush` are the owner's. Its program, buffer and textures stay as they were, so its batching goes on.
 * @type {(gl: WebGLRenderingContext, draw: (part: Part) => void, flush: () => void) => Required<Renderer>["drawMasked"]}
 */
export const createFramebufferMasks = (gl, draw, flush) => {
  /** Made for the first run, and again after the context is lost. @type {WebGLProgram | undefined} */
  let copier;
  /** @type {WebGLProgram} */
  let ownersProgram;
  /** @type {Target} */
  let content;
  /** @type {Target} */
  let stencil;
  let width = 0, height = 0;
  gl.canvas.addEventListener("webglcontextlost", () => (copier = undefined));

  const createTarget = () => ({ texture: gl.createTexture(), framebuffer: gl.createFramebuffer() });

  const prepare = () => {
    ownersProgram = gl.getParameter(gl.CURRENT_PROGRAM);
    if (!copier) {
      copier = createCopier(gl);
      content = createTarget();
      stencil = createTarget();
      width = 0;
    }
    if (width === gl.drawingBufferWidth && height === gl.drawingBufferHeight) return;
    allocateTarget(gl, content, (width = gl.drawingBufferWidth), (height = gl.drawingBufferHeight));
    allocateTarget(gl, stencil, width, height);
  };

  /**
   * Blends one target into another, or into the canvas, which is then what the owner draws on.
   * @type {(from: Target, to: Target | null, ownFactor: number, behindFactor: number) => void}
   */
  const blend = (from, to, ownFactor, behindFactor) => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, to && to.framebuffer);
    gl.useProgram(copier ?? null);
    gl.activeTexture(gl.TEXTURE0 + SPARE_SLOT);
    gl.bindTexture(gl.TEXTURE_2D, from.texture);
    gl.blendFunc(ownFactor, behindFactor);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.activeTexture(gl.TEXTURE0);
    gl.useProgram(ownersProgram);
  };

  /** @param {Part["blend"]} mode */
  const layOnCanvas = (mode) => {
    const behind = mode === "add" ? gl.ONE : mode === "screen" ? gl.ONE_MINUS_SRC_COLOR : gl.ONE_MINUS_SRC_ALPHA;
    blend(content, null, mode === "multiply" ? gl.DST_COLOR : gl.ONE, behind);
    if (mode === "multiply") blend(content, null, gl.ONE_MINUS_DST_ALPHA, gl.ONE);
  };

  return (parts, masks) => {
    const { canvas } = gl, area = runArea(parts, masks, canvas.width, canvas.height), mode = parts[0].blend;
    if (!area || gl.isContextLost()) return;
    flush();
    prepare();
    // A browser may give a very large canvas fewer pixels than it asks for.
    const perX = width / canvas.width, perY = height / canvas.height;
    gl.enable(gl.SCISSOR_TEST);
    const left = area[0] * perX, bottom = height - (area[1] + area[3]) * perY;
    gl.scissor(left | 0, bottom | 0, (area[2] * perX + 2) | 0, (area[3] * perY + 2) | 0);
    // Factors of zero clear a target, and leave the owner's clear colour alone.
    blend(stencil, content, gl.ZERO, gl.ZERO);
    for (let i = 0; i < parts.length; i++) {
      draw(parts[i]);
      // On a clear surface, parts of one batch would not multiply one another.
      if (mode === "multiply") flush();
    }
    flush();
    for (let i = 0; i < masks.length; i++) {
      blend(content, stencil, gl.ZERO, gl.ZERO);
      draw(masks[i]);
      flush();
      blend(stencil, content, gl.ZERO, gl.SRC_ALPHA);
    }
    layOnCanvas(mode);
    gl.disable(gl.SCISSOR_TEST);
  };
};
