//! Opening and importing Photoshop files, which are read off the UI thread behind a progress bar.

use std::path::{Path, PathBuf};

use moorea_engine::Project;
use moorea_engine::unstable::psd::Artwork;
use moorea_engine::unstable::{Document, absolute_path, read_file};

use super::App;
use super::files::{OpenRequest, PathPurpose};
use super::prompts::Prompt;
use crate::dialogs::Message;
use crate::edit::photoshop::{self, Report};
use crate::edit::{Progress, reparent};
use crate::state::Notice;

/// A file to import, and the earlier import that it replaces if that is known.
type Source = (PathBuf, Option<usize>);

const UNREAD: &str = "The Photoshop file could not be read";

enum Finished {
    Imported(Box<Imported>),
    /// The file of this import is no longer where it was.
    Missing(usize),
}

struct Imported {
    sources: Vec<Source>,
    before: Document,
    after: Document,
    reports: Vec<Report>,
}

impl App {
    pub(super) fn open_psd(&mut self, request: OpenRequest) {
        let path = request.path.clone();
        let work = move |progress: &Progress| open(&path, progress);
        self.start_watched_job(reading(&request.path), work, |app, opened| match opened {
            Ok(project) => app.show_opened(request, project, None),
            Err(cause) => app.show_error(UNREAD, cause),
        });
    }

    /// Adds files to the open project, or updates what came from them, as one undo step.
    pub(super) fn import_psds(&mut self, sources: Vec<Source>) {
        let (Some(editor), Some((first, _))) = (self.editor(), sources.first().cloned()) else { return };
        let before = editor.document().clone();
        self.start_watched_job(reading(&first), |progress| import_all(before, sources, progress), Self::finish_reading);
    }

    pub(super) fn reimport_psds(&mut self) {
        let imports = self.editor().into_iter().flat_map(|editor| editor.document().imports.iter());
        let sources = imports.enumerate().map(|(index, import)| (import.file.clone(), Some(index))).collect();
        self.import_psds(sources);
    }

    fn finish_reading(&mut self, result: Result<Finished, String>) {
        match result {
            Ok(Finished::Imported(imported)) => self.take_imported(*imported),
            Ok(Finished::Missing(index)) => {
                let Some(import) = self.editor().and_then(|editor| editor.document().imports.get(index)) else {
                    return;
                };
                let line = format!("{} is no longer there. Choose where it is now.", import.file.display());
                self.choose_path(PathPurpose::FindPsd(index));
                self.prompts.push(Prompt::Message(Message::warnings("The Photoshop file has moved", vec![line])));
            }
            Err(cause) => self.show_error(UNREAD, cause),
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
        let mut outermost = reparent::outermost(after.root(), &added);
        outermost.retain(|layer| after.root().layer(*layer).is_some());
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

fn import_all(before: Document, sources: Vec<Source>, progress: &Progress) -> Result<Finished, String> {
    let (mut after, mut reports) = (before.clone(), Vec::new());
    for (step, (path, earlier)) in sources.iter().enumerate() {
        progress.begin_step(step, sources.len());
        if let Some(index) = earlier.filter(|_| !path.exists()) {
            return Ok(Finished::Missing(index));
        }
        let artwork = read(path, progress)?;
        let earlier = earlier.or_else(|| photoshop::earlier_import(&after, &artwork));
        reports.push(photoshop::import(&mut after, &artwork, earlier)?);
    }
    Ok(Finished::Imported(Box::new(Imported { sources, before, after, reports })))
}

pub(super) fn open(path: &Path, progress: &Progress) -> Result<Project, String> {
    Project::from_artwork(&read(path, progress)?).map_err(|error| error.to_string())
}

/// The title of the dialog that waits for a file.
pub(super) fn reading(path: &Path) -> String {
    format!("Reading {}", file_name(path))
}

fn read(path: &Path, progress: &Progress) -> Result<Artwork, String> {
    let bytes = read_file(path).map_err(|error| error.to_string())?;
    Artwork::read(&absolute_path(path), &bytes, &|share| progress.report_share(share))
        .map_err(|cause| format!("{}: {cause}", path.display()))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
