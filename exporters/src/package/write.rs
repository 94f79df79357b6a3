//! Writes packages all or not at all, and never destroys a file that no export wrote.
//!
//! New files are first written to a staging folder on the same disk. Then the old ones are renamed into it
//! and the new ones out of it; if a rename fails, those before it are reversed.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Package, manifest};
use crate::{ExportError, Note};

struct Rename {
    from: PathBuf,
    to: PathBuf,
}

struct Plan<'a> {
    staging: &'a Path,
    renames: Vec<Rename>,
}

/// Writes each package into the subfolder of `root` that is named beside it.
pub(crate) fn write_packages(root: &Path, packages: &[(&str, &Package)]) -> Result<(), ExportError> {
    fs::create_dir_all(root).map_err(ExportError::at(root))?;
    let staging =
        tempfile::Builder::new().prefix(".moorea-staging-").tempdir_in(root).map_err(ExportError::at(root))?;
    let mut plan = Plan { staging: staging.path(), renames: Vec::new() };
    for (name, package) in packages {
        plan.add_package(&root.join(name), package)?;
    }
    rename_all(&plan.renames)
}

/// A warning for each file in `folder` that has changed since it was exported, and that `package` would replace.
pub(crate) fn edited_files(folder: &Path, package: &Package) -> Result<Vec<Note>, ExportError> {
    let (written_before, mut notes) = (manifest::read(folder), Vec::new());
    if written_before.is_empty() {
        return Ok(notes);
    }
    for file in package.contents() {
        let (name, contents) = file?;
        let Some(checksum) = written_before.get(name) else { continue };
        if fs::read(folder.join(name)).is_ok_and(|old| manifest::checksum(&old) != *checksum && old != *contents) {
            notes.push(Note::Other(format!("{name:?} was edited after the last export, and exporting replaces it")));
        }
    }
    Ok(notes)
}

impl Plan<'_> {
    fn add_package(&mut self, folder: &Path, package: &Package) -> Result<(), ExportError> {
        let (written_before, mut written_now) = (manifest::read(folder), manifest::Manifest::new());
        let leaving = self.remove_stale(folder, &written_before, package);
        for file in package.contents() {
            let (name, contents) = file?;
            if !manifest::stays_inside(name) {
                return Err(ExportError::Encode(format!("{name:?} cannot name a file inside a package")));
            }
            let path = folder.join(name);
            let is_ours = || written_before.contains_key(name) || fs::read(&path).is_ok_and(|old| old == *contents);
            match path.symlink_metadata() {
                // On a disk that ignores case, `walk.gif` is the stale `Walk.gif`.
                Ok(old) if old.is_file() && path.canonicalize().is_ok_and(|real| leaving.contains(&real)) => {
                    self.add(path, &contents)?
                }
                Ok(_) if !is_ours() => return Err(ExportError::ForeignFile(path)),
                _ => self.replace(path, &contents)?,
            }
            written_now.insert(name.clone(), manifest::checksum(&contents));
        }
        self.replace(folder.join(manifest::FILE_NAME), &manifest::encode(&written_now))
    }

    /// Removes the files of the last export that this one lacks, and returns where they really are.
    fn remove_stale(
        &mut self,
        folder: &Path,
        written_before: &manifest::Manifest,
        package: &Package,
    ) -> HashSet<PathBuf> {
        let mut leaving = HashSet::new();
        for (name, checksum) in written_before.iter().filter(|(name, _)| !package.has(name)) {
            // A file that has changed since it was written is somebody's work now.
            let path = folder.join(name);
            if fs::read(&path).is_ok_and(|old| manifest::checksum(&old) == *checksum) {
                leaving.extend(path.canonicalize().ok().filter(|_| !path.is_symlink()));
                self.remove(path);
            }
        }
        leaving
    }

    fn replace(&mut self, path: PathBuf, contents: &[u8]) -> Result<(), ExportError> {
        match path.symlink_metadata() {
            Ok(old) if old.is_dir() => return Err(ExportError::ForeignFile(path)),
            Ok(_) => self.remove(path.clone()),
            Err(_) => {}
        }
        self.add(path, contents)
    }

    fn add(&mut self, path: PathBuf, contents: &[u8]) -> Result<(), ExportError> {
        let staged = self.unused_staging_path();
        fs::write(&staged, contents).map_err(ExportError::at(&path))?;
        self.renames.push(Rename { from: staged, to: path });
        Ok(())
    }

    fn remove(&mut self, path: PathBuf) {
        self.renames.push(Rename { from: path, to: self.unused_staging_path() });
    }

    fn unused_staging_path(&self) -> PathBuf {
        self.staging.join(self.renames.len().to_string())
    }
}

