//! What is around the panels: the palette, the shortcut sheet, fields, history, problems, scale and layout.

use eframe::egui::{Event, Key, Modifiers, vec2};
use moorea::edit::events;
use moorea_engine::unstable::Channel;
use serde_json::json;

use crate::driver::Driver;

fn search_palette(driver: &mut Driver, words: &str) {
    driver.ctrl(Key::K);
    driver.harness.event(Event::Text(words.to_owned()));
    driver.settle();
}

fn run(driver: &mut Driver, words: &str) {
    search_palette(driver, words);
    driver.key(Key::Enter);
}

/// The box's x is keyed at frames 0 and 10 of 48, and nothing is selected.
fn with_keys() -> Driver {
    let mut driver = Driver::with_box();
    (0..10).for_each(|_| driver.key(Key::Period));
    driver.enter("Position X", "300");
    driver.ctrl(Key::J);
    driver
}

#[test]
fn the_palette_runs_the_best_match_or_the_one_chosen_with_the_arrows() {
    let mut driver = Driver::with_box();
    run(&mut driver, "lay dupl");
    search_palette(&mut driver, "send");
    driver.key(Key::ArrowDown);
    driver.key(Key::ArrowUp);
    driver.key(Key::ArrowDown);
    assert!(driver.shows("Draw the selected layers behind all others"));
    driver.key(Key::Enter);
    let names: Vec<_> = driver.document().root().layers.iter().map(|layer| layer.name.as_str()).collect();
    assert_eq!(names, ["box", "box 2"]);
}

#[test]
fn a_command_from_the_palette_takes_the_words_that_are_typed_next() {
    let mut driver = Driver::with_box();
    ["Library", "Skins", "History"].into_iter().for_each(|tab_in_the_way| driver.click(tab_in_the_way));
    let typed = [("rename layer", "crate"), ("rename action", "idle"), ("add event", "step"), ("find layer", "lid")];
    for (command, words) in typed {
        run(&mut driver, command);
        driver.harness.event(Event::Text(words.to_owned()));
        driver.settle();
        driver.key(Key::Enter);
    }
    let action = driver.editor().action().unwrap();
    assert_eq!([&driver.document().root().layers[0].name, &action.name], ["crate", "idle"]);
    assert_eq!(events::at(action, 0.0)[0].name, "step");
    assert!(!driver.shows("Layer crate"), "the search leaves it out");
}

#[test]
fn the_palette_stays_open_on_a_command_that_is_not_available() {
    let mut driver = Driver::with_box();
    run(&mut driver, "redo");
    assert!(driver.shows("Not available now"));
    driver.key(Key::Escape);
    assert!(!driver.shows("Search commands"));
    assert_eq!(driver.editor().selection.layers().len(), 1);
}

#[test]
fn the_shortcut_sheet_is_searched_by_name() {
    let mut driver = Driver::with_box();
    driver.key(Key::F1);
    assert!(driver.shows("Rename layer: F2"));
    driver.type_in("Search shortcuts", "play");
    assert!(driver.shows("Play: Space") && !driver.shows("Rename layer: F2"));
}

#[test]
fn number_fields_take_sums_and_ignore_nonsense() {
    let mut driver = Driver::with_box();
    for (text, rotation) in [("360 / (2+6)°", 45.0), ("*2", 90.0), ("-=100", -10.0), ("1/0", -10.0), ("ten", -10.0)] {
        driver.enter("Rotation", text);
        assert_eq!(driver.values("box").transform.rotation, rotation, "{text}");
    }
    driver.type_in("Rotation", "*3");
    driver.click_at(driver.center_of("Layer box"));
    assert_eq!((driver.values("box").transform.rotation, driver.steps().len()), (-30.0, 5));
}

#[test]
fn a_click_in_the_history_goes_back_and_forward() {
    let mut driver = Driver::with_box();
    driver.drop_picture("lid");
    driver.ctrl(Key::D);
    let latest = driver.document().clone();
    driver.click("History");
    driver.click("Step 0: Start");
    assert!(driver.document().root().layers.is_empty());
    driver.click("Step 3: Duplicate layers");
    assert_eq!(*driver.document(), latest);
}

