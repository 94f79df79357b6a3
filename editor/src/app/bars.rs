//! The bars above and below the panels.

use eframe::egui::{Align, Frame, Label, Layout, Margin, MenuBar, Panel, Rect, RichText, Ui, UiBuilder, vec2};

use super::menus;
use crate::command::{Command, in_local_keys};
use crate::panels::tool_hint;
use crate::state::{Editor, Notice};
use crate::theme::{color, icon, size};
use crate::widgets;

const MODE_SWITCH_WIDTH: f32 = 164.0;

fn bar_frame() -> Frame {
    Frame::new().fill(color::BAR).inner_margin(Margin::symmetric(size::GAP as i8, 0))
}

/// Menus, the Setup / Animate switch, and the most used commands.
pub fn top(ui: &mut Ui, editor: &mut Editor) {
    Panel::top("top bar").exact_size(size::TOP_BAR).frame(bar_frame()).show(ui, |ui| {
        let bar = ui.max_rect();
        let strip = Rect::from_center_size(bar.center(), vec2(bar.width(), size::ROW));
        ui.spacing_mut().interact_size.y = size::ROW;
        ui.spacing_mut().item_spacing.x = 2.0;
        let menus = MenuBar::new().ui(&mut ui.new_child(UiBuilder::new().max_rect(strip)), |ui| {
            menus::show(ui, editor);
            ui.cursor().left()
        });
        // In the middle, unless the menus reach that far.
        let left = (bar.center().x - MODE_SWITCH_WIDTH / 2.0).max(menus.inner + size::GAP);
        mode_switch(ui, editor, Rect::from_x_y_ranges(left..=left + MODE_SWITCH_WIDTH, strip.y_range()));
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(strip).layout(Layout::right_to_left(Align::Center)));
        Command::Export.labelled_button(ui, editor);
        widgets::divider(ui);
        for command in [Command::Save, Command::Redo, Command::Undo] {
            command.button(ui, editor);
        }
    });
}

fn mode_switch(ui: &mut Ui, editor: &mut Editor, rect: Rect) {
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)));
    Frame::new().fill(color::PASTEBOARD).corner_radius(size::RADIUS).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        Command::SetupMode.labelled_button(ui, editor);
        Command::AnimateMode.labelled_button(ui, editor);
    });
}

/// The latest notice or the tool's hint, and a summary of the project.
/// `hint` stands in for the tool's, while the pointer is over a panel that has its own.
pub fn status(ui: &mut Ui, editor: &mut Editor, hint: Option<&str>, autosave_failure: Option<String>) {
    Panel::bottom("status bar").exact_size(size::TAB_BAR).frame(bar_frame()).show(ui, |ui| {
        widgets::right_aligned(ui, |ui| {
            let stage = &editor.document().stage;
            ui.weak(format!("{} × {}  ·  {} fps", stage.width, stage.height, editor.document().fps()));
            super::format_badge::show(ui, editor.document());
            if !editor.problems().is_empty() {
                ui.label(RichText::new(editor.problems().len().to_string()).color(color::WARNING));
                ui.add_space(-size::GAP);
                Command::ShowProblems.button(ui, editor);
            }
            if let Some(cause) = autosave_failure {
                ui.label(RichText::new("Autosave is failing").color(color::ERROR)).on_hover_text(cause);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| message(ui, editor, hint));
        });
    });
}

fn message(ui: &mut Ui, editor: &Editor, hint: Option<&str>) {
    let (mark, tint, text) = match &editor.notice {
        Some(Notice::Done(text)) => (icon::CHECK_CIRCLE, color::SUCCESS, text),
        Some(Notice::Working(text)) => (icon::FLOPPY_DISK, color::TEXT_SUBDUED, text),
        Some(Notice::Problem(text)) => (icon::WARNING, color::WARNING, text),
        None => {
            let hint = in_local_keys(ui, hint.unwrap_or(tool_hint(editor.view.tool)));
            ui.add(Label::new(RichText::new(hint).weak()).truncate());
            return;
        }
    };
    ui.label(mark.text().color(tint));
    ui.add(Label::new(text).truncate());
}
