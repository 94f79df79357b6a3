//! Masks on the stage: the outlines of those that are not drawn, and a glimpse of what they cut away.

use std::f64::consts::TAU;
use std::sync::Arc;

use eframe::egui::{Painter, Pos2};
use glam::DVec2;
use moorea_engine::unstable::art::Figure;
use moorea_engine::unstable::{Blend, Draw, Geometry, LayerId};
use moorea_engine::{DrawList, Part};

use super::{Camera, hit_areas, overlay};
use crate::state::{Editor, Scene, Tool};
use crate::theme::color;

const ELLIPSE_CORNERS: u32 = 64;
/// How much shows of a picture that a mesh tool is at work on, where it is not seen.
const GLIMPSE: f64 = 0.35;

/// The scene's own masks that are not drawn.
fn unseen(scene: &Scene) -> impl Iterator<Item = (LayerId, Part<'_>)> {
    scene.pictures().parts().filter(|part| scene.is_unseen_mask(part.draw().node)).filter_map(|part| {
        let node = scene.rig().nodes().get(part.draw().node).filter(|node| node.instance == 0)?;
        Some((node.layer.id, part))
    })
}

/// Whether a mask is selected, or something that it masks is.
fn is_in_hand(editor: &Editor, mask: LayerId) -> bool {
    let mut masked = crate::edit::masks::masked_by(editor.document().root(), mask);
    editor.selection.contains(mask) || masked.any(|layer| editor.selection.contains(layer.id))
}

pub fn paint_outlines(painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera, hovered: Option<LayerId>) {
    for (_, part) in unseen(scene).filter(|(mask, _)| hovered == Some(*mask) || is_in_hand(editor, *mask)) {
        hit_areas::paint_outline(painter, outline(scene, &part, camera), color::MASK);
    }
}

/// The unlocked mask whose outline shows at a point.
pub fn edge_at(editor: &Editor, scene: &Scene, camera: &Camera, point: Pos2) -> Option<LayerId> {
    let mut outlined = unseen(scene).filter(|(mask, _)| scene.is_grabbable(*mask) && is_in_hand(editor, *mask));
    outlined.find(|(_, part)| hit_areas::is_on_edge(&outline(scene, part, camera), point)).map(|(mask, _)| mask)
}

/// An ellipse's own edge, and the box of anything else.
fn outline(scene: &Scene, part: &Part, camera: &Camera) -> Vec<Pos2> {
    let draw = part.draw();
    let (Geometry::Quad(_), Some(Figure::Ellipse(frame))) = (&draw.geometry, draw.texture.art().map(|art| &art.figure))
    else {
        return overlay::outline(part, camera);
    };
    let world = scene.pose().display_world(scene.rig(), draw.node);
    let turns =
        (0..ELLIPSE_CORNERS).map(|index| DVec2::from_angle(TAU * f64::from(index) / f64::from(ELLIPSE_CORNERS)));
    let points = turns.map(|turn| (frame.corner + frame.size * (turn + 1.0) / 2.0) / draw.texture.scale);
    points.map(|point| camera.to_screen(world.transform_point2(point))).collect()
}

/// A mesh cannot be shaped blind, so under its tools a selected mask or masked picture shows faintly and whole.
pub fn with_hidden_parts(editor: &Editor, scene: &Scene, mut list: Arc<DrawList>) -> Arc<DrawList> {
    if !matches!(editor.view.tool, Tool::Mesh | Tool::Weights | Tool::Deform) {
        return list;
    }
    let nodes: Vec<_> =
        editor.selected_pictures().iter().filter_map(|(layer, _)| scene.rig().node_of(*layer)).collect();
    for part in scene.pictures().parts().filter(|part| nodes.contains(&part.draw().node)) {
        let draw = part.draw();
        if scene.rig().nodes().get(draw.node).is_some_and(|node| !node.is_drawn() || !node.masks.is_empty()) {
            Arc::make_mut(&mut list).push(Draw { alpha: GLIMPSE, blend: Blend::Normal, ..draw.clone() }, part.points());
        }
    }
    list
}
