//! The move tool.

use eframe::egui::{Painter, Pos2, Shape};
use glam::DVec2;
use moorea_engine::unstable::Channel;

use super::{Behaviour, Gizmo, Grabbed, Handle, Motion, nudged};
use crate::theme::color;

const STAGE_AXES: [DVec2; 2] = [DVec2::X, DVec2::NEG_Y];

pub struct Translate;

impl Behaviour for Translate {
    fn step_name(&self) -> &'static str {
        "Move"
    }

    fn hint(&self) -> &'static str {
        "Drag a layer to move it. Shift keeps to one axis. Esc cancels."
    }

    fn handle_at(&self, gizmo: &Gizmo, pointer: Pos2) -> Option<Handle> {
        gizmo.arm_at(STAGE_AXES, pointer)
    }

    fn paint(&self, painter: &Painter, gizmo: &Gizmo, lit: Option<Handle>) {
        gizmo.paint_arms(painter, STAGE_AXES, lit, |end, direction, tint| {
            let (base, side) = (end - direction * 4.0, direction.rot90() * 5.0);
            let head = vec![base + side, end + direction * 8.0, base - side];
            painter.add(Shape::convex_polygon(head, tint, (1.0, color::SHADE)));
        });
    }

    fn grab(&self, _: &Gizmo, handle: Handle, pressed: DVec2) -> Box<dyn Motion> {
        Box::new(Moving { handle, pressed, offset: DVec2::ZERO })
    }
}

struct Moving {
    handle: Handle,
    pressed: DVec2,
    /// In the document.
    offset: DVec2,
}

impl Motion for Moving {
    fn follow(&mut self, pointer: DVec2, constrained: bool) {
        let travel = pointer - self.pressed;
        self.offset = travel
            * match self.handle {
                Handle::X => DVec2::X,
                Handle::Y => DVec2::Y,
                Handle::Free if !constrained => DVec2::ONE,
                Handle::Free if travel.x.abs() >= travel.y.abs() => DVec2::X,
                Handle::Free => DVec2::Y,
            };
    }

    fn numbers(&self, layer: &Grabbed) -> Vec<(Channel, f64)> {
        let (start, change) = (layer.start.transform.position, layer.parent_from_document * self.offset);
        vec![(Channel::X, nudged(start.x, change.x, 2)), (Channel::Y, nudged(start.y, change.y, 2))]
    }
}
