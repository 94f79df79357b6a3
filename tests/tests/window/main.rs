//! The main job in the real window: open, play, turn an arm, undo, redo, save, reopen and export.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, clippy::expect_used, reason = "the helpers are test code too")]

mod desktop;
mod recovery;

use std::fs;
use std::path::Path;
use std::time::Duration;

use glam::{DAffine2, DVec2};
use image::RgbImage;
use moorea_engine::Project;
use moorea_engine::unstable::{Channel, Document, Pose};
use moorea_exporters::{ExportOptions, Target, export};
use moorea_samples::GECKO;

use crate::desktop::{Desktop, wait_until};

const ARM: &str = "near arm";
const FRAME: u32 = 6;
const TURN_DEGREES: f64 = 80.0;

#[test]
fn an_arm_turned_in_the_window_is_saved_reopened_and_exported() {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("gecko/gecko.json");
    let original = Project::from_files(GECKO.file, GECKO.files).unwrap();
    original.save(&file).unwrap();
    let desktop = Desktop::open(&file, scratch.path());
    desktop.wait_for_title("gecko – Moorea");
    let stage = StageOnScreen::find(&desktop, original.document());

    play_and_stop(&desktop, &stage);
    go_to_the_frame(&desktop);
    let unedited = stage.picture(&desktop.screen());
    turn_the_arm(&desktop, &stage, &original);
    desktop.wait_for_title("gecko* – Moorea");
    desktop.press_and_wait(&["ctrl+z"]);
    desktop.wait_for_title("gecko – Moorea");
    desktop.press_and_wait(&["ctrl+shift+z"]);
    desktop.wait_for_title("gecko* – Moorea");
    desktop.press_and_wait(&["ctrl+s", "Escape"]);
    desktop.wait_for_title("gecko – Moorea");
    let edited = stage.picture(&desktop.screen());
    assert!(edited != unedited, "the viewport does not show the edit");

    let saved = Project::open(&file).unwrap();
    assert_only_the_arm_turned(original.document(), saved.document());

    reopen(&desktop, &file);
    go_to_the_frame(&desktop);
    assert!(stage.picture(&desktop.screen()) == edited, "the reopened project looks different");

    export_and_compare(&desktop, scratch.path(), &original, &saved);
}

/// Where the viewport shows the stage, found by its background colour so that the layout is free to change.
struct StageOnScreen {
    corner: DVec2,
    size: DVec2,
    screen_from_document: DAffine2,
}

impl StageOnScreen {
    fn find(desktop: &Desktop, document: &Document) -> Self {
        let background = document.stage.background.expect("the sample has a background");
        wait_until("the stage is drawn", || desktop.screen().pixels().any(|pixel| pixel.0 == background));
        let screen = desktop.screen_at_rest();
        // The inspector has a swatch of the same colour, so take the rows and columns that have plenty of it.
        let is_stage = |x, y| screen.get_pixel(x, y).0 == background;
        let columns: Vec<_> =
            (0..screen.width()).filter(|&x| (0..screen.height()).filter(|&y| is_stage(x, y)).count() > 50).collect();
        let (left, right) = (columns[0], columns[columns.len() - 1] + 1);
        let rows: Vec<_> = (0..screen.height()).filter(|&y| is_stage(left + 2, y)).collect();
        let corner = DVec2::new(left.into(), rows[0].into());
        let size = DVec2::new((right - left).into(), rows.len() as f64);
        let zoom = DVec2::splat(size.x / f64::from(document.stage.width));
        let screen_from_stage = DAffine2::from_scale_angle_translation(zoom, 0.0, corner);
        let screen_from_document = screen_from_stage * DAffine2::from_cols_array(&document.stage.view().transform);
        Self { corner, size, screen_from_document }
    }

    fn picture(&self, screen: &RgbImage) -> RgbImage {
        let [x, y, width, height] = [self.corner.x, self.corner.y, self.size.x, self.size.y].map(|side| side as u32);
        image::imageops::crop_imm(screen, x, y, width, height).to_image()
    }
}

