//! The questions about a file that changed on disk, work to recover, and earlier versions.

use std::path::Path;
use std::time::{Duration, SystemTime};

use eframe::egui::{Context, Frame, Label, RichText, Ui};

use super::frame::{Outcome, buttons, confirm_button, confirm_or_cancel, dialog};
use crate::backup::Kept;
use crate::theme::{color, icon, size};
use crate::widgets::{self, Row};
use crate::wording::counted;

const MOST_ROWS_SHOWN: usize = 10;

/// What to do when another program has changed the file that is to be saved.
pub enum Conflict {
    SaveAs,
    Overwrite,
    Reload,
}

pub fn ask_about_conflict(ctx: &Context, path: &Path) -> Outcome<Conflict> {
    dialog(ctx, "The file has changed on disk", |ui| {
        ui.label(format!("Another program has written {}, so it was not saved over.", path.display()));
        ui.weak("Save as keeps both. Overwrite replaces the other program's changes. Reload gives up yours.");
        buttons(ui, |ui| {
            let pressed = [
                (confirm_button(ui, "Save as…", true), Outcome::Done(Conflict::SaveAs)),
                (other_button(ui, "Cancel"), Outcome::Cancelled),
                (other_button(ui, "Overwrite"), Outcome::Done(Conflict::Overwrite)),
                (other_button(ui, "Reload"), Outcome::Done(Conflict::Reload)),
            ];
            first_pressed(pressed)
        })
    })
}

/// What to do with unsaved work that was left behind.
pub enum Wish {
    Recover,
    Discard,
}

/// Snapshots to choose from, newest first.
pub struct KeptList {
    all: Vec<Kept>,
    chosen: usize,
    is_discarding: bool,
}

impl KeptList {
    pub fn new(all: Vec<Kept>) -> Self {
        Self { all, chosen: 0, is_discarding: false }
    }

    /// Cancelling leaves the work for later, and discarding it takes a second answer.
    pub fn offer_recovery(&mut self, ctx: &Context) -> Outcome<(Wish, Kept)> {
        let Some(chosen) = self.all.get(self.chosen).cloned() else { return Outcome::Cancelled };
        if self.is_discarding {
            match confirm_discarding(ctx, &chosen) {
                Outcome::Pending => {}
                Outcome::Done(()) => return Outcome::Done((Wish::Discard, chosen)),
                Outcome::Cancelled => {
                    self.is_discarding = false;
                    ctx.request_repaint();
                }
            }
            return Outcome::Pending;
        }
        let outcome = dialog(ctx, "Recover unsaved work?", |ui| {
            ui.label("Moorea closed before this work was saved.");
            self.rows(ui, |_, kept| kept.label.name.clone());
            let place = chosen.label.path.as_ref().map_or("It has no file yet".into(), |path| path.to_string_lossy());
            ui.add(Label::new(RichText::new(place).weak()).truncate());
            buttons(ui, |ui| {
                let pressed = [
                    (confirm_button(ui, "Recover", true), Outcome::Done(Wish::Recover)),
                    (other_button(ui, "Later"), Outcome::Cancelled),
                ];
                self.is_discarding = other_button(ui, "Discard…");
                first_pressed(pressed)
            })
        });
        outcome.map(|wish| (wish, chosen))
    }

    pub fn offer_versions(&mut self, ctx: &Context) -> Outcome<Kept> {
        let outcome = dialog(ctx, "Earlier versions", |ui| {
            ui.label("A version opens as unsaved work. The file changes only when you save.");
            self.rows(ui, |index, _| match index {
                0 => "The last save".to_owned(),
                _ => format!("{} before that", counted(index, "save")),
            });
            confirm_or_cancel(ui, "Open", true)
        });
        self.all.get(self.chosen).map_or(Outcome::Cancelled, |chosen| outcome.map(|()| chosen.clone()))
    }

    fn rows(&mut self, ui: &mut Ui, name: impl Fn(usize, &Kept) -> String) {
        Frame::new().fill(color::PANEL).corner_radius(size::RADIUS).show(ui, |ui| {
            ui.set_height(self.all.len().min(MOST_ROWS_SHOWN) as f32 * size::ROW);
            widgets::list(ui, self.all.len(), None, |ui, index| {
                let Some(kept) = self.all.get(index) else { return };
                let (name, age) = (name(index, kept), kept.label.time.map(how_long_ago).unwrap_or_default());
                let row = Row::new(&name).icon(icon::CLOCK_COUNTER_CLOCKWISE).note(&age);
                if row.selected(index == self.chosen).show(ui).response.clicked() {
                    self.chosen = index;
                }
            });
        });
    }
}

fn confirm_discarding(ctx: &Context, kept: &Kept) -> Outcome<()> {
    dialog(ctx, "Discard this work?", |ui| {
        ui.label(format!("The unsaved changes to {} will be lost for good.", kept.label.name));
        buttons(ui, |ui| {
            let keep = confirm_button(ui, "Keep it", true);
            first_pressed([(keep, Outcome::Cancelled), (other_button(ui, "Discard"), Outcome::Done(()))])
        })
    })
}

fn other_button(ui: &mut Ui, label: &str) -> bool {
    ui.add(widgets::secondary_button(label)).clicked()
}

fn first_pressed<T, const N: usize>(buttons: [(bool, Outcome<T>); N]) -> Outcome<T> {
    buttons.into_iter().find(|(pressed, _)| *pressed).map_or(Outcome::Pending, |(_, outcome)| outcome)
}

fn how_long_ago(time: SystemTime) -> String {
    let seconds = time.elapsed().unwrap_or(Duration::ZERO).as_secs();
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let unit = units.into_iter().find(|(length, _)| seconds >= *length);
    unit.map_or("just now".to_owned(), |(length, name)| format!("{} ago", counted((seconds / length) as usize, name)))
}
