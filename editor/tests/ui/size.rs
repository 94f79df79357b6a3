//! The export dialog's settings for campaign pages, and its report of where the bytes go.

use eframe::egui::{Key, Rect};
use egui_kittest::kittest::Queryable;
use moorea::dialogs::ROUTES;
use serde_json::json;

use crate::driver::Driver;

fn saved_box() -> Driver {
    let mut driver = Driver::with_box();
    driver.ctrl(Key::S);
    driver.choose("work/box.json");
    driver
}

fn export(driver: &mut Driver) {
    driver.enter("Export folder", "out");
    crate::exporting::wait_until(driver, |driver| driver.shows("Export finished"));
}

#[test]
fn campaign_settings_show_only_for_the_targets_that_read_them() {
    let mut driver = saved_box();
    driver.ctrl(Key::E);
    let names = ["256 colours", "A single HTML file", "Fit the container's width", "Poster action", "Module format"];
    let shown = |driver: &Driver| names.map(|name| u8::from(driver.shows(name)));
    assert_eq!(shown(&driver), [1, 1, 0, 0, 1]);
    for (controls, expected) in [
        (&["Module format", "ES modules", "256 colours", "A single HTML file"][..], [1, 1, 0, 0, 0]),
        (&["CSS"], [1, 1, 1, 1, 0]),
        (&["Picture format", "WebP"], [0, 1, 1, 1, 0]),
        (&["CSS", "Canvas", "WebGL", "Hilo"], [0, 0, 0, 0, 1]),
        (&["Tahiti"], [1, 0, 0, 0, 1]),
        (&["Tahiti", "Hilo", "Canvas"], [0, 1, 0, 0, 0]),
    ] {
        controls.iter().for_each(|control| driver.click(control));
        assert_eq!(shown(&driver), expected, "{controls:?}");
    }
    export(&mut driver);
    assert!(!driver.shows("palette"), "a hidden setting has no effect");
    assert!(driver.path("work/out/canvas/index.html").exists() && !driver.path("work/out/canvas/movie.js").exists());
}

#[test]
fn the_poster_comes_from_the_playhead_is_saved_and_follows_a_rename() {
    let mut driver = saved_box();
    (0..3).for_each(|_| driver.key(Key::Period));
    driver.ctrl(Key::E);
    for control in ["CSS", "256 colours", "A single HTML file", "Fit the container's width", "Use the playhead"] {
        driver.click(control);
    }
    export(&mut driver);
    driver.click("Done");
    let saved = driver.reopened().details().export_settings.clone();
    let expected = [json!(true), json!(true), json!(true), json!({ "action": "action", "frame": 3 })];
    assert_eq!(["palette", "single_file", "fit", "poster"].map(|key| saved[key].clone()), expected);

    let row = driver.center_of("Action action");
    crate::timeline::double_click(&mut driver, row);
    driver.enter("New name", "intro");
    driver.ctrl(Key::E);
    driver.type_in("Poster frame", "7");
    export(&mut driver);
    let poster = driver.editor().last_export().unwrap().options.poster.unwrap();
    assert_eq!((&*poster.action, poster.frame), ("intro", 7));
}

#[test]
fn the_report_lists_each_packages_pictures_and_points_at_one_that_is_too_large() {
    let mut driver = Driver::new();
    let mut random = fastrand::Rng::with_seed(1);
    let noise = image::RgbImage::from_fn(100, 100, |_, _| image::Rgb([(); 3].map(|()| random.u8(..))));
    noise.save(driver.path("photo.png")).unwrap();
    let project = json!({ "version": 2, "stage": { "width": 80, "height": 60, "fps": 24 },
        "texture": { "photo": { "file": "photo.png" } }, "actions": { "still": { "length": 1 } },
        "layers": [{ "id": 1, "name": "back", "image": "photo", "setup": { "scaleX": 0.25, "scaleY": 0.25 } }] });
    std::fs::write(driver.path("it.json"), project.to_string()).unwrap();
    driver.drop_file("it.json");
    driver.ctrl(Key::E);
    let others = ROUTES.iter().filter(|route| !["Canvas", "WebGL"].contains(&route.title));
    others.for_each(|route| driver.click(route.summary));
    export(&mut driver);

    assert!(driver.shows("Pictures in CSS") && driver.shows("Too large: 25 × 25 would do"));
    driver.click("List the Canvas pictures");
    driver.click("On disk");
    let atlas_kilobytes = driver.path("out/canvas/atlas.js").metadata().unwrap().len() as f64 / 1e3;
    assert!(driver.shows("Pictures in Canvas") && driver.shows(&format!("{atlas_kilobytes:.1} kB")));
    let screen = Rect::from_x_y_ranges(20.0..=1260.0, 20.0..=700.0);
    for label in ["Export finished", "Done"] {
        assert!(screen.contains_rect(driver.harness.get_by_label(label).rect()), "{label}");
    }
}