#[test]
fn a_problem_selects_its_subject() {
    let mut driver = Driver::new();
    let key = |at| json!({ "action": "run", "at": at, "elem": { "x": at } });
    let project = json!({
        "version": 2,
        "stage": { "width": 200, "height": 200, "fps": 24 },
        "texture": { "head": { "file": "gone.png", "x": 0, "y": 0, "w": 10, "h": 10 } },
        "actions": { "idle": { "length": 5 }, "run": { "length": 5 } },
        "layers": [{ "id": 1, "name": "leg", "image": "head", "frames": [key(0), key(9)] }],
    });
    std::fs::write(driver.path("toy.json"), project.to_string()).unwrap();
    driver.drop_file("toy.json");
    driver.click("OK");
    driver.click("Show problems");
    driver.click("Keys of “leg” never play: “run” ends at frame 5");
    let editor = driver.editor();
    assert_eq!((editor.action().unwrap().name.as_str(), editor.playback.frame()), ("run", 9));
    assert_eq!(editor.selection.layers(), [driver.layer("leg")]);
    driver.click("The image “head” is a placeholder: gone.png is missing");
    assert_eq!(driver.editor().selected_image().unwrap().1.name, "head");
    assert!(driver.shows("Image head"));
}

#[test]
fn a_new_frame_rate_retimes_the_keys_unless_told_not_to() {
    let mut driver = with_keys();
    let timing = |driver: &Driver| {
        (driver.document().fps(), driver.editor().action().unwrap().length, driver.keys("box", Channel::X)[1].0)
    };
    driver.enter("Frame rate", "60");
    assert_eq!(timing(&driver), (60.0, 120, 25.0));
    driver.click("Retime keys");
    driver.enter("Frame rate", "30");
    assert_eq!(timing(&driver), (30.0, 120, 25.0));
}

#[test]
fn the_stage_takes_a_size_and_a_colour() {
    let mut driver = with_keys();
    driver.enter("Stage height", "*2");
    driver.click("Fill the background");
    driver.enter("Background in hex", "#3366cc");
    driver.enter("Background in hex", "bluish");
    assert!(driver.shows("“bluish” is not a colour"));
    let stage = &driver.document().stage;
    assert_eq!((stage.height, stage.background), (800, Some([0x33, 0x66, 0xcc])));
}

#[test]
fn the_interface_scale_is_remembered() {
    let mut driver = Driver::with_box();
    run(&mut driver, "larger interface");
    run(&mut driver, "larger interface");
    let mut driver = driver.restart();
    driver.settle();
    assert_eq!(driver.harness.ctx.zoom_factor(), 1.25);
}

#[test]
fn the_layout_is_remembered_and_reset() {
    let mut driver = Driver::with_box();
    let usual = driver.center_of("History");
    driver.drag(usual, driver.center_of("Search layers") + vec2(0.0, 200.0));
    let moved = driver.center_of("History");
    assert!(moved.x < usual.x / 2.0);
    let mut driver = driver.restart();
    driver.click("New project");
    assert_eq!(driver.center_of("History"), moved);
    driver.click("Window");
    driver.click_with(Modifiers::NONE, "Reset layout");
    let mut driver = driver.restart();
    driver.click("New project");
    assert_eq!(driver.center_of("History"), usual);
}

#[test]
fn a_tab_that_is_split_is_named_after_its_panels() {
    let mut driver = Driver::with_box();
    // The middle of the panel's lower half. Just below it is that of the whole column.
    let panel = driver.center_of("Search layers").lerp(driver.center_of("Actions"), 0.715);
    driver.drag(driver.center_of("History"), panel + vec2(35.0, 0.0));
    assert!(driver.shows("Layers + History") && !driver.shows("Vertical"));
}

#[test]
fn a_layout_that_lacks_a_panel_gives_way_to_the_usual_one() {
    let mut driver = Driver::with_box();
    driver.click("Library");
    let saved = std::fs::read_to_string(driver.path("preferences.json")).unwrap();
    assert!(saved.contains("\"History\""));
    std::fs::write(driver.path("preferences.json"), saved.replace("\"History\"", "\"Layers\"")).unwrap();
    let mut driver = driver.restart();
    driver.click("New project");
    assert!(driver.shows("History") && driver.shows("Search layers"));
}

#[test]
fn choosing_a_tool_shows_its_hint_in_place_of_an_old_message() {
    let mut driver = Driver::with_box();
    driver.key(Key::I);
    assert!(driver.shows("to create IK"));
    driver.key(Key::H);
    assert!(driver.shows("Draw a hit area") && !driver.shows("to create IK"));
}
