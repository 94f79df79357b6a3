//! Saves that fail, that meet another program's changes, or that the user does not wait for; and earlier versions.

use std::fs;
use std::path::Path;

use eframe::egui::{Key, Modifiers};
use moorea::edit::layers;
use moorea::state::Editor;
use moorea_engine::Project;

use crate::driver::{DATA, Driver};

const FILE: &str = "work/toy.json";

impl Driver {
    /// [`Self::with_box`], saved as `work/toy.json`.
    pub fn with_saved_box() -> Self {
        let mut driver = Self::with_box();
        driver.ctrl(Key::S);
        driver.choose(FILE);
        driver
    }

    pub fn turn_box(&mut self, degrees: u32) {
        self.click("Layer box");
        self.enter("Rotation", &degrees.to_string());
    }

    pub fn box_rotation(&self) -> f64 {
        self.values("box").transform.rotation
    }

    pub fn menu(&mut self, title: &str, item: &str) {
        self.click(title);
        self.click(item);
    }

    /// The box's rotation in a file of this test's folder.
    pub fn saved_rotation(&self, file: &str) -> f64 {
        let editor = Editor::new(Project::open(self.path(file)).unwrap());
        let layer = editor.document().root().layers[0].id;
        moorea::edit::pose::properties(editor.document(), layer, editor.target()).unwrap().transform.rotation
    }
}

/// Renames the layer in the file, which keeps its size and its time.
fn change_behind_its_back(path: &Path) -> String {
    let time = path.metadata().unwrap().modified().unwrap();
    let text = fs::read_to_string(path).unwrap();
    let changed = text.replace("\"name\":\"box\"", "\"name\":\"bag\"");
    assert!(changed != text, "{text}");
    fs::write(path, &changed).unwrap();
    fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    changed
}

fn in_conflict() -> (Driver, String) {
    let mut driver = Driver::with_saved_box();
    driver.turn_box(30);
    let theirs = change_behind_its_back(&driver.path(FILE));
    driver.ctrl(Key::S);
    assert!(driver.shows("The file has changed on disk"));
    assert_eq!(fs::read_to_string(driver.path(FILE)).unwrap(), theirs);
    (driver, theirs)
}

#[test]
fn a_changed_file_is_asked_about_until_it_is_reloaded() {
    let (mut driver, _) = in_conflict();
    driver.click("Cancel");
    assert_eq!(driver.title(), "toy* – Moorea");
    driver.ctrl(Key::S);
    driver.click("Reload");
    assert_eq!((driver.title(), driver.values("bag").transform.rotation), ("toy – Moorea", 0.0));
    driver.ctrl(Key::S);
    assert!(driver.shows("Saved "));
}

#[test]
fn enter_keeps_both_sides_of_a_conflict() {
    let (mut driver, theirs) = in_conflict();
    driver.key(Key::Enter);
    driver.choose("work/mine");
    assert_eq!((driver.title(), driver.saved_rotation("work/mine.json")), ("mine – Moorea", 30.0));
    assert_eq!(fs::read_to_string(driver.path(FILE)).unwrap(), theirs);
}

#[test]
fn what_is_overwritten_is_among_the_earlier_versions() {
    let (mut driver, _) = in_conflict();
    driver.click("Overwrite");
    assert_eq!((driver.title(), driver.saved_rotation(FILE)), ("toy – Moorea", 30.0));
    driver.menu("File", "Earlier versions…");
    driver.click("1 save before that");
    driver.click("Open");
    assert!(driver.shows("Layer bag"));
}

#[test]
fn a_file_that_was_only_touched_or_deleted_is_saved_without_a_question() {
    let mut driver = Driver::with_saved_box();
    fs::write(driver.path(FILE), fs::read(driver.path(FILE)).unwrap()).unwrap();
    for degrees in [10, 20] {
        driver.turn_box(degrees);
        driver.ctrl(Key::S);
        assert_eq!(driver.saved_rotation(FILE), f64::from(degrees));
        fs::remove_dir_all(driver.path("work")).unwrap();
    }
}

#[test]
fn saving_a_script_asks_before_replacing_the_json_beside_it() {
    let mut driver = Driver::with_saved_box();
    let text = fs::read_to_string(driver.path(FILE)).unwrap();
    fs::write(driver.path("work/toy.js"), format!("var toy = {text};")).unwrap();
    driver.drop_file("work/toy.js");
    driver.ctrl(Key::S);
    assert!(driver.shows("The file has changed on disk"));
}

#[test]
fn an_edit_made_during_a_save_stays_unsaved() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::new(Driver::with_box().reopened());
    let layer = editor.document().root().layers[0].id;
    editor.edit("Hide", |document| layers::change(document, layer, |layer| layer.hidden = true));
    let save = editor.begin_save(&folder.path().join("toy.json")).unwrap();
    editor.edit("Lock", |document| layers::change(document, layer, |layer| layer.locked = true));
    editor.finish_save(save.write(None).unwrap());
    assert!(editor.has_unsaved_changes() && editor.history().saved_at() == Some(1));
    editor.undo();
    assert!(!editor.has_unsaved_changes());
}

