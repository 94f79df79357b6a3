//! The status bar's word on the format that a classic project is saved in.

use eframe::egui::{RichText, Ui};
use moorea_engine::unstable::{Document, why_not_classic};

use crate::theme::color;

/// A project that was never classic has nothing to say.
pub fn show(ui: &mut Ui, document: &Document) {
    if document.classic.is_none() {
        return;
    }
    match why_not_classic(document) {
        None => ui.weak("Classic  ·").on_hover_text("It saves as classic Tahiti, so a key holds the whole layer"),
        Some(reason) => ui
            .label(RichText::new("Version 2  ·").color(color::WARNING))
            .on_hover_text(format!("It saves as version 2, because a classic file cannot hold {reason}")),
    };
}
