//! Making buttons, giving them links and states, and trying them.

use eframe::egui::{Key, Modifiers};
use glam::dvec2;
use moorea::edit::layers;
use moorea::panels::state_note;
use moorea::state::{Editor, Notice, Tool};
use moorea_engine::unstable::{Button, Channel, Document, Rig};
use moorea_engine::{Player, Project};

use crate::driver::{Driver, MIDDLE};
use crate::shipping::assert_plays_everywhere;

impl Driver {
    /// Opens the project again with a change that the interface cannot make.
    pub fn reopen_with(&mut self, change: impl FnOnce(&mut Document)) {
        let mut document = self.document().clone();
        change(&mut document);
        self.harness.state_mut().show_project(Editor::new(Project::from_document("changed", &document).unwrap()));
        self.settle();
    }

    pub fn problems(&self) -> Vec<&str> {
        self.editor().problems().iter().map(|problem| problem.text.as_str()).collect()
    }

    fn button_of(&self, layer: &str) -> Button {
        self.document().root().layer(self.layer(layer)).unwrap().button.clone().unwrap()
    }

    fn key_new_state(&mut self, state: &str, field: &str, value: &str) {
        self.click("Layer button");
        self.click(&format!("New {state} action"));
        self.enter(field, value);
    }

    /// Where the stage shows `box`, once any state has come to rest.
    fn shown_box(&mut self) -> (f64, f64) {
        self.harness.run_steps(10);
        let viewport = &self.harness.state().workspace().unwrap().panels.viewport;
        let scene = viewport.tool_scene(self.editor()).unwrap_or_else(|| self.editor().scene().unwrap());
        scene.layer_pose(self.layer("box")).unwrap().world.translation.into()
    }
}

/// `box` is a button that moves to x 500 under the pointer.
fn with_hover() -> Driver {
    let mut driver = Driver::with_box();
    driver.key_with(Modifiers::SHIFT, Key::B);
    driver.key_new_state("hover", "Position X", "500");
    driver
}

#[test]
fn art_becomes_a_button_that_fits_it_and_has_its_words_in_one_step() {
    let mut driver = Driver::for_drawing();
    driver.drop_picture("box");
    driver.write(MIDDLE - dvec2(60.0, 20.0), &["Buy", "now"]);
    driver.ctrl(Key::A);
    let (before, steps) = (driver.document().clone(), driver.steps().len());
    driver.click("Reuse");
    driver.click("Make button");
    assert_eq!((&driver.steps()[steps..], &*driver.button_of("button").label), (&["Make button"][..], "Buy now"));
    driver.click("Layer button art");
    driver.click("Setup");
    driver.key_with(Modifiers::SHIFT, Key::ArrowDown);
    let player = Player::new(&driver.reopened());
    let hits = [133.0, 127.0, 287.0, 293.0].map(|y| player.hit_test(275.0, y));
    assert_eq!(hits, [Some("button"), None, Some("button"), None]);
    driver.key_with(Modifiers::SHIFT, Key::B);
    assert_eq!(driver.refusal(), "“button” is a button already");
    (0..2).for_each(|_| driver.ctrl(Key::Z));
    assert_eq!(*driver.document(), before);
}

#[test]
fn a_link_that_could_run_a_script_is_refused_and_the_rest_is_saved_and_plays() {
    let mut driver = with_hover();
    driver.click("Layer button");
    driver.enter("Button label", "Shop now");
    driver.enter("Button link", "https://shop.example/sale");
    driver.enter("Button link", "javascript:alert(1)");
    assert!(driver.refusal().contains("only http, https and relative links"));
    driver.click("Button pressed action");
    driver.click("hover");
    let (button, project) = (driver.button_of("button"), driver.reopened());
    assert_eq!((&*button.label, button.link.as_ref().unwrap().as_str()), ("Shop now", "https://shop.example/sale"));
    assert_eq!(button.pressed.as_deref(), Some("hover"));
    assert_eq!(project.document().root().layers[0].button, Some(button));
    assert_plays_everywhere(project.document(), &[0], |_| ());
    driver.enter("Button link", " ");
    assert_eq!(driver.button_of("button").link, None);
    driver.click("Remove button");
    assert_eq!(driver.document().root().layers[0].button, None);
    driver.click("Make button");
    assert_eq!((driver.document().root().layers.len(), &*driver.button_of("button").label), (2, "box"));
}

