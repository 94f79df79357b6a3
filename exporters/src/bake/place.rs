//! From a movie's values to places in the document. `runtime/pose.js` is the same in JavaScript.

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::Transform;

use super::movie::{Display, Movie, channel};

/// A movie's layers, placed by one set of values.
pub(super) struct Placed<'a> {
    pub movie: &'a Movie,
    pub values: &'a [f64],
    /// Document from layer.
    pub worlds: Vec<DAffine2>,
}

impl<'a> Placed<'a> {
    pub fn new(movie: &'a Movie, values: &'a [f64]) -> Self {
        Self::among(movie, values, 0..movie.layers.len(), Vec::new())
    }

    /// Places only some rising `layers`, which include their parents. `worlds` is room to use again.
    pub fn among(
        movie: &'a Movie,
        values: &'a [f64],
        layers: impl Iterator<Item = usize>,
        mut worlds: Vec<DAffine2>,
    ) -> Self {
        worlds.resize(movie.layers.len(), DAffine2::IDENTITY);
        let mut placed = Self { movie, values, worlds };
        for layer in layers {
            let local = Transform {
                position: placed.pair(layer, channel::POSITION),
                rotation: placed.value(layer, channel::ROTATION),
                skew: placed.value(layer, channel::SKEW),
                scale: placed.pair(layer, channel::SCALE),
            };
            placed.worlds[layer] = placed.parent_world(layer) * local.matrix();
        }
        placed
    }

    pub fn value(&self, layer: usize, channel: usize) -> f64 {
        self.values[layer * channel::COUNT + channel]
    }

    pub fn pair(&self, layer: usize, channel: usize) -> DVec2 {
        DVec2::new(self.value(layer, channel), self.value(layer, channel + 1))
    }

    pub fn parent_world(&self, layer: usize) -> DAffine2 {
        self.movie.layers[layer].parent.map_or(DAffine2::IDENTITY, |parent| self.worlds[parent])
    }

    /// The index of the display that a layer is keyed to show.
    pub fn keyed_display(&self, layer: usize) -> Option<usize> {
        usize::try_from(self.value(layer, channel::DISPLAY).round() as i64).ok()
    }

    /// Document from an image's untrimmed pixels, or from a plain mesh's vertices.
    pub fn display_world(&self, display: &Display) -> DAffine2 {
        let mut world = self.worlds[display.layer];
        world.translation -= world.matrix2 * self.pair(display.layer, channel::ORIGIN);
        if let Some(matrix) = &display.matrix {
            world *= DAffine2::from_cols_array(matrix);
        }
        world.translation -= world.matrix2 * DVec2::from(display.pivot.unwrap_or_default());
        world
    }

    /// Document from mesh, through each of its bones.
    pub fn bone_worlds(&self, display: &Display) -> impl Iterator<Item = DAffine2> {
        let binds = display.mesh.iter().flat_map(|mesh| &self.movie.meshes[*mesh].binds);
        display.bones.iter().zip(binds).map(|(bone, bind)| self.worlds[*bone] * DAffine2::from_cols_array(bind))
    }

    /// A mesh's vertices, or the corners of an image's cell.
    pub fn points(&self, display: &Display) -> Vec<DVec2> {
        let mut points = Vec::new();
        self.write_points(display, &mut points);
        points
    }

    /// Replaces `points` with [`Self::points`].
    pub fn write_points(&self, display: &Display, points: &mut Vec<DVec2>) {
        points.clear();
        let world = self.display_world(display);
        let Some(mesh) = display.mesh.map(|mesh| &self.movie.meshes[mesh]) else {
            let Some([x, y, width, height]) = display.image.map(|image| self.movie.images[image].bounds) else {
                return;
            };
            let corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)];
            return points.extend(corners.map(|corner| world.transform_point2(corner.into())));
        };
        let bones: Vec<DAffine2> = self.bone_worlds(display).collect();
        let place = |(index, vertex): (usize, &[f64; 2])| {
            let offset =
                display.deform.map_or(DVec2::ZERO, |start| DVec2::from_slice(&self.values[start + 2 * index..]));
            let vertex = DVec2::from(*vertex) + offset;
            let Some(pulls) = mesh.weights.get(index) else { return world.transform_point2(vertex) };
            pulls
                .as_chunks()
                .0
                .iter()
                .map(|[bone, weight]| bones[*bone as usize].transform_point2(vertex) * weight)
                .sum()
        };
        points.extend(mesh.vertices.as_chunks().0.iter().enumerate().map(place));
    }
}
