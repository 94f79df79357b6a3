//! Buttons.

use eframe::egui::{Button, Color32, Response, RichText, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

use crate::theme::{self, Icon, color, size};

/// A square button that shows only an icon. `name` is what a screen reader says.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str, on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size::ROW), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), on, name));
    let tint = paint_background(ui, &response, on);
    icon.paint(ui.painter(), rect.center(), tint);
    response
}

/// A button with an icon and a label, filled with the accent while it is `on`.
pub fn toggle_button(ui: &mut Ui, icon: Icon, label: &str, on: bool) -> Response {
    let galley = ui.painter().layout_no_wrap(label.to_owned(), theme::body_font(), Color32::PLACEHOLDER);
    let text_left = size::GAP + size::ICON + size::GAP_SMALL + 2.0;
    let wanted = vec2(text_left + galley.size().x + size::GAP + 2.0, size::ROW);
    let (rect, response) = ui.allocate_exact_size(wanted, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), on, label));
    let tint = paint_background(ui, &response, on);
    icon.paint(ui.painter(), rect.left_center() + vec2(size::GAP + size::ICON / 2.0, 0.0), tint);
    ui.painter().galley((rect.left_center() + vec2(text_left, -galley.size().y / 2.0)).round(), galley, tint);
    response
}

/// The button of a dialog that Enter presses.
pub fn primary_button(label: &str) -> Button<'static> {
    dialog_button(RichText::new(label).color(color::TEXT_STRONG)).fill(color::ACCENT)
}

/// Any other button of a dialog.
pub fn secondary_button(label: &str) -> Button<'static> {
    dialog_button(RichText::new(label)).fill(color::HOVER)
}

fn dialog_button(text: RichText) -> Button<'static> {
    use eframe::egui::Atom;
    Button::new((Atom::grow(), text, Atom::grow())).min_size(vec2(76.0, size::TAB_BAR))
}

/// Paints what is behind a flat button and returns the colour for what is on it.
fn paint_background(ui: &Ui, response: &Response, on: bool) -> Color32 {
    let (fill, tint) = if on {
        (color::ACCENT, color::TEXT_STRONG)
    } else if response.is_pointer_button_down_on() {
        (color::PRESSED, color::TEXT_STRONG)
    } else if response.hovered() {
        (color::HOVER, color::TEXT_STRONG)
    } else {
        (Color32::TRANSPARENT, color::TEXT)
    };
    let focus = if response.has_focus() { Stroke::new(1.0, color::ACCENT_BRIGHT) } else { Stroke::NONE };
    ui.painter().rect(response.rect, size::RADIUS, fill, focus, StrokeKind::Inside);
    tint
}
