//! Auto-key, key buttons, blank keys, poses, and leaving the classic format.

use eframe::egui::{Key, Modifiers};
use glam::{DVec2, dvec2};
use moorea_engine::Project;
use moorea_engine::unstable::{Blend, Channel, Shown, Value, why_not_classic};
use serde_json::json;

use crate::driver::{Driver, MIDDLE};
use crate::posing::leg;

const BODY: DVec2 = dvec2(MIDDLE.x + 80.0, MIDDLE.y + 60.0);

/// The box has been dragged 50 to the right on frame 12, with auto-key off.
fn with_unkeyed_move() -> Driver {
    let mut driver = Driver::with_box();
    driver.key_with(Modifiers::SHIFT, Key::K);
    driver.enter("Frame", "12");
    driver.drag_on_stage(BODY, BODY + dvec2(50.0, 0.0));
    driver
}

fn classic() -> Driver {
    let mut driver = Driver::new();
    let frames = json!([{ "duration": 20, "image": "tile", "elem": { "x": 100, "y": 100 } }]);
    driver.open_json(json!({
        "layers": [{ "name": "tile", "frames": frames }],
        "texture": { "tile": { "file": "tile.png", "x": 0, "y": 0, "w": 40, "h": 20 } },
        "stage": { "width": 550, "height": 400, "fps": 24 },
    }));
    driver.click("Layer tile");
    driver.enter("Frame", "10");
    driver
}

#[test]
fn with_auto_key_off_a_change_shows_and_waits_for_k() {
    let mut driver = with_unkeyed_move();
    assert_eq!((driver.pivot_of("box").x, driver.keys("box", Channel::X)), (325.0, vec![]));
    assert!(driver.shows("Unkeyed changes here") && driver.shows("Key position: changed"));
    driver.key(Key::K);
    assert_eq!(driver.keys("box", Channel::X), [(0.0, 275.0), (12.0, 325.0)]);
    assert!(!driver.shows("Unkeyed changes"));
    driver.ctrl(Key::Z);
    assert_eq!((driver.pivot_of("box").x, driver.keys("box", Channel::X)), (325.0, vec![]));
    driver.ctrl(Key::Z);
    assert!(driver.pivot_of("box") == MIDDLE && driver.editor().unkeyed().is_empty());
}

#[test]
fn an_unkeyed_change_stays_at_its_frame_until_it_is_keyed_or_discarded() {
    let mut driver = with_unkeyed_move();
    driver.enter("Frame", "3");
    assert!(driver.pivot_of("box") == MIDDLE && driver.shows("Unkeyed changes at frame 12"));
    driver.click("Go there");
    assert_eq!(driver.pivot_of("box").x, 325.0);
    driver.click("Discard changes");
    assert_eq!(driver.pivot_of("box"), MIDDLE);
    driver.ctrl(Key::Z);
    driver.enter("Frame", "3");
    driver.click("Key changes");
    assert_eq!(driver.keys("box", Channel::X), [(0.0, 275.0), (12.0, 325.0)]);
}

#[test]
fn a_key_button_keys_only_its_own_unkeyed_change() {
    let mut driver = with_unkeyed_move();
    driver.enter("Rotation", "30");
    driver.click("Key rotation: changed");
    assert_eq!(driver.keys("box", Channel::Rotation), [(0.0, 0.0), (12.0, 30.0)]);
    assert!(driver.keys("box", Channel::X).is_empty() && driver.shows("Key position: changed"));
}

#[test]
fn an_unkeyed_change_is_not_saved() {
    let mut driver = with_unkeyed_move();
    driver.ctrl(Key::S);
    driver.choose("saved.json");
    assert!(Project::open(driver.path("saved.json")).unwrap().document().root().actions[0].tracks.is_empty());
}

#[test]
fn every_key_button_shows_its_three_states_and_sets_and_removes_a_key() {
    let properties = [
        ("position", Channel::Y),
        ("rotation", Channel::Rotation),
        ("scale", Channel::ScaleY),
        ("skew", Channel::Skew),
        ("pivot", Channel::OriginX),
        ("image", Channel::Image),
        ("opacity", Channel::Alpha),
        ("tint", Channel::Tint),
    ];
    let mut driver = Driver::with_box();
    driver.enter("Frame", "12");
    for (name, channel) in properties {
        let frames = |driver: &Driver| {
            let track = driver.editor().action().unwrap().track(driver.layer("box"), channel).unwrap();
            track.keys().iter().map(|key| key.at).collect::<Vec<_>>()
        };
        driver.click(&format!("Key {name}: no keys"));
        assert_eq!(frames(&driver), [0.0, 12.0], "{name}");
        driver.click(&format!("Key {name}: keyed here"));
        assert_eq!(frames(&driver), [0.0], "{name}");
        assert!(driver.shows(&format!("Key {name}: animated")));
    }
    driver.click("Setup");
    assert!(!driver.shows("Key position"));
}

#[test]
fn the_inspector_keys_an_image_and_a_tint_and_sets_the_blend() {
    let mut driver = Driver::with_box();
    driver.drop_picture("lid");
    driver.enter("Frame", "12");
    driver.click("Layer image");
    driver.click("box");
    driver.enter("Tint hex", "#ff0000");
    driver.enter("Tint hex", "reddish");
    assert!(driver.shows("“reddish” is not six hex digits"));
    driver.click("Blend mode");
    driver.click("Multiply");
    let shown = |name| driver.document().texture_named(name).map(Shown::Texture);
    let (values, layer) = (driver.values("lid"), driver.document().root().layer(driver.layer("lid")).unwrap());
    assert_eq!((values.image, values.tint, layer.blend), (shown("box"), [1.0, 0.0, 0.0], Blend::Multiply));
    assert_eq!((layer.setup.image, layer.setup.tint), (shown("lid"), [1.0; 3]));
}

