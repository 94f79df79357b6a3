//! Breaking instances apart.

use moorea::edit::symbols::{self, Broken};
use moorea::edit::{Progress, order, tree};
use moorea::state::{Editor, Notice};
use moorea_engine::Project;
use moorea_engine::unstable::{Channel, Document, LayerId};
use serde_json::{Value, json};

use crate::pictures::{assert_same, events};
use crate::projects::{layer, sample};

pub fn break_apart(editor: &mut Editor, layer: LayerId) -> Option<Broken> {
    let display = editor.placing(layer)?.id;
    editor.edit_symbols("Break apart", |document| symbols::break_apart(document, layer, display, &Progress::default()))
}

#[track_caller]
fn assert_kept(editor: &mut Editor, layer: LayerId) -> Broken {
    let before = editor.document().clone();
    let broken = break_apart(editor, layer).unwrap_or_else(|| panic!("{:?}", editor.notice));
    assert_same(editor.document(), &before);
    assert_eq!((events(editor.document()), &broken.change), (events(&before), &None));
    crate::campaigns::check_names(editor.document()).unwrap();
    broken
}

fn made_into_a_symbol(editor: &mut Editor) -> LayerId {
    let all = order::setup(editor.document().root());
    editor.make_symbol(|document| symbols::make(document, &all, &Progress::default()));
    assert_eq!(editor.history().undo_name(), Some("Make symbol"), "{:?}", editor.notice);
    editor.selection.primary().unwrap()
}

#[test]
fn breaking_undoes_making_with_the_same_layers_and_keys() {
    let outline = |document: &Document| {
        let root = document.root();
        let parent = |parent: Option<LayerId>| parent.and_then(|parent| root.layer_index(parent));
        let layers: Vec<_> = root.layers.iter().map(|layer| (layer.name.clone(), parent(layer.parent))).collect();
        let keys = root.actions.iter().map(|action| action.all_tracks().map(|(.., track)| track.keys().len()).sum());
        (layers, keys.collect::<Vec<usize>>(), root.constraints.len())
    };
    for each in [&moorea_samples::GECKO, &moorea_samples::FOX, &moorea_samples::BANNER] {
        let mut editor = sample(each);
        let original = editor.document().clone();
        let instance = made_into_a_symbol(&mut editor);
        assert_kept(&mut editor, instance);
        assert_eq!(outline(editor.document()), outline(&original), "{}", each.title);
    }
}

#[test]
fn each_broken_button_has_states_of_its_own() {
    let mut editor = crate::projects::button();
    let first = made_into_a_symbol(&mut editor);
    let second = editor.edit("duplicate", |document| tree::duplicate(document, &[first]))[0];
    editor.edit("restart", |document| {
        let hover = document.root().action_named("hover").unwrap().id;
        symbols::key_play(document, second, hover, 0, None);
    });
    for instance in [first, second] {
        assert_eq!(break_apart(&mut editor, instance).unwrap().change, None);
    }
    let root = editor.document().root();
    let buttons: Vec<_> = root.layers.iter().filter(|layer| layer.button.is_some()).collect();
    assert_eq!(buttons.len(), 2);
    for button in buttons {
        let state = root.action_named(button.button.as_ref().unwrap().hover.as_ref().unwrap()).unwrap();
        assert_eq!(Vec::from_iter(state.tracks.keys().copied()), [button.parent.unwrap().into()]);
    }
}

#[test]
fn every_instance_of_the_samples_keeps_its_picture() {
    let mut count = 0;
    for each in moorea_samples::ALL {
        let mut editor = sample(each);
        let mut seen = std::collections::BTreeSet::new();
        for layer in editor.document().root().layers.clone() {
            if symbols::placed_by(&layer).next().is_some_and(|symbol| seen.insert(symbol)) {
                assert_kept(&mut editor, layer.id);
                editor.undo();
                count += 1;
            }
        }
    }
    assert!(count > 0);
}

