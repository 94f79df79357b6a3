//! The list of skins. A click puts one on, and makes it the one that the skin commands change.

use eframe::egui::Ui;
use moorea_engine::unstable::Skin;

use crate::command::Command::{self, *};
use crate::edit::skins;
use crate::state::Editor;
use crate::theme::icon;
use crate::widgets::{self, InlineRename, Row, Switch};
use crate::wording::counted;

/// A skin, by its place in the list.
#[derive(Clone, Copy, PartialEq)]
struct Place(usize);

#[derive(Default)]
pub struct Skins {
    rename: InlineRename<Place>,
}

impl Skins {
    pub(super) fn run(&mut self, command: Command, editor: &Editor) {
        let Some(name) = editor.current_skin().filter(|_| matches!(command, RenameSkin | NewSkin)) else { return };
        if let Some(index) = editor.document().skins.iter().position(|skin| skin.name == name) {
            self.rename.begin(Place(index), name);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        widgets::toolbar(ui, |ui| {
            NewSkin.labelled_button(ui, editor);
            widgets::right_aligned(ui, |ui| {
                DeleteSkin.button(ui, editor);
                DuplicateSkin.button(ui, editor);
            });
        });
        let skins = editor.document().skins.clone();
        if skins.is_empty() {
            if skins::named::are_any(editor.document()) {
                widgets::toolbar(ui, |ui| SkinsFromLayers.labelled_button(ui, editor));
            }
            return widgets::empty_note(ui, "A skin swaps some images for others, and keeps the animation.");
        }
        let reveal = self.rename.beginning().map(|Place(index)| index + 1);
        widgets::list(ui, skins.len() + 1, reveal, |ui, row| {
            match row.checked_sub(1).and_then(|index| Some((index, skins.get(index)?))) {
                Some((index, skin)) => self.row(ui, editor, Place(index), skin),
                None => {
                    let bare = Row::new("No skin").icon(icon::PERSON_SIMPLE).selected(editor.current_skin().is_none());
                    if bare.show(ui).response.on_hover_text("Show the layers' own images").clicked() {
                        editor.set_skins(Vec::new());
                    }
                }
            }
        });
    }

    fn row(&mut self, ui: &mut Ui, editor: &mut Editor, place: Place, skin: &Skin) {
        let (is_worn, is_current) = (editor.skins().contains(&skin.name), editor.current_skin() == Some(&*skin.name));
        let wear = if is_worn {
            Switch { icon: icon::CHECK, name: "Take off", on: true }
        } else {
            Switch { icon: icon::PLUS, name: "Wear over the others", on: false }
        };
        let parts = counted(skin.swaps.len(), "part");
        let row = Row::new(&skin.name).accessible_name(format!("Skin {}", skin.name)).icon(icon::T_SHIRT);
        let shown = row.note(&parts).switch(wear).selected(is_current).show(ui);
        let response = shown.response;
        if shown.switch_clicked.is_some() {
            let others = editor.skins().iter().filter(|other| **other != skin.name).cloned();
            editor.set_skins(others.chain((!is_worn).then(|| skin.name.clone())).collect());
        } else if response.double_clicked() && is_current {
            self.rename.begin(place, &skin.name);
        } else if response.clicked() || (response.secondary_clicked() && !is_current) {
            editor.set_skins(vec![skin.name.clone()]);
        }
        response.context_menu(|ui| Command::menu(ui, editor, &[&[RenameSkin, DuplicateSkin], &[DeleteSkin]]));
        if let Some(name) = self.rename.show(ui, place, shown.label_rect) {
            editor.edit_skins("Rename skin", |document| Ok(Some(skins::rename(document, &skin.name, &name))));
        }
    }
}
