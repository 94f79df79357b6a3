//! Writes that leave the old file or the new one, whole.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::Error;

/// Writes a file beside its place, then renames it in. Missing folders are created, a link is followed, and the
/// old file's permissions are kept.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write(path, bytes).map_err(|error| Error::from(format!("cannot be written: {}", Error::from(error))).in_file(path))
}

fn write(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(std::io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    // Opened by hand, since a temporary file's own permissions would hide it from other users.
    let create = |path: &Path| fs::File::create_new(path);
    let mut temporary = tempfile::Builder::new().prefix(".moorea-").make_in(folder, create)?;
    temporary.as_file_mut().write_all(bytes)?;
    if let Ok(old) = fs::metadata(&path) {
        if old.is_dir() {
            return Err(std::io::ErrorKind::IsADirectory.into());
        }
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.as_file().sync_all()?;
    temporary.persist(&path).map_err(|failed| failed.error)?;
    Ok(())
}
