//! What only shows when the tools are used together, on the way from layered art to a walk.

use ag_psd::psd::Layer;
use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::dvec2;
use moorea::command::Command;
use moorea::state::{Mode, PosedMesh};
use moorea_engine::unstable::Channel;
use serde_json::json;

use crate::driver::{Driver, MIDDLE, assert_near};
use crate::psd::{BLUE, canvas, filled, group};
use crate::symbols::drawn;
use crate::timeline::with_keys;

fn opened(layers: Vec<Layer>) -> Driver {
    let mut driver = Driver::new();
    driver.drop_psd(&canvas(layers));
    driver
}

fn hidden(name: &str, rect: [i32; 4]) -> Layer {
    Layer { hidden: Some(true), ..filled(name, rect, BLUE) }
}

/// Each layer's name, with its parent's, sorted.
fn tree(driver: &Driver) -> Vec<(&str, &str)> {
    let root = driver.document().root();
    let parent_name = |parent| root.layer(parent).unwrap().name.as_str();
    let mut tree: Vec<_> = root.layers.iter().map(|it| (it.name.as_str(), it.parent.map_or("", parent_name))).collect();
    tree.sort_unstable();
    tree
}

#[test]
fn the_stage_stays_put_under_a_tool_with_options() {
    let mut driver = Driver::with_box();
    let corners = |driver: &Driver| [MIDDLE * 0.0, MIDDLE * 2.0].map(|corner| driver.on_screen(corner));
    let fitted = corners(&driver);
    driver.key(Key::A);
    assert_eq!(corners(&driver), fitted);
    assert!(driver.harness.get_by_label("Longest chain").rect().bottom() < fitted[0].y);
    driver.ctrl(Key::Equals);
    let zoomed = corners(&driver);
    driver.key(Key::V);
    assert!(zoomed != fitted && corners(&driver) == zoomed);
}

#[test]
fn setup_takes_the_room_of_the_timeline_and_gives_it_back() {
    let mut driver = Driver::with_box();
    let (stage, timeline) = (driver.on_screen(MIDDLE * 2.0), driver.center_of("Curves"));
    driver.key(Key::Q);
    assert_eq!(driver.editor().mode(), Mode::Setup);
    assert!(!driver.shows("Curves") && driver.on_screen(MIDDLE * 2.0).y > timeline.y);
    driver.click("Skins");
    let mut driver = driver.restart();
    driver.click("New project");
    assert!(driver.shows("New skin"), "the layout was not kept");
    driver.key(Key::Q);
    driver.key(Key::Q);
    assert_eq!((driver.on_screen(MIDDLE * 2.0), driver.center_of("Curves")), (stage, timeline));
}

#[test]
fn every_tool_fits_beside_the_stage_of_a_small_window() {
    let driver = Driver::with_box();
    let (last, _) = Command::TOOLS.last().unwrap().last().unwrap();
    let stage = driver.harness.state().workspace().unwrap().panels.viewport.camera().unwrap().area;
    assert!(driver.harness.get_by_label(last.label()).rect().bottom() <= stage.bottom());
}

#[test]
fn a_forearm_leaves_the_thigh_behind_it_and_an_emptied_group_goes() {
    let leg = group("leg", vec![filled("thigh", [30, 36, 20, 24], BLUE)]);
    let mut driver = opened(vec![leg, filled("arm", [30, 2, 10, 48], BLUE)]);
    driver.key(Key::B);
    driver.drag_on_stage(dvec2(35.0, 4.0), dvec2(35.0, 24.0));
    driver.drag_on_stage(dvec2(35.0, 24.0), dvec2(35.0, 48.0));
    let arm = [("arm", "arm bone"), ("arm bone", ""), ("arm bone 2", "arm bone")];
    assert_eq!(tree(&driver), [&arm[..], &[("leg", ""), ("thigh", "leg")]].concat());

    driver.click("Layer thigh");
    driver.click_with(Modifiers::COMMAND, "Layer arm bone");
    driver.key_with(Modifiers::SHIFT, Key::P);
    assert_eq!(tree(&driver), [&arm[..], &[("thigh", "arm bone")]].concat());
    assert_eq!(driver.reopened().warnings(), [""; 0]);
}

