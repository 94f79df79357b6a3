// Holds the elements of the buttons that move with the camera. It is scrolled, so they need no change of their own.

import { emptyBox, enclose } from "./extents.js";
import { identity, multiply } from "./matrix.js";
/** @import { Matrix } from "./moorea.js" */
/** @import { Lens } from "./lens.js" */
/** @import { Player } from "./player.js" */
/** @import { Scene } from "./scene-stage.js" */

/** An element cannot scroll below 0, so the map's corner lies this many CSS pixels in. */
const SCROLL_ORIGIN = 2 ** 19;

export class Scroller {
  /** From where a hit area would be on the surface without the camera. */
  #holderFromUnmoved = identity();
  // Neither makes a stacking context, so fixed buttons and these share one order.
  #window = document.createElement("div");
  #holder = document.createElement("div");
  #scene;

  /**
   * @param {Scene} scene
   * @param {HTMLElement} overlay
   */
  constructor(scene, overlay) {
    const side = `${SCROLL_ORIGIN}px`;
    this.#scene = scene;
    this.#window.style.cssText = "all:unset;display:block;height:100%;overflow:hidden;direction:ltr;touch-action:inherit";
    this.#holder.style.cssText =
      `all:unset;display:block;position:relative;margin:${side} 0 0 ${side};width:${side};height:${side}`;
    overlay.appendChild(this.#window).append(this.#holder);
    scene.gestures.listenOn(overlay);
  }

  /**
   * Takes in a button's element. A fixed one lies beside what scrolls.
   * @type {(button: { element: HTMLElement, parentFromSurface: Matrix }, player: Player, layer: number) => void}
   */
  hold(button, { lens }, layer) {
    const { element } = button;
    if (!lens || lens.fixed[layer]) return this.#window.before(element);
    this.#holder.append(element);
    button.parentFromSurface = this.#holderFromUnmoved;
    element.addEventListener("focus", () => element.matches(":focus-visible") && this.#reveal(lens, layer));
  }

  /** @param {Matrix} overlayFromSurface */
  follow(overlayFromSurface) {
    const { scroll, mapFromUnmoved } = this.#scene.view;
    multiply(this.#holderFromUnmoved, overlayFromSurface, mapFromUnmoved);
    // On every frame, since the browser scrolls it too, to what takes the focus.
    this.#window.scrollLeft = Math.round(SCROLL_ORIGIN + scroll[0] * overlayFromSurface[0]) | 0;
    this.#window.scrollTop = Math.round(SCROLL_ORIGIN + scroll[1] * overlayFromSurface[3]) | 0;
  }

  /** Centres the camera on a hit area, unless all of it is in view. @type {(lens: Lens, layer: number) => void} */
  #reveal({ player, extents }, layer) {
    const { view } = this.#scene, { camera, surfaceSize, surfaceFromStage } = view, { movie, scaleX, scaleY } = player;
    if (player.pose.shown[layer] < 0 || !camera.draggable || view.followed) return;
    const box = emptyBox(new Float64Array(4)), matrix = view.screenFromWorld(identity());
    const worldFromDocument = [scaleX, 0, 0, scaleY, player.x + movie.origin[0] * scaleX, player.y + movie.origin[1] * scaleY];
    enclose(box, multiply(matrix, multiply(matrix, surfaceFromStage, matrix), worldFromDocument), extents.boxOf(layer));
    if (box[0] >= 0 && box[1] >= 0 && box[2] <= surfaceSize[0] && box[3] <= surfaceSize[1]) return;
    camera.x += (box[0] + box[2] - surfaceSize[0]) / 2 / surfaceFromStage[0] / camera.zoom;
    camera.y += (box[1] + box[3] - surfaceSize[1]) / 2 / surfaceFromStage[3] / camera.zoom;
  }
}
