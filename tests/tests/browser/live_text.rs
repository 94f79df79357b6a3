//! `setText`, held to what the editor draws for the same words.

use glam::dvec2;
use image::RgbaImage;
use moorea_engine::unstable::art::{Align, Art, BUNDLED_FONT, Course, Figure, Fonts, Gradient, Paint, TextStyle};
use moorea_engine::unstable::{Document, Layer, Shown, Texture};
use moorea_exporters::Target;
use moorea_exporters::unstable::{Browser, Difference};
use serde_json::json;

use crate::campaign::{banner, document_of, mouse, tick, with_pages};
use crate::harness::*;

const LAYERS: [&str; 5] = ["plain", "lines", "round", "hollow", "stencil"];
const LOAD_FONT: &str = "document.fonts.add(new FontFace('Inter', 'url(inter.otf)', { weight: 500 }));
    document.fonts.onloadingdone = () => (window.hasFont = true)";
/// How far a pixel may be from all that lie within a pixel of it in the other picture.
const LEVELS: u8 = 32;

fn art(name: &str, content: &str) -> Art {
    let stops = vec![(0.0, [255, 240, 0, 255]), (1.0, [0, 40, 255, 255])];
    let gradient = |course| Some(Paint::Gradient(Gradient { course, stops: stops.clone(), extra: Default::default() }));
    let (black, mut style) = (Some(Paint::Solid([0, 0, 0, 255])), TextStyle::default());
    let (fill, stroke) = match name {
        "lines" => {
            (style.align, style.letter_spacing, style.line_height, style.size) = (Align::Left, 4.0, 1.5, 30.0);
            (gradient(Course::Linear { degrees: 60.0 }), black)
        }
        "round" => {
            (style.align, style.letter_spacing) = (Align::Right, 5.0);
            (gradient(Course::Radial { center: dvec2(0.3, 0.5), radius: 0.6 }), None)
        }
        "hollow" => (Some(Paint::Solid([255, 0, 0, 90])), black),
        _ => (Some(Paint::Solid([255; 4])), None),
    };
    let content = if name == "lines" { format!("{content}\nAV") } else { content.to_owned() };
    let text = Fonts::bundled().outline(&content, &style).unwrap().0;
    Art { fill, stroke, stroke_width: 3.0, ..Art::filled(Figure::Text(text), [0; 4]) }
}

/// Live layers in several styles: one is tinted and turned, one is masked, and one is a mask.
pub fn lettered(content: Option<&str>) -> Document {
    let plate = json!({"art": {"type": "rectangle", "x": 0, "y": 0, "w": 200, "h": 60, "fill": "#20ff40"}});
    let mut document = document_of(&json!({
        "version": 2,
        "stage": {"width": 420, "height": 240, "fps": 10},
        "texture": {"plate": plate},
        "actions": {"main": {"length": 10}},
        "layers": [
            {"id": 1, "name": "window", "image": "plate", "setup": {"x": 290, "y": 10}},
            {"id": 2, "name": "plate", "image": "plate", "setup": {"x": 110, "y": 175}},
        ],
    }));
    let places = [(100.0, 40.0), (20.0, 100.0), (400.0, 40.0), (310.0, 120.0), (210.0, 205.0)];
    for (name, place) in LAYERS.into_iter().zip(places) {
        let texture = document.add_texture(Texture::from_art(name, art(name, content.unwrap_or("Sale 50"))).unwrap());
        let mut layer = Layer::new(document.new_id(), name);
        (layer.live, layer.setup.image, layer.setup.transform.position) =
            (true, Some(Shown::Texture(texture)), place.into());
        let [window, plate] = [0, 1].map(|index| document.root().layers[index].id);
        match name {
            "plain" => (layer.setup.tint, layer.setup.transform.rotation) = ([1.0, 0.2, 0.9], 8.0),
            "round" => layer.mask = Some(window),
            "stencil" => document.root_mut().layer_mut(plate).unwrap().mask = Some(layer.id),
            _ => {}
        }
        document.root_mut().layers.push(layer.into());
    }
    document
}

/// How many pixels of one picture are unlike everything within a pixel of their place in the other.
fn strays(picture: &RgbaImage, other: &RgbaImage) -> usize {
    let is_stray = |(x, y, pixel): &(u32, u32, &image::Rgba<u8>)| {
        let around =
            || (0..9).filter_map(|i| other.get_pixel_checked((x + i % 3).wrapping_sub(1), (y + i / 3).wrapping_sub(1)));
        (0..3).any(|c| {
            around().all(|near| near[c] > pixel[c].saturating_add(LEVELS))
                || around().all(|near| near[c].saturating_add(LEVELS) < pixel[c])
        })
    };
    picture.enumerate_pixels().filter(is_stray).count()
}

