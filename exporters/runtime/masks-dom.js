// Masks for the DOM renderer.

import { createElementRenderer } from "./elements.js";
import { addElementMasks } from "./masks-elements.js";
import { renderers } from "./stage.js";

renderers.dom = () => addElementMasks(createElementRenderer());
