//! Hit areas: layers that show a shape for the game to test points against.

use std::sync::Arc;

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::{
    Display, DisplayId, DisplayKind, Document, HitShape, Layer, LayerId, Shown, Transform, unique_name,
};

use super::arrange::Bounds;

/// The least width and height, in pixels.
pub const SMALLEST: f64 = 1.0;

/// Adds a hit area in front of all layers.
///
/// # Errors
/// Says that the shape holds nothing, or that its parent has no room for it.
pub fn add(
    document: &mut Document,
    shape: HitShape,
    parent: Option<LayerId>,
    parent_from_shape: DAffine2,
) -> Result<LayerId, String> {
    refuse_empty(&shape)?;
    if !parent_from_shape.is_finite() {
        return Err("A hit area cannot hang from a layer that is scaled to nothing".to_owned());
    }
    let name = unique_name("hit area", |name| document.root().layers.iter().any(|layer| layer.name == name));
    let display = Display::new(document.new_id(), "hit area", DisplayKind::HitArea(shape));
    let mut layer = Layer { parent, ..Layer::new(document.new_id(), name) };
    layer.setup.transform = Transform::from_matrix(&parent_from_shape, &Transform::IDENTITY);
    layer.setup.image = Some(Shown::Display(display.id));
    layer.displays.push(display);
    let id = layer.id;
    document.root_mut().layers.insert(0, Arc::new(layer));
    Ok(id)
}

/// Gives a hit area another shape, whose (0, 0) is at `shift` in the old one's space.
///
/// # Errors
/// Says that the shape holds nothing, and changes nothing.
pub fn reshape(
    document: &mut Document,
    (layer, display): (LayerId, DisplayId),
    shape: HitShape,
    shift: DVec2,
) -> Result<(), String> {
    refuse_empty(&shape)?;
    super::layers::change(document, layer, |layer| {
        let mut areas = layer.displays.iter_mut().filter(|each| matches!(each.kind, DisplayKind::HitArea(_)));
        if let Some(area) = areas.find(|each| each.id == display) {
            area.kind = DisplayKind::HitArea(shape);
            area.origin -= shift;
        }
    });
    Ok(())
}

/// The points by which a shape is reshaped: a polygon's corners, or those of the box round another.
pub fn corners(shape: &HitShape) -> Vec<DVec2> {
    match shape {
        HitShape::Rectangle(size) | HitShape::Ellipse(size) => {
            Bounds { min: *size / -2.0, max: *size / 2.0 }.corners().into()
        }
        HitShape::Polygon(corners) => corners.clone(),
    }
}

/// The shape with one of its [`corners`] at `to`, and its shift for [`reshape`]. A box keeps its opposite corner.
pub fn with_corner(shape: &HitShape, index: usize, to: DVec2) -> (HitShape, DVec2) {
    let mut corners = corners(shape);
    let opposite = corners.get((index + 2) % 4).copied().unwrap_or_default();
    let (size, middle) = ((to - opposite).abs().max(DVec2::splat(SMALLEST)), to.midpoint(opposite));
    match shape {
        HitShape::Rectangle(_) => (HitShape::Rectangle(size), middle),
        HitShape::Ellipse(_) => (HitShape::Ellipse(size), middle),
        HitShape::Polygon(_) => {
            if let Some(corner) = corners.get_mut(index) {
                *corner = to;
            }
            (HitShape::Polygon(corners), DVec2::ZERO)
        }
    }
}

fn refuse_empty(shape: &HitShape) -> Result<(), String> {
    let corners = corners(shape);
    let [first, others @ ..] = corners.as_slice() else { return Err("A hit area needs three corners".to_owned()) };
    let spans = others.iter().zip(others.iter().skip(1)).map(|(a, b)| (*a - *first).perp_dot(*b - *first).abs());
    match (others.len(), spans.sum::<f64>() / 2.0) {
        (..2, _) => Err("A hit area needs three corners".to_owned()),
        (_, area) if area.is_finite() && area >= SMALLEST * SMALLEST => Ok(()),
        _ => Err("A hit area must cover at least one pixel".to_owned()),
    }
}
