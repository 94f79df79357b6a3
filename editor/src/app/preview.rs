//! Keeps the browser preview up with the editor, and chooses the Ruffle that plays Flash in it.

use std::path::Path;

use moorea_exporters::unstable::{Playhead, Preview};

use super::App;
use crate::state::{Editor, ExportSnapshot, Notice};
use crate::task;

/// The preview's server, which outlives any one project, and what it was last given.
pub(super) struct LivePreview {
    server: Preview,
    shown: Option<ExportSnapshot>,
}

impl LivePreview {
    /// Costs a comparison unless something has changed.
    pub fn follow(&mut self, editor: &Editor) {
        match editor.export_snapshot() {
            Ok(snapshot) if self.shown.as_ref() == Some(&snapshot) => {}
            Ok(snapshot) => {
                self.server.show(snapshot.project.document(), snapshot.project.name(), &snapshot.options);
                self.shown = Some(snapshot);
            }
            Err(fault) => self.server.show_problem(&fault),
        }
        if let Some(action) = editor.action() {
            let (frame, playing) = (editor.playback.position(), editor.playback.is_playing());
            self.server.set_playhead(Playhead { action: action.name.clone(), frame, playing });
        }
    }
}

impl App {
    /// The address of the preview, once it has been opened.
    pub fn preview_url(&self) -> Option<String> {
        self.preview.as_ref().map(|preview| preview.server.url())
    }

    pub(super) fn open_preview(&mut self) {
        let Some(url) = self.preview_url() else { return self.start_preview() };
        if self.system_dialogs {
            task::open_on_desktop(&url);
        }
        if let Some(editor) = self.editor_mut() {
            editor.notice = Some(Notice::Done(format!("Previewing at {url}")));
        }
    }

    fn start_preview(&mut self) {
        self.start_watched_job(
            "Starting the preview",
            |_| Preview::start(0),
            |app, started| match started {
                Ok(server) => {
                    app.preview = Some(LivePreview { server, shown: None });
                    app.open_preview();
                }
                Err(cause) => app.show_error("The preview could not start", cause),
            },
        );
    }

    pub(super) fn use_ruffle(&mut self, folder: &Path) {
        let folder = folder.to_owned();
        self.look_for_file(folder.join("ruffle.js"), move |app, has_ruffle| app.take_ruffle(&folder, has_ruffle));
    }

    fn take_ruffle(&mut self, folder: &Path, has_ruffle: bool) {
        if !has_ruffle {
            let cause = format!(
                "{} has no ruffle.js. Unpack Ruffle's self-hosted package and choose its folder.",
                folder.display()
            );
            return self.show_error("That is not a Ruffle folder", cause);
        }
        self.preferences.ruffle = std::path::absolute(folder).ok();
        if let Some(workspace) = &mut self.workspace {
            workspace.editor.ruffle.clone_from(&self.preferences.ruffle);
        }
        self.save_preferences();
    }
}