/// A windmill that starts at `offset` in a scene of 40 frames. `change` gets the file; the instance is its first layer.
fn windmill(fps: u32, offset: f64, change: impl FnOnce(&mut Value)) -> Editor {
    let key = |action, at, ease, elem| json!({ "action": action, "at": at, "ease": ease, "elem": elem });
    let square = |fill| json!({ "art": { "type": "rectangle", "x": 0, "y": 0, "w": 30, "h": 10, "fill": fill } });
    let sail = [
        key("turn", 0, "linear", json!({ "rotation": 0 })),
        key("turn", 12, "linear", json!({ "rotation": 360 })),
        key("fall", 2, "bounce-out", json!({ "y": 0 })),
        key("fall", 7, "hold", json!({ "y": 50 })),
    ];
    let flag = [
        key("turn", 3, "elastic-out", json!({ "x": 9, "tint": [1, 0, 0] })),
        json!({ "action": "turn", "at": 5, "image": "red" }),
        key("turn", 12, "hold", json!({ "x": 60, "tint": [0, 1, 0] })),
    ];
    let turn = json!({ "length": 12, "events": [{ "at": 4, "name": "creak", "layer": 1 }], "order": [{ "at": 6, "layers": [2, 1] }] });
    let mut file = json!({
        "version": 2,
        "stage": { "width": 200, "height": 200, "fps": 24 },
        "texture": { "red": square("#ff0000"), "blue": square("#0000ff") },
        "actions": { "day": { "length": 40, "order": [{ "at": 20, "layers": [2, 1] }] } },
        "layers": [
            { "id": 1, "name": "mill", "image": "mill", "setup": { "x": 90, "y": 80, "originX": 7 },
              "displays": { "mill": { "type": "symbol", "symbol": "mill", "offset": offset } } },
            { "id": 2, "name": "hill", "image": "blue", "setup": { "x": 80, "y": 80 } },
        ],
        "symbols": { "mill": {
            "fps": fps,
            "actions": { "turn": turn, "fall": { "length": 8, "plays": 1 }, "spare": { "length": 1 } },
            "layers": [
                { "id": 1, "name": "sail", "image": "red", "frames": sail },
                { "id": 2, "name": "flag", "image": "blue", "parent": 1, "frames": flag },
            ],
        } },
        "skins": { "night": { "swaps": [{ "symbol": "mill", "layer": 1, "image": "red", "with": "blue" }] } },
    });
    change(&mut file);
    Editor::new(Project::from_files("mill.json", &[("mill.json", file.to_string().as_bytes())]).unwrap())
}

fn broken_windmill(fps: u32, offset: f64, change: impl FnOnce(&mut Value)) -> (Editor, Broken) {
    let mut editor = windmill(fps, offset, change);
    let mill = layer(&editor, "mill");
    let broken = assert_kept(&mut editor, mill);
    (editor, broken)
}

#[test]
fn loops_offsets_and_other_frame_rates_become_keys() {
    for (fps, offset) in [(24, 0.0), (24, 5.0), (30, 0.0), (10, 2.5), (60, 7.0)] {
        let (editor, broken) = broken_windmill(fps, offset, |_| {});
        assert_eq!(broken.layers, [layer(&editor, "sail")], "an instance that only shifts leaves no group");
        assert_eq!(broken.unplayed, ["fall", "spare"]);
    }
}

#[test]
fn a_wheel_goes_on_turning_through_its_loops() {
    let (editor, _) = broken_windmill(24, 0.0, |_| {});
    let keys = editor.action().unwrap().track(layer(&editor, "sail"), Channel::Rotation).unwrap().keys().iter();
    let keys: Vec<_> = keys.map(|key| (key.at, key.value.number().unwrap())).collect();
    assert_eq!(keys, [(0.0, 0.0), (12.0, 360.0), (24.0, 720.0), (36.0, 1080.0), (40.0, 1200.0)]);
}

