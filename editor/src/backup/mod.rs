//! Copies of the user's work in the data folder: autosaves to recover, and the last saved versions.

mod autosave;
mod recovery;
mod shelf;
mod versions;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use moorea_engine::Project;
use moorea_engine::unstable::read_file;
use serde::{Deserialize, Serialize};
use sha1::{Digest, Sha1};

pub use self::autosave::{Autosave, Rescue};
pub use self::recovery::{Claim, Recovery};
pub use self::shelf::Kept;
pub use self::versions::Versions;

/// Moorea's place in the user's data folder.
pub fn usual_folder() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "Moorea")?.data_local_dir().to_owned())
}

/// A project with what ties it to the disk. It is cheap to clone.
#[derive(Clone)]
pub struct Work {
    pub project: Project,
    /// The file that it was last saved as or opened from.
    pub source: Option<PathBuf>,
    /// What its own file held when it was last read or written.
    pub on_disk: Option<Fingerprint>,
}

/// Stands for some bytes. It is the same on every run, and can be a file's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha1::digest(bytes).iter().fold(String::new(), |mut digits, byte| {
            write!(digits, "{byte:02x}").ok();
            digits
        }))
    }

    /// `None` if the file cannot be read.
    pub fn of_file(path: &Path) -> Option<Self> {
        read_file(path).ok().map(|bytes| Self::of(&bytes))
    }
}

fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn failure_at(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |error| format!("{}: {}", path.display(), moorea_engine::Error::from(error))
}
