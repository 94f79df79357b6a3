//! The bone and pose tools, IK and mirroring.

use eframe::egui::{Key, Modifiers, vec2};
use glam::{DVec2, dvec2};
use moorea::edit::rig::ik;
use moorea_engine::unstable::{Channel, Ik, Layer, Value};
use serde_json::json;

use crate::driver::{Driver, assert_near};
use crate::posing::assert_same_points;
use crate::shipping::assert_plays_everywhere;

const HIP: DVec2 = dvec2(200.0, 100.0);
const KNEE: DVec2 = dvec2(230.0, 200.0);
const ANKLE: DVec2 = dvec2(200.0, 300.0);
const TOE: DVec2 = dvec2(260.0, 300.0);

impl Driver {
    fn named(&self, name: &str) -> &Layer {
        self.document().root().layer(self.layer(name)).unwrap()
    }

    fn parent_name(&self, name: &str) -> Option<&str> {
        Some(&self.document().root().layer(self.named(name).parent?)?.name)
    }

    fn tip_of(&self, bone: &str) -> DVec2 {
        self.editor().posed_scene().unwrap().tip(self.layer(bone)).unwrap()
    }

    fn iks(&self) -> Vec<(&str, Ik)> {
        ik::all(self.document().root()).map(|(constraint, ik)| (constraint.name.as_str(), ik)).collect()
    }

    fn select_rows(&mut self, names: &[&str]) {
        for (index, name) in names.iter().enumerate() {
            self.click_with(if index == 0 { Modifiers::NONE } else { Modifiers::COMMAND }, &format!("Layer {name}"));
        }
    }

    fn run_rig_command(&mut self, label: &str) {
        self.click("Rig");
        self.click(label);
    }

    fn drawn_at(&self, frame: u32) -> Vec<DVec2> {
        let scene = self.editor().scene().unwrap().at(self.document().root().actions[0].id, frame);
        scene.draw_list().parts().flat_map(|part| part.points()).collect()
    }
}

#[track_caller]
fn assert_at(found: DVec2, expected: DVec2) {
    assert!(found.distance(expected) < 0.1, "{found} is not {expected}");
}

/// In a window that has room for the whole inspector.
fn opened(layers: serde_json::Value) -> Driver {
    let mut driver = Driver::with_layers(layers);
    driver.harness.set_size(vec2(1280.0, 1300.0));
    driver.settle();
    driver
}

/// Three pictures behind a large one, with a bone drawn over each.
fn drawn_leg() -> Driver {
    let picture = |id: u32, name: &str, from: DVec2, to: DVec2| {
        let (rotation, scale) = ((to - from).to_angle().to_degrees(), from.distance(to) / 40.0);
        let setup = json!({ "x": from.x, "y": from.y, "rotation": rotation, "scaleX": scale, "originY": 10 });
        json!({ "id": id, "name": name, "image": "tile", "setup": setup })
    };
    let mut driver = opened(json!([
        { "id": 1, "name": "cloak", "image": "tile", "setup": { "x": 150, "y": 50, "scaleX": 4, "scaleY": 15 } },
        picture(2, "left thigh", HIP, KNEE),
        picture(3, "left shin", KNEE, ANKLE),
        picture(4, "left foot", ANKLE, TOE),
    ]));
    let drawn = driver.drawn_points();
    driver.key(Key::B);
    driver.drag_on_stage(HIP, KNEE);
    driver.drag_on_stage(KNEE + 2.0, ANKLE);
    driver.drag_on_stage(ANKLE - 2.0, TOE);
    assert_same_points(&driver.drawn_points(), &drawn);
    driver
}

fn leg_with_ik() -> Driver {
    let mut driver = drawn_leg();
    driver.select_rows(&["left thigh bone", "left shin bone"]);
    driver.key(Key::I);
    driver
}

