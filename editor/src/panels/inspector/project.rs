//! The stage and the current action.

use eframe::egui::{Id, Ui};
use moorea_engine::unstable::{Action, SymbolId, limits};

use crate::edit::actions;
use crate::state::Editor;
use crate::widgets::{self, NumberField};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    if editor.open_symbol() == SymbolId::ROOT {
        super::stage::show(ui, editor);
    } else {
        super::instance::open_symbol(ui, editor);
    }
    if let Some(current) = editor.action().cloned() {
        widgets::section(ui, "Action", |ui| action(ui, editor, &current));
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
    let speed = NumberField::new("Action speed", current.speed * 100.0).unit("%").range(1.0..=1000.0);
    if let Some(change) = widgets::property(ui, "Speed", |ui| speed.show(ui)) {
        editor.edit_or_drag("Change action speed", change.dragging, |document| {
            actions::change(document, id, |action| action.speed = change.value / 100.0);
        });
    }
    let mut loops = current.plays == 0;
    if widgets::property(ui, "Loops", |ui| ui.checkbox(&mut loops, "").accessible_name("Action loops").changed()) {
        editor.edit("Change looping", |document| actions::set_loops(document, id, loops));
    }
    if !loops {
        let plays = NumberField::new("Times played", current.plays.max(1).into()).unit("×").whole().per_point(0.05);
        if let Some(change) = widgets::property(ui, "Plays", |ui| plays.range(1.0..=100.0).show(ui)) {
            editor.edit_or_drag("Change times played", change.dragging, |document| {
                actions::change(document, id, |action| action.plays = change.value as u32);
            });
        }
        widgets::property(ui, "At its end", |ui| crate::panels::actions::next::picker(ui, editor, "What follows"));
    }
}
