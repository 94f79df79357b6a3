//! Legal values that few exports have.

use moorea_engine::Project;
use moorea_engine::unstable::pose_report;
use serde_json::{Value, json};

/// A rig with one slot, whose atlas has the regions `a` and `b`.
fn rig(skins: Value, animation: Value) -> Project {
    let armature = json!({"name": "r", "bone": [{"name": "b"}], "slot": [{"name": "s", "parent": "b"}], "skin": skins, "animation": [animation]});
    let skeleton = json!({"name": "r", "version": "5.5", "armature": [armature]}).to_string();
    let regions = ["a", "b"].map(|name| json!({"name": name, "width": 4, "height": 4}));
    let atlas = json!({"name": "r", "imagePath": "r_tex.png", "SubTexture": regions}).to_string();
    Project::from_files("r_ske.json", &[("r_ske.json", skeleton.as_bytes()), ("r_tex.json", atlas.as_bytes())]).unwrap()
}

fn skin(name: &str, image: &str) -> Value {
    json!({"name": name, "slot": [{"name": "s", "display": [{"name": image}]}]})
}

fn drawn(project: &Project, skins: &[&str], frame: u32) -> Value {
    let document = project.document();
    let skins = document.skins_named(skins).unwrap();
    let report = pose_report(project.rig(), &skins, &document.root().actions, Some(frame.into()));
    report["actions"]["go"]["samples"][frame.to_string()].clone()
}

#[test]
fn a_first_skin_with_a_name_can_be_asked_for() {
    let project = rig(json!([skin("one", "a"), skin("two", "b")]), json!({"name": "go"}));
    let images = [&["one"][..], &["two"], &["two", "one"]].map(|skins| drawn(&project, skins, 0)[0]["image"].clone());
    assert_eq!(images, ["a", "b", "a"]);
}

#[test]
fn colours_past_full_are_cut_after_the_tween_and_event_data_may_be_large() {
    let colours = json!([{"duration": 4, "tweenEasing": 0, "value": {"aM": 200}}, {"value": {"aM": 0}}]);
    let frames = json!([{"events": [{"name": "at", "ints": [1_700_000_000_000_i64]}]}]);
    let animation = json!({"name": "go", "duration": 4, "playTimes": -1, "frame": frames, "slot": [{"name": "s", "colorFrame": colours}]});
    let project = rig(json!([skin("", "a")]), animation);
    assert_eq!([1, 3].map(|frame| drawn(&project, &[], frame)[0]["alpha"].clone()), [json!(1), json!(0.5)]);
    crate::rigs::assert_warns(&project, &["\"go\" has playTimes -1", "loops"]);
    let action = &project.document().root().actions[0];
    assert_eq!(
        (action.plays, &project.rig().events(action.id, &[])[0].event.data["ints"][0]),
        (0, &json!(1_700_000_000_000_i64))
    );
}

#[test]
fn an_atlas_with_none_of_the_rigs_regions_still_counts_as_its_atlas() {
    let project = rig(json!([skin("", "c")]), json!({"name": "go"}));
    assert_eq!(drawn(&project, &[], 0), json!([]));
    assert!(project.warnings()[0].starts_with("the atlas lacks these images"), "{:?}", project.warnings());
}
