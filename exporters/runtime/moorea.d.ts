// The API of Moorea's browser runtime. Times are in seconds, frames count from 0, angles are degrees clockwise.
// What an object has beyond these declarations is private, and may change.

export as namespace Moorea;

/** What `movie.js` holds. Its layout belongs to the runtime that was exported with it. */
export type MovieData = object;

/** A picture that has finished loading. */
export type ImageSource = HTMLImageElement | HTMLCanvasElement;

/** Takes (x, y) to (a·x + c·y + e, b·x + d·y + f), as `[a, b, c, d, e, f]`. */
export type Matrix = number[];

/** Decodes a movie and its pictures. `atlas` is what `atlas.js` holds: one address per page. */
export function load(data: MovieData, atlas: readonly string[]): Promise<Movie>;

/** A loaded movie, which any number of players and stages may share. */
export interface Movie {
  /** The size of the stage that it was made on, in pixels. */
  readonly width: number;
  readonly height: number;
  /** Frames a second. */
  readonly fps: number;
  /** `#rrggbb`, or null for none. */
  readonly background: string | null;
  /** `length` is in frames; `plays` is how many times it plays, or 0 for a loop. */
  readonly actions: readonly { readonly name: string; readonly length: number; readonly plays: number }[];
  /** What `setSkins` takes. */
  readonly skins: readonly { readonly name: string }[];
  /** Bones and hit areas too. A layer inside a symbol is named by its path, such as `hand/blade`. */
  readonly layers: readonly { readonly name: string }[];
}

/** Read once, when the stage is made. */
export interface StageOptions {
  /** By default, the best in this package that works. */
  renderer?: "webgl" | "canvas" | "dom" | Renderer;
  /** In stage pixels; by default that of the first movie added. */
  width?: number;
  height?: number;
  /** `#rrggbb`, or null for none; by default that of the first movie added. */
  background?: string | null;
  /** `none` (the default) keeps the stage's size. The others scale it to the element, like CSS `object-fit`. */
  fit?: "none" | "contain" | "cover" | "fill";
  /** By default the device's. */
  pixelRatio?: number;
  /** False if your own loop calls `tick`. */
  autoTick?: boolean;
  /** In a large scene, false draws what is off screen too. */
  culling?: boolean;
  /** In a large scene on Canvas, the most memory for tiles, each of which takes 1 MiB. 64 MiB by default; 0 is none. */
  tileBytes?: number;
}

/** In world pixels. */
export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface FollowOptions {
  /** Centres this layer, in place of the middle of the player's own stage. */
  layer?: string;
  /** Seconds in which the camera covers about two thirds of the way. By default it keeps up at once. */
  smoothing?: number;
}

/** What a stage shows of the world, the space in which players lie. Layers fixed to the screen ignore it. */
export interface Camera {
  /** The point of the world in the stage's top-left corner. */
  x: number;
  y: number;
  /** Stage pixels to one of the world. */
  zoom: number;
  /** What the view stays within. Null takes the maps on the stage, and with no map there is no limit. */
  bounds: Bounds | null;
  /** Whether dragging, pinching and the wheel move it. By default, whenever there is a map. */
  draggable: boolean;
  /** The least and greatest zoom that the viewer can choose; at first 0.5 and 2. */
  zoomRange: [number, number];
  /** Keeps a player of this stage in the middle, and takes no drags meanwhile. Null stops. */
  follow(player: Player | null, options?: FollowOptions): void;
  /** From stage pixels, as pointer events and `hitTest` have them. */
  toWorld(x: number, y: number): { x: number; y: number };
  toStage(x: number, y: number): { x: number; y: number };
}

/** What drawing a large scene costs. Only Canvas has tiles. */
export interface Counters {
  /** In the last frame: pictures, masks and tiles drawn, on the surface or on a tile. */
  readonly draws: number;
  /** In the last frame: pictures left out for being off screen. */
  readonly culled: number;
  /** In the last frame. */
  readonly tilesDrawn: number;
  /** In memory now. */
  readonly tilesHeld: number;
  /** Since the stage began: how often a whole tile was painted, and how often part of one. */
  readonly tilesPainted: number;
  readonly tilesRepaired: number;
}

/** Draws players inside an element. */
export class Stage {
  constructor(element: HTMLElement, options?: StageOptions);
  /** `element` is the canvas, or the element that holds the layers. */
  readonly renderer: { readonly element: HTMLElement };
  /** Back to front. Sort it to change the order. */
  readonly players: Player[];
  /** Whether the stage ticks itself on each animation frame. It never does while hidden or scrolled away. */
  autoTick: boolean;
  /** Only in a runtime exported with a large scene, a fixed layer or `--camera`. */
  readonly camera?: Camera;
  /** There whenever `camera` is. */
  readonly counters?: Counters;
  /** Adds a player in front, playing the movie's first action. */
  add(movie: Movie): Player;
  /** Advances every player, then draws. `tick(0)` only draws. */
  tick(seconds: number): void;
  /** Destroys the players and the renderer, and empties what the stage put in the element. */
  destroy(): void;
}

/** How an action starts. */
export interface PlayOptions {
  /** True loops and false plays once; either way its next action does not follow. By default its own setting. */
  loop?: boolean;
  /** Sets the player's `speed`. */
  speed?: number;
  /** Seconds of cross-fade from the present pose. */
  fade?: number;
}

/** A layer's transform within its parent. */
export interface Transform {
  x: number;
  y: number;
  rotation: number;
  /** How much further than `rotation` the y axis turns. */
  skew: number;
  scaleX: number;
  scaleY: number;
}

