//! The box that is dragged round layers, vertices or keys.

use eframe::egui::{Painter, Rect, StrokeKind};

use crate::theme::color;

pub fn paint_selection_box(painter: &Painter, rect: Rect) {
    painter.rect(rect, 0.0, color::ACCENT.gamma_multiply(0.15), (1.0, color::ACCENT_BRIGHT), StrokeKind::Inside);
}
