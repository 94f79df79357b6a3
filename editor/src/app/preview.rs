//! Keeps the browser preview up with the editor, and chooses the Ruffle that plays Flash in it.

use std::path::Path;

use eframe::egui::OpenUrl;
use moorea_exporters::unstable::{Playhead, Preview};

use super::App;
use crate::state::{Editor, ExportSnapshot, Notice};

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
        if self.preview.is_none() {
            match Preview::start(0) {
                Ok(server) => self.preview = Some(LivePreview { server, shown: None }),
                Err(cause) => return self.show_error("The preview could not start", cause),
            }
        }
        let Some(url) = self.preview_url() else { return };
        self.ctx.open_url(OpenUrl::new_tab(&url));
        if let Some(editor) = self.editor_mut() {
            editor.notice = Some(Notice::Done(format!("Previewing at {url}")));
        }
    }

    pub(super) fn use_ruffle(&mut self, folder: &Path) {
        if !folder.join("ruffle.js").is_file() {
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
        if let Err(cause) = self.preferences.save() {
            self.show_error("The Ruffle folder will not be remembered", cause);
        }
    }
}
