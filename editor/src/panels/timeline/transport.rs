//! The timeline's toolbar.

use eframe::egui::Ui;
use moorea_engine::unstable::limits;

use crate::command::Command;
use crate::state::Editor;
use crate::theme::{color, icon, size};
use crate::widgets::{self, NumberField};

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    use Command::{FirstFrame, KeySelection, LastFrame, Loop, NextFrame, PlayPause, PreviousFrame};
    widgets::toolbar(ui, |ui| {
        for command in [FirstFrame, PreviousFrame, PlayPause, NextFrame, LastFrame, Loop] {
            command.button(ui, editor);
        }
        let Some((length, speed)) = editor.action().map(|action| (action.length, action.speed)) else { return };
        widgets::divider(ui);
        let frame = NumberField::new("Frame", editor.playback.frame().into()).whole().per_point(0.2);
        if let Some(change) = frame.range(0.0..=limits::FRAMES.into()).width(48.0).show(ui) {
            editor.playback.seek(change.value as u32);
        }
        ui.add_space(size::GAP_SMALL);
        ui.weak(format!("of {length}"));
        widgets::divider(ui);
        KeySelection.labelled_button(ui, editor);
        widgets::right_aligned(ui, |ui| {
            ui.add_space(size::GAP_SMALL);
            ui.weak(format!("{:.2} s", f64::from(length) / (editor.document().fps() * speed)));
            widgets::divider(ui);
            ui.label("Auto-key").on_hover_text("In Animate, every change to a layer sets a key at the playhead");
            ui.add_space(2.0);
            ui.label(icon::RECORD.text().color(color::RECORDING));
        });
    });
}
