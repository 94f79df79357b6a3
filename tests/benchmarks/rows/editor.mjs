// The editor on a project of 500 layers and 100,000 keys. `editor/examples/editor_bench` drives it and checks each step.

import { join } from "node:path";
import { ROOT, median } from "../bench.mjs";

const FRAME_MS = 8, FILE_SECONDS = 1, UNDO_MEGABYTES = 100;
const ROUNDS = 3;

const frameTimes = (frames) => `${median(frames).toFixed(1)} ms a frame, at worst ${Math.max(...frames).toFixed(1)}`;

export const measure = (bench) => {
  const bigProject = () => {
    const file = join(bench.folder(), "crowd.json");
    bench.run("examples/big_project", file);
    return file;
  };
  const run = (work, file) => JSON.parse(bench.run("examples/editor_bench", work, file));
  const rounds = (once) => Array.from({ length: ROUNDS }, once);
  const project = bigProject();

  // Every round draws the same frames. Each frame counts with its median, so the worst is the editor's own.
  const runs = rounds(() => run("frames", project));
  const frameRow = (work, name) => {
    const frames = runs[0][name].map((_, frame) => median(runs.map((figures) => figures[name][frame])));
    return { work, ours: frameTimes(frames), goal: `under ${FRAME_MS} ms`, reached: Math.max(...frames) < FRAME_MS };
  };

  const files = rounds(() => run("files", bigProject()));
  const fileRow = (name) => {
    const seconds = median(files.map((figures) => figures[name]));
    return { work: `Editor: ${name}`, ours: `${seconds.toFixed(2)} s`, goal: `under ${FILE_SECONDS} s`, reached: seconds < FILE_SECONDS };
  };

  const megabytes = run("memory", project).bytes / 1e6;
  const others = { ...run("more", project), "drag every key of the fox": run("small", join(ROOT, "samples/fox/fox.json")).drag };
  for (const [work, frames] of Object.entries(others)) console.error(`Editor, with no goal: ${work}: ${frameTimes(frames)}`);

  return [
    frameRow("Editor, 500 layers and 100,000 keys: scrub", "scrub"),
    frameRow("Editor: drag 1,000 keys of ten layers", "longDrag"),
    frameRow("Editor: drag 1,000 keys spread over all layers", "wideDrag"),
    frameRow("Editor: undo", "undo"),
    fileRow("open"),
    fileRow("save"),
    { work: "Editor: 1,000 undo steps", ours: `${megabytes.toFixed(0)} MB more`, goal: `under ${UNDO_MEGABYTES} MB`, reached: megabytes < UNDO_MEGABYTES },
  ];
};
