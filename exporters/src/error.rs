//! Why an export failed.

use std::io;
use std::path::{Path, PathBuf};

/// Why an export failed. The previous export is then still whole.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The options ask for something that does not exist.
    #[error("{0}")]
    Options(String),
    /// The project cannot be played, as when a layer is its own ancestor.
    #[error("{0}")]
    Unplayable(String),
    /// The project passes a limit of the target.
    #[error("{0}")]
    Limit(String),
    /// A picture, script or movie could not be encoded.
    #[error("{0}")]
    Encode(String),
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// Writing would destroy this file, which no export wrote.
    #[error("{}: no export wrote this file, so it is not replaced; move it or choose another folder", .0.display())]
    ForeignFile(PathBuf),
    /// The export was cancelled.
    #[error("the export was cancelled")]
    Cancelled,
}

impl ExportError {
    /// For `map_err`: attaches the path to a failed file operation.
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}
