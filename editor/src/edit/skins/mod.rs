//! Skins, and what each shows in place of a layer's image.

pub mod named;
mod variant;

use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::{
    Channel, Display, DisplayKind, Document, Layer, LayerId, Shown, Skin, Symbol, Texture, TextureId, Value,
    unique_name,
};

pub use self::variant::assign_layer;
use super::pose::{self, Target};
use crate::edit::layers::name_of;

/// What a skin replaces: a layer, and one thing that it is keyed to show.
pub type Slot = (LayerId, Shown);

/// Adds a skin that changes nothing yet, and returns its name.
pub fn add(document: &mut Document, name: &str) -> String {
    let name = free_name(document, name);
    document.skins.push(Arc::new(Skin { name: name.clone(), ..Skin::default() }));
    name
}

/// Renames a skin, and returns the name that it got.
pub fn rename(document: &mut Document, old: &str, new: &str) -> String {
    let name = if old == new { new.to_owned() } else { free_name(document, new) };
    if let Some(skin) = skin_mut(document, old) {
        skin.name.clone_from(&name);
    }
    name
}

/// Adds a copy of a skin just after it, and returns the copy's name.
pub fn duplicate(document: &mut Document, name: &str) -> Option<String> {
    let place = document.skins.iter().position(|skin| skin.name == name)?;
    let copy = Skin { name: free_name(document, name), ..Skin::clone(document.skin(name)?) };
    let name = copy.name.clone();
    document.skins.insert(place + 1, Arc::new(copy));
    Some(name)
}

/// Deletes a skin, with the displays that only it showed.
pub fn delete(document: &mut Document, name: &str) {
    let Some(gone) = document.skin(name).cloned() else { return };
    document.skins.retain(|skin| skin.name != name);
    for ((layer, _), with) in &gone.swaps {
        drop_if_unused(document, *layer, *with);
    }
}

/// The slot of what a layer shows at `target`.
///
/// # Errors
/// Says that it shows nothing there.
pub fn slot(document: &Document, layer: LayerId, target: Target) -> Result<Slot, String> {
    let shown = pose::properties(document, layer, target).and_then(|values| values.image);
    let name = name_of(document.root(), layer);
    shown.map(|shown| (layer, shown)).ok_or_else(|| format!("“{name}” shows nothing here for a skin to replace"))
}

/// Makes a skin show `with` in a slot, where `None` hides the part.
pub fn set(document: &mut Document, skin: &str, slot: Slot, with: Option<Shown>) {
    let old = skin_mut(document, skin).and_then(|skin| skin.swaps.insert(slot, with));
    drop_if_unused(document, slot.0, old.flatten());
}

/// Makes a skin leave a slot alone.
pub fn clear(document: &mut Document, skin: &str, slot: Slot) {
    let old = skin_mut(document, skin).and_then(|skin| skin.swaps.remove(&slot));
    drop_if_unused(document, slot.0, old.flatten());
}

/// Makes a skin show an image in a slot: on the same triangles if that is a mesh, and otherwise with the pivot at
/// the same place in it, in proportion.
///
/// # Errors
/// Says that the slot is a hit area.
pub fn assign(document: &mut Document, skin: &str, slot: Slot, texture: TextureId) -> Result<(), String> {
    let (layer, model) = model(document, slot)?;
    let new = document.textures.get(&texture).ok_or("That image has been deleted")?;
    let old = model.texture().and_then(|id| document.textures.get(&id));
    let display = match shared_mesh(&model, texture) {
        Some(kind) => Display { kind, ..model },
        None => {
            let origin = origin_in(new, old.map(Arc::as_ref), layer, &model);
            Display { kind: DisplayKind::Image { texture }, origin, ..model }
        }
    };
    show(document, skin, slot, display);
    Ok(())
}

/// The display origin that puts the layer's pivot at the same place in `new` as in `old`, or else in its middle.
fn origin_in(new: &Texture, old: Option<&Texture>, layer: &Layer, model: &Display) -> DVec2 {
    let pivot = model.layer_from_display().inverse().transform_point2(layer.setup.origin);
    // A shape or a text is laid out round its pivot, not from a corner.
    let old = old.filter(|old| old.art().is_none() && new.art().is_none());
    let wanted = old.map_or(new.natural_pivot(), |old| pivot / old.full_size().max(DVec2::ONE) * new.full_size());
    let shift = (wanted - pivot).round();
    model.origin + if shift.is_finite() { shift } else { DVec2::ZERO }
}

