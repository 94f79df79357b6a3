//! The selected key, when it is not a layer's: its events, its draw order, or a constraint's values.

mod events;
mod order;

use eframe::egui::Ui;
use moorea_engine::unstable::{ActionId, Channel, Subject, Value};

pub use self::events::begin_naming_event;
use crate::edit::keys::{self, KeyId};
use crate::panels::time::names;
use crate::state::Editor;
use crate::widgets::{self, NumberField};

/// Whether the selected keys are all at one moment of the action itself, or of one constraint.
pub fn has_subject(editor: &Editor) -> bool {
    let selected = &editor.selection.keys;
    let first = selected.first().filter(|first| !matches!(first.subject, Subject::Layer(_)));
    first.is_some_and(|first| selected.iter().all(|key| (key.subject, key.frame()) == (first.subject, first.frame())))
}

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let Some(action) = editor.action().map(|action| action.id) else { return };
    for key in editor.selection.keys.clone() {
        ui.push_id(key, |ui| match key.channel {
            Channel::Events => events::show(ui, editor, action, key.frame()),
            Channel::Order => order::show(ui, editor, action, key.frame()),
            Channel::Weight | Channel::Bend => constraint(ui, editor, action, key),
            _ => {}
        });
    }
}

fn constraint(ui: &mut Ui, editor: &mut Editor, action: ActionId, key: KeyId) {
    let title = format!("{} at frame {}", names::subject(editor.document().root(), key.subject), key.frame());
    let value = keys::value_at(editor.document(), action, key.subject, key.channel, key.frame());
    widgets::section(ui, &title, |ui| match value {
        Some(Value::Number(weight)) => {
            let field = NumberField::new("IK weight", weight * 100.0).unit("%").per_point(0.5).range(0.0..=100.0);
            if let Some(change) = widgets::property(ui, "Weight", |ui| field.show(ui)) {
                editor.edit_or_drag("Change IK weight", change.dragging, |document| {
                    keys::set(document, action, key, Value::Number(change.value / 100.0));
                });
            }
        }
        Some(Value::Flag(mut clockwise)) => {
            let checkbox = widgets::property(ui, "Bend", |ui| ui.checkbox(&mut clockwise, "Clockwise"));
            if checkbox.changed() {
                editor.edit("Change IK bend", |document| keys::set(document, action, key, Value::Flag(clockwise)));
            }
        }
        _ => {}
    });
}
