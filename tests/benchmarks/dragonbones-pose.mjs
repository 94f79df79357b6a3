// The peer's side of the `pose` row. It takes the same arguments as tests/examples/pose_speed.rs, and prints the same.
//
// The runtime leaves skinning to each renderer's slot. This one does only that, into a typed array: it has no scene
// graph to update, and leaves a plain mesh's matrix to the GPU.

import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { drawn, Factory, load, Slot } from "../tests/dragonbones/oracle/runtime.mjs";

const TICK_SECS = 1 / 60, PASSES = 60, WARM_UP_TICKS = 20_000;
const UNSIGNED = 0xffff;

Slot.prototype._updateFrame = function () {
  const geometry = this._geometryData;
  this.vertices = geometry && new Float32Array(2 * geometry.data.intArray[geometry.offset]);
};

Slot.prototype._updateMesh = function () {
  const { data: { intArray: ints, floatArray: floats }, offset, weight, inheritDeform } = this._geometryData;
  const { vertices, _geometryBones: bones } = this, deform = this._displayFrame.deformVertices;
  const isDeformed = inheritDeform && deform.length > 0;
  if (!weight) {
    const first = ints[offset + 2] & UNSIGNED;
    for (let at = 0; at < vertices.length; at++) vertices[at] = floats[first + at] + (isDeformed ? deform[at] : 0);
    return;
  }
  let int = weight.offset + 2 + bones.length, float = ints[weight.offset + 1] & UNSIGNED, moved = 0;
  for (let at = 0; at < vertices.length; at += 2) {
    let sumX = 0, sumY = 0;
    for (let left = ints[int++]; left > 0; left--) {
      const matrix = bones[ints[int++]].globalTransformMatrix, share = floats[float++];
      let x = floats[float++], y = floats[float++];
      if (isDeformed) {
        x += deform[moved++];
        y += deform[moved++];
      }
      sumX += (matrix.a * x + matrix.c * y + matrix.tx) * share;
      sumY += (matrix.b * x + matrix.d * y + matrix.ty) * share;
    }
    vertices[at] = sumX;
    vertices[at + 1] = sumY;
  }
};

/** A mesh's points from what the timed code wrote. */
function writtenPoints({ vertices, _geometryData: { weight }, globalTransformMatrix: { a, b, c, d, tx, ty } }) {
  return Array.from({ length: vertices.length / 2 }, (_, index) => {
    const [x, y] = vertices.subarray(2 * index);
    return weight ? [x, y] : [a * x + c * y + tx, b * x + d * y + ty];
  });
}

const [mode, file, tickCount] = process.argv.slice(2), ticks = Number(tickCount);
const factory = new Factory(), data = factory.parseDragonBonesData(load(file), "rig");
for (const atlas of readdirSync(dirname(file)).filter((name) => /_tex.*\.json$/.test(name))) {
  factory.parseTextureAtlasData(load(join(dirname(file), atlas)), null, "rig");
}
const world = factory._dragonBones, armature = factory.buildArmature(data.armatureNames[0], "rig");
const actions = armature.animation.animationNames;
world.clock.add(armature);

function loop(action) {
  armature.animation.play(action, 0);
  world.advanceTime(1e-9); // So that rounding never leaves the clock just short of a key.
}

function passMillis(action) {
  loop(action);
  const start = performance.now();
  for (let tick = 0; tick < ticks; tick++) world.advanceTime(TICK_SECS);
  return performance.now() - start;
}

function tickMicros() {
  for (let done = 0; done < WARM_UP_TICKS; done += ticks * actions.length) actions.forEach(passMillis);
  const passes = Array.from({ length: PASSES }, () => actions.map(passMillis));
  const fastest = actions.map((_, action) => Math.min(...passes.map((pass) => pass[action])));
  return (fastest.reduce((sum, millis) => sum + millis) * 1000) / (ticks * actions.length);
}

function points(action) {
  loop(action);
  return Array.from({ length: ticks }, () => {
    world.advanceTime(TICK_SECS);
    return drawn(armature, writtenPoints);
  });
}

const report = mode === "time" ? tickMicros() : Object.fromEntries(actions.map((action) => [action, points(action)]));
console.log(JSON.stringify(report));
