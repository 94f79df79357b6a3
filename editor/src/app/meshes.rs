//! Tracing and binding meshes, which may take a while.

use moorea_engine::unstable::Document;

use super::App;
use crate::command::Command;
use crate::edit::Progress;
use crate::state::Notice;

impl App {
    pub(super) fn begin_mesh_work(&mut self, command: Command) {
        let Some(work) = self.editor().and_then(|editor| command.mesh_work(editor)) else { return };
        let (name, title) = (work.name, if command == Command::TraceMesh { "Tracing" } else { "Working out weights" });
        let edit = move |document: &mut Document, progress: &Progress| work.run(document, progress);
        self.start_slow_edit(title, edit, move |editor, edited| {
            if let Some(summary) = editor.try_remesh(name, |document| edited.apply(document)) {
                editor.notice.get_or_insert(Notice::Done(summary));
            }
        });
    }
}
