//! Where a gizmo is, and the pieces that the tools draw theirs from.

use eframe::egui::{Color32, Painter, Pos2, Vec2, vec2};
use glam::DVec2;
use moorea_engine::unstable::LayerId;

use crate::panels::viewport::Camera;
use crate::state::Scene;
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
    /// In the document.
    pub pivot: DVec2,
    /// The pivot on the screen.
    pub center: Pos2,
    /// The layer's own x and y, of length 1.
    pub local_axes: [DVec2; 2],
}

impl Gizmo {
    pub fn new(scene: &Scene, camera: &Camera, layer: LayerId) -> Option<Self> {
        let world = scene.layer_pose(layer).filter(|_| scene.is_grabbable(layer))?.world;
        let local_axes = [world.matrix2.x_axis.normalize_or(DVec2::X), world.matrix2.y_axis.normalize_or(DVec2::Y)];
        Some(Self { pivot: world.translation, center: camera.to_screen(world.translation), local_axes })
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
        arms(axes).into_iter().find(|(_, direction, _)| is_on(*direction)).map(|(handle, ..)| handle)
    }

    /// Paints the middle and the two arms. `end` paints an arm's end, given its place, direction and colour.
    pub fn paint_arms(
        &self,
        painter: &Painter,
        axes: [DVec2; 2],
        lit: Option<Handle>,
        end: impl Fn(Pos2, Vec2, Color32),
    ) {
        for (handle, direction, tint) in arms(axes) {
            let tint = if lit == Some(handle) { color::TEXT_STRONG } else { tint };
            let line = [self.center + direction * REACH, self.center + direction * SIZE];
            painter.line_segment(line, (4.0, color::SHADE));
            painter.line_segment(line, (2.0, tint));
            end(line[1], direction, tint);
        }
        self.paint_pivot(painter, lit == Some(Handle::Free));
    }

    pub fn paint_pivot(&self, painter: &Painter, lit: bool) {
        let fill = if lit { color::TEXT_STRONG } else { color::ACCENT };
        painter.circle_filled(self.center, 6.5, color::SHADE);
        painter.circle(self.center, 4.0, fill, (1.5, color::TEXT_STRONG));
    }
}

pub fn on_screen(direction: DVec2) -> Vec2 {
    vec2(direction.x as f32, direction.y as f32)
}

fn arms([x_axis, y_axis]: [DVec2; 2]) -> [(Handle, Vec2, Color32); 2] {
    [(Handle::X, on_screen(x_axis), color::AXIS_X), (Handle::Y, on_screen(y_axis), color::AXIS_Y)]
}
