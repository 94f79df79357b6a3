//! The only ways to change the document. Each makes one named undo step.

use moorea_engine::unstable::{Document, why_not_classic};

use super::history::Snapshot;
use super::{Editor, History, Notice};

/// A change that lasts while the pointer is down.
#[derive(Default)]
pub(super) enum Gesture {
    #[default]
    None,
    Active {
        name: String,
        before: Box<Snapshot>,
    },
    /// Esc was pressed, and the pointer is still down.
    Cancelled,
}

impl Editor {
    /// Applies `edit` as one undo step. An edit that changes nothing leaves no step.
    pub fn edit<R>(&mut self, name: &str, edit: impl FnOnce(&mut Document) -> R) -> R {
        self.finish_gesture();
        let before = self.snapshot();
        let result = edit(&mut self.document);
        self.document_changed();
        self.record(name.to_owned(), before);
        result
    }

    /// Applies an edit that may be refused, in which case nothing changes and the status bar says why.
    pub fn try_edit<R>(&mut self, name: &str, edit: impl FnOnce(&mut Document) -> Result<R, String>) -> Option<R> {
        let mut document = self.document().clone();
        match edit(&mut document) {
            Ok(result) => {
                self.edit(name, |current| *current = document);
                Some(result)
            }
            Err(reason) => {
                self.notice = Some(Notice::Problem(reason));
                None
            }
        }
    }

    /// Shows `edit` applied to the document as it was when the drag began. Call it on every frame of the drag.
    ///
    /// The window finishes the gesture, as one undo step, when the pointer is released, and cancels it on Esc.
    /// After that this does nothing and returns `None`.
    pub fn drag<R>(&mut self, name: &str, edit: impl FnOnce(&mut Document) -> R) -> Option<R> {
        self.hold_gesture_named(name);
        let Gesture::Active { before, .. } = &self.gesture else { return None };
        let shown = std::mem::replace(&mut self.document, before.document.clone());
        self.unkeyed = before.unkeyed.clone();
        let result = edit(&mut self.document);
        // While the pointer rests, the rig and all that was worked out from it stay good.
        let scene = self.scene.take().filter(|_| shown == self.document);
        if scene.is_some() {
            self.document = shown;
        }
        self.document_changed();
        self.scene.replace(scene);
        Some(result)
    }

    /// Begins a gesture if there is none, and returns whether it is still on.
    pub(super) fn hold_gesture_named(&mut self, name: &str) -> bool {
        if matches!(self.gesture, Gesture::None) {
            self.playback.pause();
            self.notice = None;
            self.gesture = Gesture::Active { name: name.to_owned(), before: Box::new(self.snapshot()) };
        }
        matches!(self.gesture, Gesture::Active { .. })
    }

    /// [`Self::drag`] while a field is being dragged, and [`Self::edit`] when it was typed in.
    pub fn edit_or_drag(&mut self, name: &str, dragging: bool, edit: impl FnOnce(&mut Document)) {
        if dragging {
            self.drag(name, edit);
        } else {
            self.edit(name, edit);
        }
    }

    pub fn is_dragging(&self) -> bool {
        !matches!(self.gesture, Gesture::None)
    }

    pub fn finish_gesture(&mut self) {
        if let Gesture::Active { name, before } = std::mem::take(&mut self.gesture) {
            self.record(name, *before);
        }
    }

    pub fn cancel_gesture(&mut self) {
        if let Gesture::Active { before, .. } = std::mem::replace(&mut self.gesture, Gesture::Cancelled) {
            self.restore(*before);
        }
    }

    pub fn undo(&mut self) {
        self.finish_gesture();
        if let Some(snapshot) = self.history.undo() {
            self.restore(snapshot);
        }
    }

    pub fn redo(&mut self) {
        self.finish_gesture();
        if let Some(snapshot) = self.history.redo() {
            self.restore(snapshot);
        }
    }

