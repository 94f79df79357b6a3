// What a player needs in any game engine.

import { contextOf, createCanvas, resize } from "./surface.js";
/** @import { ImageSource } from "./moorea.js" */
/** @import { Player } from "./player.js" */

export const POINTER_TYPES = /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "click"]);

/**
 * Tells a player of a pointer event, if a layer is there. The point is in the player's stage pixels.
 * @type {(player: Player, type: string, point: { x: number, y: number }, source: unknown) => void}
 */
export const passPointer = (player, type, { x, y }, source) => {
  const layers = player.hears(type) ? player.hitTest(x, y) : [];
  if (layers.length) player.emit(type, { layer: layers[0], layers, x, y, source });
};

/**
 * A picture's pixels as they are now, at their natural size.
 * @param {ImageSource} source
 */
export const copyToCanvas = (source) => {
  const canvas = createCanvas();
  if ("naturalWidth" in source) resize(canvas, source.naturalWidth, source.naturalHeight);
  else resize(canvas, source.width, source.height);
  contextOf(canvas).drawImage(source, 0, 0);
  return canvas;
};

/** @typedef {{ visible: boolean, alpha: number, parent?: SceneNode | null }} SceneNode */

/** @type {(node: SceneNode | null | undefined) => boolean} */
export const isShown = (node) => !node || (node.visible && node.alpha > 0 && isShown(node.parent));

/** @type {(level: number) => number} */
export const toByte = (level) => Math.round(Math.min(Math.max(level, 0), 1) * 255);
