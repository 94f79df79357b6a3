//! Versions 2.3 and 3.0: slots live in the skins, one timeline moves a bone and its slot, and transforms may be
//! in the armature's space.

use std::collections::{BTreeMap, HashSet};

use glam::DVec2;

use super::action::{Target, kind};
use super::cues::Owner;
use super::keys::{self, KeyList};
use super::{Reader, values};
use crate::doc::{Ease, Transform, wrap_degrees};
use crate::dragonbones::angles::Winding;
use crate::dragonbones::node::{Node, Result};
use crate::dragonbones::rig::{Action, Bone, Colour};
use crate::dragonbones::timeline::{Key, Timeline};

#[derive(Clone)]
struct Frame {
    transform: Transform,
    turns: f64,
    display: i32,
    hidden: bool,
    colour: Colour,
    z: f64,
}

pub fn has_slots_in_skins(armature: Node) -> Result<bool> {
    Ok(skin_slots(armature)?.iter().flatten().any(|slot| slot.has("parent")))
}

fn skin_slots(armature: Node) -> Result<Vec<Vec<Node>>> {
    armature.items("skin")?.map(|skin| Ok(skin.items("slot")?.collect())).collect()
}

/// The slots of all skins, each once, from back to front.
pub fn slots(armature: Node) -> Result<Vec<Node>> {
    let (mut seen, mut slots) = (HashSet::new(), Vec::new());
    for slot in skin_slots(armature)?.into_iter().flatten() {
        if seen.insert(slot.text("name")?) {
            slots.push((slot.number("z", 0.0)?, slot));
        }
    }
    slots.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(slots.into_iter().map(|(_, slot)| slot).collect())
}

pub fn make_bones_local(bones: &mut [Bone]) {
    let local: Vec<_> = bones.iter().map(|bone| local_setup(bone, bones)).collect();
    bones.iter_mut().zip(local).for_each(|(bone, transform)| bone.transform = transform);
}

fn local_setup(bone: &Bone, bones: &[Bone]) -> Transform {
    bone.parent
        .and_then(|parent| bones.get(parent))
        .map_or(bone.transform, |parent| within(bone.transform, parent.transform))
}

/// Scale is not inherited, so it stays as it is.
fn within(child: Transform, parent: Transform) -> Transform {
    let position = parent.matrix().inverse().transform_point2(child.position);
    let position = if position.is_finite() { position } else { DVec2::ZERO };
    Transform { position, rotation: child.rotation - parent.rotation, ..child }
}

impl Reader<'_> {
    /// With `is_global`, the bones must still be in the armature's space.
    pub(super) fn legacy_keys(&mut self, node: Node, is_global: bool, action: &mut Action) -> Result<()> {
        self.action_cues(node, action)?;
        let easing = node.flag("autoTween", true)?.then_some(node.number("tweenEasing", 0.0)?);
        let mut by_bone = BTreeMap::new();
        for timeline in node.items("timeline")? {
            let name = timeline.text("name")?;
            let slot = self.names.slots.get(&name).copied();
            let moves_slot_alone = slot.is_some() && !self.names.bones.contains_key(&name);
            let target = if moves_slot_alone { None } else { self.target(kind::BONE_ALL, &name, action) };
            let bone = if let Some(Target::Bone(bone)) = target { Some(bone) } else { None };
            let list = KeyList::place(timeline, "frame", action.frames)?;
            self.list_cues(&list, Owner { bone, slot }, action)?;
            let frames = frames(&list, values::pair(timeline, ["pX", "pY"], 0.0)?, easing)?;
            if let Some(slot) = slot {
                self.legacy_slot(slot, &frames, action);
            }
            by_bone.extend(bone.map(|bone| (bone, frames)));
        }
        for (&bone, frames) in &by_bone {
            let offsets =
                if is_global { self.offsets_from_global(bone, frames, &by_bone, action) } else { frames.clone() };
            let keys = action.bones.entry(bone).or_default();
            keys.set_combined(&continuous(&offsets));
            keys.unwinds = false;
        }
        // A slot that an action does not mention is not on its stage.
        for slot in 0..self.armature.slots.len() {
            let keys = &mut action.slots.entry(slot).or_default().display.keys;
            if keys.is_empty() {
                keys.push(Key { frame: 0.0, value: -1, ease: Ease::Hold });
            }
        }
        Ok(())
    }

    fn legacy_slot(&mut self, slot: usize, frames: &Timeline<Frame>, action: &mut Action) {
        let keys = action.slots.entry(slot).or_default();
        keys.display = frames.map(|frame| if frame.hidden { -1 } else { frame.display });
        keys.colour = frames.map(|frame| frame.colour);
        let mut depths = frames.keys.iter().filter(|key| key.value.display >= 0).map(|key| key.value.z);
        if depths.next().is_some_and(|first| depths.any(|z| z != first)) {
            let name = self.slot_name(slot);
            self.warn(format!(
                "slot \"{name}\" has keys for its depth, which are ignored, as they are since DragonBones 4"
            ));
        }
    }

    fn offsets_from_global(
        &self,
        bone: usize,
        frames: &Timeline<Frame>,
        by_bone: &BTreeMap<usize, Timeline<Frame>>,
        action: &Action,
    ) -> Timeline<Frame> {
        let (bones, mut offsets) = (&self.armature.bones, frames.clone());
        let Some(bone) = bones.get(bone) else { return offsets };
        let setup = local_setup(bone, bones);
        let parent_at = |frame: f64| {
            let keyed = by_bone.get(&bone.parent?).and_then(|parent| sample(parent, frame, action));
            keyed.or(Some(bones.get(bone.parent?)?.transform))
        };
        for key in &mut offsets.keys {
            let global = key.value.transform;
            let local = parent_at(key.frame).map_or(global, |parent| within(global, parent));
            key.value.transform = Transform {
                position: local.position - setup.position,
                rotation: local.rotation - setup.rotation,
                skew: local.skew - setup.skew,
                scale: DVec2::select(setup.scale.cmpeq(DVec2::ZERO), DVec2::ONE, local.scale / setup.scale),
            };
        }
        offsets
    }
}

