//! A small shop banner with masks, a button, live text and a sequence, in Flash, in single files and in the formats that hold less.

mod flash;
mod formats;
mod pages;

use std::time::{Duration, Instant};

use image::RgbaImage;
use moorea_engine::unstable::art::{Fonts, TextStyle};
use moorea_engine::unstable::{Document, Pose, Rig};
use moorea_engine::{DrawList, Project};
use moorea_exporters::unstable::{Browser, Difference};
use serde_json::{Value, json};

use crate::flat::Case;
use crate::harness::{GREY, assert_same_picture, render};

/// On the stage, all through the loop.
const ON_BUTTON: [u32; 2] = [250, 140];
const LABEL: &str = "买 \"now\" </script>\\";
const LINK: &str = "thanks.html?from=banner&n=1";

fn shop_json() -> Value {
    let key = |action: &str, at: u32, elem: Value| json!({ "action": action, "at": at, "tween": true, "elem": elem });
    let art = |kind: &str, w: f64, h: f64, fill: Value| json!({ "art": { "type": kind, "x": -w / 2.0, "y": -h / 2.0, "w": w, "h": h, "fill": fill } });
    let style = TextStyle { size: 56.0, bold: true, ..TextStyle::default() };
    let outlines = Fonts::bundled().outline("Sale 80", &style).unwrap().0.outlines;
    let mut face = art("rectangle", 110.0, 44.0, json!("#d03030"));
    face["art"]["radius"] = 14.into();
    let haze =
        json!({ "type": "radial", "center": [0.5, 0.5], "radius": 0.5, "stops": [[0.3, "#ffffff"], [1, "#ffffff00"]] });
    json!({
        "version": 2,
        "stage": { "width": 360, "height": 200, "fps": 24, "origin": [10, 5] },
        "texture": {
            "title": { "art": { "type": "text", "text": "Sale 80", "size": 56, "fill": "#2040a0", "outlines": &*outlines } },
            "shine": art("rectangle", 26.0, 90.0, json!("#807040")),
            "disc": art("ellipse", 90.0, 80.0, json!("#ffffff")),
            "slab": art("rectangle", 120.0, 60.0, json!("#20b060")),
            "haze": art("ellipse", 80.0, 70.0, haze),
            "face": face,
            "glow": art("rectangle", 150.0, 64.0, json!("#ffe060")),
            "dot": art("ellipse", 20.0, 20.0, json!("#ffffff")),
        },
        "actions": {
            "intro": { "length": 6, "plays": 1, "next": "loop" },
            "loop": { "length": 12, "events": [{ "at": 0, "name": "again" }] },
            "hover": { "length": 4, "plays": 1 },
            "pressed": { "length": 0 },
            "ping": { "length": 6, "plays": 2, "speed": 2, "next": "pong" },
            "pong": { "length": 0, "plays": 1, "next": "ping" },
            "outro": { "length": 3, "plays": 1, "next": "hover" },
        },
        "layers": [
            { "id": 1, "name": "shine", "image": "shine", "mask": 2, "blend": "add", "setup": { "x": 60, "y": 35, "rotation": 20 },
              "frames": [key("loop", 0, json!({ "x": 20 })), key("loop", 12, json!({ "x": 210 }))] },
            { "id": 2, "name": "title", "image": "title", "visibleMask": true, "live": true, "setup": { "x": 115, "y": 35 } },
            { "id": 3, "name": "window", "image": "disc", "setup": { "x": 60, "y": 130 },
              "frames": [key("intro", 0, json!({ "scaleX": 0 })), key("intro", 6, json!({ "scaleX": 1 })),
                         key("loop", 0, json!({ "x": 40 })), key("loop", 12, json!({ "x": 80 }))] },
            { "id": 4, "name": "badge", "image": "badge", "mask": 3, "setup": { "x": 60, "y": 130 },
              "displays": { "badge": { "type": "symbol", "symbol": "badge" } } },
            { "id": 5, "name": "haze", "image": "haze", "setup": { "x": 290, "y": 40 },
              "frames": [key("loop", 0, json!({ "x": 280 })), key("loop", 12, json!({ "x": 304 }))] },
            { "id": 6, "name": "cloud", "image": "slab", "mask": 5, "setup": { "x": 290, "y": 40 } },
            { "id": 11, "name": "buy", "parent": 10, "image": "area",
              "displays": { "area": { "type": "hit", "shape": "ellipse", "w": 110, "h": 44 } },
              "button": { "label": LABEL, "link": LINK, "hover": "hover", "pressed": "pressed" },
              "frames": [{ "action": "outro", "at": 1, "image": null }] },
            { "id": 12, "name": "gleam", "parent": 10, "image": "shine", "mask": 14,
              "frames": [key("loop", 0, json!({ "x": -60 })), key("loop", 12, json!({ "x": 60 }))] },
            { "id": 13, "name": "caption", "parent": 14, "image": "dot", "mask": 14, "setup": { "x": 50 } },
            { "id": 14, "name": "face", "parent": 10, "image": "face", "visibleMask": true,
              "frames": [key("hover", 0, json!({ "scaleY": 1 })), key("hover", 4, json!({ "scaleY": 1.3 })),
                         key("pressed", 0, json!({ "scaleX": 0.7, "tint": [0.4, 1, 1] }))] },
            { "id": 15, "name": "glow", "parent": 10, "image": "glow", "setup": { "alpha": 0 },
              "frames": [key("hover", 0, json!({ "alpha": 0 })), key("hover", 4, json!({ "alpha": 100 }))] },
            { "id": 10, "name": "holder", "setup": { "x": 240, "y": 135 },
              "frames": [key("intro", 0, json!({ "y": 230 })), key("intro", 6, json!({ "y": 135 })),
                         key("loop", 0, json!({ "x": 234, "rotation": -6 })), key("loop", 12, json!({ "x": 246, "rotation": 6 }))] },
        ],
        "symbols": { "badge": { "fps": 24, "actions": { "spin": { "length": 12 } }, "layers": [
            { "id": 20, "name": "slit", "image": "shine",
              "frames": [key("spin", 0, json!({ "rotation": 0 })), key("spin", 12, json!({ "rotation": 180 }))] },
            { "id": 21, "name": "gold", "image": "glow", "mask": 20 },
            { "id": 22, "name": "ground", "image": "slab" },
        ] } },
    })
}

