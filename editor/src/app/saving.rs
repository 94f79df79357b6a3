//! Saves in the background, and deals with what may come of it.

use std::path::{Path, PathBuf};

use super::App;
use super::files::{Departure, OpenRequest, PathPurpose};
use super::prompts::Prompt;
use crate::dialogs::Conflict;
use crate::state::{Editor, NotSaved, Notice, Saved};
use crate::task::Task;

/// A save to make, and where the user goes if it works.
#[derive(Clone)]
pub(super) struct SaveRequest {
    pub path: PathBuf,
    pub then: Option<Departure>,
    /// The user has been told that another program changed the file.
    overwrites: bool,
}

/// The save under way.
pub(super) struct Saving {
    task: Task<Result<Saved, NotSaved>>,
    request: SaveRequest,
    /// Asked for meanwhile: under another name, or else under the project's own by then.
    next: Option<Option<PathBuf>>,
}

impl Saving {
    pub fn depart_afterwards(&mut self, departure: Departure) {
        self.request.then = Some(departure);
    }
}

impl App {
    /// Saves, asking for a name if the project has no file of its own, and departs only if that worked.
    pub(super) fn save(&mut self, then: Option<Departure>) {
        if self.queue_save(None, &then) {
            return;
        }
        match self.editor().and_then(Editor::path).map(Path::to_owned) {
            Some(path) => self.save_to(path, then),
            None => self.choose_path(PathPurpose::SaveAs { then }),
        }
    }

    pub(super) fn save_to(&mut self, path: PathBuf, then: Option<Departure>) {
        if !self.queue_save(Some(&path), &then) {
            self.start_save(SaveRequest { path, then, overwrites: false });
        }
    }

    /// Makes a save wait for the one under way, if there is one.
    fn queue_save(&mut self, path: Option<&Path>, then: &Option<Departure>) -> bool {
        let Some(saving) = &mut self.saving else { return false };
        saving.next = Some(path.map(Path::to_owned).or(saving.next.take().flatten()));
        saving.request.then = then.clone().or(saving.request.then.take());
        true
    }

    fn start_save(&mut self, request: SaveRequest) {
        let versions = self.backups.versions.clone();
        let Some(editor) = self.editor_mut() else { return };
        let save = match editor.begin_save(&request.path) {
            Ok(save) if request.overwrites => save.overwriting(),
            Ok(save) => save,
            Err(cause) => return self.show_not_saved(&cause),
        };
        editor.notice = Some(Notice::Working(format!("Saving {}", request.path.display())));
        let task = Task::spawn(&self.ctx, move || save.write(versions.as_ref()));
        self.saving = Some(Saving { task, request, next: None });
    }

    /// Takes the outcome of the save under way, if it has one.
    pub(super) fn follow_save(&mut self) {
        let Some(outcome) = self.saving.as_ref().and_then(|saving| saving.task.poll()) else { return };
        let (Some(Saving { request, next, .. }), Some(editor)) = (self.saving.take(), self.editor_mut()) else {
            return;
        };
        editor.notice = None;
        match outcome.unwrap_or_else(|_| Err(NotSaved::Failed("Saving stopped unexpectedly".to_owned()))) {
            Ok(saved) => {
                editor.finish_save(saved);
                self.remember(&request.path);
                match (next, request.then) {
                    (Some(Some(path)), then) => self.save_to(path, then),
                    (Some(None), then) => self.save(then),
                    // There may have been more edits meanwhile.
                    (None, Some(departure)) => self.ask_then_depart(departure),
                    (None, None) => {}
                }
            }
            Err(NotSaved::ChangedOnDisk) => self.prompts.push(Prompt::Conflict(request)),
            Err(NotSaved::Failed(cause)) => self.show_not_saved(&cause),
        }
    }

    pub(super) fn settle_conflict(&mut self, answer: Conflict, request: SaveRequest) {
        match answer {
            Conflict::SaveAs => self.choose_path(PathPurpose::SaveAs { then: request.then }),
            Conflict::Overwrite => self.start_save(SaveRequest { overwrites: true, ..request }),
            Conflict::Reload => self.open(OpenRequest::new(request.path)),
        }
    }

    fn show_not_saved(&mut self, cause: &str) {
        let comfort = "Your work is still here, and nothing on the disk was replaced. Save as can put it elsewhere.";
        self.show_error("The project was not saved", format!("{cause}\n\n{comfort}"));
    }
}
