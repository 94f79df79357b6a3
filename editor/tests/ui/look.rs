//! Pictures of the whole window. After a change to the look, run these with `UPDATE_SNAPSHOTS=1` and look at
//! `editor/tests/snapshots/`.

use eframe::egui::Event;
use egui_kittest::{Harness, SnapshotOptions};

use crate::driver::Driver;

/// Graphics drivers round a few edge pixels differently.
const MOST_CHANGED_PIXELS: usize = 40;

#[track_caller]
fn assert_looks_like(driver: &mut Driver, name: &str) {
    driver.harness.event(Event::PointerGone);
    driver.settle();
    driver
        .harness
        .snapshot_options(name, &SnapshotOptions::new().threshold(1.0).max_failed_pixels(MOST_CHANGED_PIXELS));
}

#[test]
fn the_window_keeps_its_look() {
    let mut driver = Driver::with(Harness::builder().wgpu());
    driver.click("New project");
    assert_looks_like(&mut driver, "empty");

    driver.ctrl(eframe::egui::Key::W);
    driver.click("Gecko");
    driver.enter("Frame", "12");
    driver.click_at(driver.on_screen(glam::DVec2::new(280.0, 190.0)));
    assert_looks_like(&mut driver, "animating");

    driver.click("Curves");
    assert_looks_like(&mut driver, "curves");
}
