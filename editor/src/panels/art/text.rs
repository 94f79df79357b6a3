//! A text's words, font and spacing.

use eframe::egui::{
    Button, Context, Id, Key, Margin, Modifiers, Popup, PopupCloseBehavior, Response, TextEdit, Ui, vec2,
};
use moorea_engine::unstable::art::{Align, BUNDLED_FAMILY, Figure, Fonts, TextStyle};
use moorea_engine::unstable::{LayerId, limits};

use crate::state::{ArtKind, Editor, Typing, TypingInto};
use crate::theme::{color, icon, size};
use crate::widgets::{self, NumberField, Row};

const WISH_FOR_FONTS: &str = "wish for fonts";
const LIST_WIDTH: f32 = 240.0;
const LIST_ROWS: f32 = 10.0;
const LARGEST_SIZE: f64 = 1000.0;

/// This machine's fonts, once another thread has found them.
pub fn fonts(ctx: &Context) -> Option<&'static Fonts> {
    let found = Fonts::installed_if_found();
    if found.is_none() {
        ctx.data_mut(|data| _ = data.get_temp_mut_or(Id::unique(WISH_FOR_FONTS), true));
    }
    found
}

/// Whether [`fonts`] has been asked for in vain. It says so once.
pub fn take_wish_for_fonts(ctx: &Context) -> bool {
    let wish = Id::unique(WISH_FOR_FONTS);
    ctx.data_mut(|data| data.get_temp(wish) == Some(true) && std::mem::take(data.get_temp_mut_or(wish, false)))
}

/// A field of several lines, in which Ctrl+Enter ends the typing.
pub fn typing_field(ui: &mut Ui, name: &str, id: Id, text: &mut String) -> Response {
    if ui.memory(|memory| memory.has_focus(id))
        && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter))
    {
        ui.memory_mut(|memory| memory.surrender_focus(id));
    }
    let field = TextEdit::multiline(text).id(id).desired_rows(1).char_limit(limits::CHARACTERS).hint_text("Type here");
    ui.add(field.margin(Margin::symmetric(6, 3)).desired_width(f32::INFINITY)).accessible_name(name)
}

pub(super) fn rows(ui: &mut Ui, editor: &mut Editor, layer: LayerId, style: &TextStyle) {
    let fonts = fonts(ui.ctx());
    ui.add_enabled_ui(fonts.is_some(), |ui| {
        content(ui, editor, layer);
        super::live::rows(ui, editor, layer);
        widgets::property(ui, "Font", |ui| font_list(ui, editor, "Font family", style));
        if fonts.is_some_and(|fonts| !fonts.has(&style.font)) {
            let warning =
                format!("“{}” is not installed. Changing the letters sets them in {BUNDLED_FAMILY}.", style.font);
            ui.colored_label(color::WARNING, warning);
        }
        widgets::property(ui, "Size", |ui| font_size(ui, editor, "Text size", style));
        widgets::property(ui, "Style", |ui| switches(ui, editor, style));
        let field = NumberField::new("Line height", style.line_height * 100.0).unit("%").whole().range(10.0..=1000.0);
        if let Some(change) = widgets::property(ui, "Line height", |ui| field.show(ui)) {
            restyle(editor, "Change line height", change.dragging, |style| style.line_height = change.value / 100.0);
        }
        let field = NumberField::new("Letter spacing", style.letter_spacing).unit(" px").per_point(0.1);
        if let Some(change) = widgets::property(ui, "Spacing", |ui| field.range(-100.0..=500.0).show(ui)) {
            restyle(editor, "Change letter spacing", change.dragging, |style| style.letter_spacing = change.value);
        }
    });
}

