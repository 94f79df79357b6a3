//! Giving an image its layer's new pixels.
//!
//! The image's untrimmed corner stays at the same point of the canvas and only its trim changes, so pivots, keys and
//! displays need no change. Meshes do, since they are mapped to the trimmed part.

use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::psd::{Part, Raster, Rect};
use moorea_engine::unstable::{DisplayKind, Document, Layer, Mesh, Picture, Texture, TextureId, Trim, limits};

use super::{Report, vector};

/// `corner` is the point of the canvas at the image's (0, 0).
pub fn repaint(
    document: &mut Document,
    id: TextureId,
    corner: [i64; 2],
    part: &Part,
    report: &mut Report,
) -> Result<(), String> {
    let (Some(old), Some(picture)) = (document.textures.get(&id).cloned(), &part.picture) else { return Ok(()) };
    let old_rect = rect_of(&old, corner);
    let new = match moved_by(&old, corner, part) {
        Some([0, 0]) => return Ok(()),
        Some(shift) => {
            change_meshes(document, id, |mesh| {
                mesh.vertices.iter_mut().for_each(|at| *at += vector(shift) / old.scale)
            });
            with_offset(Texture::clone(&old), &old, vector(old_rect.min) + vector(shift) - vector(corner))
        }
        None => {
            let rect = frame_for(document, id, old_rect, part, &mut report.warnings);
            let picture = reframed(picture, part.rect, rect)?;
            if rect == old_rect && picture.pixels() == old.picture().pixels() {
                return Ok(());
            } else if rect != old_rect {
                change_meshes(document, id, |mesh| remap(mesh, old_rect, rect));
            }
            let region = Texture::whole("", Arc::clone(&picture)).region();
            with_offset(Texture::clone(&old).with_source(picture, region), &old, vector(rect.min) - vector(corner))
        }
    };
    document.set_texture(id, new);
    report.updated.push(part.name().to_owned());
    Ok(())
}

/// How far a layer has moved on the canvas, if it has not been painted on.
pub fn moved_by(old: &Texture, corner: [i64; 2], part: &Part) -> Option<[i64; 2]> {
    let (mut at, before, now) = (rect_of(old, corner).min, old.picture().pixels()?, part.picture.as_ref()?.pixels()?);
    if before != now {
        // The picture of a mesh may have a clear margin.
        let trimmed = Raster { corner: at, pixels: before.clone() }.trimmed();
        at = (trimmed.pixels == *now).then_some(trimmed.corner)?;
    }
    Some([part.rect.min[0] - at[0], part.rect.min[1] - at[1]])
}

/// What an image covers on the canvas.
pub fn rect_of(texture: &Texture, corner: [i64; 2]) -> Rect {
    let (min, size) = (vector(corner) + texture.offset() * texture.scale, (texture.size() * texture.scale).round());
    Rect::new(min.round().to_array().map(|at| at as i64), (size.x as u32, size.y as u32))
}

fn with_offset(mut new: Texture, old: &Texture, offset: DVec2) -> Texture {
    let is_untrimmed = offset == DVec2::ZERO && new.size() == old.full_size();
    new.trim = (!is_untrimmed).then(|| Trim { offset, size: old.full_size() * old.scale });
    new
}

/// The part of the canvas that the new picture is to hold. Under a mesh it never shrinks, or the mesh would reach
/// outside it; under a shared one it cannot change, since the other images have the same texture coordinates.
fn frame_for(document: &Document, id: TextureId, old: Rect, part: &Part, warnings: &mut Vec<String>) -> Rect {
    let layers = || document.symbols().flat_map(|(_, symbol)| &symbol.layers);
    let (grown, name) = (old.union(part.rect), part.name());
    if layers().any(|layer| shares_mesh(layer, id)) {
        let warning = format!("“{name}” has outgrown a mesh that it shares with another image, and is cut to fit");
        warnings.extend((grown != old).then_some(warning));
        old
    } else if layers().any(|layer| has_mesh(layer, id)) {
        let warning = format!("“{name}” has grown; if the new paint is cut off, move its mesh's outline to take it in");
        warnings.extend((grown != old).then_some(warning));
        grown
    } else {
        part.rect
    }
}

pub fn reframed(picture: &Arc<Picture>, from: Rect, to: Rect) -> Result<Arc<Picture>, String> {
    let Some(pixels) = picture.pixels().filter(|_| from != to) else { return Ok(Arc::clone(picture)) };
    let [width, height] = to.size().map(f64::from);
    limits::check_area(picture.file(), width, height)?;
    let raster = Raster { corner: from.min, pixels: pixels.clone() }.reframed(to);
    Picture::from_pixels(picture.file(), raster.pixels).map(Arc::new)
}

/// Keeps each vertex on its point of the canvas.
fn remap(mesh: &mut Mesh, old: Rect, new: Rect) {
    let size = |rect: Rect| vector(rect.max) - vector(rect.min);
    mesh.uvs.iter_mut().for_each(|uv| *uv = (vector(old.min) - vector(new.min) + *uv * size(old)) / size(new));
}

fn has_mesh(layer: &Layer, id: TextureId) -> bool {
    layer.displays.iter().any(|display| matches!(display.kind, DisplayKind::Mesh { texture, .. } if texture == id))
}

fn shares_mesh(layer: &Layer, id: TextureId) -> bool {
    layer.displays.iter().any(|display| match display.kind {
        DisplayKind::SharedMesh { texture, source, .. } => {
            let own = layer.display(source).and_then(|source| source.texture());
            (texture == id) != (own == Some(id))
        }
        _ => false,
    })
}

fn change_meshes(document: &mut Document, id: TextureId, change: impl Fn(&mut Mesh)) {
    let symbols = document.symbols().filter(|(_, symbol)| symbol.layers.iter().any(|layer| has_mesh(layer, id)));
    for symbol in symbols.map(|(symbol, _)| symbol).collect::<Vec<_>>() {
        let layers = document.symbol_mut(symbol).into_iter().flat_map(|symbol| &mut symbol.layers);
        for display in layers.filter(|layer| has_mesh(layer, id)).flat_map(|layer| &mut Arc::make_mut(layer).displays) {
            if let DisplayKind::Mesh { texture, mesh } = &mut display.kind
                && *texture == id
            {
                change(Arc::make_mut(mesh));
            }
        }
    }
}
