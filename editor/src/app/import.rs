//! Pictures and projects that are dropped on the window or imported, and the dialogs that make sequences of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{Context, Pos2};
use glam::DVec2;
use moorea_engine::unstable::{Document, IMAGE_EXTENSIONS, Picture, TextureId, psd, read_file};

use super::files::{Departure, OpenRequest, PROJECT_EXTENSIONS};
use super::prompts::Prompt;
use super::{App, Workspace};
use crate::dialogs::{Message, SequenceDialog, SheetDialog, has_extension};
use crate::edit::{Progress, images, library, sequence, stage};
use crate::panels::Panel;
use crate::state::Editor;

/// A picture that has been read and is not yet in the project.
pub(super) struct Imported {
    path: PathBuf,
    name: String,
    picture: Arc<Picture>,
}

/// What a sequence is to be made of.
pub(super) enum Frames {
    Files(Vec<Imported>, DVec2),
    Library(Vec<TextureId>),
}

impl App {
    /// A dropped project opens; what was dropped with it is taken to be its atlas. Pictures alone become layers.
    pub(super) fn take_dropped_files(&mut self, ctx: &Context) {
        ctx.input(|input| self.dropped_files.extend(input.raw.dropped_files.iter().map(|file| file.path().to_owned())));
        if self.dropped_files.is_empty() || !self.prompts.is_empty() {
            return;
        }
        let paths = std::mem::take(&mut self.dropped_files);
        let pointer = ctx.pointer_hover_pos();
        let project = paths.iter().find(|path| has_extension(path, PROJECT_EXTENSIONS)).cloned();
        let is_art = |path: &&PathBuf| has_extension(path, &IMAGE_EXTENSIONS) || has_extension(path, psd::EXTENSIONS);
        let others: Vec<_> = paths.iter().filter(|path| !is_art(path)).cloned().collect();
        let take = move |app: &mut Self, project: Option<PathBuf>| match project {
            Some(project) => app.ask_then_depart(Departure::Open(OpenRequest::new(project))),
            None => app.take_dropped_art(paths, pointer),
        };
        if project.is_some() || others.is_empty() { take(self, project) } else { self.look_for_folder(others, take) }
    }

