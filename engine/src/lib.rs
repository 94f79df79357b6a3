//! Moorea’s animation engine.

mod doc;
mod limits;
mod pose;
mod render;

pub use doc::{Bitmap, Blend};
pub use render::{CpuRenderer, DrawList, Image, Part, Renderer, Vertex, View};

/// The document and the engine's internals, for Moorea's own crates. Any release may change them.
#[cfg(feature = "unstable")]
pub mod unstable {
    pub use crate::doc::*;
    pub use crate::pose::*;
    pub use crate::render::{Draw, Geometry};
    #[cfg(feature = "gpu")]
    pub use crate::render::{GpuPainter, GpuRenderer};

    /// How large a project may be.
    pub mod limits {
        pub use crate::limits::*;
    }
}
