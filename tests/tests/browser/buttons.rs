//! The runtime's buttons, under a real mouse, finger and keyboard.

use glam::{DVec2, dvec2};
use moorea_engine::DrawList;
use moorea_engine::unstable::{Pose, Rig};
use moorea_exporters::Target;
use moorea_exporters::unstable::{Browser, Progress, gzipped_len};
use serde_json::{Value, json};

use crate::campaign::*;
use crate::fixture::showcase;
use crate::harness::*;

const BUY: DVec2 = dvec2(80.0, 60.0);
const CLOSE: DVec2 = dvec2(240.0, 60.0);
const NOWHERE: DVec2 = dvec2(300.0, 190.0);
/// Keeps the browser on the page.
const LISTEN: &str = "window.heard = []; window.listen = (player) => player.on('button', (event) => {
    heard.push([event.layer, event.label, event.link]);
    event.preventDefault();
}); void listen(demo.player)";

/// After `seconds` more, the stage shows frame 5 of `idle` with a frame of a state over it.
#[track_caller]
fn assert_state(browser: &mut Browser, label: &str, seconds: f64, state: Option<(&str, f64)>) {
    let document = document_of(&banner());
    let rig = Rig::new(&document).unwrap();
    let (mut pose, mut list) = (Pose::new(&rig), DrawList::default());
    let idle = document.root().action_named("idle").map(|action| action.id);
    pose.set(&rig, idle, 5.0);
    if let Some((name, frame)) = state {
        let mut states = rig.buttons().into_iter().flat_map(|button| [button.hover, button.pressed]).flatten();
        let id_in = |instance: usize| rig.instances()[instance].symbol().action_named(name).map(|action| action.id);
        let state = states.find(|state| id_in(state.instance) == Some(state.action)).unwrap();
        pose.set_with_state(&rig, idle, 5.0, &state, frame);
    }
    pose.draw(&rig, &mut list);
    browser.evaluate(&(tick(0.0) + &tick(seconds))).unwrap();
    assert_same_picture(&format!("{label} {state:?}"), &render(&document, &list), &browser.screenshot_stage().unwrap());
}

fn heard(browser: &mut Browser) -> Value {
    browser.evaluate("heard.splice(0)").unwrap()
}

fn cursor_at(browser: &mut Browser, DVec2 { x, y }: DVec2) -> Value {
    browser.evaluate(&format!("getComputedStyle(document.elementFromPoint({x}, {y})).cursor")).unwrap()
}

fn check_mouse(browser: &mut Browser, page: &str, label: &str) {
    browser.open_frame(page, "idle", 5.0).unwrap();
    browser.evaluate(LISTEN).unwrap();
    // In the ellipse's box, and outside the ellipse.
    mouse(browser, "Moved", BUY + DVec2::from_angle(20f64.to_radians()).rotate(dvec2(36.0, -17.0)), "none");
    assert_state(browser, label, 0.2, None);
    mouse(browser, "Moved", BUY, "none");
    assert_eq!(cursor_at(browser, BUY), "pointer", "{label}");
    assert_state(browser, label, 0.2, Some(("over", 2.0)));
    // The state has carried the hit area's parent from under the pointer.
    mouse(browser, "Moved", BUY + 1.0, "none");
    assert_state(browser, label, 0.5, Some(("over", 4.0)));
    mouse(browser, "Pressed", BUY, "left");
    assert_state(browser, label, 0.1, Some(("down", 0.0)));
    mouse(browser, "Released", BUY, "left");
    assert_eq!(heard(browser), json!([["buy", "Buy <now>", "second.html"]]), "{label}");

    mouse(browser, "Moved", CLOSE, "none");
    assert_state(browser, label, 0.5, Some(("lit", 2.0)));
    mouse(browser, "Pressed", CLOSE, "left");
    assert_state(browser, label, 0.2, Some(("lit", 6.0)));
    mouse(browser, "Released", CLOSE, "left");
    mouse(browser, "Moved", NOWHERE, "none");
    assert_state(browser, &format!("{label} left"), 0.1, None);
    assert_eq!(heard(browser), json!([["card/close", "Close", null]]), "{label}");

    browser.evaluate("demo.show('intro', 0)").unwrap();
    click(browser, BUY);
    assert_eq!(heard(browser), json!([]), "{label}: a button that has faded out");
    browser.evaluate("demo.player.off(); demo.show('intro', 5)").unwrap();
    assert_eq!(browser.errors(), [""; 0]);
    click(browser, BUY);
    wait_for_second_page(browser);
}

