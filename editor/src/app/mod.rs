//! The window: one frame of it, from input to commands.

mod backups;
mod bars;
mod clipboard;
mod files;
mod format_badge;
mod import;
mod job;
mod menus;
mod meshes;
mod pacing;
mod palette;
mod photoshop;
mod preview;
mod prompts;
mod relink;
mod saving;
mod shortcuts;
mod simplify;
mod start;
mod symbols;
mod watcher;
mod whereabouts;
mod window;

use std::path::PathBuf;

use eframe::egui::{CentralPanel, Context, Frame, Key, Modifiers, SurrenderFocusOn, Ui, ViewportCommand};

pub use self::files::OpenRequest;
use self::files::{Departure, PathPurpose};
use self::prompts::Prompt;
use crate::command::{self, Command};
use crate::panels::{self, Dock, Panel, Panels};
use crate::preferences::{self, Preferences};
use crate::state::Editor;
use crate::task::Errands;
use crate::theme::{self, color};

/// What the editor may use outside its window. The default is nothing, as tests want.
#[derive(Default)]
pub struct Surroundings {
    pub preferences_file: Option<PathBuf>,
    /// Where autosaves and earlier versions are kept.
    pub data_folder: Option<PathBuf>,
    /// Whether to use the desktop's file dialogs and its browser.
    pub system_dialogs: bool,
}

/// An open project with its panels.
pub struct Workspace {
    pub editor: Editor,
    pub panels: Panels,
}

pub struct App {
    ctx: Context,
    /// `None` on the start screen.
    workspace: Option<Workspace>,
    dock: Dock,
    watcher: Option<watcher::Watcher>,
    saving: Option<saving::Saving>,
    backups: backups::Backups,
    gallery: start::Gallery,
    /// Files that were dropped while a dialog was up wait here until it is answered.
    dropped_files: Vec<PathBuf>,
    /// The dialogs that wait for an answer. The last is on the screen.
    prompts: Vec<Prompt>,
    preferences: Preferences,
    preference_writer: preferences::Writer,
    preview: Option<preview::LivePreview>,
    system_dialogs: bool,
    title: String,
    /// When the last frame was drawn, in egui's seconds, if it was playing.
    last_played_at: Option<f64>,
    /// Whether a text field or a menu had the keyboard on the last frame. egui lets go of both on Esc before we
    /// see the key.
    keyboard_was_taken: bool,
    may_quit: bool,
    /// Last, since dropping the other fields may start some.
    _errands: Errands,
}

impl App {
    pub fn new(context: &eframe::CreationContext, surroundings: Surroundings) -> Self {
        theme::install(&context.egui_ctx);
        context.egui_ctx.add_plugin(pacing::InputPacing::default());
        context.egui_ctx.options_mut(|options| {
            // Ctrl and plus zooms the stage, not the interface.
            options.zoom_with_keyboard = false;
            // A field commits on the press, before the click selects something else.
            options.input_options.surrender_focus_on = SurrenderFocusOn::Presses;
        });
        if let Some(gpu) = &context.wgpu_render_state {
            panels::install_renderer(gpu);
        }
        let preferences = Preferences::load(surroundings.preferences_file);
        window::apply_scale(&context.egui_ctx, &preferences);
        Self {
            ctx: context.egui_ctx.clone(),
            workspace: None,
            dock: Dock::restored(&preferences.layout),
            watcher: None,
            saving: None,
            backups: backups::Backups::new(context, surroundings.data_folder.as_deref()),
            gallery: start::Gallery::default(),
            dropped_files: Vec::new(),
            prompts: Vec::new(),
            preferences,
            preference_writer: preferences::Writer::default(),
            preview: None,
            system_dialogs: surroundings.system_dialogs,
            title: String::new(),
            last_played_at: None,
            keyboard_was_taken: false,
            may_quit: false,
            _errands: Errands,
        }
    }

    pub fn workspace(&self) -> Option<&Workspace> {
        self.workspace.as_ref()
    }

    /// The window's title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Shows a project in place of the current one, without asking.
    pub fn show_project(&mut self, mut editor: Editor) {
        editor.ruffle.clone_from(&self.preferences.ruffle);
        self.saving = None;
        self.backups.project_changed();
        self.watcher = Some(watcher::Watcher::new(&self.ctx));
        self.dock.reveal(Panel::Viewport);
        self.workspace = Some(Workspace { editor, panels: Panels::new(&self.ctx) });
    }

    fn editor(&self) -> Option<&Editor> {
        self.workspace.as_ref().map(|workspace| &workspace.editor)
    }

    fn editor_mut(&mut self) -> Option<&mut Editor> {
        self.workspace.as_mut().map(|workspace| &mut workspace.editor)
    }

    /// The commands that this frame's keys ask for. During a drag only Esc counts, and cancels it.
    fn read_keyboard(&mut self, ctx: &Context) -> Vec<Command> {
        if let Some(editor) = self.editor_mut().filter(|editor| editor.is_dragging()) {
            if ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
                editor.cancel_gesture();
            }
            return Vec::new();
        }
        if !self.prompts.is_empty() {
            return Vec::new();
        }
        if self.workspace.is_some() && !ctx.text_edit_focused() {
            self.take_clipboard_events(ctx);
        }
        let commands = command::take_shortcuts(ctx, self.keyboard_was_taken);
        if self.keyboard_was_taken && !commands.is_empty() {
            // The field commits what was typed as it loses focus, before the command runs.
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
        let panels = self.workspace.as_ref().map(|workspace| &workspace.panels);
        commands.into_iter().map(|command| panels.map_or(command, |panels| panels.reinterpret(command))).collect()
    }

