// 500 characters out of step in WebGL, beside PixiJS with its DragonBones runtime.

import { basename, dirname, join } from "node:path";
import { ROOT, inTurn } from "../bench.mjs";
import { withBrowser } from "../browser.mjs";

const GOAL = 3;
const WARM_UP_FRAMES = 20, TIMED_FRAMES = 21;
/** The whole crowd, then a few of it from near. */
const ZOOMS = [1, 8];
/** The pictures must differ by less than this share of what two frames of the action would change. */
const MOST_SHARE_OF_MOTION = 0.5;

const scriptMilliseconds = async (browser) => {
  const { metrics } = await browser.send("Performance.getMetrics");
  return metrics.find(({ name }) => name === "ScriptDuration").value * 1000;
};

/** The page's thread's own time, so that waiting for a software rasteriser counts against neither side. */
const timeFrame = async (browser, side) => {
  const before = await scriptMilliseconds(browser);
  await browser.evaluate(`new Promise((done) => setTimeout(() => done(crowd.step(${side}))))`);
  const milliseconds = (await scriptMilliseconds(browser)) - before;
  await browser.evaluate(`crowd.drain(${side})`);
  return milliseconds;
};

const measureRig = (bench, { name, skeleton }) => {
  const moorea = bench.export(skeleton, "webgl", "--module", "esm");
  return withBrowser({ "": join(ROOT, "tests/benchmarks/pages"), moorea, rig: dirname(skeleton) }, async (browser) => {
    const stem = JSON.stringify(`/rig/${basename(skeleton, "_ske.json")}`);
    await browser.open("crowd.html");
    await browser.evaluate(`import("/crowd.js").then(async (page) => void (self.crowd = await page.createCrowd("/moorea", ${stem})))`);
    await browser.send("Performance.enable", { timeDomain: "threadTicks" });
    const sides = [0, 1].map((side) => () => timeFrame(browser, side));
    await inTurn(WARM_UP_FRAMES, ...sides);
    const [ours, theirs] = await inTurn(TIMED_FRAMES, ...sides);
    for (const zoom of ZOOMS) {
      const { apart, outOfStep } = await browser.evaluate(`crowd.compare(${zoom})`);
      if (!(apart < outOfStep * MOST_SHARE_OF_MOTION)) {
        throw new Error(`${name} at zoom ${zoom}: the pictures differ by ${apart} levels, and by ${outOfStep} when out of step`);
      }
    }
    return {
      work: `WebGL, 500 × ${name}, script time a frame`,
      ours: `${ours.toFixed(2)} ms`,
      beside: `PixiJS with DragonBones: ${theirs.toFixed(2)} ms`,
      result: `${(theirs / ours).toFixed(1)}× faster`,
      goal: `${GOAL}×`,
      reached: theirs / ours >= GOAL,
    };
  });
};

export const measure = async (bench) => {
  const rows = [];
  for (const rig of bench.rigs) rows.push(await measureRig(bench, rig));
  return rows;
};
