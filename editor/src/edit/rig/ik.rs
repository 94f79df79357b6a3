//! Making, changing and deleting IK constraints, and refusing those that could not be solved.

use std::sync::Arc;

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::{
    Channel, Constraint, ConstraintId, ConstraintKind, Document, Extra, Ik, Layer, LayerId, Rig, Symbol, Value,
    unique_name,
};

use super::{Posed, all_or_nothing, is_bone, is_collapsed, name_of, rounded, shows_nothing, tip_of};
use crate::edit::layers;
use crate::edit::pose::{self, Target};
use crate::edit::tree::free_name;

/// A nearly straight limb bends visibly for a target that is a hundredth of a pixel short.
const TARGET_DECIMALS: i32 = 8;

/// The IK among a symbol's constraints.
pub fn all(symbol: &Symbol) -> impl Iterator<Item = (&Constraint, Ik)> {
    symbol.constraints.iter().filter_map(|constraint| Some((constraint, constraint.ik()?)))
}

/// The first of two bones.
pub fn upper_bone(symbol: &Symbol, ik: Ik) -> Option<LayerId> {
    symbol.layer(ik.bone)?.parent.filter(|_| ik.two_bones)
}

/// The constraints that turn a bone.
pub fn turning(symbol: &Symbol, bone: LayerId) -> impl Iterator<Item = (&Constraint, Ik)> {
    all(symbol).filter(move |(_, ik)| ik.bone == bone || upper_bone(symbol, *ik) == Some(bone))
}

/// The constraints that turn a layer or reach for it.
pub fn involving(symbol: &Symbol, layer: LayerId) -> impl Iterator<Item = (&Constraint, Ik)> {
    all(symbol).filter(move |(_, ik)| [Some(ik.bone), Some(ik.target), upper_bone(symbol, *ik)].contains(&Some(layer)))
}

/// What [`add`] made.
pub struct Added {
    pub target: LayerId,
    /// The actions that already turn the bones with keys. Its weight is 0 in them, so they play as before.
    pub off_in: Vec<String>,
}

/// Gives the one or two bones among `chosen` an IK with a new target at their tip. Nothing moves in the setup pose,
/// or at `moment`.
///
/// # Errors
/// Says why those bones cannot have one, and what to do.
pub fn add(document: &mut Document, chosen: &[LayerId], moment: Target) -> Result<Added, String> {
    all_or_nothing(document, |document| {
        let (setup, shown) = (Posed::setup(document)?, Posed::at(document, moment)?);
        let root = setup.symbol();
        let (upper, bone) = chain_of(root, chosen)?;
        let stem = name_of(root, bone).trim_end_matches(" bone");
        let target = add_target(document, &setup, upper.unwrap_or(bone), &format!("{stem} target"), setup.tip(bone));
        let ik = Ik { bone, two_bones: upper.is_some(), target, weight: 1.0, bend_positive: true };
        let bend = |posed: &Posed| bend_of(root, ik, |layer| posed.world(layer));
        let kind = ConstraintKind::Ik(Ik { bend_positive: bend(&setup).unwrap_or(true), ..ik });
        let (id, name) = (document.new_id(), free_constraint_name(root, &format!("{stem} IK")));
        document.root_mut().constraints.push(Constraint { id, name, kind, extra: Extra::new() });

        let mut off_in = Vec::new();
        for action in &root.actions {
            if upper.iter().chain([&bone]).any(|&bone| action.track(bone, Channel::Rotation).is_some()) {
                pose::set(
                    document,
                    id,
                    Target::Key { action: action.id, frame: 0 },
                    Channel::Weight,
                    Value::Number(0.0),
                );
                off_in.push(action.name.clone());
            }
        }
        if moment != Target::Setup {
            move_target(document, &shown, target, shown.tip(bone), moment);
        }
        refuse_new_faults(setup.rig(), document)?;
        Ok(Added { target, off_in })
    })
}

/// The upper bone, if there are two, and the bone whose tip reaches.
fn chain_of(symbol: &Symbol, chosen: &[LayerId]) -> Result<(Option<LayerId>, LayerId), String> {
    let bones: Vec<_> = chosen.iter().copied().filter(|&layer| is_bone(symbol, layer)).collect();
    let is_parent = |upper, lower| symbol.ancestors(lower).next() == Some(upper);
    let (upper, lower) = match bones[..] {
        [] => return Err("Select one bone, or a bone and its child, to create IK".to_owned()),
        [only] => (None, only),
        [upper, lower] if is_parent(upper, lower) => (Some(upper), lower),
        [lower, upper] if is_parent(upper, lower) => (Some(upper), lower),
        [one, other] => {
            let (one, other) = (name_of(symbol, one), name_of(symbol, other));
            return Err(format!("IK needs a bone and its child, and neither of “{one}” and “{other}” is the other's"));
        }
        _ => {
            return Err("IK bends one or two bones. For a leg select the thigh and the shin; \
                        drag a longer chain with the pose tool"
                .to_owned());
        }
    };
    if symbol.layer(lower).is_some_and(|bone| bone.length.is_some_and(|length| length <= 0.0)) {
        return Err(format!("“{}” has no length to reach with", name_of(symbol, lower)));
    }
    upper.into_iter().chain([lower]).try_for_each(|bone| refuse_if_turned(symbol, bone))?;
    Ok((upper, lower))
}