    /// Adds an undo step, and says so if it is the one that takes the project out of the classic format.
    fn record(&mut self, name: String, before: Snapshot) {
        if let Some(reason) = why_not_classic(self.document()).filter(|_| why_not_classic(&before.document).is_none()) {
            self.notice = Some(Notice::Problem(format!(
                "This project now saves as version 2, because a classic file cannot hold {reason}. Undo keeps it classic."
            )));
        }
        self.follow_renames(&before.document);
        self.history.push(name, before, self.snapshot());
    }

    /// Undoes or redoes until `steps` are in force.
    pub fn go_to_step(&mut self, steps: usize) {
        self.finish_gesture();
        let done = self.history.steps_done();
        let step = if steps < done { History::undo } else { History::redo };
        let mut reached = None;
        for _ in 0..steps.abs_diff(done) {
            reached = step(&mut self.history).or(reached);
        }
        if let Some(snapshot) = reached {
            self.restore(snapshot);
        }
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            document: self.document().clone(),
            levels: self.levels.clone(),
            skins: self.skins.clone(),
            unkeyed: self.unkeyed.clone(),
            selection: self.selection.clone(),
            action: self.action,
        }
    }

    fn restore(&mut self, snapshot: Snapshot) {
        let before = std::mem::replace(&mut self.document, snapshot.document);
        let was_open = self.open_symbol();
        self.levels = snapshot.levels;
        if self.open_symbol() != was_open {
            self.playback.range = None;
        }
        self.skins = snapshot.skins;
        self.unkeyed = snapshot.unkeyed;
        self.selection = snapshot.selection;
        self.action = snapshot.action;
        self.document_changed();
        self.follow_renames(&before);
    }
}

#[cfg(test)]
mod tests {
    use moorea_engine::Project;
    use moorea_engine::unstable::{Channel, LayerId};

    use super::*;
    use crate::edit::fixture::Fixture;
    use crate::edit::{layers, pose};

    fn editor() -> (Editor, LayerId) {
        let fixture = Fixture::new();
        (Editor::new(Project::from_document("test", &fixture.document).unwrap()), fixture.arm)
    }

    fn drag_to(editor: &mut Editor, arm: LayerId, x: f64) {
        let target = editor.target();
        editor.drag("Move", |document| pose::set_numbers(document, arm, target, &[(Channel::X, x)]));
    }

    #[test]
    fn one_drag_is_one_step_and_undo_clears_the_unsaved_mark() {
        let (mut editor, arm) = editor();
        let original = editor.document().clone();
        for x in [1.0, 2.0, 3.0] {
            drag_to(&mut editor, arm, x);
        }
        editor.finish_gesture();
        let moved = editor.document().clone();
        assert_eq!(editor.history().names().collect::<Vec<_>>(), ["Move"]);
        assert!(editor.has_unsaved_changes());
        editor.undo();
        assert!(*editor.document() == original && !editor.has_unsaved_changes());
        editor.redo();
        assert_eq!(*editor.document(), moved);
    }

    #[test]
    fn a_cancelled_drag_stays_cancelled_and_keeps_redo() {
        let (mut editor, arm) = editor();
        let original = editor.document().clone();
        editor.edit("Hide", |document| layers::change(document, arm, |layer| layer.hidden = true));
        editor.undo();
        drag_to(&mut editor, arm, 1.0);
        editor.cancel_gesture();
        drag_to(&mut editor, arm, 2.0);
        editor.finish_gesture();
        assert_eq!(*editor.document(), original);
        assert_eq!((editor.history().undo_name(), editor.history().redo_name()), (None, Some("Hide")));
    }

    #[test]
    fn a_drag_that_ends_where_it_began_leaves_no_step() {
        let (mut editor, arm) = editor();
        drag_to(&mut editor, arm, 5.0);
        drag_to(&mut editor, arm, 0.0);
        editor.finish_gesture();
        assert_eq!(editor.history().undo_name(), None);
    }

    #[test]
    fn undoing_a_deletion_selects_the_layer_again() {
        let (mut editor, arm) = editor();
        editor.selection.set_layers([arm]);
        editor.try_edit("Delete", |document| layers::delete(document, &[arm]));
        assert!(editor.selection.is_empty());
        editor.undo();
        assert_eq!(editor.selection.layers(), [arm]);
    }
}
