//! The images and symbols of pasted layers. Those that the project has are used again, and the others are added.

use moorea_engine::unstable::{Document, Symbol, SymbolId, Texture};

use crate::edit::new_ids::NewIds;
use crate::edit::{library, symbols};

/// Gives `ids` the destination's id of every image and symbol that the scene of `clip` uses.
///
/// `is_own` says that the clip came from this project, whose symbols may have been edited since.
pub(super) fn bring(document: &mut Document, clip: &Document, scene: SymbolId, is_own: bool, ids: &mut NewIds) {
    let used = library::users(clip);
    for (&id, texture) in clip.textures.iter().filter(|(id, _)| used.contains_key(id)) {
        let twins = document.textures.iter().filter(|(_, known)| is_twin(known, texture));
        let known = twins.min_by_key(|(_, known)| known.name.len()).map(|(id, _)| *id);
        ids.textures.insert(id, known.unwrap_or_else(|| document.add_texture(Texture::clone(texture))));
    }
    let mut inner_first = Vec::from_iter(symbols::held_by(clip, clip.root()).into_iter().filter_map(|id| {
        let symbol = clip.symbol(id)?;
        Some((symbols::held_by(clip, symbol).len(), id, symbol))
    }));
    inner_first.sort_by_key(|(held, ..)| *held);
    for (_, id, symbol) in inner_first {
        let known = || document.symbols().filter(|(id, _)| *id != scene);
        let namesake = known().find(|(_, known)| is_own && known.name == symbol.name);
        let found = namesake.or_else(|| known().find(|(_, known)| is_copy(known, symbol, ids))).map(|(id, _)| id);
        let placed = found.unwrap_or_else(|| {
            ids.number_symbol(document, symbol);
            symbols::add(document, ids.symbol(symbol))
        });
        ids.symbols.insert(id, placed);
    }
}

/// An earlier paste may have put a number after its name.
fn is_twin(known: &Texture, new: &Texture) -> bool {
    let settings = |texture: &Texture| (texture.region(), texture.trim, texture.scale, texture.abuts());
    let (ours, theirs) = (known.picture(), new.picture());
    known.name.starts_with(&new.name)
        && settings(known) == settings(new)
        && (ours.bytes(), ours.art()) == (theirs.bytes(), theirs.art())
        && (ours.bytes().is_some() || ours.file() == theirs.file())
}

/// Whether two symbols differ only in their names and ids.
fn is_copy(known: &Symbol, new: &Symbol, ids: &NewIds) -> bool {
    known.layers.len() == new.layers.len()
        && *known == Symbol { name: known.name.clone(), ..ids.pairing(new, known).symbol(new) }
}
