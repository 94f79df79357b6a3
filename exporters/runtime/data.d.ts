// The baked movie, as src/bake/movie.rs writes it. Private to the runtime.

import type { ImageSource, Matrix, Part, Picture } from "./moorea.js";
import type { Player } from "./player.js";
import type { Pose } from "./pose.js";

export interface Data {
  format: number;
  /** The optional modules that it needs. */
  modules: string[];
  width: number;
  height: number;
  origin: number[];
  fps: number;
  background: string | null;
  /** Parents and hosts come before the layers that they hold. */
  layers: Layer[];
  displays: Display[];
  images: Image[];
  meshes: Mesh[];
  /** Every channel of every layer, then the deform offsets. Tracks index into this. */
  setup: number[];
  actions: ActionData[];
  skins: Skin[];
  /** The skins worn at first. */
  worn: string[];
  /** Outer ones first. */
  buttons?: ButtonData[];
  texts?: TextData[];
  scene?: SceneData;
}

export interface SceneData {
  /** Left, top, right and bottom of the stage and the still pictures, in stage pixels. */
  bounds: number[];
  /** The layers that ignore the camera. */
  fixed: number[];
  /** Each lists still layers back to front, between which no other picture ever comes. */
  runs: number[][];
}

/** Fits an optional module to a new player of a movie that needs it, before the first action starts. */
export type Module = (player: Player, pose: Pose) => void;

export interface Layer {
  name: string;
  parent?: number;
  /** Inside a symbol: the layer, and the display of it, that place the symbol. */
  host?: number[];
  blend?: Part["blend"];
  /** The layers whose alphas cut its pictures. */
  masks?: number[];
  /** It is, or is placed by, a mask that is not drawn. */
  unpainted?: boolean;
}

/** An image alone, a mesh with an image, a hit area (a mesh without one), or a symbol (neither). */
export interface Display {
  layer: number;
  matrix?: Matrix;
  pivot?: number[];
  image?: number;
  mesh?: number;
  /** Where its offsets start among the values. */
  deform?: number;
  /** The layers that the mesh's weights name. */
  bones?: number[];
}

export interface Image {
  page: number;
  /** x, y, width and height on the page. */
  cell: number[];
  /** The same rectangle in the untrimmed image, in document pixels. */
  box: number[];
  /** Of the untrimmed image. */
  size: number[];
}

export interface Mesh {
  vertices: number[];
  /** From 0 to 1 across the untrimmed image. */
  uvs: number[];
  triangles: number[];
  /** For each bone, from the mesh's space into the bone's. */
  binds?: Matrix[];
  /** For each vertex, pairs of bone and weight. */
  weights?: number[][];
  /** Made when it is first placed, and shared by all players. */
  flat?: Float64Array;
}

export interface Skin {
  name: string;
  /** Pairs of a keyed display and the one shown in its place, or -1. */
  swaps: number[][];
}

export interface ActionData {
  name: string;
  length: number;
  plays: number;
  speed: number;
  /** Never closes a cycle that takes no time. */
  next?: string;
  /** Curves, as tracks.js reads them. */
  tracks: string;
  /** `needs` lists pairs of a keyed display and the one that the skins must show for it. */
  events: { name: string; frame: number; layer?: string; data?: unknown; needs?: number[][] }[];
}

export interface ButtonData {
  layer: number;
  label: string;
  link: string | null;
  hover?: StateData;
  pressed?: StateData;
}

export interface StateData extends Pick<ActionData, "length" | "plays" | "tracks"> {
  /** Frames a second. */
  rate: number;
  /** From and to: the values that it takes over. */
  ranges: number[][];
  /** Pairs of a layer and the one by whose colour its own is multiplied. */
  carried: number[][];
}

/** How a display of a live layer is set. Lengths are in the art's own pixels. */
export interface TextData {
  display: number;
  /** The art's pixels to one of the document. */
  unit: number;
  /** The atlas's pixels to one of the art. */
  density: number;
  font: string;
  size: number;
  weight: number;
  italic: boolean;
  /** The share of each line that is left of x = 0. */
  align: number;
  lineHeight: number;
  letterSpacing: number;
  fill: Ink | null;
  stroke: Ink | null;
  strokeWidth: number;
  /** Whether the fill is too clear to hide the inner half of the stroke. */
  hollow: boolean;
}

/** A solid colour has one stop. */
export interface Ink {
  stops: [number, string][];
  degrees?: number;
  /** The centre and the radius, as shares of the letters' box. */
  circle?: number[];
}

/** A picture that is soon replaced. Whatever keeps a copy of it adds a function that frees the copy. */
export type LiveCanvas = HTMLCanvasElement & { releases: (() => void)[] };
export type LiveSource = ImageSource & Partial<Pick<LiveCanvas, "releases">>;

export interface Track {
  start: number;
  count: number;
  /** Per key: its tick, then its values. */
  keys: Float64Array;
}

export interface Action extends Omit<ActionData, "tracks"> {
  tracks: Track[];
}

export interface PlacedPicture extends Picture {
  source: ImageSource;
  box: number[];
  size: number[];
}

export interface LoadedMovie extends Omit<Data, "actions"> {
  actions: Action[];
  pictures: PlacedPicture[];
  /** Made for the first player that borrows it. */
  sharedPose?: Pose;
}

/** `index` is its layer's. */
export type MutablePart = { -readonly [Key in keyof Part]: Part[Key] } & { color: number[]; index: number };

/** What a pose is drawn with, back to front. */
export interface Visitor {
  /** The pose to draw a player with, which need not be its own. */
  lendPose?(player: Player): Pose;
  /** A visit with hit areas also gets the masks of each picture. */
  draw(part: MutablePart, masks?: MutablePart[]): void;
  drawMasked?(parts: MutablePart[], masks: MutablePart[]): void;
  /** Called for every layer, whether it draws or not, before its part. */
  reachLayer?(index: number, pose: Pose): void;
}
