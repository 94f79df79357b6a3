// The DOM renderer.

import { createElementRenderer } from "./elements.js";
import { renderers } from "./stage.js";

renderers.dom = createElementRenderer;
