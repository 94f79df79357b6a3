//! How far a slow edit has come, and whether it is still wanted.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Shared between slow work and the window that waits for it.
#[derive(Debug, Default)]
pub struct Progress {
    place: Mutex<Place>,
    cancelled: AtomicBool,
}

#[derive(Debug, Default)]
struct Place {
    step: usize,
    steps: usize,
    share_of_step: f32,
}

impl Progress {
    /// How much is done, from 0 to 1.
    pub fn share(&self) -> f32 {
        let place = self.place();
        (place.step as f32 + place.share_of_step) / place.steps.max(1) as f32
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// From now on, reports are about one of several steps.
    pub fn begin_step(&self, step: usize, steps: usize) {
        *self.place() = Place { step, steps, share_of_step: 0.0 };
    }

    /// The share never goes back within a step.
    ///
    /// # Errors
    /// Fails once the work has been cancelled.
    pub fn report_share(&self, share: f32) -> Result<(), String> {
        let mut place = self.place();
        place.share_of_step = place.share_of_step.max(share);
        if self.cancelled.load(Ordering::Relaxed) { Err("Cancelled".to_owned()) } else { Ok(()) }
    }

    /// # Errors
    /// As for [`Self::report_share`].
    pub fn report(&self, done: usize, total: usize) -> Result<(), String> {
        self.report_share(done as f32 / total.max(1) as f32)
    }

    fn place(&self) -> MutexGuard<'_, Place> {
        self.place.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
