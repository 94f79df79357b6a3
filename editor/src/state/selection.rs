//! What is selected.

use std::collections::HashSet;

use moorea_engine::unstable::{Action, LayerId, Symbol};

use crate::edit::keys::{self, KeySet};

/// Layers of the scene, and keys of the current action.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// In the order they were chosen.
    layers: Vec<LayerId>,
    pub keys: KeySet,
}

impl Selection {
    pub fn layers(&self) -> &[LayerId] {
        &self.layers
    }

    /// The layer chosen last, which carries the gizmo and fills the inspector.
    pub fn primary(&self) -> Option<LayerId> {
        self.layers.last().copied()
    }

    pub fn contains(&self, layer: LayerId) -> bool {
        self.layers.contains(&layer)
    }

    pub fn is_empty(&self) -> bool {
        self.layers.is_empty() && self.keys.is_empty()
    }

    /// Selects these layers and nothing else.
    pub fn set_layers(&mut self, layers: impl IntoIterator<Item = LayerId>) {
        *self = Self { layers: layers.into_iter().collect(), keys: KeySet::new() };
    }

    /// Adds a layer to the selection, or makes it the primary one if it is there.
    pub fn add(&mut self, layer: LayerId) {
        self.layers.retain(|&other| other != layer);
        self.layers.push(layer);
    }

    /// A click on a layer: it is selected alone, or with `toggle` joins or leaves the selection.
    pub fn click(&mut self, layer: LayerId, toggle: bool) {
        match (toggle, self.contains(layer)) {
            (false, _) => self.set_layers([layer]),
            (true, false) => self.layers.push(layer),
            (true, true) => self.layers.retain(|&other| other != layer),
        }
    }

    /// The selected layers that no other selected layer carries, so that a drag moves each once.
    pub fn outermost<'a>(&'a self, symbol: &'a Symbol) -> impl Iterator<Item = LayerId> + 'a {
        self.layers.iter().copied().filter(|&layer| !symbol.ancestors(layer).any(|above| self.contains(above)))
    }

    /// Forgets whatever no longer exists.
    pub(super) fn prune(&mut self, symbol: &Symbol, action: Option<&Action>) {
        let existing: HashSet<_> = symbol.layers.iter().map(|layer| layer.id).collect();
        self.layers.retain(|layer| existing.contains(layer));
        match action {
            Some(action) => keys::keep_existing(&mut self.keys, action),
            None => self.keys.clear(),
        }
    }
}
