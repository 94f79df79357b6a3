//! The move tool.

use eframe::egui::{Painter, Pos2, Shape};
use glam::DVec2;

use super::{Behaviour, Gizmo, Grab, Handle, Motion, Pointer};
use crate::edit::arrange::{Bounds, Placed};
use crate::edit::pose::Change;
use crate::panels::viewport::snap::{Guides, Snapper};
use crate::theme::color;

pub struct Translate;

impl Behaviour for Translate {
    fn step_name(&self) -> &'static str {
        "Move"
    }

    fn hint(&self) -> &'static str {
        "Drag a layer to move it, or empty space to select. Shift keeps to one axis. Arrows nudge. Esc cancels."
    }

    fn handle_at(&self, gizmo: &Gizmo, pointer: Pos2) -> Option<Handle> {
        gizmo.arm_at(gizmo.axes, pointer)
    }

    fn paint(&self, painter: &Painter, gizmo: &Gizmo, lit: Option<Handle>) {
        gizmo.paint_arms(painter, gizmo.axes, lit, |end, direction, tint| {
            let (base, side) = (end - direction * 4.0, direction.rot90() * 5.0);
            let head = vec![base + side, end + direction * 8.0, base - side];
            painter.add(Shape::convex_polygon(head, tint, (1.0, color::SHADE)));
        });
        gizmo.paint_pivot(painter, lit == Some(Handle::Free));
    }

    fn grab(&self, grab: &Grab) -> Result<Box<dyn Motion>, String> {
        let layers = grab.layers();
        let bounds = layers.iter().filter_map(|layer| grab.scene.bounds(layer.id)).reduce(Bounds::union);
        let snapper = Snapper::new(grab.editor, grab.scene, grab.gizmo.pivot, bounds);
        Ok(Box::new(Moving { layers, travel: Travel::new(grab.pressed, grab.gizmo.axes, grab.handle, snapper) }))
    }
}

struct Moving {
    layers: Vec<Placed>,
    travel: Travel,
}

impl Motion for Moving {
    fn follow(&mut self, pointer: Pointer) -> Vec<Change> {
        let offset = self.travel.follow(pointer);
        self.layers.iter().flat_map(|layer| layer.moved(offset)).collect()
    }

    fn readout(&self) -> String {
        self.travel.readout()
    }

    fn guides(&self) -> Guides {
        self.travel.guides
    }
}

/// How far a drag has come, after its handle, Shift and snapping have had their say.
pub struct Travel {
    pressed: DVec2,
    axes: [DVec2; 2],
    handle: Handle,
    snapper: Snapper,
    /// In the document.
    offset: DVec2,
    pub guides: Guides,
}

impl Travel {
    pub fn new(pressed: DVec2, axes: [DVec2; 2], handle: Handle, snapper: Snapper) -> Self {
        Self { pressed, axes, handle, snapper, offset: DVec2::ZERO, guides: Guides::default() }
    }

    pub fn follow(&mut self, pointer: Pointer) -> DVec2 {
        let (travel, [x_axis, y_axis]) = (pointer.at - self.pressed, self.axes);
        let rail = match self.handle {
            Handle::X => Some(x_axis),
            Handle::Y => Some(y_axis),
            Handle::Free if !pointer.constrained => None,
            Handle::Free => Some(if travel.dot(x_axis).abs() >= travel.dot(y_axis).abs() { x_axis } else { y_axis }),
        };
        let offset = rail.map_or(travel, |rail| rail * travel.dot(rail));
        (self.offset, self.guides) =
            if pointer.snapping { self.snapper.snap(offset, rail, pointer.zoom) } else { (offset, Guides::default()) };
        self.offset
    }

    pub fn readout(&self) -> String {
        let shown = (self.offset * 10.0).round() / 10.0 + 0.0;
        format!("X {:+}   Y {:+}", shown.x, shown.y)
    }
}
