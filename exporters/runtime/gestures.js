// Moves the camera by dragging, pinching and the wheel.

/** @import { CameraView } from "./camera.js" */

/** A pointer that has moved fewer CSS pixels is still a click. */
const DRAG_THRESHOLD = 6;
/** A flung map goes as far as it would in this time at its first speed. */
const GLIDE_SECONDS = 0.3;
/** In world pixels a second. */
const LEAST_GLIDE_SPEED = 8;
/** Speed is averaged over about this long, and a pointer that has rested twice as long flings nothing. */
const FLING_MILLISECONDS = 50;
const WHEEL_LINE_PIXELS = 32;
const WHEEL_PIXELS_PER_DOUBLING = 200;

/** In CSS pixels of the page. @typedef {{ x: number, y: number }} PagePoint */

export class Gestures {
  /** Where each pointer that is down has brought the camera. @type {Map<number, PagePoint>} */
  #pointers = new Map();
  /** It stays set after the last pointer lifts, until the click that follows has been stopped. */
  #hasDragged = false;
  #movedAt = 0;
  #speed = { x: 0.0, y: 0.0 };
  /** Where a glide last left the camera. It ends when anything else moves it. */
  #glidedTo = { x: NaN, y: NaN };
  /** @type {HTMLElement[]} */
  #elements = [];
  #isEnabled = false;
  #view;
  #surface;
  #signal;

