// What the DragonBones runtime draws for an armature, in the shape that `moorea pose` prints.
// The runtime does all parsing, tweening, bone and IK work. This module only stands in for the
// renderer: it reads each slot's state and places its points.

import { readFileSync } from 'node:fs';
import * as db from 'pixi-dragonbones-runtime';

console.info = () => {}; // The runtime greets on standard output.

// ---- A renderer that renders nothing ----------------------------------------

const nothing = () => {};
class Texture extends db.TextureData { static toString() { return 'Texture'; } }
class Atlas extends db.TextureAtlasData {
  static toString() { return 'Atlas'; }
  createTexture() { return new Texture(); }
}
export class Slot extends db.Slot { static toString() { return 'Slot'; } }
for (const hook of `initDisplay disposeDisplay onUpdateDisplay addDisplay replaceDisplay removeDisplay updateZOrder
  updateVisible updateBlendMode updateColor updateFrame updateMesh updateTransform identityTransform`.split(/\s+/)) {
  Slot.prototype[`_${hook}`] = nothing;
}
const stage = () => ({
  dbInit: nothing, dbClear: nothing, dbUpdate: nothing, dispatchDBEvent: nothing, hasDBEventListener: () => false,
});
export class Factory extends db.BaseFactory {
  constructor() { super(); this._dragonBones = new db.DragonBones(stage()); }
  _buildTextureAtlasData(atlas) { return atlas ?? db.BaseObject.borrowObject(Atlas); }
  _buildArmature(source) {
    const armature = db.BaseObject.borrowObject(db.Armature), proxy = stage();
    armature.init(source.armature, proxy, proxy, this._dragonBones);
    return armature;
  }
  _buildSlot(_source, slotData, armature) {
    const slot = db.BaseObject.borrowObject(Slot);
    slot.init(slotData, armature, {}, {}); // Stand-ins for a sprite and a mesh.
    return slot;
  }
}

// ---- Four corrections to runtime 5.7 ---------------------------------------

/** Runs `extra` after a method of the runtime. */
function after(type, method, extra) {
  const original = type.prototype[method];
  type.prototype[method] = function (...args) {
    const result = original.apply(this, args);
    return extra.call(this, result, ...args) ?? result;
  };
}

/** Until this is called, the runtime is the one that games run. */
export function correctRuntime() {
  // IK keys: 5.7 ignores keys that do not tween and never tweens the weight; 5.6 did both.
  after(db.IKConstraintTimelineState, '_onUpdateFrame', function () {
    if (!this._timelineData) return;
    this.target._bendPositive = (this._isTween ? this._currentA : this._resultA) > 0;
    this.target._weight = this._resultB;
  });
  // Bones that nothing else moves are solved from their last solution, so a partial weight creeps up to 1.
  const { update } = db.IKConstraint.prototype;
  db.IKConstraint.prototype.update = function () {
    this.invalidUpdate();
    update.call(this);
  };
  // Deform state is filed under the mesh's name, so slots whose meshes share a name corrupt each other.
  const { getBlendState } = db.Animation.prototype;
  db.Animation.prototype.getBlendState = function (kind, name, target) {
    return getBlendState.call(this, kind, `${target.name}/${name}`, target);
  };
  // A shared mesh is looked up under an empty slot name and so is never found.
  after(db.SkinData, 'getDisplay', function (_found, slotName, name) {
    if (slotName === '') return Object.values(this.displays).flat().find((display) => display?.name === name);
  });
}

// ---- Reading what is drawn --------------------------------------------------

const BLENDS = ['normal', 'add', 'alpha', 'darken', 'difference', 'erase', 'hardlight', 'invert',
  'layer', 'lighten', 'multiply', 'overlay', 'screen', 'subtract'];
const apply = (m, [x, y]) => [m.a * x + m.c * y + m.tx, m.b * x + m.d * y + m.ty];
const round = (value, steps) => Math.round(value * steps) / steps;
const unit = (value) => round(Math.min(1, Math.max(0, value)), 1000);

/** Corners of the upright, trimmed region. The slot's pivot already includes the trim offset. */
function imagePoints(slot) {
  const { region, rotated, parent: { scale } } = slot._textureData;
  const w = scale * (rotated ? region.height : region.width), h = scale * (rotated ? region.width : region.height);
  return [[0, 0], [w, 0], [w, h], [0, h]]
    .map(([x, y]) => apply(slot.globalTransformMatrix, [x - slot._pivotX, y - slot._pivotY]));
}

