// Masks for parts that are elements. Each mask is an element with a CSS mask, placed like an image, which holds one
// that undoes that placement. A run with a mesh, which needs a canvas anyway, is one canvas.

import { CSS_PART, cssBlend, cssUrl, needsCanvas, uniqueName } from "./elements.js";
import { paintRun } from "./masks-paint.js";
import { runArea } from "./masks.js";
import { differs } from "./surface.js";
/** @import { ImageSource, Matrix, Part } from "./moorea.js" */
/** @import { ElementRenderer } from "./elements.js" */

/** By a run's first part, two for each mask, outermost first. @type {WeakMap<Part, HTMLElement[]>} */
const wrappersOfRuns = new WeakMap();
/** What each element's style was last made from. @type {WeakMap<HTMLElement, number[]>} */
const styleInputs = new WeakMap();
/** The run's depth and the pixel ratio, then the element's own. */
const newInputs = Array(13).fill(-0);
/** Reading `className` would make a string. @type {WeakMap<HTMLElement, string>} */
const classesGiven = new WeakMap();

/**
 * Whether an element needs a new style, given that the first `count` of `newInputs` decide it.
 * @type {(element: HTMLElement, count: number) => boolean}
 */
const needsStyle = (element, count) => {
  let kept = styleInputs.get(element);
  if (!kept) styleInputs.set(element, (kept = []));
  return differs(kept, newInputs, count);
};

/** @type {(depth: number, first: Part) => string} */
const runStyle = (depth, { blend }) => `${CSS_PART}z-index:${depth};mix-blend-mode:${cssBlend(blend)};`;

/** @type {(parent: HTMLElement, child: HTMLElement) => unknown} */
const hold = (parent, child) => child.parentNode === parent || parent.append(child);

/** @type {(matrix: Matrix) => string} */
const cssInverse = ([a, b, c, d, e, f]) => {
  const determinant = a * d - b * c;
  return `matrix(${d / determinant},${-b / determinant},${-c / determinant},${a / determinant},0,0)translate(${-e}px,${-f}px)`;
};

/** @param {ElementRenderer} renderer */
export const addElementMasks = (renderer) => {
  const { element: surface, begin, end } = renderer;
  /** The outermost element of each run, and the last frame that drew it. @type {Map<HTMLElement, number>} */
  const drawn = new Map();
  /** @type {WeakMap<ImageSource, string>} */
  const classNames = new WeakMap();
  let frame = 0, surfaceWidth = 0, surfaceHeight = 0, pixelRatio = 1;

  /** @param {ImageSource} source */
  const classOf = (source) => {
    let name = classNames.get(source);
    if (!name) {
      classNames.set(source, (name = uniqueName()));
      const sheet = surface.appendChild(document.createElement("style"));
      // Chrome knew only the prefixed name until the end of 2023, and every browser still does.
      sheet.textContent = `.${name}{-webkit-mask:${cssUrl(source)} no-repeat}`;
    }
    return name;
  };

  /** @type {(parts: readonly Part[], masks: readonly Part[], depth: number) => HTMLElement} */
  const wrap = (parts, masks, depth) => {
    const wrappers = wrappersOfRuns.get(parts[0]) ?? [];
    wrappersOfRuns.set(parts[0], wrappers);
    for (let i = 0; i < masks.length; i++) {
      const { matrix, color, picture: { source, x, y, width, height } } = masks[i], className = classOf(source);
      const masked = (wrappers[i * 2] ??= document.createElement("div"));
      const undone = (wrappers[i * 2 + 1] ??= masked.appendChild(document.createElement("div")));
      if (i) hold(wrappers[i * 2 - 1], masked);
      if (classesGiven.get(masked) !== className) classesGiven.set(masked, (masked.className = className));
      newInputs[2] = x;
      newInputs[3] = y;
      newInputs[4] = width;
      newInputs[5] = height;
      newInputs[6] = color[3];
      for (let at = 0; at < 6; at++) newInputs[7 + at] = /** @type {Matrix} */ (matrix)[at];
      if (!needsStyle(masked, 13)) continue;
      masked.style.cssText =
        `${i ? CSS_PART : runStyle(depth, parts[0])}opacity:${color[3]};width:${width}px;height:${height}px;` +
        `-webkit-mask-position:${-x}px ${-y}px;transform:scale(${1 / pixelRatio})matrix(${matrix})`;
      undone.style.cssText = `${CSS_PART}transform:${cssInverse(/** @type {Matrix} */ (matrix))}scale(${pixelRatio})`;
    }
    for (let i = 0; i < parts.length; i++) hold(wrappers[wrappers.length - 1], renderer.draw(parts[i]));
    return wrappers[0];
  };

  /** @type {(lastFrame: number, element: HTMLElement) => void} */
  const removeIfStale = (lastFrame, element) => {
    if (lastFrame === frame) return;
    element.remove();
    drawn.delete(element);
  };

  renderer.begin = (width, height, background, ratio) => {
    begin((surfaceWidth = width), (surfaceHeight = height), background, (pixelRatio = ratio));
    frame++;
  };

  renderer.drawMasked = (parts, masks) => {
    const area = runArea(parts, masks, surfaceWidth, surfaceHeight);
    if (!area) return;
    const depth = (newInputs[0] = renderer.nextDepth());
    newInputs[1] = pixelRatio;
    const isCanvas = parts.some(needsCanvas) || masks.some(needsCanvas);
    const element = isCanvas ? paintRun(parts, masks, area) : wrap(parts, masks, depth);
    if (isCanvas) {
      newInputs[2] = area[0];
      newInputs[3] = area[1];
      if (needsStyle(element, 4)) {
        element.style.cssText =
          `${runStyle(depth, parts[0])}transform:scale(${1 / pixelRatio})translate(${area[0]}px,${area[1]}px);max-width:none`;
      }
    }
    hold(surface, element);
    drawn.set(element, frame);
  };

  renderer.end = () => {
    end();
    drawn.forEach(removeIfStale);
  };
  return renderer;
};
