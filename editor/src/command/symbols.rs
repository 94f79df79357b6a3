//! The commands that work on symbols.

use glam::DVec2;
use moorea_engine::unstable::{Document, LayerId, SymbolId};

use super::Command;
use crate::edit::{stage, symbols};
use crate::state::{Editor, Notice};

impl Command {
    /// Whether what the command works on is there. True for a command of another kind.
    pub(super) fn has_its_symbols(self, editor: &Editor) -> bool {
        let layers = editor.selection.layers();
        match self {
            Self::MakeSymbol => !layers.is_empty(),
            Self::BreakApart => layers.iter().any(|&layer| editor.placing(layer).is_some()),
            Self::EditInPlace => editor.selection.primary().is_some_and(|layer| editor.placing(layer).is_some()),
            Self::LeaveSymbol => editor.open_symbol() != SymbolId::ROOT,
            Self::PlaceSymbol | Self::EditSymbol | Self::RenameSymbol | Self::DuplicateSymbol | Self::DeleteSymbol => {
                editor.selected_symbol.is_some()
            }
            _ => true,
        }
    }

    pub(super) fn run_on_symbols(self, editor: &mut Editor) {
        let chosen = editor.selection.layers().to_vec();
        match (self, editor.selected_symbol) {
            (Self::EditInPlace, _) => chosen.last().into_iter().for_each(|layer| editor.enter_instance(*layer)),
            (Self::LeaveSymbol, _) => editor.leave_symbol(),
            (Self::EditSymbol, Some(symbol)) => editor.enter_symbol(symbol),
            (Self::PlaceSymbol, Some(symbol)) => editor.place_symbol(symbol, stage::middle(&editor.document().stage)),
            (Self::DuplicateSymbol, Some(symbol)) => {
                let symbol = editor.exchanged_id(symbol);
                editor.selected_symbol =
                    editor.edit("Duplicate symbol", |document| symbols::duplicate(document, symbol));
            }
            (Self::DeleteSymbol, Some(symbol)) => {
                let symbol = editor.exchanged_id(symbol);
                editor.edit_symbols("Delete symbol", |document| symbols::delete(document, symbol));
            }
            _ => {}
        }
    }
}

/// Steps that both a command and a gesture in a panel can make. Symbols go by their ids in the whole document.
impl Editor {
    /// Makes an undo step of an edit like [`symbols::make`], and selects what it made.
    pub fn make_symbol(&mut self, make: impl FnOnce(&mut Document) -> Result<(SymbolId, LayerId), String>) {
        let Some((symbol, instance)) = self.edit_symbols("Make symbol", make) else { return };
        self.selected_symbol = Some(symbol);
        self.selection.set_layers([instance]);
        let has_bodies =
            |id| self.document().symbol(id).is_some_and(|it| it.layers.iter().any(|layer| layer.body.is_some()));
        if has_bodies(symbol) && has_bodies(SymbolId::ROOT) {
            let warning = "The symbol's rigid bodies no longer collide with those outside it";
            self.notice = Some(Notice::Problem(warning.to_owned()));
        }
    }

    pub fn place_symbol(&mut self, id: SymbolId, position: DVec2) {
        let id = self.exchanged_id(id);
        if let Some(layer) = self.edit_symbols("Place symbol", |document| symbols::place(document, id, position)) {
            self.selection.set_layers([layer]);
        }
    }

    pub fn rename_symbol(&mut self, id: SymbolId, name: &str) {
        let id = self.exchanged_id(id);
        self.edit("Rename symbol", |document| symbols::rename(document, id, name));
    }

    /// Adds another project to the library, and places it in the middle of the stage.
    pub fn import_symbol(&mut self, other: &Document, name: &str) {
        let added = self.edit_symbols("Import as symbol", |document| {
            let (symbol, middle) = (symbols::import(document, other, name), stage::middle(&document.stage));
            Ok((symbol, symbols::place(document, symbol, middle)?))
        });
        if let Some((symbol, layer)) = added {
            self.selected_symbol = Some(symbol);
            self.selection.set_layers([layer]);
        }
    }

    pub fn leave_symbol(&mut self) {
        let depth = self.open_symbols().len();
        self.leave_to(depth.saturating_sub(1));
    }
}
