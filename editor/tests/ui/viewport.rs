//! Picking, the tools, and the camera.

use eframe::egui::{Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, TouchPhase, vec2};
use egui_kittest::Harness;
use glam::{DVec2, dvec2};
use moorea_engine::unstable::Channel;

use crate::driver::{Driver, MIDDLE, RED, assert_near};

/// On the box, and clear of every gizmo.
const BODY: DVec2 = dvec2(MIDDLE.x + 80.0, MIDDLE.y + 60.0);

#[test]
fn a_click_picks_by_opaque_pixel() {
    let mut driver = Driver::with_box();
    driver.click_at(driver.on_screen(MIDDLE - dvec2(90.0, 70.0)));
    assert_eq!(driver.editor().selection.layers(), []);
    driver.click_at(driver.on_screen(BODY));
    assert_eq!(driver.editor().selection.layers(), [driver.layer("box")]);
}

#[test]
fn a_locked_layer_is_neither_picked_nor_moved() {
    let mut driver = Driver::with_box();
    driver.click("Lock Layer box");
    driver.drag_on_stage(BODY, BODY + 30.0);
    assert_eq!(driver.steps(), ["Import images", "Lock layer"]);
    driver.click_at(driver.on_screen(BODY));
    assert_eq!(driver.editor().selection.layers(), []);
}

#[test]
fn a_drag_at_a_later_frame_keys_it_and_frame_0_in_one_step() {
    let mut driver = Driver::with_box();
    driver.enter("Frame", "12");
    driver.drag_on_stage(BODY, BODY + dvec2(50.0, 0.0));
    assert_eq!(driver.keys("box", Channel::X), [(0.0, 275.0), (12.0, 325.0)]);
    assert_eq!(driver.keys("box", Channel::Y), []);
    assert_eq!(driver.steps(), ["Import images", "Move"]);
    driver.ctrl(Key::Z);
    assert_eq!(driver.keys("box", Channel::X), []);
    driver.key_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(driver.values("box").transform.position.x, 325.0);
}

#[test]
fn a_drag_in_setup_sets_no_key() {
    let mut driver = Driver::with_box();
    driver.click("Setup");
    driver.drag_on_stage(BODY, BODY + dvec2(0.0, -30.0));
    assert_eq!(driver.document().root().layers[0].setup.transform.position, dvec2(275.0, 170.0));
    assert!(driver.document().root().actions[0].tracks.is_empty());
}

#[test]
fn an_arrow_of_the_gizmo_keeps_to_its_axis() {
    let mut driver = Driver::with_box();
    let arrow = driver.on_screen(MIDDLE) + vec2(40.0, 0.0);
    driver.drag(arrow, arrow + vec2(60.0, 45.0));
    let position = driver.values("box").transform.position;
    assert!(position.x > MIDDLE.x + 30.0 && position.y == MIDDLE.y, "{position}");
}

#[test]
fn the_rotate_tool_counts_past_half_a_turn() {
    let mut driver = Driver::with_box();
    driver.key(Key::R);
    let points = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|arm| driver.on_screen(MIDDLE + arm * 90.0));
    driver.press_at(points[0]);
    points.iter().for_each(|&point| driver.move_to(point));
    driver.release_at(points[3]);
    assert_near(driver.values("box").transform.rotation, 270.0, 0.01);
}

#[test]
fn the_scale_tool_resizes_about_the_pivot() {
    let mut driver = Driver::with_box();
    driver.key(Key::S);
    driver.drag_on_stage(BODY, MIDDLE.lerp(BODY, 1.5));
    assert_eq!(driver.values("box").transform.scale, DVec2::splat(1.5));
}

#[test]
fn several_layers_move_together() {
    let mut driver = Driver::with_box();
    driver.drop_picture("lid");
    driver.ctrl(Key::A);
    driver.drag_on_stage(BODY, BODY + dvec2(20.0, 10.0));
    for name in ["box", "lid"] {
        assert_eq!(driver.values(name).transform.position, MIDDLE + dvec2(20.0, 10.0));
    }
}

#[test]
fn esc_cancels_the_drag_of_each_tool() {
    for tool in [Key::V, Key::R, Key::S] {
        let mut driver = Driver::with_box();
        let before = driver.document().clone();
        driver.key(tool);
        let from = driver.on_screen(BODY);
        driver.press_at(from);
        driver.move_to(from + vec2(40.0, -10.0));
        assert_ne!(*driver.document(), before, "{tool:?}");
        driver.key(Key::Escape);
        driver.move_to(from + vec2(60.0, -10.0));
        driver.release_at(from + vec2(60.0, -10.0));
        assert_eq!(*driver.document(), before, "{tool:?}");
        assert_eq!(driver.steps(), ["Import images"]);
        assert_eq!(driver.editor().selection.layers().len(), 1);
    }
}