/// Two bones that bend a mesh. The first shows a picture itself, and the second carries one.
fn skinned_arm() -> Driver {
    let mesh = json!({
        "type": "mesh", "texture": "tile",
        "vertices": [100, 190, 280, 190, 280, 230, 100, 230], "uvs": [0, 0, 1, 0, 1, 1, 0, 1],
        "triangles": [0, 1, 2, 0, 2, 3],
        "bones": [{ "layer": 1, "matrix": [1, 0, 0, 1, -100, -200] }, { "layer": 2, "matrix": [1, 0, 0, 1, -180, -200] }],
        "weights": [[0, 1], [1, 1], [0, 0.25, 1, 0.75], [0, 1]],
    });
    let mut driver = opened(json!([
        { "id": 1, "name": "arm_L", "length": 80, "image": "tile", "setup": { "x": 100, "y": 200, "originY": 30 } },
        { "id": 2, "name": "forearmLeft", "parent": 1, "length": 80, "setup": { "x": 80 } },
        { "id": 3, "name": "near hand", "parent": 2, "image": "tile", "setup": { "x": 70, "y": 20, "rotation": 20 } },
        { "id": 4, "name": "sleeve", "image": "cloth", "displays": { "cloth": mesh } },
    ]));
    driver.click("Layer forearmLeft");
    driver.enter("Frame", "10");
    driver.enter("Rotation", "40");
    driver
}

#[test]
fn each_drag_continues_the_chain_and_takes_the_picture_that_fits_it() {
    let mut driver = drawn_leg();
    let parents = ["left thigh", "left shin bone", "left foot bone", "left foot"].map(|name| driver.parent_name(name));
    assert_eq!(parents, ["left thigh bone", "left thigh bone", "left shin bone", "left foot bone"].map(Some));
    assert_eq!((driver.parent_name("cloak"), driver.parent_name("left thigh bone")), (None, None));
    assert_at(driver.pivot_of("left shin bone"), KNEE);
    assert_at(driver.tip_of("left foot bone"), TOE);
    assert_eq!(driver.steps()[1..], ["Create bone"; 3]);

    driver.click("Attach image");
    driver.drag_on_stage(TOE, TOE + dvec2(0.0, -150.0));
    assert_eq!((driver.parent_name("left foot bone 2"), driver.parent_name("cloak")), (Some("left foot bone"), None));
    driver.key(Key::Escape);
    driver.drag_on_stage(dvec2(400.0, 100.0), dvec2(450.0, 100.0));
    assert_eq!(driver.parent_name("bone"), None);
    let colours = ["left thigh bone", "left foot bone 2", "bone"].map(|name| driver.named(name).bone_colour);
    assert!(colours[0] == colours[1] && colours[0] != colours[2], "{colours:?}");
}

#[test]
fn shift_turns_by_steps_alt_attaches_nothing_and_ctrl_adjusts() {
    let mut driver = opened(json!([{ "id": 1, "name": "tile", "image": "tile", "setup": { "x": 100, "y": 90 } }]));
    let (joint, tip) = (dvec2(102.0, 100.0), dvec2(138.0, 100.0));
    driver.key(Key::B);
    driver.drag_holding(Modifiers::ALT, joint, tip);
    assert_eq!(driver.parent_name("tile"), None);
    driver.drag_holding(Modifiers::SHIFT, tip, tip + dvec2(80.0, 60.0));
    assert_at(driver.tip_of("bone 2"), tip + DVec2::from_angle(30_f64.to_radians()) * 100.0);
    driver.drag_holding(Modifiers::COMMAND, tip, tip + dvec2(20.0, -30.0));
    assert_at(driver.tip_of("bone"), tip + dvec2(20.0, -30.0));
    assert_eq!(driver.steps()[1..], ["Create bone", "Create bone", "Adjust bone"]);
}

#[test]
fn bones_are_drawn_and_adjusted_on_the_grid_while_snapping_is_on() {
    let mut driver = opened(json!([]));
    driver.key(Key::G);
    driver.key_with(Modifiers::SHIFT, Key::G);
    driver.key(Key::B);
    driver.drag_on_stage(dvec2(103.0, 96.0), dvec2(205.0, 137.0));
    assert_at(driver.pivot_of("bone"), dvec2(100.0, 100.0));
    assert_at(driver.tip_of("bone"), dvec2(200.0, 140.0));
    driver.drag_holding(Modifiers::COMMAND, dvec2(202.0, 141.0), dvec2(247.0, 176.0));
    assert_at(driver.tip_of("bone"), dvec2(240.0, 180.0));
}

