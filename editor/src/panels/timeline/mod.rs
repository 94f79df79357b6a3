//! The timeline: transport, ruler, and a lane of keys for each layer.

mod axis;
mod key_drag;
mod marks;
mod ruler;
mod transport;

use eframe::egui::{PointerButton, Rangef, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};
use moorea_engine::unstable::{Action, ActionId, Layer};

use self::axis::TimeAxis;
use self::key_drag::KeyDrag;
use self::marks::Mark;
use super::{SelectionFollower, layer_icon};
use crate::state::{Editor, OutlineRow, outline};
use crate::theme::{color, size};
use crate::widgets::{self, Row};

const NAMES_WIDTH: f32 = 200.0;

#[derive(Default)]
pub struct Timeline {
    /// The view of an action that the user has zoomed or scrolled. Any other is fitted.
    adjusted: Option<(ActionId, TimeAxis)>,
    /// The length that the view is fitted to. It waits for a drag to end, or keys would slide under the pointer.
    fitted_length: u32,
    drag: Option<KeyDrag>,
    follower: SelectionFollower,
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        transport::show(ui, editor);
        let Some(action) = editor.action().cloned() else {
            return widgets::empty_note(ui, "This is the setup pose. Switch to Animate to set keys.");
        };
        let body = ui.available_rect_before_wrap();
        let time_area = body.with_min_x(body.left() + NAMES_WIDTH.min(body.width() * 0.4).round());
        let axis = self.axis(ui, editor, &action, time_area);
        if let Some(drag) = self.drag.take() {
            self.drag = drag.update(editor, &axis, ui.ctx());
        }
        let action = editor.action().cloned().unwrap_or(action);

        let (header, _) = ui.allocate_exact_size(vec2(body.width(), size::ROW), Sense::hover());
        let painter = ui.painter_at(time_area);
        ruler::paint_end(&painter, time_area, &axis, action.length);
        ruler::paint_grid(&painter, time_area.with_min_y(header.bottom()), &axis);
        ruler::show(ui, header.with_min_x(time_area.left()), &axis, &mut editor.playback);
        self.lanes(ui, editor, &action, &axis);
        ui.painter().hline(header.x_range(), header.bottom() - 0.5, (1.0, color::SEPARATOR));
        ui.painter().vline(time_area.left() + 0.5, body.y_range(), (1.0, color::SEPARATOR));
        ruler::paint_playhead(&painter, time_area, &axis, &editor.playback);
    }

    /// The view of `action`, after this frame's zooming and scrolling.
    fn axis(&mut self, ui: &Ui, editor: &Editor, action: &Action, area: Rect) -> TimeAxis {
        if !editor.is_dragging() {
            self.fitted_length = action.length;
        }
        self.adjusted = self.adjusted.filter(|(id, _)| *id == action.id);
        let mut axis = self.adjusted.map_or(TimeAxis::fitted(area.x_range(), self.fitted_length), |(_, axis)| axis);
        axis.span = area.x_range();
        let before = axis;
        if let Some(pointer) = ui.pointer_hover_pos().filter(|_| ui.rect_contains_pointer(area)) {
            let (zoom, scroll) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta().x));
            if zoom != 1.0 {
                axis.zoom(zoom, pointer.x);
            }
            axis.scroll(scroll);
        }
        if axis != before {
            self.adjusted = Some((action.id, axis));
        }
        axis
    }

    fn lanes(&mut self, ui: &mut Ui, editor: &mut Editor, action: &Action, axis: &TimeAxis) {
        let document = editor.document().clone();
        let mut rows = outline(document.root(), |_| false);
        // Most layers of a rig have no keys, and would push those that do out of sight.
        rows.retain(|OutlineRow { layer, depth, .. }| {
            *depth == 0 || action.tracks.contains_key(&layer.id.into()) || editor.selection.contains(layer.id)
        });
        let newly_selected = self.follower.newly_selected(editor);
        let reveal = newly_selected.and_then(|layer| rows.iter().position(|row| row.layer.id == layer));
        widgets::list(ui, rows.len(), reveal, |ui, index| {
            let Some(row) = rows.get(index) else { return };
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), size::ROW));
            name(ui, editor, row.layer, rect.with_max_x(axis.span.min));
            self.lane(ui, editor, action, row.layer, axis, rect.y_range());
        });
    }

    fn lane(&mut self, ui: &Ui, editor: &mut Editor, action: &Action, layer: &Layer, axis: &TimeAxis, rows: Rangef) {
        let rect = Rect::from_x_y_ranges(axis.span, rows);
        let response = ui.interact(rect, ui.make_persistent_id("lane"), Sense::CLICK | Sense::DRAG);
        let marks = marks::collect(action, layer.id.into());
        self.handle_pointer(editor, action.id, layer, &marks, axis, &response);

        let painter = ui.painter_at(rect);
        if editor.selection.contains(layer.id) {
            painter.rect_filled(rect, 0.0, color::ACCENT_WASH);
        }
        let hovered = response.hover_pos().and_then(|pointer| marks::at(&marks, axis, pointer.x));
        marks::paint(&painter, rect, axis, &marks, &editor.selection.keys, hovered.map(|mark| mark.frame));
        for (index, mark) in marks.iter().enumerate().filter(|(_, mark)| axis.span.contains(axis.x(mark.frame))) {
            let area = Rect::from_center_size(pos2(axis.x(mark.frame), rows.center()), Vec2::splat(2.0 * marks::REACH));
            ui.interact(area, response.id.with(index), Sense::hover()).widget_info(|| {
                let name = format!("Key of {} at frame {}", layer.name, mark.frame);
                WidgetInfo::selected(Role::Button, true, mark.is_selected(&editor.selection.keys), name)
            });
        }
    }

    fn handle_pointer(
        &mut self,
        editor: &mut Editor,
        action: ActionId,
        layer: &Layer,
        marks: &[Mark],
        axis: &TimeAxis,
        lane: &Response,
    ) {
        let (origin, modifiers) = lane.ctx.input(|input| (input.pointer.press_origin(), input.modifiers));
        let Some(pressed) = origin.or(lane.interact_pointer_pos()) else { return };
        match marks::at(marks, axis, pressed.x) {
            Some(mark) if lane.drag_started_by(PointerButton::Primary) => {
                if !mark.is_selected(&editor.selection.keys) {
                    key_drag::click(&mut editor.selection, layer.id, mark, modifiers);
                }
                let drag = KeyDrag::new(action, editor.selection.keys.clone(), axis.frame(pressed.x));
                self.drag = drag.update(editor, axis, &lane.ctx);
            }
            Some(mark) if lane.double_clicked() => editor.playback.seek(mark.frame.round() as u32),
            Some(mark) if lane.clicked() => key_drag::click(&mut editor.selection, layer.id, mark, modifiers),
            None if lane.clicked() => {
                editor.selection.set_layers([layer.id]);
                editor.playback.seek(axis.nearest_frame(pressed.x));
            }
            _ => {}
        }
    }
}

fn name(ui: &mut Ui, editor: &mut Editor, layer: &Layer, rect: Rect) {
    let shown = Row::new(&layer.name)
        .accessible_name(format!("Lane {}", layer.name))
        .icon(layer_icon(layer))
        .selected(editor.selection.contains(layer.id))
        .dimmed(layer.hidden)
        .show_at(ui, rect, ui.make_persistent_id("name"));
    if shown.response.clicked() {
        editor.selection.click(layer.id, ui.input(|input| input.modifiers.command || input.modifiers.shift));
    }
}
