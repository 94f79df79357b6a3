use moorea::edit::mesh::geometry::{edge, sides};

use super::*;

/// A coarse mesh on a rectangle of 200 × 120, under the Mesh tool.
fn slab() -> Driver {
    let mut driver = Driver::with_skin(&drawing(|point| point.abs().cmplt(dvec2(100.0, 60.0)).all()));
    driver.key(Key::N);
    driver.enter("Mesh density", "10");
    driver.trace();
    driver
}

fn corner(driver: &Driver, x: f64, y: f64) -> (usize, DVec2) {
    driver.vertex_near(MIDDLE + dvec2(x, y) * 200.0)
}

#[test]
fn vertices_are_added_moved_and_deleted_under_a_still_picture() {
    let mut driver = slab();
    let (before, count) = (rendered(driver.document(), 0.0, false), driver.posed_skin().points.len());
    driver.click("Create");
    let (inside, outside) = (MIDDLE + dvec2(-80.0, -40.0), MIDDLE + dvec2(0.0, 90.0));
    let on_outline = corner(&driver, 1.0, -1.0).1 + dvec2(-20.0, 0.0);
    for point in [inside, outside, on_outline] {
        driver.click_on_stage_at(point);
        assert!(driver.vertex_near(point).1.distance(point) < 0.1, "{:?}", driver.editor().notice);
    }
    driver.click("Modify");
    driver.drag_on_stage(outside, outside + dvec2(10.0, 20.0));
    assert!(driver.posed_skin().points[count + 1].distance(outside + dvec2(10.0, 20.0)) < 0.1);
    driver.key(Key::Delete);
    driver.click("Erase");
    driver.click_on_stage_at(inside);
    assert_eq!(driver.steps()[3..], ["Add vertex", "Move vertices", "Delete vertices", "Delete vertex"]);
    assert_eq!(driver.posed_skin().points.len(), count + 1);
    assert!(largest_difference(&before, &rendered(driver.document(), 0.0, false)) <= 1);
}

#[test]
fn a_drawn_edge_is_kept_and_saved_and_cannot_be_crossed() {
    let mut driver = slab();
    let [a, b, c, d] = [(-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (1.0, -1.0)].map(|(x, y)| corner(&driver, x, y));
    let drawn = edge(a.0 as u32, b.0 as u32);
    driver.click("Create");
    driver.drag_on_stage(a.1, b.1);
    let mesh = driver.posed_skin().mesh;
    assert!(mesh.edges == [drawn] && sides(&mesh.triangles).contains_key(&drawn));
    let reopened = Editor::new(driver.reopened());
    assert_eq!(PosedMesh::of(&reopened.scene().unwrap(), driver.layer("skin")).unwrap().mesh, mesh);

    driver.drag_on_stage(c.1, d.1);
    assert!(driver.refusal().contains("cannot cross"));
    assert_eq!(driver.posed_skin().mesh, mesh);
    driver.click("Erase");
    driver.click_on_stage_at(a.1.lerp(b.1, 0.15));
    assert!(driver.posed_skin().mesh.edges.is_empty());
    assert_eq!(driver.steps()[1..], ["Add edge", "Delete edge"]);
}

#[test]
fn a_drag_across_the_outline_and_deleting_everything_are_refused() {
    let mut driver = slab();
    let before = driver.document().clone();
    driver.drag_on_stage(corner(&driver, -1.0, -1.0).1, MIDDLE + dvec2(150.0, 10.0));
    assert!(driver.refusal().contains("cannot cross"));
    driver.ctrl(Key::A);
    driver.key(Key::Delete);
    assert!(driver.refusal().contains("at least one triangle"));
    assert_eq!(*driver.document(), before);
}

#[test]
fn escape_cancels_a_drag_and_a_box_selects() {
    let mut driver = slab();
    let from = driver.on_screen(corner(&driver, 1.0, 1.0).1);
    let to = from + eframe::egui::vec2(30.0, 30.0);
    driver.press_at(from);
    driver.move_to(to);
    driver.key(Key::Escape);
    driver.release_at(to);
    assert_eq!(driver.steps(), ["Trace mesh"]);
    driver.drag_on_stage(MIDDLE - 130.0, MIDDLE + dvec2(-5.0, 130.0));
    let left = driver.posed_skin().points.iter().filter(|point| point.x < MIDDLE.x - 5.0).count();
    assert!(left > 2 && driver.editor().selected_vertices().len() == left);
}
