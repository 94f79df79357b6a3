//! Files as people, Windows and old tools leave them open exactly as clean ones do.

use std::fs;
use std::path::Path;

use moorea_engine::Project;
use serde_json::{Value, json};

use crate::support::*;

/// A classic project, one of version 2 and a DragonBones rig, each with Chinese in it and cut from `parts.png`.
fn clean_files() -> [Value; 3] {
    let read = |path: &str| fs::read_to_string(checkout().join(path)).unwrap();
    let mut files = [
        read("tests/formats/classic/project.json"),
        read("tests/formats/version2/project.json"),
        read("fuzz/seeds/version3_ske.json").replace("\"arm\"", "\"手臂\""),
    ]
    .map(|text| serde_json::from_str::<Value>(&text).unwrap());
    files[0]["picture"] = json!("parts.png");
    files
}

fn open_bytes(bytes: &[u8]) -> Result<Project, moorea_engine::Error> {
    Project::from_files("a.json", &[("a.json", bytes), ("parts.png", &ramp())])
}

fn with_numbers(value: &Value, spell: &dyn Fn(&Value) -> Value) -> Value {
    match value {
        Value::Number(_) => spell(value),
        Value::Array(items) => items.iter().map(|item| with_numbers(item, spell)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), with_numbers(field, spell))).collect(),
        other => other.clone(),
    }
}

/// Writes `null` for optional fields that an object lacks.
fn with_nulls(value: &Value, is_table: bool) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| with_nulls(item, false)).collect(),
        Value::Object(fields) => {
            let tables = ["texture", "actions", "displays", "skins", "symbols", "deform"];
            let mut fields: serde_json::Map<_, _> =
                fields.iter().map(|(key, field)| (key.clone(), with_nulls(field, tables.contains(&&**key)))).collect();
            let optional = ["x", "y", "alpha", "scale", "parent", "tween", "ease", "frames", "transform", "version"];
            for key in optional.into_iter().filter(|_| !is_table) {
                fields.entry(key).or_insert(Value::Null);
            }
            fields.into()
        }
        other => other.clone(),
    }
}

