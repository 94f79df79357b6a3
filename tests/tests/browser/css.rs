//! The css target, in a browser.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use moorea_engine::unstable::Document;
use moorea_exporters::unstable::{Browser, file_url};
use moorea_exporters::{PictureFormat, Target};
use serde_json::json;

use crate::fixture::{LENGTH, showcase};
use crate::flat::*;
use crate::harness::*;

pub const MOVIE: &str = "document.querySelector('#stage > div')";

/// A page with nothing but the lines that the README says to paste, in the first export's folder.
pub fn bare_page(exports: &[&Export]) -> String {
    let paste = |(index, export): (usize, &&Export)| {
        let folder = file_url(&export.file(Target::Css, ""));
        let link = readme_block(export, Target::Css, "html").replace("href=\"", &format!("href=\"{folder}"));
        let movie = fs::read_to_string(export.file(Target::Css, "movie.html")).unwrap();
        format!("{link}<div id={} style='width:fit-content'>{movie}</div>", ["stage", "other"][index])
    };
    let page = exports[0].file(Target::Css, "bare.html");
    let body: String = exports.iter().enumerate().map(paste).collect();
    fs::write(&page, format!("<!doctype html><meta charset=utf-8>{body}")).unwrap();
    file_url(&page)
}

#[test]
fn css_shows_the_editors_picture() {
    check_in_browser(Case::own(), &options(&[Target::Css]), |export| export.page(Target::Css));
}

#[test]
fn real_rigs_show_in_css() {
    check_in_browser(Case::real(), &options(&[Target::Css]), |export| export.page(Target::Css));
}

#[test]
fn css_plays_from_disk_with_javascript_off() {
    let (document, mut options) = (gecko(), options(&[Target::Css]));
    options.actions = vec!["walk".into()];
    let export = Export::new(&document, &options);
    let mut browser = Browser::launch().unwrap();
    browser.call("Emulation.setScriptExecutionDisabled", json!({ "value": true })).unwrap();
    browser.open(&export.page(Target::Css)).unwrap();
    assert_eq!(browser.evaluate("typeof startDemo").unwrap(), "undefined");

    // It is stopped wherever it has got to in its second pass, which is between frames.
    let clock = format!("{MOVIE}.querySelector('b > i').getAnimations()[0]");
    browser.wait_for(&format!("{clock}.effect.getComputedTiming().currentIteration > 0")).unwrap();
    let seconds = stop_by_clock(&mut browser, &clock);
    let frame = seconds * document.fps() % f64::from(document.root().action_named("walk").unwrap().length);
    let expected = engine_picture(&document, "walk", frame, &[]);
    assert_same_picture("css played", &expected, &browser.screenshot_stage().unwrap());

    let folder = file_url(&export.file(Target::Css, ""));
    assert!(browser.requests().iter().all(|url| url.starts_with(&folder)), "{:?}", browser.requests());
}

#[test]
fn css_tweens_between_frames_but_not_across_a_jump() {
    let mut document = showcase();
    // It is pre-rendered, and so moves on whole frames only.
    let cloth = document.root_mut().layers.iter_mut().find(|layer| layer.name == "cloth").unwrap();
    Arc::make_mut(cloth).hidden = true;
    let export = Export::new(&document, &options(&[Target::Css]));
    let mut browser = export.open(Target::Css, "main");
    for frame in [4.99, 5.5, 5.99, 6.99, 11.99, 14.5, 17.99, 23.99] {
        browser.evaluate(&format!("demo.show('main', {frame})")).unwrap();
        let expected = engine_picture(&document, "main", frame, &[]);
        assert_same_picture(&format!("css between {frame}"), &expected, &browser.screenshot_stage().unwrap());
    }

    let export = Export::new(&gecko(), &options(&[Target::Css]));
    for frame in [1.25, 5.75, 11.25, 16.75, 21.25] {
        browser.open_frame(&export.page(Target::Css), "walk", frame).unwrap();
        let expected = engine_picture(&gecko(), "walk", frame, &[]);
        assert_same_picture(&format!("css walk {frame}"), &expected, &browser.screenshot_stage().unwrap());
    }
}

#[test]
fn a_class_plays_its_action_at_its_speed_as_often_as_it_says() {
    let document = timed_showcase();
    let export = Export::new(&document, &options(&[Target::Css]));
    let mut browser = Browser::launch().unwrap();
    browser.open(&bare_page(&[&export])).unwrap();
    let listen = readme_block(&export, Target::Css, "js");
    let script = format!(
        "new Promise((done) => {{
            const div = {MOVIE}, heard = new Set(), console = {{ log: (...event) => heard.add(JSON.stringify(event)) }};
            div.classList.replace('sample-main', 'sample-fast');
            {listen}
            div.onanimationend = ({{ target, elapsedTime }}) =>
                target === div && setTimeout(() => done([elapsedTime, [...heard]]));
        }})"
    );
    let outcome = browser.evaluate(&script).unwrap();
    let seconds = 2.0 * f64::from(LENGTH) / 3.0 / document.fps();
    assert!((outcome[0].as_f64().unwrap() - seconds).abs() < 1e-3, "{outcome}");
    for event in [r#"["start",null,{"of":"start"}]"#, r#"["step",null,{"of":"step"}]"#, r#"["end",null,{"of":"end"}]"#]
    {
        assert!(outcome[1].as_array().unwrap().contains(&json!(event)), "{outcome}");
    }
    let expected = engine_picture(&document, "fast", LENGTH.into(), &[]);
    assert_same_picture("css at rest", &expected, &browser.screenshot_stage().unwrap());
}

