//! `check` and `export` in a build: several files, saved settings, JSON, strictness, watching and progress.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use image::{Rgba, RgbaImage};
use moorea_exporters::Target;
use serde_json::{Value, json};

use crate::frames::{Bench, samples, toy};

const MANUAL: &str = include_str!("../../../docs/command-line.md");

fn saved_with(settings: Value) -> Value {
    let mut project = toy();
    project["export"] = settings;
    project
}

fn with_picture(file: &str) -> Value {
    let mut project = toy();
    project["texture"]["post"] = json!({ "file": file });
    project
}

/// The exit code, and stdout as JSON.
fn as_json(bench: &Bench, arguments: &str) -> (i32, Value) {
    let (code, out, _) = bench.attempt(&format!("{arguments} --json"));
    (code, serde_json::from_str(&out).unwrap())
}

#[test]
fn several_files_get_a_folder_each_and_one_failure_stops_no_other() {
    let bench = Bench::new(&toy());
    bench.write("art/my hero.json", &toy());
    bench.write("bad.json", "{");
    let files = ["toy.json", "bad.json", "art/my hero.json"];
    let (code, out, errors) =
        crate::moorea(&bench.path(""), &[&["export", "--to", "gif", "-o", "out"], &files[..]].concat());
    assert_eq!((code, out.lines().count(), bench.files("out")), (1, 2, vec!["my_hero".into(), "toy".into()]));
    assert!(bench.path("out/my_hero/gif/roll.gif").is_file());
    assert!(errors.contains("note: toy.json: gif: ") && errors.contains("\nerror: bad.json: "), "{errors}");

    bench.write("art/Toy.json", &toy());
    let (code, _, errors) = bench.attempt("export toy.json art/Toy.json --to gif -o clash");
    assert!(
        code == 2 && errors.contains("toy.json also takes the folder") && !bench.path("clash").exists(),
        "{errors}"
    );
}

#[test]
fn saved_settings_are_the_defaults_and_flags_replace_them() {
    let bench = Bench::new(&toy());
    let settings = json!({ "targets": ["png"], "folder": "../built", "actions": ["roll", "gone"], "scale": 2, "fps": 6,
        "background": [1, 2, 3] });
    bench.write("art/hero.json", &saved_with(settings));
    let seen = |folder| {
        let frames = bench.sequence(folder, "");
        (frames.len(), frames[0].width(), frames[0][(0, 0)].0)
    };
    assert!(bench.run("export art/hero.json").contains("name action \"gone\", which is gone"));
    assert_eq!(seen("built"), (3, 162, [1, 2, 3, 255]));
    assert_eq!(bench.run("export art/hero.json -o flags --scale 1 --action still --fps 12 --background none"), "");
    assert_eq!(seen("flags"), (2, 81, [0; 4]));
    bench.run("export art/hero.json --no-saved --to png -o plain");
    assert_eq!(seen("plain"), (30, 81, [0; 4]));

    fs::copy(bench.path("art/hero.json"), bench.path("art/twin.json")).unwrap();
    let (code, _, errors) = bench.attempt("export art/hero.json art/twin.json");
    assert!(code == 1 && errors.contains("error: art/twin.json: art/hero.json is also exported to"), "{errors}");

    bench.write("odd.json", &saved_with(json!({ "targets": ["paper"], "folder": "x" })));
    bench.write("scaled.json", &saved_with(json!({ "scale": 2 })));
    for (arguments, cause) in [
        ("toy.json -o x", "pass --to"),
        ("toy.json -o x --watch", "pass --to"),
        ("scaled.json -o x", "pass --to"),
        ("toy.json --to png", "pass -o"),
        ("odd.json", "settings are not used: unknown variant `paper`"),
    ] {
        let (code, _, errors) = bench.attempt(&format!("export {arguments}"));
        assert!(code == 2 && errors.contains(cause), "{arguments}: {errors}");
    }
}

#[test]
fn a_saved_folder_is_used_only_inside_the_projects_or_the_current_one() {
    let bench = Bench::new(&toy());
    let export_to = |folder: &str| {
        bench.write("game/art/it.json", &saved_with(json!({ "targets": ["apng"], "folder": folder })));
        crate::moorea(&bench.path("game"), &["export", "art/it.json"])
    };
    assert!(export_to("..\\built").0 == 0 && bench.path("game/built/apng").is_dir());
    let mut outside = vec!["../../out", "..\\..\\out", "../../out/../game/built"];
    let absolute = bench.path("out").display().to_string();
    outside.push(&absolute);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(bench.path(""), bench.path("game/art/apng")).unwrap();
        outside.extend(["apng/out", "."]);
    }
    for folder in outside {
        let (code, _, errors) = export_to(folder);
        assert!(code == 2 && errors.contains("pass -o") && errors.contains(folder), "{folder}: {errors}");
        assert_eq!(bench.files(""), ["game", "toy.json"]);
    }
}