fn spellings(file: &Value) -> Vec<(&'static str, Vec<u8>)> {
    let text = serde_json::to_string_pretty(file).unwrap();
    let marked = format!("\u{feff}{text}");
    let respelled = |spell: &dyn Fn(&Value) -> Value| with_numbers(file, spell).to_string().into_bytes();
    vec![
        ("byte-order mark", marked.clone().into()),
        ("UTF-16 LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16 BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("UTF-16 with no mark", text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("GBK", encoding_rs::GBK.encode(&text).0.into_owned()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("comments", format!("/* {{ */ {} // 完", text.replace('\n', " // it's \"[\n")).into()),
        ("trailing commas", text.replace("\n  }", ",\n  }").replace("\n  ]", ",\n  ]").replace("\n}", ",\n}").into()),
        ("numbers in quotes", respelled(&|number| number.to_string().into())),
        ("3.0 for 3", respelled(&|number| number.as_f64().into())),
        ("null for absent", with_nulls(file, false).to_string().into()),
        ("var", format!("'use strict';\nvar 动画 = {text};\n").into()),
        ("module.exports", format!("module.exports = {text}").into()),
        ("export default", format!("\u{feff}export default {text};").into()),
        ("function", format!("define(function () {{ return {text}; }});").into()),
        ("namespace", format!("var Anim = {{}}; Anim.hero = {text}; play({{ loop: true }});").into()),
        ("global", format!("window.A = window.A || {{}}; try {{ A.hero = {text} }} finally {{}}").into()),
        (
            "TypeScript",
            format!("Object.defineProperty(exports,'__esModule',{{value:true}}); exports.default = {text}").into(),
        ),
        ("zeros at the end", format!("{text}\0\0\0").into()),
    ]
}

#[test]
fn every_spelling_of_every_format_opens_like_the_clean_file() {
    for (format, file) in clean_files().iter().enumerate() {
        let clean = open_bytes(file.to_string().as_bytes()).unwrap();
        for (spelling, bytes) in spellings(file) {
            let project = open_bytes(&bytes).unwrap_or_else(|error| panic!("{format}, {spelling}: {error}"));
            assert_eq!(project.warnings(), [""; 0], "{format}, {spelling}");
            assert!(poses(&project) == poses(&clean), "{format}, {spelling}");
        }
    }
}

#[test]
fn a_file_that_is_cut_anywhere_says_so() {
    for file in clean_files() {
        let text = file.to_string();
        let inside_a_character = text.find(|c: char| !c.is_ascii()).unwrap() + 1;
        for length in (1..text.len()).step_by(37).chain([inside_a_character]) {
            let error = open_bytes(&text.as_bytes()[..length]).unwrap_err().to_string();
            assert!(error.starts_with("a.json: line 1, column ") && error.ends_with("cut short"), "{length}: {error}");
        }
    }
}

#[test]
fn a_stray_brace_does_not_hide_the_rest_of_the_file() {
    for wrapper in ["", "var a = "] {
        let text = format!("{wrapper}{{\"stage\": {{}},\n\"layers\": []}},\n\"actions\": {{}}}}");
        let error = open_bytes(text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with("a.json: line 2, column 14"), "{error}");
    }
}

#[test]
fn what_cannot_be_right_is_refused_or_repaired_with_a_warning() {
    let cases = [
        ("a zero frame rate", "0", ["/stage/fps", "/stage/fps", "/frameRate"]),
        (
            "a negative duration",
            "-2",
            ["/layers/0/frames/0/duration", "/actions/go/length", "/armature/0/animation/0/duration"],
        ),
        ("an overflow", "1e999", ["/layers/0/frames/0/elem/x", "/layers/1/setup/x", "/armature/0/bone/0/transform/x"]),
        ("a long integer", "99999999999999999999", ["/stage/width", "/actions/go/plays", "/armature/0/bone/1/length"]),
        (
            "an unknown texture",
            "\"z\"",
            ["/layers/0/frames/0/image", "/layers/4/image", "/armature/0/skin/0/slot/0/display/0/name"],
        ),
        ("a region outside", "30", ["/texture/a/x", "/texture/a/x", "/textureAtlas/0/SubTexture/0/x"]),
    ];
    for (fault, spelling, places) in cases {
        for (mut file, place) in clean_files().into_iter().zip(places) {
            *file.pointer_mut(place).unwrap() = json!("HERE");
            let opened = open_bytes(file.to_string().replace("\"HERE\"", spelling).as_bytes());
            assert!(opened.is_err() || !opened.unwrap().warnings().is_empty(), "{fault} at {place} passes silently");
        }
    }
}

fn has_its_pictures(project: &Project) -> bool {
    project.document().textures.values().all(|texture| texture.picture().pixels().is_some())
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

#[test]
fn a_picture_is_found_in_a_moved_folder_however_its_path_is_written() {
    let paths = [
        "图 片/Parts.png",
        "图 片\\parts.PNG",
        "./图 片/PARTS.png",
        "D:\\old\\图 片\\Parts.png",
        "/gone/图 片/Parts.png",
    ];
    for (file, path) in clean_files().iter().flat_map(|file| paths.map(|path| (file, path))) {
        let root = tempfile::tempdir().unwrap();
        let (old, new) = (root.path().join("old"), root.path().join("新的 folder"));
        write(&old.join("图 片/Parts.png"), ramp());
        write(&old.join("我的 project.json"), file.to_string().replace("\"parts.png\"", &json!(path).to_string()));
        fs::rename(&old, &new).unwrap();
        let project = Project::open(new.join("我的 project.json")).unwrap();
        assert!(has_its_pictures(&project) && project.warnings().is_empty(), "{path}: {:?}", project.warnings());
    }
}

#[test]
fn a_missing_picture_is_a_placeholder_that_keeps_its_reference() {
    for file in clean_files() {
        let root = tempfile::tempdir().unwrap();
        write(&root.path().join("a.json"), file.to_string());
        let project = Project::open(root.path().join("a.json")).unwrap();
        assert_eq!(project.warnings(), ["picture \"parts.png\" shows as placeholders: it is missing"]);
        project.save(root.path().join("b.json")).unwrap();
        write(&root.path().join("parts.png"), ramp());
        let mended = Project::open(root.path().join("b.json")).unwrap();
        assert!(has_its_pictures(&mended));
        assert_close(&poses(&mended), &poses(&open_bytes(file.to_string().as_bytes()).unwrap()), 2e-4, "mended");
    }
}

fn open_picture(bytes: &[u8]) -> Project {
    let file = version2(json!({"texture": {"a": {"file": "a.png"}}})).to_string();
    Project::from_files("a.json", &[("a.json", file.as_bytes()), ("a.png", bytes)]).unwrap()
}

/// Each is 16 × 8 when upright, light on the left and dark on the right.
#[test]
fn every_kind_of_picture_opens_upright_whatever_its_extension() {
    let folder = fs::read_dir(checkout().join("tests/tests/engine/pictures")).unwrap();
    let mut files: Vec<_> =
        folder.map(|entry| entry.unwrap().path()).map(|it| (it.clone(), fs::read(it).unwrap())).collect();
    assert_eq!(files.len(), 8);
    let svg = r##"<svg xmlns="http://www.w3.org/2000/svg" width="16" height="8"><!-- 图 -->
        <path d="M0 0H16V8H0" fill="#202020"/><path d="M0 0H8V8H0" fill="#e0e0e0"/></svg>"##;
    files.push(("UTF-16".into(), format!("\u{feff}{svg}").encode_utf16().flat_map(u16::to_le_bytes).collect()));
    files.push(("GBK".into(), encoding_rs::GBK.encode(svg).0.into_owned()));
    for (name, bytes) in files {
        let project = open_picture(&bytes);
        assert_eq!(project.warnings(), [""; 0], "{name:?}");
        let pixels = project.document().textures.values().next().unwrap().picture().pixels().unwrap();
        assert_eq!(pixels.dimensions(), (16, 8), "{name:?}");
        for (x, _, pixel) in pixels.enumerate_pixels() {
            let level = if x < 8 { 0xe0 } else { 0x20 };
            assert!(
                pixel.0.iter().zip([level, level, level, 255]).all(|(a, b)| a.abs_diff(b) <= 2),
                "{name:?}: {pixel:?}"
            );
        }
    }
}

#[test]
fn an_svg_pulls_in_no_other_file() {
    let root = tempfile::tempdir().unwrap();
    let (picture, markup) = (root.path().join("other.png"), root.path().join("other.svg"));
    let svg = |inside: &str| format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">{inside}</svg>"#);
    write(&picture, ramp());
    write(&markup, svg(r#"<rect id="r" width="8" height="8"/>"#));
    let (picture, markup) = (picture.display(), markup.display());
    let image = |link: &str| format!(r#"<image width="8" height="8" href="{link}"/>"#);
    let nested: String = svg(&image(&picture.to_string())).bytes().map(|byte| format!("%{byte:02x}")).collect();
    let attempts = [
        svg(&image(&picture.to_string())),
        svg(&image(&format!("file://{picture}"))),
        svg(&image(&format!("data:image/svg+xml,{nested}"))),
        svg(&format!(r#"<use href="{markup}#r"/>"#)),
        svg(&format!(
            r#"<filter id="f"><feImage href="{picture}"/></filter><rect width="8" height="8" filter="url(#f)"/>"#
        )),
        format!(r#"<!DOCTYPE svg [<!ENTITY e SYSTEM "{markup}">]>{}"#, svg("&e;")),
    ];
    for attempt in attempts {
        let project = open_picture(attempt.as_bytes());
        let pixels = project.document().textures.values().next().unwrap().picture().pixels();
        assert!(pixels.is_none_or(|pixels| pixels.pixels().all(|pixel| pixel[3] == 0)), "{attempt}");
    }
}

#[test]
fn an_svg_with_entities_uses_patterns_and_filters_is_no_bomb() {
    let svg = r##"<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg"><!ENTITY red "fill:#f00">]>
        <svg xmlns="&ns;" width="400" height="400"><filter id="f"><feGaussianBlur stdDeviation="2"/></filter>
        <pattern id="p" width="9" height="9" patternUnits="userSpaceOnUse"><rect width="9" height="9" style="&red;"/></pattern>
        <rect id="r" width="200" height="400" fill="url(#p)" filter="url(#f)"/><use href="#r" x="200"/></svg>"##;
    let project = open_picture(svg.as_bytes());
    let pixels = project.document().textures.values().next().unwrap().picture().pixels().unwrap();
    assert_eq!(pixels[(300, 200)].0, [255, 0, 0, 255]);
}

#[test]
fn a_rounded_stage_and_a_name_that_is_there_twice_are_warned_of() {
    let text = r#"{"version": 2, "stage": {"width": 60.5, "height": 40, "fps": 24}, "layers": [],
        "actions": {"one": {"length": 1}, "two": {"length": 1}, "\u006fne": {"length": 2}},
        "texture": {"one": {"file": "parts.png"}, a: {"file": "parts.png"}, 'a': {"file": "parts.png"}}}"#;
    let project = open_bytes(text.as_bytes()).unwrap();
    let expected = [
        "actions: \"one\" is there more than once; only the last is used",
        "texture: \"a\" is there more than once; only the last is used",
        "stage: \"width\" is 60.5, not whole pixels; 61 is used",
    ];
    assert_eq!(project.warnings(), expected);
    assert_eq!((project.document().stage.width, project.document().root().actions[0].length), (61, 2));
}
