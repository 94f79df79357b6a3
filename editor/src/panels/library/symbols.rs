//! The project's symbols, listed above its images.

use eframe::egui::{Ui, UiBuilder, vec2};
use moorea_engine::unstable::SymbolId;

use super::drop;
use crate::command::Command::{self, *};
use crate::edit::{sequence, symbols};
use crate::state::Editor;
use crate::theme::{color, icon, size};
use crate::widgets::{self, InlineRename, Row};

const CONTEXT_MENU: &[&[Command]] = &[&[PlaceSymbol, EditSymbol], &[RenameSymbol, DuplicateSymbol, DeleteSymbol]];

#[derive(Default)]
pub(super) struct SymbolList {
    rename: InlineRename<SymbolId>,
    /// The last symbol that was selected, to scroll to the next.
    followed: Option<SymbolId>,
    /// A symbol was clicked after the last image was.
    pub is_in_use: bool,
}

impl SymbolList {
    pub fn begin_rename(&mut self, editor: &Editor) {
        let selected = editor.selected_symbol.and_then(|id| Some((id, editor.whole_document().symbol(id)?)));
        if let Some((id, symbol)) = selected {
            self.rename.begin(id, &symbol.name);
        }
    }

    /// It takes up to half of the panel, and none of it while no symbol matches `search`.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, search: &str) {
        let all = editor.whole_document().symbols().filter(|(id, _)| *id != SymbolId::ROOT);
        let found = all.filter(|(_, symbol)| widgets::matches_search(&symbol.name, search));
        let mut entries: Vec<_> = found.map(|(id, symbol)| (id, symbol.name.clone())).collect();
        if entries.is_empty() {
            return;
        }
        entries.sort_by_cached_key(|(_, name)| sequence::natural_order(name));
        let previous = std::mem::replace(&mut self.followed, editor.selected_symbol);
        let wanted = self.rename.beginning().or(self.followed.filter(|_| previous != self.followed));
        let reveal = entries.iter().position(|(id, _)| Some(*id) == wanted);
        let height = (entries.len() as f32 * size::ROW).min(ui.available_height() / 2.0);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height + 1.0));
        ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, color::SEPARATOR));
        let mut ui = ui.new_child(UiBuilder::new().id_salt("symbols").max_rect(rect));
        ui.shrink_clip_rect(rect);
        widgets::list(&mut ui, entries.len(), reveal, |ui, index| {
            if let Some((id, name)) = entries.get(index) {
                self.row(ui, editor, *id, name);
            }
        });
    }

    fn row(&mut self, ui: &mut Ui, editor: &mut Editor, id: SymbolId, name: &str) {
        let uses = match symbols::instances(editor.whole_document(), id).count() {
            0 => "unused".to_owned(),
            count => format!("{count} placed"),
        };
        let row = Row::new(name).accessible_name(format!("Symbol {name}")).icon(icon::CUBE).note(&uses);
        let shown =
            row.selected(editor.selected_symbol == Some(id) && editor.selected_images.is_empty()).draggable().show(ui);
        let response = shown.response.on_hover_text("Drag it to the stage, or double-click to edit it");
        if response.double_clicked() && editor.selected_symbol == Some(id) {
            editor.enter_symbol(id);
        } else if response.clicked() || response.secondary_clicked() || response.drag_started() {
            (editor.selected_symbol, self.is_in_use) = (Some(id), true);
            editor.selected_images.clear();
        }
        drop::begin_symbol(&response, id);
        response.context_menu(|ui| Command::menu(ui, editor, CONTEXT_MENU));
        if let Some(name) = self.rename.show(ui, id, shown.label_rect) {
            editor.rename_symbol(id, &name);
        }
    }
}
