//! Opening Photoshop files, importing them, and importing them again.

use std::sync::Arc;

use ag_psd::psd::{BlendMode, Layer, Psd};
use eframe::egui::{Key, Modifiers};
use glam::DVec2;
use image::RgbaImage;
use moorea::edit::pose::Target;
use moorea::edit::rig::bones::{self, NewBone};
use moorea::edit::{actions, layers, library, pose, reparent, tree};
use moorea::state::{Editor, PosedMesh};
use moorea_engine::Project;
use moorea_engine::unstable::{Channel, Display, DisplayKind, Document, LayerId, Mesh, Shown};

use crate::driver::Driver;
use crate::psd::*;
use crate::shipping::assert_plays_everywhere;
use crate::skins::render;

/// Shows where on the canvas each pixel was painted.
fn ramp(x: i32, y: i32) -> [u8; 4] {
    [x as u8 * 2, y as u8 * 3, 90, 255]
}

fn arm(rect: [i32; 4]) -> Layer {
    with_id(2, painted("arm", rect, ramp))
}

fn body() -> Layer {
    with_id(3, filled("body", [10, 40, 30, 30], BLUE))
}

fn figure(layers: Vec<Layer>) -> Psd {
    canvas(vec![with_id(1, group("figure", layers))])
}

const ARM: [i32; 4] = [40, 20, 30, 10];

impl Driver {
    fn write_psd(&self, psd: &Psd) {
        std::fs::write(self.path("art.psd"), bytes(psd)).unwrap();
    }

    pub fn drop_psd(&mut self, psd: &Psd) {
        self.write_psd(psd);
        self.drop_file("art.psd");
    }

    fn reimport(&mut self, psd: &Psd) {
        self.write_psd(psd);
        self.key_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::R);
    }

    /// Changes the project, saves it and opens it again, as another day's work would.
    fn rig(&mut self, change: impl FnOnce(&mut Document)) {
        let mut document = self.document().clone();
        change(&mut document);
        Project::from_document("rig", &document).unwrap().save(self.path("work/rig.json")).unwrap();
        self.harness.state_mut().show_project(Editor::blank().unwrap());
        self.drop_file("work/rig.json");
    }

    fn setup_picture(&self) -> RgbaImage {
        let mut document = self.document().clone();
        document.root_mut().actions.clear();
        picture(&Project::from_document("", &document).unwrap())
    }

    fn layer_names(&self) -> Vec<&str> {
        self.document().root().layers.iter().map(|layer| &*layer.name).collect()
    }
}

fn opened() -> Driver {
    let mut driver = Driver::new();
    driver.drop_psd(&figure(vec![arm(ARM), body()]));
    driver
}

fn flattened(psd: &Psd) -> RgbaImage {
    picture(&Project::from_files("art.psd", &[("art.psd", &bytes(psd))]).unwrap())
}

