//! What an export wrote: each package's bytes as a bar, and the pictures of the chosen one.

use eframe::egui::{
    Align, Color32, Label, Layout, Rect, RichText, Role, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, vec2,
};
use moorea_exporters::{Note, PackageReport, PictureCost, PictureSource, Report, Size};

use super::Titled;
use crate::dialogs::frame::{Outcome, buttons, confirm_button};
use crate::theme::{color, icon, size};
use crate::widgets;

pub const WIDTH: f32 = 760.0;
const NAME_WIDTH: f32 = 150.0;
const BAR_WIDTH: f32 = 190.0;
const BAR_HEIGHT: f32 = 8.0;
const FIGURE_WIDTH: f32 = 72.0;
/// Each list scrolls beyond this, so that the dialog fits a small window.
const MOST_ROWS: usize = 6;
const KINDS: [(&str, Color32, &str); 4] = [
    ("Pictures", color::BYTES_PICTURES, "Atlases and rendered frames"),
    ("Keys", color::BYTES_KEYS, "The animation itself"),
    ("Code", color::BYTES_CODE, "The player's scripts"),
    ("Rest", color::BYTES_REST, "The example page, the README and types"),
];

pub struct ReportView {
    pub report: Report,
    /// The package whose pictures are listed.
    chosen: usize,
    counts_gzipped: bool,
}

impl ReportView {
    pub fn new(report: Report) -> Self {
        Self { report, chosen: 0, counts_gzipped: true }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Outcome<()> {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
            self.packages(ui);
            if let Some(package) = self.report.packages.get(self.chosen).filter(|it| !it.pictures.is_empty()) {
                ui.add_space(size::PADDING);
                self.pictures(ui, package);
            }
        });
        ui.separator();
        ScrollArea::vertical().id_salt("notes").max_height(5.0 * size::ROW).auto_shrink([false, true]).show(ui, |ui| {
            for warning in self.report.warnings() {
                ui.colored_label(color::WARNING, warning);
            }
            for line in self.report.information() {
                ui.label(line);
            }
            if let Some(folder) = self.report.packages.first().and_then(|package| package.folder.parent()) {
                let place = RichText::new(format!("The packages are in {}", folder.display())).weak();
                ui.add(Label::new(place).selectable(true));
            }
        });
        if buttons(ui, |ui| confirm_button(ui, "Done", true)) { Outcome::Done(()) } else { Outcome::Pending }
    }

    fn count(&self, size: Size) -> usize {
        if self.counts_gzipped { size.gzipped_bytes } else { size.bytes }
    }

    /// In the order of [`KINDS`].
    fn parts(&self, PackageReport { breakdown, .. }: &PackageReport) -> [usize; 4] {
        [breakdown.pictures, breakdown.keys, breakdown.code, breakdown.rest].map(|size| self.count(size))
    }

    fn packages(&mut self, ui: &mut Ui) {
        row(ui, |ui| {
            cell(ui, NAME_WIDTH + BAR_WIDTH, Layout::left_to_right(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = size::GAP_SMALL;
                ui.selectable_value(&mut self.counts_gzipped, true, "Gzipped")
                    .on_hover_text("As a web server sends them");
                ui.selectable_value(&mut self.counts_gzipped, false, "On disk").on_hover_text("As the files are");
            });
            for (title, colour, hint) in KINDS {
                ui.scope(|ui| figure(ui, RichText::new(title).color(colour))).response.on_hover_text(hint);
            }
            figure(ui, RichText::new("Total").weak());
        });
        ui.add_space(size::GAP_SMALL);
        let largest = self.report.packages.iter().map(|package| self.parts(package).iter().sum()).max().unwrap_or(0);
        let mut chosen = self.chosen;
        rows(ui, "packages", self.report.packages.len(), |ui, index| {
            if self.package_row(ui, &self.report.packages[index], index == self.chosen, largest) {
                chosen = index;
            }
        });
        self.chosen = chosen;
    }

    /// Returns whether it was clicked.
    fn package_row(&self, ui: &mut Ui, package: &PackageReport, is_chosen: bool, largest: usize) -> bool {
        let (title, parts) = (package.target.title(), self.parts(package));
        let response = ui.interact(ui.max_rect(), ui.make_persistent_id(package.target), Sense::click());
        response
            .widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, format!("List the {title} pictures")));
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(response.rect, size::RADIUS, color::HOVER);
        } else if is_chosen && self.report.packages.len() > 1 {
            ui.painter().rect_filled(response.rect, size::RADIUS, color::ACCENT_WASH);
        }
        name(ui, RichText::new(title).color(color::TEXT_STRONG));
        bar(ui, parts.into_iter().zip(KINDS.map(|(_, colour, _)| colour)), largest);
        for bytes in parts {
            figure(ui, if bytes == 0 { RichText::new("–").color(color::TEXT_FAINT) } else { file_size(bytes).into() });
        }
        figure(ui, RichText::new(file_size(parts.iter().sum())).color(color::TEXT_STRONG));
        ui.add_space(size::PADDING);
        let show = format!("Show the {title} folder");
        if widgets::icon_button(ui, icon::FOLDER_OPEN, &show, false).on_hover_text(&show).clicked() {
            crate::task::open_on_desktop(&package.folder);
        }
        response.clicked()
    }

    fn pictures(&self, ui: &mut Ui, package: &PackageReport) {
        row(ui, |ui| {
            ui.add_space(size::GAP);
            ui.label(RichText::new(format!("Pictures in {}", package.target.title())).color(color::TEXT_STRONG));
            ui.add_space(size::GAP);
            widgets::side_note(ui, "Largest first; a share of an atlas is an estimate");
        });
        let largest = package.pictures.iter().map(|picture| self.count(picture.size)).max().unwrap_or(0);
        rows(ui, "pictures", package.pictures.len(), |ui, index| {
            let picture = &package.pictures[index];
            let (bytes, advice) = (self.count(picture.size), self.advice(picture));
            name(ui, RichText::new(&picture.name));
            bar(ui, [(bytes, if advice.is_some() { color::WARNING } else { color::BYTES_PICTURES })], largest);
            figure(ui, file_size(bytes).into());
            ui.add_space(2.0 * size::PADDING);
            match (advice, picture.source) {
                (Some(advice), _) => drop(ui.colored_label(color::WARNING, advice)),
                (None, PictureSource::Layer) => widgets::side_note(ui, "A pre-rendered layer"),
                (None, PictureSource::Action) => widgets::side_note(ui, "An action's frames"),
                (None, _) => {}
            }
        });
    }

    fn advice(&self, picture: &PictureCost) -> Option<String> {
        self.report.notes.iter().filter(|_| picture.source == PictureSource::Image).find_map(|note| match note {
            Note::Oversized { image, enough: [width, height], .. } if *image == picture.name => {
                Some(format!("Too large: {width} × {height} would do"))
            }
            _ => None,
        })
    }
}

