//! The scale tool.

use eframe::egui::{Painter, Pos2, Shape};
use glam::DVec2;
use moorea_engine::unstable::Channel;

use super::{Behaviour, Gizmo, Grab, Handle, Motion, Pointer};
use crate::edit::arrange::Placed;
use crate::edit::pose::Change;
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
        gizmo.arm_at(gizmo.own_axes, pointer)
    }

    fn paint(&self, painter: &Painter, gizmo: &Gizmo, lit: Option<Handle>) {
        gizmo.paint_arms(painter, gizmo.own_axes, lit, |end, direction, tint| {
            let (along, side) = (direction * 4.5, direction.rot90() * 4.5);
            let square = vec![end - along + side, end + along + side, end + along - side, end - along - side];
            painter.add(Shape::convex_polygon(square, tint, (1.0, color::SHADE)));
        });
        gizmo.paint_pivot(painter, lit == Some(Handle::Free));
    }

    fn grab(&self, grab: &Grab) -> Result<Box<dyn Motion>, String> {
        let (handle, pressed, [x_arm, y_arm]) = (grab.handle, grab.pressed, grab.gizmo.own_axes);
        let from_pivot = pressed - grab.gizmo.pivot;
        let outward = match handle {
            Handle::X => x_arm,
            Handle::Y => y_arm,
            Handle::Free if from_pivot.length() < SHORTEST_LEVER => DVec2::new(1.0, -1.0).normalize(),
            Handle::Free => from_pivot.normalize(),
        };
        let growth_per_pixel = outward / from_pivot.dot(outward).max(SHORTEST_LEVER);
        Ok(Box::new(Scaling { layers: grab.layers(), handle, pressed, growth_per_pixel, growth: DVec2::ZERO }))
    }
}

struct Scaling {
    layers: Vec<Placed>,
    handle: Handle,
    pressed: DVec2,
    growth_per_pixel: DVec2,
    /// 0 is the size at the start, and 1 twice that.
    growth: DVec2,
}

impl Motion for Scaling {
    fn follow(&mut self, pointer: Pointer) -> Vec<Change> {
        let axes = match self.handle {
            Handle::X if !pointer.constrained => DVec2::X,
            Handle::Y if !pointer.constrained => DVec2::Y,
            _ => DVec2::ONE,
        };
        self.growth = axes * (pointer.at - self.pressed).dot(self.growth_per_pixel);
        let grown = |layer: &Placed| {
            let start = layer.values.transform.scale;
            // A scale of 0 grows as if from 1, or it could never be dragged back.
            let change = self.growth * DVec2::select(start.cmpeq(DVec2::ZERO), DVec2::ONE, start);
            [
                layer.change_by(Channel::ScaleX, start.x, change.x, 3),
                layer.change_by(Channel::ScaleY, start.y, change.y, 3),
            ]
        };
        self.layers.iter().flat_map(grown).collect()
    }

    fn readout(&self) -> String {
        let percent = (self.growth + 1.0) * 100.0;
        format!("{:.0}% × {:.0}%", percent.x, percent.y)
    }
}
