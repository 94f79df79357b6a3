//! The Deform tool: it drags vertices, and the picture with them.

use std::collections::BTreeSet;
use std::sync::Arc;

use eframe::egui::{Modifiers, Painter, Pos2, Response, Ui};
use glam::{DMat2, DVec2};
use moorea_engine::unstable::{Channel, Value};

use super::picking::{self, BoxSelect};
use super::wire::Wire;
use super::{Choice, choices, clicked_at, drag_began_at, setting};
use crate::command::Command;
use crate::edit::mesh::deform;
use crate::edit::pose::Change;
use crate::panels::viewport::authoring::Author;
use crate::panels::viewport::{Camera, notes};
use crate::state::{Editor, Mode, Notice, PosedMesh, Scene};
use crate::theme::{color, icon};
use crate::widgets::{self, NumberField};

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Move,
    Turn,
    Resize,
}

const WAYS: [Choice<Way>; 3] = [
    (Way::Move, icon::ARROWS_OUT_CARDINAL, "Push", "Drag the selected vertices"),
    (Way::Turn, icon::ARROW_CLOCKWISE, "Twist", "Turn the selected vertices about their middle"),
    (Way::Resize, icon::RESIZE, "Swell", "Draw the selected vertices apart or together"),
];

pub struct DeformTool {
    way: Way,
    /// How far from the selection other vertices follow it, in pixels.
    softness: f64,
    drag: Option<Drag>,
}

enum Drag {
    Box(BoxSelect),
    Vertices(Box<Pulling>),
}

impl Default for DeformTool {
    fn default() -> Self {
        Self { way: Way::Move, softness: 50.0, drag: None }
    }
}

impl Author for DeformTool {
    fn hint(&self) -> &'static str {
        "Drag a vertex, or box several. In Animate that sets a deform key; in Setup it changes the shape. Esc cancels."
    }

    fn options(&mut self, ui: &mut Ui, editor: &mut Editor) {
        if editor.selected_mesh().is_none() {
            Command::TraceMesh.labelled_button(ui, editor);
            return widgets::side_note(ui, "Select a mesh, or an image to trace");
        }
        choices(ui, &mut self.way, &WAYS, true);
        widgets::divider(ui);
        let field = NumberField::new("Soft selection", self.softness).unit(" px").range(0.0..=9999.0);
        let hint = "How far along the mesh other vertices follow the selected ones";
        self.softness = setting(ui, "Softness", hint, field).unwrap_or(self.softness);
        widgets::divider(ui);
        Command::ResetDeform.labelled_button(ui, editor);
    }

    fn interact(&mut self, ui: &Ui, editor: &mut Editor, camera: &Camera, stage: &Response) {
        let (pointer, keys) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        if let Some(point) = clicked_at(stage) {
            match editor.posed_mesh() {
                Some(posed) => picking::click(editor, &posed, camera, point, keys),
                None => editor.selection.set_layers(super::picture_at(editor, camera, point)),
            }
        }
        if let Some(point) = drag_began_at(stage) {
            self.drag = self.begin(editor, camera, point, keys);
        }
        let goes_on = pointer.latest_pos().and_then(|point| match self.drag.as_ref()? {
            Drag::Box(area) => area.update(editor, camera, point),
            Drag::Vertices(pulling) => pulling.update(editor, self.way, camera.to_document(point)),
        });
        self.drag.take_if(|_| goes_on.is_none() || !pointer.primary_down());
    }

    fn paint(&self, painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera, stage: &Response) {
        if editor.playback.is_playing() {
            return;
        }
        let Some(posed) = editor.posed_mesh() else {
            return super::paint_pictures(painter, editor, scene, camera, stage);
        };
        let (wire, pointer) = (Wire::of(&posed, camera), stage.hover_pos().or(stage.interact_pointer_pos()));
        let lit = pointer.filter(|_| self.drag.is_none()).and_then(|point| wire.vertex_at(point));
        let pulls = match &self.drag {
            Some(Drag::Vertices(pulling)) => pulling.pulls.clone(),
            _ => self.pulls(&posed, &editor.selected_vertices()),
        };
        wire.paint_edges(painter);
        wire.paint_vertices(painter, |vertex| pulls.get(vertex as usize).copied().unwrap_or(0.0), lit);
        match (&self.drag, pointer, lit) {
            (Some(Drag::Box(area)), Some(point), _) => area.paint(painter, camera, point),
            (Some(Drag::Vertices(_)), Some(point), _) if editor.mode() == Mode::Setup => {
                notes::paint_beside_pointer(painter, point, "Setup shape");
            }
            (_, _, Some(vertex)) => {
                let radius = (self.softness * camera.zoom()) as f32;
                painter.circle_stroke(wire.points[vertex as usize], radius, (1.0, color::MESH_EDGE));
            }
            _ => {}
        }
    }
}

