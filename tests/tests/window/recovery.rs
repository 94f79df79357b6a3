//! The real editor is killed after an edit, and the next one offers the work back.

use std::fs;
use std::time::{Duration, Instant};

use moorea_engine::Project;
use moorea_samples::GECKO;

use crate::desktop::{Desktop, wait_until};

const PROMISED: Duration = Duration::from_secs(10);

#[test]
fn an_edit_survives_a_kill() {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("gecko/gecko.json");
    Project::from_files(GECKO.file, GECKO.files).unwrap().save(&file).unwrap();
    let layers = || Project::open(&file).unwrap().document().root().layers.len();
    let (bytes_before, layers_before) = (fs::read(&file).unwrap(), layers());
    let has_autosave = || {
        let mut shelves = fs::read_dir(scratch.path().join("moorea/recovery")).into_iter().flatten().flatten();
        shelves.any(|shelf| shelf.path().join("unsaved.snapshot").exists())
    };

    let desktop = Desktop::open(&file, scratch.path());
    desktop.wait_for_title("gecko – Moorea");
    desktop.screen_at_rest();
    desktop.press(&["ctrl+shift+n"]);
    desktop.wait_for_title("gecko* – Moorea");
    let edited = Instant::now();
    wait_until("the edit is autosaved", has_autosave);
    assert!(edited.elapsed() < PROMISED);
    desktop.kill();
    assert!(fs::read(&file).unwrap() == bytes_before, "autosave touched the user's file");

    let desktop = Desktop::open(&file, scratch.path());
    desktop.wait_for_title("gecko – Moorea");
    desktop.screen_at_rest();
    desktop.press_and_wait(&["Return"]);
    desktop.wait_for_title("gecko* – Moorea");
    desktop.screen_at_rest();
    desktop.press(&["ctrl+s"]);
    desktop.wait_for_title("gecko – Moorea");
    assert_eq!(layers(), layers_before + 1);
    wait_until("the autosave is removed", || !has_autosave());
}
