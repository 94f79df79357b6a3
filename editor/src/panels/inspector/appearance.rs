//! A layer's image, tint and blend.

use eframe::egui::Ui;
use moorea_engine::unstable::{
    Blend, Channel, Document, Layer, Properties, Shown, Subject, Value, colour_text, parse_colour,
};

use super::key_button::Keyable;
use crate::edit::layers;
use crate::edit::pose::Change;
use crate::state::{Editor, Notice};
use crate::widgets;
use crate::wording::capitalised;

/// Only the primary layer's image changes, since the others may not have its displays.
pub(super) fn image(ui: &mut Ui, editor: &mut Editor, layer: &Layer, values: &Properties) {
    let (subject, channel) = (layer.id.into(), Channel::Image);
    Keyable { label: "Image", subjects: &[subject], channels: &[channel] }.row(ui, editor, |ui, editor| {
        let (document, mut chosen) = (editor.document(), values.image);
        widgets::drop_down(ui, "Layer image", image_name(document, layer, chosen), |ui| {
            let displays = layer.displays.iter().map(|display| Shown::Display(display.id));
            let images = displays.chain(document.textures.keys().map(|&texture| Shown::Texture(texture)));
            for (index, image) in std::iter::once(None).chain(images.map(Some)).enumerate() {
                // Its own displays stand apart from the library.
                if index == layer.displays.len() + 1 {
                    ui.separator();
                }
                ui.selectable_value(&mut chosen, image, image_name(document, layer, image));
            }
        });
        if chosen != values.image {
            editor.pose("Change image", false, &[Change { subject, channel, value: Value::Image(chosen) }]);
        }
    });
}

pub(super) fn image_name<'a>(document: &'a Document, layer: &'a Layer, image: Option<Shown>) -> &'a str {
    let name = image.and_then(|image| match image {
        Shown::Texture(id) => document.textures.get(&id).map(|texture| &texture.name),
        Shown::Display(id) => layer.display(id).map(|display| &display.name),
    });
    name.map_or("Nothing", String::as_str)
}

pub(super) fn tint(ui: &mut Ui, editor: &mut Editor, subjects: &[Subject], values: &Properties) {
    let channel = Channel::Tint;
    Keyable { label: "Tint", subjects, channels: &[channel] }.row(ui, editor, |ui, editor| {
        let shown = values.tint.map(|share| (share * 255.0).round() as u8);
        let hex = colour_text(shown);
        let mut rgb = shown;
        ui.spacing_mut().interact_size.x = widgets::shared_width(ui, 2);
        ui.color_edit_button_srgb(&mut rgb).accessible_name("Tint colour");
        let dragging = rgb != shown && ui.input(|input| input.pointer.any_down());
        if let Some(typed) = widgets::name_field(ui, "Tint hex", ui.make_persistent_id("tint"), &hex) {
            match parse_colour(&typed) {
                Some(colour) => rgb = colour,
                None => editor.notice = Some(Notice::Problem(format!("“{typed}” is not six hex digits"))),
            }
        }
        if rgb != shown {
            let value = Value::Tint(rgb.map(|byte| (f64::from(byte) / 255.0 * 1e4).round() / 1e4));
            let changes: Vec<_> =
                subjects.iter().map(|&subject| Change { subject, channel, value: value.clone() }).collect();
            editor.pose("Change tint", dragging, &changes);
        }
    });
}

pub(super) fn blend(ui: &mut Ui, editor: &mut Editor, layer: &Layer) {
    let mut chosen = None;
    widgets::property(ui, "Blend", |ui| {
        widgets::drop_down(ui, "Blend mode", &capitalised(layer.blend.name()), |ui| {
            for &blend in Blend::ALL {
                if ui.selectable_label(blend == layer.blend, capitalised(blend.name())).clicked() {
                    chosen = Some(blend);
                }
            }
        });
    });
    if let Some(blend) = chosen {
        let selected = editor.selection.layers().to_vec();
        editor.edit("Change blend", |document| {
            selected.iter().for_each(|&id| layers::change(document, id, |layer| layer.blend = blend));
        });
    }
}
