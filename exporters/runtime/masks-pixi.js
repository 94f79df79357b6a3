// Masks for PixiJS. Its own alpha masks read a picture's red as well, and drop the blend of what they cut, so each
// run is drawn on a canvas and shown as one part.

import { paintRun } from "./masks-paint.js";
import { runArea } from "./masks.js";
import { PixiParts, pixiTextures } from "./pixi-parts.js";
/** @import { Matrix as PixiMatrix } from "pixi.js" */
/** @import { Part } from "./moorea.js" */
/** @import { MutablePart } from "./data.js" */

/** A run that is larger on the screen gets fewer pixels than it covers. */
const LONGEST_RUN_SIDE = 2048;
const RUN_TRIANGLES = [0, 1, 2, 1, 2, 3];

/** @type {WeakMap<HTMLCanvasElement, MutablePart>} */
const partsOfCanvases = new WeakMap();
/** @type {PixiMatrix | undefined} */
let screenFromContainer;

/** @type {(canvas: HTMLCanvasElement, first: Part) => MutablePart} */
const partOfCanvas = (canvas, { layer, blend }) => {
  const part = partsOfCanvases.get(canvas) ?? {
    layer,
    index: 0,
    blend,
    picture: { source: canvas, x: 0, y: 0, width: 0, height: 0 },
    matrix: null,
    vertices: new Float32Array(16),
    triangles: RUN_TRIANGLES,
    color: [1, 1, 1, 1],
  };
  partsOfCanvases.set(canvas, part);
  return part;
};

/** @type {(this: PixiParts, parts: readonly Part[], masks: readonly Part[]) => void} */
function drawMasked(parts, masks) {
  const { pixi, root } = this, area = runArea(parts, masks, Infinity, Infinity, -Infinity);
  if (!area) return;
  const { a, b, c, d } = root.getGlobalTransform((screenFromContainer ??= root.worldTransform.clone()), false);
  const sharpScale = Math.sqrt(Math.max(a * a + b * b, c * c + d * d)) * devicePixelRatio || 1;
  const scale = Math.min(sharpScale, LONGEST_RUN_SIDE / Math.max(area[2], area[3]));
  const canvas = paintRun(parts, masks, area, scale), part = partOfCanvas(canvas, parts[0]);
  const texture = pixiTextures.get(canvas);
  if (texture && !texture.destroyed && !texture.source.destroyed) texture.source.update();
  else pixiTextures.set(canvas, new pixi.Texture({ source: new pixi.ImageSource({ resource: canvas }) }));
  for (let corner = 0; corner < 4; corner++) {
    const across = (corner & 1) * area[2], down = (corner >> 1) * area[3];
    part.vertices[corner * 4] = area[0] + across;
    part.vertices[corner * 4 + 1] = area[1] + down;
    part.vertices[corner * 4 + 2] = across * scale;
    part.vertices[corner * 4 + 3] = down * scale;
  }
  this.draw(part);
}

Object.assign(PixiParts.prototype, { drawMasked });
