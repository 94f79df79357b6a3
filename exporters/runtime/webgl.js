// The WebGL 1 renderer. Parts join one batch, across players, until the picture or the blend changes.

import { renderers } from "./stage.js";
import { createCanvas, resize } from "./surface.js";
/** @import { ImageSource, Part } from "./moorea.js" */
/** @import { LiveSource } from "./data.js" */

// `place` is the clip-space position and the texture coordinates; `tint` is premultiplied.
const VERTEX_SHADER =
  "attribute vec4 place,tint;varying vec4 color;varying vec2 uv;" +
  "void main(){gl_Position=vec4(place.xy,0,1);uv=place.zw;color=tint;}";
const FRAGMENT_SHADER =
  "#ifdef GL_FRAGMENT_PRECISION_HIGH\nprecision highp float;\n#else\nprecision mediump float;\n#endif\n" +
  "uniform sampler2D page;varying vec4 color;varying vec2 uv;void main(){gl_FragColor=texture2D(page,uv)*color;}";
const FLOATS_PER_VERTEX = 8;
const VERTICES_PER_BATCH = 3 * 4096;

/** @param {WebGLRenderingContext} gl */
const setUpContext = (gl) => {
  const program = gl.createProgram();
  [VERTEX_SHADER, FRAGMENT_SHADER].forEach((source, i) => {
    const shader = gl.createShader(i ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
    if (!shader) return;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  ["place", "tint"].forEach((name, i) => {
    gl.bindAttribLocation(program, i, name);
    gl.enableVertexAttribArray(i);
    gl.vertexAttribPointer(i, 4, gl.FLOAT, false, FLOATS_PER_VERTEX * 4, i * 16);
  });
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.enable(gl.BLEND);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
};

/** @type {(gl: WebGLRenderingContext, source: LiveSource) => WebGLTexture} */
const upload = (gl, source) => {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
  source.releases?.push(() => gl.deleteTexture(texture));
  return texture;
};

renderers.webgl = () => {
  const element = createCanvas();
  const gl = element.getContext("webgl", { antialias: false, depth: false });
  if (!gl) return;
  const batch = new Float32Array(VERTICES_PER_BATCH * FLOATS_PER_VERTEX);
  /** @type {WeakMap<ImageSource, WebGLTexture>} */
  let textures;
  /** @type {ImageSource | undefined} */
  let batchSource;
  /** @type {Part["blend"] | undefined} */
  let batchBlend;
  let batchLength = 0, clipPerX = 0, clipPerY = 0, uPerX = 0, vPerY = 0;

  const start = () => {
    textures = new WeakMap();
    setUpContext(gl);
  };

  const flush = () => {
    if (!batchLength) return;
    gl.bufferData(gl.ARRAY_BUFFER, batch.subarray(0, batchLength), gl.STREAM_DRAW);
    const multiplies = batchBlend === "multiply";
    const behind =
      batchBlend === "add" ? gl.ONE : batchBlend === "screen" ? gl.ONE_MINUS_SRC_COLOR : gl.ONE_MINUS_SRC_ALPHA;
    gl.blendFunc(multiplies ? gl.DST_COLOR : gl.ONE, behind);
    gl.drawArrays(gl.TRIANGLES, 0, batchLength / FLOATS_PER_VERTEX);
    if (multiplies) {
      // Where nothing is behind it, a multiplied part shows as it is.
      gl.blendFunc(gl.ONE_MINUS_DST_ALPHA, gl.ONE);
      gl.drawArrays(gl.TRIANGLES, 0, batchLength / FLOATS_PER_VERTEX);
    }
    batchLength = 0;
  };

  /** @type {(source: ImageSource, blend: Part["blend"]) => void} */
  const beginBatch = (source, blend) => {
    flush();
    batchSource = source;
    batchBlend = blend;
    uPerX = 1 / ("src" in source ? source.naturalWidth : source.width);
    vPerY = 1 / ("src" in source ? source.naturalHeight : source.height);
    const texture = textures.get(source) ?? upload(gl, source);
    textures.set(source, texture);
    gl.bindTexture(gl.TEXTURE_2D, texture);
  };

  // A context is restored only if its loss is prevented.
  element.addEventListener("webglcontextlost", (event) => element.isConnected && event.preventDefault());
  element.addEventListener("webglcontextrestored", start);
  start();

  return {
    element,

    begin(width, height, background) {
      resize(element, width, height);
      gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
      clipPerX = 2 / width;
      clipPerY = -2 / height;
      const rgb = background ? parseInt(background.slice(1), 16) : 0;
      gl.clearColor((rgb >> 16) / 255, ((rgb >> 8) & 255) / 255, (rgb & 255) / 255, background ? 1 : 0);
      gl.clear(gl.COLOR_BUFFER_BIT);
      batchSource = undefined;
    },

    draw({ picture: { source }, vertices, triangles, color, blend }) {
      if (source !== batchSource || blend !== batchBlend) beginBatch(source, blend);
      const alpha = color[3];
      for (const vertex of triangles) {
        if (batchLength === batch.length) flush();
        batch[batchLength++] = vertices[vertex * 4] * clipPerX - 1;
        batch[batchLength++] = vertices[vertex * 4 + 1] * clipPerY + 1;
        batch[batchLength++] = vertices[vertex * 4 + 2] * uPerX;
        batch[batchLength++] = vertices[vertex * 4 + 3] * vPerY;
        for (let i = 0; i < 3; i++) batch[batchLength++] = color[i] * alpha;
        batch[batchLength++] = alpha;
      }
    },

    end: flush,

    destroy() {
      gl.getExtension("WEBGL_lose_context")?.loseContext();
    },
  };
};
