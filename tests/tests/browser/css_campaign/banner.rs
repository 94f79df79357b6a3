//! A banner of 27 layers: an eased intro into a loop, a masked shine, a wipe, a price and a button with two states.

use moorea_engine::Project;
use moorea_engine::unstable::Document;
use moorea_engine::unstable::art::{Fonts, TextStyle};
use serde_json::{Value, json};

pub const SIZE: [f64; 2] = [600.0, 200.0];
/// The middle of the button, once it has come in. Its hit area is an ellipse of 140 × 56.
pub const BUTTON: [f64; 2] = [480.0, 140.0];
pub const LABEL: &str = "立即购买 \"now\" <b>&amp;";
pub const LINK: &str = "thanks.html?from=banner&n=1";

pub fn open(project: &Value) -> Document {
    Project::from_files("banner.json", &[("banner.json", project.to_string().as_bytes())]).unwrap().document().clone()
}

pub fn layer<'a>(project: &'a mut Value, name: &str) -> &'a mut Value {
    project["layers"].as_array_mut().unwrap().iter_mut().find(|layer| layer["name"] == name).unwrap()
}

pub fn text(content: &str, size: f64, fill: Value) -> Value {
    let outlines = Fonts::bundled().outline(content, &TextStyle { size, ..TextStyle::default() }).unwrap().0.outlines;
    json!({ "art": { "type": "text", "text": content, "size": size, "fill": fill, "outlines": &*outlines } })
}

fn shape(kind: &str, w: f64, h: f64, fill: Value) -> Value {
    json!({ "art": { "type": kind, "x": -w / 2.0, "y": -h / 2.0, "w": w, "h": h, "radius": 12, "fill": fill } })
}

/// Keys of one action, each a frame and its channels.
fn keys<const N: usize>(action: &str, ease: &str, keys: [(u32, Value); N]) -> Vec<Value> {
    keys.map(|(at, elem)| json!({ "action": action, "at": at, "ease": ease, "elem": elem })).into()
}

fn scaled(scale: f64) -> Value {
    json!({ "scaleX": scale, "scaleY": scale })
}

/// It pops up in the intro, and drifts and twinkles in the loop.
fn spark(index: u32) -> Value {
    let (x, y, start) = (25 + index * 39, 18 + index * 53 % 160, index);
    let ease = ["back-out", "cubic-out", "ease-out", "expo-out"][index as usize % 4];
    let at_rest = json!({ "y": y, "alpha": 90, "rotation": 0 });
    let adrift = json!({ "y": y + 6 + index, "alpha": 30 + index, "rotation": 20 + 5 * index });
    let frames = [
        keys("intro", ease, [(0, scaled(0.0)), (start + 1, scaled(0.0)), (start + 15, scaled(1.0))]),
        keys("loop", "sine-in-out", [(0, at_rest.clone()), (16 + 2 * index, adrift), (60, at_rest)]),
    ];
    json!({ "id": 30 + index, "name": format!("spark {index}"), "image": "spark",
            "setup": { "x": x, "y": y, "alpha": 90 }, "frames": frames.concat() })
}

