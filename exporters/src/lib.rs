//! Exports Moorea projects as packages that play in a browser or a game, and as pictures and video.
//!
//! ```no_run
//! use moorea_engine::Project;
//! use moorea_exporters::{ExportOptions, Target, export};
//!
//! let project = Project::open("robot.json")?;
//! let mut options = ExportOptions::default();
//! options.targets = vec![Target::Canvas, Target::WebGl];
//! print!("{}", export(&project, &options, "site")?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(clippy::panic, clippy::unreachable, clippy::unimplemented)]
// Without `unstable`, what only Moorea's own crates call is unreachable.
#![cfg_attr(not(feature = "unstable"), allow(dead_code, unused_imports))]

mod atlas;
mod bake;
mod breakdown;
#[cfg(feature = "unstable")]
mod browser;
mod campaign;
mod error;
mod excerpt;
mod export;
mod flat;
mod options;
mod package;
mod prepare;
#[cfg(feature = "unstable")]
mod preview;
mod progress;
mod report;
mod script;
mod settings;
mod size;
mod targets;
mod text;
#[cfg(feature = "unstable")]
mod verify;

pub use breakdown::{Breakdown, PictureCost, PictureSource, Size};
pub use error::ExportError;
pub use export::export;
pub use options::{ExportOptions, Module, PictureFormat, Poster, Target};
use package::Package;
use progress::Progress;
pub use report::{Note, PackageReport, Report};

/// The steps of an export, for Moorea's own crates. Any release may change them.
#[cfg(feature = "unstable")]
pub mod unstable {
    pub use crate::atlas::{Atlas, Cell, Cutout};
    pub use crate::bake::{ExportedView, Movie, TOLERANCE_PIXELS};
    pub use crate::browser::{Browser, BrowserError, Difference, file_url, find_browser};
    pub use crate::export::{Built, export_document};
    pub use crate::package::{MANIFEST_FILE, Package, gzipped_len};
    pub use crate::prepare::{PackedTexture, PackedTextures, Prepared, Source};
    pub use crate::preview::http::{Response, Server};
    pub use crate::preview::{Playhead, Preview};
    pub use crate::progress::Progress;
    pub use crate::settings::ExportSettings;
    pub use crate::text::file_stem;
    pub use crate::verify::{Comparison, Verifier, VerifyError};
}
