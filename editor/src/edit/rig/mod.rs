//! Building a skeleton: bones, their joints, IK and mirrored limbs.

pub mod bones;
mod hold;
pub mod ik;
pub mod joints;
pub mod mirror;
pub mod reach;
mod sides;

use glam::{DAffine2, DMat2, DVec2};
use moorea_engine::unstable::{DisplayKind, Document, Layer, LayerId, Symbol};

use super::layers::name_of;
use super::posed::Posed;

impl Posed {
    /// Document from the space that a layer's position is in.
    fn position_space(&self, layer: &Layer) -> DAffine2 {
        self.world(layer.parent.filter(|_| layer.inherit.position))
    }

    fn tip(&self, bone: LayerId) -> DVec2 {
        tip_of(self.world(bone), self.symbol().layer(bone).and_then(|bone| bone.length).unwrap_or(0.0))
    }
}

fn tip_of(world: DAffine2, length: f64) -> DVec2 {
    world.transform_point2(DVec2::new(length, 0.0))
}

pub fn is_bone(symbol: &Symbol, layer: LayerId) -> bool {
    symbol.layer(layer).is_some_and(|layer| layer.length.is_some())
}

/// The layers that pull on a layer's weighted meshes.
pub fn bound_bones(layer: &Layer) -> impl Iterator<Item = LayerId> {
    let skinnings = layer.displays.iter().filter_map(|display| match &display.kind {
        DisplayKind::Mesh { mesh, .. } => mesh.skinning.as_ref(),
        _ => None,
    });
    skinnings.flat_map(|skinning| &skinning.bones).map(|binding| binding.layer)
}

fn shows_nothing(layer: &Layer) -> bool {
    layer.setup.image.is_none() && layer.displays.is_empty()
}

fn is_collapsed(space: DMat2) -> bool {
    space.determinant().abs() < 1e-9
}

/// Files should hold short numbers.
fn rounded(number: f64, decimals: i32) -> f64 {
    let unit = 10_f64.powi(decimals);
    (number * unit).round() / unit + 0.0
}

/// Applies an edit of many steps, or none of it if one is refused.
fn all_or_nothing<R>(
    document: &mut Document,
    edit: impl FnOnce(&mut Document) -> Result<R, String>,
) -> Result<R, String> {
    let mut edited = document.clone();
    let result = edit(&mut edited)?;
    *document = edited;
    Ok(result)
}
