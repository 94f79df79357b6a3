// All that the view uses of Hilo 2.0, whose own declarations leave out its renderers' members.

import type { Player } from "./player.js";

export interface HiloMatrix {
  a: number;
  b: number;
  c: number;
  d: number;
  tx: number;
  ty: number;
}

export interface HiloView {
  player: Player;
  destroy(): void;

  parent: HiloView | null;
  visible: boolean;
  alpha: number;
  tint: number;
  useHandCursor: boolean;
  drawable: { domElement: HTMLElement };
  __webglWorldMatrix: HiloMatrix;
  __webglRenderAlpha: number;
  getConcatenatedMatrix(): HiloMatrix;
  hitTestPoint(x: number, y: number, usePolyCollision?: boolean): boolean;
  on(type: string, listener: (event: { stageX: number; stageY: number }) => void): void;
  off(): void;
  removeFromParent(): this;
  render(renderer: HiloRenderer, milliseconds: number): void;
}

export interface HiloBatchEntry {
  __textureImage: HTMLCanvasElement & { src: string };
}

export interface HiloPointerEvent extends PointerEvent {
  stageX: number;
  stageY: number;
  eventTarget: unknown;
}

export interface HiloStage {
  scaleX: number;
  scaleY: number;
  enableDOMEvent(type: string): void;
  on(type: string, listener: (event: HiloPointerEvent) => void): void;
  off(type: string, listener: (event: HiloPointerEvent) => void): void;
}

export interface HiloRenderer {
  renderType: "canvas" | "dom" | "webgl";
  stage: HiloStage;

  context: CanvasRenderingContext2D;

  gl: WebGLRenderingContext;
  batchIndex: number;
  maxBatchNum: number;
  float32Array: Float32Array;
  uint32Array: Uint32Array;
  sprites: HiloBatchEntry[];
  _cacheTexture: Record<string, WebGLTexture | undefined>;
  _renderBatches(): void;
}