#[test]
fn hidden_layers_become_the_skins_that_they_are_named_for() {
    let (neck, end) = ([10, 10, 20, 8], [30, 12, 25, 6]);
    let mut driver = opened(vec![
        filled("scarf", neck, BLUE),
        hidden("scarf-winter", neck),
        hidden("scarf (red)", neck),
        filled("scarf-end", end, BLUE),
        hidden("scarf-end-winter", end),
        hidden("scarfpin", neck),
    ]);
    driver.click("Skins");
    driver.click("Skins from hidden layers");
    let project = driver.reopened();
    let images = |skin: &[&str]| {
        let mut document = project.document().clone();
        moorea::edit::actions::add(&mut document, "still", 0);
        let mut names: Vec<_> = drawn(&document, skin, 0, 0).into_iter().map(|(name, _)| name).collect();
        names.sort();
        names
    };
    assert_eq!(project.skins().count(), 2);
    let mut left: Vec<_> = project.document().root().layers.iter().map(|layer| layer.name.as_str()).collect();
    left.sort_unstable();
    assert_eq!(left, ["scarf", "scarf-end", "scarfpin"]);
    assert_eq!(images(&[]), ["scarf", "scarf-end"]);
    assert_eq!(images(&["winter"]), ["scarf-end-winter", "scarf-winter"]);
    assert_eq!(images(&["red"]), ["scarf (red)", "scarf-end"]);
    driver.reuse("Skins from hidden layers");
    assert!(driver.refusal().contains("No hidden layer is left"));
    assert_eq!(driver.steps(), ["Skins from hidden layers"]);
}

#[test]
fn half_a_loop_later_the_motion_is_the_same() {
    let mut driver = with_keys();
    driver.click("Animation");
    driver.click("Close the loop");
    driver.key_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::A);
    driver.key_with(Modifiers::ALT, Key::T);
    let angles = |driver: &Driver| {
        let track = driver.editor().action().unwrap().track(driver.layer("box"), Channel::Rotation).unwrap().clone();
        (0..=48).map(|frame| track.number(frame.into()).unwrap()).collect::<Vec<_>>()
    };
    let before = angles(&driver);
    driver.key_with(Modifiers::ALT, Key::H);
    assert_eq!(driver.editor().action().unwrap().length, 48);
    for (frame, angle) in angles(&driver).into_iter().enumerate() {
        assert_near(angle, before[(frame + 24) % 48], 1e-3);
    }
}

#[test]
fn a_wheel_that_is_offset_does_not_unwind() {
    let mut driver = Driver::with_box();
    driver.key_with(Modifiers::ALT, Key::H);
    assert!(driver.refusal().contains("do not move"));
    driver.enter("Frame", "48");
    driver.enter("Rotation", "360");
    driver.key_with(Modifiers::ALT, Key::H);
    assert_eq!(driver.keys("box", Channel::Rotation), [(0.0, 180.0), (24.0, 360.0), (48.0, 540.0)]);
}

#[test]
fn an_arm_and_the_body_behind_it_keep_to_their_own_bones() {
    let mut driver = opened(vec![filled("arm", [38, 20, 16, 40], BLUE), filled("body", [25, 5, 50, 70], BLUE)]);
    driver.key(Key::B);
    driver.drag_on_stage(dvec2(52.0, 74.0), dvec2(52.0, 6.0));
    driver.drag_on_stage(dvec2(44.0, 22.0), dvec2(44.0, 40.0));
    driver.drag_on_stage(dvec2(44.0, 40.0), dvec2(44.0, 58.0));
    driver.click("Layer arm");
    driver.click_with(Modifiers::COMMAND, "Layer body");
    driver.key_with(Modifiers::SHIFT, Key::J);
    let bound =
        |picture| PosedMesh::of(&driver.editor().posed_scene().unwrap(), driver.layer(picture)).unwrap().bones();
    assert_eq!(bound("arm"), [driver.layer("arm bone"), driver.layer("arm bone 2")]);
    assert_eq!(bound("body"), [driver.layer("body bone")]);
}

#[test]
fn what_slides_along_the_ground_stays_on_it_until_it_is_lifted() {
    let mut driver = Driver::with_box();
    for (frame, offset) in [("3", dvec2(0.0, 40.0)), ("9", dvec2(-50.0, 0.0)), ("12", dvec2(0.0, -40.0))] {
        driver.enter("Frame", frame);
        let held = driver.pivot_of("box") + dvec2(-60.0, 50.0);
        driver.drag_on_stage(held, held + offset);
    }
    let heights = driver.keys("box", Channel::Y);
    assert_eq!(heights.iter().map(|(frame, _)| *frame).collect::<Vec<_>>(), [0.0, 3.0, 9.0, 12.0]);
    assert_eq!(heights[1].1, heights[2].1);
}

#[test]
fn the_timeline_leaves_out_a_rigs_spare_art_and_shows_a_new_event() {
    let part = |id: u32| json!({ "id": id, "name": format!("part {id}"), "image": "tile" });
    let mut layers = vec![
        json!({ "id": 1, "name": "variant", "image": "tile", "hidden": true }),
        json!({ "id": 2, "name": "group" }),
        json!({ "id": 3, "name": "hips", "length": 20 }),
    ];
    layers.extend((4..14).map(part));
    let mut driver = Driver::with_layers(layers.into());
    assert!(driver.shows("Lane hips") && !driver.shows("Lane variant") && !driver.shows("Lane group"));
    driver.click("Layer part 13");
    assert!(!driver.shows("Lane Events"));
    driver.key_with(Modifiers::SHIFT, Key::E);
    assert!(driver.shows("Lane Events"));
}
