//! The image library.

use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers};
use glam::DVec2;
use image::{Rgba, RgbaImage};
use moorea_engine::unstable::{Channel, Shown, Texture, Value, pose_report};
use serde_json::json;

use crate::driver::{Driver, MIDDLE, RED};

const BLUE: [u8; 4] = [40, 40, 220, 255];

fn write_picture(driver: &Driver, file: &str, [width, height]: [u32; 2], colour: [u8; 4]) {
    RgbaImage::from_pixel(width, height, Rgba(colour)).save(driver.path(file)).unwrap();
}

/// A layer `box`, and an unused blue image `ball`, which is selected in the library.
fn with_ball() -> Driver {
    let mut driver = Driver::with_box();
    write_picture(&driver, "ball.png", [20, 20], BLUE);
    driver.ctrl(Key::L);
    driver.click("Import to library…");
    driver.choose("ball.png");
    driver
}

fn texture<'a>(driver: &'a Driver, name: &str) -> &'a Texture {
    &driver.document().textures[&driver.document().texture_named(name).unwrap()]
}

fn middle_colour(texture: &Texture) -> [u8; 4] {
    let bitmap = texture.bitmap();
    bitmap.texels()[(bitmap.height() / 2 * bitmap.width() + bitmap.width() / 2) as usize]
}

fn image_keys<'a>(driver: &'a Driver, layer: &str) -> Vec<(f64, &'a str)> {
    let keys = driver.editor().action().unwrap().track(driver.layer(layer), Channel::Image).unwrap().keys();
    let name = |value: &Value| match value {
        Value::Image(Some(Shown::Texture(id))) => driver.document().textures[id].name.as_str(),
        _ => "",
    };
    keys.iter().map(|key| (key.at, name(&key.value))).collect()
}

/// The top-left and bottom-right corners of the frontmost part.
fn front_corners(driver: &Driver) -> [DVec2; 2] {
    let scene = driver.editor().scene().unwrap();
    let report = pose_report(scene.rig(), &[], &driver.document().root().actions, Some(0.0));
    let parts = report["actions"][&driver.editor().action().unwrap().name]["samples"]["0"].as_array().unwrap();
    let number = |index: usize| parts.last().unwrap()["points"][index].as_f64().unwrap();
    [0, 4].map(|x| DVec2::new(number(x), number(x + 1)))
}

/// A classic project whose two layers are cut from one red picture. `head` has its pivot at its bottom middle.
fn with_atlas() -> Driver {
    let mut driver = Driver::new();
    write_picture(&driver, "toy.png", [80, 40], RED);
    let layer = |name| {
        let elem = json!({ "x": 100, "y": 100, "originX": 20, "originY": 40 });
        json!({ "name": name, "frames": [{ "duration": 5, "image": name, "elem": elem }] })
    };
    let region = |x| json!({ "x": x, "y": 0, "w": 40, "h": 40 });
    let project = json!({
        "layers": [layer("head"), layer("body")],
        "texture": { "head": region(40), "body": region(0) },
        "stage": { "width": 200, "height": 200, "fps": 24 },
        "actions": {},
    });
    std::fs::write(driver.path("toy.json"), project.to_string()).unwrap();
    driver.drop_file("toy.json");
    driver.ctrl(Key::L);
    driver
}

fn wait_until(driver: &mut Driver, happened: impl Fn(&Driver) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !happened(driver) {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(50));
        driver.settle();
    }
}

#[test]
fn an_image_dragged_to_the_stage_becomes_a_layer_there() {
    let mut driver = with_ball();
    assert_eq!(driver.document().root().layers.len(), 1);
    driver.drag(driver.center_of("Image ball"), driver.on_screen(DVec2::new(50.0, 60.0)));
    assert_eq!(driver.values("ball").transform.position, DVec2::new(50.0, 60.0));
    assert_eq!(driver.steps(), ["Import images", "Import to library", "Place images"]);
    driver.key(Key::Delete);
    assert_eq!((driver.document().root().layers.len(), driver.document().textures.len()), (1, 2));
}

#[test]
fn an_image_is_swapped_at_a_key_by_command_or_by_a_drop_with_alt() {
    let mut driver = with_ball();
    driver.key(Key::Period);
    driver.click("Show on selected layers");
    driver.key(Key::Period);
    driver.harness.event(Event::ModifiersChanged(Modifiers::ALT));
    let on_ball = MIDDLE + DVec2::new(-90.0, -70.0);
    driver.drag(driver.center_of("Image box"), driver.on_screen(on_ball));
    assert_eq!(image_keys(&driver, "box"), [(0.0, "box"), (1.0, "ball"), (2.0, "box")]);
}

