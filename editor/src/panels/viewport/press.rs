//! Whether a press on the stage is a click or a drag.
//!
//! egui takes any press that stays within 6 points for a click. Narrowing that would also narrow the double click, so
//! the time that a click may last is cut short instead, once the pointer has moved.

use eframe::egui::{Context, InputOptions, PointerButton, Pos2, Response};

/// A press that has moved this many points is a drag once it has lasted this many seconds. A click that slips is brief.
const DRAGS: [(f32, f64); 2] = [(4.0, 0.0), (2.0, 0.15)];

pub(super) fn clicked_at(stage: &Response) -> Option<Pos2> {
    stage.interact_pointer_pos().filter(|_| stage.clicked())
}

/// Where the button went down, on the frame when that turns out to be a drag.
pub(super) fn drag_began_at(stage: &Response) -> Option<Pos2> {
    stage.ctx.input(|input| input.pointer.press_origin()).filter(|_| stage.drag_started_by(PointerButton::Primary))
}

/// Must begin each frame, so that what [`watch`] sets ends with the press.
pub fn allow_slow_clicks(ctx: &Context) {
    ctx.options_mut(|options| options.input_options.max_click_duration = InputOptions::default().max_click_duration);
}

pub(super) fn watch(stage: &Response) {
    let moved = stage.ctx.input(|input| {
        // A finger is never still, and its long press is the context menu.
        let pressed = input.pointer.press_origin().filter(|_| input.pointer.primary_down() && !input.any_touches())?;
        Some(pressed.distance(input.pointer.latest_pos()?))
    });
    let moved = moved.filter(|_| stage.is_pointer_button_down_on() && !stage.dragged()).unwrap_or(0.0);
    if let Some((_, secs)) = DRAGS.into_iter().find(|(points, _)| moved >= *points) {
        stage.ctx.options_mut(|options| options.input_options.max_click_duration = secs);
        stage.ctx.request_repaint();
    }
}
