//! The playhead and the keys.

use eframe::egui::{Key, Modifiers, Pos2, pos2};
use moorea_engine::unstable::Channel;

use crate::driver::{Driver, assert_near};

const KEYS: [(f64, f64); 3] = [(0.0, 0.0), (10.0, 90.0), (20.0, 180.0)];

fn with_keys() -> Driver {
    let mut driver = Driver::with_box();
    for (frame, degrees) in KEYS {
        driver.enter("Frame", &frame.to_string());
        driver.enter("Rotation", &degrees.to_string());
    }
    assert_eq!(driver.keys("box", Channel::Rotation), KEYS);
    driver
}

/// A point of the box's lane, measured from its keys at frames 0 and 10.
fn lane_at(driver: &Driver, frame: f32) -> Pos2 {
    driver.center_of("Key of box at frame 0").lerp(driver.center_of("Key of box at frame 10"), frame / 10.0)
}

#[test]
fn the_ruler_and_the_keyboard_move_the_playhead() {
    let mut driver = with_keys();
    driver.click_at(pos2(lane_at(&driver, 5.0).x, driver.center_of("Ruler").y));
    assert_eq!(driver.values("box").transform.rotation, 45.0);
    for (key, frame) in [(Key::Period, 6), (Key::Comma, 5), (Key::End, 48), (Key::Home, 0), (Key::Comma, 0)] {
        driver.key(key);
        assert_eq!(driver.editor().playback.frame(), frame);
    }
}

#[test]
fn space_plays_at_the_frame_rate_and_the_window_rests_after_it() {
    let mut driver = Driver::with_box();
    driver.key(Key::Space);
    driver.harness.step();
    let start = driver.editor().playback.position();
    driver.harness.run_steps(10);
    assert_near(driver.editor().playback.position() - start, 12.0, 1e-3);
    driver.key(Key::Space);
    assert!(!driver.editor().playback.is_playing());
    assert!(!driver.harness.ctx.has_requested_repaint());
}

#[test]
fn a_key_is_dragged_in_time_in_one_step() {
    let mut driver = with_keys();
    let steps_before = driver.steps().len();
    driver.drag(lane_at(&driver, 10.0), lane_at(&driver, 30.0));
    assert_eq!(driver.keys("box", Channel::Rotation), [(0.0, 0.0), (20.0, 180.0), (30.0, 90.0)]);
    assert_eq!(driver.steps()[steps_before..], ["Move keys"]);
}

#[test]
fn several_keys_move_together() {
    let mut driver = with_keys();
    driver.click("Key of box at frame 10");
    driver.click_with(Modifiers::SHIFT, "Key of box at frame 20");
    driver.drag(lane_at(&driver, 10.0), lane_at(&driver, 4.0));
    assert_eq!(driver.keys("box", Channel::Rotation), [(0.0, 0.0), (4.0, 90.0), (14.0, 180.0)]);
}

#[test]
fn esc_puts_dragged_keys_back() {
    let mut driver = with_keys();
    let (from, to) = (lane_at(&driver, 10.0), lane_at(&driver, 20.0));
    driver.press_at(from);
    driver.move_to(to);
    assert_eq!(driver.keys("box", Channel::Rotation), [(0.0, 0.0), (20.0, 90.0)]);
    driver.key(Key::Escape);
    driver.release_at(to);
    assert_eq!(driver.keys("box", Channel::Rotation), KEYS);
}

#[test]
fn delete_takes_the_selected_keys_and_leaves_the_layer() {
    let mut driver = with_keys();
    driver.click("Key of box at frame 10");
    driver.key(Key::Delete);
    driver.key(Key::Delete);
    assert_eq!(driver.keys("box", Channel::Rotation), [KEYS[0], KEYS[2]]);
}

#[test]
fn k_keys_the_selection_as_it_stands() {
    let mut driver = with_keys();
    driver.enter("Frame", "5");
    driver.key(Key::K);
    assert_eq!(driver.keys("box", Channel::Rotation)[1], (5.0, 45.0));
    assert_eq!(driver.keys("box", Channel::X), [(0.0, 275.0), (5.0, 275.0)]);
}
