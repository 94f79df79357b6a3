//! How far an error in a bone's numbers can move what is drawn, so that one tolerance in pixels serves them all.

use std::collections::HashMap;

use glam::DVec2;
use moorea_engine::unstable::{Channel, DisplayKind, Layer, Shown, SymbolId, TextureId};

use super::cast::Cast;
use super::layout::{Layout, ORIGIN, POSITION, SCALE};

/// Room for what a game may attach to a bone that shows nothing.
const LEAST_RADIUS: f64 = 20.0;

/// Bounds for one layer that hold in every action.
#[derive(Clone, Copy)]
pub struct Reach {
    /// The most that its parents and hosts enlarge it.
    pub outer_scale: f64,
    /// Its own largest scale.
    pub scale: f64,
    /// How far from its origin the farthest thing that it carries is, in its own space.
    pub radius: f64,
}

/// For each layer of each symbol.
pub fn measure(cast: &Cast) -> HashMap<SymbolId, Vec<Reach>> {
    let (mut reaches, mut symbol_radii) = (HashMap::new(), HashMap::new());
    for layout in cast.layouts.values().rev() {
        let (layers, radius) = radii(layout, &symbol_radii);
        symbol_radii.insert(layout.id, radius);
        reaches.insert(layout.id, layers);
    }
    let mut host_scales: HashMap<SymbolId, f64> = HashMap::new();
    for layout in cast.layouts.values() {
        let Some(layers) = reaches.get_mut(&layout.id) else { continue };
        let host_scale = host_scales.get(&layout.id).copied().unwrap_or(1.0);
        for index in 0..layers.len() {
            let parents: f64 = layout.lineage(index).skip(1).map(|parent| layers[parent].scale).product();
            layers[index].outer_scale = host_scale * parents;
            for display in &layout.layer(index).displays {
                if let DisplayKind::Symbol { symbol, .. } = display.kind {
                    let scale =
                        host_scale * parents * layers[index].scale * display.transform.scale.abs().max_element();
                    let largest = host_scales.entry(symbol).or_insert(1.0);
                    *largest = largest.max(scale);
                }
            }
        }
    }
    reaches
}

/// The largest size that each of two channels takes.
fn extremes(layout: &Layout, layer: &Layer, channels: [Channel; 2]) -> DVec2 {
    DVec2::from_array(channels.map(|channel| {
        let keyed = layout.keyed(layer.id, channel).filter_map(|value| value.number());
        keyed.chain(layer.setup.number(channel)).map(f64::abs).fold(0.0, f64::max)
    }))
}

/// Each layer's reach as if nothing enlarged it, and the radius of the whole symbol.
fn radii(layout: &Layout, symbol_radii: &HashMap<SymbolId, f64>) -> (Vec<Reach>, f64) {
    let layers = &layout.symbol().layers;
    let own = |layer: &Layer| Reach {
        outer_scale: 1.0,
        // A child that does not inherit scale is not shrunk by its parent.
        scale: extremes(layout, layer, SCALE).max_element().max(1.0),
        radius: layer.length.unwrap_or(0.0).abs().max(LEAST_RADIUS),
    };
    let mut reaches: Vec<Reach> = layers.iter().map(|layer| own(layer)).collect();
    let mut extend = |layer: usize, radius: f64| reaches[layer].radius = reaches[layer].radius.max(radius);
    for slot in &layout.slots {
        let layer = layout.layer(slot.layer);
        let farthest = shown_radius(layout, layer, symbol_radii);
        extend(slot.layer, farthest + extremes(layout, layer, ORIGIN).length());
        for (mesh, bones) in
            layer.displays.iter().filter_map(|it| layout.alone.nodes()[slot.layer].mesh(Shown::Display(it.id)))
        {
            for (binding, bone) in mesh.skinning.iter().flat_map(|skinning| &skinning.bones).zip(bones) {
                mesh.vertices
                    .iter()
                    .for_each(|at| extend(*bone, binding.bone_from_mesh.transform_point2(*at).length()));
            }
        }
    }
    let mut deepest_first: Vec<usize> = (0..layers.len()).collect();
    deepest_first.sort_by_cached_key(|layer| std::cmp::Reverse(layout.lineage(*layer).count()));
    let mut whole = 0.0;
    for index in deepest_first {
        let carried =
            extremes(layout, &layers[index], POSITION).length() + reaches[index].scale * reaches[index].radius;
        let radius = layout.alone.nodes()[index].parent.map_or(&mut whole, |parent| &mut reaches[parent].radius);
        *radius = carried.max(*radius);
    }
    (reaches, whole)
}

fn shown_radius(layout: &Layout, layer: &Layer, symbol_radii: &HashMap<SymbolId, f64>) -> f64 {
    let document = layout.alone.document();
    let of_texture =
        |id: TextureId| document.textures.get(&id).map_or(0.0, |it| it.offset().length() + it.size().length());
    let displays = layer.displays.iter().map(|display| {
        let radius = match &display.kind {
            DisplayKind::Image { texture } => of_texture(*texture),
            DisplayKind::Mesh { mesh, .. } => mesh.vertices.iter().map(|at| at.length()).fold(0.0, f64::max),
            DisplayKind::Symbol { symbol, .. } => symbol_radii.get(symbol).copied().unwrap_or(0.0),
            _ => 0.0,
        };
        display.layer_from_display().translation.length() + radius * display.transform.scale.abs().max_element()
    });
    let slot = layout.slots.iter().find(|slot| layout.layer(slot.layer).id == layer.id);
    let placed = slot.into_iter().flat_map(|slot| &slot.places).map(|place| Some(place.shown));
    let worn =
        document.skins.iter().flat_map(|skin| &skin.swaps).filter(|(from, _)| from.0 == layer.id).map(|it| *it.1);
    let textures = placed.chain(worn).filter_map(|shown| match shown? {
        Shown::Texture(id) => Some(of_texture(id)),
        Shown::Display(_) => None,
    });
    displays.chain(textures).fold(0.0, f64::max)
}
