//! The Targets panel: what each target really draws at the playhead, beside what the editor draws.

mod checks;

use eframe::egui::{Align, Color32, Label, Layout, Rect, RichText, TextureHandle, Ui, UiBuilder, Vec2, pos2, vec2};
use moorea_exporters::Target;

use self::checks::{Check, Checks, Failure, Subject};
use crate::command::Command;
use crate::dialogs::Titled;
use crate::state::Editor;
use crate::theme::{self, color, icon, size};
use crate::widgets;

/// The editor's cell and the five targets'.
const CELLS: usize = 6;
/// The share of a cell's width that the inset takes.
const INSET_SHARE: f32 = 0.28;

#[derive(Default)]
pub struct Targets {
    checks: Checks,
    /// The difference takes the cell, and the picture the inset.
    difference_first: bool,
}

impl Targets {
    /// The browser only works while the panel is in sight and the playhead rests.
    pub(super) fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let (action, frame) = editor.scene_moment();
        let subject = editor.export_snapshot().ok().map(|snapshot| Subject {
            snapshot,
            action: action.map(|action| action.name.clone()),
            frame: frame as u32,
        });
        let lacks_action = action.is_none() && !editor.whole_document().root().actions.is_empty();
        let is_resting = !(editor.playback.is_playing() || editor.is_dragging() || lacks_action);
        self.checks.update(ui.ctx(), subject.as_ref().filter(|_| is_resting));

        widgets::toolbar(ui, |ui| self.toolbar(ui, editor));
        if lacks_action {
            return widgets::empty_note(ui, "Exports play actions. Switch to Animate to compare a frame of one.");
        }
        let mut outcomes = self.checks.latest.values().map(|check| &check.outcome);
        if let Some(Err(Failure::NoBrowser(message))) = outcomes.next() {
            return widgets::empty_note(ui, message);
        }
        let stage = &editor.document().stage;
        let mut cells = cells(ui.available_rect_before_wrap(), stage.width as f32 / stage.height as f32);
        let is_current = |check: &Check| Some(&check.subject) == subject.as_ref();
        if let Some(cell) = cells.next() {
            let taken =
                self.checks.latest.values().filter_map(|check| Some((check.outcome.as_ref().ok()?, is_current(check))));
            let area = header(ui, cell, "Editor", RichText::new(""));
            if let Some((pictures, is_current)) = taken.max_by_key(|(_, is_current)| *is_current) {
                paint(ui, &pictures.editor, area, is_current);
            }
        }
        for (target, cell) in Target::FIVE.into_iter().zip(cells) {
            let check = self.checks.latest.get(&target);
            self.target_cell(ui, editor, (target, cell), check, check.is_some_and(is_current));
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let toggle = widgets::toggle_button(ui, icon::CIRCLE_HALF, "Difference", self.difference_first);
        let hint =
            "Enlarge the difference: black where a target draws what the editor does, four times brighter where not";
        self.difference_first ^= toggle.on_hover_text(hint).clicked();
        widgets::right_aligned(ui, |ui| {
            Command::Preview.labelled_button(ui, editor);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add_space(size::GAP);
                widgets::side_note(ui, "Black means no difference from the editor.");
            });
        });
    }

    fn target_cell(
        &self,
        ui: &mut Ui,
        editor: &mut Editor,
        (target, cell): (Target, Rect),
        check: Option<&Check>,
        is_current: bool,
    ) {
        let outcome = check.map(|check| &check.outcome);
        let figure = match outcome {
            _ if !is_current => RichText::new("checking…").weak(),
            Some(Ok(pictures)) => {
                RichText::new(&pictures.figure).color(if pictures.is_match { color::SUCCESS } else { color::ERROR })
            }
            _ => RichText::new("not checked").weak(),
        };
        let area = header(ui, cell, target.title(), figure);
        let mut note =
            ui.new_child(UiBuilder::new().max_rect(area.shrink(size::PADDING)).layout(Layout::top_down(Align::Center)));
        match outcome {
            Some(Ok(pictures)) => {
                let [large, small] = if self.difference_first {
                    [&pictures.difference, &pictures.browser]
                } else {
                    [&pictures.browser, &pictures.difference]
                };
                let picture = paint(ui, large, area, is_current);
                let inset = Rect::from_min_max(picture.max - picture.size() * INSET_SHARE, picture.max);
                paint(ui, small, inset, is_current);
                if !self.difference_first {
                    paint_caption_above(ui, inset, "Difference");
                }
            }
            Some(Err(Failure::NoRuffle)) => {
                note.weak("Flash plays in Ruffle.");
                note.add_space(size::GAP);
                Command::ChooseRuffle.labelled_button(&mut note, editor);
            }
            Some(Err(Failure::Other(cause) | Failure::NoBrowser(cause))) => {
                drop(note.colored_label(color::ERROR, cause))
            }
            None => {}
        }
    }
}

/// The grid that shows a stage of this shape largest.
fn cells(area: Rect, aspect: f32) -> impl Iterator<Item = Rect> {
    let area = area.shrink(size::GAP_SMALL);
    let cell_size = move |columns: usize| area.size() / vec2(columns as f32, (CELLS / columns) as f32);
    let picture_width = |columns: &usize| cell_size(*columns).x.min((cell_size(*columns).y - size::ROW) * aspect);
    let columns = [1, 2, 3, 6].into_iter().max_by(|a, b| picture_width(a).total_cmp(&picture_width(b))).unwrap_or(3);
    (0..CELLS).map(move |index| {
        let corner = area.min + cell_size(columns) * vec2((index % columns) as f32, (index / columns) as f32);
        Rect::from_min_size(corner, cell_size(columns)).shrink(size::GAP_SMALL)
    })
}

/// Draws a cell's frame and title, and returns the room left for its picture.
fn header(ui: &mut Ui, cell: Rect, title: &str, figure: RichText) -> Rect {
    ui.painter().rect_filled(cell, size::RADIUS, color::BAR);
    let (top, rest) = cell.split_top_bottom_at_y(cell.top() + size::ROW);
    let mut row = ui.new_child(
        UiBuilder::new().max_rect(top.shrink2(vec2(size::GAP, 0.0))).layout(Layout::left_to_right(Align::Center)),
    );
    row.label(RichText::new(title).color(color::TEXT_STRONG));
    row.add(Label::new(figure).truncate());
    rest.shrink(size::GAP_SMALL)
}

/// Fits a picture in an area, faded if it is out of date, and returns where it went.
fn paint(ui: &Ui, texture: &TextureHandle, area: Rect, is_current: bool) -> Rect {
    let scale = (area.size().max(Vec2::ZERO) / texture.size_vec2()).min_elem();
    let rect = Rect::from_center_size(area.center(), texture.size_vec2() * scale);
    let tint = if is_current { Color32::WHITE } else { Color32::from_gray(110) };
    ui.painter().image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), tint);
    rect
}

fn paint_caption_above(ui: &Ui, picture: Rect, text: &str) {
    let caption = ui.painter().layout_no_wrap(text.to_owned(), theme::small_font(), color::TEXT);
    let size = vec2(picture.width().max(caption.size().x + size::GAP), caption.size().y);
    let strip = Rect::from_min_max(picture.right_top() - size, picture.right_top());
    let painter = ui.painter_at(strip);
    painter.rect_filled(strip, 0.0, color::BAR);
    painter.galley(strip.center() - caption.size() / 2.0, caption, color::TEXT);
}
