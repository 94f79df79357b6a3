//! The export dialog's fields.

use std::path::Path;

use eframe::egui::{Label, RichText, Role, ScrollArea, Ui, WidgetInfo, vec2};
use moorea_exporters::{ExportOptions, Module, PictureFormat, Target};

use super::Titled;
use crate::state::{Editor, ExportSettings};
use crate::theme::{icon, size};
use crate::widgets::{self, NumberField};

const CHOICE_WIDTH: f32 = 140.0;
const GREY: [u8; 3] = [128; 3];

/// Returns whether the user asked to browse for the folder.
pub fn show(ui: &mut Ui, settings: &mut ExportSettings, editor: &Editor, base: &Path) -> bool {
    let (options, document) = (&mut settings.options, editor.whole_document());
    checklist(ui, "Targets", Target::ALL, &mut options.targets);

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
    checklist(ui, "Skins", &skins, &mut options.skins);

    picture_fields(ui, options, document.stage.background);
    widgets::property(ui, "Scripts", |ui| choice(ui, "Module format", Module::ALL, &mut options.module));
    if options.targets.contains(&Target::Tahiti) {
        widgets::property(ui, "Tahiti", |ui| ui.checkbox(&mut options.tahiti_script, "As the plug-in's script"));
    }
    let wants_chooser = widgets::property(ui, "Folder", |ui| {
        let mut clicked = false;
        widgets::right_aligned(ui, |ui| {
            clicked = widgets::icon_button(ui, icon::FOLDER_OPEN, "Browse", false).on_hover_text("Browse").clicked();
            widgets::text_field(ui, "Export folder", &mut settings.folder);
        });
        clicked
    });
    let place = format!("Each target gets a folder of its own in {}", base.join(settings.folder.trim()).display());
    ui.add(Label::new(RichText::new(place).weak()).wrap());
    wants_chooser
}

fn picture_fields(ui: &mut Ui, options: &mut ExportOptions, stage_colour: Option<[u8; 3]>) {
    widgets::property(ui, "Pictures", |ui| {
        choice(ui, "Picture format", PictureFormat::ALL, &mut options.picture_format);
        let scale = NumberField::new("Picture scale", options.scale).unit("×").per_point(0.01).range(0.01..=8.0);
        options.scale = scale.width(size::PROPERTY_LABEL).show(ui).map_or(options.scale, |change| change.value);
    });
    widgets::property(ui, "Background", |ui| {
        let mut is_replaced = options.background.is_some();
        ui.checkbox(&mut is_replaced, "Replace the stage's");
        options.background = is_replaced.then(|| options.background.or(stage_colour).unwrap_or(GREY));
        if let Some(colour) = &mut options.background {
            ui.color_edit_button_srgb(colour)
                .widget_info(|| WidgetInfo::labeled(Role::ColorWell, true, "Export background"));
        }
    });
}

/// A tick box for each of `all`. `chosen` keeps their order.
fn checklist<T: Clone + PartialEq + Titled>(ui: &mut Ui, label: &str, all: &[T], chosen: &mut Vec<T>) {
    if all.is_empty() {
        return;
    }
    widgets::property(ui, label, |ui| {
        ui.vertical(|ui| {
            ScrollArea::vertical().id_salt(label).max_height(4.0 * size::ROW).auto_shrink([false, true]).show(
                ui,
                |ui| {
                    ui.horizontal_wrapped(|ui| {
                        ui.spacing_mut().item_spacing = vec2(size::INDENT, size::GAP_SMALL);
                        let mut is_ticked = |item: &&T| {
                            let mut ticked = chosen.contains(item);
                            let checkbox = ui.checkbox(&mut ticked, item.title());
                            if let Some(hint) = item.hint() {
                                checkbox.on_hover_text(hint);
                            }
                            ticked
                        };
                        *chosen = all.iter().filter(&mut is_ticked).cloned().collect();
                    });
                },
            );
        });
    });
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
