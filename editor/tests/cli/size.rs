//! Where an export's bytes go, and the flags that make it smaller.

use std::collections::HashSet;
use std::fs;

use image::{Rgba, RgbaImage};
use moorea_exporters::Target;
use serde_json::{Value, json};

use crate::frames::{Bench, toy};
use crate::succeeds;

/// The toy, with `picture` for its post.
fn bench_with(picture: &RgbaImage, change: impl FnOnce(&mut Value)) -> Bench {
    let mut project = toy();
    project["texture"]["post"] = json!({ "file": "post.png" });
    change(&mut project);
    let bench = Bench::new(&project);
    picture.save(bench.path("post.png")).unwrap();
    bench
}

/// It does not compress, so it takes 3 bytes a pixel in any package.
fn noise(side: u32) -> RgbaImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbaImage::from_fn(side, side, |_, _| Rgba([random.u8(..), random.u8(..), random.u8(..), 255]))
}

/// The first file's entry in `--json`.
fn exported(bench: &Bench, arguments: &str) -> Value {
    let (code, out, errors) = bench.attempt(&format!("export toy.json --json {arguments}"));
    assert_eq!(code, 0, "{errors}");
    serde_json::from_str::<Value>(&out).unwrap()["files"][0].take()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

fn lines_with(lines: &Value, text: &str) -> Vec<String> {
    let lines = lines.as_array().unwrap().iter().map(|line| line.as_str().unwrap().to_owned());
    lines.filter(|line| line.contains(text)).collect()
}

#[test]
fn every_targets_bytes_add_up_to_its_files() {
    let bench = bench_with(&noise(60), |_| {});
    let targets = Vec::from_iter(Target::ALL.iter().map(|target| target.name())).join(",");
    for flags in ["", "--single-file"] {
        let file = exported(&bench, &format!("--to {targets} -o out --fps 4 {flags}"));
        assert_eq!(file["packages"].as_array().unwrap().len(), 15);
        for package in file["packages"].as_array().unwrap() {
            let (target, parts) = (package["target"].as_str().unwrap(), &package["breakdown"]);
            let files = bench.path(&format!("out/{target}")).read_dir().unwrap().map(|entry| entry.unwrap().path());
            let files: Vec<_> = files.filter(|path| !path.ends_with(".moorea-export")).flat_map(fs::read).collect();
            let on_disk = files.iter().map(Vec::len).sum::<usize>();
            let gzipped = files.iter().map(|file| moorea_exporters::unstable::gzipped_len(file)).sum();
            let pictures = package["pictures"].as_array().unwrap();
            for (unit, total) in [("bytes", on_disk), ("gzippedBytes", gzipped)] {
                let of_parts: u64 = parts.as_object().unwrap().values().map(|part| number(&part[unit])).sum();
                assert_eq!([of_parts, number(&package[unit])], [total as u64; 2], "{target} {unit}");
                let of_pictures: u64 = pictures.iter().map(|picture| number(&picture[unit])).sum();
                assert_eq!(of_pictures, number(&parts["pictures"][unit]), "{target} {unit}");
            }
            assert!(pictures.iter().rev().is_sorted_by_key(|picture| number(&picture["bytes"])), "{target}");

            let has = |part: &str| number(&parts[part]["bytes"]) > 0;
            let has_code = ["dom", "canvas", "webgl", "auto", "hilo", "pixi", "flash"].contains(&target);
            let has_keys = !["png", "gif", "apng", "mp4"].contains(&target);
            assert_eq!([has("code"), has("keys"), has("rest")], [has_code, has_keys, true], "{target}");
            if has_keys && target != "sheet" {
                let names: Vec<_> = pictures.iter().map(|picture| &picture["name"]).collect();
                assert_eq!(names, ["post", "ball"], "{target}");
                let noise_bytes = number(&pictures[0]["gzippedBytes"]);
                assert!((60 * 60 * 3 - 600..60 * 60 * 4).contains(&noise_bytes), "{target}: {noise_bytes}");
            } else {
                assert!(pictures.iter().all(|picture| picture["source"] == "action"), "{target}");
            }
        }
    }
}

#[test]
fn the_report_is_one_line_unless_sizes_are_asked_for() {
    let bench = bench_with(&noise(60), |project| project["layers"][0]["blend"] = "add".into());
    let (_, short, _) = bench.attempt("export toy.json --to canvas -o out");
    assert!(short.lines().count() == 1 && short.contains("(pictures ") && short.contains("%, code "), "{short}");

    let (_, table, warnings) = bench.attempt("export toy.json --to tahiti -o out --sizes");
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|line| line.split_whitespace().collect()).collect();
    let labels: Vec<_> = rows.iter().map(|row| row[2..].join(" ")).collect();
    assert_eq!([&labels[..1], &labels[3..]].concat(), ["pictures", "keys", "code", "rest"], "{table}");
    let layer = labels.iter().position(|label| label == "layer \"ball\"").unwrap();
    assert!(warnings.contains(&format!("\"ball\" is pre-rendered ({} bytes)", rows[layer][0])), "{warnings}{table}");
}

