//! A target's files, held back until they are all written at once.

mod manifest;
mod spool;
mod write;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

pub use self::manifest::FILE_NAME as MANIFEST_FILE;
use crate::size::Ledger;
use crate::{ExportError, Note};
use spool::Spool;
pub(crate) use write::{edited_files, write_packages};

/// The files of one target.
#[derive(Clone, Debug, Default)]
pub struct Package {
    /// Contents by relative path, with forward slashes.
    pub files: BTreeMap<String, Vec<u8>>,
    /// What the report says about this target.
    pub notes: Vec<Note>,
    /// More files, which are not kept in memory.
    pub(crate) spool: Spool,
    /// What the report needs to account for the pictures.
    pub(crate) ledger: Ledger,
}

impl Package {
    /// Adds a file, or replaces it.
    pub fn add(&mut self, name: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.files.insert(name.into(), contents.into());
    }

    /// Adds a file of rendered frames, which waits on disk.
    pub(crate) fn add_large(&mut self, name: &str, contents: &[u8]) -> Result<(), ExportError> {
        self.spool.add(name, contents).map_err(ExportError::at(&std::env::temp_dir()))
    }

    fn has(&self, name: &str) -> bool {
        self.files.contains_key(name) || self.spool.entries.contains_key(name)
    }

    /// Every file's name and contents, one at a time.
    fn contents(&self) -> impl Iterator<Item = Result<(&String, Cow<'_, [u8]>), ExportError>> {
        let spooled = self.spool.entries.iter().map(|(name, entry)| {
            Ok((name, self.spool.read(*entry).map_err(ExportError::at(&std::env::temp_dir()))?.into()))
        });
        self.files.iter().map(|(name, contents)| Ok((name, contents.into()))).chain(spooled)
    }

    /// The size of all files.
    pub fn bytes(&self) -> usize {
        self.files.values().map(Vec::len).sum::<usize>() + self.spool.size().bytes
    }

    /// The size of all files, each gzipped.
    pub fn gzipped_bytes(&self) -> usize {
        self.files.values().map(|contents| gzipped_len(contents)).sum::<usize>() + self.spool.size().gzipped_bytes
    }
}

/// How many bytes a web server would send for `contents`.
pub fn gzipped_len(contents: &[u8]) -> usize {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(contents).and_then(|()| encoder.finish()).map_or(contents.len(), |gzipped| gzipped.len())
}