#[test]
fn an_instance_with_keys_a_mask_and_a_blend_becomes_a_group_that_looks_the_same() {
    for image in [json!("mill"), json!(null)] {
        let (editor, broken) = broken_windmill(30, 1.0, |file| {
            let mill = &mut file["layers"][0];
            (mill["mask"], mill["blend"], mill["image"]) = (json!(2), json!("add"), image);
            mill["frames"] = json!([
                { "action": "day", "at": 0, "tween": true, "elem": { "rotation": 0, "originY": 0, "alpha": 100 } },
                { "action": "day", "at": 3, "image": "mill" },
                { "action": "day", "at": 9, "elem": { "play": "fall" } },
                { "action": "day", "at": 21, "image": null },
                { "action": "day", "at": 25, "image": "mill" },
                { "action": "day", "at": 40, "elem": { "rotation": 70, "originY": 20, "alpha": 30 } },
            ]);
        });
        let group = editor.document().root().layer(broken.layers[0]).unwrap();
        assert!(group.name == "mill" && group.displays.is_empty() && group.mask.is_none());
        assert_eq!(broken.unplayed, ["spare"]);
    }
}

#[test]
fn a_scene_with_no_action_gets_one_for_the_keys() {
    let mut editor = windmill(12, 0.0, |file| file["actions"] = json!({}));
    let mill = layer(&editor, "mill");
    break_apart(&mut editor, mill).unwrap();
    let action = &editor.document().root().actions[0];
    assert_eq!((action.name.as_str(), action.length, action.tracks.len()), ("turn", 24, 3));
}

#[test]
fn what_cannot_be_kept_is_named_and_an_instance_that_a_skin_replaces_is_refused() {
    let mut editor = windmill(24, 0.0, |file| {
        file["layers"][0]["setup"]["rotation"] = json!(30);
        file["symbols"]["mill"]["layers"][1]["inherit"] = json!({ "rotation": false });
    });
    let mill = layer(&editor, "mill");
    let change = break_apart(&mut editor, mill).unwrap().change.unwrap();
    assert!(change.contains("flag” is not drawn as it was, first at frame 0 of “day”. Its inherit flags"), "{change}");

    let swaps = json!([{ "layer": 1, "image": "mill", "with": "red" }]);
    let mut editor = windmill(24, 0.0, |file| file["skins"]["night"]["swaps"] = swaps);
    assert!(break_apart(&mut editor, mill).is_none() && editor.history().steps_done() == 0);
    assert!(matches!(&editor.notice, Some(Notice::Problem(reason)) if reason.contains("“night”")));
}

/// Random edits seldom leave an instance to break, so here they are made around one.
#[test]
fn after_random_edits_an_instance_keeps_its_picture_or_says_why_not() {
    let seeds = std::env::var("MOOREA_SEEDS").map_or(16, |count| count.parse().unwrap());
    let mut kept = 0;
    for seed in 0..seeds {
        let (folder, mut rng) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(seed));
        let mut editor = Editor::new(crate::projects::classic(folder.path()));
        for _ in 0..2 {
            let all = order::setup(editor.document().root());
            editor.make_symbol(|document| symbols::make(document, &all, &Progress::default()));
            editor.selection.primary().filter(|_| rng.bool()).into_iter().for_each(|it| editor.enter_instance(it));
            (0..12).for_each(|_| crate::random::edit(&mut editor, &mut rng));
            editor.leave_to(0);
        }
        for layer in order::setup(editor.document().root()) {
            let Some(broken) = break_apart(&mut editor, layer) else { continue };
            let is_explained = broken.change.as_ref().is_none_or(|change| !change.ends_with("”."));
            assert!(is_explained, "seed {seed}: {:?}", broken.change);
            kept += u64::from(broken.change.is_none());
            crate::campaigns::check_names(editor.document()).unwrap();
            crate::check_reopening(&mut editor, &folder.path().join("saved.json")).unwrap();
        }
    }
    assert!(kept > seeds / 2, "only {kept} were kept");
}
