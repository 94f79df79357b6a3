//! The commands of the Window menu, and what is remembered of them.

use eframe::egui::Context;

use super::App;
use super::prompts::Prompt;
use crate::command::Command;
use crate::panels::{self, Dock, Panel};
use crate::preferences::Preferences;
use crate::state::Notice;

const SCALES: [f32; 8] = [0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0];

pub(super) fn apply_scale(ctx: &Context, preferences: &Preferences) {
    if let Some(scale) = preferences.interface_scale.filter(|scale| SCALES.contains(scale)) {
        ctx.set_zoom_factor(scale);
    }
}

impl App {
    pub(super) fn run_on_window(&mut self, command: Command) {
        let scale = self.ctx.zoom_factor();
        match command {
            Command::CommandPalette => self.prompts.push(Prompt::Palette(Default::default())),
            Command::ShortcutSheet => self.prompts.push(Prompt::Shortcuts(Default::default())),
            Command::LargerInterface => self.set_scale(SCALES.into_iter().find(|&step| step > scale).unwrap_or(scale)),
            Command::SmallerInterface => {
                self.set_scale(SCALES.into_iter().rfind(|&step| step < scale).unwrap_or(scale))
            }
            Command::NormalInterface => self.set_scale(1.0),
            Command::RenameLayer | Command::FindLayer => self.dock.reveal(Panel::Layers),
            Command::ShowLibrary | Command::RenameImage | Command::RenameSymbol => self.dock.reveal(Panel::Library),
            Command::NewAction | Command::DuplicateAction | Command::RenameAction => self.dock.reveal(Panel::Actions),
            Command::ShowSkins
            | Command::NewSkin
            | Command::DuplicateSkin
            | Command::RenameSkin
            | Command::UseAsVariant
            | Command::SkinsFromLayers => {
                self.dock.reveal(Panel::Skins);
            }
            Command::AddEvent => {
                self.dock.reveal(Panel::Inspector);
                panels::begin_naming_event(&self.ctx);
            }
            Command::KeyDrawOrder => self.dock.reveal(Panel::Inspector),
            Command::ShowHistory => self.dock.reveal(Panel::History),
            Command::ShowProblems => self.dock.reveal(Panel::Problems),
            Command::StageSettings => {
                self.editor_mut().into_iter().for_each(|editor| editor.selection.set_layers([]));
                self.dock.reveal(Panel::Inspector);
            }
            Command::ResetLayout => {
                self.dock = Dock::default();
                self.remember_layout();
            }
            _ => {}
        }
    }

    pub(super) fn remember_layout(&mut self) {
        let layout = self.dock.saved();
        if self.workspace.is_some() && layout != self.preferences.layout {
            self.preferences.layout = layout;
            self.save_preferences();
        }
    }

    fn set_scale(&mut self, scale: f32) {
        self.ctx.set_zoom_factor(scale);
        self.preferences.interface_scale = Some(scale);
        if let Some(editor) = self.editor_mut() {
            editor.notice = Some(Notice::Done(format!("The interface is at {:.0}%", scale * 100.0)));
        }
        self.save_preferences();
    }

    pub(super) fn save_preferences(&mut self) {
        self.preference_writer.write(&self.ctx, self.preferences.clone());
    }

    pub(super) fn follow_preferences(&mut self) {
        if let (Some(cause), Some(editor)) = (self.preference_writer.follow(&self.ctx), self.editor_mut()) {
            editor.notice = Some(Notice::Problem(format!("The preferences were not saved: {cause}")));
        }
    }
}
