//! Keeping pictures where they are while the bones under them move.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2};
use moorea_engine::unstable::{
    Binding, Channel, Display, DisplayKind, Document, Layer, LayerId, Shown, TextureId, Transform, unique_name,
};

use super::{Posed, bones, bound_bones, ik, is_collapsed};
use crate::edit::{layers, library, pose, reparent};

/// Smaller differences are rounding.
const STILL: f64 = 1e-9;

/// Whether a layer is part of the skeleton, as opposed to what hangs from it.
pub(super) fn is_joint(posed: &Posed, layer: &Layer) -> bool {
    layer.length.is_some() || ik::all(posed.symbol()).any(|(_, ik)| ik.target == layer.id)
}

/// Puts everything that is drawn back where it was `before` the skeleton changed.
pub(super) fn pictures(document: &mut Document, before: &Posed) -> Result<(), String> {
    let moved = |after: &Posed, layer: LayerId| {
        let world = after.world(layer);
        !world.abs_diff_eq(before.world(layer), STILL) && !is_collapsed(world.matrix2)
    };
    let (root, after) = (before.symbol(), Posed::setup(document)?);
    let carried = root.layers.iter().filter(|layer| layer.parent.is_some_and(|parent| moved(&after, parent)));
    let carried: Vec<_> = carried.filter(|layer| !is_joint(before, layer)).map(|layer| layer.id).collect();
    for id in reparent::outermost(root, &carried) {
        reparent::carry(document, id, before.parent_world(id), after.parent_world(id), DAffine2::IDENTITY);
        if root.layer(id).is_some_and(|layer| layer.setup.transform.position == DVec2::ZERO) {
            bones::pivot_on_joint(document, id);
        }
    }

    let after = Posed::setup(document)?;
    let new_from_old = |layer: LayerId| after.world(layer).inverse() * before.world(layer);
    for layer in &root.layers {
        if is_joint(before, layer) && moved(&after, layer.id) {
            move_own_pictures(document, layer.id, new_from_old(layer.id));
        }
        if bound_bones(layer).any(|bone| moved(&after, bone)) {
            for binding in bindings_mut(document, layer.id).filter(|binding| moved(&after, binding.layer)) {
                binding.bone_from_mesh = new_from_old(binding.layer) * binding.bone_from_mesh;
            }
        }
    }
    Ok(())
}

/// In the order of [`bound_bones`].
pub(super) fn bindings_mut(document: &mut Document, layer: LayerId) -> impl Iterator<Item = &mut Binding> {
    let displays = document.root_mut().layer_mut(layer).into_iter().flat_map(|layer| &mut layer.displays);
    let skinnings = displays.filter_map(|display| match &mut display.kind {
        DisplayKind::Mesh { mesh, .. } => Arc::make_mut(mesh).skinning.as_mut(),
        _ => None,
    });
    skinnings.flat_map(|skinning| &mut skinning.bones)
}

/// Moves what a layer itself shows, inside the layer.
pub(super) fn move_own_pictures(document: &mut Document, id: LayerId, new_from_old: DAffine2) {
    let bare = bare_textures_in_any_skin(document, id);
    let Some(layer) = document.root().layer(id).filter(|layer| !bare.is_empty() || !layer.displays.is_empty()) else {
        return;
    };
    if new_from_old.matrix2.abs_diff_eq(DMat2::IDENTITY, STILL) {
        let shift = new_from_old.translation;
        pose::map_channel(document, id, Channel::OriginX, |x| x - shift.x);
        return pose::map_channel(document, id, Channel::OriginY, |y| y - shift.y);
    }
    let pivot = DAffine2::from_translation(layer.setup.origin);
    // A bare texture has no angle of its own.
    wrap_in_displays(document, id, &bare);
    layers::change(document, id, |layer| {
        for display in &mut layer.displays {
            let placed = pivot * new_from_old * pivot.inverse() * display.transform.matrix();
            display.transform = Transform::from_matrix(&placed, &display.transform);
        }
    });
}

/// The textures that a layer shows without a display: in the setup pose, by a key or in a skin.
fn bare_textures_in_any_skin(document: &Document, id: LayerId) -> Vec<TextureId> {
    let root = document.root();
    let own = root.layer(id).into_iter().flat_map(|layer| library::bare_textures(root, layer));
    let swaps = document.skins.iter().flat_map(|skin| &skin.swaps).filter(|((layer, _), _)| *layer == id);
    let skinned = swaps.flat_map(|((_, shown), with)| with.iter().chain([shown]).copied());
    let mut textures: Vec<_> = own.chain(skinned.filter_map(library::bare)).collect();
    textures.sort_unstable();
    textures.dedup();
    textures
}

fn wrap_in_displays(document: &mut Document, id: LayerId, textures: &[TextureId]) {
    for &texture in textures {
        let Some(name) = document.textures.get(&texture).map(|texture| texture.name.clone()) else { continue };
        let display = document.new_id();
        layers::change(document, id, |layer| {
            let name = unique_name(&name, |name| layer.displays.iter().any(|display| display.name == name));
            layer.displays.push(Display::new(display, name, DisplayKind::Image { texture }));
        });
        layers::show_instead(document, id, Shown::Texture(texture), Shown::Display(display));
    }
}
