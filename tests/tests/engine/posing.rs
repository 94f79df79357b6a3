use moorea_engine::{Play, Player, Project};
use serde_json::{Value, json};

use crate::support::*;

fn key(at: f64, elem: Value) -> Value {
    json!({"action": "go", "at": at, "tween": true, "elem": elem})
}

fn image_key(at: f64, image: Option<&str>) -> Value {
    json!({"action": "go", "at": at, "image": image})
}

#[test]
fn each_channel_tweens_to_its_own_next_key_and_rotation_takes_whole_turns() {
    let frames =
        [key(2.0, json!({"x": 0, "rotation": 0})), key(4.0, json!({"x": 20})), key(10.0, json!({"rotation": 720}))];
    let project = open(json!({"layers": [{"image": "a", "setup": {"x": 5}, "frames": frames}]}));
    assert_points(&drawn(&project, &[], "go", 1.0)[0], &[5.0, 0.0, 15.0, 0.0]);
    assert_points(&drawn(&project, &[], "go", 3.0)[0], &[10.0, 0.0, 10.0, 10.0]);
}

#[test]
fn children_take_transform_alpha_tint_and_hiding_but_not_origin_or_blend() {
    let layers = |hidden: bool| {
        let setup = json!({"x": 10, "skew": 90, "originX": 99, "alpha": 50, "tint": [1, 0.5, 1]});
        json!({"layers": [
            {"parent": 1, "image": "a", "setup": {"y": 3, "alpha": 50, "tint": [1, 0.5, 0]}},
            {"id": 1, "blend": "add", "hidden": hidden, "setup": setup},
        ]})
    };
    let item = drawn(&open(layers(false)), &[], "go", 0.0).remove(0);
    assert_points(&item, &[7.0, 0.0, 17.0, 0.0, -3.0, 0.0]);
    assert_eq!((&item["alpha"], &item["tint"], item.get("blend")), (&json!(0.25), &json!([1, 0.25, 0]), None));
    assert!(drawn(&open(layers(true)), &[], "go", 0.0).is_empty());
}

#[test]
fn inherit_flags_leave_out_parts_of_the_parent() {
    let check = |inherit: Value, scale_y: i32, expected: &[f64]| {
        let parent = json!({"id": 1, "setup": {"x": 30, "rotation": 90, "scaleX": 2, "scaleY": scale_y}});
        let project =
            open(json!({"layers": [{"parent": 1, "image": "a", "inherit": inherit, "setup": {"x": 1}}, parent]}));
        assert_points(&drawn(&project, &[], "go", 0.0)[0], expected);
    };
    check(json!({"rotation": false}), 2, &[30.0, 2.0, 50.0, 2.0, 50.0, 42.0]);
    check(json!({"position": false}), 2, &[1.0, 0.0, 1.0, 20.0]);
    check(json!({"scale": false}), -2, &[30.0, 2.0, 30.0, 12.0, 50.0, 12.0]);
    check(json!({"scale": false, "reflection": false}), -2, &[30.0, 2.0, 30.0, 12.0, 10.0, 12.0]);
}

#[test]
fn rotation_is_inherited_through_parents_that_are_scaled_to_nothing() {
    for scales in [[1, 1], [1, 0], [0, 1]] {
        let project = open(json!({"layers": [
            {"id": 1, "setup": {"rotation": 20}},
            {"id": 2, "parent": 1, "setup": {"rotation": 25}},
            {"id": 3, "parent": 2, "setup": {"rotation": 30, "scaleX": scales[0], "scaleY": scales[0]}},
            {"id": 4, "parent": 3, "setup": {"rotation": 15, "scaleX": scales[1], "scaleY": scales[1]}},
            {"parent": 4, "image": "a", "inherit": {"scale": false}},
        ]}));
        assert_points(&drawn(&project, &[], "go", 0.0)[0], &[0.0, 0.0, 0.0, 10.0, -20.0, 10.0]);
    }
}

fn position(project: &Project, frame: f64, layer: &str) -> Value {
    let mut player = Player::new(project);
    player.play("go", Play::default()).unwrap();
    player.seek(frame);
    json!(player.layer_transform(layer).unwrap()[4..])
}

#[test]
fn two_bones_reach_their_target_with_keyed_bend_and_weight_and_mirror_with_their_parent() {
    let keys = json!([
        {"constraint": "leg", "at": 2, "bend": false},
        {"constraint": "leg", "at": 4, "tween": true, "weight": 1},
        {"constraint": "leg", "at": 8, "weight": 0},
    ]);
    for mirror in [1, -1] {
        let project = open(json!({
            "actions": {"go": {"length": 10, "constraints": keys}},
            "layers": [
                {"name": "toe", "parent": 3, "setup": {"x": 5}},
                {"id": 3, "name": "knee", "parent": 2, "length": 5, "setup": {"x": 5}},
                {"id": 2, "parent": 1, "length": 5},
                {"id": 4, "parent": 1, "setup": {"x": 8}},
                {"id": 1, "setup": {"scaleX": mirror}},
            ],
            "constraints": [{"type": "ik", "name": "leg", "bone": 3, "bones": 2, "target": 4}],
        }));
        let half_way = [22.5_f64.sqrt(), 2.5_f64.sqrt()];
        let cases = [
            (0.0, "toe", [8.0, 0.0]),
            (0.0, "knee", [4.0, -3.0]),
            (2.0, "knee", [4.0, 3.0]),
            (6.0, "knee", half_way),
            (8.0, "toe", [10.0, 0.0]),
        ];
        for (frame, layer, [x, y]) in cases {
            assert_close(&position(&project, frame, layer), &json!([x * f64::from(mirror), y]), 1e-9, layer);
        }
    }
}

