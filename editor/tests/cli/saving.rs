//! Saves that are killed or run out of room. `convert` saves with the code that the editor's Save uses.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Cursor;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use moorea_engine::Project;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::succeeds;

const SIGKILL: i32 = 9;
const SIGXFSZ: i32 = 25;
const PICTURES: u32 = 12;
/// Larger than any picture, so that a limit can also fall inside the JSON.
const JSON_PADDING: usize = 20_000;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Version2,
    /// Its picture has this name, and the JSON does not say so.
    Classic(&'static str),
}

const KINDS: [Kind; 4] =
    [Kind::Version2, Kind::Classic("toy.png"), Kind::Classic("texture.png"), Kind::Classic("sheet.png")];

/// A PNG that does not compress.
fn noise(seed: u32, height: u32) -> Vec<u8> {
    let (mut rng, mut bytes) = (fastrand::Rng::with_seed((seed * 1000 + height).into()), Vec::new());
    let image = image::RgbImage::from_fn(64, height, |_, _| image::Rgb([rng.u8(..), rng.u8(..), rng.u8(..)]));
    image.write_to(&mut Cursor::new(&mut bytes), image::ImageFormat::Png).unwrap();
    bytes
}

/// `toy.json`, whose stage and pictures all differ from one edition to the next, under the same names.
fn write_project(folder: &Path, kind: Kind, edition: u32) {
    fs::create_dir_all(folder.join("images")).unwrap();
    let stage = json!({ "width": 100 + edition, "height": 100, "fps": 24 });
    let mut project = json!({ "stage": stage, "layers": [], "texture": {}, "notes": "x".repeat(JSON_PADDING) });
    if let Kind::Classic(picture) = kind {
        fs::write(folder.join(picture), noise(edition, 40)).unwrap();
        project["texture"]["all"] = json!({ "x": 0, "y": 0, "w": 8, "h": 8 });
    } else {
        project["version"] = 2.into();
        for number in 1..=PICTURES {
            let file = format!("images/{number}.png");
            fs::write(folder.join(&file), noise(edition, 6 * number)).unwrap();
            project["texture"][number.to_string()] = json!({ "file": file });
        }
    }
    fs::write(folder.join("toy.json"), project.to_string()).unwrap();
}

/// The stage's width and every picture of the project at `path`.
fn contents(path: &Path) -> (u32, Vec<Vec<u8>>) {
    let project = Project::open(path).unwrap();
    assert_eq!(project.warnings(), [""; 0]);
    let pictures = project.document().textures.values().map(|texture| texture.picture().bytes().unwrap().to_vec());
    (project.document().stage.width, pictures.collect())
}

/// Every file and folder under `folder`, with its size.
fn listing(folder: &Path) -> BTreeMap<PathBuf, u64> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(listing(&path));
        }
        found.insert(path.clone(), if path.is_dir() { 0 } else { path.metadata().unwrap().len() });
    }
    found
}

/// An old project in `work/`, and a new one to save over it.
struct Trial {
    root: TempDir,
    old: (u32, Vec<Vec<u8>>),
    new: (u32, Vec<Vec<u8>>),
}

impl Trial {
    fn new(kind: Kind) -> Self {
        let root = TempDir::new().unwrap();
        let written = |folder: &str, edition| {
            write_project(&root.path().join(folder), kind, edition);
            contents(&root.path().join(folder).join("toy.json"))
        };
        Self { old: written("work", 1), new: written("new", 2), root }
    }

    fn work(&self) -> PathBuf {
        self.root.path().join("work")
    }

    fn saved(&self) -> (u32, Vec<Vec<u8>>) {
        contents(&self.work().join("toy.json"))
    }

    fn command(&self, shell_first: &str) -> Command {
        let mut command = Command::new("sh");
        command.arg("-c").arg(format!("{shell_first} exec \"$0\" convert new/toy.json work/toy.json"));
        command.arg(env!("CARGO_BIN_EXE_moorea")).current_dir(self.root.path());
        command
    }

    fn save(&self, shell_first: &str) -> Output {
        self.command(shell_first).output().unwrap()
    }

