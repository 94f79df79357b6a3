//! Making skins, and choosing what they show.

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::dvec2;
use image::{Rgba, RgbaImage};
use moorea::edit::art;
use moorea::state::Editor;
use moorea_engine::unstable::art::{Art, Figure, Fonts, TextStyle};
use moorea_engine::unstable::{Document, Texture};
use moorea_engine::{CpuRenderer, Player, Project, Renderer};

use crate::driver::{Driver, MIDDLE};
use crate::symbols::{drawn, gecko};

const BLUE: [u8; 4] = [40, 40, 220, 255];

fn drop_blue(driver: &mut Driver, side: u32) {
    RgbaImage::from_pixel(side, side, Rgba(BLUE)).save(driver.path("blue.png")).unwrap();
    driver.drop_file("blue.png");
}

fn images(document: &Document, skins: &[&str]) -> Vec<String> {
    drawn(document, skins, 0, 0).into_iter().map(|(name, _)| name).collect()
}

#[test]
fn skins_are_made_named_copied_switched_and_deleted() {
    let mut driver = Driver::with_box();
    driver.reuse("New skin");
    driver.enter("New name", "ghost");
    driver.reuse("Hide in current skin");
    let parts_in_view = |driver: &Driver| driver.editor().scene().unwrap().draw_list().parts().len();
    assert_eq!((driver.editor().current_skin(), parts_in_view(&driver)), (Some("ghost"), 0));
    driver.click("Duplicate skin");
    driver.reuse("Reset in current skin");
    assert_eq!((driver.editor().current_skin(), parts_in_view(&driver)), (Some("ghost 2"), 1));
    driver.click("Skin ghost");
    assert_eq!(parts_in_view(&driver), 0);
    driver.click("Delete skin");
    assert_eq!((driver.reopened().skins().collect::<Vec<_>>(), parts_in_view(&driver)), (vec!["ghost 2"], 1));
    driver.ctrl(Key::Z);
    assert_eq!((driver.editor().current_skin(), parts_in_view(&driver)), (Some("ghost"), 0));
    driver.click("No skin");
    assert_eq!(parts_in_view(&driver), 1);
}

#[test]
fn an_image_of_another_size_keeps_the_pivot_and_is_let_go_afterwards() {
    let mut driver = Driver::with_box();
    drop_blue(&mut driver, 20);
    driver.key(Key::Delete);
    driver.reuse("New skin");
    driver.enter("New name", "cold");
    driver.click("Layer box");
    driver.harness.get_by_label("Image in cold").scroll_to_me();
    driver.pause();
    driver.click("Image in cold");
    driver.click("blue");
    let project = driver.reopened();
    assert_eq!(images(project.document(), &[]), ["box"]);
    let [(name, points)] = &drawn(project.document(), &["cold"], 0, 0)[..] else { panic!("not one part") };
    assert_eq!((name.as_str(), points[0], points[2]), ("blue", dvec2(265.0, 190.0), dvec2(285.0, 210.0)));

    driver.reuse("Reset in current skin");
    driver.ctrl(Key::L);
    driver.click("Delete unused images");
    assert_eq!(driver.document().textures.len(), 1);
}

#[test]
fn a_mesh_takes_another_image_from_the_library_and_bends_as_before() {
    let mut driver = gecko();
    driver.find_and_select(Modifiers::NONE, "tail");
    driver.reuse("New skin");
    driver.enter("New name", "odd");
    driver.ctrl(Key::L);
    driver.enter("Search images", "hat");
    driver.click("Image hat");
    driver.click("Show in current skin");
    let project = driver.reopened();
    let part = |skins, image: &str| drawn(project.document(), skins, 2, 5).into_iter().find(|it| it.0 == image);
    assert_eq!(part(&["odd"], "hat").unwrap().1, part(&[], "tail").unwrap().1);
    assert_eq!(part(&["odd"], "tail"), None);
}

#[test]
fn a_hidden_layer_becomes_a_variant_where_it_stands() {
    let mut driver = Driver::with_box();
    driver.click("Setup");
    driver.enter("Rotation", "30");
    drop_blue(&mut driver, 20);
    driver.enter("Position X", "300");
    let painted = drawn(driver.document(), &[], 0, 0).pop().unwrap().1;
    driver.key_with(Modifiers::SHIFT, Key::H);
    driver.click_with(Modifiers::COMMAND, "Layer box");
    driver.reuse("Use as skin variant");
    let project = driver.reopened();
    assert_eq!(images(project.document(), &[]), ["box"]);
    let [(name, points)] = &drawn(project.document(), &["blue"], 0, 0)[..] else { panic!("not one part") };
    assert!(name == "blue" && points.iter().zip(painted).all(|(a, b)| a.abs_diff_eq(b, 1e-6)), "{points:?}");
}

