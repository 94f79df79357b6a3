//! Adding, copying and grouping layers.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::{Constraint, ConstraintKind, Document, Layer, LayerId, Subject, Symbol, unique_name};

use super::layers::with_descendants;
use super::new_ids::NewIds;
use super::pose::{self, Target};
use super::{order, reparent};

/// Adds a layer that shows nothing, in front of all others, in the middle of the stage.
pub fn add_empty(document: &mut Document, name: &str) -> LayerId {
    let mut layer = Layer::new(document.new_id(), free_name(document, name));
    layer.setup.transform.position = super::stage::middle(&document.stage);
    let id = layer.id;
    document.root_mut().layers.insert(0, Arc::new(layer));
    id
}

/// Puts layers under a new one, which stands amid their pivots and takes the parent of the frontmost.
///
/// # Errors
/// Says why a layer cannot have that parent.
pub fn group(document: &mut Document, chosen: &[LayerId], target: Target) -> Result<LayerId, String> {
    let root = document.root();
    let members = reparent::outermost(root, chosen);
    let mut layers = root.layers.iter().enumerate();
    let (place, first) = layers.find(|(_, layer)| members.contains(&layer.id)).ok_or("Select the layers to group")?;
    let parent = first.parent;
    let siblings = members.iter().filter(|&&member| root.layer(member).is_some_and(|layer| layer.parent == parent));
    let pivots: Vec<DVec2> =
        siblings.filter_map(|&layer| Some(pose::properties(document, layer, target)?.transform.position)).collect();
    let mut group = Layer { parent, ..Layer::new(document.new_id(), free_name(document, "group")) };
    group.setup.transform.position = (pivots.iter().sum::<DVec2>() / pivots.len() as f64).round();
    let id = group.id;
    document.root_mut().layers.insert(place, Arc::new(group));
    reparent::set_parent(document, &members, Some(id), target)?;
    Ok(id)
}

/// Copies layers with their children, keys, skins and constraints, and returns the copies of those chosen.
///
/// The copies are drawn just in front of the frontmost original.
pub fn duplicate(document: &mut Document, chosen: &[LayerId]) -> Vec<LayerId> {
    let ids = copy_family(document, chosen);
    chosen.iter().filter_map(|layer| ids.copy_of(layer.0)).collect()
}

/// [`duplicate`], which returns the ids of all the copies.
pub(super) fn copy_family(document: &mut Document, chosen: &[LayerId]) -> NewIds {
    let (family, mut ids) = (with_descendants(document.root(), chosen), NewIds::default());
    let originals: Vec<_> = document.root().layers.iter().filter(|layer| family.contains(&layer.id)).cloned().collect();
    let Some(place) = originals.first().and_then(|first| document.root().layer_index(first.id)) else { return ids };
    ids.number_layers(document, &originals);
    order::edit_keys(document.root_mut(), |order| {
        let copies: Vec<LayerId> = order.iter().filter_map(|layer| ids.copy_of(layer.0)).collect();
        let front = order.iter().position(|layer| family.contains(layer)).unwrap_or(0);
        order.splice(front..front, copies);
    });
    for (offset, original) in originals.iter().enumerate() {
        let copy = Layer { name: name_of_copy(document, &original.name), ..ids.layer(original) };
        document.root_mut().layers.insert(place + offset, Arc::new(copy));
    }
    super::masks::tidy(document.root_mut());
    for original in constraints_of(document.root(), &family) {
        ids.number(document, original.id.0);
        let name = super::rig::ik::free_constraint_name(document.root(), &original.name);
        document.root_mut().constraints.push(Constraint { name, ..ids.constraint(&original) });
    }
    for action in &mut document.root_mut().actions {
        let copied = action.tracks.iter().filter(|(subject, _)| ids.subject(**subject) != **subject);
        let copies: Vec<_> =
            copied.map(|(subject, tracks)| (ids.subject(*subject), Arc::new(ids.tracks(tracks)))).collect();
        if !copies.is_empty() {
            Arc::make_mut(action).tracks.extend(copies);
        }
    }
    ids.copy_swaps(&document.skins.clone(), document);
    let constraints = document.root().constraints.iter().map(|constraint| Subject::from(constraint.id));
    let pairs = family.iter().map(|&layer| layer.into()).chain(constraints).map(|old| (old, ids.subject(old)));
    let copies = pairs.filter(|(old, new)| old != new).collect();
    super::buttons::separate_states(document, &copies);
    ids
}

pub(super) fn free_name(document: &Document, wanted: &str) -> String {
    unique_name(wanted, |name| document.root().layers.iter().any(|layer| layer.name == name))
}

/// A name that is taken counts on from a number that it ends in, so that a copy of `star 2` is `star 3`.
pub(super) fn name_of_copy(document: &Document, original: &str) -> String {
    let is_free = |name: &str| document.root().layers.iter().all(|layer| layer.name != name);
    let numbered = original.rsplit_once(' ').and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
    let Some((stem, number)) = numbered.filter(|_| !is_free(original)) else { return free_name(document, original) };
    let mut names = (u64::from(number) + 1..).map(|number| format!("{stem} {number}"));
    names.find(|name| is_free(name)).unwrap_or_default()
}

/// The constraints that go with a copy of `family`: those that turn its bones.
pub(super) fn constraints_of(symbol: &Symbol, family: &BTreeSet<LayerId>) -> Vec<Constraint> {
    let mut constraints = symbol.constraints.clone();
    constraints.retain_mut(|constraint| match constraint.kind {
        // Half a chain would fight the original over the bone that they share.
        ConstraintKind::Ik(_) => constraint.turned_layers(symbol).iter().all(|bone| family.contains(bone)),
        ConstraintKind::Spring(_) => constraint.outlives(|bone| !family.contains(&bone)),
    });
    constraints
}
