//! The frame that every dialog shares.

use eframe::egui::{Align, Context, Frame, Id, Key, Layout, Modal, Modifiers, ProgressBar, RichText, Ui, vec2};

use crate::task::PROGRESS_INTERVAL;
use crate::theme::{color, size};
use crate::widgets;

/// Where a dialog stands after one frame.
#[derive(Debug, PartialEq)]
pub enum Outcome<T> {
    Pending,
    Cancelled,
    Done(T),
}

impl<T> Outcome<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Pending => Outcome::Pending,
            Self::Cancelled => Outcome::Cancelled,
            Self::Done(value) => Outcome::Done(convert(value)),
        }
    }
}

/// Shows a modal dialog. Esc cancels it; a click beside it does not, since that is usually a slip.
pub fn dialog<T>(ctx: &Context, title: &str, contents: impl FnOnce(&mut Ui) -> Outcome<T>) -> Outcome<T> {
    wide_dialog(ctx, title, size::DIALOG_WIDTH, contents)
}

/// A [`dialog`] of another width.
pub fn wide_dialog<T>(
    ctx: &Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> Outcome<T>,
) -> Outcome<T> {
    let frame = Frame::popup(&ctx.global_style()).inner_margin(20);
    let modal = Modal::new(Id::unique(("dialog", title))).frame(frame).backdrop_color(color::SHADE).show(ctx, |ui| {
        ui.set_width(width);
        ui.label(RichText::new(title).heading().color(color::TEXT_STRONG));
        ui.add_space(size::GAP_SMALL);
        contents(ui)
    });
    if !modal.any_popup_open && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
        return Outcome::Cancelled;
    }
    modal.inner
}

/// The row of buttons at the foot of a dialog, laid out from the right.
pub fn buttons<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(size::GAP);
    let row = vec2(ui.available_width(), size::TAB_BAR);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), contents).inner
}

/// The button that Enter presses, unless the keyboard is on another button.
pub fn confirm_button(ui: &mut Ui, label: &str, enabled: bool) -> bool {
    let clicked = ui.add_enabled(enabled, widgets::primary_button(label)).clicked();
    let focus_is_free = ui.memory(|memory| memory.focused().is_none());
    clicked || (enabled && focus_is_free && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter)))
}

/// A confirming button and Cancel.
pub fn confirm_or_cancel(ui: &mut Ui, label: &str, enabled: bool) -> Outcome<()> {
    buttons(ui, |ui| {
        match (confirm_button(ui, label, enabled), ui.add(widgets::secondary_button("Cancel")).clicked()) {
            (_, true) => Outcome::Cancelled,
            (true, _) => Outcome::Done(()),
            _ => Outcome::Pending,
        }
    })
}

/// Waits for work on another thread. The bar shows once some of it is done.
pub fn progress_dialog<T>(ctx: &Context, title: &str, step: Option<&str>, share_done: f32) -> Outcome<T> {
    ctx.request_repaint_after(PROGRESS_INTERVAL);
    dialog(ctx, title, |ui| {
        if let Some(step) = step {
            ui.label(step);
        }
        ui.add_visible(share_done > 0.0, ProgressBar::new(share_done).desired_height(6.0).fill(color::ACCENT));
        let is_cancelled = buttons(ui, |ui| ui.add(widgets::secondary_button("Cancel")).clicked());
        if is_cancelled { Outcome::Cancelled } else { Outcome::Pending }
    })
}
