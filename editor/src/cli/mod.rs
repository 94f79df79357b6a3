//! The command line. `docs/command-line.md` is its manual.

mod bar;
mod batch;
mod campaign;
mod check;
mod export;
mod frames;
mod new;
mod package;
mod preview;
mod verify;
mod watch;

use std::io::{BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use moorea_engine::{OpenOptions, Project};

/// Why a command failed, in one line.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// A failure that has been printed already, with its exit code.
#[derive(Debug)]
pub struct Exit(pub u8);

impl Exit {
    fn unless_zero(code: u8) -> Result<(), Failure> {
        if code == 0 { Ok(()) } else { Err(Box::new(Self(code))) }
    }
}

impl std::fmt::Display for Exit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exit code {}", self.0)
    }
}

impl std::error::Error for Exit {}

/// A 2D skeletal and keyframe animation editor for games and web pages.
///
/// With no command it opens the editor. FILE is a Tahiti project, a Photoshop file, or a DragonBones skeleton,
/// atlas, folder or zip.
#[derive(Parser)]
#[command(name = "moorea", version, override_usage = "moorea [OPTIONS] [FILE]\n       moorea <COMMAND> ...")]
pub struct Cli {
    /// The project or rig to open in the editor
    file: Option<PathBuf>,
    #[command(flatten)]
    choices: Choices,
    #[command(subcommand)]
    command: Option<Command>,
}

/// What every command takes.
#[derive(Args)]
struct Choices {
    /// The DragonBones armature to open [default: the first that no other nests]
    #[arg(long, global = true, value_name = "NAME")]
    armature: Option<String>,
    /// A skin to wear; repeat it to stack skins
    #[arg(long = "skin", global = true, value_name = "NAME")]
    skins: Vec<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Print a summary and every warning
    Check(batch::Batch),
    /// Save as a Tahiti project, with its images
    Convert {
        /// The project or rig
        file: PathBuf,
        /// The project to write
        #[arg(value_name = "OUT.json")]
        out: PathBuf,
    },
    /// Print what is drawn, as JSON
    Pose(frames::PoseArgs),
    /// Draw one frame as a PNG, at the stage's size
    Render(frames::RenderArgs),
    /// Write a package for each target
    Export(export::ExportArgs),
    /// Serve the five targets side by side on loopback, following the file
    Preview(preview::PreviewArgs),
    /// Play each target in an installed browser, and print how far it is from the editor's picture
    Verify(verify::VerifyArgs),
    /// Write a small game that runs, with its character's project
    New(new::NewArgs),
}

impl Cli {
    /// Does what the arguments ask.
    pub fn run(self) -> Result<(), Failure> {
        let choices = self.choices;
        match (self.command, self.file) {
            (None, file) => open_window(file, choices),
            (Some(_), Some(_)) => <Self as clap::CommandFactory>::command()
                .error(clap::error::ErrorKind::ArgumentConflict, "put FILE after the command")
                .exit(),
            (Some(Command::Check(batch)), None) => check::run(&batch, &choices),
            (Some(Command::Convert { file, out }), None) => convert(&choices, &file, &out),
            (Some(Command::Pose(args)), None) => args.run(&choices),
            (Some(Command::Render(args)), None) => args.run(&choices),
            (Some(Command::Export(args)), None) => args.run(&choices),
            (Some(Command::Preview(args)), None) => args.run(&choices),
            (Some(Command::Verify(args)), None) => args.run(&choices),
            (Some(Command::New(args)), None) => args.run(&choices),
        }
    }
}

impl Choices {
    fn open_options(&self) -> OpenOptions {
        let mut options = OpenOptions::default();
        options.armature.clone_from(&self.armature);
        options
    }

    /// Opens a project, and checks the skins against it.
    fn open_quietly(&self, file: &Path) -> Result<Project, Failure> {
        let project = Project::open_with(file, &self.open_options())?;
        project.document().skins_named(&self.skins).map_err(|error| in_file(file, error))?;
        Ok(project)
    }

    /// Also prints its warnings.
    fn open(&self, file: &Path) -> Result<Project, Failure> {
        let project = self.open_quietly(file)?;
        project.warnings().iter().for_each(|warning| warn(&format!("{}: {warning}", file.display())));
        Ok(project)
    }
}

fn convert(choices: &Choices, file: &Path, out: &Path) -> Result<(), Failure> {
    let project = choices.open(file)?;
    if !project.document().skins_named(&choices.skins)?.is_empty() {
        warn("a project keeps every skin and wears none; pass --skin again when you render or export it");
    }
    project.save(out)?;
    print(&format!("{}\n", out.display()))
}

#[cfg(feature = "window")]
fn open_window(file: Option<PathBuf>, choices: Choices) -> Result<(), Failure> {
    Ok(moorea::run(file, choices.open_options(), choices.skins)?)
}

#[cfg(not(feature = "window"))]
fn open_window(_: Option<PathBuf>, _: Choices) -> Result<(), Failure> {
    Err("this build has no editor; build with the default features for it, or use check, convert, pose, render or export".into())
}

fn in_file(file: &Path, cause: impl std::fmt::Display) -> Failure {
    format!("{}: {cause}", file.display()).into()
}

/// Writes a result. A reader that has stopped listening, such as `head`, is no failure.
fn print(text: &str) -> Result<(), Failure> {
    print_with(|out| out.write_all(text.as_bytes()))
}

fn print_with(write: impl FnOnce(&mut BufWriter<StdoutLock>) -> std::io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(format!("the result cannot be written: {error}").into())
        }
        _ => Ok(()),
    }
}

fn write_png(path: &Path, picture: &image::RgbaImage) -> Result<(), Failure> {
    let mut png = Vec::new();
    picture.write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png)?;
    Ok(moorea_engine::unstable::write_atomically(path, &png)?)
}

fn warn(text: &str) {
    eprintln!("warning: {}", text.replace(char::is_control, " "));
}

/// What `--background` puts in place of the stage's colour.
#[derive(Clone, Copy)]
struct Background(Option<[u8; 3]>);

fn background(text: &str) -> Result<Background, &'static str> {
    let colour = moorea_engine::unstable::parse_colour(text);
    (colour.is_some() || text == "none")
        .then_some(Background(colour))
        .ok_or("expected six hex digits, such as 80c0ff, or none")
}
