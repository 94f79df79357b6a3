// Buttons on a stage: a real link or button over each hit area, whatever the renderer.

import { identity, multiply } from "./matrix.js";
import { POINTER_EVENTS, stageHooks } from "./stage.js";
/** @import { Button, Buttons } from "./buttons.js" */
/** @import { Mesh } from "./data.js" */
/** @import { Matrix } from "./moorea.js" */
/** @import { Player } from "./player.js" */
/** @import { Stage } from "./stage.js" */

/** Blue and white, to show on any picture, and inside the box, since the stage's edge clips. */
const FOCUS_RING = { outline: "2px solid #005fcc", outlineOffset: "-2px", boxShadow: "inset 0 0 0 4px #fff" };
const NO_RING = { outline: "none", boxShadow: "none" };
/** The least side of a hit area's box, so that a line does not divide by 0. */
const LEAST_SIDE = 1e-3;

const parentFromArea = identity();

/** The element of one button. It has the hit area's box, and only its child, cut to the shape, takes the pointer. */
class ButtonElement {
  #shape = document.createElement("span");
  /** @type {Mesh | undefined} */
  #area;
  /** Left, top, width and height, in the hit area's space. */
  #box = [0, 0, 1, 1];
  /** Parent from hit area, as the style has it. */
  #matrix = identity();
  #zIndex = -1;
  #button;

  /**
   * @param {Button} button
   * @param {Matrix} parentFromSurface Its owner keeps it up to date.
   */
  constructor(button, parentFromSurface) {
    const { label, link } = button.data;
    this.#button = button;
    this.parentFromSurface = parentFromSurface;
    /** @type {HTMLElement} */
    this.element = document.createElement(link ? "a" : "button");
    Object.assign(this.element, link ? { href: link, draggable: false } : { type: "button" });
    this.element.setAttribute("aria-label", label.trim() || button.name);
    this.element.style.cssText =
      "all:unset;display:none;position:absolute;left:0;top:0;transform-origin:0 0;cursor:pointer;" +
      "-webkit-user-select:none;user-select:none;-webkit-tap-highlight-color:#0000";
    this.#shape.style.cssText = "all:unset;position:absolute;inset:0;pointer-events:auto";
    this.element.append(this.#shape);
    this.#listen(this.element, button);
  }

  /** @param {number} leastZIndex */
  show(leastZIndex) {
    const { area, depth, surfaceFromArea } = this.#button, { element } = this, matrix = this.#matrix;
    let hasMoved = area !== this.#area;
    if (hasMoved) {
      element.style.display = area ? "block" : "none";
      if (area) this.#cut(area.vertices);
      this.#area = area;
    }
    if (!area) return;
    multiply(parentFromArea, this.parentFromSurface, surfaceFromArea);
    for (let i = 0; i < 6; i++) {
      hasMoved ||= parentFromArea[i] !== matrix[i];
      matrix[i] = parentFromArea[i];
    }
    if (hasMoved) this.#move();
    if (this.#zIndex !== leastZIndex + depth) element.style.zIndex = `${(this.#zIndex = leastZIndex + depth)}`;
  }

  /** @param {number[]} corners */
  #cut(corners) {
    const axes = [0, 1].map((axis) => corners.filter((_, i) => i % 2 === axis));
    const lows = axes.map((axis) => Math.min(...axis));
    const sides = axes.map((axis, i) => Math.max(Math.max(...axis) - lows[i], LEAST_SIDE));
    const shares = corners.map((at, i) => `${i & 1 ? " " : ","}${((at - lows[i & 1]) / sides[i & 1]) * 100}%`);
    this.#box = [...lows, ...sides];
    this.#shape.style.clipPath = `polygon(evenodd${shares.join("")})`;
  }

  /** The scale goes into the size, so that the focus ring keeps its width. */
  #move() {
    const matrix = this.#matrix, box = this.#box, { style } = this.element;
    const a = matrix[0], b = matrix[1], c = matrix[2], d = matrix[3];
    const across = Math.sqrt(a * a + b * b), down = Math.sqrt(c * c + d * d);
    const x = a * box[0] + c * box[1] + matrix[4], y = b * box[0] + d * box[1] + matrix[5];
    style.width = `${box[2] * across}px`;
    style.height = `${box[3] * down}px`;
    style.transform = `matrix(${[a / across, b / across, c / down, d / down, x, y]})`;
  }

