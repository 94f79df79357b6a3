//! The timeline: a lane of keys for each layer, under a summary of them all.

mod lanes;
mod marks;
mod pointer;
mod stamps;

use std::sync::Arc;

use eframe::egui::{
    CursorIcon, PointerButton, Rect, Role, ScrollArea, Sense, Ui, UiBuilder, Vec2, WidgetInfo, pos2, vec2,
};
use moorea_engine::unstable::{Action, Subject, Symbol};

use self::lanes::{Folding, Lane};
use self::marks::Marks;
use self::pointer::{Drag, Hit, Pointer};
use super::SelectionFollower;
use super::time::keys::{self as picking, MOST_NAMED, REACH};
use super::time::{Areas, TimeAxis, TimeView, names};
use crate::edit::keys::{self, KeyId};
use crate::state::Editor;
use crate::theme::{color, icon, size};
use crate::widgets::{self, Fold, Row};
use crate::wording::counted;

const HINT: &str =
    "Drag keys to move them, with Alt to copy. Drag empty space to select. Double-click adds a key. Ctrl+wheel zooms.";
const LANE_HEIGHT: f32 = 20.0;

#[derive(Default)]
pub struct Timeline {
    folding: Folding,
    marks: Marks,
    pointer: Pointer,
    drag: Option<Drag>,
    follower: SelectionFollower,
    /// The selected key when it was last an event or a draw order alone, as a new one is.
    followed_key: Option<KeyId>,
    /// How far the rows under the summary are scrolled, in points.
    scroll: f32,
}

/// Where the lanes are on the screen. The first is pinned, and the others scroll under it.
struct Sheet {
    lanes: Vec<Lane>,
    axis: TimeAxis,
    area: Rect,
    scroll: f32,
}

impl Sheet {
    /// The index of the lane at `y`, with how far down that lane it is as the fraction.
    fn place(&self, y: f32) -> f32 {
        let below_top = (y - self.area.top()).max(0.0);
        (below_top + if below_top < LANE_HEIGHT { 0.0 } else { self.scroll }) / LANE_HEIGHT
    }