/** An action looped or completed. */
export interface ActionEvent {
  action: string;
}

/** An event that the designer keyed. */
export interface KeyedEvent extends ActionEvent {
  name: string;
  /** Where it is keyed in the action. */
  frame: number;
  /** The layer that the designer named with it, if any. */
  layer?: string;
  /** Any JSON. Every listener gets the same value: change nothing in it. */
  data?: unknown;
}

/** The pointer did something over a layer or hit area. */
export interface LayerPointerEvent {
  /** The frontmost layer or hit area under the pointer. */
  layer: string;
  /** All of them, front to back. */
  layers: string[];
  /** In stage pixels. */
  x: number;
  y: number;
  /** The browser's own event. */
  source: MouseEvent;
}

/** A button was clicked, tapped or worked from the keyboard. */
export interface ButtonEvent {
  layer: string;
  /** What a screen reader calls it. */
  label: string;
  /** As the designer wrote it; null if it has none. */
  link: string | null;
  /** Keeps the link from being followed. */
  preventDefault(): void;
}

/** What a listener gets, by the type of event. */
export interface PlayerEvents {
  button: ButtonEvent;
  event: KeyedEvent;
  /** An action starts another pass. */
  loop: ActionEvent;
  /** An action ends, or gives way to the queue or to its next action. */
  complete: ActionEvent;
  pointerdown: LayerPointerEvent;
  pointermove: LayerPointerEvent;
  pointerup: LayerPointerEvent;
  click: LayerPointerEvent;
}

/** One playing copy of a movie. A name that the movie lacks throws an Error. */
export interface Player {
  readonly movie: Movie;
  /** Where the top-left corner of the movie's own stage lies, in stage pixels. */
  x: number;
  y: number;
  /** About that corner. A negative scale mirrors. */
  scaleX: number;
  scaleY: number;
  /** Multiplies time, cross-fades included. Time never runs backward. */
  speed: number;
  /** Set by `pause`, and cleared by `play`. */
  readonly paused: boolean;
  /** Undefined if the movie has no action. */
  readonly action: string | undefined;
  /** Within the action, whole or not. */
  readonly frame: number;
  /** Starts an action from frame 0 and empties the queue. With no action, goes on after a pause. */
  play(action?: string, options?: PlayOptions): this;
  /** Plays an action when the present one completes or next loops, in place of the one that would follow. */
  queue(action: string, options?: PlayOptions): this;
  /** Stops time, and goes on drawing. */
  pause(): this;
  /** Goes to a frame of the present action, and fires no event. */
  seek(frame: number): this;
  /** Wears these in place of those that it wore. Later skins lie on top of earlier ones. */
  setSkins(skins: readonly string[]): this;
  /** Shows another picture on a layer, with the pivot at the same fraction of its size. Null undoes it. */
  setImage(layer: string, image: ImageSource | null): this;
  /** Draws other words, in its style and the viewer's fonts, on a layer that is live text. Null undoes it. */
  setText(layer: string, text: string | number | null): this;
  /** Where a layer is now. `world` takes its own space to stage pixels. */
  getTransform(layer: string): Transform & { world: Matrix };
  /** Holds these values in place of the keyed ones; children follow. Null lets go. */
  setTransform(layer: string, transform: Partial<Transform> | null): this;
  /** The layers and hit areas at a point of the stage, front to back. */
  hitTest(x: number, y: number): string[];
  /** Adds a listener, which may itself call any method. */
  on<Type extends keyof PlayerEvents>(type: Type, listener: (event: PlayerEvents[Type]) => void): this;
  /** Adds a listener for one event. */
  once<Type extends keyof PlayerEvents>(type: Type, listener: (event: PlayerEvents[Type]) => void): this;
  /** Removes a listener or, given none, all of that type. */
  off<Type extends keyof PlayerEvents>(type: Type, listener?: (event: PlayerEvents[Type]) => void): this;
  /** Leaves the stage and drops all listeners. */
  destroy(): void;
}

/** A rectangle of a picture, in the picture's pixels. */
export interface Picture {
  readonly source: ImageSource;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** What one layer draws, in device pixels. Each layer of a player reuses one part: change nothing in it. */
export interface Part {
  /** Its name. */
  readonly layer: string;
  readonly picture: Picture;
  /** Places the picture's rectangle, from its top-left corner. Null for a mesh. */
  readonly matrix: Matrix | null;
  /** Four numbers a vertex: x and y on the surface, then x and y in `picture.source`. */
  readonly vertices: Float32Array;
  /** Three vertex indices a triangle. */
  readonly triangles: readonly number[];
  /** Red, green and blue multipliers, then alpha, from 0 to 1. */
  readonly color: readonly number[];
  readonly blend: "normal" | "add" | "multiply" | "screen";
}

/** Implement this to draw somewhere new. */
export interface Renderer {
  /** The stage puts it in its element and sets its CSS size. */
  readonly element: HTMLElement;
  /** Starts a frame on a cleared surface of this many device pixels. */
  begin(width: number, height: number, background: string | null, pixelRatio: number): void;
  /** Called back to front. */
  draw(part: Part): void;
  /**
   * Called in place of `draw` for neighbouring parts with the same masks and blend. Draw them on a clear surface,
   * multiply it by the alpha of each mask, and lay it on the picture with that blend. Without this method they go to
   * `draw`, uncut. The lists are reused.
   */
  drawMasked?(parts: readonly Part[], masks: readonly Part[]): void;
  /** Called after the frame's last part. */
  end?(): void;
  /** Called when the stage is destroyed. */
  destroy?(): void;
}
