//! Springs and rigid bodies.

use std::time::{Duration, Instant};

use eframe::egui::{Key, vec2};
use glam::{DAffine2, DVec2, dvec2};
use moorea::edit::physics::bake::bake;
use moorea::edit::physics::change_bodies;
use moorea::edit::physics::simulate::simulate;
use moorea::edit::rig::mirror::mirror;
use moorea::state::Notice;
use moorea_engine::DrawList;
use moorea_engine::unstable::{BodyKind, Channel, Collider, Document, Pose, Rig, Spring};
use serde_json::{Value, json};

use crate::driver::{Driver, RED, assert_near};
use crate::shipping::assert_plays_everywhere;

/// `tile` is 200 × 160, and its top-left 40 × 40 is clear. The action has 72 frames.
fn opened(layers: Value) -> Driver {
    let mut driver = Driver::new();
    let pixel = |x, y| image::Rgba(if x < 40 && y < 40 { [0; 4] } else { RED });
    image::RgbaImage::from_fn(200, 160, pixel).save(driver.path("box.png")).unwrap();
    let file = json!({
        "version": 2, "stage": { "width": 550, "height": 400, "fps": 24 }, "texture": { "tile": { "file": "box.png" } },
        "actions": { "go": { "length": 72 } }, "layers": layers,
    });
    std::fs::write(driver.path("physics.json"), file.to_string()).unwrap();
    driver.drop_file("physics.json");
    driver.harness.set_size(vec2(1280.0, 1500.0));
    driver.settle();
    driver
}

/// A crate of 50 × 40 with its pivot in its middle.
fn a_crate(name: &str, x: f64, y: f64, body: Value) -> Value {
    let setup = json!({ "x": x, "y": y, "scaleX": 0.25, "scaleY": 0.25, "originX": 100, "originY": 80 });
    json!({ "name": name, "image": "tile", "setup": setup, "body": body })
}

fn with_tail() -> Driver {
    let key = |at, y| json!({ "action": "go", "at": at, "ease": "sine-in-out", "elem": { "y": y } });
    opened(json!([
        { "id": 1, "name": "hips", "setup": { "x": 150, "y": 200 }, "frames": [key(0, 200), key(6, 150), key(12, 200)] },
        { "id": 2, "name": "tail", "parent": 1, "length": 60 },
        { "id": 3, "name": "middle", "parent": 2, "length": 60, "setup": { "x": 60 } },
        { "id": 4, "name": "end", "parent": 3, "length": 60, "setup": { "x": 60 } },
        { "id": 5, "name": "tuft", "parent": 4, "image": "tile", "setup": { "x": 60, "scaleX": 0.75, "scaleY": 0.75 } },
        a_crate("crate", 60.0, 100.0, Value::Null),
    ]))
}

impl Driver {
    fn spring(&self) -> &Spring {
        self.document().root().constraints[0].spring().unwrap()
    }

    /// Clicks, and waits for the simulation to end.
    pub fn simulate(&mut self, label: &str) {
        self.activate(label);
        let started = Instant::now();
        while self.shows("Simulating…") {
            assert!(started.elapsed() < Duration::from_secs(120));
            std::thread::sleep(Duration::from_millis(20));
            self.harness.step();
        }
        self.settle();
    }
}

fn baked(document: &Document) -> Result<Document, String> {
    bake(document, document.root().actions[0].id, &|_| Ok(())).map(|baked| baked.document)
}

/// A layer's place and the corners that it draws.
fn posed(document: &Document, name: &str, frame: u32) -> (DAffine2, Vec<DVec2>) {
    let rig = Rig::new(document).unwrap();
    let (mut pose, mut list) = (Pose::new(&rig), DrawList::default());
    pose.set(&rig, Some(document.root().actions[0].id), frame.into());
    pose.draw(&rig, &mut list);
    let node = rig.nodes().iter().position(|node| node.layer.name == name).unwrap();
    (
        pose.nodes()[node].world,
        list.parts().filter(|part| part.draw().node == node).flat_map(|it| it.points()).collect(),
    )
}

fn pivot(document: &Document, name: &str, frame: u32) -> DVec2 {
    posed(document, name, frame).0.translation
}

