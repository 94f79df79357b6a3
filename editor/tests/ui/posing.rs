//! The skew and pivot tools, axes, box selection, snapping, onion skin, the motion path and skins.

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::Harness;
use glam::{DVec2, dvec2};
use moorea_engine::unstable::{Channel, Subject};
use serde_json::json;

use crate::driver::{Driver, MIDDLE, RED, assert_near};

/// On the box, and clear of every gizmo.
const BODY: DVec2 = dvec2(MIDDLE.x + 80.0, MIDDLE.y + 60.0);

impl Driver {
    /// Opens a project that has `tile.png` beside it.
    pub fn open_json(&mut self, project: serde_json::Value) {
        image::RgbaImage::from_pixel(40, 20, image::Rgba(RED)).save(self.path("tile.png")).unwrap();
        std::fs::write(self.path("project.json"), project.to_string()).unwrap();
        self.drop_file("project.json");
        assert_eq!(self.editor().warnings(), [""; 0]);
    }

    /// A project whose layers may show `tile`, a red picture of 40 × 20, in Animate.
    pub fn with_layers(layers: serde_json::Value) -> Self {
        Self::with_rig(layers, json!([]))
    }

    pub fn with_rig(layers: serde_json::Value, constraints: serde_json::Value) -> Self {
        let mut driver = Self::new();
        driver.open_json(json!({
            "version": 2,
            "stage": { "width": 550, "height": 400, "fps": 24 },
            "texture": { "tile": { "file": "tile.png" } },
            "layers": layers,
            "constraints": constraints,
        }));
        driver.click("Animate");
        driver
    }

    /// The corners of everything that the viewport draws.
    pub fn drawn_points(&self) -> Vec<DVec2> {
        self.editor().posed_scene().unwrap().draw_list().parts().flat_map(|part| part.points()).collect()
    }

    pub fn pivot_of(&self, name: &str) -> DVec2 {
        self.editor().posed_scene().unwrap().layer_pose(self.layer(name)).unwrap().world.translation
    }

    fn selected_names(&self) -> Vec<&str> {
        let name = |&id| self.document().root().layer(id).unwrap().name.as_str();
        let mut names: Vec<_> = self.editor().selection.layers().iter().map(name).collect();
        names.sort_unstable();
        names
    }

    pub fn drag_holding(&mut self, modifiers: Modifiers, from: DVec2, to: DVec2) {
        let (from, to) = (self.on_screen(from), self.on_screen(to));
        self.harness.event(Event::ModifiersChanged(modifiers));
        self.move_to(from);
        self.harness.event(Event::PointerButton {
            pos: from,
            button: PointerButton::Primary,
            pressed: true,
            modifiers,
        });
        self.harness.step();
        self.move_to(from.lerp(to, 0.5));
        self.move_to(to);
        self.harness.event(Event::PointerButton { pos: to, button: PointerButton::Primary, pressed: false, modifiers });
        self.harness.step();
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        self.settle();
    }
}

#[track_caller]
pub fn assert_same_points(found: &[DVec2], expected: &[DVec2]) {
    let is_same = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| a.distance(*b) < 0.05);
    assert!(is_same, "{found:?} is not {expected:?}");
}

fn tile(id: u32, name: &str, x: i32, y: i32) -> serde_json::Value {
    json!({ "id": id, "name": name, "image": "tile", "setup": { "x": x, "y": y } })
}

/// A leg of two bones that IK holds, with a picture on the shin.
pub fn leg() -> Driver {
    let layers = json!([
        { "id": 4, "name": "sock", "parent": 2, "image": "tile", "setup": { "originX": -30, "originY": -20 } },
        { "id": 1, "name": "thigh", "length": 100, "setup": { "x": 100, "y": 200 } },
        { "id": 2, "name": "shin", "parent": 1, "length": 100, "setup": { "x": 100 } },
        { "id": 3, "name": "foot", "setup": { "x": 260, "y": 200 } },
    ]);
    Driver::with_rig(layers, json!([{ "type": "ik", "name": "leg", "bone": 2, "bones": 2, "target": 3 }]))
}

