//! In Ruffle, with real input.

use std::fs;
use std::time::{Duration, Instant};

use moorea_exporters::Target;
use moorea_exporters::unstable::{Browser, Difference, Progress};

use super::*;
use crate::flash::{play_until, serve};
use crate::flat::{check_in_browser, prerendered};
use crate::harness::*;

/// Inside the box of its ellipse on the loop's middle frame.
const BESIDE_BUTTON: [u32; 2] = [300, 159];

fn flash_notes(project: &Value) -> Vec<String> {
    let package = prepare(&open(project), |_| {}).package(Target::Flash, &Progress::default()).unwrap();
    package.notes.iter().map(ToString::to_string).collect()
}

#[test]
fn masks_show_in_flash() {
    check_in_browser(vec![case()], &options(&[Target::Flash]), serve);
}

#[test]
fn only_masks_that_no_outline_stands_for_are_prerendered_in_flash() {
    let rendered = |change: fn(&mut Value)| {
        let mut project = shop_json();
        change(&mut project);
        let mut options = options(&[Target::Flash]);
        options.actions = vec!["ping".into()];
        prerendered(&Export::new(&open(&project), &options)).join(" ")
    };
    assert_eq!(rendered(|_| {}), "cloud");
    assert_eq!(rendered(|it| it["layers"][1]["setup"]["alpha"] = 50.into()), "cloud", "one layer can take the alpha");
    let with_badge = "cloud badge/ground badge/gold";
    assert_eq!(rendered(|it| it["layers"][2]["setup"]["alpha"] = 50.into()), with_badge);
    assert_eq!(rendered(|it| it["layers"][2]["setup"]["scaleX"] = 5.into()), with_badge);
    assert_eq!(rendered(|it| it["texture"]["disc"]["art"]["fill"] = "#ffffff80".into()), with_badge);
}

#[test]
fn the_flash_report_names_live_text_and_states_that_it_cannot_follow() {
    let mut project = shop_json();
    let notes = flash_notes(&project);
    assert_eq!(notes[1..], ["the format has no live text, so these keep the designer's words: \"title\""]);

    project["texture"]["face"]["art"]["fill"] = "#d0303080".into();
    project["layers"][10]["inherit"] = json!({ "rotation": false });
    let notes = flash_notes(&project);
    for words in
        ["mask \"face\" is pre-rendered, so the button state \"hover\"", "layer \"glow\" follows only its parent"]
    {
        assert!(notes.iter().any(|note| note.contains(words)), "{words}: {notes:#?}");
    }
}

#[test]
fn the_flash_report_names_a_mask_that_only_a_state_reveals() {
    let notes = |image: &str, setup: Value, hover: Value| {
        let mut project = shop_json();
        let frames = [json!({ "action": "hover", "at": 0, "image": image, "elem": hover })];
        project["layers"][4] = json!({ "id": 5, "name": "haze", "image": image, "setup": setup, "frames": frames });
        flash_notes(&project).into_iter().filter(|note| note.contains("mask \"haze\"")).collect::<String>()
    };
    let there = json!({ "x": 290, "y": 40, "alpha": 100 });
    for alpha in [0, 50] {
        let note = notes("disc", json!({ "x": 290, "y": 40, "alpha": alpha }), there.clone());
        assert!(note.starts_with("the button state \"hover\" cannot fade"), "{alpha}: {note}");
    }
    assert!(notes("haze", json!({ "x": 0 }), there.clone()).contains("is pre-rendered, so the button state"));
    assert_eq!(notes("disc", json!({ "x": 0 }), there), "");
}

/// A browser that is paused on the loop's middle frame, and keeps its messages in `heard`.
fn visit(export: &Export) -> Browser {
    let mut browser = Browser::launch().unwrap();
    browser.open_frame(&serve(export), "loop", 6.0).unwrap();
    let listen = "var heard = []; addEventListener('moorea', ({ detail }) => {
        heard.push(detail);
        if (detail.type === 'button') sessionStorage.button = JSON.stringify(detail);
    })";
    browser.evaluate(listen).unwrap();
    browser
}

fn press_key(browser: &mut Browser, key: &str, code: u32) {
    for kind in ["keyDown", "keyUp"] {
        let event = json!({ "type": kind, "key": key, "code": key, "windowsVirtualKeyCode": code });
        browser.call("Input.dispatchKeyEvent", event).unwrap();
    }
}

