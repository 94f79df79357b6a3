// The Canvas 2D renderer.

import { pixelsOf, rasterize } from "./raster.js";
import { renderers } from "./stage.js";
import { contextOf, createCanvas, resize } from "./surface.js";
/** @import { Part, Picture } from "./moorea.js" */

/** @type {WeakMap<Part, { canvas: HTMLCanvasElement, picture?: Picture, tint?: string }>} */
const tintedCopies = new WeakMap();

/**
 * Multiplies the pixels themselves, since the `multiply` operation is wrong on translucent ones.
 * @param {Part} part
 */
const tintedCopy = (part) => {
  const { picture, color } = part, tint = color.slice(0, 3).join();
  const copy = tintedCopies.get(part) ?? { canvas: createCanvas() };
  if (copy.picture !== picture || copy.tint !== tint) {
    const { data, width, height } = pixelsOf(picture);
    resize(copy.canvas, width, height);
    const tinted = data.map((level, i) => (i % 4 < 3 ? level * color[i % 4] : level));
    contextOf(copy.canvas).putImageData(new ImageData(tinted, width), 0, 0);
    tintedCopies.set(part, { canvas: copy.canvas, picture, tint });
  }
  return copy.canvas;
};

renderers.canvas = () => {
  const element = createCanvas(), context = contextOf(element), meshCanvas = createCanvas();
  return context && {
    element,

    begin(width, height, background) {
      resize(element, width, height);
      context.resetTransform();
      context.globalAlpha = 1;
      context.globalCompositeOperation = "copy";
      context.fillStyle = background ?? "#0000";
      context.fillRect(0, 0, width, height);
    },

    draw(part) {
      const { matrix, color, blend, picture: { source, x, y, width, height } } = part;
      context.globalAlpha = Math.min(color[3], 1);
      context.globalCompositeOperation = blend === "normal" ? "source-over" : blend === "add" ? "lighter" : blend;
      if (matrix) {
        context.setTransform(matrix[0], matrix[1], matrix[2], matrix[3], matrix[4], matrix[5]);
        if (color[0] === 1 && color[1] === 1 && color[2] === 1) context.drawImage(source, x, y, width, height, 0, 0, width, height);
        else context.drawImage(tintedCopy(part), -1, -1);
      } else {
        const area = rasterize(meshCanvas, part, element.width, element.height);
        context.resetTransform();
        if (area) context.drawImage(meshCanvas, area[0], area[1]);
      }
    },
  };
};
