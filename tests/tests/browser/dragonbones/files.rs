//! What the files hold, and what the report says.

use std::sync::Arc;

use moorea_exporters::unstable::{Progress, export_document};
use serde_json::json;

use super::*;
use crate::fixture::showcase;
use crate::flat::{gecko, hostile_showcase};

/// A rig of the kind that a game is written against. It spells everything as the export does.
fn rig() -> Value {
    let net = json!({
        "name": "net", "path": "hand", "type": "mesh", "vertices": [0, 0, 9, 0, 0, 9], "uvs": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2],
        "weights": [1, 1, 1, 1, 2, 1, 2, 1, 0.25, 2, 0.75], "slotPose": [1, 0, 0, 1, 0, 0], "bonePose": [1, 1, 0, 0, 1, 5, 0, 2, 1, 0, 0, 1, 55, 0],
    });
    let glove = json!({ "name": "glove", "path": "hand", "pivot": { "x": 0.25, "y": 1 } });
    let touch = json!({ "name": "touch", "type": "boundingBox", "subType": "ellipse", "width": 4, "height": 6 });
    let wave = json!({
        "name": "wave", "duration": 10, "playTimes": 0, "scale": 2.0,
        "frame": [{ "duration": 4 }, {
            "duration": 6, "actions": [{ "gotoAndPlay": "flash", "slot": "lamp" }],
            "events": [{ "name": "hit", "bone": "arm", "ints": [3], "strings": ["left"] }, { "name": "clang", "type": "sound" }],
        }],
        "bone": [
            { "name": "root", "offset": 0.25, "scale": 0.5, "translateFrame": [{ "duration": 5, "tweenEasing": 0 }, { "duration": 5, "tweenEasing": 0, "y": 8 }, { "duration": 0 }] },
            { "name": "aim", "rotateFrame": [{ "duration": 10, "tweenEasing": 2, "clockwise": 1 }, { "duration": 0, "rotate": 400 }] },
        ],
        "slot": [{
            "name": "arm", "displayFrame": [{ "duration": 3, "value": 0 }, { "duration": 7, "value": 1 }],
            "colorFrame": [{ "duration": 10, "tweenEasing": 0 }, { "duration": 0, "value": { "aM": 50, "rM": 20 } }],
        }],
        "ffd": [{ "name": "net", "slot": "arm", "skin": "default", "frame": [{ "duration": 10, "tweenEasing": 0 }, { "duration": 0, "offset": 1, "vertices": [2, 3] }] }],
        "zOrder": { "frame": [{ "duration": 2, "zOrder": [] }, { "duration": 8, "zOrder": [0, 1, 1, -1] }] },
    });
    let lamp = json!({ "name": "lantern", "path": "lamp", "type": "armature" });
    json!({ "name": "Hero", "version": "5.5", "frameRate": 24, "armature": [
        {
            "name": "lamp", "bone": [{ "name": "root" }], "slot": [{ "name": "light", "parent": "root" }],
            "skin": [{ "name": "default", "slot": [{ "name": "light", "display": [{ "name": "hand" }] }] }, { "name": "dim", "slot": [{ "name": "light", "display": [glove] }] }],
            "animation": [{ "name": "glow", "duration": 6, "playTimes": 0 }, { "name": "flash", "duration": 3 }],
        },
        {
            "name": "the hero",
            "bone": [
                { "name": "root" }, { "name": "arm", "parent": "root", "length": 50, "transform": { "x": 5 } },
                { "name": "hand", "parent": "arm", "length": 20, "transform": { "x": 50 } },
                { "name": "aim", "parent": "root", "inheritScale": false, "transform": { "x": 40, "y": 30, "skX": 10, "skY": 20 } },
            ],
            "slot": [{ "name": "arm", "parent": "arm", "blendMode": "screen", "color": { "gM": 80 } }, { "name": "lamp", "parent": "hand" }, { "name": "vacant", "parent": "hand", "displayIndex": -1 }],
            "ik": [{ "name": "reach", "bone": "hand", "target": "aim", "bendPositive": false, "chain": 1 }],
            "skin": [
                { "name": "default", "slot": [{ "name": "arm", "display": [net, { "name": "hand" }, touch] }, { "name": "lamp", "display": [lamp] }] },
                { "name": "winter", "slot": [{ "name": "arm", "display": [glove, glove, glove] }] },
            ],
            "animation": [wave],
        },
    ], "textureAtlas": [{ "imagePath": "test.png", "SubTexture": [{ "name": "hand", "width": 20, "height": 10 }] }] })
}

