//! What the viewport says about buttons.

use eframe::egui::{Align2, Painter, Rect, vec2};
use moorea_engine::unstable::{Action, Symbol};

use super::hit_areas::Area;
use super::{Camera, notes};
use crate::edit::buttons;
use crate::state::Editor;
use crate::theme::{color, icon, size};

const MOST_NAMES: usize = 3;

/// A badge on the top right corner of a button's hit area.
pub fn paint_badge(painter: &Painter, area: &Area, camera: &Camera) {
    let corner = Rect::from_points(&area.outline(camera)).right_top();
    painter.circle(corner, size::ICON * 0.6, color::POPUP, (1.0, color::HIT_AREA));
    icon::CURSOR_CLICK.paint_sized(painter, corner, size::TEXT, color::HIT_AREA);
}

/// While the current action is a button's state, says what that takes over.
pub fn paint_state_note(painter: &Painter, editor: &Editor, area: Rect) {
    let Some(text) = editor.action().and_then(|action| state_note(editor.document().root(), action)) else { return };
    let above_mode = area.left_bottom() + vec2(size::GAP, -size::GAP - size::ROW);
    notes::paint_chip(painter, above_mode, Align2::LEFT_BOTTOM, &text, color::HIT_AREA);
}

/// `None` for an action that is no button's state.
pub fn state_note(symbol: &Symbol, action: &Action) -> Option<String> {
    let (button, state) = buttons::user_of(symbol, &action.name)?;
    let keyed = buttons::keyed_layers(action).filter_map(|id| symbol.layer(id));
    let mut names: Vec<_> = keyed.take(MOST_NAMES + 1).map(|layer| format!("“{}”", layer.name)).collect();
    if let Some(last) = names.get_mut(MOST_NAMES) {
        "others".clone_into(last);
    }
    let taken = if names.is_empty() { "the layers that you key here".to_owned() } else { names.join(", ") };
    Some(format!(
        "The {} state of “{}” takes over only {taken}, with children.\nAll else goes on with the main action.",
        state.name(),
        button.name
    ))
}
