// The optional module for live text: what `setText` gave, drawn when it is next shown.

import { drawLettering } from "./lettering.js";
import { modules } from "./movie.js";
/** @import { LiveCanvas, TextData } from "./data.js" */
/** @import { Player } from "./player.js" */
/** @import { Pose } from "./pose.js" */

/** A picture is drawn again when it would be stretched by more than this, or shrunk to below the next. */
const MOST_STRETCH = 1.1;
const LEAST_STRETCH = 0.5;

/** One text that a live layer can show. */
class LiveText {
  /** With none, the baked picture shows. @type {string | undefined} */
  #content;
  /** @type {LiveCanvas | undefined} */
  #canvas;
  /** The canvas's pixels to one of the art; 0 while it is out of date. */
  #density = 0;
  #style;
  #pose;
  #size;

  /**
   * @param {Player} player
   * @param {Pose} pose
   * @param {TextData} style
   */
  constructor({ movie }, pose, style) {
    const { layer, image = 0 } = movie.displays[style.display];
    this.layer = layer;
    this.#size = movie.pictures[image].size;
    this.#pose = pose;
    this.#style = style;
  }

  /** @param {string} [content] */
  set(content) {
    if (content === this.#content) return;
    this.#content = content;
    this.outdate();
    if (content === undefined) this.#release();
  }

  outdate() {
    this.#density = 0;
  }

  /** @param {Player["lens"]} lens */
  refresh(lens) {
    const pose = this.#pose, style = this.#style, { root } = pose;
    if (this.#content === undefined || pose.shown[this.layer] !== style.display) return;
    const zoom = lens && !lens.fixed[this.layer] ? lens.camera.zoom : 1;
    const scale = zoom * Math.sqrt(Math.max(root[0] * root[0] + root[1] * root[1], root[2] * root[2] + root[3] * root[3]));
    // A game engine may scale to the device after the pose does. Filtering copes with twice too many pixels.
    const density = Math.max(style.density, Math.max(scale, Math.min(devicePixelRatio, 2 * scale)) / style.unit);
    if (density <= this.#density * MOST_STRETCH && density > this.#density * LEAST_STRETCH) return;
    this.#release();
    const { canvas, box } = drawLettering(this.#content, style, density), { width, height } = canvas;
    // A new canvas, since renderers read a picture once.
    const source = (this.#canvas = Object.assign(canvas, { releases: [] }));
    pose.redrawn[style.display] = { source, x: 0, y: 0, width, height, box, size: this.#size };
    this.#density = density;
  }

  #release() {
    const canvas = this.#canvas;
    this.#canvas = this.#pose.redrawn[this.#style.display] = undefined;
    if (!canvas) return;
    for (const release of canvas.releases) release();
    // Frees the pixels now: the collector does not feel their weight.
    canvas.width = canvas.height = 0;
  }
}

modules.texts = (player, pose) => {
  const { movie, setText: refuse, destroy } = player;
  const texts = (movie.texts ?? []).map((style) => new LiveText(player, pose, style));
  // A canvas draws in a fallback until the page's web font has come.
  const outdate = () => texts.forEach((text) => text.outdate());
  document.fonts.addEventListener("loadingdone", outdate);
  player.setText = (name, text) => {
    const named = texts.filter(({ layer }) => movie.layers[layer].name === name);
    for (const each of named) each.set(text === null || text === undefined ? undefined : `${text}`);
    return named.length ? player : refuse(name, text);
  };
  player.refreshTexts = () => {
    for (let i = 0; i < texts.length; i++) texts[i].refresh(player.lens);
  };
  player.destroy = () => {
    document.fonts.removeEventListener("loadingdone", outdate);
    for (const text of texts) text.set();
    destroy.call(player);
  };
};
