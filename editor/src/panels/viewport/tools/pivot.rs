//! The pivot tool: it moves the point that a layer turns about, and nothing that is drawn.

use eframe::egui::{Painter, Pos2, Vec2};

use super::translate::Travel;
use super::{Behaviour, Gizmo, Grab, Handle, Motion, Pointer};
use crate::edit::arrange::Placed;
use crate::edit::pose::Change;
use crate::edit::rig::bound_bones;
use crate::panels::viewport::snap::{Guides, Snapper};
use crate::theme::color;

const RING: f32 = 9.0;

pub struct Pivot;

impl Behaviour for Pivot {
    fn step_name(&self) -> &'static str {
        "Move pivot"
    }

    fn hint(&self) -> &'static str {
        "Drag the pivot; the picture and the children stay put. In Setup it moves for every action. Esc cancels."
    }

    fn handle_at(&self, gizmo: &Gizmo, pointer: Pos2) -> Option<Handle> {
        gizmo.arm_at(gizmo.axes, pointer)
    }

    fn paint(&self, painter: &Painter, gizmo: &Gizmo, lit: Option<Handle>) {
        gizmo.paint_arms(painter, gizmo.axes, lit, |end, direction, tint| {
            painter.line_segment([end + direction.rot90() * 5.0, end - direction.rot90() * 5.0], (2.0, tint));
        });
        let tint = if lit == Some(Handle::Free) { color::TEXT_STRONG } else { color::WARNING };
        for (width, tint) in [(3.5, color::SHADE), (1.5, tint)] {
            painter.circle_stroke(gizmo.center, RING - width / 2.0, (width, tint));
            for arm in [Vec2::X * RING, Vec2::Y * RING] {
                painter.line_segment([gizmo.center - arm, gizmo.center + arm], (width, tint));
            }
        }
    }

    fn grab(&self, grab: &Grab) -> Result<Box<dyn Motion>, String> {
        let (root, id) = (grab.editor.document().root(), grab.gizmo.layer);
        let (Some(layer), Some(placed)) = (root.layer(id), grab.scene.placed(id)) else {
            return Err("That layer is not on the stage".to_owned());
        };
        if let Some(mesh) = root.layers.iter().find(|other| bound_bones(other).any(|bone| bone == id)) {
            return Err(format!(
                "The pivot of “{}” cannot move while it bends the mesh of “{}”",
                layer.name, mesh.name
            ));
        }
        let children = root.layers.iter().filter(|child| child.parent == Some(id) && child.inherit.position);
        let snapper = Snapper::for_pivot(grab.editor, grab.scene, grab.gizmo.pivot);
        let shows_image = grab.editor.values(id).is_some_and(|values| values.image.is_some());
        Ok(Box::new(MovingPivot {
            layer: placed,
            children: children.filter_map(|child| grab.scene.placed(child.id)).collect(),
            has_picture: layer.length.is_none() || shows_image || !layer.displays.is_empty(),
            travel: Travel::new(grab.pressed, grab.gizmo.axes, grab.handle, snapper),
        }))
    }
}

struct MovingPivot {
    layer: Placed,
    children: Vec<Placed>,
    has_picture: bool,
    travel: Travel,
}

impl Motion for MovingPivot {
    fn follow(&mut self, pointer: Pointer) -> Vec<Change> {
        self.layer.pivot_moved(self.travel.follow(pointer), &self.children, self.has_picture)
    }

    fn readout(&self) -> String {
        self.travel.readout()
    }

    fn guides(&self) -> Guides {
        self.travel.guides
    }
}