/// A scrolling list, of which only the rows in sight are built.
fn rows(ui: &mut Ui, id: &str, count: usize, mut contents: impl FnMut(&mut Ui, usize)) {
    // Half a row shows that there is more.
    let height = (count as f32).min(MOST_ROWS as f32 + 0.5) * size::ROW;
    let area = ScrollArea::vertical().id_salt(id).max_height(height).min_scrolled_height(height).auto_shrink(false);
    area.show_rows(ui, size::ROW, count, |ui, range| range.for_each(|index| row(ui, |ui| contents(ui, index))));
}

fn row(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    cell(ui, WIDTH, Layout::left_to_right(Align::Center), contents);
}

fn cell(ui: &mut Ui, width: f32, layout: Layout, contents: impl FnOnce(&mut Ui)) {
    let (_, rect) = ui.allocate_space(vec2(width, size::ROW));
    contents(&mut ui.new_child(UiBuilder::new().max_rect(rect).layout(layout)));
}

fn name(ui: &mut Ui, text: RichText) {
    cell(ui, NAME_WIDTH - size::GAP, Layout::left_to_right(Align::Center), |ui| {
        ui.add_space(size::GAP);
        ui.add(Label::new(text).truncate().selectable(false));
    });
    ui.add_space(size::GAP);
}

fn figure(ui: &mut Ui, text: RichText) {
    cell(ui, FIGURE_WIDTH, Layout::right_to_left(Align::Center), |ui| drop(ui.add(Label::new(text).selectable(false))));
}

/// Coloured lengths end to end. `full` bytes fill the width.
fn bar(ui: &mut Ui, parts: impl IntoIterator<Item = (usize, Color32)>, full: usize) {
    let (_, area) = ui.allocate_space(vec2(BAR_WIDTH, BAR_HEIGHT));
    let mut corner = area.min;
    for (bytes, colour) in parts.into_iter().filter(|(bytes, _)| *bytes > 0) {
        let width = (BAR_WIDTH * bytes as f32 / full as f32).max(2.0);
        ui.painter().rect_filled(Rect::from_min_size(corner, vec2(width - 1.0, BAR_HEIGHT)), 1.0, colour);
        corner.x += width;
    }
}

fn file_size(bytes: usize) -> String {
    match bytes {
        ..100 => format!("{bytes} B"),
        100..1_000_000 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
