// Puts parts into the batch of Hilo's WebGL renderer, so that they share its draw calls and survive a lost context.
// That batch holds only quads, as the triangles 0 1 2 and 1 2 3; a mesh's triangle is a quad with a corner twice.

import { copyToCanvas, toByte } from "./guest.js";
/** @import { ImageSource, Part } from "./moorea.js" */
/** @import { LiveSource } from "./data.js" */
/** @import { HiloBatchEntry, HiloRenderer } from "./hilo-internals.js" */

const WORDS_PER_CORNER = 5;
const HILO_CORNERS = [0, 1, 3, 2];

/** @type {WeakMap<ImageSource, HiloBatchEntry>} */
const batchEntries = new WeakMap();

/**
 * Hilo looks textures up by `src`, which a canvas lacks, and which for an atlas page is the whole file.
 * @param {HiloRenderer} renderer
 * @param {LiveSource} source
 */
const batchEntryOf = (renderer, source) => {
  let entry = batchEntries.get(source);
  if (!entry) {
    const src = `moorea:${Math.random()}`;
    entry = { __textureImage: Object.assign(copyToCanvas(source), { src }) };
    batchEntries.set(source, entry);
    source.releases?.push(() => {
      renderer.gl.deleteTexture(renderer._cacheTexture[src] ?? null);
      delete renderer._cacheTexture[src];
    });
  }
  return entry;
};

/** @type {(renderer: HiloRenderer, part: Part) => void} */
const addQuads = (renderer, { matrix, vertices, triangles, color, picture }) => {
  const entry = batchEntryOf(renderer, picture.source), { width, height } = entry.__textureImage;
  const { float32Array: floats, uint32Array: words } = renderer;
  const tint = toByte(color[0]) | (toByte(color[1]) << 8) | (toByte(color[2]) << 16) | (toByte(color[3]) << 24);
  for (let first = 0; first < (matrix ? 1 : triangles.length); first += 3) {
    if (renderer.batchIndex >= renderer.maxBatchNum) renderer._renderBatches();
    for (let corner = 0; corner < 4; corner++) {
      const vertex = 4 * (matrix ? HILO_CORNERS[corner] : triangles[first + Math.min(corner, 2)]);
      const at = (renderer.batchIndex * 4 + corner) * WORDS_PER_CORNER;
      floats[at] = vertices[vertex];
      floats[at + 1] = vertices[vertex + 1];
      floats[at + 2] = vertices[vertex + 2] / width;
      floats[at + 3] = vertices[vertex + 3] / height;
      words[at + 4] = tint;
    }
    renderer.sprites[renderer.batchIndex++] = entry;
  }
};

/** @type {(renderer: HiloRenderer, part: Part, ownFactor: number, behindFactor: number) => void} */
const blendAlone = (renderer, part, ownFactor, behindFactor) => {
  const { gl } = renderer;
  renderer._renderBatches();
  gl.blendFunc(ownFactor, behindFactor);
  addQuads(renderer, part);
  renderer._renderBatches();
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
};

/** @type {(renderer: HiloRenderer, part: Part) => void} */
export const batchInHilo = (renderer, part) => {
  const { gl } = renderer;
  if (part.blend === "normal") addQuads(renderer, part);
  else if (part.blend === "add") blendAlone(renderer, part, gl.ONE, gl.ONE);
  else if (part.blend === "screen") blendAlone(renderer, part, gl.ONE, gl.ONE_MINUS_SRC_COLOR);
  else {
    blendAlone(renderer, part, gl.DST_COLOR, gl.ONE_MINUS_SRC_ALPHA);
    // Where nothing is behind it, a multiplied part shows as it is.
    blendAlone(renderer, part, gl.ONE_MINUS_DST_ALPHA, gl.ONE);
  }
};
