//! Making, placing, entering and importing symbols.

use eframe::egui::{Key, Modifiers, Pos2, vec2};
use glam::{DVec2, dvec2};
use moorea::state::Notice;
use moorea_engine::unstable::{Channel, Document, Pose, Rig, SymbolId};
use moorea_engine::{DrawList, Project};
use serde_json::json;

use crate::driver::{Driver, MIDDLE, assert_near};
use crate::shipping::assert_plays_everywhere;

impl Driver {
    /// Why the last thing was refused.
    pub fn refusal(&self) -> &str {
        match &self.editor().notice {
            Some(Notice::Problem(reason)) => reason,
            other => panic!("nothing was refused: {other:?}"),
        }
    }

    pub fn reuse(&mut self, item: &str) {
        self.click("Reuse");
        self.click(item);
    }

    /// Lets enough time pass that the next click is not the second of two.
    pub fn pause(&mut self) {
        self.harness.run_steps(14);
    }

    pub fn find_and_select(&mut self, modifiers: Modifiers, layer: &str) {
        self.enter("Search layers", layer);
        self.click_with(modifiers, &format!("Layer {layer}"));
    }

    fn double_click_at(&mut self, position: Pos2) {
        self.pause();
        self.move_to(position);
        for pressed in [true, false, true, false] {
            self.button(eframe::egui::PointerButton::Primary, position, pressed);
        }
        self.settle();
    }

    fn open_names(&self) -> Vec<&str> {
        let whole = self.editor().whole_document();
        self.editor().open_symbols().map(|id| whole.symbol(id).unwrap().name.as_str()).collect()
    }

    pub fn import_symbol(&mut self, file: &str) {
        self.reuse("Import as symbol…");
        self.choose(file);
    }
}

pub fn gecko() -> Driver {
    let mut driver = Driver::new();
    driver.click("Gecko");
    driver
}

/// The image and points of each part of one frame, back to front.
pub fn drawn(document: &Document, skins: &[&str], action: usize, frame: u32) -> Vec<(String, Vec<DVec2>)> {
    let rig = Rig::new(document).unwrap();
    let (mut pose, mut list) = (Pose::new(&rig), DrawList::default());
    pose.set_skins(&document.skins_named(skins).unwrap());
    pose.set(&rig, Some(document.root().actions[action].id), frame.into());
    pose.draw(&rig, &mut list);
    list.parts().map(|part| (part.draw().texture.name.clone(), part.points().collect())).collect()
}

#[track_caller]
fn assert_same_parts(found: &[(String, Vec<DVec2>)], expected: &[(String, Vec<DVec2>)], shift: DVec2) {
    assert_eq!(found.len(), expected.len());
    for ((name, points), (expected_name, expected)) in found.iter().zip(expected) {
        assert_eq!(name, expected_name);
        assert!(points.iter().zip(expected).all(|(a, b)| a.abs_diff_eq(*b + shift, 1e-6)), "{name} has moved");
    }
}

/// The symbol `box`, whose layer goes 100 px to the right in 10 frames. Its instance is selected, at frame 0.
fn with_moving_symbol() -> Driver {
    let mut driver = Driver::with_box();
    driver.enter("Frame", "10");
    driver.enter("Position X", "375");
    driver.enter("Frame", "0");
    driver.key(Key::F8);
    driver
}

fn left_edges(document: &Document, frame: u32) -> Vec<f64> {
    drawn(document, &[], 0, frame).iter().map(|(_, points)| points[0].x.round()).collect()
}

#[test]
fn a_rig_made_into_a_symbol_keeps_every_frame_its_skin_and_its_events() {
    let mut driver = gecko();
    let before = driver.document().clone();
    driver.find_and_select(Modifiers::NONE, "root");
    driver.key(Key::F8);
    assert_eq!((driver.steps(), driver.document().root().layers.len()), (vec!["Make symbol"], 1));
    let after = driver.reopened();
    for (index, action) in before.root().actions.iter().enumerate() {
        for (frame, skins) in (0..action.length).flat_map(|frame| [(frame, &[][..]), (frame, &["beach"])]) {
            let expected = drawn(&before, skins, index, frame);
            assert_same_parts(&drawn(after.document(), skins, index, frame), &expected, DVec2::ZERO);
        }
        let events = |document: &Document| {
            let events = Rig::new(document).unwrap().events(document.root().actions[index].id, &[]).into_iter();
            events.map(|timed| (timed.frame.round(), timed.event.name)).collect::<Vec<_>>()
        };
        assert_eq!(events(after.document()), events(&before));
    }
    driver.ctrl(Key::Z);
    assert_eq!(*driver.document(), before);
}