fn assert_follows_the_link(browser: &mut Browser) {
    // The page may be replaced in the middle of a question.
    let arrived = "document.title === 'Thanks'";
    browser.wait_for(arrived).or_else(|_| browser.wait_for(arrived)).unwrap();
    let found = browser.evaluate("[location.pathname + location.search, JSON.parse(sessionStorage.button)]").unwrap();
    assert_eq!(found, json!([format!("/{LINK}"), { "type": "button", "layer": "buy", "label": LABEL, "link": LINK }]));
}

#[test]
fn a_flash_button_shows_its_states_and_follows_its_link() {
    let (document, mut options) = (shop(), options(&[Target::Flash]));
    options.actions = ["intro", "loop", "outro"].map(String::from).into();
    let export = Export::new(&document, &options);
    fs::write(export.file(Target::Flash, "thanks.html"), "<title>Thanks</title>").unwrap();
    let browser = &mut visit(&export);
    let (plain, hovered) = (engine_picture(&document, "loop", 6.0, &[]), state_picture(&document, false, 6.0));
    let pressed = state_picture(&document, true, 6.0);
    assert!([&hovered, &pressed].iter().all(|state| !Difference::between(&plain, state, GREY).is_match()));

    mouse(browser, "mouseMoved", ON_BUTTON);
    assert_comes_to_show(browser, "flash hover", &hovered);
    let cursor = "demo.player.shadowRoot.querySelector('canvas').style.cursor";
    assert_eq!(browser.evaluate(cursor).unwrap(), "pointer");
    mouse(browser, "mousePressed", ON_BUTTON);
    assert_comes_to_show(browser, "flash pressed", &pressed);
    mouse(browser, "mouseMoved", BESIDE_BUTTON);
    mouse(browser, "mouseReleased", BESIDE_BUTTON);
    assert_comes_to_show(browser, "flash left", &plain);
    assert_eq!(browser.evaluate("heard").unwrap(), json!([]));

    // The state outlasts the jump back, and follows the button's parent while the rest plays on.
    mouse(browser, "mouseMoved", ON_BUTTON);
    play_until(browser, "loop", "loop");
    browser.wait_for("demo.frame() > 0 && demo.frame() < 4 && (demo.player.mooreaStop(), true)").unwrap();
    let frame = browser.evaluate("demo.frame()").unwrap().as_f64().unwrap();
    assert_comes_to_show(browser, "flash hover in play", &state_picture(&document, false, frame));

    // The hit area goes from under the pointer.
    play_until(browser, "outro", "complete");
    assert_comes_to_show(browser, "flash button gone", &engine_picture(&document, "outro", 3.0, &[]));

    browser.evaluate("demo.show('loop', 6)").unwrap();
    assert_comes_to_show(browser, "flash hover again", &hovered);
    mouse(browser, "mousePressed", ON_BUTTON);
    mouse(browser, "mouseReleased", ON_BUTTON);
    assert_follows_the_link(browser);
}

#[test]
fn a_flash_button_in_a_masked_symbol_shows_its_state_through_the_mask() {
    let mut project = shop_json();
    let layers = project["layers"].as_array_mut().unwrap().split_off(6);
    project["symbols"]["offer"] = json!({ "fps": 24, "actions": project["actions"], "layers": layers });
    project["layers"].as_array_mut().unwrap().extend([
        json!({ "id": 30, "name": "porthole", "image": "disc", "setup": { "x": 220, "y": 135, "scaleX": 1.5 } }),
        json!({ "id": 31, "name": "offer", "image": "it", "mask": 30, "setup": { "y": 6 },
                "displays": { "it": { "type": "symbol", "symbol": "offer", "action": "loop" } } }),
    ]);
    let (document, mut options) = (open(&project), options(&[Target::Flash]));
    options.actions = vec!["loop".into()];
    let export = Export::new(&document, &options);
    assert_eq!(prerendered(&export), ["cloud"]);
    let browser = &mut visit(&export);
    mouse(browser, "mouseMoved", ON_BUTTON);
    assert_comes_to_show(browser, "flash hover in a symbol", &state_picture(&document, false, 6.0));
    mouse(browser, "mouseMoved", [5, 5]);
    assert_comes_to_show(browser, "flash left in a symbol", &engine_picture(&document, "loop", 6.0, &[]));
}

