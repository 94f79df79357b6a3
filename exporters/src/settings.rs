//! The export settings that a project is saved with.

use std::path::{Component, Path, PathBuf};

use moorea_engine::unstable::Document;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{ExportOptions, Poster};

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
    /// Reads saved settings as the rest of a project is read: `null` is absent, and numbers and flags may be text.
    pub fn read(saved: &Value) -> Result<Self, serde_json::Error> {
        let mut saved = saved.clone();
        if let Some(fields) = saved.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
            fields.iter_mut().for_each(|(key, value)| mend(key, value));
        }
        Self::deserialize(saved)
    }

    /// Where the packages go, for a project in the folder `base`. `~` is the user's home.
    pub fn destination(&self, base: &Path) -> PathBuf {
        let folder = PathBuf::from(self.folder.trim().replace('\\', "/"));
        let in_home = folder.strip_prefix("~").ok().zip(std::env::home_dir());
        in_home.map_or_else(|| base.join(&folder), |(rest, home)| home.join(rest))
    }

    /// Whether the destination and each package's folder lie inside one of `roots`, once links are followed.
    pub fn stays_inside(&self, base: &Path, roots: &[&Path]) -> bool {
        let roots: Vec<_> = roots.iter().copied().filter_map(real_path).collect();
        let is_inside = |path: &Path| real_path(path).is_some_and(|path| roots.iter().any(|it| path.starts_with(it)));
        let folder = self.destination(base);
        is_inside(&folder) && self.options.targets.iter().all(|target| is_inside(&folder.join(target.name())))
    }

    /// Takes out the actions, skins and poster that a document no longer has, and names them.
    pub fn forget_missing(&mut self, document: &Document) -> Vec<String> {
        let actions = self.options.actions.extract_if(.., |name| document.root().action_named(name).is_none());
        let skins = self.options.skins.extract_if(.., |name| document.skin(name).is_none());
        let mut gone: Vec<_> =
            actions.map(|name| format!("action {name:?}")).chain(skins.map(|name| format!("skin {name:?}"))).collect();
        let exists =
            |poster: &Poster| document.root().action_named(&poster.action).is_some_and(|it| poster.frame <= it.length);
        let poster = self.options.poster.take_if(|poster| !exists(poster));
        gone.extend(poster.map(|Poster { action, frame }| format!("a poster at frame {frame} of {action:?}")));
        gone
    }
}

/// Gives a field the type that its key has. What cannot have it stays, to be refused.
fn mend(key: &str, value: &mut Value) {
    let from_text = |value: &mut Value| {
        if let Some(read) = value.as_str().and_then(|text| text.to_lowercase().parse::<Value>().ok()) {
            *value = read;
        }
    };
    let to_text = |value: &mut Value| {
        if value.is_number() {
            *value = value.to_string().into();
        }
    };
    match key {
        "scale" | "fps" | "frame" => from_text(value),
        "background" => value.as_array_mut().into_iter().flatten().for_each(from_text),
        "transparent" | "tahiti_script" | "palette" | "single_file" | "fit" | "camera" => {
            from_text(value);
            if let Some(number) = value.as_f64() {
                *value = (number != 0.0).into();
            }
        }
        "actions" | "skins" => value.as_array_mut().into_iter().flatten().for_each(to_text),
        "folder" | "action" => to_text(value),
        "poster" => value.as_object_mut().into_iter().flatten().for_each(|(key, value)| mend(key, value)),
        _ => {}
    }
}

/// Where a path leads, though its end may not exist yet. A broken link leads nowhere, and nor does `..` after a
/// missing folder, which writing would create on the way.
fn real_path(path: &Path) -> Option<PathBuf> {
    let mut real = PathBuf::new();
    for step in std::env::current_dir().unwrap_or_default().join(path).components() {
        real.push(step);
        if step == Component::ParentDir || (real.has_root() && real.symlink_metadata().is_ok()) {
            real = real.canonicalize().ok()?;
        }
    }
    Some(real).filter(|real| real.has_root())
}
