//! Adding, changing and removing springs.

use std::collections::BTreeSet;
use std::sync::Arc;

use moorea_engine::unstable::{Constraint, ConstraintId, ConstraintKind, Document, Extra, LayerId, Spring, Symbol};

use crate::edit::layers::with_descendants;
use crate::edit::reparent::outermost;
use crate::edit::rig::ik::free_constraint_name;

/// Settings that suit one kind of thing. Forces are in chain lengths, so that it suits art of any size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    pub name: &'static str,
    stiffness: f64,
    damping: f64,
    gravity: f64,
    wind: f64,
}

/// A new spring has the first, which leaves a still pose as it is.
pub const PRESETS: [Preset; 4] = [
    Preset { name: "Tail", stiffness: 0.42, damping: 0.55, gravity: 0.0, wind: 0.0 },
    Preset { name: "Hair", stiffness: 0.35, damping: 0.6, gravity: 8.0, wind: 0.0 },
    Preset { name: "Cloth", stiffness: 0.25, damping: 0.7, gravity: 20.0, wind: 6.0 },
    Preset { name: "Antenna", stiffness: 0.75, damping: 0.3, gravity: 0.0, wind: 0.0 },
];

impl Preset {
    /// `spring` with these settings.
    pub fn applied(self, symbol: &Symbol, spring: &Spring) -> Spring {
        let length = |bone: LayerId| symbol.layer(bone).and_then(|bone| bone.length).unwrap_or(0.0).abs();
        let down_to = |&bone: &LayerId| {
            length(bone) + symbol.ancestors(bone).filter(|above| spring.bones.contains(above)).map(length).sum::<f64>()
        };
        let longest = spring.bones.iter().map(down_to).fold(0.0, f64::max).min(1e4);
        let (gravity, wind) = ((self.gravity * longest).round(), (self.wind * longest).round());
        Spring { stiffness: self.stiffness, damping: self.damping, gravity, wind, ..spring.clone() }
    }
}

/// The spring that swings a bone.
pub fn of_bone(symbol: &Symbol, bone: LayerId) -> Option<(&Constraint, &Spring)> {
    let mut springs = symbol.constraints.iter().filter_map(|constraint| Some((constraint, constraint.spring()?)));
    springs.find(|(_, spring)| spring.bones.contains(&bone))
}

/// Gives each chosen chain a spring: a bone with all the bones below it, or with those of them that are chosen too.
///
/// # Errors
/// Says why no spring can be added.
pub fn add(document: &mut Document, chosen: &[LayerId]) -> Result<(), String> {
    let root = document.root().clone();
    let is_bone = |id: &LayerId| root.layer(*id).is_some_and(|layer| layer.length.is_some());
    let chosen: Vec<LayerId> = chosen.iter().copied().filter(is_bone).collect();
    if chosen.is_empty() {
        return Err("Select the first bone of the chain that should swing".to_owned());
    }
    for first in outermost(&root, &chosen) {
        let mut bones: Vec<LayerId> = with_descendants(&root, &[first]).into_iter().filter(is_bone).collect();
        if bones.iter().any(|bone| *bone != first && chosen.contains(bone)) {
            bones.retain(|bone| chosen.contains(bone));
        }
        bones.retain(|bone| of_bone(&root, *bone).is_none());
        bones.sort_by_cached_key(|bone| root.ancestors(*bone).count());
        let Some(first) = bones.first().and_then(|first| root.layer(*first)) else { continue };
        let name = free_constraint_name(document.root(), &format!("{} spring", first.name));
        let kind = ConstraintKind::Spring(PRESETS[0].applied(&root, &Spring { bones, ..Spring::default() }));
        let id = document.new_id();
        document.root_mut().constraints.push(Constraint { id, name, kind, extra: Extra::new() });
    }
    let added = document.root().constraints.len() > root.constraints.len();
    added.then_some(()).ok_or_else(|| "These bones have a spring already".to_owned())
}

/// The springs that swing any of the layers.
pub fn swinging(symbol: &Symbol, layers: &[LayerId]) -> BTreeSet<ConstraintId> {
    layers.iter().filter_map(|&layer| Some(of_bone(symbol, layer)?.0.id)).collect()
}

/// Changes the springs that swing any of the layers.
pub fn change(document: &mut Document, layers: &[LayerId], change: impl Fn(&Symbol, &mut Spring)) {
    let (root, chosen) = (document.root().clone(), swinging(document.root(), layers));
    for constraint in document.root_mut().constraints.iter_mut().filter(|each| chosen.contains(&each.id)) {
        if let ConstraintKind::Spring(spring) = &mut constraint.kind {
            change(&root, spring);
        }
    }
}

/// Removes the springs that swing any of the layers, with their keys.
pub fn remove(document: &mut Document, layers: &[LayerId]) {
    let root = document.root_mut();
    for id in swinging(root, layers) {
        root.constraints.retain(|constraint| constraint.id != id);
        for action in root.actions.iter_mut().filter(|action| action.tracks.contains_key(&id.into())) {
            Arc::make_mut(action).tracks.remove(&id.into());
        }
    }
}
