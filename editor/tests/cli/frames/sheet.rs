//! Sprite sheets: their data, and the manual's and README's samples in PixiJS and Phaser.

use std::collections::HashSet;

use image::{RgbaImage, imageops};
use moorea_exporters::unstable::Browser;
use serde_json::{Value, json};

use super::{Bench, MANUAL, assert_close, manual_command, samples, toy};

/// How a test works a sample. Each is JavaScript.
struct Engine {
    name: &'static str,
    /// Ends the sample, and defines `subject`, the sprite once there is one.
    exposing: &'static str,
    is_playing: &'static str,
    /// How many frames half a second advances it.
    half_second: &'static str,
    /// Shows `FRAME`, paused, and stops drawing.
    seek: &'static str,
}

/// In the order of the samples.
const ENGINES: [Engine; 2] = [
    Engine {
        name: "PixiJS",
        exposing: "Object.assign(window, { app, subject: () => sprite });",
        is_playing: "window.subject?.().currentFrame > 0",
        half_second: "app.stop(); subject().gotoAndPlay(0); subject().update({ deltaTime: 30.1 }); subject().currentFrame",
        seek: "subject().gotoAndStop(FRAME); app.render()",
    },
    Engine {
        name: "Phaser",
        exposing: "Object.assign(window, { game, subject: () => game.scene.scenes[0]?.children?.first });",
        is_playing: "window.subject?.()?.anims.currentFrame?.index > 1",
        half_second: "game.loop.sleep(); subject().anims.restart();
            for (let step = 0; step < 101; step++) subject().anims.update(0, 5);
            subject().anims.currentFrame.index - 1",
        seek: "subject().anims.pause(subject().anims.currentAnim.frames[FRAME]); game.step(0, 0)",
    },
];

/// Runs both samples in the package's folder. `shown` lists frames with what they should look like.
fn play(bench: &Bench, markdown: &str, half_second: u32, shown: &[(u32, RgbaImage)], background: [u8; 3]) {
    let imports = json!({ "imports": { "pixi.js": "/npm/pixi.js/dist/pixi.min.mjs", "phaser": "/npm/phaser/dist/phaser.esm.min.js" } });
    let (server, mut browser) = (bench.serve(), Browser::launch().unwrap());
    assert_eq!(samples(markdown, "js").len(), ENGINES.len());
    for (sample, Engine { name, exposing, is_playing, half_second: advance, seek }) in
        samples(markdown, "js").iter().zip(ENGINES)
    {
        let page = format!(
            "<!doctype html><body style='margin: 0'><script type=importmap>{imports}</script>\
             <script type=module>{sample}{exposing}</script>"
        );
        bench.write(&format!("game/sheet/{name}.html"), &page);
        browser.open(&format!("{}game/sheet/{name}.html", server.url())).unwrap();
        browser.wait_for(is_playing).unwrap();
        assert_eq!(browser.evaluate(advance).unwrap(), half_second, "{name}");
        browser.evaluate("document.querySelector('canvas').id = 'stage'").unwrap();
        for (frame, expected) in shown {
            browser.evaluate(&seek.replace("FRAME", &frame.to_string())).unwrap();
            assert_close(&format!("{name} at {frame}"), expected, &browser.screenshot_stage().unwrap(), background);
        }
        assert_eq!(browser.errors(), [""; 0], "{name}");
    }
}

fn readme(bench: &Bench) -> String {
    std::fs::read_to_string(bench.path("game/sheet/README.md")).unwrap()
}

#[test]
fn the_manuals_samples_play_the_gecko_in_pixi_and_phaser() {
    let bench = Bench::with_gecko();
    bench.run(manual_command("--to sheet"));
    assert_eq!(samples(MANUAL, "js"), samples(&readme(&bench), "js"));
    let render = |frame| (frame, bench.render(&format!("samples/gecko/gecko.json --action walk --frame {frame}")));
    play(&bench, MANUAL, 12, &[0, 7, 23].map(render), [0x17, 0x65, 0x7a]);
}

