//! The words that the viewport shows over the stage.

use eframe::egui::{
    Align, Align2, Color32, Frame, Layout, Margin, Painter, Pos2, Rect, RichText, Sense, Ui, UiBuilder, vec2,
};

use crate::command::Command;
use crate::edit::pose::Target;
use crate::state::Editor;
use crate::theme::{self, color, icon, size};
use crate::widgets;

pub fn paint_in_middle(painter: &Painter, area: Rect, text: &str) {
    painter.text(area.center(), Align2::CENTER_CENTER, text, theme::body_font(), color::TEXT_SUBDUED);
}

pub fn paint_beside_pointer(painter: &Painter, pointer: Pos2, text: &str) {
    paint_chip(painter, pointer + vec2(18.0, 18.0), Align2::LEFT_TOP, text, color::TEXT_STRONG);
}

/// Says what a change would do: to the setup pose, or at which frame of which action.
pub fn paint_mode(painter: &Painter, editor: &Editor, area: Rect) {
    let frame = editor.playback.frame();
    let (text, tint) = match editor.action() {
        None => ("Setup pose".to_owned(), color::ACCENT_BRIGHT),
        Some(action) if editor.view.auto_key => (format!("{}  ·  frame {frame}", action.name), color::TEXT),
        Some(action) => (format!("{}  ·  frame {frame}  ·  auto-key off", action.name), color::UNKEYED),
    };
    paint_chip(painter, area.left_bottom() + vec2(size::GAP, -size::GAP), Align2::LEFT_BOTTOM, &text, tint);
}

pub fn paint_chip(painter: &Painter, at: Pos2, anchor: Align2, text: &str, tint: Color32) {
    let galley = painter.layout_no_wrap(text.to_owned(), theme::body_font(), tint);
    let padding = vec2(6.0, 3.0);
    let rect = anchor.anchor_size(at, galley.size() + 2.0 * padding);
    let rect = rect.translate((painter.clip_rect().max - rect.max).min(vec2(0.0, 0.0)));
    painter.rect_filled(rect, size::RADIUS, color::POPUP);
    painter.galley((rect.min + padding).round(), galley, tint);
}

/// While changes wait for a key, a bar says where, and offers to key or discard them.
pub fn unkeyed_bar(ui: &mut Ui, editor: &mut Editor, area: Rect) {
    let moments = editor.unkeyed().moments();
    let here = |&(action, frame): &_| editor.target() == Target::Key { action, frame };
    let elsewhere = moments.iter().copied().find(|moment| !here(moment));
    let text = match (moments.as_slice(), elsewhere) {
        ([], _) => return,
        ([_], None) => "Unkeyed changes here".to_owned(),
        ([_], Some((_, frame))) => format!("Unkeyed changes at frame {frame}"),
        (several, _) => format!("Unkeyed changes at {} frames", several.len()),
    };
    bar(ui, "unkeyed", area, |ui| {
        Command::DiscardUnkeyed.labelled_button(ui, editor);
        Command::KeyUnkeyed.labelled_button(ui, editor);
        if let Some((action, frame)) = elsewhere
            && widgets::toggle_button(ui, icon::CARET_LINE_RIGHT, "Go there", false).clicked()
        {
            editor.show_action(action);
            editor.playback.seek(frame);
        }
        ui.label(RichText::new(text).color(color::UNKEYED));
    });
}

/// A strip of controls in the top right corner of `area`, laid out from the right.
pub fn bar(ui: &mut Ui, id: &str, area: Rect, contents: impl FnOnce(&mut Ui)) {
    let strip = area.shrink(size::GAP);
    let strip = strip.with_max_y(strip.top() + size::TOOLBAR);
    let builder = UiBuilder::new().id_salt(id).max_rect(strip).layout(Layout::right_to_left(Align::Center));
    let frame = Frame::new().fill(color::POPUP).corner_radius(size::RADIUS_POPUP).inner_margin(Margin::symmetric(8, 4));
    frame.show(&mut ui.new_child(builder.sense(Sense::CLICK)), |ui| {
        ui.spacing_mut().item_spacing.x = size::GAP_SMALL;
        contents(ui);
    });
}