fn refuse_if_turned(symbol: &Symbol, bone: LayerId) -> Result<(), String> {
    match turning(symbol, bone).next() {
        Some((other, _)) => Err(format!("“{}” already turns “{}”", other.name, name_of(symbol, bone))),
        None => Ok(()),
    }
}

/// A target hangs from the character's root if it has one, and never from a body part: feet stay when hips move.
fn add_target(document: &mut Document, posed: &Posed, first_bone: LayerId, name: &str, at: DVec2) -> LayerId {
    let root = posed.symbol();
    let is_bare = |top: &&Layer| shows_nothing(top) && top.length.unwrap_or(0.0) == 0.0;
    let parent = root.ancestors(first_bone).last().and_then(|top| root.layer(top)).filter(is_bare);
    let parent = parent.map(|parent| parent.id).filter(|&parent| !is_collapsed(posed.world(parent).matrix2));
    let mut target = Layer { parent, ..Layer::new(document.new_id(), free_name(document, name)) };
    let position = posed.world(parent).inverse().transform_point2(at);
    target.setup.transform.position = position.map(|number| rounded(number, TARGET_DECIMALS));
    let id = target.id;
    document.root_mut().layers.insert(0, Arc::new(target));
    id
}

fn move_target(document: &mut Document, posed: &Posed, target: LayerId, to: DVec2, moment: Target) {
    let space = document.root().layer(target).map(|target| posed.position_space(target));
    let Some(space) = space.filter(|space| !is_collapsed(space.matrix2)) else { return };
    let to = space.inverse().transform_point2(to).map(|number| rounded(number, TARGET_DECIMALS));
    if pose::properties(document, target, moment).is_some_and(|now| now.transform.position.distance(to) > 1e-6) {
        pose::set_numbers(document, target, moment, &[(Channel::X, to.x), (Channel::Y, to.y)]);
    }
}

/// The bend that keeps two bones as they stand; `None` if either would.
fn bend_of(symbol: &Symbol, ik: Ik, world: impl Fn(LayerId) -> DAffine2) -> Option<bool> {
    let upper = upper_bone(symbol, ik)?;
    let lower = world(ik.bone);
    let first = (lower.translation - world(upper).translation).try_normalize()?;
    let turn = first.perp_dot(lower.matrix2.x_axis.try_normalize()?);
    let is_mirrored = symbol.ancestors(upper).next().is_some_and(|parent| world(parent).matrix2.determinant() < 0.0);
    (turn.abs() > 1e-9).then_some((turn > 0.0) != is_mirrored)
}

/// Sets the target and bend of each IK that turns `bone`, so that it holds its bones at `world`.
pub(super) fn refit(document: &mut Document, before: &Posed, bone: LayerId, world: impl Fn(LayerId) -> DAffine2) {
    let root = before.symbol();
    for (constraint, ik) in turning(root, bone).filter(|(_, ik)| ik.weight > 0.0) {
        let (old, target) = (before.world(ik.bone), before.world(ik.target).translation);
        // One bone may aim at something far beyond its tip.
        let reach = if upper_bone(root, ik).is_some() || before.tip(ik.bone).distance(target) < 0.5 {
            document.root().layer(ik.bone).and_then(|bone| bone.length).unwrap_or(0.0)
        } else {
            old.translation.distance(target) / old.matrix2.x_axis.length().max(f64::EPSILON)
        };
        move_target(document, before, ik.target, tip_of(world(ik.bone), reach), Target::Setup);
        if let Some(positive) = bend_of(root, ik, &world) {
            change(document, constraint.id, |ik| ik.bend_positive = positive);
        }
    }
}

pub(super) fn change(document: &mut Document, id: ConstraintId, change: impl FnOnce(&mut Ik)) {
    let constraint = document.root_mut().constraints.iter_mut().find(|constraint| constraint.id == id);
    if let Some(Constraint { kind: ConstraintKind::Ik(ik), .. }) = constraint {
        change(ik);
    }
}

