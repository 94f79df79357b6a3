//! Drawing and reshaping hit areas, and what players answer for them.

use eframe::egui::{Event, Key, Modifiers, PointerButton};
use glam::{DVec2, dvec2};
use moorea_engine::Player;
use moorea_exporters::unstable::{Browser, file_url};
use moorea_exporters::{ExportOptions, Target, export};

use crate::driver::Driver;

/// An L, whose notch is at the top right.
const CORNERS: [(f64, f64); 6] =
    [(400.0, 250.0), (440.0, 250.0), (440.0, 320.0), (520.0, 320.0), (520.0, 370.0), (400.0, 370.0)];

fn with_tool() -> Driver {
    let mut driver = Driver::with_box();
    driver.click("Setup");
    driver.key(Key::H);
    driver
}

fn draw_polygon(driver: &mut Driver) {
    driver.click("Polygon");
    for corner in CORNERS.into_iter().chain([CORNERS[0]]) {
        driver.click_at(driver.on_screen(corner.into()));
    }
}

fn hits<const N: usize>(driver: &Driver, points: [(f64, f64); N]) -> [String; N] {
    let player = Player::new(&driver.reopened());
    points.map(|(x, y)| player.hit_test(x, y).unwrap_or_default().to_owned())
}

#[test]
fn each_shape_answers_in_the_rust_player_and_in_the_browser() {
    let mut driver = with_tool();
    driver.drag_on_stage(dvec2(20.0, 20.0), dvec2(120.0, 80.0));
    driver.click("Ellipse");
    driver.drag_on_stage(dvec2(20.0, 280.0), dvec2(160.0, 380.0));
    draw_polygon(&mut driver);
    let points = [(25.0, 25.0), (125.0, 50.0), (90.0, 330.0), (26.0, 286.0), (500.0, 350.0), (460.0, 305.0)];
    let expected = ["hit area", "", "hit area 2", "", "hit area 3", ""];
    assert_eq!(hits(&driver, points), expected);

    let mut options = ExportOptions::default();
    options.targets = vec![Target::Canvas];
    export(&driver.reopened(), &options, driver.path("site")).unwrap();
    let mut browser = Browser::launch().unwrap();
    browser.open_frame(&file_url(&driver.path("site/canvas/index.html")), "action", 0.0).unwrap();
    let script = format!("{}.map(([x, y]) => demo.player.hitTest(x, y).join())", serde_json::json!(points));
    assert_eq!(browser.evaluate(&script).unwrap(), serde_json::json!(expected));
}

#[test]
fn an_area_is_resized_by_a_corner_picked_by_its_edge_and_follows_its_layer() {
    let mut driver = with_tool();
    driver.drag_on_stage(dvec2(200.0, 150.0), dvec2(300.0, 220.0));
    driver.drag_on_stage(dvec2(300.0, 220.0), dvec2(340.0, 260.0));
    assert_eq!(hits(&driver, [(203.0, 153.0), (337.0, 257.0), (196.0, 153.0)]), ["hit area", "hit area", ""]);
    driver.enter("Hit area width", "40");
    assert_eq!(hits(&driver, [(247.0, 200.0), (253.0, 200.0)]), ["", "hit area"]);
    assert_eq!(driver.steps()[1..], ["Add hit area", "Reshape hit area", "Resize hit area"]);

    driver.key(Key::V);
    driver.key(Key::Escape);
    driver.click_at(driver.on_screen(dvec2(290.0, 245.0)));
    assert_eq!(driver.editor().selection.layers(), [driver.layer("hit area")]);
    driver.click("Layer box");
    driver.enter("Position X", "375");
    assert_eq!(hits(&driver, [(270.0, 200.0), (370.0, 200.0)]), ["", "hit area"]);
}

#[test]
fn a_polygon_gains_and_loses_corners() {
    let mut driver = with_tool();
    draw_polygon(&mut driver);
    driver.drag_on_stage(dvec2(400.0, 310.0), dvec2(340.0, 310.0));
    assert_eq!(hits(&driver, [(360.0, 310.0), (460.0, 305.0)]), ["hit area", ""]);
    let pos = driver.on_screen(CORNERS[2].into());
    driver.harness.event(Event::ModifiersChanged(Modifiers::ALT));
    driver.move_to(pos);
    for pressed in [true, false] {
        driver.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::ALT,
        });
        driver.harness.step();
    }
    assert_eq!(hits(&driver, [(460.0, 305.0)]), ["hit area"]);
}

#[test]
fn an_empty_or_cancelled_area_adds_nothing() {
    let mut driver = with_tool();
    driver.drag_on_stage(dvec2(20.0, 20.0), dvec2(120.0, 20.0));
    assert_eq!(driver.refusal(), "A hit area must cover at least one pixel");
    driver.press_at(driver.on_screen(DVec2::splat(20.0)));
    driver.move_to(driver.on_screen(DVec2::splat(90.0)));
    driver.key(Key::Escape);
    driver.release_at(driver.on_screen(DVec2::splat(90.0)));
    driver.click("Polygon");
    for corner in &CORNERS[..2] {
        driver.click_at(driver.on_screen((*corner).into()));
    }
    driver.key(Key::Enter);
    assert_eq!(driver.refusal(), "A hit area needs three corners");
    for corner in CORNERS {
        driver.click_at(driver.on_screen(corner.into()));
    }
    driver.key(Key::Escape);
    driver.key(Key::Enter);
    assert_eq!(driver.steps(), ["Import images"]);
}
