//! Layers as text: a small project of their own, so that the reader of files checks whatever is pasted.

mod copy;
mod library;
mod paste;

use std::collections::{BTreeMap, BTreeSet};

use glam::DAffine2;
use moorea_engine::unstable::{LayerId, Symbol, SymbolId};
use serde::{Deserialize, Serialize};

pub use self::copy::copy;
pub use self::paste::{Pasted, paste};
use crate::edit::rig::bound_bones;

/// Where layers are copied from or pasted to, as far as the document does not say.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// Tells one open project from every other.
    pub project: u64,
    /// The scene's id, which is not the root's while a symbol is open.
    pub scene: SymbolId,
    pub stage_from_document: DAffine2,
}

#[derive(Serialize, Deserialize)]
struct Clip {
    /// Tahiti JSON. Its name marks the text as ours.
    #[serde(rename = "mooreaLayers")]
    project: String,
    /// [`Site::project`].
    source: u64,
    /// One for each layer of the project's scene.
    roles: Vec<Role>,
    /// In base 64, by the paths that the project has for them.
    pictures: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct Role {
    original: Original,
    /// Otherwise it is only here because a copied layer needs it.
    is_copied: bool,
    /// The parent that stayed behind.
    parent: Option<Original>,
    /// From the space that it is in, if it has no parent in the clip.
    stage_from_parent: [f64; 6],
}

/// A layer's id in the project that it was copied from, and its name, since after an undo an id may be given again.
#[derive(Serialize, Deserialize)]
struct Original(u32, String);

impl Original {
    fn find_in(&self, symbol: &Symbol) -> Option<LayerId> {
        symbol.layer(LayerId(self.0)).filter(|layer| layer.name == self.1).map(|layer| layer.id)
    }
}

/// Whether a text was made by [`copy`], going by its start.
pub fn are_in(text: &str) -> bool {
    text.starts_with(r#"{"mooreaLayers":"#)
}

/// `family` with the masks, bones and IK targets that it needs, except those that `is_at_hand`.
fn with_needs(symbol: &Symbol, family: &BTreeSet<LayerId>, is_at_hand: impl Fn(LayerId) -> bool) -> BTreeSet<LayerId> {
    let inside = |layers: Vec<LayerId>| layers.iter().all(|layer| family.contains(layer));
    let chains = symbol.constraints.iter().filter(|constraint| inside(constraint.turned_layers(symbol)));
    let targets = chains.filter_map(|constraint| Some(constraint.ik()?.target));
    let (mut pending, mut found) = (Vec::from_iter(family.iter().copied().chain(targets)), BTreeSet::new());
    while let Some(id) = pending.pop() {
        if let Some(layer) = symbol.layer(id).filter(|_| !is_at_hand(id) && found.insert(id)) {
            pending.extend(layer.mask.into_iter().chain(bound_bones(layer)));
        }
    }
    found
}
