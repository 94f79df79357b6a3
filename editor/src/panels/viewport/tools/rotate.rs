//! The rotate tool.

use eframe::egui::{Painter, Pos2};
use glam::DVec2;
use moorea_engine::unstable::Channel;

use super::gizmo::{REACH, SIZE};
use super::{Behaviour, Gizmo, Grab, Handle, Motion, Pointer};
use crate::edit::arrange::Placed;
use crate::edit::pose::Change;
use crate::state::Axes;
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
        for tick in gizmo.axes.into_iter().flat_map(|axis| [axis, -axis]).map(|axis| gizmo.on_screen(axis)) {
            painter.line_segment([gizmo.center + tick * (SIZE - 6.0), gizmo.center + tick * SIZE], (1.5, tint));
        }
        let heading = gizmo.center + gizmo.on_screen(gizmo.own_axes[0]) * (SIZE + 1.0);
        painter.line_segment([gizmo.center, heading], (1.0, tint));
        painter.circle(heading, 4.0, tint, (1.0, color::SHADE));
        gizmo.paint_pivot(painter, false);
    }

    fn grab(&self, grab: &Grab) -> Result<Box<dyn Motion>, String> {
        Ok(Box::new(Turning {
            layers: grab.layers(),
            sweep: Sweep::new(grab),
            axes: grab.editor.view.axes,
            shown: 0.0,
        }))
    }
}

pub(super) fn snap_angle(degrees: f64) -> f64 {
    (degrees / SNAP_DEGREES).round() * SNAP_DEGREES
}

/// How far the pointer has gone round the pivot.
pub(super) struct Sweep {
    pivot: DVec2,
    /// From the pivot to where the pointer last was.
    last_arm: DVec2,
    /// Summed step by step, so that going round twice is 720.
    degrees: f64,
}

impl Sweep {
    pub fn new(grab: &Grab) -> Self {
        Self { pivot: grab.gizmo.pivot, last_arm: grab.pressed - grab.gizmo.pivot, degrees: 0.0 }
    }

    pub fn follow(&mut self, pointer: DVec2) -> f64 {
        let arm = pointer - self.pivot;
        if arm != DVec2::ZERO {
            self.degrees += self.last_arm.perp_dot(arm).atan2(self.last_arm.dot(arm) + 0.0).to_degrees();
            self.last_arm = arm;
        }
        self.degrees
    }
}

struct Turning {
    layers: Vec<Placed>,
    sweep: Sweep,
    /// What the steps of 15° are counted from.
    axes: Axes,
    /// How far the last layer has turned.
    shown: f64,
}

impl Motion for Turning {
    fn follow(&mut self, pointer: Pointer) -> Vec<Change> {
        let swept = self.sweep.follow(pointer.at);
        let turn = |layer: &Placed| {
            let (start, sense) = (layer.values.transform.rotation, if layer.is_mirrored() { -1.0 } else { 1.0 });
            let heading = match self.axes {
                Axes::Local => 0.0,
                Axes::Parent => start * sense,
                Axes::Stage => layer.world.matrix2.x_axis.to_angle().to_degrees(),
            };
            self.shown = if pointer.constrained { snap_angle(heading + swept) - heading } else { swept };
            layer.change_by(Channel::Rotation, start, self.shown * sense, 2)
        };
        self.layers.iter().map(turn).collect()
    }

    fn readout(&self) -> String {
        format!("{:+.1}°", self.shown)
    }
}
