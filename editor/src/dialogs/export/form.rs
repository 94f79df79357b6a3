//! The export dialog's fields: the targets on the left, and the settings that they read on the right.

use std::path::Path;

use eframe::egui::{Align, Label, Layout, RichText, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use moorea_engine::unstable::Document;
use moorea_exporters::{ExportOptions, Module, PictureFormat, Target};

use super::routes::{Group, ROUTES, Route, Setting};
use super::{Titled, campaign};
use crate::state::{Editor, ExportSettings};
use crate::theme::{color, icon, size};
use crate::widgets::{self, NumberField, side_note};

pub const WIDTH: f32 = 840.0;
const TARGETS_WIDTH: f32 = 400.0;
const TITLE_WIDTH: f32 = 120.0;
const CHOICE_WIDTH: f32 = 160.0;
const GREY: [u8; 3] = [128; 3];

/// What is behind the movie.
#[derive(Clone, Copy, PartialEq)]
enum Backdrop {
    Stage,
    Transparent,
    Colour,
}

impl Titled for Backdrop {
    fn title(&self) -> &str {
        match self {
            Self::Stage => "The stage's",
            Self::Transparent => "Transparent",
            Self::Colour => "Another colour",
        }
    }
}

/// Returns whether the user asked to browse for the folder.
pub fn show(ui: &mut Ui, settings: &mut ExportSettings, editor: &Editor, base: &Path) -> bool {
    ui.horizontal_top(|ui| {
        let list = ui.vertical(|ui| target_list(ui, &mut settings.options.targets)).response.rect;
        ui.painter().vline(list.right() + size::PADDING, list.y_range(), (1.0, color::HOVER));
        ui.add_space(2.0 * size::PADDING);
        // The list sets the height, so that nothing moves under the pointer as settings come and go.
        let column = ScrollArea::vertical().max_height(list.height()).min_scrolled_height(list.height());
        ui.vertical(|ui| column.auto_shrink(false).show(ui, |ui| setting_fields(ui, &mut settings.options, editor)));
    });
    ui.separator();
    folder_field(ui, settings, base)
}

fn target_list(ui: &mut Ui, chosen: &mut Vec<Target>) {
    ui.set_width(TARGETS_WIDTH);
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, group) in Group::ALL.into_iter().enumerate() {
        ui.add_space(if index == 0 { 0.0 } else { size::PADDING });
        heading(ui, group.title());
        ui.add_space(size::GAP_SMALL);
        ROUTES.iter().filter(|route| route.group == group).for_each(|route| target_row(ui, route, chosen));
    }
}

fn target_row(ui: &mut Ui, route: &Route, chosen: &mut Vec<Target>) {
    let was_ticked = chosen.contains(&route.target);
    let mut is_ticked = was_ticked;
    ui.allocate_ui_with_layout(vec2(TARGETS_WIDTH, size::CONTROL), Layout::left_to_right(Align::Center), |ui| {
        let flag = format!("On the command line: --to {}", route.target);
        let tick = ui.checkbox(&mut is_ticked, route.title).on_hover_text(flag);
        ui.add_space((TITLE_WIDTH - tick.rect.width()).max(0.0));
        let summary = Label::new(RichText::new(route.summary).weak()).truncate().selectable(false);
        is_ticked ^= ui.add(summary.sense(Sense::CLICK)).clicked();
    });
    if is_ticked != was_ticked {
        chosen.retain(|target| *target != route.target);
        chosen.extend(is_ticked.then_some(route.target));
        chosen.sort();
    }
}

fn setting_fields(ui: &mut Ui, options: &mut ExportOptions, editor: &Editor) {
    let document = editor.whole_document();
    heading(ui, "Settings");
    if options.targets.is_empty() {
        return side_note(ui, "Tick one or more targets on the left.");
    }
    content_fields(ui, options, document);
    let is_rendered = Setting::FrameRate.applies_to(&options.targets);
    widgets::property(ui, "Scale", |ui| {
        let scale = NumberField::new("Picture scale", options.scale).unit("×").per_point(0.01).range(0.01..=8.0);
        options.scale = scale.width(size::PROPERTY_LABEL).show(ui).map_or(options.scale, |change| change.value);
        let side = |pixels: u32| (f64::from(pixels) * options.scale).round().max(1.0);
        let frames = format!("Frames are {} × {} pixels", side(document.stage.width), side(document.stage.height));
        side_note(ui, if is_rendered { &frames } else { "Of the pictures; the stage keeps its size" });
    });
    if is_rendered {
        frame_rate_field(ui, options, document.fps());
    }
    background_field(ui, options, document.stage.background);
    if Setting::AtlasFormat.applies_to(&options.targets) {
        widgets::property(ui, "Atlas", |ui| {
            choice(ui, "Picture format", PictureFormat::ALL, &mut options.picture_format)
        });
    }
    campaign::fields(ui, options, editor);
    if campaign::has_script_files(options) {
        widgets::property(ui, "Scripts", |ui| choice(ui, "Module format", Module::ALL, &mut options.module));
    }
    if Setting::TahitiScript.applies_to(&options.targets) {
        widgets::property(ui, "Tahiti file", |ui| ui.checkbox(&mut options.tahiti_script, "As the plug-in's script"));
    }
}

