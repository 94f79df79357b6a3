//! Making bones, and hanging things from them.

use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::{Became, Channel, Document, Inherit, Layer, LayerId, Symbol, wrap_degrees};

use super::{Posed, all_or_nothing, bound_bones, ik, is_bone, is_collapsed, name_of, rounded, shows_nothing};
use crate::edit::pose::{self, Target};
use crate::edit::tree::free_name;
use crate::edit::{layers, reparent};

/// New chains take these in turn. None is the blue of a selection or the orange of IK.
pub const COLOURS: [(&str, [u8; 3]); 6] = [
    ("Yellow", [0xf5, 0xd5, 0x47]),
    ("Teal", [0x3f, 0xd9, 0xd0]),
    ("Pink", [0xff, 0x7e, 0xc8]),
    ("Green", [0x8b, 0xe0, 0x5a]),
    ("Violet", [0xb4, 0x8c, 0xff]),
    ("Red", [0xff, 0x62, 0x62]),
];
/// A joint this close to its parent's tip, in pixels, continues the chain.
pub const CONNECTED: f64 = 0.5;

/// A bone to be made, in the document's pixels and the setup pose.
#[derive(Clone, Copy, Debug)]
pub struct NewBone {
    pub parent: Option<LayerId>,
    pub joint: DVec2,
    pub tip: DVec2,
    /// The layer to hang from it, which also names it.
    pub picture: Option<LayerId>,
}

/// Adds a bone. Nothing moves.
///
/// # Errors
/// Says why the parent or the picture will not do.
pub fn add(document: &mut Document, new: NewBone) -> Result<LayerId, String> {
    all_or_nothing(document, |document| {
        let posed = Posed::setup(document)?;
        let root = posed.symbol();
        let parent = new.parent.and_then(|parent| root.layer(parent));
        let parent_world = posed.world(new.parent);
        if let Some(parent) = parent.filter(|_| is_collapsed(parent_world.matrix2)) {
            return Err(format!("“{}” is scaled to nothing, so a bone cannot hang from it", parent.name));
        }
        let continued = parent.filter(|parent| posed.tip(parent.id).distance(new.joint) < CONNECTED);
        let mut bone = Layer::new(document.new_id(), free_name(document, &wanted_name(root, new.picture, continued)));
        let [joint, tip] = [new.joint, new.tip].map(|point| parent_world.inverse().transform_point2(point));
        bone.parent = parent.map(|parent| parent.id);
        bone.length = Some(rounded(joint.distance(tip), 2));
        bone.bone_colour = continued.map_or_else(|| least_used_colour(root), |parent| parent.bone_colour);
        bone.setup.transform.position = joint.map(|number| rounded(number, 2));
        bone.setup.transform.rotation = rounded((tip - joint).to_angle().to_degrees(), 2);
        let id = bone.id;
        let place = new.picture.or(new.parent).and_then(|beside| root.layer_index(beside)).unwrap_or(0);
        document.root_mut().layers.insert(place, Arc::new(bone));
        attach(document, new.picture.as_slice(), id, Target::Setup)?;
        new.picture.into_iter().for_each(|picture| pivot_on_joint(document, picture));
        Ok(id)
    })
}

/// Moves a picture's pivot onto its bone's joint, so that a click on it in Animate takes the bone. One with keys or
/// children turns about the pivot that they were made for.
pub(super) fn pivot_on_joint(document: &mut Document, picture: LayerId) {
    let root = document.root();
    let is_relied_on = root.actions.iter().any(|action| action.tracks.contains_key(&picture.into()))
        || root.layers.iter().any(|layer| layer.parent == Some(picture) || bound_bones(layer).any(|by| by == picture))
        || ik::involving(root, picture).next().is_some();
    layers::change(document, picture, |layer| {
        let own = layer.setup.transform.matrix();
        if !is_relied_on && layer.inherit == Inherit::default() && !is_collapsed(own.matrix2) {
            layer.setup.origin = (layer.setup.origin + own.inverse().translation).map(|number| rounded(number, 4));
            layer.setup.transform.position = DVec2::ZERO;
        }
    });
}

