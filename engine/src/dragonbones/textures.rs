//! Finds the regions that a rig shows: in atlases, as loose images, or failing that as placeholders.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::atlas::Atlas;
use super::node::{Node, Result};
use super::pairing::{self, Kinship, Named};
use super::search::{self, Skeleton};
use crate::doc::{Picture, Texture};
use crate::io::{Folder, extension, parse_json};

/// How many missing regions a warning lists by name.
const MOST_NAMED: usize = 8;

/// A texture for each of `wanted`, and for the other regions of their atlases. `opened` is an atlas to prefer.
pub fn find(
    folder: &Folder,
    skeleton: &Skeleton,
    opened: Option<&str>,
    wanted: BTreeSet<&str>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Texture>> {
    let mut finder = Finder {
        folder,
        skeleton,
        lacking: wanted,
        sources: Vec::new(),
        pages: Vec::new(),
        has_own_atlas: false,
        warnings,
    };
    let home = pairing::folder_of(&skeleton.path);
    let beside: Vec<String> = folder.subfolder(home).files().iter().map(|file| format!("{home}{file}")).collect();
    if let Some(path) = opened {
        finder.take(path, &Atlas::read(Node::root(&parse_json(&folder.read(path)?)?))?, &beside);
    }
    for node in Node::root(&skeleton.json).items("textureAtlas")? {
        finder.take("", &Atlas::read(node)?, &beside);
    }
    // The rig's own files come first, wherever they are; a stranger's atlas may have regions of the same names.
    let near = finder.atlases(&beside);
    finder.take_each(&near, &beside, Kinship::is_related);
    if !finder.lacking.is_empty() {
        let files = search::files_below(folder);
        let all = finder.atlases(&files);
        finder.take_each(&all, &files, Kinship::is_related);
        finder.take_loose_images(&files, true);
        finder.take_each(&all, &files, |_| true);
        finder.take_loose_images(&files, false);
        finder.report_lacking(&beside);
    }
    load(&finder.sources, folder, finder.warnings)
}

/// Where textures come from. Of two with one name, the first counts.
enum Source<'a> {
    Page { file: String, atlas: Atlas },
    Loose { file: String, region: &'a str },
    Missing { region: &'a str },
}

fn load(sources: &[Source], folder: &Folder, warnings: &mut Vec<String>) -> Result<Vec<Texture>> {
    let files = sources.iter().filter_map(|source| match source {
        Source::Page { file, .. } | Source::Loose { file, .. } => Some(file.as_str()),
        Source::Missing { .. } => None,
    });
    let (pictures, mut found) = (folder.pictures(files, warnings)?, IndexMap::new());
    let picture = |file: &str| pictures.get(file).cloned().unwrap_or_else(|| Arc::new(Picture::missing(file)));
    for source in sources {
        let textures = match source {
            Source::Page { file, atlas } => atlas.textures(&picture(file), warnings),
            Source::Loose { file, region } => vec![Texture::whole(*region, picture(file))],
            Source::Missing { region } => {
                vec![Texture::whole(*region, Arc::new(Picture::missing(format!("{region}.png"))))]
            }
        };
        for texture in textures {
            found.entry(texture.name.clone()).or_insert(texture);
        }
    }
    Ok(found.into_values().collect())
}

struct Finder<'a> {
    folder: &'a Folder,
    skeleton: &'a Skeleton,
    lacking: BTreeSet<&'a str>,
    sources: Vec<Source<'a>>,
    /// The pictures of the atlases that were taken.
    pages: Vec<String>,
    /// Even if it has none of the regions.
    has_own_atlas: bool,
    warnings: &'a mut Vec<String>,
}

impl Finder<'_> {
    fn kinship(&self, path: &str, name: &str) -> Kinship {
        Kinship::of(self.skeleton.named(), Named { path, name })
    }

    /// The atlases among `files` that are not plainly another rig's, the likeliest first.
    fn atlases(&mut self, files: &[String]) -> Vec<(String, Atlas)> {
        let mut atlases = Vec::new();
        for path in files.iter().filter(|path| pairing::may_hold_data(path) && **path != self.skeleton.path) {
            let Ok(bytes) = self.folder.read(path) else { continue };
            if !search::may_mention(&bytes, "SubTexture") || bytes.starts_with(b"DBDT") {
                continue;
            }
            match parse_json(&bytes).and_then(|json| Atlas::read(Node::root(&json))) {
                Ok(atlas) if atlas.regions.is_empty() => {}
                Ok(atlas) => atlases.push((path.clone(), atlas)),
                Err(error) if self.kinship(path, "").is_related() => {
                    self.warnings.push(format!("atlas \"{path}\" cannot be read: {error}"));
                }
                Err(_) => {}
            }
        }
        let paths: HashSet<&str> = atlases.iter().map(|(path, _)| path.as_str()).collect();
        let claimed = pairing::rigs_with_skeletons(files.iter().filter(|file| !paths.contains(file.as_str())));
        atlases.retain(|(path, atlas)| {
            let kinship = self.kinship(path, &atlas.name);
            kinship.is_related() || !claimed.contains(&(pairing::folder_of(path).to_owned(), pairing::rig_name(path)))
        });
        let supplies =
            |atlas: &Atlas| atlas.regions.iter().filter(|it| self.lacking.contains(it.name.as_str())).count();
        atlases.sort_by_cached_key(|(path, atlas)| Reverse((self.kinship(path, &atlas.name), supplies(atlas))));
        atlases
    }

    fn take_each(&mut self, atlases: &[(String, Atlas)], files: &[String], suits: impl Fn(Kinship) -> bool) {
        for (path, atlas) in atlases {
            if suits(self.kinship(path, &atlas.name)) {
                self.take(path, atlas, files);
            }
        }
    }

    /// Takes an atlas if it has a region that is lacking. `path` is empty for one inside the skeleton.
    fn take(&mut self, path: &str, atlas: &Atlas, files: &[String]) {
        self.has_own_atlas |= self.kinship(path, &atlas.name).is_related();
        if !atlas.regions.iter().any(|region| self.lacking.contains(region.name.as_str())) {
            return;
        }
        let home = pairing::folder_of(if path.is_empty() { &self.skeleton.path } else { path });
        let file = pairing::atlas_picture(home, path, &atlas.image_path, files).cloned().unwrap_or_else(|| {
            let unnamed = || format!("{}.png", pairing::without_extension(path));
            if atlas.image_path.is_empty() { unnamed() } else { format!("{home}{}", atlas.image_path) }
        });
        for region in &atlas.regions {
            self.lacking.remove(region.name.as_str());
        }
        self.pages.push(file.clone());
        self.sources.push(Source::Page { file, atlas: atlas.clone() });
    }

    /// With `own_only`, looks only in folders that are named after the rig.
    fn take_loose_images(&mut self, files: &[String], own_only: bool) {
        let skeleton = &self.skeleton.path;
        let mut by_name: HashMap<String, Vec<&String>> = HashMap::new();
        for file in files.iter().filter(|file| pairing::is_image(file)) {
            if !own_only || pairing::is_in_own_folder(file, skeleton) {
                by_name.entry(pairing::loose_name(file)).or_default().push(file);
            }
        }
        for region in self.lacking.clone() {
            let alike = by_name.get(&pairing::loose_name(region));
            if let Some(file) = alike.and_then(|images| pairing::loose_image(region, skeleton, images)) {
                self.lacking.remove(region);
                self.sources.push(Source::Loose { file: file.clone(), region });
            }
        }
    }

    fn report_lacking(&mut self, beside: &[String]) {
        let lacking = std::mem::take(&mut self.lacking);
        if lacking.is_empty() {
            return;
        }
        let mut names: Vec<String> = lacking.iter().take(MOST_NAMED).map(|name| format!("\"{name}\"")).collect();
        names.extend((lacking.len() > MOST_NAMED).then(|| format!("and {} more", lacking.len() - MOST_NAMED)));
        let names = names.join(", ");
        let Some(cause) = self.missing_atlas(beside) else {
            return self
                .warnings
                .push(format!("the atlas lacks these images, so as in DragonBones they do not show: {names}"));
        };
        self.warnings.push(format!("{cause}, so these show as placeholders: {names}"));
        self.sources.extend(lacking.into_iter().map(|region| Source::Missing { region }));
    }

    /// Why a whole atlas or page seems to be missing, if one does.
    fn missing_atlas(&self, beside: &[String]) -> Option<String> {
        let mut own = beside.iter().filter(|file| self.kinship(file, "").is_related());
        if let Some(file) = own.clone().find(|file| extension(file) == "xml" && **file != self.skeleton.path) {
            Some(format!("\"{file}\" is XML, which is not supported (export the atlas as JSON)"))
        } else if self.pages.is_empty() && !self.has_own_atlas {
            Some("no atlas with the rig's images was found".to_owned())
        } else if let Some(file) = own.find(|file| pairing::is_page(file) && !self.has_page(file, beside)) {
            Some(format!("there is no atlas for \"{file}\""))
        } else {
            pairing::skips_a_page(&self.pages).then(|| "a page of the atlas is missing".to_owned())
        }
    }

    fn has_page(&self, picture: &String, beside: &[String]) -> bool {
        let describes = |file: &String| {
            pairing::without_extension(file) == pairing::without_extension(picture)
                && pairing::may_hold_data(file)
                && self.folder.read(file).and_then(|bytes| parse_json(&bytes)).is_ok()
        };
        self.pages.contains(picture) || beside.iter().any(describes)
    }
}
