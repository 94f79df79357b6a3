//! Where an error in a value shows on the stage, and by how many pixels.

use glam::{DAffine2, DVec2};

use super::TOLERANCE_PIXELS;
use super::movie::{Display, Movie, channel};
use super::place::Placed;
use super::trace::Sample;
use crate::ExportError;

/// A quarter of a pixel counts as much as one level of 255.
const PIXELS_PER_COLOUR: f64 = 64.0;
const COLOUR_PIXELS: f64 = TOLERANCE_PIXELS / 4.0;
/// A bone that moves nothing is still read by games, to attach things of about this size.
const LEAST_REACH: f64 = 32.0;
/// The first channel and the count of each group that moves a layer's points.
const MOVING: [(usize, usize); 5] =
    [(channel::POSITION, 2), (channel::ROTATION, 1), (channel::SKEW, 1), (channel::SCALE, 2), (channel::ORIGIN, 2)];

/// Neighbouring values that share their keys.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    pub start: usize,
    pub count: usize,
    /// Stage pixels moved by a change of 1. Infinite for an index, which must be exact.
    pub pixels_per_unit: f64,
    /// How far its curve may stray.
    pub pixels: f64,
    /// The layer whose points it moves, if it moves any.
    pub moved_layer: Option<usize>,
}

impl Group {
    pub fn layer(&self) -> usize {
        self.moved_layer.unwrap_or(self.start / channel::COUNT)
    }

    pub fn is_exact(&self) -> bool {
        self.pixels_per_unit.is_infinite()
    }
}

pub(super) struct ErrorModel<'a> {
    movie: &'a Movie,
    /// Those that it looks at, rising.
    layers: Vec<usize>,
    /// For each display, itself and all that skins may show in its place.
    stand_ins: Vec<Vec<usize>>,
    /// Room that is used again for each sample.
    worlds: [Vec<DAffine2>; 2],
    points: [Vec<DVec2>; 2],
    bounds: Vec<(DVec2, DVec2)>,
}

impl<'a> ErrorModel<'a> {
    pub fn new(movie: &'a Movie, layers: &[usize]) -> Self {
        let mut stand_ins: Vec<_> = (0..movie.displays.len()).map(|index| vec![index]).collect();
        for (keyed, shown) in movie.skins.iter().flat_map(|skin| &skin.swaps) {
            let shown = usize::try_from(*shown).ok().filter(|shown| !stand_ins[*keyed].contains(shown));
            stand_ins[*keyed].extend(shown);
        }
        let bounds = vec![Default::default(); movie.layers.len()];
        Self {
            movie,
            layers: layers.to_vec(),
            stand_ins,
            worlds: Default::default(),
            points: Default::default(),
            bounds,
        }
    }

    /// Every group in the order of the values, with the most that it matters at any of `ticks`. The curves along a
    /// chain of bones share `chain_pixels`.
    pub fn groups(
        &mut self,
        chain_pixels: f64,
        ticks: impl Iterator<Item = u32>,
        values: &mut [f64],
        sample: &mut Sample,
    ) -> Result<Vec<Group>, ExportError> {
        let movie = self.movie;
        let (mut worst, mut has_moved) = (vec![1.0; movie.setup.len()], vec![false; movie.setup.len()]);
        for tick in ticks {
            sample(tick, values)?;
            self.raise_effects(values, &mut worst);
            for layer in &self.layers {
                for at in (layer * channel::COUNT..).take(channel::TINT) {
                    has_moved[at] |= (values[at] - movie.setup[at]).abs() * worst[at] > TOLERANCE_PIXELS / 16.0;
                }
            }
        }
        let shares = self.shares(&has_moved, chain_pixels);
        let moving = |layer: usize, start: usize, count| Group {
            start,
            count,
            pixels_per_unit: worst[start],
            pixels: shares[layer],
            moved_layer: Some(layer),
        };
        let of_layer = |&layer: &usize| {
            let at = layer * channel::COUNT;
            let others = [
                (channel::TINT, 3, PIXELS_PER_COLOUR),
                (channel::ALPHA, 1, PIXELS_PER_COLOUR),
                (channel::DISPLAY, 1, f64::INFINITY),
                (channel::DEPTH, 1, f64::INFINITY),
            ];
            let other = |(channel, count, pixels_per_unit): (usize, usize, f64)| Group {
                start: at + channel,
                count,
                pixels_per_unit,
                pixels: COLOUR_PIXELS,
                moved_layer: None,
            };
            MOVING.map(|(channel, count)| moving(layer, at + channel, count)).into_iter().chain(others.map(other))
        };
        let deform = |display: &Display| {
            let (start, count) = (display.deform?, movie.meshes[display.mesh?].vertices.len());
            (count > 0 && self.layers.binary_search(&display.layer).is_ok())
                .then(|| moving(display.layer, start, count))
        };
        Ok(self.layers.iter().flat_map(of_layer).chain(movie.displays.iter().filter_map(deform)).collect())
    }

    /// For each layer, how far its curves may stray at first. Errors along a chain of bones partly cancel, so they
    /// add up to about the root of how many there are.
    fn shares(&self, has_moved: &[bool], chain_pixels: f64) -> Vec<f64> {
        let mut chains = vec![0; self.movie.layers.len()];
        for &layer in &self.layers {
            let moves =
                |(at, count): &&(usize, usize)| has_moved[layer * channel::COUNT + at..][..*count].contains(&true);
            let above = self.movie.layers[layer].parent.map_or(0, |parent| chains[parent]);
            chains[layer] = above + MOVING.iter().filter(moves).count();
        }
        let longest = self.spread_to_parents(chains.into_iter().map(|count| count.max(2) as f64).collect());
        longest.into_iter().map(|count| chain_pixels / count.sqrt()).collect()
    }