#[test]
fn a_scale_for_dense_screens_is_one_note_and_no_warning() {
    let report = exported(&bench_with(&noise(100), |_| {}), "--to canvas -o out --scale 2");
    assert_eq!(lines_with(&report["warnings"], "0.6×"), [""; 0]);
    assert_eq!(lines_with(&report["notes"], "0.6×").len(), 1);
}

#[test]
fn an_image_is_oversized_only_if_nothing_ever_draws_it_large() {
    let warnings = |flags: &str, change: &dyn Fn(&mut Value)| {
        let bench = bench_with(&noise(100), |project| {
            project["layers"][1]["setup"] = json!({ "scaleX": 0.25, "scaleY": 0.2, "rotation": 30 });
            change(project);
        });
        lines_with(&exported(&bench, &format!("--to canvas -o out {flags}"))["warnings"], "\"post\"")
    };
    let oversized = |flags: &str, change: &dyn Fn(&mut Value)| {
        warnings(flags, change).iter().any(|warning| warning.starts_with("image"))
    };
    let [only] = <[String; 1]>::try_from(warnings("", &|_| {})).unwrap();
    let advice = "image \"post\" is 100 × 100 but never drawn above 0.25×; 25 × 25 would do, and save about ";
    let saved: u32 = only.strip_prefix(advice).unwrap().strip_suffix(" bytes").unwrap().parse().unwrap();
    assert!((27_000..36_000).contains(&saved), "fifteen sixteenths of the noise, not {saved}");
    assert!(!oversized("--scale 0.3", &|_| {}) && !oversized("--scale 2", &|_| {}));

    let grows = |project: &mut Value| {
        let key = |at, scale| json!({ "action": "hop", "at": at, "elem": { "scaleY": scale } });
        project["layers"][1]["frames"] = json!([key(0, 0.2), key(5, 0.9), key(6, 0.2)]);
    };
    assert!(!oversized("", &grows) && oversized("--action roll", &grows));
    assert!(warnings("", &grows)[0].contains("browsers filter it differently"));
    assert!(!oversized("", &|project| project["layers"][0]["image"] = "post".into()));

    let dressed = |project: &mut Value| {
        project["skins"] = json!({ "tall": { "swaps": [{ "layer": 1, "image": "ball", "with": "post" }] } });
    };
    assert!(!oversized("", &dressed));
    let masks = |project: &mut Value| project["layers"][0]["mask"] = 2.into();
    assert!(
        oversized("", &masks) && !oversized("", &|project| [masks, grows].iter().for_each(|change| change(project)))
    );
    let hovered = |project: &mut Value| {
        grows(project);
        let area = json!({ "area": { "type": "hit", "shape": "rectangle", "w": 9, "h": 9 } });
        let button = json!({ "image": "area", "displays": area, "button": { "hover": "hop" } });
        project["layers"].as_array_mut().unwrap().push(button);
    };
    assert!(!oversized("--action roll", &hovered));
    let as_mesh = |far_corner: u32| {
        move |project: &mut Value| {
            let net = json!({ "type": "mesh", "texture": "post", "uvs": [0, 0, 1, 0, 0, 1, 1, 1],
                "vertices": [0, 0, 100, 0, 0, 100, far_corner, 100], "triangles": [0, 1, 2, 1, 3, 2] });
            project["layers"][1]["displays"] = json!({ "net": net });
            project["layers"][1]["image"] = "net".into();
        }
    };
    assert!(oversized("", &as_mesh(100)) && !oversized("", &as_mesh(250)), "one stretched triangle is enough");
}

