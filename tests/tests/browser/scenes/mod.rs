//! Large scenes: the camera, culling, tiles and the carnival sample.

mod allocation;
mod camera;
mod carnival;
mod fixture;
mod input;
mod packages;
mod tiles;

use glam::DVec2;
use moorea_exporters::unstable::Browser;
use serde_json::{Value, json};

/// The point of the world in the stage's top-left corner, and the zoom.
#[derive(Clone, Copy, Debug)]
struct Shot(f64, f64, f64);

impl Shot {
    const START: Self = Self(0.0, 0.0, 1.0);

    /// Puts the page's camera there, and draws.
    fn take(self, browser: &mut Browser) {
        let Self(x, y, zoom) = self;
        run(
            browser,
            &format!("Object.assign(demo.stage.camera, {{ x: {x}, y: {y}, zoom: {zoom} }}); demo.stage.tick(0)"),
        );
    }
}

#[track_caller]
fn run(browser: &mut Browser, script: &str) -> Value {
    browser.evaluate(script).unwrap()
}

#[track_caller]
fn number(browser: &mut Browser, script: &str) -> f64 {
    run(browser, script).as_f64().unwrap()
}

/// The camera's x, y and zoom after a drawing, to two places.
fn camera_of(browser: &mut Browser) -> [f64; 3] {
    run(browser, "demo.stage.tick(0)");
    ["x", "y", "zoom"].map(|field| (number(browser, &format!("demo.stage.camera.{field}")) * 100.0).round() / 100.0)
}

/// Presses, moves in four steps and lets go, `millis` apart by the events' own clock.
fn drag(browser: &mut Browser, from: DVec2, to: DVec2, millis: f64) {
    let start = number(browser, "Date.now()");
    let kinds = ["Moved", "Pressed", "Moved", "Moved", "Moved", "Moved", "Released"];
    for (step, kind) in (0..).zip(kinds) {
        let at = from.lerp(to, (f64::from(step - 1) / 4.0).clamp(0.0, 1.0));
        let event = json!({
            "type": format!("mouse{kind}"), "x": at.x, "y": at.y, "clickCount": 1,
            "button": if step == 0 { "none" } else { "left" }, "buttons": i32::from((1..6).contains(&step)),
            "timestamp": (start + f64::from(step) * millis) / 1000.0,
        });
        browser.call("Input.dispatchMouseEvent", event).unwrap();
    }
}

/// Slow enough to fling nothing.
const SLOW_MILLIS: f64 = 200.0;
