// Exporting all five targets at 100,000 keys, beside 10,000. `examples/export_cost` times one export in a new process.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { inTurn } from "../bench.mjs";

const TARGETS = ["css", "dom", "canvas", "webgl", "flash"];
const MOST_TIMES = 13, MOST_MEGABYTES = 1000;
const ROUNDS = 3;
/** Keys and frames. The keys grow tenfold in two ways: they get denser, or the action gets longer. */
const LARGE = [100_000, 600], SMALL = [[10_000, 600], [10_000, 60]];

export const measure = async (bench) => {
  let peakBytes = 0;
  const side = ([keys, frames]) => {
    const file = join(bench.folder(), "crowd.json");
    bench.run("examples/big_project", file, keys, frames);
    return () => {
      const folder = bench.folder(), cost = JSON.parse(bench.run("examples/export_cost", file, folder, ...TARGETS));
      rmSync(folder, { recursive: true });
      const loose = cost.notes.find((note) => note.includes("is baked to within"));
      if (loose) throw new Error(`at ${keys} keys, ${loose}`);
      peakBytes = Math.max(peakBytes, cost.peakBytes ?? NaN);
      return cost.seconds;
    };
  };
  const [large, ...small] = await inTurn(ROUNDS, ...[LARGE, ...SMALL].map(side));
  const timeRow = (seconds, index) => ({
    work: `Export all five: 100,000 keys in ${LARGE[1]} frames`,
    ours: `${large.toFixed(1)} s`,
    beside: `10,000 keys in ${SMALL[index][1]} frames, ${seconds.toFixed(1)} s`,
    result: `${(large / seconds).toFixed(1)}× the time`,
    goal: `at most ${MOST_TIMES}×`,
    reached: large / seconds <= MOST_TIMES,
  });
  const megabytes = peakBytes / 1e6, memory = megabytes ? `${megabytes.toFixed(0)} MB` : "measured only on Linux";
  return [
    ...small.map(timeRow),
    { work: "Export all five: most memory", ours: memory, goal: "under 1 GB", reached: megabytes < MOST_MEGABYTES },
  ];
};
