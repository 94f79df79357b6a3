//! Where a gizmo is, and the pieces that the tools draw theirs from.

use eframe::egui::{Color32, Painter, Pos2, Vec2, vec2};
use glam::{DMat2, DVec2};
use moorea_engine::unstable::LayerId;

use crate::panels::viewport::Camera;
use crate::state::{Axes, Editor, Scene};
use crate::theme::color;

/// The length of an axis and the radius of the ring, in points.
pub const SIZE: f32 = 56.0;
/// How far from a handle a press still takes it.
pub const REACH: f32 = 7.0;

/// The part of a gizmo that is grabbed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handle {
    X,
    Y,
    /// Both axes; also what a drag on the layer itself takes.
    Free,
}

/// The pivot and axes of the layer that carries the gizmo.
pub struct Gizmo {
    pub layer: LayerId,
    /// In the document.
    pub pivot: DVec2,
    /// The pivot on the screen.
    pub center: Pos2,
    /// The layer's own right and up, of length 1.
    pub own_axes: [DVec2; 2],
    /// Right and up in the chosen [`Axes`].
    pub axes: [DVec2; 2],
    screen_from_document: DMat2,
}

impl Gizmo {
    /// The primary selected layer's, unless that is locked or hidden.
    pub fn of_selection(editor: &Editor, scene: &Scene, camera: &Camera) -> Option<Self> {
        let layer = editor.selection.primary().filter(|&layer| scene.is_grabbable(layer))?;
        let placed = scene.placed(layer)?;
        let right_and_up = |space: DMat2| [space.x_axis.normalize_or(DVec2::X), -space.y_axis.normalize_or(DVec2::Y)];
        let (pivot, own_axes) = (placed.world.translation, right_and_up(placed.world.matrix2));
        let axes = match editor.view.axes {
            Axes::Local => own_axes,
            Axes::Parent => right_and_up(placed.document_from_parent),
            Axes::Stage => right_and_up(DMat2::IDENTITY),
        };
        let screen_from_document = camera.screen_from_document().matrix2;
        Some(Self { layer, pivot, center: camera.to_screen(pivot), own_axes, axes, screen_from_document })
    }

    /// A direction of the document on the screen, of length 1.
    pub fn on_screen(&self, direction: DVec2) -> Vec2 {
        let direction = (self.screen_from_document * direction).normalize_or_zero();
        vec2(direction.x as f32, direction.y as f32)
    }

    fn arms(&self, [x_axis, y_axis]: [DVec2; 2]) -> [(Handle, Vec2, Color32); 2] {
        [(Handle::X, self.on_screen(x_axis), color::AXIS_X), (Handle::Y, self.on_screen(y_axis), color::AXIS_Y)]
    }

    /// The handle under `pointer`, of a gizmo that is a middle with two arms along `axes`.
    pub fn arm_at(&self, axes: [DVec2; 2], pointer: Pos2) -> Option<Handle> {
        let offset = pointer - self.center;
        if offset.length() <= REACH + 2.0 {
            return Some(Handle::Free);
        }
        let is_on = |direction: Vec2| {
            (0.0..=SIZE + REACH).contains(&offset.dot(direction)) && offset.dot(direction.rot90()).abs() <= REACH
        };
        self.arms(axes).into_iter().find(|(_, direction, _)| is_on(*direction)).map(|(handle, ..)| handle)
    }

    /// Paints the two arms. `end` paints an arm's end, given its place, direction and colour.
    pub fn paint_arms(
        &self,
        painter: &Painter,
        axes: [DVec2; 2],
        lit: Option<Handle>,
        end: impl Fn(Pos2, Vec2, Color32),
    ) {
        for (handle, direction, tint) in self.arms(axes) {
            let tint = if lit == Some(handle) { color::TEXT_STRONG } else { tint };
            let line = [self.center + direction * REACH, self.center + direction * SIZE];
            painter.line_segment(line, (4.0, color::SHADE));
            painter.line_segment(line, (2.0, tint));
            end(line[1], direction, tint);
        }
    }

    pub fn paint_pivot(&self, painter: &Painter, lit: bool) {
        let fill = if lit { color::TEXT_STRONG } else { color::ACCENT };
        painter.circle_filled(self.center, 6.5, color::SHADE);
        painter.circle(self.center, 4.0, fill, (1.5, color::TEXT_STRONG));
    }
}