/// A slot's layer, and what it shows as a display.
fn model(document: &Document, (layer, shown): Slot) -> Result<(&Layer, Display), String> {
    let layer = document.root().layer(layer).ok_or("That layer has been deleted")?;
    let display = match shown {
        Shown::Texture(texture) => Display::new(0.into(), "", DisplayKind::Image { texture }),
        Shown::Display(id) => layer.display(id).cloned().ok_or("That image has been deleted")?,
    };
    if matches!(display.kind, DisplayKind::HitArea(_)) {
        return Err(format!("“{}” is a hit area, which shows no image", layer.name));
    }
    Ok((layer, display))
}

/// `texture` on the triangles of `model`, if it has any.
fn shared_mesh(model: &Display, texture: TextureId) -> Option<DisplayKind> {
    match model.kind {
        DisplayKind::Mesh { .. } => Some(DisplayKind::SharedMesh { texture, source: model.id, deform: true }),
        DisplayKind::SharedMesh { source, deform, .. } => Some(DisplayKind::SharedMesh { texture, source, deform }),
        _ => None,
    }
}

/// Makes a skin show a display like `wanted`, which the layer gets unless it has one.
fn show(document: &mut Document, skin: &str, slot: Slot, wanted: Display) {
    let name = wanted.texture().and_then(|id| document.textures.get(&id)).map(|texture| texture.name.clone());
    let Some((layer, name)) = document.root().layer(slot.0).zip(name) else { return };
    let is_like =
        |it: &&Display| (&it.kind, it.transform, it.origin) == (&wanted.kind, wanted.transform, wanted.origin);
    let id = match layer.displays.iter().find(is_like) {
        Some(known) => known.id,
        None => {
            let name = unique_name(&name, |name| layer.displays.iter().any(|display| display.name == name));
            let id = document.new_id();
            let display = Display { id, name, extra: Default::default(), ..wanted };
            super::layers::change(document, slot.0, |layer| layer.displays.push(display));
            id
        }
    };
    set(document, skin, slot, Some(Shown::Display(id)));
}

/// Takes away an image that a skin no longer shows, unless something else does, so that the library can let it go.
fn drop_if_unused(document: &mut Document, layer: LayerId, shown: Option<Shown>) {
    let Some(shown @ Shown::Display(id)) = shown else { return };
    let mut swaps = document.skins.iter().flat_map(|skin| &skin.swaps);
    if swaps.any(|((_, image), with)| *image == shown || *with == Some(shown)) {
        return;
    }
    let owner = document.symbols().find(|(_, symbol)| symbol.layer(layer).is_some());
    let owner = owner.filter(|(_, symbol)| !is_keyed(symbol, layer, shown)).map(|(id, _)| id);
    if let Some(layer) = owner.and_then(|owner| document.symbol_mut(owner)?.layer_mut(layer)) {
        let is_image = |kind: &DisplayKind| matches!(kind, DisplayKind::Image { .. } | DisplayKind::SharedMesh { .. });
        layer.displays.retain(|display| display.id != id || !is_image(&display.kind));
    }
}

fn is_keyed(symbol: &Symbol, layer: LayerId, shown: Shown) -> bool {
    let tracks = symbol.actions.iter().filter_map(|action| action.track(layer, Channel::Image));
    symbol.layer(layer).is_some_and(|layer| layer.setup.image == Some(shown))
        || tracks.flat_map(|track| track.keys()).any(|key| key.value == Value::Image(Some(shown)))
}

fn skin_mut<'a>(document: &'a mut Document, name: &str) -> Option<&'a mut Skin> {
    document.skins.iter_mut().find(|skin| skin.name == name).map(Arc::make_mut)
}

/// `default` is how players and the command line ask for no skin.
fn free_name(document: &Document, wanted: &str) -> String {
    unique_name(wanted, |name| name == "default" || document.skin(name).is_some())
}
