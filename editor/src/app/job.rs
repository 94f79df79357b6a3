//! Work that the user waits for, done off the UI thread.

use std::time::Duration;

use eframe::egui::Context;
use moorea_engine::unstable::Document;
use moorea_engine::unstable::art::Fonts;

use super::App;
use super::prompts::Prompt;
use crate::dialogs::{Outcome, progress_dialog};
use crate::edit::Progress;
use crate::panels;
use crate::state::Editor;
use crate::task::{Crashed, Watched};

/// Watched work that ends within this shows no dialog.
const MOMENT: Duration = Duration::from_millis(120);

/// What to do with the result, back on the UI thread.
type Finish = Box<dyn FnOnce(&mut App) + Send>;

/// The dialog that waits. Cancelling it drops the result.
pub(super) struct Job {
    title: String,
    work: Watched<Finish>,
}

impl Job {
    fn start<T: Send + 'static>(
        ctx: &Context,
        title: String,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        finish: impl FnOnce(&mut App, T) + Send + 'static,
    ) -> Self {
        let work = Watched::spawn(ctx, move |progress| {
            let result = work(progress);
            Box::new(move |app: &mut App| finish(app, result)) as Finish
        });
        Self { title, work }
    }

    pub fn show(&self, ctx: &Context) -> Outcome<Finish> {
        match self.work.task.poll() {
            Some(ended) => Outcome::Done(self.finish(ended)),
            None => progress_dialog(ctx, &self.title, None, self.work.share_done()),
        }
    }

    fn finish(&self, ended: Result<Finish, Crashed>) -> Finish {
        let title = self.title.clone();
        ended.unwrap_or_else(|Crashed| Box::new(move |app| app.show_error(&title, "It stopped unexpectedly.")))
    }
}

/// An edit that was made to a copy of the document.
pub(super) struct Edited<R> {
    before: Document,
    outcome: Result<(Document, R), String>,
}

impl<R> Edited<R> {
    /// Makes the same change to the document, or says why it was refused.
    pub fn apply(self, document: &mut Document) -> Result<R, String> {
        let (after, result) = self.outcome?;
        // A picture may have been reloaded in the meantime.
        if *document != self.before {
            return Err("The project changed in the meantime. Try again.".to_owned());
        }
        *document = after;
        Ok(result)
    }
}

impl App {
    /// Runs `work` on another thread, and then `finish` here with its result.
    pub(super) fn start_job<T: Send + 'static>(
        &mut self,
        title: impl Into<String>,
        work: impl FnOnce() -> T + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        self.prompts.push(Prompt::Job(Job::start(&self.ctx, title.into(), |_| work(), finish)));
    }

    /// [`Self::start_job`] for work that reports its progress and stops when cancelled. It may end before this returns.
    pub(super) fn start_watched_job<T: Send + 'static>(
        &mut self,
        title: impl Into<String>,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let job = Job::start(&self.ctx, title.into(), work, finish);
        match job.work.task.poll_for(MOMENT) {
            Some(ended) => job.finish(ended)(self),
            None => self.prompts.push(Prompt::Job(job)),
        }
    }

    /// Runs a slow `edit` on a copy of the document. `commit` makes the undo step.
    pub(super) fn start_slow_edit<R: Send + 'static>(
        &mut self,
        title: &str,
        edit: impl FnOnce(&mut Document, &Progress) -> Result<R, String> + Send + 'static,
        commit: impl FnOnce(&mut Editor, Edited<R>) + Send + 'static,
    ) {
        self.start_slow_edit_then(title, edit, |app, edited| {
            if let Some(editor) = app.editor_mut() {
                commit(editor, edited);
            }
        });
    }

    /// The same, for a `commit` that may need a dialog.
    pub(super) fn start_slow_edit_then<R: Send + 'static>(
        &mut self,
        title: &str,
        edit: impl FnOnce(&mut Document, &Progress) -> Result<R, String> + Send + 'static,
        commit: impl FnOnce(&mut Self, Edited<R>) + Send + 'static,
    ) {
        let Some(editor) = self.editor_mut() else { return };
        editor.playback.pause();
        let before = editor.document().clone();
        let work = move |progress: &Progress| {
            let mut after = before.clone();
            Edited { outcome: edit(&mut after, progress).map(|result| (after, result)), before }
        };
        self.start_watched_job(title, work, commit);
    }

    /// No text can be set until the machine's fonts are known.
    pub(super) fn find_fonts_if_asked(&mut self) {
        if self.prompts.is_empty() && panels::take_wish_for_fonts(&self.ctx) {
            self.start_watched_job("Looking for the fonts", |_| Fonts::installed(), |app, _| app.ctx.request_repaint());
        }
    }

    /// Whether another thread is reading or writing for the window, or doing work that the user waits for.
    pub fn is_busy(&self) -> bool {
        let is_prompt_busy = match self.prompts.last() {
            Some(Prompt::Job(_)) => true,
            Some(Prompt::Path(chooser, _)) => chooser.is_busy(),
            Some(Prompt::Export(dialog)) => dialog.is_listing(),
            _ => false,
        };
        let is_starting = self.backups.is_searching() || self.gallery.is_busy();
        is_prompt_busy || is_starting || self.saving.is_some() || self.preference_writer.is_busy()
    }
}
