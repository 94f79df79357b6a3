//! The built-in file chooser: a folder's contents and a typed path.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use eframe::egui::{Context, Frame, Label, RichText, Ui};

use super::chooser::{PathKind, PathRequest};
use super::frame::{Outcome, confirm_or_cancel, dialog};
use super::listing::{self, Entry, Verdict};
use crate::task::{self, Task};
use crate::theme::{color, icon, size};
use crate::widgets::{self, Row};

const ROWS_SHOWN: f32 = 10.0;

pub(super) struct Browser {
    folder: PathBuf,
    entries: Vec<Entry>,
    /// Indices into `entries`.
    picked: BTreeSet<usize>,
    typed: String,
    problem: Option<String>,
    /// The existing file that the user has been warned about, and that one more confirmation replaces.
    replacing: Option<PathBuf>,
    wants_focus: bool,
    listing: Option<Task<std::io::Result<Vec<Entry>>>>,
    judging: Option<Task<Verdict>>,
}

impl Browser {
    pub fn new(ctx: &Context, request: &PathRequest) -> Self {
        let mut browser = Self {
            folder: PathBuf::new(),
            entries: Vec::new(),
            picked: BTreeSet::new(),
            typed: request.suggested_name.clone(),
            problem: None,
            replacing: None,
            wants_focus: true,
            listing: None,
            judging: None,
        };
        browser.enter(ctx, request.folder.clone(), request);
        browser
    }

    pub fn is_busy(&self) -> bool {
        self.listing.is_some() || self.judging.is_some()
    }

    pub fn show(&mut self, ctx: &Context, request: &PathRequest) -> Outcome<Vec<PathBuf>> {
        if let Some(path) = self.take_answers(ctx, request) {
            return Outcome::Done(vec![path]);
        }
        dialog(ctx, request.title, |ui| {
            self.folder_bar(ui, request);
            let double_clicked = self.listing(ui, request);
            self.path_field(ui);
            if let Some(problem) = &self.problem {
                ui.colored_label(color::WARNING, problem);
            }
            let verb = if self.replacing.is_some() { "Replace" } else { request.verb };
            match confirm_or_cancel(ui, verb, true) {
                Outcome::Cancelled => Outcome::Cancelled,
                Outcome::Pending if !double_clicked => Outcome::Pending,
                _ => self.confirm(ctx, request).map_or(Outcome::Pending, Outcome::Done),
            }
        })
    }

    fn folder_bar(&mut self, ui: &mut Ui, request: &PathRequest) {
        ui.horizontal(|ui| {
            let up = widgets::icon_button(ui, icon::ARROW_UP, "Parent folder", false).on_hover_text("Parent folder");
            if let Some(parent) = self.folder.parent().filter(|_| up.clicked()) {
                self.enter(ui.ctx(), parent.to_owned(), request);
            }
            ui.add(Label::new(RichText::new(self.folder.display().to_string()).weak()).truncate());
        });
    }

    /// Returns whether a file was double-clicked.
    fn listing(&mut self, ui: &mut Ui, request: &PathRequest) -> bool {
        let mut clicked = None;
        Frame::new().fill(color::PANEL).corner_radius(size::RADIUS).show(ui, |ui| {
            ui.set_height(ROWS_SHOWN * size::ROW);
            widgets::list(ui, self.entries.len(), None, |ui, index| {
                let Some(entry) = self.entries.get(index) else { return };
                let mark = if entry.is_folder { icon::FOLDER } else { icon::FILE };
                let row = Row::new(&entry.name).icon(mark).selected(self.picked.contains(&index)).show(ui).response;
                if row.clicked() {
                    clicked = Some((index, row.double_clicked()));
                }
            });
        });
        let Some((index, twice)) = clicked else { return false };
        let Some(entry) = self.entries.get(index) else { return false };
        if entry.is_folder && twice {
            self.enter(ui.ctx(), entry.path.clone(), request);
            return false;
        }
        let modifiers = ui.input(|input| input.modifiers);
        match self.picked.first().copied().filter(|_| request.kind == PathKind::ExistingFiles) {
            Some(first) if modifiers.shift => self.picked.extend(first.min(index)..=first.max(index)),
            Some(_) if modifiers.command => self.picked = &self.picked ^ &BTreeSet::from([index]),
            _ => self.picked = BTreeSet::from([index]),
        }
        (self.problem, self.replacing) = (None, None);
        if !(entry.is_folder && request.kind == PathKind::NewFile) {
            self.typed = if self.picked.len() == 1 { entry.name.clone() } else { String::new() };
        }
        twice
    }

    fn path_field(&mut self, ui: &mut Ui) {
        let field = widgets::property(ui, "Name or path", |ui| widgets::text_field(ui, "Path", &mut self.typed));
        if field.changed() {
            self.judging = None;
            self.picked.clear();
            (self.problem, self.replacing) = (None, None);
        }
        // egui gives the keyboard only to the topmost dialog, which this is not on its first frame.
        let is_topmost = ui.memory(|memory| memory.top_modal_layer()) == Some(ui.layer_id());
        if self.wants_focus {
            ui.request_repaint();
        }
        if is_topmost && !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            widgets::focus_and_select(&field, &self.typed);
        }
    }

    /// The answer, or none while a typed path is being looked at.
    fn confirm(&mut self, ctx: &Context, request: &PathRequest) -> Option<Vec<PathBuf>> {
        self.wants_focus = true;
        let picked = self.picked.iter().filter_map(|&index| self.entries.get(index));
        let files: Vec<_> = picked.filter(|entry| !entry.is_folder).map(|entry| entry.path.clone()).collect();
        if !files.is_empty() && request.kind != PathKind::NewFile {
            return Some(files);
        }
        let (path, request) = (self.folder.join(expand_home(self.typed.trim())), request.clone());
        self.judging = Some(Task::spawn(ctx, move || listing::judge(path, &request)));
        None
    }

    /// Takes what the disk has said, and returns the typed path if that will do.
    fn take_answers(&mut self, ctx: &Context, request: &PathRequest) -> Option<PathBuf> {
        match task::take_outcome(&mut self.listing).and_then(Result::ok) {
            Some(Ok(entries)) => self.entries = entries,
            Some(Err(cause)) => self.problem = Some(format!("Cannot list {}: {cause}", self.folder.display())),
            None => {}
        }
        match task::take_outcome(&mut self.judging)?.ok()? {
            Verdict::Taken(path) if self.replacing.as_ref() != Some(&path) => {
                self.problem = Some(format!("{} already exists", self.replacing.insert(path).display()));
            }
            Verdict::Fits(path) | Verdict::Taken(path) => return Some(path),
            Verdict::FolderToEnter(folder) => {
                self.typed.clear();
                self.enter(ctx, folder, request);
            }
            Verdict::Unfit(problem) => self.problem = Some(problem),
        }
        None
    }

    fn enter(&mut self, ctx: &Context, folder: PathBuf, request: &PathRequest) {
        let (listed, extensions) = (folder.clone(), request.extensions);
        self.listing = Some(Task::spawn(ctx, move || listing::read_folder(&listed, extensions)));
        (self.problem, self.judging) = (None, None);
        self.entries.clear();
        self.folder = folder;
        self.picked.clear();
        self.replacing = None;
        if request.kind != PathKind::NewFile {
            self.typed.clear();
        }
    }
}

/// Reads a leading `~` as the user's home folder.
fn expand_home(typed: &str) -> PathBuf {
    match (Path::new(typed).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}
