// A movie as a PixiJS container. moorea-pixi.d.ts documents it.

import { POINTER_TYPES, isShown, passPointer } from "./guest.js";
import { PixiParts } from "./pixi-parts.js";
import { Player } from "./player.js";
/** @import { Container, PointData, Ticker } from "pixi.js" */
/** @import { MovieContainer, MovieContainerOptions, Pixi } from "./moorea-pixi.js" */
/** @import { LoadedMovie } from "./data.js" */

/** The buttons module fills this in. @type {{ created?: (container: Container, player: Player) => void }} */
export const pixiHooks = {};

/** @type {(pixi: Pixi, movie: LoadedMovie, options?: MovieContainerOptions) => MovieContainer} */
export const createContainer = (pixi, movie, { ticker = pixi.Ticker.shared } = {}) => {
  const container = new pixi.Container(), parts = new PixiParts(pixi, movie);
  const player = new Player(movie, () => container.destroy());
  /** @param {Ticker} clock */
  const advance = ({ deltaMS }) => player.advance(deltaMS / 1000);
  const show = () => container.destroyed || parts.show(player);

  container.addChild(parts.root);
  // The container's own `onRender` is left to the game.
  parts.root.onRender = () => {
    if (!isShown(container)) return;
    if (container.eventMode === "passive" && POINTER_TYPES.some((type) => player.hears(type))) {
      container.eventMode = "static";
    }
    show();
  };
  for (const type of POINTER_TYPES) {
    // PixiJS keeps `click` for the mouse.
    container.on(type === "click" ? "pointertap" : type, (event) => {
      passPointer(player, type, event.getLocalPosition(container), event.nativeEvent);
    });
  }
  container.once("destroyed", () => {
    // An application destroys its ticker before its stage, and a destroyed one cannot even remove.
    if (ticker?.count) ticker.remove(advance);
    parts.destroy();
    player.destroy();
  });
  pixiHooks.created?.(container, player);
  ticker?.add(advance);
  show();

  const members = {
    player,
    /** @param {number} seconds */
    tick(seconds) {
      player.advance(seconds);
      show();
    },
    /** @type {(layer: string, object: Container) => MovieContainer} */
    attach(layer, object) {
      parts.holderOf(layer).addChild(object);
      show();
      return movieContainer;
    },
    /** PixiJS asks this when it looks for the pointer's target. @param {PointData} point */
    containsPoint: ({ x, y }) => player.hitTest(x, y).length > 0,
  };
  const movieContainer = /** @type {MovieContainer} */ (Object.assign(container, members));
  return movieContainer;
};
