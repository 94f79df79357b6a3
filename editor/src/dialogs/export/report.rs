//! What an export wrote.

use eframe::egui::{Grid, Label, RichText, ScrollArea, Ui};
use moorea_exporters::Report;

use super::Titled;
use crate::dialogs::frame::{Outcome, buttons, confirm_button};
use crate::theme::{color, size};

pub fn show(ui: &mut Ui, report: &Report) -> Outcome<()> {
    let kilobytes = |bytes: usize| format!("{:.1} kB", bytes as f64 / 1000.0);
    Grid::new("packages").min_col_width(size::PROPERTY_LABEL).show(ui, |ui| {
        for heading in ["Target", "Size", "Gzipped"] {
            ui.weak(heading);
        }
        ui.end_row();
        for package in &report.packages {
            ui.label(RichText::new(package.target.title()).color(color::TEXT_STRONG));
            ui.label(kilobytes(package.bytes));
            ui.label(kilobytes(package.gzipped_bytes));
            if ui.link(format!("Show the {} folder", package.target.title())).clicked() {
                // The folder's path is on the screen for a desktop that opens nothing.
                open::that_detached(&package.folder).ok();
            }
            ui.end_row();
        }
    });
    ui.add_space(size::GAP_SMALL);
    if let Some(folder) = report.packages.first().and_then(|package| package.folder.parent()) {
        ui.add(Label::new(format!("The packages are in {}", folder.display())).selectable(true));
    }
    ui.weak("Each has a README with the lines to paste into a page.");
    ScrollArea::vertical().max_height(8.0 * size::ROW).show(ui, |ui| {
        for warning in report.warnings() {
            ui.colored_label(color::WARNING, warning);
        }
    });
    if buttons(ui, |ui| confirm_button(ui, "Done", true)) { Outcome::Done(()) } else { Outcome::Pending }
}
