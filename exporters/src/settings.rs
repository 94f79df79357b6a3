//! The export settings that a project is saved with.

use std::path::{Path, PathBuf};

use moorea_engine::unstable::Document;
use serde::{Deserialize, Serialize};

use crate::ExportOptions;

/// What the export dialog last exported with, and the command line starts from. It is saved under `export`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExportSettings {
    /// What to export, and how.
    #[serde(flatten)]
    pub options: ExportOptions,
    /// As typed. A relative one starts from the project's folder.
    #[serde(default)]
    pub folder: String,
}

impl ExportSettings {
    /// Where the packages go, for a project in the folder `base`. `~` is the user's home.
    pub fn destination(&self, base: &Path) -> PathBuf {
        let folder = Path::new(self.folder.trim());
        let in_home = folder.strip_prefix("~").ok().zip(std::env::home_dir());
        in_home.map_or_else(|| base.join(folder), |(rest, home)| home.join(rest))
    }

    /// Takes out the actions and skins that a document no longer has, and names them.
    pub fn forget_missing(&mut self, document: &Document) -> Vec<String> {
        let actions = self.options.actions.extract_if(.., |name| document.root().action_named(name).is_none());
        let skins = self.options.skins.extract_if(.., |name| document.skin(name).is_none());
        actions.map(|name| format!("action {name:?}")).chain(skins.map(|name| format!("skin {name:?}"))).collect()
    }
}
