//! What lists share: searching, renaming in place, and dragging rows.

use eframe::egui::{
    Align2, Area, Frame, Id, Key, Margin, Order, Rect, Response, StrokeKind, TextEdit, Ui, UiBuilder, vec2,
};

use super::focus_and_select;
use crate::theme::{color, icon, size};

/// A field that filters a list. Esc empties it.
pub fn search_field(ui: &mut Ui, name: &str, text: &mut String) -> Response {
    let margin = Margin { left: 24, right: 6, top: 3, bottom: 3 };
    let field = TextEdit::singleline(text).hint_text("Search").margin(margin).align(Align2::LEFT_CENTER);
    let response = ui.add_sized(vec2(ui.available_width(), size::CONTROL), field).accessible_name(name);
    let center = response.rect.left_center() + vec2(size::PADDING, 0.0);
    icon::MAGNIFYING_GLASS.paint_sized(ui.painter(), center, size::TEXT, color::TEXT_SUBDUED);
    if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
        text.clear();
    }
    response
}

/// Whether `text` holds every word of `search`, in either case.
pub fn matches_search(text: &str, search: &str) -> bool {
    let text = text.to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// The renaming of one row of a list, over its label.
pub struct InlineRename<Subject> {
    typing: Option<(Subject, String)>,
    is_fresh: bool,
}

impl<Subject> Default for InlineRename<Subject> {
    fn default() -> Self {
        Self { typing: None, is_fresh: false }
    }
}

impl<Subject: Copy + PartialEq> InlineRename<Subject> {
    pub fn begin(&mut self, subject: Subject, name: &str) {
        *self = Self { typing: Some((subject, name.to_owned())), is_fresh: true };
    }

    /// The row that must be scrolled to, because its field is about to appear.
    pub fn beginning(&self) -> Option<Subject> {
        self.typing.as_ref().filter(|_| self.is_fresh).map(|(subject, _)| *subject)
    }

    /// Shows the field if `subject` is being renamed, and returns the name once it is accepted.
    pub fn show(&mut self, ui: &mut Ui, subject: Subject, label: Rect) -> Option<String> {
        let (_, text) = self.typing.as_mut().filter(|(renamed, _)| *renamed == subject)?;
        let id = Id::unique(std::any::type_name::<Subject>());
        let rect = Rect::from_center_size(label.center() - vec2(2.0, 0.0), vec2(label.width() + 4.0, size::CONTROL));
        let field = TextEdit::singleline(text).id(id).margin(Margin::symmetric(4, 2)).align(Align2::LEFT_CENTER);
        let response = ui.new_child(UiBuilder::new().max_rect(rect)).add_sized(rect.size(), field);
        // Only once it is added: the press of a quick double-click would take the keyboard away again.
        if std::mem::take(&mut self.is_fresh) {
            focus_and_select(&response, text);
        }
        response.accessible_name("New name");
        if ui.memory(|memory| memory.has_focus(id)) {
            return None;
        }
        let (_, text) = self.typing.take()?;
        let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        Some(text.trim().to_owned()).filter(|name| !is_cancelled && !name.is_empty())
    }
}

/// Says beside the pointer what is being dragged.
pub fn drag_label(ui: &Ui, text: &str) {
    let Some(pointer) = ui.pointer_latest_pos() else { return };
    let area = Area::new(Id::unique("drag label")).order(Order::Tooltip).interactable(false);
    area.fixed_pos(pointer + vec2(size::INDENT, size::PADDING)).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| ui.add(eframe::egui::Label::new(text).extend()));
    });
}

/// Outlines what a drop would land on.
pub fn paint_drop_target(ui: &Ui, rect: Rect) {
    ui.painter().rect_stroke(rect, size::RADIUS, (2.0, color::ACCENT_BRIGHT), StrokeKind::Inside);
}

/// Scrolls a list while something is dragged over its top or bottom row.
pub fn scroll_while_dragging(ui: &Ui) {
    const POINTS_PER_SECOND: f32 = 400.0;
    let view = ui.clip_rect();
    let Some(pointer) = ui.pointer_latest_pos().filter(|pointer| view.expand2(vec2(0.0, size::ROW)).contains(*pointer))
    else {
        return;
    };
    let direction =
        f32::from(pointer.y < view.top() + size::GAP) - f32::from(pointer.y > view.bottom() - size::PADDING);
    if direction != 0.0 {
        let step = direction * POINTS_PER_SECOND * ui.input(|input| input.stable_dt.min(0.1));
        ui.scroll_with_delta_animation(vec2(0.0, step), eframe::egui::style::ScrollAnimation::none());
        ui.request_repaint();
    }
}
