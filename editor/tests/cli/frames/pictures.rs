//! PNG frames, and what all rendered targets share: timing, scale, file names and the report.

use image::{Rgba, RgbaImage};
use serde_json::json;

use super::{Bench, manual_command, toy};

#[test]
fn png_frames_are_what_render_draws_at_any_frame_rate() {
    let bench = Bench::new(&toy());
    assert_eq!(bench.run("export toy.json --to png -o out"), "");
    let [roll, hop, still] = ["roll", "hop", "still"].map(|action| bench.sequence("out", action));
    assert_eq!([roll.len(), hop.len(), still.len()], [12, 14, 4], "at half speed, a frame takes two pictures");
    for (frame, picture) in roll.iter().enumerate() {
        assert!(*picture == bench.render(&format!("toy.json --action roll --frame {frame}")), "frame {frame}");
    }
    assert!(roll[0][(0, 0)][3] == 0 && roll[0] != roll[1]);
    assert!(hop[5] == bench.render("toy.json --action hop --frame 2.5"));

    bench.run("export toy.json --to png -o out --fps 10 --action roll --background 102030");
    let slow = bench.sequence("out", "");
    assert_eq!(slow.len(), 5, "the frames of the first export are gone");
    assert!(slow[3] == bench.render("toy.json --action roll --frame 7.2 --background 102030"));
}

#[test]
fn the_manuals_frames_are_clear_and_twice_the_size() {
    let bench = Bench::with_gecko();
    bench.run(manual_command("--to png"));
    let frames = bench.sequence("share", "walk_");
    assert_eq!((frames.len(), frames[0].dimensions(), frames[0][(0, 0)][3]), (12, (960, 900), 0));
    let coverage = |picture: &RgbaImage| picture.pixels().map(|pixel| f64::from(pixel[3])).sum::<f64>();
    let rendered = bench.render("samples/gecko/gecko.json --action walk --frame 6 --background none");
    let growth = coverage(&frames[3]) / coverage(&rendered);
    assert!((growth - 4.0).abs() < 0.02, "{growth}");
}

#[test]
fn shapes_are_drawn_again_when_larger_and_pictures_are_averaged_when_smaller() {
    let mut project = toy();
    let bench = Bench::new(&project);
    bench.run("export toy.json --to png -o large --scale 8 --action still");
    let large = bench.picture("large/png/still_0000.png");
    let alphas: Vec<_> = (0..200).map(|x| large[(x, 240)][3]).collect();
    // The ball's left edge. Enlarging its pixels would spread that over eight.
    assert_eq!((large.dimensions(), alphas[30], alphas[34]), ((648, 488), 0, 255));

    let stripes = RgbaImage::from_fn(80, 60, |x, _| Rgba(if x % 4 == 0 { [200, 0, 0, 255] } else { [0; 4] }));
    stripes.save(bench.path("stripes.png")).unwrap();
    project["texture"]["post"] = json!({ "file": "stripes.png" });
    project["layers"][1]["setup"] = json!({ "x": -40, "y": -30 });
    bench.write("toy.json", &project);
    bench.run("export toy.json --to png -o small --scale 0.25 --action still");
    let small = bench.picture("small/png/still_0000.png");
    assert_eq!((small.dimensions(), small[(15, 7)].0), ((20, 15), [200, 0, 0, 64]));
}

