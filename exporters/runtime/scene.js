// The optional module for large scenes. A game engine has its own camera, so all of it is in scene-stage.js.

import { modules } from "./movie.js";

modules.scene = () => {};
