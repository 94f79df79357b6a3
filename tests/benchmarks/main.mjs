// Runs the benchmarks in `rows/` one after another. The first argument is the folder of the built programs.
//
// Each exports `measure(bench)`, which gives rows of `{ work, ours, beside, result, goal, reached }`, and throws
// if the two sides did not draw the same thing.

import { readdirSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { Bench } from "./bench.mjs";

const [programs, ...chosen] = process.argv.slice(2);
const names = readdirSync(new URL("rows", import.meta.url)).map((file) => file.replace(/\.mjs$/, ""));
const unknown = chosen.find((name) => !names.includes(name));
if (unknown) {
  console.error(`error: no benchmark is called "${unknown}"; choose from ${names.join(", ")}`);
  process.exit(2);
}

const line = (cells) => console.log(`| ${cells.join(" | ")} |`);
console.log(`${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}\n`);
line(["Work", "Moorea", "Beside", "Result", "Goal", "Reached"]);
line(Array(6).fill("---"));

const bench = new Bench(programs);
try {
  for (const name of chosen.length ? chosen : names) {
    const { measure } = await import(`./rows/${name}.mjs`);
    for (const { work, ours, beside = "", result = "", goal, reached } of await measure(bench)) {
      line([work, ours, beside, result, goal, reached ? "yes" : "no"]);
    }
  }
} finally {
  bench.close();
}
