//! Selecting, retiming and copying keys in the timeline.

use eframe::egui::{Event, Key, Modifiers, Pos2, pos2, vec2};
use moorea::state::Notice;
use moorea_engine::unstable::{Channel, Ease, Shown};

use crate::driver::Driver;
use crate::timeline::{KEYS, double_click, drag_with, eases, lane_at, with_keys};

/// Adds a layer `lid` whose opacity is keyed at frames 0 and 10.
fn with_two_layers() -> Driver {
    let mut driver = with_keys();
    driver.drop_picture("lid");
    driver.enter("Frame", "10");
    driver.enter("Opacity", "50");
    driver
}

fn on_lane(driver: &Driver, lane: &str, frame: f32) -> Pos2 {
    pos2(lane_at(driver, frame).x, driver.center_of(&format!("Lane {lane}")).y)
}

fn frames(driver: &Driver, layer: &str, channel: Channel) -> Vec<f64> {
    driver.keys(layer, channel).into_iter().map(|(frame, _)| frame).collect()
}

#[test]
fn a_row_opens_to_channels_whose_keys_move_alone() {
    let mut driver = with_keys();
    driver.enter("Opacity", "50");
    driver.click("Unfold Lane box");
    driver.drag(driver.center_of("Key of box Opacity at frame 20"), on_lane(&driver, "box Opacity", 25.0));
    assert_eq!(frames(&driver, "box", Channel::Alpha), [0.0, 25.0]);
    assert_eq!(driver.keys("box", Channel::Rotation), KEYS);
}

#[test]
fn the_summary_moves_a_whole_pose() {
    let mut driver = with_two_layers();
    driver.drag(on_lane(&driver, "All keys", 10.0), on_lane(&driver, "All keys", 14.0));
    assert_eq!(frames(&driver, "box", Channel::Rotation), [0.0, 14.0, 20.0]);
    assert_eq!(frames(&driver, "lid", Channel::Alpha), [0.0, 14.0]);
}

#[test]
fn a_box_selects_across_rows_and_ctrl_takes_a_key_out() {
    let mut driver = with_two_layers();
    let steps = driver.steps().len();
    driver.drag(on_lane(&driver, "lid", 5.0), on_lane(&driver, "box", 25.0));
    assert_eq!((driver.editor().selection.keys.len(), driver.steps().len()), (3, steps));
    driver.click_with(Modifiers::COMMAND, "Key of box at frame 20");
    driver.key_with(Modifiers::ALT, Key::ArrowRight);
    assert_eq!(frames(&driver, "box", Channel::Rotation), [0.0, 11.0, 20.0]);
    assert_eq!(frames(&driver, "lid", Channel::Alpha), [0.0, 11.0]);
}

#[test]
fn shift_selects_a_run_and_reverse_turns_it_round() {
    let mut driver = with_keys();
    driver.click("Key of box at frame 0");
    driver.click_with(Modifiers::SHIFT, "Key of box at frame 20");
    driver.click("Keys");
    driver.click("Reverse keys");
    assert_eq!(driver.keys("box", Channel::Rotation), [(0.0, 180.0), (10.0, 90.0), (20.0, 0.0)]);
}

#[test]
fn alt_drag_copies() {
    let mut driver = with_keys();
    drag_with(&mut driver, Modifiers::ALT, |driver| (lane_at(driver, 10.0), lane_at(driver, 30.0)));
    assert_eq!(driver.keys("box", Channel::Rotation), [KEYS[0], KEYS[1], KEYS[2], (30.0, 90.0)]);
    assert_eq!(driver.steps().last(), Some(&"Duplicate keys"));
}

#[test]
fn stretching_every_key_retimes_the_action() {
    let mut driver = with_keys();
    driver.enter("Length in frames", "20");
    driver.move_to(lane_at(&driver, 5.0));
    driver.ctrl(Key::A);
    let grip = driver.center_of("End of the selection");
    driver.drag(grip, grip + (lane_at(&driver, 12.0) - lane_at(&driver, 20.0)));
    assert_eq!(driver.keys("box", Channel::Rotation), [(0.0, 0.0), (6.0, 90.0), (12.0, 180.0)]);
    assert_eq!(driver.editor().action().unwrap().length, 12);
    driver.ctrl(Key::Z);
    assert_eq!(driver.keys("box", Channel::Rotation), KEYS);
}

