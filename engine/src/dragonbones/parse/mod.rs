//! Reads a skeleton of any version, as JSON or as a .dbbin, into [`Armature`]s.

mod action;
mod binary;
mod binary_action;
mod binds;
mod cues;
mod keys;
mod legacy;
mod mesh;
mod setup;
mod skin;
mod values;

use std::cell::Cell;
use std::collections::HashMap;

pub use binary::{Arrays, split_binary};

use super::node::{Node, Result};
use super::rig::Armature;
use crate::limits;

const NEWEST_VERSION: f64 = 5.7;

/// Every armature of a skeleton. `arrays` is the rest of a .dbbin whose header is `root`.
pub fn armatures(root: Node, arrays: Option<&Arrays>) -> Result<Vec<Armature>> {
    let written_by = version(root.field("version"));
    let oldest_reader = version(root.field("compatibleVersion")).or(written_by);
    if let Some(version) = oldest_reader.filter(|version| *version > NEWEST_VERSION && arrays.is_some()) {
        return Err(format!("this .dbbin has data version {version}, newer than Moorea reads: export it as 5.5").into());
    }
    let file = File {
        fps: root.number("frameRate", 24.0)?,
        claims_legacy: written_by.is_some_and(|version| version < 4.0),
        is_global: root.flag("isGlobal", true)?,
        arrays,
        room: Cell::new(limits::EXPANDED_NUMBERS),
    };
    let mut armatures = root.items("armature")?.map(|node| file.armature(node)).collect::<Result<Vec<_>>>()?;
    if let Some(version) = oldest_reader.filter(|version| *version > NEWEST_VERSION) {
        let message = format!("data version {version} is newer than 5.6: what it added is left out");
        armatures.iter_mut().for_each(|armature| armature.warn(message.clone()));
    }
    Ok(armatures)
}

fn check_count(node: Node, things: &str, count: usize, limit: usize) -> Result<()> {
    limits::check_count(things, count, limit).map_err(|cause| node.fault(cause))
}

/// Major and minor of `5.5`, `"5.5"` or `"4.5.1"`.
fn version(node: Option<Node>) -> Option<f64> {
    node?.as_text().ok()?.split('.').take(2).collect::<Vec<_>>().join(".").parse().ok()
}

/// What holds for all the armatures of a file.
struct File<'a> {
    fps: f64,
    claims_legacy: bool,
    is_global: bool,
    arrays: Option<&'a Arrays<'a>>,
    room: Cell<usize>,
}

impl File<'_> {
    fn armature(&self, node: Node) -> Result<Armature> {
        let mut reader =
            Reader { armature: Armature::default(), names: Names::default(), arrays: self.arrays, room: &self.room };
        reader.armature.name = node.text("name")?;
        reader.frame_rate(node.number("frameRate", self.fps)?);
        for (field, things) in [("animation", "actions"), ("skin", "skins"), ("ik", "IK constraints")] {
            check_count(node, things, node.items(field)?.count(), limits::NAMED_THINGS)?;
        }
        let is_legacy = !node.has("slot") && (self.claims_legacy || legacy::has_slots_in_skins(node)?);
        reader.bones(node, is_legacy)?;
        reader.constraints(node)?;
        let slots = if is_legacy { legacy::slots(node)? } else { node.items("slot")?.collect() };
        check_count(node, "bones and slots", reader.armature.bones.len() + slots.len(), limits::LAYERS)?;
        reader.slots(&slots)?;
        reader.skins(node, is_legacy)?;
        let shared_cues = if self.arrays.is_some() { reader.shared_cues(node)? } else { Vec::new() };
        for action_node in node.items("animation")? {
            let mut action = reader.action_header(action_node)?;
            match self.arrays {
                Some(arrays) => reader.binary_keys(action_node, arrays, &shared_cues, &mut action)?,
                None if is_legacy => reader.legacy_keys(action_node, self.is_global, &mut action)?,
                None => reader.json_keys(action_node, &mut action)?,
            }
            reader.reserve(action_node, action.expanded_numbers(slots.len()))?;
            reader.armature.actions.push(action);
        }
        if is_legacy && self.is_global {
            legacy::make_bones_local(&mut reader.armature.bones);
        }
        reader.default_action(node)?;
        Ok(reader.armature)
    }
}

/// One armature while it is being read.
struct Reader<'a> {
    armature: Armature,
    names: Names,
    arrays: Option<&'a Arrays<'a>>,
    /// What is left of [`limits::EXPANDED_NUMBERS`]. A short key can stand for a long list: every slot in order,
    /// every vertex, or the samples of a curve.
    room: &'a Cell<usize>,
}

/// Places in the armature's lists. Of two things with one name, the name means the first.
#[derive(Default)]
struct Names {
    bones: HashMap<String, usize>,
    slots: HashMap<String, usize>,
    constraints: HashMap<String, usize>,
    actions: HashMap<String, usize>,
}

impl Reader<'_> {
    fn warn(&mut self, message: String) {
        self.armature.warn(message);
    }

    /// Takes room for what `node` expands to.
    fn reserve(&self, node: Node, numbers: usize) -> Result<()> {
        let too_large =
            || node.fault(format!("the rig expands to more than the limit of {} numbers", limits::EXPANDED_NUMBERS));
        self.room.set(self.room.get().checked_sub(numbers).ok_or_else(too_large)?);
        Ok(())
    }

    fn frame_rate(&mut self, fps: f64) {
        let usable = (0.001..=1000.0).contains(&fps);
        self.armature.fps = if usable { fps } else { 24.0 };
        if !usable {
            self.warn(format!("the frame rate is {fps}; 24 is used"));
        }
    }

    fn slot_name(&self, slot: usize) -> &str {
        self.armature.slots.get(slot).map_or("", |slot| &slot.name)
    }
}
