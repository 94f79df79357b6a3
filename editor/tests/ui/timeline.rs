//! The playhead and the keys.

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2};
use moorea_engine::unstable::{Channel, Ease};

use crate::driver::{Driver, assert_near};

pub const KEYS: [(f64, f64); 3] = [(0.0, 0.0), (10.0, 90.0), (20.0, 180.0)];

/// The box turns from 0° at frame 0, through 90° at 10, to 180° at 20. The action is 48 frames long.
pub fn with_keys() -> Driver {
    let mut driver = Driver::with_box();
    for (frame, degrees) in KEYS {
        driver.enter("Frame", &frame.to_string());
        driver.enter("Rotation", &degrees.to_string());
    }
    assert_eq!(driver.keys("box", Channel::Rotation), KEYS);
    driver
}

/// A point of the box's lane, measured from its keys at frames 0 and 10.
pub fn lane_at(driver: &Driver, frame: f32) -> Pos2 {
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

#[test]
fn keys_jump_to_the_previous_and_next_key() {
    let mut driver = with_keys();
    for (key, frame) in [(Key::Comma, 10), (Key::Comma, 0), (Key::Comma, 0), (Key::Period, 10), (Key::Period, 20)] {
        driver.key_with(Modifiers::ALT, key);
        assert_eq!(driver.editor().playback.frame(), frame);
    }
}

#[test]
fn playback_keeps_to_the_loop_range_at_the_chosen_speed() {
    let mut driver = with_keys();
    let on_ruler = |driver: &Driver, frame| pos2(lane_at(driver, frame).x, driver.center_of("Ruler").y - 4.0);
    drag_with(&mut driver, Modifiers::SHIFT, |driver| (on_ruler(driver, 5.0), on_ruler(driver, 12.0)));
    assert_eq!(driver.editor().playback.range, Some((5, 12)));
    let grip = driver.center_of("End of the loop range");
    driver.drag(grip, pos2(lane_at(&driver, 9.0).x, grip.y));
    driver.click("Playback speed");
    driver.click("0.5×");
    driver.key(Key::Space);
    driver.harness.step();
    let start = driver.editor().playback.position();
    driver.harness.run_steps(10);
    assert_near(driver.editor().playback.position(), 5.0 + (start - 5.0 + 6.0) % 4.0, 1e-3);
    driver.key(Key::Space);
    driver.key(Key::Backslash);
    assert_eq!(driver.editor().playback.range, None);
}

#[test]
fn time_zooms_and_fits_again() {
    let mut driver = with_keys();
    let width = |driver: &Driver| f64::from(lane_at(driver, 10.0).x - lane_at(driver, 0.0).x);
    driver.key(Key::Home);
    let fitted = width(&driver);
    driver.key(Key::Equals);
    assert_near(width(&driver), fitted * 1.5, 0.1);
    driver.move_to(lane_at(&driver, 5.0));
    driver.key(Key::F);
    assert_near(width(&driver), fitted, 0.1);
}

/// Drags between the two points that `path` finds, with keys held.
pub fn drag_with(driver: &mut Driver, modifiers: Modifiers, path: impl Fn(&Driver) -> (Pos2, Pos2)) {
    let (from, to) = path(driver);
    driver.harness.event(Event::ModifiersChanged(modifiers));
    driver.move_to(from);
    driver.harness.event(Event::PointerButton { pos: from, button: PointerButton::Primary, pressed: true, modifiers });
    driver.move_to(from.lerp(to, 0.5));
    driver.move_to(to);
    driver.harness.event(Event::PointerButton { pos: to, button: PointerButton::Primary, pressed: false, modifiers });
    driver.harness.event(Event::ModifiersChanged(Modifiers::NONE));
    driver.settle();
}

pub fn double_click(driver: &mut Driver, position: Pos2) {
    // Long enough for an earlier click not to count.
    driver.harness.run_steps(15);
    driver.move_to(position);
    for pressed in [true, false, true, false] {
        driver.button(PointerButton::Primary, position, pressed);
    }
    driver.settle();
}

/// The ease of each key of one of the box's channels.
pub fn eases(driver: &Driver, channel: Channel) -> Vec<Ease> {
    let track = driver.editor().action().unwrap().track(driver.layer("box"), channel).unwrap();
    track.keys().iter().map(|key| key.ease.clone()).collect()
}
