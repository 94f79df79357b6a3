//! Actions in JSON, from version 4.0 on.

use std::rc::Rc;

use glam::DVec2;

use super::cues::Owner;
use super::keys::{self, KeyList};
use super::{Reader, setup, skin, values};
use crate::doc::Transform;
use crate::dragonbones::angles::Winding;
use crate::dragonbones::node::{Node, Result};
use crate::dragonbones::rig::{Action, BoneKeys, Deform, Geometry, IkPose};
use crate::dragonbones::timeline::Timeline;
use crate::limits;

/// The numbers of the kinds of timeline, in 5.6 lists and in a .dbbin.
pub mod kind {
    pub const BONE_ALL: u32 = 10;
    pub const TRANSLATE: u32 = 11;
    pub const ROTATE: u32 = 12;
    pub const SCALE: u32 = 13;
    pub const DISPLAY: u32 = 20;
    pub const COLOUR: u32 = 21;
    pub const DEFORM: u32 = 22;
    pub const Z_INDEX: u32 = 23;
    pub const SLOT_ALPHA: u32 = 24;
    pub const IK: u32 = 30;
    pub const BONE_ALPHA: u32 = 60;
}

/// What each slot may cost an action, in numbers: old versions key every slot in every action.
const SLOT_COST: usize = 30;

/// What a timeline moves.
#[derive(Clone, Copy)]
pub enum Target {
    Bone(usize),
    Slot(usize),
    Constraint(usize),
}