#[test]
fn the_skew_tool_turns_one_axis_and_leaves_the_other() {
    for (from, to, rotation, skew) in
        [(dvec2(0.0, 75.0), dvec2(-75.0, 75.0), 0.0, 45.0), (dvec2(90.0, 0.0), dvec2(90.0, 90.0), 45.0, -45.0)]
    {
        let mut driver = Driver::with_box();
        driver.key(Key::W);
        driver.drag_on_stage(MIDDLE + from, MIDDLE + to);
        let transform = driver.values("box").transform;
        assert_eq!((transform.rotation, transform.skew), (rotation, skew));
        assert_eq!(driver.steps(), ["Import images", "Skew"]);
    }
}

#[test]
fn the_pivot_tool_leaves_the_picture_and_the_children_where_they_are() {
    let mut driver = Driver::with_layers(json!([
        { "id": 2, "name": "hand", "parent": 1, "image": "tile", "setup": { "x": 60 } },
        { "id": 1, "name": "arm", "image": "tile", "setup": { "x": 200, "y": 150, "rotation": 30, "scaleX": 2 } },
    ]));
    driver.click("Setup");
    driver.click("Layer arm");
    driver.key(Key::P);
    let before = driver.drawn_points();
    driver.drag_on_stage(dvec2(200.0, 150.0), dvec2(240.0, 190.0));
    assert_same_points(&[driver.pivot_of("arm")], &[dvec2(240.0, 190.0)]);
    assert_same_points(&driver.drawn_points(), &before);
}

#[test]
fn the_move_gizmo_follows_local_parent_or_stage_axes() {
    for (presses_of_x, degrees) in [(0, 0.0), (1, 50.0), (2, 20.0_f64)] {
        let mut driver = Driver::with_layers(json!([
            { "id": 2, "name": "hand", "parent": 1, "setup": { "rotation": 30 } },
            { "id": 1, "name": "arm", "setup": { "x": 275, "y": 200, "rotation": 20 } },
        ]));
        driver.click("Layer hand");
        (0..presses_of_x).for_each(|_| driver.key(Key::X));
        let axis = DVec2::from_angle(degrees.to_radians());
        let arrow = MIDDLE + axis * 45.0;
        driver.drag_on_stage(arrow, arrow + axis * 50.0 + axis.perp() * 30.0);
        assert_same_points(&[driver.pivot_of("hand")], &[MIDDLE + axis * 50.0]);
    }
}

#[test]
fn shift_counts_its_steps_from_the_chosen_axes() {
    for (axes, expected) in [("Stage axes", 45.0), ("Local axes", 37.0)] {
        let mut driver = Driver::with_box();
        driver.enter("Rotation", "7");
        driver.click("Axes");
        driver.click(axes);
        driver.key(Key::R);
        let arm = |degrees: f64| MIDDLE + DVec2::from_angle(degrees.to_radians()) * 85.0;
        driver.drag_holding(Modifiers::SHIFT, arm(0.0), arm(34.0));
        assert_eq!(driver.values("box").transform.rotation, expected);
    }
}

#[test]
fn esc_cancels_a_skew_and_a_pivot_drag() {
    for tool in [Key::W, Key::P] {
        let mut driver = Driver::with_box();
        let (before, from) = (driver.document().clone(), driver.on_screen(BODY));
        driver.key(tool);
        driver.press_at(from);
        driver.move_to(from + vec2(40.0, -10.0));
        assert_ne!(*driver.document(), before, "{tool:?}");
        driver.key(Key::Escape);
        driver.release_at(from + vec2(60.0, -10.0));
        assert_eq!(*driver.document(), before, "{tool:?}");
    }
}

#[test]
fn a_box_selects_what_it_touches_shift_adds_and_esc_cancels() {
    let mut locked = tile(4, "locked", 100, 130);
    locked["locked"] = true.into();
    let mut driver =
        Driver::with_layers(json!([tile(1, "a", 100, 100), tile(2, "b", 200, 100), tile(3, "c", 400, 300), locked]));
    let steps = driver.steps().len();
    driver.drag_on_stage(dvec2(50.0, 50.0), dvec2(210.0, 160.0));
    assert_eq!(driver.selected_names(), ["a", "b"]);
    driver.drag_holding(Modifiers::SHIFT, dvec2(500.0, 380.0), dvec2(430.0, 310.0));
    assert_eq!(driver.selected_names(), ["a", "b", "c"]);

    let to = driver.on_screen(dvec2(110.0, 110.0));
    driver.press_at(driver.on_screen(dvec2(50.0, 50.0)));
    driver.move_to(to);
    assert_eq!(driver.selected_names(), ["a"]);
    driver.key(Key::Escape);
    driver.release_at(to);
    assert_eq!(driver.selected_names(), ["a", "b", "c"]);
    assert_eq!(driver.steps().len(), steps);
}

