use moorea::edit::Progress;
use moorea::edit::mesh::{Density, bind, convert, weight_of};
use moorea::edit::pose::{self, Target};
use moorea_engine::unstable::Channel;

use super::*;
use crate::driver::assert_near;

fn weight(driver: &Driver, vertex: usize, bone: &str) -> f64 {
    let skinning = driver.posed_skin().mesh.skinning.clone().unwrap();
    weight_of(&skinning.weights[vertex], bind::index_of(&skinning, driver.layer(bone)).unwrap())
}

fn bound_names(driver: &Driver) -> Vec<&str> {
    driver
        .posed_skin()
        .bones()
        .into_iter()
        .map(|bone| driver.document().root().layer(bone).unwrap().name.as_str())
        .collect()
}

#[test]
fn automatic_weights_bend_an_elbow_to_a_right_angle_without_a_fold() {
    for density in [0.0, 25.0, 50.0, 75.0, 100.0] {
        let (mut document, progress) = (arm(), Progress::default());
        let [skin, _, lower] = [0, 1, 2].map(|index| Arc::clone(&document.root().layers[index]));
        let id = convert::trace_shown(&mut document, skin.id, skin.setup.image.unwrap(), Density(density), &progress)
            .unwrap();
        bind::bind(&mut document, id, &[], &progress).unwrap();
        let pose_at = |document: &Document| {
            PosedMesh::of(&Editor::new(Project::from_document("arm", document).unwrap()).scene().unwrap(), skin.id)
                .unwrap()
        };
        let straight = pose_at(&document).points;
        for degrees in [90.0_f64, -90.0] {
            pose::set_numbers(&mut document, lower.id, Target::Setup, &[(Channel::Rotation, degrees)]);
            let bent = pose_at(&document);
            let least = least_area_ratio(&bent.mesh, &bent.points);
            assert!(least > 0.0, "at density {density} a triangle has {least} of its area");
            // The ends are rigid.
            for (before, after) in
                straight.iter().zip(&bent.points).filter(|(point, _)| (point.x - ELBOW.x).abs() > 140.0)
            {
                let turned = ELBOW + DVec2::from_angle(degrees.to_radians()).rotate(before - ELBOW);
                assert!(after.distance(if before.x > ELBOW.x { turned } else { *before }) < 1.0, "density {density}");
            }
        }
    }
}

#[test]
fn one_leg_does_not_pull_the_other() {
    // The right leg's bone is nearer to the inside of the wide left leg than its own is.
    let mut document = drawing(|at| (-100.0..46.0).contains(&at.x) && (at.y < -90.0 || !(0.0..16.0).contains(&at.x)));
    add_bone(&mut document, "left", None, MIDDLE + dvec2(-60.0, -110.0), 90.0, 240.0);
    add_bone(&mut document, "right", None, MIDDLE + dvec2(30.0, -110.0), 90.0, 240.0);
    add_bone(&mut document, "elsewhere", None, dvec2(10.0, 10.0), 0.0, 50.0);
    let mut driver = Driver::with_skin(&document);
    driver.key(Key::J);
    driver.activate("Bind bones");
    assert_eq!((driver.steps(), bound_names(&driver)), (vec!["Bind bones"], vec!["left", "right"]));
    let points = driver.posed_skin().points.into_iter().enumerate();
    // The legs do blend through the hips, down to about one and a half widths below them.
    let low: Vec<_> = points.filter(|(_, point)| point.y > MIDDLE.y + 60.0).collect();
    assert!(low.len() > 10);
    for (vertex, point) in low {
        assert_eq!(weight(&driver, vertex, if point.x < MIDDLE.x + 8.0 { "left" } else { "right" }), 1.0, "at {point}");
    }
    assert!(largest_difference(&rendered(&document, 0.0, false), &rendered(driver.document(), 0.0, false)) <= 1);
}

#[test]
fn selected_bones_are_bound_and_can_be_taken_off() {
    let mut driver = Driver::with_skin(&arm());
    for bone in ["lower", "upper"] {
        driver.click_with(Modifiers::COMMAND, &format!("Layer {bone}"));
        driver.key_with(Modifiers::SHIFT, Key::J);
        assert_eq!(bound_names(&driver).last(), Some(&bone));
    }
    driver.activate("Unbind lower");
    assert_eq!((bound_names(&driver), weight(&driver, driver.vertex_near(WRIST).0, "upper")), (vec!["upper"], 1.0));
    driver.activate("Unbind");
    assert!(bound_names(&driver).is_empty());
    assert!(largest_difference(&rendered(&arm(), 0.0, false), &rendered(driver.document(), 0.0, false)) <= 1);
}

#[test]
fn binding_with_no_bone_near_is_refused() {
    let mut driver = Driver::with_skin(&drawing(|point| point.length() < 50.0));
    driver.key_with(Modifiers::SHIFT, Key::J);
    assert!(driver.refusal().contains("No bone lies on") && driver.steps().is_empty());
}

#[test]
fn the_brush_adds_subtracts_and_smooths() {
    let mut driver = Driver::with_bound_arm();
    driver.key(Key::J);
    driver.click_on_stage_at(ELBOW.midpoint(WRIST));
    assert_eq!(driver.editor().meshing.bone, Some(driver.layer("lower")));
    let (vertex, point) = driver.vertex_near(SHOULDER + dvec2(20.0, -30.0));
    let stroke = |driver: &mut Driver, brush: &str| {
        driver.click(brush);
        let at = driver.on_screen(driver.posed_skin().points[vertex]);
        driver.drag(at, at - eframe::egui::vec2(0.0, 30.0));
        assert_near(weight(driver, vertex, "lower") + weight(driver, vertex, "upper"), 1.0, 1e-9);
        weight(driver, vertex, "lower")
    };
    assert_near(stroke(&mut driver, "Add weight"), 0.3, 1e-3);
    assert_near(stroke(&mut driver, "Add weight"), 0.6, 1e-3);
    let smoothed = stroke(&mut driver, "Smooth weights");
    assert!((0.31..0.58).contains(&smoothed), "{smoothed}");
    assert_near(stroke(&mut driver, "Subtract weight"), smoothed - 0.3, 1e-3);
    assert_eq!(driver.steps()[1..], ["Paint weights"; 4]);
    assert!(driver.posed_skin().points[vertex].distance(point) < 1e-6);
}

#[test]
fn a_bone_turns_on_trial_and_the_bent_mesh_can_be_painted() {
    let mut driver = Driver::with_bound_arm();
    driver.key(Key::J);
    driver.click("Layer lower");
    let (before, (vertex, point)) = (driver.document().clone(), driver.vertex_near(WRIST + dvec2(-30.0, 30.0)));
    driver.drag_on_stage(WRIST, ELBOW + dvec2(0.0, 150.0));
    assert_eq!(*driver.document(), before);
    driver.click("Subtract weight");
    driver.click_on_stage_at(ELBOW + (point - ELBOW).perp());
    assert_near(weight(&driver, vertex, "lower"), 0.7, 1e-3);
}

#[test]
fn a_drag_on_a_bound_mesh_goes_to_its_bone() {
    let mut driver = Driver::with_bound_arm();
    let (from, to) = (ELBOW + dvec2(120.0, 20.0), ELBOW + dvec2(120.0, 20.0).perp());
    driver.click("Setup");
    driver.key(Key::R);
    driver.drag_on_stage(from, to);
    assert!(driver.refusal().contains("Bones move the mesh"));
    driver.click("Animate");
    driver.drag_on_stage(from, to);
    assert_near(driver.values("lower").transform.rotation, 90.0, 0.1);
}
