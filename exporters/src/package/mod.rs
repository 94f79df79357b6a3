//! A target's files, in memory until they are all written at once.

mod manifest;
mod write;

use std::collections::BTreeMap;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::Note;
pub(crate) use write::write_packages;

/// The files of one target.
#[derive(Clone, Debug, Default)]
pub struct Package {
    /// Contents by relative path, with forward slashes.
    pub files: BTreeMap<String, Vec<u8>>,
    /// What the report says about this target.
    pub notes: Vec<Note>,
}

impl Package {
    /// Adds a file, or replaces it.
    pub fn add(&mut self, name: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.files.insert(name.into(), contents.into());
    }

    /// The size of all files.
    pub fn bytes(&self) -> usize {
        self.files.values().map(Vec::len).sum()
    }

    /// The size of all files, each gzipped.
    pub fn gzipped_bytes(&self) -> usize {
        self.files.values().map(|contents| gzipped_len(contents)).sum()
    }
}

/// How many bytes a web server would send for `contents`.
pub fn gzipped_len(contents: &[u8]) -> usize {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(contents).and_then(|()| encoder.finish()).map_or(contents.len(), |gzipped| gzipped.len())
}
