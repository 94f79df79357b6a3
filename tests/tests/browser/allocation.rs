//! Once it is warm, a frame of the runtime allocates nothing but the text of the styles that change.

use moorea_engine::unstable::Document;
use moorea_exporters::Target;
use moorea_exporters::unstable::Browser;
use serde_json::{Value, json};

use crate::campaign::{banner, document_of};
use crate::fixture::showcase;
use crate::harness::*;
use crate::live_text::lettered;
use crate::masks::masked_squares;

/// V8 allocates until it has compiled a function, and while it does so, at a moment of its own choosing. What a frame
/// allocates by itself shows in every round.
const MOST_ROUNDS: usize = 60;
const WARM_UP_PASSES: usize = 4;
/// On average. A layer's transform takes about 300, and the whole style of a mask more than twice that.
const MOST_BYTES_PER_WRITE: u64 = 600;

/// What is allocated in the runtime's script, or in anything that it calls.
fn runtime_bytes(node: &Value, is_called_by_runtime: bool) -> u64 {
    let counts = is_called_by_runtime || node["callFrame"]["url"].as_str().unwrap().ends_with("/moorea.js");
    let below: u64 = node["children"].as_array().unwrap().iter().map(|child| runtime_bytes(child, counts)).sum();
    below + if counts { node["selfSize"].as_u64().unwrap() } else { 0 }
}

/// Samples an object every `interval` bytes, so that 1 misses none. Those that are collected stay in the profile.
fn bytes_of_one_pass(browser: &mut Browser, interval: u64) -> u64 {
    let sampling = json!({
        "samplingInterval": interval, "includeObjectsCollectedByMajorGC": true, "includeObjectsCollectedByMinorGC": true,
    });
    browser.call("HeapProfiler.startSampling", sampling).unwrap();
    browser.evaluate("watch.run(1)").unwrap();
    runtime_bytes(&browser.call("HeapProfiler.stopSampling", json!({})).unwrap()["profile"]["head"], false)
}

#[track_caller]
pub fn assert_settles_within(browser: &mut Browser, label: &str, most_bytes: u64) {
    let mut rounds = Vec::new();
    while rounds.last().is_none_or(|bytes| *bytes > most_bytes) {
        assert!(rounds.len() < MOST_ROUNDS, "{label} allocates more than {most_bytes} bytes a pass: {rounds:?}");
        browser.evaluate(&format!("watch.run({WARM_UP_PASSES})")).unwrap();
        rounds.push(bytes_of_one_pass(browser, 1 + most_bytes / 1000));
    }
    println!("{label}: {rounds:?} bytes a pass, of {most_bytes} allowed");
}

/// Leaves the last renderer's stage open.
fn check_scene(scene: &str, document: &Document, renderers: &[&str]) -> (Export, Browser) {
    let export = Export::new(document, &options(&[Target::Auto]));
    let mut browser = Browser::launch().unwrap();
    for renderer in renderers {
        browser.open(&export.page(Target::Auto)).unwrap();
        browser.wait_for("window.demo?.player").unwrap();
        let start =
            format!("{}\nvar watch = startWatch('{scene}', '{renderer}'); watch.run(1)", include_str!("allocation.js"));
        browser.evaluate(&start).unwrap();
        let writes = browser.evaluate("watch.countWrites()").unwrap().as_u64().unwrap();
        // A button that moves takes its link along, on any renderer.
        assert!(writes == 0 || *renderer == "dom" || scene == "buttons", "{scene} on {renderer} restyles the page");
        assert_settles_within(&mut browser, &format!("{scene} on {renderer}"), writes * MOST_BYTES_PER_WRITE);
        if writes > 0 {
            browser.evaluate("for (const player of watch.players) player.pause()").unwrap();
            assert_settles_within(&mut browser, &format!("{scene} paused on {renderer}"), 0);
        }
    }
    (export, browser)
}

const RENDERERS: [&str; 3] = ["dom", "canvas", "webgl"];

#[test]
fn meshes_loops_fades_and_overrides_allocate_nothing() {
    let (_export, mut browser) = check_scene("showcase", &showcase(), &RENDERERS);

    // The check sees as little as one object a loop, which a listener's event is.
    browser.evaluate("watch.players[0].on('loop', (event) => (window.heard = event)); watch.run(2)").unwrap();
    let rounds = [(); 3].map(|()| bytes_of_one_pass(&mut browser, 1));
    assert!(!rounds.contains(&0), "{rounds:?}");
}

#[test]
fn masks_allocate_nothing() {
    check_scene("masks", &masked_squares(), &RENDERERS);
}

#[test]
fn buttons_allocate_only_the_styles_of_links_that_move() {
    check_scene("buttons", &document_of(&banner()), &RENDERERS);
}

#[test]
fn live_text_that_stays_the_same_allocates_nothing() {
    check_scene("texts", &lettered(None), &RENDERERS);
}
