// Buttons in a PixiJS container.

import { buttonPointer } from "./buttons-guest.js";
import { pixiHooks } from "./pixi.js";

pixiHooks.created = (container, player) => {
  if (!player.buttons) return;
  const steer = buttonPointer(player, player.buttons);
  container.eventMode = "static";
  for (const type of /** @type {const} */ (["pointermove", "pointerdown", "pointerup", "pointerleave"])) {
    container.on(type, (event) => {
      const point = type === "pointerleave" ? undefined : event.getLocalPosition(container);
      container.cursor = steer(type, point, event) ? "pointer" : undefined;
    });
  }
};
