//! Holds a document to the limits, whether it was read, imported or edited, before a rig spends memory on it.

use std::collections::HashSet;
use std::sync::Arc;

use crate::doc::{Action, Channel, Document, Mesh, Subject, Symbol};
use crate::limits;

/// The limits that do not depend on how often symbols are placed.
pub(super) fn check_document(document: &Document) -> Result<(), String> {
    limits::check_count("skins", document.skins.len(), limits::NAMED_THINGS)?;
    let (mut layers, mut places) = (0, 0_usize);
    for (_, symbol) in document.symbols() {
        limits::check_count("actions", symbol.actions.len(), limits::NAMED_THINGS)?;
        limits::check_count("constraints", symbol.constraints.len(), limits::NAMED_THINGS)?;
        let orders =
            |action: &Arc<Action>| action.track(Subject::Action, Channel::Order).map_or(0, |it| it.keys().len());
        let lists = symbol.actions.len() + symbol.actions.iter().map(orders).sum::<usize>();
        layers += symbol.layers.len();
        places = places.saturating_add(lists.saturating_mul(symbol.layers.len()));
    }
    limits::check_count("layers", layers, limits::LAYERS)?;
    limits::check_count("layers times actions and draw-order keys", places, limits::LAYER_PLACES)?;

    let (textures, mut seen) = (document.textures.values(), HashSet::new());
    let pictures = textures.clone().map(|texture| texture.picture()).filter(|it| seen.insert(Arc::as_ptr(it)));
    let areas =
        pictures.filter_map(|picture| picture.pixels()).map(|it| f64::from(it.width()) * f64::from(it.height()));
    limits::check_pixels("the pictures", areas.sum())?;
    limits::check_pixels("the textures", textures.map(|texture| texture.region().size.element_product()).sum())
}

/// Much that walks up from a layer takes a step, or a stack frame, for each parent.
pub(super) fn check_depth(
    symbol: &Symbol,
    parents: &[Option<usize>],
    parents_first: impl Iterator<Item = usize>,
) -> Result<(), String> {
    let mut depths = vec![0; parents.len()];
    for layer in parents_first {
        depths[layer] = parents[layer].map_or(0, |parent| depths[parent] + 1);
        if depths[layer] > limits::PARENT_DEPTH {
            let (name, limit) = (&symbol.layers[layer].name, limits::PARENT_DEPTH);
            return Err(format!("layer \"{name}\" has more than the limit of {limit} parents above it"));
        }
    }
    Ok(())
}

/// What the symbols that have been placed so far add up to.
#[derive(Debug, Default)]
pub(super) struct Placed {
    displays: usize,
    mesh_items: usize,
}

impl Placed {
    pub fn add_symbol(&mut self, symbol: &Symbol) -> Result<(), String> {
        let swinging = symbol.constraints.iter().filter_map(|it| it.spring()).map(|it| it.bones.len()).sum::<usize>();
        let displays = symbol.layers.iter().map(|layer| layer.displays.len()).sum::<usize>();
        self.displays += displays + symbol.constraints.len() + swinging;
        within(self.displays, limits::DISPLAYS, "displays and constraints")
    }

    pub fn add_mesh(&mut self, mesh: &Mesh) -> Result<(), String> {
        let skinning = mesh.skinning.as_ref();
        let weights = skinning.map_or(0, |it| it.bones.len() + it.weights.iter().map(Vec::len).sum::<usize>());
        self.mesh_items += mesh.vertices.len() + mesh.triangles.len() + mesh.edges.len() + weights;
        within(self.mesh_items, limits::MESH_ITEMS, "vertices, triangles and weights")
    }
}

fn within(count: usize, limit: usize, things: &str) -> Result<(), String> {
    if count > limit {
        return Err(format!("with its symbols placed, the project has more than the limit of {limit} {things}"));
    }
    Ok(())
}
