//! Making and releasing masks.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use moorea_engine::unstable::{DisplayKind, Document, Layer, LayerId, Rig, Symbol};

use super::layers::with_descendants;
use super::pose::Target;
use super::{library, order};
use crate::wording::quoted_list;

/// The layers that name `mask`, front to back.
pub fn masked_by(symbol: &Symbol, mask: LayerId) -> impl Iterator<Item = &Layer> {
    symbol.layers.iter().map(Arc::as_ref).filter(move |layer| layer.mask == Some(mask))
}

pub fn names_masked_by(symbol: &Symbol, mask: LayerId) -> String {
    quoted_list(masked_by(symbol, mask).map(|layer| &layer.name))
}

pub fn is_mask(symbol: &Symbol, layer: LayerId) -> bool {
    masked_by(symbol, layer).next().is_some()
}

/// A layer's mask, that mask's own, and so on. It ends even if they form a cycle.
pub fn chain(symbol: &Symbol, layer: LayerId) -> impl Iterator<Item = LayerId> {
    let mask = |id: &LayerId| symbol.layer(*id)?.mask;
    std::iter::successors(mask(&layer), mask).take(symbol.layers.len())
}

/// Whether it may show a picture or a symbol, unlike a group, a bone or a hit area.
pub fn paints(symbol: &Symbol, layer: &Layer) -> bool {
    let is_blank = |kind: &DisplayKind| matches!(kind, DisplayKind::HitArea(_) | DisplayKind::Empty);
    layer.displays.iter().any(|display| !is_blank(&display.kind))
        || library::bare_textures(symbol, layer).next().is_some()
}

/// # Errors
/// Says why the layer cannot be a mask.
pub fn check_kind(symbol: &Symbol, layer: &Layer) -> Result<(), String> {
    let fault = match super::symbols::placed_by(layer).next() {
        Some(_) => "places a symbol",
        None if paints(symbol, layer) => return Ok(()),
        None => "shows no picture",
    };
    Err(format!("“{}” {fault}, and only an image, a shape, a text or a mesh can be a mask", layer.name))
}

/// Makes `mask` cut these layers. Unless it is a mask already, `visible` says whether it is still drawn.
///
/// # Errors
/// Says why it cannot, and changes nothing.
pub fn apply(symbol: &mut Symbol, mask: LayerId, masked: &[LayerId], visible: bool) -> Result<(), String> {
    let layer = symbol.layer(mask).ok_or("That layer has been deleted")?;
    check_kind(symbol, layer)?;
    if masked.contains(&mask) {
        return Err(format!("“{}” cannot mask itself", layer.name));
    }
    if let Some(other) = chain(symbol, mask).find(|above| masked.contains(above)).and_then(|id| symbol.layer(id)) {
        return Err(format!("“{}” would mask itself, since “{}” masks it", layer.name, other.name));
    }
    let visible = if is_mask(symbol, mask) { layer.visible_mask } else { visible };
    set_visible(symbol, mask, visible);
    assign(symbol, masked, Some(mask));
    Ok(())
}

/// Takes the masks off these layers.
pub fn release(symbol: &mut Symbol, masked: &[LayerId]) {
    assign(symbol, masked, None);
}

pub fn set_visible(symbol: &mut Symbol, mask: LayerId, visible: bool) {
    if let Some(layer) = symbol.layer_mut(mask) {
        layer.visible_mask = visible;
    }
}

fn assign(symbol: &mut Symbol, masked: &[LayerId], mask: Option<LayerId>) {
    for layer in symbol.layers.iter_mut().filter(|layer| layer.mask != mask && masked.contains(&layer.id)) {
        Arc::make_mut(layer).mask = mask;
    }
    tidy(symbol);
}

/// A layer that masks nothing is an ordinary one again.
pub(super) fn tidy(symbol: &mut Symbol) {
    let masks: HashSet<_> = symbol.layers.iter().filter_map(|layer| layer.mask).collect();
    for layer in symbol.layers.iter_mut().filter(|layer| layer.visible_mask && !masks.contains(&layer.id)) {
        Arc::make_mut(layer).visible_mask = false;
    }
}

/// Those of the chosen layers and their descendants that a mask can cut.
pub fn painters(symbol: &Symbol, chosen: &[LayerId]) -> Vec<LayerId> {
    let family = with_descendants(symbol, chosen);
    let members = symbol.layers.iter().filter(|layer| family.contains(&layer.id) && paints(symbol, layer));
    members.map(|layer| layer.id).collect()
}

