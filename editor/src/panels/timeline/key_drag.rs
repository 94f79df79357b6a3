//! Selecting keys and dragging them in time.

use eframe::egui::{Context, Modifiers};
use moorea_engine::unstable::{ActionId, LayerId};

use super::axis::TimeAxis;
use super::marks::Mark;
use crate::edit::keys::{self, KeySet};
use crate::state::{Editor, Selection};

/// A click on a mark selects its keys and its layer. With Shift or Ctrl it joins or leaves the selection.
pub fn click(selection: &mut Selection, layer: LayerId, mark: &Mark, modifiers: Modifiers) {
    if !(modifiers.shift || modifiers.command) {
        selection.set_layers([layer]);
    } else if mark.is_selected(&selection.keys) {
        return selection.keys.retain(|key| !mark.keys.contains(key));
    }
    selection.add(layer);
    selection.keys.extend(&mark.keys);
}

/// The selected keys, on their way to other frames.
pub struct KeyDrag {
    action: ActionId,
    /// As they were before the drag.
    keys: KeySet,
    grabbed_frame: f64,
}

impl KeyDrag {
    pub fn new(action: ActionId, keys: KeySet, grabbed_frame: f64) -> Self {
        Self { action, keys, grabbed_frame }
    }

    /// Follows the pointer, and gives itself back while the drag goes on.
    pub fn update(self, editor: &mut Editor, axis: &TimeAxis, ctx: &Context) -> Option<Self> {
        let pointer = ctx.input(|input| input.pointer.clone());
        let frames = (axis.frame(pointer.latest_pos()?.x) - self.grabbed_frame).round() as i64;
        editor.selection.keys =
            editor.drag("Move keys", |document| keys::shift(document, self.action, &self.keys, frames))?;
        pointer.primary_down().then_some(self)
    }
}