/// A script can be cut short by the navigation itself.
fn wait_for_second_page(browser: &mut Browser) {
    let mut wait = || browser.wait_for("document.title === 'Second'");
    wait().or_else(|_| wait()).unwrap();
}

#[test]
fn a_mouse_plays_the_editors_states_and_follows_the_link() {
    let mut browser = Browser::launch().unwrap();
    for target in [Target::Dom, Target::Canvas, Target::WebGl, Target::Hilo, Target::Pixi] {
        let (export, pages) = with_pages(&document_of(&banner()), target);
        assert_eq!(export.report.warnings().count(), 0, "{:?}", export.report);
        for (index, page) in pages.iter().enumerate() {
            check_mouse(&mut browser, page, &format!("button {target} {index}"));
        }
    }
}

#[test]
fn the_keyboard_a_finger_and_the_middle_button_work_it_too() {
    // The states play although their actions are left out.
    let mut options = options(&[Target::Canvas]);
    options.actions = vec!["intro".to_owned(), "idle".to_owned()];
    let export = Export::new(&document_of(&banner()), &options);
    std::fs::write(export.file(Target::Canvas, "second.html"), "<title>Second</title>").unwrap();
    let browser = &mut export.open(Target::Canvas, "intro");
    browser.evaluate(LISTEN).unwrap();
    let focused = "[document.activeElement.tagName, document.activeElement.ariaLabel]";
    press_key(browser, "Tab");
    assert_eq!(browser.evaluate(focused).unwrap(), json!(["BUTTON", "Close"]), "the link has faded out");
    press_key(browser, " ");
    assert_eq!(heard(browser), json!([["card/close", "Close", null]]));

    browser.evaluate("document.activeElement.blur(); demo.show('idle', 5)").unwrap();
    let bought = json!([["buy", "Buy <now>", "second.html"]]);
    mouse(browser, "Pressed", BUY, "middle");
    mouse(browser, "Released", BUY, "middle");
    assert_eq!(heard(browser), bought);
    mouse(browser, "Moved", NOWHERE, "none");
    let touch = |kind: &str, points: Value| json!({ "type": kind, "touchPoints": points });
    browser.call("Input.dispatchTouchEvent", touch("touchStart", json!([{ "x": BUY.x, "y": BUY.y }]))).unwrap();
    browser.evaluate(&tick(0.0)).unwrap();
    browser.call("Input.dispatchTouchEvent", touch("touchEnd", json!([]))).unwrap();
    browser.wait_for("heard.length").unwrap();
    assert_eq!(heard(browser), bought);
    assert_state(browser, "button after a tap", 0.2, None);

    browser.open_frame(&export.page(Target::Canvas), "idle", 5.0).unwrap();
    press_key(browser, "Tab");
    assert_eq!(browser.evaluate(focused).unwrap(), json!(["A", "Buy <now>"]));
    let ring = browser.screenshot_stage().unwrap().pixels().filter(|pixel| pixel.0 == [0, 0x5f, 0xcc, 255]).count();
    assert!(ring > 100, "{ring} pixels of the focus ring");
    browser.evaluate("document.activeElement.style.opacity = 0").unwrap();
    assert_state(browser, "button focused", 0.3, Some(("over", 3.0)));
    press_key(browser, "Enter");
    wait_for_second_page(browser);
}

