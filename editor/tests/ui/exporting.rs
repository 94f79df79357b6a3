//! The export dialog, the "As exported" view, the Targets panel and the live preview.

use std::time::{Duration, Instant};

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use moorea::dialogs::ROUTES;
use moorea_exporters::Target;
use moorea_exporters::unstable::Browser;
use serde_json::{Value, json};

use crate::driver::{Driver, MIDDLE};

const RUFFLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/node_modules/@ruffle-rs/ruffle");

/// Draws until work on another thread has had its effect.
#[track_caller]
pub fn wait_until(driver: &mut Driver, is_done: impl Fn(&Driver) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(180);
    while !is_done(driver) {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(30));
        driver.harness.step();
    }
    driver.settle();
}

fn saved_gecko() -> Driver {
    let mut driver = Driver::new();
    driver.click("Gecko");
    driver.ctrl(Key::S);
    driver.choose("work/gecko.json");
    driver
}

#[test]
fn the_dialogs_choices_reach_the_package_and_are_saved_with_the_project() {
    let mut driver = saved_gecko();
    driver.ctrl(Key::E);
    for control in ["WebGL", "jump", "beach", "Export background", "Another colour", "Module format", "ES modules"] {
        driver.click(control);
    }
    driver.type_in("Picture scale", "0.5");
    driver.enter("Export folder", "out");
    wait_until(&mut driver, |driver| driver.shows("Export finished"));
    assert!(driver.shows("Show the Canvas folder") && !driver.path("work/out/webgl").exists());
    let movie = std::fs::read_to_string(driver.path("work/out/canvas/movie.js")).unwrap();
    assert!(movie.starts_with("export default") && movie.contains(r#""worn":["beach"]"#) && !movie.contains("jump"));

    driver.click("Done");
    assert_eq!(driver.title(), "gecko* – Moorea");
    driver.ctrl(Key::S);
    let saved: Value = serde_json::from_slice(&std::fs::read(driver.path("work/gecko.json")).unwrap()).unwrap();
    let expected = json!({"targets": ["canvas"], "actions": ["idle", "wave", "walk"], "skins": ["beach"], "scale": 0.5,
        "background": [23, 101, 122], "module": "esm", "folder": "out"});
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&saved["export"][key], value, "{key}");
    }
}

#[test]
fn the_dialog_exports_to_dragonbones() {
    let mut driver = saved_gecko();
    driver.ctrl(Key::E);
    driver.click("DragonBones");
    driver.enter("Export folder", "out");
    wait_until(&mut driver, |driver| driver.shows("Export finished"));
    assert!(driver.shows("Show the DragonBones folder") && driver.path("work/out/dragonbones/gecko_ske.json").exists());
}

#[test]
fn every_target_is_described_and_in_sight_with_only_the_settings_that_it_reads() {
    let mut described: Vec<_> = ROUTES.iter().map(|route| route.target).collect();
    described.sort();
    assert_eq!(described, Target::ALL);

    let mut driver = saved_gecko();
    driver.ctrl(Key::E);
    let settings = |driver: &Driver| {
        let names = ["Picture format", "Module format", "Export frame rate", "As the plug-in's script"];
        names.into_iter().filter(|name| driver.shows(name)).collect::<Vec<_>>()
    };
    assert_eq!(settings(&driver), ["Picture format", "Module format"]);
    let place = driver.center_of("MP4 video");
    ["Canvas", "WebGL", "GIF"].into_iter().for_each(|target| driver.click(target));
    assert_eq!(settings(&driver), ["Export frame rate"]);

    ROUTES.iter().for_each(|route| driver.click(route.summary));
    assert_eq!((settings(&driver).len(), driver.center_of("MP4 video")), (4, place), "nothing has moved");
    let screen = eframe::egui::Rect::from_x_y_ranges(20.0..=1260.0, 20.0..=700.0);
    for label in ROUTES.iter().map(|route| route.summary).chain(["Export packages", "Cancel"]) {
        assert!(screen.contains_rect(driver.harness.get_by_label(label).rect()), "{label}");
    }
}

#[test]
fn frames_are_exported_clear_at_the_dialogs_rate_which_is_saved() {
    let mut driver = saved_gecko();
    driver.ctrl(Key::E);
    for control in ["Canvas", "WebGL", "PNG frames", "idle", "wave", "jump", "Export background", "Transparent"] {
        driver.click(control);
    }
    driver.type_in("Export frame rate", "3");
    driver.enter("Export folder", "out");
    wait_until(&mut driver, |driver| driver.shows("Export finished"));
    let last = image::open(driver.path("work/out/png/walk_0002.png")).unwrap().into_rgba8();
    assert!(last[(0, 0)][3] == 0 && !driver.path("work/out/png/walk_0003.png").exists());
    let saved = driver.reopened().details().export_settings.clone();
    assert_eq!((&saved["fps"], &saved["transparent"]), (&json!(3.0), &json!(true)));
}

