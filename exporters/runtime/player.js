// One playing copy of a movie. It knows nothing of the DOM. moorea.d.ts documents the public methods.

import { Emitter } from "./emitter.js";
import { IDENTITY, append } from "./matrix.js";
import { SAME_FRAME, found, indexNamed, modules, sample } from "./movie.js";
import { CHANNEL_COUNT, Pose, TRANSFORM_CHANNELS, covers, mix } from "./pose.js";
/** @import { ImageSource, Matrix, PlayOptions, Player as PublicPlayer, Transform } from "./moorea.js" */
/** @import { Action, LoadedMovie, Visitor } from "./data.js" */
/** @import { Buttons } from "./buttons.js" */

/**
 * A place in an action. Playing or seeking makes a new one, which tells `advance` that a listener did so.
 * @typedef {object} Playhead
 * @property {Action} [action]
 * @property {number} frame
 * @property {number} playsLeft 0 once complete.
 * @property {string} [next] The action that follows, unless one is queued.
 */

/** @implements {PublicPlayer} */
export class Player extends Emitter {
  x = 0;
  y = 0;
  scaleX = 1;
  scaleY = 1;
  speed = 1;
  paused = false;
  /** From the buttons module. @type {Buttons | undefined} */
  buttons;
  /** From the texts module. @type {(() => void) | undefined} */
  refreshTexts;
  /** @type {Playhead} */
  #head = { frame: 0, playsLeft: 0 };
  /** What is fading out. With no action, it holds `#fadingValues`. */
  #fadingHead = this.#head;
  #fadeSeconds = 0;
  #fadeSecondsLeft = 0;
  /** @type {[Action, PlayOptions?][]} */
  #queue = [];
  /** @type {Map<number, Partial<Transform>>} */
  #overrides = new Map();
  #fadingValues;
  #setup;
  #pose;
  #onDestroy;

