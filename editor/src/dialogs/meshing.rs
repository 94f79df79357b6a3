//! Waiting for a trace or for automatic weights.

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Context, ProgressBar};
use moorea_engine::unstable::Document;

use super::frame::{Outcome, buttons, dialog};
use crate::command::MeshWork;
use crate::edit::mesh::Progress;
use crate::state::{Editor, Notice};
use crate::task::{Crashed, Task};
use crate::theme::color;
use crate::widgets;

/// Work that ends within this shows no dialog.
const MOMENT: Duration = Duration::from_millis(120);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// The changed document and a line for the status bar, or the reason for a refusal.
type Done = Result<(Document, String), String>;

pub struct MeshProgress {
    name: &'static str,
    before: Document,
    progress: Arc<Progress>,
    task: Task<Done>,
}

impl MeshProgress {
    /// Starts the work. `None` if it was over in a moment.
    pub fn start(ctx: &Context, editor: &mut Editor, work: MeshWork) -> Option<Self> {
        editor.playback.pause();
        let (name, mut document, progress) = (work.name, editor.document().clone(), Arc::<Progress>::default());
        let watched = Arc::clone(&progress);
        let task = Task::spawn(ctx, move || work.run(&mut document, &watched).map(|summary| (document, summary)));
        let waiting = Self { name, before: editor.document().clone(), progress, task };
        let Some(done) = waiting.task.poll_for(MOMENT) else { return Some(waiting) };
        waiting.finish(editor, done);
        None
    }

    pub fn show(&self, ctx: &Context, editor: &mut Editor) -> Outcome<()> {
        if let Some(done) = self.task.poll() {
            self.finish(editor, done);
            return Outcome::Done(());
        }
        let outcome = dialog(ctx, "Working on the mesh", |ui| {
            ui.label(self.name);
            ui.add(ProgressBar::new(self.progress.fraction()).desired_height(6.0).fill(color::ACCENT));
            let is_cancelled = buttons(ui, |ui| ui.add(widgets::secondary_button("Cancel")).clicked());
            if is_cancelled { Outcome::Cancelled } else { Outcome::Pending }
        });
        if outcome == Outcome::Cancelled {
            self.progress.cancel();
        }
        ctx.request_repaint_after(PROGRESS_INTERVAL);
        outcome
    }

    fn finish(&self, editor: &mut Editor, done: Result<Done, Crashed>) {
        let summary = editor.try_remesh(self.name, |document| {
            let (changed, summary) = done.map_err(|Crashed| format!("{} failed, and changed nothing", self.name))??;
            // A picture may have been reloaded in the meantime.
            if *document != self.before {
                return Err("The project changed in the meantime. Try again.".to_owned());
            }
            *document = changed;
            Ok(summary)
        });
        if let Some(summary) = summary {
            editor.notice.get_or_insert(Notice::Done(summary));
        }
    }
}
