//! A progress bar, drawn only on a terminal so that logs stay clean.

use std::io::{IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use moorea_exporters::unstable::Progress;

const INTERVAL: Duration = Duration::from_millis(80);
const BAR_CELLS: usize = 24;
/// Even in characters of double width the line stays under 80 columns. One that wrapped could not be drawn over.
const STEP_CHARACTERS: usize = 22;
const WIDEST_LINE: usize = "[] 100% ".len() + BAR_CELLS + 2 * STEP_CHARACTERS;

/// Runs `work`, and shows how far it is until it ends.
pub fn with_progress<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !std::io::stderr().is_terminal() || std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
        return work(progress);
    }
    std::thread::scope(|scope| {
        // Dropping the sender is the signal to stop.
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            draw(&line(progress));
            while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                draw(&line(progress));
            }
            draw("");
        });
        work(progress)
    })
}

fn line(progress: &Progress) -> String {
    let fraction = progress.fraction().clamp(0.0, 1.0);
    let bar = "#".repeat((fraction * BAR_CELLS as f32) as usize);
    let step: String = progress.step().chars().filter(|c| !c.is_control()).take(STEP_CHARACTERS).collect();
    format!("[{bar:.<BAR_CELLS$}] {:3.0}% {step}", fraction * 100.0)
}

/// Wipes the last line with spaces, since the classic Windows console would print an escape code as text.
fn draw(line: &str) {
    // A terminal that has gone is no reason to stop an export.
    let _ = std::io::stderr().write_all(format!("\r{:WIDEST_LINE$}\r{line}", "").as_bytes());
}
