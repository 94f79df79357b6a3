//! The flash target, in Ruffle.

use std::fs;
use std::sync::Arc;

use glam::dvec2;
use image::{Rgba, RgbaImage};
use moorea_engine::unstable::{Action, Document, Layer, Picture, Shown, Texture};
use moorea_exporters::Target;
use moorea_exporters::unstable::{Browser, Progress};
use serde_json::{Value, json};

use crate::fixture::{LENGTH, showcase};
use crate::flat::*;
use crate::harness::*;

const RUFFLE: &str = "@ruffle-rs/ruffle";

/// The address of the package's page. Where the package has no Ruffle, the one from npm stands in.
pub fn serve(export: &Export) -> String {
    let folder = export.file(Target::Flash, "");
    let locate = move |path: &str| match path.strip_prefix("ruffle/").filter(|_| !folder.join("ruffle").exists()) {
        Some(name) => npm_file(RUFFLE).join(name),
        None => folder.join(path),
    };
    serve_files(locate) + "index.html"
}

#[test]
fn flash_shows_the_editors_picture() {
    check_in_browser(Case::own(), &options(&[Target::Flash]), serve);
}

#[test]
fn real_rigs_show_in_flash() {
    check_in_browser(Case::real(), &options(&[Target::Flash]), serve);
}

/// A browser that is paused in a package, and keeps its messages in `heard`.
fn listen(export: &Export) -> Browser {
    let mut browser = Browser::launch().unwrap();
    browser.open_frame(&serve(export), "main", 3.0).unwrap();
    browser.evaluate("var heard = []; addEventListener('moorea', ({ detail }) => heard.push(detail))").unwrap();
    browser
}

/// Plays an action until a message of a type comes, and gives the names of the events and the other types.
pub fn play_until(browser: &mut Browser, action: &str, kind: &str) -> Value {
    let play = format!("heard = []; demo.player.mooreaPlay({})", json!(action));
    assert_eq!(browser.evaluate(&play).unwrap(), true);
    let last = format!("heard.findIndex(({{ type }}) => type === '{kind}')");
    browser.wait_for(&format!("{last} >= 0")).unwrap();
    browser.evaluate(&format!("heard.slice(0, {last} + 1).map(({{ type, name }}) => name ?? type)")).unwrap()
}

fn wait_a_while(browser: &mut Browser) {
    browser.evaluate("new Promise((done) => setTimeout(() => requestAnimationFrame(done), 300))").unwrap();
}

#[test]
fn the_flash_bridge_plays_stops_seeks_and_reports_events() {
    let document = timed_showcase();
    let export = Export::new(&document, &options(&[Target::Flash]));
    let browser = &mut listen(&export);

    assert_eq!(play_until(browser, "main", "loop"), json!(["start", "step", "rested", "end", "loop"]));
    let step = json!({ "type": "event", "action": "main", "name": "step", "frame": 10, "layer": null, "data": { "of": "step" } });
    assert_eq!(browser.evaluate("heard[1]").unwrap(), step);
    browser.wait_for("demo.frame() > 4").unwrap();
    let frame = browser.evaluate("demo.player.mooreaStop(); demo.frame()").unwrap();
    wait_a_while(browser);
    assert_eq!(browser.evaluate("demo.frame()").unwrap(), frame);
    let expected = engine_picture(&document, "main", frame.as_f64().unwrap(), &[]);
    assert_same_picture("flash stopped", &expected, &browser.screenshot_stage().unwrap());

    // Seeking fires nothing and starts nothing, even on a frame with an event or past the end.
    browser.evaluate("heard = []").unwrap();
    for (asked, shown) in [(10, 10), (999, LENGTH), (0, 0)] {
        browser.evaluate(&format!("demo.show('main', {asked})")).unwrap();
        wait_a_while(browser);
        assert_eq!(browser.evaluate("[demo.frame(), heard]").unwrap(), json!([shown, []]));
    }
    assert_eq!(play_until(browser, "main", "event"), json!(["start"]));

    // A symbol keeps its own pace, so at this speed it does not get to its event.
    let pass = ["start", "step", "end"];
    assert_eq!(play_until(browser, "fast", "complete"), json!([&pass[..], &["loop"], &pass, &["complete"]].concat()));
    wait_a_while(browser);
    let expected = engine_picture(&document, "fast", LENGTH.into(), &[]);
    assert_same_picture("flash at rest", &expected, &browser.screenshot_stage().unwrap());
    assert_eq!(play_until(browser, "still", "complete"), json!(["start", "complete"]));
    assert_eq!(browser.evaluate("demo.player.mooreaPlay('fly')").unwrap(), false);
}

#[test]
fn flash_keeps_no_mesh_from_the_end_of_a_loop() {
    let document = timed_showcase();
    let browser = &mut listen(&Export::new(&document, &options(&[Target::Flash])));
    // A slow browser plays on past the first frame before it hears of the loop; it then waits for the next.
    let stop = "addEventListener('moorea', ({ detail }) => {
        if (detail.type === 'loop' && demo.frame() === 0) demo.player.mooreaStop(), self.isStopped = true;
    })";
    browser.evaluate(stop).unwrap();
    browser.evaluate("demo.player.mooreaPlay('main', 20)").unwrap();
    browser.wait_for("self.isStopped").unwrap();
    wait_a_while(browser);
    let expected = engine_picture(&document, "main", 0.0, &[]);
    assert_same_picture("flash looped", &expected, &browser.screenshot_stage().unwrap());
}

