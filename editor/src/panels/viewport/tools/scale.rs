//! The scale tool.

use eframe::egui::{Painter, Pos2, Shape};
use glam::DVec2;
use moorea_engine::unstable::Channel;

use super::{Behaviour, Gizmo, Grabbed, Handle, Motion, nudged};
use crate::theme::color;

/// A drag counts as starting at least this far from the pivot, in pixels, or the scale would leap.
const SHORTEST_LEVER: f64 = 24.0;

pub struct Scale;

impl Behaviour for Scale {
    fn step_name(&self) -> &'static str {
        "Scale"
    }

    fn hint(&self) -> &'static str {
        "Drag a layer to resize it, or a handle to stretch it. Shift keeps its proportions. Esc cancels."
    }

    fn handle_at(&self, gizmo: &Gizmo, pointer: Pos2) -> Option<Handle> {
        gizmo.arm_at(arms(gizmo), pointer)
    }

    fn paint(&self, painter: &Painter, gizmo: &Gizmo, lit: Option<Handle>) {
        gizmo.paint_arms(painter, arms(gizmo), lit, |end, direction, tint| {
            let (along, side) = (direction * 4.5, direction.rot90() * 4.5);
            let square = vec![end - along + side, end + along + side, end + along - side, end - along - side];
            painter.add(Shape::convex_polygon(square, tint, (1.0, color::SHADE)));
        });
    }

    fn grab(&self, gizmo: &Gizmo, handle: Handle, pressed: DVec2) -> Box<dyn Motion> {
        let [x_arm, y_arm] = arms(gizmo);
        let from_pivot = pressed - gizmo.pivot;
        let outward = match handle {
            Handle::X => x_arm,
            Handle::Y => y_arm,
            Handle::Free if from_pivot.length() < SHORTEST_LEVER => DVec2::new(1.0, -1.0).normalize(),
            Handle::Free => from_pivot.normalize(),
        };
        let lever = from_pivot.dot(outward).max(SHORTEST_LEVER);
        Box::new(Scaling { handle, pressed, growth_per_pixel: outward / lever, growth: DVec2::ZERO })
    }
}

/// The y arm points up, as the move tool's does.
fn arms(gizmo: &Gizmo) -> [DVec2; 2] {
    let [x_axis, y_axis] = gizmo.local_axes;
    [x_axis, -y_axis]
}

struct Scaling {
    handle: Handle,
    pressed: DVec2,
    growth_per_pixel: DVec2,
    /// 0 is the size at the start, and 1 twice that.
    growth: DVec2,
}

impl Motion for Scaling {
    fn follow(&mut self, pointer: DVec2, constrained: bool) {
        let axes = match self.handle {
            Handle::X if !constrained => DVec2::X,
            Handle::Y if !constrained => DVec2::Y,
            _ => DVec2::ONE,
        };
        self.growth = axes * (pointer - self.pressed).dot(self.growth_per_pixel);
    }

    fn numbers(&self, layer: &Grabbed) -> Vec<(Channel, f64)> {
        // A scale of 0 grows as if from 1, or it could never be dragged back.
        let grown = |start: f64, growth: f64| nudged(start, growth * if start == 0.0 { 1.0 } else { start }, 3);
        let start = layer.start.transform.scale;
        vec![(Channel::ScaleX, grown(start.x, self.growth.x)), (Channel::ScaleY, grown(start.y, self.growth.y))]
    }
}
