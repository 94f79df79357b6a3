//! The wait while another project is read, to become a symbol.

use std::path::PathBuf;

use eframe::egui::Context;
use moorea_engine::Project;

use super::frame::{Outcome, buttons, dialog};
use crate::task::Task;
use crate::widgets;

pub struct SymbolImport {
    file: String,
    reading: Task<Result<Project, String>>,
}

impl SymbolImport {
    pub fn start(ctx: &Context, path: PathBuf) -> Self {
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { file, reading: Task::spawn(ctx, move || Project::open(path).map_err(|error| error.to_string())) }
    }

    pub fn show(&self, ctx: &Context) -> Outcome<Result<Project, String>> {
        if let Some(ended) = self.reading.poll() {
            return Outcome::Done(ended.unwrap_or_else(|_| Err(format!("reading {} crashed", self.file))));
        }
        dialog(ctx, "Import as symbol", |ui| {
            ui.label(format!("Reading {}…", self.file));
            let is_cancelled = buttons(ui, |ui| ui.add(widgets::secondary_button("Cancel")).clicked());
            if is_cancelled { Outcome::Cancelled } else { Outcome::Pending }
        })
    }
}
