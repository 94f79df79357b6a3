//! Keeps the autosave up with the editor, and brings back unsaved work and earlier versions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::ViewportCommand;
use moorea_engine::unstable::{Picture, read_file};

use super::App;
use super::files::Departure;
use super::prompts::Prompt;
use crate::backup::{Autosave, Claim, Kept, Recovery, Rescue, Versions, Work};
use crate::dialogs::{KeptList, Message, Wish};
use crate::state::{Editor, Notice, Revision};
use crate::task::{self, Task};

pub(super) struct Backups {
    autosave: Autosave,
    recovery: Option<Recovery>,
    pub versions: Option<Versions>,
    /// What the autosave was last given.
    given: Given,
    /// Whether there was work to recover at the last look.
    pub has_abandoned_work: bool,
    /// The look that is taken at the start.
    search: Option<Task<Vec<Kept>>>,
}

#[derive(PartialEq)]
enum Given {
    Nothing,
    Work(Revision),
    AnotherProject,
}

impl Backups {
    pub fn new(context: &eframe::CreationContext, data_folder: Option<&Path>) -> Self {
        let recovery = data_folder.map(Recovery::in_data_folder);
        let autosave = Autosave::start(&context.egui_ctx, recovery.clone());
        if let Some(gpu) = &context.wgpu_render_state {
            autosave.rescue().guard_against_losing(&gpu.device, &context.egui_ctx);
        }
        let versions = data_folder.map(Versions::in_data_folder);
        let search = recovery.clone().map(|recovery| Task::spawn(&context.egui_ctx, move || recovery.abandoned()));
        Self { autosave, recovery, versions, given: Given::Nothing, has_abandoned_work: false, search }
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Why the last autosave failed, if it did.
    pub fn failure(&self) -> Option<String> {
        self.autosave.failure()
    }

    pub fn project_changed(&mut self) {
        self.given = Given::AnotherProject;
    }

    /// Costs a comparison unless something has changed.
    pub fn follow(&mut self, editor: Option<&Editor>) {
        let unsaved = editor.filter(|editor| editor.has_unsaved_changes());
        let now = unsaved.map_or(Given::Nothing, |editor| Given::Work(editor.revision()));
        // A drag may yet be cancelled.
        if now == self.given || editor.is_some_and(Editor::is_dragging) {
            return;
        }
        self.given = now;
        match unsaved.map(Editor::work) {
            Some(Ok(work)) => self.autosave.keep(work),
            // What cannot be played could not be opened again either, so the last copy stays.
            Some(Err(_)) => {}
            None => self.autosave.discard(),
        }
    }
}

impl App {
    pub fn rescue(&self) -> &Rescue {
        self.backups.autosave.rescue()
    }

