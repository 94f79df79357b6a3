//! Simplifying keys, which compares every frame and so may take a while.

use moorea_engine::unstable::Document;

use super::App;
use crate::edit::{Progress, keys, simplify};
use crate::state::Notice;
use crate::wording::counted;

impl App {
    /// Starts the work, if the user has just asked for it.
    pub(super) fn simplify_if_asked(&mut self) {
        let Some(workspace) = &mut self.workspace else { return };
        let Some(tolerance_px) = workspace.panels.time.take_tolerance() else { return };
        let Some(action) = workspace.editor.action() else { return };
        let selected = &workspace.editor.selection.keys;
        let chosen = if selected.is_empty() { keys::all(action) } else { selected.clone() };
        let (action, count) = (action.id, chosen.len());
        let edit = move |document: &mut Document, progress: &Progress| {
            simplify::simplify(document, action, &chosen, tolerance_px, progress)
        };
        self.start_slow_edit("Simplifying the keys", edit, move |editor, edited| {
            if let Some(dropped) = editor.try_edit("Simplify keys", |document| edited.apply(document)) {
                editor.notice = Some(Notice::Done(format!("Dropped {dropped} of {}", counted(count, "key"))));
            }
        });
        self.ctx.request_repaint();
    }
}
