// What every benchmark uses: the built programs, the rigs, and medians.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const median = (values) => {
  const sorted = values.toSorted((a, b) => a - b), middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
};

/** The median of each side's figures. The sides take turns, so that a busy moment falls on all of them. */
export const inTurn = async (rounds, ...sides) => {
  const figures = sides.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, side] of sides.entries()) figures[index].push(await side(round));
  }
  return figures.map(median);
};

const skeletonIn = (folder) => join(folder, readdirSync(folder).find((file) => file.endsWith("_ske.json")));

export class Bench {
  #programs;
  #scratch = mkdtempSync(join(tmpdir(), "moorea-bench-"));
  #rigs;

  constructor(programs) {
    this.#programs = resolve(programs);
  }

  /** Runs `moorea` or `examples/NAME`, and gives what it prints. */
  run(program, ...args) {
    const options = { encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" };
    return execFileSync(join(this.#programs, program), args.map(String), options);
  }

  /** A new, empty folder that goes when the run ends. */
  folder() {
    return mkdtempSync(join(this.#scratch, "work-"));
  }

  /** Exports a file to one target, and gives the package's folder. */
  export(file, target, ...options) {
    const folder = this.folder();
    this.run("moorea", "export", file, "--no-saved", "--to", target, "-o", folder, ...options);
    return join(folder, target);
  }

  /** `{ name, skeleton }`: DragonBones files that both sides open. The samples are exported to be such files. */
  get rigs() {
    return (this.#rigs ??= [...this.#sampleRigs(), ...this.#sharedRigs()]);
  }

  close() {
    rmSync(this.#scratch, { recursive: true, force: true });
  }

  #sampleRigs() {
    const exported = (name) => this.export(join(ROOT, "samples", name, `${name}.json`), "dragonbones");
    return ["gecko", "fox"].map((name) => ({ name, skeleton: skeletonIn(exported(name)) }));
  }

  #sharedRigs() {
    const rigs = join(ROOT, "../shared/dragonbones/rigs");
    if (existsSync(rigs)) return ["mecha_1406", "new_dragon"].map((name) => ({ name, skeleton: skeletonIn(join(rigs, name)) }));
    console.error("../shared does not exist, so only the samples are measured.");
    return [];
  }
}