fn play_and_stop(desktop: &Desktop, stage: &StageOnScreen) {
    desktop.press(&["space"]);
    for _ in 0..3 {
        let shown = stage.picture(&desktop.screen());
        wait_until("the stage moves", || stage.picture(&desktop.screen()) != shown);
    }
    desktop.press(&["space", "Home"]);
    desktop.screen_at_rest();
    wait_until("the editor is idle", || desktop.is_idle_for(Duration::from_secs(2)));
}

/// From frame 0. The pointer waits in a corner, where it lights nothing up on the stage.
fn go_to_the_frame(desktop: &Desktop) {
    desktop.park_pointer();
    desktop.press_and_wait(&["period"; FRAME as usize]);
}

fn turn_the_arm(desktop: &Desktop, stage: &StageOnScreen, project: &Project) {
    let root = project.document().root();
    let arm = root.layers.iter().position(|layer| layer.name == ARM).unwrap();
    let mut pose = Pose::new(project.rig());
    pose.set(project.rig(), Some(root.actions[0].id), FRAME.into());
    let screen_from_arm = stage.screen_from_document * pose.nodes()[arm].world;
    let length = root.layers[arm].length.unwrap();
    let at = |degrees: f64, reach| screen_from_arm.transform_point2(DVec2::from_angle(degrees.to_radians()) * reach);
    desktop.press_and_wait(&["r"]);
    // Far from the pivot, a pixel is a small angle.
    desktop.drag(&[at(0.0, length * 0.65), at(TURN_DEGREES / 2.0, length * 3.0), at(TURN_DEGREES, length * 3.0)]);
    desktop.park_pointer();
}

fn assert_only_the_arm_turned(original: &Document, saved: &Document) {
    let arm = original.root().layers.iter().find(|layer| layer.name == ARM).unwrap().id;
    let rotation = |document: &Document| {
        document.root().actions[0].track(arm, Channel::Rotation).unwrap().number(FRAME.into()).unwrap()
    };
    let turned = rotation(saved) - rotation(original);
    // The press lands on a whole pixel, some 25 from the pivot.
    assert!((turned - TURN_DEGREES).abs() < 3.0, "the arm turned {turned}°");

    let mut without_the_key = saved.root().clone();
    let action = without_the_key.action_mut(saved.root().actions[0].id).unwrap();
    action.edit_track(arm, Channel::Rotation, |track| track.remove(FRAME.into()));
    assert!(without_the_key == *original.root(), "something else changed too");
}

fn reopen(desktop: &Desktop, file: &Path) {
    desktop.press_and_wait(&["ctrl+w"]);
    desktop.wait_for_title("Moorea");
    desktop.press_and_wait(&["ctrl+o"]);
    desktop.type_text(file.to_str().unwrap());
    desktop.press_and_wait(&["Return"]);
    desktop.wait_for_title("gecko – Moorea");
}

/// The window's packages are those of the saved file, byte for byte, and differ from the unedited sample's.
fn export_and_compare(desktop: &Desktop, scratch: &Path, original: &Project, saved: &Project) {
    let mut options = ExportOptions::default();
    options.targets = vec![Target::Canvas, Target::WebGl];
    export(saved, &options, scratch.join("expected")).unwrap();
    export(original, &options, scratch.join("unedited")).unwrap();

    desktop.press_and_wait(&["ctrl+e"]);
    desktop.press(&["Return"]);
    for target in options.targets.iter().map(|target| target.name()) {
        let package = scratch.join("gecko/gecko-export").join(target);
        wait_until(&format!("{} is written", package.display()), || package.join("index.html").is_file());
        desktop.screen_at_rest();
        let read = |folder: &str, name: &str| fs::read(scratch.join(folder).join(target).join(name)).unwrap();
        for name in ["index.html", "moorea.js", "movie.js", "atlas.js"] {
            assert!(read("gecko/gecko-export", name) == read("expected", name), "{target}/{name} differs");
        }
        assert!(read("gecko/gecko-export", "movie.js") != read("unedited", "movie.js"));
    }
}
