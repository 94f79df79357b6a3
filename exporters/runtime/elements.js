// Draws parts as an element each. An image is a background; a mesh is a small canvas.

import { rasterize } from "./raster.js";
import { createCanvas } from "./surface.js";
/** @import { ImageSource, Part, Renderer } from "./moorea.js" */

/**
 * @typedef {object} PartElement
 * @property {HTMLElement} element
 * @property {boolean} isImage
 * @property {number} frame The last frame that drew it.
 * @property {string} [style]
 */

/**
 * `draw` returns the part's element, and `nextDepth` takes a z-index in front of all that is drawn so far.
 * @typedef {Omit<Renderer, "draw"> & { draw(part: Part): HTMLElement, end(): void, nextDepth(): number }} ElementRenderer
 */

export const CSS_PART = "position:absolute;left:0;top:0;pointer-events:none;transform-origin:0 0;";

/** Unique in the page, even beside another copy of the runtime. */
export const uniqueName = () => `moorea-${Math.random().toString(36).slice(2)}`;

/** @param {ImageSource} source */
export const cssUrl = (source) => `url(${JSON.stringify("src" in source ? source.src : source.toDataURL())})`;

/** @param {Part["blend"]} blend */
export const cssBlend = (blend) => (blend === "add" ? "plus-lighter" : blend);

/**
 * A mesh does, and so does live text: as a background it would leave a rule for each change, and blink as it decodes.
 * @param {Part} part
 */
export const needsCanvas = (part) => !part.matrix || "releases" in part.picture.source;

/**
 * Puts a filter that multiplies colours inside the element that uses it.
 * @type {(element: HTMLElement, color: readonly number[]) => string}
 */
const tintFilter = (element, [red, green, blue]) => {
  if (!element.firstChild) {
    element.innerHTML =
      `<svg width=0 height=0><filter id=${uniqueName()} color-interpolation-filters=sRGB><feColorMatrix/>`;
  }
  const filter = /** @type {Element} */ (element.querySelector("filter"));
  filter.children[0].setAttribute("values", `${red} 0 0 0 0 0 ${green} 0 0 0 0 0 ${blue} 0 0 0 0 0 1 0`);
  return `filter:url(#${filter.id})`;
};

/** @returns {ElementRenderer} */
export const createElementRenderer = () => {
  const element = document.createElement("div");
  /** @type {Map<Part, PartElement>} */
  const drawn = new Map();
  /** A long `data:` address is parsed once, in a rule, and not for each element.
   * @type {WeakMap<ImageSource, string>} */
  const classNames = new WeakMap();
  let frame = 0, depth = 0, surfaceWidth = 0, surfaceHeight = 0, cssPerPixel = 1;
  element.style.cssText = "position:relative;overflow:hidden;isolation:isolate";

  /** @param {ImageSource} source */
  const classOf = (source) => {
    let name = classNames.get(source);
    if (!name) {
      classNames.set(source, (name = uniqueName()));
      const sheet = element.appendChild(document.createElement("style"));
      sheet.textContent = `.${name}{background:${cssUrl(source)} no-repeat}`;
    }
    return name;
  };

  /** @type {(entry: PartElement, part: Part) => string} */
  const imageStyle = (entry, { matrix, color, picture: { source, x, y, width, height } }) => {
    const className = classOf(source), tint = color.slice(0, 3).join();
    if (entry.element.className !== className) entry.element.className = className;
    const filter = tint === "1,1,1" ? "" : tintFilter(entry.element, color);
    return `matrix(${matrix});width:${width}px;height:${height}px;background-position:${-x}px ${-y}px;${filter}`;
  };

  /** @type {(entry: PartElement, part: Part) => string} */
  const meshStyle = (entry, part) => {
    const area = rasterize(/** @type {HTMLCanvasElement} */ (entry.element), part, surfaceWidth, surfaceHeight);
    return area ? `translate(${area[0]}px,${area[1]}px);max-width:none` : "scale(0)";
  };

  return {
    element,

    begin(width, height, background, pixelRatio) {
      element.style.background = background ?? "";
      [surfaceWidth, surfaceHeight, cssPerPixel, depth] = [width, height, 1 / pixelRatio, 0];
      frame++;
    },

    draw(part) {
      const isImage = !needsCanvas(part);
      let entry = drawn.get(part);
      if (entry?.isImage !== isImage) {
        entry?.element.remove();
        entry = { element: isImage ? document.createElement("div") : createCanvas(), isImage, frame };
        element.append(entry.element);
        drawn.set(part, entry);
      }
      entry.frame = frame;
      const style =
        `${CSS_PART}z-index:${++depth};opacity:${part.color[3]};mix-blend-mode:${cssBlend(part.blend)};` +
        `transform:scale(${cssPerPixel}) ${(isImage ? imageStyle : meshStyle)(entry, part)}`;
      if (entry.style !== style) entry.element.style.cssText = entry.style = style;
      return entry.element;
    },

    nextDepth: () => ++depth,

    end() {
      for (const [part, entry] of drawn) {
        if (entry.frame === frame) continue;
        entry.element.remove();
        drawn.delete(part);
      }
    },
  };
};
