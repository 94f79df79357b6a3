//! Nudging, flipping, aligning and distributing.

use eframe::egui::{Key, Modifiers};
use glam::{DVec2, dvec2};
use serde_json::json;

use crate::driver::Driver;
use crate::posing::assert_same_points;

/// Three selected tiles of 40 × 20, of which `b` is twice as large.
fn tiles() -> Driver {
    let mut driver = Driver::with_layers(json!([
        { "id": 1, "name": "a", "image": "tile", "setup": { "x": 100, "y": 100 } },
        { "id": 2, "name": "b", "image": "tile", "setup": { "x": 120, "y": 130, "scaleX": 2, "scaleY": 2 } },
        { "id": 3, "name": "c", "image": "tile", "setup": { "x": 400, "y": 300 } },
    ]));
    driver.ctrl(Key::A);
    driver
}

/// A selected tile under a parent that is turned and enlarged.
fn turned_child() -> Driver {
    let mut driver = Driver::with_layers(json!([
        { "id": 2, "name": "hand", "parent": 1, "image": "tile", "setup": { "rotation": 25 } },
        { "id": 1, "name": "arm", "setup": { "x": 200, "y": 150, "rotation": 90, "scaleX": 2, "scaleY": 2 } },
    ]));
    driver.click("Layer hand");
    driver
}

#[test]
fn arrows_nudge_by_stage_pixels_and_by_ten_with_shift() {
    let mut driver = turned_child();
    driver.key(Key::ArrowRight);
    driver.key_with(Modifiers::SHIFT, Key::ArrowUp);
    assert_same_points(&[driver.pivot_of("hand")], &[dvec2(201.0, 140.0)]);
    driver.key_with(Modifiers::SHIFT, Key::ArrowLeft);
    driver.key(Key::ArrowDown);
    assert_same_points(&[driver.pivot_of("hand")], &[dvec2(191.0, 141.0)]);
    assert_eq!(driver.steps()[1..], ["Nudge"; 4]);
}

#[test]
fn a_flip_mirrors_what_the_stage_shows_and_adds_no_skew() {
    for (command, mirror) in [("Flip horizontally", dvec2(-1.0, 1.0)), ("Flip vertically", dvec2(1.0, -1.0))] {
        let mut driver = turned_child();
        let pivot = driver.pivot_of("hand");
        let mirrored: Vec<_> = driver.drawn_points().iter().map(|point| pivot + (point - pivot) * mirror).collect();
        driver.click(command);
        assert_same_points(&driver.drawn_points(), &mirrored);
        assert_eq!(driver.values("hand").transform.skew, 0.0);
    }
}

#[test]
fn several_layers_flip_as_a_whole() {
    let mut driver = tiles();
    let mirrored: Vec<_> = driver.drawn_points().iter().map(|point| point.with_x(540.0 - point.x)).collect();
    driver.click("Flip horizontally");
    assert_same_points(&driver.drawn_points(), &mirrored);
}

#[test]
fn layers_align_and_distribute_by_what_they_draw() {
    let across = |x: [f64; 3]| [dvec2(x[0], 100.0), dvec2(x[1], 130.0), dvec2(x[2], 300.0)];
    let down = |y: [f64; 3]| [dvec2(100.0, y[0]), dvec2(120.0, y[1]), dvec2(400.0, y[2])];
    let cases: [(&str, [DVec2; 3]); 8] = [
        ("Align left edges", across([100.0; 3])),
        ("Align centres", across([250.0, 230.0, 250.0])),
        ("Align right edges", across([400.0, 360.0, 400.0])),
        ("Align tops", down([100.0; 3])),
        ("Align middles", down([200.0, 190.0, 200.0])),
        ("Align bottoms", down([300.0, 280.0, 300.0])),
        ("Distribute horizontally", across([100.0, 230.0, 400.0])),
        ("Distribute vertically", down([100.0, 190.0, 300.0])),
    ];
    let mut driver = tiles();
    for (command, expected) in cases {
        driver.click("Align");
        driver.click(command);
        assert_eq!(["a", "b", "c"].map(|name| driver.pivot_of(name)), expected, "{command}");
        driver.ctrl(Key::Z);
    }
}

#[test]
fn one_layer_aligns_with_the_stage() {
    let mut driver = tiles();
    driver.click("Layer a");
    driver.click("Align");
    driver.click("Align right edges");
    assert_eq!(driver.pivot_of("a"), dvec2(510.0, 100.0));
}