    fn temporary_files(&self) -> Vec<PathBuf> {
        listing(&self.work()).into_keys().filter(|path| path.extension().is_some_and(|it| it == "tmp")).collect()
    }
}

/// The system kills a process at the byte at which a file outgrows its limit, so each limit is another moment.
#[test]
fn a_kill_inside_any_file_leaves_the_old_project_and_the_next_save_tidies_up() {
    for kind in KINDS {
        let mut pictures_done = BTreeSet::new();
        let (step, pictures) = if let Kind::Version2 = kind { (2, PICTURES as usize) } else { (12, 1) };
        for blocks in (1..).step_by(step) {
            let trial = Trial::new(kind);
            let before = listing(&trial.work()).len();
            let status = trial.save(&format!("ulimit -c 0; ulimit -f {blocks};")).status;
            if !status.success() {
                assert_eq!((status.signal(), trial.temporary_files().len()), (Some(SIGXFSZ), 1));
                assert!(trial.saved() == trial.old, "{kind:?}, killed after {blocks} blocks");
                pictures_done.insert(listing(&trial.work()).len() - before - 1);
                assert!(trial.save("").status.success());
            }
            assert!(trial.saved() == trial.new && trial.temporary_files().is_empty(), "{kind:?}");
            if status.success() {
                break;
            }
        }
        assert_eq!(pictures_done, (0..=pictures).collect(), "a kill lands in every picture and in the JSON");
    }
}

#[test]
fn a_sigkill_at_any_moment_leaves_the_old_project_or_the_new_one() {
    const WANTED: usize = 12;
    let mut landed = 0;
    for attempt in 0..400 {
        let trial = Trial::new(Kind::Version2);
        let count = || fs::read_dir(trial.work().join("images")).unwrap().count();
        let before = count();
        let mut child = trial.command("").stdout(Stdio::null()).spawn().unwrap();
        while count() <= before + attempt % PICTURES as usize && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        let was_killed = child.wait().unwrap().signal() == Some(SIGKILL);
        let saved = trial.saved();
        assert!(saved == trial.old || saved == trial.new);
        landed += usize::from(was_killed && saved == trial.old && count() > before);
        if landed == WANTED {
            return;
        }
    }
    panic!("only {landed} kills came between the first new file and the last");
}

#[test]
fn a_save_that_runs_out_of_room_says_so_and_leaves_the_folder_as_it_was() {
    for kind in KINDS {
        for blocks in [0, 9, 35] {
            let trial = Trial::new(kind);
            let before = listing(&trial.work());
            let output = trial.save(&format!("trap '' XFSZ; ulimit -f {blocks};"));
            let errors = String::from_utf8(output.stderr).unwrap();
            assert!(
                output.status.code() == Some(1) && errors.contains("cannot be written: File too large"),
                "{errors}"
            );
            assert_eq!(listing(&trial.work()), before);
            assert!(trial.saved() == trial.old);
        }
    }
}

#[test]
fn a_temporary_file_that_another_save_is_writing_is_left_alone() {
    let trial = Trial::new(Kind::Version2);
    let path = trial.work().join(".moorea-other.tmp");
    fs::write(&path, "half").unwrap();
    let held = fs::File::open(&path).unwrap();
    held.lock().unwrap();
    assert!(trial.save("").status.success());
    assert_eq!(trial.temporary_files(), [path]);
}

#[test]
fn a_classic_project_saved_into_a_folder_leaves_its_neighbour_its_picture() {
    for (picture, must_name_it) in [("sheet.png", true), ("texture.png", false), ("toy.png", false)] {
        let trial = Trial::new(Kind::Classic(picture));
        let path = trial.work().join("other.json");
        for _ in 0..2 {
            succeeds(trial.root.path(), &["convert", "new/toy.json", "work/other.json"]);
            assert!(trial.saved() == trial.old && contents(&path) == trial.new, "{picture}");
            let saved: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
            assert_eq!(saved.get("version"), None);
            assert_eq!(saved["picture"].as_str(), must_name_it.then_some("images/other.png"));
        }
    }
}
