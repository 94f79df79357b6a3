//! The tahiti target, opened again by the engine.

use std::fs;

use moorea_engine::Project;
use moorea_engine::unstable::{Document, why_not_classic};
use moorea_exporters::Target;
use moorea_exporters::unstable::{Browser, Progress, export_document};
use serde_json::{Value, json};

use crate::flat::*;
use crate::harness::*;

const TARGET: Target = Target::Tahiti;

fn reopen(export: &Export, file: &str) -> Document {
    let project = Project::open(export.file(TARGET, file)).unwrap();
    assert_eq!(project.warnings(), [""; 0]);
    assert_eq!(why_not_classic(project.document()), None);
    project.document().clone()
}

fn read_json(export: &Export) -> Value {
    serde_json::from_slice(&fs::read(export.file(TARGET, "sample.json")).unwrap()).unwrap()
}

fn check(cases: Vec<Case>) {
    let mut misses = Vec::new();
    for mut case in cases {
        // An action with a speed has other frames.
        case.frames.retain(|(action, _)| case.document.root().action_named(action).unwrap().speed == 1.0);
        // Pre-rendering the others would take minutes.
        let mut options = options(&[TARGET]);
        options.actions = case.frames.iter().map(|(action, _)| action.clone()).collect();
        let export = case.export(options);
        println!("{}: {} bytes; pre-rendered {:?}", case.name, export.report.packages[0].bytes, prerendered(&export));
        let flat = reopen(&export, "sample.json");
        misses.extend(case.misses(TARGET, |action, frame| engine_picture(&flat, action, frame.into(), &[])));
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn tahiti_shows_the_editors_picture() {
    check(Case::own());
}

#[test]
fn real_rigs_show_in_tahiti() {
    check(Case::real());
}

#[test]
fn tahiti_suits_both_kinds_of_old_reader_and_reports_what_they_lack() {
    let export = Export::new(&timed_showcase(), &options(&[TARGET]));
    let movie = read_json(&export);
    assert_eq!(movie["actions"], json!({ "main": 0, "once": 24, "fast": 36, "slow": 44, "still": 74 }));
    for layer in movie["layers"].as_array().unwrap() {
        let frames = layer["frames"].as_array().unwrap();
        assert!(movie["texture"][layer["image"].as_str().unwrap()].is_object());
        assert!(frames.iter().all(|frame| frame["image"] == layer["image"]));
        assert_eq!(frames.iter().map(|frame| frame["duration"].as_u64().unwrap()).sum::<u64>(), 75);
    }
    assert_eq!(movie["playback"][1]["plays"], 1);
    let step = json!({ "frame": 10, "name": "step", "layer": null, "data": { "of": "step" } });
    assert_eq!(movie["playback"][0]["events"][1], step);

    let warnings = export.report.warnings().collect::<Vec<_>>().join("\n");
    for expected in
        ["no skew", "no meshes", "no tint", "no blend modes", "\"main\" has events", "\"once\" has a play count"]
    {
        assert!(warnings.contains(expected), "{expected} is not in {warnings}");
    }
    assert!(!prerendered(&export).contains(&"shoulder"));
    let flat = reopen(&export, "sample.json");
    for (action, flat_frame, frame) in [("fast", 5.0, 15.0), ("slow", 14.0, 11.2)] {
        let expected = engine_picture(&timed_showcase(), action, frame, &[]);
        assert_same_picture(&format!("tahiti {action}"), &expected, &engine_picture(&flat, action, flat_frame, &[]));
    }
}

#[test]
fn a_straight_move_is_one_tween_in_tahiti() {
    let mut options = options(&[TARGET]);
    options.actions = vec!["once".into()];
    let movie = read_json(&Export::new(&timed_showcase(), &options));
    let shoulder = movie["layers"].as_array().unwrap().iter().find(|layer| layer["name"] == "shoulder").unwrap();
    let frames = shoulder["frames"].as_array().unwrap().iter();
    let frames: Vec<_> = frames.map(|frame| json!([frame["tween"], frame["duration"], frame["elem"]["x"]])).collect();
    assert_eq!(frames, [json!([true, 11, 120]), json!([false, 1, 175])]);
}

#[test]
fn the_tahiti_script_holds_the_same_movie_under_any_name() {
    let (document, mut options) = (hostile_showcase(), options(&[TARGET]));
    options.actions = HOSTILE_NAMES.iter().filter(|name| **name != "__proto__").map(|name| name.to_string()).collect();
    let plain = Export::new(&document, &options);
    options.tahiti_script = true;
    let flat = reopen(&Export::new(&document, &options), "sample.js");
    assert_eq!(flat.root().actions.iter().map(|action| action.name.clone()).collect::<Vec<_>>(), options.actions);

    let mut browser = Browser::launch().unwrap();
    for (project, name) in [("../1 up", "movie1_up"), ("class", "class_movie"), ("location", "location_movie")] {
        let folder = tempfile::tempdir().unwrap();
        export_document(&document, project, &options, folder.path(), &Progress::default()).unwrap();
        let script = fs::read_to_string(folder.path().join(format!("tahiti/{name}.js"))).unwrap();
        assert!(script.starts_with(&format!("var {name} = {{")) && script.contains("\"elem\":undefined"));
        let text = browser.evaluate(&format!("{script} JSON.stringify({name})")).unwrap();
        assert_eq!(serde_json::from_str::<Value>(text.as_str().unwrap()).unwrap(), read_json(&plain));
    }
}

#[test]
fn an_empty_project_flattens() {
    let flat = reopen(&Export::new(&Document::default(), &options(&[TARGET])), "sample.json");
    assert_eq!(flat.root().actions.iter().map(|action| action.length).collect::<Vec<_>>(), [1]);
}
