//! A folder of snapshots of one project, which share their pictures.
//!
//! A snapshot is one line of JSON, its [`Label`], and then the project's text. Pictures are named by their
//! fingerprints, so each is written once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use moorea_engine::Project;
use moorea_engine::unstable::{absolute_path, read_file, write_together};
use serde::{Deserialize, Serialize};

use super::{Fingerprint, Work, failure_at, paths_in};

const EXTENSION: &str = "snapshot";
const PICTURES: &str = "pictures";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Label {
    pub name: String,
    pub time: Option<SystemTime>,
    /// Where Save writes.
    pub path: Option<PathBuf>,
    source: Option<PathBuf>,
    pub on_disk: Option<Fingerprint>,
    /// By the paths that the project's text has for them.
    pub(super) pictures: BTreeMap<String, Fingerprint>,
}

/// A snapshot on a shelf.
#[derive(Clone)]
pub struct Kept {
    pub(super) file: PathBuf,
    pub label: Label,
}

impl Kept {
    /// One that is damaged is still listed, and says so when it is loaded.
    fn at(file: PathBuf) -> Self {
        let first_line = || BufReader::new(File::open(&file).ok()?).lines().next()?.ok();
        let label = first_line().and_then(|line| serde_json::from_str(&line).ok());
        Self { label: label.unwrap_or_else(|| Label { name: "Damaged copy".to_owned(), ..Label::default() }), file }
    }

    /// A picture that has gone from the shelf becomes a placeholder, with a warning.
    pub fn load(&self) -> Result<Work, String> {
        let bytes = read_file(&self.file).map_err(|error| error.to_string())?;
        let damaged = |cause: &dyn std::fmt::Display| format!("{} is damaged: {cause}", self.file.display());
        let mut parts = bytes.splitn(2, |byte| *byte == b'\n');
        let label: Label = serde_json::from_slice(parts.next().unwrap_or_default()).map_err(|cause| damaged(&cause))?;
        let picture = |fingerprint: &Fingerprint| read_file(&self.file.with_file_name(PICTURES).join(&fingerprint.0));
        let pictures: Vec<_> = label.pictures.iter().filter_map(|(path, it)| Some((path, picture(it).ok()?))).collect();

        let name = format!("{}.json", label.name.replace(['/', '\\'], "_"));
        let mut files: Vec<_> = pictures.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice())).collect();
        files.push((&name, parts.next().unwrap_or_default()));
        let mut project = Project::from_files(&name, &files).map_err(|cause| damaged(&cause))?;
        project.rename(&label.name);
        project.details_mut().save_path = label.path;
        Ok(Work { project, source: label.source, on_disk: label.on_disk })
    }
}

pub(super) struct Shelf {
    pub folder: PathBuf,
    /// The last project that was put here, and its pictures' fingerprints by their addresses, which it keeps valid.
    last: Option<(Project, HashMap<usize, Fingerprint>)>,
}

impl Shelf {
    pub fn at(folder: PathBuf) -> Self {
        Self { folder, last: None }
    }

    /// In reverse order of their names.
    pub fn list(&self) -> Vec<Kept> {
        let mut files: Vec<_> =
            paths_in(&self.folder).filter(|file| file.extension().is_some_and(|it| it == EXTENSION)).collect();
        files.sort();
        files.into_iter().rev().map(Kept::at).collect()
    }

    /// Adds a snapshot, in place of one of the same name.
    pub fn put(&mut self, name: &str, work: &Work, time: SystemTime) -> Result<(), String> {
        let files = work.project.detached_files();
        let (mut fingerprints, mut pictures, mut new) = (HashMap::new(), BTreeMap::new(), BTreeMap::new());
        for (path, picture) in files.pictures() {
            let Some(bytes) = picture.bytes() else { continue };
            let address = std::ptr::from_ref(picture).addr();
            let known = self.last.as_ref().and_then(|(_, known)| known.get(&address));
            let fingerprint = known.cloned().unwrap_or_else(|| Fingerprint::of(bytes));
            let file = self.folder.join(PICTURES).join(&fingerprint.0);
            if !file.exists() {
                new.insert(file, bytes);
            }
            fingerprints.insert(address, fingerprint.clone());
            pictures.insert(path.to_owned(), fingerprint);
        }
        self.last = Some((work.project.clone(), fingerprints));

        // JSON cannot hold a path that is not Unicode, and the work matters more than its place.
        let lasting = |path: Option<&Path>| path.map(absolute_path).filter(|path| path.to_str().is_some());
        let label = Label {
            name: work.project.name().to_owned(),
            time: Some(time),
            path: lasting(work.project.details().save_path.as_deref()),
            source: lasting(work.source.as_deref()),
            on_disk: work.on_disk.clone(),
            pictures,
        };
        let text = serde_json::to_string(&label).map_err(|error| error.to_string())? + "\n" + &files.text;
        let file = self.folder.join(name).with_extension(EXTENSION);
        write_together(&Vec::from_iter(new), &file, text.as_bytes()).map_err(|error| error.to_string())
    }

    pub fn remove(kept: &Kept) -> Result<(), String> {
        fs::remove_file(&kept.file).map_err(failure_at(&kept.file))
    }

    /// Removes the pictures that no snapshot has.
    pub fn tidy(&self) {
        let used: HashSet<_> = self.list().into_iter().flat_map(|kept| kept.label.pictures.into_values()).collect();
        for file in paths_in(&self.folder.join(PICTURES)) {
            if !used.contains(&Fingerprint(file.file_name().unwrap_or_default().to_string_lossy().into())) {
                fs::remove_file(file).ok();
            }
        }
    }

    /// The file whose lock says that the shelf is in use. The system lets go of it when a process dies.
    pub fn lock_file(&self) -> Result<File, String> {
        let path = self.folder.join("lock");
        File::options().create(true).truncate(false).write(true).open(&path).map_err(failure_at(&path))
    }
}
