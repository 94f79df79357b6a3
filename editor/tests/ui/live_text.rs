//! Text that a page may change.

use eframe::egui::Key;
use moorea::edit::layers;

use crate::driver::{Driver, MIDDLE};

fn with_live_price() -> Driver {
    let mut driver = Driver::for_drawing();
    driver.write(MIDDLE, &["price"]);
    driver.click("Live text");
    driver
}

#[test]
fn a_live_text_is_saved_and_keeps_its_name_when_its_words_change() {
    let mut driver = with_live_price();
    assert!(driver.shows("setText(\"price\", …)"));
    driver.click("Text content");
    driver.harness.event(eframe::egui::Event::Text("99".to_owned()));
    driver.key(Key::Escape);
    assert_eq!(driver.steps()[1..], ["Change live text", "Edit text"]);
    let project = driver.reopened();
    let layer = &project.document().root().layers[0];
    assert_eq!((&*layer.name, layer.live), ("price", true));
    driver.click("Layer price");
    driver.click("Live text");
    assert!(!driver.document().root().layers[0].live);
}

#[test]
fn problems_name_a_live_layer_with_no_text_or_with_a_namesake() {
    let mut driver = with_live_price();
    driver.ctrl(Key::D);
    assert!(driver.problems().is_empty());
    driver.enter("Layer name", "price");
    assert_eq!(driver.problems(), ["A page cannot tell the live text “price” from another of that name"; 2]);
    driver.ctrl(Key::Z);
    let id = driver.layer("price");
    driver.reopen_with(|document| layers::change(document, id, |layer| layer.setup.image = None));
    assert_eq!(driver.problems(), ["The layer “price” is marked live, and shows no text"]);
    driver.click("Layer price");
    driver.activate("Image");
    driver.click("Mark text as live");
    assert!(driver.problems().is_empty());
}
