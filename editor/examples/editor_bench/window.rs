//! The real editor in a window of 1920 × 1080 that is laid out and tessellated, and never rasterised.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use eframe::App as _;
use eframe::egui::{
    Context, DroppedFile, Event, Key, Modifiers, PlatformOutput, PointerButton, Pos2, RawInput, Rect, pos2, vec2,
};
use moorea::app::{App, Surroundings};
use moorea::command::Command;
use moorea::state::Editor;

use crate::Outcome;

const FRAME_SECS: f64 = 1.0 / 60.0;

pub struct Window {
    pub app: App,
    ctx: Context,
    input: RawInput,
    time: f64,
    lanes: Option<Rect>,
    /// The processor time of each frame since this was last taken.
    pub frame_ms: Vec<f64>,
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

impl Window {
    pub fn new(data_folder: &Path) -> Self {
        let ctx = Context::default();
        let surroundings = Surroundings {
            preferences_file: Some(data_folder.join("preferences.json")),
            data_folder: Some(data_folder.to_owned()),
            ..Surroundings::default()
        };
        let app = App::new(&eframe::CreationContext::_new_kittest(ctx.clone()), surroundings);
        let mut window = Self { app, ctx, input: RawInput::default(), time: 0.0, lanes: None, frame_ms: Vec::new() };
        window.wait();
        window
    }

    pub fn editor(&self) -> Outcome<&Editor> {
        Ok(&self.app.workspace().ok_or("no project is open")?.editor)
    }

    pub fn frame(&mut self) -> PlatformOutput {
        self.time += FRAME_SECS;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let input = RawInput { time: Some(self.time), screen_rect, ..std::mem::take(&mut self.input) };
        let mut frame = eframe::Frame::_new_kittest();
        let started = thread_time();
        let mut output = self.ctx.run_ui(input, |ui| {
            self.app.logic(ui.ctx(), &mut frame);
            self.app.ui(ui, &mut frame);
        });
        output.textures_delta.clear();
        drop(std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point)));
        self.frame_ms.push((thread_time() - started).as_secs_f64() * 1e3);
        output.platform_output
    }

    /// Draws at about the screen's rate until no work is under way, and then once more to show what came of it.
    pub fn wait(&mut self) {
        self.frame();
        while self.app.is_busy() {
            std::thread::sleep(Duration::from_secs_f64(FRAME_SECS));
            self.frame();
        }
        self.frame();
    }

    pub fn open(&mut self, file: &Path) -> Outcome {
        self.input.dropped_files.push(Arc::new(Dropped(file.to_owned())));
        self.wait();
        check(self.editor()?.scene()?.draw_list().parts().len() > 0, "the project shows nothing")
    }

    /// Where a control is. Only this frame builds the tree for screen readers, and it is not timed.
    pub fn find(&mut self, label: &str) -> Outcome<Rect> {
        self.ctx.enable_accesskit();
        let nodes = self.frame().accesskit_update.map(|tree| tree.nodes).unwrap_or_default();
        self.ctx.disable_accesskit();
        self.frame_ms.pop();
        let bounds = nodes.iter().find(|(_, node)| node.label() == Some(label)).and_then(|(_, node)| node.bounds());
        let bounds = bounds.ok_or_else(|| format!("nothing is called “{label}”"))?;
        Ok(Rect::from_min_max(pos2(bounds.x0 as f32, bounds.y0 as f32), pos2(bounds.x1 as f32, bounds.y1 as f32)))
    }

    /// Where the timeline's lanes are, which never changes.
    pub fn lanes(&mut self) -> Outcome<Rect> {
        let lanes = self.lanes.map_or_else(|| self.find("Lanes"), Ok)?;
        Ok(*self.lanes.insert(lanes))
    }

    /// Counts `work` as a part of the last frame.
    pub fn charge_last_frame<T>(&mut self, work: impl FnOnce(&Self) -> T) -> T {
        let started = thread_time();
        let result = work(self);
        if let Some(last) = self.frame_ms.last_mut() {
            *last += (thread_time() - started).as_secs_f64() * 1e3;
        }
        result
    }

    pub fn move_to(&mut self, position: Pos2) {
        self.input.events.push(Event::PointerMoved(position));
        self.frame();
    }

    pub fn press(&mut self, position: Pos2) {
        self.input.events.extend([Event::PointerMoved(position), button(position, true)]);
        self.frame();
    }

    pub fn release(&mut self, position: Pos2) {
        self.input.events.push(button(position, false));
        self.frame();
    }

    pub fn click_on(&mut self, label: &str) -> Outcome {
        let position = self.find(label)?.center();
        self.press(position);
        self.release(position);
        self.frame();
        Ok(())
    }

    pub fn key(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.input.events.extend([event(true), event(false)]);
        self.frame();
    }

    /// Presses a command's shortcut.
    pub fn command(&mut self, command: Command) -> Outcome {
        let shortcut = command.shortcuts().first().ok_or_else(|| format!("{command:?} has no shortcut"))?;
        self.key(shortcut.modifiers, shortcut.logical_key);
        Ok(())
    }
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

pub fn check(is_so: bool, otherwise: &str) -> Outcome {
    if is_so { Ok(()) } else { Err(otherwise.into()) }
}

#[cfg(unix)]
fn thread_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// The time on the clock, which is never less.
#[cfg(not(unix))]
fn thread_time() -> Duration {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed()
}
