//! What the timeline and the curves share: one time axis, the toolbar, the ruler and the ways to select keys.

mod axis;
mod ease_picker;
pub mod keys;
pub mod names;
mod ruler;
mod simplify;
mod transport;

use eframe::egui::{Context, PointerButton, Rect, Sense, Ui, vec2};
use moorea_engine::unstable::ActionId;

pub use self::axis::TimeAxis;
use self::ruler::Ruler;
use self::simplify::SimplifyBox;
use crate::command::Command;
use crate::state::Editor;
use crate::theme::{color, size};
use crate::widgets;

const RULER_HINT: &str = "Drag to scrub. Shift-drag sets a loop range. The wheel zooms.";
const NAMES_WIDTH: f32 = 200.0;
/// How much one press of a zoom key spreads the frames.
const ZOOM_STEP: f32 = 1.5;

/// The stretch of time in sight.
#[derive(Default)]
pub struct TimeView {
    /// The view of an action that the user has zoomed or scrolled. Any other is fitted.
    adjusted: Option<(ActionId, TimeAxis)>,
    /// The action and the length that the view is fitted to. It does not shrink with the action, so that a retiming
    /// shows, and it waits for a drag to end before it grows, or keys would slide under the pointer.
    fitted: (Option<ActionId>, u32),
    /// A zoom that a command asked for.
    zoom: Option<f32>,
    /// Where the playhead was when the view last made sure of showing it.
    followed: f64,
    /// The last pass in which the pointer was over a panel of keys, and that panel's hint.
    hovered: Option<(u64, &'static str)>,
    ruler: Ruler,
    simplify: SimplifyBox,
}

/// The parts of a panel below its toolbar.
#[derive(Clone, Copy)]
pub struct Areas {
    pub axis: TimeAxis,
    /// Left of the ruler.
    pub corner: Rect,
    pub names: Rect,
    pub keys: Rect,
}

impl TimeView {
    /// Draws the toolbar, the ruler and the playhead around `contents`, which is skipped in Setup.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        hint: &'static str,
        contents: impl FnOnce(&mut Ui, &mut Editor, Areas),
    ) {
        transport::show(ui, editor);
        if editor.action().is_none() {
            return widgets::empty_note(ui, "This is the setup pose. Switch to Animate to set keys.");
        }
        let body = ui.available_rect_before_wrap();
        if ui.rect_contains_pointer(body) {
            let on_ruler = ui.rect_contains_pointer(body.with_max_y(body.top() + size::ROW));
            let hovered = (ui.ctx().cumulative_pass_nr(), if on_ruler { RULER_HINT } else { hint });
            // The status bar was drawn before this panel.
            if self.hint(ui.ctx()) != Some(hovered.1) {
                ui.ctx().request_repaint();
            }
            self.hovered = Some(hovered);
        } else if self.hovered.is_some_and(|(pass, shown)| {
            pass + 1 == ui.ctx().cumulative_pass_nr() && [hint, RULER_HINT].contains(&shown)
        }) {
            ui.ctx().request_repaint();
        }
        let time_area = body.with_min_x(body.left() + NAMES_WIDTH.min(body.width() * 0.4).round());
        let axis = self.axis(ui, editor, time_area);
        let (header, _) = ui.allocate_exact_size(vec2(body.width(), size::ROW), Sense::hover());
        let areas = Areas {
            axis,
            corner: header.with_max_x(time_area.left()),
            names: body.with_max_x(time_area.left()).with_min_y(header.bottom()),
            keys: time_area.with_min_y(header.bottom()),
        };
        let painter = ui.painter_at(time_area);
        ruler::paint_grid(&painter, areas.keys, &axis);
        ruler::paint_unplayed(&painter, time_area, &axis, editor);
        contents(ui, editor, areas);
        self.ruler.show(ui, header.with_min_x(time_area.left()), &axis, editor);
        ui.painter().hline(header.x_range(), header.bottom() - 0.5, (1.0, color::SEPARATOR));
        ui.painter().vline(time_area.left() + 0.5, body.y_range(), (1.0, color::SEPARATOR));
        ruler::paint_playhead(&painter, time_area, &axis, &editor.playback);
        self.simplify.show(ui, editor);
    }

