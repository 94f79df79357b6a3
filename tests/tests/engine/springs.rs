use glam::DVec2;
use moorea_engine::unstable::Pose;
use moorea_engine::{Play, Player, Project};
use serde_json::{Value, json};

use crate::support::*;

/// A tail of `bones` bones, 120 long in all, that points right from a body which hops by 40 in the first 12 frames.
fn tail(bones: u32, settings: Value, action: Value) -> Value {
    let key = |at, y| json!({"action": "go", "at": at, "ease": "sine-in-out", "elem": {"y": y}});
    let mut layers = vec![json!({"id": 100, "name": "body", "frames": [key(0, 0), key(6, -40), key(12, 0)]})];
    let length = 120.0 / f64::from(bones);
    layers.extend((1..=bones).map(|id| {
        let (parent, x) = if id == 1 { (100, 0.0) } else { (id - 1, length) };
        json!({"id": id, "parent": parent, "length": length, "setup": {"x": x}})
    }));
    layers.push(json!({"id": 101, "name": "tip", "parent": bones, "setup": {"x": length}}));
    let mut spring = json!({"type": "spring", "name": "tail", "bones": (1..=bones).collect::<Vec<_>>()});
    spring.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    json!({
        "stage": {"width": 64, "height": 64, "fps": 24},
        "actions": {"go": action, "rest": {"length": 24}}, "layers": layers, "constraints": [spring],
    })
}

fn place(project: &Project, name: &str, frame: f64) -> DVec2 {
    let (rig, mut pose) = (project.rig(), Pose::new(project.rig()));
    pose.set(rig, Some(project.document().root().actions[0].id), frame);
    pose.nodes()[rig.nodes().iter().position(|node| node.layer.name == name).unwrap()].world.translation
}

/// How far the tip is from where the keys alone put it.
fn lag(project: &Project, frame: f64) -> DVec2 {
    place(project, "tip", frame) - place(project, "body", frame) - DVec2::new(120.0, 0.0)
}

fn once() -> Value {
    json!({"length": 96, "plays": 1})
}

#[test]
fn a_chain_lags_overshoots_and_settles_alike_with_few_bones_or_many() {
    for bones in [1, 3, 12] {
        let project = open(tail(bones, json!({}), once()));
        let lags: Vec<f64> = (0..=96).map(|frame| lag(&project, frame.into()).y).collect();
        let most = lags.iter().fold(0.0, |most, lag| lag.abs().max(most));
        assert!(lags[0] == 0.0 && lags[3] > 5.0 && lags[9] < -5.0, "{bones}: {lags:?}");
        assert!((20.0..70.0).contains(&most) && lags[96].abs() < 0.1, "{bones}: {lags:?}");
    }
}

#[test]
fn each_setting_does_what_it_says() {
    let at = |settings, frame| lag(&open(tail(3, settings, once())), frame);
    assert!(at(json!({"stiffness": 1}), 4.0).length() < at(json!({}), 4.0).length() / 3.0);
    let late = |damping: f64| (60..72).map(|frame| at(json!({"damping": damping}), frame.into()).length()).sum::<f64>();
    assert!(late(0.0) > 50.0 && late(1.0) < 0.1);
    // It has settled before frame 0, and stays so.
    let sag = at(json!({"gravity": 2000}), 0.0);
    assert!(sag.y > 5.0 && sag.distance(at(json!({"gravity": 2000}), 96.0)) < 0.1, "{sag}");
    assert!(at(json!({"gravity": 9000, "stiffness": 0}), 0.0).distance(DVec2::new(-120.0, 120.0)) < 10.0);
    let blown = |wind: f64, gusts: f64, frame| {
        at(json!({"gravity": 9000, "stiffness": 0, "wind": wind, "gusts": gusts}), frame).x
    };
    assert!(blown(3000.0, 0.0, 0.0) > -90.0 && blown(-3000.0, 0.0, 0.0) < -140.0);
    assert!((70..80).any(|frame| (blown(3000.0, 1.0, frame.into()) - blown(3000.0, 0.0, frame.into())).abs() > 5.0));
    assert!(at(json!({"weight": 0}), 4.0).length() < 1e-9);
    assert!((at(json!({"weight": 0.5}), 2.0).y / at(json!({}), 2.0).y - 0.5).abs() < 0.01);
}

