//! The graph editor and the ease presets.

use eframe::egui::{Key, Modifiers, vec2};
use moorea::edit::eases as edit_eases;
use moorea::edit::keys::KeyId;
use moorea::state::Editor;
use moorea_engine::Project;
use moorea_engine::unstable::{Channel, Curve, Direction, Ease};

use crate::driver::{Driver, assert_near};
use crate::timeline::{KEYS, double_click, drag_with, eases, with_keys};

const START: &str = "Point of box Rotation at frame 0";
const MIDDLE: &str = "Point of box Rotation at frame 10";
const END: &str = "Point of box Rotation at frame 20";

fn with_graph() -> Driver {
    let mut driver = with_keys();
    driver.click("Curves");
    driver
}

fn controls(driver: &Driver, index: usize) -> [f64; 4] {
    let Ease::Bezier(controls) = eases(driver, Channel::Rotation)[index] else { panic!("not a Bézier") };
    controls
}

#[test]
fn a_preset_eases_the_selected_keys() {
    let mut driver = with_keys();
    driver.click("Key of box at frame 10");
    driver.click("Ease");
    driver.click("Bounce out");
    let bounce = Ease::Named(Curve::Bounce, Direction::Out);
    assert_eq!(eases(&driver, Channel::Rotation), [Ease::Linear, bounce, Ease::Linear]);
}

#[test]
fn the_graph_and_the_timeline_share_their_time_axis() {
    let mut driver = with_keys();
    driver.key(Key::Equals);
    let x = driver.center_of("Key of box at frame 20").x;
    driver.click("Curves");
    assert_near(driver.center_of(END).x.into(), x.into(), 0.1);
}

#[test]
fn a_key_is_dragged_in_time_and_value_and_esc_puts_it_back() {
    let mut driver = with_graph();
    let (from, to) = (driver.center_of(MIDDLE), driver.center_of(START).lerp(driver.center_of(MIDDLE), 0.5));
    driver.press_at(from);
    driver.move_to(to);
    driver.key(Key::Escape);
    driver.release_at(to);
    assert_eq!(driver.keys("box", Channel::Rotation), KEYS);
    driver.drag(from, to);
    assert_eq!(driver.keys("box", Channel::Rotation), [KEYS[0], (5.0, 45.0), KEYS[2]]);
    driver.enter("Value of the selected keys", "30");
    assert_eq!(driver.keys("box", Channel::Rotation)[1], (5.0, 30.0));
}

#[test]
fn a_scale_key_is_typed_in_percent_as_in_the_inspector() {
    let mut driver = Driver::with_box();
    driver.enter("Scale X", "50");
    driver.click("Key of box at frame 0");
    driver.click("Curves");
    driver.enter("Value of the selected keys", "135");
    assert_eq!(driver.keys("box", Channel::ScaleX), [(0.0, 1.35)]);
}

#[test]
fn keys_of_several_channels_move_together_and_a_channel_can_be_shown_alone() {
    let mut driver = with_keys();
    driver.enter("Opacity", "50");
    driver.click("Curves");
    let (top, bottom) = (driver.center_of(END), driver.center_of("Point of box Opacity at frame 20"));
    driver.drag(top + vec2(40.0, -9.0), bottom + vec2(-40.0, 9.0));
    drag_with(&mut driver, Modifiers::SHIFT, |driver| {
        (top, top + (driver.center_of(MIDDLE) - driver.center_of(START)))
    });
    assert_eq!(driver.keys("box", Channel::Rotation)[2], (30.0, 180.0));
    assert_eq!(driver.keys("box", Channel::Alpha)[1], (30.0, 50.0));
    driver.click("Curve box Opacity");
    assert!(!driver.shows(MIDDLE) && driver.shows("Point of box Opacity"));
}

#[test]
fn a_handle_turns_the_one_in_line_with_it_unless_alt_is_held() {
    let mut driver = with_graph();
    driver.click(MIDDLE);
    let level = |driver: &Driver| {
        let handle = driver.center_of("Handle out of box Rotation at frame 10");
        (handle, handle + vec2(0.0, driver.center_of(MIDDLE).y - handle.y))
    };
    drag_with(&mut driver, Modifiers::NONE, level);
    assert_near(controls(&driver, 1)[1], 0.0, 0.002);
    assert_near(controls(&driver, 0)[3], 1.0, 0.002);
    driver.ctrl(Key::Z);
    drag_with(&mut driver, Modifiers::ALT, level);
    assert_near(controls(&driver, 1)[1], 0.0, 0.002);
    assert_eq!(eases(&driver, Channel::Rotation)[0], Ease::Linear);
}

#[test]
fn an_imported_table_becomes_a_bezier_only_when_its_handle_moves() {
    let mut driver = with_keys();
    let (mut document, action) = (driver.document().clone(), driver.editor().action().unwrap().id);
    let table =
        Ease::Table((0..=20).map(|step| Ease::Bezier([0.5, 0.0, 0.5, 1.0]).progress(f64::from(step) / 20.0)).collect());
    edit_eases::set(&mut document, action, &[KeyId::new(driver.layer("box"), Channel::Rotation, 0.0)].into(), &table);
    driver.harness.state_mut().show_project(Editor::new(Project::from_document("import", &document).unwrap()));
    driver.settle();
    driver.click("Curves");
    driver.click("Curves of box");
    driver.click(START);
    assert_eq!(eases(&driver, Channel::Rotation)[0], table);
    let handle = driver.center_of("Handle out of box Rotation at frame 0");
    driver.drag(handle, handle - vec2(0.0, 20.0));
    let [x1, y1, x2, y2] = controls(&driver, 0);
    assert!(y1 > 0.2, "{y1}");
    [(x1, 0.5), (x2, 0.5), (y2, 1.0)].into_iter().for_each(|(found, expected)| assert_near(found, expected, 0.04));
}

#[test]
fn a_double_click_on_the_line_adds_a_key_and_smooth_levels_the_ends() {
    let mut driver = with_graph();
    let on_line = driver.center_of(START).lerp(driver.center_of(MIDDLE), 0.5);
    double_click(&mut driver, on_line);
    assert_eq!(driver.keys("box", Channel::Rotation)[1], (5.0, 45.0));
    driver.ctrl(Key::A);
    driver.key_with(Modifiers::ALT, Key::T);
    assert_eq!((controls(&driver, 0)[1], controls(&driver, 2)[3]), (0.0, 1.0));
    assert_near(controls(&driver, 1)[1], 1.0 / 3.0, 1e-9);
}

#[test]
fn select_all_over_the_graph_takes_only_the_keys_that_it_shows() {
    let mut driver = with_keys();
    driver.enter("Opacity", "50");
    driver.click("Curves");
    driver.click("Curve box Opacity");
    driver.move_to(driver.center_of("Graph"));
    driver.settle();
    assert!(driver.shows("Drag a key or a handle"));
    driver.ctrl(Key::A);
    driver.key(Key::Delete);
    assert_eq!((driver.keys("box", Channel::Alpha), driver.keys("box", Channel::Rotation)), (vec![], KEYS.to_vec()));
}
