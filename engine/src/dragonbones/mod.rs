//! Imports DragonBones rigs.
//!
//! [`search`] finds the skeleton, [`parse`] reads it into the plain data of [`rig`] whatever its version,
//! [`textures`] finds its pictures, and [`convert`] makes the document.

mod angles;
mod atlas;
mod convert;
mod eases;
mod expansion;
mod node;
mod pairing;
mod parse;
mod rig;
mod search;
mod textures;
mod timeline;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use crate::doc::{Document, Extra, SymbolId};
use crate::io::Folder;
use crate::{Error, survey};
use rig::Armature;
use search::Skeleton;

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
    folder: &Folder,
    file: Option<&str>,
    armature: Option<&str>,
    warnings: &mut Vec<String>,
) -> Result<Import, Error> {
    let (skeleton, atlas) = search::skeleton(folder, file, armature, warnings)?;
    let in_skeleton = |error: Error| error.in_file(folder.path_of(&skeleton.path));
    let armatures = skeleton.armatures().map_err(in_skeleton)?;
    let top = choose(&armatures, armature).map_err(in_skeleton)?;

    let mut document = Document::default();
    for texture in textures::find(folder, &skeleton, atlas, regions_shown(&armatures, top), warnings)? {
        let id = document.new_id();
        document.set_texture(id, texture);
    }
    warnings.extend(convert::fill(&mut document, &armatures, top));
    // Games ask for a rig by these names, so an export gives them back.
    let mut names = Extra::new();
    names.insert("name".to_owned(), skeleton.name.as_str().into());
    names.insert("armature".to_owned(), top.name.as_str().into());
    let left_out = left_out(&armatures, top, &document);
    if !left_out.is_empty() {
        names.insert("leftOut".to_owned(), left_out.into());
    }
    Arc::make_mut(&mut document.extra).insert("dragonbones".to_owned(), names.into());
    survey::fit_stage(&mut document, warnings).map_err(|cause| in_skeleton(cause.into()))?;
    let mut seen = HashSet::new();
    warnings.retain(|warning| seen.insert(warning.clone()));
    let name = project_name(&skeleton, top);
    Ok(Import { document, name, armatures: armatures.iter().map(|armature| armature.name.clone()).collect() })
}

/// The armature of that name, or else the first that no other nests.
fn choose<'a>(armatures: &'a [Armature], wanted: Option<&str>) -> Result<&'a Armature, Error> {
    if let Some(name) = wanted {
        let unknown = || Error::unknown("armature", name, armatures.iter().map(|armature| armature.name.as_str()));
        return armatures.iter().find(|armature| armature.name == name).ok_or_else(unknown);
    }
    let nested: HashSet<&str> =
        armatures.iter().flat_map(|outer| outer.nested().filter(|name| *name != outer.name)).collect();
    let outermost = armatures.iter().find(|armature| !nested.contains(armature.name.as_str()));
    outermost.or(armatures.first()).ok_or_else(|| "it has no armature".into())
}

/// The armatures that became neither the scene nor a symbol.
fn left_out<'a>(armatures: &'a [Armature], top: &Armature, document: &Document) -> Vec<&'a str> {
    let symbols = document.symbols().filter(|(id, _)| *id != SymbolId::ROOT);
    let kept: HashSet<&str> = symbols.map(|(_, symbol)| symbol.name.as_str()).chain([top.name.as_str()]).collect();
    armatures.iter().map(|armature| armature.name.as_str()).filter(|name| !kept.contains(name)).collect()
}

/// The atlas regions that an armature shows, itself or through those that it nests.
fn regions_shown<'a>(armatures: &'a [Armature], top: &'a Armature) -> BTreeSet<&'a str> {
    let mut unvisited: HashMap<&str, &Armature> = armatures.iter().rev().map(|it| (it.name.as_str(), it)).collect();
    let (mut regions, mut waiting) = (BTreeSet::new(), vec![top]);
    while let Some(armature) = waiting.pop() {
        regions.extend(armature.regions());
        waiting.extend(armature.nested().filter_map(|name| unvisited.remove(name)));
    }
    regions
}

/// `Hero` for `Hero_ske.json`; for a bare `skeleton.json`, what the rig calls itself.
fn project_name(skeleton: &Skeleton, top: &Armature) -> String {
    let names = [pairing::rig_name_as_written(&skeleton.path), &skeleton.name, crate::io::file_name(&top.name)];
    names.into_iter().find(|name| !name.is_empty()).unwrap_or("Untitled").replace(['/', '\\'], " ")
}
