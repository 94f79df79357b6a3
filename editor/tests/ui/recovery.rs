//! Autosave, and what the next start makes of it. The real editor is killed in `tests/tests/window/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::wgpu::{WgpuTestRenderer, create_render_state, default_wgpu_setup};
use moorea::app::OpenRequest;
use moorea_engine::Project;
use serde_json::json;

use crate::driver::{DATA, Driver};

const OFFER: &str = "Recover unsaved work?";
const PROMISED: Duration = Duration::from_secs(10);

fn paths_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

impl Driver {
    /// Draws frames until something has happened.
    #[track_caller]
    pub fn wait_until(&mut self, happened: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !happened(self) {
            assert!(start.elapsed() < 3 * PROMISED, "it never happened");
            std::thread::sleep(Duration::from_millis(50));
            self.settle();
        }
    }

    fn autosaves(&self) -> Vec<PathBuf> {
        let shelves = paths_in(&self.path(DATA).join("recovery")).into_iter();
        shelves.map(|shelf| shelf.join("unsaved.snapshot")).filter(|file| file.exists()).collect()
    }

    fn flush(&self) {
        self.harness.state().rescue().flush();
    }

    fn recovered(self) -> Self {
        let mut driver = self.end_and_start_again();
        driver.click("Recover");
        driver
    }
}

#[test]
fn an_untitled_project_is_autosaved_with_no_frame_drawn_and_comes_back_whole() {
    let driver = Driver::with_box();
    let (edited, text) = (Instant::now(), driver.editor().project().unwrap().detached_files().text);
    while driver.autosaves().is_empty() {
        assert!(edited.elapsed() < PROMISED);
        std::thread::sleep(Duration::from_millis(50));
    }
    let picture = fs::read(driver.path("box.png")).unwrap();
    fs::remove_file(driver.path("box.png")).unwrap();
    let driver = driver.recovered();
    assert_eq!((driver.title(), driver.editor().path()), ("Untitled* – Moorea", None));
    assert_eq!(driver.editor().project().unwrap().detached_files().text, text);
    assert_eq!(driver.document().textures.values().next().unwrap().picture().bytes().unwrap(), picture);
}

#[test]
fn edits_without_a_pause_are_autosaved_and_pictures_are_written_once() {
    let mut driver = Driver::with_box();
    driver.flush();
    let file = driver.autosaves().remove(0);
    let times =
        || paths_in(&file.with_file_name("pictures")).into_iter().map(|it| it.metadata().unwrap().modified().unwrap());
    let (start, first, written) = (Instant::now(), fs::read(&file).unwrap(), Vec::from_iter(times()));
    while fs::read(&file).unwrap() == first {
        assert!(start.elapsed() < PROMISED);
        driver.key(Key::ArrowRight);
    }
    assert_eq!((Vec::from_iter(times()), written.len()), (written, 1));
}

#[test]
fn recovered_work_is_unsaved_knows_its_file_and_survives_a_second_crash() {
    let mut driver = Driver::with_saved_box();
    driver.turn_box(30);
    let mut driver = driver.recovered().recovered();
    assert_eq!((driver.title(), driver.box_rotation()), ("toy* – Moorea", 30.0));
    assert_eq!(driver.saved_rotation("work/toy.json"), 0.0);
    driver.ctrl(Key::S);
    assert_eq!((driver.title(), driver.saved_rotation("work/toy.json")), ("toy – Moorea", 30.0));
    assert_eq!(paths_in(&driver.path("work/images")).len(), 1);
    assert!(!driver.end_and_start_again().shows(OFFER));
}

#[test]
fn recovered_work_does_not_overwrite_a_later_save_unasked() {
    let mut driver = Driver::with_saved_box();
    driver.turn_box(30);
    let mut driver = driver.end_and_start_again();
    let file = OpenRequest::new(driver.path("work/toy.json"));
    driver.harness.state_mut().open(file);
    driver.settle();
    assert!(driver.shows(OFFER), "a file to open does not hide the offer");
    driver.click("Later");
    driver.turn_box(50);
    driver.ctrl(Key::S);
    driver.menu("File", "Recover unsaved work…");
    driver.click("Recover");
    driver.ctrl(Key::S);
    assert!(driver.shows("The file has changed on disk") && driver.box_rotation() == 30.0);
}

#[test]
fn classic_imported_and_sample_projects_come_back_as_they_would_have_been_saved() {
    let elem = json!({ "x": 10, "y": 10 });
    let classic = json!({
        "layers": [{ "name": "part", "frames": [{ "duration": 5, "image": "a", "elem": elem }] }],
        "texture": { "a": { "x": 0, "y": 0, "w": 4, "h": 4 } },
        "stage": { "width": 50, "height": 50, "fps": 24 },
        "export": { "folder": "site" },
    });
    let rig = json!({ "version": "5.5", "name": "cast", "frameRate": 24, "armature": [{ "name": "cast", "bone": [{ "name": "part" }] }] });
    for file in [Some(classic), Some(rig), None] {
        let mut driver = Driver::new();
        if let Some(file) = file {
            image::RgbaImage::new(4, 4).save(driver.path("sheet.png")).unwrap();
            fs::write(driver.path("source.json"), file.to_string()).unwrap();
            driver.drop_file("source.json");
        } else {
            driver.click("Gecko");
        }
        driver.ctrl(Key::A);
        driver.key_with(Modifiers::SHIFT, Key::H);
        let summary = |driver: &Driver| {
            let (editor, path) = (driver.editor(), driver.path("source.json"));
            let text = editor.project().unwrap().saved_text(&path);
            (driver.title().to_owned(), editor.path().map(Path::to_owned), editor.warnings().len(), text)
        };
        let before = summary(&driver);
        assert_eq!(summary(&driver.recovered()), before);
    }
}

