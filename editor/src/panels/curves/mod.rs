//! The graph editor: each number's value over time, with keys and handles to drag.

mod curve;
mod handles;
mod list;
mod pointer;

use std::collections::HashMap;

use eframe::egui::{
    Align, Align2, Layout, PointerButton, Pos2, Rangef, Rect, Response, Role, Sense, Ui, UiBuilder, Vec2, WidgetInfo,
    vec2,
};
use moorea_engine::unstable::Action;

use self::curve::{Curve, CurveId, Scale};
use self::handles::{Fits, Handle};
use self::list::ChannelList;
use self::pointer::{Drag, Hit};
use super::time::keys::{self as picking, MOST_NAMED, REACH};
use super::time::{Areas, TimeView, names};
use crate::command::Command;
use crate::edit::keys;
use crate::state::Editor;
use crate::theme::{self, color, size};
use crate::widgets::NumberField;

const HINT: &str =
    "Drag a key or a handle. Shift keeps to one axis, Alt breaks a pair of handles. Double-click a curve to add a key.";
/// More curves than this on one graph cannot be read.
const MOST_CURVES: usize = 48;

#[derive(Default)]
pub struct Curves {
    list: ChannelList,
    /// The curve that is drawn on top and numbers the graph.
    focus: Option<CurveId>,
    /// The curves as last drawn. A drag keeps them and their scales, or they would slide under the pointer.
    drawn: Vec<(CurveId, Scale)>,
    /// The heights that the curves are fitted to, as shares of the graph's, once the user has zoomed or panned.
    band: Option<Rangef>,
    is_hovered: bool,
    fits: Fits,
    drag: Option<Drag>,
}

impl Curves {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, time: &mut TimeView) {
        time.show(ui, editor, HINT, |ui, editor, areas| {
            let Some(action) = editor.action().cloned() else { return };
            let shown = self.list.shown(editor, &action);
            let mut names = ui.new_child(UiBuilder::new().max_rect(areas.names));
            if let Some(clicked) = self.list.show(&mut names, editor, &action, &shown) {
                self.focus = Some(clicked);
                let shown = self.list.shown(editor, &action);
                editor.selection.keys.retain(|key| shown.contains(&(key.subject, key.channel)));
            }
            value_field(ui, editor, areas.corner);
            self.graph(ui, editor, &action, areas, &shown);
        });
    }

    pub fn run(&mut self, command: Command, editor: &mut Editor) {
        match command {
            Command::FitTime => self.band = None,
            Command::SelectAllKeys if self.is_hovered => self.deselect_unseen(editor),
            _ => {}
        }
    }

    /// What is done on the graph must not change keys that it does not show.
    fn deselect_unseen(&self, editor: &mut Editor) {
        editor.selection.keys.retain(|key| self.drawn.iter().any(|(id, _)| *id == (key.subject, key.channel)));
    }

    fn graph(&mut self, ui: &Ui, editor: &mut Editor, action: &Action, areas: Areas, shown: &[CurveId]) {
        let response = ui.interact(areas.keys, ui.make_persistent_id("graph"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Group, true, "Graph"));
        self.is_hovered = response.contains_pointer();
        let painter = ui.painter_at(areas.keys);
        if self.drag.is_none() {
            let band = self.band(ui, &response);
            let fitted = |&id: &CurveId| Some((id, Scale::fitted(action.track(id.0, id.1)?, id.1, band)));
            self.drawn = shown.iter().take(MOST_CURVES).filter_map(fitted).collect();
            self.drawn.sort_by_key(|(id, _)| Some(*id) == self.focus);
        }
        let curves = self.curves(action, areas);
        let handles = self.fits.handles(&curves, &editor.selection.keys);
        if let Some(position) = response.interact_pointer_pos().filter(|_| self.drag.is_none()) {
            let pressed = ui.input(|input| input.pointer.press_origin()).unwrap_or(position);
            let hit = Hit::at(pressed, &curves, &handles);
            self.deselect_unseen(editor);
            self.focus = hit.map(Hit::curve).or(self.focus);
            self.drag = pointer::respond(editor, &response, &areas.axis, &handles, hit, pressed);
        }
        if let Some(drag) = self.drag.take() {
            self.drag = drag.update(editor, &areas.axis, &curves, &painter);
        }
        response.context_menu(|ui| picking::context_menu(ui, editor));

        let curves = self.curves(editor.action().unwrap_or(action), areas);
        let handles = self.fits.handles(&curves, &editor.selection.keys);
        let hovered = response.hover_pos().and_then(|position| Hit::at(position, &curves, &handles));
        paint(ui, editor, areas.keys, &curves, &handles, hovered);
        let note = match shown.len() {
            0 => "Select a layer with keys to see its curves.".to_owned(),
            count if count > MOST_CURVES => format!("Showing {MOST_CURVES} of {count} curves"),
            _ => return,
        };
        painter.text(areas.keys.center(), Align2::CENTER_CENTER, note, theme::body_font(), color::TEXT_SUBDUED);
    }

    fn curves(&self, action: &Action, areas: Areas) -> Vec<Curve> {
        let curve = |&(id, scale): &(CurveId, Scale)| {
            Some(Curve { id, track: action.track(id.0, id.1)?.clone(), scale, axis: areas.axis })
        };
        self.drawn.iter().filter_map(curve).collect()
    }

    /// The heights on the screen that curves are fitted to. The wheel zooms them, and the middle button pans.
    fn band(&mut self, ui: &Ui, graph: &Response) -> Rangef {
        let (top, height) = (graph.rect.top(), graph.rect.height().max(1.0));
        let before = self.band.unwrap_or(Rangef::new(0.12, 0.88));
        let mut band = before;
        if let Some(pointer) = graph.hover_pos() {
            let (pivot, zoom) =
                ((pointer.y - top) / height, (ui.input(|input| input.smooth_scroll_delta().y) / 200.0).exp());
            if zoom != 1.0 && (0.05..200.0).contains(&(band.span() * zoom)) {
                band = Rangef::new(pivot + (band.min - pivot) * zoom, pivot + (band.max - pivot) * zoom);
            }
        }
        if graph.dragged_by(PointerButton::Middle) {
            let shift = graph.drag_delta().y / height;
            band = Rangef::new(band.min + shift, band.max + shift);
        }
        if band != before {
            self.band = Some(band);
        }
        Rangef::new(top + band.min * height, top + band.max * height)
    }
}

