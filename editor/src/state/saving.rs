//! Saving in three steps, so that the middle one can run on another thread while the user goes on working.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use moorea_engine::unstable::{Picture, ProjectFiles, absolute_path};
use serde_json::Value;

use super::history::StepId;
use super::{Editor, Notice};
use crate::backup::{Fingerprint, Versions, Work};

/// The project as it was when the user asked to save it.
pub struct Save {
    work: Work,
    step: StepId,
    path: PathBuf,
    /// Whether to stop if the file is not as this editor left it.
    spares_changes: bool,
}

/// A save that worked.
pub struct Saved {
    save: Save,
    picture_files: Vec<(PathBuf, Arc<Picture>)>,
    /// Why no copy was kept among the earlier versions.
    not_kept: Option<String>,
}

#[derive(Debug, PartialEq)]
pub enum NotSaved {
    /// Another program has written the file.
    ChangedOnDisk,
    Failed(String),
}

/// Two are equal if saving would write the same.
#[derive(PartialEq)]
pub struct Revision(StepId, Value, Option<Fingerprint>);

impl Save {
    /// Goes ahead whatever the file holds now.
    pub fn overwriting(self) -> Self {
        Self { spares_changes: false, ..self }
    }

    /// Does all the work on the disk. What is replaced and what is written both go among the `versions`.
    pub fn write(mut self, versions: Option<&Versions>) -> Result<Saved, NotSaved> {
        let path = self.path.clone();
        let old_not_kept = versions.and_then(|versions| versions.keep_file(&path).err());
        let project = self.work.project.clone();
        let files = project.files(&path);
        let has_changed = || Fingerprint::of_file(&path).is_some_and(|now| Some(now) != self.work.on_disk);
        if self.spares_changes && has_changed() {
            return Err(NotSaved::ChangedOnDisk);
        }
        files.write().map_err(|error| NotSaved::Failed(error.to_string()))?;

        self.work.project.rename(&path.file_stem().unwrap_or_default().to_string_lossy());
        self.work.project.details_mut().save_path = Some(path.clone());
        self.work.source = std::path::absolute(&path).ok();
        self.work.on_disk = Some(Fingerprint::of(files.text.as_bytes()));
        let not_kept = versions.and_then(|versions| versions.keep_saved(&path, &self.work).err()).or(old_not_kept);
        Ok(Saved { picture_files: self.picture_files(&files), save: self, not_kept })
    }

    /// Saving may give a picture another name.
    fn picture_files(&self, files: &ProjectFiles) -> Vec<(PathBuf, Arc<Picture>)> {
        let pictures = self.work.project.document().textures.values().map(|texture| texture.picture());
        let by_address: HashMap<_, _> = pictures.map(|picture| (Arc::as_ptr(picture), picture)).collect();
        let shared = |picture: &Picture| by_address.get(&std::ptr::from_ref(picture)).copied().cloned();
        files.pictures().filter_map(|(file, it)| Some((self.path.with_file_name(file), shared(it)?))).collect()
    }
}

impl Editor {
    /// Work from an autosave or an earlier version. It is unsaved, and Save writes it where it belongs.
    pub fn restored(Work { project, source, on_disk }: Work) -> Self {
        let mut editor = Self { source, on_disk, ..Self::new(project) };
        editor.history.mark_saved(None);
        editor
    }

    pub fn work(&self) -> Result<Work, String> {
        Ok(Work { project: self.project()?, source: self.source.clone(), on_disk: self.on_disk.clone() })
    }

    /// What its own file held when it was last read or written.
    pub fn on_disk(&self) -> Option<&Fingerprint> {
        self.on_disk.as_ref()
    }

    pub fn revision(&self) -> Revision {
        Revision(self.history.current(), self.project.details().export_settings.clone(), self.on_disk.clone())
    }

    pub fn begin_save(&mut self, path: &Path) -> Result<Save, String> {
        self.finish_gesture();
        let spares_changes = self.path().is_some_and(|own| absolute_path(own) == absolute_path(path));
        Ok(Save { work: self.work()?, step: self.history.current(), path: path.to_owned(), spares_changes })
    }

    /// Makes the saved file the project's own. Edits made since the save began are still unsaved.
    pub fn finish_save(&mut self, Saved { save, picture_files, not_kept }: Saved) {
        let Work { project, source, on_disk } = save.work;
        self.project.rename(project.name());
        self.project.details_mut().save_path = Some(save.path.clone());
        (self.source, self.on_disk) = (source, on_disk);
        self.history.mark_saved(Some(save.step));
        self.export_settings_changed = self.project.details().export_settings != project.details().export_settings;
        for (file, picture) in picture_files {
            self.note_picture_file(file, &picture);
        }
        self.notice = Some(match not_kept {
            None => Notice::Done(format!("Saved {}", save.path.display())),
            Some(cause) => Notice::Problem(format!("Saved, but not kept among the earlier versions: {cause}")),
        });
    }

    /// All three steps at once, over whatever is at `path`.
    pub fn save(&mut self, path: &Path) -> Result<(), String> {
        let saved = self.begin_save(path)?.overwriting().write(None).map_err(|failure| match failure {
            NotSaved::ChangedOnDisk => format!("{} has changed", path.display()),
            NotSaved::Failed(cause) => cause,
        })?;
        self.finish_save(saved);
        Ok(())
    }
}
