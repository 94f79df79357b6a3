//! Making a symbol, and importing another project as one.

use std::path::Path;

use moorea_engine::Project;
use moorea_engine::unstable::{Document, psd};

use super::prompts::Prompt;
use super::{App, photoshop};
use crate::dialogs::{Message, has_extension};
use crate::edit::{Progress, symbols};

impl App {
    /// Every frame is compared, which takes a while in a large project.
    pub(super) fn begin_making_symbol(&mut self) {
        let Some(chosen) = self.editor().map(|editor| editor.selection.layers().to_vec()) else { return };
        let edit = move |document: &mut Document, progress: &Progress| symbols::make(document, &chosen, progress);
        self.start_slow_edit("Making the symbol", edit, |editor, edited| {
            editor.make_symbol(|document| edited.apply(document));
        });
    }

    pub(super) fn begin_symbol_import(&mut self, path: &Path) {
        let (title, path) = (photoshop::reading(path), path.to_owned());
        let read = move |progress: &Progress| match has_extension(&path, psd::EXTENSIONS) {
            true => photoshop::open(&path, progress),
            false => Project::open(path).map_err(|error| error.to_string()),
        };
        self.start_watched_job(title, read, Self::finish_symbol_import);
    }

    fn finish_symbol_import(&mut self, read: Result<Project, String>) {
        let project = match read {
            Ok(project) => project,
            Err(cause) => return self.show_error("The file could not be imported", cause),
        };
        let Some(editor) = self.editor_mut() else { return };
        editor.import_symbol(project.document(), project.name());
        let mut warnings = project.warnings().to_vec();
        let armatures = project.details().armatures.len();
        if armatures > 1 {
            let name = project.name();
            warnings.push(format!("of the file's {armatures} armatures, \"{name}\" was imported, with those it nests"));
        }
        if !warnings.is_empty() {
            self.prompts.push(Prompt::Message(Message::warnings("Imported with warnings", warnings)));
        }
    }
}
