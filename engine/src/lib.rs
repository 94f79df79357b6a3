//! Moorea's animation engine: open a [`Project`], play it with a [`Player`], and draw it with a [`Renderer`] or
//! with the game's own, from the [`DrawList`].
//!
//! ```
//! use moorea_engine::{CpuRenderer, Event, Play, Player, Project, Renderer};
//!
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
//! let project = Project::open("samples/gecko/gecko.json")?;
//! let mut player = Player::new(&project);
//! player.set_skins(&["beach"])?;
//! player.play("jump", Play::once())?;
//! player.queue("idle", Play::looping().fade(0.2))?;
//!
//! // Once a frame, with the seconds that have passed:
//! let landed = player.advance(2.0).any(|event| matches!(event, Event::Keyed { name: "land", .. }));
//! let image = CpuRenderer::default().render(player.draw_list(), &project.view())?;
//!
//! assert!(landed);
//! assert_eq!((player.action(), image.width()), (Some("idle"), 480));
//! # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
//! ```

#![warn(clippy::panic, clippy::unreachable, clippy::unimplemented)]
// Without `unstable`, what only the editor and exporters use is unreachable.
#![cfg_attr(not(feature = "unstable"), allow(dead_code, unused_imports))]

// Whatever reads a file checks every index. `Rig` says why posing and drawing need not.
#[warn(clippy::indexing_slicing, clippy::string_slice)]
mod art;
mod doc;
#[warn(clippy::indexing_slicing, clippy::string_slice)]
mod dragonbones;
mod error;
#[warn(clippy::indexing_slicing, clippy::string_slice)]
mod io;
mod limits;
mod player;
mod pose;
#[warn(clippy::indexing_slicing, clippy::string_slice)]
mod project;
#[warn(clippy::indexing_slicing, clippy::string_slice)]
mod psd;
mod render;
mod survey;
#[warn(clippy::indexing_slicing, clippy::string_slice)]
mod tahiti;

/// The JSON that a designer attached to an [`Event`].
pub use serde_json::Value as EventData;

pub use doc::{Bitmap, Blend};
pub use error::Error;
pub use player::{Event, Play, Player};
pub use project::{OpenOptions, Project};
pub use render::{CpuRenderer, DrawList, Image, Part, Renderer, Run, Vertex, View};

/// The document and the engine's internals, for Moorea's own crates. Any release may change them.
#[cfg(feature = "unstable")]
pub mod unstable {
    pub use crate::doc::*;
    pub use crate::io::{
        IMAGE_EXTENSIONS, absolute_path, is_device_name, portable_name, read_file, write_atomically, write_together,
    };
    pub use crate::pose::*;
    pub use crate::project::Details;
    pub use crate::render::{Draw, Geometry};
    #[cfg(feature = "gpu")]
    pub use crate::render::{GpuPainter, GpuRenderer};
    pub use crate::survey::{fit_stage, pose_report, write_pose_report};
    pub use crate::tahiti::{ProjectFiles, why_not_classic};

    /// Shapes, text and fonts.
    pub mod art {
        pub use crate::art::*;
    }

    /// Photoshop files.
    pub mod psd {
        pub use crate::psd::{Artwork, EXTENSIONS, Part, Progress, Raster, Rect};
    }

    /// How large a project may be.
    pub mod limits {
        pub use crate::limits::*;
    }
}
