// Buttons in a Hilo view.

import { buttonPointer } from "./buttons-guest.js";
import { hiloHooks, unproject } from "./hilo.js";
/** @import { HiloPointerEvent, HiloStage } from "./hilo-internals.js" */

const LEAVING_TYPES = ["pointerleave", "pointercancel"];
const HILO_BUTTON_TYPES = ["pointermove", "pointerdown", "pointerup", ...LEAVING_TYPES];

hiloHooks.created = (view) => {
  const { player, render } = view, { buttons } = player;
  if (!buttons) return;
  const steer = buttonPointer(player, buttons);
  /** Only the stage hears of the pointer once it has left the view. @type {HiloStage | undefined} */
  let stage;
  /** @param {HiloPointerEvent} event */
  const listener = (event) => {
    const isOnView = event.eventTarget === view && !LEAVING_TYPES.includes(event.type);
    const point = isOnView ? unproject(view.getConcatenatedMatrix(), event.stageX, event.stageY) : undefined;
    view.useHandCursor = steer(event.type, point, event);
  };
  /** @param {HiloStage} [next] */
  const moveTo = (next) => {
    for (const type of HILO_BUTTON_TYPES) {
      stage?.off(type, listener);
      next?.on(type, listener);
      next?.enableDOMEvent(type);
    }
    stage = next;
  };
  buttons.releases.push(moveTo);
  view.render = (renderer, milliseconds) => {
    if (renderer.stage && renderer.stage !== stage) moveTo(renderer.stage);
    render(renderer, milliseconds);
  };
};
