//! The project's symbols, and its images as thumbnails.

mod drop;
mod symbols;
mod tile;

use std::sync::Arc;

use eframe::egui::{Modifiers, Rect, ScrollArea, Sense, Ui, vec2};
use moorea_engine::unstable::{Texture, TextureId};

pub(super) use self::drop::{accept_drop_on_layer, accept_drop_on_stage};
use crate::command::Command::{self, *};
use crate::edit::{library, sequence};
use crate::state::Editor;
use crate::theme::size;
use crate::widgets::{self, InlineRename, Thumbnails};

const CONTEXT_MENU: &[&[Command]] =
    &[&[PlaceImages, SwapImage, ShowInSkin], &[MakeSequence, CutSheet], &[ReplacePicture, RenameImage, DeleteImages]];

type Entry = (TextureId, Arc<Texture>);

#[derive(Default)]
pub struct Library {
    search: String,
    symbols: symbols::SymbolList,
    thumbnails: Thumbnails,
    rename: InlineRename<TextureId>,
    /// The last image that was selected, to scroll to the next.
    followed: Option<TextureId>,
    /// The last click or drag ended in this panel.
    is_in_use: bool,
}

impl Library {
    /// The command that a key means while the user is at work in the library.
    pub(super) fn reinterpret(&self, command: Command) -> Command {
        match command {
            Delete if self.is_in_use && self.symbols.is_in_use => DeleteSymbol,
            RenameLayer if self.is_in_use && self.symbols.is_in_use => RenameSymbol,
            Delete if self.is_in_use => DeleteImages,
            RenameLayer if self.is_in_use => RenameImage,
            other => other,
        }
    }

    pub(super) fn run(&mut self, command: Command, editor: &Editor) {
        self.is_in_use &= !matches!(command, FindLayer | PlaceImages | PlaceSymbol | ResetLayout);
        if command == RenameSymbol {
            self.search.clear();
            self.symbols.begin_rename(editor);
        }
        if let (RenameImage, Some((id, texture))) = (command, editor.selected_image()) {
            self.search.clear();
            self.rename.begin(id, &texture.name);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        if ui.input(|input| input.pointer.any_pressed() || input.pointer.any_released()) && !ui.any_popup_open() {
            self.is_in_use = ui.rect_contains_pointer(ui.max_rect());
        }
        widgets::toolbar(ui, |ui| {
            ImportToLibrary.button(ui, editor);
            ImportSymbol.button(ui, editor);
            ui.add_space(size::GAP_SMALL);
            widgets::search_field(ui, "Search images", &mut self.search);
        });
        footer(ui, editor);
        self.symbols.is_in_use &= editor.selected_images.is_empty();
        self.symbols.show(ui, editor, &self.search);
        let textures = editor.document().textures.iter().map(|(id, texture)| (*id, Arc::clone(texture)));
        let mut entries: Vec<Entry> =
            textures.filter(|(_, texture)| widgets::matches_search(&texture.name, &self.search)).collect();
        entries.sort_by_cached_key(|(_, texture)| sequence::natural_order(&texture.name));
        match (entries.is_empty(), self.search.is_empty()) {
            (true, true) => widgets::empty_note(ui, "The pictures that you import are kept here."),
            (true, false) => widgets::empty_note(ui, "No image has that name."),
            (false, _) => self.grid(ui, editor, &entries),
        }
        self.thumbnails.forget_unused();
        drop::show_dragged(ui, editor);
    }

    fn grid(&mut self, ui: &mut Ui, editor: &mut Editor, entries: &[Entry]) {
        let width = ui.available_width() - size::GAP;
        let columns = ((width / tile::SIZE.x) as usize).max(1);
        let cell = vec2((width / columns as f32).floor(), tile::SIZE.y);
        let latest = editor.selected_images.last().copied();
        let wanted = self.rename.beginning().or(latest.filter(|_| self.followed != latest));
        self.followed = latest;
        ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| {
            let height = entries.len().div_ceil(columns) as f32 * cell.y + size::GAP;
            let (area, _) = ui.allocate_exact_size(vec2(width, height), Sense::hover());
            for (index, (id, _)) in entries.iter().enumerate() {
                let place = vec2((index % columns) as f32, (index / columns) as f32) * cell;
                let rect = Rect::from_min_size(area.min + place + vec2(size::GAP_SMALL, size::GAP_SMALL), cell);
                if wanted == Some(*id) {
                    ui.scroll_to_rect(rect, None);
                }
                if ui.is_rect_visible(rect) {
                    self.entry(ui, editor, entries, index, rect);
                }
            }
        });
    }

    fn entry(&mut self, ui: &mut Ui, editor: &mut Editor, entries: &[Entry], index: usize, rect: Rect) {
        let Some(&(id, ref texture)) = entries.get(index) else { return };
        let is_selected = editor.selected_images.contains(&id);
        let tile = tile::show(ui, rect, id, texture, is_selected, &mut self.thumbnails);
        let modifiers = ui.input(|input| input.modifiers);
        if tile.double_clicked() && modifiers.is_none() && editor.selected_images == [id] {
            self.rename.begin(id, &texture.name);
        } else if tile.clicked() {
            select(&mut editor.selected_images, entries, index, modifiers);
        } else if (tile.secondary_clicked() || tile.drag_started()) && !is_selected {
            editor.selected_images = vec![id];
        }
        drop::begin(&tile, &editor.selected_images);
        tile.context_menu(|ui| Command::menu(ui, editor, CONTEXT_MENU));
        tile.on_hover_ui(|ui| tile::describe(ui, editor.document(), id, texture));
        if let Some(name) = self.rename.show(ui, id, tile::label_rect(rect)) {
            editor.edit("Rename image", |document| library::rename(document, id, &name));
        }
    }
}

fn footer(ui: &mut Ui, editor: &mut Editor) {
    widgets::footer(ui, "image buttons", |ui| {
        for command in [PlaceImages, SwapImage, ShowInSkin, MakeSequence, CutSheet] {
            command.button(ui, editor);
        }
        widgets::right_aligned(ui, |ui| {
            DeleteImages.button(ui, editor);
            DeleteUnusedImages.button(ui, editor);
        });
    });
}

/// A click on entry `index`. Shift adds the entries between it and the last one chosen; Ctrl toggles it.
fn select(selected: &mut Vec<TextureId>, entries: &[Entry], index: usize, modifiers: Modifiers) {
    let anchor = entries.iter().position(|(id, _)| modifiers.shift && Some(id) == selected.last()).unwrap_or(index);
    if !modifiers.shift && !modifiers.command {
        selected.clear();
    }
    for (id, _) in entries.iter().take(anchor.max(index) + 1).skip(anchor.min(index)) {
        if !selected.contains(id) {
            selected.push(*id);
        } else if !modifiers.shift {
            selected.retain(|other| other != id);
        }
    }
}
