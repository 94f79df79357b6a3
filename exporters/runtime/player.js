// One playing copy of a movie. It knows nothing of the DOM. moorea.d.ts documents the public methods.

import { Emitter } from "./emitter.js";
import { IDENTITY, identity, multiply } from "./matrix.js";
import { found, indexNamed, modules } from "./movie.js";
import { Pose, covers } from "./pose.js";
import { CHANNEL_COUNT, SAME_FRAME, TRANSFORM_CHANNELS, createPlayhead, mix, sample } from "./values.js";
/** @import { ImageSource, Matrix, PlayOptions, Player as PublicPlayer, Transform } from "./moorea.js" */
/** @import { Action, LoadedMovie, Visitor } from "./data.js" */
/** @import { Buttons } from "./buttons.js" */
/** @import { Lens } from "./lens.js" */

/** @typedef {ReturnType<typeof createPlayhead<Action>>} Playhead */

const stageFromDocument = identity();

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
  /** On a stage with a camera. @type {Lens | undefined} */
  lens;
  /** From the texts module. @type {(() => void) | undefined} */
  refreshTexts;
  /** Playing or seeking makes a new one, which tells `advance` that a listener did so. @type {Playhead} */
  #head = createPlayhead();
  /** What is fading out, from frame `start`. With no action, it holds `#fadingValues`. */
  #fade = { head: this.#head, start: 0, seconds: 0, secondsLeft: 0 };
  #secondsToAdvance = 0;
  /** @type {[Action, PlayOptions?][]} */
  #queue = [];
  /** What `setTransform` holds. @type {{ layer: number, at: number, value: number }[]} */
  #overrides = [];
  /** For each display, the one that the skins show in its place. @type {number[]} */
  #swaps = [];
  #fadingValues;
  #onDestroy;

  /**
   * @param {LoadedMovie} movie
   * @param {() => void} [onDestroy]
   */
  constructor(movie, onDestroy) {
    super();
    this.movie = movie;
    this.#onDestroy = onDestroy;
    this.pose = new Pose(movie);
    this.#fadingValues = this.pose.values.slice();
    for (const name of movie.modules) modules[name](this, this.pose);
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
    const { action, playsLeft, next } = this.#head;
    this.#head = createPlayhead(action, playsLeft || 1, next);
    this.#head.frame = Math.min(Math.max(frame || 0, 0), action?.length ?? 0);
    this.#fade.secondsLeft = 0;
    return this;
  }

  /** @param {readonly string[]} names */
  setSkins(names) {
    const { displays, skins } = this.movie;
    const swaps = displays.map((_, index) => index);
    for (const name of names) for (const [keyed, shown] of skins[indexNamed(skins, name)].swaps) swaps[keyed] = shown;
    this.#swaps = swaps;
    return this;
  }

  /**
   * @param {string} name
   * @param {ImageSource | null} source
   */
  setImage(name, source) {
    const { displays, layers } = this.movie;
    const display = displays.find((each) => each.image !== undefined && layers[each.layer].name === name);
    const { width: shownWidth, height: shownHeight, naturalWidth: width = shownWidth, naturalHeight: height = shownHeight } =
      /** @type {HTMLImageElement} */ (source ?? {});
    this.pose.replacements[found(display?.layer ?? -1, name)] =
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
    const { values, root, worlds } = this.#posed(this.pose, IDENTITY);
    const transform = /** @type {Transform & { world: Matrix }} */ ({ world: multiply(identity(), root, worlds[index]) });
    TRANSFORM_CHANNELS.forEach((channel, i) => (transform[channel] = values[index * CHANNEL_COUNT + i]));
    return transform;
  }

  /**
   * @param {string} name
   * @param {Partial<Transform> | null} transform
   */
  setTransform(name, transform) {
    const layer = indexNamed(this.movie.layers, name);
    this.#overrides = this.#overrides.filter((override) => override.layer !== layer);
    TRANSFORM_CHANNELS.forEach((channel, i) => {
      const value = transform?.[channel];
      if (value !== undefined && value !== null) this.#overrides.push({ layer, at: layer * CHANNEL_COUNT + i, value });
    });
    return this;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  hitTest(x, y) {
    /** @type {string[]} */
    const layers = [];
    this.#posed(this.pose, IDENTITY).visit({
      draw: (part, masks = []) => [part, ...masks].every((each) => covers(each, x, y)) && layers.unshift(part.layer),
    }, true);
    return layers;
  }

  destroy() {
    this.off().#head = createPlayhead();
    this.#onDestroy?.();
  }

  /**
   * Moves time on, and fires each event that it crosses once.
   * @param {number} seconds
   */
  advance(seconds) {
    this.#secondsToAdvance = seconds * this.speed;
    while (!this.paused && this.#secondsToAdvance > 0 && this.#secondsToAdvance < Infinity) this.#advanceOnePass();
  }

  /**
   * @param {Visitor} renderer
   * @param {Matrix} surfaceFromStage
   */
  draw(renderer, surfaceFromStage) {
    const pose = renderer.lendPose?.(this) ?? this.pose;
    this.#posed(pose, surfaceFromStage);
    if (this.buttons?.follow()) this.#posed(pose, surfaceFromStage, this.buttons);
    this.refreshTexts?.();
    pose.visit(renderer);
  }

  /** Advances at most to the action's end, and leaves the seconds that are left over. */
  #advanceOnePass() {
    const head = this.#head, { action, frame: from } = head, seconds = this.#secondsToAdvance;
    this.#secondsToAdvance = 0;
    if (!action || !head.playsLeft) {
      this.#fade.secondsLeft -= seconds;
      return;
    }
    const framesPerSecond = this.movie.fps * action.speed, { events, length } = action;
    const ends = from + seconds * framesPerSecond > length - SAME_FRAME;
    const used = ends ? (length - from) / framesPerSecond || 0 : seconds;
    const to = (head.frame = ends ? length : from + seconds * framesPerSecond);
    this.#fade.secondsLeft -= used;
    if (events.length && this.hears("event")) {
      for (let i = 0; i < events.length && head === this.#head; i++) {
        if (events[i].frame >= from && (ends || events[i].frame < to)) this.#emitKeyed(events[i], action.name);
      }
    }
    if (!ends || head !== this.#head) return;

    // A still pose has nothing to repeat, and completes at once.
    head.playsLeft = !length || (this.#queue.length && head.playsLeft === Infinity) ? 0 : head.playsLeft - 1;
    if (head.playsLeft) head.frame = 0;
    const type = head.playsLeft ? "loop" : "complete";
    if (this.hears(type)) this.emit(type, { action: action.name });
    if (head !== this.#head) return;
    const next = !head.playsLeft && this.#queue.shift();
    if (next) this.#start(...next);
    else if (!head.playsLeft && head.next !== undefined) this.#start(this.#actionNamed(head.next));
    this.#secondsToAdvance = seconds - used;
  }

  /**
   * @param {Action["events"][number]} event
   * @param {string} action
   */
  #emitKeyed({ needs = [], ...heard }, action) {
    if (needs.every(([keyed, shown]) => this.#swaps[keyed] === shown)) this.emit("event", { ...heard, action });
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
    if (fade > 0) this.#fadingValues.set(this.#mixed(this.pose));
    /** @type {Playhead} */
    const head = this.#fade.secondsLeft > 0 ? createPlayhead() : this.#head;
    this.#fade = { head, start: head.frame, seconds: fade, secondsLeft: fade };
    const plays = loop === undefined ? action.plays : loop ? 0 : 1;
    this.#head = createPlayhead(action, plays || Infinity, loop === undefined ? action.next : undefined);
    this.speed = speed;
  }

  /**
   * Every value of the action, with what is fading out mixed in.
   * @param {Pose} pose Takes them.
   */
  #mixed({ setup, values }) {
    const fade = this.#fade, { head } = fade, { fps, layers } = this.movie;
    values.set(setup);
    sample(values, this.#head);
    if (fade.secondsLeft > 0) {
      if (head.action) {
        const { length, speed } = head.action, frame = fade.start + (fade.seconds - fade.secondsLeft) * fps * speed;
        head.frame = frame < head.playsLeft * length ? frame % length : length;
        this.#fadingValues.set(setup);
        sample(this.#fadingValues, head);
      }
      mix(values, this.#fadingValues, fade, layers.length);
    }
    return values;
  }

  /**
   * @param {Pose} pose
   * @param {Matrix} surfaceFromStage
   * @param {Buttons} [buttons] Their states take over.
   */
  #posed(pose, surfaceFromStage, buttons) {
    const overrides = this.#overrides, { origin } = this.movie, values = this.#mixed(pose);
    buttons?.overlay(values);
    for (let i = 0; i < overrides.length; i++) values[overrides[i].at] = overrides[i].value;
    stageFromDocument[4] = this.x + origin[0] * (stageFromDocument[0] = this.scaleX);
    stageFromDocument[5] = this.y + origin[1] * (stageFromDocument[3] = this.scaleY);
    multiply(pose.root, surfaceFromStage, stageFromDocument);
    pose.update(this.#swaps);
    return pose;
  }
}
