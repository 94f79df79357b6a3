//! The ruler, the frame grid and the playhead.

use eframe::egui::{Align2, CursorIcon, Painter, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::axis::TimeAxis;
use crate::state::Playback;
use crate::theme::{self, color, size};

const TICK_SPACING: f64 = 6.0;
const LABEL_SPACING: f64 = 44.0;

/// Draws the ruler, and moves the playhead to where it is pressed.
pub fn show(ui: &mut Ui, rect: Rect, axis: &TimeAxis, playback: &mut Playback) {
    let response = ui.interact(rect, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Ruler"));
    if let Some(pointer) = response.interact_pointer_pos() {
        playback.seek(axis.nearest_frame(rect.x_range().clamp(pointer.x)));
    }
    let painter = ui.painter_at(rect);
    let (tick_step, label_step) = steps(axis);
    for frame in axis.frames_in_sight(tick_step) {
        let x = painter.round_to_pixel_center(axis.x(frame.into()));
        let labelled = frame.is_multiple_of(label_step);
        let height = if labelled { 6.0 } else { 3.0 };
        painter.vline(x, rect.bottom() - height..=rect.bottom(), (1.0, color::TEXT_FAINT));
        if labelled {
            let anchor = pos2(x, rect.top() + 10.0);
            painter.text(anchor, Align2::CENTER_CENTER, frame, theme::small_font(), color::TEXT_SUBDUED);
        }
    }
    if let Some(pointer) = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).hover_pos() {
        painter.vline(axis.x(axis.nearest_frame(pointer.x).into()), rect.y_range(), (1.0, color::TEXT_SUBDUED));
    }
}

/// A line down `rect` under each of the ruler's numbers.
pub fn paint_grid(painter: &Painter, rect: Rect, axis: &TimeAxis) {
    for frame in axis.frames_in_sight(steps(axis).1) {
        painter.vline(painter.round_to_pixel_center(axis.x(frame.into())), rect.y_range(), (1.0, color::ROW_HOVER));
    }
}

/// Darkens the time after the action's end.
pub fn paint_end(painter: &Painter, rect: Rect, axis: &TimeAxis, length: u32) {
    painter.rect_filled(rect.with_min_x(axis.x(length.into()).max(rect.left())), 0.0, color::SHADE);
}

/// A line down `rect`, under a flag with the frame's number.
pub fn paint_playhead(painter: &Painter, rect: Rect, axis: &TimeAxis, playback: &Playback) {
    let x = painter.round_to_pixel_center(axis.x(playback.position()));
    painter.vline(x, rect.top() + size::GAP..=rect.bottom(), (1.0, color::ACCENT_BRIGHT));
    let number = painter.layout_no_wrap(playback.frame().to_string(), theme::small_font(), color::TEXT_STRONG);
    let flag = Rect::from_center_size(pos2(x, rect.top() + 10.0), vec2(number.size().x + size::PADDING, size::INDENT));
    painter.rect_filled(flag, size::RADIUS, color::ACCENT);
    painter.galley(flag.center() - number.size() / 2.0, number, color::TEXT_STRONG);
}

/// Frames between ticks, and between numbers.
fn steps(axis: &TimeAxis) -> (u32, u32) {
    let tick_step = axis.step(TICK_SPACING, 1);
    (tick_step, axis.step(LABEL_SPACING, tick_step))
}
