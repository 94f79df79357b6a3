//! Opens the window, or says why there can be none.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use eframe::egui::{IconData, ViewportBuilder};
use moorea_engine::OpenOptions;
use moorea_engine::unstable::Picture;
use moorea_engine::unstable::art::Fonts;

use crate::app::{App, OpenRequest, Surroundings};
use crate::backup;
use crate::preferences::Preferences;

const WITHOUT_A_WINDOW: &str =
    "These commands work without: check, convert, pose, render and export (see moorea --help).";

/// Runs the editor until its window is closed.
///
/// # Errors
/// Says what this machine lacks to show the window, and how to get it, or why the window had to close.
pub fn run(file: Option<PathBuf>, options: OpenOptions, skins: Vec<String>) -> Result<(), String> {
    let viewport = ViewportBuilder::default()
        .with_title("Moorea")
        .with_app_id("moorea")
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 560.0])
        .with_icon(icon().unwrap_or_default())
        .with_drag_and_drop(true);
    let native = eframe::NativeOptions {
        viewport,
        // The default menu's Cmd+Q ends the program without a question about unsaved work.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..eframe::NativeOptions::default()
    };
    let surroundings = Surroundings {
        preferences_file: Preferences::usual_file(),
        data_folder: backup::usual_folder(),
        system_dialogs: true,
    };
    // It may take seconds, and should be over before the first text is typed.
    std::thread::spawn(Fonts::installed);
    let rescue = OnceCell::new();
    let create = |context: &eframe::CreationContext| {
        let mut app = App::new(context, surroundings);
        rescue.get_or_init(|| app.rescue().clone()).guard_against_panics();
        if let Some(path) = file {
            app.open(OpenRequest { path, options, skins });
        }
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    let outcome = catch_unwind(AssertUnwindSafe(|| eframe::run_native("Moorea", native, Box::new(create))));
    match (outcome, rescue.get()) {
        (outcome, Some(rescue)) if outcome.is_err() || rescue.has_lost_device() => Err(announce(rescue.last_words())),
        (Ok(outcome), _) => outcome.map_err(|error| explain(&error)),
        (Err(_), _) => Err("the window could not be opened".to_owned()),
    }
}

/// Someone who started Moorea from a menu has no terminal to read.
fn announce(message: String) -> String {
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Moorea").set_description(&message).show();
    message
}

fn icon() -> Option<IconData> {
    let picture = Picture::decode("icon.svg", include_bytes!("../assets/icon.svg").as_slice()).ok()?;
    picture.pixels().map(|pixels| IconData { rgba: pixels.to_vec(), width: pixels.width(), height: pixels.height() })
}

fn explain(error: &eframe::Error) -> String {
    // winit's messages start with the place in its own source where they were made.
    let cause = error.to_string();
    let cause = cause.rsplit_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*cause, |(_, rest)| rest);
    let cause = cause.trim_end_matches(": {}").trim_end_matches('.');
    let (missing, remedy) = match error {
        eframe::Error::Wgpu(_) => (
            "a graphics driver",
            "Install the driver for your graphics card, or one that runs on the processor \
             (on Debian and Ubuntu: sudo apt install mesa-vulkan-drivers).",
        ),
        _ => (
            "a display",
            "Run it on a desktop, over ssh -X, or under xvfb-run; it also needs the X11 or Wayland libraries \
             (on Debian and Ubuntu: sudo apt install xvfb libxcursor1 libxi6 libxkbcommon-x11-0).",
        ),
    };
    format!("the editor needs {missing} and found none ({cause}).\n{remedy}\n{WITHOUT_A_WINDOW}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_icon_is_a_square_with_clear_corners() {
        let icon = super::icon().unwrap();
        let alpha = |x: usize, y: usize| icon.rgba[(y * 256 + x) * 4 + 3];
        assert_eq!((icon.width, icon.height, alpha(0, 0), alpha(128, 128)), (256, 256, 0, 255));
    }
}