#[test]
fn a_chain_drawn_over_another_continues_itself() {
    let mut driver = drawn_leg();
    driver.key(Key::Escape);
    driver.drag_on_stage(HIP + dvec2(30.0, 0.0), KNEE + dvec2(2.0, 0.0));
    let far_thigh = driver.editor().selection.primary();
    driver.drag_on_stage(KNEE, ANKLE);
    let far_shin = driver.document().root().layer(driver.editor().selection.primary().unwrap()).unwrap();
    assert_eq!(far_shin.parent, far_thigh);
}

#[test]
fn in_animate_an_attached_picture_stands_for_its_bone() {
    let mut driver = drawn_leg();
    driver.click("Adjust");
    driver.drag_on_stage(ANKLE, ANKLE + dvec2(0.0, -20.0));
    driver.select_rows(&["cloak"]);
    driver.key_with(Modifiers::SHIFT, Key::H);
    driver.click("Animate");
    driver.key(Key::V);
    driver.key(Key::Escape);
    driver.click_at(driver.on_screen(ANKLE + dvec2(20.0, 8.0)));
    assert_eq!(driver.editor().selection.layers(), [driver.layer("left foot bone")]);
}

#[test]
fn esc_cancels_a_bone_that_is_being_drawn() {
    let mut driver = drawn_leg();
    let (before, [from, to]) = (driver.document().clone(), [TOE, HIP].map(|point| driver.on_screen(point)));
    driver.press_at(from);
    driver.move_to(to);
    driver.harness.key_press(Key::Escape);
    driver.harness.step();
    driver.release_at(to);
    assert_eq!(*driver.document(), before);
}

#[test]
fn the_inspector_sets_length_and_colour() {
    let mut driver = drawn_leg();
    driver.enter("Bone length", "25");
    driver.click("Violet bone");
    let project = driver.reopened();
    let foot = project.document().root().layer(driver.layer("left foot bone")).unwrap();
    assert_eq!((foot.length, foot.bone_colour), (Some(25.0), Some([0xb4, 0x8c, 0xff])));
}

#[test]
fn a_joint_moves_under_pictures_and_meshes_that_stay() {
    let mut driver = skinned_arm();
    driver.key(Key::B);
    driver.click("Adjust");
    let (drawn, elbow) = (driver.drawn_points(), dvec2(170.0, 170.0));
    driver.drag_on_stage(dvec2(180.0, 200.0), elbow);
    assert_at(driver.pivot_of("forearmLeft"), elbow);
    assert_at(driver.tip_of("arm_L"), elbow);
    assert_at(driver.tip_of("forearmLeft"), dvec2(260.0, 200.0));
    driver.drag_on_stage(dvec2(260.0, 200.0), dvec2(300.0, 170.0));
    assert_near(driver.named("forearmLeft").length.unwrap(), 130.0, 0.1);
    driver.drag_on_stage(dvec2(135.0, 185.0), dvec2(135.0, 140.0));
    assert_at(driver.pivot_of("arm_L"), dvec2(100.0, 155.0));
    assert_at(driver.pivot_of("forearmLeft"), elbow);
    assert_same_points(&driver.drawn_points(), &drawn);
    assert_same_points(&driver.drawn_at(0), &drawn);

    driver.click("Animate");
    let keys = driver.keys("forearmLeft", Channel::Rotation);
    assert_near(keys[1].1 - keys[0].1, 40.0, 1e-6);
}

