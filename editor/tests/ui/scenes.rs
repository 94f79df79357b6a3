//! A map that is larger than the stage, and layers that are fixed to the screen.

use eframe::egui::Key;

use crate::driver::Driver;

#[test]
fn a_layer_is_fixed_to_the_screen_in_one_step_and_saved_so() {
    let mut driver = Driver::with_box();
    driver.activate("Fixed to screen");
    assert_eq!(driver.steps().last(), Some(&"Fix to screen"));
    assert!(driver.reopened().document().root().layers[0].fixed);
    driver.ctrl(Key::Z);
    assert!(!driver.document().root().layers[0].fixed);
}

#[test]
fn a_child_of_a_fixed_layer_cannot_be_released_alone() {
    let mut driver = Driver::new();
    driver.click(moorea_samples::CARNIVAL.title);
    driver.click("Layer ribbon");
    driver.activate("Fixed to screen");
    assert_eq!(driver.steps(), [""; 0]);
}
