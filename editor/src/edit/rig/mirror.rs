//! Copying a limb to the other side.
//!
//! The copied bones are turned and not flipped, so that they rotate, bend and stay level like any others. Only the
//! pictures on them are flipped.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::{Channel, ConstraintId, Document, Key, Layer, LayerId, Symbol, Value};

use super::{Posed, all_or_nothing, bound_bones, hold, ik, is_bone, is_collapsed, rounded, shows_nothing, sides};
use crate::edit::layers::{self, with_descendants};
use crate::edit::new_ids::NewIds;
use crate::edit::pose::{self, Target};
use crate::edit::{order, physics, reparent, stage, tree};

/// Copies layers with all that belongs to them, mirrored left to right about the joint of the bone that they hang
/// from, or else about the middle of the stage. Returns the copies of those chosen.
///
/// # Errors
/// Says why they cannot be mirrored.
pub fn mirror(document: &mut Document, chosen: &[LayerId]) -> Result<Vec<LayerId>, String> {
    all_or_nothing(document, |document| {
        let posed = Posed::setup(document)?;
        let root = posed.symbol();
        let tops = reparent::outermost(root, chosen);
        let first = *tops.first().ok_or("Select the first bone of the limb to mirror")?;
        let trunk = root.ancestors(first).find(|&above| is_bone(root, above));
        let axis = trunk.map_or(stage::middle(&document.stage), |bone| posed.world(bone).translation).x;
        let reflection = DAffine2::from_scale_angle_translation(DVec2::new(-1.0, 1.0), 0.0, DVec2::X * 2.0 * axis);

        let originals = limb(root, &tops);
        let ids = tree::copy_family(document, &originals);
        let copies = originals.iter().map(|&original| (original, ids.layer_id(original))).collect();
        let mirror = Mirror { posed: &posed, reflection, copies };
        for layer in root.layers.iter().filter(|layer| originals.contains(&layer.id)) {
            mirror.reflect(document, layer)?;
        }
        mirror.reflect_constraints(document, &ids);
        mirror.stack_beside_originals(document.root_mut());
        Ok(tops.iter().map(|&top| mirror.copy(top)).collect())
    })
}

/// The layers below `tops`, the targets of their IK, and the meshes that only they bend.
fn limb(symbol: &Symbol, tops: &[LayerId]) -> Vec<LayerId> {
    let family = with_descendants(symbol, tops);
    let is_whole = |ik| ik::upper_bone(symbol, ik).into_iter().chain([ik.bone]).all(|bone| family.contains(&bone));
    let targets = ik::all(symbol).filter(|(_, ik)| is_whole(*ik)).map(|(_, ik)| ik.target);
    let is_bent =
        |layer: &Layer| bound_bones(layer).next().is_some() && bound_bones(layer).all(|bone| family.contains(&bone));
    let meshes = symbol.layers.iter().filter(|layer| is_bent(layer)).map(|layer| layer.id);
    let carries_limb = |layer: &LayerId| tops.iter().any(|&top| symbol.ancestors(top).any(|above| above == *layer));
    let all: Vec<_> = targets.chain(meshes).filter(|layer| !carries_limb(layer)).chain(tops.iter().copied()).collect();
    with_descendants(symbol, &all).into_iter().filter(|&layer| symbol.layer(layer).is_some()).collect()
}

struct Mirror<'a> {
    /// The originals.
    posed: &'a Posed,
    /// In the document.
    reflection: DAffine2,
    copies: BTreeMap<LayerId, LayerId>,
}

/// The flip in a layer's own space that makes its mirror image an ordinary turn. A picture has none.
fn unflip(layer: &Layer) -> DVec2 {
    match layer.length {
        Some(_) => DVec2::new(1.0, -1.0),
        None if shows_nothing(layer) => DVec2::new(-1.0, 1.0),
        None => DVec2::ONE,
    }
}

