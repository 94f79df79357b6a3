// A random action, in the layout of data version 4.5, 5.5 or 5.6.

import { times } from './dice.mjs';

function curve(dice, overshoot) {
  const control = (low, high) => [dice.number(low, high), dice.number(-overshoot, 1 + overshoot)];
  if (dice.chance(0.6)) return [...control(0, 1), ...control(0, 1)];
  return [
    ...control(0, 0.2), ...control(0.1, 0.3), 0.35, dice.number(0, 1),
    ...control(0.35, 0.5), ...control(0.5, 0.7), 0.7, 0.6,
    ...control(0.7, 0.9), ...control(0.8, 1),
  ];
}

const tween = (dice, overshoot) => dice.pick([
  {}, { tweenEasing: null }, { tweenEasing: 0 }, { tweenEasing: 0 }, { tweenEasing: dice.number(-1, 2) },
  { curve: curve(dice, overshoot) }, { curve: curve(dice, overshoot), tweenEasing: 0 },
]);

/** Makes the values of keys, and lists of keys that may stop short of the action's end or run past it. */
class Keys {
  constructor(dice, length, playable) { Object.assign(this, { dice, length, playable }); }

  list(value, overshoot = 0) {
    let next = 0;
    return times(this.dice.whole(1, 4), () => {
      const timing = this.dice.maybe(0.9, { duration: this.dice.whole(0, 6) });
      next += Math.max(1, timing.duration ?? 1);
      // Tweening toward a key past the end, the runtime reads whatever lies next in its arrays.
      return { ...timing, ...(next <= this.length && tween(this.dice, overshoot)), ...value.call(this, this.dice) };
    });
  }

  /** A list in which curves overshoot. */
  motion(value) { return this.list(value, 0.3); }

  play() { return this.playable.length > 0 && this.dice.maybe(0.25, { actions: [{ gotoAndPlay: this.dice.pick(this.playable) }] }); }
}

const size = (dice) => dice.number(0.6, 1.5);
const skew = (dice) => (dice.chance(0.3) ? dice.number(-25, 25) : 0);
const angle = (dice) => (dice.chance(0.2) ? 90 * dice.whole(-4, 4) : dice.number(-300, 300));
const turns = (dice, field) => dice.maybe(0.25, { [field]: dice.whole(-2, 2) });
const colour = (dice) => ({ aM: dice.whole(20, 100), ...dice.maybe(0.5, { rM: dice.whole(0, 100), bM: dice.whole(0, 100) }) });

const move = (dice) => ({ x: dice.number(-30, 30), ...dice.maybe(0.8, { y: dice.number(-30, 30) }) });
const scale = (dice) => ({ x: size(dice), ...dice.maybe(0.8, { y: size(dice) }) });
const rotate = (dice) => ({ rotate: angle(dice), skew: skew(dice), ...turns(dice, 'clockwise') });
const tint = (dice) => dice.maybe(0.8, { value: colour(dice) });
const alpha = (dice) => dice.maybe(0.8, { value: dice.number(0.2, 1) });
const ik = (dice) => ({ ...dice.maybe(0.5, { bendPositive: false }), ...dice.maybe(0.7, { weight: dice.number(0, 10) / 10 }) });
const deform = ({ numbers }) => (dice) => dice.maybe(0.8, {
  offset: dice.whole(0, 3), vertices: times(dice.whole(1, numbers - 3), () => dice.number(-15, 15)),
});

function wholeBone(dice) {
  const skY = angle(dice), scaled = dice.maybe(0.4, { scX: size(dice), scY: size(dice) });
  return { transform: { ...move(dice), skX: skY + skew(dice), skY, ...scaled }, ...turns(dice, 'tweenRotate') };
}

function wholeSlot(dice) {
  return { ...dice.maybe(0.6, { displayIndex: dice.whole(-1, 3) }), ...dice.maybe(0.5, { color: colour(dice) }), ...this.play() };
}

function display(dice) { return { ...dice.maybe(0.8, { value: dice.whole(-1, 3) }), ...this.play() }; }