#[test]
fn a_symbol_that_would_change_the_picture_is_refused_with_the_reason() {
    let mut driver = gecko();
    for (layer, reason) in [
        ("near thigh", "The constraint “near leg” ties “near shin” to “near foot”"),
        ("tail", "A weighted mesh ties “tail” to “tail 1”"),
        ("body", "would cover"),
    ] {
        driver.find_and_select(Modifiers::NONE, layer);
        driver.key(Key::F8);
        assert!(driver.refusal().contains(reason), "{}", driver.refusal());
    }
    driver.find_and_select(Modifiers::NONE, "head");
    driver.find_and_select(Modifiers::COMMAND, "shadow");
    driver.key(Key::F8);
    assert!(driver.refusal().contains("different parents"));
    assert!(driver.steps().is_empty());
}

#[test]
fn instances_are_dragged_from_the_library_and_keep_their_own_time() {
    let mut driver = with_moving_symbol();
    driver.ctrl(Key::L);
    driver.drag(driver.center_of("Symbol box"), driver.on_screen(dvec2(200.0, 100.0)));
    let start = driver.values("box 2").transform.position.x - 100.0;
    assert_near(start, 100.0, 1.0);
    driver.enter("Start offset", "5");
    assert_eq!(left_edges(driver.document(), 2), [195.0, start + 70.0]);

    driver.enter("Frame", "20");
    driver.click("Action to start here");
    driver.click("action");
    let project = driver.reopened();
    assert_eq!(left_edges(project.document(), 23), [275.0, start + 30.0]);
    assert_eq!(driver.steps()[2..], ["Make symbol", "Place symbol", "Change start offset", "Key play"]);
}

#[test]
fn editing_in_place_follows_a_turned_instance_and_changes_the_others() {
    let mut driver = with_moving_symbol();
    driver.ctrl(Key::D);
    driver.click("Setup");
    driver.enter("Rotation", "90");
    driver.enter("Scale X", "50");
    driver.enter("Scale Y", "50");
    driver.double_click_at(driver.on_screen(MIDDLE + dvec2(20.0, 20.0)));
    assert_eq!(driver.open_names(), ["box"]);
    let around: Vec<_> = driver.editor().surroundings().unwrap().picture.parts().map(|it| it.draw().alpha).collect();
    assert!(matches!(around[..], [alpha] if alpha < 0.5), "{around:?}");

    // Down the screen is to the symbol's right, and its x arrow points that way.
    let (pivot, step) = (driver.on_screen(MIDDLE), driver.on_screen(MIDDLE + DVec2::X * 40.0));
    assert_near((step.x - pivot.x).into(), 0.0, 0.01);
    driver.pause();
    driver.click_at(pivot + vec2(-12.0, -12.0));
    let arrow = pivot + vec2(0.0, 45.0);
    driver.drag(arrow, arrow + (step - pivot) + vec2(30.0, 0.0));
    assert!(driver.values("box").transform.position.abs_diff_eq(dvec2(315.0, 200.0), 1.0));

    // What is saved from inside is the whole project.
    let project = driver.reopened();
    assert_eq!(project.document().root().layers.len(), 2);
    assert_near(left_edges(project.document(), 0)[0], 215.0, 1.0);
    driver.click("Scene");
    assert_eq!(driver.editor().selection.layers(), [driver.layer("box 2")]);
}

