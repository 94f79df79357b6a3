//! Asks for targets and a folder, and exports on another thread.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, Label, ScrollArea, Ui};
use moorea_exporters::{ExportOptions, Target};

use super::browser::expand_home;
use super::chooser::{Chooser, PathKind, PathRequest};
use super::frame::{Outcome, buttons, confirm_button, confirm_or_cancel, dialog};
use crate::state::Editor;
use crate::task::Task;
use crate::theme::{color, icon, size};
use crate::widgets;

const USUAL_TARGETS: [Target; 2] = [Target::Canvas, Target::WebGl];

/// The warnings of an export that worked, or why it did not.
type Exported = Result<Vec<String>, String>;

pub struct ExportDialog {
    targets: Vec<(Target, bool)>,
    /// What a relative `folder` starts from.
    base: PathBuf,
    folder: String,
    system_dialogs: bool,
    step: Step,
}

enum Step {
    Asking { failure: Option<String> },
    Browsing(Box<Chooser>),
    Running(Task<Exported>),
    Finished { warnings: Vec<String> },
}

impl ExportDialog {
    pub fn new(editor: &Editor, base: &Path, system_dialogs: bool) -> Self {
        Self {
            targets: Target::ALL.iter().map(|&target| (target, USUAL_TARGETS.contains(&target))).collect(),
            base: base.to_owned(),
            folder: base.join(format!("{}-export", editor.name())).display().to_string(),
            system_dialogs,
            step: Step::Asking { failure: None },
        }
    }

    pub fn show(&mut self, ctx: &Context, editor: &Editor) -> Outcome<()> {
        match &mut self.step {
            Step::Asking { failure } => {
                let failure = failure.clone();
                return dialog(ctx, "Export packages", |ui| self.form(ui, editor, failure));
            }
            Step::Finished { warnings } => {
                let warnings = warnings.clone();
                return dialog(ctx, "Export finished", |ui| summary(ui, &self.destination(), &warnings));
            }
            Step::Browsing(chooser) => {
                let outcome = chooser.show(ctx);
                if let Outcome::Done(paths) = &outcome {
                    self.folder = paths.iter().map(|path| path.display().to_string()).collect();
                }
                if outcome != Outcome::Pending {
                    self.go_to(ctx, Step::Asking { failure: None });
                }
            }
            Step::Running(task) => {
                dialog(ctx, "Exporting", |ui| Outcome::Done(ui.horizontal(|ui| (ui.spinner(), ui.label("Writing…")))));
                match task.poll().map(|ended| ended.unwrap_or_else(|_| Err("The exporter crashed".to_owned()))) {
                    Some(Ok(warnings)) => self.go_to(ctx, Step::Finished { warnings }),
                    Some(Err(cause)) => self.go_to(ctx, Step::Asking { failure: Some(cause) }),
                    None => {}
                }
            }
        }
        Outcome::Pending
    }

    fn go_to(&mut self, ctx: &Context, step: Step) {
        self.step = step;
        ctx.request_repaint();
    }

    fn destination(&self) -> PathBuf {
        self.base.join(expand_home(self.folder.trim()))
    }

    fn form(&mut self, ui: &mut Ui, editor: &Editor, failure: Option<String>) -> Outcome<()> {
        widgets::property(ui, "Targets", |ui| {
            for (target, wanted) in &mut self.targets {
                ui.checkbox(wanted, target.name());
            }
        });
        widgets::property(ui, "Folder", |ui| {
            widgets::right_aligned(ui, |ui| {
                if widgets::icon_button(ui, icon::FOLDER_OPEN, "Browse", false).on_hover_text("Browse").clicked() {
                    self.browse(ui.ctx());
                }
                widgets::text_field(ui, "Export folder", &mut self.folder);
            });
        });
        ui.weak("Each target gets a folder of its own inside that one.");
        if let Some(failure) = failure {
            ui.colored_label(color::ERROR, failure);
        }
        let ready = !self.folder.trim().is_empty() && self.targets.iter().any(|&(_, wanted)| wanted);
        match confirm_or_cancel(ui, "Export", ready) {
            Outcome::Done(()) => {
                self.start(ui.ctx(), editor);
                Outcome::Pending
            }
            other => other,
        }
    }

    fn browse(&mut self, ctx: &Context) {
        let request = PathRequest {
            title: "Choose a folder",
            verb: "Choose",
            kind: PathKind::Folder,
            extensions: &[],
            folder: self.base.clone(),
            suggested_name: String::new(),
        };
        self.go_to(ctx, Step::Browsing(Box::new(Chooser::new(ctx, request, self.system_dialogs))));
    }

    fn start(&mut self, ctx: &Context, editor: &Editor) {
        let targets: Vec<_> = self.targets.iter().filter(|(_, wanted)| *wanted).map(|&(target, _)| target).collect();
        let (project, skins, folder) = (editor.project(), editor.skins().to_vec(), self.destination());
        let task = Task::spawn(ctx, move || {
            let mut options = ExportOptions::default();
            options.targets = targets;
            options.skins = skins;
            let report = moorea_exporters::export(&project?, &options, &folder).map_err(|error| error.to_string())?;
            Ok(report.warnings().collect())
        });
        self.go_to(ctx, Step::Running(task));
    }
}

fn summary(ui: &mut Ui, folder: &Path, warnings: &[String]) -> Outcome<()> {
    ui.add(Label::new(format!("The packages are in {}", folder.display())).selectable(true));
    ui.weak("Open a package's index.html to play it.");
    ScrollArea::vertical().max_height(8.0 * size::ROW).show(ui, |ui| {
        for warning in warnings {
            ui.colored_label(color::WARNING, warning);
        }
    });
    if buttons(ui, |ui| confirm_button(ui, "Done", true)) { Outcome::Done(()) } else { Outcome::Pending }
}
