// The Canvas 2D renderer.

import { paint } from "./paint.js";
import { renderers } from "./stage.js";
import { contextOf, createCanvas, resize } from "./surface.js";

renderers.canvas = () => {
  const element = createCanvas(), context = contextOf(element);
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

    draw: (part) => paint(context, part),
  };
};
