//! The banner sample, as a campaign ships it: small, the same on every target, and working with JavaScript off.

use std::fs;
use std::sync::Arc;

use image::{RgbaImage, imageops};
use moorea_engine::unstable::{Document, Link};
use moorea_engine::{CpuRenderer, Project, Renderer};
use moorea_exporters::unstable::{Browser, Difference, ExportSettings, Verifier, gzipped_len};
use moorea_exporters::{ExportOptions, Target};
use moorea_samples::BANNER;
use serde_json::json;

use crate::css::{MOVIE, bare_page};
use crate::css_campaign::buttons::{FOCUSED, mouse, press_key, wait_for_thanks};
use crate::css_campaign::{prefer_reduced_motion, seek, without_script};
use crate::flat::prerendered;
use crate::harness::*;

const BUTTON: [f64; 2] = [316.0, 214.0];
/// The left, top, width and height of the title.
const TITLE: [u32; 4] = [90, 40, 320, 90];
/// The frame of the loop at which the shine is half way over the title.
const MID_SHINE: f64 = 30.0;

fn project() -> Project {
    Project::from_files(BANNER.file, BANNER.files).unwrap()
}

fn banner() -> Document {
    project().document().clone()
}

/// The browser sets live text in its own fonts, so for comparing pictures the price is an ordinary text.
fn with_fixed_price() -> Document {
    let mut document = banner();
    let price = document.root_mut().layers.iter_mut().find(|layer| layer.name == "price").unwrap();
    assert!(std::mem::take(&mut Arc::make_mut(price).live));
    document
}

/// The css export with the settings that the sample is saved with.
fn export(document: &Document) -> Export {
    let saved = ExportSettings::read(&project().details().export_settings).unwrap();
    assert_eq!(saved.options.targets, [Target::Css]);
    Export::new(document, &saved.options)
}

/// An export whose link leads to a page beside it.
fn export_with_local_link() -> Export {
    let mut document = banner();
    let layer = document.root_mut().layers.iter_mut().find(|layer| layer.button.is_some()).unwrap();
    let link = &mut Arc::make_mut(layer).button.as_mut().unwrap().link;
    let shipped = link.replace(Link::parse("thanks.html?from=banner&n=1").unwrap());
    assert_eq!(shipped.unwrap().as_str(), "https://example.com/mooncakes");
    let export = export(&document);
    fs::write(export.file(Target::Css, "thanks.html"), "<title>Thanks</title>").unwrap();
    export
}