impl Mirror<'_> {
    fn copy(&self, original: LayerId) -> LayerId {
        self.copies.get(&original).copied().unwrap_or(original)
    }

    /// Document from a layer's copy, or from the layer if it has none.
    fn new_world(&self, original: Option<LayerId>) -> DAffine2 {
        let copied = original.filter(|id| self.copies.contains_key(id)).and_then(|id| self.posed.symbol().layer(id));
        let world = self.posed.world(original);
        copied.map_or(world, |layer| self.reflection * world * DAffine2::from_scale(unflip(layer)))
    }

    fn reflect(&self, document: &mut Document, original: &Layer) -> Result<(), String> {
        let mut spaces = original.parent.into_iter().chain(bound_bones(original));
        if spaces.any(|layer| is_collapsed(self.posed.world(layer).matrix2)) {
            return Err(format!("“{}” cannot be mirrored while it is scaled to nothing", original.name));
        }
        let id = self.copy(original.id);
        let (old_parent, new_parent) = (self.posed.world(original.parent), self.new_world(original.parent));
        reparent::carry(document, id, old_parent, new_parent, self.reflection);
        let flip = unflip(original);
        if flip != DVec2::ONE {
            flip_axes(document, id, flip, original.setup.transform.scale);
            hold::move_own_pictures(document, id, DAffine2::from_scale(flip));
        }
        for (binding, bone) in hold::bindings_mut(document, id).zip(bound_bones(original)) {
            let new_from_old = self.new_world(Some(bone)).inverse() * self.reflection * self.posed.world(bone);
            binding.bone_from_mesh = new_from_old * binding.bone_from_mesh;
        }
        physics::change_bodies(document, &[id], |body| {
            (body.velocity.x, body.spin) = (0.0 - body.velocity.x, 0.0 - body.spin);
        });
        // Its present name must not count as taken.
        layers::change(document, id, |copy| copy.name.clear());
        let name = tree::free_name(document, &sides::opposite(&original.name));
        layers::change(document, id, |copy| copy.name = name);
        Ok(())
    }

    /// Draws each copy just in front of its original, so that a leg behind the body gets another behind the body.
    fn stack_beside_originals(&self, symbol: &mut Symbol) {
        let copies: BTreeSet<_> = self.copies.values().collect();
        let stacked = |order: &[LayerId]| -> Vec<LayerId> {
            let originals = order.iter().filter(|layer| !copies.contains(layer));
            originals.flat_map(|layer| self.copies.get(layer).into_iter().chain([layer])).copied().collect()
        };
        order::edit_keys(symbol, |order| *order = stacked(order));
        let places: BTreeMap<_, _> = stacked(&order::at(symbol, Target::Setup)).into_iter().zip(0_usize..).collect();
        symbol.layers.sort_by_key(|layer| places.get(&layer.id));
    }

    fn reflect_constraints(&self, document: &mut Document, ids: &NewIds) {
        let root = self.posed.symbol();
        for (original, id) in root.constraints.iter().filter_map(|it| Some((it, ids.copy_of(it.id.0)?))) {
            let name = ik::free_constraint_name(document.root(), &sides::opposite(&original.name));
            ik::rename(document, id, &name).ok();
            // The bend is measured in the space of the chain's parent, which may itself have been flipped.
            let Some(upper) = original.ik().and_then(|ik| ik::upper_bone(root, ik)) else { continue };
            let above = root.ancestors(upper).next();
            if self.new_world(above).matrix2.determinant() * self.posed.world(above).matrix2.determinant() > 0.0 {
                reverse_bend(document, id);
            }
        }
    }
}

/// Multiplies a layer's scale by `flip`. Where that would reverse both of the `original` axes, it turns instead.
fn flip_axes(document: &mut Document, id: LayerId, mut flip: DVec2, original: DVec2) {
    let Some(own) = document.root().layer(id).map(|layer| layer.setup.transform) else { return };
    if (own.scale * flip * original).max_element() < 0.0 {
        flip = -flip;
        let half_turn = if own.rotation > 0.0 { -180.0 } else { 180.0 };
        pose::map_channel(document, id, Channel::Rotation, |degrees| rounded(degrees + half_turn, 9));
    }
    pose::map_channel(document, id, Channel::ScaleX, |scale| scale * flip.x + 0.0);
    pose::map_channel(document, id, Channel::ScaleY, |scale| scale * flip.y + 0.0);
}

fn reverse_bend(document: &mut Document, id: ConstraintId) {
    ik::change(document, id, |ik| ik.bend_positive ^= true);
    let reversed = |key: &Key| Key { value: Value::Flag(key.value != Value::Flag(true)), ..key.clone() };
    for action in document.root_mut().actions.iter_mut().map(Arc::make_mut) {
        action.edit_track(id, Channel::Bend, |track| *track = track.keys().iter().map(reversed).collect());
    }
}
