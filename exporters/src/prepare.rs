//! The work that all targets share, done once per export.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec2;
use indexmap::IndexMap;
use moorea_engine::Blend;
use moorea_engine::unstable::{Action, Document, Geometry, Picture, Pose, Rig, RigButton, Skin, TextureId, limits};

use crate::atlas::{Atlas, Cell, Cutout};
use crate::bake::{ExportedView, Movie, bake};
use crate::excerpt::visit_parts;
use crate::size::Ledger;
use crate::{ExportError, ExportOptions, Note, Package, Progress, Target, campaign, targets};

const SCALES: std::ops::RangeInclusive<f64> = 0.01..=8.0;
const FRAME_RATES: std::ops::RangeInclusive<f64> = 1.0..=240.0;
/// Below this, browsers stop filtering alike.
pub(crate) const LEAST_EXACT_SCALE: f64 = 0.6;
/// The texture size that phones can be relied on for.
const LARGEST_SAFE_PAGE: u32 = 4096;

/// A document with the export's choices looked up in it.
#[derive(Debug)]
pub struct Source {
    /// The project's name, as the user wrote it.
    pub name: String,
    /// What was asked for.
    pub options: ExportOptions,
    /// The document, ready to pose.
    pub rig: Rig,
    /// The chosen actions, in the document's order.
    pub actions: Vec<Arc<Action>>,
    /// The buttons that are not hidden. Their states are exported whichever actions are chosen.
    pub buttons: Vec<RigButton>,
    /// The skins that are worn.
    pub skins: Vec<Arc<Skin>>,
    /// That of the options, or else the stage's.
    pub background: Option<[u8; 3]>,
    /// Whether pictures are optimised and weighed. A preview skips both.
    pub(crate) is_for_writing: bool,
}

/// What every target starts from.
#[derive(Debug)]
pub struct Prepared {
    /// The document and the choices.
    pub source: Source,
    /// Local keys, for the browser runtime.
    pub movie: Arc<Movie>,
    /// Every texture that the chosen actions or a button's state can show, under any skin.
    pub textures: PackedTextures,
    /// The atlas's pages as files, in the chosen format.
    pub page_files: Vec<Vec<u8>>,
    /// What the report needs to account for those.
    pub(crate) ledger: Ledger,
    /// What holds for every target.
    pub notes: Vec<Note>,
}

/// Textures and the atlas that holds them.
#[derive(Debug)]
pub struct PackedTextures {
    /// In the order of the atlas's cells.
    pub by_id: IndexMap<TextureId, PackedTexture>,
    /// The pages.
    pub atlas: Atlas,
}

/// One texture of an atlas.
#[derive(Debug)]
pub struct PackedTexture {
    /// Its pixels, and their place in the untrimmed image.
    pub cutout: Cutout,
    /// Where they are, border included.
    pub cell: Cell,
}

impl Source {
    pub(crate) fn new(document: &Document, name: &str, options: &ExportOptions) -> Result<Self, ExportError> {
        if !SCALES.contains(&options.scale) {
            let (scale, least, most) = (options.scale, SCALES.start(), SCALES.end());
            return Err(ExportError::Options(format!("the scale is {scale}; it must be from {least} to {most}")));
        }
        if let Some(fps) = options.fps.filter(|fps| !FRAME_RATES.contains(fps)) {
            let (least, most) = (FRAME_RATES.start(), FRAME_RATES.end());
            return Err(ExportError::Options(format!("the frame rate is {fps}; it must be from {least} to {most}")));
        }
        let missing = |what: &str, name: &String| ExportError::Options(format!("the project has no {what} {name:?}"));
        if let Some(name) = options.actions.iter().find(|name| document.root().action_named(name).is_none()) {
            return Err(missing("action", name));
        }
        let is_chosen = |action: &&Arc<Action>| options.actions.is_empty() || options.actions.contains(&action.name);
        let skins = options.skins.iter().map(|name| document.skin(name).cloned().ok_or_else(|| missing("skin", name)));
        let rig = Rig::new(document).map_err(ExportError::Unplayable)?;
        Ok(Self {
            name: name.to_owned(),
            options: options.clone(),
            buttons: campaign::exported_buttons(&rig),
            rig,
            actions: document.root().actions.iter().filter(is_chosen).cloned().collect(),
            skins: skins.collect::<Result<_, _>>()?,
            background: options.background.or(document.stage.background.filter(|_| !options.transparent)),
            is_for_writing: false,
        })
    }