pub fn banner_json() -> Value {
    let fade = |degrees: u32, stops: Value| json!({ "type": "linear", "angle": degrees, "stops": stops });
    let (x, alpha) = (|x: i32| json!({ "x": x }), |alpha: u32| json!({ "alpha": alpha }));
    let pulse = [(0, scaled(1.0)), (30, scaled(1.15)), (60, scaled(1.0))];
    let mut layers = json!([
        { "id": 1, "name": "buy", "parent": 5, "image": "area",
          "displays": { "area": { "type": "hit", "shape": "ellipse", "w": 140, "h": 56 } },
          "button": { "label": LABEL, "link": LINK, "hover": "hover", "pressed": "pressed" } },
        { "id": 2, "name": "gleam", "parent": 5, "image": "shine", "mask": 4, "setup": { "x": -110 },
          "frames": keys("loop", "linear", [(0, x(-110)), (60, x(110))]) },
        { "id": 3, "name": "label", "parent": 4, "image": "label" },
        { "id": 4, "name": "face", "parent": 5, "image": "face", "visibleMask": true, "frames": ([
            keys("hover", "cubic-out", [(0, scaled(1.0)), (6, json!({ "scaleX": 1.2, "scaleY": 1.3 }))]),
            keys("pressed", "hold", [(0, json!({ "scaleX": 0.9, "tint": [0.5, 1, 1] }))]),
            keys("loop", "sine-in-out", [(0, json!({ "rotation": 0 })), (30, json!({ "rotation": 8 })), (60, json!({ "rotation": 0 }))]),
        ].concat()) },
        { "id": 6, "name": "glow", "parent": 5, "image": "glow", "blend": "screen", "setup": { "alpha": 0 },
          "frames": keys("hover", "linear", [(0, alpha(0)), (6, alpha(100))]) },
        { "id": 5, "name": "button", "setup": { "x": BUTTON[0], "y": BUTTON[1] }, "frames": ([
            keys("intro", "back-out", [(0, alpha(0)), (14, json!({ "alpha": 0, "y": 190 })), (28, json!({ "alpha": 100, "y": 140 }))]),
            keys("loop", "sine-in-out", pulse),
        ].concat()) },
        { "id": 7, "name": "shine", "image": "shine", "mask": 8, "blend": "add", "setup": { "x": -20, "y": 60, "rotation": 20 },
          "frames": keys("loop", "ease-in-out", [(5, x(-20)), (40, x(400))]) },
        { "id": 8, "name": "title", "image": "title", "visibleMask": true, "setup": { "x": 190, "y": 60 },
          "frames": keys("intro", "cubic-out", [(0, json!({ "x": -180, "alpha": 0 })), (16, json!({ "x": 190, "alpha": 100 }))]) },
        { "id": 9, "name": "wipe", "image": "wipe", "setup": { "x": 40, "y": 130, "originX": -130 },
          "frames": keys("intro", "quad-in-out", [(0, json!({ "scaleX": 0 })), (24, json!({ "scaleX": 1 }))]) },
        { "id": 10, "name": "offer", "image": "offer", "mask": 9, "setup": { "x": 170, "y": 130 } },
        { "id": 11, "name": "price", "image": "price", "setup": { "x": 480, "y": 60 },
          "frames": keys("intro", "back-out", [(0, scaled(0.0)), (8, scaled(0.0)), (22, scaled(1.0))]) },
    ]);
    let ground = json!({ "id": 12, "name": "ground", "image": "ground", "setup": { "x": 300, "y": 100 } });
    layers.as_array_mut().unwrap().extend((0..15).map(spark).chain([ground]));
    json!({
        "version": 2,
        "stage": { "width": SIZE[0], "height": SIZE[1], "fps": 30 },
        "texture": {
            "title": text("Spring sale", 60.0, json!("#f0b030")),
            "offer": text("Free delivery", 36.0, json!("#ffffff")),
            "price": text("$199", 56.0, fade(90, json!([[0, "#ffff80"], [1, "#ff8040"]]))),
            "label": text("Buy now", 24.0, json!("#ffffff")),
            "shine": shape("rectangle", 44.0, 110.0, fade(0, json!([[0, "#ffffff00"], [0.5, "#ffffffd0"], [1, "#ffffff00"]]))),
            "wipe": shape("rectangle", 260.0, 56.0, json!("#000000")),
            "face": shape("rectangle", 140.0, 52.0, json!("#e03030")),
            "glow": shape("ellipse", 210.0, 100.0, json!("#806020")),
            "spark": shape("ellipse", 22.0, 10.0, json!("#80e0ff")),
            "ground": shape("rectangle", 590.0, 190.0, fade(30, json!([[0, "#301860"], [1, "#106080"]]))),
        },
        "actions": {
            "intro": { "length": 30, "plays": 1, "next": "loop" },
            "loop": { "length": 60, "events": [{ "at": 3, "name": "round" }] },
            "hover": { "length": 6, "plays": 1 },
            "pressed": { "length": 0 },
        },
        "layers": layers,
    })
}

pub fn banner() -> Document {
    open(&banner_json())
}
