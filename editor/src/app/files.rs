//! Opening and leaving projects, without ever losing unsaved work unasked.

use std::path::{Path, PathBuf};

use eframe::egui::ViewportCommand;
use moorea_engine::unstable::{IMAGE_EXTENSIONS, psd};
use moorea_engine::{OpenOptions, Project};

use super::prompts::Prompt;
use super::{App, whereabouts};
use crate::backup::{Fingerprint, Kept};
use crate::dialogs::{Choice, Chooser, PathKind, PathRequest, has_extension};
use crate::edit::Progress;
use crate::state::Editor;
use crate::theme::icon;

pub(super) const PROJECT_EXTENSIONS: &[&str] = &["json", "js", "dbbin", "zip"];
const OPENED_EXTENSIONS: &[&str] = &["json", "js", "dbbin", "zip", "psd", "psb"];

/// A file to open, and how.
#[derive(Clone)]
pub struct OpenRequest {
    pub path: PathBuf,
    pub options: OpenOptions,
    pub skins: Vec<String>,
}

impl OpenRequest {
    pub fn new(path: PathBuf) -> Self {
        Self { path, options: OpenOptions::default(), skins: Vec::new() }
    }

    pub(super) fn with_armature(&self, name: String) -> Self {
        let mut request = self.clone();
        request.options.armature = Some(name);
        request
    }
}

/// Where the user goes on leaving the current project.
#[derive(Clone)]
pub(super) enum Departure {
    NewProject,
    Open(OpenRequest),
    Sample(&'static moorea_samples::Sample),
    Recover(Box<Kept>),
    Version(Box<Kept>),
    StartScreen,
    Quit,
}

/// Why a path is being asked for.
#[derive(Clone)]
pub(super) enum PathPurpose {
    Open,
    ImportSymbol,
    Ruffle,
    SaveAs {
        then: Option<Departure>,
    },
    ImportImages,
    ImportPsd,
    /// The file of this one of the document's imports has moved.
    FindPsd(usize),
    ImportToLibrary,
    ReplacePicture,
    Relink,
}

impl App {
    /// Opens a file in place of the current project. If it cannot be read, that project stays.
    pub fn open(&mut self, request: OpenRequest) {
        if has_extension(&request.path, psd::EXTENSIONS) {
            return self.open_psd(request);
        }
        let title = format!("Opening {}", request.path.file_name().unwrap_or_default().to_string_lossy());
        let read = move || {
            // Taken first, so that a change while the file is being read counts as a change.
            let on_disk = Fingerprint::of_file(&request.path);
            (Project::open_with(&request.path, &request.options), request, on_disk)
        };
        self.start_job(title, read, |app, (project, request, on_disk)| match project {
            Ok(project) => app.show_opened(request, project, on_disk),
            Err(error) => app.show_error("The file could not be opened", error),
        });
    }

    pub(super) fn show_opened(&mut self, request: OpenRequest, project: Project, on_disk: Option<Fingerprint>) {
        if let Some(choice) = armature_choice(&request, &project) {
            return self.prompts.push(Prompt::Armature(choice, request));
        }
        if let Err(error) = project.document().skins_named(&request.skins) {
            self.show_error("The skin cannot be shown", error);
        }
        self.show_project(Editor::opened(project, &request.path, on_disk, request.skins));
        self.remember(&request.path);
        self.show_warnings();
    }

    pub(super) fn ask_then_depart(&mut self, departure: Departure) {
        if let Some(saving) = &mut self.saving {
            saving.depart_afterwards(departure);
        } else if self.editor().is_some_and(Editor::has_unsaved_changes) {
            self.prompts.push(Prompt::Unsaved(departure));
        } else {
            self.depart(departure);
        }
    }