#[track_caller]
fn assert_within_a_pixel(browser: &mut Browser, label: &str, content: Option<&str>) {
    let (expected, actual) =
        (engine_picture(&lettered(content), "main", 0.0, &[]), browser.screenshot_stage().unwrap());
    let (difference, strays) =
        (Difference::between(&expected, &actual, GREY), strays(&expected, &actual) + strays(&actual, &expected));
    println!("{label}: {strays} of {} pixels stray; {difference}", difference.painted_pixels);
    assert!(strays * 1000 < difference.painted_pixels, "{}", describe_miss(label, &expected, &actual, &difference));
}

/// `text` is a script, in which `name` is the layer's.
fn set_all(text: &str) -> String {
    format!("for (const name of {}) demo.player.setText(name, {text}); {}", json!(LAYERS), tick(0.0))
}

fn check_page(browser: &mut Browser, page: &str, label: &str) {
    let words = |content: &str| set_all(&format!("'{content}' + (name === 'lines' ? '\\nAV' : '')"));
    browser.open_frame(page, "main", 0.0).unwrap();
    let baked = browser.screenshot_stage().unwrap();
    // The font comes after the first drawing.
    browser.evaluate(&format!("{LOAD_FONT}; {}", words("Sale 50"))).unwrap();
    browser.wait_for("window.hasFont").unwrap();
    browser.evaluate(&tick(0.0)).unwrap();
    assert_within_a_pixel(browser, &format!("{label} same"), None);
    browser.evaluate(&words("$1,299 q")).unwrap();
    assert_within_a_pixel(browser, &format!("{label} other"), Some("$1,299 q"));

    let score = format!(
        "let textures = 0;
         for (const {{ prototype: gl }} of [WebGLRenderingContext, WebGL2RenderingContext]) {{
           const {{ createTexture, deleteTexture }} = gl;
           gl.createTexture = function () {{ textures++; return createTexture.call(this); }};
           gl.deleteTexture = function (texture) {{ textures -= !!texture; deleteTexture.call(this, texture); }};
         }}
         const count = () => [textures, document.querySelectorAll('*').length];
         const play = (from, to) => {{ for (let score = from; score < to; score++) {{ {} }} return count(); }};
         [play(100, 103), play(103, 120)]",
        set_all("score")
    );
    let counts = browser.evaluate(&score).unwrap();
    assert_eq!(counts[0], counts[1], "{label}: textures and elements");

    browser.evaluate(&set_all("''")).unwrap();
    assert!(browser.screenshot_stage().unwrap().pixels().all(|pixel| pixel.0[..3] == GREY), "{label}: empty");
    browser.evaluate(&set_all("null")).unwrap();
    assert_same_picture(&format!("{label} restored"), &baked, &browser.screenshot_stage().unwrap());
    browser.evaluate(&format!("{}; demo.player.destroy()", set_all("1"))).unwrap();
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn set_text_draws_the_editors_letters_and_leaks_nothing() {
    let mut browser = Browser::launch().unwrap();
    for target in [Target::Dom, Target::Canvas, Target::WebGl, Target::Hilo, Target::Pixi] {
        let (export, pages) = with_pages(&lettered(None), target);
        std::fs::write(export.file(target, "inter.otf"), BUNDLED_FONT).unwrap();
        assert_eq!(export.report.information().filter(|line| line.contains("viewer's fonts")).count(), LAYERS.len());
        for (index, page) in pages.iter().enumerate() {
            check_page(&mut browser, page, &format!("text {target} {index}"));
        }
    }
}

#[test]
fn live_text_moves_with_a_buttons_state_on_a_page_that_also_has_a_mask() {
    let labelled = |content: &str| {
        let mut document = document_of(&banner());
        let texture = document.add_texture(Texture::from_art("label", art("plain", content)).unwrap());
        let face = document.root().layers.iter().find(|layer| layer.name == "face").unwrap().id;
        let mut label = Layer::new(document.new_id(), "label");
        (label.live, label.parent, label.mask) = (true, Some(face), Some(face));
        label.setup.image = Some(Shown::Texture(texture));
        let face = document.root_mut().layer_mut(face).unwrap();
        // With no text to show, it is not live.
        (face.visible_mask, face.live) = (true, true);
        document.root_mut().layers.insert(0, label.into());
        document
    };
    let mut browser = Browser::launch().unwrap();
    for target in [Target::Auto, Target::Hilo, Target::Pixi] {
        let [changed, exported] = [("Buy", "'Sold out'"), ("Sold out", "null")].map(|(baked, text)| {
            let (export, pages) = with_pages(&labelled(baked), target);
            assert_eq!(export.report.information().filter(|line| line.contains("viewer's fonts")).count(), 1);
            std::fs::write(export.file(target, "inter.otf"), BUNDLED_FONT).unwrap();
            browser.open_frame(&pages[0], "idle", 5.0).unwrap();
            browser.evaluate(&format!("{LOAD_FONT}; document.fonts.load('500 9px Inter').then(() => {{}})")).unwrap();
            mouse(&mut browser, "Moved", dvec2(80.0, 60.0), "none");
            browser.evaluate(&format!("demo.player.setText('label', {text}); {} {}", tick(0.0), tick(1.0))).unwrap();
            browser.screenshot_stage().unwrap()
        });
        assert_eq!(changed[(80, 60)].0[..3], GREY, "{target}: the state has moved the button away");
        let strays = strays(&changed, &exported) + strays(&exported, &changed);
        assert!(strays < 5, "{target}: {strays} pixels stray");
    }
}

#[test]
fn set_text_is_as_sharp_as_the_screen_and_refuses_other_layers() {
    let export = Export::new(&lettered(None), &options(&[Target::Canvas]));
    let mut browser = export.open(Target::Canvas, "main");
    let stretches = "[1, 3].map((pixelRatio) => {
        let stretch;
        const draw = ({ layer, matrix }) => layer === 'hollow' && (stretch = matrix[0]);
        const renderer = { element: document.createElement('div'), begin() {}, draw };
        const stage = new demo.runtime.Stage(document.body, { renderer, pixelRatio, autoTick: false });
        stage.add(demo.player.movie).setText('hollow', 7);
        stage.tick(0);
        return stretch.toFixed(3);
    })";
    assert_eq!(browser.evaluate(stretches).unwrap(), json!(["1.000", "1.000"]));

    let refusal =
        |browser: &mut Browser| browser.evaluate("demo.player.setText('plate', 'x')").unwrap_err().to_string();
    assert!(refusal(&mut browser).contains(r#"no live text is called "plate""#));
    let plain = Export::new(&crate::fixture::showcase(), &options(&[Target::Canvas]));
    browser.open_frame(&plain.page(Target::Canvas), "main", 0.0).unwrap();
    assert!(refusal(&mut browser).contains(r#"no live text is called "plate""#));
}

#[test]
fn set_text_keeps_bold_and_italic_and_cuts_off_no_letter_of_any_script() {
    let styled = |bold: bool, italic: bool| json!({"art": {"type": "text", "text": "I", "bold": bold, "italic": italic, "fill": "#ffffff", "outlines": "M0 0L9 0L0 9Z"}});
    let layer = |name: &str| json!({"name": name, "image": name, "live": true});
    let document = document_of(&json!({
        "version": 2,
        "stage": {"width": 200, "height": 100, "fps": 10},
        "texture": {"plain": styled(false, false), "bold": styled(true, false), "italic": styled(false, true)},
        "actions": {"main": {"length": 1}},
        "layers": (["plain", "bold", "italic"].map(layer)),
    }));
    let export = Export::new(&document, &options(&[Target::Canvas]));
    let mut browser = export.open(Target::Canvas, "main");
    // The sum of a picture's alphas, that of its outermost pixels, and how far its top half lies right of its bottom half.
    let mut measure = |layer: &str, text: &str| -> [f64; 3] {
        let script = format!(
            "{{ let found;
               const draw = (part) => {{
                 if (part.layer !== '{layer}') return;
                 const {{ source }} = part.picture, {{ width, height }} = source, sums = [0, 0, 0, 0];
                 const {{ data }} = source.getContext('2d').getImageData(0, 0, width, height);
                 let rim = 0;
                 for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) {{
                   const alpha = data[(y * width + x) * 4 + 3], half = y < height / 2 ? 0 : 2;
                   sums[half] += alpha;
                   sums[half + 1] += alpha * x;
                   if (!x || !y || x === width - 1 || y === height - 1) rim += alpha;
                 }}
                 found = [sums[0] + sums[2], rim, sums[1] / sums[0] - sums[3] / sums[2]];
               }};
               const renderer = {{ element: document.createElement('div'), begin() {{}}, draw }};
               const stage = new demo.runtime.Stage(document.body, {{ renderer, autoTick: false }});
               stage.add(demo.player.movie).setText('{layer}', '{text}');
               stage.tick(0);
               found }}"
        );
        serde_json::from_value(browser.evaluate(&script).unwrap()).unwrap()
    };
    let [plain, bold, italic] = ["plain", "bold", "italic"].map(|layer| measure(layer, "HH"));
    assert!(bold[0] > 1.15 * plain[0] && plain[2].abs() < 0.5 && italic[2] > 1.5, "{plain:?} {bold:?} {italic:?}");
    for layer in ["plain", "bold", "italic"] {
        let [latin, mixed] = ["jf¥9Åf", "限时jf¥9Åf特惠"].map(|text| measure(layer, text));
        assert!(mixed[0] > latin[0] && [latin[1], mixed[1]] == [0.0; 2], "{layer}: {latin:?} {mixed:?}");
    }
}
