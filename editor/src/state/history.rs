//! Undo and redo, by swapping whole snapshots, so that no edit needs an inverse.

use moorea_engine::unstable::{ActionId, Document};
use undo::{Edit, Record};

use super::nesting::Level;
use super::{Selection, Unkeyed};

/// What undo brings back. The open symbols, the skins, the selection and the action come too,
/// so that the user sees what changed.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub document: Document,
    pub levels: Vec<Level>,
    pub skins: Vec<String>,
    pub unkeyed: Unkeyed,
    pub selection: Selection,
    pub action: Option<ActionId>,
}

struct Step {
    name: String,
    before: Snapshot,
    after: Snapshot,
}

impl Edit for Step {
    type Target = ();
    type Output = Snapshot;

    fn edit(&mut self, (): &mut ()) -> Snapshot {
        self.after.clone()
    }

    fn undo(&mut self, (): &mut ()) -> Snapshot {
        self.before.clone()
    }
}

/// The named steps that led to the document.
#[derive(Default)]
pub struct History(Record<Step>);

impl History {
    pub fn undo_name(&self) -> Option<&str> {
        self.names().nth(self.steps_done().checked_sub(1)?)
    }

    pub fn redo_name(&self) -> Option<&str> {
        self.names().nth(self.steps_done())
    }

    /// Every step from the oldest, undone ones included.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.entries().map(|entry| entry.as_ref().name.as_str())
    }

    /// How many of [`Self::names`] are in force.
    pub fn steps_done(&self) -> usize {
        self.0.head()
    }

    /// How many steps were in force at the last save, if that state can still be reached.
    pub fn saved_at(&self) -> Option<usize> {
        self.0.saved()
    }

    pub(super) fn is_saved(&self) -> bool {
        self.0.is_saved()
    }

    pub(super) fn mark_saved(&mut self) {
        self.0.set_saved();
    }

    /// Records a step, unless it left the document and the unkeyed changes as it was.
    pub(super) fn push(&mut self, name: String, before: Snapshot, after: Snapshot) {
        if before.document != after.document || before.unkeyed != after.unkeyed {
            self.0.edit(&mut (), Step { name, before, after });
        }
    }

    pub(super) fn undo(&mut self) -> Option<Snapshot> {
        self.0.undo(&mut ())
    }

    pub(super) fn redo(&mut self) -> Option<Snapshot> {
        self.0.redo(&mut ())
    }
}
