//! Opening and importing Photoshop files, which are read off the UI thread behind a progress bar.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use eframe::egui::{Context, ProgressBar};
use moorea_engine::Project;
use moorea_engine::unstable::psd::Artwork;
use moorea_engine::unstable::{Document, absolute_path, read_file};

use super::App;
use super::files::{OpenRequest, PathPurpose};
use super::prompts::Prompt;
use crate::dialogs::{Message, Outcome, buttons, dialog};
use crate::edit::photoshop::{self, Report};
use crate::edit::reparent;
use crate::state::Notice;
use crate::task::Task;
use crate::widgets;

/// A file to import, and the earlier import that it replaces if that is known.
type Source = (PathBuf, Option<usize>);

/// The dialog that waits for the work. Dropping it stops the work.
pub(super) struct Reading {
    title: String,
    percent: Arc<AtomicU32>,
    task: Task<Result<Finished, String>>,
}

pub(super) enum Finished {
    Opened(OpenRequest, Box<Project>),
    Imported(Box<Imported>),
    /// The file of this import is no longer where it was.
    Missing(usize),
}

pub(super) struct Imported {
    sources: Vec<Source>,
    before: Document,
    after: Document,
    reports: Vec<Report>,
}

impl Reading {
    fn start(
        ctx: &Context,
        path: &Path,
        work: impl FnOnce(&Weak<AtomicU32>) -> Result<Finished, String> + Send + 'static,
    ) -> Prompt {
        let percent = Arc::default();
        let watched = Arc::downgrade(&percent);
        let task = Task::spawn(ctx, move || work(&watched));
        Prompt::Reading(Self { title: format!("Reading {}", file_name(path)), percent, task })
    }

    pub fn show(&self, ctx: &Context) -> Outcome<Result<Finished, String>> {
        if let Some(result) = self.task.poll() {
            return Outcome::Done(result.unwrap_or_else(|_| Err("Reading it stopped unexpectedly".to_owned())));
        }
        ctx.request_repaint_after(Duration::from_millis(100));
        dialog(ctx, &self.title, |ui| {
            ui.add(ProgressBar::new(self.percent.load(Ordering::Relaxed) as f32 / 100.0).desired_height(6.0));
            let cancel = buttons(ui, |ui| ui.add(widgets::secondary_button("Cancel")).clicked());
            if cancel { Outcome::Cancelled } else { Outcome::Pending }
        })
    }
}

impl App {
    pub(super) fn open_psd(&mut self, request: OpenRequest) {
        self.prompts.push(Reading::start(&self.ctx, &request.path.clone(), move |percent| {
            let project = Project::from_artwork(&read(&request.path, percent)?).map_err(|error| error.to_string())?;
            Ok(Finished::Opened(request, Box::new(project)))
        }));
    }

    /// Adds files to the open project, or updates what came from them, as one undo step.
    pub(super) fn import_psds(&mut self, sources: Vec<Source>) {
        let (Some(editor), Some((first, _))) = (self.editor(), sources.first().cloned()) else { return };
        let before = editor.document().clone();
        self.prompts.push(Reading::start(&self.ctx, &first, move |percent| import_all(before, sources, percent)));
    }

    pub(super) fn reimport_psds(&mut self) {
        let imports = self.editor().into_iter().flat_map(|editor| editor.document().imports.iter());
        let sources = imports.enumerate().map(|(index, import)| (import.file.clone(), Some(index))).collect();
        self.import_psds(sources);
    }

    pub(super) fn finish_reading(&mut self, result: Result<Finished, String>) {
        match result {
            Ok(Finished::Opened(request, project)) => self.show_opened(request, *project, None),
            Ok(Finished::Imported(imported)) => self.take_imported(*imported),
            Ok(Finished::Missing(index)) => {
                let Some(import) = self.editor().and_then(|editor| editor.document().imports.get(index)) else {
                    return;
                };
                let line = format!("{} is no longer there. Choose where it is now.", import.file.display());
                self.choose_path(PathPurpose::FindPsd(index));
                self.prompts.push(Prompt::Message(Message::warnings("The Photoshop file has moved", vec![line])));
            }
            Err(cause) => self.show_error("The Photoshop file could not be read", cause),
        }
    }

    fn take_imported(&mut self, Imported { sources, before, after, reports }: Imported) {
        let Some(editor) = self.editor_mut() else { return };
        if *editor.document() != before {
            // A picture was reloaded meanwhile.
            return self.import_psds(sources);
        }
        let step = if after.imports.len() > before.imports.len() { "Import PSD" } else { "Reimport PSD" };
        let added: Vec<_> = reports.iter().flat_map(|report| report.new_layers.iter().copied()).collect();
        let outermost = reparent::outermost(after.root(), &added);
        editor.edit(step, |document| *document = after);
        if !outermost.is_empty() {
            editor.selection.set_layers(outermost);
        }
        let (mut summaries, mut warnings) = (Vec::new(), Vec::new());
        for ((path, _), report) in sources.iter().zip(reports) {
            let file = file_name(path);
            summaries.push(format!("{file}: {}", report.summary()));
            warnings.extend(report.gone.iter().map(|name| format!("“{name}” is gone from {file}, and is kept here")));
            warnings.extend(report.warnings);
        }
        editor.notice = Some(Notice::Done(summaries.join("; ")));
        if !warnings.is_empty() {
            self.prompts.push(Prompt::Message(Message::warnings("Imported with warnings", warnings)));
        }
    }
}

fn import_all(before: Document, sources: Vec<Source>, percent: &Weak<AtomicU32>) -> Result<Finished, String> {
    let (mut after, mut reports) = (before.clone(), Vec::new());
    for (path, earlier) in &sources {
        if let Some(index) = earlier.filter(|_| !path.exists()) {
            return Ok(Finished::Missing(index));
        }
        let artwork = read(path, percent)?;
        let earlier = earlier.or_else(|| photoshop::earlier_import(&after, &artwork));
        reports.push(photoshop::import(&mut after, &artwork, earlier)?);
    }
    Ok(Finished::Imported(Box::new(Imported { sources, before, after, reports })))
}

fn read(path: &Path, percent: &Weak<AtomicU32>) -> Result<Artwork, String> {
    let progress = |share: f32| -> Result<(), String> {
        percent.upgrade().ok_or("it was cancelled")?.store((share * 100.0) as u32, Ordering::Relaxed);
        Ok(())
    };
    let bytes = read_file(path).map_err(|error| error.to_string())?;
    Artwork::read(&absolute_path(path), &bytes, &progress).map_err(|cause| format!("{}: {cause}", path.display()))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
