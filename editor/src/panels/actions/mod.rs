//! The list of actions.

pub mod next;

use eframe::egui::{Rect, Response, Ui};
use moorea_engine::unstable::{Action, ActionId};

use crate::command::Command;
use crate::edit::{actions, buttons};
use crate::state::Editor;
use crate::theme::{color, icon, size};
use crate::widgets::{self, InlineRename, Row, Switch};

#[derive(Default)]
pub struct Actions {
    /// A command asked to rename the current action.
    wants_rename: bool,
    rename: InlineRename<ActionId>,
    /// The current action when the list last scrolled to it.
    revealed: Option<ActionId>,
    /// The row being dragged to another place.
    carried: Option<ActionId>,
}

impl Actions {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        widgets::toolbar(ui, |ui| {
            Command::NewAction.labelled_button(ui, editor);
            widgets::right_aligned(ui, |ui| {
                Command::DeleteAction.button(ui, editor);
                Command::DuplicateAction.button(ui, editor);
            });
        });
        let actions = editor.document().root().actions.clone();
        if actions.is_empty() {
            return widgets::empty_note(ui, "An action is one animation, such as a walk or a jump.");
        }
        if actions.len() > 1 && editor.action().is_some() {
            widgets::footer(ui, "end of the action", |ui| {
                ui.add_space(size::GAP_SMALL);
                ui.weak("At its end");
                ui.add_space(size::GAP_SMALL);
                next::picker(ui, editor, "At the end of the action");
            });
        }
        if self.carried.is_some() && !editor.hold_gesture() {
            self.carried = None;
        }
        let current = editor.action().map(|action| action.id);
        let is_new = std::mem::replace(&mut self.revealed, current) != current || self.wants_rename;
        let reveal = actions.iter().position(|action| is_new && Some(action.id) == current);
        let carried_from = actions.iter().position(|action| Some(action.id) == self.carried);
        widgets::list(ui, actions.len(), reveal, |ui, index| {
            let Some(action) = actions.get(index) else { return };
            let row = self.row(ui, editor, action, current == Some(action.id));
            // Below the last row counts as on it.
            let target = if index + 1 == actions.len() { row.rect.with_max_y(f32::INFINITY) } else { row.rect };
            if let Some(from) = carried_from.filter(|from| *from != index && ui.rect_contains_pointer(target)) {
                self.offer_place(ui, editor, row.rect, from, index);
            }
        });
        if !ui.input(|input| input.pointer.primary_down()) {
            self.carried = None;
        }
    }

    pub fn run(&mut self, command: Command) {
        self.wants_rename |= command == Command::RenameAction;
    }

    fn row(&mut self, ui: &mut Ui, editor: &mut Editor, action: &Action, is_current: bool) -> Response {
        let (id, root) = (action.id, editor.document().root());
        let then = root.next_action(action).map(|next| format!("then {}  ·  ", next.name)).unwrap_or_default();
        let note = format!("{then}{}", action.length);
        let mark = if buttons::user_of(root, &action.name).is_some() { icon::CURSOR_CLICK } else { icon::FILM_STRIP };
        let plays = match action.plays {
            0 => Switch { icon: icon::REPEAT, name: "Loops", on: true },
            1 => Switch { icon: icon::ARROW_LINE_RIGHT, name: "Plays once", on: true },
            _ => Switch { icon: icon::ARROW_LINE_RIGHT, name: "Plays a set number of times", on: true },
        };
        let row = Row::new(&action.name).accessible_name(format!("Action {}", action.name)).icon(mark);
        let shown = row.note(&note).switch(plays).selected(is_current).draggable().show(ui);
        let response = shown.response;
        if shown.switch_clicked.is_some() {
            editor.edit("Change looping", |document| actions::set_loops(document, id, action.plays > 0));
        } else if (response.clicked() || response.secondary_clicked()) && !is_current {
            editor.show_action(id);
        } else if response.drag_started_by(eframe::egui::PointerButton::Primary) {
            self.carried = Some(id);
        }
        response.context_menu(|ui| {
            use Command::{ActionLoops, CloseLoop, DeleteAction, DuplicateAction, RenameAction};
            Command::menu(ui, editor, &[&[RenameAction, DuplicateAction], &[ActionLoops, CloseLoop], &[DeleteAction]]);
        });
        if is_current && (std::mem::take(&mut self.wants_rename) || response.double_clicked()) {
            self.rename.begin(id, &action.name);
        }
        if let Some(name) = self.rename.show(ui, id, shown.label_rect) {
            editor.edit("Rename action", |document| actions::rename(document, id, &name));
        }
        response
    }

    /// Shows where the carried row would go, and puts it there when it is let go.
    fn offer_place(&self, ui: &Ui, editor: &mut Editor, row: Rect, from: usize, place: usize) {
        let y = if from < place { row.bottom() - 1.0 } else { row.top() + 1.0 };
        ui.painter().hline(row.x_range(), y, (2.0, color::ACCENT_BRIGHT));
        if let Some(id) = self.carried.filter(|_| ui.input(|input| input.pointer.primary_released())) {
            editor.edit("Reorder actions", |document| actions::reorder(document, id, place));
        }
    }
}