fn wanted_name(symbol: &Symbol, picture: Option<LayerId>, continued: Option<&Layer>) -> String {
    match (picture, continued) {
        (Some(picture), _) => format!("{} bone", name_of(symbol, picture)),
        (None, Some(parent)) => match parent.name.rsplit_once(' ') {
            Some((stem, number)) if number.parse::<u32>().is_ok() => stem.to_owned(),
            _ => parent.name.clone(),
        },
        (None, None) => "bone".to_owned(),
    }
}

fn least_used_colour(symbol: &Symbol) -> Option<[u8; 3]> {
    let uses = |colour: &[u8; 3]| symbol.layers.iter().filter(|layer| layer.bone_colour == Some(*colour)).count();
    COLOURS.map(|(_, colour)| colour).into_iter().min_by_key(uses)
}

/// Hangs layers from a bone. They keep their place, and the opacity that a group gave them.
///
/// # Errors
/// Says why they cannot hang from it.
pub fn attach(document: &mut Document, chosen: &[LayerId], bone: LayerId, moment: Target) -> Result<(), String> {
    let before = Posed::setup(document)?;
    reparent::set_parent(document, chosen, Some(bone), moment)?;
    let opacity = |layer| before.node(layer).map_or(1.0, |node| node.alpha);
    for id in reparent::outermost(before.symbol(), chosen) {
        let (old, new) = (opacity(before.symbol().ancestors(id).next()), opacity(Some(bone)));
        if old > 0.0 && old < new {
            pose::map_channel(document, id, Channel::Alpha, |alpha| rounded(alpha * old / new, 4));
        }
        let groups: Vec<_> = before.symbol().ancestors(id).collect();
        groups.into_iter().for_each(|group| drop_if_emptied(document, group));
    }
    Ok(())
}

/// A Photoshop group whose layers have all gone to bones would only clutter the tree.
fn drop_if_emptied(document: &mut Document, group: LayerId) {
    let root = document.root();
    let mut imported = document.imports.iter().flat_map(|import| &import.layers);
    let is_spare = imported.any(|layer| layer.became == Became::Group(group))
        && root.layer(group).is_some_and(|layer| shows_nothing(layer) && layer.length.is_none())
        && root.layers.iter().all(|layer| layer.parent != Some(group))
        && root.actions.iter().all(|action| !action.tracks.contains_key(&group.into()))
        && ik::involving(root, group).next().is_none();
    if is_spare {
        // It is refused if a mesh is bound to the group, which is a use too.
        layers::delete(document, &[group]).ok();
    }
}

pub fn set_colour(document: &mut Document, chosen: &[LayerId], colour: Option<[u8; 3]>) {
    for &id in chosen {
        if is_bone(document.root(), id) {
            layers::change(document, id, |bone| bone.bone_colour = colour);
        }
    }
}

/// Makes a layer keep its angle while its parent turns, or turn with it again. The setup pose stays as it is.
///
/// # Errors
/// Says why the document cannot be posed.
pub fn set_level(document: &mut Document, id: LayerId, level: bool) -> Result<(), String> {
    let before = Posed::setup(document)?;
    let Some(layer) = before.symbol().layer(id).filter(|layer| layer.inherit.rotation == level) else { return Ok(()) };
    layers::change(document, id, |layer| layer.inherit.rotation = !level);
    let (wanted, found) = (before.world(id).matrix2, Posed::setup(document)?.world(id).matrix2);
    let own = layer.setup.transform;
    let sense = (found.determinant() * own.matrix().matrix2.determinant()).signum();
    let turn = wrap_degrees((wanted.x_axis.to_angle() - found.x_axis.to_angle()).to_degrees()) * sense;
    let rotation = rounded(wrap_degrees(own.rotation + turn), 6);
    pose::set_numbers(document, id, Target::Setup, &[(Channel::Rotation, rotation)]);
    Ok(())
}