#[test]
fn an_imported_rig_goes_back_to_dragonbones_as_it_came() {
    let mut rig = rig();
    for (place, name) in [(1, "mitten"), (2, "cuff")] {
        rig["armature"][1]["skin"][1]["slot"][0]["display"][place]["name"] = name.into();
    }
    let (folder, imported) = (tempfile::tempdir().unwrap(), open(&rig.to_string()));
    Project::from_document("saved", &imported).unwrap().save(folder.path().join("saved.json")).unwrap();
    let export = export(Project::open(folder.path().join("saved.json")).unwrap().document());
    let written = skeleton(&export);
    assert_eq!((&written["name"], &written["version"]), (&json!("Hero"), &json!("5.5")));
    for (found, expected) in [(0, 1), (1, 0)] {
        for (key, value) in rig["armature"][expected].as_object().unwrap() {
            assert_eq!(&written["armature"][found][key], value, "{key}");
        }
    }
    assert_eq!(
        warnings(&export),
        ["the runtime for PixiJS ignores a mesh's blend mode, and a symbol's blend mode and tint: \"arm\""]
    );
}

#[test]
fn the_dragonbones_report_names_what_is_baked_or_left_out() {
    let mut masked = showcase();
    let mask = masked.root().layers[0].id;
    let layer = masked.root().layers.iter().find(|layer| layer.name == "wrist").unwrap().id;
    masked.root_mut().layer_mut(layer).unwrap().mask = Some(mask);
    let lines = [warnings(&export(&masked)), warnings(&export(&everything()))].concat();
    let expected = [
        ("springs are baked", "\"sway\""),
        ("IK is baked", "\"aim\" in \"go\""),
        ("keys between frames", "\"wrist\""),
        ("animated pivot", "\"back\""),
        ("from parents", "\"front\""),
        ("plays a recording", "\"fan\" in \"main\""),
        ("shared mesh", "\"twin\""),
        ("reaches into a symbol", "\"spark (other)\""),
        ("JSON text", "\"one\""),
        ("are changed", "slot \"under\" to \"under 2\""),
        ("masks are left out", "\"wrist\""),
    ];
    for (what, subject) in expected {
        assert!(
            lines.iter().any(|line| line.contains(what) && line.contains(subject)),
            "{what}, {subject}: {lines:#?}"
        );
    }
}

#[test]
fn dragonbones_files_are_the_same_each_time_and_open_again() {
    for document in [gecko(), hostile_showcase(), Document::default()] {
        let (first, second) = (export(&document), export(&document));
        for file in ["sample_ske.json", "sample_tex.json", "sample_tex.png", "README.md"] {
            assert!(
                fs::read(first.file(TARGET, file)).unwrap() == fs::read(second.file(TARGET, file)).unwrap(),
                "{file}"
            );
        }
        let reopened = Project::open(first.file(TARGET, "sample_ske.json")).unwrap();
        assert_eq!(reopened.warnings(), [""; 0]);
        assert_eq!(reopened.actions().count(), document.root().actions.len());
        assert!(!reopened.actions().any(|name| name == "__proto__"));
    }
}

#[test]
fn what_would_overflow_the_dragonbones_runtime_is_refused() {
    let refusal = |document: &Document| {
        let folder = tempfile::tempdir().unwrap();
        export_document(document, "sample", &options(&[TARGET]), folder.path(), &Progress::default())
            .unwrap_err()
            .to_string()
    };
    let keys = (0..9000).map(|at| json!({ "action": "go", "at": at, "elem": { "alpha": 10 + at % 2 } }));
    let layer = json!({ "id": 1, "name": "blink", "image": "a", "frames": Vec::from_iter(keys) });
    let stage = json!({ "width": 64, "height": 64, "fps": 24 });
    let mut document = open(&json!({ "version": 2, "stage": stage, "texture": { "a": { "file": "test.png" } }, "actions": { "go": { "length": 9000 } }, "layers": [layer] }).to_string());
    assert_eq!(
        refusal(&document),
        "the actions need 9000 colour keys, more than DragonBones can hold; export fewer actions"
    );
    let action = Arc::make_mut(&mut document.root_mut().actions[0]);
    action.length = 32_768;
    action.tracks.clear();
    assert_eq!(refusal(&document), "action \"go\" has 32768 frames, and DragonBones plays at most 32767");
}