    /// Looks from now on only at what the `changed` layers move, and at what places that. `all` are the layers that it
    /// began with. Returns for each layer whether it is looked at.
    pub fn look_around(&mut self, mut changed: Vec<bool>, all: &[usize]) -> Vec<bool> {
        let Movie { layers, displays, .. } = self.movie;
        for &layer in all {
            changed[layer] |= layers[layer].parent.is_some_and(|parent| changed[parent]);
        }
        let (mut bones_of, mut waiting) = (vec![Vec::<usize>::new(); layers.len()], Vec::<usize>::new());
        displays.iter().for_each(|display| bones_of[display.layer].extend(&display.bones));
        waiting.extend(all.iter().filter(|layer| bones_of[**layer].iter().chain([*layer]).any(|it| changed[*it])));
        let mut is_seen = vec![false; layers.len()];
        while let Some(layer) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[layer], true) {
                waiting.extend(bones_of[layer].iter().copied().chain(layers[layer].parent));
            }
        }
        self.layers = all.iter().copied().filter(|layer| is_seen[*layer]).collect();
        is_seen
    }

    /// For each layer, the farthest that anything strays which it helps to place. `strays` is by display.
    pub fn blame(&self, strays: &[f64]) -> Vec<f64> {
        let mut blame = vec![0.0f64; self.movie.layers.len()];
        for (display, stray) in self.movie.displays.iter().zip(strays) {
            display.bones.iter().chain([&display.layer]).for_each(|layer| blame[*layer] = blame[*layer].max(*stray));
        }
        self.spread_to_parents(blame)
    }

    /// Raises each layer's figure to the largest among its descendants.
    fn spread_to_parents(&self, mut figures: Vec<f64>) -> Vec<f64> {
        for layer in (0..figures.len()).rev() {
            if let Some(parent) = self.movie.layers[layer].parent {
                figures[parent] = figures[parent].max(figures[layer]);
            }
        }
        figures
    }

    /// Raises the figure of each display that can show to how many pixels its farthest point is from its place.
    pub fn raise_strays(&mut self, exact: &[f64], baked: &[f64], strays: &mut [f64]) {
        let [exact_worlds, baked_worlds] = std::mem::take(&mut self.worlds);
        let exact = Placed::among(self.movie, exact, self.layers.iter().copied(), exact_worlds);
        let baked = Placed::among(self.movie, baked, self.layers.iter().copied(), baked_worlds);
        let [wanted, got] = &mut self.points;
        for index in showing(&self.layers, &self.stand_ins, &exact) {
            exact.write_points(&self.movie.displays[index], wanted);
            baked.write_points(&self.movie.displays[index], got);
            let squares = wanted.iter().zip(&*got).map(|(a, b)| a.distance_squared(*b));
            strays[index] = strays[index].max(squares.fold(0.0, f64::max).sqrt());
        }
        self.worlds = [exact.worlds, baked.worlds];
    }

    /// An angle's error becomes a distance at the farthest point that the layer moves, its children's included.
    fn raise_effects(&mut self, values: &[f64], worst: &mut [f64]) {
        let placed =
            Placed::among(self.movie, values, self.layers.iter().copied(), std::mem::take(&mut self.worlds[0]));
        let (bounds, points) = (&mut self.bounds, &mut self.points[0]);
        let mut raise = |index: usize, pixels: f64| worst[index] = worst[index].max(pixels);
        for &layer in &self.layers {
            bounds[layer] = (placed.worlds[layer].translation, placed.worlds[layer].translation);
        }
        let join = |a: (DVec2, DVec2), b: (DVec2, DVec2)| (a.0.min(b.0), a.1.max(b.1));
        for display in showing(&self.layers, &self.stand_ins, &placed).map(|index| &self.movie.displays[index]) {
            placed.write_points(display, points);
            let Some(own) = points.iter().map(|point| (*point, *point)).reduce(join) else { continue };
            let movers = if display.bones.is_empty() { std::slice::from_ref(&display.layer) } else { &display.bones };
            movers.iter().for_each(|layer| bounds[*layer] = join(bounds[*layer], own));
            if let Some(start) = display.deform {
                placed
                    .bone_worlds(display)
                    .chain([placed.display_world(display)])
                    .for_each(|world| raise(start, stretch(world)));
            }
        }
        for &index in self.layers.iter().rev() {
            let (world, (low, high)) = (placed.worlds[index], bounds[index]);
            let reach = (world.translation - low).max(high - world.translation).length().max(LEAST_REACH);
            let own_scale = placed.pair(index, channel::SCALE).abs().max_element().max(0.1);
            let at = index * channel::COUNT;
            raise(at + channel::POSITION, stretch(placed.parent_world(index)));
            raise(at + channel::ROTATION, reach.to_radians());
            raise(at + channel::SKEW, reach.to_radians());
            raise(at + channel::SCALE, reach / own_scale);
            raise(at + channel::ORIGIN, stretch(world));
            if let Some(parent) = self.movie.layers[index].parent {
                bounds[parent] = join(bounds[parent], (low, high));
            }
        }
        self.worlds[0] = placed.worlds;
    }
}

/// The displays that some layers can show, under any skin.
fn showing(layers: &[usize], stand_ins: &[Vec<usize>], placed: &Placed) -> impl Iterator<Item = usize> {
    layers.iter().filter_map(|layer| placed.keyed_display(*layer)).flat_map(|keyed| &stand_ins[keyed]).copied()
}

/// The length of a matrix's longer axis.
pub(super) fn stretch(matrix: DAffine2) -> f64 {
    matrix.matrix2.x_axis.length().max(matrix.matrix2.y_axis.length())
}
