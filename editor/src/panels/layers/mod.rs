//! The tree of layers.

use std::collections::HashSet;

use eframe::egui::{Modifiers, Ui};
use moorea_engine::unstable::LayerId;

use super::{SelectionFollower, layer_icon};
use crate::command::Command;
use crate::edit::layers;
use crate::state::{Editor, OutlineRow, Selection, outline};
use crate::theme::icon;
use crate::widgets::{self, Fold, Row, RowResponse, Switch};

const HIDE_SWITCH: usize = 0;
const LOCK_SWITCH: usize = 1;

#[derive(Default)]
pub struct Layers {
    folded: HashSet<LayerId>,
    follower: SelectionFollower,
}

impl Layers {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        widgets::toolbar(ui, |ui| {
            Command::ImportImages.labelled_button(ui, editor);
            widgets::right_aligned(ui, |ui| Command::Delete.button(ui, editor));
        });
        let document = editor.document().clone();
        if document.root().layers.is_empty() {
            return widgets::empty_note(ui, "Each picture that you add becomes a layer.");
        }
        let newly_selected = self.follower.newly_selected(editor);
        for above in newly_selected.into_iter().flat_map(|layer| document.root().ancestors(layer)) {
            self.folded.remove(&above);
        }
        let rows = outline(document.root(), |layer| self.folded.contains(&layer));
        let reveal = newly_selected.and_then(|layer| rows.iter().position(|row| row.layer.id == layer));
        widgets::list(ui, rows.len(), reveal, |ui, index| {
            let Some(row) = rows.get(index) else { return };
            let shown = self.show_row(ui, editor, row);
            if shown.response.clicked() {
                select(&mut editor.selection, &rows, index, ui.input(|input| input.modifiers));
            }
            self.apply_buttons(editor, row, &shown);
        });
    }

    fn show_row(&self, ui: &mut Ui, editor: &Editor, row: &OutlineRow) -> RowResponse {
        let layer = row.layer;
        let fold = match (row.has_children, self.folded.contains(&layer.id)) {
            (false, _) => Fold::Leaf,
            (true, true) => Fold::Closed,
            (true, false) => Fold::Open,
        };
        let (eye, hide) = if layer.hidden { (icon::EYE_SLASH, "Show") } else { (icon::EYE, "Hide") };
        let (padlock, lock) =
            if layer.locked { (icon::LOCK_SIMPLE, "Unlock") } else { (icon::LOCK_SIMPLE_OPEN, "Lock") };
        Row::new(&layer.name)
            .accessible_name(format!("Layer {}", layer.name))
            .icon(layer_icon(layer))
            .tree(row.depth, fold)
            .switch(Switch { icon: eye, name: hide, on: layer.hidden })
            .switch(Switch { icon: padlock, name: lock, on: layer.locked })
            .selected(editor.selection.contains(layer.id))
            .dimmed(layer.hidden)
            .show(ui)
    }

    fn apply_buttons(&mut self, editor: &mut Editor, row: &OutlineRow, shown: &RowResponse) {
        let id = row.layer.id;
        if shown.fold_clicked && !self.folded.remove(&id) {
            self.folded.insert(id);
        }
        match shown.switch_clicked {
            Some(HIDE_SWITCH) => {
                let name = if row.layer.hidden { "Show layer" } else { "Hide layer" };
                editor.edit(name, |document| layers::change(document, id, |layer| layer.hidden ^= true));
            }
            Some(LOCK_SWITCH) => {
                let name = if row.layer.locked { "Unlock layer" } else { "Lock layer" };
                editor.edit(name, |document| layers::change(document, id, |layer| layer.locked ^= true));
            }
            _ => {}
        }
    }
}

/// A click on row `index`. Shift adds the rows between it and the primary layer; Ctrl toggles it.
fn select(selection: &mut Selection, rows: &[OutlineRow], index: usize, modifiers: Modifiers) {
    let Some(clicked) = rows.get(index).map(|row| row.layer.id) else { return };
    let anchor = rows.iter().position(|row| Some(row.layer.id) == selection.primary());
    match anchor.filter(|_| modifiers.shift) {
        Some(anchor) => {
            for row in rows.iter().take(anchor.max(index) + 1).skip(anchor.min(index)) {
                selection.add(row.layer.id);
            }
            selection.add(clicked);
        }
        None => selection.click(clicked, modifiers.command),
    }
}