#[test]
fn saved_settings_narrow_only_their_own_targets_and_say_so() {
    let settings = json!({ "targets": ["apng"], "actions": ["roll"], "scale": 2, "fps": 6, "background": [1, 2, 3] });
    let bench = Bench::new(&saved_with(settings));
    let warnings = bench.run("export toy.json -o out");
    assert!(warnings.contains("leave out \"hop\", \"still\"; --no-saved"), "{warnings}");
    assert_eq!(bench.run("export toy.json --to png -o out"), "");
    let frames = bench.sequence("out", "");
    assert_eq!((frames.len(), frames[0].width(), frames[0][(0, 0)].0), (30, 81, [0; 4]));
}

#[test]
fn saved_settings_may_hold_nulls_and_numbers_as_text() {
    let settings = json!({ "targets": ["png"], "folder": "out", "scale": "2", "actions": null, "transparent": "True" });
    let bench = Bench::new(&saved_with(settings));
    assert_eq!(bench.run("export toy.json"), "");
    assert_eq!(bench.picture("out/png/still_0000.png").width(), 162);
}

#[test]
fn strict_allows_what_a_target_can_never_hold() {
    let bench = Bench::with_gecko();
    let (code, result) = as_json(&bench, "export samples/gecko/gecko.json --to sheet -o out --strict");
    assert!(code == 0 && result["files"][0]["notes"].to_string().contains("events"), "{result}");
    assert!(bench.run("export toy.json --to gif -o out --strict").starts_with("note: gif: "));
    bench.run("new game --template hilo");
    let (code, _, errors) = crate::moorea(&bench.path("game"), &["export", "art/hero.json", "--strict"]);
    assert_eq!(code, 0, "{errors}");
}

#[test]
fn an_export_speaks_up_about_files_in_its_way() {
    let bench = Bench::new(&toy());
    let (code, _, errors) = bench.attempt("export toy.json --to apng -o toy.json");
    assert!(code == 1 && errors.contains("toy.json is a file, not a folder"), "{errors}");

    let export = "export toy.json --to apng -o out";
    bench.run(export);
    bench.write("out/apng/README.md", "mine");
    assert_eq!(bench.attempt(&format!("{export} --strict")).0, 1);
    assert!(bench.run(export).starts_with("warning: apng: \"README.md\" was edited"));
    assert_eq!(bench.run(export), "");
}

#[test]
fn new_overlooks_what_a_file_manager_leaves() {
    let bench = Bench::new(&toy());
    [".DS_Store", "Thumbs.db", "desktop.ini"].iter().for_each(|name| bench.write(&format!("game/{name}"), ""));
    bench.run("new game");
    assert!(bench.path("game/index.html").is_file());
}

#[test]
fn json_holds_results_warnings_and_errors() {
    let bench = Bench::new(&with_picture("gone.png"));
    let (code, result) = as_json(&bench, "check toy.json none.json");
    let [good, bad] = [&result["files"][0], &result["files"][1]];
    assert_eq!((code, &result["ok"], &good["ok"], &bad["ok"]), (1, &json!(false), &json!(true), &json!(false)));
    assert_eq!((&good["width"], &good["actions"][1]), (&json!(81), &json!({ "name": "hop", "frames": 7, "plays": 3 })));
    assert!(good["warnings"][0].as_str().unwrap().contains("gone.png") && good["error"].is_null());
    assert!(bad["error"].as_str().unwrap().starts_with("none.json: "));

    let (code, result) = as_json(&bench, "export toy.json --to apng --action fly -o out");
    assert_eq!((code, &result["files"][0]["error"]), (1, &json!("the project has no action \"fly\"")));
    let (code, result) = as_json(&bench, "export toy.json --to apng -o out");
    let package = &result["files"][0]["packages"][0];
    let written = tree(&bench.path(package["folder"].as_str().unwrap()));
    let bytes: usize =
        written.iter().filter(|(name, _)| !name.ends_with(".moorea-export")).map(|(_, it)| it.len()).sum();
    assert_eq!((code, &package["target"], &package["bytes"]), (0, &json!("apng"), &json!(bytes)));
}

#[test]
fn strict_fails_on_any_warning_and_writes_nothing() {
    let bench = Bench::new(&toy());
    bench.write("lacking.json", &with_picture("gone.png"));
    bench.run("check toy.json --strict");
    bench.run("export toy.json --to apng -o clean --strict");
    for arguments in
        ["check lacking.json", "export lacking.json --to apng -o out", "export toy.json --to apng,mp4 -o out"]
    {
        let (code, _, errors) = bench.attempt(&format!("{arguments} --strict"));
        let has_both = errors.starts_with("warning: ") && errors.contains("\nerror: --strict allows no warning");
        assert!(code == 1 && has_both && !bench.path("out").exists(), "{errors}");
    }
}