#[test]
fn declining_keeps_the_work_and_discarding_takes_two_answers() {
    let mut driver = Driver::with_box().end_and_start_again();
    driver.key(Key::Escape);
    driver.click("Recover unsaved work…");
    driver.click("Discard…");
    driver.key(Key::Enter);
    assert!(driver.shows(OFFER));
    let mut driver = driver.end_and_start_again();
    driver.click("Discard…");
    driver.click("Discard");
    assert!(!driver.shows("Recover unsaved work") && paths_in(&driver.path(DATA).join("recovery")).is_empty());
}

#[test]
fn work_that_is_undone_or_given_up_is_not_offered() {
    for (key, is_asked) in [(Key::Z, false), (Key::W, true), (Key::N, true), (Key::Q, true)] {
        let mut driver = Driver::with_box();
        driver.flush();
        assert_eq!(driver.autosaves().len(), 1);
        driver.ctrl(key);
        if is_asked {
            driver.click("Don't save");
        }
        assert!(driver.end_and_start_again().autosaves().is_empty(), "{key:?}");
    }
}

#[test]
fn two_editors_leave_each_others_work_alone() {
    let mut first = Driver::with_saved_box();
    first.turn_box(30);
    first.flush();
    let mut second = first.another();
    assert!(!second.shows(OFFER));
    second.drop_file("work/toy.json");
    second.turn_box(50);
    second.flush();
    assert_eq!(second.autosaves().len(), 2);
    second.ctrl(Key::S);

    drop(first);
    let (mut third, mut fourth) = (second.another(), second.another());
    third.click("Recover");
    fourth.click("Discard…");
    fourth.click("Discard");
    assert!(fourth.shows("Another Moorea window has this work open"));
    third.flush();
    assert_eq!((third.box_rotation(), third.autosaves().len()), (30.0, 1));
}

#[test]
fn a_panic_writes_the_last_edit_at_once() {
    let driver = Driver::with_box();
    driver.harness.state().rescue().guard_against_panics();
    assert!(std::panic::catch_unwind(|| panic!("on purpose")).is_err());
    assert_eq!(driver.autosaves().len(), 1);
}

#[test]
fn a_lost_device_writes_the_last_edit_at_once_and_says_so() {
    let gpu = create_render_state(default_wgpu_setup(), Default::default());
    let mut driver = Driver::with(Harness::builder().renderer(WgpuTestRenderer::from_render_state(gpu.clone())));
    driver.drop_picture("box");
    gpu.device.destroy();
    gpu.device.poll(eframe::wgpu::PollType::wait_indefinitely()).ok();
    let words = driver.harness.state().rescue().last_words();
    assert!(words.contains("the graphics device was lost") && words.contains("unsaved work is kept"), "{words}");
    assert_eq!(driver.autosaves().len(), 1);
}

#[test]
fn damaged_preferences_cost_no_work() {
    let mut driver = Driver::with_box();
    let layout = r#"{"interface_scale": 1e30, "layout": {"id": 1, "root": 7, "tiles": {"tiles": {}}}}"#;
    for damaged in ["", "\0\0\0", "{\"recent_files\": [\"a", r#"{"recent_files": 3}"#, layout] {
        fs::write(driver.path("preferences.json"), damaged).unwrap();
        driver = driver.recovered();
        assert!(driver.shows("Layer box"));
    }
}

#[test]
fn a_damaged_autosave_says_so_and_stays() {
    let driver = Driver::with_box().end_and_start_again();
    fs::write(&driver.autosaves()[0], "{\"name\": ").unwrap();
    let driver = driver.recovered();
    assert!(driver.shows("unsaved.snapshot is damaged") && driver.autosaves().len() == 1);
}

#[test]
fn a_picture_replaced_before_the_crash_is_not_reloaded_from_the_old_file() {
    let mut driver = Driver::with_saved_box();
    image::RgbaImage::new(9, 9).save(driver.path("box.png")).unwrap();
    driver.wait_until(|driver| driver.steps().contains(&"Reload images"));
    let mut driver = driver.recovered();
    std::thread::sleep(Duration::from_secs(1));
    driver.ctrl(Key::S);
    let saved = Project::open(driver.path("work/toy.json")).unwrap();
    assert_eq!(saved.document().textures.values().next().unwrap().picture().pixels().unwrap().width(), 9);
}