    /// The setup pose in the worn skins, to be set to any frame.
    pub fn pose(&self) -> Pose {
        let mut pose = Pose::new(&self.rig);
        pose.set_skins(&self.skins);
        pose.set(&self.rig, None, 0.0);
        pose
    }

    /// Names the layers that leave the bounds within which all targets draw one picture.
    fn bounds_notes(&self, progress: &Progress) -> Result<Vec<Note>, ExportError> {
        let (mut small, mut blending) = (BTreeMap::new(), BTreeSet::new());
        for action in self.actions.iter().map(Some).chain(self.actions.is_empty().then_some(None)) {
            let mut scales: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
            let frames = 0..action.map_or(1, |action| action.frame_count());
            visit_parts(&self.rig, &self.skins, action, frames, progress, false, |node, part| {
                let scale = drawn_scale(part) / self.options.scale;
                scales.entry(node).or_default().extend((scale > 0.0).then_some(scale));
                blending.extend((part.blend() != Blend::Normal && self.background.is_none()).then_some(node));
            })?;
            // Passing through a small scale, as in popping up, is too brief to see, so the median counts.
            for (node, mut scales) in scales {
                scales.sort_by(f64::total_cmp);
                if let Some(&median) = scales.get(scales.len() / 2).filter(|median| **median < LEAST_EXACT_SCALE) {
                    small.entry(node).and_modify(|least: &mut f64| *least = least.min(median)).or_insert(median);
                }
            }
        }
        // A scale above 1 is meant for denser screens. What it alone makes small is told once, and is no fault.
        let density = self.options.scale.max(1.0);
        let (small, dense): (Vec<_>, Vec<_>) = small.into_iter().partition(|it| it.1 * density < LEAST_EXACT_SCALE);
        let small = small.into_iter().map(|(node, scale)| Note::DrawnSmall { layer: self.rig.path(node), scale });
        let dense = (!dense.is_empty()).then(|| {
            Note::Info(format!(
                "at scale {density}, a plain screen draws pictures below 0.6×, where browsers filter differently"
            ))
        });
        Ok(small
            .chain(dense)
            .chain(blending.into_iter().map(|node| Note::BlendsWithPage { layer: self.rig.path(node) }))
            .collect())
    }
}

/// Stage pixels per pixel of a part's picture, by area.
pub(crate) fn drawn_scale(part: &moorea_engine::Part) -> f64 {
    let draw = part.draw();
    let area_scale = match &draw.geometry {
        Geometry::Quad(matrix) => matrix.matrix2.determinant().abs(),
        Geometry::Mesh { mesh, .. } => {
            let area = |points: &[DVec2]| {
                let corners = mesh.triangles.iter().map(|triangle| triangle.map(|index| points[index as usize]));
                corners.map(|[a, b, c]| (b - a).perp_dot(c - a).abs()).sum::<f64>()
            };
            area(&part.points().collect::<Vec<_>>()) / (area(&mesh.uvs) * draw.texture.size().element_product())
        }
    };
    area_scale.sqrt() / draw.texture.scale
}

