//! The numbers of the selected layer, or of the stage and the action when no layer is selected.

mod appearance;
mod button;
mod fixed;
mod hit_area;
mod instance;
mod key_button;
mod keys;
mod layer;
mod mask;
mod mesh;
mod physics;
mod project;
mod rigging;
mod skins;
mod stage;

use eframe::egui::{ScrollArea, Ui};

pub use self::keys::begin_naming_event;
use crate::state::Editor;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    // Fields get new ids with a new subject, so that a half-typed number never lands on another layer.
    let subject = (editor.selection.primary(), editor.action().map(|action| action.id));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.push_id(subject, |ui| match editor.selection.primary() {
            Some(primary) => layer::show(ui, editor, primary),
            None if keys::has_subject(editor) => keys::show(ui, editor),
            None => project::show(ui, editor),
        });
    });
}
