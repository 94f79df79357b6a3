//! Times the editor on a project, and prints JSON: `editor_bench frames|more|small|files|memory FILE.json`.
//!
//! `tests/benchmarks/rows/editor.mjs` runs it, and `docs/performance.md` has the method. `files` saves over the file.

mod user;
mod window;

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use eframe::egui::{Key, Modifiers};
use moorea::command::Command;
use serde_json::{Value, json};

use self::window::{Window, check};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const KEYS_DRAGGED: usize = 1000;
const UNDO_STEPS: usize = 1000;

fn main() -> Outcome {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [work, file] = arguments.as_slice() else { return Err("usage: editor_bench WORK FILE.json".into()) };
    let measure = match work.as_str() {
        "frames" => frames,
        "more" => more_frames,
        "small" => small_rig,
        "files" => files,
        "memory" => memory,
        _ => return Err("the work is one of frames, more, small, files and memory".into()),
    };
    let data_folder = tempfile::tempdir()?;
    println!("{}", measure(Window::new(data_folder.path()), Path::new(file))?);
    Ok(())
}

/// The milliseconds of each frame of scrubbing, of dragging keys, and of undoing those drags.
fn frames(mut window: Window, file: &Path) -> Outcome<Value> {
    window.open(file)?;
    let mut scrub = window.scrub()?;
    // A few frames of every layer, and then many frames of a few layers, of which one shows its motion path.
    let (mut drag, mut undo) = (Vec::new(), Vec::new());
    for rows in [0..=0, 3..=12] {
        window.select_keys(rows.clone(), KEYS_DRAGGED)?;
        drag.push(window.drag_keys(*rows.start())?);
        undo.extend(window.undo_and_redo()?);
    }
    scrub.extend(window.scrub()?);
    Ok(json!({ "scrub": scrub, "wideDrag": drag[0], "longDrag": drag[1], "undo": undo }))
}

/// The same in other states of the editor, for which no goal is set.
fn more_frames(mut window: Window, file: &Path) -> Outcome<Value> {
    window.open(file)?;
    window.select_keys(3..=12, KEYS_DRAGGED)?;
    let mut figures = json!({});
    window.click_on("Curves")?;
    figures["scrub, graph editor open"] = window.scrub()?.into();
    window.click_on("Timeline")?;

    window.command(Command::OnionSkin)?;
    check(window.editor()?.view.onion.shown, "the onion skin is off")?;
    figures["scrub, onion skin"] = window.scrub()?.into();
    window.command(Command::OnionSkin)?;

    let stage = window.find("Stage")?;
    window.move_to(stage.center());
    window.command(Command::SelectAll)?;
    check(window.editor()?.selection.layers().len() > 100, "the layers were not selected")?;
    figures["scrub, every layer selected"] = window.scrub()?.into();

    window.select_all_keys()?;
    figures["scrub, every key selected"] = window.scrub()?.into();
    figures["drag every key"] = window.drag_keys(0)?.into();
    window.command(Command::Undo)?;

    let lanes = window.lanes()?;
    window.move_to(lanes.left_center());
    (0..20).try_for_each(|_| window.command(Command::ZoomOut))?;
    check(window.find("End of the action")?.left() < lanes.left() + 40.0, "the timeline did not zoom out")?;
    figures["scrub, timeline zoomed fully out"] = window.scrub()?.into();
    Ok(figures)
}

/// Drags every key of a rig. If it has springs, they are simulated again for each move.
fn small_rig(mut window: Window, file: &Path) -> Outcome<Value> {
    window.open(file)?;
    let stage = window.find("Stage")?;
    window.move_to(stage.center());
    window.command(Command::SelectAll)?;
    window.select_all_keys()?;
    Ok(json!({ "drag": window.drag_keys(0)? }))
}

/// Seconds on the clock. The first save also keeps the file that it replaces among the earlier versions.
fn files(mut window: Window, file: &Path) -> Outcome<Value> {
    let started = Instant::now();
    window.open(file)?;
    let open = started.elapsed().as_secs_f64();

    window.move_one_key(&mut fastrand::Rng::with_seed(1))?;
    let (started, before) = (Instant::now(), std::fs::read(file)?);
    window.command(Command::Save)?;
    window.wait();
    let save = started.elapsed().as_secs_f64();
    check(!window.editor()?.has_unsaved_changes() && std::fs::read(file)? != before, "nothing was saved")?;
    let reopened = moorea_engine::Project::open(file)?;
    check(reopened.document().root().actions == window.editor()?.document().root().actions, "other keys were saved")?;
    Ok(json!({ "open": open, "save": save }))
}

/// How many more bytes are resident after the steps, with autosave at work.
fn memory(mut window: Window, file: &Path) -> Outcome<Value> {
    window.open(file)?;
    let (original, before) = (window.editor()?.document().clone(), resident_bytes()?);
    let mut random = fastrand::Rng::with_seed(1);
    (0..UNDO_STEPS).try_for_each(|_| window.move_one_key(&mut random))?;
    window.app.rescue().flush();
    let more = resident_bytes()?.saturating_sub(before);

    check(window.editor()?.history().steps_done() == UNDO_STEPS, "steps are missing")?;
    for _ in 0..UNDO_STEPS {
        let newer = window.editor()?.document().clone();
        window.key(Modifiers::COMMAND, Key::Z);
        check(*window.editor()?.document() != newer, "a step was not undone")?;
    }
    check(*window.editor()?.document() == original, "undoing every step did not give the original")?;
    Ok(json!({ "bytes": more }))
}

fn resident_bytes() -> Outcome<u64> {
    let status = std::fs::read_to_string("/proc/self/status").map_err(|_| "memory is measured on Linux only")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).ok_or("no resident size is given")?;
    Ok(line.trim_end_matches("kB").trim().parse::<u64>()? * 1024)
}
