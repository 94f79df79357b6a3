//! File work that the user waits for, done off the UI thread.

use eframe::egui::Context;

use super::App;
use super::prompts::Prompt;
use crate::dialogs::{Outcome, buttons, dialog};
use crate::task::Task;
use crate::widgets;

/// What to do with the result, back on the UI thread.
type Finish = Box<dyn FnOnce(&mut App) + Send>;

/// The dialog that waits. Cancelling it drops the result.
pub(super) struct Job {
    title: String,
    task: Task<Finish>,
}

impl Job {
    pub fn show(&self, ctx: &Context) -> Outcome<Finish> {
        match self.task.poll() {
            Some(Ok(finish)) => Outcome::Done(finish),
            Some(Err(_)) => {
                let title = self.title.clone();
                Outcome::Done(Box::new(move |app| app.show_error(&title, "It stopped unexpectedly.")))
            }
            None => dialog(ctx, &self.title, |ui| {
                let cancel = buttons(ui, |ui| ui.add(widgets::secondary_button("Cancel")).clicked());
                if cancel { Outcome::Cancelled } else { Outcome::Pending }
            }),
        }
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
        let task = Task::spawn(&self.ctx, move || {
            let result = work();
            Box::new(move |app: &mut Self| finish(app, result)) as Finish
        });
        self.prompts.push(Prompt::Job(Job { title: title.into(), task }));
    }

    /// Whether a save, or file work that the user waits for, is under way.
    pub fn is_busy(&self) -> bool {
        self.saving.is_some() || matches!(self.prompts.last(), Some(Prompt::Job(_)))
    }
}