#[test]
fn one_command_makes_a_chain_swing_and_the_inspector_tunes_and_keys_it() {
    let mut driver = with_tail();
    driver.click("Layer tail");
    driver.enter("Frame", "4");
    let stiff = driver.pivot_of("tuft");
    driver.click("Add spring");
    assert_eq!(driver.spring().bones, ["tail", "middle", "end"].map(|name| driver.layer(name)));
    assert!(driver.pivot_of("tuft").y > stiff.y + 10.0);

    driver.click("Spring preset");
    driver.click("Cloth");
    assert_eq!((driver.spring().gravity, driver.spring().wind), (3600.0, 1080.0));
    driver.enter("Spring stiffness", "80");
    driver.enter("Spring wind", "-50");
    assert_eq!((driver.spring().stiffness, driver.spring().wind), (0.8, -50.0));
    driver.enter("Spring mix", "0");
    assert!(driver.pivot_of("tuft").distance(stiff) < 1e-9 && driver.shows("Key mix: keyed here"));
    assert_eq!(pivot(driver.reopened().document(), "tuft", 2), pivot(driver.document(), "tuft", 2));

    driver.click("Remove spring");
    assert!(driver.document().root().constraints.is_empty());
    assert_eq!(driver.editor().action().unwrap().tracks.len(), 1);
    assert_eq!(driver.steps().len(), 6);
}

#[test]
fn a_copy_of_the_end_of_a_chain_swings_too() {
    let mut driver = with_tail();
    driver.click("Layer tail");
    driver.click("Add spring");
    driver.click("Layer middle");
    driver.ctrl(Key::D);
    let copies = ["middle 2", "end 2"].map(|name| driver.layer(name));
    assert_eq!(driver.document().root().constraints[1].layers(), copies);
    assert_eq!(driver.spring().bones.len(), 3);
}

#[test]
fn a_mirrored_spring_swings_and_a_mirrored_body_flies_the_other_way() {
    let mut driver = with_tail();
    driver.click("Layer tail");
    driver.click("Add spring");
    driver.click("Rig");
    driver.click("Mirror limb");
    let project = driver.reopened();
    let places = |name| (0..24).map(|frame| pivot(project.document(), name, frame)).collect::<Vec<_>>();
    let (own, mirrored) = (places("tuft"), places("tuft mirrored"));
    assert!(own.iter().zip(&mirrored).all(|(own, other)| other.abs_diff_eq(dvec2(550.0 - own.x, own.y), 0.01)));
    assert!(own.iter().zip(places("hips")).any(|(tuft, hips)| (tuft.y - hips.y).abs() > 10.0), "it swings");

    driver.click("Layer crate");
    driver.click("Make rigid body");
    let (mut document, thrown) = (driver.document().clone(), [driver.layer("crate")]);
    change_bodies(&mut document, &thrown, |body| (body.velocity, body.spin) = (dvec2(80.0, -200.0), 90.0));
    let copy = mirror(&mut document, &thrown).unwrap()[0];
    let body = document.root().layer(copy).unwrap().body.clone().unwrap();
    assert_eq!((body.velocity, body.spin), (dvec2(-80.0, -200.0), -90.0));
}

#[test]
fn a_spring_goes_into_a_symbol_with_what_shakes_it() {
    let mut driver = with_tail();
    driver.click("Layer tail");
    driver.click("Add spring");
    driver.key(Key::F8);
    assert!(driver.refusal().contains("Select its parent too"), "{}", driver.refusal());
    let before = driver.document().clone();
    driver.click("Layer hips");
    driver.key(Key::F8);
    let project = driver.reopened();
    assert!(project.document().root().constraints.is_empty());
    for frame in 0..24 {
        assert!(posed(project.document(), "tuft", frame).0.abs_diff_eq(posed(&before, "tuft", frame).0, 1e-6));
    }
}

#[test]
fn a_body_that_leaves_the_others_for_a_symbol_is_mentioned() {
    let mut driver = opened(json!([a_crate("one", 60.0, 100.0, json!({})), a_crate("two", 60.0, 200.0, json!({}))]));
    driver.click("Layer one");
    driver.key(Key::F8);
    assert!(driver.steps() == ["Make symbol"] && driver.shows("no longer collide"));
}

