// Writes random rigs with their poses: node cases.mjs FOLDER json|dbbin FIRST_SEED COUNT
// FOLDER/SEED gets rig_ske.json or rig_ske.dbbin, its atlases, and SKIN.poses for each skin.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toDbbin } from './dbbin.mjs';
import { ARMATURES, randomRig } from './random-rig.mjs';
import { correctRuntime, load, poses } from './runtime.mjs';

correctRuntime();
const [root, format, first, count] = process.argv.slice(2);
console.warn = () => {}; // The rigs ask nested armatures for actions that they lack, on purpose.
// The runtime leaves holes in its arrays for keys past an action's end, so a .dbbin must have room for all.
const shortest = format === 'dbbin' ? 24 : 0;

for (let seed = Number(first); seed < Number(first) + Number(count); seed++) {
  const { skeleton, atlases } = JSON.parse(JSON.stringify(randomRig(seed, shortest)));
  const folder = join(root, String(seed)), file = join(folder, `rig_ske.${format}`);
  const write = (name, value) => writeFileSync(join(folder, name), JSON.stringify(value));
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, format === 'dbbin' ? toDbbin(skeleton) : JSON.stringify(skeleton));
  atlases.forEach((atlas, page) => write(`rig_tex_${page}.json`, atlas));
  for (const skin of ['default', 'outfit']) write(`${skin}.poses`, poses(load(file), atlases, ARMATURES[0], skin));
}
