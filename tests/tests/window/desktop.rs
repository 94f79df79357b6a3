//! The real `moorea` on a virtual X display, driven with xdotool and watched through the frame buffer.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use glam::DVec2;
use image::RgbImage;

const PATIENCE: Duration = Duration::from_secs(60);
/// How long the editor must do nothing to count as at rest.
const REST: Duration = Duration::from_millis(400);

/// A child process that ends with the test, however that ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    editor: Process,
    _server: Process,
    display: String,
    frame_buffer: PathBuf,
    window: String,
}

impl Desktop {
    /// Opens `file` in the editor. Everything that the editor or the display writes goes under `scratch`.
    pub fn open(file: &Path, scratch: &Path) -> Self {
        let (server, display) = start_display(scratch);
        let editor = Command::new(editor_binary())
            .arg(file)
            .env("DISPLAY", &display)
            .env("XDG_CONFIG_HOME", scratch)
            .env("XDG_DATA_HOME", scratch)
            .env("XDG_RUNTIME_DIR", scratch)
            .env_remove("WAYLAND_DISPLAY")
            // With no portal and no zenity, the editor must fall back on its own file chooser.
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .env("PATH", scratch)
            .spawn()
            .unwrap();
        let frame_buffer = scratch.join("Xvfb_screen0");
        let mut desktop =
            Self { editor: Process(editor), _server: server, display, frame_buffer, window: String::new() };
        let search = || desktop.xdotool(&["search", "--onlyvisible", "--name", "Moorea"]);
        wait_until("the window opens", || !search().is_empty());
        desktop.window = search();
        // There is no window manager to do this.
        desktop.xdotool(&["windowfocus", "--sync", &desktop.window]);
        desktop
    }

    /// Ends the editor with SIGKILL, before its display.
    pub fn kill(self) {
        drop(self.editor);
    }

    pub fn wait_for_title(&self, title: &str) {
        wait_until(&format!("the title is {title}"), || self.xdotool(&["getwindowname", &self.window]) == title);
    }

    /// Presses keys, and goes on at once.
    pub fn press(&self, keys: &[&str]) {
        self.xdotool(&[&["key", "--delay", "60"], keys].concat());
    }

    /// Presses keys, and waits for the screen to change and come to rest.
    pub fn press_and_wait(&self, keys: &[&str]) {
        self.react(&keys.join(" "), || self.press(keys));
    }

    pub fn type_text(&self, text: &str) {
        self.react(text, || drop(self.xdotool(&["type", "--", text])));
    }

    pub fn park_pointer(&self) {
        self.xdotool(&["mousemove", "1", "1"]);
        self.screen_at_rest();
    }

    /// Drags through `path`, in pixels of the screen.
    pub fn drag(&self, path: &[DVec2]) {
        let move_to = |point: &DVec2| {
            self.xdotool(&["mousemove", &point.x.round().to_string(), &point.y.round().to_string()]);
        };
        self.react("pointing", || move_to(&path[0]));
        self.xdotool(&["mousedown", "1", "sleep", "0.5"]);
        for point in &path[1..] {
            self.react("dragging", || move_to(point));
        }
        self.xdotool(&["mouseup", "1"]);
    }

    /// Whether the editor uses no processor time for that long. Drawing one frame costs it several ticks.
    pub fn is_idle_for(&self, time: Duration) -> bool {
        let ticks = || {
            let stat = fs::read_to_string(format!("/proc/{}/stat", self.editor.0.id())).unwrap();
            stat.rsplit_once(')').unwrap().1.split_whitespace().skip(11).take(2).collect::<Vec<_>>().join(" ")
        };
        let before = ticks();
        sleep(time);
        ticks() == before
    }

    /// The screen, from Xvfb's frame buffer: an XWD header, a colour map, then blue, green, red and a spare byte.
    pub fn screen(&self) -> RgbImage {
        let bytes = fs::read(&self.frame_buffer).unwrap();
        let field = |index: usize| u32::from_be_bytes(bytes[index * 4..][..4].try_into().unwrap());
        let (header_size, width, height, row_size, colours) = (field(0), field(4), field(5), field(12), field(19));
        RgbImage::from_fn(width, height, |x, y| {
            let pixel = &bytes[(header_size + colours * 12 + y * row_size + x * 4) as usize..];
            image::Rgb([pixel[2], pixel[1], pixel[0]])
        })
    }

    /// The screen, once the editor has stopped drawing. On a busy machine one frame may take a second.
    pub fn screen_at_rest(&self) -> RgbImage {
        wait_until("the editor comes to rest", || self.is_idle_for(REST));
        self.screen()
    }

    fn react(&self, what: &str, act: impl FnOnce()) {
        let before = self.screen();
        act();
        wait_until(&format!("the screen reacts to {what}"), || self.screen() != before);
        self.screen_at_rest();
    }

    fn xdotool(&self, arguments: &[&str]) -> String {
        let mut command = Command::new("xdotool");
        let output = command.args(arguments).env("DISPLAY", &self.display).env("LC_ALL", "C.UTF-8").output();
        String::from_utf8_lossy(&output.expect("xdotool must be installed").stdout).trim().to_owned()
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        sleep(Duration::from_millis(50));
    }
}

/// Starts Xvfb on a free display, and gives that display's name.
fn start_display(scratch: &Path) -> (Process, String) {
    let mut command = Command::new("Xvfb");
    command
        .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1440x900x24", "-fbdir"])
        .arg(scratch);
    let mut server = Process(command.stdout(Stdio::piped()).spawn().expect("Xvfb must be installed"));
    let mut number = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
    assert!(!number.trim().is_empty(), "Xvfb did not start");
    (server, format!(":{}", number.trim()))
}

/// `cargo test --workspace` builds it one folder above this test.
fn editor_binary() -> PathBuf {
    let binary = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("moorea");
    assert!(binary.is_file(), "{} is missing; run cargo test --workspace", binary.display());
    binary
}
