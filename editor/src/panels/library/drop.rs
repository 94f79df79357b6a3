//! Dragging images and symbols out of the library.

use eframe::egui::{DragAndDrop, PointerButton, Response, Ui};
use moorea_engine::unstable::{LayerId, SymbolId, TextureId};

use crate::panels::Camera;
use crate::state::Editor;
use crate::widgets;

struct DraggedImages(Vec<TextureId>);

pub(super) fn begin(tile: &Response, images: &[TextureId]) {
    if tile.drag_started_by(PointerButton::Primary) {
        DragAndDrop::set_payload(&tile.ctx, DraggedImages(images.to_vec()));
    }
}

struct DraggedSymbol(SymbolId);

pub(super) fn begin_symbol(row: &Response, symbol: SymbolId) {
    if row.drag_started_by(PointerButton::Primary) {
        DragAndDrop::set_payload(&row.ctx, DraggedSymbol(symbol));
    }
}

pub(super) fn show_dragged(ui: &Ui, editor: &Editor) {
    let dragged = DragAndDrop::payload::<DraggedSymbol>(ui.ctx());
    if let Some(symbol) = dragged.and_then(|dragged| editor.whole_document().symbol(dragged.0)) {
        widgets::drag_label(ui, &symbol.name);
    }
    let Some(dragged) = DragAndDrop::payload::<DraggedImages>(ui.ctx()) else { return };
    let label = match (dragged.0.as_slice(), editor.selected_image()) {
        ([_], Some((_, texture))) if ui.input(|input| input.modifiers.alt) => format!("Swap for {}", texture.name),
        ([_], Some((_, texture))) => texture.name.clone(),
        (several, _) => format!("{} images", several.len()),
    };
    widgets::drag_label(ui, &label);
}

/// What is dropped on the stage becomes layers. With Alt, an image takes the place of the one under the pointer.
pub fn accept_drop_on_stage(ui: &Ui, editor: &mut Editor, camera: Option<Camera>) {
    let images = DragAndDrop::payload::<DraggedImages>(ui.ctx());
    let symbol = DragAndDrop::payload::<DraggedSymbol>(ui.ctx());
    let (Some(camera), Some(pointer)) = (camera, ui.pointer_latest_pos()) else { return };
    if !camera.area.contains(pointer) || (images.is_none() && symbol.is_none()) {
        return;
    }
    widgets::paint_drop_target(ui, camera.area);
    let (released, swaps) = ui.input(|input| (input.pointer.primary_released(), input.modifiers.alt));
    if !released {
        return;
    }
    let point = camera.to_document(pointer);
    if let Some(symbol) = symbol {
        editor.place_symbol(symbol.0, point);
    }
    let Some(dragged) = images else { return };
    match (dragged.0.as_slice(), editor.posed_scene().ok().and_then(|scene| scene.picture_at(point))) {
        (&[texture], Some(layer)) if swaps => editor.swap_image(&[layer], texture),
        (textures, _) => editor.place_images(textures, point),
    }
}

/// One image dropped on a layer's row becomes what the layer shows.
pub fn accept_drop_on_layer(ui: &Ui, editor: &mut Editor, row: &Response, layer: LayerId) {
    if let Some(&[texture]) = row.dnd_hover_payload::<DraggedImages>().as_ref().map(|images| images.0.as_slice()) {
        widgets::paint_drop_target(ui, row.rect);
        if row.dnd_release_payload::<DraggedImages>().is_some() {
            editor.swap_image(&[layer], texture);
        }
    }
}