#[test]
fn children_and_pictures_go_along_when_asked() {
    let mut driver = skinned_arm();
    driver.key(Key::B);
    driver.click("Adjust");
    driver.click("Move children");
    let (drawn, offset) = (driver.drawn_points(), dvec2(0.0, 40.0));
    driver.drag_on_stage(dvec2(100.0, 200.0), dvec2(100.0, 200.0) + offset);
    assert_at(driver.pivot_of("forearmLeft"), dvec2(180.0, 240.0));
    assert_same_points(&driver.drawn_points(), &drawn);
    driver.click("Move images");
    driver.drag_on_stage(dvec2(100.0, 240.0), dvec2(100.0, 240.0) + offset);
    assert_same_points(&driver.drawn_points(), &drawn.iter().map(|point| point + offset).collect::<Vec<_>>());
}

#[test]
fn the_pose_tool_bends_a_chain_in_setup_and_keys_it_in_animate() {
    let mut driver = drawn_leg();
    driver.key(Key::A);
    let goal = dvec2(300.0, 240.0);
    driver.drag_on_stage(TOE, goal);
    assert_at(driver.tip_of("left foot bone"), goal);
    assert_at(driver.pivot_of("left thigh bone"), HIP);
    assert!(driver.document().root().actions[0].tracks.is_empty() && driver.iks().is_empty());

    driver.ctrl(Key::Z);
    driver.click("Animate");
    driver.enter("Frame", "8");
    driver.drag_on_stage(ANKLE, dvec2(150.0, 220.0));
    assert_at(driver.tip_of("left shin bone"), dvec2(150.0, 220.0));
    assert!(driver.values("left shin bone").transform.rotation > 0.0, "the knee keeps its side");
    let counts =
        ["left thigh bone", "left shin bone", "left foot bone"].map(|it| driver.keys(it, Channel::Rotation).len());
    assert_eq!(counts, [2, 2, 0]);
}

#[test]
fn a_straight_chain_gives_way_when_pushed_along_itself() {
    let mut driver = skinned_arm();
    driver.click("Setup");
    driver.key(Key::A);
    driver.drag_on_stage(dvec2(260.0, 200.0), dvec2(200.0, 200.0));
    assert_at(driver.tip_of("forearmLeft"), dvec2(200.0, 200.0));
}

#[test]
fn ik_is_made_without_moving_anything_and_holds_a_level_foot() {
    let drawn = drawn_leg().drawn_points();
    let mut driver = leg_with_ik();
    driver.click("Keep left foot bone level");
    assert_same_points(&driver.drawn_points(), &drawn);
    assert_at(driver.pivot_of("left shin target"), ANKLE);
    assert_eq!(driver.parent_name("left shin target"), None);

    driver.click("Animate");
    driver.enter("Frame", "8");
    let (shin, step) = (KNEE.midpoint(ANKLE), dvec2(30.0, -50.0));
    driver.drag_on_stage(shin, shin + step);
    assert_at(driver.tip_of("left shin bone"), ANKLE + step);
    assert_at(driver.tip_of("left foot bone"), TOE + step);
    assert_eq!(
        (driver.keys("left shin target", Channel::X).len(), driver.keys("left shin bone", Channel::Rotation).len()),
        (2, 0)
    );

    driver.select_rows(&["left thigh bone"]);
    driver.run_rig_command("Mirror limb");
    assert_at(driver.tip_of("right foot bone"), dvec2(550.0 - (TOE + step).x, (TOE + step).y));
    assert_at(
        driver.pivot_of("right shin bone"),
        driver.pivot_of("left shin bone") * dvec2(-1.0, 1.0) + dvec2(550.0, 0.0),
    );
    assert_eq!((driver.iks()[1].0, driver.iks()[1].1.target), ("right shin IK", driver.layer("right shin target")));
    assert_plays_everywhere(driver.reopened().document(), &[4], |_| ());
}

