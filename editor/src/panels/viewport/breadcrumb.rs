//! Going into a symbol on the stage, and the way back out.

use eframe::egui::{Pos2, Ui};
use moorea_engine::unstable::SymbolId;

use super::Camera;
use crate::command::Command;
use crate::state::Editor;
use crate::theme::{color, icon};
use crate::widgets;

/// A bar of the scene and each open symbol, while there is one.
pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let name = |id: SymbolId| Some((icon::CUBE, editor.whole_document().symbol(id)?.name.clone()));
    let scene = (icon::FRAME_CORNERS, "Scene".to_owned());
    let crumbs: Vec<_> = [scene].into_iter().chain(editor.open_symbols().filter_map(name)).collect();
    if crumbs.len() == 1 {
        return;
    }
    widgets::toolbar(ui, |ui| {
        Command::LeaveSymbol.button(ui, editor);
        for (depth, (mark, name)) in crumbs.iter().enumerate() {
            if depth > 0 {
                ui.label(icon::CARET_RIGHT.text().size(10.0).color(color::TEXT_SUBDUED));
            }
            let is_open = depth + 1 == crumbs.len();
            let hint = if is_open { "Changes here show in every instance" } else { "Go back to editing this" };
            if widgets::toggle_button(ui, *mark, name, is_open).on_hover_text(hint).clicked() {
                editor.leave_to(depth);
            }
        }
    });
}

/// On an instance it goes in; beside everything it goes out.
pub fn double_click(editor: &mut Editor, camera: &Camera, point: Pos2) {
    match editor.posed_scene().ok().and_then(|scene| scene.picture_at(camera.to_document(point))) {
        Some(layer) => editor.enter_instance(layer),
        None if editor.selection.is_empty() => editor.leave_symbol(),
        None => {}
    }
}
