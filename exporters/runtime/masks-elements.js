// Masks for parts that are elements. Each mask is an element with a CSS mask, placed like an image, which holds one
// that undoes that placement. A run with a mesh, which needs a canvas anyway, is one canvas.

import { CSS_PART, cssBlend, cssUrl, needsCanvas, uniqueName } from "./elements.js";
import { paintRun } from "./masks-paint.js";
import { runArea } from "./masks.js";
/** @import { ImageSource, Matrix, Part } from "./moorea.js" */
/** @import { ElementRenderer } from "./elements.js" */

/** By a run's first part, two for each mask, outermost first. @type {WeakMap<Part, HTMLElement[]>} */
const wrappersOfRuns = new WeakMap();
/** @type {WeakMap<HTMLElement, string>} */
const lastStyles = new WeakMap();

/** @type {(element: HTMLElement, style: string) => void} */
const restyle = (element, style) => {
  if (lastStyles.get(element) !== style) lastStyles.set(element, (element.style.cssText = style));
};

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

  /** @type {(parts: readonly Part[], masks: readonly Part[], outerStyle: string) => HTMLElement} */
  const wrap = (parts, masks, outerStyle) => {
    const wrappers = wrappersOfRuns.get(parts[0]) ?? [];
    wrappersOfRuns.set(parts[0], wrappers);
    for (let i = 0; i < masks.length; i++) {
      const { matrix, color, picture: { source, x, y, width, height } } = masks[i], className = classOf(source);
      const masked = (wrappers[i * 2] ??= document.createElement("div"));
      const undone = (wrappers[i * 2 + 1] ??= masked.appendChild(document.createElement("div")));
      if (i) hold(wrappers[i * 2 - 1], masked);
      if (masked.className !== className) masked.className = className;
      restyle(
        masked,
        `${i ? CSS_PART : outerStyle}opacity:${color[3]};width:${width}px;height:${height}px;` +
          `-webkit-mask-position:${-x}px ${-y}px;transform:scale(${1 / pixelRatio})matrix(${matrix})`,
      );
      restyle(undone, `${CSS_PART}transform:${cssInverse(/** @type {Matrix} */ (matrix))}scale(${pixelRatio})`);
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
    const style = `${CSS_PART}z-index:${renderer.nextDepth()};mix-blend-mode:${cssBlend(parts[0].blend)};`;
    const isCanvas = parts.some(needsCanvas) || masks.some(needsCanvas);
    const element = isCanvas ? paintRun(parts, masks, area) : wrap(parts, masks, style);
    if (isCanvas) {
      restyle(element, `${style}transform:scale(${1 / pixelRatio})translate(${area[0]}px,${area[1]}px);max-width:none`);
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
