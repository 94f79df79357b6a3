//! Which symbol a layer places, and what it plays.

use eframe::egui::{Id, Ui};
use moorea_engine::unstable::{Channel, Display, DisplayId, DisplayKind, LayerId, Symbol, SymbolId, Value, limits};

use crate::command::Command;
use crate::edit::pose::Target;
use crate::edit::symbols;
use crate::state::Editor;
use crate::widgets::{self, NumberField};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, layer: LayerId) {
    let placing = editor.placing(layer).cloned();
    let Some(Display { id, kind: DisplayKind::Symbol { symbol: placed, action, offset }, .. }) = placing else {
        return;
    };
    let Some(symbol) = editor.document().symbol(placed).cloned() else { return };
    widgets::section(ui, "Instance", |ui| {
        widgets::property(ui, "Symbol", |ui| choose_symbol(ui, editor, (layer, id), &symbol));
        if !symbol.actions.is_empty() {
            let chosen = widgets::property(ui, "Action", |ui| {
                choose_action(ui, "Instance action", &symbol, action.as_deref(), "Its first")
            });
            if let Some(name) = chosen {
                editor.edit("Change instance action", |document| symbols::set_start(document, layer, id, name, offset));
            }
            let field = NumberField::new("Start offset", offset).unit(" frames").per_point(0.25).whole();
            if let Some(change) =
                widgets::property(ui, "Offset", |ui| field.range(0.0..=limits::FRAMES.into()).show(ui))
            {
                editor.edit_or_drag("Change start offset", change.dragging, |document| {
                    symbols::set_start(document, layer, id, action.as_deref(), change.value);
                });
            }
            play_key(ui, editor, layer, &symbol);
        }
        widgets::property(ui, "", |ui| Command::EditInPlace.labelled_button(ui, editor));
    });
}

/// The name of the symbol that is being edited.
pub(super) fn open_symbol(ui: &mut Ui, editor: &mut Editor) {
    let (id, name) = (editor.open_symbol(), editor.document().root().name.clone());
    widgets::section(ui, "Symbol", |ui| {
        let field = |ui: &mut Ui| widgets::name_field(ui, "Symbol name", Id::unique(id), &name);
        if let Some(name) = widgets::property(ui, "Name", field) {
            editor.rename_symbol(id, &name);
        }
        widgets::property(ui, "Frame rate", |ui| super::stage::frame_rate(ui, editor));
    });
}

fn choose_symbol(ui: &mut Ui, editor: &mut Editor, (layer, display): (LayerId, DisplayId), current: &Symbol) {
    let mut chosen = None;
    widgets::drop_down(ui, "Instance symbol", &current.name, |ui| {
        for (id, symbol) in editor.whole_document().symbols().filter(|(id, _)| *id != SymbolId::ROOT) {
            if ui.selectable_label(symbol.name == current.name, &symbol.name).clicked() {
                chosen = Some(editor.exchanged_id(id));
            }
        }
    });
    if let Some(id) = chosen {
        editor.edit_symbols("Swap symbol", |document| symbols::swap(document, layer, display, id));
    }
}

/// What was chosen, if anything was: one of the symbol's actions, or `none`.
pub(super) fn choose_action<'a>(
    ui: &mut Ui,
    name: &str,
    symbol: &'a Symbol,
    current: Option<&str>,
    none: &str,
) -> Option<Option<&'a str>> {
    let mut chosen = None;
    widgets::drop_down(ui, name, current.unwrap_or(none), |ui| {
        for choice in [None].into_iter().chain(symbol.actions.iter().map(|action| Some(action.name.as_str()))) {
            if ui.selectable_label(choice == current, choice.unwrap_or(none)).clicked() {
                chosen = Some(choice);
            }
        }
    });
    chosen
}

/// The key at the playhead that starts one of the symbol's actions.
fn play_key(ui: &mut Ui, editor: &mut Editor, layer: LayerId, symbol: &Symbol) {
    let Target::Key { action, frame } = editor.target() else { return };
    let track = editor.action().and_then(|action| action.track(layer, Channel::Play)).cloned().unwrap_or_default();
    let name = |value: &Value| if let Value::Play(name) = value { Some(name.to_string()) } else { None };
    let here = track.key_at(frame.into()).and_then(|key| name(&key.value));
    let choose = |ui: &mut Ui| choose_action(ui, "Action to start here", symbol, here.as_deref(), "No key");
    if let Some(chosen) = widgets::property(ui, "Start here", choose) {
        let step = if chosen.is_some() { "Key play" } else { "Remove play key" };
        editor.edit(step, |document| symbols::key_play(document, layer, action, frame, chosen));
    }
    if let Some((at, name)) = track.keys_until(frame.into()).last().and_then(|key| Some((key.at, name(&key.value)?))) {
        let at = widgets::format_number(at, 2);
        ui.weak(format!("The key at frame {at} plays “{name}”, in place of the action and offset above."));
    }
}
