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

/// Names the state after one step, and no other ever. The default is the state before the first.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct StepId(u64);

struct Step {
    id: StepId,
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
pub struct History {
    steps: Record<Step>,
    newest: StepId,
    /// Not the record's own mark, which can only be put on the current step: a save ends later than it begins.
    saved: Option<StepId>,
}

impl Default for History {
    fn default() -> Self {
        Self { steps: Record::default(), newest: StepId::default(), saved: Some(StepId::default()) }
    }
}

impl History {
    pub fn undo_name(&self) -> Option<&str> {
        self.names().nth(self.steps_done().checked_sub(1)?)
    }

    pub fn redo_name(&self) -> Option<&str> {
        self.names().nth(self.steps_done())
    }

    /// Every step from the oldest, undone ones included.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.steps.entries().map(|entry| entry.as_ref().name.as_str())
    }

    /// How many of [`Self::names`] are in force.
    pub fn steps_done(&self) -> usize {
        self.steps.head()
    }

    /// How many steps were in force at the last save, if that state can still be reached.
    pub fn saved_at(&self) -> Option<usize> {
        let after_each = self.steps.entries().map(|entry| entry.as_ref().id);
        std::iter::once(StepId::default()).chain(after_each).position(|id| Some(id) == self.saved)
    }

    pub(super) fn current(&self) -> StepId {
        let last = self.steps_done().checked_sub(1).and_then(|index| self.steps.get_entry(index));
        last.map(|entry| entry.as_ref().id).unwrap_or_default()
    }

    pub(super) fn is_saved(&self) -> bool {
        self.saved == Some(self.current())
    }

    /// With `None`, no state is the saved one.
    pub(super) fn mark_saved(&mut self, step: Option<StepId>) {
        self.saved = step;
    }

    /// Records a step, unless it left the document and the unkeyed changes as it was.
    pub(super) fn push(&mut self, name: String, before: Snapshot, after: Snapshot) {
        if before.document != after.document || before.unkeyed != after.unkeyed {
            self.newest.0 += 1;
            self.steps.edit(&mut (), Step { id: self.newest, name, before, after });
        }
    }

    pub(super) fn undo(&mut self) -> Option<Snapshot> {
        self.steps.undo(&mut ())
    }

    pub(super) fn redo(&mut self) -> Option<Snapshot> {
        self.steps.redo(&mut ())
    }
}
