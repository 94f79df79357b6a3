// Stands between one player's pose and whatever visits it. It moves parts by the camera, leaves out what is off screen,
// and lets tiles stand in for runs of still layers. The pose knows nothing of the camera, so scrolling changes no layer.

import { Changes } from "./changes.js";
import { Extents, emptyBox, enclose, overlap } from "./extents.js";
import { IDENTITY, identity, multiply } from "./matrix.js";
import { createPart } from "./pose.js";
/** @import { Matrix } from "./moorea.js" */
/** @import { MutablePart, Visitor } from "./data.js" */
/** @import { Box } from "./extents.js" */
/** @import { Player } from "./player.js" */
/** @import { Scene } from "./scene-stage.js" */
/** @import { StillRun } from "./still-run.js" */

/** @type {Visitor} */
const NO_DRAWING = { draw() {} };

/** Rounding may carry a part this many pixels past its box. */
const CULLING_MARGIN = 1;
const surfaceBox = new Float64Array(4), documentFromSurface = identity();

export class Lens {
  /** @type {Visitor["drawMasked"]} */
  drawMasked;
  /** @type {StillRun[]} */
  runs = [];
  /** By layer, 1 if it ignores the camera. */
  fixed;
  /** By layer, 1 if this drawing has passed over it, being off screen or in tiles. */
  leftOut;
  /** What the surface shows of the document: of scrolling layers, then of fixed ones. */
  #seen = [new Float64Array(4), new Float64Array(4)];
  /** By layer. @type {(StillRun | undefined)[]} */
  #runOf;
  /** By layer, 1 if it masks or is masked. The masks module needs those placed, so they are culled after it. */
  #isCut;
  /** A renderer knows a part from frame to frame, so each has one moved copy. @type {Map<MutablePart, MutablePart>} */
  #copies = new Map();
  /** By display. @type {{ matrix: Matrix, vertices: Float32Array }[]} */
  #places = [];
  /** @type {Map<MutablePart[], MutablePart[]>} */
  #lists = new Map();
  #visitor = NO_DRAWING;
  #isDrawing = false;
  #screenFromWorld = identity();
  #scene;

