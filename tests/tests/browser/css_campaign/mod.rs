//! A campaign banner in the css target: its size, and how it plays, scales and answers with JavaScript off.

mod banner;
pub mod buttons;
mod sequence;
mod text;

use std::fs;

use image::{RgbaImage, imageops};
use moorea_engine::unstable::Document;
use moorea_exporters::unstable::{Browser, gzipped_len};
use moorea_exporters::{ExportOptions, Target};
use serde_json::json;

use crate::css::{MOVIE, bare_page};
use crate::flat::prerendered;
use crate::harness::*;
use banner::*;

fn export(document: &Document, change: impl FnOnce(&mut ExportOptions)) -> Export {
    let mut options = options(&[Target::Css]);
    change(&mut options);
    let export = Export::new(document, &options);
    fs::write(export.file(Target::Css, "thanks.html"), "<title>Thanks</title>").unwrap();
    export
}

/// The page's own scripts do not run. The test can still look, and seek.
pub fn without_script(address: &str) -> Browser {
    let mut browser = Browser::launch().unwrap();
    browser.call("Emulation.setScriptExecutionDisabled", json!({ "value": true })).unwrap();
    browser.open(address).unwrap();
    browser
}

/// Pauses a movie at a time since its class was set.
pub fn seek(browser: &mut Browser, seconds: f64) {
    let script = format!(
        "{{ const movie = {MOVIE}, classes = movie.className;
            movie.className = ''; movie.getAnimations(); movie.className = classes;
            movie.style.animationPlayState = 'paused';
            for (const each of movie.getAnimations({{ subtree: true }})) each.currentTime = {seconds} * 1000 + 0.005; }}"
    );
    browser.evaluate(&script).unwrap();
}

pub fn prefer_reduced_motion(browser: &mut Browser) {
    let reduced = json!({ "features": [{ "name": "prefers-reduced-motion", "value": "reduce" }] });
    browser.call("Emulation.setEmulatedMedia", reduced).unwrap();
}

/// The whole picture, and then its parts, since the ground alone would outweigh them.
#[track_caller]
fn assert_banner(browser: &mut Browser, label: &str, expected: &RgbaImage) {
    let actual = browser.screenshot_stage().unwrap();
    assert_same_picture(&format!("css banner {label}"), expected, &actual);
    for (part, x, y, width) in [("title", 20, 20, 340), ("offer", 30, 100, 280), ("button", 380, 100, 200)] {
        let [expected, actual] = [expected, &actual].map(|all| imageops::crop_imm(all, x, y, width, 80).to_image());
        assert_same_picture(&format!("css banner {label} {part}"), &expected, &actual);
    }
}

#[test]
fn a_banners_css_is_within_its_budget() {
    let mut project = banner_json();
    layer(&mut project, "price")["live"] = true.into();
    let export = export(&open(&project), |options| options.fit = true);
    let css = fs::read(export.file(Target::Css, "movie.css")).unwrap();
    println!("the banner's movie.css: {} bytes, {} gzipped", css.len(), gzipped_len(&css));
    assert!(gzipped_len(&css) <= 10_000);
    assert_eq!(prerendered(&export), [""; 0]);
}

#[test]
fn a_banners_page_shows_any_frame_of_any_action_even_when_it_fits() {
    let (document, mut browser) = (banner(), Browser::launch().unwrap());
    let export = export(&document, |options| options.fit = true);
    prefer_reduced_motion(&mut browser);
    browser.open_frame(&export.page(Target::Css), "loop", 20.0).unwrap();
    assert_banner(&mut browser, "opened", &engine_picture(&document, "loop", 20.0, &[]));
    let frames = [("intro", 29.0), ("intro", 0.0), ("intro", 4.0), ("intro", 9.25), ("intro", 17.0), ("loop", 59.0)];
    for (action, frame) in frames.into_iter().chain([("intro", 12.0), ("hover", 3.0)]) {
        browser.evaluate(&format!("demo.show('{action}', {frame})")).unwrap();
        assert_banner(&mut browser, &format!("{action} {frame}"), &engine_picture(&document, action, frame, &[]));
        assert!((browser.evaluate("demo.frame()").unwrap().as_f64().unwrap() - frame).abs() < 0.01);
    }
}

#[test]
fn a_mask_that_changes_its_image_or_flips_still_cuts_right() {
    let mut project = banner_json();
    layer(&mut project, "wipe")["frames"] = json!([
        { "action": "loop", "at": 0, "ease": "sine-in-out", "elem": { "x": 170, "originX": 0, "scaleX": 1, "rotation": 0 } },
        { "action": "loop", "at": 20, "elem": { "scaleX": -1, "rotation": 30 } },
        { "action": "loop", "at": 30, "image": "glow" },
        { "action": "loop", "at": 40, "image": "shine" },
    ]);
    let document = open(&project);
    let export = export(&document, |_| ());
    assert_eq!(prerendered(&export), [""; 0]);
    let mut browser = export.open(Target::Css, "loop");
    for frame in [4.0, 9.25, 10.0, 11.0, 29.0, 30.0, 45.0] {
        browser.evaluate(&format!("demo.show('loop', {frame})")).unwrap();
        assert_banner(&mut browser, &format!("changing mask {frame}"), &engine_picture(&document, "loop", frame, &[]));
    }
}

#[test]
fn a_banner_takes_its_containers_width_with_javascript_off() {
    let document = banner();
    let export = export(&document, |options| options.fit = true);
    let mut browser = without_script(&export.page(Target::Css));
    assert_eq!(browser.evaluate("typeof startDemo").unwrap(), "undefined");
    seek(&mut browser, 1.0);
    for scale in [0.5, 2.0] {
        let window =
            json!({ "width": (SIZE[0] * scale) as u32, "height": 700, "deviceScaleFactor": 1, "mobile": false });
        browser.call("Emulation.setDeviceMetricsOverride", window).unwrap();
        let boxes = format!(
            "{{ const movie = {MOVIE}.getBoundingClientRect(), link = document.querySelector('a').getBoundingClientRect();
                [movie.width, movie.height, link.x + link.width / 2 - movie.x, link.y + link.height / 2 - movie.y, link.width] }}"
        );
        let measured: Vec<f64> = serde_json::from_value(browser.evaluate(&boxes).unwrap()).unwrap();
        let wanted = [SIZE[0], SIZE[1], BUTTON[0], BUTTON[1], 140.0].map(|length| length * scale);
        assert!(measured.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 0.3), "{measured:?} at {scale}");
    }
    let mut view = document.stage.view();
    (view.width, view.height, view.background) = (1200, 400, Some(GREY));
    view.transform = [2.0, 0.0, 0.0, 2.0, 0.0, 0.0];
    let list = engine_list(&document, "loop", 0.0, &[]);
    let expected = moorea_engine::Renderer::render(&mut moorea_engine::CpuRenderer::default(), &list, &view).unwrap();
    assert_same_picture("css banner doubled", &expected.into_rgba(), &browser.screenshot_stage().unwrap());
}
