//! Moorea's animation engine: open a [`Project`], play it, and draw it with a [`Renderer`].

// Without `unstable`, what only the editor and exporters use is unreachable.
#![cfg_attr(not(feature = "unstable"), allow(dead_code, unused_imports))]

mod doc;
mod dragonbones;
mod error;
mod io;
mod limits;
mod pose;
mod project;
mod render;
mod survey;
mod tahiti;

pub use doc::{Bitmap, Blend};
pub use error::Error;
pub use project::{OpenOptions, Project};
pub use render::{CpuRenderer, DrawList, Image, Part, Renderer, Vertex, View};

/// The document and the engine's internals, for Moorea's own crates. Any release may change them.
#[cfg(feature = "unstable")]
pub mod unstable {
    pub use crate::doc::*;
    pub use crate::io::{IMAGE_EXTENSIONS, read_file, write_atomically};
    pub use crate::pose::*;
    pub use crate::project::Details;
    pub use crate::render::{Draw, Geometry};
    #[cfg(feature = "gpu")]
    pub use crate::render::{GpuPainter, GpuRenderer};
    pub use crate::survey::{fit_stage, pose_report};
    pub use crate::tahiti::why_not_classic;

    /// How large a project may be.
    pub mod limits {
        pub use crate::limits::*;
    }
}
