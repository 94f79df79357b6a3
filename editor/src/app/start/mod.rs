//! The start screen: new, open, recent files and samples.

mod gallery;

use std::path::PathBuf;

use eframe::egui::{Rect, RichText, ScrollArea, Ui, UiBuilder, vec2};

pub(super) use self::gallery::Gallery;
use super::files::{Departure, OpenRequest};
use crate::command::Command;
use crate::theme::{color, icon, size};
use crate::widgets::Row;

const CARD: [f32; 2] = [868.0, 504.0];
const CARD_PADDING: f32 = 32.0;
/// The share of the card that the name and the two commands take.
const LEFT_SHARE: f32 = 0.35;

pub(super) enum Choice {
    Command(Command),
    Go(Departure),
}

pub(super) fn show(ui: &mut Ui, gallery: &mut Gallery, recent_files: &[PathBuf], can_recover: bool) -> Option<Choice> {
    let screen = ui.max_rect();
    let card = Rect::from_min_size((screen.center() - vec2(CARD[0], CARD[1]) / 2.0).round(), CARD.into());
    let (left, right) = card.split_left_right_at_x((card.left() + card.width() * LEFT_SHARE).round());
    ui.painter().rect_filled(screen, 0.0, color::PASTEBOARD);
    ui.painter().rect_filled(card, 2 * size::RADIUS_POPUP, color::PANEL);
    ui.painter_at(left).rect_filled(card, 2 * size::RADIUS_POPUP, color::BAR);
    let mut column = |rect: Rect| ui.new_child(UiBuilder::new().max_rect(rect.shrink(CARD_PADDING - size::GAP)));
    let (mut left, mut right) = (column(left), column(right));
    let command = welcome(&mut left, can_recover).map(Choice::Command);
    let lists = ScrollArea::vertical().show(&mut right, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        [samples(ui, gallery), recent(ui, recent_files)].into_iter().flatten().next()
    });
    command.or(lists.inner.map(Choice::Go))
}

fn welcome(ui: &mut Ui, can_recover: bool) -> Option<Command> {
    ui.spacing_mut().item_spacing.y = 0.0;
    line(ui, RichText::new("Moorea").size(size::TEXT_TITLE).color(color::TEXT_STRONG));
    line(ui, RichText::new("2D animation for games and the web").weak());
    ui.add_space(size::ROW);
    let mut chosen = None;
    for command in [Command::NewProject, Command::Open].into_iter().chain(can_recover.then_some(Command::RecoverWork)) {
        let shortcut = command.shortcut_text(ui.ctx()).unwrap_or_default();
        let row = Row::new(command.label()).icon(command.icon().unwrap_or(icon::FILE)).note(&shortcut);
        if row.show(ui).response.clicked() {
            chosen = Some(command);
        }
        ui.add_space(size::GAP_SMALL);
    }
    ui.add_space(ui.available_height() - 2.0 * size::CONTROL);
    line(ui, RichText::new("Or drop a project, a PSD or pictures here").weak());
    line(ui, RichText::new(concat!("Version ", env!("CARGO_PKG_VERSION"))).color(color::TEXT_FAINT));
    chosen
}

fn samples(ui: &mut Ui, gallery: &mut Gallery) -> Option<Departure> {
    heading(ui, "Samples");
    let chosen = gallery.show(ui).map(Departure::Sample);
    ui.add_space(size::INDENT);
    chosen
}

fn recent(ui: &mut Ui, files: &[PathBuf]) -> Option<Departure> {
    heading(ui, "Recent");
    if files.is_empty() {
        line(ui, RichText::new("The projects that you open will be listed here").color(color::TEXT_FAINT));
    }
    let mut chosen = None;
    for path in files {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let folder = path.parent().and_then(|folder| folder.file_name()).unwrap_or_default().to_string_lossy();
        let row = Row::new(&name).icon(icon::CLOCK_COUNTER_CLOCKWISE).note(&folder).show(ui).response;
        if row.on_hover_text(path.display().to_string()).clicked() {
            chosen = Some(Departure::Open(OpenRequest::new(path.clone())));
        }
    }
    chosen
}

fn heading(ui: &mut Ui, title: &str) {
    line(ui, RichText::new(title).color(color::TEXT_STRONG));
    ui.add_space(size::GAP_SMALL);
}

/// Text that lines up with the icons of the rows.
fn line(ui: &mut Ui, text: RichText) {
    ui.horizontal(|ui| {
        ui.add_space(size::GAP);
        ui.label(text);
    });
}
