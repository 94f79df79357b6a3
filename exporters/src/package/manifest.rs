//! The list that a package keeps of its own files, so that the next export knows which are its to replace.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path};

/// The file that marks a folder as an exported package.
pub const FILE_NAME: &str = ".moorea-export";

/// A checksum for each relative path.
pub(super) type Manifest = BTreeMap<String, u32>;

pub(super) fn encode(manifest: &Manifest) -> Vec<u8> {
    let lines = manifest.iter().map(|(name, checksum)| format!("{checksum:08x} {name}\n"));
    lines.collect::<String>().into_bytes()
}

/// A missing or damaged list names fewer files, which only makes the export more careful.
pub(super) fn read(folder: &Path) -> Manifest {
    let text = fs::read_to_string(folder.join(FILE_NAME)).unwrap_or_default();
    let entry = |line: &str| {
        let (checksum, name) = line.split_once(' ').filter(|(_, name)| stays_inside(name))?;
        Some((name.to_owned(), u32::from_str_radix(checksum, 16).ok()?))
    };
    text.lines().filter_map(entry).collect()
}

pub(super) fn checksum(contents: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(contents);
    crc.sum()
}

/// Whether a relative path names something within its folder, on one line.
pub(super) fn stays_inside(name: &str) -> bool {
    !name.is_empty()
        && !name.contains(char::is_control)
        && Path::new(name).components().all(|component| matches!(component, Component::Normal(_)))
}
