// The camera, and what it shows. moorea.d.ts documents the public class.
//
// The world is the space of the players. Map pixels are the world as the surface would show it without scrolling, and
// scrolling shifts those by whole pixels, so that a picture is filtered alike wherever the camera is.

import { EVERYWHERE } from "./extents.js";
import { identity } from "./matrix.js";
import { indexNamed } from "./movie.js";
/** @import { Bounds, Camera as PublicCamera, FollowOptions, Matrix, StageOptions } from "./moorea.js" */
/** @import { Player } from "./player.js" */

/** What a stage shows of the world. Its lists have x, then y. */
export class CameraView {
  /** @type {Camera} */
  camera = new Camera(this);
  hasMap = false;
  /** From where a part would be without the camera. Only scales and shifts. */
  mapFromUnmoved = identity();
  surfaceFromUnmoved = identity();
  /** The map pixel in the surface's top-left corner. */
  scroll = new Int32Array(2);
  surfaceSize = new Int32Array(2);
  /** @type {{ player: Player, layer: number, smoothing: number } | undefined} */
  followed;
  #position = new Float64Array(2);
  #limits = new Float64Array(4);
  #size = new Float64Array(2);
  #options;

  /**
   * @param {Player[]} players
   * @param {StageOptions} options
   * @param {Matrix} surfaceFromStage
   */
  constructor(players, options, surfaceFromStage) {
    this.players = players;
    this.#options = options;
    this.surfaceFromStage = surfaceFromStage;
  }

  /** Brings the camera within its bounds, and works out the rest from it. */
  settle() {
    const { camera, surfaceFromStage, mapFromUnmoved, surfaceFromUnmoved } = this;
    const position = this.#position, limits = this.#limits, size = this.#size;
    size[0] = this.#options.width ?? 1;
    size[1] = this.#options.height ?? 1;
    this.#findLimits();
    if (!(camera.zoom > 0 && camera.zoom < Infinity)) camera.zoom = 1;
    const { zoom } = camera;
    position[0] = Math.abs(camera.x) < Infinity ? camera.x : 0;
    position[1] = Math.abs(camera.y) < Infinity ? camera.y : 0;
    for (let axis = 0; axis < 2; axis++) {
      // A stage that is fitted to its element shows this much more, or less, on either side.
      const scale = surfaceFromStage[axis * 3], margin = surfaceFromStage[4 + axis];
      const least = limits[axis] + margin / scale / zoom, most = limits[axis + 2] - (size[axis] + margin / scale) / zoom;
      position[axis] = least > most ? (least + most) / 2 : Math.min(Math.max(position[axis], least), most);
      this.surfaceSize[axis] = Math.round(size[axis] * scale + 2 * margin);
      this.scroll[axis] = Math.round(position[axis] * zoom * scale);
      mapFromUnmoved[axis * 3] = surfaceFromUnmoved[axis * 3] = zoom;
      mapFromUnmoved[4 + axis] = margin * (1 - zoom);
      surfaceFromUnmoved[4 + axis] = mapFromUnmoved[4 + axis] - this.scroll[axis];
    }
    camera.x = position[0];
    camera.y = position[1];
  }

  /** How many times the bounds would hold what the surface shows at a zoom of 1, along their tighter side. */
  room() {
    const limits = this.#limits, matrix = this.surfaceFromStage, size = this.surfaceSize;
    return Math.min(((limits[2] - limits[0]) * matrix[0]) / size[0], ((limits[3] - limits[1]) * matrix[3]) / size[1]);
  }

  /** @param {Matrix} out */
  screenFromWorld(out) {
    this.settle();
    for (let axis = 0; axis < 2; axis++) {
      out[axis * 3] = this.camera.zoom;
      out[4 + axis] = -this.scroll[axis] / this.surfaceFromStage[axis * 3];
    }
    return out;
  }

  /** A map is a player whose still pictures do not fit on the stage. */
  #findLimits() {
    const { players } = this, size = this.#size, limits = this.#limits, { bounds } = this.camera;
    limits.fill(0).set(size, 2);
    this.hasMap = false;
    for (let index = 0; index < players.length; index++) {
      const player = players[index], box = player.movie.scene?.bounds;
      if (!box) continue;
      const width = Math.abs((box[2] - box[0]) * player.scaleX), height = Math.abs((box[3] - box[1]) * player.scaleY);
      if (!(width > size[0] || height > size[1])) continue;
      this.hasMap = true;
      for (let i = 0; i < 4; i++) {
        const axis = i & 1, at = axis ? player.y + box[i] * player.scaleY : player.x + box[i] * player.scaleX;
        limits[axis] = Math.min(limits[axis], at);
        limits[axis + 2] = Math.max(limits[axis + 2], at);
      }
    }
    if (!this.hasMap) limits.set(EVERYWHERE);
    if (!bounds) return;
    limits[0] = bounds.left;
    limits[1] = bounds.top;
    limits[2] = bounds.right;
    limits[3] = bounds.bottom;
  }
}

/** @implements {PublicCamera} */
export class Camera {
  x = 0;
  y = 0;
  zoom = 1;
  /** @type {Bounds | null} */
  bounds = null;
  /** @type {[number, number]} */
  zoomRange = [0.5, 2];
  /** @type {boolean | undefined} */
  #draggable;
  #view;

  /** @param {CameraView} view */
  constructor(view) {
    this.#view = view;
  }

  get draggable() {
    return this.#draggable ?? this.#view.hasMap;
  }

  set draggable(draggable) {
    this.#draggable = draggable;
  }

  /**
   * @param {object | null} target
   * @param {FollowOptions} [options]
   */
  follow(target, { layer, smoothing = 0 } = {}) {
    const player = this.#view.players.find((each) => each === target);
    if (target && !player) throw new Error("Moorea: the camera can only follow a player on its stage");
    this.#view.followed =
      player && { player, layer: layer === undefined ? -1 : indexNamed(player.movie.layers, layer), smoothing };
  }

  /** @type {PublicCamera["toWorld"]} */
  toWorld(x, y) {
    const matrix = this.#view.screenFromWorld(identity());
    return { x: (x - matrix[4]) / matrix[0], y: (y - matrix[5]) / matrix[3] };
  }

  /** @type {PublicCamera["toStage"]} */
  toStage(x, y) {
    const matrix = this.#view.screenFromWorld(identity());
    return { x: x * matrix[0] + matrix[4], y: y * matrix[3] + matrix[5] };
  }
}
