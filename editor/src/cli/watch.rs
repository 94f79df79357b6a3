//! Noticing that a project or one of its pictures has changed on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use moorea_engine::Project;

use super::{Choices, Failure};

pub const WATCH_INTERVAL: Duration = Duration::from_millis(150);

/// A file, its time and its size.
type Stamp = (PathBuf, Option<SystemTime>, u64);

/// One file, and what it last opened as.
pub struct Watched<'a> {
    pub file: &'a Path,
    /// The last that did open, whose pictures are watched even while the file is broken.
    project: Option<Project>,
    problem: Option<String>,
    seen: Option<BTreeSet<Stamp>>,
    own_stamp: Option<Stamp>,
}

impl<'a> Watched<'a> {
    pub fn new(file: &'a Path) -> Self {
        Self { file, project: None, problem: None, seen: None, own_stamp: None }
    }

    /// What the file opens as, the first time and whenever that is news. Exports and logs beside it are not.
    pub(super) fn poll(&mut self, choices: &Choices) -> Option<Result<Project, Failure>> {
        // Taken before opening, so that a change made meanwhile is seen next time.
        let now = Some(stamps(self.file, self.project.as_ref()));
        if std::mem::replace(&mut self.seen, now) == self.seen {
            return None;
        }
        let own_stamp = stamp(self.file.to_owned()).filter(|_| self.file.is_file());
        let was_saved = std::mem::replace(&mut self.own_stamp, own_stamp) != self.own_stamp;
        match choices.open_quietly(self.file) {
            Ok(project) => {
                let was_broken = self.problem.take().is_some();
                let is_same =
                    self.project.replace(project.clone()).is_some_and(|old| old.document() == project.document());
                (was_saved || was_broken || !is_same).then_some(Ok(project))
            }
            Err(failure) => {
                let is_same = self.problem.replace(failure.to_string()) == self.problem;
                (!is_same).then_some(Err(failure))
            }
        }
    }
}

/// The folder that a project's relative paths start from.
pub fn project_folder(file: &Path) -> &Path {
    if file.is_dir() { file } else { file.parent().unwrap_or(file) }
}

/// Of every file that opening may read: those beside the project, and its pictures.
pub fn stamps(file: &Path, project: Option<&Project>) -> BTreeSet<Stamp> {
    let folder = Path::new(".").join(project_folder(file));
    let beside = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let textures = project.into_iter().flat_map(|project| project.document().textures.values());
    beside.chain(textures.map(|texture| folder.join(texture.picture().file()))).filter_map(stamp).collect()
}

fn stamp(path: PathBuf) -> Option<Stamp> {
    path.metadata().ok().map(|about| (path, about.modified().ok(), about.len()))
}
