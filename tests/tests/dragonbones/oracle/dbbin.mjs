// Writes a skeleton as a .dbbin. The runtime's JSON parser fills the very arrays that the format
// stores, so only the header, which points into them, is made here.

import { parse } from './runtime.mjs';

const byTarget = (lists) => Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, list.flatMap(({ type, offset }) => [type, offset])]));

const actionHeader = (action) => ({
  name: action.name, duration: action.frameCount, playTimes: action.playTimes, scale: action.scale,
  offset: [action.frameIntOffset, action.frameFloatOffset, action.frameOffset],
  action: action.actionTimeline?.offset, zOrder: action.zOrderTimeline?.offset,
  bone: byTarget(action.boneTimelines), slot: byTarget(action.slotTimelines), constraint: byTarget(action.constraintTimelines),
});

/** A mesh's header. The parser keeps the link to the weights outside the arrays, so it is put in. */
function meshHeader(source, { geometry: { offset, weight } }, boneNames, ints) {
  if (weight) {
    ints[offset + 3] = weight.offset;
    ints.set([weight.bones.length], weight.offset);
    ints.set(weight.bones.map(({ name }) => boneNames.indexOf(name)), weight.offset + 2);
  }
  const { type, name, path, transform } = source;
  return { type, name, path, transform, offset };
}

function armatureHeader(source, data) {
  const armature = data.getArmature(source.name), boneNames = source.bone.map(({ name }) => name);
  const skin = source.skin.map(({ name, slot }) => ({
    name,
    slot: slot.map((entry) => ({
      name: entry.name,
      display: entry.display.map((display, index) => (display.uvs
        ? meshHeader(display, armature.getSkin(name || 'default').displays[entry.name][index], boneNames, data.intArray) : display)),
    })),
  }));
  const actions = armature.actions.map(({ type, name, bone, slot }) => ({ type, name, bone: bone?.name, slot: slot?.name }));
  return { ...source, skin, actions, animation: Object.values(armature.animations).map(actionHeader) };
}

/** @param {object} skeleton */
export function toDbbin(skeleton) {
  const data = parse(skeleton), armature = skeleton.armature.map((source) => armatureHeader(source, data));
  const arrays = ['int', 'float', 'frameInt', 'frameFloat', 'frame', 'timeline', 'color'].map((name) => data[`${name}Array`]);
  const offset = arrays.flatMap((array) => [array.byteOffset, array.byteLength]);
  const text = JSON.stringify({ ...skeleton, armature, offset });
  const header = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
  const start = Buffer.from('DBDT\0\0\0\x02\0\0\0\0', 'latin1');
  start.writeUInt32LE(header.length, 8);
  return Buffer.concat([start, header, Buffer.from(data.binary)]);
}
