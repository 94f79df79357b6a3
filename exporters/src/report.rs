//! What an export wrote, and where it could not be exact.

use std::fmt;
use std::path::PathBuf;

use crate::{Breakdown, PictureCost, Size, Target};

/// The outcome of an export. Displaying it gives one line per package, and `{:#}` a table of its bytes under each.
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
    /// What those bytes hold.
    pub breakdown: Breakdown,
    /// What each picture costs, largest first.
    pub pictures: Vec<PictureCost>,
    /// What holds for this target alone.
    pub notes: Vec<Note>,
}

/// A place where a package may differ from the editor, or draws the same by other means.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Note {
    /// The target cannot draw a layer as it is, so it shows pictures made during the export.
    #[non_exhaustive]
    PreRendered {
        /// The layer's name.
        layer: String,
        /// What the target lacks.
        reason: String,
        /// What the pictures cost.
        bytes: usize,
    },
    /// For most of an action, a layer is drawn below 0.6 of its picture's size, where browsers filter differently.
    #[non_exhaustive]
    DrawnSmall {
        /// The layer's name.
        layer: String,
        /// Its median scale in that action.
        scale: f64,
    },
    /// An image is always drawn below half its size. It stands in for [`Note::DrawnSmall`] on the layers that show it.
    #[non_exhaustive]
    Oversized {
        /// The image's name.
        image: String,
        /// Its width and height in pixels.
        size: [u32; 2],
        /// The largest scale at which it is drawn.
        scale: f64,
        /// The width and height that would do.
        enough: [u32; 2],
        /// About how many gzipped bytes that would save, in the first package that holds it.
        saved_bytes: usize,
    },
    /// Pictures were reduced to 256 colours, as asked. It is not a warning.
    #[non_exhaustive]
    Palette {
        /// How far the painted pixels moved, in levels of 255.
        mean_error_levels: f64,
        /// How much smaller the PNG files are than lossless ones.
        saved_bytes: usize,
    },
    /// A layer blends with what is behind it, and the stage has no background.
    #[non_exhaustive]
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
    /// Every note but [`Note::Info`] and [`Note::Palette`] as a line of text, led by its target where it has one.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.lines().filter(|(note, _)| note.is_warning()).map(|(_, line)| line)
    }

    /// The other notes, in the same form.
    pub fn information(&self) -> impl Iterator<Item = String> {
        self.lines().filter(|(note, _)| !note.is_warning()).map(|(_, line)| line)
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
        for package in &self.packages {
            let PackageReport { target, folder, bytes, gzipped_bytes, breakdown, .. } = package;
            write!(f, "{target:<width$} {bytes:>9} bytes, {gzipped_bytes:>9} gzipped  ")?;
            if f.alternate() {
                writeln!(f, "{}", folder.display())?;
                package.write_table(f, width)?;
            } else {
                writeln!(f, "{}  ({breakdown})", folder.display())?;
            }
        }
        Ok(())
    }
}

impl PackageReport {
    /// Its figures stand under the totals, which follow a name of `indent` letters.
    fn write_table(&self, f: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        let mut row = |Size { bytes, gzipped_bytes }, label: &str| {
            writeln!(f, "{:indent$} {bytes:>9}        {gzipped_bytes:>9}          {label}", "")
        };
        let [pictures, others @ ..] = self.breakdown.parts();
        row(pictures.1, pictures.0)?;
        for PictureCost { source, name, size } in &self.pictures {
            row(*size, &format!("  {source} {name:?}"))?;
        }
        others.into_iter().try_for_each(|(label, size)| row(size, label))
    }
}

impl Note {
    fn is_warning(&self) -> bool {
        !matches!(self, Self::Info(_) | Self::Palette { .. })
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
            Self::Oversized {
                image,
                size: [width, height],
                scale,
                enough: [least_width, least_height],
                saved_bytes,
            } => {
                write!(f, "image {image:?} is {width} × {height} but never drawn above {scale:.2}×; ")?;
                write!(f, "{least_width} × {least_height} would do, and save about {saved_bytes} bytes")
            }
            Self::Palette { mean_error_levels, saved_bytes } => {
                write!(f, "256 colours save {saved_bytes} bytes, at a mean error of {mean_error_levels:.2} in 255")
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
