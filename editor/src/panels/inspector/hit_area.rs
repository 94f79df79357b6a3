//! The size of the selected hit area.

use eframe::egui::Ui;
use glam::DVec2;
use moorea_engine::unstable::{Display, DisplayKind, HitShape, Layer, Properties, Shown};

use crate::command::Command;
use crate::edit::hit_areas;
use crate::state::{Editor, Notice};
use crate::widgets::{self, NumberField};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, layer: &Layer, values: &Properties) {
    let Some(Shown::Display(id)) = values.image else { return };
    let Some(Display { kind: DisplayKind::HitArea(shape), .. }) = layer.display(id) else { return };
    widgets::section(ui, "Hit area", |ui| {
        let changed = match shape {
            HitShape::Rectangle(size) => resize(ui, "Rectangle", *size, HitShape::Rectangle),
            HitShape::Ellipse(size) => resize(ui, "Ellipse", *size, HitShape::Ellipse),
            HitShape::Polygon(corners) => {
                widgets::property(ui, "Polygon", |ui| ui.label(format!("{} corners", corners.len())));
                None
            }
        };
        if let Some((shape, dragging)) = changed {
            let mut outcome = Ok(());
            editor.edit_or_drag("Resize hit area", dragging, |document| {
                outcome = hit_areas::reshape(document, (layer.id, id), shape, DVec2::ZERO);
            });
            editor.notice = outcome.err().map(Notice::Problem);
        }
        widgets::property(ui, "", |ui| Command::HitAreaTool.labelled_button(ui, editor));
    });
}

/// The new shape, and whether its field is still being dragged.
fn resize(ui: &mut Ui, label: &str, size: DVec2, shape: fn(DVec2) -> HitShape) -> Option<(HitShape, bool)> {
    widgets::property(ui, label, |ui| {
        let width = widgets::shared_width(ui, 2);
        let mut side = |name, letter, pixels| {
            NumberField::new(name, pixels).prefix(letter).range(hit_areas::SMALLEST..=1e6).width(width).show(ui)
        };
        let across = side("Hit area width", "W", size.x).map(|it| (shape(size.with_x(it.value)), it.dragging));
        let down = side("Hit area height", "H", size.y).map(|it| (shape(size.with_y(it.value)), it.dragging));
        across.or(down)
    })
}