    /// Photoshop files go first, and the other files wait for them. On the start screen the first one opens.
    fn take_dropped_art(&mut self, paths: Vec<PathBuf>, pointer: Option<Pos2>) {
        let (mut psds, pictures): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| has_extension(path, psd::EXTENSIONS));
        if psds.is_empty() {
            return self.import_images(&pictures, pointer);
        }
        if self.workspace.is_some() {
            self.import_psds(psds.into_iter().map(|path| (path, None)).collect());
        } else {
            self.open(OpenRequest::new(psds.remove(0)));
            self.dropped_files = psds;
        }
        self.dropped_files.extend(pictures);
    }

    /// Adds a layer for each picture, as one undo step. Numbered files may become one sequence instead.
    pub(super) fn import_images(&mut self, paths: &[PathBuf], pointer: Option<Pos2>) {
        self.read_pictures(paths, move |app, files| app.place_pictures(files, pointer));
    }

    fn place_pictures(&mut self, mut files: Vec<Imported>, pointer: Option<Pos2>) {
        if self.workspace.is_none() {
            self.depart(Departure::NewProject);
        }
        let Some(Workspace { editor, panels }) = &mut self.workspace else { return };
        let position = panels.viewport.drop_position(&editor.document().stage, pointer);
        if sequence::are_numbered(&files.iter().map(|file| file.name.as_str()).collect::<Vec<_>>()) {
            files.sort_by_cached_key(|file| sequence::natural_order(&file.name));
            self.prompts.push(Prompt::Sequence(SequenceDialog::new(files.len(), true), Frames::Files(files, position)));
        } else {
            add_as_layers(editor, &files, position);
        }
    }

    pub(super) fn import_to_library(&mut self, paths: &[PathBuf]) {
        self.read_pictures(paths, |app, files| {
            let Some(editor) = app.editor_mut() else { return };
            note_files(editor, &files);
            editor.selected_images = editor.edit("Import to library", |document| add_to_library(document, &files));
            app.dock.reveal(Panel::Library);
        });
    }

    pub(super) fn replace_picture(&mut self, path: &Path) {
        self.read_pictures(&[path.to_owned()], |app, files| {
            let Some(editor) = app.editor_mut() else { return };
            if let (Some((id, _)), Some(file)) = (editor.selected_image(), files.first()) {
                let picture = Arc::clone(&file.picture);
                editor.edit("Replace picture", |document| library::replace_picture(document, id, picture));
                note_files(editor, &files);
            }
        });
    }

    pub(super) fn begin_sequence(&mut self) {
        let Some(editor) = self.editor() else { return };
        let mut images = editor.selected_images.clone();
        let name =
            |id: &TextureId| editor.document().textures.get(id).map(|texture| sequence::natural_order(&texture.name));
        images.sort_by_cached_key(name);
        self.prompts.push(Prompt::Sequence(SequenceDialog::new(images.len(), false), Frames::Library(images)));
    }

    pub(super) fn begin_cutting_sheet(&mut self) {
        if let Some((id, sheet)) = self.editor().and_then(Editor::selected_image) {
            self.prompts.push(Prompt::Sheet(SheetDialog::new(Arc::clone(sheet)), id));
        }
    }

    /// Each image lasts `hold` frames. With none, files become a layer each.
    pub(super) fn make_sequence(&mut self, frames: &Frames, hold: Option<u32>) {
        let Some(editor) = self.editor_mut() else { return };
        match (frames, hold) {
            (Frames::Files(files, position), None) => add_as_layers(editor, files, *position),
            (Frames::Files(files, position), Some(hold)) => {
                note_files(editor, files);
                add_sequence(editor, hold, Some(*position), |document| add_to_library(document, files));
            }
            (Frames::Library(images), hold) => add_sequence(editor, hold.unwrap_or(1), None, |_| images.clone()),
        }
    }

    pub(super) fn cut_sheet(&mut self, sheet: TextureId, grid: sequence::Grid, hold: u32) {
        if let Some(editor) = self.editor_mut() {
            add_sequence(editor, hold, None, |document| sequence::cut_sheet(document, sheet, grid));
        }
    }

    /// Goes on with those that can be read, if any. A dialog lists the others.
    fn read_pictures(&mut self, paths: &[PathBuf], then: impl FnOnce(&mut Self, Vec<Imported>) + Send + 'static) {
        let paths = paths.to_vec();
        let work = move |progress: &Progress| -> Vec<_> {
            let wanted = paths.iter().enumerate().take_while(|(done, _)| progress.report(*done, paths.len()).is_ok());
            wanted.map(|(_, path)| read_picture(path)).collect()
        };
        self.start_watched_job("Reading the pictures", work, |app, results| {
            let mut failures = Vec::new();
            let read = results.into_iter().filter_map(|result| result.map_err(|cause| failures.push(cause)).ok());
            let files: Vec<_> = read.collect();
            if !failures.is_empty() {
                app.prompts.push(Prompt::Message(Message::warnings("Some files were not imported", failures)));
            }
            if !files.is_empty() {
                then(app, files);
            }
        });
    }
}

fn read_picture(path: &Path) -> Result<Imported, String> {
    let bytes = read_file(path).map_err(|cause| cause.to_string())?;
    let picture = Picture::decode(format!("images/{}", path.file_name().unwrap_or_default().to_string_lossy()), bytes);
    let picture = Arc::new(picture.map_err(|cause| format!("{}: {cause}", path.display()))?);
    Ok(Imported { path: path.to_owned(), name: path.file_stem().unwrap_or_default().to_string_lossy().into(), picture })
}

fn note_files(editor: &mut Editor, files: &[Imported]) {
    files.iter().for_each(|file| editor.note_picture_file(file.path.clone(), &file.picture));
}

fn add_to_library(document: &mut Document, files: &[Imported]) -> Vec<TextureId> {
    files.iter().map(|file| images::add_to_library(document, &file.name, Arc::clone(&file.picture))).collect()
}

fn add_as_layers(editor: &mut Editor, files: &[Imported], position: DVec2) {
    note_files(editor, files);
    editor.add_layers("Import images", |document| {
        let textures = add_to_library(document, files).into_iter();
        Ok(textures.filter_map(|texture| images::place(document, texture, position)).collect())
    });
}

fn add_sequence(
    editor: &mut Editor,
    hold: u32,
    position: Option<DVec2>,
    images: impl FnOnce(&mut Document) -> Vec<TextureId>,
) {
    let start = editor.target();
    editor.add_layers("Make sequence", |document| {
        let (images, position) = (images(document), position.unwrap_or(stage::middle(&document.stage)));
        Ok(vec![sequence::add(document, &images, hold, start, position)?])
    });
}
