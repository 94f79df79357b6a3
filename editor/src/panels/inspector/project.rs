//! The stage and the current action.

use eframe::egui::{Id, Ui};
use moorea_engine::unstable::{Action, Stage, limits};

use super::shared_width;
use crate::edit::actions;
use crate::state::Editor;
use crate::widgets::{self, NumberField};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    widgets::section(ui, "Stage", |ui| {
        widgets::property(ui, "Size", |ui| stage_size(ui, editor));
        widgets::property(ui, "Frame rate", |ui| frame_rate(ui, editor));
        widgets::property(ui, "Background", |ui| background(ui, editor));
    });
    if let Some(current) = editor.action().cloned() {
        widgets::section(ui, "Action", |ui| action(ui, editor, &current));
    }
}

fn stage_size(ui: &mut Ui, editor: &mut Editor) {
    let field_width = shared_width(ui, 2);
    let Stage { width, height, .. } = editor.document().stage;
    let mut side = |name, letter, pixels: u32, other_side: u32| {
        let longest = limits::SIDE.min(limits::AREA / other_side.max(1));
        NumberField::new(name, pixels.into())
            .prefix(letter)
            .whole()
            .range(1.0..=longest.into())
            .width(field_width)
            .show(ui)
    };
    if let Some(change) = side("Stage width", "W", width, height) {
        editor.edit_or_drag("Resize stage", change.dragging, |document| document.stage.width = change.value as u32);
    }
    if let Some(change) = side("Stage height", "H", height, width) {
        editor.edit_or_drag("Resize stage", change.dragging, |document| document.stage.height = change.value as u32);
    }
}

fn frame_rate(ui: &mut Ui, editor: &mut Editor) {
    let field = NumberField::new("Frame rate", editor.document().fps()).unit(" fps").per_point(0.25);
    if let Some(change) = field.range(1.0..=240.0).show(ui) {
        let fps = if change.dragging { change.value.round() } else { change.value };
        editor.edit_or_drag("Change frame rate", change.dragging, |document| document.root_mut().fps = fps);
    }
}

fn background(ui: &mut Ui, editor: &mut Editor) {
    let current = editor.document().stage.background;
    let mut filled = current.is_some();
    let mut rgb = current.unwrap_or([255; 3]);
    ui.checkbox(&mut filled, "").accessible_name("Fill the background");
    if filled {
        ui.spacing_mut().interact_size.x = ui.available_width();
        ui.color_edit_button_srgb(&mut rgb).accessible_name("Background colour");
    } else {
        ui.weak("Transparent");
    }
    let chosen = filled.then_some(rgb);
    if chosen != current {
        let dragging = ui.input(|input| input.pointer.any_down());
        editor.edit_or_drag("Change background", dragging, |document| document.stage.background = chosen);
    }
}

fn action(ui: &mut Ui, editor: &mut Editor, current: &Action) {
    let id = current.id;
    let name_field = |ui: &mut Ui| widgets::name_field(ui, "Action name", Id::unique(id), &current.name);
    if let Some(name) = widgets::property(ui, "Name", name_field) {
        editor.edit("Rename action", |document| actions::rename(document, id, &name));
    }
    let length = NumberField::new("Action length", current.length.into()).unit(" frames").whole().per_point(0.25);
    if let Some(change) = widgets::property(ui, "Length", |ui| length.range(1.0..=limits::FRAMES.into()).show(ui)) {
        editor.edit_or_drag("Change action length", change.dragging, |document| {
            actions::change(document, id, |action| action.length = change.value as u32);
        });
    }
    let mut loops = current.plays == 0;
    if widgets::property(ui, "Loops", |ui| ui.checkbox(&mut loops, "").accessible_name("Action loops").changed()) {
        let plays = u32::from(!loops);
        editor.edit("Change looping", |document| actions::change(document, id, |action| action.plays = plays));
    }
}