#[test]
fn a_variant_leaves_the_tree_unless_it_has_keys() {
    for is_keyed in [false, true] {
        let mut driver = Driver::with_box();
        drop_blue(&mut driver, 20);
        if is_keyed {
            driver.key(Key::K);
        }
        driver.key_with(Modifiers::SHIFT, Key::H);
        driver.click_with(Modifiers::COMMAND, "Layer box");
        driver.reuse("Use as skin variant");
        assert_eq!(images(driver.document(), &["blue"]), ["blue"]);
        assert_eq!(driver.shows("Layer blue"), is_keyed);
    }
}

#[test]
fn a_variant_of_a_mesh_is_redrawn_to_stay_in_its_place() {
    let mut driver = Driver::new();
    RgbaImage::from_pixel(100, 50, Rgba([200, 0, 0, 255])).save(driver.path("arm.png")).unwrap();
    RgbaImage::from_pixel(20, 20, Rgba(BLUE)).save(driver.path("patch.png")).unwrap();
    let mesh = serde_json::json!({
        "type": "mesh", "texture": "arm", "vertices": [0, 0, 100, 0, 100, 50, 0, 50],
        "uvs": [0, 0, 1, 0, 1, 1, 0, 1], "triangles": [0, 1, 2, 0, 2, 3],
    });
    let project = serde_json::json!({
        "version": 2,
        "stage": { "width": 200, "height": 100, "fps": 24 },
        "texture": { "arm": { "file": "arm.png" }, "patch": { "file": "patch.png" } },
        "layers": [
            { "id": 1, "name": "patch", "image": "patch", "setup": { "x": 90, "y": 30 }, "hidden": true },
            { "id": 2, "name": "arm", "image": "bent", "setup": { "x": 30, "y": 20 }, "displays": { "bent": mesh } },
        ],
    });
    std::fs::write(driver.path("arm.json"), project.to_string()).unwrap();
    driver.drop_file("arm.json");
    driver.ctrl(Key::A);
    driver.reuse("Use as skin variant");
    let picture = render(&driver.reopened(), "patch");
    let found = [(91, 31), (108, 48), (88, 31), (111, 48)].map(|(x, y)| picture.get_pixel(x, y).0);
    assert_eq!(found, [BLUE, BLUE, [0; 4], [0; 4]]);
}

#[test]
fn a_shape_or_a_text_in_a_skin_stands_on_the_pivot_and_stays_editable() {
    let (text, _) = Fonts::bundled().outline("Hi", &TextStyle::default()).unwrap();
    for figure in [Figure::Ellipse(art::centred(dvec2(40.0, 20.0))), Figure::Text(text)] {
        let mut driver = Driver::with_box();
        let (mut document, art) = (driver.document().clone(), Art::filled(figure, BLUE));
        document.add_texture(Texture::from_art("badge", art.clone()).unwrap());
        driver.harness.state_mut().show_project(Editor::new(Project::from_document("test", &document).unwrap()));
        driver.settle();
        driver.click("Layer box");
        driver.reuse("New skin");
        driver.enter("New name", "marked");
        driver.ctrl(Key::L);
        driver.click("Image badge");
        driver.click("Show in current skin");
        let (name, points) = drawn(driver.reopened().document(), &["marked"], 0, 0).remove(0);
        assert_eq!((&*name, points[0]), ("badge", MIDDLE + art.bounds().unwrap().corner));
        assert_eq!(driver.editor().art_of(driver.layer("box")), Some(&art));
    }
}

#[test]
fn the_remembered_export_follows_a_renamed_skin_or_action_and_its_undo() {
    let mut driver = gecko();
    let mut editor = Editor::new(driver.editor().project().unwrap());
    let (mut settings, action) = (editor.export_settings(), editor.action().unwrap().name.clone());
    (settings.options.skins, settings.options.actions) = (vec!["beach".to_owned()], vec![action.clone()]);
    editor.remember_export(&settings);
    editor.set_skins(vec!["beach".to_owned()]);
    driver.harness.state_mut().show_project(editor);
    driver.settle();
    driver.enter("Action name", "rest");
    driver.reuse("Rename skin");
    driver.enter("New name", "holiday");
    let names = |editor: &Editor| {
        let options = editor.export_settings().options;
        [options.skins, options.actions].concat()
    };
    assert_eq!(names(&Editor::new(driver.reopened())), ["holiday", "rest"]);
    driver.ctrl(Key::Z);
    driver.ctrl(Key::Z);
    assert_eq!(names(driver.editor()), ["beach", &action]);

    driver.find_and_select(Modifiers::NONE, "root");
    driver.key(Key::F8);
    driver.ctrl(Key::F8);
    driver.enter("Action name", "inner");
    assert_eq!(names(driver.editor()), ["beach", &action], "a symbol's actions are not the export's");
}

pub fn render(project: &Project, skin: &str) -> RgbaImage {
    let mut player = Player::new(project);
    player.set_skins(&[skin]).unwrap();
    CpuRenderer::default().render(player.draw_list(), &project.view()).unwrap().into_rgba()
}
