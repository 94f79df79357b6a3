//! Packages that are one HTML file.

use std::fs;
use std::sync::Arc;

use image::{Rgb, RgbImage};
use moorea_engine::Project;
use moorea_engine::unstable::Document;
use moorea_exporters::unstable::{Browser, Progress, export_document, file_url};
use moorea_exporters::{ExportOptions, Target};
use serde_json::json;

use crate::fixture::showcase;
use crate::harness::*;

fn single(targets: &[Target]) -> ExportOptions {
    let mut options = options(targets);
    options.single_file = true;
    options
}

#[track_caller]
fn assert_moves(browser: &mut Browser) {
    let first = browser.screenshot_stage().unwrap();
    assert!((0..100).any(|_| browser.screenshot_stage().unwrap() != first), "it stands still");
}

#[test]
fn a_runtimes_single_file_plays_shows_any_frame_and_makes_no_request() {
    let (document, targets) = (showcase(), [Target::Dom, Target::Canvas, Target::WebGl, Target::Auto]);
    let mut options = single(&targets);
    options.palette = true;
    let (export, mut browser) = (Export::new(&document, &options), Browser::launch().unwrap());
    let expected = engine_picture(&document, "once", 7.0, &["night"]);
    for target in targets {
        browser.open_frame(&format!("{}?skin=night", export.page(target)), "once", 7.0).unwrap();
        assert_same_picture(&format!("single {target}"), &expected, &browser.screenshot_stage().unwrap());
        assert_eq!((browser.requests().len(), browser.errors()), (1, &[][..]), "{:?}", browser.requests());
    }
    browser.open(&export.page(Target::Auto)).unwrap();
    browser.wait_for("document.querySelector('#stage[data-ready]')").unwrap();
    assert_moves(&mut browser);
    assert_eq!(browser.evaluate("[document.body.innerText, typeof Moorea]").unwrap(), json!(["", "undefined"]));
}

#[test]
fn the_css_single_file_has_no_script_and_plays_with_javascript_off() {
    let document = showcase();
    let export = Export::new(&document, &single(&[Target::Css]));
    assert!(!fs::read_to_string(export.file(Target::Css, "index.html")).unwrap().contains("<script"));
    let mut browser = Browser::launch().unwrap();
    browser.call("Emulation.setScriptExecutionDisabled", json!({ "value": true })).unwrap();
    browser.open(&export.page(Target::Css)).unwrap();
    assert_moves(&mut browser);
    assert_eq!(browser.requests().len(), 1, "{:?}", browser.requests());

    let milliseconds = 5.001 * 1000.0 / document.fps();
    let hold = format!("for (const it of document.getAnimations()) {{ it.pause(); it.currentTime = {milliseconds}; }}");
    browser.evaluate(&hold).unwrap();
    let expected = engine_picture(&document, "main", 5.0, &[]);
    assert_same_picture("single css", &expected, &browser.screenshot_stage().unwrap());
}

#[test]
fn a_picture_that_many_css_rules_name_is_written_once() {
    let folder = tempfile::tempdir().unwrap();
    // Each is wider than an atlas page, and so gets one of its own.
    for (name, colour) in [("red", [255, 0, 0]), ("blue", [0, 0, 255])] {
        RgbImage::from_pixel(2100, 8, Rgb(colour)).save(folder.path().join(format!("{name}.png"))).unwrap();
    }
    let layer = |id: u32| {
        let image = ["red", "blue"][id as usize % 2];
        json!({ "id": id, "name": format!("{id}"), "image": image, "setup": { "y": 12 * id } })
    };
    let project = json!({ "version": 2, "stage": { "width": 80, "height": 60, "fps": 24 },
        "texture": { "red": { "file": "red.png" }, "blue": { "file": "blue.png" } },
        "actions": { "still": { "length": 1 } }, "layers": ([1, 2, 3, 4].map(layer)) });
    fs::write(folder.path().join("it.json"), project.to_string()).unwrap();
    let project = Project::open(folder.path().join("it.json")).unwrap();

    let export = Export::new(project.document(), &single(&[Target::Css]));
    let page = fs::read_to_string(export.file(Target::Css, "index.html")).unwrap();
    assert_eq!(page.matches("data:image/png").count(), 2);
    let mut browser = Browser::launch().unwrap();
    browser.open(&export.page(Target::Css)).unwrap();
    let expected = engine_picture(project.document(), "still", 0.0, &[]);
    assert_same_picture("single css of two pages", &expected, &browser.screenshot_stage().unwrap());
}

/// The showcase, with `text` as the name of its first action and of every layer.
fn named(text: &str) -> Document {
    let mut document = showcase();
    Arc::make_mut(&mut document.root_mut().actions[0]).name = text.into();
    document.root_mut().layers.iter_mut().for_each(|layer| Arc::make_mut(layer).name = text.into());
    document
}

#[test]
fn files_pasted_into_one_page_all_play_and_users_text_stays_text() {
    let text = "<!--<script></SCRIPT></style></title><img src=x>走路";
    let (folder, targets) = (tempfile::tempdir().unwrap(), [Target::Canvas, Target::Css, Target::Dom]);
    export_document(&named(text), text, &single(&targets), folder.path(), &Progress::default()).unwrap();
    let files = targets.map(|target| fs::read_to_string(folder.path().join(target.name()).join("index.html")).unwrap());
    fs::write(folder.path().join("host.html"), files.concat() + "<p>The end</p>").unwrap();

    let mut browser = Browser::launch().unwrap();
    browser.open(&format!("{}?action=edit", file_url(&folder.path().join("host.html")))).unwrap();
    browser.wait_for("document.querySelectorAll('[data-ready]').length === 2").unwrap();
    let seen = "[document.title, document.body.innerText.trim(), document.images.length, document.scripts.length,
        [...document.querySelectorAll('#stage')].map((it) => it.children.length), document.getAnimations().length > 0]";
    assert_eq!(browser.evaluate(seen).unwrap(), json!([text, "The end", 0, 2, [1, 1, 1], true]));
    assert_eq!((browser.requests().len(), browser.errors()), (1, &[][..]), "{:?}", browser.requests());
}
