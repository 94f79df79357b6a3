//! Actions that follow each other.

use eframe::egui::{Key, Modifiers};
use moorea::edit::actions;

use crate::driver::Driver;

/// `action`, of 12 frames, runs into `action 2`.
fn with_intro() -> Driver {
    let mut driver = Driver::with_box();
    driver.enter("Length in frames", "12");
    driver.click("New action");
    driver.click("Action action");
    driver.click("At the end of the action");
    driver.click("Play action 2");
    driver
}

fn ending(driver: &Driver) -> (u32, Option<String>) {
    let project = driver.reopened();
    let intro = &project.document().root().actions[0];
    (intro.plays, intro.next.clone())
}

fn current(driver: &Driver) -> (&str, bool) {
    (&driver.editor().action().unwrap().name, driver.editor().playback.is_playing())
}

#[test]
fn choosing_what_follows_ends_a_loop_in_one_step_and_the_name_stays_sound() {
    let mut driver = with_intro();
    assert_eq!(ending(&driver), (1, Some("action 2".to_owned())));
    driver.ctrl(Key::Z);
    assert_eq!(ending(&driver), (0, None));
    driver.ctrl(Key::Y);
    driver.click("Plays once Action action");
    assert_eq!(ending(&driver), (0, None));
    driver.ctrl(Key::Z);
    driver.click("Action action 2");
    driver.key(Key::Escape);
    driver.enter("Action name", "idle");
    assert_eq!(ending(&driver), (1, Some("idle".to_owned())));
    driver.click("Delete action");
    assert_eq!(ending(&driver), (1, None));
}

#[test]
fn space_plays_the_intro_alone_and_the_sequence_runs_on_and_comes_back() {
    let mut driver = with_intro();
    driver.key(Key::Space);
    driver.harness.run_steps(20);
    assert_eq!(current(&driver), ("action", true));
    driver.key(Key::Space);
    driver.enter("Frame", "7");
    driver.click("Play sequence");
    driver.harness.run_steps(20);
    assert_eq!(current(&driver), ("action 2", true));
    driver.key_with(Modifiers::SHIFT, Key::Space);
    assert_eq!((current(&driver), driver.editor().playback.frame()), (("action", false), 7));

    driver.click("Action action 2");
    driver.click("At the end of the action");
    driver.click("Stop");
    driver.key_with(Modifiers::SHIFT, Key::Space);
    assert_eq!(current(&driver), ("action", true));
    driver.harness.run_steps(60);
    assert_eq!((current(&driver), driver.editor().playback.frame()), (("action 2", false), 48));
}

#[test]
fn a_next_action_that_does_not_exist_is_a_problem_until_it_is_changed() {
    let mut driver = with_intro();
    let id = driver.editor().action().unwrap().id;
    driver.reopen_with(|document| actions::change(document, id, |action| action.next = Some("gone".to_owned())));
    assert_eq!(driver.problems(), ["“action” is followed by “gone”, which does not exist"]);
    driver.click("What follows");
    driver.click("Stop");
    assert!(driver.problems().is_empty());
}
