//! Watching and cancelling an export from another thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::ExportError;

/// Shared between the thread that exports and the one that shows how far it is.
#[derive(Debug, Default)]
pub struct Progress {
    cancelled: AtomicBool,
    state: Mutex<(f32, String)>,
}

impl Progress {
    /// Asks the export to stop. It returns [`ExportError::Cancelled`] and writes nothing.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.state().0
    }

    /// What is being done, such as "Packing pictures".
    pub fn step(&self) -> String {
        self.state().1.clone()
    }

    /// Announces a step, unless the export has been cancelled.
    pub(crate) fn begin(&self, fraction: f32, step: impl Into<String>) -> Result<(), ExportError> {
        *self.state() = (fraction, step.into());
        self.check()
    }

    /// Long loops call this to end early once cancelled.
    pub(crate) fn check(&self) -> Result<(), ExportError> {
        if self.cancelled.load(Ordering::Relaxed) { Err(ExportError::Cancelled) } else { Ok(()) }
    }

    fn state(&self) -> MutexGuard<'_, (f32, String)> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
