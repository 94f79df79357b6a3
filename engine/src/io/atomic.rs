//! Writes that leave the old file or the new one, whole.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::Error;

const TEMPORARY_PREFIX: &str = ".moorea-";
const TEMPORARY_SUFFIX: &str = ".tmp";
/// A writer locks its temporary file before the first byte, so an empty one this young may yet be in use.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);

/// Writes a file beside its place, then renames it in. Missing folders are created, a link is followed, and the
/// old file's permissions are kept. A read-only file is refused.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_together(&[], path, bytes)
}

/// Writes `new_files`, which must not exist yet, and then the file at `path` that refers to them.
///
/// They are on the disk before it is replaced, and are taken away again if it cannot be.
pub fn write_together(new_files: &[(PathBuf, &[u8])], path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut batch = Batch::default();
    for (path, bytes) in new_files {
        let written = batch.write(path, bytes).map_err(|error| not_written(path, error))?;
        batch.new_files.push(written);
    }
    batch.sync_folders();
    batch.write(path, bytes).map_err(|error| not_written(path, error))?;
    batch.sync_folders();
    batch.keep();
    Ok(())
}

fn not_written(path: &Path, error: io::Error) -> Error {
    Error::from(format!("cannot be written: {}", Error::from(error))).in_file(path)
}

/// What has been made so far. Dropping it takes that away again.
#[derive(Default)]
struct Batch {
    new_files: Vec<PathBuf>,
    new_folders: BTreeSet<PathBuf>,
    /// Those whose entries have changed.
    folders: BTreeSet<PathBuf>,
}

impl Batch {
    /// Returns where the file really is.
    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let old = fs::metadata(&path).ok();
        if old.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(ErrorKind::IsADirectory.into());
        } else if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
        self.prepare(folder)?;
        // Opened by hand, since a temporary file's own permissions would hide it from other users.
        let create = |path: &Path| File::create_new(path);
        let mut temporary =
            tempfile::Builder::new().prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX).make_in(folder, create)?;
        // Where there are no locks, nothing is swept either.
        temporary.as_file().lock().ok();
        temporary.as_file_mut().write_all(bytes)?;
        if let Some(old) = old {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        temporary.as_file().sync_all()?;
        temporary.persist(&path).map_err(|failed| failed.error)?;
        Ok(path)
    }

    fn prepare(&mut self, folder: &Path) -> io::Result<()> {
        if self.folders.insert(folder.to_owned()) {
            sweep(folder);
        }
        for missing in folder.ancestors().take_while(|folder| folder.symlink_metadata().is_err()) {
            self.new_folders.insert(missing.to_owned());
            self.folders.extend(missing.parent().map(Path::to_owned));
        }
        fs::create_dir_all(folder)
    }

    /// Makes the renames outlast a power cut, on systems that let a folder be opened.
    fn sync_folders(&self) {
        for folder in &self.folders {
            File::open(folder).and_then(|folder| folder.sync_all()).ok();
        }
    }

    fn keep(mut self) {
        self.new_files.clear();
        self.new_folders.clear();
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        for file in &self.new_files {
            fs::remove_file(file).ok();
        }
        for folder in self.new_folders.iter().rev() {
            fs::remove_dir(folder).ok();
        }
    }
}

/// Removes the temporary files of writers that were killed.
fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_ours = |name: &str| name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX);
        if entry.file_name().to_str().is_some_and(is_ours) && is_abandoned(&entry).unwrap_or(false) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

fn is_abandoned(entry: &fs::DirEntry) -> io::Result<bool> {
    let about = entry.metadata()?;
    let has_been_locked = about.len() > 0 || about.modified()?.elapsed().is_ok_and(|age| age > TIME_TO_LOCK);
    Ok(about.is_file() && has_been_locked && File::open(entry.path())?.try_lock().is_ok())
}
