//! Rectangles, ellipses and text, and the picture formats that can be dropped.

use eframe::egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::{DVec2, dvec2};
use image::RgbaImage;
use moorea::edit::library;
use moorea::edit::pose::Target;
use moorea::state::{Notice, Tool};
use moorea_engine::unstable::art::{Align, Art, Figure, Fonts, Frame};
use moorea_engine::unstable::{Document, Pose, Rig};
use moorea_engine::{CpuRenderer, DrawList, Renderer};

use crate::driver::{Driver, MIDDLE, assert_near};
use crate::shipping::assert_plays_everywhere;

/// The one Chinese font that `tests/run` installs.
const CHINESE_FONT: &str = "WenQuanYi Micro Hei";

fn picture(document: &Document) -> RgbaImage {
    let rig = Rig::new(document).unwrap();
    let (mut pose, mut list) = (Pose::new(&rig), DrawList::default());
    pose.set(&rig, None, 0.0);
    pose.draw(&rig, &mut list);
    CpuRenderer::default().render(&list, &document.stage.view()).unwrap().into_rgba()
}

impl Driver {
    /// The window labels Chinese in the system's fonts, which the harness does not have.
    fn with_chinese() -> Self {
        Self::with(Harness::builder().allow_missing_glyphs())
    }

    /// A new project, in a window tall enough for the whole inspector, at one point to a pixel.
    pub fn for_drawing() -> Self {
        Fonts::installed();
        let mut driver = Self::with_chinese();
        driver.click("New project");
        driver.harness.set_size([1280.0, 1400.0].into());
        driver.settle();
        driver.ctrl(Key::Num1);
        driver
    }

    /// With a rectangle from (100, 100) to (300, 200).
    fn with_rectangle() -> Self {
        let mut driver = Self::for_drawing();
        driver.key(Key::U);
        driver.drag_on_stage(dvec2(100.0, 100.0), dvec2(300.0, 200.0));
        driver
    }

    pub fn write(&mut self, at: DVec2, lines: &[&str]) {
        self.key(Key::Y);
        self.click_at(self.on_screen(at));
        for (index, line) in lines.iter().enumerate() {
            if index > 0 {
                self.key(Key::Enter);
            }
            self.type_letters(line);
        }
        self.key(Key::Escape);
    }

    fn type_letters(&mut self, letters: &str) {
        for letter in letters.chars() {
            self.harness.event(Event::Text(letter.into()));
            self.settle();
        }
    }

    fn art(&self, layer: &str) -> &Art {
        self.editor().art_of(self.layer(layer)).unwrap()
    }

    /// Where a layer's figure is on the stage, if it is not turned or scaled.
    fn frame(&self, layer: &str) -> (DVec2, DVec2) {
        let Frame { corner, size } = self.art(layer).figure.frame().unwrap();
        (self.values(layer).transform.position + corner, size)
    }

    fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        picture(self.document())[(x, y)].0
    }

    fn pick(&mut self, list: &str, choice: &str) {
        self.click(list);
        self.click(choice);
    }
}

#[test]
fn a_drag_draws_a_shape_as_one_step_and_esc_cancels_it() {
    let mut driver = Driver::with_rectangle();
    assert_eq!(driver.frame("rectangle"), (dvec2(100.0, 100.0), dvec2(200.0, 100.0)));
    assert_eq!([(99, 100), (100, 100), (299, 199), (300, 199)].map(|(x, y)| driver.pixel(x, y)[3]), [0, 255, 255, 0]);

    driver.key_with(Modifiers::SHIFT, Key::U);
    driver.harness.event(Event::ModifiersChanged(Modifiers::SHIFT));
    driver.drag_on_stage(dvec2(450.0, 350.0), dvec2(370.0, 320.0));
    driver.harness.event(Event::ModifiersChanged(Modifiers::NONE));
    assert_eq!(driver.frame("ellipse"), (dvec2(370.0, 270.0), dvec2(80.0, 80.0)));
    assert_eq!([driver.pixel(372, 272)[3], driver.pixel(410, 310)[3]], [0, 255]);

    let before = driver.document().clone();
    driver.press_at(driver.on_screen(dvec2(20.0, 20.0)));
    driver.move_to(driver.on_screen(dvec2(60.0, 60.0)));
    assert_ne!(*driver.document(), before);
    driver.key(Key::Escape);
    driver.release_at(driver.on_screen(dvec2(60.0, 60.0)));
    assert_eq!((driver.document(), driver.steps()), (&before, vec!["Draw rectangle", "Draw ellipse"]));
}