/** Mesh vertices, from the packed arrays the runtime's parsers fill. */
function meshPoints(slot) {
  const { data: { intArray: ints, floatArray: floats }, offset, weight, inheritDeform } = slot._geometryData;
  const deform = inheritDeform ? slot._displayFrame.deformVertices : [];
  let f = ints[weight ? weight.offset + 1 : offset + 2] & 0xffff; // Offsets are unsigned 16-bit.
  let i = weight ? weight.offset + 2 + weight.bones.length : 0, d = 0;
  const next = () => [floats[f++] + (deform[d++] ?? 0), floats[f++] + (deform[d++] ?? 0)];
  return Array.from({ length: ints[offset] }, () => {
    if (!weight) {
      const point = next();
      const onSurface = slot.parent instanceof db.Surface;
      return apply(onSurface ? slot.parent._getGlobalTransformMatrix(...point) : slot.globalTransformMatrix, point);
    }
    const sum = [0, 0]; // Each influence stores a weight and the vertex in that bone's space.
    for (let influences = ints[i++]; influences > 0; influences--) {
      const bone = slot._geometryBones[ints[i++]], share = floats[f++];
      apply(bone.globalTransformMatrix, next()).forEach((value, axis) => { sum[axis] += value * share; });
    }
    return sum;
  });
}

const TOP = { path: '', place: (point) => point, colour: [1, 1, 1, 1], blend: 0 };

/** Everything an armature draws, back to front. `outer` is what a nested armature inherits. */
export function drawn(armature, verticesOf = meshPoints, outer = TOP) {
  return armature.getSlots().flatMap((slot) => {
    const c = slot._colorTransform, layer = outer.path + slot.name, blend = slot._blendMode || outer.blend;
    const colour = [c.alphaMultiplier * slot._globalAlpha, c.redMultiplier, c.greenMultiplier, c.blueMultiplier]
      .map((value, channel) => value * outer.colour[channel]);
    if (slot.childArmature) {
      const place = (point) => outer.place(apply(slot.globalTransformMatrix, point));
      return drawn(slot.childArmature, verticesOf, { path: `${layer}/`, place, colour, blend });
    }
    const [alpha, ...tint] = colour.map(unit);
    if (!slot.display || !slot._textureData || alpha === 0) return [];
    const points = (slot._geometryData ? verticesOf(slot) : imagePoints(slot)).flatMap(outer.place);
    return {
      layer, image: slot._textureData.name, alpha,
      ...(tint.some((value) => value !== 1) && { tint }),
      ...(blend && { blend: BLENDS[blend] }),
      points: points.map((value) => round(value, 100)),
    };
  });
}

// ---- Playing ----------------------------------------------------------------

/** A .dbbin file, plain JSON, or JSON wrapped in a script (`var skeletonData = {...};`). */
export function load(path) {
  const bytes = readFileSync(path);
  if (bytes.toString('latin1', 0, 4) === 'DBDT') return new Uint8Array(bytes).buffer;
  const text = bytes.toString();
  return JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
}

/** The runtime's own model of a skeleton. */
export const parse = (skeleton) => new Factory().parseDragonBonesData(skeleton, 'rig');

function everyFrame(factory, rig, skin, action) {
  const world = factory._dragonBones, { frameCount: frames, scale } = rig.getAnimation(action);
  const armature = factory.buildArmature(rig.name, 'rig', skin), samples = {};
  world.clock.add(armature);
  armature.animation.play(action);
  for (let frame = 0; frame < Math.max(1, frames); frame++) {
    if (frame > 0) world.advanceTime(scale / rig.frameRate); // `scale` stretches an action in time.
    // Tiny ticks keep the clock just past the frame boundary, so a key at frame N is in force at
    // sample N, and let nested armatures, which react one tick late per level, catch up.
    for (let tick = 0; tick < 6; tick++) world.advanceTime(1e-11);
    samples[frame] = drawn(armature);
  }
  armature.clock = null;
  return { frames, samples };
}

/** Every whole frame of every action of one armature. */
export function poses(skeleton, atlases, armature, skin) {
  const factory = new Factory(), data = factory.parseDragonBonesData(skeleton, 'rig');
  for (const atlas of atlases) factory.parseTextureAtlasData(atlas, null, 'rig');
  const rig = data.getArmature(armature);

  // Cross-fades and jumps to another action belong to a game, not to an action's poses.
  for (const { animations } of Object.values(data.armatures)) {
    for (const animation of Object.values(animations)) animation.fadeInTime = 0;
  }
  const PLAY = 0, EVENT = 10;
  for (const action of rig.actions) if (action.type === PLAY && !action.slot && !action.bone) action.type = EVENT;

  const actions = rig.animationNames.map((name) => [name, everyFrame(factory, rig, skin, name)]);
  return { fps: rig.frameRate, actions: Object.fromEntries(actions) };
}