impl Reader<'_> {
    pub(super) fn action_header(&mut self, node: Node) -> Result<Action> {
        let name = skin::skin_name(node, "name")?;
        let frames = node.number("duration", 0.0)?;
        if !(0.0..=f64::from(limits::FRAMES)).contains(&frames) {
            return Err(node.fault(format!("the duration is {frames}; it must be from 0 to {}", limits::FRAMES)));
        }
        self.reserve(node, SLOT_COST * self.armature.slots.len())?;
        let mut time_scale = node.number("scale", 1.0)?;
        if !(0.001..=1000.0).contains(&time_scale) {
            self.warn(format!("action \"{name}\" has the time scale {time_scale}; 1 is used"));
            time_scale = 1.0;
        }
        self.names.actions.entry(name.clone()).or_insert(self.armature.actions.len());
        let plays = node.number("playTimes", node.number("loop", 1.0)?)?;
        if plays < 0.0 {
            self.warn(format!("action \"{name}\" has playTimes {plays}; it loops, as in the DragonBones runtime"));
        }
        let (plays, fade_in_seconds) = (plays.max(0.0) as u32, node.number("fadeInTime", 0.0)?);
        Ok(Action { name, frames: frames.ceil() as u32, plays, time_scale, fade_in_seconds, ..Action::default() })
    }

    pub(super) fn json_keys(&mut self, node: Node, action: &mut Action) -> Result<()> {
        self.action_cues(node, action)?;
        if let Some(timeline) = node.field("zOrder") {
            let count = self.armature.slots.len();
            self.reserve(timeline, count * timeline.items("frame")?.count())?;
            action.draw_order = KeyList::place(timeline, "frame", action.frames)?.read(|key| draw_order(key, count))?;
        }
        for timeline in node.items("bone")? {
            if let Some(Target::Bone(bone)) = self.target(kind::BONE_ALL, &timeline.text("name")?, action) {
                self.bone_lists(timeline, bone, action)?;
            }
        }
        for timeline in node.items("slot")? {
            if let Some(Target::Slot(slot)) = self.target(kind::DISPLAY, &timeline.text("name")?, action) {
                self.slot_lists(timeline, slot, action)?;
            }
        }
        for timeline in node.items("ffd")? {
            if let Some(Target::Slot(slot)) = self.target(kind::DEFORM, &timeline.text("slot")?, action) {
                self.deform_list(timeline, slot, action)?;
            }
        }
        for timeline in node.items("ik")? {
            if let Some(Target::Constraint(ik)) = self.target(kind::IK, &timeline.text("name")?, action) {
                action
                    .constraints
                    .insert(ik, KeyList::place(timeline, "frame", action.frames)?.read(setup::ik_pose)?.map(rounded));
            }
        }
        node.items("timeline")?.try_for_each(|timeline| self.typed_list(timeline, action))
    }

    /// Finds what a timeline of that kind and name moves, or warns that it is left out.
    pub(super) fn target(&mut self, kind: u32, name: &str, action: &Action) -> Option<Target> {
        let (found, cause) = match kind {
            kind::BONE_ALL..=kind::SCALE | kind::BONE_ALPHA => {
                (self.names.bones.get(name).copied().map(Target::Bone), "there is no such bone")
            }
            kind::DISPLAY..=kind::SLOT_ALPHA => {
                (self.names.slots.get(name).copied().map(Target::Slot), "there is no such slot")
            }
            kind::IK => (self.names.constraints.get(name).copied().map(Target::Constraint), "there is no such IK"),
            40..=42 => (None, "an action that drives other actions is not supported"),
            50 => (None, "surfaces are not supported"),
            _ => (None, "their type is not supported"),
        };
        if found.is_none() {
            self.warn(format!("the keys of \"{name}\" in action \"{}\" are left out: {cause}", action.name));
        }
        found
    }

    /// The action's own `frame` list, in which a key of duration 0 takes no time.
    pub(super) fn action_cues(&self, node: Node, action: &mut Action) -> Result<()> {
        let mut frame = 0_u32;
        for key in node.items("frame")? {
            if frame <= action.frames {
                action.cues.extend(self.cues(key, frame, Owner::default())?);
            }
            frame = frame.saturating_add(keys::duration(key)?);
        }
        Ok(())
    }

    pub(super) fn list_cues(&self, list: &KeyList, owner: Owner, action: &mut Action) -> Result<()> {
        for key in &list.keys {
            action.cues.extend(self.cues(key.node, key.frame, owner)?);
        }
        Ok(())
    }

    fn bone_lists(&self, timeline: Node, bone: usize, action: &mut Action) -> Result<()> {
        let length = action.frames;
        let list = |field| KeyList::place(timeline, field, length);
        let keys = action.bones.entry(bone).or_default();
        keys.position.override_with(list("translateFrame")?.read(|key| values::pair(key, ["x", "y"], 0.0))?);
        keys.scale.override_with(list("scaleFrame")?.read(|key| values::pair(key, ["x", "y"], 1.0))?);
        let mut winding = Winding::default();
        keys.turn.override_with(list("rotateFrame")?.read(|key| {
            let rotation = winding.follow(key.number("rotate", 0.0)?, key.number("clockwise", 0.0)?);
            Ok(DVec2::new(rotation, key.number("skew", 0.0)?))
        })?);

        let combined = list("frame")?;
        let mut winding = Winding::default();
        let transforms = combined.read(|key| {
            let written = values::written_transform(key)?;
            let rotation = winding.follow_wrapped(written.rotation, key.number("tweenRotate", 0.0)?);
            Ok(Transform { rotation, ..written })
        })?;
        keys.set_combined(&transforms);
        let slot = self.names.slots.get(&timeline.text("name")?).copied();
        self.list_cues(&combined, Owner { bone: Some(bone), slot }, action)
    }

    fn slot_lists(&self, timeline: Node, slot: usize, action: &mut Action) -> Result<()> {
        let list = |field| KeyList::place(timeline, if timeline.has(field) { field } else { "frame" }, action.frames);
        let (displays, colours) = (list("displayFrame")?, list("colorFrame")?);
        let keys = action.slots.entry(slot).or_default();
        keys.display.override_with(displays.read(display_index)?);
        keys.colour.override_with(colours.read(|key| values::colour(key, &["value", "color"]))?);
        let bone = self.armature.slots.get(slot).and_then(|slot| slot.bone);
        self.list_cues(&displays, Owner { bone, slot: Some(slot) }, action)
    }

    fn deform_list(&mut self, timeline: Node, slot: usize, action: &mut Action) -> Result<()> {
        let (skin, name) = (skin::skin_name(timeline, "skin")?, timeline.text("name")?);
        let in_skin = self.meshes_of(slot).find(|mesh| mesh.0 == skin && mesh.1 == name);
        // A 5.6 list does not name the skin.
        let anywhere = || self.meshes_of(slot).filter(|mesh| mesh.1 == name && !timeline.has("skin")).last();
        let Some(geometry) = in_skin.or_else(anywhere).map(|mesh| Rc::clone(mesh.2)) else {
            let (slot, action) = (self.slot_name(slot), &action.name);
            self.warn(format!("the deform keys of \"{slot}\" in action \"{action}\" are left out: no mesh \"{name}\""));
            return Ok(());
        };
        let keys = KeyList::place(timeline, "frame", action.frames)?.read(|key| deform(key, &geometry))?;
        action.slots.entry(slot).or_default().deforms.push((geometry, keys));
        Ok(())
    }

    /// One entry of a 5.6 `timeline` list.
    fn typed_list(&mut self, timeline: Node, action: &mut Action) -> Result<()> {
        let kind = timeline.number("type", 0.0)? as u32;
        let Some(target) = self.target(kind, &timeline.text("name")?, action) else { return Ok(()) };
        let list = KeyList::place(timeline, "frame", action.frames)?;
        let pairs = |default| list.read(|key| values::pair(key, ["x", "y"], default));
        let numbers = |default| list.read(|key| key.number("value", default));
        match target {
            Target::Bone(bone) => {
                let keys = action.bones.entry(bone).or_default();
                match kind {
                    kind::TRANSLATE => keys.position = pairs(0.0)?,
                    kind::ROTATE => keys.turn = pairs(0.0)?,
                    kind::SCALE => keys.scale = pairs(1.0)?,
                    kind::BONE_ALPHA => keys.alpha = numbers(1.0)?,
                    _ => self.bone_lists(timeline, bone, action)?,
                }
            }
            Target::Slot(slot) => {
                let keys = action.slots.entry(slot).or_default();
                match kind {
                    kind::DISPLAY => keys.display = list.read(display_index)?,
                    kind::COLOUR => keys.colour = list.read(|key| values::colour(key, &["value", "color"]))?,
                    kind::Z_INDEX => keys.z_index = numbers(0.0)?.map(|index| index.round()),
                    kind::SLOT_ALPHA => keys.alpha = numbers(1.0)?,
                    _ => self.deform_list(timeline, slot, action)?,
                }
            }
            Target::Constraint(ik) => {
                let poses = pairs(1.0)?.map(|pair| IkPose { bend_positive: pair.x > 0.0, weight: pair.y });
                action.constraints.insert(ik, poses.map(rounded));
            }
        }
        Ok(())
    }
}

