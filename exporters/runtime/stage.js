// Players in an element: the clock, sizing and pointer events. moorea.d.ts documents the public methods.

import { identity } from "./matrix.js";
import { Player } from "./player.js";
/** @import { Matrix, Renderer, Stage as PublicStage, StageOptions } from "./moorea.js" */
/** @import { LoadedMovie, Visitor } from "./data.js" */
/** @import { Scene } from "./scene-stage.js" */

/**
 * Each renderer's module adds itself, best first. One that cannot work here returns nothing.
 * @type {Record<string, () => (Renderer & Pick<Visitor, "lendPose">) | undefined>}
 */
export const renderers = {};

/**
 * The scene and buttons modules fill these in. `point` takes the pointer events of what lies over the surface.
 * @type {{ createScene?: (stage: Stage, options: StageOptions, surfaceFromStage: Matrix) => Scene,
 *   drawn?: (stage: Stage, point: (event: MouseEvent) => void, width: number, height: number) => void }}
 */
export const stageHooks = {};

export const POINTER_EVENTS = /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "click"]);

/** @type {(choice: StageOptions["renderer"]) => Renderer} */
const createRenderer = (choice) => {
  if (typeof choice === "object") return choice;
  for (const name in renderers) {
    const renderer = (!choice || choice === name) && renderers[name]();
    if (renderer) return renderer;
  }
  throw new Error(`Moorea: cannot start the ${choice ?? Object.keys(renderers)} renderer`);
};

/** @implements {PublicStage} */
export class Stage {
  /** @type {Player[]} */
  players = [];
  #surfaceFromStage = identity();
  /** In device pixels. */
  #surfaceWidth = 0;
  #surfaceHeight = 0;
  #listeners = new AbortController();
  #onScreen = true;
  #lastMilliseconds = 0;
  /** A copy of `players`, since a listener may add and destroy them. @type {Player[]} */
  #advancing = [];
  #observer;
  #options;

  /**
   * @param {HTMLElement} element
   * @param {StageOptions} [options]
   */
  constructor(element, options = {}) {
    this.#options = { ...options };
    this.autoTick = options.autoTick ?? true;
    const surface = (this.renderer = createRenderer(options.renderer)).element;
    element.append(surface);

    const { signal } = this.#listeners;
    for (const type of POINTER_EVENTS) surface.addEventListener(type, this.#point, { signal });
    document.addEventListener("visibilitychange", () => (this.#lastMilliseconds = 0), { signal });
    this.#observer = new IntersectionObserver((changes) => {
      for (const change of changes) this.#onScreen = change.isIntersecting;
    });
    this.#observer.observe(element);
    /** @type {Scene | undefined} */
    this.scene = stageHooks.createScene?.(this, this.#options, this.#surfaceFromStage);
    this.#style();
    requestAnimationFrame(this.#onAnimationFrame);
  }

  /** @param {LoadedMovie} movie */
  add(movie) {
    const options = this.#options, { players } = this;
    options.width ??= movie.width;
    options.height ??= movie.height;
    if (options.background === undefined) options.background = movie.background;
    if (!players.length) this.#style();
    const player = new Player(movie, () => players.includes(player) && players.splice(players.indexOf(player), 1));
    players.push(player);
    return player;
  }

  /** @param {number} seconds */
  tick(seconds) {
    const { renderer, players } = this;
    const advancing = this.#advancing;
    for (let i = 0; i < players.length; i++) advancing[i] = players[i];
    advancing.length = players.length;
    for (let i = 0; i < advancing.length; i++) advancing[i].advance(seconds);
    if (this.#listeners.signal.aborted) return;
    const pixelRatio = this.#options.pixelRatio ?? devicePixelRatio;
    this.#fit(pixelRatio);
    this.scene?.advance(seconds);
    renderer.begin(this.#surfaceWidth, this.#surfaceHeight, this.#options.background ?? null, pixelRatio);
    for (let i = 0; i < players.length; i++) players[i].draw(renderer, this.#surfaceFromStage);
    renderer.end?.();
    stageHooks.drawn?.(this, this.#point, this.#surfaceWidth, this.#surfaceHeight);
  }

  destroy() {
    for (const player of this.players.slice()) player.destroy();
    this.#listeners.abort();
    this.#observer.disconnect();
    this.renderer.destroy?.();
    this.renderer.element.remove();
  }

  /** @param {number} milliseconds */
  #onAnimationFrame = (milliseconds) => {
    if (this.#listeners.signal.aborted) return;
    requestAnimationFrame(this.#onAnimationFrame);
    const seconds = (milliseconds - (this.#lastMilliseconds || milliseconds)) / 1000;
    this.#lastMilliseconds = milliseconds;
    if (this.autoTick && this.#onScreen) this.tick(seconds);
  };

  #style() {
    const { width = 1, height = 1, fit = "none" } = this.#options;
    // The last two are for an element with no size of its own, which a canvas's pixel count must not then inflate.
    this.renderer.element.style.cssText +=
      `;display:block;${fit === "none" ? `width:${width}px;height:${height}px` : "width:100%;height:100%"};contain:size;` +
      `aspect-ratio:${width}/${height};contain-intrinsic-size:${width}px ${height}px`;
  }

  /** @param {number} pixelRatio */
  #fit(pixelRatio) {
    const { width = 1, height = 1, fit = "none" } = this.#options, { element } = this.renderer, isFixed = fit === "none";
    const cssWidth = isFixed ? width : element.clientWidth, cssHeight = isFixed ? height : element.clientHeight;
    const surfaceWidth = (this.#surfaceWidth = Math.round(cssWidth * pixelRatio) || 1);
    const surfaceHeight = (this.#surfaceHeight = Math.round(cssHeight * pixelRatio) || 1);
    let scaleX = surfaceWidth / width, scaleY = surfaceHeight / height;
    if (fit !== "fill") scaleX = scaleY = fit === "cover" ? Math.max(scaleX, scaleY) : Math.min(scaleX, scaleY);
    const matrix = this.#surfaceFromStage;
    matrix[0] = scaleX;
    matrix[3] = scaleY;
    matrix[4] = (surfaceWidth - width * scaleX) / 2;
    matrix[5] = (surfaceHeight - height * scaleY) / 2;
  }

  /**
   * Gives the event to the frontmost player that listens for it and is under the pointer.
   * @param {MouseEvent} source
   */
  #point = (source) => {
    const { left, top, width, height } = this.renderer.element.getBoundingClientRect(), matrix = this.#surfaceFromStage;
    const x = (((source.clientX - left) / width) * this.#surfaceWidth - matrix[4]) / matrix[0];
    const y = (((source.clientY - top) / height) * this.#surfaceHeight - matrix[5]) / matrix[3];
    for (const player of this.players.slice().reverse()) {
      const layers = player.hears(source.type) ? player.hitTest(x, y) : [];
      if (layers.length) return player.emit(source.type, { layer: layers[0], layers, x, y, source });
    }
  };
}
