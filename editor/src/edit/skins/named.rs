//! Skins that layered art already holds, as hidden layers named like `coat-winter` beside `coat`.

use moorea_engine::unstable::{Document, Layer, Shown};

use super::Slot;

/// What may stand between a part's name and its skin's.
const SEPARATORS: &[char] = &['-', '_', ' ', '.', ':', '(', ')', '[', ']'];

/// A hidden layer that a skin should show in a slot.
struct Variant<'a> {
    layer: &'a Layer,
    skin: &'a str,
    slot: Slot,
}

/// Whether [`assign_all`] has anything to do.
pub fn are_any(document: &Document) -> bool {
    variants(document).next().is_some()
}

/// Gives each such layer to the skin of its name, which is made if need be. Returns the skins' names.
///
/// # Errors
/// Says that there are none, or why one will not do. The document may then be half changed.
pub fn assign_all(document: &mut Document) -> Result<Vec<String>, String> {
    let (before, mut skins) = (document.clone(), Vec::<String>::new());
    for Variant { layer, skin, slot } in variants(&before) {
        if document.skin(skin).is_none() {
            super::add(document, skin);
        }
        super::assign_layer(document, skin, slot, layer.id).map_err(|reason| format!("“{}”: {reason}", layer.name))?;
        if skins.iter().all(|known| known != skin) {
            skins.push(skin.to_owned());
        }
    }
    if skins.is_empty() {
        return Err(
            "No hidden layer is left that is named after a shown one, as “coat-winter” is after “coat”".to_owned()
        );
    }
    Ok(skins)
}

/// Those that their skins do not have yet. Of `scarf` and `scarf-end`, `scarf-end-red` belongs to the longer.
fn variants(document: &Document) -> impl Iterator<Item = Variant<'_>> {
    let layers = || document.root().layers.iter();
    let hidden = layers().filter(|layer| layer.hidden && matches!(layer.setup.image, Some(Shown::Texture(_))));
    let named = hidden.filter_map(move |layer| {
        let parts = layers().filter(|part| !part.hidden).filter_map(|part| {
            Some(Variant { layer, skin: skin_name(&layer.name, &part.name)?, slot: (part.id, part.setup.image?) })
        });
        parts.min_by_key(|variant| variant.skin.len())
    });
    named.filter(|variant| document.skin(variant.skin).is_none_or(|skin| !skin.swaps.contains_key(&variant.slot)))
}

/// `default` stands for no skin.
fn skin_name<'a>(variant: &'a str, part: &str) -> Option<&'a str> {
    let rest = variant.strip_prefix(part)?.strip_prefix(SEPARATORS)?;
    Some(rest.trim_matches(SEPARATORS)).filter(|name| !["", "default"].contains(name))
}
