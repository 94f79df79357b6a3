//! Adding and changing shapes and text.

use glam::DVec2;
use moorea_engine::unstable::art::{Art, Figure, Frame};
use moorea_engine::unstable::{
    Channel, Display, DisplayKind, Document, LayerId, Properties, Shown, Texture, TextureId, unique_name,
};

use super::pose::{self, Target};
use super::{images, layers, library};

/// The longest side that a shape can be given, which is the texture size that phones can be relied on for.
pub const LONGEST_SIDE: f64 = 4096.0;
const LONGEST_LABEL: usize = 24;

/// The shape or text that a layer shows at `target`, in the skins that are worn.
pub fn shown<'a>(
    document: &'a Document,
    layer: LayerId,
    target: Target,
    skins: &[String],
) -> Option<(TextureId, &'a Art)> {
    let keyed = pose::properties(document, layer, target)?.image?;
    let swap = skins.iter().rev().find_map(|name| document.skin(name)?.swaps.get(&(layer, keyed)));
    let texture = match swap.map_or(Some(keyed), |swap| *swap)? {
        Shown::Texture(texture) => texture,
        Shown::Display(display) => document.root().layer(layer)?.display(display)?.texture()?,
    };
    Some((texture, document.textures.get(&texture)?.art()?))
}

/// A box of that size whose middle, to the whole pixel, is (0, 0).
pub fn centred(size: DVec2) -> Frame {
    Frame { corner: 0.0 - (size / 2.0).floor(), size }
}

/// Adds a layer in front of all others, with the art's (0, 0) at `position`.
///
/// # Errors
/// Says why the art cannot be drawn.
pub fn add(document: &mut Document, art: Art, position: DVec2) -> Result<LayerId, String> {
    let texture = document.add_texture(Texture::from_art(label(&art), art).map_err(refusal)?);
    images::place(document, texture, position).ok_or_else(|| refusal("its image is gone".to_owned()))
}

/// Puts `art` in place of a texture, for one layer: if others show it too, they keep the old one.
///
/// # Errors
/// Says why the art cannot be drawn, and changes nothing.
pub fn set(document: &mut Document, layer: LayerId, id: TextureId, art: Art) -> Result<(), String> {
    let Some(old) = document.textures.get(&id).filter(|old| old.art() != Some(&art)).cloned() else { return Ok(()) };
    let (old_label, new_label) = (old.art().map(label).unwrap_or_default(), label(&art));
    let new = old.with_art(art).map_err(refusal)?;
    let is_shared = library::users(document).get(&id).is_some_and(|users| users.iter().any(|&user| user != layer));
    let own = if is_shared {
        let own = document.add_texture(new);
        retarget(document, layer, id, own);
        own
    } else {
        document.set_texture(id, new);
        id
    };
    if old_label != new_label {
        relabel(document, layer, own, &old_label, &new_label);
    }
    Ok(())
}

/// Gives a shape another box. The pivot keeps its place in the shape, unless moving it would disturb something else.
///
/// # Errors
/// As for [`set`].
pub fn reframe(document: &mut Document, layer: LayerId, id: TextureId, frame: Frame) -> Result<(), String> {
    let Some(mut art) = document.textures.get(&id).and_then(|texture| texture.art()).cloned() else { return Ok(()) };
    let Some(old) = art.figure.frame_mut() else { return Ok(()) };
    let shift =
        if can_move_pivot(document, layer, id) { frame.corner - resized(*old, frame.size).corner } else { DVec2::ZERO };
    *old = Frame { corner: frame.corner - shift, ..frame };
    set(document, layer, id, art)?;
    layers::change(document, layer, |layer| {
        layer.setup.transform.position += layer.setup.transform.matrix().transform_vector2(shift);
    });
    Ok(())
}

