//! Slow work shows its progress, and can be cancelled.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::dvec2;
use image::{Rgba, RgbaImage};
use moorea::edit::pose::{self, Target};
use moorea::edit::{Progress, actions, images, physics, symbols};
use moorea::state::Editor;
use moorea_engine::Project;
use moorea_engine::unstable::{Channel, Document, Layer, Picture};

use crate::driver::{Driver, MIDDLE, RED};
use crate::psd;

/// `count` layers that show a square of `side` pixels, and turn through an action of `frames`.
fn crowd(count: usize, side: u32, frames: u32) -> Document {
    let mut document = Document::default();
    let picture = Picture::from_pixels("images/tile.png", RgbaImage::from_pixel(side, side, Rgba(RED))).unwrap();
    let (texture, action) =
        (images::add_to_library(&mut document, "tile", picture), actions::add(&mut document, "go", frames));
    for _ in 0..count {
        let layer = images::place(&mut document, texture, MIDDLE).unwrap();
        pose::set_numbers(&mut document, layer, Target::Key { action, frame: frames }, &[(Channel::Rotation, 90.0)]);
    }
    document
}

impl Driver {
    /// With every layer selected.
    fn with_all_of(document: &Document) -> Self {
        let mut driver = Self::new();
        let mut editor = Editor::new(Project::from_document("slow", document).unwrap());
        editor.selection.set_layers(document.root().layers.iter().map(|layer| layer.id));
        driver.harness.state_mut().show_project(editor);
        driver.settle();
        driver
    }

    /// Draws, without waiting for the work to end, until the dialog's bar has moved.
    fn watch(&mut self, title: &str) {
        let deadline = Instant::now() + Duration::from_secs(60);
        self.harness.run_steps(3);
        loop {
            assert!(self.shows(title) && Instant::now() < deadline, "“{title}” showed no progress");
            let bar = self.harness.query_by_role(Role::ProgressIndicator);
            if bar.is_some_and(|bar| bar.accesskit_node().numeric_value() > Some(0.0)) {
                return;
            }
            std::thread::sleep(Duration::from_millis(5));
            self.harness.step();
        }
    }

    #[track_caller]
    fn assert_cancel_changes_nothing(&mut self, title: &str) {
        let before = self.document().clone();
        self.watch(title);
        self.click("Cancel");
        assert!(!self.shows(title) && *self.document() == before);
    }
}

#[test]
fn tracing_shows_progress_and_can_be_cancelled() {
    let mut driver = Driver::with_all_of(&crowd(100, 1000, 1));
    driver.harness.key_press_modifiers(Modifiers::SHIFT, Key::N);
    driver.assert_cancel_changes_nothing("Tracing");
}

#[test]
fn weights_show_progress_and_can_be_cancelled() {
    let mut document = crowd(200, 200, 1);
    for index in 0..20 {
        let mut bone = Layer { length: Some(100.0), ..Layer::new(document.new_id(), "bone") };
        bone.setup.transform.position = MIDDLE + dvec2(-50.0, f64::from(index) * 9.0 - 90.0);
        document.root_mut().layers.push(Arc::new(bone));
    }
    let mut driver = Driver::with_all_of(&document);
    driver.harness.key_press_modifiers(Modifiers::SHIFT, Key::J);
    driver.assert_cancel_changes_nothing("Working out weights");
}

#[test]
fn making_a_symbol_of_500_layers_shows_progress_and_can_be_cancelled() {
    let mut driver = Driver::with_all_of(&crowd(500, 8, 50_000));
    driver.harness.key_press(Key::F8);
    driver.assert_cancel_changes_nothing("Making the symbol");
}

#[test]
fn simplifying_shows_progress_and_can_be_cancelled() {
    let mut driver = Driver::with_all_of(&crowd(2000, 8, 600));
    driver.click("Keys");
    driver.click("Simplify keys…");
    driver.harness.get_by_label("Simplify").click();
    driver.assert_cancel_changes_nothing("Simplifying the keys");
}

#[test]
fn cancelled_work_stops_and_changes_nothing() {
    let (mut document, progress) = (crowd(500, 8, 48), Progress::default());
    let (before, all) = (document.clone(), document.root().layers.iter().map(|layer| layer.id).collect::<Vec<_>>());
    progress.cancel();
    assert_eq!(symbols::make(&mut document, &all, &progress), Err("Cancelled".to_owned()));
    assert!(document == before);
}

#[test]
fn reading_a_photoshop_file_shows_progress_and_can_be_cancelled() {
    let mut driver = Driver::with_all_of(&crowd(1, 8, 1));
    let layers = (0..20).map(|index| psd::filled(&format!("layer {index}"), [0, 0, 500, 500], psd::BLUE));
    std::fs::write(driver.path("large.psd"), psd::bytes(&psd::canvas(layers.collect()))).unwrap();
    driver.let_fall(&["large.psd"]);
    driver.assert_cancel_changes_nothing("Reading large.psd");
}

#[test]
fn reading_pictures_shows_progress_and_can_be_cancelled() {
    let mut driver = Driver::with_all_of(&crowd(1, 8, 1));
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="500" height="500"><text y="30">a</text></svg>"#;
    std::fs::write(driver.path("word.svg"), svg).unwrap();
    driver.let_fall(&["word.svg"; 500]);
    driver.assert_cancel_changes_nothing("Reading the pictures");
}

#[test]
fn a_bake_shows_progress_and_can_be_stopped() {
    let mut document = crowd(50, 8, 90_000);
    let all: Vec<_> = document.root().layers.iter().map(|layer| layer.id).collect();
    physics::add_bodies(&mut document, &all);
    let mut driver = Driver::with_all_of(&document);
    driver.activate("Bake rigid bodies");
    assert!(driver.shows("Simulating…"));
    driver.click("Stop simulating");
    assert!(!driver.shows("Simulating…") && driver.steps().is_empty());
}