impl BoneKeys {
    /// Takes the keys of a list that holds whole transforms, if it has any.
    pub(super) fn set_combined(&mut self, transforms: &Timeline<Transform>) {
        if !transforms.keys.is_empty() {
            self.position = transforms.map(|it| it.position);
            self.turn = transforms.map(|it| DVec2::new(it.rotation, it.skew));
            self.scale = transforms.map(|it| it.scale);
            self.unwinds = true;
        }
    }
}

/// The runtime keeps hundredths of a keyed weight.
fn rounded(pose: &IkPose) -> IkPose {
    IkPose { weight: (pose.weight * 100.0).round() / 100.0, ..*pose }
}

fn display_index(key: Node) -> Result<i32> {
    Ok(key.number("value", key.number("displayIndex", 0.0)?)? as i32)
}

fn deform(key: Node, geometry: &Geometry) -> Result<Deform> {
    let count = 2 * geometry.vertices.len();
    let start = (key.number("offset", 0.0)? as usize).min(count);
    let mut numbers = key.numbers(if key.has("vertices") { "vertices" } else { "value" })?;
    numbers.truncate(count - start);
    Ok(Deform { start, numbers })
}

/// Slots from back to front, from pairs of a slot and how far it moves. The others fill the gaps in order.
fn draw_order(key: Node, count: usize) -> Result<Vec<usize>> {
    let shifts = values::points(key, "zOrder")?;
    if shifts.is_empty() {
        return Ok(Vec::new());
    }
    let (mut places, mut moved) = (vec![None; count], vec![false; count]);
    for DVec2 { x: slot, y: shift } in shifts {
        // A pair that names no slot, or no free place, leaves its slot among the others.
        if slot >= 0.0
            && slot + shift >= 0.0
            && let Some(moved @ false) = moved.get_mut(slot as usize)
            && let Some(place @ None) = places.get_mut((slot + shift) as usize)
        {
            (*place, *moved) = (Some(slot as usize), true);
        }
    }
    let mut others = moved.iter().enumerate().filter(|(_, moved)| !**moved).map(|(slot, _)| slot);
    Ok(places.into_iter().filter_map(|place| place.or_else(|| others.next())).collect())
}