#[test]
fn closing_during_a_save_waits_for_it() {
    let mut driver = Driver::with_saved_box();
    driver.turn_box(30);
    // The save cannot get past its versions' lock.
    let shelf = fs::read_dir(driver.path(DATA).join("versions")).unwrap().next().unwrap().unwrap().path();
    let lock = fs::File::open(shelf.join("lock")).unwrap();
    lock.lock().unwrap();
    for key in [Key::S, Key::S, Key::W] {
        driver.harness.key_press_modifiers(Modifiers::COMMAND, key);
        driver.harness.run();
    }
    assert!(driver.shows("Saving ") && !driver.shows("Save your changes?") && driver.title() == "toy* – Moorea");
    lock.unlock().unwrap();
    driver.settle();
    assert_eq!((driver.title(), driver.saved_rotation(FILE)), ("Moorea", 30.0));
}

#[test]
fn the_last_ten_versions_come_back_with_their_pictures() {
    let mut driver = Driver::with_saved_box();
    for degrees in 1..=11 {
        driver.turn_box(degrees);
        driver.ctrl(Key::S);
    }
    driver.ctrl(Key::S);
    let picture = fs::read(driver.path("work/images/box.png")).unwrap();
    fs::remove_dir_all(driver.path("work/images")).unwrap();
    driver.menu("File", "Earlier versions…");
    assert!(!driver.shows("10 saves before that"));
    driver.click("9 saves before that");
    driver.click("Open");
    assert_eq!((driver.title(), driver.box_rotation(), driver.saved_rotation(FILE)), ("toy* – Moorea", 2.0, 11.0));
    driver.ctrl(Key::S);
    assert_eq!(driver.saved_rotation(FILE), 2.0);
    assert_eq!(fs::read(driver.path("work/images/box.png")).unwrap(), picture);
}

#[track_caller]
fn assert_save_fails(driver: &mut Driver, cause: &str) {
    let (before, document) = (fs::read(driver.path(FILE)).unwrap(), driver.document().clone());
    driver.ctrl(Key::W);
    driver.click("Save");
    assert!(
        driver.shows("The project was not saved") && driver.shows(&format!("toy.json: cannot be written: {cause}"))
    );
    driver.click("OK");
    assert!(driver.title() == "toy* – Moorea" && *driver.document() == document);
    assert_eq!(fs::read(driver.path(FILE)).unwrap(), before);
    assert_eq!(fs::read_dir(driver.path("work")).unwrap().count(), 2, "nothing is left lying about");
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let mut driver = Driver::with_saved_box();
    driver.turn_box(30);
    let mut permissions = driver.path(FILE).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(driver.path(FILE), permissions).unwrap();
    assert_save_fails(&mut driver, "it is read-only");
}

/// Limits belong to a whole process, so each of these tests starts itself again in one of its own.
#[cfg(target_os = "linux")]
mod limited {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::*;

    const IS_LIMITED: &str = "MOOREA_TEST_IS_LIMITED";
    const NOBODY: u32 = 65534;

    fn run_through(mut command: Command, name: &str, test: fn()) {
        if std::env::var_os(IS_LIMITED).is_some() {
            return test();
        }
        let output = command.args(["--exact", &format!("saving::limited::{name}")]).env(IS_LIMITED, "1").output();
        let report = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(report.contains("ok. 1 passed"), "{report}");
    }

    #[test]
    fn a_read_only_folder_costs_no_work() {
        let mut command = Command::new("/proc/self/exe");
        // Nothing is read-only to root.
        if fs::metadata("/proc/self").unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY).env_remove("TMPDIR");
        }
        run_through(command, "a_read_only_folder_costs_no_work", || {
            let mut driver = Driver::with_saved_box();
            driver.turn_box(30);
            fs::set_permissions(driver.path("work"), fs::Permissions::from_mode(0o555)).unwrap();
            assert_save_fails(&mut driver, "Permission denied");
            fs::set_permissions(driver.path("work"), fs::Permissions::from_mode(0o755)).unwrap();
            driver.ctrl(Key::S);
            assert_eq!((driver.title(), driver.saved_rotation(FILE)), ("toy – Moorea", 30.0));
        });
    }

    #[test]
    fn a_full_disk_costs_no_work() {
        let mut command = Command::new("sh");
        command.args(["-c", "trap '' XFSZ; ulimit -f 32; exec \"$0\" \"$@\""]).arg(std::env::current_exe().unwrap());
        run_through(command, "a_full_disk_costs_no_work", || {
            let mut driver = Driver::with_saved_box();
            driver.key(Key::F2);
            driver.enter("New name", &"long".repeat(9000));
            assert_save_fails(&mut driver, "File too large");
            driver.wait_until(|driver| driver.shows("Autosave is failing"));
        });
    }
}
