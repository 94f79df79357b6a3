//! The list of actions.

use eframe::egui::Ui;

use crate::command::Command;
use crate::state::Editor;
use crate::theme::icon;
use crate::widgets::{self, Row};

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    widgets::toolbar(ui, |ui| {
        Command::NewAction.labelled_button(ui, editor);
        widgets::right_aligned(ui, |ui| Command::DeleteAction.button(ui, editor));
    });
    let actions = editor.document().root().actions.clone();
    if actions.is_empty() {
        return widgets::empty_note(ui, "An action is one animation, such as a walk or a jump.");
    }
    let current = editor.action().map(|action| action.id);
    widgets::list(ui, actions.len(), None, |ui, index| {
        let Some(action) = actions.get(index) else { return };
        let length = action.length.to_string();
        let row = Row::new(&action.name)
            .accessible_name(format!("Action {}", action.name))
            .icon(icon::FILM_STRIP)
            .note(&length)
            .selected(current == Some(action.id));
        if row.show(ui).response.clicked() {
            editor.show_action(action.id);
        }
    });
}
