//! Bones, constraints and slots in their setup pose.

use super::{Reader, check_count, values};
use crate::doc::{Blend, Inherit};
use crate::dragonbones::node::{Node, Result};
use crate::dragonbones::rig::{Bone, Ik, IkPose, Slot};
use crate::limits;

const BLEND_MODES: [&str; 14] = [
    "normal",
    "add",
    "alpha",
    "darken",
    "difference",
    "erase",
    "hardlight",
    "invert",
    "layer",
    "lighten",
    "multiply",
    "overlay",
    "screen",
    "subtract",
];

impl Reader<'_> {
    pub(super) fn bones(&mut self, armature: Node, is_legacy: bool) -> Result<()> {
        let nodes: Vec<Node> = armature.items("bone")?.collect();
        check_count(armature, "bones", nodes.len(), limits::LAYERS)?;
        for (index, node) in nodes.iter().enumerate() {
            self.names.bones.entry(node.text("name")?).or_insert(index);
        }
        for node in nodes {
            let name = node.text("name")?;
            if values::variant(node, "type", &["bone", "surface"])? == "surface" {
                self.warn(format!("\"{name}\" is a surface, which is not supported: it is a plain bone now"));
            }
            let bone = Bone {
                parent: self.parent_bone(node, "bone")?,
                transform: values::transform(node)?,
                length: node.number("length", 0.0)?,
                alpha: node.number("alpha", 1.0)?,
                inherit: Inherit {
                    position: node.flag("inheritTranslation", true)?,
                    rotation: node.flag("inheritRotation", true)?,
                    scale: !is_legacy && node.flag("inheritScale", true)?,
                    reflection: node.flag("inheritReflection", true)?,
                },
                name,
            };
            self.armature.bones.push(bone);
        }
        self.break_parent_cycles();
        Ok(())
    }

    fn parent_bone(&mut self, node: Node, what: &str) -> Result<Option<usize>> {
        let parent = node.text("parent")?;
        let found = self.names.bones.get(&parent).copied().filter(|_| !parent.is_empty());
        if found.is_none() && !parent.is_empty() {
            let name = node.text("name")?;
            self.warn(format!("{what} \"{name}\" has no parent now: there is no bone \"{parent}\""));
        }
        Ok(found)
    }

    fn break_parent_cycles(&mut self) {
        // For each bone, the walk that reached it first. A walk that meets its own track has gone round.
        let mut reached_by = vec![None; self.armature.bones.len()];
        for start in 0..reached_by.len() {
            let mut next = Some(start);
            while let Some(index) = next.take()
                && let (Some(mark), Some(bone)) = (reached_by.get_mut(index), self.armature.bones.get_mut(index))
            {
                if mark.is_none() {
                    (*mark, next) = (Some(start), bone.parent);
                } else if *mark == Some(start) {
                    bone.parent = None;
                    let message = format!("bone \"{}\" is its own ancestor; it has no parent now", bone.name);
                    self.warn(message);
                }
            }
        }
    }

    pub(super) fn constraints(&mut self, armature: Node) -> Result<()> {
        for node in armature.items("ik")? {
            let (name, bone, target) = (node.text("name")?, node.text("bone")?, node.text("target")?);
            let (Some(&bone), Some(&target)) = (self.names.bones.get(&bone), self.names.bones.get(&target)) else {
                self.warn(format!("IK \"{name}\" is left out: it needs the bones \"{bone}\" and \"{target}\""));
                continue;
            };
            if self.names.constraints.contains_key(&name) {
                self.warn(format!("a second IK named \"{name}\" is left out, as in DragonBones"));
                continue;
            }
            let has_parent = self.armature.bones.get(bone).is_some_and(|bone| bone.parent.is_some());
            let bends_parent = has_parent && node.number("chain", 0.0)? > 0.0;
            self.names.constraints.insert(name.clone(), self.armature.constraints.len());
            self.armature.constraints.push(Ik { name, bone, target, bends_parent, pose: ik_pose(node)? });
        }
        for (field, kind) in [("path", "path"), ("physics", "physics"), ("transform", "transform"), ("constraint", "")]
        {
            for node in armature.items(field)? {
                self.unsupported_constraint(node, kind)?;
            }
        }
        Ok(())
    }

    fn unsupported_constraint(&mut self, node: Node, kind: &str) -> Result<()> {
        let mut bones = node.items("bones")?.map(Node::as_text).collect::<Result<Vec<_>>>()?;
        if bones.is_empty() {
            bones.push(node.field("bone").or(node.field("target")).map(Node::as_text).transpose()?.unwrap_or_default());
        }
        let (name, bones) = (node.text("name")?, bones.join("\", \""));
        let message = format!("{kind} constraint \"{name}\" on \"{bones}\" is not supported and is left out");
        self.warn(message.trim_start().to_owned());
        Ok(())
    }

    pub(super) fn slots(&mut self, nodes: &[Node]) -> Result<()> {
        for &node in nodes {
            let name = node.text("name")?;
            if self.names.slots.contains_key(&name) {
                self.warn(format!("a second slot named \"{name}\" is left out, as in DragonBones"));
                continue;
            }
            self.names.slots.insert(name.clone(), self.armature.slots.len());
            let slot = Slot {
                bone: self.parent_bone(node, "slot")?,
                display: node.number("displayIndex", 0.0)? as i32,
                colour: values::colour(node, &["color", "colorTransform"])?,
                alpha: node.number("alpha", 1.0)?,
                z_index: node.number("zIndex", 0.0)?,
                blend: self.blend(node, &name)?,
                plays: self.plays(node, "actions")?,
                name,
            };
            self.armature.slots.push(slot);
        }
        Ok(())
    }

    fn blend(&mut self, slot: Node, name: &str) -> Result<Blend> {
        let mode = values::variant(slot, "blendMode", &BLEND_MODES)?;
        let known = Blend::ALL.iter().find(|blend| blend.name() == mode);
        if known.is_none() {
            self.warn(format!(
                "slot \"{name}\" uses the blend mode \"{mode}\", which is not supported: it is normal now"
            ));
        }
        Ok(known.copied().unwrap_or_default())
    }

    pub(super) fn default_action(&mut self, armature: Node) -> Result<()> {
        let named = self.plays(armature, "defaultActions")?;
        self.armature.default_action = named.iter().rev().find_map(|name| self.names.actions.get(name)).copied();
        Ok(())
    }
}

pub fn ik_pose(node: Node) -> Result<IkPose> {
    Ok(IkPose { weight: node.number("weight", 1.0)?, bend_positive: node.flag("bendPositive", true)? })
}
