//! Unpacks a zip archive in memory. Nothing in it ever names a place on disk.

use std::io::{Cursor, Read};

use super::text::decode_text;
use crate::limits;

/// Each file's path, with forward slashes, and its bytes.
pub fn unpack(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>, String> {
    let damaged = |error: &dyn std::fmt::Display| format!("the zip archive cannot be read: {error}");
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    limits::check_count("entries in the zip archive", archive.len(), limits::ZIP_ENTRIES)?;
    let sizes = (0..archive.len()).filter_map(|index| archive.by_index_raw(index).ok().map(|entry| entry.size()));
    if sizes.fold(0, u64::saturating_add) > limits::FILE_BYTES {
        return Err(format!("it unpacks to more than the limit of {} MiB", limits::FILE_BYTES >> 20));
    }
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| damaged(&error))?;
        let name = decode_text(entry.name_raw()).unwrap_or_default().replace('\\', "/");
        if name.ends_with('/') || name.starts_with("__MACOSX/") {
            continue;
        }
        let (stated, mut bytes) = (entry.size(), Vec::new());
        entry.take(stated + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        if bytes.len() as u64 > stated {
            return Err(damaged(&format!("\"{name}\" is larger than it says")));
        }
        files.push((name, bytes));
    }
    Ok(files)
}