#[test]
fn two_css_exports_of_one_name_share_a_page_and_honour_reduced_motion() {
    let mut at_night = options(&[Target::Css]);
    (at_night.skins, at_night.picture_format) = (vec!["night".into()], PictureFormat::WebP);
    let exports = [Export::new(&gecko(), &options(&[Target::Css])), Export::new(&showcase(), &at_night)];
    let mut browser = Browser::launch().unwrap();
    let reduced = json!({ "features": [{ "name": "prefers-reduced-motion", "value": "reduce" }] });
    browser.call("Emulation.setEmulatedMedia", reduced).unwrap();
    browser.open(&bare_page(&[&exports[0], &exports[1]])).unwrap();
    let states = "[...new Set(document.getAnimations().map((each) => each.playState + each.currentTime))]";
    assert_eq!(browser.evaluate(states).unwrap(), json!(["paused0"]));
    assert_same_picture("css first", &engine_picture(&gecko(), "idle", 0.0, &[]), &browser.screenshot_stage().unwrap());
    browser.evaluate("stage.id = ''; other.id = 'stage'").unwrap();
    let expected = engine_picture(&showcase(), "main", 0.0, &["night"]);
    assert_same_picture("css second", &expected, &browser.screenshot_stage().unwrap());
}

#[test]
fn css_plays_on_the_compositor() {
    let export = Export::new(&gecko(), &options(&[Target::Css]));
    let mut browser = Browser::launch().unwrap();
    browser.call("Performance.enable", json!({})).unwrap();
    browser.open(&bare_page(&[&export])).unwrap();
    browser.wait_for("document.getAnimations().every((each) => each.currentTime > 100)").unwrap();
    let mut recalculations = || {
        let metrics = browser.call("Performance.getMetrics", json!({})).unwrap();
        let count = metrics["metrics"].as_array().unwrap().iter().find(|metric| metric["name"] == "RecalcStyleCount");
        count.unwrap()["value"].as_f64().unwrap()
    };
    let before = recalculations();
    std::thread::sleep(Duration::from_secs(1));
    let count = recalculations() - before;
    assert!(count <= 5.0, "styles were recalculated {count} times in a second");
}

#[test]
fn only_a_mesh_that_folds_is_pre_rendered_in_css() {
    let mut options = options(&[Target::Css]);
    assert_eq!(prerendered(&Export::new(&showcase(), &options)), ["cloth"]);
    options.actions = vec!["once".into()];
    assert_eq!(prerendered(&Export::new(&showcase(), &options)), [""; 0]);
}

#[test]
fn hostile_names_stay_text_in_css() {
    let export = Export::new(&hostile_showcase(), &options(&[Target::Css]));
    let mut browser = export.open(Target::Css, HOSTILE_NAMES[0]);
    browser.evaluate("demo.onEvent((event) => window.heard = event)").unwrap();
    for name in HOSTILE_NAMES {
        browser.evaluate(&format!("window.heard = null; demo.play({}, 0)", json!(name))).unwrap();
        browser.wait_for("heard").unwrap();
        // HTML has no way to write a NUL.
        assert_eq!(
            browser.evaluate("heard").unwrap(),
            json!({ "name": name.replace('\0', "\u{fffd}"), "data": [name] })
        );
    }
    assert_eq!(browser.evaluate("document.images.length").unwrap(), 0);
}

#[test]
fn an_empty_project_opens_in_css() {
    let export = Export::new(&Document::default(), &options(&[Target::Css]));
    let picture = export.open(Target::Css, "").screenshot_stage().unwrap();
    assert!(picture.dimensions() == (550, 400) && picture.pixels().all(|pixel| pixel.0[..3] == GREY));
}

#[test]
fn starting_twice_in_a_row_throws_nothing() {
    let mut options = options(&[Target::Css]);
    options.actions = vec!["walk".into()];
    let export = Export::new(&gecko(), &options);
    let mut browser = export.open(Target::Css, "walk");
    let script = "demo.play('walk', 0); const shown = demo.show('walk', 3); demo.play('walk', 0);
        shown.then(() => new Promise((done) => setTimeout(done, 100)))";
    browser.evaluate(script).unwrap();
    assert_eq!(browser.errors(), [""; 0]);
}
