//! The stage's size, frame rate and colour.

use eframe::egui::{Id, Ui};
use moorea_engine::unstable::{Stage, colour_text, limits, parse_colour};

use crate::edit::stage;
use crate::state::{Editor, Notice};
use crate::theme::size;
use crate::widgets::{self, NumberField};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    widgets::section(ui, "Stage", |ui| {
        widgets::property(ui, "Size", |ui| stage_size(ui, editor));
        widgets::property(ui, "Background", |ui| background(ui, editor));
        widgets::property(ui, "Frame rate", |ui| frame_rate(ui, editor));
        widgets::property(ui, "", |ui| {
            let hint = "On: a new frame rate moves the keys, so that actions take as long as before.\n\
                        Off: the keys stay on their frames, and actions play faster or slower.";
            ui.checkbox(&mut editor.view.retime_keys, "Retime keys").on_hover_text(hint);
        });
    });
}

fn stage_size(ui: &mut Ui, editor: &mut Editor) {
    let field_width = widgets::shared_width(ui, 2);
    let Stage { width, height, .. } = editor.document().stage;
    let mut side = |name, letter, pixels: u32, other_side: u32| {
        let longest = limits::SIDE.min(limits::AREA / other_side.max(1));
        let field = NumberField::new(name, pixels.into()).prefix(letter).whole();
        field.range(1.0..=longest.into()).width(field_width).show(ui)
    };
    if let Some(change) = side("Stage width", "W", width, height) {
        editor.edit_or_drag("Resize stage", change.dragging, |document| document.stage.width = change.value as u32);
    }
    if let Some(change) = side("Stage height", "H", height, width) {
        editor.edit_or_drag("Resize stage", change.dragging, |document| document.stage.height = change.value as u32);
    }
}

pub(super) fn frame_rate(ui: &mut Ui, editor: &mut Editor) {
    let field = NumberField::new("Frame rate", editor.document().fps()).unit(" fps").per_point(0.25);
    let Some(change) = field.range(1.0..=240.0).show(ui) else { return };
    let fps = if change.dragging { change.value.round() } else { change.value };
    let (retime, mut outcome) = (editor.view.retime_keys, Ok(()));
    editor.edit_or_drag("Change frame rate", change.dragging, |document| {
        outcome = stage::set_frame_rate(document, fps, retime);
    });
    editor.notice = outcome.err().map(Notice::Problem);
}

fn background(ui: &mut Ui, editor: &mut Editor) {
    let current = editor.document().stage.background;
    let mut filled = current.is_some();
    let mut rgb = current.unwrap_or([255; 3]);
    let checkbox = ui.checkbox(&mut filled, if current.is_some() { "" } else { "Fill with a colour" });
    checkbox.accessible_name("Fill the background").on_hover_text("Without a colour the stage is transparent");
    if filled {
        ui.spacing_mut().interact_size.x = 2.0 * size::CONTROL;
        ui.color_edit_button_srgb(&mut rgb).accessible_name("Background colour");
        let hex = colour_text(rgb);
        if let Some(typed) = widgets::name_field(ui, "Background in hex", Id::unique("background"), &hex) {
            match parse_colour(&typed) {
                Some(colour) => rgb = colour,
                None => editor.notice = Some(Notice::Problem(format!("“{typed}” is not a colour such as #3366cc"))),
            }
        }
    }
    let chosen = filled.then_some(rgb);
    if chosen != current {
        let dragging = ui.input(|input| input.pointer.any_down());
        editor.edit_or_drag("Change background", dragging, |document| document.stage.background = chosen);
    }
}