    /// What the mouse does, for the status bar, if it was over a panel of keys when that was last drawn.
    pub fn hint(&self, ctx: &Context) -> Option<&'static str> {
        self.hovered.filter(|(pass, _)| pass + 1 >= ctx.cumulative_pass_nr()).map(|(_, hint)| hint)
    }

    /// The tolerance in pixels with which the user has just asked to simplify keys.
    pub fn take_tolerance(&mut self) -> Option<f64> {
        self.simplify.take_tolerance()
    }

    pub fn run(&mut self, command: Command) {
        match command {
            Command::ZoomTimeIn => *self.zoom.get_or_insert(1.0) *= ZOOM_STEP,
            Command::ZoomTimeOut => *self.zoom.get_or_insert(1.0) /= ZOOM_STEP,
            Command::FitTime => (self.adjusted, self.fitted) = Default::default(),
            Command::SimplifyKeys => self.simplify.open(),
            _ => {}
        }
    }

    /// While the pointer is over keys, the shortcuts that select, zoom and fit mean keys and time.
    pub fn redirect(&self, command: Command, ctx: &Context) -> Command {
        match command {
            _ if self.hovered.is_none_or(|(pass, _)| pass != ctx.cumulative_pass_nr()) => command,
            Command::SelectAll => Command::SelectAllKeys,
            Command::ZoomIn => Command::ZoomTimeIn,
            Command::ZoomOut => Command::ZoomTimeOut,
            Command::FitStage => Command::FitTime,
            _ => command,
        }
    }

    /// The view after this frame's zooming and scrolling.
    fn axis(&mut self, ui: &Ui, editor: &Editor, area: Rect) -> TimeAxis {
        let (action, length) = editor.action().map_or((None, 0), |action| (Some(action.id), action.length));
        if self.fitted.0 != action || (length > self.fitted.1 && !editor.is_dragging()) {
            self.fitted = (action, length);
        }
        self.adjusted = self.adjusted.filter(|(id, _)| Some(*id) == action);
        let mut axis = self.adjusted.map_or(TimeAxis::fitted(area.x_range(), self.fitted.1), |(_, axis)| axis);
        axis.span = area.x_range();
        let before = axis;
        let playhead = editor.playback.position();
        if let Some(factor) = self.zoom.take() {
            axis.zoom(factor, axis.span.clamp(axis.x(playhead)));
        }
        if std::mem::replace(&mut self.followed, playhead) != playhead && !ui.input(|input| input.pointer.any_down()) {
            axis.reveal(playhead);
        }
        follow_pointer(ui, area, &mut axis, editor.is_dragging());
        if axis != before {
            self.adjusted = action.map(|action| (action, axis));
        }
        axis
    }
}

/// Zooms and scrolls by the wheel, by a drag with the middle button, and by a drag that leaves either end.
fn follow_pointer(ui: &Ui, area: Rect, axis: &mut TimeAxis, dragging: bool) {
    let Some(pointer) = ui.input(|input| input.pointer.latest_pos()) else { return };
    let pressed_here = ui.input(|input| input.pointer.press_origin()).is_some_and(|origin| area.contains(origin));
    if ui.rect_contains_pointer(area) {
        let (zoom, scroll) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta()));
        let on_ruler = pointer.y < area.top() + size::ROW;
        let zoom = if on_ruler { zoom * (scroll.y / 200.0).exp() } else { zoom };
        if zoom != 1.0 {
            axis.zoom(zoom, pointer.x);
        }
        axis.scroll(scroll.x);
    }
    if pressed_here && ui.input(|input| input.pointer.button_down(PointerButton::Middle)) {
        axis.scroll(ui.input(|input| input.pointer.delta().x));
    }
    let beyond = pointer.x - area.x_range().shrink(size::GAP_SMALL).clamp(pointer.x);
    if pressed_here && dragging && beyond != 0.0 {
        let before = *axis;
        axis.scroll(-beyond.clamp(-40.0, 40.0) * 20.0 * ui.input(|input| input.stable_dt.min(0.05)));
        if *axis != before {
            ui.ctx().request_repaint();
        }
    }
}
