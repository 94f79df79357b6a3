//! Copying symbols under new ids, within a project or from another.

use std::sync::Arc;

use moorea_engine::unstable::{Became, Document, Import, ImportedLayer, Symbol, SymbolId, Texture};

use crate::edit::new_ids::NewIds;

/// Adds a copy of a symbol, which shares the original's images and inner symbols.
pub fn duplicate(document: &mut Document, id: SymbolId) -> Option<SymbolId> {
    let original = Arc::clone(document.symbol(id)?);
    let mut ids = NewIds::default();
    ids.number_symbol(document, &original);
    ids.copy_swaps(&document.skins.clone(), document);
    Some(super::add(document, ids.symbol(&original)))
}

/// Adds the scene of another project as the symbol `name`, with that project's images, symbols, skins and links
/// to Photoshop files.
///
/// An image that is already here is used again, and a skin joins the one that has its name.
pub fn import(document: &mut Document, other: &Document, name: &str) -> SymbolId {
    let mut ids = NewIds::default();
    for (&id, texture) in other.textures.iter() {
        let known = document.textures.iter().find(|(_, known)| *known == texture).map(|(id, _)| *id);
        ids.textures.insert(id, known.unwrap_or_else(|| document.add_texture(Texture::clone(texture))));
    }
    for (id, symbol) in other.symbols() {
        ids.symbols.insert(id, document.new_id());
        ids.number_symbol(document, symbol);
    }
    for (id, symbol) in other.symbols() {
        let name = if id == SymbolId::ROOT { name } else { &symbol.name };
        super::put(document, ids.placed(id), Symbol { name: name.to_owned(), ..ids.symbol(symbol) });
    }
    ids.copy_swaps(&other.skins, document);
    other.imports.iter().for_each(|import| copy_links(document, import, &ids));
    ids.placed(SymbolId::ROOT)
}

/// A file that the project already follows keeps the links that it has.
fn copy_links(document: &mut Document, import: &Import, ids: &NewIds) {
    let copied = |layer: &ImportedLayer| {
        let became = match layer.became {
            Became::Image { texture, corner } => Became::Image { texture: *ids.textures.get(&texture)?, corner },
            Became::Group(group) => Became::Group(ids.copy_of(group.0)?),
        };
        Some(ImportedLayer { became, ..layer.clone() })
    };
    if document.imports.iter().all(|known| known.file != import.file) {
        let layers = import.layers.iter().filter_map(copied).collect();
        Arc::make_mut(&mut document.imports).push(Import { layers, ..import.clone() });
    }
}
