//! The atlas. Each region is the whole of its texture's, so that a game finds the sizes and coordinates it knows.

use glam::DVec2;
use indexmap::IndexMap;
use moorea_engine::unstable::{Shown, TextureId};
use serde_json::{Value, json};

use super::cast::Cast;
use super::json::{number, put_number};
use super::names::Names;
use super::remarks::Remarks;
use crate::atlas::Atlas;
use crate::prepare::{PackedTextures, Source};
use crate::size::Ledger;
use crate::{ExportError, Package, Progress};

pub struct Pictures {
    pub regions: IndexMap<TextureId, Region>,
    atlas: Atlas,
    ledger: Ledger,
    /// The atlas's pixels to one of the armature's.
    scale: f64,
}

pub struct Region {
    pub name: String,
    /// What is left to a display's own scale, where the texture's pixels are not the atlas's.
    pub stretch: DVec2,
    /// The size that a pivot is a share of, in document pixels.
    pub frame_size: DVec2,
    page: usize,
    json: Value,
}

impl Pictures {
    pub fn new(cast: &Cast, remarks: &mut Remarks, progress: &Progress) -> Result<Self, ExportError> {
        let (document, export_scale) = (cast.source.rig.document(), cast.source.options.scale);
        let packed = PackedTextures::new(document, &wanted(cast), export_scale, progress)?;
        let mut ledger = Ledger::default();
        ledger.weigh_images(cast.source, cast.source.options.picture_format, packed.pictures())?;
        let PackedTextures { by_id, atlas } = packed;
        let textures = by_id.iter().filter_map(|(id, packed)| Some((*id, document.textures.get(id)?, packed)));
        let scale = export_scale * textures.clone().next().map_or(1.0, |(_, texture, _)| texture.scale);
        let (mut names, mut regions) = (Names::default(), IndexMap::new());
        for (id, texture, packed) in textures {
            let (name, cell, texel) = (names.keep(&texture.name, "image", remarks), packed.cell, packed.cutout.texel);
            let corner = DVec2::new(cell.x.into(), cell.y.into()) + (texture.offset() - packed.cutout.corner) / texel;
            let [x, y] = corner.round().to_array().map(number);
            let [width, height] = (texture.size() / texel).round().to_array().map(number);
            let mut json = json!({ "name": name, "x": x, "y": y, "width": width, "height": height });
            let frame_size = if texture.full_size().min_element() > 0.0 { texture.full_size() } else { texture.size() };
            if texture.trim.is_some() {
                let frame = [-texture.offset() / texel, frame_size / texel].map(|pair| pair.to_array());
                for (key, value) in
                    ["frameX", "frameY", "frameWidth", "frameHeight"].into_iter().zip(frame.as_flattened())
                {
                    json[key] = number(*value);
                }
            }
            regions.insert(id, Region { name, stretch: texel * scale, frame_size, page: cell.page, json });
        }
        Ok(Self { regions, atlas, ledger, scale })
    }

    /// Adds each page and its picture, and returns their names without the endings.
    pub fn add_files(
        &self,
        package: &mut Package,
        stem: &str,
        name: &str,
        source: &Source,
    ) -> Result<Vec<String>, ExportError> {
        let format = source.options.picture_format;
        package.ledger = self.ledger.clone();
        // Engines ask for an atlas even if nothing is drawn.
        let blank = [image::RgbaImage::new(1, 1)];
        let pages = if self.atlas.pages.is_empty() { &blank[..] } else { &self.atlas.pages };
        let mut files = Vec::new();
        for (index, page) in pages.iter().enumerate() {
            let file = if pages.len() == 1 { format!("{stem}_tex") } else { format!("{stem}_tex_{index}") };
            let picture = format!("{file}.{format}");
            let mut atlas =
                json!({ "name": name, "imagePath": picture, "width": page.width(), "height": page.height() });
            put_number(&mut atlas, "scale", self.scale, 1.0);
            atlas["SubTexture"] =
                self.regions.values().filter(|it| it.page == index).map(|it| it.json.clone()).collect();
            let contents = package.ledger.encode(source, format, page)?;
            package.add(picture, contents);
            package.add(format!("{file}.json"), format!("{atlas}\n"));
            files.push(file);
        }
        Ok(files)
    }
}

/// Every texture that a slot lists in any skin, with the texture coordinates that must not be trimmed away.
fn wanted(cast: &Cast) -> IndexMap<TextureId, Vec<DVec2>> {
    let mut wanted = IndexMap::new();
    for (layout, slot) in cast.layouts.values().flat_map(|layout| layout.slots.iter().map(move |slot| (layout, slot))) {
        let node = &layout.alone.nodes()[slot.layer];
        let worn = cast
            .outfits
            .iter()
            .flat_map(|it| slot.places.iter().filter_map(move |place| it.dress(&node.layer, place.shown)));
        for shown in worn {
            let texture = match shown {
                Shown::Texture(id) => Some(id),
                Shown::Display(id) => node.layer.display(id).and_then(|display| display.texture()),
            };
            let Some(texture) = texture else { continue };
            let kept = wanted.entry(texture).or_insert_with(|| vec![DVec2::ZERO, DVec2::ONE]);
            for uv in node.mesh(shown).into_iter().flat_map(|(mesh, _)| &mesh.uvs) {
                (kept[0], kept[1]) = (kept[0].min(*uv), kept[1].max(*uv));
            }
        }
    }
    wanted
}
