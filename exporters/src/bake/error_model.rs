//! Where an error in a value shows on the stage, and by how many pixels.

use glam::{DAffine2, DVec2};

use super::movie::{Display, Movie, channel};
use super::place::Placed;

/// A quarter of a pixel counts as much as one level of 255.
const PIXELS_PER_COLOUR: f64 = 64.0;
/// A bone that moves nothing is still read by games, to attach things of about this size.
const LEAST_REACH: f64 = 32.0;

/// Neighbouring values that share their keys.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    pub start: usize,
    pub count: usize,
    /// Stage pixels moved by a change of 1. Infinite for an index, which must be exact.
    pub pixels_per_unit: f64,
}

pub(super) struct ErrorModel<'a> {
    movie: &'a Movie,
    /// For each display, itself and all that skins may show in its place.
    stand_ins: Vec<Vec<usize>>,
}

impl<'a> ErrorModel<'a> {
    pub fn new(movie: &'a Movie) -> Self {
        let mut stand_ins: Vec<_> = (0..movie.displays.len()).map(|index| vec![index]).collect();
        for (keyed, shown) in movie.skins.iter().flat_map(|skin| &skin.swaps) {
            let shown = usize::try_from(*shown).ok().filter(|shown| !stand_ins[*keyed].contains(shown));
            stand_ins[*keyed].extend(shown);
        }
        Self { movie, stand_ins }
    }

    /// Every group, with the most that it matters in any of `samples`.
    pub fn groups<'s>(&self, samples: impl Iterator<Item = &'s [f64]>) -> Vec<Group> {
        let mut worst = vec![1.0; self.movie.setup.len()];
        samples.for_each(|values| self.raise(&Placed::new(self.movie, values), &mut worst));
        let measured = |start: usize, count| Group { start, count, pixels_per_unit: worst[start] };
        let of_layer = |layer: usize| {
            let at = |channel| layer * channel::COUNT + channel;
            let fixed = |channel, count, pixels_per_unit| Group { start: at(channel), count, pixels_per_unit };
            [
                measured(at(channel::POSITION), 2),
                measured(at(channel::ROTATION), 1),
                measured(at(channel::SKEW), 1),
                measured(at(channel::SCALE), 2),
                measured(at(channel::ORIGIN), 2),
                fixed(channel::TINT, 3, PIXELS_PER_COLOUR),
                fixed(channel::ALPHA, 1, PIXELS_PER_COLOUR),
                fixed(channel::DISPLAY, 1, f64::INFINITY),
                fixed(channel::DEPTH, 1, f64::INFINITY),
            ]
        };
        let deform =
            |display: &Display| Some(measured(display.deform?, self.movie.meshes[display.mesh?].vertices.len()));
        let deforms = self.movie.displays.iter().filter_map(deform).filter(|group| group.count > 0);
        (0..self.movie.layers.len()).flat_map(of_layer).chain(deforms).collect()
    }

    /// The farthest that any point which can show lies from its place, in pixels.
    pub fn distance(&self, exact: &[f64], baked: &[f64]) -> f64 {
        let (exact, baked) = (Placed::new(self.movie, exact), Placed::new(self.movie, baked));
        let pairs =
            self.showing(&exact).flat_map(|display| exact.points(display).into_iter().zip(baked.points(display)));
        pairs.map(|(a, b)| a.distance(b)).fold(0.0, f64::max)
    }

    fn showing(&self, placed: &Placed) -> impl Iterator<Item = &Display> {
        let keyed = (0..self.movie.layers.len()).filter_map(|layer| placed.keyed_display(layer));
        keyed.flat_map(|keyed| &self.stand_ins[keyed]).map(|index| &self.movie.displays[*index])
    }

    /// An angle's error becomes a distance at the farthest point that the layer moves, its children's included.
    fn raise(&self, placed: &Placed, worst: &mut [f64]) {
        let mut raise = |index: usize, pixels: f64| worst[index] = worst[index].max(pixels);
        let mut bounds: Vec<_> = placed.worlds.iter().map(|world| (world.translation, world.translation)).collect();
        let join = |a: (DVec2, DVec2), b: (DVec2, DVec2)| (a.0.min(b.0), a.1.max(b.1));
        for display in self.showing(placed) {
            let Some(own) = placed.points(display).into_iter().map(|point| (point, point)).reduce(join) else {
                continue;
            };
            let movers = if display.bones.is_empty() { std::slice::from_ref(&display.layer) } else { &display.bones };
            movers.iter().for_each(|layer| bounds[*layer] = join(bounds[*layer], own));
            if let Some(start) = display.deform {
                placed
                    .bone_worlds(display)
                    .chain([placed.display_world(display)])
                    .for_each(|world| raise(start, stretch(world)));
            }
        }
        for (index, layer) in self.movie.layers.iter().enumerate().rev() {
            let (world, (low, high)) = (placed.worlds[index], bounds[index]);
            let reach = (world.translation - low).max(high - world.translation).length().max(LEAST_REACH);
            let own_scale = placed.pair(index, channel::SCALE).abs().max_element().max(0.1);
            let at = index * channel::COUNT;
            raise(at + channel::POSITION, stretch(placed.parent_world(index)));
            raise(at + channel::ROTATION, reach.to_radians());
            raise(at + channel::SKEW, reach.to_radians());
            raise(at + channel::SCALE, reach / own_scale);
            raise(at + channel::ORIGIN, stretch(world));
            if let Some(parent) = layer.parent {
                bounds[parent] = join(bounds[parent], (low, high));
            }
        }
    }
}

/// The length of a matrix's longer axis.
pub(super) fn stretch(matrix: DAffine2) -> f64 {
    matrix.matrix2.x_axis.length().max(matrix.matrix2.y_axis.length())
}