    pub(super) fn follow_backups(&mut self) {
        if self.may_quit {
            return;
        }
        self.backups.follow(self.workspace.as_ref().map(|workspace| &workspace.editor));
        if self.rescue().has_lost_device() {
            // No question could be drawn, and the work is offered at the next start.
            self.may_quit = true;
            self.ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    /// Offers the work of editors that ended without saving, if there is any.
    pub(super) fn offer_at_start(&mut self) {
        if let Some(Ok(found)) = task::take_outcome(&mut self.backups.search) {
            // It waits behind whatever the user has begun meanwhile.
            let begun = std::mem::take(&mut self.prompts);
            self.offer(found);
            self.prompts.extend(begun);
        }
    }

    pub(super) fn find_unsaved_work(&mut self) {
        let recovery = self.backups.recovery.clone();
        let find = move || recovery.as_ref().map(Recovery::abandoned).unwrap_or_default();
        self.start_job("Looking for unsaved work", find, |app, found| {
            if found.is_empty() {
                app.tell("Nothing to recover", "No unsaved work was left behind.");
            }
            app.offer(found);
        });
    }

    fn offer(&mut self, found: Vec<Kept>) {
        self.backups.has_abandoned_work = !found.is_empty();
        if !found.is_empty() {
            self.prompts.push(Prompt::Recover(KeptList::new(found)));
        }
    }

    pub(super) fn answer_offer(&mut self, wish: Wish, kept: Kept) {
        match wish {
            Wish::Recover => self.ask_then_depart(Departure::Recover(Box::new(kept))),
            Wish::Discard => {
                let recovery = self.backups.recovery.clone();
                let discard = move || {
                    Claim::of(&kept).and_then(Claim::discard)?;
                    Ok::<_, String>(recovery.as_ref().map(Recovery::abandoned).unwrap_or_default())
                };
                self.start_job("Discarding", discard, |app, outcome| match outcome {
                    Ok(others) => app.offer(others),
                    Err(cause) => app.show_error("The work was not discarded", cause),
                });
            }
        }
    }

    pub(super) fn recover(&mut self, kept: Kept) {
        let (title, recovery) = (format!("Recovering {}", kept.label.name), self.backups.recovery.clone());
        let load = move || {
            let claim = Claim::of(&kept)?;
            let has_others = recovery.is_some_and(|recovery| !recovery.abandoned().is_empty());
            Ok::<_, String>((claim, Restored::new(kept.load()?), has_others))
        };
        self.start_job(title, load, |app, outcome| match outcome {
            Ok((claim, restored, has_others)) => {
                app.backups.autosave.adopt(claim);
                app.backups.has_abandoned_work = has_others;
                let more = if has_others { " There is more under File › Recover unsaved work." } else { "" };
                app.show_restored(restored, format!("Recovered. It is not saved yet.{more}"));
            }
            Err(cause) => app.show_error("The work could not be recovered", cause),
        });
    }

    pub(super) fn list_versions(&mut self) {
        let Some(path) = self.editor().and_then(Editor::path).map(Path::to_owned) else { return };
        let versions = self.backups.versions.clone();
        let list = move || versions.map(|versions| versions.list(&path)).unwrap_or_default();
        self.start_job("Looking for earlier versions", list, |app, found| {
            if found.is_empty() {
                app.tell("No earlier versions", "One is kept each time that you save this project on this computer.");
            } else {
                app.prompts.push(Prompt::Versions(KeptList::new(found)));
            }
        });
    }

    pub(super) fn open_version(&mut self, kept: Kept) {
        // Saving it replaces the file as this editor knows it now, not as it was then.
        let Some(editor) = self.editor() else { return };
        let (path, on_disk) = (editor.path().map(Path::to_owned), editor.on_disk().cloned());
        let load = move || {
            let mut work = Work { on_disk, ..kept.load()? };
            work.project.details_mut().save_path = path;
            Ok::<_, String>(Restored::new(work))
        };
        self.start_job("Opening the version", load, |app, outcome| match outcome {
            Ok(restored) => {
                app.show_restored(restored, "This is an earlier version. Save to go back to it.".to_owned())
            }
            Err(cause) => app.show_error("The version could not be opened", cause),
        });
    }

    fn show_restored(&mut self, Restored { work, picture_files }: Restored, notice: String) {
        let mut editor = Editor::restored(work);
        picture_files.into_iter().for_each(|(file, picture)| editor.note_picture_file(file, &picture));
        editor.notice = Some(Notice::Done(notice));
        self.show_project(editor);
        self.show_warnings();
    }

    fn tell(&mut self, title: &str, line: &str) {
        self.prompts.push(Prompt::Message(Message::warnings(title, vec![line.to_owned()])));
    }
}

struct Restored {
    work: Work,
    /// The files that still hold its pictures. Watching one that does not would reload it over the work.
    picture_files: Vec<(PathBuf, Arc<Picture>)>,
}

impl Restored {
    fn new(work: Work) -> Self {
        let mut pictures: Vec<_> = work.project.document().textures.values().map(|it| it.picture()).collect();
        pictures.sort_by_key(|picture| Arc::as_ptr(picture));
        pictures.dedup_by_key(|picture| Arc::as_ptr(picture));
        let file_of = |picture: &Arc<Picture>| {
            let file = work.source.as_ref()?.parent()?.join(picture.file());
            picture.is_in_file(&read_file(&file).ok()?).then(|| (file, Arc::clone(picture)))
        };
        Self { picture_files: pictures.into_iter().filter_map(file_of).collect(), work }
    }
}