fn rename_all(renames: &[Rename]) -> Result<(), ExportError> {
    for (done, Rename { from, to }) in renames.iter().enumerate() {
        let result = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(from, to));
        if let Err(source) = result {
            for Rename { from, to } in renames[..done].iter().rev() {
                // The first failure is the one to report.
                let _ = fs::rename(to, from);
            }
            return Err(ExportError::Io { path: to.clone(), source });
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn package(files: &[(&str, &str)]) -> Package {
        let mut package = Package::default();
        files.iter().for_each(|(name, text)| package.add(*name, *text));
        package
    }

    fn text(root: &Path, name: &str) -> Option<String> {
        fs::read_to_string(root.join(name)).ok()
    }

    #[test]
    fn only_its_own_stale_files_are_removed() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        write_packages(root, &[("t", &package(&[("a", "1"), ("sub/stale", "1"), ("edited", "1")]))]).unwrap();
        fs::write(root.join("t/notes"), "mine").unwrap();
        fs::write(root.join("t/edited"), "mine").unwrap();
        write_packages(root, &[("t", &package(&[("a", "2")]))]).unwrap();
        let found = ["t/a", "t/sub/stale", "t/notes", "t/edited"].map(|name| text(root, name));
        assert_eq!(found.each_ref().map(Option::as_deref), [Some("2"), None, Some("mine"), Some("mine")]);
        assert_eq!(fs::read_dir(root).unwrap().count(), 1, "the staging folder is gone");
    }

    /// A link gives one file two names, as a disk that ignores case does.
    #[cfg(unix)]
    #[test]
    fn a_stale_file_makes_way_for_its_other_name() {
        for contents in ["old", "new"] {
            let root = tempfile::tempdir().unwrap();
            let root = root.path();
            write_packages(root, &[("t", &package(&[("before/a", "old")]))]).unwrap();
            std::os::unix::fs::symlink("before", root.join("t/after")).unwrap();
            write_packages(root, &[("t", &package(&[("after/a", contents)]))]).unwrap();
            assert_eq!(text(root, "t/after/a").as_deref(), Some(contents));
        }
    }

    #[test]
    fn a_foreign_file_is_not_replaced() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("t")).unwrap();
        fs::write(root.path().join("t/index.html"), "mine").unwrap();
        let result = write_packages(root.path(), &[("t", &package(&[("index.html", "new")]))]);
        assert!(matches!(result, Err(ExportError::ForeignFile(_))));
        assert_eq!(text(root.path(), "t/index.html").as_deref(), Some("mine"));
    }

    #[test]
    fn a_failure_in_a_later_package_restores_an_earlier_one() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        write_packages(root, &[("first", &package(&[("a", "old"), ("b", "old")]))]).unwrap();
        fs::write(root.join("second"), "a file where the folder should be").unwrap();
        let new = package(&[("a", "new"), ("c", "new")]);
        assert!(matches!(write_packages(root, &[("first", &new), ("second", &new)]), Err(ExportError::Io { .. })));
        let found = ["first/a", "first/b", "first/c"].map(|name| text(root, name));
        assert_eq!(found.each_ref().map(Option::as_deref), [Some("old"), Some("old"), None]);
    }

    #[test]
    fn paths_cannot_leave_the_package() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        assert!(write_packages(root, &[("t", &package(&[("../x", "1")]))]).is_err());
        fs::create_dir(root.join("t")).unwrap();
        fs::write(root.join("x"), "mine").unwrap();
        fs::write(root.join("t").join(manifest::FILE_NAME), format!("{:08x} ../x\n", manifest::checksum(b"mine")))
            .unwrap();
        write_packages(root, &[("t", &package(&[("a", "1")]))]).unwrap();
        assert_eq!(text(root, "x").as_deref(), Some("mine"));
    }
}
