//! What masks a layer, and what it masks.

use eframe::egui::Ui;
use moorea_engine::unstable::{Layer, LayerId};

use crate::edit::masks;
use crate::state::Editor;
use crate::widgets;

const NO_MASK: &str = "No mask";

pub(super) fn rows(ui: &mut Ui, editor: &mut Editor, layer: &Layer) {
    if layer.mask.is_some() || masks::paints(editor.document().root(), layer) {
        widgets::property(ui, "Masked by", |ui| choose(ui, editor, layer));
    }
    if masks::is_mask(editor.document().root(), layer.id) {
        let names = masks::names_masked_by(editor.document().root(), layer.id);
        widgets::property(ui, "Masks", |ui| widgets::side_note(ui, &names));
        let mut visible = layer.visible_mask;
        let checkbox = widgets::property(ui, "", |ui| ui.checkbox(&mut visible, "Visible mask"));
        if checkbox.on_hover_text("Draw this layer as well as masking with it").changed() {
            editor.edit("Change mask", |document| masks::set_visible(document.root_mut(), layer.id, visible));
        }
    }
}

/// The choice goes to every selected layer.
fn choose(ui: &mut Ui, editor: &mut Editor, layer: &Layer) {
    let (root, mut chosen) = (editor.document().root(), layer.mask);
    let current = layer.mask.and_then(|mask| root.layer(mask)).map_or(NO_MASK, |mask| &mask.name);
    widgets::drop_down(ui, "Layer mask", current, |ui| {
        ui.selectable_value(&mut chosen, None, NO_MASK);
        for other in root.layers.iter().filter(|other| other.id != layer.id && masks::check_kind(root, other).is_ok()) {
            ui.selectable_value(&mut chosen, Some(other.id), &other.name);
        }
    });
    if chosen == layer.mask {
        return;
    }
    let selected: Vec<LayerId> = editor.selection.layers().iter().copied().filter(|&it| Some(it) != chosen).collect();
    let Some(mask) = chosen else { return editor.release_masks(&selected) };
    // A layer behind is meant to be seen, as a title is under its shine. One in front is a window.
    let visible = root.layer_index(mask) > root.layer_index(layer.id);
    editor.add_mask("Change mask", |document| masks::set(document, mask, &selected, visible).map(|()| mask));
}
