//! The project's name, and its place on disk.

use std::path::Path;

use moorea_engine::Project;
use moorea_engine::unstable::Document;

use super::Editor;
use crate::backup::Fingerprint;
use crate::edit::actions;

impl Editor {
    /// An empty stage with one action.
    pub fn blank() -> Result<Self, moorea_engine::Error> {
        let mut document = Document::default();
        actions::add_blank(&mut document);
        Ok(Self::new(Project::from_document("Untitled", &document)?))
    }

    /// A project that was read from `source`, shown with `skins`. `on_disk` is what that file held.
    pub fn opened(project: Project, source: &Path, on_disk: Option<Fingerprint>, skins: Vec<String>) -> Self {
        let mut editor = Self { source: std::path::absolute(source).ok(), on_disk, skins, ..Self::new(project) };
        editor.note_opened_pictures(source);
        editor
    }

    pub fn name(&self) -> &str {
        self.project.name()
    }

    /// Where Save writes. A new or imported project has no such place yet.
    pub fn path(&self) -> Option<&Path> {
        self.project.details().save_path.as_deref()
    }

    /// The folder that it was last saved in or opened from.
    pub fn folder(&self) -> Option<&Path> {
        self.source.as_deref()?.parent()
    }

    /// What was wrong with the file when it was opened.
    pub fn warnings(&self) -> &[String] {
        self.project.warnings()
    }

    /// The skins that the viewport shows.
    pub fn skins(&self) -> &[String] {
        &self.skins
    }

    pub fn has_unsaved_changes(&self) -> bool {
        !self.history.is_saved() || self.export_settings_changed
    }

    /// The project as it is now, cheap to hand to another thread.
    pub fn project(&self) -> Result<Project, String> {
        Ok(self.project.with_rig(self.whole_rig()?))
    }
}