  /**
   * @param {Scene} scene
   * @param {Player} player
   */
  constructor(scene, player) {
    const { movie, pose } = player, { layers } = movie, visit = pose.visit.bind(pose), draw = player.draw.bind(player);
    this.#scene = scene;
    this.player = player;
    this.camera = scene.view.camera;
    this.changes = new Changes(movie, pose);
    this.extents = new Extents(movie, pose, this.changes);
    this.fixed = new Uint8Array(layers.length);
    for (const layer of movie.scene?.fixed ?? []) this.fixed[layer] = 1;
    this.#isCut = Uint8Array.from(layers, ({ masks, unpainted }) => (masks || unpainted ? 1 : 0));
    for (const mask of layers.flatMap(({ masks }) => masks ?? [])) this.#isCut[mask] = 1;
    this.#runOf = layers.map(() => undefined);
    for (const members of movie.scene?.runs ?? []) {
      const run = scene.tiles?.createRun(this, members);
      if (run) this.runs.push(run);
      for (const layer of members) this.#runOf[layer] = run;
    }

    const leftOut = (this.leftOut = new Uint8Array(layers.length));
    pose.skips = (layer) => (leftOut[layer] = this.#skips(layer) ? 1 : 0) > 0;
    pose.visit = (visitor, withHitAreas) => {
      if (visitor === NO_DRAWING) return;
      if (visitor !== this) this.#visitor = visitor;
      leftOut.fill(0);
      this.#begin(!withHitAreas);
      visit(this, withHitAreas);
    };
    // Given the renderer itself, a player might draw with a pose that it shares.
    player.draw = (renderer, surfaceFromStage) => {
      this.#visitor = renderer;
      draw(this, surfaceFromStage);
    };
    /** @param {Matrix} surfaceFromStage */
    this.poseOnly = (surfaceFromStage) => draw(NO_DRAWING, surfaceFromStage);
  }

  /** @param {number} layer */
  reachLayer(layer) {
    const run = this.#runOf[layer];
    if (run?.isTiled && run.layers[0] === layer && this.#isDrawing) run.draw();
  }

  /** @type {Visitor["draw"]} */
  draw(part, masks) {
    if (this.#isDrawing) {
      if (this.#isCut[part.index] && this.#culls(part.index)) return;
      this.#scene.counters.draws++;
    }
    if (masks) this.#visitor.draw(this.#shown(part), this.#allShown(masks));
    else this.#visitor.draw(this.#shown(part));
  }

  /**
   * A part's copy, scaled and shifted. The next call for that part overwrites it.
   * @type {(part: MutablePart, transform: Matrix) => MutablePart}
   */
  moved(part, transform) {
    const { vertices, matrix } = part, display = this.player.pose.shown[part.index];
    const place = (this.#places[display] ??= { matrix: identity(), vertices: vertices.slice() });
    let copy = this.#copies.get(part);
    if (!copy) this.#copies.set(part, (copy = createPart({ name: part.layer, blend: part.blend }, part.index)));
    copy.picture = part.picture;
    copy.triangles = part.triangles;
    copy.color = part.color;
    copy.matrix = matrix && multiply(place.matrix, transform, matrix);
    copy.vertices = place.vertices;
    for (let i = 0; i < vertices.length; i++) {
      place.vertices[i] = i & 2 ? vertices[i] : vertices[i] * transform[0] + transform[4 + (i & 1)];
    }
    return copy;
  }

  /** @param {boolean} isDrawing */
  #begin(isDrawing) {
    const { view } = this.#scene;
    this.#isDrawing = isDrawing;
    this.drawMasked = this.#visitor.drawMasked && this.#drawMasked;
    // A hit test is made in stage pixels.
    if (!isDrawing) return void view.screenFromWorld(this.#screenFromWorld);
    this.changes.note();
    this.#findSeen(this.#seen[0], view.surfaceFromUnmoved);
    this.#findSeen(this.#seen[1], IDENTITY);
    for (let i = 0; i < this.runs.length; i++) this.runs[i].prepare();
  }

  /** @type {(out: Box, surfaceFromUnmoved: Matrix) => void} */
  #findSeen(out, surfaceFromUnmoved) {
    const matrix = multiply(documentFromSurface, surfaceFromUnmoved, this.player.pose.root);
    for (let axis = 0; axis < 2; axis++) {
      matrix[axis * 3] = 1 / matrix[axis * 3];
      matrix[4 + axis] *= -matrix[axis * 3];
      surfaceBox[axis] = -CULLING_MARGIN;
      surfaceBox[axis + 2] = this.#scene.view.surfaceSize[axis] + CULLING_MARGIN;
    }
    enclose(emptyBox(out), matrix, surfaceBox);
  }

  /** @param {number} layer */
  #skips(layer) {
    const run = this.#runOf[layer];
    if (this.#isCut[layer] || !this.extents.pictureOf(layer)) return false;
    return run?.isTiled || this.#culls(layer);
  }

  /** @param {number} layer */
  #culls(layer) {
    const isCulled = this.#scene.culls && !this.#sees(layer);
    if (isCulled) this.#scene.counters.culled++;
    return isCulled;
  }

  /** @param {number} layer */
  #sees(layer) {
    return overlap(this.extents.boxOf(layer), this.#seen[this.fixed[layer]]);
  }

  /** @type {Required<Visitor>["drawMasked"]} */
  #drawMasked = (parts, masks) => {
    const { counters, culls } = this.#scene, list = this.#listFor(parts);
    let count = 0, areMasksSeen = true, isAnySeen = false;
    for (let i = 0; culls && i < masks.length; i++) areMasksSeen &&= this.#sees(masks[i].index);
    for (let i = 0; areMasksSeen && i < parts.length; i++) {
      const isSeen = !culls || this.#sees(parts[i].index);
      // Renderers keep a run's canvas or elements by its first part, so that one stays.
      if (isSeen || !i) list[count++] = this.#shown(parts[i]);
      isAnySeen ||= isSeen;
    }
    if (!isAnySeen) return void (counters.culled += parts.length);
    list.length = count;
    counters.culled += parts.length - count;
    counters.draws += count + masks.length;
    this.#visitor.drawMasked?.(list, this.#allShown(masks));
  };

  /** @param {MutablePart} part */
  #shown(part) {
    const transform = this.#isDrawing ? this.#scene.view.surfaceFromUnmoved : this.#screenFromWorld;
    return this.fixed[part.index] ? part : this.moved(part, transform);
  }

  /** @param {MutablePart[]} parts */
  #allShown(parts) {
    const list = this.#listFor(parts);
    for (let i = 0; i < parts.length; i++) list[i] = this.#shown(parts[i]);
    return list;
  }

  /** @param {MutablePart[]} parts */
  #listFor(parts) {
    let list = this.#lists.get(parts);
    if (!list) this.#lists.set(parts, (list = []));
    return list;
  }
}