#[test]
fn ctrl_draws_a_box_over_a_backdrop_and_does_not_move_it() {
    let mut driver = Driver::with_box();
    driver.key(Key::Escape);
    driver.drag_holding(Modifiers::COMMAND, BODY, BODY - 40.0);
    assert_eq!((driver.selected_names(), driver.pivot_of("box")), (vec!["box"], MIDDLE));
}

#[test]
fn a_pivot_snaps_to_the_grid() {
    let mut driver = Driver::with_box();
    driver.click("Grid settings");
    driver.enter("Grid size", "50");
    driver.click("Snap");
    driver.drag_on_stage(BODY, BODY + dvec2(33.0, -41.0));
    assert_eq!(driver.pivot_of("box"), dvec2(300.0, 150.0));
}

#[test]
fn an_edge_snaps_to_another_layer_only_when_near() {
    let mut driver = Driver::with_layers(json!([tile(1, "a", 100, 100), tile(2, "b", 400, 300)]));
    driver.click("Snap");
    driver.drag_on_stage(dvec2(120.0, 110.0), dvec2(377.0, 160.0));
    assert_eq!(driver.pivot_of("a"), dvec2(360.0, 150.0));
}

#[test]
fn a_picture_on_a_bone_stands_for_the_bone_in_animate() {
    let mut driver = leg();
    let sock = driver.drawn_points().iter().sum::<DVec2>() / 4.0;
    driver.click_at(driver.on_screen(sock));
    assert_eq!(driver.selected_names(), ["shin"]);
    driver.key(Key::Escape);
    driver.click("Setup");
    driver.click_at(driver.on_screen(sock));
    assert_eq!(driver.selected_names(), ["sock"]);
}

#[test]
fn a_picture_with_a_place_of_its_own_is_picked_itself() {
    let mut driver = Driver::with_layers(json!([
        { "id": 2, "name": "hand", "parent": 1, "image": "tile", "setup": { "x": 100 } },
        { "id": 1, "name": "arm", "length": 100, "setup": { "x": 100, "y": 200 } },
    ]));
    driver.click_at(driver.on_screen(dvec2(225.0, 212.0)));
    assert_eq!(driver.selected_names(), ["hand"]);
}

#[test]
fn a_bone_that_ik_holds_says_so_and_its_target_is_dragged_instead() {
    let mut driver = leg();
    driver.key(Key::R);
    let thigh = driver.pivot_of("thigh").midpoint(driver.pivot_of("shin"));
    driver.drag_on_stage(thigh, thigh + 30.0);
    assert!(driver.shows("IK turns “thigh”") && driver.editor().action().unwrap().tracks.is_empty());
    driver.key(Key::V);
    driver.drag_on_stage(dvec2(260.0, 200.0), dvec2(240.0, 230.0));
    let keyed: Vec<_> = driver.editor().action().unwrap().tracks.keys().copied().collect();
    assert_eq!((keyed, driver.pivot_of("foot")), (vec![Subject::Layer(driver.layer("foot"))], dvec2(240.0, 230.0)));
}

/// The box goes from x = 100 on frame 0 to 400 on frame 12, and the playhead is on frame 6.
fn slide(driver: &mut Driver) {
    driver.enter("Scale X", "20");
    for (frame, x) in [("0", "100"), ("12", "400")] {
        driver.enter("Frame", frame);
        driver.enter("Position X", x);
    }
    driver.enter("Frame", "6");
}

#[test]
fn a_key_of_the_motion_path_is_dragged_without_moving_the_playhead() {
    let mut driver = Driver::with_box();
    slide(&mut driver);
    driver.drag_on_stage(dvec2(400.0, 200.0), dvec2(430.0, 120.0));
    assert_eq!(driver.keys("box", Channel::X), [(0.0, 100.0), (12.0, 430.0)]);
    assert_eq!(driver.keys("box", Channel::Y), [(0.0, 200.0), (12.0, 120.0)]);
    assert_eq!((driver.steps().last(), driver.editor().playback.frame()), (Some(&"Move path key"), 6));
    driver.click_at(driver.on_screen(dvec2(430.0, 120.0)));
    assert_eq!(driver.editor().playback.frame(), 12);

    driver.key(Key::M);
    driver.drag_on_stage(dvec2(100.0, 200.0), dvec2(60.0, 120.0));
    assert_eq!(driver.keys("box", Channel::X), [(0.0, 100.0), (12.0, 430.0)]);
}

