//! Which files of a folder belong together, by their names. Paths have forward slashes.

use std::collections::HashSet;

use crate::io::{IMAGE_EXTENSIONS, extension, file_name};

/// The folder of a path, with its final slash.
pub fn folder_of(path: &str) -> &str {
    path.strip_suffix(file_name(path)).unwrap_or_default()
}

pub fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}

pub fn is_image(path: &str) -> bool {
    IMAGE_EXTENSIONS.contains(&extension(path).as_str())
}

/// Unity wants `.txt` and `.bytes`.
pub fn may_hold_data(path: &str) -> bool {
    ["json", "js", "dbbin", "txt", "bytes"].contains(&extension(path).as_str())
}

/// What the files of one export have in common: `Hero` for `Hero_ske.json` and `Hero_tex_1.json`.
pub fn rig_name_as_written(path: &str) -> &str {
    const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];
    let stem = without_extension(file_name(path));
    let unnumbered = stem.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(SEPARATORS);
    let (name, role) = unnumbered.rsplit_once(SEPARATORS).unwrap_or(("", unnumbered));
    if ["skeleton", "ske", "texture", "tex"].contains(&role.to_lowercase().as_str()) { name } else { stem }
}

/// [`rig_name_as_written`], to compare.
pub fn rig_name(path: &str) -> String {
    rig_name_as_written(path).to_lowercase()
}

/// A skeleton or an atlas: its file, and the name that it has inside.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub path: &'a str,
    pub name: &'a str,
}

/// How sure it is that a skeleton and an atlas were exported together. Greater is surer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kinship {
    files_match: bool,
    names_match: bool,
    same_folder: bool,
}

impl Kinship {
    pub fn of(skeleton: Named, atlas: Named) -> Self {
        let (same_folder, rig) = (folder_of(skeleton.path) == folder_of(atlas.path), rig_name(skeleton.path));
        Self {
            // A bare `texture.json` in another folder could be anyone's.
            files_match: rig == rig_name(atlas.path) && (same_folder || !rig.is_empty()),
            names_match: !skeleton.name.is_empty() && skeleton.name == atlas.name,
            same_folder,
        }
    }

    pub fn is_related(self) -> bool {
        self.files_match || self.names_match
    }
}

/// The folder and rig name of each file that may be a skeleton.
pub fn rigs_with_skeletons<'a>(files: impl Iterator<Item = &'a String>) -> HashSet<(String, String)> {
    files.filter(|file| may_hold_data(file)).map(|file| (folder_of(file).to_owned(), rig_name(file))).collect()
}

/// Whether a file is named like the picture of an atlas.
pub fn is_page(path: &str) -> bool {
    is_image(path) && rig_name_as_written(path) != without_extension(file_name(path))
}

/// DragonBones Pro numbers pages from `_tex_0`, and only when there are several.
pub fn skips_a_page(pictures: &[String]) -> bool {
    let number = |path: &String| without_extension(path).rsplit_once("_tex_")?.1.parse::<usize>().ok();
    pictures.iter().filter_map(number).max().is_some_and(|last| pictures.len() <= last.max(1))
}

/// The picture of an atlas. Files get renamed in pairs without their `imagePath`, so the name comes first.
pub fn atlas_picture<'a>(home: &str, atlas: &str, image_path: &str, files: &'a [String]) -> Option<&'a String> {
    let written = image_path.replace('\\', "/");
    let beside = |name: &str| format!("{home}{}", without_extension(name.trim_start_matches("./")));
    let stems = [without_extension(atlas).to_owned(), beside(&written), beside(file_name(&written))];
    stems.iter().find_map(|stem| {
        let alike =
            files.iter().filter(|file| is_image(file) && without_extension(file).to_lowercase() == stem.to_lowercase());
        alike.min_by_key(|file| (file_name(file) != file_name(&written), without_extension(file) != stem))
    })
}

/// Whether an image is below a folder such as `hero_texture`, or plain `texture`, beside the skeleton.
pub fn is_in_own_folder(image: &str, skeleton: &str) -> bool {
    let folder = image.strip_prefix(folder_of(skeleton)).and_then(|inside| Some(inside.split_once('/')?.0));
    folder.is_some_and(|folder| [rig_name(skeleton), String::new()].contains(&rig_name(folder)))
}

/// Of images with a region's name, the one that also has its folders, and lies nearest the skeleton.
pub fn loose_image<'a>(region: &str, skeleton: &str, images: &[&'a String]) -> Option<&'a String> {
    let wanted = format!("/{}", region.replace('\\', "/").to_lowercase());
    let rank = |file: &&&String| {
        let path = format!("/{}", file.to_lowercase());
        let has_folders = without_extension(&path).ends_with(&wanted) || path.ends_with(&wanted);
        (!has_folders, !file.starts_with(folder_of(skeleton)), file.len())
    };
    images.iter().min_by_key(rank).copied()
}

/// What a region and its loose image have in common.
pub fn loose_name(path: &str) -> String {
    let name = file_name(path);
    if is_image(name) { without_extension(name) } else { name }.to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_of_one_export_share_a_name() {
        for path in ["a/Hero 2_ske.dbbin", "hero 2_tex_10.json", "Hero 2_texture_1.json", "hero 2.json"] {
            assert_eq!(rig_name(path), "hero 2", "{path}");
        }
        assert_eq!(["skeleton.js", "texture.js", "vortex.json"].map(rig_name), ["", "", "vortex"]);
    }

    #[test]
    fn a_renamed_picture_wins_over_the_written_path() {
        let files = ["art/texture.png", "art/HERO_tex.PNG", "art/pages/one.png"].map(String::from);
        assert_eq!(atlas_picture("art/", "art/hero_tex.json", "texture.png", &files), Some(&files[1]));
        assert_eq!(atlas_picture("art/", "art/other.json", "Pages\\One.png", &files), Some(&files[2]));
        assert_eq!(atlas_picture("art/", "art/other.json", "C:\\export\\texture.png", &files), Some(&files[0]));
    }
}
