//! Asks what to export, exports on another thread, and shows the report.

mod campaign;
mod form;
mod names;
mod report;
mod routes;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::Context;
use moorea_exporters::unstable::{Progress, export_document};
use moorea_exporters::{ExportError, Report};

pub use self::names::Titled;
use self::report::ReportView;
pub use self::routes::ROUTES;
use super::chooser::{Chooser, PathKind, PathRequest};
use super::frame::{Outcome, confirm_or_cancel, progress_dialog, wide_dialog};
use crate::state::{Editor, ExportSettings, Notice};
use crate::task::Task;
use crate::theme::color;

pub struct ExportDialog {
    settings: ExportSettings,
    /// What a relative folder starts from.
    base: PathBuf,
    system_dialogs: bool,
    /// A repeated export closes by itself, and reports in the status bar.
    is_repeat: bool,
    step: Step,
}

enum Step {
    Asking { failure: Option<String> },
    Browsing(Box<Chooser>),
    Running(Task<Result<Report, ExportError>>, Arc<Progress>),
    Finished(ReportView),
}

impl ExportDialog {
    pub fn new(editor: &Editor, base: &Path, system_dialogs: bool) -> Self {
        let step = Step::Asking { failure: None };
        Self { settings: editor.export_settings(), base: base.to_owned(), system_dialogs, is_repeat: false, step }
    }

    /// Starts at once, with the settings of the last export. A folder that does not stay inside the project's may be
    /// somebody else's choice, so the user has to export to it once.
    pub fn repeat_last(&mut self, ctx: &Context, editor: &Editor, stays_inside: bool) {
        self.is_repeat = stays_inside || editor.exported_to == Some(self.destination());
        if self.is_repeat {
            self.step = self.start(ctx, editor);
        }
    }

    /// Whether its file chooser waits for the disk.
    pub fn is_listing(&self) -> bool {
        matches!(&self.step, Step::Browsing(chooser) if chooser.is_busy())
    }

    pub fn show(&mut self, ctx: &Context, editor: &mut Editor) -> Outcome<()> {
        let next = match &mut self.step {
            Step::Asking { failure } => {
                let mut wants_chooser = false;
                let outcome = wide_dialog(ctx, "Export packages", form::WIDTH, |ui| {
                    wants_chooser = form::show(ui, &mut self.settings, editor, &self.base);
                    if let Some(failure) = failure {
                        ui.colored_label(color::ERROR, &*failure);
                    }
                    let is_ready = !self.settings.folder.trim().is_empty() && !self.settings.options.targets.is_empty();
                    confirm_or_cancel(ui, "Export", is_ready)
                });
                match outcome {
                    Outcome::Cancelled => return Outcome::Cancelled,
                    Outcome::Done(()) => Some(self.start(ctx, editor)),
                    Outcome::Pending => wants_chooser.then(|| self.browse(ctx)),
                }
            }
            Step::Browsing(chooser) => {
                let outcome = chooser.show(ctx);
                if let Outcome::Done(paths) = &outcome
                    && let Some(path) = paths.first()
                {
                    let inside = path.strip_prefix(&self.base).ok().filter(|inside| !inside.as_os_str().is_empty());
                    self.settings.folder = inside.unwrap_or(path).display().to_string();
                }
                (outcome != Outcome::Pending).then_some(Step::Asking { failure: None })
            }
            Step::Running(task, progress) => {
                show_progress(ctx, progress);
                task.poll().map(|ended| match ended {
                    Ok(Ok(report)) => {
                        editor.remember_export(&self.settings);
                        editor.exported_to = Some(self.settings.destination(&self.base));
                        Step::Finished(ReportView::new(report))
                    }
                    Ok(Err(ExportError::Cancelled)) => Step::Asking { failure: None },
                    Ok(Err(error)) => Step::Asking { failure: Some(error.to_string()) },
                    Err(_) => {
                        Step::Asking { failure: Some("The exporter crashed; the last export is untouched".to_owned()) }
                    }
                })
            }
            Step::Finished(view) if self.is_repeat && view.report.warnings().next().is_none() => {
                editor.notice = Some(Notice::Done(format!("Exported to {}", self.destination().display())));
                return Outcome::Done(());
            }
            Step::Finished(view) => return wide_dialog(ctx, "Export finished", report::WIDTH, |ui| view.show(ui)),
        };
        if let Some(next) = next {
            self.step = next;
            ctx.request_repaint();
        }
        Outcome::Pending
    }

    fn destination(&self) -> PathBuf {
        self.settings.destination(&self.base)
    }

    fn browse(&self, ctx: &Context) -> Step {
        let request = PathRequest {
            title: "Choose a folder",
            verb: "Choose",
            kind: PathKind::Folder,
            extensions: &[],
            folder: self.base.clone(),
            suggested_name: String::new(),
        };
        Step::Browsing(Box::new(Chooser::new(ctx, request, self.system_dialogs)))
    }

    fn start(&self, ctx: &Context, editor: &Editor) -> Step {
        let (document, name, folder) = (editor.whole_document().clone(), editor.name().to_owned(), self.destination());
        let mut options = campaign::as_shown(&self.settings.options);
        options.ruffle.clone_from(&editor.ruffle);
        let progress = Arc::new(Progress::default());
        let watched = progress.clone();
        Step::Running(
            Task::spawn(ctx, move || export_document(&document, &name, &options, &folder, &watched)),
            progress,
        )
    }
}

fn show_progress(ctx: &Context, progress: &Progress) {
    if progress_dialog::<()>(ctx, "Exporting", Some(&progress.step()), progress.fraction()) == Outcome::Cancelled {
        progress.cancel();
    }
}
