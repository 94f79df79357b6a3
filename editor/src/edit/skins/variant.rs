//! One layer's image as a skin's variant of another's, in the place where it was painted.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2};
use moorea_engine::unstable::{
    Blend, Display, DisplayKind, Document, Draw, Geometry, LayerId, Picture, Pose, Rig, Shown, Texture, TextureId,
    Transform,
};
use moorea_engine::{CpuRenderer, DrawList, Renderer, View};

use super::Slot;
use crate::edit::posed::Posed;
use crate::edit::{layers, photoshop};

/// Makes a skin show the image of the layer `variant` in a slot, where it is in the setup pose. That layer is
/// then deleted, or only hidden if it has another use.
///
/// On a mesh the image is first redrawn into the frame of the mesh's own, so that both can share its triangles.
///
/// # Errors
/// Says why one of the layers will not do.
pub fn assign_layer(document: &mut Document, skin: &str, slot: Slot, variant: LayerId) -> Result<(), String> {
    let (layer, model) = super::model(document, slot)?;
    let source = document.root().layer(variant).ok_or("That layer has been deleted")?;
    if variant == layer.id || document.root().ancestors(layer.id).any(|above| above == variant) {
        return Err(format!("“{}” cannot be a variant of itself or of one of its children", source.name));
    }
    let image = source.setup.image.and_then(|shown| drawn_alone(document, (variant, shown)));
    let image = image.and_then(|list| list.parts().next().map(|part| part.draw().clone()));
    let Some(Draw { texture_id, texture, geometry: Geometry::Quad(document_from_region), .. }) = image else {
        return Err(format!("“{}” shows no plain image to be a variant", source.name));
    };
    let collapsed = format!("“{}” is scaled to nothing in the setup pose", layer.name);
    let display = if super::shared_mesh(&model, texture_id).is_some() {
        let (own, document_from_uv) = mesh_frame(document, slot).ok_or(&*collapsed)?;
        let uv_from_region = inverse(document_from_uv).ok_or(collapsed)? * document_from_region;
        let fitted = fit(document, (texture_id, &texture), uv_from_region, &own)?;
        if let Some(own_id) = model.texture().filter(|_| fitted != texture_id) {
            let fitted_from_region = DAffine2::from_scale(own.size()) * uv_from_region;
            photoshop::link_fitted(document, [own_id, texture_id, fitted], fitted_from_region);
        }
        Display { kind: super::shared_mesh(&model, fitted).unwrap_or(DisplayKind::Empty), ..model }
    } else {
        let world = Posed::setup(document)?.world(layer.id);
        let document_from_layer = world * DAffine2::from_translation(-layer.setup.origin);
        let document_from_image = document_from_region * DAffine2::from_translation(-texture.offset());
        let layer_from_image = inverse(document_from_layer).ok_or(collapsed)? * document_from_image;
        let transform = Transform::from_matrix(&layer_from_image, &Transform::IDENTITY);
        Display { transform, origin: DVec2::ZERO, kind: DisplayKind::Image { texture: texture_id }, ..model }
    };
    super::show(document, skin, slot, display);
    if has_another_use(document, variant) || layers::delete(document, &[variant]).is_err() {
        layers::change(document, variant, |layer| layer.hidden = true);
    }
    Ok(())
}

fn has_another_use(document: &Document, id: LayerId) -> bool {
    let root = document.root();
    root.layer(id).is_some_and(|layer| layer.length.is_some() || layer.displays.len() > 1)
        || root.layers.iter().any(|layer| [layer.parent, layer.mask].contains(&Some(id)))
        || root.actions.iter().any(|action| action.tracks.contains_key(&id.into()))
        || root.constraints.iter().any(|constraint| constraint.layers().contains(&id))
        || document.skins.iter().flat_map(|skin| skin.swaps.keys()).any(|(layer, _)| *layer == id)
}

fn inverse(matrix: DAffine2) -> Option<DAffine2> {
    (matrix.is_finite() && matrix.matrix2.determinant().abs() > 1e-9).then(|| matrix.inverse())
}

/// What one slot draws in the setup pose, even if it is hidden, clear, masked or a mask.
fn drawn_alone(document: &Document, (id, shown): (LayerId, Shown)) -> Option<DrawList> {
    let mut alone = document.clone();
    for layer in alone.root_mut().layers.iter_mut().map(Arc::make_mut) {
        (layer.hidden, layer.setup.alpha, layer.setup.image) = (false, 100.0, (layer.id == id).then_some(shown));
    }
    let (rig, mut list) = (Rig::new(&alone).ok()?, DrawList::default());
    Pose::new(&rig).draw_unmasked(&rig, &mut list);
    let is_own = list.parts().all(|part| Some(part.draw().node) == rig.node_of(id));
    is_own.then_some(list)
}

/// A mesh's texture, and where that lies in the setup pose, going by the triangle that covers most of it.
fn mesh_frame(document: &Document, slot: Slot) -> Option<(Arc<Texture>, DAffine2)> {
    let list = drawn_alone(document, slot)?;
    let part = list.parts().next()?;
    let Geometry::Mesh { mesh, .. } = &part.draw().geometry else { return None };
    let points: Vec<_> = part.points().collect();
    let frame = |corners: &[DVec2], triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| corners.get(index as usize).copied().unwrap_or_default());
        DAffine2::from_mat2_translation(DMat2::from_cols(b - a, c - a), a)
    };
    let area = |triangle: &[u32; 3]| frame(&mesh.uvs, triangle).matrix2.determinant().abs();
    let largest = mesh.triangles.iter().max_by(|a, b| area(a).total_cmp(&area(b)))?;
    Some((Arc::clone(&part.draw().texture), frame(&points, largest) * inverse(frame(&mesh.uvs, largest))?))
}

/// The variant as a texture that covers the same rectangle as `own`: itself if it does, or else a new one.
fn fit(
    document: &mut Document,
    (texture_id, texture): (TextureId, &Arc<Texture>),
    uv_from_region: DAffine2,
    own: &Texture,
) -> Result<TextureId, String> {
    if (uv_from_region * DAffine2::from_scale(texture.size())).abs_diff_eq(DAffine2::IDENTITY, 1e-4) {
        return Ok(texture_id);
    }
    let texels = (own.size() * own.scale).round().max(DVec2::ONE);
    let geometry = Geometry::Quad(DAffine2::from_scale(texels) * uv_from_region);
    let (mut list, name) = (DrawList::default(), format!("{} fitted", texture.name));
    let texture = Arc::clone(texture);
    list.push(Draw { node: 0, texture_id, texture, alpha: 1.0, tint: [1.0; 3], blend: Blend::Normal, geometry }, []);
    let view = View::new(texels.x as u32, texels.y as u32);
    let pixels = CpuRenderer::default().render(&list, &view).map_err(|error| error.to_string())?.into_rgba();
    if pixels.pixels().all(|pixel| pixel[3] == 0) {
        return Err("The variant lies outside the mesh. Move it over the part that it replaces.".to_owned());
    }
    let mut fitted = Texture::whole(name, Arc::new(Picture::from_pixels("images/variant.png", pixels)?));
    fitted.scale = own.scale;
    Ok(document.add_texture(fitted))
}