#[test]
fn a_flash_state_loops_and_shows_through_a_mask_that_is_blank_at_times() {
    let mut project = shop_json();
    project["actions"]["hover"] = json!({ "length": 24 });
    let blink =
        [(0, 100), (12, 0)].map(|(at, alpha)| json!({ "action": "hover", "at": at, "elem": { "alpha": alpha } }));
    (project["layers"][10]["frames"], project["layers"][10]["mask"]) = (json!(blink), 30.into());
    project["layers"][9]["frames"] = json!([]);
    project["layers"].as_array_mut().unwrap().push(json!({ "id": 30, "name": "porthole", "image": "disc",
        "setup": { "x": 220, "y": 135, "scaleX": 1.5 }, "frames": [{ "action": "loop", "at": 9, "image": null }] }));
    let (document, mut options) = (open(&project), options(&[Target::Flash]));
    options.actions = vec!["loop".into()];
    let (dark, lit) = (engine_picture(&document, "loop", 6.0, &[]), state_picture(&document, false, 6.0));
    assert!(!Difference::between(&dark, &lit, GREY).is_match());
    let export = Export::new(&document, &options);
    let browser = &mut visit(&export);
    mouse(browser, "mouseMoved", ON_BUTTON);
    for (label, expected) in [("lit", &lit), ("dark", &dark), ("lit again", &lit)] {
        assert_comes_to_show(browser, &format!("flash looping state {label}"), expected);
    }
}

#[test]
fn a_flash_button_works_from_the_keyboard() {
    let export = Export::new(&shop(), &options(&[Target::Flash]));
    fs::write(export.file(Target::Flash, "thanks.html"), "<title>Thanks</title>").unwrap();
    let browser = &mut visit(&export);
    browser.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })).unwrap();
    play_until(browser, "loop", "event");
    // The first reaches the player, and the second its button.
    press_key(browser, "Tab", 9);
    press_key(browser, "Tab", 9);
    browser.evaluate("heard = []").unwrap();
    browser.wait_for("heard.filter(({ type }) => type === 'loop').length > 1").unwrap();
    // This pixel is on the glow all through the loop.
    let hovered = state_picture(&shop(), false, 6.0);
    let (deadline, [x, y]) = (Instant::now() + Duration::from_secs(20), [185, 140]);
    assert_ne!(hovered[(x, y)], engine_picture(&shop(), "loop", 6.0, &[])[(x, y)]);
    while browser.screenshot_stage().unwrap()[(x, y)] != hovered[(x, y)] {
        assert!(Instant::now() < deadline, "the focus does not show the hover state");
    }
    press_key(browser, "Enter", 13);
    assert_follows_the_link(browser);
}

#[test]
fn flash_runs_an_action_into_a_loop_a_rest_or_a_cycle() {
    let document = shop();
    let browser = &mut visit(&Export::new(&document, &options(&[Target::Flash])));
    let mut hear = |action: &str, count: usize| {
        browser.evaluate(&format!("heard = []; demo.player.mooreaPlay('{action}')")).unwrap();
        browser.wait_for(&format!("heard.length >= {count}")).unwrap();
        let words = format!("heard.slice(0, {count}).map(({{ type, action }}) => action + ' ' + type).join(', ')");
        browser.evaluate(&words).unwrap()
    };
    assert_eq!(hear("intro", 4), "intro complete, loop event, loop loop, loop event");
    assert_eq!(hear("ping", 6), ["ping loop, ping complete, pong complete"; 2].join(", "));
    assert_eq!(hear("outro", 2), "outro complete, hover complete");
    assert_eq!(browser.evaluate("[demo.action(), demo.frame()]").unwrap(), json!(["hover", 4]));

    // Seeking to an end does not go on.
    browser.evaluate("heard = []; demo.show('intro', 6)").unwrap();
    assert_comes_to_show(browser, "flash end of the intro", &engine_picture(&document, "intro", 6.0, &[]));
    assert_eq!(browser.evaluate("[demo.action(), demo.frame(), heard]").unwrap(), json!(["intro", 6, []]));
}
