//! Shapes, text and SVG: what they draw, and that they need no other file and no font.

use std::io::Read;

use glam::DVec2;
use image::RgbaImage;
use moorea_engine::Project;
use moorea_engine::unstable::Picture;
use moorea_engine::unstable::art::{Align, Art, Figure, Fonts, Paint, TextStyle};
use moorea_exporters::unstable::{Prepared, Progress};
use moorea_exporters::{ExportOptions, Target};
use serde_json::json;

use crate::support::*;

fn svg(parts: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">{parts}</svg>"#)
}

fn embedded(kind: &str, bytes: &[u8]) -> String {
    let data: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    format!(r#"<image width="40" height="40" href="data:image/{kind},{data}"/>"#)
}

fn ink(pixels: &RgbaImage) -> usize {
    pixels.pixels().filter(|pixel| pixel[3] > 127).count()
}

fn set(fonts: &Fonts, content: &str, style: &TextStyle) -> (Art, Vec<String>) {
    let (text, warnings) = fonts.outline(content, style).unwrap();
    (Art::filled(Figure::Text(text), [0, 0, 0, 255]), warnings)
}

fn pixels(art: &Art) -> RgbaImage {
    Picture::from_art(art.clone()).unwrap().pixels().unwrap().clone()
}

#[test]
fn the_bundled_font_is_the_same_everywhere_and_imitates_bold_and_italic() {
    let (bare, usual) = (Fonts::bundled(), TextStyle::default());
    let (plain, warnings) = set(&bare, "l", &usual);
    assert_eq!((plain.clone(), warnings), (set(Fonts::installed(), "l", &usual).0, vec![]));
    let size = |style: TextStyle| set(&bare, "l", &style).0.figure.frame().unwrap().size;
    let upright = size(usual.clone());
    assert!(size(TextStyle { bold: true, ..usual.clone() }).abs_diff_eq(upright + DVec2::X * 1.6, 0.05));
    assert!(size(TextStyle { italic: true, ..usual }).abs_diff_eq(upright + DVec2::X * upright.y * 0.2, 0.05));
}

#[test]
fn chinese_takes_another_font_and_leaves_the_latin_in_its_own() {
    let style = TextStyle { align: Align::Left, ..TextStyle::default() };
    let outlines = |content| set(Fonts::installed(), content, &style).0.text().unwrap().outlines.clone();
    assert!(outlines("Ra中").starts_with(&*outlines("Ra")));
    assert_ne!(outlines("中"), outlines("文"));
    assert_eq!(set(Fonts::installed(), "中文", &style).1, [""; 0]);
    assert_eq!(set(&Fonts::bundled(), "a中", &style).1, ["No installed font has an outline for 中"]);
}

#[test]
fn a_texts_outline_lies_outside_its_letters() {
    let (mut art, _) = set(&Fonts::bundled(), "l", &TextStyle { size: 100.0, ..TextStyle::default() });
    (art.fill, art.stroke, art.stroke_width) = (None, Some(Paint::Solid([255; 4])), 4.0);
    let pixels = pixels(&art);
    let middle = pixels.width() / 2;
    assert_eq!([2, 6, middle].map(|x| pixels[(x, 40)][3]), [255, 0, 0]);
}

#[test]
fn an_svg_keeps_its_text_as_outlines_and_its_embedded_pictures() {
    let text = r#"<text y="30" font-size="30" font-family="Nowhere">中a</text>"#;
    for parts in [text.to_owned(), embedded("svg+xml", svg(text).as_bytes())] {
        let picture = Picture::decode("a.svg", svg(&parts).into_bytes()).unwrap();
        assert!(ink(picture.pixels().unwrap()) > 100 && picture.is_in_file(svg(&parts).as_bytes()));
        assert_eq!(picture.warnings(), ["its font \"Nowhere\" is not installed, so another stands in"]);
        // It no longer asks for the font, or it would warn again.
        let saved = Picture::decode("a.svg", picture.bytes().unwrap()).unwrap();
        assert_eq!((saved.pixels(), saved.bytes(), saved.warnings()), (picture.pixels(), picture.bytes(), &[][..]));
    }
    let photo = svg(&(embedded("png", &png(|_, _| [9, 200, 9, 255])) + "<text>a</text>"));
    assert_eq!(Picture::decode("a.svg", photo.into_bytes()).unwrap().pixels().unwrap()[(20, 20)].0, [9, 200, 9, 255]);
}

#[test]
fn an_svg_pulls_in_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let other = folder.path().join("other.png");
    std::fs::write(&other, ramp()).unwrap();
    let link = format!(r#"<image width="40" height="40" href="{}"/>"#, other.display());
    let pictures = [svg(&link), svg(&embedded("svg+xml", svg(&link).as_bytes()))];
    let [direct, nested] = pictures.map(|text| Picture::decode("a.svg", text.into_bytes()).unwrap());
    assert_eq!([ink(direct.pixels().unwrap()), ink(nested.pixels().unwrap())], [0, 0]);
    assert!(direct.warnings()[0].contains("other.png"));
    assert_eq!(nested.warnings(), direct.warnings());
}

#[test]
fn damaged_art_is_refused_with_its_place() {
    let one_stop = json!({"type": "linear", "stops": [[0, "#000000"]]});
    for (art, cause) in [
        (json!({"type": "star"}), "texture.a.art.type: expected"),
        (json!({"type": "ellipse", "w": 0, "h": 5}), "texture.a.art.w: expected a number above 0"),
        (json!({"type": "ellipse", "w": 1e6, "h": 5}), "the limit is"),
        (json!({"type": "ellipse", "w": 5, "h": 5, "fill": "red"}), "art.fill: expected a colour"),
        (json!({"type": "ellipse", "w": 5, "h": 5, "fill": one_stop}), "two stops or more"),
        (json!({"type": "text", "text": "", "outlines": ""}), "the text is empty"),
        (json!({"type": "text", "text": "a", "outlines": "M0 0L9 9\"/><g/>"}), "not pairs of numbers"),
    ] {
        let error = try_open(&version2(json!({"texture": {"a": {"art": art}}}))).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// The share of a picture's painted pixels that are not opaque. It halves each time an edge is drawn at twice the
/// scale, and stays as it is when the edge is only enlarged.
fn softness(pixels: &RgbaImage) -> f64 {
    let count = |least: u8| pixels.pixels().filter(|pixel| pixel[3] >= least).count() as f64;
    1.0 - count(250) / count(5)
}

fn first_bitmap(movie: &[u8]) -> RgbaImage {
    let buffer = swf::decompress_swf(movie).unwrap();
    let mut tags = swf::parse_swf(&buffer).unwrap().tags.into_iter();
    let bitmap = tags.find_map(|tag| if let swf::Tag::DefineBitsLossless(it) = tag { Some(it) } else { None }).unwrap();
    let mut bytes = Vec::new();
    flate2::read::ZlibDecoder::new(&*bitmap.data).read_to_end(&mut bytes).unwrap();
    // Alpha comes first there.
    bytes.chunks_mut(4).for_each(|pixel| pixel.rotate_left(1));
    RgbaImage::from_raw(bitmap.width.into(), bitmap.height.into(), bytes).unwrap()
}

#[test]
fn every_targets_pictures_are_drawn_again_at_the_exports_scale() {
    let disc = svg(r#"<circle cx="20" cy="20" r="18"/>"#);
    let corners = |side| json!([0, 0, side, 0, side, side, 0, side]);
    let mesh = json!({"type": "mesh", "texture": "a", "vertices": corners(40), "uvs": corners(1), "triangles": [0, 1, 2, 0, 2, 3]});
    let layers = [json!({"image": "a"}), json!({"image": "m", "displays": {"m": mesh}})];
    let ellipse = json!({"art": {"type": "ellipse", "w": 36, "h": 36, "fill": "#000000"}});
    for texture in
        [json!({"file": "disc.svg"}), json!({"file": "disc.svg", "w": 40, "h": 30, "rotated": true}), ellipse]
    {
        for layer in &layers {
            let file = version2(json!({"texture": {"a": texture}, "layers": [layer]})).to_string();
            let project = Project::from_files("a.json", &[("a.json", file.as_bytes()), ("disc.svg", disc.as_bytes())]);
            let (project, progress) = (project.unwrap(), Progress::default());
            let softness_at = |scale| {
                let mut options = ExportOptions::default();
                options.scale = scale;
                let prepared = Prepared::new(project.document(), "a", &options, &progress).unwrap();
                let [classic, css, flash] = [Target::Tahiti, Target::Css, Target::Flash]
                    .map(|to| prepared.package(to, &progress).unwrap().files);
                let [atlas, classic, css] = [&prepared.page_files[0], &classic["a.png"], &css["atlas0.png"]]
                    .map(|file| image::load_from_memory(file).unwrap().into_rgba8());
                [atlas, classic, css, first_bitmap(&flash["movie.swf"])].map(|pixels| softness(&pixels))
            };
            for (plain, enlarged) in softness_at(1.0).into_iter().zip(softness_at(4.0)) {
                assert!(enlarged < plain / 2.0, "{texture} in {layer}: {plain} at 1×, {enlarged} at 4×");
            }
        }
    }
}