#[test]
fn ik_follows_a_joint_that_is_moved_across_the_limb() {
    let mut driver = leg_with_ik();
    let (drawn, bend) = (driver.drawn_points(), driver.iks()[0].1.bend_positive);
    driver.key(Key::B);
    driver.click("Adjust");
    driver.drag_on_stage(KNEE, dvec2(170.0, 190.0));
    driver.drag_on_stage(ANKLE, dvec2(190.0, 320.0));
    assert_at(driver.pivot_of("left shin bone"), dvec2(170.0, 190.0));
    assert_at(driver.pivot_of("left shin target"), dvec2(190.0, 320.0));
    assert_at(driver.tip_of("left foot bone"), TOE);
    assert_ne!(driver.iks()[0].1.bend_positive, bend);
    assert_same_points(&driver.drawn_points(), &drawn);
}

#[test]
fn an_action_that_already_turns_the_bones_plays_as_before_with_ik() {
    let mut driver = skinned_arm();
    let drawn = driver.drawn_at(5);
    driver.key(Key::I);
    assert_same_points(&driver.drawn_at(5), &drawn);
    assert!(!driver.iks()[0].1.two_bones && driver.shows("Its weight is 0"));
    let id = driver.document().root().constraints[0].id;
    assert_eq!(driver.editor().value(id, Channel::Weight), Some(Value::Number(0.0)));
}

#[test]
fn ik_is_renamed_retargeted_and_deleted() {
    let mut driver = leg_with_ik();
    driver.select_rows(&["left shin bone"]);
    driver.enter("IK name", "leg");
    driver.click("IK target");
    driver.click("cloak");
    driver.click("Two bones");
    let (name, ik) = driver.iks()[0];
    assert_eq!((name, ik.target, ik.two_bones), ("leg", driver.layer("cloak"), false));
    driver.click("Delete this IK");
    assert!(driver.iks().is_empty() && driver.shows("Layer cloak"));

    let mut driver = leg_with_ik();
    driver.run_rig_command("Delete IK");
    assert!(driver.iks().is_empty() && !driver.shows("Layer left shin target"));
}

#[test]
fn bad_rigging_is_refused_with_the_reason() {
    let mut driver = leg_with_ik();
    let before = driver.document().clone();
    let refusals: [(&[&str], &str, &str); 7] = [
        (&["left thigh bone", "left shin bone", "left foot bone"], "Create IK", "one or two bones"),
        (&["left thigh bone", "left foot bone"], "Create IK", "a bone and its child"),
        (&["left shin bone", "left foot bone"], "Create IK", "already turns"),
        (&["cloak"], "Create IK", "Select one bone"),
        (&["left thigh bone", "left foot bone"], "Attach to bone", "one of its children"),
        (&["left shin target", "left foot bone"], "Attach to bone", "inside its own chain"),
        (&["left shin bone"], "Move out of parent", "Delete the IK"),
    ];
    for (rows, command, reason) in refusals {
        driver.select_rows(rows);
        driver.click(if command == "Move out of parent" { "Layer" } else { "Rig" });
        driver.click(command);
        assert!(driver.shows(reason) && *driver.document() == before, "{command}: {:?}", driver.editor().notice);
    }
    driver.click("IK target");
    driver.click("left foot");
    assert!(driver.shows("inside its own chain") && *driver.document() == before);
}

#[test]
fn a_mirrored_limb_is_a_mirror_image_on_every_frame() {
    let mut driver = skinned_arm();
    let originals = [0, 5, 10].map(|frame| (frame, driver.drawn_at(frame)));
    driver.select_rows(&["arm_L"]);
    driver.run_rig_command("Mirror limb");
    for (frame, original) in originals {
        // Each part has four points, and is drawn just behind its copy.
        let mirrored = |point: &DVec2| dvec2(550.0 - point.x, point.y);
        let pairs = original.chunks(4).flat_map(|part| part.iter().copied().chain(part.iter().map(mirrored)));
        assert_same_points(&driver.drawn_at(frame), &pairs.collect::<Vec<_>>());
    }
    assert_eq!(
        (driver.parent_name("far hand"), driver.parent_name("forearmRight")),
        (Some("forearmRight"), Some("arm_R"))
    );
    assert!(driver.shows("Layer sleeve mirrored"));
    assert_eq!(["arm_R", "forearmRight"].map(|bone| driver.named(bone).setup.transform.scale), [DVec2::ONE; 2]);
}
