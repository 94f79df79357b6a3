//! A skin's variant that was redrawn into the frame of a mesh follows its Photoshop layer too.
//!
//! The import lists that layer a second time, with the redrawn copy as its image.

use std::sync::Arc;

use glam::DAffine2;
use moorea_engine::unstable::psd::Part;
use moorea_engine::unstable::{Became, DisplayKind, Document, ImportedLayer, Texture, TextureId};

use super::repaint::{rect_of, reframed};
use super::{corner_of, image_of, vector};

/// Notes that `copy` is `variant` in the frame of `own`, if both are of one file and lie as they were painted.
pub fn link_fitted(document: &mut Document, [own, variant, copy]: [TextureId; 3], copy_from_variant: DAffine2) {
    let link = |layers: &[ImportedLayer]| {
        let rect = |id| Some(rect_of(document.textures.get(&id)?, corner_of(layers.iter().map(|it| it.became), id)?));
        let (corner, painted_at) = (rect(own)?.min, rect(variant)?.min);
        let as_painted = DAffine2::from_translation(vector(painted_at) - vector(corner));
        let layer = layers.iter().find(|layer| image_of(layer.became).is_some_and(|(id, _)| id == variant))?;
        // Without an id, only its path can say whose copy this is.
        let is_distinct = layer.id.is_some() || layers.iter().filter(|other| other.path == layer.path).count() == 1;
        (is_distinct && copy_from_variant.abs_diff_eq(as_painted, 0.01))
            .then(|| ImportedLayer { became: Became::Image { texture: copy, corner }, ..layer.clone() })
    };
    let found = document.imports.iter().enumerate().find_map(|(index, import)| Some((index, link(&import.layers)?)));
    if let Some((index, layer)) = found {
        Arc::make_mut(&mut document.imports)[index].layers.push(layer);
    }
}

/// Takes the copies out of what `links` left `unpaired`, each with the index of its part.
pub(super) fn take(
    document: &Document,
    unpaired: &mut Vec<ImportedLayer>,
    known: &[ImportedLayer],
    links: &[Option<Became>],
) -> Vec<(usize, Became)> {
    let mut copies = Vec::new();
    unpaired.retain(|copy| {
        let original = known.iter().find(|it| (it.id, &it.path) == (copy.id, &copy.path)).map(|it| it.became);
        let index = links.iter().position(|link| link.is_some() && *link == original);
        let index = index.filter(|_| {
            // Without an id it may be a namesake that has left the file.
            image_of(copy.became).is_some_and(|(id, _)| copy.id.is_some() || frame_owner(document, id).is_some())
        });
        copies.extend(index.map(|index| (index, copy.became)));
        index.is_none()
    });
    copies
}

/// Cuts a copy from its part again, if that or the mesh's own image has changed since `before`. Returns its new link.
pub(super) fn refit(
    document: &mut Document,
    before: &Document,
    copy: Became,
    (part, original): (&Part, Option<Became>),
    links: &[Option<Became>],
) -> Result<Became, String> {
    let (Some((id, _)), Some(picture)) = (image_of(copy), &part.picture) else { return Ok(copy) };
    let frame = frame_owner(document, id).and_then(|own| {
        Some((own, rect_of(document.textures.get(&own)?, corner_of(links.iter().flatten().copied(), own)?)))
    });
    let (Some((own, rect)), Some(old)) = (frame, document.textures.get(&id)) else { return Ok(copy) };
    let mut sources = original.and_then(image_of).map(|(variant, _)| variant).into_iter().chain([own]);
    if sources.any(|source| document.textures.get(&source) != before.textures.get(&source)) {
        let picture = reframed(picture, part.rect, rect)?;
        let region = Texture::whole("", Arc::clone(&picture)).region();
        let new = Texture::clone(old).with_source(picture, region);
        document.set_texture(id, new);
    }
    Ok(Became::Image { texture: id, corner: rect.min })
}

/// The image of the mesh that `copy` shares.
fn frame_owner(document: &Document, copy: TextureId) -> Option<TextureId> {
    document.symbols().flat_map(|(_, symbol)| &symbol.layers).find_map(|layer| {
        layer.displays.iter().find_map(|display| match display.kind {
            DisplayKind::SharedMesh { texture, source, .. } if texture == copy => layer.display(source)?.texture(),
            _ => None,
        })
    })
}
