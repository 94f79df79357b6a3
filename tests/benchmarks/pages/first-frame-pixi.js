// The least of PixiJS that plays a DragonBones rig: no `Application`, no `Assets`, and no extension but meshes.

import "pixi.js/mesh";
import { Container, Texture, WebGLRenderer } from "pixi.js";
import { PixiFactory } from "pixi-dragonbones-runtime";

/** Gives the canvas, and a function that draws a moment of an action. */
export const start = async (skeleton, atlas, image, { width, height, origin, background }) => {
  const renderer = new WebGLRenderer(), stage = new Container(), { factory } = PixiFactory;
  PixiFactory.useSharedTicker = false;
  await renderer.init({ width, height, background, antialias: false, skipExtensionImports: true });
  const { armatureNames } = factory.parseDragonBonesData(skeleton);
  factory.parseTextureAtlasData(atlas, Texture.from(image));
  const display = stage.addChild(factory.buildArmatureDisplay(armatureNames[0]));
  display.position.set(...origin);
  return {
    canvas: renderer.canvas,
    draw(action, seconds) {
      display.animation.gotoAndStopByTime(action, seconds);
      display.armature.advanceTime(0);
      renderer.render(stage);
    },
  };
};