fn find(symbol: &Symbol, id: ConstraintId) -> Option<Ik> {
    all(symbol).find(|(constraint, _)| constraint.id == id).map(|(_, ik)| ik)
}

/// # Errors
/// Says why the bones cannot reach for that layer.
pub fn retarget(document: &mut Document, id: ConstraintId, target: LayerId) -> Result<(), String> {
    all_or_nothing(document, |document| {
        let before = Rig::new(document)?;
        if document.root().layer(target).is_some() {
            change(document, id, |ik| ik.target = target);
        }
        refuse_new_faults(&before, document)
    })
}

/// Lets the bone's parent bend too, or no longer.
///
/// # Errors
/// Says why the parent cannot.
pub fn set_two_bones(document: &mut Document, id: ConstraintId, two_bones: bool) -> Result<(), String> {
    all_or_nothing(document, |document| {
        let before = Posed::setup(document)?;
        let root = before.symbol();
        let Some(old) = find(root, id).filter(|ik| ik.two_bones != two_bones) else { return Ok(()) };
        let new = Ik { two_bones, ..old };
        if two_bones {
            let upper = upper_bone(root, new).filter(|&upper| is_bone(root, upper));
            refuse_if_turned(root, upper.ok_or_else(|| format!("“{}” hangs from no bone", name_of(root, old.bone)))?)?;
        }
        let bend_positive = bend_of(root, new, |layer| before.world(layer)).unwrap_or(old.bend_positive);
        change(document, id, |ik| *ik = Ik { bend_positive, ..new });
        refuse_new_faults(before.rig(), document)
    })
}

/// # Errors
/// Says that the name is taken.
pub fn rename(document: &mut Document, id: ConstraintId, name: &str) -> Result<(), String> {
    let constraints = &mut document.root_mut().constraints;
    if constraints.iter().any(|other| other.id != id && other.name == name) {
        return Err(format!("Another constraint is named “{name}”"));
    }
    constraints.iter_mut().filter(|constraint| constraint.id == id).for_each(|it| name.clone_into(&mut it.name));
    Ok(())
}

pub fn free_constraint_name(symbol: &Symbol, wanted: &str) -> String {
    unique_name(wanted, |name| symbol.constraints.iter().any(|constraint| constraint.name == name))
}

/// Deletes an IK with its keys, and its target if that has no other use.
pub fn delete(document: &mut Document, id: ConstraintId) {
    let Some(ik) = find(document.root(), id) else { return };
    let root = document.root_mut();
    root.constraints.retain(|constraint| constraint.id != id);
    for action in root.actions.iter_mut().filter(|action| action.tracks.contains_key(&id.into())) {
        Arc::make_mut(action).tracks.remove(&id.into());
    }
    let is_bare = root.layer(ik.target).is_some_and(|target| shows_nothing(target) && target.length.is_none());
    let is_used = involving(root, ik.target).next().is_some()
        || root.layers.iter().any(|layer| layer.parent == Some(ik.target))
        || root.actions.iter().any(|action| action.track(ik.target, Channel::Image).is_some());
    if is_bare && !is_used {
        // It is refused if a mesh is bound to the target, which is a use too.
        layers::delete(document, &[ik.target]).ok();
    }
}

/// Refuses a change of parents that takes the second bone of an IK from its first, or leaves one unsolvable.
///
/// # Errors
/// Names the constraint.
pub fn refuse_if_broken(before: &Rig, after: &Document) -> Result<(), String> {
    let (old, new) = (before.document().root(), after.root());
    if let Some((constraint, ik)) = all(old).find(|(_, ik)| upper_bone(old, *ik) != upper_bone(new, *ik)) {
        let (name, bone) = (&constraint.name, name_of(old, ik.bone));
        return Err(format!("“{name}” bends “{bone}” with its parent. Delete the IK, or make it one bone, first"));
    }
    refuse_new_faults(before, after)
}

/// A file may come with a constraint that cannot be solved; an edit must not add one.
fn refuse_new_faults(before: &Rig, after: &Document) -> Result<(), String> {
    let (rig, root) = (Rig::new(after)?, after.root());
    let is_new = |constraint: &&Constraint| before.unsolvable_constraints().all(|old| old.id != constraint.id);
    let Some(fault) = rig.unsolvable_constraints().find(is_new) else { return Ok(()) };
    Err(match find(root, fault.id) {
        Some(ik) => {
            let target = name_of(root, ik.target);
            format!("The target of “{}” cannot be inside its own chain: its bones would move “{target}”", fault.name)
        }
        None => format!("The constraint “{}” would no longer work", fault.name),
    })
}