/// Makes the arm a mesh of its four corners. With `shared`, the body's image may take the same mesh.
fn make_mesh(document: &mut Document, layer: LayerId, shared: bool) {
    let uvs = vec![DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
    let vertices = uvs.iter().map(|uv| *uv * DVec2::new(30.0, 10.0)).collect();
    let mesh = Arc::new(Mesh { vertices, uvs, triangles: vec![[0, 1, 2], [0, 2, 3]], ..Mesh::default() });
    let [own, other] = ["arm", "body"].map(|name| document.texture_named(name).unwrap());
    let (source, twin) = (document.new_id(), document.new_id());
    layers::change(document, layer, |layer| {
        layer.displays.push(Display::new(source, "mesh", DisplayKind::Mesh { texture: own, mesh }));
        let kind = DisplayKind::SharedMesh { texture: other, source, deform: true };
        layer.displays.extend(shared.then(|| Display::new(twin, "twin", kind)));
        layer.setup.image = Some(Shown::Display(source));
    });
}

#[test]
fn a_file_dropped_on_the_start_screen_opens_and_has_no_file_to_save_over() {
    let driver = opened();
    assert_eq!((driver.title(), driver.editor().path()), ("art – Moorea", None));
    assert_eq!(driver.layer_names(), ["figure", "arm", "body"]);
    assert_eq!(driver.values("arm").origin, DVec2::new(15.0, 5.0));
    assert_eq!(driver.setup_picture()[(40, 20)].0, ramp(40, 20));
}

#[test]
fn the_menu_imports_into_the_middle_of_a_project_in_one_step_and_shows_warnings() {
    let mut driver = Driver::with_box();
    let before = driver.document().clone();
    driver.write_psd(&figure(vec![Layer { blend_mode: Some(BlendMode::Overlay), ..arm(ARM) }, body()]));
    driver.click("File");
    driver.click("Import PSD…");
    driver.choose("art.psd");
    assert!(driver.shows("layer \"figure/arm\" has a blend mode (Overlay)"));
    driver.click("OK");
    assert_eq!(driver.layer_names(), ["figure", "arm", "body", "box"]);
    assert_eq!(driver.editor().selection.layers(), [driver.layer("figure")]);
    assert_eq!(driver.setup_picture()[(225 + 40, 160 + 20)].0, ramp(40, 20));
    assert_eq!(driver.steps(), ["Import images", "Import PSD"]);
    driver.ctrl(Key::Z);
    assert_eq!(*driver.document(), before);
}

#[test]
fn importing_again_repaints_a_renamed_rigged_layer_and_keeps_its_pivot_and_keys() {
    let mut driver = opened();
    let layer = driver.layer("arm");
    driver.rig(|document| {
        let (bone, action) = (tree::add_empty(document, "bone"), actions::add_blank(document));
        reparent::set_parent(document, &[layer], Some(bone), Target::Setup).unwrap();
        pose::set_numbers(document, layer, Target::Key { action, frame: 6 }, &[(Channel::Rotation, 40.0)]);
        layers::change(document, layer, |layer| layer.name = "limb".to_owned());
        library::rename(document, document.texture_named("arm").unwrap(), "picture");
    });
    let before = driver.document().clone();
    let mut longer = arm([33, 16, 50, 20]);
    longer.additional_info.name = Some("left arm".to_owned());
    let shade = Layer { blend_mode: Some(BlendMode::Multiply), ..filled("shade", [12, 50, 20, 10], GREEN) };
    let second = figure(vec![longer, shade, body()]);
    driver.reimport(&second);

    assert!(driver.shows("art.psd: 1 updated (left arm), 1 added (shade)"));
    assert_eq!(driver.layer_names(), ["bone", "figure", "limb", "shade", "body"]);
    assert_eq!(driver.document().root().layer(layer), before.root().layer(layer));
    assert_eq!(driver.document().root().actions, before.root().actions);
    assert!(driver.setup_picture() == flattened(&second));
    assert_plays_everywhere(driver.reopened().document(), &[0, 6], |_| ());

    driver.drop_psd(&second);
    assert!(driver.shows("art.psd: nothing has changed"));
    assert_eq!(driver.steps(), ["Reimport PSD"]);
    driver.ctrl(Key::Z);
    assert_eq!(*driver.document(), before);
}

#[test]
fn layers_without_ids_are_known_by_their_paths_and_those_that_are_gone_stay() {
    let side = |name, left, colour| group(name, vec![filled("hand", [left, 10, 10, 10], colour)]);
    let mut driver = Driver::new();
    driver.drop_psd(&canvas(vec![side("left", 10, RED), side("right", 50, RED)]));
    driver.drop_psd(&canvas(vec![side("right", 52, GREEN)]));
    assert!(driver.shows("“left/hand” is gone from art.psd"));
    let picture = driver.setup_picture();
    assert_eq!([10, 50, 52].map(|x| picture[(x, 10)].0), [RED, CLEAR, GREEN]);
}

#[test]
fn a_mesh_keeps_its_look_when_its_layer_grows_shrinks_or_moves() {
    for shared in [false, true] {
        let mut driver = opened();
        let layer = driver.layer("arm");
        driver.rig(|document| make_mesh(document, layer, shared));
        let before = driver.setup_picture();
        driver.reimport(&figure(vec![arm([31, 14, 50, 20]), body()]));
        assert!(driver.shows(if shared { "“arm” has outgrown a mesh" } else { "“arm” has grown" }));
        driver.click("OK");
        assert!(driver.setup_picture() == before);

        let small = |left: i32| with_id(2, painted("arm", [left, 22, 10, 5], |x, y| ramp(x - left, y)));
        for left in [45, 80] {
            let next = figure(vec![small(left), body()]);
            driver.reimport(&next);
            assert!(driver.setup_picture() == flattened(&next), "at {left}, shared {shared}");
        }
    }
}

#[test]
fn a_new_layer_follows_a_figure_that_was_moved_and_a_wider_canvas_moves_nothing() {
    let mut driver = opened();
    let group = driver.layer("figure");
    driver.rig(|document| layers::change(document, group, |group| group.setup.transform.position.x += 20.0));
    let shifted = with_id(2, painted("arm", [47, 20, 30, 10], |x, y| ramp(x - 7, y)));
    let layers = vec![filled("hat", [17, 0, 5, 5], RED), shifted, with_id(3, filled("body", [17, 40, 30, 30], BLUE))];
    driver.reimport(&Psd { width: 107.0, ..figure(layers) });
    assert!(driver.shows("art.psd: 1 added (hat)"));
    let picture = driver.setup_picture();
    assert_eq!([(29, 0), (30, 0), (60, 20)].map(|point| picture[point].0), [CLEAR, RED, ramp(40, 20)]);
}

#[test]
fn a_moved_file_is_asked_for_and_a_damaged_one_changes_nothing() {
    let mut driver = opened();
    std::fs::remove_file(driver.path("art.psd")).unwrap();
    std::fs::write(driver.path("final.psd"), bytes(&figure(vec![arm([0, 0, 9, 9]), body()]))).unwrap();
    driver.click("File");
    driver.click("Reimport PSD");
    driver.click("OK");
    driver.choose("final.psd");
    assert!(driver.shows("final.psd: 1 updated (arm)"));

    let before = driver.document().clone();
    std::fs::write(driver.path("final.psd"), b"8BPS\0\x01").unwrap();
    driver.drop_file("final.psd");
    assert!(driver.shows("the Photoshop file is damaged"));
    assert_eq!(*driver.document(), before);
}

#[test]
fn swapping_to_a_layer_painted_over_this_one_puts_it_where_it_was_painted() {
    let closed = filled("closed", [36, 26, 40, 2], RED);
    let mut driver = Driver::new();
    driver.drop_psd(&canvas(vec![Layer { hidden: Some(true), ..closed.clone() }, arm(ARM)]));
    let (layer, before) = (driver.layer("arm"), driver.setup_picture());
    for (name, expected) in [("closed", flattened(&canvas(vec![closed]))), ("arm", before)] {
        driver.rig(|document| library::swap(document, layer, document.texture_named(name).unwrap(), Target::Setup));
        assert!(driver.setup_picture() == expected, "{name}");
    }
}

#[test]
fn a_figure_that_is_a_symbol_gets_its_new_layers_in_their_group() {
    let hat = || figure(vec![filled("hat", [17, 0, 5, 5], RED), arm([33, 16, 50, 20]), body()]);
    let mut made = opened();
    made.click("Layer figure");
    made.key(Key::F8);
    let mut imported = Driver::new();
    imported.click("New project");
    imported.write_psd(&figure(vec![arm(ARM), body()]));
    imported.import_symbol("art.psd");
    for (mut driver, instance) in [(made, "figure"), (imported, "art")] {
        driver.rig(|document| {
            let instance = document.root().layers[0].id;
            layers::change(document, instance, |layer| layer.setup.transform.position = layer.setup.origin);
            [document.stage.width, document.stage.height] = [100, 80];
        });
        driver.reimport(&hat());
        assert_eq!(driver.layer_names(), [instance]);
        assert!(driver.setup_picture() == flattened(&hat()), "{instance}");
        driver.click(&format!("Layer {instance}"));
        driver.ctrl(Key::F8);
        assert_eq!(driver.layer_names(), ["figure", "hat", "arm", "body"]);
        assert_eq!(driver.document().root().layers[1].parent, Some(driver.layer("figure")));
    }
}

#[test]
fn importing_again_from_inside_another_symbol_keeps_the_scenes_groups() {
    let mut driver = opened();
    driver.drop_picture("box");
    driver.key(Key::F8);
    driver.ctrl(Key::F8);
    driver.reimport(&figure(vec![filled("hat", [17, 0, 5, 5], RED), arm(ARM), body()]));
    assert_eq!(driver.layer_names(), ["box"]);
    driver.key_with(Modifiers::SHIFT, Key::F8);
    assert_eq!(driver.layer_names(), ["box", "figure", "hat", "arm", "body"]);
}

/// The arm is traced and bound to two bones, and the second is bent at frame 6.
fn with_bound_arm(layers: Vec<Layer>) -> Driver {
    let mut driver = Driver::new();
    driver.drop_psd(&figure(layers));
    driver.rig(|document| {
        let [shoulder, elbow, wrist] = [41.0, 55.0, 69.0].map(|x| DVec2::new(x, 25.0));
        let upper = bones::add(document, NewBone { parent: None, joint: shoulder, tip: elbow, picture: None }).ok();
        let lower = bones::add(document, NewBone { parent: upper, joint: elbow, tip: wrist, picture: None }).unwrap();
        let bent = Target::Key { action: actions::add_blank(document), frame: 6 };
        pose::set_numbers(document, lower, bent, &[(Channel::Rotation, 50.0)]);
    });
    driver.click("Layer arm");
    driver.key_with(Modifiers::SHIFT, Key::J);
    driver
}

#[test]
fn a_traced_and_weighted_mesh_takes_new_paint_and_bends_as_before() {
    let mut driver = with_bound_arm(vec![arm(ARM), body()]);
    driver.enter("Frame", "6");
    let posed = |driver: &Driver| PosedMesh::of(&driver.editor().scene().unwrap(), driver.layer("arm")).unwrap();
    let before = posed(&driver);
    assert_eq!(before.bones().len(), 2);
    let recoloured = |x, y| ramp(y, x);
    driver.reimport(&figure(vec![with_id(2, painted("arm", [36, 17, 40, 16], recoloured)), body()]));
    driver.click("OK");
    assert_eq!((posed(&driver).points, &posed(&driver).mesh.skinning), (before.points, &before.mesh.skinning));
    let picture = driver.setup_picture();
    assert!([(42, 22), (55, 25), (67, 27)].iter().all(|&(x, y)| picture[(x, y)].0 == recoloured(x as i32, y as i32)));
}

#[test]
fn a_variant_that_was_redrawn_to_fit_a_mesh_follows_its_layer() {
    let sleeve = |left, colour| with_id(4, Layer { hidden: Some(true), ..filled("sleeve", [left, 22, 12, 6], colour) });
    let mut driver = with_bound_arm(vec![sleeve(44, RED), arm(ARM)]);
    driver.click_with(Modifiers::COMMAND, "Layer sleeve");
    driver.reuse("Use as skin variant");
    driver.rig(|_| ());
    let dressed = |driver: &Driver, columns: [u32; 3]| {
        let picture = render(&driver.reopened(), "sleeve");
        columns.map(|x| picture[(x, 25)].0)
    };
    assert_eq!(dressed(&driver, [43, 45, 57]), [CLEAR, RED, CLEAR]);
    driver.reimport(&figure(vec![sleeve(44, RED), arm(ARM)]));
    assert!(driver.shows("art.psd: nothing has changed") && driver.steps().is_empty());
    driver.reimport(&figure(vec![sleeve(50, GREEN), arm(ARM)]));
    assert!(driver.shows("art.psd: 1 updated (sleeve)"));
    assert_eq!(dressed(&driver, [49, 51, 61]), [CLEAR, GREEN, GREEN]);

    let moved = with_id(2, painted("arm", [47, 20, 30, 10], |x, y| ramp(x - 7, y)));
    driver.reimport(&figure(vec![sleeve(57, GREEN), moved]));
    assert_eq!(dressed(&driver, [56, 58, 68]), [CLEAR, GREEN, GREEN]);
}
