//! Past a limit, the real binary refuses quickly and in little memory; and no path leads it out of its folder.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use moorea_engine::unstable::limits;
use serde_json::{Value, json};
use tempfile::TempDir;

struct Case(TempDir);

impl Case {
    fn new(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self(tempfile::tempdir().unwrap()).with(name, bytes)
    }

    fn json(value: &Value) -> Self {
        Self::new("a.json", value.to_string())
    }

    fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.0.path().join(name).parent().unwrap()).unwrap();
        fs::write(self.0.path().join(name), bytes).unwrap();
        self
    }

    /// Runs in 2 GiB of address space and 2 seconds of processor time, which a busy machine does not use up.
    #[track_caller]
    fn says(&self, arguments: &str, code: i32, cause: &str) {
        let script = format!("ulimit -v 2097152 && ulimit -t 2 && exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_moorea")]).current_dir(&self.0).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{cause}: {}, {errors}", output.status);
        assert!(errors.lines().count() == 1 && errors.contains(cause), "{cause}: {errors}");
    }

    #[track_caller]
    fn is_refused(&self, cause: &str) {
        self.says("check a.json", 1, cause);
    }
}

fn project(parts: Value) -> Value {
    let mut file = json!({"version": 2, "stage": {"width": 9, "height": 9, "fps": 24}});
    file.as_object_mut().unwrap().extend(parts.as_object().unwrap().clone());
    file
}

fn classic(parts: Value) -> Value {
    Value::from_iter(project(parts).as_object().unwrap().clone().into_iter().skip(1))
}

fn rig(armature: Value) -> Value {
    json!({"version": "5.5", "armature": [armature]})
}

fn list(count: usize, item: impl Fn(usize) -> Value) -> Value {
    (0..count).map(item).collect()
}

fn named(count: usize, item: impl Fn(usize) -> Value) -> Value {
    (0..count).map(|index| (index.to_string(), item(index))).collect()
}

