// The API of Moorea's view for Hilo.

import type { View } from "hilojs";
import type { Movie, Player } from "./moorea.js";

export { load } from "./moorea.js";
export type {
  ActionEvent, ButtonEvent, ImageSource, KeyedEvent, LayerPointerEvent, Matrix, Movie, MovieData, Player, PlayerEvents,
  PlayOptions, Transform,
} from "./moorea.js";

/** A Hilo view, at first the size of the movie's stage. Time passes while a ticking stage shows it. */
export interface MovieView extends View {
  /** Its "stage pixels" are the view's own. */
  readonly player: Player;
  /** Leaves its parent, and drops its listeners and the player's. */
  destroy(): void;
}

/** Makes a view that plays the movie's first action. `properties` are those of any Hilo view. */
export function createView(Hilo: { View: typeof View }, movie: Movie, properties?: object): MovieView;