#[test]
fn undo_goes_to_where_each_change_was_made() {
    let mut driver = with_moving_symbol();
    driver.key(Key::F8);
    let nested = driver.document().clone();
    driver.ctrl(Key::F8);
    driver.click("Layer box");
    driver.ctrl(Key::F8);
    driver.click("Layer box");
    driver.enter("Opacity", "40");
    assert_eq!(driver.open_names(), ["box 2", "box"]);
    let faded = driver.editor().whole_document().clone();
    driver.key_with(Modifiers::SHIFT, Key::F8);
    driver.double_click_at(driver.on_screen(dvec2(20.0, 380.0)));
    assert_eq!((driver.open_names().len(), driver.document()), (0, &faded));

    driver.ctrl(Key::Z);
    assert_eq!((driver.open_names().len(), driver.editor().whole_document()), (2, &nested));
    driver.ctrl(Key::Z);
    assert_eq!((driver.editor().open_symbol(), driver.document().symbols().count()), (SymbolId::ROOT, 2));
    driver.ctrl(Key::Y);
    driver.ctrl(Key::Y);
    assert_eq!((driver.keys("box", Channel::Alpha), driver.editor().whole_document()), (vec![(0.0, 40.0)], &faded));
}

#[test]
fn a_symbol_cannot_contain_itself_or_be_deleted_while_placed() {
    let mut driver = with_moving_symbol();
    driver.key(Key::F8);
    driver.ctrl(Key::L);
    driver.click("Symbol box");
    driver.key(Key::Delete);
    assert!(driver.refusal().contains("cannot be deleted while the layer “box” places it"));
    driver.reuse("Edit symbol alone");
    for symbol in ["Symbol box 2", "Symbol box"] {
        driver.drag(driver.center_of(symbol), driver.on_screen(MIDDLE));
        assert!(driver.refusal().starts_with("A symbol cannot contain itself"), "{}", driver.refusal());
    }
    assert_eq!(driver.steps().last(), Some(&"Make symbol"));

    driver.reuse("Duplicate symbol");
    driver.reuse("Rename symbol");
    driver.enter("New name", "crate");
    driver.reuse("Place symbol");
    assert_eq!(drawn(driver.editor().whole_document(), &[], 0, 0).len(), 2);
    driver.ctrl(Key::Z);
    driver.reuse("Delete symbol");
    assert!(!driver.shows("Symbol crate") && driver.shows("Symbol box 2"));
}

#[test]
fn instances_follow_an_action_that_is_renamed() {
    let mut driver = with_moving_symbol();
    driver.enter("Frame", "20");
    driver.click("Action to start here");
    driver.click("action");
    driver.ctrl(Key::F8);
    driver.enter("Action name", "slide");
    let whole = driver.editor().whole_document();
    assert_eq!([5, 23].map(|frame| left_edges(whole, frame)), [[225.0], [205.0]]);
    assert_eq!(whole.root().actions[0].name, "action");
}

#[test]
fn unkeyed_changes_are_not_lost_by_going_into_a_symbol() {
    let mut driver = with_moving_symbol();
    driver.key_with(Modifiers::SHIFT, Key::K);
    driver.enter("Rotation", "30");
    driver.ctrl(Key::F8);
    assert!(driver.refusal().contains("unkeyed") && driver.open_names().is_empty());
    assert!(!driver.editor().unkeyed().is_empty());
}

#[test]
fn an_imported_project_plays_as_it_did_on_every_target() {
    let mut source = gecko();
    source.find_and_select(Modifiers::NONE, "head");
    source.key(Key::F8);
    assert_eq!(source.steps(), ["Make symbol"]);
    let mut driver = Driver::with_box();
    source.editor().project().unwrap().save(driver.path("gecko.json")).unwrap();
    let original = Project::open(driver.path("gecko.json")).unwrap();
    driver.import_symbol("gecko.json");
    let values = driver.values("gecko");
    let found = drawn(driver.reopened().document(), &["beach"], 0, 7);
    let expected = drawn(original.document(), &["beach"], 0, 7);
    assert_same_parts(&found[1..], &expected, values.transform.position - values.origin);

    let images = driver.document().textures.len();
    driver.import_symbol("gecko.json");
    assert_eq!((driver.document().textures.len(), driver.document().skins.len()), (images, 1));
    driver.click("Instance action");
    driver.click("walk");
    driver.enter("Start offset", "6");
    driver.enter("Position X", "120");
    assert_plays_everywhere(driver.reopened().document(), &[9], |options| options.skins = vec!["beach".to_owned()]);
}

