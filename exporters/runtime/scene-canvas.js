// Tiles for the Canvas 2D renderer.

import { renderers } from "./stage.js";
import { contextOf } from "./surface.js";
import { Tiles } from "./tiles.js";
/** @import { TilingRenderer } from "./scene-stage.js" */

const createUntiledCanvas = renderers.canvas;

renderers.canvas = () => {
  const renderer = /** @type {TilingRenderer | undefined} */ (createUntiledCanvas());
  if (renderer) {
    renderer.createTiles = (scene) => new Tiles(scene, contextOf(/** @type {HTMLCanvasElement} */ (renderer.element)));
  }
  return renderer;
};
