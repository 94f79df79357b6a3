//! Where a project's pictures go when it is saved: inside its folder, and never over a different file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::doc::{Document, Picture};
use crate::io::{
    Folder, IMAGE_EXTENSIONS, check_json_limits, extension, file_name, parse_json, portable_name, read_file, stem,
    write_together,
};

/// The picture of a classic file: the one of the same name, else `texture`, else the folder's only one.
pub fn find_classic_picture(folder: &Folder, project_stem: &str) -> Option<String> {
    let named = |stem: &str| IMAGE_EXTENSIONS.iter().find_map(|extension| folder.find(&format!("{stem}.{extension}")));
    named(project_stem).or_else(|| named("texture")).or_else(|| {
        let mut images = folder.files().into_iter().filter(|name| IMAGE_EXTENSIONS.contains(&&*extension(name)));
        images.next().filter(|_| images.next().is_none())
    })
}

/// Whether a file is a classic project that leaves its picture to [`find_classic_picture`].
fn looks_for_its_picture(bytes: &[u8]) -> bool {
    parse_json(bytes).is_ok_and(|json| {
        let has = |key: &str| json.get(key).is_some_and(|value| !value.is_null());
        has("layers") && has("texture") && !has("version") && !has("picture")
    })
}

/// What a file is, if it is something that projects are made from.
fn source_kind(bytes: &[u8]) -> Option<&'static str> {
    let is_rig = || {
        let has = |json: &serde_json::Value, key| json.get(key).is_some();
        // Most often it is the project itself, which shows without building its values.
        let fields = serde_json::from_slice::<HashMap<String, serde::de::IgnoredAny>>(bytes);
        !fields.is_ok_and(|fields| fields.contains_key("layers"))
            && parse_json(bytes)
                .is_ok_and(|json| !has(&json, "layers") && (has(&json, "armature") || has(&json, "SubTexture")))
    };
    if image::guess_format(bytes).is_ok() {
        Some("a picture")
    } else if bytes.starts_with(crate::psd::SIGNATURE) {
        Some("a Photoshop file")
    } else if bytes.starts_with(b"PK") {
        Some("a zip archive")
    } else {
        (bytes.starts_with(b"DBDT") || is_rig()).then_some("a DragonBones file")
    }
}

/// A project's text and the pictures that it names, ready to write.
pub struct ProjectFiles<'a> {
    /// The JSON.
    pub text: String,
    pub(super) path: PathBuf,
    folder: Folder,
    /// It is for no folder, so every name is free.
    is_detached: bool,
    placed: Vec<Placed<'a>>,
}

struct Placed<'a> {
    picture: &'a Picture,
    path: String,
    is_new: bool,
}

impl<'a> ProjectFiles<'a> {
    pub(super) fn new(path: &Path) -> Self {
        let folder = Folder::on_disk(path.parent().unwrap_or(Path::new("")));
        Self { text: String::new(), path: path.to_owned(), folder, is_detached: false, placed: Vec::new() }
    }

    /// From the root, other files are named by their whole paths.
    pub(super) fn detached() -> Self {
        Self { folder: Folder::in_memory("", []), is_detached: true, ..Self::new(Path::new("/")) }
    }

    /// Each picture, missing ones too, with its path from the JSON.
    pub fn pictures(&self) -> impl Iterator<Item = (&str, &'a Picture)> {
        self.placed.iter().map(|placed| (placed.path.as_str(), placed.picture))
    }

    /// Writes the new pictures, then the JSON, so that the old project is whole until the last step.
    pub fn write(&self) -> Result<(), Error> {
        if let Some(kind) = read_file(&self.path).ok().and_then(|bytes| source_kind(&bytes)) {
            return Err(Error::from(format!("it is {kind}, which Moorea never overwrites; choose another name"))
                .in_file(&self.path));
        }
        check_json_limits(&self.text).map_err(|cause| {
            let remedy = "simplify keys, or move some actions to another project";
            Error::from(format!("it is not saved, because it would not open again ({cause}); {remedy}"))
                .in_file(&self.path)
        })?;
        let new = self.placed.iter().filter(|placed| placed.is_new);
        let new = new.map(|placed| (self.folder.path_of(&placed.path), placed.picture.bytes().unwrap_or_default()));
        write_together(&new.collect::<Vec<_>>(), &self.path, self.text.as_bytes())
    }

    /// The path that the project names a picture by.
    pub(super) fn place(&mut self, picture: &'a Picture) -> String {
        let wanted = picture.file();
        if let Some(placed) = self.placed.iter().find(|placed| placed.picture == picture) {
            placed.path.clone()
        } else if self.is_detached
            || picture.bytes().is_none()
            || self.stays_inside(wanted) && self.may_stay_at(picture, wanted)
        {
            self.place_near(picture, wanted)
        } else {
            self.place_near(picture, &format!("images/{}", portable_name(file_name(wanted))))
        }
    }