fn blank_png(side: u32) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::GrayImage::new(side, side).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn zipped<'a>(files: impl IntoIterator<Item = (String, &'a [u8])>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let method = if bytes.is_empty() { zip::CompressionMethod::Stored } else { zip::CompressionMethod::Deflated };
        zip.start_file(name, zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn large_and_deep_files() {
    let sparse = Case::new("a.json", "");
    fs::File::create(sparse.0.path().join("a.json")).unwrap().set_len(8 << 30).unwrap();
    sparse.is_refused("the limit of 256 MiB");
    sparse.says("check /dev/zero", 1, "not an ordinary file");
    Case::new("a.json", format!("[{}0]", "0,".repeat(100 << 20))).is_refused("the limit of 64 MiB");
    for item in ["0,", "{},", "[[0]],"] {
        Case::new("a.json", format!("{{\"layers\":[{}]}}", item.repeat(9_000_000))).is_refused("6000000 values");
    }
    for opening in ["[", "{\"a\":", "var a = {b:["] {
        Case::new("a.json", opening.repeat(1_000_000)).is_refused("nested deeper than the limit");
    }
}

#[test]
fn too_many_layers_frames_and_vertices() {
    let layers = list(limits::LAYERS + 1, |_| json!({}));
    Case::json(&project(json!({"layers": layers}))).is_refused("100001 layers");
    Case::json(&classic(json!({"layers": layers}))).is_refused("100001 layers");
    Case::json(&rig(json!({"bone": layers}))).is_refused("100001 bones");

    let chain = list(20_000, |id| json!({"id": id + 1, "parent": (id > 0).then_some(id)}));
    Case::json(&project(json!({"layers": chain}))).is_refused("1000 parents");
    let chain = list(20_000, |id| json!({"name": id + 1, "parent": (id > 0).then_some(id)}));
    Case::json(&rig(json!({"bone": chain}))).is_refused("1000 parents");

    Case::json(&project(json!({"actions": {"a": {"length": 1e9}}}))).is_refused("from 0 to 100000");
    Case::json(&classic(json!({"layers": [{"frames": vec![json!({"duration": 9e4}); 2]}]})))
        .is_refused("100000 frames");
    Case::json(&rig(json!({"animation": [{"duration": 1e9}]}))).is_refused("from 0 to 100000");
    Case::json(&project(json!({"actions": named(9000, |_| json!({"length": 1}))}))).is_refused("9000 actions");

    let mesh = json!({"type": "mesh", "texture": "a", "vertices": vec![0; 200_000]});
    let texture = json!({"a": {"art": {"type": "ellipse", "w": 1, "h": 1}}});
    Case::json(&project(json!({"texture": texture, "layers": [{"displays": {"m": mesh}}]})))
        .is_refused("100000 vertices");
}

#[test]
fn short_files_that_stand_for_very_much() {
    let layers = list(5000, |_| json!({"frames": [{"duration": 5000}]}));
    Case::json(&classic(json!({"layers": layers, "actions": named(5000, Value::from)}))).is_refused("400000 keyframes");

    let order = list(9000, |at| json!({"at": at, "layers": []}));
    let parts = json!({"layers": list(9000, |_| json!({})), "actions": {"a": {"length": 1, "order": order}}});
    Case::json(&project(parts)).is_refused("layers times actions");

    let mesh = json!({"type": "mesh", "name": "m", "vertices": vec![0; 60_000], "uvs": vec![0; 60_000]});
    let display = |slot| if slot == 0 { mesh.clone() } else { json!({"type": "mesh", "share": "m"}) };
    let skin = json!({"slot": list(9000, |slot| json!({"name": slot, "display": [display(slot)]}))});
    let slots = list(9000, |slot| json!({"name": slot}));
    Case::json(&rig(json!({"slot": slots, "skin": [skin]}))).is_refused("the rig expands to more than the limit");

    let keys = json!({"name": "b", "scale": 0.01, "translateFrame": list(90_000, |_| json!({}))});
    let armature = json!({"bone": [{"name": "b"}], "animation": [{"duration": 9e4, "playTimes": 0, "bone": [keys]}]});
    Case::json(&rig(armature)).is_refused("the rig expands to more than the limit");
}

#[test]
fn symbols_that_multiply() {
    let placing =
        |count, symbol: usize| list(count, |_| json!({"displays": {"s": {"type": "symbol", "symbol": symbol}}}));
    let nested = |count, depth| {
        let symbols =
            named(depth + 1, |level| json!({"layers": placing(if level < depth { count } else { 0 }, level + 1)}));
        Case::json(&project(json!({"layers": placing(count, 0), "symbols": symbols})))
    };
    nested(10, 12).is_refused("100000 layers");
    nested(1, 5000).is_refused("nested deeper than the limit of 16");

    let many = |displays: Value| {
        let texture = json!({"a": {"art": {"type": "ellipse", "w": 1, "h": 1}}});
        let symbols = json!({"0": {"layers": [{"displays": displays}]}});
        Case::json(&project(json!({"texture": texture, "layers": placing(9000, 0), "symbols": symbols})))
    };
    many(named(9000, |_| json!({"type": "empty"}))).is_refused("1000000 displays");
    let mesh =
        json!({"type": "mesh", "texture": "a", "vertices": vec![0; 60_000], "uvs": vec![0; 60_000], "triangles": []});
    many(json!({"m": mesh})).is_refused("10000000 vertices");

    let armature = |level: usize| {
        let display = (level < 12).then(|| json!({"type": "armature", "name": level + 1}));
        let shown = list(10, |slot| json!({"name": slot, "display": [display]}));
        json!({"name": level, "slot": list(10, |slot| json!({"name": slot})), "skin": [{"slot": shown}]})
    };
    Case::json(&json!({"armature": list(13, armature)})).is_refused("100000 layers");
}

#[test]
fn too_many_pixels() {
    Case::json(&project(json!({"stage": {"width": 1e5, "height": 1e5, "fps": 1}}))).is_refused("the stage is 100000 ×");
    let png = blank_png(8192);
    let with_pictures = |case: Case| (0..9).fold(case, |case, index| case.with(&format!("{index}.png"), &png));
    let files = named(9, |index| json!({"file": format!("{index}.png")}));
    with_pictures(Case::json(&project(json!({"texture": files})))).is_refused("the pictures hold more than the limit");
    let skin = json!({"slot": [{"name": "s", "display": list(9, |index| json!({"name": index}))}]});
    with_pictures(Case::json(&rig(json!({"slot": [{"name": "s"}], "skin": [skin]}))))
        .is_refused("the pictures hold more");

    let regions = named(900, |_| json!({"w": 8000, "h": 8000}));
    Case::json(&classic(json!({"layers": [], "texture": regions}))).is_refused("the textures hold more than the limit");
    let shapes = named(900, |_| json!({"art": {"type": "ellipse", "w": 8000, "h": 8000}}));
    Case::json(&project(json!({"texture": shapes}))).is_refused("the shapes and texts hold more than the limit");

    let shapes = named(9, |_| json!({"art": {"type": "ellipse", "w": 1000, "h": 1000}}));
    let scaled = Case::json(&project(json!({"texture": shapes, "layers": list(9, |index| json!({"image": index}))})));
    scaled.says("export a.json --to canvas --scale 8 -o out", 1, "at scale 8, the images hold more than the limit");
}

#[test]
fn photoshop_layers_of_too_many_pixels() {
    let mut file =
        crate::psd::bytes(&crate::psd::canvas(vec![crate::psd::filled("a", [1, 2, 3, 4], crate::psd::RED); 9]));
    let bounds = |edges: [i32; 4]| edges.map(i32::to_be_bytes).concat();
    while let Some(at) = file.windows(16).position(|window| window == bounds([2, 1, 6, 4])) {
        file[at..][..16].copy_from_slice(&bounds([0, 0, 8000, 8000]));
    }
    Case::new("a.psd", file).says("check a.psd", 1, "hold more than the limit of 268435456 pixels");
}

#[test]
fn zip_archives_that_unpack_to_too_much() {
    let zeros = vec![0; 30 << 20];
    let bomb = zipped((0..9).map(|index| (format!("{index}.json"), &zeros[..])));
    Case::new("a.zip", &bomb).says("check a.zip", 1, "unpacks to more than the limit");
    let mut lying = bomb;
    while let Some(at) = lying.windows(4).position(|word| word == (zeros.len() as u32).to_le_bytes()) {
        lying[at..][..4].copy_from_slice(&9_u32.to_le_bytes());
    }
    Case::new("a.zip", lying).says("check a.zip", 1, "the zip archive cannot be read");
    let crowd = zipped((0..=limits::ZIP_ENTRIES).map(|index| (index.to_string(), &[][..])));
    Case::new("a.zip", crowd).says("check a.zip", 1, "20001 entries");
}

#[test]
fn a_picture_past_a_limit_is_a_placeholder() {
    let svg = |side: u32, inside: &str| {
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}">{inside}</svg>"#)
    };
    let levels = |level: &dyn Fn(usize) -> String| (0..12).map(level).collect::<String>();
    let uses = levels(&|at| format!(r#"<g id="g{at}">{}</g>"#, format!(r##"<use href="#g{}"/>"##, at + 1).repeat(9)));
    let masks = levels(&|at| {
        let masked = format!(r#"<rect class="m{at}" width="9" height="9"/>"#).repeat(9);
        let style = format!("<style>.m{at} {{ mask: url(#m{}) }}</style>", at + 1);
        format!(r#"{style}<mask id="m{at}" maskUnits="userSpaceOnUse">{masked}</mask>"#)
    });
    let tile =
        r#"<pattern id="p" width="9e4" height="9e4" patternUnits="userSpaceOnUse"><path d="M0 0H9V9"/></pattern>"#;
    let layers = r#"<g opacity=".5"><rect width="4000" height="4000"/>"#.repeat(60) + &"</g>".repeat(60);
    let nested: String = svg(9, &uses).bytes().map(|byte| format!("%{byte:02x}")).collect();
    let cases = [
        (svg(90_000, ""), "90000 × 90000 pixels"),
        (svg(9, &uses), "100000 elements"),
        (svg(9, &"<g/>".repeat(1_000_000)), "100000 elements"),
        (svg(9, &("<g>".repeat(50_000) + &"</g>".repeat(50_000))), "nested deeper"),
        (
            format!(r#"<!DOCTYPE svg [<!ENTITY e "{}">]>{}"#, "a".repeat(99_000), svg(9, &"&e;".repeat(99_000))),
            "entities",
        ),
        (svg(9, &format!(r#"{masks}<rect class="m0" width="9" height="9"/>"#)), "100000 elements"),
        (svg(9, &format!(r#"{tile}<rect width="9" height="9" fill="url(#p)"/>"#)), "what can be painted"),
        (svg(4000, &layers), "what can be painted"),
        (svg(9, &format!(r#"<image width="9" height="9" href="data:image/svg+xml,{nested}"/>"#)), "too large"),
    ];
    let file = project(json!({"texture": {"a": {"file": "a.svg"}}}));
    for (picture, cause) in cases {
        Case::json(&file).with("a.svg", picture).says("check a.json", 0, cause);
    }
    Case::json(&file).with("a.svg", blank_png(9000)).says("check a.json", 0, "9000 × 9000 pixels");
}

fn files_below(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files =
        paths.flat_map(|it| if it.is_dir() { files_below(&it) } else { vec![(it.clone(), fs::read(it).unwrap())] });
    let mut files: Vec<_> = files.collect();
    files.sort();
    files
}

#[test]
fn no_path_in_a_project_or_a_zip_leads_a_write_out_of_the_chosen_folder() {
    let png = blank_png(4);
    let mut case = Case::new("up.png", &png).with("from/up.png", &png);
    let rooted = case.0.path().join("up.png").display().to_string();
    let paths = ["../up.png", "../../up.png", "..\\up.png", "x/../../up.png", &rooted];
    let textures: Value = paths.iter().map(|path| (format!("../{path}"), json!({"file": path}))).collect();
    let layers: Value = paths.iter().map(|path| json!({"name": path, "image": format!("../{path}")})).collect();
    let version2 = project(json!({"texture": textures, "layers": layers, "actions": {"../../go": {"length": 1}}}));
    case = case.with("from/in/0", version2.to_string());
    let mut count = 1;
    for path in paths {
        let old = classic(json!({"picture": path, "texture": {"a": {"w": 4, "h": 4}}, "layers": []}));
        let mut skeleton = rig(json!({"name": "../../up", "slot": [{"name": "s"}],
            "skin": [{"slot": [{"name": "s", "display": [{"name": "../a"}]}]}]}));
        skeleton["name"] = json!("../../up");
        skeleton["textureAtlas"] =
            json!([{"imagePath": path, "SubTexture": [{"name": "../a", "width": 4, "height": 4}]}]);
        let skeleton = skeleton.to_string().into_bytes();
        let zip = zipped([("skeleton.json".to_owned(), &skeleton[..]), (path.to_owned(), &png[..])]);
        for file in [old.to_string().into_bytes(), skeleton, zip] {
            case = case.with(&format!("from/in/{count}"), file);
            count += 1;
        }
    }
    let (root, before) = (case.0.path(), files_below(case.0.path()));
    for index in 0..count {
        let file = format!("from/in/{index}");
        crate::succeeds(root, &["convert", &file, "to/deep/chosen/saved.json"]);
        crate::succeeds(root, &["export", &file, "--to", "css,flash,tahiti", "-o", "to/deep/chosen"]);
        fs::remove_dir_all(root.join("to/deep/chosen")).unwrap();
        assert!(files_below(root) == before, "{file} wrote outside");
    }
}