#[test]
fn the_inspector_keys_ik_and_sets_what_a_bone_inherits() {
    let mut driver = leg();
    driver.harness.set_size(eframe::egui::vec2(1280.0, 1200.0));
    driver.click("Layer shin");
    driver.enter("Frame", "12");
    let knee = driver.pivot_of("shin");
    driver.click("Bend clockwise");
    assert!((driver.pivot_of("shin").y - (400.0 - knee.y)).abs() < 1e-6 && knee.y != 200.0);
    driver.enter("IK weight", "40");
    let (id, action) = (driver.document().root().constraints[0].id, driver.editor().action().unwrap());
    let keyed =
        |channel| action.track(id, channel).unwrap().keys().iter().map(|key| key.value.clone()).collect::<Vec<_>>();
    assert_eq!(keyed(Channel::Weight), [1.0, 0.4].map(Value::Number));
    assert_eq!(keyed(Channel::Bend), [true, false].map(Value::Flag));
    assert!(driver.shows("Key weight: keyed here"));

    driver.click("Setup");
    driver.enter("IK weight", "75");
    driver.click("Inherit rotation");
    let root = driver.document().root();
    let ik = root.constraints[0].ik().unwrap();
    assert_eq!((ik.weight, root.layer(driver.layer("shin")).unwrap().inherit.rotation), (0.75, false));
}

#[test]
fn long_numbers_do_not_push_the_key_buttons_out_of_line() {
    let mut driver = Driver::with_box();
    let column = driver.center_of("Key skew: no keys").x;
    driver.enter("Position X", "-12345.67");
    assert_eq!(["Key position: keyed here", "Key skew: no keys"].map(|name| driver.center_of(name).x), [column; 2]);
}

#[test]
fn f7_blanks_a_layer_from_the_playhead_on() {
    let mut driver = Driver::with_box();
    driver.enter("Frame", "12");
    driver.key(Key::F7);
    assert_eq!((driver.values("box").image, driver.steps().last()), (None, Some(&"Blank key")));
    driver.enter("Frame", "11");
    assert_eq!(driver.drawn_points().len(), 4);
}

#[test]
fn a_pose_is_pasted_at_another_frame_and_reset_to_the_setup() {
    let mut driver = Driver::with_box();
    driver.enter("Frame", "4");
    driver.enter("Rotation", "30");
    driver.enter("Opacity", "50");
    driver.key_with(Modifiers::SHIFT, Key::C);
    driver.enter("Frame", "8");
    driver.enter("Rotation", "90");
    driver.enter("Frame", "12");
    driver.key_with(Modifiers::SHIFT, Key::V);
    assert_eq!(driver.keys("box", Channel::Rotation), [(0.0, 0.0), (4.0, 30.0), (8.0, 90.0), (12.0, 30.0)]);
    assert_eq!(driver.keys("box", Channel::Alpha), [(0.0, 100.0), (4.0, 50.0), (12.0, 50.0)]);
    assert_eq!(driver.keys("box", Channel::X), []);
    driver.key_with(Modifiers::SHIFT, Key::R);
    assert_eq!(driver.values("box"), driver.document().root().layers[0].setup);
}

#[test]
fn a_whole_pose_goes_to_another_action_and_one_layers_to_another_layer() {
    let mut driver = Driver::with_box();
    driver.enter("Rotation", "30");
    driver.key_with(Modifiers::SHIFT, Key::C);
    driver.drop_picture("lid");
    driver.key_with(Modifiers::SHIFT, Key::V);
    assert_eq!(driver.keys("lid", Channel::Rotation), [(0.0, 30.0)]);
    assert_ne!(driver.values("lid").image, driver.values("box").image);

    driver.key(Key::Escape);
    driver.key_with(Modifiers::SHIFT, Key::C);
    driver.click("New action");
    driver.key_with(Modifiers::SHIFT, Key::V);
    assert_eq!(["box", "lid"].map(|name| driver.keys(name, Channel::Rotation)), [[(0.0, 30.0)]; 2]);
}

#[test]
fn a_classic_project_stays_classic_through_keys_flips_and_blanks() {
    let mut driver = classic();
    driver.key(Key::ArrowRight);
    assert_eq!(driver.keys("tile", Channel::Alpha).iter().filter(|key| key.0 == 10.0).count(), 1);
    driver.click("Flip horizontally");
    driver.key(Key::F7);
    assert_eq!((why_not_classic(driver.document()), driver.steps().len()), (None, 3));
    driver.click("Key rotation: keyed here");
    assert!(driver.shows("Key position: animated") && driver.shows("Classic"));
}

#[test]
fn the_editor_says_when_and_why_a_classic_project_becomes_version_2() {
    let mut driver = classic();
    driver.enter("Skew", "10");
    assert!(driver.shows("now saves as version 2, because a classic file cannot hold skew"));
    driver.key(Key::ArrowRight);
    assert!(!driver.shows("now saves") && driver.shows("Version 2"));
    driver.ctrl(Key::Z);
    driver.ctrl(Key::Z);
    assert!(driver.shows("Classic") && !driver.shows("Version 2"));
}
