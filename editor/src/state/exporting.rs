//! The export settings that a project remembers, and snapshots of it for exports on other threads.

use std::sync::Arc;

use moorea_engine::Project;
use moorea_engine::unstable::Document;
pub use moorea_exporters::unstable::ExportSettings;
use moorea_exporters::{ExportOptions, Target};

use super::Editor;

/// The project and the options with which to look at its exports. Comparing two is cheap.
#[derive(Clone)]
pub struct ExportSnapshot {
    pub project: Project,
    pub options: ExportOptions,
}

impl PartialEq for ExportSnapshot {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.project.rig(), other.project.rig()) && self.options == other.options
    }
}

impl Editor {
    /// Starts on the frame that the project has chosen as its poster, if any: an intro's first frame is often empty.
    pub fn at_poster(project: Project) -> Self {
        let saved = ExportSettings::read(&project.details().export_settings).ok();
        let mut editor = Self::new(project);
        if let Some(poster) = saved.and_then(|saved| saved.options.poster)
            && let Some(action) = editor.document().root().action_named(&poster.action).map(|action| action.id)
        {
            editor.show_action(action);
            editor.playback.seek(poster.frame);
        }
        editor
    }

    /// The settings of the last export, without actions and skins that have since gone.
    pub fn last_export(&self) -> Option<ExportSettings> {
        let mut settings = ExportSettings::read(&self.project.details().export_settings).ok()?;
        settings.forget_missing(self.whole_document());
        Some(settings).filter(|settings| !settings.folder.trim().is_empty())
    }

    /// What the export dialog starts with.
    pub fn export_settings(&self) -> ExportSettings {
        self.last_export().unwrap_or_else(|| {
            let mut options = ExportOptions::default();
            options.targets = vec![Target::Canvas, Target::WebGl];
            options.skins = self.skins().to_vec();
            ExportSettings { options, folder: format!("{}-export", self.name()) }
        })
    }

    /// Keeps settings with the project, beside any keys that Moorea does not know. It is not an undo step.
    pub fn remember_export(&mut self, settings: &ExportSettings) {
        let Ok(serde_json::Value::Object(mut fields)) = serde_json::to_value(settings) else { return };
        // The Ruffle folder belongs to this machine, not to the project.
        fields.shift_remove("ruffle");
        let saved = &mut self.project.details_mut().export_settings;
        let mut merged = saved.as_object().cloned().unwrap_or_default();
        merged.extend(fields);
        self.export_settings_changed |= saved.as_object() != Some(&merged);
        *saved = merged.into();
    }

    /// The remembered settings name actions and skins by text, so they follow whatever has been renamed since `before`.
    pub(super) fn follow_renames(&mut self, before: &Document) {
        if self.project.details().export_settings.is_null() {
            return;
        }
        let now = self.whole_document();
        let renames = [("actions", renamed_actions(before, now)), ("skins", renamed_skins(before, now))];
        let poster = self.project.details().export_settings["poster"]["action"].as_str();
        if let Some((_, new)) = renames[0].1.iter().find(|(old, _)| poster == Some(old)) {
            self.project.details_mut().export_settings["poster"]["action"] = new.as_str().into();
        }
        for (list, renames) in renames.iter().filter(|(_, renames)| !renames.is_empty()) {
            let names = self.project.details_mut().export_settings.get_mut(list).and_then(|names| names.as_array_mut());
            for name in names.into_iter().flatten() {
                if let Some((_, new)) = renames.iter().find(|(old, _)| name.as_str() == Some(old)) {
                    *name = new.as_str().into();
                }
            }
        }
    }

    /// Every action, in the viewport's skins, at the export's scale and on its background.
    pub fn export_snapshot(&self) -> Result<ExportSnapshot, String> {
        let mut options = self.export_settings().options;
        options.actions.clear();
        options.skins = self.skins().iter().filter(|name| self.document().skin(name).is_some()).cloned().collect();
        options.ruffle.clone_from(&self.ruffle);
        Ok(ExportSnapshot { project: self.project()?, options })
    }
}

/// Old and new names, of the scene's actions. `before` may have a symbol in the scene's place.
fn renamed_actions(before: &Document, now: &Document) -> Vec<(String, String)> {
    let old = |id| before.symbols().find_map(|(_, symbol)| symbol.action(id));
    let names = now.root().actions.iter().filter_map(|action| Some((&old(action.id)?.name, &action.name)));
    names.filter(|(old, new)| old != new).map(|(old, new)| (old.clone(), new.clone())).collect()
}

/// Old and new names. A skin has no id, and is known by its place.
fn renamed_skins(before: &Document, now: &Document) -> Vec<(String, String)> {
    let names = before.skins.iter().zip(&now.skins).map(|(old, new)| (&old.name, &new.name));
    let renamed = names.filter(|(old, new)| now.skin(old).is_none() && before.skin(new).is_none());
    renamed.map(|(old, new)| (old.clone(), new.clone())).collect()
}
