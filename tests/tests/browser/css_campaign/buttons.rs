//! Links and their states, by mouse and by keyboard.

use moorea_engine::DrawList;
use moorea_engine::unstable::{Pose, Rig};

use super::*;

pub const FOCUSED: &str = "document.activeElement.getAttribute('aria-label')";

pub fn mouse(browser: &mut Browser, kind: &str, [x, y]: [f64; 2]) {
    let corner = browser.evaluate(&format!("(({{ x, y }}) => [x, y])({MOVIE}.getBoundingClientRect())")).unwrap();
    let (x, y) = (x + corner[0].as_f64().unwrap(), y + corner[1].as_f64().unwrap());
    let button = if kind == "mouseMoved" { "none" } else { "left" };
    let event = json!({ "type": kind, "x": x, "y": y, "button": button, "clickCount": 1 });
    browser.call("Input.dispatchMouseEvent", event).unwrap();
}

pub fn press_key(browser: &mut Browser, key: &str, code: u32) {
    for kind in ["keyDown", "keyUp"] {
        browser
            .call("Input.dispatchKeyEvent", json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code }))
            .unwrap();
    }
}

pub fn wait_for_thanks(browser: &mut Browser) {
    // Asking a page that is being replaced fails.
    let has_arrived = (0..20).any(|_| browser.wait_for("document.title == 'Thanks'").is_ok());
    assert!(has_arrived);
    assert_eq!(browser.evaluate("location.search").unwrap(), "?from=banner&n=1");
}

/// The editor's picture of a state, at its end, over a frame of an action.
fn in_state(document: &Document, action: &str, frame: f64, is_pressed: bool) -> RgbaImage {
    let rig = Rig::new(document).unwrap();
    let (mut pose, mut list, button) = (Pose::new(&rig), DrawList::default(), rig.buttons().remove(0));
    let state = if is_pressed { button.pressed } else { button.hover }.unwrap();
    pose.set_with_state(&rig, Some(document.root().action_named(action).unwrap().id), frame, &state, 6.0);
    pose.draw(&rig, &mut list);
    render(document, &list)
}

fn wait_for_state(browser: &mut Browser) {
    let is_playing = "(each) => each.effect.target.className.includes('-state') && each.playState == 'running'";
    browser.wait_for(&format!("!document.getAnimations().some({is_playing})")).unwrap();
}

#[test]
fn a_state_plays_over_the_action_without_restarting_it() {
    let document = banner();
    let export = export(&document, |options| options.actions = vec!["intro".into(), "loop".into()]);
    let mut browser = without_script(&bare_page(&[&export]));
    for (frames, action, frame) in [(60.0, "loop", 30.0), (17.0, "intro", 17.0)] {
        seek(&mut browser, frames / 30.0);
        mouse(&mut browser, "mouseMoved", BUTTON);
        wait_for_state(&mut browser);
        assert_banner(&mut browser, &format!("hover {action}"), &in_state(&document, action, frame, false));
        mouse(&mut browser, "mousePressed", BUTTON);
        assert_banner(&mut browser, &format!("pressed {action}"), &in_state(&document, action, frame, true));
        mouse(&mut browser, "mouseReleased", [5.0, 5.0]);
        // Inside the hit area's box, and outside its ellipse.
        mouse(&mut browser, "mouseMoved", [BUTTON[0] - 66.0, BUTTON[1] - 26.0]);
        assert_banner(&mut browser, &format!("left {action}"), &engine_picture(&document, action, frame, &[]));
    }
}

#[test]
fn a_state_takes_over_from_animations_that_are_running() {
    let mut project = banner_json();
    layer(&mut project, "button")["frames"] = json!([]);
    layer(&mut project, "gleam")["hidden"] = true.into();
    layer(&mut project, "face")["setup"] = json!({ "rotation": 30 });
    project["layers"].as_array_mut().unwrap().retain(|layer| !layer["name"].as_str().unwrap().starts_with("spark"));
    project["actions"]["intro"] = json!({ "length": 0 });
    let document = open(&project);
    let export = export(&document, |options| options.actions = vec!["loop".into()]);
    let mut browser = without_script(&bare_page(&[&export]));
    browser.wait_for(&format!("{MOVIE}.getAnimations()[0].currentTime > 200")).unwrap();
    mouse(&mut browser, "mouseMoved", BUTTON);
    wait_for_state(&mut browser);
    let [expected, actual] = [in_state(&document, "loop", 0.0, false), browser.screenshot_stage().unwrap()]
        .map(|all| imageops::crop_imm(&all, 380, 100, 200, 90).to_image());
    assert_same_picture("css hover while playing", &expected, &actual);
}

#[test]
fn a_click_follows_the_link_with_javascript_off_at_any_size() {
    let export = export(&banner(), |options| options.fit = true);
    let mut browser = without_script(&export.page(Target::Css));
    let scale = browser.evaluate(&format!("{MOVIE}.offsetWidth")).unwrap().as_f64().unwrap() / SIZE[0];
    assert!(scale != 1.0);
    browser.wait_for(&format!("{MOVIE}.getAnimations().at(-1).currentTime > 1000")).unwrap();
    for kind in ["mouseMoved", "mousePressed", "mouseReleased"] {
        mouse(&mut browser, kind, BUTTON.map(|at| at * scale));
    }
    wait_for_thanks(&mut browser);
}

