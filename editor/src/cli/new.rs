//! `moorea new`: a small game, from the files in `templates/` and a sample project.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use moorea_engine::Project;
use moorea_engine::unstable::write_atomically;
use moorea_exporters::unstable::ExportSettings;
use moorea_exporters::{ExportOptions, Target};
use moorea_samples::Sample;

use super::{Choices, Failure, in_file, print};

const EXPORT_FOLDER: &str = "export";
/// What a file manager leaves in a folder that looks empty.
const DESKTOP_FILES: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

type Files = &'static [(&'static str, &'static str)];

macro_rules! embed {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../templates/", $folder, "/", $name)))),+]
    };
}

/// A game, apart from the engine that draws it.
struct Game {
    files: Files,
    art: Sample,
    project_file: &'static str,
    /// A game fills the window, which is mostly larger than its stage.
    picture_scale: f64,
}

const SHARED_FILES: Files = embed!("shared": "input.js");

/// `character.js` holds all that it knows about its art.
const BEACH: Game = Game {
    files: embed!("beach": "README.md", "beach.svg", "character.js", "game.js", "index.html", "pictures.js", "style.css"),
    art: moorea_samples::FOX,
    project_file: "art/hero.json",
    picture_scale: 1.5,
};

const RACE: Game = Game {
    files: embed!("race": "README.md", "car.js", "index.html", "race.js", "scene.js", "style.css", "track.js"),
    art: moorea_samples::RACE,
    project_file: "art/race.json",
    picture_scale: 2.0,
};

#[derive(Args)]
pub struct NewArgs {
    /// The game's folder, which must be new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Which game, and what draws it
    #[arg(long, value_name = "T", default_value = "plain")]
    template: Template,
}

#[derive(Clone, Copy, ValueEnum)]
enum Template {
    /// A walk on the beach, with Moorea's own runtime; there is nothing to install
    Plain,
    /// The beach with the Hilo game engine, from npm
    Hilo,
    /// The beach with PixiJS 8, from npm
    Pixi,
    /// A drifting race, with Moorea's own runtime on DOM, Canvas or WebGL
    Race,
}

impl Template {
    fn game(self) -> Game {
        match self {
            Self::Plain | Self::Hilo | Self::Pixi => BEACH,
            Self::Race => RACE,
        }
    }

    fn target(self) -> Target {
        match self {
            Self::Plain | Self::Race => Target::Auto,
            Self::Hilo => Target::Hilo,
            Self::Pixi => Target::Pixi,
        }
    }

    fn own_files(self) -> Files {
        match self {
            Self::Plain => embed!("plain": "main.js"),
            Self::Hilo => embed!("hilo": "main.js", "package.json"),
            Self::Pixi => embed!("pixi": "main.js", "package.json"),
            Self::Race => embed!("race": "main.js"),
        }
    }

    /// The engine's script, once `npm install` has run.
    fn engine_script(self) -> Option<&'static str> {
        match self {
            Self::Plain | Self::Race => None,
            Self::Hilo => Some("node_modules/hilojs/hilo-standalone.js"),
            Self::Pixi => Some("node_modules/pixi.js/dist/pixi.min.js"),
        }
    }

    fn how_to_start(self) -> &'static str {
        match self.engine_script() {
            None => "Double-click `index.html` to play.",
            Some(_) => "Run `npm install` in this folder, then double-click `index.html` to play.",
        }
    }

    fn fill(self, text: &str) -> String {
        let tag = |script| format!("<script src=\"{script}\" onerror=\"missing.hidden = false\"></script>\n");
        text.replace("{{engine}}", &self.engine_script().map(tag).unwrap_or_default())
            .replace("{{export}}", &format!("moorea export {}", self.game().project_file))
            .replace("{{start}}", self.how_to_start())
            .replace("{{target}}", self.target().name())
    }

    fn write(self, folder: &Path) -> Result<(), Failure> {
        let Game { files, art, project_file, picture_scale } = self.game();
        for (name, text) in SHARED_FILES.iter().chain(files).chain(self.own_files()) {
            write_atomically(&folder.join(name), self.fill(text).as_bytes())?;
        }
        if self.engine_script().is_some() {
            write_atomically(&folder.join(".gitignore"), b"node_modules\n")?;
        }
        let mut options = ExportOptions::default();
        (options.targets, options.scale) = (vec![self.target()], picture_scale);
        let settings = ExportSettings { options: options.clone(), folder: format!("../{EXPORT_FOLDER}") };

        let mut project = Project::from_files(art.file, art.files)?;
        project.details_mut().export_settings = serde_json::to_value(settings)?;
        project.save(folder.join(project_file))?;
        // From the saved file, so that exporting again gives the same bytes.
        moorea_exporters::export(&Project::open(folder.join(project_file))?, &options, folder.join(EXPORT_FOLDER))?;
        Ok(())
    }
}

impl NewArgs {
    pub(super) fn run(self, choices: &Choices) -> Result<(), Failure> {
        let Self { folder, template } = self;
        if choices.armature.is_some() || !choices.skins.is_empty() {
            super::warn("a new game has its own art, so --armature and --skin do nothing");
        }
        let unwritable = |error: std::io::Error| in_file(&folder, format!("cannot be written: {error}"));
        if folder.is_file() {
            return Err(in_file(&folder, "it is a file; name a new or empty folder"));
        }
        fs::create_dir_all(&folder).map_err(unwritable)?;
        let is_desktop_file =
            |entry: fs::DirEntry| DESKTOP_FILES.iter().any(|it| entry.file_name().eq_ignore_ascii_case(it));
        if !fs::read_dir(&folder).map_err(unwritable)?.all(|entry| entry.is_ok_and(is_desktop_file)) {
            return Err(in_file(&folder, "the folder is not empty; name a new or empty one"));
        }
        // Made aside, so that a failure leaves the folder empty for the next try.
        let draft = tempfile::tempdir_in(&folder).map_err(unwritable)?;
        template.write(draft.path())?;
        move_contents(draft.path(), &folder).map_err(unwritable)?;
        print(&format!("{}\n{}\n", folder.display(), template.how_to_start()))
    }
}

fn move_contents(from: &Path, to: &Path) -> std::io::Result<()> {
    let entries = fs::read_dir(from)?.collect::<Result<Vec<_>, _>>()?;
    entries.iter().try_for_each(|entry| fs::rename(entry.path(), to.join(entry.file_name())))
}
