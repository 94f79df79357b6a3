// One run of still layers, drawn from tiles. It watches its layers, and repairs a tile where one has changed.

import { emptyBox, enclose, overlap } from "./extents.js";
import { identity, multiply } from "./matrix.js";
import { paint } from "./paint.js";
import { differs } from "./surface.js";
import { CHANNEL_COUNT, COLOR, ORIGIN } from "./values.js";
/** @import { PlacedPicture } from "./data.js" */
/** @import { Lens } from "./lens.js" */
/** @import { Tile, Tiles } from "./tiles.js" */

export const TILE_SIDE = 512;
/** After a zoom, or while most of it moves, a run is drawn part by part until it has rested for so many frames. */
const RESTING_FRAMES = 8;
/** Boxes stay within small integers. */
const FARTHEST_PIXEL = 2 ** 29;
const NO_PIXELS = new Int32Array(4).fill(FARTHEST_PIXEL).fill(-FARTHEST_PIXEL, 2);

const exactBox = new Float64Array(4), presentLook = new Float64Array(13);
const viewBox = new Int32Array(4), cellBox = new Int32Array(4), paintedBox = new Int32Array(4);
const mapFromDocument = identity(), canvasFromUnmoved = identity();

/** @type {(out: Int32Array, box: Int32Array) => void} */
export const unite = (out, box) => {
  for (let i = 0; i < 4; i++) out[i] = i < 2 ? Math.min(out[i], box[i]) : Math.max(out[i], box[i]);
};

/** @type {(out: Int32Array, box: Int32Array) => Int32Array} */
const intersect = (out, box) => {
  for (let i = 0; i < 4; i++) out[i] = i < 2 ? Math.max(out[i], box[i]) : Math.min(out[i], box[i]);
  return out;
};

/** @param {Int32Array} box */
const areaOf = (box) => (box[2] - box[0]) * (box[3] - box[1]);

/** @param {CanvasRenderingContext2D} context */
const resetState = (context) => {
  context.resetTransform();
  context.globalAlpha = 1;
  context.globalCompositeOperation = "source-over";
};

/**
 * A layer as the tiles have it: `look` is its world matrix, origin, colour and display, and `box` is in map pixels.
 * @typedef {{ layer: number, picture: PlacedPicture | undefined, look: number[], box: Int32Array }} Member
 */

export class StillRun {
  /** Whether tiles stand in for its layers on this frame. */
  isTiled = false;
  /** @type {Member[]} */
  #members;
  /** Those in view are the first `#seenCount`. @type {Member[]} */
  #seen;
  #seenCount = 0;
  /** From the document to the tiles' map pixels. @type {number[]} */
  #scale = [];
  /** The stage's colour, while nothing can lie between it and the run. Tiles then hold it too. @type {string | null} */
  #backdrop = null;
  #stamp = 0;
  #framesToRest = 0;
  #busyFrames = 0;
  #tiles;
  #lens;

  /**
   * @param {Tiles} tiles
   * @param {Lens} lens
   * @param {number[]} layers Back to front.
   */
  constructor(tiles, lens, layers) {
    this.#tiles = tiles;
    this.#lens = lens;
    this.layers = layers;
    this.#members = layers.map((layer) => ({ layer, picture: undefined, look: [], box: NO_PIXELS.slice() }));
    this.#seen = this.#members.slice();
  }

