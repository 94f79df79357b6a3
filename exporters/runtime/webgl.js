// The WebGL 1 renderer. Parts join one batch, across players, until the picture or the blend changes.

import { Pose } from "./pose.js";
import { renderers } from "./stage.js";
import { createCanvas, resize } from "./surface.js";
/** @import { ImageSource, Part } from "./moorea.js" */
/** @import { LiveSource } from "./data.js" */

// `place` is a vertex of a part, and `sizes` are those of the surface and the texture.
const VERTEX_SHADER =
  "attribute vec4 place,tint;uniform vec4 sizes;varying vec4 color;varying vec2 uv;void main(){vec4 at=place/sizes;" +
  "gl_Position=vec4(at.x*2.-1.,1.-at.y*2.,0,1);uv=at.zw;color=vec4(tint.rgb*tint.a,tint.a);}";
const FRAGMENT_SHADER =
  "#ifdef GL_FRAGMENT_PRECISION_HIGH\nprecision highp float;\n#else\nprecision mediump float;\n#endif\n" +
  "uniform sampler2D page;varying vec4 color;varying vec2 uv;void main(){gl_FragColor=texture2D(page,uv)*color;}";
/** The four floats of a part's vertex, then its colour as four bytes. */
const WORDS_PER_VERTEX = 5;
/** What an index of 16 bits reaches. */
const VERTICES_PER_BATCH = 0x10000, INDICES_PER_BATCH = 3 * VERTICES_PER_BATCH;

const colorBytes = new Uint8ClampedArray(4), colorWord = new Int32Array(colorBytes.buffer);

/**
 * WebGL 1 uploads only whole arrays. This gives a view of at least the start of one, from a few that it keeps.
 * @type {(array: Float32Array | Uint16Array) => (length: number) => ArrayBufferView}
 */
const viewsOf = (array) => {
  const views = Array(256);
  return (length) => {
    // Eight sizes for each doubling.
    const shift = Math.max(28 - Math.clz32(length), 0), steps = (length >> shift) + 1;
    return (views[shift * 8 + steps] ??= array.subarray(0, steps << shift));
  };
};