#[test]
fn a_handle_resizes_a_shape_and_its_pivot_stays_in_the_middle() {
    let mut driver = Driver::with_rectangle();
    driver.drag_on_stage(dvec2(100.0, 100.0), dvec2(60.0, 40.0));
    assert_eq!(driver.frame("rectangle"), (dvec2(60.0, 40.0), dvec2(240.0, 160.0)));
    assert_eq!(driver.values("rectangle").transform.position, dvec2(180.0, 120.0));
    driver.enter("Shape width", "100");
    assert_eq!(driver.frame("rectangle"), (dvec2(130.0, 40.0), dvec2(100.0, 160.0)));
    assert_eq!(driver.steps(), ["Draw rectangle", "Resize shape", "Resize shape"]);
}

#[test]
fn resizing_a_keyed_shape_leaves_its_motion_alone() {
    let mut driver = Driver::with_rectangle();
    driver.click("Animate");
    driver.enter("Position X", "250");
    let actions = driver.document().root().actions.clone();
    driver.drag_on_stage(dvec2(150.0, 150.0), dvec2(110.0, 170.0));
    assert_eq!(driver.frame("rectangle"), (dvec2(110.0, 100.0), dvec2(240.0, 100.0)));
    assert_eq!(driver.document().root().actions, actions);
}

#[test]
fn the_inspector_sets_corners_gradients_alpha_and_a_stroke() {
    let mut driver = Driver::with_rectangle();
    driver.enter("Corner radius", "30");
    driver.enter("Fill hex", "#ff0000");
    driver.enter("Fill opacity", "50");
    assert_eq!([driver.pixel(102, 102), driver.pixel(200, 150)], [[0; 4], [255, 0, 0, 128]]);

    driver.enter("Fill opacity", "100");
    driver.pick("Fill style", "Linear gradient");
    driver.enter("Fill angle", "0");
    driver.enter("Fill stop 2 hex", "0000ff");
    driver.click("Add fill stop");
    driver.enter("Fill stop 2 hex", "00ff00");
    let strongest = |driver: &Driver, x| (0..3).max_by_key(|&channel| driver.pixel(x, 150)[channel]).unwrap();
    assert_eq!([102, 200, 297].map(|x| strongest(&driver, x)), [0, 1, 2]);
    driver.pick("Fill style", "Radial gradient");
    assert_eq!([102, 150, 200, 297].map(|x| strongest(&driver, x)), [2, 1, 0, 2]);
    driver.click("Remove Fill stop 2");
    assert_eq!(driver.pixel(150, 150)[1], 0);

    driver.pick("Stroke style", "Colour");
    driver.enter("Stroke hex", "ffffff");
    driver.enter("Stroke width", "10");
    assert_eq!([94, 95, 104].map(|y| driver.pixel(200, y)), [[0; 4], [255; 4], [255; 4]]);
    assert_eq!(driver.frame("rectangle"), (dvec2(100.0, 100.0), dvec2(200.0, 100.0)));
    assert_eq!(picture(driver.reopened().document()), picture(driver.document()));
}

#[test]
fn editing_a_duplicate_leaves_the_original() {
    let mut driver = Driver::with_rectangle();
    let original = driver.art("rectangle").clone();
    driver.ctrl(Key::D);
    driver.enter("Fill hex", "00ff00");
    driver.enter("Shape height", "20");
    assert_eq!(*driver.art("rectangle"), original);
    assert_eq!((driver.pixel(200, 150), driver.document().textures.len()), ([0, 255, 0, 255], 2));
}

