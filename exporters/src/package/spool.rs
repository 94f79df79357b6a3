//! Files that wait on disk until their package is written, since rendered frames can outgrow memory.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use super::gzipped_len;
use crate::Size;

/// All in one temporary file, which has no name and so goes with the process however that ends.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spool {
    file: Option<Arc<Mutex<File>>>,
    pub(super) entries: BTreeMap<String, Entry>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    start: u64,
    size: Size,
}

impl Spool {
    pub(super) fn add(&mut self, name: &str, contents: &[u8]) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(Arc::new(Mutex::new(tempfile::tempfile()?))),
        };
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(contents)?;
        let size = Size { bytes: contents.len(), gzipped_bytes: gzipped_len(contents) };
        self.entries.insert(name.to_owned(), Entry { start, size });
        Ok(())
    }

    /// Of all its files.
    pub fn size(&self) -> Size {
        self.entries.values().map(|entry| entry.size).fold(Size::ZERO, Size::plus)
    }

    pub(super) fn read(&self, entry: Entry) -> io::Result<Vec<u8>> {
        let mut file =
            self.file.as_ref().ok_or(io::ErrorKind::NotFound)?.lock().unwrap_or_else(PoisonError::into_inner);
        let mut contents = vec![0; entry.size.bytes];
        file.seek(SeekFrom::Start(entry.start))?;
        file.read_exact(&mut contents)?;
        Ok(contents)
    }
}