    /// Puts a classic project's picture where readers look for it. If that cannot be, the result is the path that
    /// the project must name.
    pub(super) fn place_classic_picture(&mut self, document: &'a Document) -> Option<String> {
        let picture = document.textures.values().next()?.picture();
        if document.classic.as_ref().is_some_and(|classic| classic.names_picture) {
            return Some(self.place(picture));
        }
        let bytes = picture.bytes()?;
        let kind = Some(extension(picture.file())).filter(|kind| IMAGE_EXTENSIONS.contains(&kind.as_str()));
        let kind = kind.as_deref().unwrap_or("png");
        if self.is_detached {
            let name = Some(stem(picture.file())).filter(|name| !name.is_empty() && !name.starts_with('.'));
            self.place_near(picture, &format!("{}.{kind}", name.unwrap_or("texture")));
            return None;
        }
        let project = self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let found = find_classic_picture(&self.folder, &project);
        let is_in_place = |found: &String| {
            (found == picture.file() || stem(found) == project) && self.folder.read(found).is_ok_and(|old| old == bytes)
        };
        if let Some(path) = found.clone().filter(is_in_place) {
            self.placed.push(Placed { picture, path, is_new: false });
            return None;
        }
        let beside = self.room_near(picture, &format!("{project}.{kind}"));
        let apart = self.room_near(picture, &format!("images/{project}.{kind}"));
        let goes_apart = beside.is_new && (!apart.is_new || self.would_mislead(&beside.path));
        let is_in_the_way = found.is_some_and(|found| stem(&found).to_lowercase() == project.to_lowercase());
        let path = self.take(if goes_apart { apart } else { beside });
        (goes_apart || is_in_the_way).then_some(path)
    }

    /// Whether a new picture beside the project would change which one a classic file there shows. The file that is
    /// about to be replaced counts too, since a kill may leave it.
    fn would_mislead(&self, new_picture: &str) -> bool {
        let names = self.folder.files();
        let with = |more: Option<&str>| {
            let pictures = names.iter().filter(|name| IMAGE_EXTENSIONS.contains(&&*extension(name))).cloned();
            Folder::in_memory("", pictures.chain(more.map(str::to_owned)).map(|name| (name, Vec::new())))
        };
        let (now, afterwards) = (with(None), with(Some(new_picture)));
        names.iter().filter(|name| matches!(&*extension(name), "json" | "js")).any(|name| {
            let shown = find_classic_picture(&now, stem(name));
            let awaits_this_picture = shown.is_none() && self.path.file_name() == Some(name.as_ref());
            shown != find_classic_picture(&afterwards, stem(name))
                && !awaits_this_picture
                && self.folder.read(name).is_ok_and(|bytes| looks_for_its_picture(&bytes))
        })
    }

    fn place_near(&mut self, picture: &'a Picture, wanted: &str) -> String {
        self.take(self.room_near(picture, wanted))
    }

    fn take(&mut self, room: Placed<'a>) -> String {
        let path = room.path.clone();
        self.placed.push(room);
        path
    }

    /// `wanted`, or the first of `name-2.png`, `name-3.png`… that is free or already holds this picture.
    fn room_near(&self, picture: &'a Picture, wanted: &str) -> Placed<'a> {
        let dot = wanted.len() - file_name(wanted).len() + stem(wanted).len();
        let (before_dot, from_dot) = wanted.split_at_checked(dot).unwrap_or((wanted, ""));
        let (mut path, mut number) = (wanted.to_owned(), 1_u64);
        let is_new = loop {
            let Some(bytes) = picture.bytes() else { break false };
            let twin = self.placed.iter().find(|placed| placed.path.to_lowercase() == path.to_lowercase());
            let full = self.folder.path_of(&path);
            match twin {
                Some(twin) if twin.path == path && twin.picture.bytes() == Some(bytes) => break false,
                None if self.is_detached || full != self.path && full.symlink_metadata().is_err() => break true,
                None if self.folder.read(&path).is_ok_and(|old| old == bytes) => break false,
                _ => number += 1,
            }
            path = format!("{before_dot}-{number}{from_dot}");
        };
        Placed { picture, path, is_new }
    }

    /// A new picture beside the project could be taken for its own by a classic file in the same folder. A new
    /// one anywhere must have a name that every system takes.
    fn may_stay_at(&self, picture: &Picture, path: &str) -> bool {
        let may_be_new = path.contains('/') && path.split('/').all(|step| portable_name(step) == step);
        may_be_new || self.folder.read(path).is_ok_and(|there| Some(there.as_slice()) == picture.bytes())
    }

    /// Whether a path is in the project's folder on every system, and is not reached through a link.
    fn stays_inside(&self, path: &str) -> bool {
        let is_plain = |step: &str| !step.trim_matches('.').is_empty() && !step.contains([':', '\\', '\0']);
        let mut folders = path.match_indices('/').map(|(end, _)| self.folder.path_of(path.get(..end).unwrap_or(path)));
        path.split('/').all(is_plain) && !folders.any(|folder| folder.is_symlink())
    }
}
