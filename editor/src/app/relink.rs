//! Finds missing pictures in a folder that the user chooses.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use moorea_engine::unstable::{IMAGE_EXTENSIONS, Picture, absolute_path, read_file, why_not_classic};
use moorea_exporters::unstable::MANIFEST_FILE;

use super::App;
use crate::dialogs::has_extension;
use crate::edit::relink;
use crate::state::Notice;

/// A search of a whole disk must end. The nearest folders come first.
const MOST_ENTRIES_SEARCHED: usize = 200_000;

#[derive(Default)]
struct Findings {
    /// The placeholder, its file, and that file's picture.
    found: Vec<(Arc<Picture>, PathBuf, Arc<Picture>)>,
    remarks: Vec<String>,
}

impl App {
    pub(super) fn relink_from(&mut self, folder: &Path) {
        let Some(editor) = self.editor() else { return };
        let missing = relink::missing(editor.document());
        let search = Search {
            folder: absolute_path(folder),
            project_folder: editor.path().map(absolute_path).and_then(|path| Some(path.parent()?.to_owned())),
            is_classic: why_not_classic(editor.whole_document()).is_none(),
        };
        self.start_job("Looking for the images", move || search.run(&missing), Self::take_findings);
    }

    fn take_findings(&mut self, Findings { found, remarks }: Findings) {
        let Some(editor) = self.editor_mut() else { return };
        let (missing, pivots) = (relink::missing(editor.document()).len(), editor.pivots_fit());
        editor.edit("Relink images", |document| {
            found.iter().for_each(|(old, _, new)| relink::relink(document, old, new, pivots));
        });
        let summary = format!("Relinked {} of {missing} missing pictures", found.len());
        for (_, file, picture) in found {
            editor.note_picture_file(file, &picture);
        }
        if remarks.is_empty() {
            editor.notice = Some(Notice::Done(summary));
        } else {
            self.warn_about_file(summary, remarks);
        }
    }
}

struct Search {
    folder: PathBuf,
    project_folder: Option<PathBuf>,
    is_classic: bool,
}

impl Search {
    fn run(&self, missing: &[Arc<Picture>]) -> Findings {
        let mut findings = Findings::default();
        let files = self.pictures_by_stem(&mut findings.remarks);
        for old in missing {
            let wanted = Path::new(old.file());
            let mut candidates: Vec<_> = files.get(&stem(wanted)).into_iter().flatten().collect();
            if candidates.is_empty() && self.is_classic {
                candidates.extend(self.classic_picture(&files));
            }
            let best = candidates.iter().map(|file| likeness(file, wanted)).max();
            candidates.retain(|file| Some(likeness(file, wanted)) == best);
            let Some(&file) = candidates.first() else {
                findings.remarks.push(format!("{} is not in {}", old.file(), self.folder.display()));
                continue;
            };
            if candidates.len() > 1 {
                let (count, taken) = (candidates.len(), file.display());
                findings.remarks.push(format!("{count} files could be {}; {taken} was taken", old.file()));
            }
            match self.read(file, old.file()) {
                Ok(new) => findings.found.push((Arc::clone(old), file.clone(), Arc::new(new))),
                Err(cause) => findings.remarks.push(cause),
            }
        }
        findings
    }

    /// Nearest first. Hidden folders, links to folders and exported packages are left out.
    fn pictures_by_stem(&self, remarks: &mut Vec<String>) -> HashMap<String, Vec<PathBuf>> {
        let mut files: HashMap<_, Vec<_>> = HashMap::new();
        let (mut folders, mut seen) = (VecDeque::from([self.folder.clone()]), 0);
        while let Some(folder) = folders.pop_front() {
            if seen > MOST_ENTRIES_SEARCHED {
                remarks.push(format!("The search stopped after {seen} files; choose a nearer folder"));
                break;
            }
            let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
            seen += entries.len();
            entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
            entries.sort_by_cached_key(fs::DirEntry::file_name);
            for entry in entries {
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.extend(Some(entry.path()).filter(|folder| !is_package(folder)));
                } else if has_extension(&entry.path(), &IMAGE_EXTENSIONS) {
                    files.entry(stem(&entry.path())).or_default().push(entry.path());
                }
            }
        }
        files
    }

    /// As on opening: the folder's `texture`, or its only picture.
    fn classic_picture<'a>(&self, files: &'a HashMap<String, Vec<PathBuf>>) -> Option<&'a PathBuf> {
        let own: Vec<_> = files.values().flatten().filter(|file| file.parent() == Some(&*self.folder)).collect();
        own.iter().copied().find(|file| stem(file) == "texture" || own.len() == 1)
    }

    /// A file in the project's folder stays where it is. Another is copied in on saving, to where it was looked for.
    fn read(&self, file: &Path, wanted: &str) -> Result<Picture, String> {
        let inside = self.project_folder.as_ref().and_then(|folder| file.strip_prefix(folder).ok());
        let name = inside
            .map_or_else(|| Path::new(wanted).with_file_name(file.file_name().unwrap_or_default()), Path::to_owned);
        let bytes = read_file(file).map_err(|error| error.to_string())?;
        Picture::decode(name.to_string_lossy().replace('\\', "/"), bytes)
            .map_err(|cause| format!("{}: {cause}", file.display()))
    }
}

/// A package's atlas or sheet is named after the project, and so could pass for its picture.
fn is_package(folder: &Path) -> bool {
    folder.join(MANIFEST_FILE).exists()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// How many of the folders that two files are in have the same names, from the inside, and then whether they do.
fn likeness(file: &Path, wanted: &Path) -> (usize, bool) {
    let same = file.iter().rev().zip(wanted.iter().rev()).map(|(a, b)| a.eq_ignore_ascii_case(b));
    (same.clone().skip(1).take_while(|same| *same).count(), same.take(1).all(|same| same))
}