  /**
   * @param {LoadedMovie} movie
   * @param {() => void} [onDestroy]
   */
  constructor(movie, onDestroy) {
    super();
    this.movie = movie;
    this.#onDestroy = onDestroy;
    this.#pose = new Pose(movie);
    this.#setup = this.#pose.values.slice();
    this.#fadingValues = this.#setup.slice();
    for (const name of movie.modules) modules[name](this, this.#pose);
    this.setSkins(movie.worn).play(movie.actions[0]?.name);
  }

  get action() {
    return this.#head.action?.name;
  }

  get frame() {
    return this.#head.frame;
  }

  /**
   * @param {string} [name]
   * @param {PlayOptions} [options]
   */
  play(name, options) {
    if (name !== undefined) {
      this.#start(this.#actionNamed(name), options);
      this.#queue = [];
    }
    this.paused = false;
    return this;
  }

  /**
   * @param {string} name
   * @param {PlayOptions} [options]
   */
  queue(name, options) {
    if (this.#head.playsLeft || this.#queue.length) this.#queue.push([this.#actionNamed(name), options]);
    else this.#start(this.#actionNamed(name), options);
    return this;
  }

  pause() {
    this.paused = true;
    return this;
  }

  /** @param {number} frame */
  seek(frame) {
    const head = this.#head;
    frame = Math.min(Math.max(frame || 0, 0), head.action?.length ?? 0);
    this.#head = { ...head, frame, playsLeft: head.playsLeft || 1 };
    this.#fadeSecondsLeft = 0;
    return this;
  }

  /** @param {readonly string[]} names */
  setSkins(names) {
    const { displays, skins } = this.movie;
    const swaps = displays.map((_, index) => index);
    for (const name of names) for (const [keyed, shown] of skins[indexNamed(skins, name)].swaps) swaps[keyed] = shown;
    this.#pose.swaps = swaps;
    return this;
  }

  /**
   * @param {string} name
   * @param {ImageSource | null} source
   */
  setImage(name, source) {
    const { displays, layers } = this.movie;
    const display = displays.find(({ layer, image }) => image !== undefined && layers[layer].name === name);
    const width = /** @type {HTMLImageElement | null} */ (source)?.naturalWidth ?? source?.width ?? 0;
    const height = /** @type {HTMLImageElement | null} */ (source)?.naturalHeight ?? source?.height ?? 0;
    this.#pose.replacements[found(display?.layer ?? -1, name)] =
      source && { source, x: 0, y: 0, width, height, box: [0, 0, width, height], size: [width, height] };
    return this;
  }

  /**
   * The texts module answers first for the layers that are live.
   * @param {string} name
   * @param {string | number | null} _text
   * @returns {this}
   */
  setText(name, _text) {
    throw new Error(`Moorea: no live text is called "${name}"`);
  }

  /** @param {string} name */
  getTransform(name) {
    const index = indexNamed(this.movie.layers, name);
    const { values, worlds } = this.#posed(IDENTITY);
    const channels = TRANSFORM_CHANNELS.map((channel, i) => [channel, values[index * CHANNEL_COUNT + i]]);
    return { .../** @type {Transform} */ (Object.fromEntries(channels)), world: [...worlds[index]] };
  }

  /**
   * @param {string} name
   * @param {Partial<Transform> | null} transform
   */
  setTransform(name, transform) {
    this.#overrides.set(indexNamed(this.movie.layers, name), { ...transform });
    return this;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  hitTest(x, y) {
    /** @type {string[]} */
    const layers = [];
    this.#posed(IDENTITY).visit({
      draw: (part, masks = []) => [part, ...masks].every((each) => covers(each, x, y)) && layers.unshift(part.layer),
    }, true);
    return layers;
  }

  destroy() {
    this.off().#head = { frame: 0, playsLeft: 0 };
    this.#onDestroy?.();
  }

  /**
   * Moves time on, and fires each event that it crosses once.
   * @param {number} seconds
   */
  advance(seconds) {
    seconds *= this.speed;
    while (!this.paused && seconds > 0 && seconds < Infinity) seconds = this.#advanceOnePass(seconds);
  }

  /**
   * @param {Visitor} renderer
   * @param {Matrix} surfaceFromStage
   */
  draw(renderer, surfaceFromStage) {
    const pose = this.#posed(surfaceFromStage);
    if (this.buttons?.follow()) this.#posed(surfaceFromStage, this.buttons);
    this.refreshTexts?.();
    pose.visit(renderer);
  }

  /**
   * Advances at most to the action's end, and returns the seconds that are left over.
   * @param {number} seconds
   */
  #advanceOnePass(seconds) {
    const head = this.#head, { action, frame: from } = head;
    if (!action || !head.playsLeft) {
      this.#advanceFade(seconds);
      return 0;
    }
    const framesPerSecond = this.movie.fps * action.speed;
    const ends = from + seconds * framesPerSecond > action.length - SAME_FRAME;
    const used = ends ? (action.length - from) / framesPerSecond || 0 : seconds;
    const to = (head.frame = ends ? action.length : from + seconds * framesPerSecond);
    this.#advanceFade(used);
    for (const event of action.events) {
      if (head === this.#head && event.frame >= from && (ends || event.frame < to)) {
        const { needs, ...heard } = event;
        if (needs?.some(([keyed, shown]) => this.#pose.swaps[keyed] !== shown)) continue;
        this.emit("event", { ...heard, action: action.name });
      }
    }
    if (!ends || head !== this.#head) return 0;

    // A still pose has nothing to repeat, and completes at once.
    head.playsLeft = !action.length || (this.#queue.length && head.playsLeft === Infinity) ? 0 : head.playsLeft - 1;
    if (head.playsLeft) head.frame = 0;
    this.emit(head.playsLeft ? "loop" : "complete", { action: action.name });
    if (head !== this.#head) return 0;
    const next = !head.playsLeft && this.#queue.shift();
    if (next) this.#start(...next);
    else if (!head.playsLeft && head.next !== undefined) this.#start(this.#actionNamed(head.next));
    return seconds - used;
  }

  /** @param {number} seconds */
  #advanceFade(seconds) {
    const head = this.#fadingHead, { action } = head;
    if (this.#fadeSecondsLeft <= 0) return;
    this.#fadeSecondsLeft -= seconds;
    if (action?.length) {
      const frame = head.frame + seconds * this.movie.fps * action.speed;
      head.playsLeft -= Math.floor(frame / action.length);
      head.frame = head.playsLeft > 0 ? frame % action.length : action.length;
    }
  }

  /** @param {string} name */
  #actionNamed(name) {
    return this.movie.actions[indexNamed(this.movie.actions, name)];
  }

  /**
   * @param {Action} action
   * @param {PlayOptions} [options]
   */
  #start(action, { loop, speed = this.speed, fade = 0 } = {}) {
    // A fade that interrupts another starts from the pose reached so far.
    this.#fadingValues.set(this.#sampled());
    this.#fadingHead = this.#fadeSecondsLeft > 0 ? { frame: 0, playsLeft: 0 } : { ...this.#head };
    this.#fadeSeconds = this.#fadeSecondsLeft = fade;
    const plays = loop === undefined ? action.plays : loop ? 0 : 1;
    this.#head = { action, frame: 0, playsLeft: plays || Infinity, next: loop === undefined ? action.next : undefined };
    this.speed = speed;
  }

  #sampled() {
    const { values } = this.#pose, fading = this.#fadingHead;
    sample(values, this.#setup, this.#head.action, this.#head.frame);
    if (this.#fadeSecondsLeft > 0) {
      if (fading.action) sample(this.#fadingValues, this.#setup, fading.action, fading.frame);
      mix(values, this.#fadingValues, this.#fadeSecondsLeft / this.#fadeSeconds, this.movie.layers.length);
    }
    return values;
  }

  /**
   * @param {Matrix} surfaceFromStage
   * @param {Buttons} [buttons] Their states take over.
   */
  #posed(surfaceFromStage, buttons) {
    const pose = this.#pose, values = this.#sampled(), { scaleX, scaleY } = this, { origin } = this.movie;
    buttons?.overlay(values);
    for (const [index, transform] of this.#overrides) {
      TRANSFORM_CHANNELS.forEach((channel, i) => {
        values[index * CHANNEL_COUNT + i] = transform[channel] ?? values[index * CHANNEL_COUNT + i];
      });
    }
    append(pose.root, surfaceFromStage, scaleX, 0, 0, scaleY, this.x + origin[0] * scaleX, this.y + origin[1] * scaleY);
    pose.update();
    return pose;
  }
}
