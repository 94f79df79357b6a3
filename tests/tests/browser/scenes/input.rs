//! A real mouse, fingers and the keyboard on a map.

use glam::{DVec2, dvec2};
use moorea_exporters::Target;
use moorea_exporters::unstable::Browser;
use serde_json::{Value, json};

use super::fixture::{MENU, SHOP, town};
use super::{SLOW_MILLIS, Shot, camera_of, drag, run};
use crate::campaign::{click, press_key};
use crate::harness::*;

const LISTEN: &str = "window.heard = [];
    demo.player.on('button', ({ layer }) => heard.push(`button ${layer}`)).on('click', ({ layer }) => heard.push(layer));
    demo.stage.tick(0)";

fn open_town(target: Target) -> Browser {
    let mut browser = Export::new(&town(Shot::START), &options(&[target])).open(target, "main");
    run(&mut browser, LISTEN);
    browser
}

fn heard(browser: &mut Browser) -> Value {
    run(browser, "heard.splice(0)")
}

fn touch(browser: &mut Browser, kind: &str, points: &[DVec2]) {
    let points = Vec::from_iter(points.iter().zip(0..).map(|(at, id)| json!({ "x": at.x, "y": at.y, "id": id })));
    browser.call("Input.dispatchTouchEvent", json!({ "type": format!("touch{kind}"), "touchPoints": points })).unwrap();
}

#[test]
fn clicks_and_hit_tests_find_what_the_camera_shows_and_a_drag_is_no_click() {
    for target in RUNTIME_TARGETS {
        let browser = &mut open_town(target);
        Shot(800.0, 620.0, 2.0).take(browser);
        let shop = (SHOP - dvec2(800.0, 620.0)) * 2.0;
        let found = "const { camera } = demo.stage;
            [demo.player.hitTest(200, 160).slice(0, 2), camera.toWorld(200, 160), camera.toStage(900, 700)]";
        assert_eq!(run(browser, found), json!([["shop", "shop sign"], {"x": 900, "y": 700}, {"x": 200, "y": 160}]));
        for (at, expected) in [
            (shop - 38.0, json!(["button shop", "shop"])),
            (shop + 42.0, json!(["plot 80"])),
            (MENU - 18.0, json!(["button menu", "menu"])),
        ] {
            click(browser, at);
            assert_eq!(heard(browser), expected, "{target} at {at}");
        }

        // The shop stays under the pointer all the way.
        drag(browser, shop, shop + dvec2(-60.0, 40.0), SLOW_MILLIS);
        run(browser, "demo.stage.tick(1)");
        assert_eq!((camera_of(browser), heard(browser)), ([830.0, 600.0, 2.0], json!([])), "{target}");
        // An unsteady hand still clicks.
        drag(browser, shop + dvec2(-60.0, 40.0), shop + dvec2(-57.0, 42.0), SLOW_MILLIS);
        assert_eq!((camera_of(browser), heard(browser)), ([830.0, 600.0, 2.0], json!(["button shop", "shop"])));

        run(browser, "demo.stage.camera.draggable = false; demo.stage.tick(0)");
        drag(browser, dvec2(300.0, 100.0), dvec2(200.0, 100.0), SLOW_MILLIS);
        assert_eq!((camera_of(browser), browser.errors().len()), ([830.0, 600.0, 2.0], 0), "{target}");
    }
}

#[test]
fn a_fling_glides_and_the_wheel_scrolls_and_zooms() {
    let browser = &mut open_town(Target::Canvas);
    drag(browser, dvec2(300.0, 100.0), dvec2(220.0, 100.0), 20.0);
    assert_eq!(camera_of(browser), [80.0, 0.0, 1.0]);
    run(browser, "for (let i = 0; i < 30; i++) demo.stage.tick(0.1)");
    let rest = camera_of(browser);
    // At most 1000 pixels a second, for 0.3 s.
    assert!((250.0..380.0).contains(&rest[0]), "{rest:?}");
    run(browser, "demo.stage.tick(1)");
    assert_eq!(camera_of(browser), rest);

    Shot::START.take(browser);
    for (modifiers, down, expected) in [(0, 120, [0.0, 120.0, 1.0]), (2, -200, [100.0, 170.0, 2.0])] {
        let wheel =
            json!({ "type": "mouseWheel", "x": 200, "y": 100, "deltaX": 0, "deltaY": down, "modifiers": modifiers });
        browser.call("Input.dispatchMouseEvent", wheel).unwrap();
        browser.wait_for(&format!("demo.stage.camera.y === {}", expected[1])).unwrap();
        assert_eq!(camera_of(browser), expected);
    }
}