/// What a release of the chosen layers would set free. Empty while one of them neither masks nor is masked.
pub fn to_release(symbol: &Symbol, chosen: &[LayerId]) -> Vec<LayerId> {
    let cut_by = |masks: &[LayerId]| -> Vec<LayerId> {
        masks.iter().flat_map(|&mask| masked_by(symbol, mask)).map(|layer| layer.id).collect()
    };
    if matches!(*chosen, [only] if is_mask(symbol, only)) {
        return cut_by(chosen);
    }
    let (masked, others): (Vec<_>, Vec<_>) =
        painters(symbol, chosen).into_iter().partition(|&layer| chain(symbol, layer).next().is_some());
    match others.iter().all(|&layer| is_mask(symbol, layer)) {
        false => Vec::new(),
        true if masked.is_empty() => cut_by(&others),
        true => masked,
    }
}

/// The frontmost chosen picture masks the others and their descendants. Alone, it masks the layer or group behind it.
///
/// # Errors
/// Says why it cannot. The document is then half changed.
pub fn make(document: &mut Document, chosen: &[LayerId], target: Target) -> Result<LayerId, String> {
    let root = document.root();
    let stack = stack(root, target);
    let mut chosen_pictures = stack.iter().filter(|layer| chosen.contains(&layer.id)).copied();
    let mask = chosen_pictures.next().or_else(|| root.layer(*chosen.first()?)).ok_or("Select the mask")?;
    check_kind(root, mask)?;
    let (mask, name) = (mask.id, &mask.name);
    let mut others: Vec<_> = chosen.iter().copied().filter(|&layer| layer != mask).collect();
    if others.is_empty() {
        let behind = behind(root, &stack, mask).ok_or_else(|| format!("There is nothing behind “{name}” to mask"))?;
        let shared: BTreeSet<_> = root.ancestors(mask).chain([mask]).collect();
        others.push(root.ancestors(behind.id).take_while(|group| !shared.contains(group)).last().unwrap_or(behind.id));
    }
    let mut masked = painters(root, &others);
    // What a group already masks inside itself is cut through that mask.
    let family = masked.clone();
    masked.retain(|&layer| layer != mask && !chain(root, layer).any(|own| own != mask && family.contains(&own)));
    if masked.is_empty() {
        return Err(format!("The other selected layers show nothing for “{name}” to mask"));
    }
    set(document, mask, &masked, false).map(|()| mask)
}

/// Clips the chosen layers and their descendants to the picture just behind them, which stays visible. If that is
/// itself clipped, they share its base.
///
/// # Errors
/// Says why it cannot. The document is then half changed.
pub fn clip(document: &mut Document, chosen: &[LayerId], target: Target) -> Result<LayerId, String> {
    let root = document.root();
    let (stack, masked) = (stack(root, target), painters(root, chosen));
    let last = stack.iter().rfind(|layer| masked.contains(&layer.id)).ok_or("Select the pictures to clip")?;
    let next = behind(root, &stack, last.id);
    let next = next.ok_or_else(|| format!("There is nothing behind “{}” to clip it to", last.name))?;
    let base = next.mask.and_then(|mask| root.layer(mask)).filter(|mask| mask.visible_mask).unwrap_or(next).id;
    set(document, base, &masked, true).map(|()| base)
}

/// [`apply`] in the scene, which is also refused if a layer would have too many masks.
///
/// # Errors
/// Says why it cannot. The document is then half changed.
pub fn set(document: &mut Document, mask: LayerId, masked: &[LayerId], visible: bool) -> Result<(), String> {
    apply(document.root_mut(), mask, masked, visible)?;
    Rig::new(document).map(drop).map_err(|fault| format!("It would not play: {fault}"))
}

/// The layers that paint, front to back.
fn stack(symbol: &Symbol, target: Target) -> Vec<&Layer> {
    let layers = order::at(symbol, target).into_iter().filter_map(|id| symbol.layer(id));
    layers.filter(|layer| paints(symbol, layer)).collect()
}

/// The next layer back that can be seen.
fn behind<'a>(symbol: &Symbol, stack: &[&'a Layer], front: LayerId) -> Option<&'a Layer> {
    let mut further = stack.iter().copied().skip_while(|layer| layer.id != front).skip(1);
    further.find(|layer| !layer.hidden && (layer.visible_mask || !is_mask(symbol, layer.id)))
}