/// A picture's (0, 0) is its corner and art's is its pivot, so one takes the other's place through a display that puts
/// it on the layer's pivot. `None` where the layer needs no such display for `texture`.
pub(super) fn display_on_pivot(
    document: &mut Document,
    id: LayerId,
    values: &Properties,
    texture: TextureId,
) -> Option<Shown> {
    let Shown::Texture(old) = values.image? else { return None };
    let (layer, old, new) =
        (document.root().layer(id)?, document.textures.get(&old)?, document.textures.get(&texture)?);
    if old.art().is_some() == new.art().is_some() || layer.displays.iter().any(|each| each.texture() == Some(texture)) {
        return None;
    }
    let name = unique_name(&new.name, |name| layer.displays.iter().any(|display| display.name == name));
    let (origin, display) = (new.natural_pivot() - values.origin, document.new_id());
    let displays = &mut document.root_mut().layer_mut(id)?.displays;
    displays.push(Display { origin, ..Display::new(display, name, DisplayKind::Image { texture }) });
    Some(Shown::Display(display))
}

/// A box stretched to another size about (0, 0).
pub fn resized(frame: Frame, size: DVec2) -> Frame {
    Frame { corner: (frame.corner * size / frame.size).round() + 0.0, size }
}

/// What a new layer is called.
fn label(art: &Art) -> String {
    match &art.figure {
        Figure::Rectangle(..) => "rectangle".to_owned(),
        Figure::Ellipse(_) => "ellipse".to_owned(),
        Figure::Text(text) => {
            let words = text.content.split_whitespace().collect::<Vec<_>>().join(" ");
            words.chars().take(LONGEST_LABEL).collect::<String>().trim_end().to_owned()
        }
    }
}

/// Names follow a text's words until the user gives one.
fn relabel(document: &mut Document, layer: LayerId, texture: TextureId, old: &str, new: &str) {
    let is_automatic = |name: &str| {
        let is_number = |rest: &str| rest.strip_prefix(' ').is_some_and(|number| number.parse::<u32>().is_ok());
        name.strip_prefix(old).is_some_and(|rest| rest.is_empty() || is_number(rest))
    };
    if document.textures.get(&texture).is_some_and(|texture| is_automatic(&texture.name)) {
        library::rename(document, texture, new);
    }
    // A page finds a live text by its name.
    if document.root().layer(layer).is_some_and(|layer| !layer.live && is_automatic(&layer.name)) {
        let name = unique_name(new, |name| document.root().layers.iter().any(|layer| layer.name == name));
        layers::change(document, layer, |layer| layer.name = name);
    }
}

fn refusal(cause: String) -> String {
    format!("It cannot be drawn: {cause}")
}

fn can_move_pivot(document: &Document, id: LayerId, texture: TextureId) -> bool {
    let root = document.root();
    let is_plain = root.layer(id).is_some_and(|layer| {
        layer.setup.image == Some(Shown::Texture(texture))
            && layer.setup.origin == DVec2::ZERO
            && layer.length.is_none()
    });
    let is_placing = |channel: &Channel| !matches!(channel, Channel::Alpha | Channel::Tint);
    let mut tracks = root.actions.iter().filter_map(|action| action.tracks.get(&id.into()));
    is_plain
        && document.textures.get(&texture).is_some_and(|texture| texture.scale == 1.0)
        && !tracks.any(|tracks| tracks.keys().any(is_placing))
        && !root.layers.iter().any(|layer| layer.parent == Some(id))
        && !document.skins.iter().any(|skin| skin.swaps.keys().any(|(layer, _)| *layer == id))
}

/// Makes one layer show `new` wherever it showed `old`.
fn retarget(document: &mut Document, id: LayerId, old: TextureId, new: TextureId) {
    layers::show_instead(document, id, Shown::Texture(old), Shown::Texture(new));
    layers::change(document, id, |layer| {
        for display in &mut layer.displays {
            if let DisplayKind::Image { texture }
            | DisplayKind::Mesh { texture, .. }
            | DisplayKind::SharedMesh { texture, .. } = &mut display.kind
                && *texture == old
            {
                *texture = new;
            }
        }
    });
}
