//! Tahiti JSON, Moorea's own format: classic, and version 2. `docs/format.md` is the reference.

mod art;
mod button;
mod classic_read;
mod classic_write;
mod fields;
mod imports;
mod physics;
mod pictures;
mod read;
mod read_display;
mod read_keys;
mod write;
mod write_keys;

use std::path::Path;

use serde_json::Value;

pub use classic_write::why_not_classic;
pub use pictures::ProjectFiles;

use crate::Error;
use crate::doc::Document;
use crate::io::{Folder, Json, to_text};

/// The newest version, and the one that is written.
const VERSION: u32 = 2;

/// Whether JSON is meant as a Tahiti file. Maps, styles and models have `layers` too.
pub fn is_tahiti(json: Json) -> bool {
    let has = |key| json.get(key).is_some();
    let has_frames = || json.list("layers").is_ok_and(|layers| layers.iter().any(|it| it.get("frames").is_some()));
    if has("layers") {
        has("stage") || has("texture") || json.unknown(&["version", "layers", "actions"]).is_empty() || has_frames()
    } else {
        has("stage") && (has("version") || has("texture")) && !has("armature")
    }
}

/// Reads either form. `file` is the project's own name in `folder`.
pub fn read(json: Json, folder: &Folder, file: &str, warnings: &mut Vec<String>) -> Result<Document, Error> {
    match json.optional("version", Json::number)? {
        None => classic_read::read(json, folder, file, warnings),
        Some(version) if version == f64::from(VERSION) => read::read(json, folder, warnings),
        Some(version) if version > f64::from(VERSION) => {
            Err(format!("it is Tahiti version {version}, and this Moorea reads up to {VERSION}; update Moorea").into())
        }
        Some(version) => Err(format!("version: there is no Tahiti version {version}; a classic file has none").into()),
    }
}

/// Everything that saving at `path` writes: classic while that loses nothing, else version 2.
pub fn files<'a>(document: &'a Document, export_settings: &Value, path: &Path) -> ProjectFiles<'a> {
    filled(ProjectFiles::new(path), document, export_settings)
}

/// The same for no folder in particular, so that every picture keeps the name that it has.
pub fn detached_files<'a>(document: &'a Document, export_settings: &Value) -> ProjectFiles<'a> {
    filled(ProjectFiles::detached(), document, export_settings)
}

fn filled<'a>(mut files: ProjectFiles<'a>, document: &'a Document, export_settings: &Value) -> ProjectFiles<'a> {
    let is_classic = why_not_classic(document).is_none();
    let mut project = match is_classic {
        true => classic_write::write(document, files.place_classic_picture(document)),
        false => write::write(document, &mut files),
    };
    if !export_settings.is_null() {
        project.insert("export".to_owned(), export_settings.clone());
    }
    files.text = if is_classic { to_text(&project.into(), &|_| None) } else { write::text(document, &project.into()) };
    files
}