fn content_fields(ui: &mut Ui, options: &mut ExportOptions, document: &Document) {
    let actions: Vec<String> = document.root().actions.iter().map(|action| action.name.clone()).collect();
    let mut chosen = if options.actions.is_empty() { actions.clone() } else { options.actions.clone() };
    checklist(ui, "Actions", &actions, &mut chosen);
    // An empty list means all, which takes in actions that are added later. So the last one cannot be unticked.
    if chosen == actions {
        options.actions.clear();
    } else if !chosen.is_empty() {
        options.actions = chosen;
    }
    let skins: Vec<String> = document.skins.iter().map(|skin| skin.name.clone()).collect();
    checklist(ui, "Skins worn", &skins, &mut options.skins);
}

fn frame_rate_field(ui: &mut Ui, options: &mut ExportOptions, stage_fps: f64) {
    widgets::property(ui, "Frame rate", |ui| {
        let field = NumberField::new("Export frame rate", options.fps.unwrap_or(stage_fps)).unit(" fps");
        if let Some(change) = field.per_point(0.25).range(1.0..=240.0).width(size::PROPERTY_LABEL).show(ui) {
            options.fps = Some(change.value).filter(|fps| *fps != stage_fps);
        }
        side_note(ui, if options.fps.is_some() { "Actions keep their duration" } else { "As the stage's" });
    });
}

fn background_field(ui: &mut Ui, options: &mut ExportOptions, stage_colour: Option<[u8; 3]>) {
    let mut backdrop = match options.background {
        Some(_) => Backdrop::Colour,
        None if options.transparent => Backdrop::Transparent,
        None => Backdrop::Stage,
    };
    widgets::property(ui, "Background", |ui| {
        choice(ui, "Export background", &[Backdrop::Stage, Backdrop::Transparent, Backdrop::Colour], &mut backdrop);
        options.transparent = backdrop == Backdrop::Transparent;
        options.background =
            (backdrop == Backdrop::Colour).then(|| options.background.or(stage_colour).unwrap_or(GREY));
        if let Some(colour) = &mut options.background {
            ui.color_edit_button_srgb(colour)
                .widget_info(|| WidgetInfo::labeled(Role::ColorWell, true, "Export colour"));
        }
    });
    let shows_stage_colour = backdrop == Backdrop::Stage && stage_colour.is_some();
    if shows_stage_colour && options.targets.contains(&Target::Sheet) {
        widgets::property(ui, "", |ui| side_note(ui, "A sprite sheet leaves the stage's colour out"));
    } else if !shows_stage_colour && backdrop != Backdrop::Colour && options.targets.contains(&Target::Mp4) {
        widgets::property(ui, "", |ui| side_note(ui, "MP4 has no transparency, and will be on white"));
    }
}

fn folder_field(ui: &mut Ui, settings: &mut ExportSettings, base: &Path) -> bool {
    let mut wants_chooser = false;
    widgets::property(ui, "Folder", |ui| {
        widgets::right_aligned(ui, |ui| {
            wants_chooser =
                widgets::icon_button(ui, icon::FOLDER_OPEN, "Browse", false).on_hover_text("Browse").clicked();
            widgets::text_field(ui, "Export folder", &mut settings.folder);
        });
    });
    let place = format!("Each target gets a folder of its own in {}", settings.destination(base).display());
    widgets::property(ui, "", |ui| side_note(ui, &place));
    wants_chooser
}

fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).color(color::TEXT_STRONG));
}

/// A tick box for each of `all`. `chosen` keeps their order.
fn checklist(ui: &mut Ui, label: &str, all: &[String], chosen: &mut Vec<String>) {
    if all.is_empty() {
        return;
    }
    let boxes = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = vec2(size::INDENT, size::GAP_SMALL);
        let is_ticked = |item: &&String| {
            let mut ticked = chosen.contains(item);
            ui.checkbox(&mut ticked, *item);
            ticked
        };
        *chosen = all.iter().filter(is_ticked).cloned().collect();
    };
    let room = 4.0 * size::ROW;
    let area =
        ScrollArea::vertical().id_salt(label).max_height(room).min_scrolled_height(room).auto_shrink([false, true]);
    widgets::property(ui, label, |ui| ui.vertical(|ui| area.show(ui, |ui| ui.horizontal_wrapped(boxes))));
}

fn choice<T: Copy + PartialEq + Titled>(ui: &mut Ui, name: &str, all: &[T], chosen: &mut T) {
    let current = *chosen;
    ui.allocate_ui(vec2(CHOICE_WIDTH, size::CONTROL), |ui| {
        widgets::drop_down(ui, name, current.title(), |ui| {
            for each in all {
                ui.selectable_value(chosen, *each, each.title());
            }
        });
    });
}
