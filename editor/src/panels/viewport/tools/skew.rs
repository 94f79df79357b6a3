//! The skew tool: it turns one of a layer's axes and leaves the other.

use eframe::egui::{Painter, Pos2, Shape};
use moorea_engine::unstable::Channel;

use super::rotate::{Sweep, snap_angle};
use super::{Behaviour, Gizmo, Grab, Handle, Motion, Pointer};
use crate::edit::arrange::Placed;
use crate::edit::pose::Change;
use crate::theme::color;

pub struct Skew;

impl Behaviour for Skew {
    fn step_name(&self) -> &'static str {
        "Skew"
    }

    fn hint(&self) -> &'static str {
        "Drag a layer or a handle sideways to slant it. Shift snaps to 15°. Esc cancels."
    }

    fn handle_at(&self, gizmo: &Gizmo, pointer: Pos2) -> Option<Handle> {
        gizmo.arm_at(gizmo.own_axes, pointer).filter(|&handle| handle != Handle::Free)
    }

    fn paint(&self, painter: &Painter, gizmo: &Gizmo, lit: Option<Handle>) {
        gizmo.paint_arms(painter, gizmo.own_axes, lit, |end, direction, tint| {
            let (along, side) = (direction * 4.5, direction.rot90() * 9.0);
            let diamond = vec![end + side, end + along, end - side, end - along];
            painter.add(Shape::convex_polygon(diamond, tint, (1.0, color::SHADE)));
        });
        gizmo.paint_pivot(painter, false);
    }

    fn grab(&self, grab: &Grab) -> Result<Box<dyn Motion>, String> {
        let [along_x, along_y] = grab.gizmo.own_axes.map(|axis| (grab.pressed - grab.gizmo.pivot).dot(axis).abs());
        let turns_x = grab.handle == Handle::X || (grab.handle == Handle::Free && along_x > along_y);
        Ok(Box::new(Skewing { layers: grab.layers(), sweep: Sweep::new(grab), turns_x, shown: 0.0 }))
    }
}

struct Skewing {
    layers: Vec<Placed>,
    sweep: Sweep,
    turns_x: bool,
    /// The last layer's skew.
    shown: f64,
}

impl Motion for Skewing {
    fn follow(&mut self, pointer: Pointer) -> Vec<Change> {
        let swept = self.sweep.follow(pointer.at);
        let mut changes = Vec::new();
        for layer in &self.layers {
            let start = layer.values.transform;
            // Skew is measured from the x axis, so turning that axis alone takes as much away from it.
            let change = if layer.is_mirrored() == self.turns_x { swept } else { -swept };
            let change = if pointer.constrained { snap_angle(start.skew + change) - start.skew } else { change };
            changes.push(layer.change_by(Channel::Skew, start.skew, change, 2));
            if self.turns_x {
                changes.push(layer.change_by(Channel::Rotation, start.rotation, -change, 2));
            }
            self.shown = start.skew + change;
        }
        changes
    }

    fn readout(&self) -> String {
        format!("{:.1}°", self.shown)
    }
}
