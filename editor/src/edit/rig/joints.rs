//! Moving a bone's joint and tip in the setup pose. Its keys keep their distance from that pose.

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::{Channel, Document, Layer, LayerId, Transform};

use super::bones::CONNECTED;
use super::{Posed, all_or_nothing, hold, ik, is_bone, is_collapsed, rounded, tip_of};
use crate::edit::pose::{self, Target};
use crate::edit::{layers, reparent};

/// What goes along with a bone. The rest stays where it is on the stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Carry {
    pub children: bool,
    pub images: bool,
}

/// The part of a bone that is dragged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grip {
    /// The parent's tip comes along, if it was there.
    Joint,
    /// It changes the angle and the length.
    Tip,
    Whole,
}

/// Moves part of a bone by `offset` pixels of the document.
///
/// # Errors
/// Says why the bone cannot move.
pub fn drag(document: &mut Document, bone: LayerId, grip: Grip, offset: DVec2, carry: Carry) -> Result<(), String> {
    if offset == DVec2::ZERO {
        return Ok(());
    }
    all_or_nothing(document, |document| {
        let before = Posed::setup(document)?;
        let (root, joint, tip) = (before.symbol(), before.world(bone).translation, before.tip(bone));
        let ends_here = |&parent: &LayerId| {
            let (start, end) = (before.world(parent).translation, before.tip(parent));
            is_bone(root, parent) && end.distance(joint) < CONNECTED && start != end
        };
        if let Some(parent) = root.ancestors(bone).next().filter(ends_here).filter(|_| grip == Grip::Joint) {
            place(document, parent, before.world(parent).translation, joint + offset, false)?;
        }
        let (joint, tip) = match grip {
            Grip::Tip => (joint, tip + offset),
            Grip::Joint if !carry.children && joint != tip => (joint + offset, tip),
            Grip::Joint | Grip::Whole => (joint + offset, tip + offset),
        };
        place(document, bone, joint, tip, carry.children)?;
        if carry.images { Ok(()) } else { hold::pictures(document, &before) }
    })
}

/// Changes a bone's length and nothing that is drawn.
///
/// # Errors
/// Says why the document cannot be posed.
pub fn set_length(document: &mut Document, bone: LayerId, length: f64) -> Result<(), String> {
    let before = Posed::setup(document)?;
    if is_bone(before.symbol(), bone) {
        layers::change(document, bone, |bone| bone.length = Some(length));
        ik::refit(document, &before, bone, |layer| before.world(layer));
    }
    Ok(())
}

/// Lays a bone from `joint` to `tip`. The IK that turns it is set to agree.
fn place(document: &mut Document, id: LayerId, joint: DVec2, tip: DVec2, with_children: bool) -> Result<(), String> {
    let before = Posed::setup(document)?;
    let Some(bone) = before.symbol().layer(id) else { return Ok(()) };
    let (own, new) = laid(&before, bone, joint, tip)?;
    let numbers = [(Channel::X, own.position.x), (Channel::Y, own.position.y), (Channel::Rotation, own.rotation)];
    pose::set_numbers(document, id, Target::Setup, &numbers);
    let length = rounded(joint.distance(tip) / new.matrix2.x_axis.length(), 3);
    let is_resized = |old: &f64| (new.translation.distance(tip_of(new, *old)) - joint.distance(tip)).abs() > 1e-6;
    if bone.length.as_ref().is_some_and(is_resized) {
        layers::change(document, id, |bone| bone.length = Some(length));
    }

    let old = before.world(id);
    let children = before.symbol().layers.iter().filter(|child| child.parent == Some(id));
    for child in children.filter(|child| !with_children && hold::is_joint(&before, child)) {
        reparent::carry(document, child.id, old, new, DAffine2::IDENTITY);
    }
    let is_carried = |layer| layer == id || (with_children && before.symbol().ancestors(layer).any(|up| up == id));
    let moved = new * old.inverse();
    ik::refit(
        document,
        &before,
        id,
        |layer| {
            if is_carried(layer) { moved * before.world(layer) } else { before.world(layer) }
        },
    );
    Ok(())
}

/// A bone's own numbers when it lies from `joint` toward `tip`, and document from bone then.
fn laid(posed: &Posed, bone: &Layer, joint: DVec2, tip: DVec2) -> Result<(Transform, DAffine2), String> {
    let (world, space, mut own) = (posed.world(bone.id), posed.position_space(bone), bone.setup.transform);
    if is_collapsed(world.matrix2) || is_collapsed(space.matrix2) {
        return Err(format!("“{}” is scaled to nothing, so it has no place to move from", bone.name));
    }
    // Whatever its parents, its inherit flags and IK do to its own angle.
    let inherited = world.matrix2 * own.matrix().matrix2.inverse();
    let [old_axis, new_axis] = [posed.tip(bone.id) - world.translation, tip - joint];
    let from = inherited.inverse() * if old_axis == DVec2::ZERO { world.matrix2.x_axis } else { old_axis };
    let to = inherited.inverse() * new_axis;
    let turn = from.perp_dot(to).atan2(from.dot(to) + 0.0).to_degrees();
    if turn.abs() > 1e-6 {
        own.rotation = rounded(own.rotation + turn, 3);
    }
    if joint.distance(world.translation) > 1e-6 {
        own.position = space.inverse().transform_point2(joint).map(|number| rounded(number, 3));
    }
    let translation = space.transform_point2(own.position);
    Ok((own, DAffine2 { matrix2: inherited * own.matrix().matrix2, translation }))
}
