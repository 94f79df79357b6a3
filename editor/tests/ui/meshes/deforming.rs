use moorea::edit::mesh::Locator;
use moorea::edit::mesh::geometry::centroid;
use moorea_engine::unstable::Channel;

use super::*;
use crate::shipping::assert_plays_everywhere;
use crate::symbols::drawn;

const PULL: DVec2 = dvec2(10.0, -20.0);

/// At frame 6, with the elbow bent and a bulge keyed on the forearm. Returns the vertex that was pulled.
fn flexed_arm() -> (Driver, usize) {
    let mut driver = Driver::with_bound_arm();
    (0..6).for_each(|_| driver.key(Key::Period));
    driver.click("Layer lower");
    driver.enter("Rotation", "60");
    driver.click("Layer skin");
    driver.key(Key::D);
    let before = driver.posed_skin().points;
    let (vertex, point) = driver.vertex_near(ELBOW + dvec2(75.0, 60.0));
    driver.drag_on_stage(point, point + PULL);
    let moves: Vec<_> = driver.posed_skin().points.iter().zip(&before).map(|(after, before)| after - before).collect();
    assert!(moves[vertex].distance(PULL) < 0.05, "it follows the pointer, whatever its bone does");
    assert!(moves.iter().filter(|shift| (1.0..PULL.length() - 1.0).contains(&shift.length())).count() > 3, "softly");
    assert!(moves.iter().zip(&before).all(|(shift, at)| at.distance(point) < 50.0 || shift.length() < 1e-9));
    (driver, vertex)
}

#[test]
fn a_bent_and_deformed_arm_is_saved_and_plays_everywhere() {
    let (driver, _) = flexed_arm();
    let id = driver.posed_skin().id;
    let track = driver.editor().action().unwrap().track(id.layer, Channel::Deform(id.display)).unwrap();
    assert_eq!(track.keys().iter().map(|key| key.at).collect::<Vec<_>>(), [0.0, 6.0]);
    let project = driver.reopened();
    assert!(rendered(project.document(), 3.0, false) == rendered(driver.document(), 3.0, false));
    assert_plays_everywhere(project.document(), &[3, 6], |_| ());
}

#[test]
fn editing_a_mesh_keeps_its_weights_and_deform_keys() {
    let (mut driver, _) = flexed_arm();
    let before = driver.posed_skin();
    driver.key(Key::N);
    driver.click("Erase");
    let (gone, point) = driver.vertex_near(SHOULDER + dvec2(40.0, 0.0));
    driver.click_on_stage_at(point);
    driver.click("Create");
    driver.click_on_stage_at(point + 1.0);
    let mut expected = before.points.clone();
    expected.remove(gone);
    assert_eq!(driver.posed_skin().points[..expected.len()], expected);

    driver.enter("Mesh density", "85");
    driver.trace();
    let after = driver.posed_skin();
    assert!(after.points.len() > 2 * before.points.len());
    let locator = Locator::new(&after.mesh.vertices, &after.mesh.triangles);
    for &triangle in &before.mesh.triangles {
        let spot = locator.spot(centroid(corners(&before.mesh.vertices, triangle))).unwrap();
        let drift = spot.among(&after.points).distance(centroid(corners(&before.points, triangle)));
        assert!(drift < 2.0, "the posed picture moved by {drift}");
    }
}

#[test]
fn a_deformation_is_reset_and_waits_for_a_key_with_auto_key_off() {
    let (mut driver, vertex) = flexed_arm();
    let pulled = driver.posed_skin().points[vertex];
    driver.key(Key::Escape);
    driver.key_with(Modifiers::SHIFT, Key::D);
    assert!(driver.posed_skin().points[vertex].distance(pulled - PULL) < 0.05);
    driver.key_with(Modifiers::SHIFT, Key::K);
    let before = driver.document().clone();
    driver.drag_on_stage(pulled - PULL, pulled);
    driver.trace();
    assert!(driver.refusal().contains("unkeyed") && *driver.document() == before);
}

#[test]
fn in_setup_a_twist_changes_the_shape_and_sets_no_key() {
    let mut driver = Driver::with_bound_arm();
    driver.click("Setup");
    driver.key(Key::D);
    driver.ctrl(Key::A);
    driver.click("Twist");
    let before = driver.posed_skin().points;
    let middle = before.iter().sum::<DVec2>() / before.len() as f64;
    driver.drag_on_stage(middle + dvec2(100.0, 0.0), middle + dvec2(0.0, 100.0));
    assert!(
        driver
            .posed_skin()
            .points
            .iter()
            .zip(&before)
            .all(|(after, at)| after.distance(middle + (at - middle).perp()) < 0.1)
    );
    assert!(driver.steps()[1..] == ["Warp mesh"] && driver.document().root().actions[0].tracks.is_empty());
}

#[test]
fn a_swell_draws_the_vertices_apart_about_their_middle() {
    let mut driver = Driver::with_bound_arm();
    driver.key(Key::D);
    driver.ctrl(Key::A);
    driver.click("Swell");
    let before = driver.posed_skin().points;
    let middle = before.iter().sum::<DVec2>() / before.len() as f64;
    driver.drag_on_stage(middle + dvec2(100.0, 0.0), middle + dvec2(0.0, 125.0));
    let after = driver.posed_skin().points;
    assert!(after.iter().zip(&before).all(|(after, at)| after.distance(middle + (at - middle) * 1.25) < 0.1));
}

#[test]
fn a_mesh_is_edited_and_deformed_through_a_skin_that_shares_it() {
    let mut document = arm();
    add_image(&mut document, "sleeve", |point| point.y.abs() < 25.0);
    let mut driver = Driver::with_skin(&document);
    driver.key_with(Modifiers::SHIFT, Key::J);
    driver.reuse("New skin");
    driver.enter("New name", "coat");
    driver.ctrl(Key::L);
    driver.click("Image sleeve");
    driver.click("Show in current skin");
    driver.key(Key::N);
    driver.click("Create");
    let added = ELBOW + dvec2(40.0, 55.0);
    driver.click_on_stage_at(added);
    driver.key(Key::D);
    driver.drag_on_stage(added, added + PULL);
    let project = driver.reopened();
    let [bare, dressed] = [&[][..], &["coat"]].map(|skins| drawn(project.document(), skins, 0, 0).remove(0));
    assert_eq!((&*bare.0, &*dressed.0, &bare.1), ("skin", "sleeve", &dressed.1));
    assert!(bare.1.last().unwrap().distance(added + PULL) < 0.1);
}

#[test]
fn copied_deform_keys_are_refused_by_a_mesh_with_other_vertices() {
    let (mut driver, _) = flexed_arm();
    let text = driver.copy_keys_of_layers();
    driver.paste(&text);
    assert_eq!(driver.steps().last(), Some(&"Paste keys"));
    driver.key(Key::N);
    driver.enter("Mesh density", "5");
    driver.trace();
    driver.paste(&text);
    assert!(driver.refusal().contains("does not have the vertices"), "{}", driver.refusal());
}
