//! Hit areas on the stage: their outlines, and which is under the pointer.

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke};
use glam::{DAffine2, DVec2};
use moorea_engine::unstable::{DisplayId, DisplayKind, HitShape, LayerId, Shown};

use super::Camera;
use crate::state::{Editor, Scene};
use crate::theme::color;

/// How far from an outline a click still takes it, in points.
const EDGE_REACH: f32 = 4.0;

/// A hit area as it is posed.
#[derive(Clone)]
pub struct Area {
    /// Its layer, or the one that places its symbol.
    pub layer: LayerId,
    /// `None` inside an instance, where it cannot be reshaped.
    pub display: Option<DisplayId>,
    pub shape: HitShape,
    pub is_button: bool,
    pub document_from_shape: DAffine2,
}

impl Area {
    pub fn to_screen(&self, camera: &Camera, point: DVec2) -> Pos2 {
        camera.to_screen(self.document_from_shape.transform_point2(point))
    }

    pub fn to_shape(&self, camera: &Camera, point: Pos2) -> DVec2 {
        self.document_from_shape.inverse().transform_point2(camera.to_document(point))
    }

    pub fn holds(&self, camera: &Camera, point: Pos2) -> bool {
        self.shape.contains(self.to_shape(camera, point))
    }

    pub fn has_edge_at(&self, camera: &Camera, point: Pos2) -> bool {
        is_on_edge(&self.outline(camera), point)
    }

    pub fn outline(&self, camera: &Camera) -> Vec<Pos2> {
        self.shape.outline().into_iter().map(|point| self.to_screen(camera, point)).collect()
    }
}

pub fn is_on_edge(outline: &[Pos2], point: Pos2) -> bool {
    let mut edges = outline.iter().zip(outline.iter().cycle().skip(1));
    edges.any(|(from, to)| super::overlay::distance_to_line([*from, *to], point) <= EDGE_REACH)
}

/// The hit areas that answer now.
pub fn areas(scene: &Scene) -> impl Iterator<Item = Area> {
    let (rig, pose) = (scene.rig(), scene.pose());
    rig.nodes().iter().zip(pose.nodes()).enumerate().filter_map(move |(index, (node, posed))| {
        let Shown::Display(id) = posed.shown? else { return None };
        let DisplayKind::HitArea(shape) = &node.layer.display(id)?.kind else { return None };
        let document_from_shape = pose.display_world(rig, index);
        let is_flat = !document_from_shape.matrix2.determinant().is_normal();
        if posed.hidden || is_flat || !pose.instances().get(node.instance)?.active {
            return None;
        }
        let display = (node.instance == 0).then_some(id);
        let is_button = node.layer.button.is_some();
        Some(Area { layer: scene.layer_of(index)?, display, shape: shape.clone(), is_button, document_from_shape })
    })
}

/// The first unlocked layer with a hit area that is in sight and `is_meant`.
pub fn pick(editor: &Editor, scene: &Scene, is_meant: impl Fn(&Area) -> bool) -> Option<LayerId> {
    let found = areas(scene).find(|area| is_shown(editor, area) && is_meant(area) && scene.is_grabbable(area.layer));
    found.map(|area| area.layer)
}

pub fn paint(painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera) {
    for area in areas(scene).filter(|area| is_shown(editor, area)) {
        let tint = if editor.selection.contains(area.layer) { color::ACCENT_BRIGHT } else { color::HIT_AREA };
        paint_outline(painter, area.outline(camera), tint);
    }
    for area in areas(scene).filter(|area| area.is_button && !editor.playback.is_playing()) {
        super::buttons::paint_badge(painter, &area, camera);
    }
}

pub fn paint_outline(painter: &Painter, points: Vec<Pos2>, tint: Color32) {
    painter.add(Shape::closed_line(points.clone(), Stroke::new(3.0, color::SHADE)));
    painter.add(Shape::closed_line(points, Stroke::new(1.5, tint)));
}

fn is_shown(editor: &Editor, area: &Area) -> bool {
    editor.view.show_hit_areas || (area.display.is_some() && editor.selection.contains(area.layer))
}