/// Opens the README's lines with JavaScript off, in a container of some width.
fn open_in_container(export: &Export, width: u32) -> Browser {
    let (address, file) = (bare_page(&[export]), export.file(Target::Css, "bare.html"));
    fs::write(&file, fs::read_to_string(&file).unwrap().replace("width:fit-content", &format!("width:{width}px")))
        .unwrap();
    let mut browser = without_script("about:blank");
    let window = json!({ "width": 1200, "height": 600, "deviceScaleFactor": 1, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", window).unwrap();
    browser.open(&address).unwrap();
    browser
}

fn length(document: &Document, action: &str) -> f64 {
    document.root().action_named(action).unwrap().length.into()
}

fn title(picture: &RgbaImage) -> RgbaImage {
    imageops::crop_imm(picture, TITLE[0], TITLE[1], TITLE[2], TITLE[3]).to_image()
}

/// The whole picture, and then the title, since the backdrop would outweigh the shine.
#[track_caller]
fn assert_same_banner(label: &str, expected: &RgbaImage, actual: &RgbaImage) {
    assert_same_picture(&format!("banner sample {label}"), expected, actual);
    assert_same_picture(&format!("banner sample {label} title"), &title(expected), &title(actual));
}

#[test]
fn its_css_is_at_most_10_kb_gzipped_with_nothing_pre_rendered() {
    let export = export(&banner());
    let css = fs::read(export.file(Target::Css, "movie.css")).unwrap();
    println!("the banner sample's movie.css: {} bytes, {} gzipped", css.len(), gzipped_len(&css));
    assert!(gzipped_len(&css) <= 10_000);
    assert_eq!(prerendered(&export), [""; 0]);
    assert!(fs::read_to_string(export.file(Target::Css, "movie.html")).unwrap().contains("data-text=\"price\">¥128<"));
}

#[test]
fn its_loop_starts_where_the_intro_and_the_loop_end() {
    let document = banner();
    let start = engine_picture(&document, "loop", 0.0, &[]);
    for action in ["intro", "loop"] {
        let end = engine_picture(&document, action, length(&document, action), &[]);
        assert!(end == start, "{action}: {}", Difference::between(&start, &end, GREY));
    }
}

#[test]
fn it_plays_from_the_intro_into_the_loop_with_javascript_off() {
    let document = with_fixed_price();
    let (export, fps) = (export(&document), document.fps());
    let [intro, round] = ["intro", "loop"].map(|action| length(&document, action));
    let mut browser = open_in_container(&export, document.stage.width);
    let clock = format!("{MOVIE}.getAnimations().at(-1)");
    browser.wait_for(&format!("{clock}.currentTime > {}", intro / fps * 1000.0 + 500.0)).unwrap();
    let seconds = stop_by_clock(&mut browser, &clock);
    let expected = engine_picture(&document, "loop", (seconds * fps - intro) % round, &[]);
    assert_same_banner("played", &expected, &browser.screenshot_stage().unwrap());

    for (frames, action, frame) in [(20.0, "intro", 20.0), (intro + 2.0 * round + MID_SHINE, "loop", MID_SHINE)] {
        seek(&mut browser, frames / fps);
        let expected = engine_picture(&document, action, frame, &[]);
        assert_same_banner(&format!("after {frames}"), &expected, &browser.screenshot_stage().unwrap());
    }
}

#[test]
fn it_takes_its_containers_width_with_javascript_off() {
    let document = with_fixed_price();
    let export = export(&document);
    for scale in [0.8, 1.4] {
        let mut view = document.stage.view();
        [view.width, view.height] = [view.width, view.height].map(|side| (f64::from(side) * scale).round() as u32);
        view.transform = view.transform.map(|term| term * scale);
        let expected = CpuRenderer::default().render(&engine_list(&document, "loop", 0.0, &[]), &view).unwrap();
        let mut browser = open_in_container(&export, view.width);
        seek(&mut browser, length(&document, "intro") / document.fps());
        let actual = browser.screenshot_stage().unwrap();
        assert_eq!(actual.dimensions(), (view.width, view.height));
        assert_same_picture(&format!("banner sample at {scale}"), &expected.into_rgba(), &actual);
    }
}

#[test]
fn it_shows_its_poster_under_reduced_motion() {
    let document = with_fixed_price();
    let export = export(&document);
    let mut browser = open_in_container(&export, document.stage.width);
    prefer_reduced_motion(&mut browser);
    let expected = engine_picture(&document, "loop", MID_SHINE, &[]);
    assert_same_banner("poster", &expected, &browser.screenshot_stage().unwrap());
}

#[test]
fn a_click_follows_its_link_with_javascript_off() {
    let export = export_with_local_link();
    let mut browser = open_in_container(&export, 375);
    seek(&mut browser, 2.0);
    for kind in ["mouseMoved", "mousePressed", "mouseReleased"] {
        mouse(&mut browser, kind, BUTTON.map(|at| at / 2.0));
    }
    wait_for_thanks(&mut browser);
}

#[test]
fn the_keyboard_follows_its_link_with_javascript_off() {
    let export = export_with_local_link();
    let mut browser = open_in_container(&export, 750);
    seek(&mut browser, 2.0);
    press_key(&mut browser, "Tab", 9);
    assert_eq!(browser.evaluate(FOCUSED).unwrap(), "立即抢购 Shop now");
    press_key(&mut browser, "Enter", 13);
    wait_for_thanks(&mut browser);
}

#[test]
fn it_is_the_same_on_all_five_targets() {
    let (document, mut options) = (with_fixed_price(), ExportOptions::default());
    let [plain, shining] = [0.0, MID_SHINE].map(|frame| title(&engine_picture(&document, "loop", frame, &[])));
    assert!(!Difference::between(&plain, &shining, GREY).is_match(), "a missing shine would go unnoticed");

    options.ruffle = Some(npm_file("@ruffle-rs/ruffle"));
    let mut verifier = Verifier::start(&document, "banner", &options).unwrap();
    for target in Target::FIVE {
        for (action, frames) in [("intro", [8.0, 20.0, 34.0]), ("loop", [0.0, MID_SHINE, 85.0])] {
            for frame in frames {
                let seen = verifier.compare(target, Some(action), frame).unwrap();
                assert_same_banner(&format!("{target} {action} {frame}"), &seen.expected, &seen.actual);
            }
        }
    }
}
