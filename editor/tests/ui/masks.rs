//! Masks: making and releasing them, how they show, and working round them.

use ag_psd::psd::Layer;
use eframe::egui::{Key, Modifiers};
use glam::{DVec2, dvec2};
use moorea_engine::{CpuRenderer, DrawList, Renderer};

use crate::driver::{Driver, MIDDLE, RED};
use crate::psd;
use crate::shipping::assert_plays_everywhere;

/// On the box and outside the ellipse.
const CORNER: DVec2 = dvec2(360.0, 270.0);
/// Inside the ellipse and off the box.
const OVERHANG: DVec2 = dvec2(140.0, 200.0);

fn alphas<const N: usize>(driver: &Driver, list: &DrawList, points: [DVec2; N]) -> [u8; N] {
    let picture = CpuRenderer::default().render(list, &driver.document().stage.view()).unwrap().into_rgba();
    points.map(|point| picture[(point.x as u32, point.y as u32)][3])
}

impl Driver {
    /// A selected `ellipse` from (100, 150) to (320, 250), in front of `box`.
    fn with_ellipse() -> Self {
        let mut driver = Self::with_box();
        driver.harness.set_size([1280.0, 1400.0].into());
        driver.settle();
        driver.ctrl(Key::Num1);
        driver.key_with(Modifiers::SHIFT, Key::U);
        driver.drag_on_stage(dvec2(100.0, 150.0), dvec2(320.0, 250.0));
        driver.key(Key::V);
        driver
    }

    fn with_mask() -> Self {
        let mut driver = Self::with_ellipse();
        driver.toggle_mask();
        driver
    }

    fn toggle_mask(&mut self) {
        self.key_with(Modifiers::COMMAND | Modifiers::ALT, Key::M);
    }

    fn toggle_clip(&mut self) {
        self.key_with(Modifiers::COMMAND | Modifiers::ALT, Key::G);
    }

    fn select_only(&mut self, names: &[&str]) {
        self.key(Key::Escape);
        names.iter().for_each(|name| self.click_with(Modifiers::COMMAND, &format!("Layer {name}")));
    }

    /// Each masked layer with its mask, from the front.
    fn masks(&self) -> Vec<(&str, &str)> {
        let root = self.document().root();
        root.layers.iter().filter_map(|layer| Some((&*layer.name, &*root.layer(layer.mask?)?.name))).collect()
    }

    /// Whether the stage is painted in the middle, at `CORNER` and at `OVERHANG`.
    fn painted(&self) -> [bool; 3] {
        let scene = self.editor().posed_scene().unwrap();
        alphas(self, scene.draw_list(), [MIDDLE, CORNER, OVERHANG]).map(|alpha| alpha > 0)
    }
}

#[test]
fn one_command_makes_a_mask_and_releases_it_and_the_rows_say_so() {
    let mut driver = Driver::with_mask();
    assert_eq!((driver.masks(), driver.painted()), (vec![("box", "ellipse")], [true, false, false]));
    assert!(driver.shows("Layer box: Masked by “ellipse”") && driver.shows("Layer ellipse: Masks “box”"));
    assert_eq!(psd::picture(&driver.reopened())[(275, 200)].0, RED);
    driver.toggle_mask();
    assert_eq!((driver.masks(), driver.painted()), (vec![], [true; 3]));
    assert!(!driver.shows("Masked by “"));
    assert_eq!(driver.steps()[2..], ["Make mask", "Release mask"]);
}

#[test]
fn the_frontmost_masks_a_groups_pictures_and_each_is_released_by_itself() {
    let mut driver = Driver::with_ellipse();
    driver.select_only(&["box"]);
    driver.ctrl(Key::D);
    driver.click_with(Modifiers::COMMAND, "Layer box");
    driver.ctrl(Key::G);
    driver.select_only(&["ellipse", "group"]);
    driver.click("Make or release mask");
    let copy = driver.document().root().layers[2].name.clone();
    assert_eq!(driver.masks(), [(&*copy, "ellipse"), ("box", "ellipse")]);
    driver.select_only(&["box"]);
    driver.toggle_mask();
    assert_eq!(driver.masks(), [(&*copy, "ellipse")]);
}

#[test]
fn a_shine_is_clipped_to_a_title_that_stays_visible() {
    let mut driver = Driver::with_ellipse();
    driver.toggle_clip();
    assert_eq!((driver.masks(), driver.painted()), (vec![("ellipse", "box")], [true, true, false]));
    driver.drop_picture("glint");
    driver.toggle_clip();
    assert_eq!(driver.masks(), [("glint", "box"), ("ellipse", "box")]);
    driver.toggle_clip();
    driver.key(Key::Delete);
    driver.select_only(&["box"]);
    driver.click("Visible mask");
    assert_eq!(driver.painted(), [true, false, false]);

    driver.select_only(&["ellipse"]);
    driver.click("Layer mask");
    driver.click("No mask");
    assert_eq!(driver.painted(), [true; 3]);
    driver.click("Layer mask");
    driver.click("box");
    assert_eq!((driver.masks(), driver.painted()), (vec![("ellipse", "box")], [true, true, false]));
}

#[test]
fn a_mask_that_would_mask_itself_or_is_no_picture_is_refused_with_the_reason() {
    let mut driver = Driver::with_mask();
    let before = driver.document().clone();
    driver.click("Layer mask");
    driver.click("box");
    assert_eq!((driver.refusal(), driver.document()), ("“box” would mask itself, since “ellipse” masks it", &before));

    driver.toggle_mask();
    driver.key(Key::F8);
    driver.toggle_mask();
    let reason = "“ellipse” places a symbol, and only an image, a shape, a text or a mesh can be a mask";
    assert_eq!(driver.refusal(), reason);
    driver.select_only(&["box"]);
    driver.toggle_mask();
    assert_eq!((driver.refusal(), driver.masks()), ("There is nothing behind “box” to mask", vec![]));
}

