//! A small campaign page, and real input, for the tests of the runtime's buttons, sequences and live text.

use glam::DVec2;
use moorea_engine::Project;
use moorea_engine::unstable::Document;
use moorea_exporters::unstable::Browser;
use moorea_exporters::{Module, Target};
use serde_json::{Value, json};

use crate::engines::export_with_engine;
use crate::harness::*;

pub fn document_of(file: &Value) -> Document {
    Project::from_files("a.json", &[("a.json", file.to_string().as_bytes())]).unwrap().document().clone()
}

fn plate(width: f64, height: f64, fill: &str) -> Value {
    let (x, y) = (-width / 2.0, -height / 2.0);
    json!({"art": {"type": "rectangle", "x": x, "y": y, "w": width, "h": height, "radius": 6, "fill": fill}})
}

fn tween(action: &str, at: u32, elem: Value) -> Value {
    json!({"action": action, "at": at, "tween": true, "elem": elem})
}

/// At 10 frames a second, `intro` fades the button `buy` in at (80, 60), and runs into `idle`, which turns and tints
/// it. Its hover state moves the hit area's own parent, and shows a picture that nothing else does. The button
/// `card/close`, at (240, 60), has no link and lies in a symbol of 20 frames a second.
pub fn banner() -> Value {
    let area = |shape: &str, w: u32, h: u32| json!({"area": {"type": "hit", "shape": shape, "w": w, "h": h}});
    let symbol = |name: &str| json!({name: {"type": "symbol", "symbol": name}});
    let card = json!({
        "fps": 20,
        "actions": {"rest": {"length": 0}, "lit": {"length": 8}},
        "layers": [
            {"id": 1, "name": "close", "image": "area", "displays": area("rectangle", 40, 40),
             "button": {"label": "Close", "hover": "lit"}},
            {"id": 2, "name": "cross", "image": "dot", "frames": [
                tween("lit", 0, json!({"y": 0, "alpha": 100})), tween("lit", 8, json!({"y": 40, "alpha": 40}))]},
        ],
    });
    let spark = json!({
        "actions": {"fly": {"length": 10}},
        "layers": [{"id": 1, "image": "dot", "frames": [tween("fly", 0, json!({"y": 0})), tween("fly", 10, json!({"y": 50}))]}],
    });
    json!({
        "version": 2,
        "stage": {"width": 320, "height": 200, "fps": 10},
        "texture": {"plate": plate(80.0, 40.0, "#f04020"), "bright": plate(80.0, 40.0, "#ffe040"), "dot": plate(24.0, 24.0, "#20f0ff")},
        "symbols": {"card": card, "spark": spark},
        "actions": {
            "intro": {"length": 10, "plays": 1, "next": "idle"},
            "idle": {"length": 10},
            "over": {"length": 4, "plays": 1},
            "down": {"length": 0},
        },
        "layers": [
            {"id": 1, "name": "buy", "parent": 3, "image": "area", "displays": area("ellipse", 80, 40),
             "button": {"label": "Buy <now>", "link": "second.html", "hover": "over", "pressed": "down"}},
            {"id": 2, "name": "spark", "parent": 3, "image": "spark", "displays": symbol("spark"), "setup": {"x": 20, "alpha": 80}},
            {"id": 3, "name": "face", "parent": 4, "image": "plate", "frames": [
                tween("idle", 0, json!({"skew": 0})), tween("idle", 10, json!({"skew": 10})),
                {"action": "over", "at": 0, "tween": true, "image": "bright", "elem": {"y": 0, "scaleX": 1}},
                tween("over", 4, json!({"y": 70, "scaleX": 1.25})),
                tween("down", 0, json!({"rotation": 90, "alpha": 60}))]},
            {"id": 4, "name": "holder", "setup": {"x": 80, "y": 60}, "frames": [
                tween("intro", 0, json!({"alpha": 0})), tween("intro", 10, json!({"alpha": 100})),
                tween("idle", 0, json!({"rotation": 0, "alpha": 100, "tint": [1, 1, 1]})),
                tween("idle", 10, json!({"rotation": 40, "alpha": 60, "tint": [0.4, 0.6, 1]}))]},
            {"id": 5, "name": "card", "image": "card", "displays": symbol("card"), "setup": {"x": 240, "y": 60}, "frames": [
                tween("idle", 0, json!({"rotation": 0, "alpha": 100})), tween("idle", 10, json!({"rotation": 60, "alpha": 70}))]},
        ],
    })
}

/// A package, and the addresses of its page under each of its renderers.
pub fn with_pages(document: &Document, target: Target) -> (Export, Vec<String>) {
    let export = match target {
        Target::Hilo | Target::Pixi => export_with_engine(document, target, Module::Standalone),
        _ => Export::new(document, &options(&[target])),
    };
    std::fs::write(export.file(target, "second.html"), "<title>Second</title>").unwrap();
    let queries: &[_] = if target == Target::Hilo { &["", "?renderer=dom", "?renderer=webgl"] } else { &[""] };
    let pages = queries.iter().map(|query| export.page(target) + query).collect();
    (export, pages)
}

/// A script that moves the page's own player on, and draws it, on any target.
pub fn tick(seconds: f64) -> String {
    format!(
        "if (demo.app) demo.container.tick({seconds}), demo.app.render();
         else demo.stage.tick({seconds} * (demo.view ? 1000 : 1));"
    )
}

/// `kind` is `Moved`, `Pressed` or `Released`.
pub fn mouse(browser: &mut Browser, kind: &str, at: DVec2, button: &str) {
    let event = json!({ "type": format!("mouse{kind}"), "x": at.x, "y": at.y, "button": button, "clickCount": 1 });
    browser.call("Input.dispatchMouseEvent", event).unwrap();
}

pub fn click(browser: &mut Browser, at: DVec2) {
    mouse(browser, "Moved", at, "none");
    mouse(browser, "Pressed", at, "left");
    mouse(browser, "Released", at, "left");
}

pub fn press_key(browser: &mut Browser, key: &str) {
    let (code, text) = match key {
        "Enter" => (13, "\r"),
        " " => (32, " "),
        _ => (9, ""),
    };
    for kind in ["keyDown", "keyUp"] {
        let event = json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code });
        browser.call("Input.dispatchKeyEvent", event).unwrap();
    }
}
