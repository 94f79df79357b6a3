//! The tools that make things, inside a symbol whose instance is moved, turned and shrunk.

use egui_kittest::Harness;
use moorea::edit::mesh::{bind, weight_of};
use moorea::edit::{Progress, layers, symbols};
use moorea::theme::color;
use moorea_engine::unstable::Channel;

use super::*;
use crate::driver::assert_near;

/// In the scene, on a picture that lies outside the symbol.
const BESIDE: DVec2 = dvec2(50.0, 50.0);

fn inside(mut driver: Driver, mut document: Document) -> Driver {
    let all: Vec<_> = document.root().layers.iter().map(|layer| layer.id).collect();
    let (symbol, instance) = symbols::make(&mut document, &all, &Progress::default()).unwrap();
    symbols::rename(&mut document, symbol, "part");
    layers::change(&mut document, instance, |layer| {
        let own = &mut layer.setup.transform;
        (own.position, own.rotation, own.scale) = (own.position + dvec2(40.0, -20.0), 40.0, DVec2::splat(0.8));
        layer.name = "instance".to_owned();
    });
    let spot = add_image(&mut document, "spot", |point| point.length() < 30.0);
    images::place(&mut document, spot, BESIDE).unwrap();
    driver.harness.state_mut().show_project(Editor::new(Project::from_document("test", &document).unwrap()));
    driver.settle();
    driver.click("Layer instance");
    let values = driver.values("instance");
    let in_scene = values.transform.matrix().transform_point2(WRIST - values.origin);
    let expected = driver.on_screen(in_scene) - driver.on_screen(values.transform.position);
    driver.ctrl(Key::F8);
    let found = driver.on_screen(WRIST) - driver.on_screen(values.origin);
    assert!((found.angle() - expected.angle()).abs() < 0.01 && driver.editor().open_symbols().len() == 1);
    driver
}

#[test]
fn bones_are_drawn_adjusted_and_posed_under_the_pointer() {
    let mut driver = inside(Driver::new(), arm());
    let tip = |driver: &Driver, bone| driver.editor().posed_scene().unwrap().tip(driver.layer(bone)).unwrap();
    driver.key(Key::B);
    driver.drag_on_stage(WRIST, WRIST + dvec2(0.0, -70.0));
    assert!(tip(&driver, "lower 2").distance(WRIST + dvec2(0.0, -70.0)) < 0.1);
    driver.drag_holding(Modifiers::COMMAND, WRIST + dvec2(0.0, -70.0), WRIST + dvec2(30.0, -60.0));
    assert!(tip(&driver, "lower 2").distance(WRIST + dvec2(30.0, -60.0)) < 0.1);
    driver.key(Key::A);
    let (held, pull) = (WRIST - dvec2(40.0, 0.0), dvec2(-60.0, 70.0));
    driver.drag_on_stage(held, held + pull);
    assert!(tip(&driver, "lower").distance(WRIST + pull) < 0.5);
    assert_eq!(driver.steps(), ["Create bone", "Adjust bone", "Pose"]);
}

#[test]
fn a_mesh_is_edited_painted_and_deformed_under_the_pointer() {
    let mut driver = inside(Driver::new(), arm());
    driver.click("Layer skin");
    driver.key_with(Modifiers::SHIFT, Key::J);
    driver.key(Key::N);
    driver.click("Create");
    let added = SHOULDER + dvec2(30.0, -55.0);
    driver.click_on_stage_at(added);
    let (vertex, point) = driver.vertex_near(added);
    assert!(point.distance(added) < 0.1);

    driver.key(Key::J);
    driver.click_on_stage_at(ELBOW.midpoint(WRIST));
    driver.drag_on_stage(point, point + dvec2(0.0, -40.0));
    let skinning = driver.posed_skin().mesh.skinning.clone().unwrap();
    let lower = bind::index_of(&skinning, driver.layer("lower")).unwrap();
    assert_near(weight_of(&skinning.weights[vertex], lower), 0.3, 1e-3);

    driver.click("Animate");
    driver.key(Key::D);
    driver.drag_on_stage(point, point + dvec2(10.0, -30.0));
    assert!(driver.posed_skin().points[vertex].distance(point + dvec2(10.0, -30.0)) < 0.1);
    assert_eq!(driver.reopened().document().root().layers.len(), 2);
}

#[test]
fn a_shape_is_drawn_along_the_symbols_axes() {
    let mut driver = inside(Driver::new(), arm());
    driver.key(Key::U);
    driver.drag_on_stage(dvec2(200.0, 100.0), dvec2(300.0, 150.0));
    let art = driver.editor().art_of(driver.layer("rectangle")).unwrap();
    assert_eq!(art.figure.frame().unwrap().size, dvec2(100.0, 50.0));
    assert_eq!(driver.pivot_of("rectangle"), dvec2(250.0, 125.0));
}

#[test]
fn bodies_fall_on_the_symbols_floor_amid_the_dimmed_scene() {
    let square = drawing(|point| point.abs().max_element() < 20.0);
    let mut driver = inside(Driver::with(Harness::builder().wgpu()), square);
    driver.click("Layer skin");
    driver.click("Animate");
    driver.activate("Make rigid body");
    let beside = driver.editor().surroundings().unwrap().scene_from_symbol.inverse().transform_point2(BESIDE);
    let colour_at = |driver: &mut Driver, point: DVec2| {
        let at = driver.on_screen(point);
        driver.harness.render().unwrap()[(at.x as u32, at.y as u32)].0
    };
    let floor = colour_at(&mut driver, dvec2(275.0, 400.0));
    assert!(floor.iter().zip(color::BODY_FIXED.to_array()).all(|(a, b)| a.abs_diff(b) < 30), "{floor:?}");
    let dimmed = colour_at(&mut driver, beside);
    assert!(dimmed[0] > dimmed[2] + 20, "{dimmed:?}");

    driver.simulate("Preview rigid bodies");
    driver.harness.run_steps(4);
    assert!(driver.editor().playback.position() > 0.0);
    assert_eq!(colour_at(&mut driver, beside), dimmed);
    driver.key(Key::Space);
    driver.simulate("Bake rigid bodies");
    assert_near(driver.keys("skin", Channel::Y).last().unwrap().1, 380.0, 2.0);
}
