//! Buttons and menu items for commands.

use eframe::egui::{Atom, AtomExt, Button, Context, Key, Response, RichText, ScrollArea, Ui, vec2};

use super::Command;
use crate::state::Editor;
use crate::theme::{Icon, color, icon, size};
use crate::widgets;

impl Command {
    /// A toolbar button that shows the command's icon.
    pub fn button(self, ui: &mut Ui, editor: &mut Editor) {
        let on = self.is_on(editor) == Some(true);
        let icon = self.current_icon(editor);
        self.control(ui, editor, |ui| widgets::icon_button(ui, icon, self.label(), on));
    }

    /// A toolbar button that shows the command's icon and label.
    pub fn labelled_button(self, ui: &mut Ui, editor: &mut Editor) {
        let on = self.is_on(editor) == Some(true);
        let icon = self.current_icon(editor);
        self.control(ui, editor, |ui| widgets::toggle_button(ui, icon, self.label(), on));
    }

    /// Groups of menu items, with a line between them.
    pub fn menu(ui: &mut Ui, editor: &mut Editor, groups: &[&[Self]]) {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for command in *group {
                command.menu_item(ui, editor);
            }
        }
    }

    /// A menu that scrolls where it would run off a small screen.
    pub fn long_menu(ui: &mut Ui, editor: &mut Editor, groups: &[&[Self]]) {
        let room = ui.content_rect().height() - 2.0 * size::TOP_BAR;
        ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| Self::menu(ui, editor, groups));
    }

    /// A line of a menu, with its shortcut, and a tick while the command is on.
    fn menu_item(self, ui: &mut Ui, editor: &mut Editor) {
        let label = self.current_label(editor);
        let mark = match self.is_on(editor) {
            Some(on) => on.then_some(icon::CHECK),
            None => self.icon(),
        };
        let mark = mark.map_or_else(Atom::default, |mark| mark.text().color(color::TEXT_SUBDUED).into());
        let item = Button::new((mark.atom_size(vec2(size::INDENT + 2.0, size::INDENT)), label.as_str()))
            .shortcut_text(self.shortcut_text(ui.ctx()).unwrap_or_default())
            .min_size(vec2(220.0, size::ROW));
        if ui.add_enabled(self.is_enabled(editor), item).accessible_name(&label).clicked() {
            editor.request(self);
            ui.close();
        }
    }

    /// The first shortcut, as this platform writes it.
    pub fn shortcut_text(self, ctx: &Context) -> Option<String> {
        self.shortcut_texts(ctx).next()
    }

    /// Every shortcut, as this platform writes it.
    pub fn shortcut_texts(self, ctx: &Context) -> impl Iterator<Item = String> {
        self.shortcuts().iter().map(|shortcut| {
            let key = shortcut.logical_key;
            let symbol = if key == Key::Minus { "-" } else { key.symbol_or_name() };
            let text = ctx.format_shortcut(shortcut);
            // egui spells punctuation out ("Comma"), which is harder to find on a keyboard.
            if symbol.is_ascii() { text.replace(key.name(), symbol) } else { text }
        })
    }

    fn control(self, ui: &mut Ui, editor: &mut Editor, widget: impl FnOnce(&mut Ui) -> Response) {
        let response = ui.add_enabled_ui(self.is_enabled(editor), widget).inner;
        let tooltip = |ui: &mut Ui| self.tooltip(ui, editor);
        if response.on_hover_ui(tooltip).on_disabled_hover_ui(tooltip).clicked() {
            editor.request(self);
        }
    }

    fn tooltip(self, ui: &mut Ui, editor: &Editor) {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.horizontal(|ui| {
            ui.label(RichText::new(self.current_label(editor)).color(color::TEXT_STRONG));
            if let Some(shortcut) = self.shortcut_text(ui.ctx()) {
                ui.weak(shortcut);
            }
        });
        ui.weak(self.hint());
    }

    fn current_label(self, editor: &Editor) -> String {
        let object = match self {
            Self::Undo => editor.history().undo_name(),
            Self::Redo => editor.history().redo_name(),
            Self::Cut | Self::Copy if !editor.selection.keys.is_empty() => Some("keys"),
            Self::Cut | Self::Copy => editor.selection.primary().map(|_| "layers"),
            _ => None,
        };
        object.map_or_else(|| self.label().to_owned(), |object| format!("{} {}", self.label(), object.to_lowercase()))
    }

    fn current_icon(self, editor: &Editor) -> Icon {
        match self {
            Self::PlayPause if editor.playback.is_playing() => icon::PAUSE,
            _ => self.icon().unwrap_or(icon::DIAMOND),
        }
    }
}