#[test]
fn a_spring_is_copied_with_its_bones_and_outlives_some_of_them() {
    let mut driver = with_tail();
    driver.click("Layer tail");
    driver.click("Add spring");
    driver.ctrl(Key::D);
    let copy = driver.document().root().constraints[1].layers();
    assert_eq!(copy, ["tail 2", "middle 2", "end 2"].map(|name| driver.layer(name)));
    driver.key(Key::Delete);
    driver.click("Layer end");
    driver.key(Key::Delete);
    assert_eq!((driver.document().root().constraints.len(), driver.spring().bones.len()), (1, 2));
}

#[test]
fn a_body_is_previewed_with_no_change_and_baked_in_one_step_again_and_again() {
    let mut driver = opened(json!([a_crate("crate", 100.0, 100.0, Value::Null)]));
    driver.click("Layer crate");
    driver.click("Make rigid body");
    driver.click("Body collider");
    driver.click("Circle");
    driver.enter("Body bounce", "60");
    driver.enter("Body velocity X", "100");
    let before = driver.document().clone();
    let body = before.root().layers[0].body.clone().unwrap();
    assert_eq!((body.kind, body.collider, body.bounce), (BodyKind::Dynamic, Collider::Circle, 0.6));

    driver.simulate("Preview rigid bodies");
    assert!(driver.shows("Preview only: no keys have changed") && driver.editor().playback.is_playing());
    assert!(*driver.document() == before && driver.steps().len() == 4);

    driver.simulate("Bake rigid bodies");
    assert!(!driver.shows("Preview only") && driver.steps()[4..] == ["Bake rigid bodies"]);
    let first = driver.document().clone();
    let heights: Vec<f64> = (0..=72).map(|frame| pivot(&first, "crate", frame).y).collect();
    assert_near(heights[12], 100.0 + 980.0 / 2.0 * 0.25, 1.0);
    // It falls 275 to the floor, and comes back up by the square of its bounce.
    assert_near(heights[20..].iter().copied().fold(400.0, f64::min), 375.0 - 275.0 * 0.36, 8.0);
    assert_near(heights[72], 375.0, 3.0);
    let counts = [Channel::X, Channel::Y, Channel::Rotation].map(|channel| driver.keys("crate", channel).len());
    assert!(counts[0] <= 5 && counts[1] <= 18 && counts[2] <= 6, "{counts:?}");
    assert_eq!(driver.reopened().document().root().layers[0].body, Some(body));

    driver.enter("Body bounce", "0");
    driver.simulate("Bake rigid bodies");
    assert_near(pivot(driver.document(), "crate", 30).y, 375.0, 1.0);
    driver.enter("Body bounce", "60");
    driver.simulate("Bake rigid bodies");
    assert!(*driver.document() == first);
    (0..5).for_each(|_| driver.ctrl(Key::Z));
    assert!(*driver.document() == before);
}

#[test]
fn baked_keys_stay_within_the_tolerance_under_any_parent() {
    let thrown = json!({ "collider": "hull", "velocity": [120, -200], "spin": 400 });
    let child = |name, parent, x| {
        let mut layer = a_crate(name, x, 0.0, thrown.clone());
        (layer["parent"], layer["setup"]["originX"]) = (json!(parent), json!(-30));
        layer
    };
    let key = |at, turn| json!({ "action": "go", "at": at, "tween": true, "elem": { "rotation": turn } });
    let mut carrier = a_crate("carrier", 400.0, 250.0, thrown.clone());
    carrier["id"] = 3.into();
    let driver = opened(json!([
        { "id": 1, "setup": { "x": 200, "y": 60, "scaleX": -2, "scaleY": 2 }, "frames": [key(0, 10), key(72, 100)] },
        { "id": 2, "setup": { "x": 300, "y": 100, "scaleX": 1.5, "scaleY": 0.75 } },
        carrier, child("mirrored", 1, 0.0), child("squeezed", 2, 10.0), child("carried", 3, 300.0),
    ]));
    let mut counts = Vec::new();
    for tolerance in [0.25, 4.0] {
        let mut document = driver.document().clone();
        (document.physics.tolerance, document.physics.walls) = (tolerance, true);
        let (result, action) = (baked(&document).unwrap(), &document.root().actions[0]);
        let flights = simulate(&Rig::new(&document).unwrap(), action, &|_| Ok(())).unwrap();
        assert_eq!(flights.len(), 4);
        for flight in flights {
            let name = &document.root().layer(flight.layer).unwrap().name;
            let (start, corners) = posed(&document, name, 0);
            for (frame, (at, turned)) in (0..).zip(&flight.frames) {
                let expected =
                    corners.iter().map(|it| *at + DVec2::from_angle(*turned).rotate(*it - start.translation));
                let errors = expected.zip(posed(&result, name, frame).1).map(|(a, b)| a.distance(b));
                let worst = errors.fold(0.0, f64::max);
                assert!(worst <= tolerance, "{name} is {worst} off at frame {frame}");
            }
        }
        counts.push(result.root().actions[0].all_tracks().map(|(.., track)| track.keys().len()).sum::<usize>());
    }
    assert!(counts[1] < counts[0], "{counts:?}");
}