#[test]
fn a_copy_of_a_copy_counts_on() {
    let mut driver = Driver::with_rectangle();
    (0..3).for_each(|_| driver.ctrl(Key::D));
    let names: Vec<_> = driver.document().root().layers.iter().map(|layer| layer.name.as_str()).collect();
    assert_eq!(names, ["rectangle 4", "rectangle 3", "rectangle 2", "rectangle"]);
}

#[test]
fn eight_hex_digits_set_the_opacity_and_six_keep_it() {
    let mut driver = Driver::with_rectangle();
    for (typed, opacity) in [("#ff000080", 128), ("#00ff00", 128), ("#0000ffff", 255)] {
        driver.enter("Fill hex", typed);
        assert_eq!(driver.pixel(200, 150)[3], opacity, "{typed}");
    }
}

#[test]
fn a_shape_swapped_for_a_picture_lands_on_the_pivot() {
    let mut driver = Driver::with_rectangle();
    driver.drop_picture("box");
    let (mut document, shape) = (driver.document().clone(), driver.document().texture_named("rectangle").unwrap());
    library::swap(&mut document, driver.layer("box"), shape, Target::Setup);
    let pixels = picture(&document);
    assert_eq!([(374, 249), (375, 249), (374, 250)].map(|at| pixels[at][3]), [255, 0, 0]);
}

#[test]
fn typing_is_one_step_and_a_double_click_opens_the_text_again() {
    let mut driver = Driver::for_drawing();
    driver.write(MIDDLE, &["Hi", "<you>"]);
    assert_eq!((driver.steps(), &*driver.art("Hi <you>").text().unwrap().content), (vec!["Add text"], "Hi\n<you>"));
    driver.key(Key::V);
    let at = driver.on_screen(MIDDLE + dvec2(-30.0, 30.0));
    driver.move_to(at);
    (0..12).for_each(|_| driver.harness.step());
    [true, false, true, false].into_iter().for_each(|pressed| driver.button(PointerButton::Primary, at, pressed));
    driver.settle();
    driver.type_letters("Bye");
    driver.key(Key::Escape);
    assert_eq!((driver.steps(), driver.editor().view.tool), (vec!["Add text", "Edit text"], Tool::Move));
    let (corner, size) = driver.frame("Bye");
    assert_near(corner.x + size.x / 2.0, MIDDLE.x, 2.0);
}

#[test]
fn an_empty_text_is_refused() {
    let mut driver = Driver::for_drawing();
    driver.write(MIDDLE, &[" "]);
    assert!(driver.steps().is_empty());
    driver.write(MIDDLE, &["a"]);
    driver.harness.get_by_label("Text content").focus();
    driver.settle();
    driver.ctrl(Key::A);
    driver.key(Key::Backspace);
    assert!(driver.shows("A text cannot be empty"));
    assert_eq!((driver.steps(), &*driver.art("a").text().unwrap().content), (vec!["Add text"], "a"));
}

#[test]
fn the_inspector_sets_a_texts_font_size_spacing_and_alignment() {
    let mut driver = Driver::for_drawing();
    driver.write(MIDDLE, &["HH", "H"]);
    let (_, plain) = driver.frame("HH H");
    driver.enter("Letter spacing", "10");
    driver.enter("Line height", "220");
    assert!(driver.frame("HH H").1.abs_diff_eq(plain + dvec2(10.0, 40.0), 0.1));
    driver.click("Align text right");
    driver.enter("Text size", "20");
    let (corner, size) = driver.frame("HH H");
    assert_near(corner.x + size.x, MIDDLE.x, 3.0);
    driver.click("Bold");
    driver.click("Italic");
    driver.click("Font family");
    driver.enter("Search fonts", "文泉驿微米黑");
    let style = &driver.art("HH H").text().unwrap().style;
    assert_eq!((&*style.font, style.size, style.bold, style.italic), (CHINESE_FONT, 20.0, true, true));
    assert_eq!(style.align, Align::Right);
}