#[test]
fn one_bone_aims_and_a_target_on_its_own_chain_is_left_out_with_a_warning() {
    let project = open(json!({
        "layers": [{"id": 3, "name": "tip", "parent": 1, "setup": {"x": 5}}, {"id": 1}, {"id": 2, "setup": {"y": 40}}],
        "constraints": [{"type": "ik", "name": "self", "bone": 1, "target": 3}, {"type": "ik", "name": "aim", "bone": 1, "target": 2}],
    }));
    assert_close(&position(&project, 0.0, "tip"), &json!([0, 5]), 1e-9, "tip");
    assert_eq!(project.warnings(), ["constraint \"self\" is not applied: its own bones move its target"]);
}

#[test]
fn deform_comes_before_weights_and_reaches_a_shared_mesh_in_a_stack_of_skins() {
    let displays = json!({
        "m": {"type": "mesh", "texture": "a", "vertices": [0, 0, 10, 0, 0, 10], "uvs": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2],
            "bones": [{"layer": 1, "matrix": [1, 0, 0, 1, 0, 0]}, {"layer": 2, "matrix": [1, 0, 0, 1, -10, 0]}],
            "weights": [[0, 1], [0, 0.5, 1, 0.5], [1, 1]]},
        "twin": {"type": "mesh", "texture": "b", "shares": "m"},
        "still": {"type": "mesh", "texture": "b", "shares": "m", "deform": false},
    });
    let frames = [key(0.0, json!({"deform": {"m": []}})), key(10.0, json!({"deform": {"m": [0, 0, 4, 0]}}))];
    let skin = |with: Option<&str>| json!({"swaps": [{"layer": 3, "image": "m", "with": with}]});
    let project = open(json!({
        "layers": [{"id": 3, "image": "m", "displays": displays, "frames": frames}, {"id": 1}, {"id": 2, "setup": {"x": 10, "rotation": 90}}],
        "skins": {"twin": skin(Some("twin")), "still": skin(Some("still")), "bare": skin(None)},
    }));
    let at = |skins: &[&str]| drawn(&project, skins, "go", 5.0);
    assert_points(&at(&[])[0], &[0.0, 0.0, 11.0, 1.0, 0.0, -10.0]);
    assert_points(&at(&["still", "twin"])[0], &[0.0, 0.0, 11.0, 1.0]);
    assert_points(&at(&["twin", "still"])[0], &[0.0, 0.0, 10.0, 0.0]);
    assert_eq!((images(&at(&["twin"])), at(&["twin", "bare"]).len()), (vec!["b"], 0));
    round_trip(&project);
}

#[test]
fn a_draw_order_key_moves_only_the_layers_it_lists() {
    let layers = [1, 2, 3].map(|id| json!({"id": id, "name": id, "image": "a"}));
    let order = json!([{"at": 2, "layers": [3, 1]}, {"at": 4, "layers": []}]);
    let project = open(json!({"actions": {"go": {"length": 10, "order": order}}, "layers": layers}));
    let names = |frame| {
        drawn(&project, &[], "go", frame).iter().map(|item| item["layer"].as_str().unwrap()).collect::<String>()
    };
    assert_eq!([1.0, 2.0, 4.0].map(names), ["321", "123", "321"]);
}

#[test]
fn a_symbol_runs_on_its_own_clock_from_when_it_appears_or_is_started() {
    let slide = |action: &str, at: u32, x: u32| json!({"action": action, "at": at, "tween": true, "elem": {"x": x}});
    let spark = json!({
        "fps": 20,
        "actions": {"loop": {"length": 4}, "once": {"length": 4, "plays": 1}},
        "layers": [{"name": "dot", "image": "a", "frames": [slide("loop", 0, 0), slide("loop", 4, 4), slide("once", 0, 10), slide("once", 4, 14)]}],
    });
    let frames =
        [image_key(1.0, Some("s")), key(5.0, json!({"play": "once"})), image_key(8.0, None), image_key(9.0, Some("s"))];
    let displays = json!({"s": {"type": "symbol", "symbol": "spark", "y": 7}});
    let project = open(json!({
        "layers": [{"name": "host", "blend": "screen", "setup": {"alpha": 50}, "displays": displays, "frames": frames}],
        "symbols": {"spark": spark},
    }));
    assert!(drawn(&project, &[], "go", 0.5).is_empty());
    for (frame, x) in [(1.0, 0.0), (2.5, 3.0), (3.5, 1.0), (5.5, 11.0), (7.5, 14.0), (9.5, 1.0)] {
        assert_points(&drawn(&project, &[], "go", frame)[0], &[x, 7.0]);
    }
    let item = drawn(&project, &[], "go", 1.0).remove(0);
    assert_eq!([&item["layer"], &item["blend"], &item["alpha"]], [&json!("host/dot"), &json!("screen"), &json!(0.5)]);
    round_trip(&project);
}
