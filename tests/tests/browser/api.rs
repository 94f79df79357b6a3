//! The runtime's API. The cases are in `api.js`, and run against the minified script of a package.

use moorea_exporters::Target;
use moorea_exporters::unstable::{Browser, file_url};
use serde_json::{Value, json};

use crate::fixture::showcase;
use crate::harness::*;

#[test]
fn the_api_does_what_its_types_say() {
    let export = Export::new(&showcase(), &options(&[Target::Auto]));
    let mut browser = export.open(Target::Auto, "main");
    let outcome = browser.evaluate(&format!("{}\nrunCases()", include_str!("api.js"))).unwrap();
    let outcomes = outcome.as_object().unwrap();
    let failures: Vec<_> = outcomes.iter().filter(|(_, outcome)| *outcome != "ok").collect();
    assert!(!outcomes.is_empty() && failures.is_empty(), "{failures:#?}");
}

fn click(browser: &mut Browser, x: f64, y: f64) -> Value {
    for kind in ["mousePressed", "mouseReleased"] {
        let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
        browser.call("Input.dispatchMouseEvent", event).unwrap();
    }
    browser.evaluate("heard.splice(0)").unwrap()
}

#[test]
fn a_real_click_reaches_layers_and_hit_areas_on_a_scaled_stage() {
    let export = Export::new(&showcase(), &options(&RUNTIME_TARGETS));
    let mut browser = Browser::launch().unwrap();
    for target in RUNTIME_TARGETS {
        browser.open_frame(&export.page(target), "main", 0.0).unwrap();
        let script = "document.body.innerHTML = '<div style=\"width: 1000px; height: 600px\"></div>';
            const stage = new demo.runtime.Stage(document.body.firstChild, { fit: 'contain', autoTick: false });
            const player = stage.add(demo.player.movie);
            stage.tick(0);
            window.heard = [];
            for (const type of ['pointerdown', 'click']) player.on(type, (e) => heard.push([type, e.layer, e.x, e.y]));";
        browser.evaluate(script).unwrap();
        // Twice the size, and centred: 100 pixels in from the left.
        assert_eq!(
            click(&mut browser, 840.0, 40.0),
            json!([["pointerdown", "button", 370, 20], ["click", "button", 370, 20]])
        );
        assert_eq!(click(&mut browser, 230.0, 120.0)[1], json!(["click", "shoulder", 65, 60]));
        assert_eq!(click(&mut browser, 110.0, 10.0), json!([]));
    }
}

#[test]
fn the_manuals_examples_run() {
    let manual = include_str!("../../../docs/runtime.md");
    let blocks = |language: &str| {
        let opening = format!("```{language}\n");
        manual.split(&opening).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let export = Export::new(&showcase(), &options(&[Target::Auto]));
    let page = export.file(Target::Auto, "manual.html");
    std::fs::write(&page, format!("<!doctype html>{}", blocks("html")[0].replace("robot", "sample"))).unwrap();
    let mut browser = Browser::launch().unwrap();
    browser.open(&file_url(&page)).unwrap();
    browser.wait_for("document.querySelector('#stage canvas')?.width > 400").unwrap();

    browser.open_frame(&export.page(Target::Auto), "main", 0.0).unwrap();
    browser.evaluate(&format!("const {{ player }} = demo, {{ movie }} = player;\n{}", blocks("js").concat())).unwrap();
    browser.wait_for("context.getImageData(0, 0, 400, 300).data.some(Boolean)").unwrap();
}

#[test]
fn a_symbols_events_follow_the_skin_that_shows_it() {
    let weapon =
        |sound: &str| serde_json::json!({"actions": {"use": {"length": 10, "events": [{"at": 2, "name": sound}]}}});
    let skin = |with: Option<&str>| serde_json::json!({"swaps": [{"layer": 1, "image": "sword", "with": with}]});
    let displays =
        serde_json::json!({"sword": {"type": "symbol", "symbol": "sword"}, "gun": {"type": "symbol", "symbol": "gun"}});
    let file = serde_json::json!({
        "version": 2,
        "stage": {"width": 9, "height": 9, "fps": 10},
        "actions": {"go": {"length": 10, "events": [{"at": 1, "name": "shout"}]}},
        "layers": [{"id": 1, "image": "sword", "displays": displays}],
        "symbols": {"sword": weapon("swish"), "gun": weapon("bang")},
        "skins": {"armed": skin(Some("gun")), "bare": skin(None)},
    });
    let project = moorea_engine::Project::from_files("a.json", &[("a.json", file.to_string().as_bytes())]).unwrap();
    let export = Export::new(project.document(), &options(&[Target::Canvas]));
    let script = "[[], ['armed'], ['bare']].map((skins) => {
        const heard = [];
        demo.player.off('event').on('event', ({ name }) => heard.push(name)).setSkins(skins).play('go');
        demo.stage.tick(0.5);
        return heard.join();
    })";
    let heard = export.open(Target::Canvas, "go").evaluate(script).unwrap();
    assert_eq!(heard, serde_json::json!(["shout,swish", "shout,bang", "shout"]));
}
