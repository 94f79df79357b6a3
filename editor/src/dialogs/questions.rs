//! Small dialogs: a message, unsaved work, a choice from a list.

use eframe::egui::{Context, Label, ScrollArea};

use super::frame::{Outcome, buttons, confirm_button, confirm_or_cancel, dialog};
use crate::command::Command;
use crate::theme::{Icon, color, icon, size};
use crate::widgets::{self, Row};

/// Errors or warnings that the user should read before going on.
pub struct Message {
    title: String,
    lines: Vec<String>,
    is_error: bool,
    remedy: Option<Command>,
}

impl Message {
    pub fn error(title: impl Into<String>, cause: impl ToString) -> Self {
        Self { title: title.into(), lines: vec![cause.to_string()], is_error: true, remedy: None }
    }

    pub fn warnings(title: impl Into<String>, lines: Vec<String>) -> Self {
        Self { title: title.into(), lines, is_error: false, remedy: None }
    }

    /// With a button for a command that may put things right.
    pub fn offering(self, remedy: Option<Command>) -> Self {
        Self { remedy, ..self }
    }

    /// Ends with the command that was chosen, if one was.
    pub fn show(&self, ctx: &Context) -> Outcome<Option<Command>> {
        let (mark, tint) =
            if self.is_error { (icon::WARNING_CIRCLE, color::ERROR) } else { (icon::WARNING, color::WARNING) };
        dialog(ctx, &self.title, |ui| {
            ScrollArea::vertical().max_height(280.0).auto_shrink([false, true]).show(ui, |ui| {
                for line in &self.lines {
                    ui.horizontal_top(|ui| {
                        ui.label(mark.text().color(tint));
                        ui.add(Label::new(line).wrap().selectable(true));
                    });
                }
            });
            buttons(ui, |ui| {
                let is_read = confirm_button(ui, "OK", true);
                let chosen = self.remedy.filter(|remedy| ui.add(widgets::secondary_button(remedy.label())).clicked());
                if is_read || chosen.is_some() { Outcome::Done(chosen) } else { Outcome::Pending }
            })
        })
    }
}

/// What to do with unsaved work.
pub enum Unsaved {
    Save,
    Discard,
}

pub fn ask_about_unsaved(ctx: &Context, project_name: &str) -> Outcome<Unsaved> {
    dialog(ctx, "Save your changes?", |ui| {
        ui.label(format!("The changes to {project_name} will be lost if you do not save them."));
        buttons(ui, |ui| {
            let save = confirm_button(ui, "Save", true);
            if ui.add(widgets::secondary_button("Cancel")).clicked() {
                Outcome::Cancelled
            } else if ui.add(widgets::secondary_button("Don't save")).clicked() {
                Outcome::Done(Unsaved::Discard)
            } else if save {
                Outcome::Done(Unsaved::Save)
            } else {
                Outcome::Pending
            }
        })
    })
}

/// Asks for one of several names.
pub struct Choice {
    pub title: &'static str,
    pub question: String,
    pub icon: Icon,
    pub names: Vec<String>,
    pub chosen: usize,
}

impl Choice {
    pub fn show(&mut self, ctx: &Context) -> Outcome<String> {
        dialog(ctx, self.title, |ui| {
            ui.label(&self.question);
            let mut double_clicked = false;
            ScrollArea::vertical().max_height(10.0 * size::ROW).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, name) in self.names.iter().enumerate() {
                    let row = Row::new(name).icon(self.icon).selected(index == self.chosen).show(ui).response;
                    if row.clicked() {
                        self.chosen = index;
                    }
                    double_clicked |= row.double_clicked();
                }
            });
            let outcome = confirm_or_cancel(ui, "Open", true);
            let outcome = if double_clicked { Outcome::Done(()) } else { outcome };
            outcome.map(|()| self.names.get(self.chosen).cloned().unwrap_or_default())
        })
    }
}