  /** Notes what has changed, and decides whether this frame uses tiles. */
  prepare() {
    const { player } = this.#lens, { pose } = player, { view, options } = this.#tiles.scene;
    // Once given up it stays so, lest something that blinks behind the run throw its tiles away each time.
    const keepsBackdrop = (!this.#stamp || this.#backdrop) && view.players[0] === player && this.#isRearmost();
    const backdrop = keepsBackdrop ? (options.background ?? null) : null;
    const isRescaled = differs(this.#scale, multiply(mapFromDocument, view.mapFromUnmoved, pose.root), 6);
    const isFirst = !this.#stamp, changeCount = this.#noteChanges(isRescaled);
    this.#busyFrames = changeCount * 2 > this.#members.length ? this.#busyFrames + 1 : 0;
    if (!isFirst && (isRescaled || this.#busyFrames > 1 || backdrop !== this.#backdrop)) {
      this.#tiles.free(this);
      this.#framesToRest = RESTING_FRAMES;
    }
    this.#backdrop = backdrop;
    this.isTiled = !this.#framesToRest;
    if (this.#framesToRest) this.#framesToRest--;
  }

  draw() {
    const { scroll, surfaceSize } = this.#tiles.scene.view;
    for (let i = 0; i < 4; i++) viewBox[i] = scroll[i & 1] + (i < 2 ? 0 : surfaceSize[i & 1]);
    this.#findSeen();
    resetState(this.#tiles.context);
    for (let top = viewBox[1] & -TILE_SIDE; top < viewBox[3]; top += TILE_SIDE) {
      for (let left = viewBox[0] & -TILE_SIDE; left < viewBox[2]; left += TILE_SIDE) {
        cellBox[2] = (cellBox[0] = left) + TILE_SIDE;
        cellBox[3] = (cellBox[1] = top) + TILE_SIDE;
        this.#drawCell();
      }
    }
  }

  /** Whether its player shows no picture behind it. */
  #isRearmost() {
    const { extents, player: { pose: { order } } } = this.#lens;
    for (let place = 0; order[place] !== this.layers[0]; place++) if (extents.pictureOf(order[place])) return false;
    return true;
  }

  /** Returns how many layers have changed. @param {boolean} isRescaled */
  #noteChanges(isRescaled) {
    const members = this.#members, { changes } = this.#lens, stamp = this.#stamp;
    let changeCount = 0;
    for (let i = 0; i < members.length; i++) {
      const member = members[i], hasChanged = changes.since(member.layer, stamp) && this.#takeLook(member);
      if (hasChanged) changeCount++;
      else if (!isRescaled) continue;
      this.#tiles.soil(this, member.box);
      this.#measure(member);
      this.#tiles.soil(this, member.box);
    }
    this.#stamp = changes.stamp;
    return changeCount;
  }

  /** Returns whether it differs: a layer is also flagged when only its parent's colour or picture changes. @param {Member} member */
  #takeLook(member) {
    const { changes, extents, player: { pose } } = this.#lens, { layer } = member;
    const picture = extents.pictureOf(layer), isAnother = picture !== member.picture;
    member.picture = picture;
    if (!picture) return isAnother;
    for (let i = 0; i < 6; i++) {
      presentLook[i] = pose.worlds[layer][i];
      presentLook[6 + i] = pose.values[layer * CHANNEL_COUNT + ORIGIN + i];
    }
    presentLook[12] = pose.shown[layer];
    return differs(member.look, presentLook, 13) || isAnother || changes.canBend(pose.shown[layer]);
  }

  /** @param {Member} member */
  #measure({ layer, picture, box }) {
    if (!picture) return box.set(NO_PIXELS);
    enclose(emptyBox(exactBox), mapFromDocument, this.#lens.extents.boxOf(layer));
    for (let i = 0; i < 2; i++) {
      // An unbounded box gives NaN.
      box[i] = exactBox[i] > -FARTHEST_PIXEL ? Math.floor(Math.min(exactBox[i], FARTHEST_PIXEL)) : -FARTHEST_PIXEL;
      box[i + 2] = exactBox[i + 2] < FARTHEST_PIXEL ? Math.ceil(Math.max(exactBox[i + 2], -FARTHEST_PIXEL)) : FARTHEST_PIXEL;
    }
  }

  #findSeen() {
    const members = this.#members, { counters } = this.#tiles.scene;
    this.#seenCount = 0;
    for (let i = 0; i < members.length; i++) {
      if (overlap(members[i].box, viewBox)) this.#seen[this.#seenCount++] = members[i];
      else if (members[i].picture) counters.culled++;
    }
  }

  /** Draws as much of `cellBox` as is in view and has anything on it. */
  #drawCell() {
    const tiles = this.#tiles, { context, scene: { counters, view: { scroll } } } = tiles, seen = this.#seen;
    const box = paintedBox;
    box.set(NO_PIXELS);
    for (let i = 0; i < this.#seenCount; i++) if (overlap(seen[i].box, cellBox)) unite(box, seen[i].box);
    intersect(intersect(box, cellBox), viewBox);
    if (box[0] >= box[2] || box[1] >= box[3]) return;
    const tile = tiles.take(this, cellBox, !!this.#backdrop), width = box[2] - box[0], height = box[3] - box[1];
    if (!tile) return this.#paint(context, viewBox, box);
    this.#mend(tile);
    const { canvas } = tile.context, x = box[0] - scroll[0], y = box[1] - scroll[1];
    const left = box[0] - cellBox[0], top = box[1] - cellBox[1];
    // A whole canvas is drawn at twice the speed of part of one, so only a tile that is mostly empty is cut.
    if (width * height * 2 < areaOf(intersect(cellBox, viewBox))) {
      context.drawImage(canvas, left, top, width, height, x, y, width, height);
    } else {
      context.drawImage(canvas, x - left, y - top);
    }
    counters.draws++;
    counters.tilesDrawn++;
  }

  /** @param {Tile} tile */
  #mend(tile) {
    const { counters } = this.#tiles.scene, { context, box } = tile;
    if (tile.isBlank) {
      this.#paint(context, box, box);
      counters.tilesPainted++;
    } else if (tile.dirtyCount) {
      for (let i = 0; i < tile.dirtyCount; i++) this.#paint(context, box, intersect(tile.dirty[i], box));
      counters.tilesRepaired++;
    }
    tile.isBlank = false;
    tile.dirtyCount = 0;
  }

  /**
   * Paints the parts that overlap `box`, clipped to it, back to front, on a canvas that shows `canvasBox` of the map.
   * @type {(context: CanvasRenderingContext2D, canvasBox: Int32Array, box: Int32Array) => void}
   */
  #paint(context, canvasBox, box) {
    const members = this.#members, lens = this.#lens, { pose } = lens.player, { counters, view } = this.#tiles.scene;
    const x = box[0] - canvasBox[0], y = box[1] - canvasBox[1], width = box[2] - box[0], height = box[3] - box[1];
    for (let i = 0; i < 6; i++) canvasFromUnmoved[i] = view.mapFromUnmoved[i] - (i < 4 ? 0 : canvasBox[i - 4]);
    context.save();
    context.beginPath();
    context.rect(x, y, width, height);
    context.clip();
    if (this.#backdrop) {
      context.fillStyle = this.#backdrop;
      context.fillRect(x, y, width, height);
    } else if (context !== this.#tiles.context) {
      context.clearRect(x, y, width, height);
    }
    for (let index = 0; index < members.length; index++) {
      const { layer } = members[index];
      if (!overlap(members[index].box, box)) continue;
      const part = pose.place(layer);
      for (let i = 0; i < 4; i++) part.color[i] = pose.values[layer * CHANNEL_COUNT + COLOR + i];
      paint(context, lens.moved(part, canvasFromUnmoved));
      counters.draws++;
    }
    context.restore();
  }
}
