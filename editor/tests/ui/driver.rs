//! A user at the editor: clicks, keys and drags, and a look at what came of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{
    DroppedFile, Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, Role, TouchPhase, vec2,
};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, HarnessBuilder};
use glam::DVec2;
use moorea::app::{App, Surroundings};
use moorea::edit::pose;
use moorea::state::Editor;
use moorea_engine::unstable::{Channel, Document, LayerId, Properties};
use tempfile::TempDir;

pub const RED: [u8; 4] = [220, 40, 40, 255];
/// The middle of a new project's stage, where imported pictures land.
pub const MIDDLE: DVec2 = DVec2::new(275.0, 200.0);

/// The editor's data folder, inside the test's own.
pub const DATA: &str = ".data";

pub struct Driver {
    pub harness: Harness<'static, App>,
    folder: Arc<TempDir>,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Driver {
    /// At the start screen.
    pub fn new() -> Self {
        Self::with(Harness::builder())
    }

    pub fn with(builder: HarnessBuilder<App>) -> Self {
        Self::in_folder(builder, Arc::new(TempDir::new().unwrap()))
    }

    /// Closes the editor and starts it again, with the same preferences. Unsaved work is left for later.
    pub fn restart(self) -> Self {
        let mut driver = self.end_and_start_again();
        if driver.shows("Recover unsaved work?") {
            driver.click("Later");
        }
        driver
    }

    /// Ends the editor with no question asked, as a panic would, and starts another.
    pub fn end_and_start_again(self) -> Self {
        drop(self.harness);
        Self::in_folder(Harness::builder(), self.folder)
    }

    /// Starts another editor for the same user, and leaves this one running.
    pub fn another(&self) -> Self {
        Self::in_folder(Harness::builder(), Arc::clone(&self.folder))
    }

    fn in_folder(builder: HarnessBuilder<App>, folder: Arc<TempDir>) -> Self {
        let preferences_file = Some(folder.path().join("preferences.json"));
        let surroundings =
            Surroundings { preferences_file, data_folder: Some(folder.path().join(DATA)), system_dialogs: false };
        let builder = builder.with_size([1280.0, 720.0]).with_step_dt(0.05).with_max_steps(60);
        let mut driver = Self { harness: builder.build_eframe(|context| App::new(context, surroundings)), folder };
        driver.settle();
        driver
    }

    /// A new project with one selected layer, `box`: 200 × 160, in the middle of the stage.
    pub fn with_box() -> Self {
        let mut driver = Self::new();
        driver.click("New project");
        driver.drop_picture("box");
        driver
    }

    /// A path in this test's own folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn editor(&self) -> &Editor {
        &self.harness.state().workspace().unwrap().editor
    }

    pub fn document(&self) -> &Document {
        self.editor().document()
    }

    pub fn title(&self) -> &str {
        self.harness.state().title()
    }

    /// The names of the undo steps that are in force.
    pub fn steps(&self) -> Vec<&str> {
        self.editor().history().names().take(self.editor().history().steps_done()).collect()
    }

    pub fn layer(&self, name: &str) -> LayerId {
        self.document().root().layers.iter().find(|layer| layer.name == name).unwrap().id
    }

    /// A layer's values at the playhead.
    pub fn values(&self, name: &str) -> Properties {
        pose::properties(self.document(), self.layer(name), self.editor().target()).unwrap()
    }