#[test]
fn the_manuals_commands_work_and_print_its_json() {
    let bench = Bench::new(&toy());
    ["art/hero.json", "art/slime.json"].iter().for_each(|file| bench.write(file, &toy()));
    let commands = samples(MANUAL, "sh").into_iter().flat_map(str::lines).map(|line| &line["moorea ".len()..]);
    let outputs: Vec<_> = commands.map(|command| bench.attempt(command)).collect();
    assert!(outputs.iter().all(|(code, ..)| *code == 0) && bench.path("game/slime/sheet/slime.json").is_file());

    let without_sizes =
        |text: &str| serde_json::from_str::<Value>(text).unwrap().to_string().replace(char::is_numeric, "");
    assert_eq!(without_sizes(&outputs.last().unwrap().1), without_sizes(samples(MANUAL, "json")[0]));
}

/// Every file under a folder, by its relative path.
fn tree(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut waiting) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(path) = waiting.pop() {
        match path.read_dir() {
            Ok(entries) => waiting.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => drop(files.insert(path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).unwrap())),
        }
    }
    files
}

#[test]
fn two_processes_write_the_same_bytes_for_every_target() {
    let targets: Vec<_> = Target::ALL.iter().map(|target| target.name()).collect();
    let [first, second] = ["first", "second/deeper"].map(|out| {
        let bench = Bench::with_gecko();
        let choices = "--action walk --skin beach --scale 0.5 --fps 6";
        bench.run(&format!("export samples/gecko/gecko.json --to {} -o {out} {choices}", targets.join(",")));
        tree(&bench.path(out))
    });
    assert!(first.keys().eq(second.keys()));
    assert!(targets.iter().all(|target| first.keys().filter(|file| file.starts_with(target)).count() > 2));
    let differing: Vec<_> = first.keys().filter(|file| first[*file] != second[*file]).collect();
    assert!(differing.is_empty(), "{differing:?}");
}

struct Watch {
    child: Child,
    rounds: Receiver<Value>,
}

impl Watch {
    /// Its log and its packages are beside the project, where they must not set it off.
    fn start(bench: &Bench) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_moorea"));
        command.args("export toy.json --to png --action still -o out --watch --json".split(' '));
        let log = fs::File::create(bench.path("log")).unwrap();
        let mut child = command.current_dir(bench.path("")).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let (lines, (sender, rounds)) = (BufReader::new(child.stdout.take().unwrap()).lines(), channel());
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Self { child, rounds }
    }

    /// Whether the next round succeeds, which must be the last for now.
    #[track_caller]
    fn succeeds(&self) -> bool {
        let round = self.rounds.recv_timeout(Duration::from_secs(120)).unwrap();
        assert_eq!(self.rounds.recv_timeout(Duration::from_millis(500)).ok(), None, "after {round}");
        round["ok"] == true
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn watch_follows_the_project_and_its_pictures_and_outlives_a_broken_file() {
    let bench = Bench::new(&json!("not a project yet"));
    fs::create_dir(bench.path("images")).unwrap();
    // By renaming, so that each change is one round.
    let save = |text: String| {
        bench.write("images/new", &text);
        fs::rename(bench.path("images/new"), bench.path("toy.json")).unwrap();
    };
    let paint = |red| {
        RgbaImage::from_pixel(8, 8, Rgba([red, 0, 0, 255])).save(bench.path("images/new.png")).unwrap();
        fs::rename(bench.path("images/new.png"), bench.path("images/post.png")).unwrap();
    };
    let red = || bench.picture("out/png/still_0000.png")[(44, 34)][0];
    paint(10);
    let (watch, mut project) = (Watch::start(&bench), with_picture("images/post.png"));
    assert!(!watch.succeeds());
    save(project.to_string());
    assert!(watch.succeeds() && red() == 10);
    paint(200);
    assert!(watch.succeeds() && red() == 200);

    save(project.to_string()[..50].to_owned());
    assert!(!watch.succeeds() && red() == 200, "the last good export stays");
    project["actions"]["still"]["length"] = 2.into();
    save(project.to_string());
    assert!(watch.succeeds() && bench.files("out/png").len() == 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_progress_bar_shows_on_a_terminal_and_nowhere_else() {
    let (bench, arguments) = (Bench::with_gecko(), "export samples/gecko/gecko.json --to png --action walk -o out");
    let mut on_terminal = Command::new("script");
    on_terminal.args(["-qec", &format!("\"$MOOREA\" {arguments}"), "/dev/null"]).current_dir(bench.path(""));
    let output = on_terminal.env("MOOREA", env!("CARGO_BIN_EXE_moorea")).env("TERM", "xterm").output().unwrap();
    let screen = String::from_utf8(output.stdout).unwrap();
    let percent = |line: &str| line.split_once("] ")?.1.split_once('%')?.0.trim().parse::<u32>().ok();
    let seen: Vec<_> = screen.split('\r').filter_map(percent).collect();
    assert!(seen.is_sorted() && seen.first() < seen.last() && screen.contains("% Rendering walk"), "{screen:?}");
    let wipe = format!("\r{}\rnote: ", " ".repeat(76));
    assert!(output.status.success() && screen.contains(&wipe) && !screen.contains('\x1b'), "{screen:?}");
    assert_eq!(bench.run(&format!("{arguments} --fps 1")).find(['\r', '%']), None);
}
