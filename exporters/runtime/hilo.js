// A movie as a Hilo view. moorea-hilo.d.ts documents it.

import { createElementRenderer } from "./elements.js";
import { POINTER_TYPES, isShown, passPointer } from "./guest.js";
import { batchInHilo } from "./hilo-webgl.js";
import { identity } from "./matrix.js";
import { paint } from "./paint.js";
import { Player } from "./player.js";
/** @import { Matrix, Part, Renderer } from "./moorea.js" */
/** @import { ElementRenderer } from "./elements.js" */
/** @import { LoadedMovie, MutablePart } from "./data.js" */
/** @import { HiloMatrix, HiloRenderer, HiloView } from "./hilo-internals.js" */

/** Under the DOM renderer, how far from the view's corner a mesh may reach, in the view's pixels. */
const MESH_REACH = 8192;
/** Meshes are filled in script there, at a cost that grows with the square of this. */
const MOST_PIXEL_RATIO = 4;

const surfaceFromView = identity();

/** @type {(a: number, b: number, c: number, d: number, e: number, f: number) => Matrix} */
const placeView = (a, b, c, d, e, f) => Object.assign(surfaceFromView, [a, b, c, d, e, f]);

/**
 * The masks module fills this in. `draw` is for the Canvas and WebGL renderers.
 * @type {{ addToElements?: (elements: ElementRenderer) => void,
 *   draw?: (renderer: HiloRenderer, parts: readonly Part[], masks: readonly Part[]) => void }}
 */
export const hiloMasks = {};

/** @type {(part: MutablePart, tint: number, alpha: number) => MutablePart} */
const tinted = (part, tint, alpha) => {
  for (let i = 0; i < 3; i++) part.color[i] *= ((tint >> (16 - 8 * i)) & 255) / 255;
  part.color[3] *= alpha;
  return part;
};

/**
 * Draws the player in the view's tint.
 * @type {(view: HiloView, matrix: Matrix, alpha: number, target: Pick<Renderer, "draw" | "drawMasked">) => void}
 */
const drawTinted = ({ player, tint }, matrix, alpha, target) =>
  player.draw({
    draw: (part) => target.draw(tinted(part, tint, alpha)),
    drawMasked(parts, masks) {
      for (let i = 0; i < parts.length; i++) tinted(parts[i], tint, alpha);
      target.drawMasked?.(parts, masks);
    },
  }, matrix);

/**
 * Hilo saves the context before each view, and restores it after.
 * @type {(view: HiloView, renderer: HiloRenderer) => void}
 */
const drawOnCanvas = (view, renderer) => {
  const { context } = renderer, { a, b, c, d, e, f } = context.getTransform();
  drawTinted(view, placeView(a, b, c, d, e, f), context.globalAlpha, {
    draw: (part) => paint(context, part),
    drawMasked: (parts, masks) => hiloMasks.draw?.(renderer, parts, masks),
  });
};

/** @type {(view: HiloView, renderer: HiloRenderer) => void} */
const drawWithWebGl = (view, renderer) => {
  const { a, b, c, d, tx, ty } = view.__webglWorldMatrix;
  drawTinted(view, placeView(a, b, c, d, tx, ty), view.__webglRenderAlpha, {
    draw: (part) => batchInHilo(renderer, part),
    drawMasked: (parts, masks) => hiloMasks.draw?.(renderer, parts, masks),
  });
};

const createElements = () => {
  const elements = createElementRenderer();
  hiloMasks.addToElements?.(elements);
  return elements;
};

/**
 * The view's own element already has its transform and alpha.
 * @type {(view: HiloView, renderer: HiloRenderer, elements: Renderer) => void}
 */
const drawAsElements = (view, { stage }, elements) => {
  const { a, b, c, d } = view.getConcatenatedMatrix(), { domElement } = view.drawable;
  const scale = Math.max(Math.hypot(a, b), Math.hypot(c, d)) * Math.max(stage.scaleX, stage.scaleY);
  const pixelRatio = Math.min(scale * devicePixelRatio, MOST_PIXEL_RATIO) || 1, reach = MESH_REACH * pixelRatio;
  if (elements.element.parentNode !== domElement) {
    elements.element.style.cssText = `position:absolute;left:${-MESH_REACH}px;top:${-MESH_REACH}px`;
    domElement.append(elements.element);
  }
  elements.begin(Math.ceil(2 * reach), Math.ceil(2 * reach), null, pixelRatio);
  drawTinted(view, placeView(pixelRatio, 0, 0, pixelRatio, reach, reach), 1, elements);
  elements.end?.();
};

/** @type {(matrix: HiloMatrix, x: number, y: number) => { x: number, y: number }} */
export const unproject = ({ a, b, c, d, tx, ty }, x, y) => {
  const determinant = a * d - b * c;
  return { x: (d * (x - tx) - c * (y - ty)) / determinant, y: (a * (y - ty) - b * (x - tx)) / determinant };
};

/** The buttons module fills this in. @type {{ created?: (view: HiloView) => void }} */
export const hiloHooks = {};

/** @type {(Hilo: { View: new (properties: object) => HiloView }, movie: LoadedMovie, properties?: object) => HiloView} */
export const createView = (Hilo, movie, properties) => {
  const view = new Hilo.View({ width: movie.width, height: movie.height, ...properties });
  const { render, hitTestPoint } = view;
  /** @type {Renderer | undefined} */
  let elements;
  let destroyed = false;

  const player = (view.player = new Player(movie, () => {
    destroyed = true;
    elements?.element.remove();
    view.removeFromParent().off();
  }));
  view.destroy = () => player.destroy();

  view.render = (renderer, milliseconds) => {
    render.call(view, renderer, milliseconds);
    // Only the DOM renderer visits hidden views.
    if (!isShown(view)) return;
    player.advance(milliseconds / 1000);
    if (destroyed) return;
    for (const type of POINTER_TYPES) if (player.hears(type)) renderer.stage?.enableDOMEvent(type);
    if (renderer.renderType === "webgl") drawWithWebGl(view, renderer);
    else if (renderer.renderType === "dom") drawAsElements(view, renderer, (elements ??= createElements()));
    else drawOnCanvas(view, renderer);
  };

  view.hitTestPoint = (stageX, stageY, isExact) => {
    if (!isExact) return hitTestPoint.call(view, stageX, stageY);
    const { x, y } = unproject(view.getConcatenatedMatrix(), stageX, stageY);
    return player.hitTest(x, y).length > 0;
  };

  for (const type of POINTER_TYPES) {
    view.on(type, (event) => {
      passPointer(player, type, unproject(view.getConcatenatedMatrix(), event.stageX, event.stageY), event);
    });
  }
  hiloHooks.created?.(view);
  return view;
};
