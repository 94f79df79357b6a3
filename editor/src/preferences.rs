//! What the editor remembers from one run to the next.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use eframe::egui::Context;
use serde::{Deserialize, Serialize};

use crate::task::{self, Task};

const RECENT_FILES_KEPT: usize = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// The folder that holds `ruffle.js`.
    pub ruffle: Option<PathBuf>,
    /// Newest first.
    pub recent_files: Vec<PathBuf>,
    /// The size of text and controls, with 1 as usual.
    pub interface_scale: Option<f32>,
    /// Where the panels are. It is read apart from the rest, so that a layout from another version loses nothing else.
    pub layout: serde_json::Value,
    /// Where these are kept. With none, nothing is remembered.
    #[serde(skip)]
    file: Option<PathBuf>,
}

impl Preferences {
    /// The file in the user's configuration folder.
    pub fn usual_file() -> Option<PathBuf> {
        Some(directories::ProjectDirs::from("", "", "Moorea")?.config_dir().join("preferences.json"))
    }

    /// A file that is missing or damaged gives the defaults: it holds nothing that is anyone's work.
    pub fn load(file: Option<PathBuf>) -> Self {
        let stored = file.as_ref().and_then(|file| serde_json::from_slice(&fs::read(file).ok()?).ok());
        Self { file, ..stored.unwrap_or_default() }
    }

    fn save(&self) -> io::Result<()> {
        let Some((file, folder)) = self.file.as_ref().and_then(|file| Some((file, file.parent()?))) else {
            return Ok(());
        };
        fs::create_dir_all(folder)?;
        let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
        temporary.write_all(&serde_json::to_vec_pretty(self)?)?;
        temporary.persist(file)?;
        Ok(())
    }

    pub fn add_recent_file(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.recent_files.retain(|recent| *recent != path);
        self.recent_files.insert(0, path);
        self.recent_files.truncate(RECENT_FILES_KEPT);
    }
}

/// Writes the preferences on another thread, one version at a time. Dropping it finishes that.
#[derive(Default)]
pub(crate) struct Writer {
    writing: Option<Task<io::Result<()>>>,
    next: Option<Preferences>,
}

impl Writer {
    pub fn write(&mut self, ctx: &Context, preferences: Preferences) {
        match self.writing {
            Some(_) => self.next = Some(preferences),
            None => self.writing = Some(Task::spawn(ctx, move || preferences.save())),
        }
    }

    /// Goes on to the next write if one has ended, and says why that one failed if it did.
    pub fn follow(&mut self, ctx: &Context) -> Option<io::Error> {
        let outcome = task::take_outcome(&mut self.writing)?;
        self.next.take().into_iter().for_each(|next| self.write(ctx, next));
        outcome.ok()?.err()
    }

    pub fn is_busy(&self) -> bool {
        self.writing.is_some()
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.writing.take().into_iter().for_each(Task::wait);
        // The window has closed, so there is nobody to tell of a failure.
        self.next.take().into_iter().for_each(|next| drop(next.save()));
    }
}
