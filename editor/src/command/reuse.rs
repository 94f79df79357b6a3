//! The commands of the Reuse menu: symbols, skins and hit areas.

use glam::DVec2;
use moorea_engine::unstable::{Document, LayerId, SymbolId};

use super::Command;
use crate::edit::skins::{self, Slot};
use crate::edit::{stage, symbols};
use crate::state::{Editor, Notice};

impl Command {
    /// Whether what the command works on is there. True for a command of another menu.
    pub(super) fn has_what_it_reuses(self, editor: &Editor) -> bool {
        let (layers, has_skin) = (editor.selection.layers(), editor.current_skin().is_some());
        match self {
            Self::MakeSymbol => !layers.is_empty(),
            Self::BreakApart => layers.iter().any(|&layer| editor.placing(layer).is_some()),
            Self::EditInPlace => editor.selection.primary().is_some_and(|layer| editor.placing(layer).is_some()),
            Self::LeaveSymbol => editor.open_symbol() != SymbolId::ROOT,
            Self::PlaceSymbol | Self::EditSymbol | Self::RenameSymbol | Self::DuplicateSymbol | Self::DeleteSymbol => {
                editor.selected_symbol.is_some()
            }
            Self::RenameSkin | Self::DuplicateSkin | Self::DeleteSkin => has_skin,
            Self::ShowInSkin => has_skin && !layers.is_empty() && editor.selected_image().is_some(),
            Self::HideInSkin | Self::ResetInSkin => has_skin && !layers.is_empty(),
            Self::UseAsVariant => layers.len() == 2,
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
            (Self::ShowHitAreas, _) => editor.view.show_hit_areas ^= true,
            (Self::HitAreaTool, _) => editor.view.show_hit_areas = true,
            _ => self.run_on_skins(editor, &chosen),
        }
    }

    fn run_on_skins(self, editor: &mut Editor, chosen: &[LayerId]) {
        match (self, editor.current_skin().map(str::to_owned)) {
            (Self::NewSkin, _) => editor.edit_skins("New skin", |document| Ok(Some(skins::add(document, "skin")))),
            (Self::UseAsVariant, skin) => use_as_variant(editor, chosen, skin),
            (Self::SkinsFromLayers, _) => {
                editor.edit_skins("Skins from hidden layers", |document| Ok(skins::named::assign_all(document)?.pop()));
            }
            (Self::DuplicateSkin, Some(skin)) => {
                editor.edit_skins("Duplicate skin", |document| Ok(skins::duplicate(document, &skin)));
            }
            (Self::DeleteSkin, Some(skin)) => editor.edit("Delete skin", |document| skins::delete(document, &skin)),
            (Self::ShowInSkin, Some(skin)) => {
                let Some((image, _)) = editor.selected_image() else { return };
                editor.dress("Show image in skin", &skin, chosen, |document, slot| {
                    skins::assign(document, &skin, slot, image)
                });
            }
            (Self::HideInSkin, Some(skin)) => editor.dress("Hide in skin", &skin, chosen, |document, slot| {
                skins::set(document, &skin, slot, None);
                Ok(())
            }),
            (Self::ResetInSkin, Some(skin)) => editor.dress("Reset in skin", &skin, chosen, |document, slot| {
                skins::clear(document, &skin, slot);
                Ok(())
            }),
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

    /// Changes what a skin does with what some layers show at the playhead, and wears it.
    pub fn dress(
        &mut self,
        name: &str,
        skin: &str,
        layers: &[LayerId],
        change: impl Fn(&mut Document, Slot) -> Result<(), String>,
    ) {
        let target = self.target();
        self.edit_skins(name, |document| {
            for &layer in layers {
                let slot = skins::slot(document, layer, target)?;
                change(document, slot)?;
            }
            Ok(Some(skin.to_owned()))
        });
    }
}

/// Of two layers, the variant is the hidden one, or else the one chosen last. With no skin on, it starts a new one.
fn use_as_variant(editor: &mut Editor, chosen: &[LayerId], skin: Option<String>) {
    let &[first, last] = chosen else { return };
    let is_hidden = |layer| editor.scene().is_ok_and(|scene| scene.layer_pose(layer).is_some_and(|pose| pose.hidden));
    let (layer, variant) = if is_hidden(first) && !is_hidden(last) { (last, first) } else { (first, last) };
    let name = editor.document().root().layer(variant).map(|layer| layer.name.clone()).filter(|name| !name.is_empty());
    let target = editor.target();
    editor.edit_skins("Use as skin variant", |document| {
        let skin = skin.unwrap_or_else(|| skins::add(document, name.as_deref().unwrap_or("skin")));
        let slot = skins::slot(document, layer, target)?;
        skins::assign_layer(document, &skin, slot, variant)?;
        Ok(Some(skin))
    });
}