fn frames(list: &KeyList, pivot: DVec2, easing: Option<f64>) -> Result<Timeline<Frame>> {
    let mut frames = list.read_with(|key| keys::ease(key, easing), |key| frame(key, pivot))?;
    // Nothing tweens toward a blank key.
    let mut next_is_blank = false;
    for key in frames.keys.iter_mut().rev() {
        if std::mem::replace(&mut next_is_blank, key.value.display < 0) {
            key.ease = Ease::Hold;
        }
    }
    Ok(frames)
}

fn frame(key: Node, timeline_pivot: DVec2) -> Result<Frame> {
    let mut transform = values::written_transform(key)?;
    let pivot = key.field("transform").map(|node| values::pair(node, ["pX", "pY"], 0.0)).transpose()?;
    transform.position = transform.matrix().transform_point2(timeline_pivot + pivot.unwrap_or_default());
    Ok(Frame {
        transform,
        turns: key.number("tweenRotate", 0.0)?,
        display: key.number("displayIndex", 0.0)? as i32,
        hidden: key.flag("hide", false)?,
        colour: values::colour(key, &["colorTransform", "color"])?,
        z: key.number("z", 0.0)?,
    })
}

/// The transforms, with each angle following on from the one before.
fn continuous(frames: &Timeline<Frame>) -> Timeline<Transform> {
    let (mut rotation, mut skew) = (Winding::default(), Winding::default());
    frames.map(|Frame { transform, turns, .. }| Transform {
        rotation: rotation.follow_wrapped(transform.rotation, *turns),
        skew: skew.follow_wrapped(transform.skew, 0.0),
        ..*transform
    })
}

/// Where a timeline has its bone at `frame` of its own clock.
fn sample(frames: &Timeline<Frame>, frame: f64, action: &Action) -> Option<Transform> {
    let index = frames.keys.partition_point(|key| key.frame <= frame).checked_sub(1)?;
    let (key, next) = (frames.keys.get(index)?, frames.keys.get(index + 1));
    let end = next.map_or(action.frames.into(), |next| next.frame);
    let (from, to) = (key.value.transform, next.or(frames.keys.first())?.value.transform);
    let progress = if end > key.frame { key.ease.progress((frame - key.frame) / (end - key.frame)) } else { 0.0 };
    Some(Transform {
        position: from.position.lerp(to.position, progress),
        rotation: from.rotation + wrap_degrees(to.rotation - from.rotation) * progress,
        skew: from.skew + wrap_degrees(to.skew - from.skew) * progress,
        scale: from.scale.lerp(to.scale, progress),
    })
}
