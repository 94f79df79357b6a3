// Small helpers for canvases.

export const createCanvas = () => Object.assign(document.createElement("canvas"), { width: 1, height: 1 });

/** @param {HTMLCanvasElement} canvas */
export const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/**
 * Setting a canvas's size reallocates it, even to the size that it has.
 * @type {(canvas: HTMLCanvasElement, width: number, height: number) => void}
 */
export const resize = (canvas, width, height) => {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
};

/**
 * Whether the first `count` numbers differ from those in `kept`, which then takes them.
 * @type {(kept: number[], numbers: ArrayLike<number>, count: number) => boolean}
 */
export const differs = (kept, numbers, count) => {
  let same = 0;
  while (same < count && same < kept.length && kept[same] === numbers[same]) same++;
  for (let i = same; i < count; i++) kept[i] = numbers[i];
  return same < count;
};
