//! In the formats that have no masks or buttons of their own.

use std::fs;

use moorea_exporters::{Note, Target};

use super::*;
use crate::flat::prerendered;
use crate::harness::*;

fn read_json(export: &Export, target: Target, file: &str) -> Value {
    serde_json::from_slice(&fs::read(export.file(target, file)).unwrap()).unwrap()
}

/// Buttons and live text are never a warning, and each of `lines` is in the report.
#[track_caller]
fn assert_reports(export: &Export, lines: &[&str]) {
    let notes = &export.report.packages[0].notes;
    for end in ["no link and no states: \"buy\"", "the designer's words: \"title\""] {
        assert!(notes.iter().any(|note| matches!(note, Note::Info(text) if text.ends_with(end))), "{end}: {notes:#?}");
    }
    for words in lines {
        assert!(notes.iter().any(|note| note.to_string().contains(words)), "{words}: {notes:#?}");
    }
}

#[test]
fn tahiti_prerenders_masks_and_lists_what_follows() {
    let (case, target) = (case(), Target::Tahiti);
    let mut options = options(&[target]);
    options.actions = ["intro", "loop", "hover"].map(String::from).into();
    let export = case.export(options);
    let flat = Project::open(export.file(target, "sample.json")).unwrap();
    let misses = case.misses(target, |action, frame| engine_picture(flat.document(), action, frame.into(), &[]));
    assert!(misses.is_empty(), "{misses:#?}");

    assert!(["cloud", "shine", "badge/gold"].iter().all(|layer| prerendered(&export).contains(layer)));
    assert_reports(&export, &["action \"intro\" is followed by another"]);
    let playback = &read_json(&export, target, "sample.json")["playback"][0];
    assert_eq!(*playback, json!({ "action": "intro", "plays": 1, "events": [], "next": "loop" }));
}

#[test]
fn rendered_frames_are_masked_and_a_sheet_lists_what_follows() {
    let (document, mut options) = (shop(), options(&[Target::Png, Target::Sheet]));
    options.actions = ["intro", "loop"].map(String::from).into();
    let export = Export::new(&document, &options);
    let frame = image::open(export.file(Target::Png, "loop_0003.png")).unwrap().into_rgba8();
    assert!(frame == engine_picture(&document, "loop", 3.0, &[]));
    assert_reports(&export, &["do not run on into the next: \"intro\""]);
    assert_eq!(read_json(&export, Target::Sheet, "sample.json")["playback"]["intro"]["next"], "loop");
}

#[test]
fn a_sheet_trims_to_a_mask_and_draws_it_again_for_the_scale() {
    let mut project = shop_json();
    project["layers"] = json!([
        { "id": 1, "name": "hole", "image": "dot", "setup": { "x": 20, "y": 20 } },
        { "id": 2, "name": "slab", "image": "slab", "mask": 1, "setup": { "x": 20, "y": 20 } },
    ]);
    let mut options = options(&[Target::Sheet]);
    (options.actions, options.background, options.scale) = (vec!["pressed".into()], None, 4.0);
    let sheet = read_json(&Export::new(&open(&project), &options), Target::Sheet, "sample.json");
    let frame = &sheet["frames"].as_object().unwrap().values().next().unwrap()["frame"];
    // A mask enlarged from its 20 pixels would blur to 84, before any padding.
    assert!((80..=82).contains(&frame["w"].as_u64().unwrap()), "{frame}");
}

#[test]
fn dragonbones_draws_no_invisible_mask_and_jumps_to_what_follows() {
    let export = Export::new(&shop(), &options(&[Target::DragonBones]));
    let whole = "drawn whole: \"caption\", \"gleam\", \"cloud\", \"badge\", \"shine\", \"badge/gold\"";
    assert_reports(&export, &[whole, "the game must do so after: \"ping\", \"pong\""]);
    let skeleton = read_json(&export, Target::DragonBones, "sample_ske.json");
    let slots = skeleton["armature"][0]["slot"].as_array().unwrap();
    let has_slot = |name| slots.iter().any(|slot| slot["name"] == name);
    assert_eq!(["title", "face", "window", "haze"].map(has_slot), [true, true, false, false]);

    let browser = &mut crate::dragonbones::open_in_pixi(&export);
    for (frame, playing) in [(5, "intro"), (8, "loop")] {
        let script = format!("show('intro', {frame}).then(() => hero.animation.lastAnimationName)");
        assert_eq!(browser.evaluate(&script).unwrap(), playing);
    }
}

#[test]
fn every_kind_of_export_warns_of_what_can_do_nothing() {
    let warnings = |project: &Value, target| {
        let mut options = options(&[target]);
        options.actions = vec!["pressed".into()];
        Vec::from_iter(Export::new(&open(project), &options).report.notes.iter().map(ToString::to_string))
    };
    let mut project = shop_json();
    assert_eq!(warnings(&project, Target::Canvas), [""; 0]);
    project["layers"][5]["mask"] = 11.into();
    project["layers"][7]["mask"] = 4.into();
    (project["layers"][8]["live"], project["layers"][10]["button"]) = (true.into(), json!({ "label": "Glow" }));
    project["actions"]["pressed"]["next"] = "loop".into();
    let expected = [
        "action \"pressed\" loops, so \"loop\" never follows it; give it a number of plays",
        "layer \"badge\" is a mask with no image, shape, text or mesh, so it hides all that it masks",
        "layer \"buy\" is a mask with no image, shape, text or mesh, so it hides all that it masks",
        "layer \"caption\" is marked live, and shows no text",
        "layer \"glow\" is a button with no hit area, so it cannot be clicked",
    ];
    for target in [Target::Canvas, Target::Png] {
        let mut found = warnings(&project, target);
        found.sort();
        assert_eq!(found, expected, "{target}");
    }
}
