//! The events of one frame.

use std::collections::BTreeSet;

use eframe::egui::{Context, Id, Key, Popup, Ui, vec2};
use moorea_engine::unstable::{ActionId, Channel, Document, Event, LayerId, Subject, Value};

use crate::edit::events;
use crate::state::{Editor, Notice};
use crate::theme::{icon, size};
use crate::widgets;

/// Gives the keyboard to the name of the frame's last event, when the inspector next shows it.
pub fn begin_naming_event(ctx: &Context) {
    widgets::focus_name_field(ctx, last_name_id());
}

fn last_name_id() -> Id {
    Id::unique("last event's name")
}

pub fn show(ui: &mut Ui, editor: &mut Editor, action: ActionId, frame: f64) {
    let together = editor.action().map(|action| events::at(action, frame).to_vec()).unwrap_or_default();
    for (index, event) in together.iter().enumerate() {
        ui.push_id(index, |ui| {
            widgets::section(ui, &format!("Event at frame {frame}"), |ui| {
                let is_last = index + 1 == together.len();
                let name_id = if is_last { last_name_id() } else { ui.make_persistent_id("name") };
                if let Some((step, changed)) = fields(ui, editor, event, name_id) {
                    editor.edit(step, |document| {
                        events::change(document, action, frame, index, |event| *event = changed)
                    });
                }
                ui.horizontal(|ui| {
                    if widgets::toggle_button(ui, icon::TRASH, "Remove", false).clicked() {
                        editor.edit("Remove event", |document| events::remove(document, action, frame, index));
                    }
                    if is_last && widgets::toggle_button(ui, icon::PLUS, "Add another", false).clicked() {
                        editor.edit("Add event", |document| events::add(document, action, frame, "event"));
                        begin_naming_event(ui.ctx());
                    }
                });
            });
        });
    }
}

/// Returns the name of the undo step and the event as changed.
fn fields(ui: &mut Ui, editor: &mut Editor, event: &Event, name_id: Id) -> Option<(&'static str, Event)> {
    let name = widgets::property(ui, "Name", |ui| name(ui, name_id, editor.document(), event));
    let data_id = ui.make_persistent_id("data");
    let data = widgets::property(ui, "Data", |ui| data(ui, data_id, event));
    let layer = widgets::property(ui, "Layer", |ui| layer(ui, editor.document(), event.layer));
    match (name, data.as_deref().map(events::parse_data)) {
        (Some(name), _) => Some(("Rename event", Event { name, ..event.clone() })),
        (_, Some(Ok(data))) => Some(("Change event data", Event { data, ..event.clone() })),
        (_, Some(Err(reason))) => {
            editor.notice = Some(Notice::Problem(reason));
            // What was typed stays in the field, to be put right.
            ui.data_mut(|memory| memory.insert_temp(data_id, data.unwrap_or_default()));
            None
        }
        _ => (layer != event.layer).then(|| ("Change event layer", Event { layer, ..event.clone() })),
    }
}

/// A field for the name, and a menu of the names that the project already uses.
fn name(ui: &mut Ui, id: Id, document: &Document, event: &Event) -> Option<String> {
    let room = vec2(ui.available_width() - size::ROW - size::GAP_SMALL, size::CONTROL);
    let mut name = ui.allocate_ui(room, |ui| widgets::name_field(ui, "Event name", id, &event.name)).inner;
    let button = widgets::icon_button(ui, icon::CARET_DOWN, "Event names in use", false);
    Popup::menu(&button.on_hover_text("Event names in use")).show(|ui| {
        for used in names_in_use(document) {
            if ui.selectable_label(used == event.name, used).clicked() {
                name = Some(used.to_owned());
            }
        }
    });
    name
}

/// Returns the text once the user has finished changing it. Unlike a name, it may be empty.
fn data(ui: &mut Ui, id: Id, event: &Event) -> Option<String> {
    let current = events::data_text(&event.data);
    let mut text = ui.data(|memory| memory.get_temp::<String>(id)).unwrap_or_else(|| current.clone());
    let field = widgets::text_field(ui, "Event data", &mut text);
    let field = field.on_hover_text(r#"Text, a number, or JSON such as {"volume": 0.5}"#);
    if field.has_focus() {
        ui.data_mut(|memory| memory.insert_temp(id, text.clone()));
    } else if field.lost_focus() {
        ui.data_mut(|memory| memory.remove::<String>(id));
    }
    (field.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape)) && text != current).then_some(text)
}

fn names_in_use(document: &Document) -> BTreeSet<&str> {
    let tracks = document.root().actions.iter().filter_map(|action| action.track(Subject::Action, Channel::Events));
    let lists = tracks.flat_map(|track| track.keys()).filter_map(|key| match &key.value {
        Value::Events(events) => Some(events.iter()),
        _ => None,
    });
    lists.flatten().map(|event| event.name.as_str()).collect()
}

fn layer(ui: &mut Ui, document: &Document, mut chosen: Option<LayerId>) -> Option<LayerId> {
    let current = chosen.and_then(|id| document.root().layer(id)).map_or("None", |layer| &layer.name);
    widgets::drop_down(ui, "Event layer", current, |ui| {
        ui.selectable_value(&mut chosen, None, "None");
        for layer in &document.root().layers {
            ui.selectable_value(&mut chosen, Some(layer.id), &layer.name);
        }
    });
    chosen
}
