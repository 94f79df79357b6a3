// Scrolling the carnival on Canvas, beside the same with tiles and culling off.

import { join } from "node:path";
import { ROOT, inTurn } from "../bench.mjs";
import { withBrowser } from "../browser.mjs";

const DRAWS_GOAL = 10, TIME_GOAL = 3;
const ROUNDS = 5;
/** The stage is 750 pixels wide, as some phones are. On any other, every picture is resampled. */
const SCREEN_WIDTHS = [750, 1080];
/** Filtering rounds a little differently at another place on a canvas. */
const MOST_LEVELS_APART = 2;
/** A still or empty picture would prove nothing. */
const LEAST_MEAN_CHANGE = 5;

const measureScreen = async (browser, width) => {
  const pixelRatio = width / SCREEN_WIDTHS[0], draws = [];
  // This also warms both sides up.
  const { mostApart, leastChange } = await browser.evaluate(`tours.compare(${pixelRatio})`);
  if (!(mostApart <= MOST_LEVELS_APART && leastChange >= LEAST_MEAN_CHANGE)) {
    throw new Error(`${width} pixels wide: the pictures differ by up to ${mostApart} levels, and move by ${leastChange}`);
  }
  const sides = [0, 1].map((side) => async () => {
    const frame = await browser.evaluate(`tours.time(${side}, ${pixelRatio})`);
    draws[side] = frame.draws;
    return frame.milliseconds;
  });
  const row = (what, [ours, plain], show, word, goal) => ({
    work: `Carnival scrolling on Canvas, ${width} pixels wide, ${what} a frame`,
    ours: show(ours),
    beside: `tiles and culling off: ${show(plain)}`,
    result: `${(plain / ours).toFixed(1)}× ${word}`,
    goal: `${goal}×`,
    reached: plain / ours >= goal,
  });
  const milliseconds = await inTurn(ROUNDS, ...sides);
  return [
    row("draws", draws, (count) => count.toFixed(1), "fewer", DRAWS_GOAL),
    row("time", milliseconds, (time) => `${time.toFixed(2)} ms`, "less", TIME_GOAL),
  ];
};

export const measure = (bench) => {
  const moorea = bench.export(join(ROOT, "samples/carnival/carnival.json"), "canvas", "--module", "esm");
  return withBrowser({ "": join(ROOT, "tests/benchmarks/pages"), moorea }, async (browser) => {
    await browser.open("tour.html");
    await browser.evaluate(`import("/tour.js").then(async (page) => void (self.tours = await page.loadTours("/moorea")))`);
    const rows = [];
    for (const width of SCREEN_WIDTHS) rows.push(...(await measureScreen(browser, width)));
    return rows;
  });
};