const drawOrder = (count) => (dice) => {
  const places = dice.shuffled(times(count, (index) => index));
  return { zOrder: dice.some(times(count, (index) => [index, places[index] - index]), 0.4).flat() };
};

/** Odd hundredths, so that no shifted key falls on a sampled frame, where rounding would pick the side. */
const retimed = (dice) => ({
  ...dice.maybe(0.1, { offset: dice.pick([0.13, 0.37, 0.71]) }), ...dice.maybe(0.05, { scale: dice.pick([0.53, 1.37]) }),
});

function namedLists(dice, parts, keys) {
  const combined = parts.version === '4.5', some = (lists) => Object.fromEntries(dice.some(Object.entries(lists), 0.6));
  const bone = () => (combined ? { frame: keys.motion(wholeBone) }
    : some({ translateFrame: keys.motion(move), rotateFrame: keys.motion(rotate), scaleFrame: keys.motion(scale) }));
  const slot = () => (combined ? { frame: keys.list(wholeSlot) } : some({ displayFrame: keys.list(display), colorFrame: keys.list(tint) }));
  return {
    bone: dice.some(parts.bones, 0.6).map(({ name }) => ({ name, ...(parts.isTop && retimed(dice)), ...bone() })),
    slot: dice.some(parts.switchedSlots, 0.5).map(({ name }) => ({ name, ...slot() })),
    ffd: dice.some(parts.meshes, 0.6).map((mesh) => ({ name: mesh.name, slot: mesh.slot, skin: mesh.skin, frame: keys.motion(deform(mesh)) })),
    ik: dice.some(parts.ik, 0.5).map(({ name }) => ({ name, frame: keys.list(ik) })),
  };
}

function typedTimelines(dice, parts, keys) {
  const timelines = (type, targets, value, odds = 0.4) => dice.some(targets, odds).map(({ name }) => ({ name, type, frame: keys.list(value) }));
  // No two slots tie, since the runtime would settle that by their history.
  const depth = (index) => () => ({ value: dice.pick([-10, 10, 20]) + index, tweenEasing: null, curve: undefined });
  return {
    timeline: [
      ...timelines(11, parts.bones, move), ...timelines(13, parts.bones, scale),
      ...timelines(12, parts.bones, () => ({ x: angle(dice), y: skew(dice) })),
      ...(parts.fades ? [...timelines(60, parts.bones, alpha, 0.15), ...timelines(24, parts.slots, alpha, 0.2)] : []),
      ...timelines(20, parts.switchedSlots, () => ({ value: dice.whole(-1, 3) })), ...timelines(21, parts.slots, tint),
      ...parts.slots.flatMap((slot, index) => timelines(23, [slot], depth(index), parts.isTop ? 0.15 : 0)),
      ...timelines(30, parts.ik, () => ({ x: dice.whole(0, 1), y: dice.number(0, 1) })),
    ],
  };
}

/** @param {import('./dice.mjs').Dice} dice @param {string} name @param {object} parts What the armature holds. */
export function randomAction(dice, name, parts) {
  const duration = parts.shortest + (dice.chance(0.05) ? 0 : dice.whole(1, 14));
  const playTimes = dice.pick([0, 0, 0, 1, undefined, parts.isTop ? 2 : 1]);
  const keys = new Keys(dice, duration, parts.isTop || playTimes !== 0 ? parts.actions : []);
  const cue = parts.jumps ? { action: dice.pick(parts.actions) } : { events: [{ name: 'step', ints: [1], strings: ['left'] }] };
  return {
    name, duration, playTimes, ...(!parts.deep && dice.maybe(0.2, { scale: dice.pick([0.5, 2, 3]) })),
    ...(duration > 0 && dice.maybe(0.5, { frame: [{ duration: dice.whole(1, Math.min(duration, 8)) }, cue] })),
    ...dice.maybe(0.3, { zOrder: { frame: keys.list(drawOrder(parts.slots.length)) } }),
    ...(parts.version === '5.6' ? typedTimelines : namedLists)(dice, parts, keys),
  };
}
