//! The files around a project, on disk or in memory.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::doc::{Picture, PictureFile};
use crate::{Error, limits};

/// The pictures that open, in the order in which they are looked for.
pub const IMAGE_EXTENSIONS: [&str; 5] = ["png", "webp", "jpg", "jpeg", "svg"];

/// A path of more steps is only taken as it is written.
const DEEPEST_PATH: usize = 32;

type Files = BTreeMap<String, Vec<u8>>;

/// A folder to read from. Paths in it are relative, with forward slashes.
#[derive(Clone, Debug)]
pub struct Folder {
    /// Where it is on disk; for files in memory, what messages call it.
    location: PathBuf,
    /// Files in memory, and this folder's path among them.
    memory: Option<(Arc<Files>, String)>,
}

impl Folder {
    /// A folder on disk.
    pub fn on_disk(path: impl Into<PathBuf>) -> Self {
        Self { location: path.into(), memory: None }
    }

    /// Files held in memory, by their paths.
    pub fn in_memory(label: impl Into<PathBuf>, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (joined("", &path), bytes));
        Self { location: label.into(), memory: Some((Arc::new(files.collect()), String::new())) }
    }

    /// The files of a zip archive, unpacked in memory.
    pub fn from_zip(label: impl Into<PathBuf>, bytes: &[u8]) -> Result<Self, Error> {
        let files = super::archive::unpack(bytes)?.into_iter().map(|(name, bytes)| (joined("", &name), bytes));
        Ok(Self::in_memory(label, files))
    }

    /// A folder inside this one.
    pub fn subfolder(&self, path: &str) -> Self {
        let memory = self.memory.as_ref().map(|(files, inside)| (files.clone(), joined(inside, path)));
        Self { location: self.location.join(path), memory }
    }

    /// A file's path, for messages.
    pub fn path_of(&self, file: &str) -> PathBuf {
        self.location.join(file)
    }

    /// A file's path, to be read later from any working folder. In memory there is nothing to add to it.
    pub fn lasting_path(&self, file: &str) -> PathBuf {
        if self.memory.is_some() { file.into() } else { super::absolute_path(&self.path_of(file)) }
    }

    /// The names of its own files, sorted, without hidden ones.
    pub fn files(&self) -> Vec<String> {
        self.entries().into_iter().filter(|(_, is_folder)| !is_folder).map(|(name, _)| name).collect()
    }

    /// The names of its own folders, sorted, without hidden ones.
    pub fn folders(&self) -> Vec<String> {
        self.entries().into_iter().filter(|(_, is_folder)| *is_folder).map(|(name, _)| name).collect()
    }

    /// The true path of a file that may be written with backslashes, in another letter case, or from the root of
    /// a disk on which this folder no longer is.
    pub fn find(&self, path: &str) -> Option<String> {
        let path = path.replace('\\', "/");
        let is_from_root = matches!(path.as_bytes(), [b'/', ..] | [_, b':', b'/', ..]);
        let tails = path.match_indices('/').filter(|_| is_from_root).filter_map(|(at, _)| path.get(at + 1..));
        std::iter::once(&*path).chain(tails).take(DEEPEST_PATH).find_map(|path| self.find_in_any_case(path))
    }

    fn find_in_any_case(&self, path: &str) -> Option<String> {
        if self.has(path) {
            return Some(path.to_owned());
        } else if path.split('/').count() > DEEPEST_PATH {
            return None;
        }
        let mut found = String::new();
        for step in path.split('/') {
            let names = self.subfolder(&found).entries().into_keys();
            let name = names.into_iter().find(|name| name.to_lowercase() == step.to_lowercase());
            found = joined(&found, name.as_deref().unwrap_or(step));
        }
        self.has(&found).then_some(found)
    }

    /// A file's bytes. The error names the file.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        match &self.memory {
            None => read_file(&self.path_of(path)),
            Some((files, inside)) => {
                let missing = || Error::from("there is no such file").in_file(self.path_of(path));
                files.get(&joined(inside, path)).cloned().ok_or_else(missing)
            }
        }
    }

    /// Loads a project's pictures, by the paths given. One that is missing or damaged gives a stand-in and a
    /// warning. All are measured before any is decoded, so that too many pixels are refused at once.
    pub fn pictures<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a str>,
        warnings: &mut Vec<String>,
    ) -> Result<HashMap<&'a str, Arc<Picture>>, Error> {
        let (mut files, mut pixels, mut bytes) = (IndexMap::new(), 0.0, 0);
        for path in paths {
            let indexmap::map::Entry::Vacant(place) = files.entry(path) else { continue };
            if let Ok(file) = place.insert(self.picture_file(path)) {
                (pixels, bytes) = (pixels + file.pixel_count(), bytes + file.byte_count() as u64);
            }
            limits::check_pixels("the pictures", pixels)?;
            if bytes > limits::PICTURE_BYTES {
                let limit = limits::PICTURE_BYTES >> 20;
                return Err(format!("the picture files are larger than the limit of {limit} MiB in all").into());
            }
        }
        let decode = |(path, file): (&'a str, Result<PictureFile, String>)| {
            let picture = file.and_then(PictureFile::decode).unwrap_or_else(|cause| {
                warnings.push(format!("picture \"{path}\" shows as placeholders: {cause}"));
                Picture::missing(path.replace('\\', "/"))
            });
            warnings.extend(picture.warnings().iter().map(|warning| format!("picture \"{path}\": {warning}")));
            (path, Arc::new(picture))
        };
        Ok(files.into_iter().map(decode).collect())
    }

    fn picture_file(&self, path: &str) -> Result<PictureFile, String> {
        let found = self.find(path).ok_or("it is missing")?;
        let bytes = self.read(&found).map_err(|error| error.to_string())?;
        PictureFile::measure(found, bytes.into())
    }

    fn has(&self, path: &str) -> bool {
        match &self.memory {
            None => self.path_of(path).is_file(),
            Some((files, inside)) => files.contains_key(&joined(inside, path)),
        }
    }

    /// Each name, and whether it is a folder.
    fn entries(&self) -> BTreeMap<String, bool> {
        let mut entries: BTreeMap<String, bool> = match &self.memory {
            None => {
                let listing = std::fs::read_dir(Path::new(".").join(&self.location)).into_iter().flatten().flatten();
                listing
                    .filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path().is_dir())))
                    .collect()
            }
            Some((files, inside)) => {
                let prefix = if inside.is_empty() { String::new() } else { format!("{inside}/") };
                let entry = |rest: &str| {
                    rest.split_once('/').map_or((rest.to_owned(), false), |(name, _)| (name.to_owned(), true))
                };
                files.range(prefix.clone()..).map_while(|(path, _)| path.strip_prefix(&prefix)).map(entry).collect()
            }
        };
        entries.retain(|name, _| !name.starts_with('.'));
        entries
    }
}

/// `path` inside `folder`, with `.` and `..` worked out as far as they can be.
fn joined(folder: &str, path: &str) -> String {
    let mut steps = Vec::new();
    for step in folder.split('/').chain(path.split('/')) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

/// Reads a file that is within the size limit. The error names the file.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let read = || {
        let about = std::fs::metadata(path)?;
        // A pipe or a device may never end.
        if !about.is_file() && !about.is_dir() {
            return Err("it is not an ordinary file".into());
        }
        if about.len() > limits::FILE_BYTES {
            return Err(format!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20).into());
        }
        let mut bytes = Vec::with_capacity(about.len() as usize);
        std::fs::File::open(path)?.take(limits::FILE_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error: Error| error.in_file(path))
}

/// The last step of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A path's file name without its extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// A path's extension in lower case; empty if it has none.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_lowercase())
}
