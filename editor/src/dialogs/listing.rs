//! What the built-in file chooser asks the disk. It asks on another thread.

use std::fs;
use std::path::{Path, PathBuf};

use super::chooser::{PathKind, PathRequest, has_extension};

pub(super) struct Entry {
    pub name: String,
    pub path: PathBuf,
    pub is_folder: bool,
}

/// Folders first, then the files that have one of `extensions`. Hidden ones are left out.
pub(super) fn read_folder(folder: &Path, extensions: &[&str]) -> std::io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for found in fs::read_dir(folder)? {
        let found = found?;
        let (name, path) = (found.file_name().to_string_lossy().into_owned(), found.path());
        let is_folder = path.is_dir();
        if !name.starts_with('.') && (is_folder || has_extension(&path, extensions)) {
            entries.push(Entry { name, path, is_folder });
        }
    }
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    Ok(entries)
}

/// What a path that the user confirmed turns out to be.
pub(super) enum Verdict {
    Fits(PathBuf),
    FolderToEnter(PathBuf),
    /// A new file's, which would replace another.
    Taken(PathBuf),
    Unfit(String),
}

pub(super) fn judge(path: PathBuf, request: &PathRequest) -> Verdict {
    if path.is_dir() && request.kind != PathKind::Folder {
        return Verdict::FolderToEnter(path);
    }
    let path = request.completed(path);
    match request.kind {
        PathKind::ExistingFile | PathKind::ExistingFiles if !path.is_file() => {
            Verdict::Unfit(format!("There is no file {}", path.display()))
        }
        PathKind::Folder if path.is_file() => Verdict::Unfit(format!("{} is not a folder", path.display())),
        PathKind::NewFile if path.exists() => Verdict::Taken(path),
        _ => Verdict::Fits(path),
    }
}