    fn y(&self, place: f32) -> f32 {
        self.area.top() + place * LANE_HEIGHT - if place < 1.0 { 0.0 } else { self.scroll }
    }
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, time: &mut TimeView) {
        time.show(ui, editor, HINT, |ui, editor, areas| {
            self.corner(ui, editor, areas.corner);
            let Some(action) = current_action(editor) else { return };
            let lanes = self.folding.lanes(editor.document().root(), &action, &editor.selection);
            let sheet = Sheet { lanes, axis: areas.axis, area: areas.keys, scroll: self.scroll };
            let hovered = self.interact(ui, editor, &sheet, &action);
            self.rows(ui, editor, &sheet, areas, hovered);
            self.selection_grips(ui, editor, &sheet);
            if let Some(drag) = self.drag.take() {
                self.drag = drag.update(editor, &sheet, &ui.painter_at(sheet.area));
            }
            // The rows were drawn before the keys moved.
            if current_action(editor).is_some_and(|now| !Arc::ptr_eq(&now, &action) && now != action) {
                ui.ctx().request_repaint();
            }
        });
    }

    fn corner(&mut self, ui: &mut Ui, editor: &Editor, rect: Rect) {
        let mut ui = ui.new_child(UiBuilder::new().max_rect(rect.shrink2(vec2(size::GAP, 0.0))));
        widgets::right_aligned(&mut ui, |ui| {
            let name = "Show layers without keys";
            let button = widgets::icon_button(ui, icon::FUNNEL, name, self.folding.shows_unkeyed);
            self.folding.shows_unkeyed ^= button.on_hover_text(name).clicked();
            if !editor.selection.keys.is_empty() {
                ui.weak(format!("{} selected", counted(editor.selection.keys.len(), "key")));
            }
        });
    }

    /// Answers the pointer, and returns what it is over.
    fn interact(&mut self, ui: &Ui, editor: &mut Editor, sheet: &Sheet, action: &Arc<Action>) -> Option<Hit> {
        let response = ui.interact(sheet.area, ui.make_persistent_id("lanes"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Group, true, "Lanes"));
        if let Some(position) = response.interact_pointer_pos().filter(|_| self.drag.is_none()) {
            let pressed = ui.input(|input| input.pointer.press_origin()).unwrap_or(position);
            let hit = Hit::at(pressed, sheet, &mut self.marks, action);
            self.drag = self.pointer.respond(editor, sheet, &response, hit, pressed);
        }
        if response.dragged_by(PointerButton::Middle) {
            self.scroll -= response.drag_delta().y;
        }
        response.context_menu(|ui| picking::context_menu(ui, editor));
        Hit::at(response.hover_pos()?, sheet, &mut self.marks, action)
    }

    fn rows(&mut self, ui: &mut Ui, editor: &mut Editor, sheet: &Sheet, areas: Areas, hovered: Option<Hit>) {
        let (_, summary) = ui.allocate_space(vec2(ui.available_width(), LANE_HEIGHT));
        ui.painter().rect_filled(summary, 0.0, color::ROW_HOVER.gamma_multiply(0.5));
        self.row(ui, editor, Lane::Summary, summary, &areas, hovered);
        let lanes = sheet.lanes.get(1..).unwrap_or_default();
        let selected = self.follower.newly_selected(editor).filter(|_| !ui.rect_contains_pointer(areas.keys));
        if let Some(index) =
            selected.and_then(|layer| lanes.iter().position(|lane| *lane == Lane::Subject(layer.into())))
        {
            let top = index as f32 * LANE_HEIGHT;
            self.scroll = self.scroll.max(top + LANE_HEIGHT - ui.available_height()).min(top);
        }
        let keys = &editor.selection.keys;
        let lone = keys.first().copied().filter(|key| keys.len() == 1 && key.subject == Subject::Action);
        if std::mem::replace(&mut self.followed_key, lone) != lone
            && lone.is_some()
            && !ui.rect_contains_pointer(areas.keys)
        {
            self.scroll = 0.0;
        }
        let list =
            ScrollArea::vertical().auto_shrink(false).animated(false).vertical_scroll_offset(self.scroll.max(0.0));
        let shown = list.show_rows(ui, LANE_HEIGHT, lanes.len(), |ui, range| {
            for &lane in lanes.get(range).unwrap_or_default() {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), LANE_HEIGHT));
                self.row(ui, editor, lane, rect, &areas, hovered);
            }
        });
        self.scroll = shown.state.clamped_offset().y;
    }

    fn row(&mut self, ui: &mut Ui, editor: &mut Editor, lane: Lane, rect: Rect, areas: &Areas, hovered: Option<Hit>) {
        let Some(action) = current_action(editor) else { return };
        let name = lane.full_name(editor.document().root());
        self.name(ui, editor, &action, lane, &name, rect.with_max_x(areas.names.right()));

        let (rect, axis) = (rect.with_min_x(areas.keys.left()), &areas.axis);
        let (painter, y) = (ui.painter_at(rect), rect.center().y);
        if matches!(lane, Lane::Subject(Subject::Layer(layer)) if editor.selection.contains(layer)) {
            painter.rect_filled(rect, 0.0, color::ACCENT_WASH);
        }
        let marks = self.marks.of(&action, lane);
        if lane != Lane::Summary {
            marks::paint_tweens(&painter, y, axis, &marks);
        } else if let Some((first, last)) = selection_extent(editor) {
            let bar = Rect::from_x_y_ranges(axis.x(first) - GRIP_OFFSET..=axis.x(last) + GRIP_OFFSET, rect.y_range());
            painter.rect_filled(bar.shrink2(vec2(0.0, 2.0)), 2.0, color::KEY_SELECTED.gamma_multiply(0.14));
        }
        let marks = marks::in_sight(&marks, &action, lane, axis, &editor.selection.keys);
        marks::paint(&painter, y, axis, lane, &marks, hovered.filter(|hit| hit.lane == lane).and_then(|hit| hit.mark));
        if lane == Lane::EVENTS {
            marks::paint_event_names(&painter, rect, axis, &action, &marks);
        }
        for (index, (mark, is_selected)) in marks.iter().enumerate().filter(|_| marks.len() <= MOST_NAMED) {
            let area = Rect::from_center_size(pos2(axis.x(mark.frame), y), Vec2::splat(2.0 * REACH));
            ui.interact(area, ui.make_persistent_id((lane, index)), Sense::hover()).widget_info(|| {
                WidgetInfo::selected(Role::Button, true, *is_selected, format!("Key of {name} at frame {}", mark.frame))
            });
        }
    }

    /// A click on a layer's name selects the layer; on any other name, or a double click, the row's keys.
    fn name(&mut self, ui: &mut Ui, editor: &mut Editor, action: &Action, lane: Lane, full_name: &str, rect: Rect) {
        let root = editor.document().root();
        let layer = if let Lane::Subject(Subject::Layer(id)) = lane { root.layer(id) } else { None };
        let label = if let Lane::Channel(subject, channel) = lane {
            &names::channel(root, subject, channel)
        } else {
            full_name
        };
        let row = Row::new(label).accessible_name(format!("Lane {full_name}"));
        let row = match lane {
            Lane::Summary => row.icon(icon::DIAMONDS_FOUR).tree(0, Fold::Leaf),
            Lane::EVENTS => row.icon(icon::FLAG).tree(0, Fold::Leaf),
            Lane::ORDER => row.icon(icon::STACK).tree(0, Fold::Leaf),
            Lane::Channel(..) => row.tree(3, Fold::Leaf),
            Lane::Subject(subject) => {
                row.icon(names::subject_icon(editor.document(), subject)).tree(0, self.fold(root, action, subject))
            }
        };
        let row = layer.into_iter().fold(row, |row, layer| super::mask_marks::marked(row, editor, layer, None));
        let row = row.selected(layer.is_some_and(|layer| editor.selection.contains(layer.id)));
        let shown = row.dimmed(layer.is_some_and(|layer| layer.hidden)).show_at(ui, rect, ui.make_persistent_id(lane));
        let (layer, adding) = (layer.map(|layer| layer.id), picking::adds(ui.input(|input| input.modifiers)));
        match (lane.subject(), layer) {
            (Some(subject), _) if shown.fold_clicked && !self.folding.open.remove(&subject) => {
                self.folding.open.insert(subject);
            }
            _ if !shown.response.clicked() => {}
            (_, Some(layer)) if !(shown.response.double_clicked() && editor.selection.contains(layer)) => {
                editor.selection.click(layer, adding);
            }
            (subject, _) => {
                picking::click(&mut editor.selection.keys, lane.keys_between(action, f64::MIN, f64::MAX), adding);
                picking::select_layers(editor, subject, adding);
            }
        }
    }

    fn fold(&self, symbol: &Symbol, action: &Action, subject: Subject) -> Fold {
        match self.folding.open.contains(&subject) {
            _ if lanes::channels(symbol, action, subject).is_empty() => Fold::Leaf,
            true => Fold::Open,
            false => Fold::Closed,
        }
    }

    /// A grip on the summary at each end of the selection, which stretches it.
    fn selection_grips(&mut self, ui: &Ui, editor: &Editor, sheet: &Sheet) {
        let Some(extent) = selection_extent(editor).filter(|_| !matches!(self.drag, Some(Drag::Box { .. }))) else {
            return;
        };
        let y = sheet.y(0.5);
        let ends = [
            ("Start of the selection", sheet.axis.x(extent.0) - GRIP_OFFSET, false),
            ("End of the selection", sheet.axis.x(extent.1) + GRIP_OFFSET, true),
        ];
        for (name, x, moves_end) in ends.into_iter().filter(|(_, x, _)| sheet.axis.span.contains(*x)) {
            let grip = Rect::from_center_size(pos2(x, y), vec2(10.0, LANE_HEIGHT));
            let response = ui.interact(grip, ui.make_persistent_id(name), Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, name));
            let tint = if response.hovered() { color::TEXT_STRONG } else { color::KEY_SELECTED };
            ui.painter().rect_filled(grip.shrink2(vec2(3.0, 2.0)), 2.0, tint);
            let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeColumn);
            if response.on_hover_text("Drag to stretch the selected keys").drag_started_by(PointerButton::Primary) {
                let grabbed_frame =
                    sheet.axis.frame(ui.input(|input| input.pointer.press_origin()).map_or(x, |at| at.x));
                self.drag =
                    Some(Drag::Stretch { keys: editor.selection.keys.clone(), grabbed_frame, extent, moves_end });
            }
        }
    }
}

/// How far outside the first and last selected key their grips are.
const GRIP_OFFSET: f32 = 12.0;

/// The first and last frame of the selected keys, if those differ.
fn selection_extent(editor: &Editor) -> Option<(f64, f64)> {
    keys::extent(editor.action()?, &editor.selection.keys).filter(|(first, last)| first < last)
}

/// The action itself, whose address tells whether it has changed.
fn current_action(editor: &Editor) -> Option<Arc<Action>> {
    let id = editor.action()?.id;
    editor.document().root().actions.iter().find(|action| action.id == id).cloned()
}
