//! Selecting vertices, by a click or with a box.

use std::collections::BTreeSet;

use eframe::egui::{Modifiers, Painter, Pos2, Rect};
use glam::DVec2;

use super::wire::Wire;
use crate::edit::mesh::Locator;
use crate::panels::viewport::Camera;
use crate::state::{Editor, PosedMesh};

use crate::widgets::paint_selection_box;

/// Takes a vertex, or with Shift toggles it. Beside the mesh, it goes on to the picture there.
pub fn click(editor: &mut Editor, posed: &PosedMesh, camera: &Camera, point: Pos2, keys: Modifiers) {
    let mut selected = if keys.shift || keys.command { editor.selected_vertices() } else { BTreeSet::new() };
    match Wire::of(posed, camera).vertex_at(point) {
        Some(vertex) if !selected.insert(vertex) => _ = selected.remove(&vertex),
        Some(_) => {}
        None => {
            let spot = Locator::new(&posed.points, &posed.mesh.triangles).spot(camera.to_document(point));
            let is_beside = !spot.is_some_and(|spot| spot.is_inside());
            if let Some(layer) = super::picture_at(editor, camera, point).filter(|_| is_beside && selected.is_empty()) {
                editor.selection.set_layers([layer]);
            }
        }
    }
    editor.select_vertices(selected);
}

/// The vertices that a drag from `vertex` carries: the selection if it is in that, and otherwise itself.
pub fn grab(editor: &mut Editor, vertex: u32) -> BTreeSet<u32> {
    if !editor.selected_vertices().contains(&vertex) {
        editor.select_vertices([vertex]);
    }
    editor.selected_vertices()
}

pub struct BoxSelect {
    /// In the document.
    from: DVec2,
    before: BTreeSet<u32>,
    adds: bool,
}

impl BoxSelect {
    pub fn begin(editor: &Editor, from: DVec2, keys: Modifiers) -> Self {
        Self { from, before: editor.selected_vertices(), adds: keys.shift }
    }

    /// `None` once it has been cancelled.
    pub fn update(&self, editor: &mut Editor, camera: &Camera, pointer: Pos2) -> Option<()> {
        if !editor.hold_gesture() {
            editor.select_vertices(self.before.clone());
            return None;
        }
        let (rect, posed) = (Rect::from_two_pos(camera.to_screen(self.from), pointer), editor.posed_mesh()?);
        let boxed = (0..).zip(&posed.points).filter(|(_, point)| rect.contains(camera.to_screen(**point)));
        editor
            .select_vertices(boxed.map(|(vertex, _)| vertex).chain(self.before.iter().copied().filter(|_| self.adds)));
        Some(())
    }

    pub fn paint(&self, painter: &Painter, camera: &Camera, pointer: Pos2) {
        paint_selection_box(painter, Rect::from_two_pos(camera.to_screen(self.from), pointer));
    }
}
