//! Missing pictures: placeholders that keep their references, and finding them all in one step.

use std::fs;

use eframe::egui::Key;
use moorea_engine::Project;
use moorea_engine::unstable::Document;
use serde_json::{Value, json};

use crate::driver::Driver;

fn write_picture(driver: &Driver, file: &str, width: u32) {
    fs::create_dir_all(driver.path(file).parent().unwrap()).unwrap();
    image::RgbaImage::from_pixel(width, 20, image::Rgba([200, 0, 0, 255])).save(driver.path(file)).unwrap();
}

fn opened_with_warnings(file: &Value) -> Driver {
    let mut driver = Driver::new();
    fs::create_dir(driver.path("work")).unwrap();
    fs::write(driver.path("work/toy.json"), file.to_string()).unwrap();
    driver.drop_file("work/toy.json");
    driver.click("OK");
    driver
}

fn with_textures(texture: &Value) -> Driver {
    let stage = json!({ "width": 99, "height": 99, "fps": 24 });
    opened_with_warnings(&json!({ "version": 2, "stage": stage, "texture": texture, "layers": [] }))
}

/// Each image's file and width, if its picture is there.
fn found(document: &Document) -> Vec<Option<(&str, f64)>> {
    assert!(document.textures.values().all(|texture| texture.trim.is_none()), "pivots stay where they were");
    document.textures.values().map(|it| it.picture().pixels().map(|_| (it.picture().file(), it.size().x))).collect()
}

#[test]
fn problems_offers_to_relink_every_picture_in_one_undo_step() {
    let mut driver = with_textures(&json!({
        "left": { "file": "left/arm.png" },
        "right": { "file": "right/arm.png" },
        "eye": { "file": "art/atlas.png", "x": 2, "y": 0, "w": 5, "h": 5 },
        "nose": { "file": "art/atlas.png", "x": 9, "y": 0, "w": 6, "h": 5 },
    }));
    driver.ctrl(Key::S);
    for (file, width) in [("moved/Right/arm.png", 31), ("moved/deep/left/ARM.png", 32), ("moved/atlas.webp", 33)] {
        write_picture(&driver, file, width);
    }
    driver.click("Problems");
    driver.click("Relink missing images…");
    driver.choose("moved");
    let expected = [("left/ARM.png", 32.0), ("right/arm.png", 31.0), ("art/atlas.webp", 5.0), ("art/atlas.webp", 6.0)];
    assert_eq!((found(driver.document()), driver.steps()), (expected.map(Some).to_vec(), vec!["Relink images"]));
    assert!(driver.shows("Relinked 3 of 3") && driver.shows("Nothing is wrong"));

    driver.ctrl(Key::S);
    fs::remove_dir_all(driver.path("moved")).unwrap();
    assert_eq!(found(Project::open(driver.path("work/toy.json")).unwrap().document()), expected.map(Some));
    driver.ctrl(Key::Z);
    assert_eq!(found(driver.document()), [None; 4]);
}

#[test]
fn what_is_not_found_is_listed_and_keeps_its_reference() {
    let mut driver =
        with_textures(&json!({ "a": { "file": "a.png" }, "b": { "file": "b.png" }, "c": { "file": "c.png" } }));
    write_picture(&driver, "work/art/a.png", 7);
    fs::write(driver.path("work/art/b.png"), "no picture").unwrap();
    write_picture(&driver, "work/toy-export/sheet/c.png", 9);
    fs::write(driver.path("work/toy-export/sheet/.moorea-export"), "").unwrap();
    driver.menu("Image", "Relink missing images…");
    driver.choose("work");
    assert!(driver.shows("Relinked 1 of 3") && driver.shows("art/b.png: ") && driver.shows("c.png is not in"));
    driver.click("OK");
    driver.ctrl(Key::S);
    let saved: Value = serde_json::from_slice(&fs::read(driver.path("work/toy.json")).unwrap()).unwrap();
    assert_eq!(["a", "b", "c"].map(|name| &saved["texture"][name]["file"]), ["art/a.png", "b.png", "c.png"]);
}

#[test]
fn a_classic_project_takes_the_folders_only_picture_and_stays_classic() {
    let stage = json!({ "width": 99, "height": 99, "fps": 24 });
    let mut driver =
        opened_with_warnings(&json!({ "stage": stage, "texture": { "a": { "w": 4, "h": 4 } }, "layers": [] }));
    write_picture(&driver, "moved/sheet.png", 8);
    driver.menu("Image", "Relink missing images…");
    driver.choose("moved");
    driver.ctrl(Key::S);
    let saved = Project::open(driver.path("work/toy.json")).unwrap();
    assert!(saved.document().classic.is_some());
    assert_eq!(found(saved.document()), [Some(("toy.png", 4.0))]);
}

#[test]
fn a_missing_picture_that_turns_up_is_taken_as_on_opening() {
    let mut driver = with_textures(&json!({ "a": { "file": "a.png" } }));
    write_picture(&driver, "work/a.png", 7);
    driver.wait_until(|driver| !driver.steps().is_empty());
    assert_eq!(found(driver.document()), [Some(("a.png", 7.0))]);
}

#[test]
fn the_warning_about_a_missing_picture_offers_to_look_until_it_is_found() {
    let mut driver = with_textures(&json!({ "a": { "file": "a.png" } }));
    write_picture(&driver, "wrong/b.png", 7);
    write_picture(&driver, "right/a.png", 7);
    driver.drop_file("work/toy.json");
    for folder in ["wrong", "right"] {
        driver.click("Relink missing images…");
        driver.choose(folder);
    }
    assert_eq!(found(driver.document()), [Some(("a.png", 7.0))]);
    driver.menu("Window", "Show warnings");
    assert!(driver.shows("Opened with warnings") && !driver.shows("Relink missing images…"));
}
