//! The rotate tool.

use eframe::egui::{Painter, Pos2};
use glam::DVec2;
use moorea_engine::unstable::Channel;

use super::gizmo::{REACH, SIZE, on_screen};
use super::{Behaviour, Gizmo, Grabbed, Handle, Motion, nudged};
use crate::theme::color;

const SNAP_DEGREES: f64 = 15.0;

pub struct Rotate;

impl Behaviour for Rotate {
    fn step_name(&self) -> &'static str {
        "Rotate"
    }

    fn hint(&self) -> &'static str {
        "Drag a layer or the ring to turn it. Shift snaps to 15°. Esc cancels."
    }

    fn handle_at(&self, gizmo: &Gizmo, pointer: Pos2) -> Option<Handle> {
        ((pointer.distance(gizmo.center) - SIZE).abs() <= REACH).then_some(Handle::Free)
    }

    fn paint(&self, painter: &Painter, gizmo: &Gizmo, lit: Option<Handle>) {
        let tint = if lit.is_some() { color::TEXT_STRONG } else { color::ACCENT_BRIGHT };
        painter.circle_stroke(gizmo.center, SIZE - 1.0, (4.0, color::SHADE));
        painter.circle_stroke(gizmo.center, SIZE, (2.0, tint));
        let heading = gizmo.center + on_screen(gizmo.local_axes[0]) * (SIZE + 1.0);
        painter.line_segment([gizmo.center, heading], (1.0, tint));
        painter.circle(heading, 4.0, tint, (1.0, color::SHADE));
        gizmo.paint_pivot(painter, false);
    }

    fn grab(&self, gizmo: &Gizmo, _: Handle, pressed: DVec2) -> Box<dyn Motion> {
        Box::new(Turning { pivot: gizmo.pivot, last_arm: pressed - gizmo.pivot, degrees: 0.0, snapped: false })
    }
}

struct Turning {
    pivot: DVec2,
    /// From the pivot to where the pointer last was.
    last_arm: DVec2,
    /// Summed step by step, so that going round twice is 720.
    degrees: f64,
    snapped: bool,
}

impl Motion for Turning {
    fn follow(&mut self, pointer: DVec2, constrained: bool) {
        let arm = pointer - self.pivot;
        if arm != DVec2::ZERO {
            self.degrees += self.last_arm.perp_dot(arm).atan2(self.last_arm.dot(arm) + 0.0).to_degrees();
            self.last_arm = arm;
        }
        self.snapped = constrained;
    }

    fn numbers(&self, layer: &Grabbed) -> Vec<(Channel, f64)> {
        let change = if layer.mirrored { -self.degrees } else { self.degrees };
        let rotation = nudged(layer.start.transform.rotation, change, 2);
        vec![(
            Channel::Rotation,
            if self.snapped { (rotation / SNAP_DEGREES).round() * SNAP_DEGREES } else { rotation },
        )]
    }
}
