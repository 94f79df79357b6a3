//! The projects that the edits start from.

use std::path::Path;

use moorea::state::Editor;
use moorea_engine::Project;
use moorea_engine::unstable::LayerId;
use moorea_samples::Sample;
use serde_json::json;

/// Three layers over three actions, with a blank, a swap and a tween across a label.
pub fn classic(folder: &Path) -> Project {
    let frame = |tween: bool, duration: u32, image: &str, x: f64| {
        let elem = json!({ "x": x, "y": 40, "rotation": x * 3.0, "originX": 4, "alpha": 100.0 - x });
        json!({ "tween": tween, "duration": duration, "image": image, "elem": elem })
    };
    let region = |x| json!({ "x": x, "y": 0, "w": 16, "h": 16 });
    let project = json!({
        "layers": [
            { "name": "ball", "frames": [frame(true, 9, "a", 0.0), frame(true, 6, "a", 30.0), frame(false, 5, "b", 7.5)] },
            { "name": "影", "frames": [{ "duration": 3 }, frame(true, 4, "b", 10.0), frame(false, 8, "b", 50.0)] },
            { "name": "ball", "frames": [frame(false, 20, "c", 20.0)] },
        ],
        "texture": { "a": region(0), "b": region(16), "c": region(32) },
        "stage": { "width": 200, "height": 100, "fps": 24 },
        "actions": { "roll": 5, "rest": 14 },
    });
    image::RgbaImage::from_pixel(48, 16, image::Rgba([200, 80, 40, 255])).save(folder.join("toy.png")).unwrap();
    std::fs::write(folder.join("toy.json"), project.to_string()).unwrap();
    Project::open(folder.join("toy.json")).unwrap()
}

pub fn gecko(_: &Path) -> Project {
    Project::from_files(moorea_samples::GECKO.file, moorea_samples::GECKO.files).unwrap()
}

pub fn sample(sample: &Sample) -> Editor {
    Editor::new(Project::from_files(sample.file, sample.files).unwrap())
}

pub fn layer(editor: &Editor, name: &str) -> LayerId {
    editor.document().root().layers.iter().find(|layer| layer.name == name).unwrap().id
}

/// A button whose art grows under the pointer, and drifts in the first action.
pub fn button() -> Editor {
    let key = |action, at, elem| json!({ "action": action, "at": at, "tween": true, "elem": elem });
    let frames = [key("idle", 9, json!({ "x": 5 })), key("hover", 3, json!({ "scaleX": 2 }))];
    let area = json!({ "type": "hit", "shape": "rectangle", "w": 9, "h": 9 });
    let project = json!({
        "version": 2,
        "stage": { "width": 99, "height": 99, "fps": 24 },
        "texture": { "red": { "art": { "type": "ellipse", "x": 0, "y": 0, "w": 9, "h": 9, "fill": "#ff0000" } } },
        "actions": { "idle": { "length": 12 }, "hover": { "length": 3, "plays": 1 } },
        "layers": [
            { "id": 1, "name": "area", "parent": 2, "image": "area", "displays": { "area": area },
              "button": { "label": "Go", "hover": "hover" } },
            { "id": 2, "name": "art", "image": "red", "frames": frames },
        ],
    });
    Editor::new(Project::from_files("go.json", &[("go.json", project.to_string().as_bytes())]).unwrap())
}