impl PackedTextures {
    /// Packs textures, keeping for each the texture coordinates that are listed with it.
    pub(crate) fn new(
        document: &Document,
        wanted: &IndexMap<TextureId, Vec<DVec2>>,
        scale: f64,
        progress: &Progress,
    ) -> Result<Self, ExportError> {
        let check = |pixels| limits::check_pixels(&format!("at scale {scale}, the images"), pixels);
        let areas =
            wanted.keys().filter_map(|id| document.textures.get(id)).map(|it| it.region().size.element_product());
        check(areas.map(|area| (area * scale * scale).min(limits::AREA.into())).sum()).map_err(ExportError::Limit)?;
        let (mut cutouts, mut pixels) = (Vec::new(), 0.0);
        for (id, texture, kept) in wanted.iter().filter_map(|(id, kept)| Some((*id, document.textures.get(id)?, kept)))
        {
            progress.check()?;
            let cutout = Cutout::new(texture, scale, kept.iter().copied())?;
            // A mesh may reach far outside its image.
            pixels += f64::from(cutout.pixels.width()) * f64::from(cutout.pixels.height());
            check(pixels).map_err(ExportError::Limit)?;
            cutouts.push((id, cutout));
        }
        let atlas = Atlas::pack(cutouts.iter().map(|(_, cutout)| &cutout.pixels), Atlas::PAGE_SIDE);
        let packed = cutouts
            .into_iter()
            .zip(&atlas.cells)
            .map(|((id, cutout), cell)| (id, PackedTexture { cutout, cell: *cell }));
        Ok(Self { by_id: packed.collect(), atlas })
    }

    /// Each texture with its pixels.
    pub(crate) fn pictures(&self) -> impl Iterator<Item = (TextureId, &image::RgbaImage)> {
        self.by_id.iter().map(|(id, packed)| (*id, &packed.cutout.pixels))
    }

    fn notes(&self, document: &Document) -> impl Iterator<Item = Note> {
        self.by_id.iter().filter_map(|(id, PackedTexture { cell, .. })| {
            let texture = document.textures.get(id)?;
            let problem = if texture.picture().pixels().is_none() {
                "is missing, and is exported as a placeholder".to_owned()
            } else if cell.width.max(cell.height) > LARGEST_SAFE_PAGE {
                format!("is over {LARGEST_SAFE_PAGE} pixels a side, which WebGL on some phones cannot draw")
            } else {
                return None;
            };
            Some(Note::Other(format!("image {:?} {problem}", texture.name)))
        })
    }
}

impl Prepared {
    /// Checks the options, packs the atlas and bakes the movie. `options.targets` plays no part.
    pub fn new(
        document: &Document,
        name: &str,
        options: &ExportOptions,
        progress: &Progress,
    ) -> Result<Self, ExportError> {
        Self::from_source(Source::new(document, name, options)?, progress)
    }

    pub(crate) fn from_source(source: Source, progress: &Progress) -> Result<Self, ExportError> {
        let mut notes = source.bounds_notes(progress)?;
        let (movie, textures) = bake(&source, progress, &mut notes)?;
        notes.extend(textures.notes(source.rig.document()).chain(source.next_notes()).chain(source.idle_notes()));
        progress.begin(0.6, "Encoding pictures")?;
        let (format, mut ledger) = (source.options.picture_format, Ledger::default());
        ledger.weigh_images(&source, format, textures.pictures())?;
        let encode = |page| progress.check().and_then(|()| ledger.encode(&source, format, page));
        let page_files = textures.atlas.pages.iter().map(encode).collect::<Result<_, _>>()?;
        Ok(Self { source, movie: Arc::new(movie), textures, page_files, ledger, notes })
    }

    /// One target's files.
    pub fn package(&self, target: Target, progress: &Progress) -> Result<Package, ExportError> {
        let mut package = targets::package(self, target, progress)?;
        package.notes.extend(campaign::live_text_notes(&self.movie, target));
        package.notes.extend(self.movie.camera_note(target));
        Ok(package)
    }

    /// The baked movie with the very page files that packages carry, for drawing without a browser.
    pub fn exported_view(&self) -> Result<ExportedView, ExportError> {
        let decode = |file: &Vec<u8>| Picture::decode("atlas", &file[..]).map(Arc::new).map_err(ExportError::Encode);
        let pages = self.page_files.iter().map(decode).collect::<Result<Vec<_>, _>>()?;
        let textures = &self.source.rig.document().textures;
        let sources = self.textures.by_id.keys().filter_map(|id| Some((*id, textures.get(id)?.name.clone())));
        Ok(ExportedView::new(self.movie.clone(), &pages, sources))
    }
}
