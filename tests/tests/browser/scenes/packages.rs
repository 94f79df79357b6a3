//! Who carries the scene module, and what the other targets say.

use std::sync::Arc;

use moorea_engine::unstable::Document;
use moorea_exporters::unstable::{Progress, gzipped_len};
use moorea_exporters::{Note, Target};
use serde_json::json;

use super::fixture::town;
use super::{Shot, run};
use crate::fixture::showcase;
use crate::harness::*;

const SCENE_BUDGET_BYTES: usize = 7000;

/// Only its size makes it a large scene.
fn town_with_nothing_fixed() -> Document {
    let mut document = town(Shot::START);
    document.root_mut().layers.iter_mut().for_each(|layer| Arc::make_mut(layer).fixed = false);
    document
}

fn runtime(document: &Document, target: Target, camera: bool) -> Vec<u8> {
    let prepared = prepare(document, |options| options.camera = camera);
    prepared.package(target, &Progress::default()).unwrap().files["moorea.js"].to_vec()
}

#[test]
fn only_a_large_scene_carries_the_camera_and_only_canvas_the_tiles() {
    let found = |script: Vec<u8>| ["zoomRange", "isBlank"].map(|sign| String::from_utf8_lossy(&script).contains(sign));
    for (target, signs) in [(Target::Canvas, [true, true]), (Target::WebGl, [true, false]), (Target::Pixi, [false; 2])]
    {
        assert_eq!(found(runtime(&showcase(), target, false)), [false; 2], "{target}");
        assert_eq!(found(runtime(&town_with_nothing_fixed(), target, false)), signs, "{target}");
    }
}

#[test]
fn the_module_keeps_to_its_budget() {
    for target in RUNTIME_TARGETS.into_iter().chain([Target::Auto]) {
        let [without, with] = [false, true].map(|camera| gzipped_len(&runtime(&Document::default(), target, camera)));
        println!("{target}: large scenes add {} bytes gzipped", with - without);
        assert!((1..=SCENE_BUDGET_BYTES).contains(&(with - without)), "{target}: {without}, then {with}");
    }
}

#[test]
fn each_target_without_a_camera_says_what_it_does() {
    let cases = [
        (Target::Canvas, ""),
        (Target::Css, "it holds the whole scene but shows only the starting view"),
        (Target::Pixi, "the whole scene is drawn for the game to scroll, and fixed layers move with it"),
        (Target::Png, "it shows the starting view, and the rest of the scene is left out"),
    ];
    let options = options(&cases.map(|(target, _)| target));
    for (document, is_large) in [(town_with_nothing_fixed(), true), (showcase(), false)] {
        for package in Export::new(&document, &options).report.packages {
            let said = package.notes.iter().find_map(|note| match note {
                Note::Info(text) => text.strip_suffix("; only dom, canvas, webgl and auto have the camera"),
                _ => None,
            });
            let expected = cases.iter().find(|(target, _)| is_large && *target == package.target).map(|case| case.1);
            assert_eq!(said.unwrap_or_default(), expected.unwrap_or_default(), "{}", package.target);
        }
    }
}

#[test]
fn the_page_of_a_huge_stage_shows_as_much_as_the_window_holds() {
    let mut document = town_with_nothing_fixed();
    (document.stage.width, document.stage.height, document.stage.origin) = (2400, 2000, [600, 500]);
    let export = Export::new(&document, &options(&[Target::Canvas]));
    let browser = &mut moorea_exporters::unstable::Browser::launch().unwrap();
    browser.open(&export.page(Target::Canvas)).unwrap();
    browser.wait_for("window.demo?.stage.counters.tilesDrawn").unwrap();
    let script = "const { scrollWidth, scrollHeight } = document.documentElement;
        [scrollWidth <= innerWidth, scrollHeight <= innerHeight, demo.stage.camera.draggable]";
    assert_eq!(run(browser, script), json!([true, true, true]));
}
