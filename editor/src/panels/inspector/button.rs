//! The label, link and states of the selected button.

use eframe::egui::{Id, Ui};
use moorea_engine::unstable::{Button, Layer, LayerId};

use crate::command::Command;
use crate::edit::buttons::{self, State};
use crate::state::Editor;
use crate::theme::{color, icon, size};
use crate::widgets;

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, layer: &Layer) {
    let id = layer.id;
    match &layer.button {
        Some(button) => widgets::section(ui, "Button", |ui| {
            label(ui, editor, id, button);
            link(ui, editor, id, button);
            widgets::property(ui, "Hover", |ui| state(ui, editor, id, button, State::Hover));
            widgets::property(ui, "Pressed", |ui| state(ui, editor, id, button, State::Pressed));
            ui.horizontal_wrapped(|ui| {
                Command::TryButtonsTool.labelled_button(ui, editor);
                Command::RemoveButton.button(ui, editor);
            });
        }),
        None if buttons::has_hit_area(layer) => widgets::section(ui, "Button", |ui| {
            widgets::property(ui, "", |ui| Command::MakeButton.labelled_button(ui, editor));
        }),
        None => {}
    }
}

fn label(ui: &mut Ui, editor: &mut Editor, id: LayerId, button: &Button) {
    let field = |ui: &mut Ui| widgets::line_field(ui, "Button label", Id::unique((id, "label")), &button.label);
    if let Some(label) = widgets::property(ui, "Label", field) {
        editor.edit("Change button label", |document| buttons::change(document, id, |button| button.label = label));
    }
}

fn link(ui: &mut Ui, editor: &mut Editor, id: LayerId, button: &Button) {
    let current = button.link.as_ref().map_or("", |link| link.as_str());
    let field = |ui: &mut Ui| widgets::line_field(ui, "Button link", Id::unique((id, "link")), current);
    if let Some(text) = widgets::property(ui, "Link", field) {
        editor.try_edit("Change button link", |document| buttons::set_link(document, id, &text));
    }
    if current.starts_with("www.") {
        ui.colored_label(color::WARNING, "Without https:// in front, this is a file beside the page.");
    }
}

fn state(ui: &mut Ui, editor: &mut Editor, id: LayerId, button: &Button, state: State) {
    let (name, symbol) = (state.name(), editor.document().root().clone());
    let none = if state == State::Pressed && button.hover.is_some() { "As hover" } else { "No change" };
    let room = (ui.available_width() - size::ROW - ui.spacing().item_spacing.x).max(size::CONTROL);
    let list = ui.allocate_ui_with_layout([room, size::CONTROL].into(), *ui.layout(), |ui| {
        super::instance::choose_action(ui, &format!("Button {name} action"), &symbol, state.of(button), none)
    });
    if let Some(chosen) = list.inner {
        editor.edit(&format!("Change {name} action"), |document| buttons::set_state(document, id, state, chosen));
    }
    if let Some(action) = state.of(button).and_then(|action| symbol.action_named(action)) {
        let open = widgets::icon_button(ui, icon::PENCIL_SIMPLE, &format!("Edit {name} action"), false);
        if open.on_hover_text("Open this action, to key it").clicked() {
            editor.show_action(action.id);
            editor.playback.seek(action.length);
        }
    } else {
        let new = widgets::icon_button(ui, icon::PLUS, &format!("New {name} action"), false);
        if new.on_hover_text("New action: add a short one that plays once, and open it to key it").clicked() {
            editor.add_button_state(id, state);
        }
    }
}
