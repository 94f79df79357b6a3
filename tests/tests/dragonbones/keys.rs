//! What a rig becomes, where poses alone do not tell; and the old versions that the npm runtime refuses.

use moorea_engine::Project;
use moorea_engine::unstable::{Channel, DisplayKind, Ease, HitShape, Subject, Value};
use serde_json::json;

use crate::oracle;
use crate::rigs::{drawn, open, skeleton, skeleton_with};

fn keys(project: &Project, layer: &str, channel: Channel) -> Vec<(f64, Option<f64>, Ease)> {
    let scene = project.document().root();
    let layer = scene.layers.iter().find(|it| it.name == layer && it.length.is_some()).unwrap();
    let keys = scene.actions[0].track(layer.id, channel).map_or(&[][..], |track| track.keys());
    keys.iter().map(|key| (key.at, key.value.number(), key.ease.clone())).collect()
}

#[test]
fn keys_stay_where_they_were_and_only_on_channels_that_move() {
    let project = open(&skeleton());
    assert_eq!(
        keys(&project, "arm", Channel::Rotation),
        [(0.0, Some(0.0), Ease::Linear), (10.0, Some(90.0), Ease::Hold)]
    );
    assert_eq!(project.document().root().actions[0].all_tracks().count(), 1);
}

#[test]
fn events_keep_their_frame_layer_and_data() {
    let frames = json!([{ "duration": 4 }, { "sound": "clap", "events": [{ "name": "hit", "bone": "arm", "ints": [3], "strings": ["a"] }] }]);
    let project = oracle::saved_and_reopened(&open(&skeleton_with("/animation/0/frame", frames)));
    let scene = project.document().root();
    let [key] = scene.actions[0].track(Subject::Action, Channel::Events).unwrap().keys() else { panic!("one key") };
    let Value::Events(events) = &key.value else { panic!("{key:?}") };
    let found: Vec<_> =
        events.iter().map(|it| json!([it.name, it.layer.map(|id| &scene.layer(id).unwrap().name), it.data])).collect();
    assert_eq!(key.at, 4.0);
    assert_eq!(
        found,
        [json!(["clap", null, { "sound": true }]), json!(["hit", "arm", { "ints": [3], "strings": ["a"] }])]
    );
}

#[test]
fn a_bounding_box_is_a_hit_area() {
    let area = json!([{ "type": "boundingBox", "subType": "ellipse", "name": "body", "width": 30, "height": 12 }]);
    let project = open(&skeleton_with("/skin/0/slot/0/display", area));
    let expected = DisplayKind::HitArea(HitShape::Ellipse(glam::dvec2(30.0, 12.0)));
    assert_eq!(project.document().root().layers[0].displays[0].kind, expected);
}

/// A rider whose slot shows the plain rig, told to play `action`.
fn rider(action: &str) -> Project {
    let mut file = skeleton();
    let mount = json!({ "type": "armature", "name": "hero", "actions": [{ "gotoAndPlay": action }] });
    let rider = json!({ "name": "rider", "bone": [{ "name": "b" }], "slot": [{ "name": "seat", "parent": "b" }],
        "skin": [{ "slot": [{ "name": "seat", "display": [mount] }] }], "animation": [{ "name": "sit", "duration": 9 }] });
    file["armature"].as_array_mut().unwrap().push(rider);
    oracle::saved_and_reopened(&open(&file))
}

#[test]
fn a_nested_armature_told_to_play_what_it_lacks_stands_still() {
    let points =
        |action| oracle::poses(&rider(action), "default")["actions"]["sit"]["samples"]["5"][0]["points"].clone();
    assert_eq!(points("wave"), drawn(&open(&skeleton()), 5)[0]["points"]);
    assert_eq!(points("gallop"), drawn(&open(&skeleton()), 0)[0]["points"]);
}

/// Version 2.3: the body turns a quarter and carries the arm, all in the armature's space.
fn old_rig() -> serde_json::Value {
    let at = |x: i32, y: i32, angle: i32| json!({ "x": x, "y": y, "skX": angle, "skY": angle });
    let hand = json!([{ "name": "parts/hand", "transform": { "pX": 2, "pY": 3 } }]);
    json!({ "version": 2.3, "frameRate": 30, "armature": [{
        "name": 7,
        "bone": [{ "name": "arm", "parent": "body", "transform": at(40, 0, 0) }, { "name": "body", "transform": at(10, 0, 0) }],
        "skin": [{ "slot": [
            { "name": "arm", "parent": "arm", "z": 2, "display": hand },
            { "name": "unkeyed", "parent": "body", "z": 0, "display": hand },
            { "name": "body", "parent": "body", "z": 1, "display": hand }
        ] }],
        "animation": [{ "name": "wave", "duration": 4, "loop": 1, "scale": 5, "tweenEasing": null, "timeline": [
            { "name": "body", "frame": [{ "duration": 2, "transform": at(10, 0, 0) }, { "duration": 2, "transform": at(10, 0, 90) }] },
            { "name": "arm", "frame": [
                { "duration": 2, "transform": at(40, 0, 0), "colorTransform": { "aM": 50 } },
                { "duration": 1, "transform": at(10, 30, 90) },
                { "duration": 1, "displayIndex": -1 }
            ] }
        ] }]
    }] })
}

#[test]
fn version_2_3_becomes_local_keys_with_pixel_pivots() {
    let project = open(&old_rig());
    assert_eq!(project.document().root().actions[0].speed, 0.2);
    assert_eq!(
        keys(&project, "body", Channel::Rotation),
        [(0.0, Some(0.0), Ease::Linear), (2.0, Some(90.0), Ease::Linear)]
    );
    let layers = |frame| drawn(&project, frame).iter().map(|it| json!([it["layer"], it["alpha"]])).collect::<Vec<_>>();
    assert_eq!(layers(1), [json!(["body", 1]), json!(["arm", 0.75])]);
    assert_eq!(layers(3), [json!(["body", 1])]);
    assert_eq!(drawn(&project, 0)[1]["points"], json!([38, -3, 58, -3, 58, 7, 38, 7]));
    assert_eq!(drawn(&project, 2)[1]["points"], json!([13, 28, 13, 48, 3, 48, 3, 28]));
}

#[test]
fn without_auto_tween_old_keys_hold() {
    let mut rig = old_rig();
    rig["armature"][0]["animation"][0]["autoTween"] = json!(0);
    assert_eq!(drawn(&open(&rig), 1), drawn(&open(&rig), 0));
}
