//! Importing a Photoshop file into a project, for the first time or again.

mod adding;
mod clipping;
mod fitted;
mod register;
mod repaint;

use std::collections::BTreeMap;
use std::sync::Arc;

use moorea_engine::unstable::psd::{Artwork, Part};
use moorea_engine::unstable::{Became, Document, Import, ImportedLayer, LayerId, Rig, TextureId};

pub use self::fitted::link_fitted;
pub use self::register::in_register;
use super::library;

/// What an import did. Pictures are listed by their names in the file.
#[derive(Debug, Default)]
pub struct Report {
    pub updated: Vec<String>,
    pub added: Vec<String>,
    /// No longer in the file, and kept in the project.
    pub gone: Vec<String>,
    /// The file's own, and those about meshes.
    pub warnings: Vec<String>,
    /// They may be inside a symbol.
    pub new_layers: Vec<LayerId>,
}

impl Report {
    /// One line, such as `2 updated (arm, head), 1 added (hat)`.
    pub fn summary(&self) -> String {
        let lists = [(&self.updated, "updated"), (&self.added, "added"), (&self.gone, "gone from the file")];
        let phrases = lists.into_iter().filter(|(names, _)| !names.is_empty()).map(|(names, verb)| {
            let shown: Vec<_> = names.iter().map(String::as_str).take(3).chain(names.get(3).map(|_| "…")).collect();
            format!("{} {verb} ({})", names.len(), shown.join(", "))
        });
        phrases.reduce(|line, phrase| format!("{line}, {phrase}")).unwrap_or_else(|| "nothing has changed".to_owned())
    }
}

/// The earlier import that `artwork` is a new version of: the same file, or one of the same name that had one of
/// its layers.
pub fn earlier_import(document: &Document, artwork: &Artwork) -> Option<usize> {
    let is_copy = |import: &Import| {
        let shares_a_layer = || import.layers.iter().any(|old| artwork.parts.iter().any(|part| part.path == old.path));
        import.file.file_name() == artwork.file.file_name() && shares_a_layer()
    };
    let imports = || document.imports.iter();
    imports().position(|import| import.file == artwork.file).or_else(|| imports().position(is_copy))
}

/// Repaints the images that came from the `earlier` import, adds the layers that are new, and follows changes
/// of clipping. Nothing else changes.
///
/// # Errors
/// Says why the result could not be played. The document is then half changed.
pub fn import(document: &mut Document, artwork: &Artwork, earlier: Option<usize>) -> Result<Report, String> {
    let old = earlier.and_then(|index| document.imports.get(index)).cloned();
    let mut known: Vec<_> = old.iter().flat_map(|old| &old.layers).filter(|old| old.is_in(document)).cloned().collect();
    start_afresh_if_unused(document, &mut known);
    let (before, all_known) = (document.clone(), known.clone());
    let mut links = pair(&artwork.parts, &mut known);
    let fitted = fitted::take(document, &mut known, &all_known, &links);
    if old.is_some_and(|old| old.canvas != artwork.canvas) {
        follow_canvas(document, &artwork.parts, &mut links);
    }

    let gone = known.iter().filter(|old| matches!(old.became, Became::Image { .. })).map(|old| old.path.join("/"));
    let mut report = Report { gone: gone.collect(), warnings: artwork.warnings.clone(), ..Report::default() };
    for (part, link) in artwork.parts.iter().zip(&links) {
        if let Some(Became::Image { texture, corner }) = *link {
            repaint::repaint(document, texture, corner, part, &mut report)?;
        }
    }
    for (index, copy) in fitted {
        let part = &artwork.parts[index];
        let became = fitted::refit(document, &before, copy, (part, links[index]), &links)?;
        known.push(part.imported_as(became));
    }
    adding::add_new(document, artwork, &mut links, &mut report)?;
    clipping::follow(document, &artwork.parts, &links, &all_known, &mut report);

    let linked = artwork.parts.iter().zip(links);
    let linked = linked.filter_map(|(part, link)| Some(part.imported_as(link?)));
    let import = Import { file: artwork.file.clone(), canvas: artwork.canvas, layers: linked.chain(known).collect() };
    let imports = Arc::make_mut(&mut document.imports);
    match earlier.and_then(|index| imports.get_mut(index)) {
        Some(old) => *old = import,
        None => imports.push(import),
    }
    Rig::new(document)?;
    Ok(report)
}

/// Someone who has deleted all of a file's layers and imports it again wants them back.
fn start_afresh_if_unused(document: &mut Document, known: &mut Vec<ImportedLayer>) {
    let textures: Vec<_> = known.iter().filter_map(|old| image_of(old.became)).map(|(texture, _)| texture).collect();
    if library::delete(document, &textures).is_ok() {
        known.retain(|old| old.is_in(document));
    }
}

/// Takes from `known` what each part became: by id, and failing that by path.
fn pair(parts: &[Part], known: &mut Vec<ImportedLayer>) -> Vec<Option<Became>> {
    let mut links = vec![None; parts.len()];
    // Both come first, in case ids repeat.
    for (by_id, by_path) in [(true, true), (true, false), (false, true)] {
        for (part, link) in parts.iter().zip(&mut links).filter(|(_, link)| link.is_none()) {
            let is_same = |old: &ImportedLayer| {
                matches!(old.became, Became::Image { .. }) == part.picture.is_some()
                    && (!by_id || old.id.is_some() && old.id == part.id)
                    && (!by_path || old.path == part.path)
            };
            *link = known.iter().position(is_same).map(|index| known.remove(index).became);
        }
    }
    links
}

/// Cropping or widening the canvas shifts every layer, which must not pull the art off its bones. The shift is the
/// one that most unpainted layers share.
fn follow_canvas(document: &Document, parts: &[Part], links: &mut [Option<Became>]) {
    let mut votes = BTreeMap::<[i64; 2], usize>::new();
    for (part, link) in parts.iter().zip(&*links) {
        if let Some(Became::Image { texture, corner }) = *link
            && let Some(shift) = document.textures.get(&texture).and_then(|old| repaint::moved_by(old, corner, part))
        {
            *votes.entry(shift).or_default() += 1;
        }
    }
    let Some(([x, y], _)) = votes.into_iter().max_by_key(|(_, count)| *count) else { return };
    for link in links.iter_mut().flatten() {
        if let Became::Image { corner, .. } = link {
            *corner = [corner[0] + x, corner[1] + y];
        }
    }
}

fn vector(point: [i64; 2]) -> glam::DVec2 {
    point.map(|at| at as f64).into()
}

/// The image, and the point of the canvas at its (0, 0).
fn image_of(became: Became) -> Option<(TextureId, [i64; 2])> {
    if let Became::Image { texture, corner } = became { Some((texture, corner)) } else { None }
}

fn corner_of(links: impl IntoIterator<Item = Became>, id: TextureId) -> Option<[i64; 2]> {
    links.into_iter().filter_map(image_of).find_map(|(texture, corner)| (texture == id).then_some(corner))
}