#[test]
fn fingers_drag_from_a_button_and_pinch_within_the_zoom_range() {
    let browser = &mut open_town(Target::Canvas);
    Shot(700.0, 550.0, 1.0).take(browser);
    let shop = SHOP - dvec2(700.0, 550.0);
    touch(browser, "Start", &[shop]);
    (1..=4).for_each(|step| touch(browser, "Move", &[shop - f64::from(step) * 20.0]));
    touch(browser, "End", &[]);
    assert_eq!((camera_of(browser), heard(browser)), ([780.0, 630.0, 1.0], json!([])));

    Shot::START.take(browser);
    let spread = |half: f64| [dvec2(200.0 - half, 100.0), dvec2(200.0 + half, 100.0)];
    touch(browser, "Start", &spread(40.0));
    touch(browser, "Move", &spread(64.0));
    browser.wait_for("demo.stage.camera.zoom > 1.59").unwrap();
    assert_eq!(camera_of(browser), [75.0, 37.5, 1.6]);
    touch(browser, "Move", &spread(160.0));
    touch(browser, "End", &[]);
    assert_eq!(camera_of(browser)[2], 2.0);
}

#[test]
fn the_keyboard_brings_a_button_into_view() {
    let browser = &mut open_town(Target::WebGl);
    press_key(browser, "Tab");
    assert_eq!(
        (run(browser, "document.activeElement.ariaLabel"), camera_of(browser)),
        (json!("menu"), [0.0, 0.0, 1.0])
    );
    press_key(browser, "Tab");
    assert_eq!(camera_of(browser), [SHOP.x - 200.0, SHOP.y - 150.0, 1.0]);
    let place = "(({ x, y, width }) => [x, y, width])(document.activeElement.getBoundingClientRect())";
    assert_eq!(run(browser, place), json!([180, 130, 40]));
    press_key(browser, "Enter");
    assert_eq!(heard(browser), json!(["button shop"]));
}

#[test]
fn a_fitted_stage_fills_its_element_with_the_map_and_keeps_its_buttons_in_place() {
    let browser = &mut open_town(Target::Canvas);
    let script = "document.body.innerHTML = '<div style=\"width: 1000px; height: 600px\">';
        demo.stage = new Moorea.Stage(document.body.firstChild, { fit: 'contain', pixelRatio: 1.5, autoTick: false });
        demo.player = demo.stage.add(demo.player.movie).pause();";
    run(browser, &format!("{script} {LISTEN}"));
    Shot(700.0, 550.0, 1.0).take(browser);
    drag(browser, dvec2(50.0, 50.0), dvec2(150.0, 90.0), SLOW_MILLIS);
    assert_eq!(camera_of(browser), [650.0, 530.0, 1.0]);
    let on_page = |at: DVec2| at * 2.0 + dvec2(100.0, 0.0);
    click(browser, on_page(SHOP - dvec2(650.0, 530.0) + 19.0));
    click(browser, on_page(MENU + 19.0));
    assert_eq!(heard(browser), json!(["button shop", "shop", "button menu", "menu"]));
    // The 100 pixels of margin show 50 of the world.
    run(browser, "demo.stage.camera.bounds = { left: 0, top: 0, right: 900, bottom: 900 }");
    Shot(-1e4, -1e4, 1.0).take(browser);
    assert_eq!(camera_of(browser), [50.0, 0.0, 1.0]);
}
