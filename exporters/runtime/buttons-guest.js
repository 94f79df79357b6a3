// Buttons in a game engine, worked by the engine's own pointer events.

import { covers } from "./pose.js";
/** @import { Button, Buttons } from "./buttons.js" */
/** @import { MutablePart } from "./data.js" */
/** @import { Player } from "./player.js" */

/** @type {(button: Button, x: number, y: number) => boolean} */
const holds = ({ area, surfaceFromArea: [a, b, c, d, e, f] }, x, y) => {
  if (!area) return false;
  const vertices = area.vertices.flatMap((at, i) => (i & 1 ? [at, 0, 0] : at)), determinant = a * d - b * c;
  const part = /** @type {MutablePart} */ (/** @type {unknown} */ ({ vertices, triangles: area.triangles }));
  return covers(part, (d * (x - e) - c * (y - f)) / determinant, (a * (y - f) - b * (x - e)) / determinant);
};

/** @type {(player: Player, buttons: Buttons, point: { x: number, y: number }) => Button | undefined} */
const frontmostAt = (player, buttons, { x, y }) => {
  // A hit test leaves the pose in the player's own stage pixels.
  player.hitTest(x, y);
  buttons.follow();
  return buttons.all.filter((button) => holds(button, x, y)).sort((a, b) => b.depth - a.depth)[0];
};

/**
 * Makes the listener for a player's pointer events, which returns whether the pointer is on a button. With no point,
 * the pointer is on something else. The types are `pointermove`, `pointerdown` and `pointerup`.
 * @param {Player} player
 * @param {Buttons} buttons
 * @returns {(type: string, point: { x: number, y: number } | undefined, source: PointerEvent) => boolean}
 */
export const buttonPointer = (player, buttons) => (type, point, source) => {
  const target = point && frontmostAt(player, buttons, point), isLifted = type === "pointerup";
  const isClick = isLifted && target?.isPressed;
  for (const button of buttons.all) {
    button.isHovered = button === target && !(isLifted && source.pointerType === "touch");
    button.isPressed = button === target && (type === "pointerdown" ? !source.button : button.isPressed && !isLifted);
  }
  // Unlike setting the location, a link heeds the page's `<base target>`.
  if (isClick && target.activate() && target.data.link) {
    Object.assign(document.createElement("a"), { href: target.data.link }).click();
  }
  return !!target;
};
