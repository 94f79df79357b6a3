// Draws parts as an element each. An image is a background; a mesh is a small canvas.

import { rasterize } from "./raster.js";
import { differs } from "./surface.js";
/** @import { ImageSource, Part, Picture, Renderer } from "./moorea.js" */

/**
 * An element, and what its style was last made from. A style is a string, so it is made only when that changes.
 * @typedef {object} PartElement
 * @property {HTMLElement} element
 * @property {number} frame The last frame that drew it.
 * @property {number[]} place
 * @property {number[]} color
 * @property {number} depth
 * @property {Picture | null} picture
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
  element.innerHTML ||= `<svg width=0 height=0><filter id=${uniqueName()} color-interpolation-filters=sRGB><feColorMatrix/>`;
  const filter = element.children[0].children[0];
  filter.children[0].setAttribute("values", `${red} 0 0 0 0 0 ${green} 0 0 0 0 0 ${blue} 0 0 0 0 0 1 0`);
  return `filter:url(#${filter.id})`;
};

/** @returns {ElementRenderer} */
export const createElementRenderer = () => {
  const element = document.createElement("div");
  /** By part, or by the canvas that shows it. @type {Map<object, PartElement>} */
  const drawn = new Map();
  /** A long `data:` address is parsed once, in a rule, and not for each element.
   * @type {WeakMap<ImageSource, string>} */
  const classNames = new WeakMap();
  let frame = 0, depth = 0, surfaceWidth = 0, surfaceHeight = 0, pixelRatio = 0, isRescaled = false;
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

  /** @type {(image: HTMLElement, part: Part) => string} */
  const imageStyle = (image, { color, picture: { source, x, y, width, height } }) => {
    const filter = color[0] * color[1] * color[2] < 1 ? tintFilter(image, color) : "";
    image.className = classOf(source);
    return `width:${width}px;height:${height}px;background-position:${-x}px ${-y}px;${filter}`;
  };

  /** @type {(entry: PartElement, key: object) => void} */
  const removeIfStale = (entry, key) => {
    if (entry.frame === frame) return;
    entry.element.remove();
    drawn.delete(key);
  };

  return {
    element,

    begin(width, height, background, ratio) {
      element.style.background = background ?? "";
      isRescaled = pixelRatio !== ratio;
      surfaceWidth = width;
      surfaceHeight = height;
      pixelRatio = ratio;
      depth = 0;
      frame++;
    },

    draw(part) {
      const { color, picture } = part, sheet = needsCanvas(part) ? rasterize(part, surfaceWidth, surfaceHeight) : undefined;
      let entry = drawn.get(sheet ?? part);
      if (!entry) {
        const own = element.appendChild(sheet?.canvas ?? document.createElement("div"));
        drawn.set(sheet ?? part, (entry = { element: own, frame, place: [], color: [], depth, picture: null }));
      }
      entry.frame = frame;
      depth++;
      const isRestyled = differs(entry.color, color, 4) || entry.depth !== depth || entry.picture !== picture;
      if (isRestyled) {
        entry.picture = picture;
        entry.element.style.cssText =
          `${CSS_PART}z-index:${(entry.depth = depth)};opacity:${color[3]};mix-blend-mode:${cssBlend(part.blend)};` +
          (sheet ? "max-width:none" : imageStyle(entry.element, part));
      }
      const place = /** @type {number[]} */ (sheet?.area ?? part.matrix);
      if (differs(entry.place, place, sheet ? 2 : 6) || isRestyled || isRescaled) {
        entry.element.style.transform = `scale(${1 / pixelRatio})matrix(${sheet ? "1,0,0,1," : ""}${entry.place})`;
      }
      return entry.element;
    },

    nextDepth: () => ++depth,

    end: () => drawn.forEach(removeIfStale),
  };
};