    pub(super) fn depart(&mut self, departure: Departure) {
        match departure {
            Departure::NewProject => self.show_built_in(Editor::blank()),
            Departure::Open(request) => self.open(request),
            Departure::Sample(sample) => {
                let read = |_: &Progress| Project::from_files(sample.file, sample.files);
                let show =
                    |app: &mut Self, project: Result<Project, _>| app.show_built_in(project.map(Editor::at_poster));
                self.start_watched_job(format!("Opening {}", sample.title), read, show);
            }
            Departure::Recover(kept) => self.recover(*kept),
            Departure::Version(kept) => self.open_version(*kept),
            Departure::StartScreen => (self.workspace, self.watcher) = (None, None),
            Departure::Quit => {
                self.backups.follow(None);
                self.may_quit = true;
                self.ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        self.ctx.request_repaint();
    }

    fn show_built_in(&mut self, editor: Result<Editor, moorea_engine::Error>) {
        match editor {
            Ok(editor) => self.show_project(editor),
            Err(error) => self.show_error("The project could not be opened", error),
        }
    }

    pub(super) fn choose_path(&mut self, purpose: PathPurpose) {
        let (title, verb, kind, extensions) = match purpose {
            PathPurpose::Open => ("Open a project", "Open", PathKind::ExistingFile, OPENED_EXTENSIONS),
            PathPurpose::ImportPsd | PathPurpose::FindPsd(_) => {
                ("Import a Photoshop file", "Import", PathKind::ExistingFile, psd::EXTENSIONS)
            }
            PathPurpose::ImportSymbol => ("Import as symbol", "Import", PathKind::ExistingFile, OPENED_EXTENSIONS),
            PathPurpose::Ruffle => {
                ("Choose the folder that holds ruffle.js", "Choose", PathKind::Folder, [].as_slice())
            }
            PathPurpose::Relink => {
                ("Choose the folder that holds the images", "Relink", PathKind::Folder, [].as_slice())
            }
            PathPurpose::SaveAs { .. } => ("Save the project", "Save", PathKind::NewFile, ["json"].as_slice()),
            PathPurpose::ReplacePicture => {
                ("Replace the picture", "Replace", PathKind::ExistingFile, &IMAGE_EXTENSIONS[..])
            }
            PathPurpose::ImportImages | PathPurpose::ImportToLibrary => {
                ("Import images", "Import", PathKind::ExistingFiles, &IMAGE_EXTENSIONS[..])
            }
        };
        let suggest = self.editor().filter(|_| kind == PathKind::NewFile).map(whereabouts::suggested_file_name);
        let request = move |folder| {
            let suggested_name = suggest.map(|suggest| suggest()).unwrap_or_default();
            PathRequest { title, verb, kind, extensions, folder, suggested_name }
        };
        self.look_in_current_folder(request, |app, request| {
            app.prompts.push(Prompt::Path(Chooser::new(&app.ctx, request, app.system_dialogs), purpose));
        });
    }

    pub(super) fn use_paths(&mut self, purpose: PathPurpose, paths: Vec<PathBuf>) {
        let Some(first) = paths.first() else { return };
        match purpose {
            PathPurpose::Open => self.ask_then_depart(Departure::Open(OpenRequest::new(first.clone()))),
            PathPurpose::ImportSymbol => self.begin_symbol_import(first),
            PathPurpose::Ruffle => self.use_ruffle(first),
            PathPurpose::SaveAs { then } => self.save_to(first.clone(), then),
            PathPurpose::Relink => self.relink_from(first),
            PathPurpose::ImportImages => self.import_images(&paths, None),
            PathPurpose::ImportPsd => self.import_psds(vec![(first.clone(), None)]),
            PathPurpose::FindPsd(import) => self.import_psds(vec![(first.clone(), Some(import))]),
            PathPurpose::ImportToLibrary => self.import_to_library(&paths),
            PathPurpose::ReplacePicture => self.replace_picture(first),
        }
    }

    pub(super) fn remember(&mut self, path: &Path) {
        self.preferences.add_recent_file(path);
        self.save_preferences();
    }
}

/// The question to ask when a file has several armatures and the request names none.
fn armature_choice(request: &OpenRequest, project: &Project) -> Option<Choice> {
    let names = &project.details().armatures;
    (request.options.armature.is_none() && names.len() > 1).then(|| Choice {
        title: "Choose an armature",
        question: format!("This file holds {} armatures. Which one do you want to edit?", names.len()),
        icon: icon::PERSON_SIMPLE,
        names: names.clone(),
        chosen: names.iter().position(|name| name == project.name()).unwrap_or(0),
    })
}
