// Sets and paints a text as the editor does (art/typeset.rs and art/markup.rs of the engine), in the viewer's fonts.

import { contextOf, createCanvas } from "./surface.js";
/** @import { Ink, TextData } from "./data.js" */

/** From the middle of a line down to its baseline, as a share of the size. */
const BASELINE = 0.36;
/** Clear pixels on each side, for filtering, and since browsers round the box that they report. */
const TEXT_MARGIN = 2;
/** The side of a texture that every GPU accepts. A longer text has fewer pixels. */
const LONGEST_TEXT_SIDE = 4096;

/** @typedef {{ text: string, x: number, y: number }} Line */

/** Each paint is cut to the letters here, and then laid on the picture. @type {HTMLCanvasElement | undefined} */
let inkCanvas;

/** @param {TextData} style */
const fontOf = ({ italic, weight, size, font }) =>
  `${italic ? "italic " : ""}${weight} ${size}px ${JSON.stringify(font)},Inter,sans-serif`;

/** @type {(context: CanvasRenderingContext2D, style: TextData) => CanvasRenderingContext2D} */
const withStyle = (context, style) =>
  Object.assign(context, {
    font: fontOf(style),
    letterSpacing: `${style.letterSpacing}px`,
    textRendering: "geometricPrecision",
    lineWidth: 2 * style.strokeWidth,
    lineJoin: "round",
  });

/**
 * The lines that paint anything, and the left, top, width and height of their letters.
 * @type {(context: CanvasRenderingContext2D, content: string, style: TextData) => { lines: Line[], frame: number[] }}
 */
const typeset = (context, content, { size, lineHeight, letterSpacing, align }) => {
  let left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity;
  const lines = content.replaceAll("\t", "    ").split(/\r?\n/).flatMap((text, index) => {
    if (!text.trim()) return [];
    const metrics = context.measureText(text);
    // A canvas also spaces the last letter.
    const x = (letterSpacing - metrics.width) * align, y = Math.round(size * (BASELINE + index * lineHeight));
    left = Math.min(left, x - metrics.actualBoundingBoxLeft);
    right = Math.max(right, x + metrics.actualBoundingBoxRight);
    top = Math.min(top, y - metrics.actualBoundingBoxAscent);
    bottom = Math.max(bottom, y + metrics.actualBoundingBoxDescent);
    return { text, x, y };
  });
  return { lines, frame: lines.length ? [left, top, right - left || 1, bottom - top || 1] : [0, 0, 1, 1] };
};

/**
 * Colours what is on the context. `reach` is how far that may lie outside the letters' frame.
 * @type {(context: CanvasRenderingContext2D, ink: Ink, frame: number[], reach: number) => void}
 */
const colourIn = (context, { stops, degrees = 0, circle }, [left, top, width, height], reach) => {
  const across = Math.cos((degrees * Math.PI) / 180), down = Math.sin((degrees * Math.PI) / 180);
  // As in CSS, a linear gradient is just long enough for its ends to reach two corners.
  const half = (Math.abs(across) * width + Math.abs(down) * height) / 2, x = left + width / 2, y = top + height / 2;
  const gradient = circle
    ? context.createRadialGradient(circle[0], circle[1], 0, circle[0], circle[1], circle[2])
    : context.createLinearGradient(x - across * half, y - down * half, x + across * half, y + down * half);
  for (const [at, colour] of stops) gradient.addColorStop(at, colour);
  context.rect(left - reach, top - reach, width + 2 * reach, height + 2 * reach);
  if (circle) context.transform(width, 0, 0, height, left, top);
  context.fillStyle = stops.length > 1 ? gradient : stops[0][1];
  context.globalCompositeOperation = "source-in";
  context.fill();
};

/**
 * A new canvas, with up to `density` pixels to one of the art, and its rectangle in the image's document pixels.
 * @type {(content: string, style: TextData, density: number) => { canvas: HTMLCanvasElement, box: number[] }}
 */
export const drawLettering = (content, style, density) => {
  const { fill, stroke, hollow } = style, scratch = (inkCanvas ??= createCanvas()), context = contextOf(scratch);
  const { lines, frame } = typeset(withStyle(context, style), content, style), reach = stroke ? style.strokeWidth : 0;
  density = Math.min(density, (LONGEST_TEXT_SIDE - 4 * TEXT_MARGIN) / (Math.max(frame[2], frame[3]) + 2 * reach));
  const [left, top] = [0, 1].map((axis) => Math.floor((frame[axis] - reach) * density) - TEXT_MARGIN);
  const width = Math.ceil((frame[0] + frame[2] + reach) * density) + TEXT_MARGIN - left;
  const height = Math.ceil((frame[1] + frame[3] + reach) * density) + TEXT_MARGIN - top;
  const canvas = Object.assign(createCanvas(), { width, height });

  for (const ink of [stroke, fill]) {
    if (!ink) continue;
    // Setting the size clears the pixels and the state.
    Object.assign(scratch, { width, height });
    withStyle(context, style).setTransform(density, 0, 0, density, -left, -top);
    if (ink === stroke) {
      for (const { text, x, y } of lines) context.strokeText(text, x, y);
      context.globalCompositeOperation = "destination-out";
    }
    if (ink === fill || hollow) for (const { text, x, y } of lines) context.fillText(text, x, y);
    colourIn(context, ink, frame, reach + (2 * TEXT_MARGIN) / density);
    contextOf(canvas).drawImage(scratch, 0, 0);
  }
  return { canvas, box: [left, top, width, height].map((pixels) => pixels / density / style.unit) };
};
