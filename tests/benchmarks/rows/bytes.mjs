// What a page fetches before its first frame, beside PixiJS with its DragonBones runtime.

import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { ROOT } from "../bench.mjs";
import { withBrowser } from "../browser.mjs";

const PAGES = join(ROOT, "tests/benchmarks/pages");
const GOAL = 10;
/** The pictures must differ by less than this share of what a third of the action changes. */
const MOST_SHARE_OF_MOTION = 0.05;

const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;

const gzippedBytes = (file) => {
  const text = readFileSync(file, "utf8");
  return gzipSync(file.endsWith(".json") ? JSON.stringify(JSON.parse(text)) : text, { level: 9 }).length;
};

const bundlePeer = (outDir) => build({
  root: PAGES,
  base: "./",
  configFile: false,
  logLevel: "error",
  build: {
    outDir,
    modulePreload: false,
    rolldownOptions: { input: join(PAGES, "first-frame-pixi.js"), preserveEntrySignatures: "strict", output: { entryFileNames: "main.js" } },
  },
});

/** The gzipped bytes of each side's code and data. */
const weigh = async (bench, peer, { name, skeleton }) => {
  const folders = { moorea: bench.export(skeleton, "webgl", "--module", "esm"), peer, rig: dirname(skeleton) };
  const { paths, apart, motion } = await withBrowser({ "": PAGES, ...folders }, async (browser) => {
    const stem = JSON.stringify(`/rig/${basename(skeleton, "_ske.json")}`);
    await browser.open("first-frame.html");
    return browser.evaluate(`import("/first-frame.js").then((page) => page.firstFrame(${stem}))`);
  });
  if (!(apart < motion * MOST_SHARE_OF_MOTION)) {
    throw new Error(`${name}: the pictures differ by ${apart} levels, and the action changes them by ${motion}`);
  }
  const total = (pattern) => paths.filter((path) => pattern.test(path)).reduce((sum, path) => {
    const [, folder, ...rest] = path.split("/");
    return sum + gzippedBytes(join(folders[folder], ...rest));
  }, 0);
  return [
    { code: total(/^\/moorea\/moorea\.js$/), data: total(/^\/moorea\/movie\.js$/) },
    { code: total(/^\/peer\//), data: total(/^\/rig\/.*\.json$/) },
  ];
};

export const measure = async (bench) => {
  const peer = bench.folder(), firstFrames = [], movies = [];
  await bundlePeer(peer);
  for (const rig of bench.rigs) {
    const [ours, theirs] = await weigh(bench, peer, rig);
    const ratio = (theirs.code + theirs.data) / (ours.code + ours.data);
    const sum = ({ code, data }) => `${kilobytes(code)} of code + ${kilobytes(data)}`;
    firstFrames.push({
      work: `Bytes to the first frame of ${rig.name}`,
      ours: sum(ours),
      beside: `PixiJS with DragonBones, ${sum(theirs)}`,
      result: `${ratio.toFixed(1)}× smaller`,
      goal: `${GOAL}×`,
      reached: ratio >= GOAL,
    });
    movies.push({
      work: `Movie data of ${rig.name}`,
      ours: kilobytes(ours.data),
      beside: `DragonBones JSON, ${kilobytes(theirs.data)}`,
      result: `${(ours.data / theirs.data).toFixed(2)}× the size`,
      goal: "no larger",
      reached: ours.data <= theirs.data,
    });
  }
  return [...firstFrames, ...movies];
};
