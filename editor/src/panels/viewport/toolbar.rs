//! The viewport's toolbar, its strip of tools and its context menu.

use eframe::egui::{Button, Frame, Margin, Panel, Popup, PopupCloseBehavior, Response, ScrollArea, Ui, vec2};

use crate::command::Command::{self, *};
use crate::state::{Axes, Editor};
use crate::theme::{color, icon, size};
use crate::widgets::{self, NumberField};

const POPOVER_WIDTH: f32 = 180.0;
const MOST_GHOSTS: f64 = 10.0;

pub fn show(ui: &mut Ui, editor: &mut Editor, zoom: f64) {
    axes(ui, editor);
    widgets::divider(ui);
    buttons(ui, editor, &[FlipHorizontal, FlipVertical]);
    let align = widgets::icon_button(ui, icon::ALIGN_LEFT, "Align", false).on_hover_text("Align and distribute");
    let (across, down) = ([AlignLeft, AlignCentres, AlignRight], [AlignTop, AlignMiddles, AlignBottom]);
    Popup::menu(&align).show(|ui| Command::menu(ui, editor, &[&across, &down, &[DistributeAcross, DistributeDown]]));
    widgets::divider(ui);
    buttons(ui, editor, &[Snap, ShowGrid]);
    popover(&caret(ui, "Grid settings"), |ui| grid_settings(ui, editor));
    buttons(ui, editor, &[OnionSkin]);
    popover(&caret(ui, "Onion skin settings"), |ui| onion_settings(ui, editor));
    buttons(ui, editor, &[MotionPath, ShowBones, AsExported]);
    if editor.has_buttons() || TryButtonsTool.is_on(editor) == Some(true) {
        buttons(ui, editor, &[TryButtonsTool]);
    }
    if !editor.document().skins.is_empty() {
        let button = widgets::icon_button(ui, icon::T_SHIRT, "Skins", !editor.skins().is_empty());
        popover(&button.on_hover_text("Choose the skins that the viewport shows"), |ui| skins(ui, editor));
    }
    // In a narrow panel these give way; the View menu and the wheel do the same.
    if ui.available_width() >= 5.0 * size::ROW {
        widgets::right_aligned(ui, |ui| {
            buttons(ui, editor, &[FitStage, ZoomIn, ZoomOut]);
            ui.add_space(size::GAP_SMALL);
            ui.weak(format!("{:.0}%", zoom * 100.0));
        });
    }
}

/// Every tool, down the left of the stage.
pub fn tool_strip(ui: &mut Ui, editor: &mut Editor) {
    let frame = Frame::new().inner_margin(Margin::same(size::GAP_SMALL as i8));
    let strip = Panel::left(ui.make_persistent_id("tools")).resizable(false).exact_size(size::TOOLBAR).frame(frame);
    strip.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().show(ui, |ui| {
            for group in Command::TOOLS {
                group.iter().for_each(|(command, _)| command.button(ui, editor));
                ui.add_space(size::GAP_SMALL);
            }
        });
    });
}

pub fn context_menu(ui: &mut Ui, editor: &mut Editor) {
    let (keys, poses) = ([KeySelection, BlankKey], [CopyPose, PastePose, ResetPose]);
    Command::menu(
        ui,
        editor,
        &[
            &[Cut, Copy, Paste],
            &keys,
            &poses,
            &[AttachToBone, CreateIk, MirrorLimb],
            &[BindBones, AddSpring],
            &[MaskLayers, ClipLayers],
            &[MakeSymbol, BreakApart, EditInPlace, MakeButton],
            &[FlipHorizontal, FlipVertical],
            &[FitSelection, FitStage],
        ],
    );
}

fn buttons(ui: &mut Ui, editor: &mut Editor, commands: &[Command]) {
    commands.iter().for_each(|command| command.button(ui, editor));
}

fn axes(ui: &mut Ui, editor: &mut Editor) {
    let name = match editor.view.axes {
        Axes::Local => "Local",
        Axes::Parent => "Parent",
        Axes::Stage => "Stage",
    };
    ui.add_space(size::GAP_SMALL);
    let button = Button::new(name).right_text(icon::CARET_DOWN.text().size(10.0)).min_size(vec2(68.0, size::CONTROL));
    let shortcut = NextAxes.shortcut_text(ui.ctx()).unwrap_or_default();
    let response = ui.add(button).accessible_name("Axes").on_hover_text(format!("The axes of the gizmo ({shortcut})"));
    Popup::menu(&response).show(|ui| Command::menu(ui, editor, &[&[LocalAxes, ParentAxes, StageAxes]]));
}

/// The narrow button beside a switch that opens its settings.
fn caret(ui: &mut Ui, name: &str) -> Response {
    ui.add_space(-ui.spacing().item_spacing.x);
    let glyph = icon::CARET_DOWN.text().size(10.0).color(color::TEXT_SUBDUED);
    let button = Button::new(glyph).frame(false).min_size(vec2(size::PADDING + 2.0, size::ROW));
    ui.add(button).accessible_name(name).on_hover_text(name)
}

fn popover(button: &Response, contents: impl FnOnce(&mut Ui)) {
    Popup::from_toggle_button_response(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        Frame::new().inner_margin(Margin::same(size::GAP_SMALL as i8)).show(ui, |ui| {
            ui.set_width(POPOVER_WIDTH);
            ui.spacing_mut().item_spacing.y = size::GAP_SMALL;
            contents(ui);
        });
    });
}

fn grid_settings(ui: &mut Ui, editor: &mut Editor) {
    let field = NumberField::new("Grid size", editor.view.grid_size).unit(" px").per_point(0.25).range(1.0..=1000.0);
    if let Some(change) = widgets::property(ui, "Spacing", |ui| field.show(ui)) {
        editor.view.grid_size = change.value;
        editor.view.show_grid = true;
    }
}

fn onion_settings(ui: &mut Ui, editor: &mut Editor) {
    let (old, onion) = (editor.view.onion, &mut editor.view.onion);
    let count = |ui: &mut Ui, label, name, least: f64, value: &mut u32| {
        let field = NumberField::new(name, (*value).into()).whole().per_point(0.1).range(least..=MOST_GHOSTS);
        if let Some(change) = widgets::property(ui, label, |ui| field.show(ui)) {
            *value = change.value as u32;
        }
    };
    count(ui, "Before", "Ghosts before", 0.0, &mut onion.before);
    count(ui, "After", "Ghosts after", 0.0, &mut onion.after);
    ui.add_enabled_ui(!old.keys_only, |ui| count(ui, "Frames apart", "Frames between ghosts", 1.0, &mut onion.step));
    ui.checkbox(&mut onion.keys_only, "At keys only");
    ui.checkbox(&mut onion.selection_only, "Selected layers only");
    onion.shown |= *onion != old;
}

fn skins(ui: &mut Ui, editor: &mut Editor) {
    let names: Vec<_> = editor.document().skins.iter().map(|skin| skin.name.clone()).collect();
    ScrollArea::vertical().max_height(12.0 * size::ROW).show(ui, |ui| {
        for name in names {
            let mut worn = editor.skins().contains(&name);
            if ui.checkbox(&mut worn, &name).accessible_name(format!("Skin {name}")).changed() {
                let others = editor.skins().iter().filter(|other| **other != name).cloned();
                editor.set_skins(others.chain(worn.then(|| name.clone())).collect());
            }
        }
    });
}
