//! What the window must ask the disk before it can show a dialog. Another thread asks, since a disk may hang.

use std::path::{Path, PathBuf};

use moorea_engine::unstable::{portable_name, unique_name};

use super::App;
use crate::state::Editor;

impl App {
    /// Finds where choosers start: beside this project, or the last one, or where Moorea was started. `look` may
    /// ask more about that folder, and `then` goes on with the answer.
    pub(super) fn look_in_current_folder<T: Send + 'static>(
        &mut self,
        look: impl FnOnce(PathBuf) -> T + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let own = self.editor().and_then(Editor::folder).map(Path::to_owned);
        let recent_files = self.preferences.recent_files.clone();
        let find = move || {
            let recent = || recent_files.iter().filter_map(|file| file.parent()).find(|folder| folder.is_dir());
            own.or_else(|| recent().map(Path::to_owned)).or_else(|| std::env::current_dir().ok()).unwrap_or_default()
        };
        self.start_watched_job("Looking for the folder", |_| look(find()), then);
    }

    /// Goes on with the first of `paths` that is a folder.
    pub(super) fn look_for_folder(
        &mut self,
        paths: Vec<PathBuf>,
        then: impl FnOnce(&mut Self, Option<PathBuf>) + Send + 'static,
    ) {
        self.start_watched_job("Looking at the files", |_| paths.into_iter().find(|path| path.is_dir()), then);
    }

    /// Goes on with whether there is such a file.
    pub(super) fn look_for_file(&mut self, path: PathBuf, then: impl FnOnce(&mut Self, bool) + Send + 'static) {
        self.start_watched_job("Looking in the folder", move |_| path.is_file(), then);
    }
}

/// The name that Save as offers: the project's own file, or one that nothing in its folder has.
pub(super) fn suggested_file_name(editor: &Editor) -> impl FnOnce() -> String + use<> {
    let own = editor.path().and_then(Path::file_name).map(|own| own.to_string_lossy().into_owned());
    let (name, folder) = (portable_name(editor.name()), editor.folder().map(Path::to_owned));
    move || {
        let is_taken = |name: &str| folder.as_ref().is_some_and(|folder| folder.join(format!("{name}.json")).exists());
        own.unwrap_or_else(|| format!("{}.json", unique_name(&name, is_taken)))
    }
}
