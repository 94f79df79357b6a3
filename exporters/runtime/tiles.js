// The tiles of one stage, under its memory cap. still-run.js paints and draws them.

import { overlap } from "./extents.js";
import { StillRun, TILE_SIDE, unite } from "./still-run.js";
import { createCanvas, resize } from "./surface.js";
/** @import { Lens } from "./lens.js" */
/** @import { Scene } from "./scene-stage.js" */

const TILE_BYTES = TILE_SIDE * TILE_SIDE * 4;
/** Enough for the screen of a 4K monitor, or for a phone's twice over. */
const DEFAULT_MOST_TILE_BYTES = 64 * TILE_BYTES;
const MOST_DIRTY_BOXES = 8;

export class Tile {
  /** Whose it is. @type {StillRun | undefined} */
  run;
  /** In map pixels, as are the dirty boxes. */
  box = new Int32Array(4);
  dirty = Array.from({ length: MOST_DIRTY_BOXES }, () => new Int32Array(4));
  dirtyCount = 0;
  isBlank = true;
  /** The last frame that drew it. */
  frame = 0;

  /** @param {boolean} isOpaque Such a canvas is copied where another is blended, which takes half the time. */
  constructor(isOpaque) {
    this.isOpaque = isOpaque;
    this.context = /** @type {CanvasRenderingContext2D} */ (createCanvas().getContext("2d", { alpha: !isOpaque }));
    resize(this.context.canvas, TILE_SIDE, TILE_SIDE);
    this.context.canvas.addEventListener("contextrestored", () => (this.isBlank = true));
  }

  /** Frees the pixels now: the collector does not feel their weight. */
  release() {
    resize(this.context.canvas, 0, 0);
  }

  /** Notes a change, to be repaired when the tile is next drawn. @param {Int32Array} box */
  soil(box) {
    let i = 0;
    while (i < this.dirtyCount && i < MOST_DIRTY_BOXES - 1 && !overlap(this.dirty[i], box)) i++;
    if (i < this.dirtyCount) unite(this.dirty[i], box);
    else this.dirty[this.dirtyCount++].set(box);
  }
}

export class Tiles {
  /** @type {Tile[]} */
  #all = [];
  #frame = 0;
  #mostTiles;

  /**
   * @param {Scene} scene
   * @param {CanvasRenderingContext2D} context The surface's.
   */
  constructor(scene, context) {
    this.scene = scene;
    this.context = context;
    this.#mostTiles = Math.floor((scene.options.tileBytes ?? DEFAULT_MOST_TILE_BYTES) / TILE_BYTES);
  }

  /** @type {(lens: Lens, layers: number[]) => StillRun} */
  createRun(lens, layers) {
    return new StillRun(this, lens, layers);
  }

  begin() {
    this.#frame++;
  }

  /**
   * The tile of a run that has this box, or a blank one, or none if all that the cap allows are in use.
   * @type {(run: StillRun, box: Int32Array, isOpaque: boolean) => Tile | undefined}
   */
  take(run, box, isOpaque) {
    const all = this.#all;
    let tile;
    for (let i = 0; i < all.length && !tile; i++) {
      if (all[i].run === run && all[i].box[0] === box[0] && all[i].box[1] === box[1]) tile = all[i];
    }
    if (!tile) {
      tile = all.length < this.#mostTiles ? this.#add(isOpaque) : this.#evict(isOpaque);
      if (!tile) return;
      tile.run = run;
      tile.box.set(box);
      tile.isBlank = true;
    }
    tile.frame = this.#frame;
    return tile;
  }

  /** @type {(run: StillRun, box: Int32Array) => void} */
  soil(run, box) {
    const all = this.#all;
    for (let i = 0; i < all.length; i++) if (all[i].run === run && overlap(all[i].box, box)) all[i].soil(box);
  }

  /** @param {StillRun} run */
  free(run) {
    const all = this.#all;
    for (let i = all.length - 1; i >= 0; i--) if (all[i].run === run) all.splice(i, 1)[0].release();
    this.scene.counters.tilesHeld = all.length;
  }

  /**
   * Takes the tile that has waited longest, of the wanted kind if there is one. One that the frame before drew is likely
   * to be wanted later in this one, and stays.
   * @param {boolean} isOpaque
   */
  #evict(isOpaque) {
    const all = this.#all;
    let chosen;
    for (let i = 0; i < all.length; i++) {
      const tile = all[i];
      if (tile.frame >= this.#frame - 1) continue;
      if (!chosen || (tile.isOpaque === chosen.isOpaque ? tile.frame < chosen.frame : tile.isOpaque === isOpaque)) chosen = tile;
    }
    if (!chosen || chosen.isOpaque === isOpaque) return chosen;
    all.splice(all.indexOf(chosen), 1)[0].release();
    return this.#add(isOpaque);
  }

  /** @param {boolean} isOpaque */
  #add(isOpaque) {
    const tile = new Tile(isOpaque);
    this.scene.counters.tilesHeld = this.#all.push(tile);
    return tile;
  }
}