#[test]
fn a_path_key_is_left_alone_by_other_tools_and_while_the_path_is_tiny() {
    for (tool, end) in [(Key::R, "400"), (Key::V, "116")] {
        let mut driver = Driver::with_box();
        slide(&mut driver);
        driver.enter("Frame", "12");
        driver.enter("Position X", end);
        driver.key(tool);
        driver.drag_on_stage(dvec2(100.0, 200.0), dvec2(60.0, 120.0));
        assert_eq!(driver.keys("box", Channel::X)[0], (0.0, 100.0), "{tool:?}");
    }
}

#[test]
fn a_path_key_follows_the_pointer_under_a_parent_that_turns() {
    let mut driver = Driver::with_layers(json!([
        { "id": 2, "name": "moon", "parent": 1, "setup": { "x": 100 } },
        { "id": 1, "name": "earth", "setup": { "x": 275, "y": 200 } },
    ]));
    driver.enter("Frame", "12");
    driver.click("Layer earth");
    driver.enter("Rotation", "90");
    driver.click("Layer moon");
    driver.key(Key::K);
    driver.enter("Frame", "0");
    driver.drag_on_stage(dvec2(275.0, 300.0), dvec2(275.0, 340.0));
    assert_eq!(driver.keys("moon", Channel::X), [(0.0, 100.0), (12.0, 140.0)]);
}

#[test]
fn onion_skin_shows_earlier_frames_in_red_and_later_ones_in_green() {
    let mut driver = Driver::with(Harness::builder().wgpu());
    driver.click("New project");
    image::RgbaImage::from_pixel(200, 160, image::Rgba([255; 4])).save(driver.path("box.png")).unwrap();
    driver.harness.remove_cursor();
    driver.settle();
    driver.drop_file("box.png");
    slide(&mut driver);
    let document = driver.document().clone();
    // How much redder than green it is, where the box is on frames 0, 4, 6, 8 and 12.
    let redness = |driver: &mut Driver| {
        let screen = driver.harness.render().unwrap();
        [100.0, 200.0, 250.0, 300.0, 400.0].map(|x| {
            let Pos2 { x, y } = driver.on_screen(dvec2(x + 10.0, 260.0));
            let [red, green, ..] = screen.get_pixel(x as u32, y as u32).0;
            (i32::from(red) - i32::from(green)) / 20
        })
    };
    assert_eq!(redness(&mut driver), [0; 5]);
    driver.key(Key::O);
    assert_eq!(redness(&mut driver).map(i32::signum), [0, 1, 0, -1, 0]);
    driver.click("Onion skin settings");
    driver.click("At keys only");
    driver.click("Onion skin settings");
    assert_eq!(redness(&mut driver).map(i32::signum), [1, 0, 0, 0, -1]);
    assert_eq!(*driver.document(), document);
}

#[test]
fn a_skin_changes_the_view_and_not_the_document() {
    let mut driver = Driver::new();
    driver.open_json(json!({
        "version": 2,
        "stage": { "width": 550, "height": 400, "fps": 24 },
        "texture": { "tile": { "file": "tile.png" } },
        "layers": [tile(1, "hat", 100, 100)],
        "skins": { "bare": { "swaps": [{ "layer": 1, "image": "tile", "with": null }] } },
    }));
    assert_eq!(driver.drawn_points().len(), 4);
    driver.click("Skins");
    driver.click("Skin bare");
    assert_eq!((driver.drawn_points().len(), driver.editor().has_unsaved_changes()), (0, false));
}

#[test]
fn the_view_fits_the_selection_and_the_status_line_follows_the_tool() {
    let mut driver = Driver::with_layers(json!([tile(1, "a", 100, 100)]));
    let middle = driver.on_screen(MIDDLE);
    driver.click("Layer a");
    driver.key_with(Modifiers::SHIFT, Key::F);
    assert_near(driver.on_screen(dvec2(120.0, 110.0)).distance(middle).into(), 0.0, 1.5);
    driver.click("Pivot tool");
    assert!(driver.shows("Drag the pivot"));
}
