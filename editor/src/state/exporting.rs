//! The export settings that a project remembers, and snapshots of it for exports on other threads.

use std::sync::Arc;

use moorea_engine::Project;
pub use moorea_exporters::unstable::ExportSettings;
use moorea_exporters::{ExportOptions, Target};
use serde::Deserialize;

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
    /// The settings of the last export, without actions and skins that have since gone.
    pub fn last_export(&self) -> Option<ExportSettings> {
        let mut settings = ExportSettings::deserialize(&self.project.details().export_settings).ok()?;
        settings.forget_missing(self.document());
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

    /// Every action, in the viewport's skins, at the export's scale and on its background.
    pub fn export_snapshot(&self) -> Result<ExportSnapshot, String> {
        let mut options = self.export_settings().options;
        options.actions.clear();
        options.skins = self.skins().iter().filter(|name| self.document().skin(name).is_some()).cloned().collect();
        options.ruffle.clone_from(&self.ruffle);
        Ok(ExportSnapshot { project: self.project()?, options })
    }
}