#[test]
fn stagger_delays_each_layer_more_than_the_last() {
    let mut driver = with_two_layers();
    driver.drag(on_lane(&driver, "lid", 5.0), on_lane(&driver, "box", 25.0));
    driver.key_with(Modifiers::ALT, Key::S);
    driver.key_with(Modifiers::ALT, Key::S);
    assert_eq!(frames(&driver, "lid", Channel::Alpha), [0.0, 10.0]);
    assert_eq!(frames(&driver, "box", Channel::Rotation), [0.0, 12.0, 22.0]);
}

#[test]
fn simplify_drops_a_key_only_within_the_tolerance() {
    let mut driver = with_keys();
    driver.enter("Frame", "10");
    // One degree is 2.2 pixels at the box's corners.
    driver.enter("Rotation", "91");
    for (tolerance, kept) in [("2", 3), ("2.5", 2)] {
        driver.click("Keys");
        driver.click("Simplify keys…");
        driver.enter("Tolerance in pixels", tolerance);
        driver.key(Key::Enter);
        assert_eq!(driver.keys("box", Channel::Rotation).len(), kept);
    }
}

#[test]
fn frames_are_inserted_and_removed_for_the_selected_layers_or_for_all() {
    let mut driver = with_two_layers();
    driver.enter("Frame", "5");
    driver.key(Key::F5);
    assert_eq!((frames(&driver, "lid", Channel::Alpha)[1], frames(&driver, "box", Channel::Rotation)[1]), (11.0, 10.0));
    driver.key(Key::Escape);
    driver.key_with(Modifiers::SHIFT, Key::F5);
    assert_eq!(frames(&driver, "box", Channel::Rotation), [0.0, 9.0, 19.0]);
    assert_eq!(driver.editor().action().unwrap().length, 47);
}

#[test]
fn a_key_holds_or_tweens() {
    let mut driver = with_keys();
    driver.click("Key of box at frame 10");
    driver.key_with(Modifiers::SHIFT, Key::T);
    assert_eq!(eases(&driver, Channel::Rotation), [Ease::Linear, Ease::Hold, Ease::Linear]);
    driver.key(Key::T);
    assert_eq!(eases(&driver, Channel::Rotation)[1], Ease::Linear);
}

#[test]
fn a_double_click_keys_a_channel_as_it_stands() {
    let mut driver = with_keys();
    driver.click("Unfold Lane box");
    let place = on_lane(&driver, "box Rotation", 5.0);
    double_click(&mut driver, place);
    assert_eq!(driver.keys("box", Channel::Rotation), [KEYS[0], (5.0, 45.0), KEYS[1], KEYS[2]]);
}

#[test]
fn keys_are_cut_and_pasted_on_another_layer_and_in_another_action() {
    let mut driver = with_two_layers();
    driver.drag(lane_at(&driver, 5.0), lane_at(&driver, 25.0) + vec2(0.0, 3.0));
    let text = driver.clipboard_after(Event::Cut);
    assert_eq!(driver.keys("box", Channel::Rotation), [KEYS[0]]);
    driver.click("Lane lid");
    driver.enter("Frame", "4");
    driver.paste(&text);
    assert_eq!(driver.keys("lid", Channel::Rotation), [(4.0, 90.0), (14.0, 180.0)]);
    driver.click("New action");
    driver.key(Key::Escape);
    driver.paste(&text);
    assert_eq!(driver.keys("box", Channel::Rotation), [(0.0, 90.0), (10.0, 180.0)]);
}

