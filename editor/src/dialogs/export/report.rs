//! What an export wrote.

use eframe::egui::{Grid, Label, RichText, ScrollArea, Ui};
use moorea_exporters::Report;

use super::Titled;
use crate::dialogs::frame::{Outcome, buttons, confirm_button};
use crate::theme::{color, size};

pub fn show(ui: &mut Ui, report: &Report) -> Outcome<()> {
    ScrollArea::vertical().id_salt("packages").max_height(10.0 * size::ROW).show(ui, |ui| sizes(ui, report));
    ui.add_space(size::GAP_SMALL);
    if let Some(folder) = report.packages.first().and_then(|package| package.folder.parent()) {
        ui.add(Label::new(format!("The packages are in {}", folder.display())).selectable(true));
    }
    ui.weak("Each has a README that explains its files.");
    ScrollArea::vertical().max_height(8.0 * size::ROW).show(ui, |ui| {
        for warning in report.warnings() {
            ui.colored_label(color::WARNING, warning);
        }
        for line in report.information() {
            ui.label(line);
        }
    });
    if buttons(ui, |ui| confirm_button(ui, "Done", true)) { Outcome::Done(()) } else { Outcome::Pending }
}

fn sizes(ui: &mut Ui, report: &Report) {
    Grid::new("packages").min_col_width(size::PROPERTY_LABEL).show(ui, |ui| {
        for heading in ["Target", "Size", "Gzipped"] {
            ui.weak(heading);
        }
        ui.end_row();
        for package in &report.packages {
            ui.label(RichText::new(package.target.title()).color(color::TEXT_STRONG));
            ui.label(file_size(package.bytes));
            ui.label(file_size(package.gzipped_bytes));
            if ui.link(format!("Show the {} folder", package.target.title())).clicked() {
                // The folder's path is on the screen for a desktop that opens nothing.
                open::that_detached(&package.folder).ok();
            }
            ui.end_row();
        }
    });
}

fn file_size(bytes: usize) -> String {
    let (unit, name) = if bytes < 1_000_000 { (1e3, "kB") } else { (1e6, "MB") };
    format!("{:.1} {name}", bytes as f64 / unit)
}
