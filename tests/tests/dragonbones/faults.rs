//! What is unsupported or damaged is named, and nothing panics.

use serde_json::{Value, json};

use crate::oracle;
use crate::rigs::{Export, assert_warns, drawn, open, skeleton, skeleton_with};

#[test]
fn what_is_left_out_is_named_and_the_rest_opens() {
    let cases: [(&str, Value, &[&str]); 9] = [
        ("/bone/0/type", json!("surface"), &["surface", "root"]),
        ("/path", json!([{ "name": "rail", "bones": ["arm"] }]), &["path constraint", "rail", "arm"]),
        ("/physics", json!([{ "name": "sway", "bone": "arm" }]), &["physics constraint", "sway", "arm"]),
        ("/slot/0/color", json!({ "rO": 40 }), &["colour offset", "手"]),
        ("/slot/0/blendMode", json!("Overlay"), &["overlay", "手"]),
        ("/bone/0/parent", json!("arm"), &["own ancestor"]),
        ("/bone/1/parent", json!("spine"), &["arm", "spine"]),
        ("/ik", json!([{ "name": "reach", "bone": "root", "target": "arm" }]), &["reach"]),
        ("/frameRate", json!(0), &["frame rate"]),
    ];
    for (pointer, value, words) in cases {
        let project = open(&skeleton_with(pointer, value));
        assert_warns(&project, words);
        assert_eq!(drawn(&oracle::saved_and_reopened(&project), 5).len(), 1, "{pointer}");
    }
}

#[test]
fn a_display_that_cannot_be_drawn_is_named_and_empty() {
    let mesh = |triangles: Value, weights: Value| {
        json!({ "type": "mesh", "name": "parts/hand", "vertices": [0, 0, 9, 0, 0, 9], "uvs": [0, 0, 1, 0, 0, 1],
            "triangles": triangles, "weights": weights, "bonePose": [7, 1, 0, 0, 1, 0, 0] })
    };
    let cases = [
        (mesh(json!([0, 1, 3]), json!(null)), "vertex 3"),
        (mesh(json!([0, 1, 2]), json!([1, 7, 1, 1, 7, 1, 1, 7, 1])), "bone 7"),
        (mesh(json!([0, 1, 2]), json!([1, 7, 1, 9])), "weights stop"),
        (json!({ "type": "mesh", "name": "parts/hand", "share": "glove" }), "glove"),
        (json!({ "type": "path", "name": "rail" }), "not supported"),
        (json!({ "type": "armature", "name": "hero" }), "contain itself"),
        (json!({ "type": "armature", "name": "horse" }), "not in this file"),
    ];
    for (display, cause) in cases {
        let project = open(&skeleton_with("/skin/0/slot/0/display", json!([display])));
        assert_warns(&project, &["手", cause]);
        assert!(drawn(&project, 0).is_empty(), "{cause}");
    }
}

#[test]
fn a_refusal_has_the_file_the_place_and_the_cause() {
    let cases = [
        ("/bone/1/transform/x", json!("far"), "armature[0].bone[1].transform.x: expected a number"),
        ("/bone/1/length", json!(1e300), "armature[0].bone[1].length"),
        ("/animation/0/duration", json!(-4), "armature[0].animation[0]: the duration is -4"),
        ("/slot", json!(3), "armature[0].slot: expected a list"),
    ];
    for (pointer, value, expected) in cases {
        let error = Export::of(&skeleton_with(pointer, value)).open("").unwrap_err().to_string();
        assert!(error.contains("hero_ske.json: ") && error.contains(expected), "{error}");
    }
}

#[test]
fn short_keys_cannot_expand_without_limit() {
    let mut rig = skeleton_with("/slot", (0..6000).map(|index| json!({ "name": index })).collect());
    rig["armature"][0]["animation"][0] =
        json!({ "duration": 6000, "zOrder": { "frame": vec![json!({ "zOrder": [0, 1] }); 6000] } });
    assert!(Export::of(&rig).open("").unwrap_err().to_string().contains("limit"));
}

#[test]
fn xml_is_named() {
    let export = Export::empty().json("skeleton.json", &skeleton()).file("texture.xml", "<TextureAtlas/>");
    assert_warns(&export.open("skeleton.json").unwrap(), &["texture.xml", "XML"]);
    let export = Export::empty().file("skeleton.xml", "<dragonBones><armature/></dragonBones>");
    for opened in ["skeleton.xml", ""] {
        assert!(export.open(opened).unwrap_err().to_string().contains("XML"));
    }
}

#[test]
fn a_cut_or_damaged_binary_gives_an_error_or_opens() {
    let export = Export::empty();
    oracle::run("cases.mjs", [export.path("").to_str().unwrap(), "dbbin", "0", "3"]);
    let mut random = fastrand::Rng::with_seed(7);
    for seed in 0..3 {
        let path = export.path(&format!("{seed}/rig_ske.dbbin"));
        let whole = std::fs::read(&path).unwrap();
        let body = 12 + u32::from_le_bytes(whole[8..12].try_into().unwrap()) as usize;
        for length in [4, 11, body / 2, body, whole.len() - 8] {
            std::fs::write(&path, &whole[..length]).unwrap();
            let error = moorea_engine::Project::open(&path).unwrap_err().to_string();
            assert!(error.contains("cut off"), "{length}: {error}");
        }
        let opened = (0..60).filter(|_| {
            let mut damaged = whole.clone();
            (0..6).for_each(|_| damaged[random.usize(body..whole.len())] = random.u8(..));
            std::fs::write(&path, damaged).unwrap();
            moorea_engine::Project::open(&path).map(|project| oracle::saved_and_reopened(&project)).is_ok()
        });
        assert!((1..60).contains(&opened.count()), "the damage should be fatal sometimes, and not always");
    }
}