#[test]
fn without_its_font_a_text_has_the_same_pixels_and_editing_it_says_so() {
    let mut driver = Driver::for_drawing();
    driver.write(MIDDLE, &["你好"]);
    driver.click("Font family");
    driver.enter("Search fonts", CHINESE_FONT);
    let (pixels, outlines) = (picture(driver.document()), driver.art("你好").text().unwrap().outlines.clone());
    let text = driver.editor().project().unwrap().saved_text(&driver.path("moved.json"));
    assert!(text.contains(CHINESE_FONT));

    let mut driver = Driver::with_chinese();
    driver.harness.set_size([1280.0, 1400.0].into());
    std::fs::write(driver.path("moved.json"), text.replace(CHINESE_FONT, "Nowhere Hei")).unwrap();
    driver.drop_file("moved.json");
    assert_eq!(picture(driver.document()), pixels);
    driver.click_at(driver.on_screen(MIDDLE));
    assert!(driver.shows("“Nowhere Hei” is not installed"));
    driver.enter("Fill hex", "00ff00");
    assert_eq!(driver.art("你好").text().unwrap().outlines, outlines);
    driver.enter("Text size", "50");
    assert!(matches!(&driver.editor().notice, Some(Notice::Problem(text)) if text.contains("Inter stands in")));
}

#[test]
fn png_jpeg_webp_and_svg_can_be_dropped() {
    let mut driver = Driver::for_drawing();
    let green = image::RgbImage::from_pixel(40, 30, image::Rgb([0, 200, 0]));
    ["a.png", "b.jpg", "c.webp"].iter().for_each(|name| green.save(driver.path(name)).unwrap());
    let parts = r##"<rect width="40" height="30" fill="#00c800"/><text y="9">.</text><image href="a.png"/>"##;
    let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30">{parts}</svg>"#);
    std::fs::write(driver.path("d.svg"), svg).unwrap();
    driver.drop_files(&["a.png", "b.jpg", "c.webp", "d.svg"]);
    let project = driver.reopened();
    assert_eq!(project.document().textures.len(), 4);
    for texture in project.document().textures.values() {
        assert_eq!(texture.size(), dvec2(40.0, 30.0));
        assert_near(texture.picture().pixels().unwrap()[(20, 15)][1].into(), 200.0, 2.0);
    }
    assert!(driver.editor().problems().iter().any(|problem| problem.text.contains("links to \"a.png\"")));
}

#[test]
fn shapes_and_text_are_saved_and_play_everywhere() {
    let mut driver = Driver::with_rectangle();
    driver.enter("Corner radius", "24");
    driver.pick("Fill style", "Linear gradient");
    driver.pick("Stroke style", "Colour");
    driver.enter("Rotation", "15");
    driver.key_with(Modifiers::SHIFT, Key::U);
    for layers_after_click in [1, 2] {
        driver.click_at(driver.on_screen(dvec2(440.0, 120.0)));
        assert_eq!(driver.document().root().layers.len(), layers_after_click);
    }
    driver.write(dvec2(275.0, 300.0), &["Go 你好"]);
    driver.pick("Outline style", "Colour");
    let project = driver.reopened();
    let saved: Vec<_> = project.document().textures.values().map(|texture| texture.art().unwrap()).collect();
    assert_eq!(saved, ["rectangle", "ellipse", "Go 你好"].map(|layer| driver.art(layer)));
    assert!(matches!(saved[1].figure, Figure::Ellipse(_)));
    assert_plays_everywhere(project.document(), &[0], |_| ());
}

#[test]
fn a_shapes_opacity_is_in_sight_without_scrolling() {
    let mut driver = Driver::new();
    driver.click("New project");
    driver.key(Key::U);
    driver.drag_on_stage(glam::dvec2(100.0, 100.0), glam::dvec2(300.0, 200.0));
    assert!(driver.shows("Shape width"));
    let field = driver.harness.get_all_by_label("Opacity").last().unwrap().rect();
    assert!(field.bottom() < driver.center_of("Timeline").y - 20.0, "{field:?}");
}