    /// The frame and number of each key of a channel, in the current action.
    pub fn keys(&self, name: &str, channel: Channel) -> Vec<(f64, f64)> {
        let track = self.editor().action().unwrap().track(self.layer(name), channel);
        track.iter().flat_map(|track| track.keys()).map(|key| (key.at, key.value.number().unwrap())).collect()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn center_of(&self, label: &str) -> Pos2 {
        self.harness.get_by_label(label).rect().center()
    }

    /// Where a point of the document is on the screen.
    pub fn on_screen(&self, point: DVec2) -> Pos2 {
        self.harness.state().workspace().unwrap().panels.viewport.camera().unwrap().to_screen(point)
    }

    /// Clicks the control of that name that was drawn last, which is a dialog's or a menu's if there are two.
    pub fn click(&mut self, label: &str) {
        self.click_with(Modifiers::NONE, label);
    }

    pub fn click_with(&mut self, modifiers: Modifiers, label: &str) {
        self.harness.get_all_by_label(label).last().unwrap().click_modifiers(modifiers);
        self.settle();
    }

    /// Presses a control as a screen reader would, even one that is scrolled out of sight.
    pub fn activate(&mut self, label: &str) {
        self.harness.get_all_by_label(label).next().unwrap().click_accesskit();
        self.settle();
    }

    pub fn click_at(&mut self, position: Pos2) {
        self.press_at(position);
        self.release_at(position);
    }

    pub fn key(&mut self, key: Key) {
        self.key_with(Modifiers::NONE, key);
    }

    pub fn ctrl(&mut self, key: Key) {
        self.key_with(Modifiers::COMMAND, key);
    }

    pub fn key_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces the text of a field, and leaves the keyboard in it.
    pub fn type_in(&mut self, field: &str, text: &str) {
        let is_field = |role| matches!(role, Role::TextInput | Role::SpinButton);
        let mut named = self.harness.get_all_by_label(field);
        named.find(|node| is_field(egui_kittest::kittest::NodeT::accesskit_node(node).role())).unwrap().focus();
        drop(named);
        self.settle();
        self.ctrl(Key::A);
        self.harness.event(Event::Text(text.to_owned()));
        self.settle();
    }

    /// Replaces the text of a field and presses Enter.
    pub fn enter(&mut self, field: &str, text: &str) {
        self.type_in(field, text);
        self.key(Key::Enter);
    }

    /// Answers the file chooser with a file of this test's folder.
    pub fn choose(&mut self, name: &str) {
        self.enter("Path", &self.path(name).display().to_string());
    }

    pub fn press_at(&mut self, position: Pos2) {
        self.move_to(position);
        self.button(PointerButton::Primary, position, true);
    }

    pub fn move_to(&mut self, position: Pos2) {
        self.harness.hover_at(position);
        self.harness.step();
    }

    pub fn release_at(&mut self, position: Pos2) {
        self.button(PointerButton::Primary, position, false);
        self.settle();
    }

    pub fn button(&mut self, button: PointerButton, pos: Pos2, pressed: bool) {
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.harness.step();
    }

    /// Turns the wheel where the pointer is.
    pub fn scroll_down(&mut self, points: f32) {
        let (unit, phase, source) = (MouseWheelUnit::Point, TouchPhase::Move, MouseWheelSource::Wheel);
        let (delta, modifiers) = (vec2(0.0, -points), Modifiers::NONE);
        self.harness.event(Event::MouseWheel { unit, phase, source, delta, modifiers });
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.press_at(from);
        self.move_to(from.lerp(to, 0.5));
        self.move_to(to);
        self.release_at(to);
    }

    /// Drags between two points of the document.
    pub fn drag_on_stage(&mut self, from: DVec2, to: DVec2) {
        self.drag(self.on_screen(from), self.on_screen(to));
    }

    pub fn drop_file(&mut self, name: &str) {
        self.drop_files(&[name]);
    }

    pub fn drop_files(&mut self, names: &[&str]) {
        self.let_fall(names);
        self.settle();
    }

    /// Drops files, and draws no frame.
    pub fn let_fall(&mut self, names: &[&str]) {
        for name in names {
            let dropped = Arc::new(Dropped(self.path(name)));
            self.harness.input_mut().dropped_files.push(dropped);
        }
    }

    /// Drops a red PNG of 200 × 160 whose top-left 40 × 40 is clear.
    pub fn drop_picture(&mut self, name: &str) {
        let file = format!("{name}.png");
        let pixel = |x, y| image::Rgba(if x < 40 && y < 40 { [0; 4] } else { RED });
        image::RgbaImage::from_fn(200, 160, pixel).save(self.path(&file)).unwrap();
        self.harness.remove_cursor();
        self.settle();
        self.drop_file(&file);
    }

    /// Draws until the editor asks for no more frames, and fails if it never stops while nothing plays or runs.
    /// Saving, and work behind a dialog, are waited for.
    pub fn settle(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(60);
        self.draw_until_still();
        while self.harness.state().is_busy() {
            assert!(Instant::now() < deadline, "the editor stayed busy");
            std::thread::sleep(Duration::from_millis(10));
            self.draw_until_still();
        }
    }

    fn draw_until_still(&mut self) {
        self.harness.step();
        let playing = self.harness.state().workspace().is_some_and(|open| open.editor.playback.is_playing());
        if !playing && !self.shows("Exporting") {
            self.harness.run();
        }
    }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
