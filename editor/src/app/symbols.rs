//! Importing another project as a symbol.

use std::path::Path;

use moorea_engine::Project;

use super::App;
use super::prompts::Prompt;
use crate::dialogs::{Message, SymbolImport};

impl App {
    pub(super) fn begin_symbol_import(&mut self, path: &Path) {
        self.prompts.push(Prompt::SymbolImport(SymbolImport::start(&self.ctx, path.to_owned())));
    }

    pub(super) fn finish_symbol_import(&mut self, read: Result<Project, String>) {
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
