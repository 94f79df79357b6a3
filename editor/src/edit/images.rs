//! Bringing pictures into a project.

use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::{Document, Layer, LayerId, Picture, Shown, Texture, TextureId};

/// Adds a picture to the library. One that is already there, by name and content, is used again.
pub fn add_to_library(document: &mut Document, name: &str, picture: impl Into<Arc<Picture>>) -> TextureId {
    let texture = Texture::whole(name, picture.into());
    let known = document.textures.iter().find(|(_, known)| ***known == texture).map(|(id, _)| *id);
    known.unwrap_or_else(|| document.add_texture(texture))
}

/// Adds a layer in front of all others that shows a texture, with its pivot in the middle and at `position`.
pub fn place(document: &mut Document, texture: TextureId, position: DVec2) -> Option<LayerId> {
    let shown = Arc::clone(document.textures.get(&texture)?);
    let id = document.new_id();
    let mut layer = Layer::new(id, &shown.name);
    layer.setup.image = Some(Shown::Texture(texture));
    // Whole pixels keep an unmoved picture sharp.
    layer.setup.origin = shown.natural_pivot();
    layer.setup.transform.position = position.round();
    document.root_mut().layers.insert(0, Arc::new(layer));
    Some(id)
}