#[test]
fn a_file_that_does_not_open_is_named_and_changes_nothing() {
    let mut driver = Driver::with_box();
    std::fs::write(driver.path("notes.json"), "{}").unwrap();
    driver.import_symbol("notes.json");
    assert!(driver.shows("The file could not be imported") && driver.shows("notes.json"));
    assert_eq!(driver.steps(), ["Import images"]);
}

#[test]
fn a_dragonbones_rig_becomes_a_symbol_that_plays_as_it_did() {
    let mut driver = Driver::with_box();
    let turn = json!([{ "duration": 10, "tweenEasing": 0 }, { "duration": 0, "rotate": 90 }]);
    let rig = json!({ "version": "5.5", "name": "flag", "frameRate": 24, "armature": [{
        "name": "flag", "bone": [{ "name": "pole" }], "slot": [{ "name": "cloth", "parent": "pole" }],
        "skin": [{ "slot": [{ "name": "cloth", "display": [{ "name": "cloth", "transform": { "x": 30 } }] }] }],
        "animation": [{ "name": "wave", "duration": 10, "bone": [{ "name": "pole", "rotateFrame": turn }] }],
    }] });
    let cloth = json!({ "name": "cloth", "x": 50, "y": 50, "width": 40, "height": 20 });
    let atlas = json!({ "name": "flag", "imagePath": "box.png", "SubTexture": [cloth] });
    std::fs::write(driver.path("flag_ske.json"), rig.to_string()).unwrap();
    std::fs::write(driver.path("flag_tex.json"), atlas.to_string()).unwrap();
    driver.import_symbol("flag_ske.json");
    let (original, values) = (Project::open(driver.path("flag_ske.json")).unwrap(), driver.values("flag"));
    let (expected, found) = (drawn(original.document(), &[], 0, 5), drawn(driver.reopened().document(), &[], 0, 5));
    assert_ne!(expected, drawn(original.document(), &[], 0, 0));
    assert_same_parts(&found[1..], &expected, values.transform.position - values.origin);
}

#[test]
fn break_apart_gives_the_layers_and_their_keys_back() {
    let mut driver = with_moving_symbol();
    driver.ctrl(Key::B);
    assert_eq!(driver.steps().last(), Some(&"Break apart"));
    assert_eq!(driver.editor().selection.layers(), [driver.layer("box")]);
    assert_eq!(driver.keys("box", Channel::X), [(0.0, 275.0), (10.0, 375.0)]);
    assert!(driver.editor().placing(driver.layer("box")).is_none() && driver.document().root().layers.len() == 1);
}

#[test]
fn break_apart_says_what_it_could_not_keep() {
    let mut driver = gecko();
    driver.find_and_select(Modifiers::NONE, "root");
    driver.key(Key::F8);
    driver.click("Setup");
    driver.enter("Scale X", "300");
    driver.reuse("Break apart");
    assert!(driver.shows("Not everything could be kept") && driver.shows("Its IK now feels any stretch"));
}

#[test]
fn a_problem_inside_a_symbol_leads_there() {
    let mut driver = Driver::new();
    let late = json!([{ "action": "wave", "at": 9, "elem": { "x": 1 } }]);
    let project = json!({
        "version": 2,
        "stage": { "width": 99, "height": 99, "fps": 24 },
        "layers": [{ "id": 1, "name": "words", "live": true }],
        "symbols": { "flag": { "actions": { "wave": { "length": 4 } }, "layers": [{ "id": 1, "name": "cloth", "frames": late }] } },
    });
    std::fs::write(driver.path("flag.json"), project.to_string()).unwrap();
    driver.drop_file("flag.json");
    driver.click("Problems");
    driver.click("Keys of “cloth” never play: “wave” ends at frame 4, in the symbol “flag”");
    assert_eq!((driver.open_names(), driver.editor().playback.frame()), (vec!["flag"], 9));
    assert_eq!(driver.editor().selection.layers(), [driver.layer("cloth")]);
    driver.click("The layer “words” is marked live, and shows no text");
    assert_eq!((driver.open_names().len(), driver.editor().selection.layers()), (0, &[driver.layer("words")][..]));
}
