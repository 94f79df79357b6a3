//! Opening, saving, and never losing work unasked.

use std::fs;

use eframe::egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use serde_json::{Value, json};

use crate::driver::Driver;

fn saved_box() -> Driver {
    let mut driver = Driver::with_box();
    driver.ctrl(Key::S);
    driver.choose("work/toy");
    driver
}

fn open_json(driver: &mut Driver, name: &str, contents: &Value) {
    fs::write(driver.path(name), contents.to_string()).unwrap();
    driver.ctrl(Key::O);
    driver.choose(name);
}

fn read_json(driver: &Driver, name: &str) -> Value {
    serde_json::from_slice(&fs::read(driver.path(name)).unwrap()).unwrap()
}

fn dragonbones_with(armatures: &[&str]) -> Value {
    let armature = |name| json!({ "name": name, "bone": [{ "name": format!("{name} root"), "length": 40 }] });
    json!({ "version": "5.5", "name": "cast", "frameRate": 24, "armature": armatures.iter().map(armature).collect::<Vec<_>>() })
}

#[test]
fn the_title_names_the_project_and_marks_unsaved_work() {
    let mut driver = Driver::new();
    assert_eq!(driver.title(), "Moorea");
    driver.drop_picture("box");
    assert_eq!(driver.title(), "Untitled* – Moorea");
    driver.ctrl(Key::S);
    driver.choose("toy");
    assert_eq!(driver.title(), "toy – Moorea");
    driver.enter("Rotation", "10");
    assert_eq!(driver.title(), "toy* – Moorea");
    driver.ctrl(Key::Z);
    assert_eq!(driver.title(), "toy – Moorea");
}

#[test]
fn saving_takes_a_half_typed_number_and_the_project_reopens_from_recent() {
    let mut driver = saved_box();
    driver.type_in("Rotation", "30");
    driver.ctrl(Key::S);
    driver.ctrl(Key::W);
    fs::remove_file(driver.path("box.png")).unwrap();
    driver.click("toy.json");
    assert_eq!(driver.values("box").transform.rotation, 30.0);
    assert!(driver.editor().warnings().is_empty());
}

#[test]
fn unsaved_work_is_asked_about() {
    let mut driver = saved_box();
    driver.enter("Rotation", "30");
    driver.ctrl(Key::N);
    driver.click("Cancel");
    assert_eq!(driver.title(), "toy* – Moorea");
    driver.ctrl(Key::N);
    driver.click("Save");
    assert_eq!(driver.title(), "Untitled – Moorea");

    driver.drop_picture("scrap");
    driver.drop_file("work/toy.json");
    driver.click("Don't save");
    assert_eq!(driver.values("box").transform.rotation, 30.0);
}

#[test]
fn closing_the_window_waits_for_an_answer() {
    let mut driver = Driver::with_box();
    driver.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    driver.harness.step();
    assert!(
        driver.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose)
    );
    driver.settle();
    assert!(driver.shows("Save your changes?"));
}

#[test]
fn a_failed_save_says_why_and_keeps_the_work() {
    let mut driver = Driver::with_box();
    driver.ctrl(Key::N);
    driver.click("Save");
    driver.choose("box.png/toy.json");
    assert!(driver.shows("The project was not saved"));
    driver.click("OK");
    assert_eq!(driver.title(), "Untitled* – Moorea");
}

#[test]
fn save_as_asks_before_replacing_a_file() {
    let mut driver = saved_box();
    fs::write(driver.path("other.json"), "precious").unwrap();
    driver.key_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    driver.choose("other");
    assert_eq!(fs::read_to_string(driver.path("other.json")).unwrap(), "precious");
    driver.click("Replace");
    assert_eq!(read_json(&driver, "other.json")["version"], 2);
}

#[test]
fn files_that_cannot_be_read_are_named_and_change_nothing() {
    let mut driver = saved_box();
    for name in ["broken.json", "broken.png"] {
        fs::write(driver.path(name), "{ \"layers\": [").unwrap();
        driver.drop_file(name);
        assert!(driver.shows(&driver.path(name).display().to_string()));
        driver.click("OK");
        assert_eq!(driver.title(), "toy – Moorea");
    }
}

#[test]
fn a_classic_project_shows_its_warnings_and_stays_classic_when_keyed() {
    let mut driver = Driver::new();
    let frame = |x| json!({ "tween": true, "duration": 10, "image": "head", "elem": { "x": x, "y": 50 } });
    let classic = json!({
        "layers": [{ "name": "head", "frames": [frame(0), frame(100)] }],
        "texture": { "head": { "x": 0, "y": 0, "w": 40, "h": 40 } },
        "stage": { "width": 200, "height": 100, "fps": 24 },
        "actions": {},
    });
    open_json(&mut driver, "old.json", &classic);
    assert!(driver.shows("Opened with warnings"), "it has no picture");
    driver.click("OK");
    driver.click("Layer head");
    driver.enter("Frame", "4");
    driver.enter("Rotation", "30");
    driver.ctrl(Key::S);
    let saved = read_json(&driver, "old.json");
    let keyed = &saved["layers"][0]["frames"][1]["elem"];
    assert_eq!(saved.get("version"), None);
    assert_eq!((keyed["x"].as_f64(), keyed["rotation"].as_f64()), (Some(40.0), Some(30.0)));
}

#[test]
fn a_dragonbones_file_asks_which_armature_and_is_never_overwritten() {
    let mut driver = Driver::new();
    let rig = dragonbones_with(&["knight", "horse"]);
    open_json(&mut driver, "cast_ske.json", &rig);
    driver.click("horse");
    driver.click("Open");
    driver.click("Layer horse root");
    driver.enter("Rotation", "30");
    driver.ctrl(Key::S);
    driver.choose("cast_ske.json");
    driver.click("Replace");
    assert!(driver.shows("The project was not saved"));
    assert_eq!(read_json(&driver, "cast_ske.json"), rig);
}

#[test]
fn every_sample_opens_from_the_start_screen_and_has_no_file_to_overwrite() {
    for sample in moorea_samples::ALL {
        let mut driver = Driver::new();
        driver.click(sample.title);
        assert!(!driver.document().root().layers.is_empty());
        driver.ctrl(Key::S);
        assert!(driver.shows("Save the project"));
    }
}