impl DeformTool {
    fn pulls(&self, posed: &PosedMesh, selected: &BTreeSet<u32>) -> Vec<f64> {
        deform::soft_selection(&posed.points, &posed.mesh.triangles, selected, self.softness)
    }

    fn begin(&self, editor: &mut Editor, camera: &Camera, point: Pos2, keys: Modifiers) -> Option<Drag> {
        editor.playback.pause();
        let (posed, pressed) = (editor.posed_mesh()?, camera.to_document(point));
        let selected = match Wire::of(&posed, camera).vertex_at(point).filter(|_| !keys.command) {
            Some(vertex) if self.way == Way::Move || editor.selected_vertices().is_empty() => {
                picking::grab(editor, vertex)
            }
            // Twisting and swelling take hold anywhere, since a lone vertex has no arm to turn by.
            _ if self.way != Way::Move && !keys.command && !keys.shift => editor.selected_vertices(),
            _ => BTreeSet::new(),
        };
        if selected.is_empty() {
            return Some(Drag::Box(BoxSelect::begin(editor, pressed, keys)));
        }
        if editor.mode() == Mode::Animate && !posed.takes_deform_keys {
            editor.notice = Some(Notice::Problem("This image shares a mesh and ignores its deform keys".to_owned()));
            return None;
        }
        let Value::Offsets(offsets) = editor.value(posed.id.layer, Channel::Deform(posed.id.display))? else {
            return None;
        };
        let middle =
            selected.iter().map(|&vertex| posed.points[vertex as usize]).sum::<DVec2>() / selected.len() as f64;
        Some(Drag::Vertices(Box::new(Pulling {
            pulls: self.pulls(&posed, &selected),
            posed,
            offsets,
            pressed,
            middle,
        })))
    }
}

/// How things stood when a drag took hold of some vertices.
struct Pulling {
    posed: PosedMesh,
    offsets: Arc<[DVec2]>,
    /// How much each vertex follows.
    pulls: Vec<f64>,
    pressed: DVec2,
    middle: DVec2,
}

impl Pulling {
    /// `None` once the drag has been cancelled.
    fn update(&self, editor: &mut Editor, way: Way, pointer: DVec2) -> Option<()> {
        let (first_arm, arm) = (self.pressed - self.middle, pointer - self.middle);
        let (angle, growth) = (first_arm.perp_dot(arm).atan2(first_arm.dot(arm)), arm.length() - first_arm.length());
        let shift = |(point, &pull): (&DVec2, &f64)| match way {
            Way::Move => (pointer - self.pressed) * pull,
            Way::Turn => (DMat2::from_angle(angle * pull) - DMat2::IDENTITY) * (point - self.middle),
            Way::Resize => (point - self.middle) * growth / first_arm.length().max(10.0) * pull,
        };
        let moves = deform::in_mesh_space(&self.posed.frames, self.posed.points.iter().zip(&self.pulls).map(shift));
        let id = self.posed.id;
        if editor.mode() == Mode::Setup {
            return editor.drag("Warp mesh", |document| deform::warp_setup(document, id, &moves));
        }
        let value = deform::moved_offsets(&self.offsets, &moves);
        editor.pose("Deform", true, &[Change { subject: id.layer.into(), channel: Channel::Deform(id.display), value }])
    }
}
