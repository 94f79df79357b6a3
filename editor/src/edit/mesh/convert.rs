//! Turning an image into a mesh, and a mesh back into an image.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2};
use moorea_engine::unstable::{
    Channel, Display, DisplayId, DisplayKind, Document, LayerId, Shown, Texture, TextureId, Transform, unique_name,
};

use super::geometry::rounded;
use super::resample::replace_shape;
use super::{Density, Locator, MeshId, Progress, bind, change_display, trace::trace};
use crate::edit::layers;

/// Makes a mesh of an image that a layer shows, or traces its mesh again and keeps the weights and deform keys.
///
/// # Errors
/// Says why there is nothing to trace, and changes nothing.
pub fn trace_shown(
    document: &mut Document,
    layer: LayerId,
    shown: Shown,
    density: Density,
    progress: &Progress,
) -> Result<MeshId, String> {
    if let Some(id) = MeshId::behind(document, layer, shown) {
        return retrace(document, id, density, progress).map(|()| id);
    }
    let image = Image::shown(document, layer, shown);
    let image =
        image.ok_or_else(|| format!("“{}” shows no image to trace", layers::name_of(document.root(), layer)))?;
    let alike = skin_images_like(document, layer, shown, &image);
    let textures: Vec<_> = [&image].into_iter().chain(&alike).map(|image| Arc::clone(&image.texture)).collect();
    let mesh = Arc::new(trace(&textures, density, progress)?);
    let display = image.change_into(document, layer, DisplayKind::Mesh { texture: image.texture_id, mesh });
    for other in alike {
        other.change_into(
            document,
            layer,
            DisplayKind::SharedMesh { texture: other.texture_id, source: display, deform: true },
        );
    }
    Ok(MeshId { layer, display })
}

fn retrace(document: &mut Document, id: MeshId, density: Density, progress: &Progress) -> Result<(), String> {
    let sharers = id.users(document).into_iter().filter(|display| display.id != id.display);
    let shared = sharers.filter_map(|display| document.textures.get(&display.texture()?));
    let textures: Vec<_> = [id.texture(document)?].into_iter().chain(shared).cloned().collect();
    let (mut shape, old) = (trace(&textures, density, progress)?, id.mesh(document)?);
    let (locator, size) = (Locator::new(&id.image_points(document)?, &old.triangles), id.texture(document)?.size());
    let sources: Option<Vec<_>> = shape.uvs.iter().map(|uv| locator.spot(uv * size)).collect();
    let sources = sources.ok_or("This mesh covers none of its picture. Turn it back into an image first.")?;
    shape.vertices = sources.iter().map(|source| rounded(source.among(&old.vertices), 3)).collect();
    replace_shape(document, id, shape, &sources);
    Ok(())
}

/// Shows a mesh's picture plain again, with those that share it. Its weights and deform keys go.
///
/// # Errors
/// Says why not, and changes nothing.
pub fn to_image(document: &mut Document, id: MeshId) -> Result<(), String> {
    bind::unbind(document, id)?;
    let mesh = Arc::clone(id.mesh(document)?);
    for mut display in id.users(document) {
        let Some((&texture, picture)) = display.texture().and_then(|id| document.textures.get_key_value(&id)) else {
            continue;
        };
        let on_image: Vec<_> = mesh.uvs.iter().map(|uv| picture.offset() + uv * picture.size()).collect();
        if let Some(mesh_from_image) = best_fit(&on_image, &mesh.vertices) {
            let placement = display.layer_from_display() * mesh_from_image;
            (display.transform, display.origin) = (Transform::from_matrix(&placement, &display.transform), DVec2::ZERO);
        }
        display.kind = DisplayKind::Image { texture };
        let channel = Channel::Deform(display.id);
        for action in document.root_mut().actions.iter_mut().filter(|action| action.track(id.layer, channel).is_some())
        {
            Arc::make_mut(action).edit_track(id.layer, channel, std::mem::take);
        }
        let is_swapped =
            document.skins.iter().any(|skin| skin.swaps.contains_key(&(id.layer, Shown::Texture(texture))));
        if display.layer_from_display() == DAffine2::IDENTITY && display.extra.is_empty() && !is_swapped {
            layers::change(document, id.layer, |layer| layer.displays.retain(|other| other.id != display.id));
            layers::show_instead(document, id.layer, Shown::Display(display.id), Shown::Texture(texture));
        } else {
            change_display(document, id.layer, display.id, |old| *old = display);
        }
    }
    Ok(())
}

/// The matrix that takes `from` nearest to `to`; `None` if they are there already, or lie on one line.
fn best_fit(from: &[DVec2], to: &[DVec2]) -> Option<DAffine2> {
    let [from_middle, to_middle] = [from, to].map(|points| points.iter().sum::<DVec2>() / points.len() as f64);
    let moments = |points: &[DVec2], middle: DVec2| -> DMat2 {
        let pairs = from.iter().zip(points).map(|(from, point)| (from - from_middle, point - middle));
        pairs.map(|(from, point)| DMat2::from_cols(point * from.x, point * from.y)).sum()
    };
    let spread = moments(from, from_middle);
    let is_needed = from.iter().zip(to).any(|(from, to)| from.distance(*to) > 0.05);
    (is_needed && spread.determinant() > 1e-6).then(|| {
        let matrix2 = moments(to, to_middle) * spread.inverse();
        DAffine2 { matrix2, translation: to_middle - matrix2 * from_middle }
    })
}

/// A plain image that a layer shows.
struct Image {
    shown: Shown,
    texture_id: TextureId,
    texture: Arc<Texture>,
}

impl Image {
    fn shown(document: &Document, layer: LayerId, shown: Shown) -> Option<Self> {
        let layer = document.root().layer(layer)?;
        let texture_id = match shown {
            Shown::Texture(texture) => texture,
            Shown::Display(id) => match layer.display(id)?.kind {
                DisplayKind::Image { texture } => texture,
                _ => return None,
            },
        };
        Some(Self { shown, texture_id, texture: Arc::clone(document.textures.get(&texture_id)?) })
    }

    /// Keys and skins that showed the image show the new display.
    fn change_into(&self, document: &mut Document, layer: LayerId, kind: DisplayKind) -> DisplayId {
        if let Shown::Display(id) = self.shown {
            change_display(document, layer, id, |display| display.kind = kind);
            return id;
        }
        let id = document.new_id();
        layers::change(document, layer, |layer| {
            let name = unique_name(&self.texture.name, |name| layer.displays.iter().any(|other| other.name == name));
            layer.displays.push(Display::new(id, name, kind));
        });
        layers::show_instead(document, layer, self.shown, Shown::Display(id));
        id
    }
}

/// The images that skins swap with this one and that have its size, and so can bend with it.
fn skin_images_like(document: &Document, layer: LayerId, shown: Shown, image: &Image) -> Vec<Image> {
    let swaps = || document.skins.iter().flat_map(|skin| &skin.swaps).filter(|((swapped, _), _)| *swapped == layer);
    let mut keyed: Vec<_> = swaps().filter(|(_, with)| **with == Some(shown)).map(|((_, keyed), _)| *keyed).collect();
    keyed.push(shown);
    let mut family: Vec<_> = swaps().filter(|((_, of), _)| keyed.contains(of)).filter_map(|(_, with)| *with).collect();
    family.extend(&keyed);
    family.sort();
    family.dedup();
    let others =
        family.into_iter().filter(|other| *other != shown).filter_map(|other| Image::shown(document, layer, other));
    let frame = |image: &Image| (image.texture.offset(), image.texture.size());
    others.filter(|other| frame(other) == frame(image)).collect()
}
