// Large scenes on a stage: it gains a camera and counters, and each of its players a lens.

import { CameraView } from "./camera.js";
import { Gestures } from "./gestures.js";
import { Lens } from "./lens.js";
import { identity, multiply } from "./matrix.js";
import { Scroller } from "./scroller.js";
import { stageHooks } from "./stage.js";
/** @import { Matrix, Renderer, StageOptions } from "./moorea.js" */
/** @import { Player } from "./player.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Tiles } from "./tiles.js" */

/** A renderer that can keep tiles has this. @typedef {Renderer & { createTiles?(scene: Scene): Tiles }} TilingRenderer */

const unmovedFromFollowed = identity();

export class Scene {
  counters = { draws: 0, culled: 0, tilesDrawn: 0, tilesHeld: 0, tilesPainted: 0, tilesRepaired: 0 };
  /** @type {Tiles | undefined} */
  tiles;
  #listeners = new AbortController();

  /**
   * @param {Stage} stage
   * @param {StageOptions} options The stage's own, whose size and background its first movie may fill in.
   * @param {Matrix} surfaceFromStage
   */
  constructor(stage, options, surfaceFromStage) {
    const { add, destroy } = stage, renderer = /** @type {TilingRenderer} */ (stage.renderer);
    this.options = options;
    this.culls = options.culling ?? true;
    this.view = new CameraView(stage.players, options, surfaceFromStage);
    this.gestures = new Gestures(this.view, renderer.element, this.#listeners.signal);
    if (options.tileBytes !== 0) this.tiles = renderer.createTiles?.(this);
    Object.assign(stage, { camera: this.view.camera, counters: this.counters });
    stage.add = (movie) => this.#adopt(add.call(stage, movie));
    stage.destroy = () => {
      this.#listeners.abort();
      destroy.call(stage);
    };
  }

  /**
   * Moves the camera, once the players have advanced and before they are drawn.
   * @param {number} seconds
   */
  advance(seconds) {
    const { counters } = this;
    counters.draws = counters.culled = counters.tilesDrawn = 0;
    this.#follow(seconds);
    this.view.settle();
    this.gestures.advance(seconds);
    this.tiles?.begin();
  }

  /** @param {HTMLElement} overlay What holds the elements of buttons. */
  createScroller(overlay) {
    return new Scroller(this, overlay);
  }

  /** @param {Player} player */
  #adopt(player) {
    const lens = (player.lens = new Lens(this, player)), { destroy } = player;
    player.destroy = () => {
      for (const run of lens.runs) this.tiles?.free(run);
      if (this.view.followed?.player === player) this.view.followed = undefined;
      destroy.call(player);
    };
    this.view.settle();
    return player;
  }

  /** @param {number} seconds */
  #follow(seconds) {
    const { camera, followed, surfaceFromStage: matrix } = this.view, { width = 1, height = 1 } = this.options;
    if (!followed) return;
    const { player, layer, smoothing } = followed, { movie, pose } = player;
    let x = player.x + (movie.width * player.scaleX) / 2, y = player.y + (movie.height * player.scaleY) / 2;
    if (layer >= 0) {
      player.lens?.poseOnly(matrix);
      multiply(unmovedFromFollowed, pose.root, pose.worlds[layer]);
      x = (unmovedFromFollowed[4] - matrix[4]) / matrix[0];
      y = (unmovedFromFollowed[5] - matrix[5]) / matrix[3];
    }
    const share = smoothing > 0 ? (seconds > 0 ? 1 - Math.exp(-seconds / smoothing) : 0) : 1;
    camera.x += (x - width / 2 / camera.zoom - camera.x) * share;
    camera.y += (y - height / 2 / camera.zoom - camera.y) * share;
  }
}

stageHooks.createScene = (stage, options, surfaceFromStage) => new Scene(stage, options, surfaceFromStage);
