use moorea_engine::Project;
use moorea_engine::unstable::{Channel, Ease, Key, Value as KeyValue, why_not_classic};
use serde_json::{Value, json};

use crate::support::*;

fn classic(layers: Value, actions: Value) -> Value {
    json!({
        "layers": layers,
        "texture": {"a": {"x": 0, "y": 0, "w": 10, "h": 20}, "b": {"x": 10, "y": 0, "w": 10, "h": 20}},
        "stage": {"width": 64, "height": 64, "fps": 12},
        "actions": actions,
    })
}

fn frame(tween: bool, duration: u32, x: i32) -> Value {
    let elem =
        json!({"scaleX": 1, "scaleY": 1, "rotation": 0, "originX": 0, "originY": 0, "x": x, "y": 0, "alpha": 100});
    json!({"tween": tween, "duration": duration, "image": "a", "elem": elem})
}

fn slide(actions: Value) -> Value {
    classic(json!([{"name": "l", "image": "a", "frames": [frame(true, 9, 0), frame(false, 3, 90)]}]), actions)
}

#[test]
fn an_image_is_scaled_then_turned_about_its_origin() {
    let elem = json!({"x": 30, "y": 40, "originX": 5, "originY": 20, "scaleX": 2, "rotation": 90, "alpha": 50});
    let project =
        try_open(&classic(json!([{"frames": [{"duration": 1, "image": "a", "elem": elem}]}]), json!({}))).unwrap();
    let items = drawn(&project, &[], "default", 0.0);
    assert_points(&items[0], &[50.0, 30.0, 50.0, 50.0, 30.0, 50.0, 30.0, 30.0]);
    assert_eq!(items[0]["alpha"], 0.5);
}

#[test]
fn frames_follow_one_another_and_a_tween_holds_before_a_blank() {
    let layers = json!([
        {"image": "b", "frames": [{"duration": 2, "elem": {}}, frame(true, 2, 7), {"duration": 1}, frame(true, 1, 50)]},
        {"frames": [frame(false, 8, 0)]},
    ]);
    let project = try_open(&classic(layers, json!({}))).unwrap();
    let at = |frame| drawn(&project, &[], "default", frame);
    assert_eq!(images(&at(1.0)), ["a", "b"], "the first layer is drawn last, with the layer's own image");
    assert_points(&at(3.0)[1], &[7.0]);
    assert_eq!([4.0, 5.0, 6.0].map(|frame| at(frame).len()), [1, 2, 1]);
}

#[test]
fn labels_cut_a_tween_and_saving_joins_it_again() {
    let file = slide(json!({"run": 2, "again": 2, "stop": 7, "late": 20}));
    let project = try_open(&file).unwrap();
    let lengths: Vec<_> =
        project.document().root().actions.iter().map(|action| (&*action.name, action.length)).collect();
    assert_eq!(lengths, [("default", 2), ("run", 5), ("again", 5), ("stop", 5), ("late", 1)]);
    assert_points(&drawn(&project, &[], "run", 4.5)[0], &[65.0]);
    assert!(project.warnings()[0].contains("\"late\" starts at frame 20"));
    assert_eq!(round_trip(&project).1, file);
}

#[test]
fn a_half_that_no_longer_meets_the_next_gets_a_key_on_its_last_frame() {
    let mut document = try_open(&slide(json!({"first": 0, "second": 5}))).unwrap().document().clone();
    let (layer, second) = (document.root().layers[0].id, document.root().actions[1].id);
    let key = Key::new(0.0, KeyValue::Number(-5.0), Ease::Linear);
    document.root_mut().action_mut(second).unwrap().edit_track(layer, Channel::X, |track| track.insert(key));
    let (_, saved) = round_trip(&Project::from_document("edited", &document).unwrap());
    let frames = json!([frame(true, 4, 0), frame(false, 1, 40), frame(true, 4, -5), frame(false, 3, 90)]);
    assert_eq!((&saved["layers"][0]["frames"], saved.get("version")), (&frames, None));
}

#[test]
fn unknown_keys_survive_in_both_forms() {
    let mut file = slide(json!({"run": 0}));
    let places = ["", "/stage", "/texture/a", "/layers/0", "/layers/0/frames/1", "/layers/0/frames/1/elem"];
    for place in places {
        file.pointer_mut(place).unwrap()["mine"] = json!({"at": place});
    }
    let project = try_open(&file).unwrap();
    assert_eq!(round_trip(&project).1, file);

    let mut document = project.document().clone();
    document.stage.background = Some([1, 2, 3]);
    assert_eq!(why_not_classic(&document), Some("a stage colour"));
    let (_, saved) = round_trip(&Project::from_document("edited", &document).unwrap());
    assert_eq!(saved["version"], 2);
    for place in places {
        assert_eq!(saved.pointer(place).unwrap()["mine"], json!({"at": place}));
    }
}

