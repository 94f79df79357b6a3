//! The export dialog's settings for a page where every byte counts: palette, single file, camera, fit and poster.

use eframe::egui::{Button, Ui, vec2};
use moorea_engine::unstable::Document;
use moorea_exporters::{ExportOptions, Module, PictureFormat, Poster, Target};

use super::routes::Setting;
use crate::state::Editor;
use crate::theme::size;
use crate::widgets::{self, NumberField};

const ACTION_WIDTH: f32 = 160.0;
const FRAME_WIDTH: f32 = 100.0;

pub fn fields(ui: &mut Ui, options: &mut ExportOptions, editor: &Editor) {
    if has_png(options) {
        let tip =
            "Much smaller PNG pictures; the report says how far their colours moved\nOn the command line: --palette";
        widgets::property(ui, "Palette", |ui| ui.checkbox(&mut options.palette, "256 colours").on_hover_text(tip));
    }
    if Setting::SingleFile.applies_to(&options.targets) {
        let tip = "The movie alone, with no controls and no request, for an ad network or a CMS\n\
                   On the command line: --single-file";
        widgets::property(ui, "Page", |ui| {
            ui.checkbox(&mut options.single_file, "A single HTML file").on_hover_text(tip)
        });
    }
    if Setting::Camera.applies_to(&options.targets) {
        let tip = "For a game that scrolls over small movies. A large scene always has the camera.\n\
                   On the command line: --camera";
        widgets::property(ui, "Camera", |ui| ui.checkbox(&mut options.camera, "Always include it").on_hover_text(tip));
    }
    if Setting::FitAndPoster.applies_to(&options.targets) {
        let tip = "It scales with no script, and keeps its proportions\nOn the command line: --fit";
        widgets::property(ui, "CSS size", |ui| {
            ui.checkbox(&mut options.fit, "Fit the container's width").on_hover_text(tip)
        });
        if !editor.whole_document().root().actions.is_empty() {
            let actions = exported_actions(editor.whole_document(), options);
            widgets::property(ui, "CSS poster", |ui| poster_fields(ui, &mut options.poster, &actions));
            widgets::property(ui, "", |ui| playhead_button(ui, &mut options.poster, &actions, editor));
        }
    }
}

/// Whether any ticked target writes script files, which a single file does not.
pub fn has_script_files(options: &ExportOptions) -> bool {
    let is_folded = |target: &Target| options.single_file && Setting::SingleFile.applies_to(&[*target]);
    options.targets.iter().any(|target| Setting::Module.applies_to(&[*target]) && !is_folded(target))
}

/// The options without the settings that the dialog is hiding, which are kept for when they show again.
pub fn as_shown(options: &ExportOptions) -> ExportOptions {
    let mut shown = options.clone();
    shown.palette &= has_png(options);
    shown.single_file &= Setting::SingleFile.applies_to(&options.targets);
    shown.camera &= Setting::Camera.applies_to(&options.targets);
    shown.poster.take_if(|_| !Setting::FitAndPoster.applies_to(&options.targets));
    if !has_script_files(options) {
        shown.module = Module::Standalone;
    }
    shown
}

fn has_png(options: &ExportOptions) -> bool {
    let has_png_atlas =
        options.picture_format == PictureFormat::Png && Setting::AtlasFormat.applies_to(&options.targets);
    has_png_atlas || Setting::AlwaysPng.applies_to(&options.targets)
}

fn poster_fields(ui: &mut Ui, poster: &mut Option<Poster>, actions: &[(&str, u32)]) {
    const NONE: &str = "Where it settles";
    let length_of = |name: &str| actions.iter().find(|(action, _)| *action == name).map(|(_, length)| *length);
    poster.take_if(|poster| length_of(&poster.action).is_none());

    let before = poster.as_ref().map(|poster| poster.action.clone());
    let mut action = before.as_deref();
    let picker = ui.allocate_ui(vec2(ACTION_WIDTH, size::CONTROL), |ui| {
        widgets::drop_down(ui, "Poster action", action.unwrap_or(NONE), |ui| {
            ui.selectable_value(&mut action, None, NONE);
            for (name, _) in actions {
                ui.selectable_value(&mut action, Some(*name), *name);
            }
        });
    });
    picker.response.on_hover_text("What a visitor who prefers reduced motion sees\nOn the command line: --poster");
    if action != before.as_deref() {
        *poster = action.map(|action| Poster::new(action, 0));
    }
    if let Some(poster) = poster {
        let last = length_of(&poster.action).unwrap_or_default();
        let field = NumberField::new("Poster frame", poster.frame.into())
            .prefix("Frame")
            .whole()
            .per_point(0.25)
            .range(0.0..=last.into());
        poster.frame = field.width(FRAME_WIDTH).show(ui).map_or(poster.frame, |change| change.value as u32);
    }
}

fn playhead_button(ui: &mut Ui, poster: &mut Option<Poster>, actions: &[(&str, u32)], editor: &Editor) {
    let here = playhead(editor).filter(|here| actions.iter().any(|(name, _)| *name == here.action));
    let tip = here.as_ref().map(|here| format!("Frame {} of {}", here.frame, here.action)).unwrap_or_default();
    let button = ui.add_enabled(here.is_some(), Button::new("Use the playhead")).on_hover_text(tip);
    if button.on_disabled_hover_text("The playhead is not in an exported action").clicked() {
        *poster = here;
    }
    widgets::side_note(ui, "Shown under reduced motion");
}

/// Their names and lengths.
fn exported_actions<'a>(document: &'a Document, options: &ExportOptions) -> Vec<(&'a str, u32)> {
    let actions = document.root().actions.iter();
    let chosen = actions.filter(|action| options.actions.is_empty() || options.actions.contains(&action.name));
    chosen.map(|action| (action.name.as_str(), action.length)).collect()
}

/// `None` in Setup, and inside a symbol.
fn playhead(editor: &Editor) -> Option<Poster> {
    let action = editor.whole_document().root().action(editor.action()?.id)?;
    Some(Poster::new(&action.name, editor.playback.frame().min(action.length)))
}