#[test]
fn replacing_a_region_of_an_atlas_keeps_its_pivot_and_the_other_regions() {
    let mut driver = with_atlas();
    write_picture(&driver, "new.png", [60, 100], BLUE);
    driver.click("Image head");
    driver.click("Image");
    driver.click("Replace picture…");
    driver.choose("new.png");
    driver.ctrl(Key::S);
    driver.drop_file("toy.json");
    assert_eq!(["head", "body"].map(|name| middle_colour(texture(&driver, name))), [BLUE, RED]);
    assert_eq!(front_corners(&driver), [DVec2::new(70.0, 0.0), DVec2::new(130.0, 100.0)]);
}

#[test]
fn numbered_files_become_a_sequence_in_the_order_of_their_numbers() {
    let mut driver = Driver::new();
    let files = ["run_10.png", "run_2.png", "run_1.png"];
    files.iter().for_each(|file| write_picture(&driver, file, [8, 8], RED));
    driver.drop_files(&files);
    driver.enter("Frames each", "2");
    driver.click("Make sequence");
    assert_eq!(image_keys(&driver, "run"), [(0.0, "run_1"), (2.0, "run_2"), (4.0, "run_10")]);
    assert_eq!((driver.editor().action().unwrap().length, driver.steps()), (6, vec!["Make sequence"]));

    driver.drop_files(&files);
    driver.click("A layer for each");
    assert_eq!((driver.document().root().layers.len(), driver.document().textures.len()), (4, 3));
}

#[test]
fn selected_images_become_a_sequence_from_the_playhead() {
    let mut driver = with_ball();
    driver.key(Key::Period);
    driver.click_with(Modifiers::SHIFT, "Image box");
    driver.click("Make sequence…");
    driver.key(Key::Enter);
    assert_eq!(image_keys(&driver, "ball"), [(0.0, ""), (1.0, "ball"), (2.0, "box")]);
}

#[test]
fn a_sprite_sheet_is_cut_without_its_clear_last_cell() {
    let mut driver = with_ball();
    let pixel = |x, y| Rgba([[RED, RED], [BLUE, [0; 4]]][y as usize / 10][x as usize / 16]);
    RgbaImage::from_fn(32, 20, pixel).save(driver.path("fire.png")).unwrap();
    driver.click("Import to library…");
    driver.choose("fire.png");
    driver.click("Cut sprite sheet…");
    driver.enter("Rows", "2");
    assert!(driver.shows("3 images of 16 × 10"));
    driver.click("Make sequence");
    assert_eq!(image_keys(&driver, "fire"), [(0.0, "fire 1"), (1.0, "fire 2"), (2.0, "fire 3")]);
    assert_eq!(middle_colour(texture(&driver, "fire 3")), BLUE);
}

#[test]
fn in_the_library_delete_and_f2_act_on_images_and_spare_those_in_use() {
    let mut driver = with_ball();
    driver.click("Image box");
    driver.key(Key::Delete);
    assert!(driver.shows("cannot be deleted while the layer “box” shows it"));
    driver.key(Key::F2);
    driver.enter("New name", "crate");
    driver.click("Delete unused images");
    let names: Vec<_> = driver.document().textures.values().map(|texture| texture.name.as_str()).collect();
    assert_eq!((names, driver.document().root().layers.len()), (vec!["crate"], 1));
}

#[test]
fn an_imported_file_that_changes_is_reloaded_about_its_pivot() {
    let mut driver = Driver::with_box();
    std::fs::write(driver.path("box.png"), "half written").unwrap();
    wait_until(&mut driver, |driver| driver.shows("Not reloaded"));
    write_picture(&driver, "box.png", [20, 10], BLUE);
    wait_until(&mut driver, |driver| driver.steps() == ["Import images", "Reload images"]);
    assert_eq!(middle_colour(texture(&driver, "box")), BLUE);
    assert_eq!(front_corners(&driver), [MIDDLE - DVec2::new(10.0, 5.0), MIDDLE + DVec2::new(10.0, 5.0)]);
}

#[test]
fn the_atlas_of_an_opened_project_is_reloaded_and_keeps_its_regions() {
    let mut driver = with_atlas();
    let pixel = |x, _| Rgba(if x < 40 { RED } else { BLUE });
    RgbaImage::from_fn(80, 40, pixel).save(driver.path("toy.png")).unwrap();
    wait_until(&mut driver, |driver| driver.steps() == ["Reload images"]);
    assert_eq!(["head", "body"].map(|name| middle_colour(texture(&driver, name))), [BLUE, RED]);
}
