//! Imports DragonBones rigs.

use crate::Error;
use crate::doc::Document;
use crate::io::Folder;

/// An imported rig.
pub struct Import {
    /// The chosen armature as the scene, with its stage fitted.
    pub document: Document,
    /// What to call the project.
    pub name: String,
    /// Every armature of the file.
    pub armatures: Vec<String>,
}

/// Imports the rig that `file`, a skeleton or an atlas, belongs to; with no file, the rig in the folder.
pub fn import(
    _folder: &Folder,
    _file: Option<&str>,
    _armature: Option<&str>,
    _warnings: &mut Vec<String>,
) -> Result<Import, Error> {
    Err("DragonBones rigs cannot be imported".into())
}
