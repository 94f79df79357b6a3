// The API of Moorea's container for PixiJS 8.

import type * as PIXI from "pixi.js";
import type { Movie, Player } from "./moorea.js";

export { load } from "./moorea.js";
export type {
  ActionEvent, ButtonEvent, ImageSource, KeyedEvent, LayerPointerEvent, Matrix, Movie, MovieData, Player, PlayerEvents,
  PlayOptions, Transform,
} from "./moorea.js";

/** The whole of PixiJS, or only these classes, which lets a bundler drop the rest. */
export type Pixi = Pick<typeof PIXI, "Container" | "ImageSource" | "Mesh" | "MeshGeometry" | "Texture" | "Ticker">;

/** Read once, when the container is made. */
export interface MovieContainerOptions {
  /** By default `Ticker.shared`. Null if your own loop calls `tick`. */
  ticker?: PIXI.Ticker | null;
}

/** A PixiJS container that shows one player. Destroying either destroys both. */
export interface MovieContainer extends PIXI.Container {
  /** Its "stage pixels" are the container's own. */
  readonly player: Player;
  /** Advances the player, and brings the container's bounds and attached objects up to date. */
  tick(seconds: number): void;
  /**
   * Makes an object follow a layer, just in front of it in the draw order. It fades with a layer that has an image.
   * `object.removeFromParent()` undoes it. Destroying the container leaves the object whole.
   */
  attach(layer: string, object: PIXI.Container): this;
}

/** Makes a container that plays the movie's first action. */
export function createContainer(pixi: Pixi, movie: Movie, options?: MovieContainerOptions): MovieContainer;