fn paint(ui: &Ui, editor: &Editor, area: Rect, curves: &[Curve], handles: &[Handle], hovered: Option<Hit>) {
    let painter = ui.painter_at(area);
    let root = editor.document().root();
    let name_of = |id: CurveId| format!("{} {}", names::subject(root, id.0), names::channel(root, id.0, id.1));
    let curve_names: HashMap<_, _> = curves.iter().map(|curve| (curve.id, name_of(curve.id))).collect();
    let offer = |position: Pos2, what: &str, key: keys::KeyId| {
        let rect = Rect::from_center_size(position, Vec2::splat(2.0 * REACH));
        ui.interact(rect, ui.make_persistent_id((what, key)), Sense::hover()).widget_info(|| {
            let curve = curve_names.get(&(key.subject, key.channel)).map_or("", String::as_str);
            WidgetInfo::labeled(Role::Button, true, format!("{what} of {curve} at frame {}", key.frame()))
        });
    };
    if let Some(focused) = curves.last() {
        focused.paint_scale(&painter, area);
    }
    for curve in curves {
        curve.paint(&painter, if hovered.map(Hit::curve) == Some(curve.id) { 2.25 } else { 1.5 });
    }
    for handle in handles {
        let is_hovered = matches!(hovered, Some(Hit::Handle(other)) if other.position() == handle.position());
        painter.line_segment([handle.anchor(), handle.position()], (1.0, color::TEXT_SUBDUED));
        painter.circle(
            handle.position(),
            3.5,
            if is_hovered { color::TEXT_STRONG } else { color::PANEL },
            (1.5, color::TEXT),
        );
        offer(handle.position(), if handle.is_outgoing() { "Handle out" } else { "Handle in" }, handle.key);
    }
    for (curve, keys) in curves.iter().map(|curve| (curve, curve.keys_in_sight())) {
        for key in keys {
            let id = curve.key_id(key);
            let fill = match hovered {
                _ if editor.selection.keys.contains(&id) => color::KEY_SELECTED,
                Some(Hit::Key(other)) if other == id => color::TEXT_STRONG,
                _ if keys.len() > MOST_NAMED => continue,
                _ => curve::tint(curve.id.1),
            };
            painter.add(picking::diamond(curve.point(key), 5.0, fill));
            if keys.len() <= MOST_NAMED {
                offer(curve.point(key), "Point", id);
            }
        }
    }
}

/// The number that the selected keys hold, while they are all of one kind of channel.
fn value_field(ui: &mut Ui, editor: &mut Editor, rect: Rect) {
    let (selected, Some(action)) = (editor.selection.keys.clone(), editor.action()) else { return };
    let first = selected.first().filter(|first| selected.iter().all(|key| key.channel == first.channel));
    let Some((first, number)) = first.and_then(|first| Some((*first, first.find(action)?.value.number()?))) else {
        return;
    };
    let (id, layout) = (action.id, Layout::left_to_right(Align::Center));
    let per_point =
        action.track(first.subject, first.channel).map(curve::range).map_or(1.0, |(low, high)| (high - low) / 200.0);
    let area = UiBuilder::new().id_salt(first).max_rect(rect.shrink2(vec2(size::GAP, 0.0))).layout(layout);
    let mut ui = ui.new_child(area);
    ui.weak("Key value");
    let (factor, unit) = names::unit(first.channel);
    let field = NumberField::new("Value of the selected keys", number * factor).unit(unit);
    if let Some(change) = field.per_point(per_point.max(0.01) * factor).show(&mut ui) {
        editor.edit_or_drag("Change key value", change.dragging, |document| {
            keys::change_numbers(document, id, &selected, |_, _| change.value / factor);
        });
    }
}
