// Small random DragonBones rigs that use every feature which Moorea imports.

import { Dice, times } from './dice.mjs';
import { randomAction } from './random-action.mjs';

const REGIONS = times(6, (index) => `parts/region ${index}`);
const ACTIONS = ['idle', 'walk', 'jump'];
/** Every armature has this one. */
const COMMON_ACTION = 'jump';
/** The armature to open, and those nested in it. Each may hold only later ones. */
export const ARMATURES = ['top', 'child', 'grandchild'];

function randomAtlas(dice, names, page) {
  const region = (name, index) => ({
    name, x: index * 40, y: 0, width: dice.whole(4, 40), height: dice.whole(4, 40),
    ...dice.maybe(0.3, { rotated: true }),
    ...dice.maybe(0.4, { frameX: -dice.whole(0, 5), frameY: -dice.whole(0, 5), frameWidth: dice.pick([0, 50]), frameHeight: 47 }),
  });
  return { imagePath: `rig_tex_${page}.png`, ...dice.maybe(0.3, { scale: dice.pick([0.5, 2]) }), SubTexture: names.map(region) };
}

function transform(dice) {
  const angle = dice.number(-270, 270), skew = dice.chance(0.25) ? dice.number(-30, 30) : 0;
  const size = () => dice.number(0.6, 1.4) * (dice.chance(0.25) ? -1 : 1);
  return {
    x: dice.number(-60, 60), y: dice.number(-60, 60),
    ...(dice.chance(0.8) ? { skX: angle + skew, skY: angle } : { rotate: angle, skew }),
    ...dice.maybe(0.5, { scX: size(), scY: size() }),
  };
}

function matrix(dice) {
  const angle = dice.number(-3, 3), [x, y] = times(2, () => dice.number(0.7, 1.3));
  return [x * Math.cos(angle), x * Math.sin(angle), -y * Math.sin(angle), y * Math.cos(angle), dice.number(-40, 40), dice.number(-40, 40)];
}

function randomBones(dice, fades) {
  const off = () => dice.pick([false, 0, '0', 'false']);
  return times(dice.whole(2, 7), (index) => ({
    name: `b${index}`, length: dice.whole(10, 70), transform: transform(dice),
    ...(index > 0 && dice.chance(0.9) && { parent: `b${dice.whole(Math.max(0, index - 2), index - 1)}` }),
    ...dice.maybe(0.15, { inheritRotation: off() }), ...dice.maybe(0.2, { inheritScale: off() }),
    ...dice.maybe(0.2, { inheritReflection: off() }), ...dice.maybe(0.05, { inheritTranslation: off() }),
    ...(fades && dice.maybe(0.2, { alpha: dice.number(0.3, 1) })),
  }));
}

/** Adds a target bone for each constraint. Chains may overlap, but none turns the parent of the targets. */
function randomIk(dice, bones) {
  return dice.some(bones.slice(1), 0.3).map(({ name, parent }) => {
    const chain = parent === 'b0' ? 0 : dice.whole(0, 2);
    bones.push({ name: `${name} target`, ...dice.maybe(0.7, { parent: 'b0' }), transform: transform(dice) });
    return {
      name: `${name} ik`, bone: name, target: `${name} target`, chain,
      ...dice.maybe(0.5, { bendPositive: false }), ...dice.maybe(0.4, { weight: dice.number(0, 1) }),
    };
  });
}

function randomMesh(dice, boneCount) {
  const count = dice.whole(3, 6);
  const mesh = {
    type: 'mesh', vertices: times(2 * count, () => dice.number(-50, 50)), uvs: times(2 * count, () => dice.number(0, 1)),
    triangles: times(count - 2, (index) => [0, index + 1, index + 2]).flat(),
  };
  if (dice.chance(0.5)) return mesh;
  const bound = dice.shuffled(times(boneCount, (index) => index)).slice(0, 3);
  // Every bone moves the first triangle: a .dbbin says no more about a bone than its vertices do.
  const influences = (vertex) => dice.shuffled(bound).slice(0, vertex < 3 ? 3 : dice.whole(1, 3)).map((bone) => [bone, dice.number(0.1, 0.6)]);
  const weights = times(count, influences).flatMap((list) => [list.length, ...list.flat()]);
  return { ...mesh, weights, slotPose: matrix(dice), bonePose: bound.flatMap((bone) => [bone, ...matrix(dice)]) };
}

function randomDisplay(dice, name, { boneCount, nested, meshes, deep }) {
  const placed = dice.maybe(0.8, { transform: transform(dice) }), path = dice.pick(REGIONS);
  if (nested.length > 0 && dice.chance(0.25)) {
    const actions = dice.maybe(deep ? 0 : 0.3, { actions: [{ gotoAndPlay: COMMON_ACTION }] });
    return { type: dice.pick(['armature', 1]), name: dice.pick(nested), ...placed, ...actions };
  }
  if (meshes.length > 0 && dice.chance(0.15)) {
    // Once a list: the runtime deforms only the first display with a shape.
    const [source] = meshes.splice(dice.whole(0, meshes.length - 1), 1);
    return { type: 'mesh', name, path, share: source.name, ...placed, ...dice.maybe(0.3, { inheritDeform: false }) };
  }
  if (dice.chance(0.3)) return { name, path, ...randomMesh(dice, boneCount), ...placed };
  if (dice.chance(0.1)) return { type: 'boundingBox', subType: 'polygon', name, vertices: [0, 0, 9, 0, 0, 9], ...placed };
  const pivot = dice.maybe(0.3, { pivot: { x: dice.number(0, 1), ...dice.maybe(0.7, { y: dice.number(0, 1) }) } });
  return { ...dice.pick([{ name, path }, { name: path }]), ...placed, ...pivot };
}

