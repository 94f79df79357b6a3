use std::path::Path;

use moorea_engine::Project;
use serde_json::{Value, json};

use crate::support::*;

/// A saved project that uses every part of version 2, with unknown keys named `mine`.
const EVERYTHING: &str = include_str!("everything.json");

pub fn everything() -> Value {
    serde_json::from_str(EVERYTHING).unwrap()
}

#[test]
fn every_part_of_the_format_saves_as_it_was_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("test.json");
    std::fs::write(folder.path().join("test.png"), ramp()).unwrap();
    let project = try_open(&everything()).unwrap();
    project.save(&path).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), EVERYTHING);
    assert_eq!(Project::open(&path).unwrap().document(), project.document());
}

#[test]
fn samples_are_embedded_whole_and_stored_as_moorea_saves_them() {
    for sample in moorea_samples::ALL {
        let project = Project::from_files(sample.file, sample.files).unwrap();
        assert_eq!(project.warnings(), [""; 0]);
        let stored = sample.files.iter().find(|(path, _)| *path == sample.file).unwrap().1;
        assert_eq!(project.saved_text(&Path::new("elsewhere").join(sample.file)).as_bytes(), stored);
    }
}

#[test]
fn symbols_may_use_the_same_layer_ids_as_the_scene() {
    let project = open(json!({
        "layers": [{"id": 1, "image": "s", "displays": {"s": {"type": "symbol", "symbol": "inner"}}}],
        "symbols": {"inner": {"layers": [{"id": 1, "image": "a"}]}},
        "skins": {"new": {"swaps": [{"symbol": "inner", "layer": 1, "image": "a", "with": "b"}]}},
    }));
    assert_eq!(images(&drawn(&round_trip(&project).0, &["new"], "go", 0.0)), ["b"]);
}

#[test]
fn a_name_that_leads_to_no_action_is_kept_and_named_in_a_warning() {
    let project = open(json!({
        "actions": {"intro": {"length": 2, "plays": 1, "next": "gone"}},
        "layers": [{"id": 1, "name": "buy", "button": {"hover": "intro", "pressed": "lost"}}],
    }));
    let expected = [
        "action \"intro\" names the action \"gone\", which does not exist",
        "button \"buy\" names the action \"lost\", which does not exist",
    ];
    assert_eq!(project.warnings(), expected);
    assert_eq!(round_trip(&project).1["actions"]["intro"]["next"], "gone");
}
