//! The thread that writes unsaved work. It keeps its own time, so it needs no frames from the window.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use eframe::egui::Context;

use super::{Claim, Recovery, Work};

/// From the first edit that is not written yet. Later edits do not put it off.
const DELAY: Duration = Duration::from_secs(2);
const DELAY_AFTER_FAILURE: Duration = Duration::from_secs(5);
/// A disk that hangs must not keep a dying editor on the screen for ever.
const LONGEST_FLUSH: Duration = Duration::from_secs(20);
const THREAD_NAME: &str = "autosave";

enum Order {
    Keep(Box<Work>),
    Discard,
    Adopt(Box<Claim>),
    /// Write now. The sender is dropped when that is done.
    Flush(Sender<()>),
    Stop,
}

#[derive(Default)]
struct Status {
    has_work_on_disk: bool,
    /// Why the last write failed, if it did.
    failure: Option<String>,
    lost_device: Option<String>,
}

/// Dropping it writes what is waiting, and ends the thread.
pub struct Autosave {
    rescue: Rescue,
    thread: Option<JoinHandle<()>>,
}

impl Autosave {
    /// With no `recovery` folder nothing is written.
    pub fn start(ctx: &Context, recovery: Option<Recovery>) -> Self {
        let (orders, received) = mpsc::channel();
        let rescue = Rescue { orders, status: Arc::default() };
        let thread = recovery.and_then(|recovery| {
            let status = Arc::clone(&rescue.status);
            let writer = Writer { ctx: ctx.clone(), recovery, status, claim: None, waiting: None };
            let spawned = thread::Builder::new().name(THREAD_NAME.to_owned()).spawn(move || writer.run(&received));
            spawned.map_err(|error| locked(&rescue.status).failure = Some(error.to_string())).ok()
        });
        Self { rescue, thread }
    }

    /// Writes this soon, in place of what was kept before.
    pub fn keep(&self, work: Work) {
        self.rescue.order(Order::Keep(Box::new(work)));
    }

    /// Removes what was kept, since it has been saved or given up.
    pub fn discard(&self) {
        self.rescue.order(Order::Discard);
    }

    /// Goes on in the shelf of recovered work, which so is never without a copy on disk.
    pub fn adopt(&self, claim: Claim) {
        self.rescue.order(Order::Adopt(Box::new(claim)));
    }

    /// Why the last write failed. It is tried again until it works.
    pub fn failure(&self) -> Option<String> {
        locked(&self.rescue.status).failure.clone()
    }

    pub fn rescue(&self) -> &Rescue {
        &self.rescue
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.rescue.flush();
        self.rescue.order(Order::Stop);
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

/// Saves the work from any thread when the editor is about to end, and says afterwards what became of it.
#[derive(Clone)]
pub struct Rescue {
    orders: Sender<Order>,
    status: Arc<Mutex<Status>>,
}

impl Rescue {
    /// Returns once whatever was waiting has been written.
    pub fn flush(&self) {
        if thread::current().name() != Some(THREAD_NAME) {
            let (done, finished) = mpsc::channel();
            self.order(Order::Flush(done));
            finished.recv_timeout(LONGEST_FLUSH).ok();
        }
    }

    /// Flushes on every panic from now on, which may well end the process without unwinding.
    pub fn guard_against_panics(&self) {
        let (rescue, report) = (self.clone(), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            rescue.flush();
        }));
    }

    pub fn guard_against_losing(&self, device: &eframe::wgpu::Device, ctx: &Context) {
        let (rescue, ctx) = (self.clone(), ctx.clone());
        device.set_device_lost_callback(move |reason, message| {
            rescue.flush();
            locked(&rescue.status).lost_device = Some(if message.is_empty() { format!("{reason:?}") } else { message });
            // This may be called while the context is locked.
            let ctx = ctx.clone();
            thread::spawn(move || ctx.request_repaint());
        });
    }

    pub fn has_lost_device(&self) -> bool {
        locked(&self.status).lost_device.is_some()
    }

    /// What to tell the user once the editor has had to stop.
    pub fn last_words(&self) -> String {
        let status = locked(&self.status);
        let cause = match &status.lost_device {
            Some(cause) => format!("the graphics device was lost ({cause})"),
            None => "it has a fault".to_owned(),
        };
        let work = match (&status.failure, status.has_work_on_disk) {
            (Some(failure), _) => format!(" Your latest changes could not be kept: {failure}"),
            (None, true) => " Your unsaved work is kept, and will be offered when you start Moorea again.".to_owned(),
            (None, false) => String::new(),
        };
        format!("Moorea had to close because {cause}.{work}")
    }

    /// With no thread there is nothing to order.
    fn order(&self, order: Order) {
        self.orders.send(order).ok();
    }
}

fn locked(status: &Mutex<Status>) -> MutexGuard<'_, Status> {
    status.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Writer {
    ctx: Context,
    recovery: Recovery,
    status: Arc<Mutex<Status>>,
    claim: Option<Claim>,
    /// The newest work, and when to write it.
    waiting: Option<(Box<Work>, Instant)>,
}

impl Writer {
    fn run(mut self, orders: &Receiver<Order>) {
        loop {
            let due = self.waiting.as_ref().map(|(_, due)| *due);
            let patience = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match orders.recv_timeout(patience) {
                Ok(Order::Keep(work)) => self.waiting = Some((work, due.unwrap_or(Instant::now() + DELAY))),
                Ok(Order::Discard) => self.replace_claim(None),
                Ok(Order::Adopt(claim)) => self.replace_claim(Some(*claim)),
                Ok(Order::Flush(_done)) => self.write(),
                Err(RecvTimeoutError::Timeout) => self.write(),
                Ok(Order::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn replace_claim(&mut self, claim: Option<Claim>) {
        self.waiting = None;
        let has_work_on_disk = claim.is_some();
        if let Some(old) = std::mem::replace(&mut self.claim, claim) {
            // What cannot be removed is only offered needlessly.
            old.discard().ok();
        }
        let mut status = locked(&self.status);
        (status.has_work_on_disk, status.failure) = (has_work_on_disk, None);
    }

    fn write(&mut self) {
        let Some((work, _)) = self.waiting.take() else { return };
        let claim = self.claim.take().map_or_else(|| self.recovery.claim_new(), Ok);
        let failure = claim.and_then(|claim| self.claim.insert(claim).keep(&work)).err();
        if failure.is_some() {
            self.waiting = Some((work, Instant::now() + DELAY_AFTER_FAILURE));
        }
        let mut status = locked(&self.status);
        status.has_work_on_disk |= failure.is_none();
        if status.failure != failure {
            status.failure = failure;
            // A panicking window may hold the context's lock while it waits for this thread.
            let ctx = self.ctx.clone();
            thread::spawn(move || ctx.request_repaint());
        }
    }
}
