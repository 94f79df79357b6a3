//! Work that runs off the UI thread.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use eframe::egui::Context;

use crate::edit::Progress;

/// How often a display of progress is drawn again.
pub const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// A result that another thread is working on. The window is redrawn when it arrives, so nothing polls.
pub struct Task<T>(Receiver<T>);

/// The thread ended without a result.
#[derive(Debug)]
pub struct Crashed;

/// Wakes the window when dropped, which also happens if the work panics.
struct WakeOnDrop(Context);

impl Drop for WakeOnDrop {
    fn drop(&mut self) {
        self.0.request_repaint();
    }
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(ctx: &Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let wake = WakeOnDrop(ctx.clone());
        thread::spawn(move || {
            // Locals drop in reverse, so the channel has closed by the time the window wakes.
            let _wake = wake;
            let sender = sender;
            // The send fails only when nobody waits for the result any more.
            sender.send(work()).ok();
        });
        Self(receiver)
    }

    /// Blocks until the work has ended, and discards its result. It is not for the window's thread, until it quits.
    pub fn wait(self) {
        self.0.recv().ok();
    }

    /// [`Self::poll`], after waiting up to `patience` for the outcome.
    pub fn poll_for(&self, patience: Duration) -> Option<Result<T, Crashed>> {
        match self.0.recv_timeout(patience) {
            Ok(result) => Some(Ok(result)),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(Crashed)),
        }
    }

    /// The outcome, once there is one.
    pub fn poll(&self) -> Option<Result<T, Crashed>> {
        match self.0.try_recv() {
            Ok(result) => Some(Ok(result)),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(Crashed)),
        }
    }
}

/// Takes the outcome of a task that has one, and leaves `None` in the task's place.
pub fn take_outcome<T: Send + 'static>(task: &mut Option<Task<T>>) -> Option<Result<T, Crashed>> {
    let outcome = task.as_ref()?.poll()?;
    *task = None;
    Some(outcome)
}

static ERRANDS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

/// Does work whose result nobody needs, but which must end before the program does.
pub fn run_errand(work: impl FnOnce() + Send + 'static) {
    let mut errands = ERRANDS.lock().unwrap_or_else(PoisonError::into_inner);
    errands.retain(|errand| !errand.is_finished());
    errands.push(thread::spawn(work));
}

/// Dropping it waits for every errand.
pub struct Errands;

impl Drop for Errands {
    fn drop(&mut self) {
        let errands = std::mem::take(&mut *ERRANDS.lock().unwrap_or_else(PoisonError::into_inner));
        errands.into_iter().for_each(|errand| drop(errand.join()));
    }
}

/// Has the desktop open a folder or a page. Its place is on the screen too, for a desktop that opens nothing.
pub fn open_on_desktop(place: impl Into<std::ffi::OsString>) {
    let place = place.into();
    thread::spawn(move || open::that_detached(place).ok());
}

/// A [`Task`] that says how far it has come. Dropping it asks the work to stop.
pub struct Watched<T> {
    pub task: Task<T>,
    progress: Arc<Progress>,
}

impl<T: Send + 'static> Watched<T> {
    pub fn spawn(ctx: &Context, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let progress = Arc::<Progress>::default();
        let shared = Arc::clone(&progress);
        Self { task: Task::spawn(ctx, move || work(&shared)), progress }
    }

    /// From 0 to 1.
    pub fn share_done(&self) -> f32 {
        self.progress.share()
    }
}

impl<T> Drop for Watched<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