#[test]
fn an_action_that_spans_pages_plays_in_both_at_its_pivot_and_scale() {
    // Posts in two far corners make each frame too large to share a page. The ball moves by whole pixels.
    let mut project = toy();
    project["stage"] = json!({ "width": 1030, "height": 1030, "fps": 4, "origin": [40, 30], "background": "#808080" });
    project["actions"] = json!({ "roll": { "length": 3 }, "hop": { "length": 1 } });
    project["layers"][0]["frames"].as_array_mut().unwrap().truncate(2);
    let post = |id, x, y| json!({ "id": id, "name": "post", "image": "post", "setup": { "x": x, "y": y } });
    project["layers"].as_array_mut().unwrap().extend([post(3, -36, -20), post(4, 986, 990)]);
    let bench = Bench::new(&project);
    let warnings = bench.run("export toy.json --to sheet -o game --scale 2");
    assert_eq!(warnings, "warning: sheet: action \"roll\" spans 3 pages; load it as the README does\n");
    assert_eq!(bench.json("game/sheet/toy-4.json")["animations"], json!({ "hop": ["toy/hop_0000"] }));
    let render = |frame| (frame, bench.render(&format!("toy.json --frame {frame}")));
    play(&bench, &readme(&bench), 2, &[render(2)], [128; 3]);
}

fn numbers<const N: usize>(object: &Value, keys: [&str; N]) -> [u32; N] {
    keys.map(|key| object[key].as_u64().unwrap() as u32)
}

#[test]
fn frames_are_trimmed_shared_and_apart_and_rebuild_the_pictures_exactly() {
    let mut project = toy();
    project["stage"]["background"] = "#102030".into();
    project["actions"]["hop"]["events"] = json!([{ "at": 3, "name": "land", "data": 7 }]);
    let bench = Bench::new(&project);
    assert!(bench.run("export toy.json --to sheet -o out --pictures webp").ends_with("must fire these: \"land\"\n"));
    bench.run("export toy.json --to png -o out --background none");
    let (data, page) = (bench.json("out/sheet/toy.json"), bench.picture("out/sheet/toy.webp"));
    assert_eq!(numbers(&data["meta"]["size"], ["w", "h"]), [page.width(), page.height()]);
    let events = json!([{ "frame": 6, "name": "land", "layer": null, "data": 7 }]);
    assert_eq!(data["playback"]["hop"], json!({ "fps": 24.0, "plays": 3, "events": events }));

    let (mut places, mut cuts) = (HashSet::new(), HashSet::new());
    for action in ["roll", "hop", "still"] {
        let (names, pictures) = (data["animations"][action].as_array().unwrap(), bench.sequence("out", action));
        assert_eq!(names.len(), pictures.len());
        for (name, expected) in names.iter().zip(pictures) {
            let frame = &data["frames"][name.as_str().unwrap()];
            assert_eq!(frame["pivot"], json!({ "x": 40.0 / 81.0, "y": 30.0 / 61.0 }));
            let [x, y, width, height] = numbers(&frame["frame"], ["x", "y", "w", "h"]);
            let [left, top] = numbers(&frame["spriteSourceSize"], ["x", "y"]).map(i64::from);
            let [whole_width, whole_height] = numbers(&frame["sourceSize"], ["w", "h"]);
            // With its margin, which must be clear.
            let cut = imageops::crop_imm(&page, x - 1, y - 1, width + 2, height + 2).to_image();
            let mut rebuilt = RgbaImage::new(whole_width, whole_height);
            imageops::replace(&mut rebuilt, &cut, left - 1, top - 1);
            assert!(rebuilt == expected, "{name}");
            assert!((0..height).any(|row| cut[(1, row + 1)][3] > 0) && height == 40, "{name} is not trimmed tightly");
            places.insert((x, y));
            cuts.insert(cut);
        }
    }
    assert!(places.len() == cuts.len() && places.len() < 26, "{} places for {} pictures", places.len(), cuts.len());
}
