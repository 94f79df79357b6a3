//! The Mesh tool: it traces a picture, and changes the vertices and edges that lie on it.

use std::collections::BTreeSet;

use eframe::egui::{Modifiers, Painter, Pos2, Response, Ui};
use glam::DVec2;

use super::picking::{self, BoxSelect};
use super::wire::{VERTEX_RADIUS, Wire};
use super::{Choice, FIELD_WIDTH, choices, clicked_at, density_field, drag_began_at};
use crate::command::Command;
use crate::edit::mesh::reshape::Reshaping;
use crate::edit::mesh::{Locator, Spot};
use crate::panels::viewport::authoring::Author;
use crate::panels::viewport::{Camera, notes};
use crate::state::{Editor, Notice, PosedMesh, Scene};
use crate::theme::{color, icon, size};
use crate::widgets;

#[derive(Clone, Copy, Default, PartialEq)]
enum Way {
    #[default]
    Move,
    Add,
    Erase,
}

const WAYS: [Choice<Way>; 3] = [
    (Way::Move, icon::CURSOR, "Modify", "Select vertices and slide them over the picture"),
    (Way::Add, icon::PLUS, "Create", "Click to add a vertex; drag from one to another to add an edge"),
    (Way::Erase, icon::ERASER, "Erase", "Click a vertex or an orange edge to delete it"),
];

#[derive(Default)]
pub struct MeshTool {
    way: Way,
    drag: Option<Drag>,
}

enum Drag {
    Box(BoxSelect),
    Vertices(Box<Sliding>),
    EdgeFrom(u32),
}

impl Author for MeshTool {
    fn hint(&self) -> &'static str {
        "Click a selected image to trace it. Drag vertices, or a box round them; Delete removes them. Esc cancels."
    }

    fn options(&mut self, ui: &mut Ui, editor: &mut Editor) {
        Command::TraceMesh.labelled_button(ui, editor);
        ui.weak("Density");
        ui.add_space(size::GAP_SMALL);
        density_field(ui, editor, FIELD_WIDTH);
        widgets::divider(ui);
        ui.add_enabled_ui(editor.selected_mesh().is_some(), |ui| choices(ui, &mut self.way, &WAYS, true));
        widgets::divider(ui);
        Command::BindBones.labelled_button(ui, editor);
    }

    fn interact(&mut self, ui: &Ui, editor: &mut Editor, camera: &Camera, stage: &Response) {
        let (pointer, keys) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        if let Some(point) = clicked_at(stage) {
            self.click(editor, camera, point, keys);
        }
        if let Some(point) = drag_began_at(stage) {
            self.drag = self.begin(editor, camera, point, keys);
        }
        if let (Some(mut drag), Some(point)) = (self.drag.take(), pointer.latest_pos()) {
            let is_over = !pointer.primary_down();
            self.drag = drag.update(editor, camera, point, is_over).filter(|()| !is_over).map(|()| drag);
        }
    }

    fn paint(&self, painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera, stage: &Response) {
        let pointer = stage.hover_pos().or(stage.interact_pointer_pos());
        let Some(posed) = editor.posed_mesh() else {
            super::paint_pictures(painter, editor, scene, camera, stage);
            if let Some(point) = pointer.filter(|&point| is_on_selected_picture(editor, camera, point)) {
                notes::paint_beside_pointer(painter, point, "Click to trace");
            }
            return;
        };
        let (wire, selected) =
            (Wire::of(&posed, camera).with_kept_edges(editor.document(), &posed), editor.selected_vertices());
        let vertex = pointer.and_then(|point| wire.vertex_at(point));
        wire.paint_edges(painter);
        match (&self.drag, pointer) {
            (Some(Drag::Box(area)), Some(point)) => area.paint(painter, camera, point),
            (Some(Drag::EdgeFrom(from)), Some(point)) => {
                let from = wire.points.get(*from as usize).copied().unwrap_or(point);
                painter.line_segment([from, point], (2.0, color::MESH_KEPT_EDGE));
            }
            (None, Some(point)) if vertex.is_none() => self.paint_preview(painter, &wire, point),
            _ => {}
        }
        wire.paint_vertices(painter, |vertex| f64::from(selected.contains(&vertex)), vertex);
    }
}

fn is_on_selected_picture(editor: &Editor, camera: &Camera, point: Pos2) -> bool {
    super::picture_at(editor, camera, point).is_some_and(|layer| editor.selection.contains(layer))
}

