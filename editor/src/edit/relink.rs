//! Giving placeholders their pictures back.

use std::sync::Arc;

use moorea_engine::unstable::{Document, Picture, Texture};

use super::library;

/// What the pivots of a placeholder with no size of its own are measured in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PivotsFit {
    /// They were saved for the real picture.
    Picture,
    /// An import worked them out from the placeholder's size.
    Placeholder,
}

/// The pictures that could not be read, each once.
pub fn missing(document: &Document) -> Vec<Arc<Picture>> {
    let pictures = document.textures.values().map(|texture| texture.picture());
    let mut missing: Vec<_> = pictures.filter(|picture| picture.pixels().is_none()).cloned().collect();
    missing.sort_by(|a, b| a.file().cmp(b.file()));
    missing.dedup();
    missing
}

/// Makes every image of the `missing` picture what it would have been if `found` had been there on opening.
pub fn relink(document: &mut Document, missing: &Arc<Picture>, found: &Arc<Picture>, pivots: PivotsFit) {
    let whole = Texture::whole("", Arc::clone(found)).region();
    for (&id, texture) in Arc::clone(&document.textures).iter().filter(|(_, texture)| texture.picture() == missing) {
        if texture.fills_picture() && pivots == PivotsFit::Placeholder {
            library::replace_picture(document, id, Arc::clone(found));
        } else {
            let region = if texture.fills_picture() { whole } else { texture.region() };
            document.set_texture(id, Texture::clone(texture).with_source(Arc::clone(found), region));
        }
    }
}
