//! What an export wrote, and where it could not be exact.

use std::fmt;
use std::path::PathBuf;

use crate::Target;

/// The outcome of an export. Displaying it gives one line per package.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// One entry per target, in the order asked for.
    pub packages: Vec<PackageReport>,
    /// What holds for every target.
    pub notes: Vec<Note>,
}

/// One written package.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PackageReport {
    /// What it plays on.
    pub target: Target,
    /// Where it is.
    pub folder: PathBuf,
    /// The size of all its files.
    pub bytes: usize,
    /// The size of all its files, each gzipped as a web server would send it.
    pub gzipped_bytes: usize,
    /// What holds for this target alone.
    pub notes: Vec<Note>,
}

/// A place where a package may differ from the editor, or draws the same by other means.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Note {
    /// The target cannot draw a layer as it is, so it shows pictures made during the export.
    PreRendered {
        /// The layer's name.
        layer: String,
        /// What the target lacks.
        reason: String,
        /// What the pictures cost.
        bytes: usize,
    },
    /// For most of an action, a layer is drawn below 0.6 of its picture's size, where browsers filter differently.
    DrawnSmall {
        /// The layer's name.
        layer: String,
        /// Its median scale in that action.
        scale: f64,
    },
    /// A layer blends with what is behind it, and the stage has no background.
    BlendsWithPage {
        /// The layer's name.
        layer: String,
    },
    /// What the target can never hold, however the project is made. It is not a warning.
    Info(String),
    /// Anything else worth knowing.
    Other(String),
}

impl Report {
    /// Every note but [`Note::Info`] as a line of text, led by its target where it has one.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.lines().filter(|(note, _)| !matches!(note, Note::Info(_))).map(|(_, line)| line)
    }

    /// Every [`Note::Info`], in the same form.
    pub fn information(&self) -> impl Iterator<Item = String> {
        self.lines().filter(|(note, _)| matches!(note, Note::Info(_))).map(|(_, line)| line)
    }

    fn lines(&self) -> impl Iterator<Item = (&Note, String)> {
        let of_targets = self
            .packages
            .iter()
            .flat_map(|package| package.notes.iter().map(|note| (note, format!("{}: {note}", package.target))));
        self.notes.iter().map(|note| (note, note.to_string())).chain(of_targets)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.packages.iter().map(|package| package.target.name().len()).fold(7, usize::max);
        self.packages.iter().try_for_each(|PackageReport { target, folder, bytes, gzipped_bytes, .. }| {
            writeln!(f, "{target:<width$} {bytes:>9} bytes, {gzipped_bytes:>9} gzipped  {}", folder.display())
        })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PreRendered { layer, reason, bytes } => {
                write!(f, "layer {layer:?} is pre-rendered ({bytes} bytes): {reason}")
            }
            Self::DrawnSmall { layer, scale } => {
                write!(f, "layer {layer:?} is drawn at {scale:.2}×; below 0.6× browsers filter it differently")
            }
            Self::BlendsWithPage { layer } => {
                write!(
                    f,
                    "layer {layer:?} blends with what is behind it; give the stage a background for one picture everywhere"
                )
            }
            Self::Info(text) | Self::Other(text) => f.write_str(text),
        }
    }
}
