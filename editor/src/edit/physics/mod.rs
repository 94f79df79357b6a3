//! Springs on bones, and rigid bodies: their settings, their simulation and its baking into keys.

pub mod bake;
mod fit;
pub mod shape;
pub mod simulate;
pub mod springs;

use moorea_engine::unstable::{Body, BodyKind, Document, LayerId, Symbol};

use super::layers;

/// Makes dynamic bodies of those layers that are no body yet.
pub fn add_bodies(document: &mut Document, chosen: &[LayerId]) {
    for &id in chosen {
        layers::change(document, id, |layer| _ = layer.body.get_or_insert_default());
    }
}

/// Their baked keys stay.
pub fn remove_bodies(document: &mut Document, chosen: &[LayerId]) {
    chosen.iter().for_each(|&id| layers::change(document, id, |layer| layer.body = None));
}

/// Changes those of the layers that are bodies.
pub fn change_bodies(document: &mut Document, chosen: &[LayerId], change: impl Fn(&mut Body)) {
    chosen.iter().for_each(|&id| layers::change(document, id, |layer| layer.body.iter_mut().for_each(&change)));
}

pub fn dynamic_layers(symbol: &Symbol) -> impl Iterator<Item = LayerId> {
    let is_dynamic = |body: &Body| body.kind == BodyKind::Dynamic;
    symbol.layers.iter().filter(move |layer| layer.body.as_ref().is_some_and(is_dynamic)).map(|layer| layer.id)
}