/** The default skin, one that replaces some of its slots, and the meshes of both. */
function randomSkins(dice, slots, boneCount, { nested, deep, jumps }) {
  const meshes = [], room = new Map();
  const fill = (skin) => ({ name: slot }) => {
    const parts = {
      boneCount, deep, nested: skin && jumps ? [] : nested,
      meshes: meshes.filter((mesh) => mesh.skin === '' && (mesh.slot === slot || skin === '')),
    };
    const display = times(dice.whole(1, room.get(slot) ?? 3), (index) => randomDisplay(dice, `${skin}${slot}-${index}`, parts));
    for (const { name, uvs } of display) if (uvs) meshes.push({ skin, slot, name, numbers: uvs.length });
    // Moorea would restart an armature whose index goes past the end of this list but not of the other skin's.
    if (nested.includes(display.at(-1).name)) room.set(slot, display.length);
    return { name: slot, display };
  };
  const plain = { name: '', slot: dice.some(slots, 0.95).map(fill('')) };
  return { skin: [plain, { name: 'outfit', slot: dice.some(slots, 0.5).map(fill('outfit')) }], meshes };
}

function randomSlot(dice, name, bones, { version, fades, deep }) {
  return {
    name, parent: dice.pick(bones).name,
    ...dice.maybe(0.3, { displayIndex: dice.whole(-1, 3) }),
    ...dice.maybe(0.3, { blendMode: dice.pick(['add', 'multiply', 'screen', 1, 10, 12]) }),
    ...dice.maybe(0.3, { color: { aM: dice.whole(30, 100), gM: dice.whole(0, 100) } }),
    ...(version === '4.5' && !deep && dice.maybe(0.2, { actions: [{ gotoAndPlay: COMMON_ACTION }] })),
    ...(version === '5.6' && dice.maybe(0.2, { zIndex: dice.whole(-2, 2) })),
    ...(fades && dice.maybe(0.2, { alpha: dice.number(0.3, 1) })),
  };
}

/**
 * The runtime notices a key only when it next steps, and keeps the state of an armature that it hides. Neither
 * shows one level down, so those rigs are free. In a deep rig all clocks tick together, and the middle one stays.
 */
function randomArmature(dice, name, depth, { version, shortest, deep, jumps }) {
  // Bone and slot alpha reach a nested armature twice over in the oracle, so an armature has one or the other.
  const fades = version === '5.6' && depth === 0 && dice.chance(0.4);
  const nested = fades || (depth > 0 && !deep) ? [] : ARMATURES.slice(depth + 1, deep ? depth + 2 : undefined);
  const bones = randomBones(dice, fades), ik = randomIk(dice, bones);
  // Slots often carry the name of a bone.
  const slot = times(dice.whole(1, 5 - depth), (index) => randomSlot(dice, dice.pick(['b', 's']) + index, bones, { version, fades, deep }));
  const { skin, meshes } = randomSkins(dice, slot, bones.length, { nested, deep, jumps });
  const names = depth === 0 || deep ? ACTIONS : dice.shuffled(ACTIONS).filter((action) => action === COMMON_ACTION || dice.chance(0.6));
  const parts = {
    version, shortest, fades, deep, bones, ik, meshes, isTop: depth === 0, jumps: jumps && depth > 0, actions: ACTIONS,
    slots: slot,
  };
  // The runtime applies the first keys of the middle armature's default action before the top one replaces it.
  const switchedSlots = (action) => (deep && (depth === 0 || action === ACTIONS[0]) ? [] : slot);
  return {
    name, type: dice.pick(['Armature', 'MovieClip']), ...(!deep && dice.maybe(0.5, { frameRate: dice.pick([12, 24, 30]) })),
    bone: dice.chance(0.3) ? dice.shuffled(bones) : bones, ik, slot, skin,
    animation: names.map((action) => randomAction(dice, action, { ...parts, switchedSlots: switchedSlots(action) })),
    ...dice.maybe(deep ? 0 : 0.5, { defaultActions: [{ gotoAndPlay: dice.pick(names) }] }),
  };
}

/** @param {number} seed @param {number} shortest The fewest frames that an action has. */
export function randomRig(seed, shortest) {
  const dice = new Dice(seed), version = ['4.5', '5.5', '5.6'][seed % 3];
  const armature = ARMATURES.map((name, depth) => randomArmature(dice, name, depth, { version, shortest, deep: seed % 4 === 3, jumps: seed % 4 === 1 }));
  return {
    skeleton: { name: 'rig', version, frameRate: 24, armature },
    atlases: [REGIONS.slice(0, 4), REGIONS.slice(4)].map((names, page) => randomAtlas(dice, names, page)),
  };
}
