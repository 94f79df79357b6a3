//! Edits of the selected keys.

use moorea_engine::unstable::{ActionId, Document};

use super::Editor;
use crate::edit::keys::KeySet;

impl Editor {
    /// Applies `edit` to the selected keys of the current action, as one undo step.
    pub fn edit_keys(&mut self, name: &str, edit: impl FnOnce(&mut Document, ActionId, &KeySet)) {
        let Some(action) = self.action().map(|action| action.id) else { return };
        let keys = self.selection.keys.clone();
        self.edit(name, |document| edit(document, action, &keys));
    }

    /// The same for an edit that returns the keys' new ids, which are then selected.
    pub fn move_keys(&mut self, name: &str, edit: impl FnOnce(&mut Document, ActionId, &KeySet) -> KeySet) {
        let mut moved = KeySet::new();
        self.edit_keys(name, |document, action, keys| moved = edit(document, action, keys));
        self.selection.keys = moved;
    }

    /// [`Self::drag`] for an edit that returns the keys' new ids, which are then selected.
    pub fn drag_keys(&mut self, name: &str, edit: impl FnOnce(&mut Document) -> KeySet) -> Option<()> {
        if !self.hold_gesture_named(name) {
            return None;
        }
        // The last move's keys need no pruning.
        self.selection.keys.clear();
        self.selection.keys = self.drag(name, edit)?;
        Some(())
    }

    /// Keeps a gesture going that changes no document, such as a box selection, so that Esc cancels it like any
    /// other. Returns whether it is still on.
    pub fn hold_gesture(&mut self) -> bool {
        self.hold_gesture_named("Select")
    }
}