    fn advance_playback(&mut self, ctx: &Context) {
        let now = ctx.time();
        let elapsed = self.last_played_at.take().map_or(0.0, |then| now - then);
        if let Some(editor) = self.editor_mut().filter(|editor| editor.playback.is_playing()) {
            editor.advance(elapsed);
            self.last_played_at = Some(now);
            ctx.request_repaint();
        }
    }

    /// Draws the screen, and returns the commands that its controls ask for.
    fn show_screen(&mut self, ui: &mut Ui) -> Vec<Command> {
        let background = CentralPanel::default().frame(Frame::new().fill(color::PANEL));
        let Some(Workspace { editor, panels }) = &mut self.workspace else {
            let (recent_files, can_recover) = (&self.preferences.recent_files, self.backups.has_abandoned_work);
            match background.show(ui, |ui| start::show(ui, &mut self.gallery, recent_files, can_recover)).inner {
                Some(start::Choice::Command(command)) => return vec![command],
                Some(start::Choice::Go(departure)) => self.depart(departure),
                None => {}
            }
            return Vec::new();
        };
        self.watcher.iter().for_each(|watcher| watcher.update(editor));
        bars::top(ui, editor);
        bars::status(ui, editor, panels.time.hint(&self.ctx), self.backups.failure());
        background.show(ui, |ui| self.dock.show(ui, panels, editor));
        if editor.is_dragging() && !ui.input(|input| input.pointer.any_down()) {
            editor.finish_gesture();
        }
        editor.take_requests()
    }

    fn run(&mut self, command: Command) {
        match command {
            Command::NewProject => self.ask_then_depart(Departure::NewProject),
            Command::Open => self.choose_path(PathPurpose::Open),
            Command::RecoverWork => self.find_unsaved_work(),
            Command::Quit => self.ask_then_depart(Departure::Quit),
            _ if self.editor().is_some_and(|editor| command.is_enabled(editor)) => self.run_on_project(command),
            _ => {}
        }
    }

    fn run_on_project(&mut self, command: Command) {
        self.run_on_window(command);
        let Some(Workspace { editor, panels }) = &mut self.workspace else { return };
        match command {
            Command::Save => self.save(None),
            Command::SaveAs => self.choose_path(PathPurpose::SaveAs { then: None }),
            Command::EarlierVersions => self.list_versions(),
            Command::RelinkImages => self.choose_path(PathPurpose::Relink),
            Command::ImportImages => self.choose_path(PathPurpose::ImportImages),
            Command::ImportPsd => self.choose_path(PathPurpose::ImportPsd),
            Command::ReimportPsd => self.reimport_psds(),
            Command::MakeSymbol => self.begin_making_symbol(),
            Command::BreakApart => self.begin_breaking_apart(),
            Command::ImportSymbol => self.choose_path(PathPurpose::ImportSymbol),
            Command::Export | Command::RepeatExport => self.begin_export(command == Command::RepeatExport),
            Command::Preview => self.open_preview(),
            Command::ChooseRuffle => self.choose_path(PathPurpose::Ruffle),
            Command::CloseProject => self.ask_then_depart(Departure::StartScreen),
            Command::Cut | Command::Copy | Command::CopyLayerKeys | Command::Paste => {
                clipboard::run(command, &self.ctx, editor);
            }
            Command::TraceMesh | Command::BindBones | Command::AutoWeights => self.begin_mesh_work(command),
            Command::ShowWarnings => self.show_warnings(),
            Command::ImportToLibrary => self.choose_path(PathPurpose::ImportToLibrary),
            Command::ReplacePicture => self.choose_path(PathPurpose::ReplacePicture),
            Command::MakeSequence => self.begin_sequence(),
            Command::CutSheet => self.begin_cutting_sheet(),
            _ => {
                let command = panels.time.redirect(command, &self.ctx);
                command.run(editor);
                panels.run(command, editor);
            }
        }
    }

    fn update_title(&mut self, ctx: &Context) {
        let title = self.editor().map_or_else(
            || "Moorea".to_owned(),
            |editor| format!("{}{} – Moorea", editor.name(), if editor.has_unsaved_changes() { "*" } else { "" }),
        );
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    /// Runs even while the window is minimised, which is when a task bar may close it.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.follow_save();
        self.follow_preferences();
        self.offer_at_start();
        self.gallery.follow(ctx);
        self.follow_backups();
        let closing = ctx.input(|input| input.viewport().close_requested());
        let must_wait = self.saving.is_some() || self.editor().is_some_and(Editor::has_unsaved_changes);
        if closing && !self.may_quit && must_wait {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.prompts.retain(|prompt| !matches!(prompt, Prompt::Unsaved(_)));
            self.ask_then_depart(Departure::Quit);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        panels::allow_slow_clicks(&ctx);
        let mut commands = self.read_keyboard(&ctx);
        self.advance_playback(&ctx);
        self.take_dropped_files(&ctx);
        commands.extend(self.show_screen(ui));
        self.simplify_if_asked();
        self.find_fonts_if_asked();
        self.show_prompt(&ctx);
        for command in commands {
            self.run(command);
            // The screen was drawn before the command ran.
            ctx.request_repaint();
        }
        if let (Some(preview), Some(workspace)) = (&mut self.preview, &self.workspace) {
            preview.follow(&workspace.editor);
        }
        // The layout changes only as a drag or a click ends, or by a command.
        if ctx.input(|input| input.pointer.any_released()) {
            self.remember_layout();
        }
        self.follow_backups();
        self.update_title(&ctx);
        self.keyboard_was_taken =
            ctx.text_edit_focused() || ctx.any_popup_open() || ctx.memory(|memory| memory.top_modal_layer().is_some());
    }
}
