//! Where a package's bytes go.

use std::fmt;

/// What something takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// On disk.
    pub bytes: usize,
    /// As a web server would send it.
    pub gzipped_bytes: usize,
}

/// A package's bytes, by what they hold. The four add up to its totals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Breakdown {
    /// Atlases and rendered frames, as files or inside one.
    pub pictures: Size,
    /// Layers, meshes and motion.
    pub keys: Size,
    /// The scripts that play them.
    pub code: Size,
    /// The page, the README and types.
    pub rest: Size,
}

/// One share of a package's pictures. Within an atlas it is an estimate, from what the picture would take alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PictureCost {
    /// What [`Self::name`] names.
    pub source: PictureSource,
    /// The name of the image, layer or action.
    pub name: String,
    /// Its share of [`Breakdown::pictures`].
    pub size: Size,
}

/// Where pictures come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum PictureSource {
    /// An image, shape or text of the project.
    Image,
    /// A layer that was pre-rendered.
    Layer,
    /// The rendered frames of an action.
    Action,
}

impl Size {
    pub(crate) const ZERO: Self = Self { bytes: 0, gzipped_bytes: 0 };

    pub(crate) fn plus(self, other: Self) -> Self {
        Self { bytes: self.bytes + other.bytes, gzipped_bytes: self.gzipped_bytes + other.gzipped_bytes }
    }
}

impl Breakdown {
    /// Each field with its name.
    pub(crate) fn parts(&self) -> [(&'static str, Size); 4] {
        [("pictures", self.pictures), ("keys", self.keys), ("code", self.code), ("rest", self.rest)]
    }
}

/// `pictures 70%, keys 9%, code 15%, rest 6%`, of the gzipped bytes. What takes none is left out.
impl fmt::Display for Breakdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.parts().map(|(name, size)| (name, size.gzipped_bytes as f64));
        let total: f64 = parts.iter().map(|(_, bytes)| bytes).sum();
        let share = |(name, bytes): (&str, f64)| match 100.0 * bytes / total {
            ..0.5 => format!("{name} <1%"),
            percent => format!("{name} {:.0}%", percent.round()),
        };
        f.pad(&Vec::from_iter(parts.into_iter().filter(|(_, bytes)| *bytes > 0.0).map(share)).join(", "))
    }
}

impl fmt::Display for PictureSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Image => "image",
            Self::Layer => "layer",
            Self::Action => "action",
        })
    }
}
