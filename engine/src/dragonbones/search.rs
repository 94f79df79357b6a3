//! Finds the skeleton to import, from a file or in a folder.

use std::collections::{HashSet, VecDeque};

use serde_json::Value;

use super::node::{Node, Result};
use super::pairing::{self, Kinship, Named};
use super::parse::{self, Arrays};
use super::rig::Armature;
use crate::io::{Folder, extension, parse_json};

/// A rig may be opened in a home folder, so the search below it stops somewhere.
const MOST_FOLDERS: usize = 500;
const DEEPEST_FOLDER: usize = 6;
const NO_SKELETON: &str = "there is no DragonBones skeleton in it; a Tahiti project opens from its own .json file";

/// A skeleton file, parsed as far as JSON.
pub struct Skeleton {
    pub path: String,
    pub name: String,
    pub json: Value,
    /// What follows the header of a .dbbin.
    body: Option<Vec<u8>>,
}

/// What it takes to choose among skeletons, since a folder's may not all fit in memory.
struct Candidate {
    path: String,
    name: String,
    armatures: HashSet<String>,
    is_binary: bool,
}

impl Skeleton {
    pub fn named(&self) -> Named<'_> {
        Named { path: &self.path, name: &self.name }
    }

    pub fn armatures(&self) -> Result<Vec<Armature>> {
        let root = Node::root(&self.json);
        let arrays = self.body.as_deref().map(|body| Arrays::new(root, body)).transpose()?;
        parse::armatures(root, arrays.as_ref())
    }

    fn read(folder: &Folder, path: &str) -> Result<Self> {
        Self::parse(path, &folder.read(path)?)
    }

    fn into_candidate(self) -> Candidate {
        let armatures = Node::root(&self.json).items("armature").into_iter().flatten();
        let armatures = armatures.filter_map(|armature| armature.text("name").ok()).collect();
        Candidate { armatures, is_binary: self.body.is_some(), path: self.path, name: self.name }
    }

    /// Reads a file that may turn out to be something else.
    fn parse(path: &str, bytes: &[u8]) -> Result<Self> {
        let binary = bytes.starts_with(b"DBDT").then(|| parse::split_binary(bytes)).transpose()?;
        // A binary header is padded with spaces or zeros.
        let header = binary.map(|(header, _)| header.split(|byte| *byte == 0).next().unwrap_or(header));
        let json = parse_json(header.unwrap_or(bytes))?;
        let name = Node::root(&json).text("name").unwrap_or_default();
        Ok(Self { path: path.to_owned(), name, json, body: binary.map(|(_, body)| body.to_vec()) })
    }

    fn is_skeleton(&self) -> bool {
        Node::root(&self.json).field("armature").is_some_and(|armatures| !armatures.is_text())
    }
}

/// The files of a folder and of those below it, nearest first.
pub fn files_below(folder: &Folder) -> Vec<String> {
    let (mut files, mut waiting) = (Vec::new(), VecDeque::from([String::new()]));
    for _ in 0..MOST_FOLDERS {
        let Some(path) = waiting.pop_front() else { break };
        let inside = folder.subfolder(&path);
        files.extend(inside.files().iter().map(|file| format!("{path}{file}")));
        if path.matches('/').count() < DEEPEST_FOLDER {
            let folders = inside.folders().into_iter().filter(|name| name != "node_modules");
            waiting.extend(folders.map(|name| format!("{path}{name}/")));
        }
    }
    files
}

/// Whether text may hold `word`, which is much quicker to find out than to parse it.
pub fn may_mention(bytes: &[u8], word: &str) -> bool {
    let is_utf16 = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [_, 0, ..] | [0, _, ..]);
    is_utf16 || String::from_utf8_lossy(bytes).contains(word)
}

/// The skeleton that `file` is or belongs to, and `file` again if it is an atlas.
pub fn skeleton<'a>(
    folder: &Folder,
    file: Option<&'a str>,
    armature: Option<&str>,
    warnings: &mut Vec<String>,
) -> Result<(Skeleton, Option<&'a str>)> {
    let Some(file) = file else { return Ok((only_skeleton(folder, armature, warnings)?, None)) };
    let opened = Skeleton::read(folder, file)?;
    if !Node::root(&opened.json).has("SubTexture") || opened.is_skeleton() {
        return Ok((opened, None));
    }
    let mut files = folder.files();
    // The likeliest first, so that it is the one whose fault is reported.
    files.sort_by_key(|other| pairing::rig_name(other) != pairing::rig_name(file));
    let found = skeletons(folder, &files, "it is an atlas, and no skeleton lies beside it")?;
    let rank =
        |it: &Candidate| std::cmp::Reverse(Kinship::of(Named { path: &it.path, name: &it.name }, opened.named()));
    let nearest = found.into_iter().min_by_key(rank).ok_or("no skeleton lies beside it")?;
    Ok((Skeleton::read(folder, &nearest.path)?, Some(file)))
}

fn only_skeleton(folder: &Folder, armature: Option<&str>, warnings: &mut Vec<String>) -> Result<Skeleton> {
    let mut found = skeletons(folder, &files_below(folder), NO_SKELETON)?;
    if let Some(name) = armature.filter(|name| found.iter().any(|skeleton| skeleton.armatures.contains(*name))) {
        found.retain(|skeleton| skeleton.armatures.contains(name));
    }
    let mut found = found.into_iter();
    let first = found.next().ok_or(NO_SKELETON)?;
    let is_other_rig =
        |other: &Candidate| pairing::without_extension(&other.path) != pairing::without_extension(&first.path);
    let others: Vec<String> = found.filter(is_other_rig).map(|other| other.path).collect();
    if !others.is_empty() {
        warnings.push(format!("there are several skeletons: {} was opened, and not {}", first.path, others.join(", ")));
    }
    Skeleton::read(folder, &first.path)
}

/// The skeletons among `files`, JSON before binary. With none, the error is that of a damaged one, or `otherwise`.
fn skeletons(folder: &Folder, files: &[String], otherwise: &str) -> Result<Vec<Candidate>> {
    let (mut found, mut fault) = (Vec::new(), None);
    for file in files.iter().filter(|file| pairing::may_hold_data(file) || extension(file) == "xml") {
        let Some(bytes) = folder.read(file).ok().filter(|bytes| may_mention(bytes, "armature")) else { continue };
        match Skeleton::parse(file, &bytes) {
            Ok(skeleton) => found.extend(Some(skeleton).filter(Skeleton::is_skeleton).map(Skeleton::into_candidate)),
            Err(error) if !["js", "txt"].contains(&extension(file).as_str()) => {
                fault = fault.or(Some(error.in_file(folder.path_of(file))))
            }
            Err(_) => {}
        }
    }
    if found.is_empty() {
        return Err(fault.unwrap_or_else(|| otherwise.into()));
    }
    found.sort_by_key(|skeleton| skeleton.is_binary);
    Ok(found)
}
