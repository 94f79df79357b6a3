//! Unsaved work: one shelf for each editor that has some, locked for as long as that editor runs.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::shelf::{Kept, Shelf};
use super::{Work, failure_at, paths_in};

/// A shelf with no snapshot that is younger than this may be about to get its lock.
const TIME_TO_CLAIM: Duration = Duration::from_secs(3600);

/// The folder of all editors' shelves.
#[derive(Clone)]
pub struct Recovery(PathBuf);

impl Recovery {
    pub fn in_data_folder(folder: &Path) -> Self {
        Self(folder.join("recovery"))
    }

    /// The work of editors that are no longer running, newest first.
    pub fn abandoned(&self) -> Vec<Kept> {
        let mut found = Vec::new();
        for claim in paths_in(&self.0).filter_map(|folder| Claim::take(folder).ok()) {
            let age = || fs::metadata(&claim.shelf.folder).ok()?.modified().ok()?.elapsed().ok();
            match claim.shelf.list().pop() {
                Some(kept) => found.push(kept),
                None if age().is_some_and(|age| age > TIME_TO_CLAIM) => drop(claim.discard()),
                None => {}
            }
        }
        found.sort_by_key(|kept| Reverse(kept.label.time));
        found
    }

    pub(super) fn claim_new(&self) -> Result<Claim, String> {
        let create = || {
            fs::create_dir_all(&self.0)?;
            tempfile::Builder::new().prefix("work-").tempdir_in(&self.0)
        };
        Claim::take(create().map_err(failure_at(&self.0))?.keep())
    }
}

/// A shelf that no other editor will touch. Dropping this leaves the work there, to be offered again.
pub struct Claim {
    shelf: Shelf,
    lock: File,
}

impl Claim {
    /// Takes over abandoned work.
    pub fn of(kept: &Kept) -> Result<Self, String> {
        Self::take(kept.file.parent().map(Path::to_owned).unwrap_or_default())
    }

    fn take(folder: PathBuf) -> Result<Self, String> {
        let shelf = Shelf::at(folder);
        let lock = shelf.lock_file()?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err("Another Moorea window has this work open.".to_owned()),
            // On a disk without locks it is better to autosave unguarded than not at all.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { shelf, lock }),
        }
    }

    pub(super) fn keep(&mut self, work: &Work) -> Result<(), String> {
        self.shelf.put("unsaved", work, SystemTime::now())?;
        self.shelf.tidy();
        Ok(())
    }

    /// Removes the work for good. The snapshot goes first, so that a kill cannot leave it without its pictures.
    pub fn discard(self) -> Result<(), String> {
        self.shelf.list().iter().try_for_each(Shelf::remove)?;
        fs::remove_dir_all(&self.shelf.folder).map_err(failure_at(&self.shelf.folder))
    }
}

impl Drop for Claim {
    /// Closing the file is not enough while a child process that is being started has a copy of it.
    fn drop(&mut self) {
        self.lock.unlock().ok();
    }
}