#[test]
fn a_new_state_is_short_ready_for_keys_and_follows_its_action() {
    let mut driver = with_hover();
    let action = driver.editor().action().unwrap();
    assert_eq!((&*action.name, action.plays), ("hover", 1));
    assert_eq!(driver.keys("box", Channel::X), [(0.0, 275.0), (6.0, 500.0)]);
    assert!(state_note(driver.document().root(), action).unwrap().contains("takes over only “box”, with children"));
    driver.key(Key::Escape);
    driver.enter("Action name", "glow");
    assert_eq!(driver.button_of("button").hover.as_deref(), Some("glow"));
    driver.click("Delete action");
    assert_eq!((driver.button_of("button").hover, driver.problems()), (None, vec![]));
}

#[test]
fn trying_a_button_shows_its_states_over_the_main_action_and_changes_nothing() {
    let mut driver = with_hover();
    driver.key_new_state("pressed", "Position Y", "50");
    driver.click("Layer button");
    driver.enter("Button link", "sale.html");
    let before = driver.document().clone();
    driver.key_with(Modifiers::ALT, Key::B);
    assert_eq!((&*driver.editor().action().unwrap().name, driver.editor().playback.is_playing()), ("action", true));
    let (on, beside) = (driver.on_screen(MIDDLE), driver.on_screen(dvec2(20.0, 20.0)));
    driver.move_to(on);
    assert_eq!(driver.shown_box(), (500.0, 200.0));
    driver.press_at(on);
    assert_eq!(driver.shown_box(), (275.0, 50.0));
    driver.release_at(on);
    assert_eq!(driver.editor().notice, Some(Notice::Done("Clicked “box”, which goes to sale.html".to_owned())));
    driver.move_to(beside);
    assert_eq!((driver.shown_box(), driver.document()), ((275.0, 200.0), &before));
    driver.click("Try buttons");
    assert_eq!((driver.editor().view.tool, driver.editor().playback.is_playing()), (Tool::Move, false));
}

/// The layers that each button's hover state moves.
fn hovered_layers(driver: &Driver) -> Vec<Vec<String>> {
    let rig = Rig::new(driver.editor().whole_document()).unwrap();
    let tops = rig.buttons().into_iter().map(|button| button.hover.unwrap().tops);
    tops.map(|tops| tops.iter().map(|node| rig.path(*node)).collect()).collect()
}

#[test]
fn a_copy_of_a_button_gets_states_of_its_own() {
    let mut driver = with_hover();
    driver.ctrl(Key::D);
    assert_eq!(hovered_layers(&driver), [["box 2"], ["box"]]);
}

#[test]
fn making_a_symbol_keeps_what_a_state_takes_over() {
    let mut driver = with_hover();
    driver.click("Action action");
    driver.drop_picture("lid");
    driver.key(Key::End);
    driver.enter("Rotation", "90");
    driver.key(Key::F8);
    assert_eq!((driver.steps().last(), hovered_layers(&driver)), (Some(&"Make symbol"), vec![vec!["box".to_owned()]]));
    driver.click("Layer button");
    driver.key(Key::F8);
    assert_eq!(driver.refusal(), "The button “button” ties “button” to “box”. Select both, or neither.");
    driver.click("New pressed action");
    driver.key(Key::F8);
    assert_eq!((hovered_layers(&driver), driver.problems()), (vec![vec!["box/box".to_owned()]], vec![]));
}

#[test]
fn problems_name_what_a_button_lacks() {
    let mut driver = with_hover();
    let id = driver.layer("box");
    let button = Button { pressed: Some("gone".to_owned()), ..Button::default() };
    driver.reopen_with(|document| layers::change(document, id, |layer| layer.button = Some(button)));
    let expected = [
        "The button “box” has no label for screen readers",
        "The button “box” has no hit area, so it cannot be clicked",
        "The button “box” has the pressed action “gone”, which does not exist",
    ];
    assert_eq!(driver.problems(), expected);
}
