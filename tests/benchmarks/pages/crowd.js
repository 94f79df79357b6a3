// The same crowd twice, on a canvas each: played by Moorea, and by PixiJS with its DragonBones runtime.

import { Application, Assets } from "pixi.js";
import { PixiFactory } from "pixi-dragonbones-runtime";

const COLUMNS = 25, ROWS = 20, CELL = 24, WIDTH = COLUMNS * CELL, HEIGHT = ROWS * CELL;
const BACKGROUND = "#808080", STEP_SECONDS = 1 / 60;
/** Its multiples spread evenly over a loop. */
const GOLDEN_RATIO = 0.618033988749895;
/** Pictures are compared as the means of squares this wide, since the two atlases alias differently. */
const BLOCK = 8;

const mooreaSide = async (runtime, movie, action, phases) => {
  const options = { renderer: "webgl", width: WIDTH, height: HEIGHT, background: BACKGROUND, pixelRatio: 1, autoTick: false };
  const stage = new runtime.Stage(document.body, options);
  const players = phases.map((seconds) => stage.add(movie).play(action, { loop: true }).seek(seconds * movie.fps));
  return {
    gl: stage.renderer.element.getContext("webgl"),
    tick: (seconds) => stage.tick(seconds),
    place: (index, x, y, scale) => Object.assign(players[index], { x, y, scaleX: scale, scaleY: scale }),
  };
};

const pixiSide = async (stem, { origin }, action, phases) => {
  // Before the factory is made, or it would also play between the timed frames.
  PixiFactory.useSharedTicker = false;
  const app = new Application(), { factory } = PixiFactory;
  await app.init({ preference: "webgl", width: WIDTH, height: HEIGHT, background: BACKGROUND, antialias: false, autoStart: false });
  document.body.append(app.canvas);
  const { armatureNames } = factory.parseDragonBonesData(await Assets.load(`${stem}_ske.json`));
  factory.parseTextureAtlasData(await Assets.load(`${stem}_tex.json`), await Assets.load(`${stem}_tex.png`));
  const displays = phases.map((seconds) => {
    const display = app.stage.addChild(factory.buildArmatureDisplay(armatureNames[0]));
    display.animation.gotoAndPlayByTime(action, seconds, 0);
    return display;
  });
  return {
    gl: app.renderer.gl,
    tick(seconds) {
      PixiFactory.advanceTime(seconds);
      app.render();
    },
    place(index, x, y, scale) {
      displays[index].position.set(x + origin[0] * scale, y + origin[1] * scale);
      displays[index].scale.set(scale);
    },
  };
};

/** Reading pixels also waits for the rasteriser. */
const pixelsOf = ({ gl }, width, height) => {
  const pixels = new Uint8Array(width * height * 4);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
};

const blocksOf = (side) => {
  side.tick(0);
  const blocks = new Float64Array((WIDTH * HEIGHT * 4) / BLOCK ** 2);
  pixelsOf(side, WIDTH, HEIGHT).forEach((level, i) => {
    const x = Math.floor(((i >> 2) % WIDTH) / BLOCK), y = Math.floor((i >> 2) / WIDTH / BLOCK);
    blocks[((y * WIDTH) / BLOCK + x) * 4 + (i & 3)] += level / BLOCK ** 2;
  });
  return blocks;
};

const meanDifference = (a, b) => a.reduce((sum, level, i) => sum + Math.abs(level - b[i]), 0) / a.length;

/** `moorea` is the address of an export, and `stem` that of the DragonBones files, up to `_ske.json`. */
export const createCrowd = async (moorea, stem) => {
  const [runtime, data, atlas] = await Promise.all(["moorea", "movie", "atlas"].map((name) => import(`${moorea}/${name}.js`)));
  const movie = await runtime.load(data.default, atlas.default);
  const action = movie.actions.find(({ name }) => name === "walk") ?? movie.actions[0];
  const phases = Array.from({ length: COLUMNS * ROWS }, (_, i) => (((i * GOLDEN_RATIO) % 1) * action.length) / movie.fps);
  const sides = [await mooreaSide(runtime, movie, action.name, phases), await pixiSide(stem, movie, action.name, phases)];

  /** At a zoom of 1 the whole crowd is on the canvas. The middle stays where it is. */
  const arrange = (zoom) => {
    const scale = (zoom * CELL) / Math.max(movie.width, movie.height);
    for (let i = 0; i < phases.length; i++) {
      const x = WIDTH / 2 + ((i % COLUMNS) - COLUMNS / 2) * CELL * zoom;
      const y = HEIGHT / 2 + (Math.floor(i / COLUMNS) - ROWS / 2) * CELL * zoom;
      for (const side of sides) side.place(i, x, y, scale);
    }
  };
  arrange(1);
  // The DragonBones runtime spends its first tick on starting the action.
  for (const side of sides) side.tick(0);

  return {
    step: (side) => sides[side].tick(STEP_SECONDS),
    drain: (side) => void pixelsOf(sides[side], 1, 1),

    /** How far the pictures differ at a zoom, and how far they would if one side were two frames ahead. */
    compare(zoom) {
      arrange(zoom);
      const [ours, theirs] = sides.map(blocksOf);
      for (const side of sides) side.tick(2 / movie.fps);
      return { apart: meanDifference(ours, theirs), outOfStep: meanDifference(blocksOf(sides[0]), theirs) };
    },
  };
};