/**
 * Returns the place of `sizes`.
 * @param {WebGLRenderingContext} gl
 */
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
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  ["place", "tint"].forEach((name, i) => {
    gl.bindAttribLocation(program, i, name);
    gl.enableVertexAttribArray(i);
    gl.vertexAttribPointer(i, 4, i ? gl.UNSIGNED_BYTE : gl.FLOAT, i > 0, WORDS_PER_VERTEX * 4, i * 16);
  });
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.enable(gl.BLEND);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  return gl.getUniformLocation(program, "sizes");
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
  const floats = new Float32Array(VERTICES_PER_BATCH * WORDS_PER_VERTEX), words = new Int32Array(floats.buffer);
  const indices = new Uint16Array(INDICES_PER_BATCH), floatsUpTo = viewsOf(floats), indicesUpTo = viewsOf(indices);
  /** @type {WebGLUniformLocation | null} */
  let sizes;
  /** @type {string | null | undefined} */
  let clearColor;
  /** @type {WeakMap<ImageSource, WebGLTexture>} */
  let textures;
  /** @type {ImageSource | undefined} */
  let batchSource;
  /** @type {Part["blend"] | undefined} */
  let batchBlend;
  let vertexCount = 0, indexCount = 0;

  const start = () => {
    textures = new WeakMap();
    sizes = setUpContext(gl);
    clearColor = undefined;
  };

  const flush = () => {
    if (!indexCount) return;
    gl.bufferData(gl.ARRAY_BUFFER, floatsUpTo(vertexCount * WORDS_PER_VERTEX), gl.STREAM_DRAW);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indicesUpTo(indexCount), gl.STREAM_DRAW);
    const multiplies = batchBlend === "multiply";
    const behind =
      batchBlend === "add" ? gl.ONE : batchBlend === "screen" ? gl.ONE_MINUS_SRC_COLOR : gl.ONE_MINUS_SRC_ALPHA;
    gl.blendFunc(multiplies ? gl.DST_COLOR : gl.ONE, behind);
    gl.drawElements(gl.TRIANGLES, indexCount, gl.UNSIGNED_SHORT, 0);
    if (multiplies) {
      // Where nothing is behind it, a multiplied part shows as it is.
      gl.blendFunc(gl.ONE_MINUS_DST_ALPHA, gl.ONE);
      gl.drawElements(gl.TRIANGLES, indexCount, gl.UNSIGNED_SHORT, 0);
    }
    vertexCount = indexCount = 0;
  };

  /** @type {(source: ImageSource, blend: Part["blend"]) => void} */
  const beginBatch = (source, blend) => {
    flush();
    batchBlend = blend;
    if (source === batchSource) return;
    batchSource = source;
    const { width, height } = element, isImage = "src" in source;
    gl.uniform4f(sizes, width, height, isImage ? source.naturalWidth : source.width, isImage ? source.naturalHeight : source.height);
    const texture = textures.get(source) ?? upload(gl, source);
    textures.set(source, texture);
    gl.bindTexture(gl.TEXTURE_2D, texture);
  };

  /** @type {(vertices: Float32Array, start: number, end: number) => void} */
  const addVertices = (vertices, start, end) => {
    const color = colorWord[0];
    for (let i = start, at = vertexCount * WORDS_PER_VERTEX; i < end; i += 4, at += WORDS_PER_VERTEX) {
      floats[at] = vertices[i];
      floats[at + 1] = vertices[i + 1];
      floats[at + 2] = vertices[i + 2];
      floats[at + 3] = vertices[i + 3];
      words[at + 4] = color;
    }
    vertexCount += (end - start) >> 2;
  };

  /**
   * For a part that overflows the batch, which may be a mesh that no batch can hold.
   * @type {(vertices: Float32Array, triangles: readonly number[]) => void}
   */
  const addCornerByCorner = (vertices, triangles) => {
    for (let i = 0; i < triangles.length; i++) {
      if (i % 3 === 0 && (vertexCount + 3 > VERTICES_PER_BATCH || indexCount + 3 > INDICES_PER_BATCH)) flush();
      indices[indexCount++] = vertexCount;
      addVertices(vertices, triangles[i] * 4, triangles[i] * 4 + 4);
    }
  };

  // A context is restored only if its loss is prevented.
  element.addEventListener("webglcontextlost", (event) => element.isConnected && event.preventDefault());
  element.addEventListener("webglcontextrestored", start);
  start();

  return {
    element,

    // It keeps no part, so a crowd can take turns with one pose, which then stays in the processor's cache.
    lendPose({ movie, pose }) {
      const holdsItsOwn = movie.modules.length || pose.replacements.length;
      return holdsItsOwn ? pose : (movie.sharedPose ??= new Pose(movie));
    },

    begin(width, height, background) {
      resize(element, width, height);
      gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
      if (background !== clearColor) {
        const rgb = background ? parseInt(background.slice(1), 16) : 0;
        gl.clearColor((rgb >> 16) / 255, ((rgb >> 8) & 255) / 255, (rgb & 255) / 255, background ? 1 : 0);
        clearColor = background;
      }
      gl.clear(gl.COLOR_BUFFER_BIT);
      batchSource = undefined;
    },

    draw({ picture: { source }, vertices, triangles, color, blend }) {
      if (source !== batchSource || blend !== batchBlend) beginBatch(source, blend);
      for (let i = 0; i < 4; i++) colorBytes[i] = color[i] * 255;
      const first = vertexCount, start = indexCount, corners = triangles.length;
      if (first + (vertices.length >> 2) > VERTICES_PER_BATCH || start + corners > INDICES_PER_BATCH) {
        return addCornerByCorner(vertices, triangles);
      }
      for (let i = 0; i < corners; i++) indices[start + i] = first + triangles[i];
      indexCount += corners;
      addVertices(vertices, 0, vertices.length);
    },

    end: flush,

    destroy() {
      gl.getExtension("WEBGL_lose_context")?.loseContext();
    },
  };
};
