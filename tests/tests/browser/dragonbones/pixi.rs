//! The README's and the manual's code, run in Chromium with PixiJS and its DragonBones runtime.

use moorea_exporters::PictureFormat;
use moorea_exporters::unstable::{Browser, Difference, Progress, export_document};
use serde_json::json;

use super::*;
use crate::fixture::showcase;
use crate::flat::{gecko, readme_block};
use crate::harness::{GREY, assert_same_picture, engine_picture, npm_file, serve_files};

const MANUAL: &str = include_str!("../../../../docs/dragonbones-export.md");
/// Tighter than for other targets, so that one small part that is out of step shows.
const MOST_MEAN_LEVELS: f64 = 0.5;

/// The test steps the runtime's clock itself.
const PAGE: &str = r#"<!doctype html><meta charset="utf-8"><body style="margin:0;background:#808080">
<script type="importmap">{"imports":{
  "pixi.js":"/npm/pixi.js/dist/pixi.min.mjs", "pixi-dragonbones-runtime":"/npm/pixi-dragonbones-runtime/lib/index.mjs"
}}</script>
<script type="module">import { PixiFactory } from "pixi-dragonbones-runtime"; PixiFactory.useSharedTicker = false;</script>
<script type="module" src="game.js"></script>"#;

const CONTROLS: &str = r#"
app.canvas.id = "stage";
app.stop();
const run = (frames) => {
  for (let frame = 0; frame < frames; frame++) PixiFactory.advanceTime(1 / 24 + 1e-9);
  app.render();
  return new Promise((done) => requestAnimationFrame(() => done()));
};
const show = (action, frame) => { hero.animation.play(action); PixiFactory.advanceTime(1e-9); return run(frame); };
Object.assign(window, { app, hero, run, show });
"#;

fn blocks(language: &str) -> Vec<&'static str> {
    MANUAL.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split_once("```").unwrap().0).collect()
}

fn open_game(browser: &mut Browser, folder: &Path, script: &str) {
    fs::write(folder.join("index.html"), PAGE).unwrap();
    fs::write(folder.join("game.js"), format!("{script}{CONTROLS}")).unwrap();
    let folder = folder.to_owned();
    let address = serve_files(move |path| path.strip_prefix("npm/").map_or_else(|| folder.join(path), npm_file));
    browser.open(&format!("{}/index.html", address.trim_end_matches('/'))).unwrap();
    browser.wait_for("window.show").unwrap();
}

/// A browser that runs the code of a package's README.
pub fn open_in_pixi(export: &Export) -> Browser {
    let mut browser = Browser::launch().unwrap();
    open_game(&mut browser, &export.file(TARGET, ""), &readme_block(export, TARGET, "js"));
    browser
}

fn assert_shows(browser: &mut Browser, document: &Document, (action, frame): (&str, u32), skins: &[&str]) {
    browser.evaluate(&format!("show({action:?}, {frame})")).unwrap();
    let expected = engine_picture(document, action, frame.into(), skins);
    let (label, actual) = (format!("dragonbones {action} {frame}"), browser.screenshot_stage().unwrap());
    assert_same_picture(&label, &expected, &actual);
    assert!(Difference::between(&expected, &actual, GREY).mean_levels < MOST_MEAN_LEVELS, "{label}");
}

#[test]
fn dragonbones_in_pixi_draws_the_editors_picture_and_runs_the_manual() {
    let (mut browser, mut document) = (Browser::launch().unwrap(), gecko());
    document.stage.origin = [7, -3];
    let mut webp = options(&[TARGET]);
    webp.picture_format = PictureFormat::WebP;
    let export = Export::new(&document, &webp);
    open_game(&mut browser, &export.file(TARGET, ""), &readme_block(&export, TARGET, "js"));
    for moment in [("idle", 0), ("walk", 7), ("jump", 13), ("wave", 14)] {
        assert_shows(&mut browser, &document, moment, &[]);
    }

    // Trimmed and scaled images, blend modes, tint, deforms, draw order and a nested armature. Each frame
    // plays the action again from the middle of the last time.
    let (document, export) = (showcase(), super::export(&showcase()));
    open_game(&mut browser, &export.file(TARGET, ""), &readme_block(&export, TARGET, "js"));
    for frame in [0, 13, 21] {
        assert_shows(&mut browser, &document, ("main", frame), &[]);
    }

    // The manual's command is run by the command line's tests.
    let (folder, document) = (tempfile::tempdir().unwrap(), gecko());
    let progress = Progress::default();
    export_document(&document, "gecko", &options(&[TARGET]), folder.path(), &progress).unwrap();
    let listen = "window.heard = []; console.log = (...words) => heard.push(words);\n";
    open_game(&mut browser, &folder.path().join(TARGET.name()), &(listen.to_owned() + &blocks("js").concat()));
    let heard = browser.evaluate("heard.filter(([word]) => word === 'touched')").unwrap();
    assert_eq!(heard, json!([["touched", "touch"]]));
    let heard =
        browser.evaluate("heard.length = 0; show('walk', 13).then(() => show('wave', 14)).then(() => heard)").unwrap();
    let heard = heard.as_array().unwrap();
    assert!(heard.contains(&json!(["step", "far foot", null])), "{heard:?}");
    assert_eq!(heard.last().unwrap(), &json!(["hello", null, { "say": "Ia ora na" }]));
    assert_shows(&mut browser, &document, ("walk", 5), &["beach"]);
    assert_eq!(browser.errors(), [""; 0]);
}
