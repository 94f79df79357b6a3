//! Watching and cancelling an export from another thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::ExportError;

/// Shared between the thread that exports and the one that shows how far it is.
#[derive(Debug, Default)]
pub struct Progress {
    cancelled: AtomicBool,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    fraction: f32,
    step: String,
    /// Where the current part of the job starts in the whole, and its share of it.
    part: (f32, f32),
}

impl Default for State {
    fn default() -> Self {
        Self { fraction: 0.0, step: "Starting".to_owned(), part: (0.0, 1.0) }
    }
}

impl Progress {
    /// Asks the export to stop. It returns [`ExportError::Cancelled`] and writes nothing.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.state().fraction
    }

    /// What is being done, such as "Packing pictures".
    pub fn step(&self) -> String {
        self.state().step.clone()
    }

    /// Starts a part of the job, whose steps count from 0 to 1 within it.
    pub(crate) fn enter(&self, start: f32, share: f32) {
        self.state().part = (start, share);
    }

    /// Announces a step, unless the export has been cancelled.
    pub(crate) fn begin(&self, fraction: f32, step: impl Into<String>) -> Result<(), ExportError> {
        let mut state = self.state();
        (state.fraction, state.step) = (state.part.0 + state.part.1 * fraction, step.into());
        self.check()
    }

    /// Long loops call this to end early once cancelled.
    pub(crate) fn check(&self) -> Result<(), ExportError> {
        if self.cancelled.load(Ordering::Relaxed) { Err(ExportError::Cancelled) } else { Ok(()) }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