#[test]
fn keys_reach_another_editor_with_their_image() {
    use moorea::edit::{clipboard, keys, pose};
    use moorea_engine::unstable::Value;
    let source = with_keys();
    let (mut document, action) = (source.document().clone(), source.editor().action().unwrap().id);
    let image = Value::Image(source.values("box").image);
    pose::set(&mut document, source.layer("box"), source.editor().target(), Channel::Image, image);
    let text = clipboard::keys::copy(&document, action, &keys::all(document.root().action(action).unwrap())).unwrap();

    let mut driver = Driver::new();
    driver.click("New project");
    driver.drop_picture("lid");
    driver.key(Key::Escape);
    driver.paste(&text);
    assert_eq!(driver.editor().notice, Some(Notice::Problem("Nothing was pasted: there is no layer “box”".to_owned())));
    driver.click("Lane lid");
    driver.paste(&text);
    driver.paste(&text);
    assert_eq!(driver.keys("lid", Channel::Rotation), KEYS);
    let carried = driver.document().texture_named("box").unwrap();
    assert_eq!((driver.values("lid").image, driver.document().textures.len()), (Some(Shown::Texture(carried)), 2));
    assert_eq!(Some(&driver.document().textures[&carried]), document.textures.values().next());
}

#[test]
fn text_that_is_not_keys_is_refused() {
    let mut driver = with_keys();
    let text = driver.copy_keys_of_layers();
    let before = driver.document().clone();
    for damaged in ["hello".to_owned(), text.replace("rotation", "tint"), text.replace("linear", "wobble")] {
        driver.paste(&damaged);
        assert!(matches!(driver.editor().notice, Some(Notice::Problem(_))) && *driver.document() == before);
    }
}

#[test]
fn esc_closes_the_simplify_box_and_keeps_the_selection() {
    let mut driver = with_keys();
    driver.click("Keys");
    driver.click("Simplify keys…");
    driver.key(Key::Escape);
    assert!(!driver.shows("Tolerance") && !driver.editor().selection.is_empty());
    assert_eq!(driver.keys("box", Channel::Rotation), KEYS);
}

#[test]
fn squeezed_keys_go_between_frames_until_they_are_snapped() {
    let mut driver = with_keys();
    driver.click("Lane All keys");
    let grip = driver.center_of("End of the selection");
    driver.drag(grip, grip + (lane_at(&driver, 1.0) - lane_at(&driver, 20.0)));
    assert_eq!(frames(&driver, "box", Channel::Rotation), [0.0, 0.5, 1.0]);
    assert!(driver.shows("between frames"));
    driver.click("Keys");
    driver.click("Snap keys to frames");
    assert_eq!(driver.keys("box", Channel::Rotation), [KEYS[0], (1.0, 180.0)]);
}

#[test]
fn of_500_layers_with_100_000_keys_only_the_rows_in_sight_are_laid_out() {
    use moorea_engine::unstable::{Document, Key, Layer, Value};
    let mut document = Document::default();
    let action = moorea::edit::actions::add(&mut document, "dense", 200);
    for number in 0..500 {
        let layer = document.new_id();
        document.root_mut().layers.push(Layer::new(layer, format!("part {number}.")).into());
        let keys = (0..200).map(|frame| Key::new(frame.into(), Value::Number((frame % 7).into()), Ease::Linear));
        document.root_mut().action_mut(action).unwrap().edit_track(layer, Channel::X, |track| *track = keys.collect());
    }
    let mut driver = Driver::new();
    let project = moorea_engine::Project::from_document("dense", &document).unwrap();
    driver.harness.state_mut().show_project(moorea::state::Editor::new(project));
    driver.settle();
    assert!(driver.shows("Lane part 0.") && !driver.shows("Lane part 20."));
    driver.click("Lane All keys");
    driver.key_with(Modifiers::ALT, eframe::egui::Key::ArrowRight);
    assert_eq!(frames(&driver, "part 499.", Channel::X), (1..=200).map(f64::from).collect::<Vec<_>>());
}

#[test]
fn a_drag_ends_where_the_button_was_let_go() {
    let mut driver = with_keys();
    let (pos, beyond) = (lane_at(&driver, 14.0), lane_at(&driver, 30.0));
    driver.press_at(lane_at(&driver, 10.0));
    driver.move_to(pos);
    let button = eframe::egui::PointerButton::Primary;
    let release = Event::PointerButton { pos, button, pressed: false, modifiers: Modifiers::NONE };
    driver.harness.input_mut().events.extend([release, Event::PointerMoved(beyond)]);
    driver.settle();
    assert_eq!(frames(&driver, "box", Channel::Rotation), [0.0, 14.0, 20.0]);
}
