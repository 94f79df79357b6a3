//! Layers, the inspector, actions and menus.

use eframe::egui::{Event, Key, Modifiers, vec2};
use moorea::state::Mode;
use moorea_engine::unstable::Channel;

use crate::driver::Driver;

#[test]
fn rows_select_hide_and_delete_layers() {
    let mut driver = Driver::with_box();
    driver.drop_picture("lid");
    driver.drop_picture("bow");
    driver.click("Hide Layer box");
    driver.click("Layer bow");
    driver.click_with(Modifiers::COMMAND, "Layer lid");
    driver.key(Key::Delete);
    let left: Vec<_> = driver.document().root().layers.iter().map(|layer| (&*layer.name, layer.hidden)).collect();
    assert_eq!(left, [("box", true)]);
}

#[test]
fn typing_a_name_runs_no_shortcut_and_esc_keeps_the_old_one() {
    let mut driver = Driver::with_box();
    driver.type_in("Layer name", "crates");
    driver.key(Key::Backspace);
    driver.key(Key::Enter);
    driver.type_in("Layer name", "mistake");
    driver.key(Key::Escape);
    assert_eq!(driver.editor().selection.layers(), [driver.layer("crate")]);
    assert_eq!(driver.steps(), ["Import images", "Rename layer"]);
}

#[test]
fn a_click_on_a_name_selects_it_and_a_second_places_the_caret() {
    let mut driver = Driver::with_box();
    let field = driver.center_of("Layer name");
    for typed in ["crate", "s"] {
        driver.pause();
        driver.click_at(field);
        driver.harness.event(Event::Text(typed.to_owned()));
        driver.settle();
    }
    driver.key(Key::Enter);
    assert_eq!(driver.document().root().layers[0].name, "crates");
}

#[test]
fn a_half_typed_number_goes_to_the_layer_that_it_was_typed_for() {
    let mut driver = Driver::with_box();
    driver.drop_picture("lid");
    driver.type_in("Rotation", "45");
    driver.click_at(driver.center_of("Layer box"));
    assert_eq!(["lid", "box"].map(|name| driver.values(name).transform.rotation), [45.0, 0.0]);
}

#[test]
fn scrubbing_a_field_is_one_step() {
    let mut driver = Driver::with_box();
    let field = driver.center_of("Position X");
    driver.drag(field, field + vec2(40.0, 0.0));
    assert_eq!(driver.values("box").transform.position.x, 315.0);
    assert_eq!(driver.steps(), ["Import images", "Change position"]);
}

#[test]
fn with_nothing_selected_the_inspector_edits_the_stage_and_the_action() {
    let mut driver = Driver::with_box();
    driver.key(Key::Escape);
    driver.enter("Stage width", "640");
    driver.enter("Action name", "spin");
    driver.enter("Action length", "30");
    let action = driver.editor().action().unwrap();
    assert_eq!((driver.document().stage.width, action.name.as_str(), action.length), (640, "spin", 30));
}

#[test]
fn each_action_has_its_own_keys() {
    let mut driver = Driver::with_box();
    driver.enter("Opacity", "50");
    driver.click("New action");
    assert_eq!(driver.keys("box", Channel::Alpha), []);
    driver.click("Action action");
    assert_eq!(driver.keys("box", Channel::Alpha), [(0.0, 50.0)]);
    driver.click("Delete action");
    driver.click("Delete action");
    assert_eq!(driver.editor().mode(), Mode::Setup);
}

#[test]
fn the_edit_menu_names_the_step_that_it_undoes() {
    let mut driver = Driver::with_box();
    driver.click("Edit");
    driver.click("Undo import images");
    assert!(driver.document().root().layers.is_empty());
}
