//! The targets that hold rendered frames, decoded by their real consumers and held to `moorea render`.

mod animated;
mod pictures;
mod sheet;
mod video;

use std::fs;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use moorea_exporters::unstable::{Difference, Response, Server};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{GECKO, moorea, succeeds};

pub const MANUAL: &str = include_str!("../../../../docs/frames.md");

/// A shaded ball that passes a post, on a clear stage of odd size whose origin is in its middle.
pub fn toy() -> Value {
    let key = |action, at, x| json!({ "action": action, "at": at, "tween": true, "elem": { "x": x } });
    let shading = json!({ "type": "linear", "angle": 30, "stops": [[0, "#ff4020"], [1, "#ffd040"]] });
    json!({
        "version": 2,
        "stage": { "width": 81, "height": 61, "fps": 24, "origin": [40, 30] },
        "texture": {
            "ball": { "art": { "type": "ellipse", "x": -12, "y": -12, "w": 24, "h": 24, "fill": shading } },
            "post": { "art": { "type": "rectangle", "x": -8, "y": -20, "w": 16, "h": 40, "fill": "#20c060" } }
        },
        "actions": {
            "roll": { "length": 12 },
            "hop": { "length": 7, "plays": 3, "speed": 0.5 },
            "still": { "length": 4, "plays": 1 }
        },
        "layers": [
            { "id": 1, "name": "ball", "image": "ball", "setup": { "x": -24 },
              "frames": [key("roll", 0, -24), key("roll", 12, 24), key("hop", 0, 20), key("hop", 6, -10)] },
            { "id": 2, "name": "post", "image": "post" }
        ]
    })
}

/// A folder to run `moorea` in, with a project in it as `toy.json`.
pub struct Bench(TempDir);

impl Bench {
    pub fn new(project: &Value) -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        bench.write("toy.json", project);
        bench
    }

    /// With the gecko where the manual's commands look for it.
    pub fn with_gecko() -> Self {
        let bench = Self::new(&toy());
        succeeds(&bench.path(""), &["convert", GECKO, "samples/gecko/gecko.json"]);
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: &(impl ToString + ?Sized)) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents.to_string()).unwrap();
    }

    /// The exit code, stdout and stderr, for arguments that are parted by spaces.
    pub fn attempt(&self, arguments: &str) -> (i32, String, String) {
        moorea(self.0.path(), &arguments.split_whitespace().collect::<Vec<_>>())
    }

    /// Must succeed. Returns the warnings.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        let (code, _, warnings) = self.attempt(arguments);
        assert_eq!(code, 0, "{arguments}: {warnings}");
        warnings
    }

    pub fn render(&self, arguments: &str) -> RgbaImage {
        self.run(&format!("render {arguments} -o rendered/frame.png"));
        self.picture("rendered/frame.png")
    }

    #[track_caller]
    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    #[track_caller]
    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    /// What a package holds besides its README and its list of files.
    #[track_caller]
    pub fn files(&self, folder: &str) -> Vec<String> {
        let names =
            self.path(folder).read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.filter(|name| name != "README.md" && name != ".moorea-export").collect();
        names.sort();
        names
    }

    /// One action's frames in the png package of `folder`.
    #[track_caller]
    pub fn sequence(&self, folder: &str, action: &str) -> Vec<RgbaImage> {
        let names = self.files(&format!("{folder}/png")).into_iter().filter(|name| name.starts_with(action));
        names.map(|name| self.picture(&format!("{folder}/png/{name}"))).collect()
    }

    /// Serves the folder on loopback, with the tests' npm packages under `/npm/`.
    pub fn serve(&self) -> Server {
        let (folder, npm) = (self.path(""), Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/node_modules"));
        let server = Server::start(0, move |request| {
            let file =
                request.path.strip_prefix("/npm/").map_or(folder.join(&request.path[1..]), |path| npm.join(path));
            match fs::read(file) {
                Ok(bytes) => Response::file(&request.path, bytes),
                Err(error) => Response::refusal(404, &error.to_string()),
            }
        });
        server.unwrap()
    }
}

/// The code samples of one language.
pub fn samples<'a>(markdown: &'a str, language: &str) -> Vec<&'a str> {
    markdown
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

/// The arguments of the manual's command that holds `words`.
pub fn manual_command(words: &str) -> &'static str {
    let mut commands = samples(MANUAL, "sh").into_iter().flat_map(str::lines);
    commands.find(|line| line.contains(words)).unwrap().strip_prefix("moorea ").unwrap()
}

#[track_caller]
pub fn assert_close(label: &str, expected: &RgbaImage, actual: &RgbaImage, background: [u8; 3]) {
    let difference = Difference::between(expected, actual, background);
    println!("{label}: {difference}");
    assert!(difference.painted_pixels > 0 && difference.is_match(), "{label}: {difference}");
}

#[test]
fn the_manual_has_no_sample_beyond_those_that_are_run() {
    let commands = samples(MANUAL, "sh").into_iter().flat_map(str::lines).map(|line| &line["moorea ".len()..]);
    assert_eq!(commands.collect::<Vec<_>>(), ["--to sheet", "--to gif", "--to png", "--to mp4"].map(manual_command));
    assert_eq!(MANUAL.matches("```").count() / 2, samples(MANUAL, "sh").len() + 2, "one for PixiJS, one for Phaser");
}
