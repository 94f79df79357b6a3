//! Draws a baked movie from its packed atlas, as the browser runtime does.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DAffine2, DVec2};
use moorea_engine::DrawList;
use moorea_engine::unstable::{Draw, Geometry, Mesh, Picture, Region, Texture, TextureId};

use super::movie::{Display, Image, Movie, channel};
use super::place::Placed;

/// A movie with its pictures, ready to draw with the engine's renderers.
#[derive(Debug)]
pub struct ExportedView {
    movie: Arc<Movie>,
    /// For each image, its cell of a page.
    textures: Vec<(TextureId, Arc<Texture>)>,
    /// For each display that is a mesh, with texture coordinates across its cell.
    meshes: Vec<Option<Arc<Mesh>>>,
}

impl ExportedView {
    pub(crate) fn new(
        movie: Arc<Movie>,
        pages: &[Arc<Picture>],
        sources: impl Iterator<Item = (TextureId, String)>,
    ) -> Self {
        let texture = |(image, (id, name)): (&Image, (TextureId, String))| {
            let [x, y, width, height] = image.cell.map(f64::from);
            let region = Region { corner: DVec2::new(x, y), size: DVec2::new(width, height), rotated: false };
            (id, Arc::new(Texture::new(name, pages[image.page].clone(), region)))
        };
        let mesh = |display: &Display| {
            let (mesh, Image { bounds, size, .. }) = (&movie.meshes[display.mesh?], &movie.images[display.image?]);
            let across_cell =
                |uv: DVec2| (uv * DVec2::from(*size) - DVec2::from_slice(bounds)) / DVec2::from_slice(&bounds[2..]);
            Some(Arc::new(Mesh {
                vertices: mesh.vertices.as_chunks().0.iter().copied().map(DVec2::from_array).collect(),
                uvs: mesh.uvs.as_chunks().0.iter().copied().map(DVec2::from_array).map(across_cell).collect(),
                triangles: mesh.triangles.as_chunks().0.to_vec(),
                ..Mesh::default()
            }))
        };
        let textures = movie.images.iter().zip(sources).map(texture).collect();
        Self { textures, meshes: movie.displays.iter().map(mesh).collect(), movie }
    }

    /// Replaces `list` with a frame of an action, in document coordinates. With no action, or one that was not
    /// exported, it is the setup pose.
    pub fn draw(&self, action: Option<&str>, frame: f64, skins: &[impl AsRef<str>], list: &mut DrawList) {
        let movie = &*self.movie;
        let mut values = Vec::new();
        movie.sample(movie.actions.iter().find(|each| Some(&*each.name) == action), frame, &mut values);
        let placed = Placed::new(movie, &values);
        let mut shown = self.shown_displays(&placed, skins);
        shown.sort_by_key(|index| placed.value(movie.displays[*index].layer, channel::DEPTH) as i64);
        let drawn: Vec<_> = shown
            .into_iter()
            .filter_map(|index| Some((&movie.displays[index], self.picture(&placed, index)?)))
            .collect();
        let masks: BTreeSet<usize> = movie.layers.iter().flat_map(|layer| &layer.masks).copied().collect();
        list.clear();
        let showing_masks: BTreeMap<usize, usize> = drawn
            .iter()
            .filter(|(display, _)| masks.contains(&display.layer))
            .map(|(display, draw)| (display.layer, list.push_mask(draw.clone(), placed.points(display))))
            .collect();
        for (display, draw) in drawn {
            let layer = &movie.layers[display.layer];
            let cuts: Option<Vec<usize>> = layer.masks.iter().map(|mask| showing_masks.get(mask).copied()).collect();
            if let Some(cuts) = cuts.filter(|_| !layer.unpainted) {
                list.push_masked(draw, placed.points(display), &cuts);
            }
        }
    }

    /// What a display draws, unless it has no image or its layer is clear.
    fn picture(&self, placed: &Placed, index: usize) -> Option<Draw> {
        let movie = &*self.movie;
        let display = &movie.displays[index];
        let alpha = placed.value(display.layer, channel::ALPHA);
        let image = display.image.filter(|_| alpha > 0.0)?;
        let (texture_id, texture) = self.textures[image].clone();
        let geometry = match self.meshes[index].clone() {
            Some(mesh) => Geometry::Mesh { mesh, first_point: 0 },
            None => {
                let [x, y, width, height] = movie.images[image].bounds;
                let scale = DVec2::new(width, height) / texture.size();
                let image_from_cell = DAffine2::from_scale_angle_translation(scale, 0.0, DVec2::new(x, y));
                Geometry::Quad(placed.display_world(display) * image_from_cell)
            }
        };
        let layer = &movie.layers[display.layer];
        let tint = [0, 1, 2].map(|i| placed.value(display.layer, channel::TINT + i));
        Some(Draw { node: layer.node, texture_id, texture, alpha, tint, blend: layer.blend, geometry })
    }

    fn shown_displays(&self, placed: &Placed, skins: &[impl AsRef<str>]) -> Vec<usize> {
        let movie = &*self.movie;
        let mut swaps: Vec<_> = (0..movie.displays.len()).map(Some).collect();
        let worn = skins.iter().filter_map(|name| movie.skins.iter().find(|skin| skin.name == name.as_ref()));
        worn.flat_map(|skin| &skin.swaps).for_each(|(keyed, shown)| swaps[*keyed] = usize::try_from(*shown).ok());
        let mut shown: Vec<Option<usize>> = Vec::with_capacity(movie.layers.len());
        for (index, layer) in movie.layers.iter().enumerate() {
            let is_placed = layer.host.is_none_or(|(host, display)| shown[host] == Some(display));
            shown.push(placed.keyed_display(index).filter(|_| is_placed).and_then(|keyed| swaps[keyed]));
        }
        shown.into_iter().flatten().collect()
    }
}
