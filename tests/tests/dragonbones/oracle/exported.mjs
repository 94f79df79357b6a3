// Plays exported rigs and prints how far each is from Moorea: node exported.mjs CASES.json
// A case has a `label`, a `skeleton`, its `atlases`, a `skin`, and the file of `moorea pose` that is `expected`.
// Each is played by the runtime as games get it, and then with the oracle's corrections.

import { correctRuntime, load, poses } from './runtime.mjs';

console.warn = () => {}; // Rigs may ask nested armatures for actions that they lack.

/** Colours are whole percents at each level of nesting. */
const COLOUR_TOLERANCE = 0.011;
const FAINTEST = 0.01;

/** A name that repeats gets a number after it. */
const isCalled = (found, name) => {
  const names = name.split('/');
  return found.split('/').every((part, level) => part === names[level] || part.replace(/ \d+$/, '') === (names[level] || 'unnamed'));
};

const pairs = (points) => Array.from({ length: points.length / 2 }, (_, index) => points.slice(2 * index, 2 * index + 2));
const distance = ([ax, ay], [bx, by]) => Math.hypot(ax - bx, ay - by);

function compareItem(found, expected) {
  for (const field of ['image', 'blend']) {
    if (found[field] !== expected[field]) throw new Error(`${expected.layer}: ${field} is ${found[field]}, not ${expected[field]}`);
  }
  const [ours, theirs] = [found, expected].map(({ alpha, tint }) => [alpha, ...(tint ?? [1, 1, 1])]);
  if (ours.some((value, channel) => Math.abs(value - theirs[channel]) > COLOUR_TOLERANCE)) {
    throw new Error(`${expected.layer}: alpha and tint are ${ours}, not ${theirs}`);
  }
  if (found.points.length !== expected.points.length) throw new Error(`${expected.layer}: the count of points differs`);
  const goals = pairs(expected.points);
  const pixels = Math.max(...pairs(found.points).map((point, index) => distance(point, goals[index])));
  if (!Number.isNaN(pixels)) return pixels;
  // Under a bone at scale 0 the runtime's IK divides by zero. Neither side then paints anything.
  if (goals.every((goal) => distance(goal, goals[0]) === 0)) return 0;
  throw new Error(`${expected.layer}: its points are not numbers`);
}

/** A part within the tolerance of nothing may be in one list alone. */
function compareFrame(found, expected) {
  const ours = found.filter((item) => item.alpha > FAINTEST || expected.some((other) => isCalled(item.layer, other.layer)));
  const theirs = expected.filter((item) => item.alpha > FAINTEST || found.some((other) => isCalled(other.layer, item.layer)));
  if (ours.length !== theirs.length || ours.some((item, index) => !isCalled(item.layer, theirs[index].layer))) {
    throw new Error(`it draws ${ours.map((item) => item.layer)}, not ${theirs.map((item) => item.layer)}`);
  }
  return ours.map((item, index) => ({ layer: item.layer, pixels: compareItem(item, theirs[index]) }));
}

function compare({ skeleton, atlases, skin, expected }) {
  const data = load(skeleton), played = poses(data, atlases.map(load), data.armature[0].name, skin);
  const worst = { pixels: 0, place: '', parts: 0 };
  for (const [name, { frames, samples }] of Object.entries(load(expected).actions)) {
    if (played.actions[name]?.frames !== frames) return { fault: `${name} has not ${frames} frames` };
    for (const [frame, items] of Object.entries(samples)) {
      try {
        for (const { layer, pixels } of compareFrame(played.actions[name].samples[frame], items)) {
          worst.parts++;
          if (pixels > worst.pixels) Object.assign(worst, { pixels, place: `${layer} in ${name} at ${frame}` });
        }
      } catch (error) {
        return { fault: `${name} at ${frame}: ${error.message}` };
      }
    }
  }
  return worst;
}

const { cases } = load(process.argv[2]);
const shipped = cases.map(compare);
correctRuntime();
console.log(JSON.stringify(cases.map((each, index) => ({ label: each.label, shipped: shipped[index], corrected: compare(each) }))));
