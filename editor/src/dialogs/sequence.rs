//! Asks how images become a frame-by-frame sequence.

use std::sync::Arc;

use eframe::egui::{Context, Rect, Sense, StrokeKind, Ui, vec2};
use glam::DVec2;
use moorea_engine::unstable::{Region, Texture};

use super::frame::{Outcome, buttons, confirm_button, confirm_or_cancel, dialog};
use crate::edit::sequence::{self, Grid};
use crate::theme::{color, size};
use crate::widgets::{self, NumberField, Thumbnails};

const MOST_CELLS_A_SIDE: u32 = 64;
const LONGEST_HOLD: u32 = 240;
const PREVIEW_HEIGHT: f32 = 220.0;

/// For several images.
pub struct SequenceDialog {
    count: usize,
    /// The images are being imported, so they could be layers of their own instead.
    offers_layers: bool,
    hold: u32,
}

impl SequenceDialog {
    pub fn new(count: usize, offers_layers: bool) -> Self {
        Self { count, offers_layers, hold: 1 }
    }

    /// Done with the frames that each image lasts, or with `None` for separate layers.
    pub fn show(&mut self, ctx: &Context) -> Outcome<Option<u32>> {
        dialog(ctx, "Frame-by-frame sequence", |ui| {
            ui.label(format!("One layer will show these {} images in turn, from the playhead on.", self.count));
            whole_number(ui, "Frames each", &mut self.hold, LONGEST_HOLD);
            buttons(ui, |ui| {
                let confirmed = confirm_button(ui, "Make sequence", true);
                if ui.add(widgets::secondary_button("Cancel")).clicked() {
                    Outcome::Cancelled
                } else if self.offers_layers && ui.add(widgets::secondary_button("A layer for each")).clicked() {
                    Outcome::Done(None)
                } else if confirmed {
                    Outcome::Done(Some(self.hold))
                } else {
                    Outcome::Pending
                }
            })
        })
    }
}

/// For one image that holds a grid of frames.
pub struct SheetDialog {
    sheet: Arc<Texture>,
    grid: Grid,
    cells: Vec<Region>,
    hold: u32,
    preview: Thumbnails,
}

impl SheetDialog {
    /// The first guess is a strip of square cells.
    pub fn new(sheet: Arc<Texture>) -> Self {
        let size = sheet.region().size.max(DVec2::ONE);
        let [columns, rows] =
            (size / size.min_element()).to_array().map(|count| (count.round() as u32).min(MOST_CELLS_A_SIDE));
        let grid = Grid { columns, rows };
        Self { cells: sequence::cells(&sheet, grid), sheet, grid, hold: 1, preview: Thumbnails::default() }
    }

    /// Done with the columns and rows, and the frames that each cell lasts.
    pub fn show(&mut self, ctx: &Context) -> Outcome<(Grid, u32)> {
        dialog(ctx, "Cut sprite sheet", |ui| {
            let before = self.grid;
            self.paint_preview(ui);
            whole_number(ui, "Columns", &mut self.grid.columns, MOST_CELLS_A_SIDE);
            whole_number(ui, "Rows", &mut self.grid.rows, MOST_CELLS_A_SIDE);
            whole_number(ui, "Frames each", &mut self.hold, LONGEST_HOLD);
            if self.grid != before {
                self.cells = sequence::cells(&self.sheet, self.grid);
                ui.request_repaint();
            }
            ui.weak(match self.cells.first() {
                Some(Region { size, .. }) => format!("{} images of {} × {}", self.cells.len(), size.x, size.y),
                None if self.sheet.region().rotated => "An image that its atlas stores turned cannot be cut".to_owned(),
                None => "These cells hold nothing".to_owned(),
            });
            confirm_or_cancel(ui, "Make sequence", !self.cells.is_empty()).map(|()| (self.grid, self.hold))
        })
    }

    fn paint_preview(&mut self, ui: &mut Ui) {
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), PREVIEW_HEIGHT), Sense::hover());
        ui.painter().rect_filled(area, size::RADIUS, color::STAGE_CHECKS[1]);
        let shown = self.preview.paint(ui, area.shrink(size::GAP), &self.sheet);
        let whole = self.sheet.region();
        let on_screen = |point: DVec2| {
            let share = ((point - whole.corner) / whole.size).as_vec2();
            shown.lerp_inside(vec2(share.x, share.y))
        };
        for cell in &self.cells {
            let rect = Rect::from_min_max(on_screen(cell.corner), on_screen(cell.corner + cell.size));
            ui.painter().rect_stroke(rect, 0.0, (1.0, color::ACCENT_BRIGHT), StrokeKind::Middle);
        }
    }
}

fn whole_number(ui: &mut Ui, name: &str, number: &mut u32, most: u32) {
    let field = NumberField::new(name, (*number).into()).whole().per_point(0.1).range(1.0..=most.into());
    if let Some(change) = widgets::property(ui, name, |ui| field.width(size::PROPERTY_LABEL).show(ui)) {
        *number = change.value as u32;
    }
}
