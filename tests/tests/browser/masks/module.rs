//! Who carries the masks module, and what it adds to the runtime's API.

use std::fs;

use moorea_engine::unstable::Document;
use moorea_exporters::Target;
use moorea_exporters::unstable::{Browser, Progress};
use serde_json::json;

use super::fixture::masked_squares;
use crate::fixture::showcase;
use crate::harness::*;

/// What only the masks module says: in general, on a 2D canvas, in WebGL and in CSS.
const SIGNS: [&str; 4] = ["unpainted", "destination-in", "createFramebuffer", "-webkit-mask"];

#[test]
fn only_a_movie_with_masks_carries_their_code_and_only_for_its_renderer() {
    let [plain, masked] = [Document::default(), masked_squares()].map(|document| prepare(&document, |_| {}));
    for (target, signs) in [
        (Target::Canvas, [true, true, false, false]),
        (Target::WebGl, [true, false, true, false]),
        (Target::Dom, [true, true, false, true]),
        (Target::Pixi, [true, true, false, false]),
        (Target::Hilo, [true; 4]),
        (Target::Auto, [true; 4]),
    ] {
        let [plain, masked] = [&plain, &masked]
            .map(|prepared| prepared.package(target, &Progress::default()).unwrap().files["moorea.js"].to_vec());
        let found = |script: &[u8]| SIGNS.map(|sign| String::from_utf8_lossy(script).contains(sign));
        assert_eq!((found(&plain), found(&masked)), ([false; 4], signs), "{target}");
    }
}

#[test]
fn a_runtime_without_masks_refuses_a_movie_with_them_and_one_with_them_plays_both() {
    let [plain, masked] = [showcase(), masked_squares()].map(|it| Export::new(&it, &options(&[Target::Canvas])));
    let load_other = |page: &Export, other: &Export| {
        let read = |name| fs::read_to_string(other.file(Target::Canvas, name)).unwrap();
        let load = "Moorea.load(mooreaMovies.sample, mooreaAtlases.sample)
            .then((movie) => (demo.stage.add(movie), demo.stage.tick(0), movie.width), ({ message }) => message)";
        page.open(Target::Canvas, "main").evaluate(&format!("{}{}{load}", read("movie.js"), read("atlas.js"))).unwrap()
    };
    assert_eq!(load_other(&plain, &masked), "Moorea: this movie needs the runtime exported with it, for its masks");
    assert_eq!(load_other(&masked, &plain), 400);
}

fn open_canvas() -> (Export, Browser) {
    let export = Export::new(&masked_squares(), &options(&[Target::Canvas]));
    let browser = export.open(Target::Canvas, "main");
    (export, browser)
}

#[test]
fn a_hit_test_finds_what_masks_leave_and_every_hit_area() {
    let (_export, mut browser) = open_canvas();
    let mut at =
        |frame: u32, x: u32, y: u32| browser.evaluate(&format!("demo.player.seek({frame}).hitTest({x}, {y})")).unwrap();
    // The mask "spot" reaches x = 65 on frame 0, and "lit" reaches 70.
    assert_eq!(at(0, 50, 30), json!(["lit"]));
    assert_eq!(at(0, 69, 30), json!([]));
    assert_eq!(at(0, 300, 150), json!(["title"]));
    assert_eq!(at(0, 300, 275), json!(["touch", "blinking"]));
    assert_eq!(at(6, 300, 275), json!(["touch"]));
    assert_eq!(at(0, 420, 300), json!(["whole"]));
}

#[test]
fn a_renderer_of_ones_own_gets_runs_if_it_asks_and_never_an_unseen_mask() {
    let (_export, mut browser) = open_canvas();
    let script = "const record = (takesRuns, frame, wanted) => {
            const calls = [], names = (parts) => parts.map(({ layer }) => layer).join('+');
            const renderer = { element: document.createElement('div'), begin() {}, draw: (part) => calls.push(part.layer) };
            if (takesRuns) renderer.drawMasked = (parts, masks) => calls.push(`${names(parts)} in ${names(masks)}`);
            const stage = new Moorea.Stage(document.body, { renderer, autoTick: false });
            stage.add(demo.player.movie).seek(frame);
            stage.tick(0);
            return calls.filter((call) => wanted.test(call));
        };
        const wanted = /spot|lit|twice|outer|shared|loose|front|back$/;
        [record(false, 0, wanted), record(true, 0, wanted), record(true, 12, /shared|loose/)]";
    let expected = json!([
        ["lit", "lit slab", "twice cut", "back", "front", "loose"],
        ["lit+lit slab in spot", "twice cut in inner+outer", "back+front in shared", "loose"],
        ["front in shared", "loose", "back in shared"],
    ]);
    assert_eq!(browser.evaluate(script).unwrap(), expected);
}