#[test]
fn fixed_bodies_hold_keyed_ones_push_and_walls_stop() {
    let mut pusher = a_crate("pusher", 200.0, 379.0, json!({ "type": "keyed" }));
    let key = |at, x| json!({ "action": "go", "at": at, "tween": true, "elem": { "x": x } });
    pusher["frames"] = json!([key(0, 200), key(72, 350)]);
    let driver = opened(json!([
        a_crate("shelf", 60.0, 200.0, json!({ "type": "fixed" })),
        a_crate("on shelf", 60.0, 100.0, json!({})),
        pusher,
        a_crate("pushed", 280.0, 380.0, json!({ "bounce": 0 })),
        a_crate("thrown", 480.0, 380.0, json!({ "velocity": [600, 0], "friction": 0, "bounce": 0 })),
    ]));
    let mut document = driver.document().clone();
    assert!(pivot(&baked(&document).unwrap(), "thrown", 72).x > 2000.0);
    document.physics.walls = true;
    let result = baked(&document).unwrap();
    for (name, expected) in
        [("on shelf", dvec2(60.0, 160.0)), ("pushed", dvec2(400.0, 380.0)), ("thrown", dvec2(525.0, 380.0))]
    {
        assert!(pivot(&result, name, 72).distance(expected) < 3.0, "{name}: {}", pivot(&result, name, 72));
    }
    assert_eq!(pivot(&result, "shelf", 72), dvec2(60.0, 200.0));
}

#[test]
fn a_body_that_cannot_be_simulated_is_refused_by_name() {
    let mut driver = with_tail();
    driver.click("Layer tail");
    driver.click("Add spring");
    driver.click("Make rigid body");
    let before = driver.document().clone();
    driver.simulate("Bake rigid bodies");
    let reason = "“tail” cannot be a dynamic body while “tail spring” turns it";
    assert!(driver.editor().notice == Some(Notice::Problem(reason.to_owned())) && *driver.document() == before);

    let refusal = |layers| baked(opened(layers).document()).unwrap_err();
    assert!(refusal(json!([{ "name": "ghost", "body": {} }])).contains("“ghost” draws nothing"));
    let mut layers =
        json!([a_crate("cart", 0.0, 0.0, json!({})), a_crate("load", 0.0, 0.0, json!({ "type": "fixed" }))]);
    (layers[0]["id"], layers[1]["parent"]) = (1.into(), 1.into());
    assert!(refusal(layers).contains("“load” hangs from the dynamic body “cart”"));
}

#[test]
fn an_unseen_body_is_an_obstacle_but_an_unseen_child_is_no_part_of_a_body() {
    let mut shelf = a_crate("shelf", 100.0, 200.0, json!({ "type": "fixed" }));
    shelf["setup"]["alpha"] = 0.into();
    let mut falling = a_crate("crate", 100.0, 100.0, json!({}));
    falling["id"] = 1.into();
    let glow = json!({ "name": "glow", "parent": 1, "image": "tile", "setup": { "y": 40, "alpha": 0 } });
    let document = baked(opened(json!([shelf, falling, glow])).document()).unwrap();
    assert_near(pivot(&document, "crate", 72).y, 160.0, 1.0);
}

#[test]
fn springs_and_baked_bodies_play_everywhere() {
    let mut driver = with_tail();
    driver.click("Layer tail");
    driver.click("Add spring");
    driver.click("Layer crate");
    driver.click("Make rigid body");
    driver.enter("Body spin", "90");
    driver.simulate("Bake rigid bodies");
    assert!(driver.keys("crate", Channel::Y).len() > 1);
    assert_plays_everywhere(driver.reopened().document(), &[4, 11], |_| ());
}
