//! The last few saved versions of each project file.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use moorea_engine::Project;
use moorea_engine::unstable::absolute_path;

use super::shelf::{Kept, Shelf};
use super::{Fingerprint, Work, failure_at, paths_in};

const VERSIONS_KEPT: usize = 10;
const PROJECTS_KEPT: usize = 50;

/// The folder of all projects' shelves.
#[derive(Clone)]
pub struct Versions(PathBuf);

impl Versions {
    pub fn in_data_folder(folder: &Path) -> Self {
        Self(folder.join("versions"))
    }

    /// The versions of the file at `path`, newest first.
    pub fn list(&self, path: &Path) -> Vec<Kept> {
        self.shelf(path).list()
    }

    /// Keeps work that has just been saved at `path`.
    pub fn keep_saved(&self, path: &Path, work: &Work) -> Result<(), String> {
        self.keep(path, work, SystemTime::now())
    }

    /// Keeps the project that is at `path` now, unless it is the newest version already, or is no project.
    pub fn keep_file(&self, path: &Path) -> Result<(), String> {
        let on_disk = Fingerprint::of_file(path);
        if on_disk.is_none() || self.list(path).first().is_some_and(|newest| newest.label.on_disk == on_disk) {
            return Ok(());
        }
        let Some(project) = Project::open(path).ok().filter(|project| project.details().save_path.is_some()) else {
            return Ok(());
        };
        let time = fs::metadata(path).and_then(|file| file.modified()).unwrap_or_else(|_| SystemTime::now());
        let work = Work { project, source: Some(path.to_owned()), on_disk };
        self.keep(path, &work, time.max(SystemTime::UNIX_EPOCH))
    }

    fn shelf(&self, path: &Path) -> Shelf {
        let path = fs::canonicalize(path).unwrap_or_else(|_| absolute_path(path));
        Shelf::at(self.0.join(Fingerprint::of(path.as_os_str().as_encoded_bytes()).0))
    }

    fn keep(&self, path: &Path, work: &Work, time: SystemTime) -> Result<(), String> {
        let mut shelf = self.shelf(path);
        fs::create_dir_all(&shelf.folder).map_err(failure_at(&shelf.folder))?;
        // Another editor may be saving the same file.
        let lock = shelf.lock_file()?;
        lock.lock().ok();
        let earlier = shelf.list();
        // Numbered, since a clock can be put back.
        let number = |kept: &Kept| kept.file.file_stem()?.to_str()?.parse::<u32>().ok();
        let last = earlier.iter().find_map(number).unwrap_or(0);
        shelf.put(&format!("{:010}", last.saturating_add(1)), work, time)?;

        let mut all = shelf.list();
        if let [new, old, ..] = all.as_slice()
            && (&new.label.on_disk, &new.label.pictures) == (&old.label.on_disk, &old.label.pictures)
        {
            Shelf::remove(&all.remove(1))?;
        }
        all.iter().skip(VERSIONS_KEPT).try_for_each(Shelf::remove)?;
        shelf.tidy();
        self.forget_old_projects();
        Ok(())
    }

    fn forget_old_projects(&self) {
        let mut shelves: Vec<_> = paths_in(&self.0).collect();
        shelves.sort_by_cached_key(|folder| Reverse(fs::metadata(folder).and_then(|it| it.modified()).ok()));
        for folder in shelves.iter().skip(PROJECTS_KEPT) {
            fs::remove_dir_all(folder).ok();
        }
    }
}
