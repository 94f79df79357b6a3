//! The frames that panels are built from.

use eframe::egui::{Align, Frame, Label, Layout, Margin, Panel, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};

use crate::theme::{color, size};

/// A strip of buttons across the top of a panel.
pub fn toolbar(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), size::TOOLBAR), Sense::hover());
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, color::SEPARATOR));
    let inner = UiBuilder::new().max_rect(rect.shrink2(vec2(6.0, 0.0))).layout(Layout::left_to_right(Align::Center));
    let mut ui = ui.new_child(inner);
    ui.spacing_mut().item_spacing.x = 2.0;
    contents(&mut ui);
}

/// A strip of buttons across the bottom of what is left of a panel. It must come before what fills the panel.
pub fn footer(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().inner_margin(Margin::symmetric(6, 0));
    let strip = Panel::bottom(ui.make_persistent_id(name)).resizable(false).exact_size(size::TOOLBAR).frame(frame);
    strip.show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.horizontal_centered(contents);
    });
}

/// One subdued line, cut short to fit.
pub fn side_note(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).weak()).truncate());
}

/// A short line between groups of a toolbar.
pub fn divider(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(size::PADDING + 1.0, size::INDENT), Sense::hover());
    ui.painter().vline(rect.center().x, rect.y_range(), (1.0, color::HOVER));
}

/// Lays `contents` out from the right end of a toolbar.
pub fn right_aligned(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), contents);
}

/// A scrolling list of `count` rows, of which only those in sight are built.
pub fn list(ui: &mut Ui, count: usize, reveal: Option<usize>, mut row: impl FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).animated(false).show_rows(ui, size::ROW, count, |ui, range| {
        if let Some(index) = reveal {
            let top = ui.max_rect().top() + (index as f32 - range.start as f32) * size::ROW;
            ui.scroll_to_rect(ui.max_rect().with_min_y(top).with_max_y(top + size::ROW), None);
        }
        for index in range {
            ui.scope_builder(UiBuilder::new().id_salt(index), |ui| row(ui, index));
        }
    });
}

/// A titled group of properties.
pub fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    Frame::new().inner_margin(Margin::symmetric(size::PADDING as i8, 10)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing = vec2(size::GAP_SMALL, size::GAP_SMALL);
        ui.add(Label::new(RichText::new(title).color(color::TEXT_STRONG)).truncate());
        ui.add_space(size::GAP_SMALL);
        contents(ui);
    });
    ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top() - 0.5, (1.0, color::SEPARATOR));
}

/// A label with its controls beside it.
pub fn property<R>(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(vec2(size::PROPERTY_LABEL, size::CONTROL), *ui.layout(), |ui| {
            ui.set_min_width(size::PROPERTY_LABEL);
            ui.add(Label::new(RichText::new(label).weak()).truncate());
        });
        controls(ui)
    });
    row.inner
}

/// What an empty panel says in place of its contents.
pub fn empty_note(ui: &mut Ui, text: &str) {
    Frame::new().inner_margin(size::ROW).show(ui, |ui| {
        ui.vertical_centered(|ui| ui.weak(text));
    });
}

/// The width of each of `count` fields that share what is left of a row.
pub fn shared_width(ui: &Ui, count: usize) -> f32 {
    let gaps = ui.spacing().item_spacing.x * (count as f32 - 1.0);
    ((ui.available_width() - gaps) / count as f32).floor()
}
