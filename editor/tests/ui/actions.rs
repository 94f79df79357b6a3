//! The list of actions, events, draw-order keys and constraint keys.

use eframe::egui::{Key, Modifiers, pos2};
use moorea::edit::{events, order};
use moorea::state::{Editor, Notice};
use moorea_engine::Project;
use moorea_engine::unstable::{Channel, Constraint, ConstraintKind, Extra, Ik, Value};
use serde_json::json;

use crate::driver::Driver;
use crate::timeline::{KEYS, double_click, lane_at, with_keys};

fn names(driver: &Driver) -> Vec<&str> {
    driver.document().root().actions.iter().map(|action| action.name.as_str()).collect()
}

fn double_click_lane(driver: &mut Driver, lane: &str, frame: f32) {
    let place = pos2(lane_at(driver, frame).x, driver.center_of(&format!("Lane {lane}")).y);
    double_click(driver, place);
}

#[test]
fn an_action_is_duplicated_renamed_and_reordered() {
    let mut driver = with_keys();
    driver.click("Duplicate action");
    assert_eq!(driver.keys("box", Channel::Rotation), KEYS);
    let row = driver.center_of("Action action 2");
    double_click(&mut driver, row);
    driver.enter("New name", "spin");
    assert_eq!(names(&driver), ["action", "spin"]);
    driver.drag(driver.center_of("Action spin"), driver.center_of("Action action"));
    assert_eq!(names(&driver), ["spin", "action"]);
    assert!(driver.steps().ends_with(&["Duplicate action", "Rename action", "Reorder actions"]));
}

#[test]
fn an_action_loops_or_plays_once_and_its_end_is_dragged() {
    let mut driver = with_keys();
    driver.click("Loops Action action");
    let end = driver.center_of("End of the action");
    driver.drag(end, pos2(lane_at(&driver, 30.0).x, end.y));
    let action = driver.editor().action().unwrap();
    assert_eq!((action.plays, action.length), (1, 30));
}

#[test]
fn closing_the_loop_keys_the_end_like_the_start_and_leaves_a_whole_turn() {
    let mut driver = with_keys();
    driver.enter("Opacity", "50");
    driver.key(Key::End);
    driver.enter("Rotation", "350");
    driver.click("Animation");
    driver.click("Close the loop");
    assert_eq!(driver.keys("box", Channel::Alpha), [(0.0, 100.0), (20.0, 50.0), (48.0, 100.0)]);
    assert_eq!(driver.keys("box", Channel::Rotation)[3], (48.0, 360.0));
}

#[test]
fn an_action_is_given_a_speed_and_a_number_of_plays() {
    let mut driver = Driver::with_box();
    driver.key(Key::Escape);
    driver.enter("Action speed", "50");
    assert!(driver.shows("4.00 s") && !driver.shows("Times played"));
    driver.click("Action loops");
    driver.enter("Times played", "3");
    let action = driver.editor().action().unwrap();
    assert_eq!((action.length, action.speed, action.plays), (48, 0.5, 3));
}

#[test]
fn a_new_event_is_named_by_typing_even_if_the_inspector_was_behind() {
    let mut driver = Driver::with_box();
    driver.click("History");
    driver.key_with(Modifiers::SHIFT, Key::E);
    driver.harness.event(eframe::egui::Event::Text("bounce".to_owned()));
    driver.key(Key::Enter);
    assert_eq!(events::at(driver.editor().action().unwrap(), 0.0)[0].name, "bounce");
}

#[test]
fn an_event_gets_a_name_and_data_and_joins_another_that_it_is_dragged_onto() {
    let mut driver = with_keys();
    driver.key_with(Modifiers::SHIFT, Key::E);
    driver.enter("Event name", "land");
    driver.enter("Event data", "{volume: 1}");
    assert!(matches!(driver.editor().notice, Some(Notice::Problem(_))));
    driver.enter("Event data", r#"{"volume": 0.5}"#);
    double_click_lane(&mut driver, "Events", 5.0);
    driver.drag(driver.center_of("Key of Events at frame 5"), driver.center_of("Key of Events at frame 20"));
    let fired = |driver: &Driver| -> Vec<_> {
        let fired = events::at(driver.editor().action().unwrap(), 20.0).iter();
        fired.map(|event| (event.name.clone(), event.data.clone())).collect()
    };
    assert_eq!(fired(&driver), [("land".to_owned(), json!({"volume": 0.5})), ("event".to_owned(), json!(null))]);
    driver.click("Remove");
    assert_eq!(fired(&driver).len(), 1);
}

#[test]
fn a_draw_order_key_changes_what_is_in_front_from_its_frame_on() {
    let mut driver = with_keys();
    driver.drop_picture("lid");
    double_click_lane(&mut driver, "Draw order", 5.0);
    driver.drag(driver.center_of("Place of box"), driver.center_of("Place of lid"));
    let (action, lid, the_box) = (driver.editor().action().unwrap().id, driver.layer("lid"), driver.layer("box"));
    assert_eq!(
        [4.0, 5.0].map(|frame| order::at_frame(driver.document().root(), action, frame)),
        [[lid, the_box], [the_box, lid]]
    );
    assert_eq!(driver.editor().scene().unwrap().picture_at(crate::driver::MIDDLE), Some(the_box));
}

#[test]
fn a_constraint_has_a_row_whose_weight_and_bend_are_keyed() {
    let mut driver = with_keys();
    driver.drop_picture("lid");
    let mut document = driver.document().clone();
    let (id, bone, target) = (document.new_id(), driver.layer("box"), driver.layer("lid"));
    let kind = ConstraintKind::Ik(Ik { bone, two_bones: false, target, weight: 1.0, bend_positive: true });
    document.root_mut().constraints.push(Constraint { id, name: "reach".to_owned(), kind, extra: Extra::new() });
    driver.harness.state_mut().show_project(Editor::new(Project::from_document("rig", &document).unwrap()));
    driver.settle();
    double_click_lane(&mut driver, "reach", 8.0);
    driver.enter("IK weight", "50");
    driver.click("Clockwise");
    let value = |channel, frame| driver.editor().action().unwrap().track(id, channel).unwrap().value(frame);
    assert_eq!(
        (value(Channel::Weight, 4.0), value(Channel::Bend, 8.0)),
        (Some(Value::Number(0.75)), Some(Value::Flag(false)))
    );
}
