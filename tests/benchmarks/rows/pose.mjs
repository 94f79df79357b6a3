// Posing and skinning on one thread: Moorea's `Player` beside the DragonBones runtime as npm has it.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { inTurn } from "../bench.mjs";

const PEER = fileURLToPath(new URL("../dragonbones-pose.mjs", import.meta.url));
const GOAL = 4, ROUNDS = 3, TIMED_TICKS = 120, CHECKED_TICKS = 150;
const PIXELS = 0.25, ALPHA = 0.01;

/** Each run is a new process, so that the peer's code is compiled for one rig, as in a game that has one. */
const peer = (...args) =>
  JSON.parse(execFileSync(process.execPath, [PEER, ...args.map(String)], { encoding: "utf8", maxBuffer: 2 ** 30 }));

const isSame = (ours, theirs) =>
  ours.image === theirs?.image && Math.abs(ours.alpha - theirs.alpha) <= ALPHA &&
  ours.points.length === theirs.points.length &&
  ours.points.every((value, index) => Math.abs(value - theirs.points[index]) <= PIXELS);

function checkSame(rig, ours, theirs) {
  if (Object.keys(ours).join() !== Object.keys(theirs).join()) throw new Error(`${rig}: the actions differ`);
  for (const [action, ticks] of Object.entries(ours)) {
    for (const [tick, parts] of ticks.entries()) {
      const [mine, other] = [parts, theirs[action][tick]].map((all) => all.filter(({ alpha }) => alpha > ALPHA));
      const odd = mine.find((part, index) => !isSame(part, other[index]));
      if (odd || mine.length !== other.length) {
        throw new Error(`${rig}: ${odd?.image ?? "the number of parts"} differs at tick ${tick + 1} of ${action}`);
      }
    }
  }
}

export async function measure(bench) {
  const player = (...args) => JSON.parse(bench.run("examples/pose_speed", ...args)), rows = [];
  for (const { name, skeleton } of bench.rigs) {
    checkSame(name, ...[player, peer].map((side) => side("points", skeleton, CHECKED_TICKS)));
    const sides = [player, peer].map((side) => () => side("time", skeleton, TIMED_TICKS));
    const [ours, theirs] = await inTurn(ROUNDS, ...sides);
    rows.push({
      work: `Pose and skin ${name}`,
      ours: `${ours.toFixed(2)} µs`,
      beside: `DragonBones in Node, ${theirs.toFixed(2)} µs`,
      result: `${(theirs / ours).toFixed(1)}× faster`,
      goal: `${GOAL}×`,
      reached: theirs / ours >= GOAL,
    });
  }
  return rows;
}
