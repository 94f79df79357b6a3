//! Asks for a path: with the system's dialog where there is one, and otherwise with our own.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use eframe::egui::Context;

use super::browser::Browser;
use super::frame::{Outcome, buttons, dialog};
use crate::task::Task;
use crate::widgets;

/// rfd reports a missing portal and zenity just as it reports Cancel, but sooner than anyone could click.
const FASTEST_CANCEL: Duration = Duration::from_millis(600);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathKind {
    ExistingFile,
    ExistingFiles,
    NewFile,
    Folder,
}

/// What is being asked for.
#[derive(Clone)]
pub struct PathRequest {
    pub title: &'static str,
    /// The label of the confirming button.
    pub verb: &'static str,
    pub kind: PathKind,
    /// In lower case. A new file gets the first.
    pub extensions: &'static [&'static str],
    pub folder: PathBuf,
    pub suggested_name: String,
}

impl PathRequest {
    /// `path` with the extension that a new file must have.
    pub(super) fn completed(&self, mut path: PathBuf) -> PathBuf {
        if let (PathKind::NewFile, Some(extension)) = (self.kind, self.extensions.first())
            && !has_extension(&path, self.extensions)
        {
            path.add_extension(extension);
        }
        path
    }
}

/// Whether `path` ends in one of `extensions`, in either case.
pub fn has_extension(path: &std::path::Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

pub struct Chooser {
    request: PathRequest,
    stage: Stage,
}

enum Stage {
    System(Task<SystemAnswer>),
    BuiltIn(Box<Browser>),
}

enum SystemAnswer {
    Chosen(Vec<PathBuf>),
    /// The system asked before replacing the name that was typed, not this name with its extension added.
    Taken(PathBuf),
    Cancelled,
    Unavailable,
}

impl Chooser {
    pub fn new(ctx: &Context, request: PathRequest, try_system_dialog: bool) -> Self {
        let stage = if try_system_dialog {
            let request = request.clone();
            Stage::System(Task::spawn(ctx, move || ask_system(&request)))
        } else {
            Stage::BuiltIn(Box::new(Browser::new(ctx, &request)))
        };
        Self { request, stage }
    }

    /// Done with at least one path.
    pub fn show(&mut self, ctx: &Context) -> Outcome<Vec<PathBuf>> {
        let task = match &mut self.stage {
            Stage::BuiltIn(browser) => return browser.show(ctx, &self.request),
            Stage::System(task) => task,
        };
        match task.poll() {
            None => match show_waiting(ctx) {
                Outcome::Done(()) => self.use_built_in(ctx, None),
                other => other.map(|()| Vec::new()),
            },
            Some(Ok(SystemAnswer::Chosen(paths))) => Outcome::Done(paths),
            Some(Ok(SystemAnswer::Taken(path))) => self.use_built_in(ctx, Some(path)),
            Some(Ok(SystemAnswer::Cancelled)) => Outcome::Cancelled,
            Some(Ok(SystemAnswer::Unavailable) | Err(_)) => self.use_built_in(ctx, None),
        }
    }

    /// Whether it waits for the disk.
    pub fn is_busy(&self) -> bool {
        matches!(&self.stage, Stage::BuiltIn(browser) if browser.is_busy())
    }

    fn use_built_in(&mut self, ctx: &Context, typed: Option<PathBuf>) -> Outcome<Vec<PathBuf>> {
        if let Some(typed) = typed {
            self.request.suggested_name = typed.display().to_string();
        }
        self.stage = Stage::BuiltIn(Box::new(Browser::new(ctx, &self.request)));
        self.show(ctx)
    }
}

/// Done when the user gives up on the system's dialog.
fn show_waiting(ctx: &Context) -> Outcome<()> {
    dialog(ctx, "Waiting for the file dialog", |ui| {
        ui.weak("It opens in a window of its own.");
        let give_up = buttons(ui, |ui| ui.add(widgets::secondary_button("Type a path instead")).clicked());
        if give_up { Outcome::Done(()) } else { Outcome::Pending }
    })
}

fn ask_system(request: &PathRequest) -> SystemAnswer {
    let mut dialog = rfd::FileDialog::new().set_title(request.title).set_directory(&request.folder);
    if !request.extensions.is_empty() {
        dialog = dialog.add_filter(request.extensions.join(", "), request.extensions);
    }
    let asked = Instant::now();
    let paths = match request.kind {
        PathKind::ExistingFile => dialog.pick_file().map(|path| vec![path]),
        PathKind::ExistingFiles => dialog.pick_files(),
        PathKind::NewFile => dialog.set_file_name(&request.suggested_name).save_file().map(|path| vec![path]),
        PathKind::Folder => dialog.pick_folder().map(|path| vec![path]),
    };
    match paths {
        Some(paths) if !paths.is_empty() => {
            let completed: Vec<_> = paths.iter().map(|path| request.completed(path.clone())).collect();
            match completed.first() {
                Some(path) if completed != paths && path.exists() => SystemAnswer::Taken(path.clone()),
                _ => SystemAnswer::Chosen(completed),
            }
        }
        None if asked.elapsed() < FASTEST_CANCEL => SystemAnswer::Unavailable,
        _ => SystemAnswer::Cancelled,
    }
}
