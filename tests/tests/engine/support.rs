use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::{Rgba, RgbaImage};
use moorea_engine::Project;
use moorea_engine::unstable::pose_report;
use serde_json::{Value, json};

pub fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}

pub fn png(pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let image = RgbaImage::from_fn(32, 32, |x, y| Rgba(pixel(x, y)));
    image.write_to(&mut Cursor::new(&mut bytes), image::ImageFormat::Png).unwrap();
    bytes
}

/// Red grows to the right and green downward.
pub fn ramp() -> Vec<u8> {
    png(|x, y| [x as u8 * 8, y as u8 * 8, 100, 255])
}

pub fn try_open(file: &Value) -> Result<Project, moorea_engine::Error> {
    Project::from_files("test.json", &[("test.json", file.to_string().as_bytes()), ("test.png", &ramp())])
}

/// A version 2 file with the 10 × 20 textures `a` and `b` and the action `go`, unless `parts` has its own.
pub fn version2(parts: Value) -> Value {
    let mut file = json!({
        "version": 2,
        "stage": {"width": 64, "height": 64, "fps": 10},
        "texture": {"a": {"file": "test.png", "w": 10, "h": 20}, "b": {"file": "test.png", "x": 10, "w": 10, "h": 20}},
        "actions": {"go": {"length": 10}},
    });
    file.as_object_mut().unwrap().extend(parts.as_object().unwrap().clone());
    file
}

pub fn open(parts: Value) -> Project {
    try_open(&version2(parts)).unwrap()
}

/// Every whole frame of every action.
pub fn poses(project: &Project) -> Value {
    pose_report(project.rig(), &[], &project.document().root().actions, None)
}

/// What one frame draws, back to front.
pub fn drawn(project: &Project, skins: &[&str], action: &str, frame: f64) -> Vec<Value> {
    let document = project.document();
    let actions = [document.action_named(action).unwrap().clone()];
    let report = pose_report(project.rig(), &document.skins_named(skins).unwrap(), &actions, Some(frame));
    report["actions"][action]["samples"][frame.to_string()].as_array().unwrap().clone()
}

pub fn images(items: &[Value]) -> Vec<&str> {
    items.iter().map(|item| item["image"].as_str().unwrap()).collect()
}

/// Checks that an item's points start with these.
#[track_caller]
pub fn assert_points(item: &Value, expected: &[f64]) {
    let start = Value::from(&item["points"].as_array().unwrap()[..expected.len()]);
    assert_close(&start, &json!(expected), 1e-3, "points");
}

#[track_caller]
pub fn assert_close(found: &Value, expected: &Value, tolerance: f64, place: &str) {
    match (found, expected) {
        (Value::Number(a), Value::Number(b)) => {
            assert!((a.as_f64().unwrap() - b.as_f64().unwrap()).abs() <= tolerance, "{place}: {a}, expected {b}");
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            for (index, (a, b)) in a.iter().zip(b).enumerate() {
                assert_close(a, b, tolerance, &format!("{place}[{index}]"));
            }
        }
        (Value::Object(a), Value::Object(b)) if a.len() == b.len() => {
            for (key, b) in b {
                let tolerance = if key == "alpha" { tolerance.min(0.001) } else { tolerance };
                assert_close(&found[key], b, tolerance, &format!("{place}.{key}"));
            }
        }
        _ => assert_eq!(found, expected, "{place}"),
    }
}

/// Saves and reopens a project, and checks that it plays the same and saves to the same bytes again.
#[track_caller]
pub fn round_trip(project: &Project) -> (Project, Value) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/saved.json");
    project.save(&path).unwrap();
    let first = std::fs::read_to_string(&path).unwrap();
    let reopened = Project::open(&path).unwrap();
    assert_close(&poses(&reopened), &poses(project), 2e-4, "reopened");
    reopened.save(&path).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), first);
    (reopened, serde_json::from_str(&first).unwrap())
}