#[test]
fn the_wheel_zooms_at_the_pointer_the_middle_button_pans_and_f_fits() {
    let mut driver = Driver::with_box();
    let (pointer, fitted_middle) = (driver.on_screen(BODY), driver.on_screen(MIDDLE));
    driver.move_to(pointer);
    let (unit, phase, source) = (MouseWheelUnit::Point, TouchPhase::Move, MouseWheelSource::Wheel);
    driver.harness.event(Event::MouseWheel {
        unit,
        phase,
        source,
        delta: vec2(0.0, 200.0),
        modifiers: Modifiers::NONE,
    });
    driver.settle();
    assert!(driver.on_screen(BODY).distance(pointer) < 2.0);
    assert_near((driver.on_screen(MIDDLE).distance(pointer) / fitted_middle.distance(pointer)).into(), 2.0, 0.05);

    let (before, travel) = (driver.on_screen(BODY), vec2(-50.0, 20.0));
    driver.button(PointerButton::Middle, pointer, true);
    driver.move_to(pointer + travel);
    driver.button(PointerButton::Middle, pointer + travel, false);
    assert!(driver.on_screen(BODY).distance(before + travel) < 0.01);

    driver.key(Key::F);
    assert_eq!(driver.on_screen(MIDDLE), fitted_middle);
}

#[test]
fn the_engine_draws_the_picture_where_the_camera_says() {
    let mut driver = Driver::with(Harness::builder().wgpu().with_pixels_per_point(1.5));
    driver.click("New project");
    driver.drop_picture("box");
    driver.key(Key::Escape);
    let screen = driver.harness.render().unwrap();
    let pixel = |point: DVec2| {
        let at = driver.on_screen(point) * 1.5;
        screen.get_pixel(at.x as u32, at.y as u32).0
    };
    let corner = MIDDLE + dvec2(100.0, 80.0);
    assert_eq!(pixel(corner - 2.0), RED);
    assert_ne!(pixel(corner + dvec2(2.0, -2.0)), RED);
    assert_ne!(pixel(corner + dvec2(-2.0, 2.0)), RED);
}

#[test]
fn a_bone_follows_the_pointer_under_a_mirrored_and_turned_parent() {
    let mut driver = Driver::new();
    let project = serde_json::json!({
        "version": 2,
        "stage": { "width": 550, "height": 400, "fps": 24 },
        "layers": [
            { "id": 1, "name": "body", "setup": { "x": 275, "y": 200, "rotation": 90, "scaleX": 2, "scaleY": -2 } },
            { "id": 2, "name": "arm", "parent": 1, "length": 60 },
        ],
    });
    std::fs::write(driver.path("rig.json"), project.to_string()).unwrap();
    driver.drop_file("rig.json");
    let tip = |driver: &Driver| {
        let scene = driver.editor().scene().unwrap();
        scene.layer_pose(driver.layer("arm")).unwrap().world.transform_point2(dvec2(60.0, 0.0))
    };
    for (tool, from, to) in
        [(Key::R, dvec2(0.0, 120.0), dvec2(120.0, 0.0)), (Key::V, dvec2(120.0, 0.0), dvec2(90.0, 50.0))]
    {
        driver.key(tool);
        driver.drag_on_stage(MIDDLE + from, MIDDLE + to);
        assert!(tip(&driver).distance(MIDDLE + to) < 0.1, "{tool:?} left it at {}", tip(&driver));
    }
}

#[test]
fn a_drag_of_a_few_points_moves_a_layer_and_a_click_that_slips_does_not() {
    for (points, frames_held, moves) in [(1.0, 6, false), (3.0, 0, false), (3.0, 4, true), (5.0, 1, true)] {
        let mut driver = Driver::with_box();
        driver.ctrl(Key::Num1);
        let (from, to) = (driver.on_screen(BODY), driver.on_screen(BODY) + vec2(points, 0.0));
        driver.press_at(from);
        driver.move_to(to);
        driver.harness.run_steps(frames_held);
        driver.release_at(to);
        let moved = driver.values("box").transform.position.x - MIDDLE.x;
        assert_eq!(moved, if moves { points.into() } else { 0.0 }, "{points} points for {frames_held} frames");
        driver.click("Setup");
        assert!(driver.editor().action().is_none(), "the next click still counts");
    }
}