#[test]
fn a_click_takes_what_is_seen_and_an_unseen_mask_can_still_be_moved_and_resized() {
    let mut driver = Driver::with_mask();
    let picked = |driver: &mut Driver, point| {
        driver.key(Key::Escape);
        driver.click_at(driver.on_screen(point));
        driver.editor().selection.primary()
    };
    assert_eq!(picked(&mut driver, CORNER), None);
    assert_eq!(picked(&mut driver, OVERHANG), Some(driver.layer("ellipse")));
    assert_eq!(picked(&mut driver, dvec2(240.0, 220.0)), Some(driver.layer("box")));
    driver.click_at(driver.on_screen(dvec2(210.0, 249.0)));
    assert_eq!(driver.editor().selection.layers(), [driver.layer("ellipse")]);

    driver.key_with(Modifiers::SHIFT, Key::U);
    driver.drag_on_stage(dvec2(320.0, 250.0), dvec2(500.0, 330.0));
    assert_eq!((driver.steps().last(), driver.painted()), (Some(&"Resize shape"), [true, true, false]));
    driver.ctrl(Key::Z);
    driver.key(Key::V);
    driver.drag_on_stage(dvec2(240.0, 220.0), dvec2(380.0, 290.0));
    assert_eq!((driver.values("box").transform.position, driver.painted()), (MIDDLE, [false, true, false]));
}

#[test]
fn a_solo_keeps_its_mask_and_a_mask_alone_shows_itself() {
    let mut driver = Driver::with_mask();
    driver.key_with(Modifiers::SHIFT, Key::I);
    assert_eq!(driver.painted(), [true, false, true]);
    driver.click("Visible mask");
    driver.select_only(&["box"]);
    driver.key_with(Modifiers::SHIFT, Key::I);
    assert_eq!(driver.painted(), [true, false, false]);
}

#[test]
fn duplicating_deleting_and_making_a_symbol_keep_masks_sound() {
    let mut driver = Driver::with_mask();
    driver.key(Key::F8);
    assert!(driver.refusal().starts_with("A mask ties “ellipse” to “box”"), "{}", driver.refusal());
    driver.select_only(&["box", "ellipse"]);
    driver.ctrl(Key::D);
    let copies: Vec<_> = driver.document().root().layers.iter().map(|layer| &*layer.name).collect();
    assert_eq!(driver.masks(), [(copies[1], copies[0]), ("box", "ellipse")]);
    driver.key(Key::F8);
    assert_eq!((driver.masks().len(), driver.painted()), (1, [true, false, false]));

    let seen = driver.editor().scene().unwrap().bounds(driver.editor().selection.layers()[0]).unwrap();
    assert!(
        seen.min.abs_diff_eq(dvec2(175.0, 150.0), 2.0) && seen.max.abs_diff_eq(dvec2(320.0, 250.0), 2.0),
        "{seen:?}"
    );

    driver.enter("Position X", "100");
    driver.ctrl(Key::F8);
    let around = driver.editor().surroundings().unwrap();
    let inside = [MIDDLE, CORNER, OVERHANG].map(|point| around.scene_from_symbol.inverse().transform_point2(point));
    assert_eq!(alphas(&driver, &around.picture, inside), [71, 0, 0]);
    driver.key_with(Modifiers::SHIFT, Key::F8);
    driver.key(Key::Delete);
    driver.select_only(&["ellipse"]);
    driver.key(Key::Delete);
    assert_eq!((driver.masks(), driver.painted()), (vec![], [true, true, false]));
}

#[test]
fn importing_again_follows_the_files_clipping_and_keeps_a_release() {
    let file = |clipping: bool, base: &str| {
        let shade = Layer { clipping: Some(clipping), ..psd::filled("shade", [0, 0, 100, 40], psd::BLUE) };
        let bases = ["face", "body"].into_iter().skip_while(|name| *name != base);
        psd::canvas(
            [shade].into_iter().chain(bases.map(|name| psd::filled(name, [20, 20, 40, 40], psd::RED))).collect(),
        )
    };
    let mut driver = Driver::new();
    driver.click("New project");
    for (clipping, base) in [(true, "body"), (false, "body"), (true, "body"), (true, "face")] {
        driver.drop_psd(&file(clipping, base));
        assert_eq!(driver.masks(), Vec::from_iter(clipping.then_some(("shade", base))));
    }
    let picture = psd::picture(&driver.reopened());
    assert_eq!([(10, 30), (30, 30), (30, 50)].map(|at| picture[at].0), [psd::CLEAR, psd::BLUE, psd::RED]);
    driver.select_only(&["shade"]);
    driver.toggle_clip();
    driver.drop_psd(&file(true, "face"));
    assert_eq!(driver.masks(), []);
}

#[test]
fn a_soft_edged_mask_that_moves_plays_everywhere() {
    let mut driver = Driver::with_mask();
    driver.click("Fill style");
    driver.click("Radial gradient");
    driver.enter("Fill stop 2 opacity", "0");
    driver.click("Animate");
    driver.key(Key::K);
    (0..6).for_each(|_| driver.key(Key::Period));
    driver.enter("Position X", "330");
    let project = driver.reopened();
    let picture = psd::picture(&project);
    let [near, far] = [215, 290].map(|x| picture[(x, 200)][3]);
    assert!(near > 200 && (20..128).contains(&far), "{near}, {far}");
    assert_plays_everywhere(project.document(), &[0, 3], |_| ());
}