#[test]
fn the_keyboard_reaches_a_link_only_while_it_counts() {
    let document = banner();
    let export = export(&document, |_| ());
    let mut browser = without_script(&bare_page(&[&export]));
    seek(&mut browser, 0.2);
    press_key(&mut browser, "Tab", 9);
    assert_eq!(browser.evaluate(FOCUSED).unwrap(), json!(null));
    let link_there = "document.querySelector('a').checkVisibility({ visibilityProperty: true })";
    assert_eq!(browser.evaluate(link_there).unwrap(), false);

    browser.open(&bare_page(&[&export])).unwrap();
    seek(&mut browser, 1.0);
    press_key(&mut browser, "Tab", 9);
    assert_eq!(browser.evaluate(FOCUSED).unwrap(), LABEL);
    assert_eq!(browser.evaluate("getComputedStyle(document.activeElement).outlineStyle").unwrap(), "solid");
    browser.evaluate("document.activeElement.style.opacity = 0").unwrap();
    wait_for_state(&mut browser);
    assert_banner(&mut browser, "focused", &in_state(&document, "loop", 0.0, false));
    press_key(&mut browser, "Enter", 13);
    wait_for_thanks(&mut browser);
}

#[test]
fn a_button_answers_on_the_poster() {
    let document = banner();
    let export = export(&document, |_| ());
    let mut browser = without_script(&bare_page(&[&export]));
    prefer_reduced_motion(&mut browser);
    mouse(&mut browser, "mouseMoved", BUTTON);
    assert_banner(&mut browser, "hover on the poster", &in_state(&document, "loop", 0.0, false));
    ["mousePressed", "mouseReleased"].into_iter().for_each(|kind| mouse(&mut browser, kind, BUTTON));
    wait_for_thanks(&mut browser);
}

#[test]
fn the_front_button_takes_the_pointer_and_one_with_no_link_is_a_button() {
    let mut project = banner_json();
    let corner = json!({ "id": 99, "name": "close", "image": "area", "setup": { "x": BUTTON[0], "y": BUTTON[1] },
        "displays": { "area": { "type": "hit", "shape": "polygon", "points": [0, 0, 60, 0, 0, 25] } }, "button": { "label": "" } });
    project["layers"].as_array_mut().unwrap().insert(0, corner);
    let export = export(&open(&project), |_| ());
    let mut browser = without_script(&bare_page(&[&export]));
    seek(&mut browser, 1.0);
    for (x, y, wanted) in [(8.0, 5.0, json!(["BUTTON", "close"])), (40.0, 16.0, json!(["A", LABEL]))] {
        mouse(&mut browser, "mouseMoved", [BUTTON[0] + x, BUTTON[1] + y]);
        let hovered = "((it) => [it.tagName, it.ariaLabel])(document.querySelector('[data-button]:hover'))";
        assert_eq!(browser.evaluate(hovered).unwrap(), wanted);
    }
}

#[test]
fn a_state_in_a_placed_symbol_swaps_images_bends_a_mesh_and_brings_in_a_mask() {
    let mut project = banner_json();
    let hovered = |image: &str| json!({ "action": "hover", "at": 0, "image": image });
    let sheet = json!({ "type": "mesh", "texture": "face", "vertices": [-70, -26, 70, -26, 70, 26, -70, 26],
                        "uvs": [0, 0, 1, 0, 1, 1, 0, 1], "triangles": [0, 1, 2, 0, 2, 3] });
    let bent = json!({ "action": "hover", "at": 2, "elem": { "deform": { "sheet": [0, 0, 0, -14, 0, 14, 0, 0] } } });
    project["symbols"] = json!({ "button": { "fps": 30, "actions": { "idle": { "length": 0 }, "hover": { "length": 6, "plays": 1 } }, "layers": [
        layer(&mut project, "buy").clone(),
        { "id": 2, "name": "label", "image": "label", "frames": [hovered("price")] },
        { "id": 3, "name": "window", "frames": [hovered("spark")], "setup": { "x": -50, "scaleY": 4 } },
        { "id": 4, "name": "patch", "image": "glow", "mask": 3 },
        { "id": 6, "name": "face", "image": "sheet", "displays": { "sheet": sheet }, "frames": [bent] },
        { "id": 5, "name": "holder" },
    ] } });
    let layers = project["layers"].as_array_mut().unwrap();
    layers.retain(|layer| layer["parent"].is_null());
    let host = layer(&mut project, "button");
    (host["image"], host["displays"]) = ("it".into(), json!({ "it": { "type": "symbol", "symbol": "button" } }));
    host["setup"]["tint"] = json!([1, 1, 0.5]);
    project["symbols"]["button"]["layers"][0]["button"] = json!({ "label": "Buy", "hover": "hover" });
    let document = open(&project);
    let export = export(&document, |_| ());
    let mut browser = without_script(&bare_page(&[&export]));
    seek(&mut browser, 1.5);
    assert_banner(&mut browser, "symbol", &engine_picture(&document, "loop", 15.0, &[]));
    mouse(&mut browser, "mouseMoved", BUTTON);
    wait_for_state(&mut browser);
    assert_banner(&mut browser, "symbol hovered", &in_state(&document, "loop", 15.0, false));
}
