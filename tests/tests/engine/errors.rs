use moorea_engine::unstable::{Pose, limits};
use moorea_engine::{CpuRenderer, DrawList, Play, Player, Project, Renderer, View};
use serde_json::{Value, json};

use crate::mutation::damage::places;
use crate::support::*;
use crate::version2::everything;

#[test]
fn other_files_are_named_for_what_they_are() {
    let cases: [(&str, &[u8], &str); 19] = [
        ("x.json", b" ", "the file is empty"),
        ("x.json", &[0; 9], "the file is empty"),
        ("x.json", b"{\"layers\": [", "cut short"),
        ("x.json", b"hello", "it is not JSON"),
        ("x.json", b"[1]", "neither Tahiti's"),
        ("x.json", br#"[{"layers": []},]"#, "neither Tahiti's"),
        ("x.json", br#"{"layers": [{"name": "ground"}], "tilesets": [], "version": 1.1}"#, "neither Tahiti's"),
        ("x.json", br#"{"layers": [], "sources": {}, "version": 8}"#, "neither Tahiti's"),
        ("x.json", br#"{"layers": [], "fr": 30, "op": 9}"#, "Lottie"),
        ("x.lottie", b"PK", "Lottie"),
        ("x.json", br#"{"skeleton": {}, "bones": []}"#, "Spine"),
        ("x.json", br#"{"bones": [], "animations": {}}"#, "Spine"),
        ("x.skel", &[1, 2, 0], "Spine"),
        ("x.swf", b"CWS", "Flash"),
        ("x.json", br#"{"frames": {}, "meta": {}}"#, "sprite sheet"),
        ("x.json", br#"{"stage": {}, "version": 3}"#, "version 3, and this Moorea reads up to 2; update"),
        ("x.json", &ramp(), "it is a picture"),
        ("x.svg", b"<svg/>", "it is a picture"),
        ("x.zip", b"PK\x03\x04", "the zip archive cannot be read"),
    ];
    for (name, bytes, cause) in cases {
        let error = Project::from_files(name, &[(name, bytes)]).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{name}: ")) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_wrong_value_is_reported_with_its_path() {
    let cases = [
        ("/stage/fps", json!(0), "stage.fps: expected a number above 0, found 0"),
        ("/stage/width", json!(99999), "the stage is 99999 × 64 pixels"),
        ("/layers/1/setup/x", json!("far"), "layers[1].setup.x: expected a number, found \"far\""),
        ("/layers/1/setup/y", json!(1e300), "layers[1].setup.y: expected a number within"),
        (
            "/layers/1/frames/1/image",
            json!("c"),
            "layers[1].frames[1].image: there is no display or texture named \"c\"",
        ),
        (
            "/layers/0/displays/net/triangles/2",
            json!(3),
            "layers[0].displays.net: a triangle uses vertex 3, and there are 3",
        ),
        ("/layers/3/parent", json!(2), "layer \"lower\" is its own ancestor"),
        ("/layers/3/id", json!(1), "layers[4]: another layer has the id 1"),
        (
            "/symbols/spark/layers/0",
            json!({"id": 6, "image": "a", "displays": {"me": {"type": "symbol", "symbol": "spark"}}}),
            "symbol \"spark\" contains itself",
        ),
    ];
    for (place, value, expected) in cases {
        let mut file = everything();
        *file.pointer_mut(place).unwrap() = value;
        let error = try_open(&file).unwrap_err().to_string();
        assert!(error.starts_with(&format!("test.json: {expected}")), "{error}");
    }
}

#[test]
fn symbols_that_multiply_past_the_limit_are_refused() {
    let layers = |inner: usize| vec![json!({"displays": {"s": {"type": "symbol", "symbol": inner}}}); 10];
    let mut symbols: Value = (0..9).map(|level| (level.to_string(), json!({"layers": layers(level + 1)}))).collect();
    symbols["9"] = json!({});
    let error = try_open(&version2(json!({"layers": layers(0), "symbols": symbols}))).unwrap_err().to_string();
    assert!(error.ends_with(&format!("more than the limit of {} layers", limits::LAYERS)), "{error}");
}

#[test]
fn the_greatest_id_leaves_room_for_new_ones() {
    round_trip(&open(json!({"layers": [{"id": 1e9, "image": "a"}, {"parent": 1e9, "image": "b"}]})));
}

#[test]
fn any_one_wrong_value_is_refused_or_plays_and_saves() {
    let mut all = Vec::new();
    places(&everything(), "", &mut all);
    let mut opened = 0;
    for place in all {
        for wrong in [json!(null), json!(0), json!(-1), json!(1e9), json!(1e-6), json!("x"), json!([]), json!({})] {
            let mut file = everything();
            *file.pointer_mut(&place).unwrap() = wrong.clone();
            let Ok(project) = try_open(&file) else { continue };
            opened += 1;
            let mut player = Player::new(&project);
            if player.play("go", Play::default()).is_ok() {
                player.advance(0.7).take(100).count();
            }
            CpuRenderer::default().render(player.draw_list(), &View::new(16, 16)).unwrap();
            Pose::new(project.rig()).draw(project.rig(), &mut DrawList::default());
            let saved = serde_json::from_str(&project.saved_text("elsewhere/test.json".as_ref())).unwrap();
            assert!(try_open(&saved).is_ok(), "{place} = {wrong}");
        }
    }
    assert!(opened > 500, "only {opened} opened");
}