#[test]
fn the_mix_can_be_keyed() {
    let keys = json!([{"constraint": "tail", "at": 8, "weight": 0}]);
    let project = open(tail(3, json!({}), json!({"length": 24, "constraints": keys})));
    assert!(lag(&project, 4.0).length() > 5.0 && lag(&project, 9.0).length() < 1e-9);
}

/// The most by which the tip's step changes from one quarter of a frame to the next.
fn sharpest_corner(project: &Project, frames: impl Iterator<Item = f64>) -> f64 {
    let lags: Vec<DVec2> = frames.map(|frame| lag(project, frame)).collect();
    lags.windows(3).map(|three| (three[0] + three[2] - 2.0 * three[1]).length()).fold(0.0, f64::max)
}

#[test]
fn a_loop_closes_in_place_and_speed_whatever_its_damping_and_length() {
    for (damping, length) in [(0.5, 12), (0.0, 12), (0.0, 15), (0.0, 200), (0.0, 3000)] {
        let settings = json!({"damping": damping, "gravity": 500, "wind": 900});
        let project = open(tail(3, settings, json!({"length": length})));
        let end = f64::from(length);
        assert!(lag(&project, 0.0).distance(lag(&project, end)) < 1e-9, "{damping} {length}");
        let seam = sharpest_corner(&project, [end - 0.25, 0.0, 0.25].into_iter());
        let inside = sharpest_corner(&project, (0..=48).map(|step| f64::from(step) / 4.0));
        assert!(seam <= 1.2 * inside && inside < 3.0, "{damping} {length}: {seam} {inside}");
    }
}

#[test]
fn keys_that_jump_back_at_the_seam_do_not_jerk_the_chain() {
    let mut file = tail(3, json!({}), json!({"length": 24}));
    let key = |at, y| json!({"action": "go", "at": at, "tween": true, "elem": {"y": y}});
    file["layers"][0]["frames"] = json!([key(0, 0), key(24, 300)]);
    let project = open(file);
    assert!(
        lag(&project, 0.0).y < -1.0
            && (0..24).all(|frame| lag(&project, frame.into()).distance(lag(&project, 0.0)) < 0.1)
    );
}

#[test]
fn a_frame_is_the_same_scrubbed_in_any_order_or_played() {
    let file = tail(3, json!({"damping": 0, "wind": 900, "gravity": 500}), json!({"length": 100_000}));
    let (forward, backward) = (open(file.clone()), open(file));
    let frames = [0.0, 3.0, 256.0, 270.5, 99_999.0];
    let mut places = frames.map(|frame| place(&forward, "tip", frame));
    places.reverse();
    assert!(frames.iter().rev().map(|frame| place(&backward, "tip", *frame)).eq(places));
    // Where one stretch of a long action hands over to the next, nothing shows.
    assert!(sharpest_corner(&forward, (1000..1200).map(|step| f64::from(step) / 4.0)) < 0.2);

    let mut player = Player::new(&backward);
    player.play("go", Play::default()).unwrap();
    (0..15).for_each(|_| player.advance(1.0 / 120.0).for_each(drop));
    let [.., x, y] = player.layer_transform("tip").unwrap();
    assert!(DVec2::new(x, y).distance(place(&forward, "tip", 3.0)) < 1e-6);
}