  /**
   * @param {HTMLElement} element
   * @param {Button} button
   */
  #listen(element, button) {
    /** @param {boolean} isFocused */
    const focus = (isFocused) => {
      button.isFocused = isFocused;
      Object.assign(element.style, isFocused ? FOCUS_RING : NO_RING);
    };
    element.onpointerenter = element.onpointermove = () => void (button.isHovered = true);
    element.onpointerleave = element.onpointercancel = () => void (button.isHovered = button.isPressed = false);
    element.onpointerdown = (event) => void (button.isPressed = !event.button);
    element.onpointerup = element.onkeyup = () => void (button.isPressed = false);
    element.onkeydown = ({ key }) => void (button.isPressed ||= key === "Enter" || (key === " " && !button.data.link));
    // A click focuses too, and must not leave the button hovered.
    element.onfocus = () => focus(element.matches(":focus-visible"));
    element.onblur = () => focus((button.isPressed = false));
    element.onclick = (event) => void (button.activate() || event.preventDefault());
    element.onauxclick = (event) => {
      if (event.button === 1 && button.data.link && !button.activate()) event.preventDefault();
    };
  }
}

/** Lies on a stage's surface for as long as any of its players has buttons. */
class Overlay {
  #element = document.createElement("div");
  /** @type {Map<Buttons, ButtonElement[]>} */
  #elements = new Map();
  #left = 0;
  #top = 0;
  #width = 0;
  #height = 0;
  /** The stage's element, if its `position` had to be set. @type {HTMLElement | undefined} */
  #positionedHost;
  #overlayFromSurface = identity();
  #scroller;
  #stage;

  /**
   * @param {Stage} stage
   * @param {(event: MouseEvent) => void} point
   */
  constructor(stage, point) {
    this.#stage = stage;
    this.#element.style.cssText =
      "all:unset;position:absolute;left:0;top:0;overflow:hidden;overflow:clip;isolation:isolate;pointer-events:none";
    for (const type of POINTER_EVENTS) {
      // A click from the keyboard is nowhere.
      this.#element.addEventListener(type, (event) => (type !== "click" || event.detail) && point(event));
    }
    this.#scroller = stage.scene?.createScroller(this.#element);
    stage.renderer.element.after(this.#element);
  }

  /**
   * @param {number} surfaceWidth
   * @param {number} surfaceHeight
   */
  show(surfaceWidth, surfaceHeight) {
    const { players } = this.#stage;
    this.#cover(this.#stage.renderer.element);
    this.#overlayFromSurface[0] = this.#width / surfaceWidth;
    this.#overlayFromSurface[3] = this.#height / surfaceHeight;
    this.#scroller?.follow(this.#overlayFromSurface);
    for (let index = 0, leastZIndex = 0; index < players.length; index++) {
      const { buttons, movie } = players[index];
      if (!buttons) continue;
      const elements = this.#elements.get(buttons) ?? this.#add(players[index], buttons);
      for (let i = 0; i < elements.length; i++) elements[i].show(leastZIndex);
      leastZIndex += movie.layers.length;
    }
  }

  /** @param {HTMLElement} surface */
  #cover(surface) {
    const element = this.#element, { style } = element, host = surface.parentElement;
    // Otherwise it would not scroll, or be clipped, with the surface.
    if (host && surface.offsetParent && surface.offsetParent !== host && getComputedStyle(host).position === "static") {
      (this.#positionedHost = host).style.position = "relative";
    }
    const { offsetWidth, offsetHeight } = surface;
    const right = surface.offsetLeft - element.offsetLeft, down = surface.offsetTop - element.offsetTop;
    if (right) style.left = `${(this.#left += right)}px`;
    if (down) style.top = `${(this.#top += down)}px`;
    if (this.#width !== offsetWidth) style.width = `${(this.#width = offsetWidth)}px`;
    if (this.#height !== offsetHeight) style.height = `${(this.#height = offsetHeight)}px`;
  }

  /** @type {(player: Player, buttons: Buttons) => ButtonElement[]} */
  #add(player, buttons) {
    const elements = buttons.all.map((button) => {
      const added = new ButtonElement(button, this.#overlayFromSurface);
      if (this.#scroller) this.#scroller.hold(added, player, button.data.layer);
      else this.#element.append(added.element);
      return added;
    });
    this.#elements.set(buttons, elements);
    buttons.releases.push(() => {
      for (const { element } of elements) element.remove();
      this.#elements.delete(buttons);
      if (this.#elements.size) return;
      this.#element.remove();
      this.#positionedHost?.style.removeProperty("position");
      overlays.delete(this.#stage);
    });
    return elements;
  }
}

/** @type {WeakMap<Stage, Overlay>} */
const overlays = new WeakMap();

/** @param {{ buttons?: Buttons }} player */
const hasButtons = (player) => player.buttons;

stageHooks.drawn = (stage, point, surfaceWidth, surfaceHeight) => {
  if (!overlays.has(stage) && stage.players.some(hasButtons)) overlays.set(stage, new Overlay(stage, point));
  overlays.get(stage)?.show(surfaceWidth, surfaceHeight);
};
