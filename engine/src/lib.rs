//! Moorea’s animation engine.

mod doc;
mod limits;

pub use doc::{Bitmap, Blend};

/// The document and the engine's internals, for Moorea's own crates. Any release may change them.
#[cfg(feature = "unstable")]
pub mod unstable {
    pub use crate::doc::*;

    /// How large a project may be.
    pub mod limits {
        pub use crate::limits::*;
    }
}
