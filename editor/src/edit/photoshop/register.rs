//! Swapping between layers that were painted over one another, such as open and closed eyes.

use glam::DVec2;
use moorea_engine::unstable::{Display, DisplayKind, Document, Import, LayerId, Shown, TextureId, unique_name};

use super::repaint::rect_of;
use super::{corner_of, vector};

/// What a layer must show for `texture` to lie as it does in the file, beside the image that shows now.
///
/// `None` unless they overlap in one file, the current one is no mesh, and the layer has no display of `texture`.
pub fn in_register(document: &mut Document, layer: LayerId, current: Shown, texture: TextureId) -> Option<Shown> {
    let owner = document.root().layer(layer)?;
    let (shown, transform, origin) = match current {
        Shown::Texture(shown) => (shown, Default::default(), DVec2::ZERO),
        Shown::Display(id) => match *owner.display(id)? {
            Display { kind: DisplayKind::Image { texture }, transform, origin, .. } => (texture, transform, origin),
            _ => return None,
        },
    };
    if owner.displays.iter().any(|display| display.texture() == Some(texture)) {
        return None;
    }
    let corner = |import: &Import, id| corner_of(import.layers.iter().map(|layer| layer.became), id);
    let corners = |import| Some((corner(import, shown)?, corner(import, texture)?));
    let (from, to) = document.imports.iter().find_map(corners)?;
    let (old, new) = (document.textures.get(&shown)?, document.textures.get(&texture)?);
    // Parts that are laid out side by side were not painted to fit.
    if rect_of(old, from).intersection(rect_of(new, to)).size().contains(&0) {
        return None;
    }
    let origin = origin + (vector(from) - vector(to)) / new.scale;
    if origin == DVec2::ZERO && transform == Default::default() {
        return Some(Shown::Texture(texture));
    }
    let name = unique_name(&new.name, |name| owner.displays.iter().any(|display| display.name == name));
    let id = document.new_id();
    let display = Display { transform, origin, ..Display::new(id, name, DisplayKind::Image { texture }) };
    document.root_mut().layer_mut(layer)?.displays.push(display);
    Some(Shown::Display(id))
}