#[test]
fn any_action_name_becomes_a_safe_file_of_its_own() {
    let long = "长".repeat(200);
    let names = ["../up", "a b", "a_b", "A_B", "NUL", "走路", "-rf", "?*", "README.md", &long];
    let mut project = toy();
    project["actions"] = names.iter().map(|name| (*name, json!({ "length": 1 }))).collect();
    project["layers"][0]["frames"] = json!([]);
    let bench = Bench::new(&project);
    bench.run("export toy.json --to gif,png,sheet -o out");
    let stems = ["A_B-3", "NUL_", "README_md", "a_b-2", "a_b", "rf", "unnamed", "up", "走路", &"长".repeat(48)];
    assert_eq!(bench.files("out/gif"), stems.map(|stem| format!("{stem}.gif")));
    assert_eq!(
        (bench.files("out"), bench.files("out/png").len()),
        (["gif", "png", "sheet"].map(String::from).into(), 10)
    );
    assert_eq!(bench.json("out/sheet/toy.json")["animations"]["../up"], json!(["toy/up_0000"]));
    assert!(std::fs::read_to_string(bench.path("out/gif/README.md")).unwrap().contains("a_b-2.gif: \"a b\""));
}

#[test]
fn a_project_with_no_action_or_nothing_to_draw_gives_one_frame() {
    let bench = Bench::new(&json!({ "version": 2, "stage": { "width": 9, "height": 9, "fps": 24 }, "layers": [] }));
    bench.run("export toy.json --to sheet,png,gif,apng,mp4 -o out --scale 0.01");
    let files = ["png", "gif", "apng", "mp4", "sheet"].map(|target| bench.files(&format!("out/{target}")).join(" "));
    assert_eq!(files, ["setup_0000.png", "setup.gif", "setup.png", "setup.mp4", "toy.json toy.png"]);
}

#[test]
fn the_report_names_what_a_target_cannot_show() {
    let mut project = toy();
    project["actions"]["roll"]["events"] = json!([{ "at": 3, "name": "bump" }]);
    project["actions"]["roll"]["plays"] = 1.into();
    project["layers"][0]["blend"] = "add".into();
    project["layers"][0]["live"] = true.into();
    project["layers"][1]["button"] = json!({ "label": "Buy" });
    project["layers"][1]["displays"] = json!({ "button": { "type": "hit", "shape": "rectangle", "w": 9, "h": 9 } });
    project["texture"]["post"] = json!({ "file": "gone.png" });
    let bench = Bench::new(&project);
    let warnings = bench.run("export toy.json --to sheet,png,gif,apng,mp4 -o out --action roll --fps 60");
    let named_by = |words: &str| {
        let lines = warnings.lines().filter(|line| line.contains(words));
        lines.map(|line| line.split(": ").nth(1).unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(named_by("events, so these are left out: \"bump\""), "png gif apng mp4", "{warnings}");
    assert_eq!(named_by("layer \"ball\" blends only"), "png gif apng sheet", "notes follow warnings");
    assert_eq!(named_by("image \"post\" is missing"), "sheet png gif apng mp4");
    assert_eq!(named_by("hit areas, so these are left out: \"post\""), "sheet");
    assert_eq!(named_by("partial transparency"), "gif");
    assert_eq!(named_by("has 50.0 frames a second"), "gif");
    assert_eq!(named_by("no transparency"), "mp4");
    assert_eq!(named_by("stops on frame 11.6, short of its pose at 12"), "sheet png apng mp4");
    assert_eq!(named_by("no buttons, so these have no link and no states: \"post\""), "sheet png gif apng mp4");
    assert_eq!(named_by("keep the designer's words: \"ball\""), "sheet png gif apng mp4");

    let on_colour = bench.run("export toy.json --to gif,mp4 -o out --action still --background 000000");
    assert!(!["blends", "transparency", "events", "stops"].iter().any(|word| on_colour.contains(word)), "{on_colour}");
}

#[test]
fn too_many_or_too_large_pictures_are_refused() {
    let mut project = toy();
    project["actions"]["roll"]["length"] = 50_000.into();
    project["stage"]["width"] = 4000.into();
    let bench = Bench::new(&project);
    for (flags, cause) in [("--fps 240", "500000 pictures"), ("--action still --scale 8", "32000 × 488 pixels")] {
        let (code, _, errors) = bench.attempt(&format!("export toy.json --to png -o out {flags}"));
        assert!(code == 1 && errors.contains(cause) && !bench.path("out").exists(), "{errors}");
    }
}