#[test]
fn repeating_asks_the_first_time_and_then_exports_the_latest_edit() {
    let mut driver = Driver::with_box();
    driver.ctrl(Key::S);
    driver.choose("work/box.json");
    let repeat = |driver: &mut Driver| driver.key_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    repeat(&mut driver);
    driver.enter("Export folder", "out");
    wait_until(&mut driver, |driver| driver.shows("Export finished"));
    driver.click("Done");
    let movie = |driver: &Driver| std::fs::read(driver.path("work/out/canvas/movie.js")).unwrap();
    let before = movie(&driver);

    driver.drag_on_stage(MIDDLE, MIDDLE * 1.2);
    repeat(&mut driver);
    wait_until(&mut driver, |driver| driver.shows("Exported to"));
    assert!(movie(&driver) != before && !driver.shows("Export finished"));
}

#[test]
fn repeating_asks_once_about_a_saved_folder_outside_the_projects() {
    let mut driver = Driver::new();
    let project = json!({ "version": 2, "stage": { "width": 80, "height": 60, "fps": 24 }, "layers": [],
        "export": { "targets": ["canvas"], "folder": "../outside", "actions": null } });
    std::fs::create_dir_all(driver.path("work")).unwrap();
    std::fs::write(driver.path("work/it.json"), project.to_string()).unwrap();
    driver.drop_file("work/it.json");
    let repeat = |driver: &mut Driver| driver.key_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    repeat(&mut driver);
    assert!(driver.shows("Export packages") && !driver.path("outside").exists());
    driver.enter("Export folder", "../outside");
    wait_until(&mut driver, |driver| driver.shows("Export finished"));
    driver.click("Done");
    repeat(&mut driver);
    assert!(!driver.shows("Export packages"));
    wait_until(&mut driver, |driver| driver.shows("Exported to"));
}

#[test]
fn a_failed_export_says_why_and_keeps_the_dialog() {
    let mut driver = saved_gecko();
    driver.ctrl(Key::E);
    driver.enter("Export folder", "gecko.json/out");
    wait_until(&mut driver, |driver| driver.shows("Not a directory"));
    assert!(driver.shows("Export packages") && driver.editor().last_export().is_none());
}

#[test]
fn the_as_exported_view_bakes_again_after_an_edit() {
    let mut driver = Driver::with_box();
    let status = |driver: &Driver| driver.harness.state().workspace().unwrap().panels.viewport.exported.status();
    let drawn = |driver: &Driver| {
        let list = driver.harness.state().workspace().unwrap().panels.viewport.exported.draw_list(driver.editor())?;
        let part = list.parts().next()?;
        Some((part.draw().texture.picture().file().to_owned(), part.points().sum::<glam::DVec2>().x.round() / 4.0))
    };
    assert_eq!(status(&driver), None);
    driver.click("As exported");
    wait_until(&mut driver, |driver| drawn(driver) == Some(("atlas".to_owned(), MIDDLE.x)));
    driver.enter("Position X", "100");
    wait_until(&mut driver, |driver| drawn(driver) == Some(("atlas".to_owned(), 100.0)));
    assert_eq!(status(&driver).unwrap(), "As exported");
}

#[test]
fn the_targets_panel_measures_each_target_and_asks_for_ruffle() {
    let mut driver = saved_gecko();
    let figures = |driver: &Driver| driver.harness.query_all_by_label_contains("% far off").count();
    driver.click("Targets");
    wait_until(&mut driver, |driver| figures(driver) == 4 && driver.shows("Flash plays in Ruffle"));
    driver.click("Choose Ruffle folder…");
    driver.choose(RUFFLE);
    wait_until(&mut driver, |driver| figures(driver) == 5);
    let preferences = std::fs::read_to_string(driver.path("preferences.json")).unwrap();
    assert!(preferences.contains("@ruffle-rs"), "{preferences}");
}

#[test]
fn the_preview_follows_the_playhead_and_unsaved_edits() {
    let mut driver = Driver::with_box();
    driver.ctrl(Key::Enter);
    let mut browser = Browser::launch().unwrap();
    browser.open(&driver.harness.state().preview_url().unwrap()).unwrap();
    let player = "document.querySelector('#canvas iframe:not(.loading)')?.contentWindow.demo.player";
    (0..3).for_each(|_| driver.key(Key::Period));
    browser.wait_for(&format!("{player}?.frame === 3 && {player}.paused")).unwrap();

    let edited = Instant::now();
    driver.enter("Position X", "100");
    browser.wait_for(&format!("Math.round({player}.getTransform('box').x) === 100")).unwrap();
    println!("the edit reached the page in {:?}", edited.elapsed());
    driver.key(Key::Space);
    browser.wait_for(&format!("!{player}.paused")).unwrap();
}