#[test]
fn editor_flags_and_export_settings_leave_a_file_classic() {
    let mut file = slide(json!({"run": 0}));
    file["layers"][0]["locked"] = true.into();
    file["export"] = json!({"scale": 2});
    assert_eq!(round_trip(&try_open(&file).unwrap()).1, file);
}

#[test]
fn the_plug_ins_script_opens_and_saves_as_json_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"var hero = {"layers":[{"name":"action","frames":[{"duration":6,"elem":undefined}]},{"name":"guide","frames":[]},
        {"image":"a","frames":[{"duration":1,"elem":undefined},{"duration":2,"elem":{"x":3}}]}],
        "texture":{"a":{"x":0,"y":0,"w":4,"h":4}},"stage":{"width":9,"height":9,"fps":9},"actions":{}};"#;
    std::fs::write(folder.path().join("hero.js"), script).unwrap();
    std::fs::write(folder.path().join("only.png"), ramp()).unwrap();
    let project = Project::open(folder.path().join("hero.js")).unwrap();
    assert_eq!(project.details().save_path, Some(folder.path().join("hero.json")));
    assert_eq!((project.warnings().len(), project.document().root().actions[0].length), (0, 6));
    assert_points(&drawn(&project, &[], "default", 2.0)[0], &[3.0, 0.0, 7.0]);
    round_trip(&project);
}

#[test]
fn the_picture_is_the_files_own_then_texture_then_the_only_one() {
    let (file, png) = (slide(json!({})).to_string(), ramp());
    let picture = |names: &[&str]| {
        let files: Vec<_> =
            names.iter().map(|name| (*name, &png[..])).chain([("hero.json", file.as_bytes())]).collect();
        let project = Project::from_files("hero.json", &files).unwrap();
        let picture = project.document().textures.values().next().unwrap().picture();
        assert_eq!(project.warnings().is_empty(), picture.bytes().is_some());
        picture.bytes().map(|_| picture.file().to_owned())
    };
    assert_eq!(picture(&["texture.png", "Hero.JPG"]).unwrap(), "Hero.JPG");
    assert_eq!(picture(&["other.png", "texture.png"]).unwrap(), "texture.png");
    assert_eq!(picture(&["other.png"]).unwrap(), "other.png");
    assert_eq!(picture(&["one.png", "two.png"]), None);
}

/// The x of a layer at a frame of the one timeline, straight from the format's rules.
fn rule_x(frames: &[Value], mut at: u64) -> Option<f64> {
    for (index, frame) in frames.iter().enumerate() {
        let duration = frame["duration"].as_u64().unwrap();
        if at < duration {
            let x = frame["elem"]["x"].as_f64()?;
            let next =
                frames.get(index + 1).filter(|_| frame["tween"] == true).and_then(|next| next["elem"]["x"].as_f64());
            return Some(x + (next.unwrap_or(x) - x) * at as f64 / duration as f64);
        }
        at -= duration;
    }
    None
}

#[test]
fn random_timelines_play_by_the_rules_and_stay_classic() {
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let frames: Vec<Value> = (0..random.usize(1..8))
            .map(|_| match random.u8(..5) {
                0 => json!({"duration": random.u32(1..4)}),
                _ => frame(random.bool(), random.u32(0..6), random.i32(0..3) * 10),
            })
            .collect();
        let (middle, last) = (random.u64(1..6), random.u64(6..14));
        let file = classic(json!([{"frames": frames}]), json!({"first": 0, "middle": middle, "last": last}));
        let project = try_open(&file).unwrap();
        for (action, start) in project.document().root().actions.iter().zip([0, middle, last]) {
            for at in 0..u64::from(action.length) {
                let items = drawn(&project, &[], &action.name, at as f64);
                let found = json!(items.first().map(|item| &item["points"][0]));
                assert_close(&found, &json!(rule_x(&frames, start + at)), 1e-3, &format!("seed {seed}"));
            }
        }
        assert_eq!(round_trip(&project).1.get("version"), None, "seed {seed}");
    }
}

#[test]
fn the_shared_cases_match_within_a_twentieth_of_a_pixel() {
    let Ok(cases) = checkout().join("../shared/tahiti").read_dir() else {
        return eprintln!("../shared/tahiti does not exist, so its extra cases are not run");
    };
    for case in cases.map(|case| case.unwrap().path()).filter(|case| case.is_dir()) {
        let file = case.join(case.file_name().unwrap());
        let file = ["json", "js"].map(|kind| file.with_extension(kind)).into_iter().find(|file| file.exists()).unwrap();
        let expected = serde_json::from_slice(&std::fs::read(case.join("expected.json")).unwrap()).unwrap();
        let project = Project::open(&file).unwrap();
        assert_close(&poses(&project), &expected, 0.05, &file.display().to_string());
        assert_eq!(round_trip(&project).1.get("version"), None);
    }
}
