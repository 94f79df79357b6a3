//! The ruler, the frame grid and the playhead.

use eframe::egui::{
    Align2, CursorIcon, Painter, PointerButton, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2,
};
use moorea_engine::unstable::limits;

use super::axis::TimeAxis;
use crate::command::Command;
use crate::edit::actions;
use crate::state::{Editor, Playback};
use crate::theme::{self, color, size};

const TICK_SPACING: f64 = 6.0;
const LABEL_SPACING: f64 = 44.0;
/// The strip along the ruler's foot where the loop range and the action's end are taken hold of.
const GRIP_HEIGHT: f32 = 9.0;

#[derive(Default)]
pub struct Ruler {
    drag: Option<Drag>,
}

#[derive(Clone, Copy)]
enum Drag {
    /// Draws the loop range out from `anchor`.
    Range {
        anchor: u32,
        before: Option<(u32, u32)>,
    },
    Length,
}

impl Ruler {
    /// Draws the ruler, and moves the playhead to where it is pressed.
    pub fn show(&mut self, ui: &mut Ui, rect: Rect, axis: &TimeAxis, editor: &mut Editor) {
        let response = ui.interact(rect, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Ruler"));
        let (shift, origin, primary) =
            ui.input(|input| (input.modifiers.shift, input.pointer.press_origin(), input.pointer.primary_down()));
        if let Some(origin) = origin.filter(|_| shift && response.drag_started_by(PointerButton::Primary)) {
            self.drag = Some(Drag::Range { anchor: axis.nearest_frame(origin.x), before: editor.playback.range });
        }
        let scrubs = self.drag.is_none() && !shift && (primary || response.clicked() || response.secondary_clicked());
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| scrubs) {
            editor.playback.seek(axis.nearest_frame(rect.x_range().clamp(pointer.x)));
        }
        paint_scale(ui, rect, axis, &response);
        self.grips(ui, rect, axis, editor);
        self.drag = self.drag.and_then(|drag| drag.update(ui, axis, editor));
        response.context_menu(|ui| {
            use Command::{ClearLoopRange, FitTime, InsertFrame, LoopEnd, LoopStart, RemoveFrame};
            let groups: [&[_]; 3] = [&[LoopStart, LoopEnd, ClearLoopRange], &[InsertFrame, RemoveFrame], &[FitTime]];
            Command::menu(ui, editor, &groups);
        });
    }

    fn grips(&mut self, ui: &Ui, ruler: Rect, axis: &TimeAxis, editor: &Editor) {
        let strip = ruler.with_min_y(ruler.bottom() - GRIP_HEIGHT);
        let painter = ui.painter_at(ruler);
        let length = editor.action().map_or(0, |action| action.length);
        let mut grips = vec![("End of the action", length, color::TEXT_SUBDUED, Drag::Length)];
        if let before @ Some(_) = editor.playback.range {
            let (first, last) = editor.playback.bounds(length);
            painter.hline(axis.x(first.into())..=axis.x(last.into()), strip.bottom() - 2.5, (3.0, color::SUCCESS));
            grips.push(("Start of the loop range", first, color::SUCCESS, Drag::Range { anchor: last, before }));
            grips.push(("End of the loop range", last, color::SUCCESS, Drag::Range { anchor: first, before }));
        }
        for (name, frame, tint, drag) in grips {
            let grip = Rect::from_center_size(pos2(axis.x(frame.into()), strip.center().y), vec2(12.0, GRIP_HEIGHT));
            if !ruler.intersects(grip) {
                continue;
            }
            let response = ui.interact(grip, ui.make_persistent_id(name), Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, name));
            let tint = if response.hovered() { color::TEXT_STRONG } else { tint };
            painter.rect_filled(grip.shrink2(vec2(3.0, 0.0)), 2.0, tint);
            if response
                .on_hover_cursor(CursorIcon::ResizeColumn)
                .on_hover_text(name)
                .drag_started_by(PointerButton::Primary)
            {
                self.drag = Some(drag);
            }
        }
    }
}

impl Drag {
    /// Follows the pointer, and gives itself back while the drag goes on.
    fn update(self, ui: &Ui, axis: &TimeAxis, editor: &mut Editor) -> Option<Self> {
        let (pointer, held) = super::keys::drag_position(ui.ctx())?;
        let frame = axis.nearest_frame(pointer.x).min(limits::FRAMES);
        let action = editor.action()?.id;
        match self {
            Self::Range { before, .. } if !editor.hold_gesture() => {
                editor.playback.range = before;
                return None;
            }
            Self::Range { anchor, .. } => {
                editor.playback.range = (frame != anchor).then_some((frame.min(anchor), frame.max(anchor)));
            }
            Self::Length => editor.drag("Change action length", |document| {
                actions::change(document, action, |action| action.length = frame.max(1));
            })?,
        }
        held.then_some(self)
    }
}

fn paint_scale(ui: &Ui, rect: Rect, axis: &TimeAxis, response: &Response) {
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
    if let Some(pointer) = response.clone().on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).hover_pos() {
        painter.vline(axis.x(axis.nearest_frame(pointer.x).into()), rect.y_range(), (1.0, color::TEXT_SUBDUED));
    }
}

/// A line down `rect` under each of the ruler's numbers.
pub fn paint_grid(painter: &Painter, rect: Rect, axis: &TimeAxis) {
    for frame in axis.frames_in_sight(steps(axis).1) {
        painter.vline(painter.round_to_pixel_center(axis.x(frame.into())), rect.y_range(), (1.0, color::ROW_HOVER));
    }
}

/// Darkens the time that does not play: outside the loop range, or after the action's end.
pub fn paint_unplayed(painter: &Painter, rect: Rect, axis: &TimeAxis, editor: &Editor) {
    // Clear of the keys on the first and last frame.
    const MARGIN: f32 = 6.0;
    let (first, last) = editor.playback.bounds(editor.action().map_or(0, |action| action.length));
    painter.rect_filled(rect.with_min_x((axis.x(last.into()) + MARGIN).max(rect.left())), 0.0, color::SHADE);
    if first > 0 && axis.x(first.into()) - MARGIN > rect.left() {
        painter.rect_filled(rect.with_max_x(axis.x(first.into()) - MARGIN), 0.0, color::SHADE);
    }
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