#[test]
fn hostile_names_stay_text_in_flash() {
    let browser = &mut listen(&Export::new(&hostile_showcase(), &options(&[Target::Flash])));
    for name in HOSTILE_NAMES {
        assert_eq!(play_until(browser, &name.replace('\0', "\u{fffd}"), "complete"), json!([name, "complete"]));
        let event = json!({ "type": "event", "action": name, "name": name, "frame": 1, "layer": name, "data": [name] });
        assert_eq!(browser.evaluate("heard[0]").unwrap(), event);
    }
}

#[test]
fn the_flash_readme_plays_in_the_ruffle_that_the_export_copied() {
    let mut options = options(&[Target::Flash]);
    options.ruffle = Some(npm_file(RUFFLE));
    let export = Export::new(&showcase(), &options);
    assert!(export.file(Target::Flash, "ruffle/LICENSE_MIT").exists());
    let page = readme_block(&export, Target::Flash, "html").replace("url:", "parameters: { mooreaId: 'a hero' }, url:");
    let listener = "<script>var heard = [];
        const readme = mooreaMessage; mooreaMessage = (...all) => (heard.push(all), readme(...all))</script>";
    fs::write(export.file(Target::Flash, "index.html"), page + listener).unwrap();
    let (mut browser, address) = (Browser::launch().unwrap(), serve(&export));
    browser.open(&address).unwrap();
    browser.wait_for("heard.some(([message]) => message.includes('loop'))").unwrap();
    assert_eq!(browser.evaluate("heard[0][1]").unwrap(), "a%20hero");
    let folder = address.trim_end_matches("index.html");
    assert!(browser.requests().iter().all(|url| url.starts_with(folder)), "{:?}", browser.requests());
}

#[test]
fn without_ruffle_the_page_and_the_export_say_so() {
    let export = Export::new(&Document::default(), &options(&[Target::Flash]));
    let empty_folder = export.file(Target::Flash, "ruffle");
    fs::create_dir(&empty_folder).unwrap();
    let mut browser = Browser::launch().unwrap();
    for address in [serve(&export), export.page(Target::Flash)] {
        let outcome = browser.open_frame(&address, "", 0.0).unwrap_err().to_string();
        assert!(outcome.contains("ruffle.rs/downloads"), "{outcome}");
    }
    let prepared = prepare(&Document::default(), |options| options.ruffle = Some(empty_folder));
    let error = prepared.package(Target::Flash, &Progress::default()).unwrap_err();
    assert!(error.to_string().ends_with("there is no ruffle.js in this folder"), "{error}");
}

#[test]
fn each_action_has_a_label_and_its_speeds_share_of_frames() {
    let package = prepare(&timed_showcase(), |_| {}).package(Target::Flash, &Progress::default()).unwrap();
    let buffer = swf::decompress_swf(&package.files["movie.swf"][..]).unwrap();
    let (mut labels, mut frame) = (Vec::new(), 1);
    for tag in swf::parse_swf(&buffer).unwrap().tags {
        match tag {
            swf::Tag::FrameLabel(label) => labels.push(format!("{} {frame}", label.label.to_string_lossy(swf::UTF_8))),
            swf::Tag::ShowFrame => frame += 1,
            _ => {}
        }
    }
    // `fast` has 8 frames to play and `slow` 30, and each of them 24 more to seek; every run ends in a spare one.
    assert_eq!(labels, ["main 3", "once 28", "fast 41", "slow 75", "still 131"]);
    assert_eq!((buffer.header.num_frames(), package.notes), (131, vec![]));
}

#[test]
fn passing_adobes_limits_is_reported_and_passing_the_formats_is_refused() {
    let package = |frames: u32| {
        let mut document = Document::default();
        let strip = Picture::from_pixels("strip.png", RgbaImage::from_pixel(9000, 2, Rgba([200; 4]))).unwrap();
        let mut layer = Layer::new(document.new_id(), "strip");
        layer.setup.image = Some(Shown::Texture(document.add_texture(Texture::whole("strip", Arc::new(strip)))));
        layer.setup.transform.position = dvec2(-4000.0, 10.0);
        let action = Action::new(document.new_id(), "long", frames);
        document.root_mut().layers.push(Arc::new(layer));
        document.root_mut().actions.push(Arc::new(action));
        prepare(&document, |_| {}).package(Target::Flash, &Progress::default())
    };
    let notes: Vec<_> = package(16_000).unwrap().notes.iter().map(ToString::to_string).collect();
    assert!(notes.len() == 2 && notes[0].contains("16003 frames") && notes[1].contains("9004 pixels"), "{notes:?}");
    assert_eq!(package(65_533).unwrap_err().to_string(), "the actions take 65536 frames, and a SWF file holds 65535");
}