#[test]
fn links_follow_a_fitted_stage_and_its_players_and_leave_with_them() {
    let export = Export::new(&document_of(&banner()), &options(&RUNTIME_TARGETS));
    let browser = &mut Browser::launch().unwrap();
    for target in RUNTIME_TARGETS {
        browser.open_frame(&export.page(target), "idle", 0.0).unwrap();
        browser.evaluate(LISTEN).unwrap();
        let script = "document.body.innerHTML =
                '<div style=\"height: 300px; overflow: auto\"><div style=\"margin: 50px 10px; padding: 20px; width: 700px; height: 400px\">';
            const host = document.body.firstChild.firstChild;
            const stage = new demo.runtime.Stage(host, { fit: 'contain', pixelRatio: 1.5, autoTick: false });
            const [back, front] = [0, 1].map(() => stage.add(demo.player.movie).play('idle').pause());
            Object.assign(front, { x: 200, y: 30, scaleX: 0.5, scaleY: 0.5 });
            listen(back), listen(front).on('click', ({ layer, x, y }) => heard.push([layer, x, y]));
            stage.tick(0);
            host.parentNode.scrollTop = 40;";
        browser.evaluate(script).unwrap();
        let on_page = |at: DVec2| at * 2.0 + dvec2(60.0, 30.0);
        let mut layers_at = |script: &str, at: DVec2| {
            browser.evaluate(script).unwrap();
            click(browser, on_page(at));
            browser.evaluate("heard.splice(0).map((each) => each.map((it) => it?.toFixed?.() ?? it).join())").unwrap()
        };
        let (buy, close) = ("buy,Buy <now>,second.html", "card/close,Close,");
        assert_eq!(layers_at("", BUY + dvec2(38.0, 0.0)), json!([buy]), "{target}");
        assert_eq!(layers_at("", BUY + dvec2(42.0, 0.0)), json!([]), "{target}");
        // The front player's link lies on the other's second button.
        assert_eq!(layers_at("", CLOSE), json!([buy, "buy,240,60"]), "{target}");
        assert_eq!(layers_at("stage.players.reverse(); stage.tick(0)", CLOSE), json!([close, "buy,240,60"]));
        assert_eq!(layers_at("back.destroy()", BUY), json!([]), "{target}");
        let left = "const count = host.querySelectorAll('a, button').length; stage.destroy();
            [count, host.childElementCount, host.style.position]";
        assert_eq!(browser.evaluate(left).unwrap(), json!([2, 0, ""]));
    }
}

#[test]
fn a_state_that_cannot_simply_follow_its_parent_is_reported() {
    let mut file = banner();
    file["layers"][2]["inherit"] = json!({"rotation": false});
    let notes: Vec<_> = prepare(&document_of(&file), |_| {}).notes.iter().map(ToString::to_string).collect();
    assert!(notes.iter().any(|note| note.contains(r#"the button state "over" is up to"#)), "{notes:?}");
}

#[test]
fn only_a_movie_with_buttons_or_live_text_carries_their_modules() {
    let movies = [showcase(), document_of(&banner()), crate::live_text::lettered(None)];
    let prepared = movies.map(|document| prepare(&document, |_| {}));
    for target in [Target::Auto, Target::Hilo, Target::Pixi] {
        let holds = prepared.each_ref().map(|prepared| {
            let files = prepared.package(target, &Progress::default()).unwrap().files;
            println!("{target}: {} bytes gzipped", gzipped_len(&files["moorea.js"]));
            let has = |file: &str, text| String::from_utf8_lossy(&files[file]).contains(text);
            assert_eq!(has("moorea.js", "isPressed"), has("README.md", "on(\"button\""));
            assert_eq!(has("moorea.js", "measureText"), has("README.md", "setText("));
            [has("moorea.js", "isPressed"), has("moorea.js", "measureText")]
        });
        assert_eq!(holds, [[false, false], [true, false], [false, true]], "{target}");
    }
}