impl MeshTool {
    fn click(&self, editor: &mut Editor, camera: &Camera, point: Pos2, keys: Modifiers) {
        let Some(posed) = editor.posed_mesh() else {
            if is_on_selected_picture(editor, camera, point) {
                return editor.request(Command::TraceMesh);
            }
            return editor.selection.set_layers(super::picture_at(editor, camera, point));
        };
        let (id, wire) = (posed.id, Wire::of(&posed, camera).with_kept_edges(editor.document(), &posed));
        match (self.way, wire.vertex_at(point), wire.edge_at(point)) {
            (Way::Move, ..) | (Way::Add, Some(_), _) => picking::click(editor, &posed, camera, point, keys),
            (Way::Add, None, side) => {
                let added = editor.try_remesh("Add vertex", |document| {
                    let reshaping = Reshaping::of(document, id)?;
                    match side {
                        Some((side, share)) => reshaping.split_edge(document, side, Spot::between(side, share)),
                        None => {
                            let spot =
                                Locator::new(&posed.points, &posed.mesh.triangles).spot(camera.to_document(point));
                            reshaping.add_vertex(document, spot.ok_or(COLLAPSED)?)
                        }
                    }
                });
                editor.select_vertices(added);
            }
            (Way::Erase, Some(vertex), _) => {
                let vertices = BTreeSet::from([vertex]);
                editor.try_remesh("Delete vertex", |document| {
                    Reshaping::of(document, id)?.delete_vertices(document, &vertices)
                });
                editor.select_vertices([]);
            }
            (Way::Erase, None, Some((side, _))) => {
                editor.try_edit("Delete edge", |document| Reshaping::of(document, id)?.delete_edge(document, side));
            }
            (Way::Erase, None, None) => {}
        }
    }

    fn begin(&self, editor: &mut Editor, camera: &Camera, point: Pos2, keys: Modifiers) -> Option<Drag> {
        let (posed, pressed) = (editor.posed_mesh()?, camera.to_document(point));
        match (self.way, Wire::of(&posed, camera).vertex_at(point)) {
            (Way::Add, Some(vertex)) => Some(Drag::EdgeFrom(vertex)),
            (Way::Move, Some(vertex)) => {
                let sliding = Sliding::begin(editor, &posed, vertex, pressed);
                sliding
                    .map_err(|reason| editor.notice = Some(Notice::Problem(reason)))
                    .ok()
                    .map(Box::new)
                    .map(Drag::Vertices)
            }
            _ => Some(Drag::Box(BoxSelect::begin(editor, pressed, keys))),
        }
    }

    /// What a click would add or delete.
    fn paint_preview(&self, painter: &Painter, wire: &Wire, pointer: Pos2) {
        let side = wire.edge_at(pointer).map(|(side, share)| (wire.ends(side), share as f32));
        match (self.way, side) {
            (Way::Add, _) => {
                let place = side.map_or(pointer, |([from, to], share)| from.lerp(to, share));
                painter.circle(place, VERTEX_RADIUS + 1.0, color::KEY_SELECTED, (1.0, color::PASTEBOARD));
            }
            (Way::Erase, Some((ends, _))) => _ = painter.line_segment(ends, (3.0, color::ERROR)),
            _ => {}
        }
    }
}

const COLLAPSED: &str = "The mesh is flattened to a line in this pose";

impl Drag {
    /// Follows the pointer. `None` once the drag has been cancelled.
    fn update(&mut self, editor: &mut Editor, camera: &Camera, point: Pos2, is_over: bool) -> Option<()> {
        match self {
            Self::Box(area) => area.update(editor, camera, point),
            Self::Vertices(sliding) => sliding.update(editor, camera.to_document(point), is_over),
            Self::EdgeFrom(from) => {
                editor.hold_gesture().then_some(())?;
                let (from, posed) = (*from, editor.posed_mesh()?);
                if let Some(to) = Wire::of(&posed, camera).vertex_at(point).filter(|&to| is_over && to != from) {
                    editor.try_edit("Add edge", |document| {
                        Reshaping::of(document, posed.id)?.add_edge(document, from, to)
                    });
                }
                Some(())
            }
        }
    }
}

/// Vertices on their way over the picture.
struct Sliding {
    reshaping: Reshaping,
    /// Of the mesh as it was posed when the drag began.
    locator: Locator,
    /// Each vertex, and where it was from the pointer.
    held: Vec<(u32, DVec2)>,
    last_allowed: Vec<(u32, Spot)>,
}

impl Sliding {
    fn begin(editor: &mut Editor, posed: &PosedMesh, vertex: u32, pressed: DVec2) -> Result<Self, String> {
        let held =
            picking::grab(editor, vertex).into_iter().map(|vertex| (vertex, posed.points[vertex as usize] - pressed));
        Ok(Self {
            held: held.collect(),
            reshaping: Reshaping::of(editor.document(), posed.id)?,
            locator: Locator::new(&posed.points, &posed.mesh.triangles),
            last_allowed: Vec::new(),
        })
    }

    /// Where they may not go, they wait at the last place where they could. Let go there, nothing changes.
    fn update(&mut self, editor: &mut Editor, pointer: DVec2, is_over: bool) -> Option<()> {
        let place = |&(vertex, offset): &(u32, DVec2)| Some((vertex, self.locator.spot(pointer + offset)?));
        let moves = self.held.iter().map(place).collect::<Option<Vec<_>>>().ok_or_else(|| COLLAPSED.to_owned());
        let outcome = editor.drag("Move vertices", |document| {
            let moved = moves.and_then(|moves| self.reshaping.clone().move_vertices(document, &moves).map(|()| moves));
            if moved.is_err() && !is_over && !self.last_allowed.is_empty() {
                self.reshaping.clone().move_vertices(document, &self.last_allowed)?;
            }
            moved
        })?;
        match outcome {
            Ok(moves) => self.last_allowed = moves,
            Err(reason) => editor.notice = Some(Notice::Problem(reason)),
        }
        Some(())
    }
}
