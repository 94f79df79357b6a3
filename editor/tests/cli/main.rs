//! The command line's contract: output, exit codes and messages.
#![allow(clippy::unwrap_used)]

mod frames;
mod games;
#[cfg(target_os = "linux")]
mod limits;
mod photoshop;
mod pipelines;
mod preview;
#[path = "../support/psd.rs"]
mod psd;
#[cfg(target_os = "linux")]
mod saving;
mod size;

use std::path::Path;
use std::process::Command;

use serde_json::Value;

const GECKO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/gecko/gecko.json");

/// Runs `moorea` in a folder with no display, and returns its exit code, stdout and stderr.
fn moorea(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_moorea"));
    let output = command
        .args(arguments)
        .current_dir(folder)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[track_caller]
fn succeeds(folder: &Path, arguments: &[&str]) -> String {
    let (code, out, errors) = moorea(folder, arguments);
    assert_eq!(code, 0, "{errors}");
    out
}

#[test]
fn check_prints_a_summary_and_sends_warnings_to_stderr() {
    let folder = tempfile::tempdir().unwrap();
    assert!(succeeds(folder.path(), &["check", GECKO]).contains("action      jump: 36 frames, plays once\n"));
    std::fs::copy(GECKO, folder.path().join("alone.json")).unwrap();
    let (code, out, errors) = moorea(folder.path(), &["check", "alone.json"]);
    assert!(code == 0 && out.ends_with("warnings    14\n"), "{out}");
    assert_eq!(errors.lines().filter(|line| line.starts_with("warning: alone.json: picture")).count(), 14);
}

#[test]
fn check_names_buttons_and_what_follows_an_action() {
    let folder = tempfile::tempdir().unwrap();
    let project = serde_json::json!({
        "version": 2,
        "stage": { "width": 64, "height": 64, "fps": 24 },
        "actions": { "intro": { "length": 9, "plays": 1, "next": "idle" }, "idle": { "length": 9 } },
        "layers": [{ "name": "buy", "button": { "label": "Buy now", "link": "sale.html" } }],
    });
    std::fs::write(folder.path().join("banner.json"), project.to_string()).unwrap();
    let out = succeeds(folder.path(), &["check", "banner.json"]);
    let lines = "button      buy: \"Buy now\", to sale.html\naction      intro: 9 frames, plays once, then idle\n";
    assert!(out.contains(lines), "{out}");
}

#[test]
fn a_converted_project_poses_the_same_and_pose_takes_an_action_frame_and_skin() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| succeeds(folder.path(), arguments);
    run(&["convert", GECKO, "新 folder/copy.json"]);
    assert_eq!(run(&["pose", "新 folder/copy.json"]), run(&["pose", GECKO]));

    let report: Value =
        serde_json::from_str(&run(&["pose", GECKO, "--action", "walk", "--frame", "3", "--skin", "beach"])).unwrap();
    assert_eq!((report["actions"].as_object().unwrap().len(), &report["actions"]["walk"]["frames"]), (1, &24.into()));
    assert!(report["actions"]["walk"]["samples"]["3"].as_array().unwrap().iter().any(|item| item["image"] == "hat"));
}

#[test]
fn render_draws_the_stage_on_the_background_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    for renderer in ["cpu", "gpu"] {
        succeeds(
            folder.path(),
            &["render", GECKO, "-o", "new/frame.png", "--background", "102030", "--renderer", renderer],
        );
        let image = image::open(folder.path().join("new/frame.png")).unwrap().into_rgba8();
        assert_eq!((image.dimensions(), image.get_pixel(0, 0).0), ((480, 450), [16, 32, 48, 255]));
        assert_eq!(image.get_pixel(270, 285).0, [0xff, 0xf3, 0xc4, 255], "the belly");
    }
}

#[test]
fn export_writes_a_folder_for_each_target() {
    let folder = tempfile::tempdir().unwrap();
    let report = succeeds(folder.path(), &["export", GECKO, "--to", "all,auto", "-o", "site"]);
    for target in ["css", "dom", "canvas", "webgl", "flash", "auto"] {
        assert!(report.lines().any(|line| line.starts_with(target)), "{report}");
        assert!(folder.path().join("site").join(target).join("index.html").is_file());
    }
}

#[test]
fn the_manuals_dragonbones_command_writes_the_files_that_it_loads() {
    let (folder, manual) = (tempfile::tempdir().unwrap(), include_str!("../../../docs/dragonbones-export.md"));
    let command = manual.lines().find_map(|line| line.strip_prefix("moorea ")).unwrap();
    let words = command.split(' ').map(|word| if word == "samples/gecko/gecko.json" { GECKO } else { word });
    succeeds(folder.path(), &words.collect::<Vec<_>>());
    for file in ["gecko_ske.json", "gecko_tex.json", "gecko_tex.png"] {
        assert!(manual.contains(file) && folder.path().join("game/dragonbones").join(file).is_file(), "{file}");
    }
}

#[test]
fn bad_input_exits_1_with_one_line_and_bad_usage_exits_2() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bad.json"), "{\n\"layers\": [}").unwrap();
    let bad_input: [(&[&str], &str); 6] = [
        (&["check", "bad.json"], "error: bad.json: line 2, column 12: "),
        (&["pose", "none.json"], "error: none.json: "),
        (&["pose", GECKO, "--action", "fly"], "there is no action named \"fly\"; there are: \"idle\""),
        (&["check", GECKO, "--skin", "snow"], "there is no skin named \"snow\""),
        (&["render", GECKO, "--frame", "99", "-o", "x.png"], "there is no frame 99: action \"idle\" ends at 48"),
        (&["convert", GECKO, "bad.json/out.json"], "cannot be written"),
    ];
    for (arguments, expected) in bad_input {
        let (code, out, errors) = moorea(folder.path(), arguments);
        assert!(code == 1 && out.is_empty() && errors.lines().count() == 1 && errors.contains(expected), "{errors}");
    }
    let bad_usage: [&[&str]; 4] = [
        &["render", GECKO],
        &["render", GECKO, "-o", "x.png", "--background", "red"],
        &["export", GECKO, "--to", "paper", "-o", "x"],
        &[GECKO, "check", GECKO],
    ];
    for arguments in bad_usage {
        assert_eq!(moorea(folder.path(), arguments).0, 2, "{arguments:?}");
    }
}

#[test]
fn render_never_takes_the_place_of_a_projects_picture() {
    let folder = tempfile::tempdir().unwrap();
    succeeds(folder.path(), &["render", GECKO, "-o", "sheet.png"]);
    std::fs::write(folder.path().join("a.json"), r#"{"layers": [], "texture": {"a": {"w": 4, "h": 4}}}"#).unwrap();
    std::fs::create_dir(folder.path().join("out")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("../sheet.png", folder.path().join("out/link.png")).unwrap();
    for out in ["./sheet.png", "a.png", if cfg!(unix) { "out/link.png" } else { "SHEET.png" }] {
        let (code, _, errors) = moorea(folder.path(), &["render", "a.json", "-o", out]);
        assert!(code == 1 && errors.contains("the project's own picture"), "{errors}");
    }
    assert_eq!(moorea(folder.path(), &["render", "a.json", "-o", "a.jpg"]).0, 2);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_editor_names_what_works_without_one() {
    let (code, _, errors) = moorea(&std::env::temp_dir(), &[]);
    assert_eq!(code, 1);
    assert!(
        ["display", "check", "convert", "pose", "render", "export"].iter().all(|word| errors.contains(word)),
        "{errors}"
    );
}