/// A sky that changes colour both ways, a flat fill, and a soft shadow in a clear margin.
fn sky_and_shadow() -> RgbaImage {
    let mut grain = fastrand::Rng::with_seed(2);
    RgbaImage::from_fn(160, 200, |x, y| match y {
        ..100 => Rgba([(40 + x) as u8, (60 + y) as u8 + grain.u8(..2), (250 - x / 2) as u8 + grain.u8(..2), 255]),
        100..120 => Rgba([201, 33, 77, 255]),
        _ => {
            let reach = ((f64::from(x) - 80.0) / 70.0).hypot((f64::from(y) - 160.0) / 35.0);
            let alpha = (160.0 * (1.0 - reach)) as u8;
            Rgba(if alpha == 0 { [0; 4] } else { [0, 0, 0, alpha] })
        }
    })
}

#[test]
fn optimising_changes_no_pixel_and_beats_plain_encoding() {
    let bench = bench_with(&sky_and_shadow(), |_| {});
    bench.run("export toy.json --to css -o png");
    bench.run("export toy.json --to css -o webp --pictures webp");
    let atlas = bench.picture("png/css/atlas0.png");
    assert!(atlas == bench.picture("webp/css/atlas0.webp"), "even the colour under clear pixels stays");
    atlas.save(bench.path("plain.png")).unwrap();
    let bytes = |name| bench.path(name).metadata().unwrap().len();
    assert!(bytes("png/css/atlas0.png") < bytes("plain.png"));
}

#[test]
fn a_palette_keeps_clear_opaque_and_flat_pixels_and_reports_its_cost() {
    let bench = bench_with(&sky_and_shadow(), |_| {});
    bench.run("export toy.json --to css -o full");
    let file = exported(&bench, "--to css,flash -o few --palette --strict");
    let [full, few] = ["full", "few"].map(|folder| bench.picture(&format!("{folder}/css/atlas0.png")));
    assert!(few.pixels().collect::<HashSet<_>>().len() <= 256);

    let over = |pixel: &Rgba<u8>, behind: f64| {
        let alpha = f64::from(pixel[3]) / 255.0;
        [0, 1, 2].map(|channel| f64::from(pixel[channel]) * alpha + behind * (1.0 - alpha))
    };
    let (mut error, mut painted) = (0.0, 0.0);
    for (before, after) in full.pixels().zip(few.pixels()) {
        match before.0 {
            [.., 0] | [201, 33, 77, 255] => assert_eq!(before, after),
            [.., 255] => assert_eq!(after[3], 255),
            _ => {}
        }
        for behind in [0.0, 255.0] {
            error +=
                over(before, behind).iter().zip(over(after, behind)).map(|(a, b)| (a - b).abs()).sum::<f64>() / 6.0;
        }
        painted += f64::from(before[3] > 0);
    }
    let bytes = |folder| bench.path(&format!("{folder}/css/atlas0.png")).metadata().unwrap().len();
    let (saved, mean) = (bytes("full") - bytes("few"), error / painted);
    let cost = format!("css: 256 colours save {saved} bytes, at a mean error of {mean:.2} in 255");
    assert!(mean < 3.0 && lines_with(&file["notes"], "css: ") == [cost.clone()], "{cost}: {file}");
    assert_eq!(lines_with(&file["notes"], "flash: it has no PNG").len(), 1);
}

