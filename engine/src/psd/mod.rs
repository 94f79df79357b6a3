//! Photoshop files, read as [`Artwork`]: a list of groups and trimmed pictures.

mod bytes;
mod channels;
mod raster;
mod records;
mod tree;
mod unsupported;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec2;

pub use self::raster::{Raster, Rect};
use self::records::{Record, Role, damaged};
use self::tree::Node;
use crate::doc::{Became, Blend, Document, Import, ImportedLayer, Layer, Picture, Shown, Texture};
use crate::io::is_device_name;

pub(crate) const SIGNATURE: &[u8] = b"8BPS";
/// What Photoshop files end in.
pub const EXTENSIONS: &[&str] = &["psd", "psb"];

/// Is told the share of the work that is done, and may stop it with an error.
pub type Progress<'a> = &'a dyn Fn(f32) -> Result<(), String>;

/// What a Photoshop file holds that Moorea can show.
pub struct Artwork {
    /// Where it was read from.
    pub file: PathBuf,
    /// Width and height.
    pub canvas: [u32; 2],
    /// Top to bottom, each group before its layers.
    pub parts: Vec<Part>,
    /// What does not look as it does in Photoshop.
    pub warnings: Vec<String>,
}

/// A group or a picture.
pub struct Part {
    /// Photoshop's id for it, which some other programs do not write.
    pub id: Option<u32>,
    /// The names of its groups, and then its own.
    pub path: Vec<String>,
    /// Its group, in [`Artwork::parts`].
    pub parent: Option<usize>,
    /// What it, or all that is inside it, covers.
    pub rect: Rect,
    /// `None` for a group.
    pub picture: Option<Arc<Picture>>,
    /// For a clipped picture, the base that masks it, in [`Artwork::parts`].
    pub mask: Option<usize>,
    is_hidden: bool,
    opacity: u8,
    blend: Blend,
}

impl Artwork {
    /// Reads the `bytes` of `file`. The error is the cause alone.
    pub fn read(file: &Path, bytes: &[u8], progress: Progress) -> Result<Self, String> {
        if !bytes.starts_with(SIGNATURE) {
            return Err("it is not a Photoshop file".to_owned());
        }
        let psd = records::read(bytes)?;
        psd.check_end().map_err(damaged)?;
        let background = Record::background();
        let mut nodes = tree::build(&psd, &|share| progress(share / 2.0))?;
        if nodes.is_empty() {
            nodes.push(Node::new(&background, psd.merged_pixels().map_err(damaged)?, Vec::new()));
        }
        tree::apply_clipping(&mut nodes);
        let mut warnings = Vec::from_iter(unsupported::in_file(&psd));
        unsupported::in_layers(&nodes, "", &mut warnings);
        let mut artwork = Self { file: file.to_owned(), canvas: psd.canvas.size(), parts: Vec::new(), warnings };
        let count = psd.records.len().max(1) as f32;
        artwork.add_parts(nodes, None, &|done| progress(0.5 + done as f32 / count / 2.0))?;
        Ok(artwork)
    }

