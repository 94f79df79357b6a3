//! Pictures and projects that are dropped on the window or imported.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, Pos2};
use moorea_engine::unstable::{Picture, read_file};

use super::files::{Departure, OpenRequest, PROJECT_EXTENSIONS};
use super::prompts::Prompt;
use super::{App, Workspace};
use crate::dialogs::{Message, has_extension};
use crate::edit::images;

impl App {
    /// A dropped project opens; what was dropped with it is taken to be its atlas. Pictures alone become layers.
    pub(super) fn take_dropped_files(&mut self, ctx: &Context) {
        ctx.input(|input| self.dropped_files.extend(input.raw.dropped_files.iter().map(|file| file.path().to_owned())));
        if self.dropped_files.is_empty() || !self.prompts.is_empty() {
            return;
        }
        let paths = std::mem::take(&mut self.dropped_files);
        match paths.iter().find(|path| path.is_dir() || has_extension(path, PROJECT_EXTENSIONS)) {
            Some(project) => self.ask_then_depart(Departure::Open(OpenRequest::new(project.clone()))),
            None => self.import_images(&paths, ctx.pointer_hover_pos()),
        }
    }

    /// Adds a layer for each picture, as one undo step, and lists the files that could not be read.
    pub(super) fn import_images(&mut self, paths: &[PathBuf], pointer: Option<Pos2>) {
        let (mut pictures, mut failures) = (Vec::new(), Vec::new());
        for path in paths {
            match read_picture(path) {
                Ok(picture) => pictures.push((path.file_stem().unwrap_or_default().to_string_lossy(), picture)),
                Err(cause) => failures.push(cause),
            }
        }
        if !failures.is_empty() {
            self.prompts.push(Prompt::Message(Message::warnings("Some files were not imported", failures)));
        }
        if pictures.is_empty() {
            return;
        }
        if self.workspace.is_none() {
            self.depart(Departure::NewProject);
        }
        let Some(Workspace { editor, panels }) = &mut self.workspace else { return };
        let position = panels.viewport.drop_position(&editor.document().stage, pointer);
        let layers: Vec<_> = editor.edit("Import images", |document| {
            let place = |(name, picture): (std::borrow::Cow<str>, Picture)| {
                let texture = images::add_to_library(document, &name, picture);
                images::place(document, texture, position)
            };
            pictures.into_iter().filter_map(place).collect()
        });
        editor.selection.set_layers(layers);
    }
}

fn read_picture(path: &Path) -> Result<Picture, String> {
    let bytes = read_file(path).map_err(|cause| cause.to_string())?;
    Picture::decode(format!("images/{}", path.file_name().unwrap_or_default().to_string_lossy()), bytes)
        .map_err(|cause| format!("{}: {cause}", path.display()))
}