fn content(ui: &mut Ui, editor: &mut Editor, layer: LayerId) {
    let id = ui.make_persistent_id("text content");
    let begun = ui.data(|data| data.get_temp::<Typing>(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut typing = begun.unwrap_or_else(|| Typing::new(editor, TypingInto::Layer(layer)));
    if typing_field(ui, "Text content", id, &mut typing.text).changed() {
        editor.type_text(&mut typing);
    }
    ui.data_mut(|data| data.insert_temp(id, typing));
}

fn restyle(editor: &mut Editor, name: &str, dragging: bool, change: impl Fn(&mut TextStyle)) {
    editor.change_art(ArtKind::Text, name, dragging, |art| {
        if let Figure::Text(text) = &mut art.figure {
            change(&mut text.style);
        }
    });
}

pub(super) fn font_size(ui: &mut Ui, editor: &mut Editor, name: &str, style: &TextStyle) {
    if let Some(change) =
        NumberField::new(name, style.size).unit(" px").per_point(0.5).range(1.0..=LARGEST_SIZE).show(ui)
    {
        restyle(editor, "Change text size", change.dragging, |style| style.size = change.value);
    }
}

fn switches(ui: &mut Ui, editor: &mut Editor, style: &TextStyle) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let mut switch = |icon, name, on| widgets::icon_button(ui, icon, name, on).on_hover_text(name).clicked();
    if switch(icon::TEXT_B, "Bold", style.bold) {
        restyle(editor, "Change bold", false, |new| new.bold = !style.bold);
    }
    if switch(icon::TEXT_ITALIC, "Italic", style.italic) {
        restyle(editor, "Change italic", false, |new| new.italic = !style.italic);
    }
    for (align, icon, name) in [
        (Align::Left, icon::TEXT_ALIGN_LEFT, "Align text left"),
        (Align::Center, icon::TEXT_ALIGN_CENTER, "Centre text"),
        (Align::Right, icon::TEXT_ALIGN_RIGHT, "Align text right"),
    ] {
        if switch(icon, name, style.align == align) {
            restyle(editor, "Align text", false, |new| new.align = align);
        }
    }
}

/// A button across the width that is left, which opens a list of families to search.
pub(super) fn font_list(ui: &mut Ui, editor: &mut Editor, name: &str, style: &TextStyle) {
    let fonts = fonts(ui.ctx());
    let button = Button::new(if fonts.is_some() { &style.font } else { "Finding fonts…" }).truncate();
    let button = button.right_text(icon::CARET_DOWN.text().size(10.0));
    let button = ui.add(button.min_size(vec2(ui.available_width(), size::CONTROL))).accessible_name(name);
    let popup = Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = fonts.and_then(|fonts| popup.show(|ui| choose_family(ui, fonts, &style.font, button.clicked())));
    if let Some(family) = shown.and_then(|shown| shown.inner) {
        Popup::close_all(ui.ctx());
        restyle(editor, "Change font", false, |style| family.clone_into(&mut style.font));
    }
}

/// Enter takes the first family that matches the search.
fn choose_family<'a>(ui: &mut Ui, fonts: &'a Fonts, current: &str, is_new: bool) -> Option<&'a str> {
    ui.set_width(LIST_WIDTH);
    let id = Id::unique("font being searched for");
    let mut search = ui.data(|data| data.get_temp::<String>(id)).filter(|_| !is_new).unwrap_or_default();
    let field = widgets::search_field(ui, "Search fonts", &mut search);
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let matches = fonts.families().iter().filter(|family| widgets::matches_search(&family.all_names, &search));
    let names: Vec<&str> = matches.map(|family| family.name.as_str()).collect();
    let mut chosen = names.first().copied().filter(|_| is_entered && !search.is_empty());
    ui.data_mut(|data| data.insert_temp(id, search));
    ui.allocate_ui(vec2(LIST_WIDTH, LIST_ROWS * size::ROW), |ui| {
        ui.set_height(LIST_ROWS * size::ROW);
        if names.is_empty() {
            return widgets::empty_note(ui, "No font has that name.");
        }
        let reveal = names.iter().position(|name| is_new && *name == current);
        widgets::list(ui, names.len(), reveal, |ui, index| {
            let Some(&name) = names.get(index) else { return };
            let row = Row::new(name).accessible_name(format!("Font {name}")).selected(name == current);
            chosen = chosen.or(row.show(ui).response.clicked().then_some(name));
        });
    });
    chosen
}