  /**
   * @param {CameraView} view
   * @param {HTMLElement} surface
   * @param {AbortSignal} signal
   */
  constructor(view, surface, signal) {
    this.#view = view;
    this.#surface = surface;
    this.#signal = signal;
    this.listenOn(surface);
    // On the window, since a quick mouse has left the stage by its first move.
    const early = { signal, capture: true };
    addEventListener("pointermove", this.#move, early);
    addEventListener("pointerup", this.#lift, early);
    addEventListener("pointercancel", this.#lift, early);
    addEventListener("click", this.#stopClick, early);
  }

  /** @param {HTMLElement} element The surface, or something that lies on it. */
  listenOn(element) {
    const signal = this.#signal;
    this.#elements = [...this.#elements.filter((known) => known.isConnected), element];
    this.#style(element);
    element.addEventListener("pointerdown", this.#press, { signal });
    element.addEventListener("wheel", this.#turnWheel, { signal, passive: false });
  }

  /** @param {number} seconds */
  advance(seconds) {
    const { camera, followed } = this.#view, speed = this.#speed, glidedTo = this.#glidedTo;
    if (this.#isEnabled !== (camera.draggable && !followed)) this.#enable(!this.#isEnabled);
    const isGliding = camera.x === glidedTo.x && camera.y === glidedTo.y && this.#isEnabled && !this.#pointers.size;
    if (!isGliding || !(seconds > 0) || Math.abs(speed.x) + Math.abs(speed.y) < LEAST_GLIDE_SPEED) return;
    const kept = Math.exp(-seconds / GLIDE_SECONDS);
    camera.x += speed.x * GLIDE_SECONDS * (1 - kept);
    camera.y += speed.y * GLIDE_SECONDS * (1 - kept);
    speed.x *= kept;
    speed.y *= kept;
    this.#view.settle();
    glidedTo.x = camera.x;
    glidedTo.y = camera.y;
  }

  /** @param {boolean} isEnabled */
  #enable(isEnabled) {
    this.#isEnabled = isEnabled;
    this.#pointers.clear();
    for (const element of this.#elements) this.#style(element);
  }

  /** @param {HTMLElement} element */
  #style({ style }) {
    style.touchAction = style.userSelect = this.#isEnabled ? "none" : "";
    style.cursor = this.#isEnabled ? "grab" : "";
  }

  /** @param {PointerEvent} event */
  #press = (event) => {
    if (!this.#pointers.size) this.#hasDragged = false;
    if (!this.#isEnabled || event.button) return;
    this.#pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    this.#speed.x = this.#speed.y = 0;
    this.#movedAt = event.timeStamp;
  };

  /** @param {PointerEvent} event */
  #move = (event) => {
    // The button was let go where the page could not hear it.
    if (!event.buttons) this.#pointers.delete(event.pointerId);
    const from = this.#pointers.get(event.pointerId);
    if (!from) return;
    const to = { x: event.clientX, y: event.clientY };
    if (!this.#hasDragged && Math.hypot(to.x - from.x, to.y - from.y) < DRAG_THRESHOLD) return;
    this.#hasDragged = true;
    // This also makes the pointer leave the button that it was pressing.
    if (event.isTrusted) this.#surface.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, to);
    const { camera } = this.#view, { x, y } = camera, other = [...this.#pointers.values()].find((it) => it !== to);
    if (other) return this.#pinch(other, from, to);
    this.#carry(from, to, 1);
    const milliseconds = Math.max(event.timeStamp - this.#movedAt, 1), speed = this.#speed;
    const share = Math.min(milliseconds / FLING_MILLISECONDS, 1);
    speed.x += (((camera.x - x) * 1000) / milliseconds - speed.x) * share;
    speed.y += (((camera.y - y) * 1000) / milliseconds - speed.y) * share;
    this.#movedAt = event.timeStamp;
  };

  /** @param {PointerEvent} event */
  #lift = (event) => {
    if (!this.#pointers.delete(event.pointerId) || this.#pointers.size) return;
    const { x, y } = this.#view.camera;
    if (event.timeStamp - this.#movedAt < 2 * FLING_MILLISECONDS) Object.assign(this.#glidedTo, { x, y });
    else this.#speed.x = this.#speed.y = 0;
  };

  /** A click from the keyboard has no detail. @param {MouseEvent} event */
  #stopClick = (event) => {
    const isOurs = this.#elements.some((element) => event.composedPath().includes(element));
    if (!this.#hasDragged || !event.detail || !isOurs) return;
    this.#hasDragged = false;
    event.preventDefault();
    event.stopPropagation();
  };

  /** A pinch on a trackpad comes as the wheel with Ctrl. At the map's edge, the page scrolls. @param {WheelEvent} event */
  #turnWheel = (event) => {
    if (!this.#isEnabled) return;
    const { camera } = this.#view, { x, y } = camera, at = { x: event.clientX, y: event.clientY };
    const unit = event.deltaMode ? WHEEL_LINE_PIXELS : 1;
    if (event.ctrlKey) this.#carry(at, at, 2 ** ((-event.deltaY * unit) / WHEEL_PIXELS_PER_DOUBLING));
    else this.#carry(at, { x: at.x - event.deltaX * unit, y: at.y - event.deltaY * unit }, 1);
    if (event.ctrlKey || camera.x !== x || camera.y !== y) event.preventDefault();
  };

  /** @type {(resting: PagePoint, from: PagePoint, to: PagePoint) => void} */
  #pinch(resting, from, to) {
    const [before, after] = [from, to].map(({ x, y }) => (
      { x: (x + resting.x) / 2, y: (y + resting.y) / 2, spread: Math.hypot(x - resting.x, y - resting.y) || 1 }));
    this.#carry(before, after, after.spread / before.spread);
    this.#speed.x = this.#speed.y = 0;
  }

  /**
   * Zooms, and brings the point of the world that was under `from` under `to`.
   * @type {(from: PagePoint, to: PagePoint, magnification: number) => void}
   */
  #carry(from, to, magnification) {
    const view = this.#view, { camera, surfaceSize, surfaceFromStage: matrix } = view, { zoom, zoomRange } = camera;
    const { left, top, width, height } = this.#surface.getBoundingClientRect();
    const [start, end] = [from, to].map(({ x, y }) => ({
      x: (((x - left) / width) * surfaceSize[0] - matrix[4]) / matrix[0],
      y: (((y - top) / height) * surfaceSize[1] - matrix[5]) / matrix[3],
    }));
    // A zoom that the game has set outside the range does not jump into it.
    const least = Math.min(Math.max(zoomRange[0], 1 / view.room()), zoom), most = Math.max(zoomRange[1], zoom);
    camera.zoom = Math.min(Math.max(zoom * magnification, least), most);
    camera.x += start.x / zoom - end.x / camera.zoom;
    camera.y += start.y / zoom - end.y / camera.zoom;
    view.settle();
  }
}