fn open(project: &Value) -> Document {
    Project::from_files("shop.json", &[("shop.json", project.to_string().as_bytes())]).unwrap().document().clone()
}

fn shop() -> Document {
    open(&shop_json())
}

fn case() -> Case {
    let frames = [("loop", 3), ("intro", 5), ("loop", 11), ("intro", 0), ("loop", 7), ("intro", 2), ("hover", 3)];
    let frames = frames.map(|(action, frame)| (action.to_owned(), frame)).into();
    Case { name: "shop".into(), document: shop(), skins: Vec::new(), frames }
}

fn mouse(browser: &mut Browser, kind: &str, [x, y]: [u32; 2]) {
    let button = if kind == "mouseMoved" { "none" } else { "left" };
    let event = json!({ "type": kind, "x": x, "y": y, "button": button, "clickCount": 1 });
    browser.call("Input.dispatchMouseEvent", event).unwrap();
}

/// The end of a state over a frame of the loop.
fn state_picture(document: &Document, is_pressed: bool, frame: f64) -> RgbaImage {
    let rig = Rig::new(document).unwrap();
    let (mut pose, mut list, button) = (Pose::new(&rig), DrawList::default(), rig.buttons().remove(0));
    let state = if is_pressed { button.pressed } else { button.hover }.unwrap();
    pose.set_with_state(&rig, document.root().action_named("loop").map(|it| it.id), frame, &state, 4.0);
    pose.draw(&rig, &mut list);
    render(document, &list)
}

#[track_caller]
fn assert_comes_to_show(browser: &mut Browser, label: &str, expected: &RgbaImage) {
    let deadline = Instant::now() + Duration::from_secs(20);
    let mut shown = browser.screenshot_stage().unwrap();
    while !Difference::between(expected, &shown, GREY).is_match() && Instant::now() < deadline {
        shown = browser.screenshot_stage().unwrap();
    }
    assert_same_picture(label, expected, &shown);
}
