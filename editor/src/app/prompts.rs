//! The dialogs that the window puts up, and what follows from each answer.

use std::path::PathBuf;

use eframe::egui::Context;
use moorea_engine::unstable::TextureId;

use super::App;
use super::files::{Departure, OpenRequest, PathPurpose};
use super::import::Frames;
use super::job::Job;
use super::palette::Palette;
use super::saving::SaveRequest;
use super::shortcuts::ShortcutSheet;
use crate::command::Command;
use crate::dialogs::{
    Choice, Chooser, ExportDialog, KeptList, Message, Outcome, SequenceDialog, SheetDialog, Unsaved,
    ask_about_conflict, ask_about_unsaved,
};
use crate::state::Editor;

pub(super) enum Prompt {
    Message(Message),
    /// The project has unsaved changes, and the user wants to leave it.
    Unsaved(Departure),
    /// Another program has written the file that was to be saved.
    Conflict(SaveRequest),
    Recover(KeptList),
    Versions(KeptList),
    Job(Job),
    Path(Chooser, PathPurpose),
    /// A DragonBones file has several armatures.
    Armature(Choice, OpenRequest),
    Export(ExportDialog),
    Sequence(SequenceDialog, Frames),
    Sheet(SheetDialog, TextureId),
    Palette(Palette),
    Shortcuts(ShortcutSheet),
}

impl App {
    pub(super) fn show_prompt(&mut self, ctx: &Context) {
        let Some(mut prompt) = self.prompts.pop() else { return };
        match self.show_and_act(ctx, &mut prompt) {
            Outcome::Pending => self.prompts.push(prompt),
            Outcome::Cancelled | Outcome::Done(()) => ctx.request_repaint(),
        }
    }

    fn show_and_act(&mut self, ctx: &Context, prompt: &mut Prompt) -> Outcome<()> {
        match prompt {
            Prompt::Message(message) => message.show(ctx).map(|remedy| remedy.into_iter().for_each(|it| self.run(it))),
            Prompt::Unsaved(departure) => {
                ask_about_unsaved(ctx, self.editor().map_or("", Editor::name)).map(|answer| match answer {
                    Unsaved::Save => self.save(Some(departure.clone())),
                    Unsaved::Discard => self.depart(departure.clone()),
                })
            }
            Prompt::Conflict(request) => {
                ask_about_conflict(ctx, &request.path).map(|answer| self.settle_conflict(answer, request.clone()))
            }
            Prompt::Recover(list) => list.offer_recovery(ctx).map(|(wish, kept)| self.answer_offer(wish, kept)),
            Prompt::Versions(list) => {
                list.offer_versions(ctx).map(|kept| self.ask_then_depart(Departure::Version(Box::new(kept))))
            }
            Prompt::Job(job) => job.show(ctx).map(|finish| finish(self)),
            Prompt::Path(chooser, purpose) => chooser.show(ctx).map(|paths| self.use_paths(purpose.clone(), paths)),
            Prompt::Armature(choice, request) => choice.show(ctx).map(|name| self.open(request.with_armature(name))),
            Prompt::Sequence(dialog, frames) => dialog.show(ctx).map(|hold| self.make_sequence(frames, hold)),
            Prompt::Sheet(dialog, sheet) => dialog.show(ctx).map(|(grid, hold)| self.cut_sheet(*sheet, grid, hold)),
            Prompt::Palette(palette) => {
                let chosen = self.editor().map_or(Outcome::Cancelled, |editor| palette.show(ctx, editor));
                chosen.map(|command| self.run(command))
            }
            Prompt::Shortcuts(sheet) => sheet.show(ctx),
            Prompt::Export(dialog) => self.editor_mut().map_or(Outcome::Cancelled, |editor| dialog.show(ctx, editor)),
        }
    }

    pub(super) fn begin_export(&mut self, repeat_last: bool) {
        let last = self.editor().and_then(Editor::last_export).filter(|_| repeat_last);
        let look = move |base: PathBuf| (last.map(|last| last.stays_inside(&base, &[&base])), base);
        self.look_in_current_folder(look, |app, (stays_inside, base)| {
            let Some(editor) = app.editor() else { return };
            let mut dialog = ExportDialog::new(editor, &base, app.system_dialogs);
            if let Some(stays_inside) = stays_inside {
                dialog.repeat_last(&app.ctx, editor, stays_inside);
            }
            app.prompts.push(Prompt::Export(dialog));
        });
    }

    pub(super) fn show_error(&mut self, title: &str, cause: impl ToString) {
        self.prompts.push(Prompt::Message(Message::error(title, cause)));
    }

    pub(super) fn show_warnings(&mut self) {
        if let Some(editor) = self.editor().filter(|editor| !editor.warnings().is_empty()) {
            self.warn_about_file("Opened with warnings", editor.warnings().to_vec());
        }
    }

    /// Warnings that may be about missing pictures. While there are any, it offers to look for them.
    pub(super) fn warn_about_file(&mut self, title: impl Into<String>, lines: Vec<String>) {
        let remedy = self.editor().is_some_and(Editor::has_missing_pictures).then_some(Command::RelinkImages);
        self.prompts.push(Prompt::Message(Message::warnings(title, lines).offering(remedy)));
    }
}
