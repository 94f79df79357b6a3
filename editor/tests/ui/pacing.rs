//! Input that arrives all in one frame, as it does after a slow one.

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2};
use glam::DVec2;
use moorea::state::Tool;

use crate::driver::{Driver, MIDDLE, assert_near};

fn all_at_once(driver: &mut Driver, events: impl IntoIterator<Item = Event>) {
    driver.harness.input_mut().events.extend(events);
    driver.settle();
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

#[test]
fn a_click_counts_though_a_frame_lasts_longer_than_a_click_may() {
    let mut driver = Driver::with_box();
    driver.harness.ctx.options_mut(|options| options.input_options.max_click_duration = 0.01);
    let at = driver.center_of("Rotate tool");
    all_at_once(&mut driver, [Event::PointerMoved(at), button(at, true), button(at, false)]);
    assert_eq!(driver.editor().view.tool, Tool::Rotate);
}

#[test]
fn digits_typed_around_a_tab_reach_their_own_fields() {
    let mut driver = Driver::with_box();
    driver.type_in("Position X", "13");
    let tab =
        Event::Key { key: Key::Tab, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
    all_at_once(&mut driver, [Event::Text("5".to_owned()), tab, Event::Text("65".to_owned())]);
    driver.key(Key::Enter);
    assert_eq!(driver.values("box").transform.position, DVec2::new(135.0, 65.0));
}

#[test]
fn keys_that_follow_a_click_on_a_field_go_to_the_field() {
    let mut driver = Driver::with_box();
    let at = driver.center_of("Position X");
    let press = |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
    let click = [Event::PointerMoved(at), button(at, true), button(at, false)];
    all_at_once(&mut driver, click.into_iter().chain([press(Key::Backspace), Event::Text("7".to_owned())]));
    driver.key(Key::Enter);
    assert_eq!(driver.values("box").transform.position.x, 7.0);
}

#[test]
fn a_double_click_within_one_frame_starts_a_rename() {
    let mut driver = Driver::with_box();
    let at = driver.center_of("Action action");
    let clicks = [true, false, true, false].map(|pressed| button(at, pressed));
    all_at_once(&mut driver, [Event::PointerMoved(at)].into_iter().chain(clicks));
    all_at_once(&mut driver, [Event::Text("idle".to_owned())]);
    driver.key(Key::Enter);
    assert_eq!(driver.editor().action().unwrap().name, "idle");
}

#[test]
fn a_drag_within_one_frame_still_moves_the_layer() {
    let mut driver = Driver::with_box();
    let [from, to] =
        [DVec2::new(-40.0, 40.0), DVec2::new(-140.0, 90.0)].map(|offset| driver.on_screen(MIDDLE + offset));
    all_at_once(
        &mut driver,
        [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)],
    );
    let position = driver.values("box").transform.position;
    assert_near(position.x, MIDDLE.x - 100.0, 0.02);
    assert_near(position.y, MIDDLE.y + 50.0, 0.02);
    assert_eq!(driver.steps().len(), 2);
}
