//! What is wrong with the project. A click selects what the problem is about.

use eframe::egui::Ui;

use crate::command::Command;
use crate::state::{Editor, Place};
use crate::theme::icon;
use crate::widgets::{self, Row};

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    if editor.has_missing_pictures() {
        widgets::toolbar(ui, |ui| Command::RelinkImages.labelled_button(ui, editor));
    }
    let problems = editor.problems();
    if problems.is_empty() {
        return widgets::empty_note(ui, "Nothing is wrong.");
    }
    let mut chosen = None;
    widgets::list(ui, problems.len(), None, |ui, index| {
        let Some(problem) = problems.get(index) else { return };
        let note = match problem.place {
            Place::Project => "",
            Place::Layer(_) => "layer",
            Place::Image(_) => "image",
            Place::Action(_) => "action",
            Place::Key { .. } => "keys",
        };
        let row = Row::new(&problem.text).icon(icon::WARNING).note(note).show(ui).response;
        if row.on_hover_text(&problem.text).clicked() {
            chosen = Some(problem.clone());
        }
    });
    if let Some(problem) = chosen {
        editor.go_to_problem(problem);
    }
}