#[test]
fn a_cross_fade_takes_the_swing_with_it() {
    let project = open(tail(3, json!({}), once()));
    let mut player = Player::new(&project);
    player.play("go", Play::default()).unwrap();
    player.seek(4.0);
    let before = player.layer_transform("tip").unwrap()[5];
    player.play("rest", Play::default().fade(0.5)).unwrap();
    assert!((player.layer_transform("tip").unwrap()[5] - before).abs() < 1e-9 && lag(&project, 4.0).y > 5.0);
    player.advance(0.5).for_each(drop);
    assert!(player.layer_transform("tip").unwrap()[5].abs() < 1e-9);
}

#[test]
fn a_placed_symbol_swings_as_it_does_alone() {
    let mut symbol = tail(3, json!({}), json!({"length": 12}));
    let alone = open(symbol.clone());
    let stage = symbol.as_object_mut().unwrap().remove("stage");
    let displays = json!({"it": {"type": "symbol", "symbol": "cat", "action": "go"}});
    let placed = open(json!({
        "stage": stage, "actions": {"go": {"length": 48}}, "symbols": {"cat": symbol},
        "layers": [{"image": "it", "displays": displays, "setup": {"scaleX": -2, "scaleY": 2}}],
    }));
    assert!(lag(&alone, 4.0).length() > 5.0);
    assert!(place(&placed, "tip", 28.0).distance(place(&alone, "tip", 4.0) * DVec2::new(-2.0, 2.0)) < 1e-6);
}

#[test]
fn bones_that_ik_turns_swing_about_the_solved_pose_and_stay_joined() {
    let mut file = tail(2, json!({}), once());
    let key = |at, y| json!({"action": "go", "at": at, "tween": true, "elem": {"y": y}});
    file["layers"][0]["frames"] = json!([]);
    file["layers"][2]["name"] = "shin".into();
    let target = json!({"id": 50, "name": "target", "setup": {"x": 90}, "frames": [key(0, 0), key(4, 50)]});
    file["layers"].as_array_mut().unwrap().push(target);
    let ik = json!({"type": "ik", "name": "leg", "bone": 2, "bones": 2, "target": 50});
    file["constraints"].as_array_mut().unwrap().push(ik);
    let project = open(file);
    let miss = |frame| place(&project, "tip", frame).distance(place(&project, "target", frame));
    assert!(miss(0.0) < 1e-6 && miss(3.0) > 5.0 && miss(96.0) < 0.1, "{} {}", miss(3.0), miss(96.0));
    let knee = place(&project, "shin", 3.0);
    assert!((knee.length() - 60.0).abs() < 1e-9 && (knee.distance(place(&project, "tip", 3.0)) - 60.0).abs() < 1e-9);
}

#[test]
fn a_chain_feels_the_swing_of_the_one_that_it_hangs_from() {
    let mut file = tail(2, json!({"bones": [1]}), once());
    file["layers"][2]["name"] = "second".into();
    file["constraints"]
        .as_array_mut()
        .unwrap()
        .push(json!({"type": "spring", "name": "end", "bones": [2], "damping": 1}));
    file["constraints"][0]["damping"] = 0.into();
    let project = open(file);
    let bend = |frame: u32| {
        let [body, joint, tip] = ["body", "second", "tip"].map(|name| place(&project, name, frame.into()));
        (joint - body).angle_to(tip - joint).abs()
    };
    assert!((60..72).any(|frame| bend(frame) > 0.05));
}

#[test]
fn no_setting_breaks_a_chain_and_bad_ones_are_named() {
    for (stiffness, damping) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        for (force, speed, length) in [(1e9, 1.0, 24), (-1e9, 1e-6, 1), (1e5, 1e9, 24), (1e3, 1.0, 0)] {
            let settings = json!({"stiffness": stiffness, "damping": damping, "gravity": force, "wind": force});
            let project = open(tail(5, settings, json!({"length": length, "speed": speed})));
            assert!((0..=length).all(|frame| lag(&project, frame.into()).length() <= 240.001));
        }
    }
    let error = try_open(&version2(tail(1, json!({"damping": 2}), once()))).unwrap_err().to_string();
    assert!(error.contains("constraints[0].damping: expected a number from 0 to 1"), "{error}");
}