#[test]
fn a_palette_that_would_not_pay_is_not_used() {
    // Each row is the one above it, shifted in colour, which PNG's filters foresee and a palette cannot.
    let ramps = RgbaImage::from_fn(200, 200, |x, y| Rgba([x as u8, y as u8, (x + y) as u8, 255]));
    let bench = bench_with(&ramps, |project| drop(project["layers"].as_array_mut().unwrap().remove(0)));
    bench.run("export toy.json --to tahiti -o full");
    assert!(bench.run("export toy.json --to tahiti -o few --palette").contains("so they keep every colour"));
    let [full, few] = ["full", "few"].map(|folder| fs::read(bench.path(&format!("{folder}/tahiti/toy.png"))).unwrap());
    assert_eq!(full, few);
}

#[test]
fn a_single_file_replaces_an_earlier_package_and_names_what_it_cannot_fold() {
    let bench = Bench::new(&toy());
    bench.run("export toy.json --to css,auto,hilo -o out");
    let notes = bench.run("export toy.json --to css,auto,hilo -o out --single-file --strict");
    assert!(notes.contains("note: hilo: it keeps its usual files") && bench.path("out/hilo/movie.js").is_file());
    for target in ["css", "auto"] {
        assert_eq!(bench.files(&format!("out/{target}")), ["index.html"]);
        assert!(!bench.path(&format!("out/{target}/README.md")).exists());
    }
    let (code, _, errors) = bench.attempt("export toy.json --to canvas -o esm --single-file --module esm");
    assert!(code == 1 && errors.contains("must be standalone, not esm") && !bench.path("esm").exists(), "{errors}");
}

#[test]
fn saved_campaign_settings_are_used_until_a_flag_replaces_them() {
    let mut project = toy();
    project["export"] = json!({ "targets": ["css"], "folder": "out", "single_file": "true", "palette": 1, "fit": true,
        "poster": { "action": "hop", "frame": "3" } });
    let bench = Bench::new(&project);
    let page = |folder| fs::read_to_string(bench.path(&format!("{folder}/css/index.html"))).unwrap();
    bench.run("export toy.json");
    bench.run("export toy.json --no-saved --to css -o flags --single-file --palette --fit --poster hop:3");
    assert_eq!(page("out"), page("flags"));
    for (folder, flag) in [("fixed", "--fit=false"), ("many", "--single-file=false"), ("other", "--poster roll:5")] {
        bench.run(&format!("export toy.json -o {folder} {flag}"));
        assert!(page(folder) != page("out"), "{flag}");
    }
    assert!(bench.run("export toy.json --action roll").contains("the saved poster is not used"));
    assert!(!bench.run("export toy.json --to gif --action still").contains("single file"));

    project["export"]["poster"]["frame"] = 8.into();
    bench.write("toy.json", &project);
    assert!(bench.run("export toy.json").contains("name a poster at frame 8 of \"hop\", which is gone"));
}

#[test]
fn a_posters_action_may_hold_colons() {
    let mut project = toy();
    project["actions"]["sale: 12:30"] = json!({ "length": 4 });
    let bench = Bench::new(&project);
    let css = |poster| {
        succeeds(&bench.path(""), &["export", "toy.json", "--to", "css", "-o", "out", "--poster", poster]);
        fs::read_to_string(bench.path("out/css/movie.css")).unwrap()
    };
    assert!(css("sale: 12:30") == css("sale: 12:30:0") && css("roll") == css("roll:0"));
    assert!(css("sale: 12:30") != css("roll:6") && css("roll") != css("roll:6"));
    for (flags, cause) in [
        ("--poster walk:1", "names no action; the project has [\"roll\", "),
        ("--poster roll:13", "names no frame; \"roll\" has 0 to 12"),
        ("--poster roll:x", "names no frame"),
        ("--poster roll --action hop", "the poster's action \"roll\" is not exported"),
    ] {
        let (code, _, errors) = bench.attempt(&format!("export toy.json --to css -o refused {flags}"));
        assert!(code == 1 && errors.contains(cause) && !bench.path("refused").exists(), "{errors}");
    }
}