    /// The file's name without its extension.
    pub fn name(&self) -> String {
        self.file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A project of its own, with the canvas for a stage.
    pub fn to_document(&self) -> Document {
        let mut document = Document::default();
        [document.stage.width, document.stage.height] = self.canvas;
        let mut import = Import { file: self.file.clone(), canvas: self.canvas, layers: Vec::new() };
        for part in &self.parts {
            let (mut layer, imported) = part.to_layer(&mut document);
            if let Some((parent, group)) = part.parent.and_then(|index| Some((index, self.parts.get(index)?))) {
                layer.parent = document.root().layers.get(parent).map(|parent| parent.id);
                layer.setup.transform.position -= group.pivot();
            }
            document.root_mut().layers.push(Arc::new(layer));
            import.layers.push(imported);
        }
        let layers = &mut document.root_mut().layers;
        for (index, base) in self.parts.iter().enumerate().filter_map(|(index, part)| Some((index, part.mask?))) {
            if let Ok([clipped, base]) = layers.get_disjoint_mut([index, base]) {
                Arc::make_mut(clipped).mask = Some(base.id);
                Arc::make_mut(base).visible_mask = true;
            }
        }
        document.imports = Arc::new(vec![import]);
        document
    }

    /// Returns what the added parts cover.
    fn add_parts(
        &mut self,
        nodes: Vec<Node>,
        parent: Option<usize>,
        progress: &dyn Fn(usize) -> Result<(), String>,
    ) -> Result<Option<Rect>, String> {
        let (mut rects, mut first_masked) = (Vec::new(), None);
        for Node { record, raster, children, is_hidden, opacity, is_masked } in nodes {
            let (index, rect, is_group) = (self.parts.len(), raster.rect(), record.role() == Role::Group);
            if is_masked {
                first_masked.get_or_insert(index);
            } else if let Some(first) = first_masked.take() {
                // What has a base inside a clipped group is cut through that base.
                let pictures = self.parts.iter_mut().skip(first).filter(|part| part.picture.is_some());
                pictures.for_each(|part| part.mask = part.mask.or(Some(index)));
            }
            if !is_group && rect.area() == 0 {
                continue;
            }
            progress(index)?;
            let group = parent.and_then(|parent| self.parts.get(parent));
            let path = group.iter().flat_map(|group| &group.path).chain([&record.name]).cloned().collect();
            let own_blend = unsupported::blend_of(record).filter(|blend| *blend != Blend::Normal);
            let blend = own_blend.or(group.map(|group| group.blend)).unwrap_or_default();
            let file = format!("images/{}/{}.png", plain_name(&self.name()), plain_name(&record.name));
            let picture = (!is_group).then(|| Picture::from_pixels(file, raster.pixels).map(Arc::new)).transpose()?;
            self.parts.push(Part {
                id: record.id(),
                path,
                parent,
                rect,
                picture,
                mask: None,
                is_hidden,
                opacity,
                blend,
            });
            let covered = if is_group { self.add_parts(children, Some(index), progress)? } else { Some(rect) };
            if let Some(part) = self.parts.get_mut(index) {
                part.rect = covered.unwrap_or_default();
            }
            rects.extend(covered);
        }
        Ok(rects.into_iter().reduce(Rect::union))
    }
}

impl Part {
    /// Its own name.
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// Its middle on the canvas. Whole pixels keep an unmoved picture sharp.
    pub fn pivot(&self) -> DVec2 {
        self.corner() + (DVec2::from(self.rect.size().map(f64::from)) / 2.0).floor()
    }

    /// Adds its picture to the library, and makes a layer that has no parent and stands at its place on the canvas.
    pub fn to_layer(&self, document: &mut Document) -> (Layer, ImportedLayer) {
        let mut layer = Layer::new(document.new_id(), self.name());
        layer.hidden = self.is_hidden;
        // Photoshop shows whole percentages.
        layer.setup.alpha = (f64::from(self.opacity) / 2.55).round();
        layer.setup.transform.position = self.pivot();
        let mut became = Became::Group(layer.id);
        if let Some(picture) = &self.picture {
            let name = if self.name().is_empty() { "layer" } else { self.name() };
            let texture = document.add_texture(Texture::whole(name, Arc::clone(picture)));
            layer.setup.image = Some(Shown::Texture(texture));
            layer.setup.origin = self.pivot() - self.corner();
            layer.blend = self.blend;
            became = Became::Image { texture, corner: self.rect.min };
        }
        (layer, self.imported_as(became))
    }

    /// What a project remembers of it.
    pub fn imported_as(&self, became: Became) -> ImportedLayer {
        ImportedLayer { id: self.id, path: self.path.clone(), clipped: self.mask.is_some(), became }
    }

    fn corner(&self) -> DVec2 {
        DVec2::from(self.rect.min.map(|at| at as f64))
    }
}

/// A name that a file may have on every system.
fn plain_name(name: &str) -> String {
    let plain = name.chars().take(48).map(|letter| if letter.is_alphanumeric() { letter } else { '-' });
    let plain = plain.collect::<String>().trim_matches('-').to_owned();
    if plain.is_empty() || is_device_name(&plain) { format!("layer{plain}") } else { plain }
}
