//! The toolbar over the timeline and the curves.

use eframe::egui::{Button, Popup, Ui};
use moorea_engine::unstable::limits;

use super::ease_picker;
use crate::command::Command;
use crate::edit::actions;
use crate::state::Editor;
use crate::theme::size;
use crate::widgets::{self, NumberField};

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    use Command::{
        FirstFrame, KeySelection, LastFrame, Loop, NextFrame, NextKey, PlayPause, PreviousFrame, PreviousKey,
    };
    widgets::toolbar(ui, |ui| {
        for command in [FirstFrame, PreviousKey, PreviousFrame, PlayPause, NextFrame, NextKey, LastFrame, Loop] {
            command.button(ui, editor);
        }
        if editor.is_in_sequence() {
            Command::PlaySequence.button(ui, editor);
        }
        let Some((length, speed)) = editor.action().map(|action| (action.length, action.speed)) else { return };
        playback_speed(ui, editor);
        widgets::divider(ui);
        let frame = NumberField::new("Frame", editor.playback.frame().into()).whole().per_point(0.2);
        if let Some(change) = frame.range(0.0..=limits::FRAMES.into()).width(48.0).show(ui) {
            editor.playback.seek(change.value as u32);
        }
        ui.add_space(size::GAP_SMALL);
        ui.weak("of");
        ui.add_space(size::GAP_SMALL);
        length_field(ui, editor);
        widgets::divider(ui);
        Command::AutoKey.labelled_button(ui, editor);
        KeySelection.labelled_button(ui, editor);
        Command::AddEvent.button(ui, editor);
        ease_picker::button(ui, editor);
        widgets::right_aligned(ui, |ui| {
            Command::FitTime.button(ui, editor);
            ui.add_space(size::GAP_SMALL);
            ui.weak(format!("{:.2} s", f64::from(length) / (editor.document().fps() * speed)));
        });
    });
}

fn playback_speed(ui: &mut Ui, editor: &mut Editor) {
    let button = Button::new(format!("{}×", editor.playback.speed)).frame_when_inactive(false);
    let button = ui.add_sized([48.0, size::CONTROL], button).accessible_name("Playback speed");
    Popup::menu(&button.on_hover_text("Playback speed, in the editor alone")).show(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for speed in [0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0] {
            ui.selectable_value(&mut editor.playback.speed, speed, format!("{speed}×"));
        }
    });
}

fn length_field(ui: &mut Ui, editor: &mut Editor) {
    let Some((id, length)) = editor.action().map(|action| (action.id, action.length)) else { return };
    let field = NumberField::new("Length in frames", length.into()).whole().per_point(0.2);
    if let Some(change) = field.range(1.0..=limits::FRAMES.into()).width(48.0).show(ui) {
        editor.edit_or_drag("Change action length", change.dragging, |document| {
            actions::change(document, id, |action| action.length = change.value as u32);
        });
    }
}
