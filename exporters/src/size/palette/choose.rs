//! Chooses a palette: splits the colours where they spread most, then moves each choice to the middle of those
//! that it stands for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use glam::{DVec4, Vec4};

use super::colour::{Colour, Search, colour_at, is_opaque, point};

/// One more is clear.
const COLOURS: usize = 255;
/// A colour that covers one painted pixel in this many is a flat fill, and is kept exactly.
const FLAT_ONE_IN: u64 = 200;
const MOST_FLAT_COLOURS: usize = 64;
/// A photograph has more colours than are worth looking at, so neighbours are merged down to this many.
const MOST_SAMPLES: usize = 30_000;
/// Steps in a shadow or a glow run along its outline, and show more than those in an opaque picture.
const TRANSLUCENT_WEIGHT: f64 = 3.0;
const REFINEMENTS: usize = 4;

#[derive(Clone, Copy)]
struct Sample {
    point: Vec4,
    weight: f64,
    is_opaque: bool,
}

/// A weighted mean.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: DVec4,
    weight: f64,
}

impl Mean {
    fn with(self, sample: &Sample) -> Self {
        Self { sum: self.sum + sample.point.as_dvec4() * sample.weight, weight: self.weight + sample.weight }
    }

    fn point(self) -> Vec4 {
        (self.sum / self.weight).as_vec4()
    }
}

/// At most 255 colours for pixels that come in these numbers. If any of those is opaque, so is one of these.
pub(super) fn palette(counts: &HashMap<Colour, u64>) -> Vec<Colour> {
    let mut counted: Vec<(Colour, u64)> = counts.iter().map(|(colour, count)| (*colour, *count)).collect();
    counted.sort_unstable_by_key(|(colour, count)| (Reverse(*count), *colour));
    let total: u64 = counts.values().sum();
    let flat_count = match counted.len() {
        ..=COLOURS => counted.len(),
        _ => counted.iter().take(MOST_FLAT_COLOURS).take_while(|(_, count)| count * FLAT_ONE_IN >= total).count(),
    };
    let flat: Vec<Colour> = counted[..flat_count].iter().map(|(colour, _)| *colour).collect();
    let samples = samples(&counted[flat_count..]);
    let mut chosen = split(&samples, COLOURS - flat.len());
    for _ in 0..REFINEMENTS {
        chosen = refined(&samples, &chosen, &flat);
    }
    [flat, chosen].concat()
}

fn samples(counted: &[(Colour, u64)]) -> Vec<Sample> {
    let sample = |(colour, count): &(Colour, u64)| {
        let weight = *count as f64 * if is_opaque(colour) { 1.0 } else { TRANSLUCENT_WEIGHT };
        Sample { point: point(*colour), weight, is_opaque: is_opaque(colour) }
    };
    let mut samples: Vec<_> = counted.iter().map(sample).collect();
    let mut cell_levels = 2.0;
    while samples.len() > MOST_SAMPLES {
        let mut cells: BTreeMap<_, Mean> = BTreeMap::new();
        for sample in &samples {
            let cell = (sample.point / cell_levels).to_array().map(|at| at.floor() as i32);
            let mean = cells.entry((sample.is_opaque, cell)).or_default();
            *mean = mean.with(sample);
        }
        let merged = |((is_opaque, _), mean): (_, Mean)| Sample { point: mean.point(), weight: mean.weight, is_opaque };
        samples = cells.into_iter().map(merged).collect();
        cell_levels *= 2.0;
    }
    samples
}

/// Samples that one colour will stand for.
struct Group {
    samples: Vec<Sample>,
    middle: Vec4,
    /// The weighted squares of their distances from the middle, along each axis.
    spread: DVec4,
}

impl Group {
    fn new(samples: Vec<Sample>) -> Option<Self> {
        let middle = samples.iter().fold(Mean::default(), Mean::with).point();
        let squares = samples.iter().map(|it| ((it.point - middle) * (it.point - middle)).as_dvec4() * it.weight);
        let spread = squares.reduce(|a, b| a + b)?;
        Some(Self { samples, middle, spread })
    }

    fn halves(self) -> impl Iterator<Item = Self> {
        let axis = self.spread.max_position();
        let (low, high) = self.samples.into_iter().partition(|sample| sample.point[axis] < self.middle[axis]);
        [low, high].into_iter().filter_map(Self::new)
    }
}

/// Opaque samples never share a group with others, so their colours are opaque.
fn split(samples: &[Sample], count: usize) -> Vec<Colour> {
    let (opaque, others) = samples.iter().copied().partition(|sample| sample.is_opaque);
    let mut groups: Vec<Group> = [opaque, others].into_iter().filter_map(Group::new).collect();
    for _ in groups.len()..count {
        let spreads = groups.iter().map(|group| group.spread.element_sum()).enumerate();
        let Some((widest, _)) = spreads.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let halves = groups.swap_remove(widest).halves();
        groups.extend(halves);
    }
    groups.iter().map(|group| colour_at(group.middle)).collect()
}

/// One round of k-means, in which `flat` colours and the opacity of opaque ones stay.
fn refined(samples: &[Sample], chosen: &[Colour], flat: &[Colour]) -> Vec<Colour> {
    let all = || flat.iter().chain(chosen).copied();
    let (any, opaque) = (Search::new(all()), Search::new(all().filter(is_opaque)));
    let mut means: HashMap<Colour, Mean> = HashMap::new();
    for sample in samples {
        let (nearest, _) = if sample.is_opaque { &opaque } else { &any }.nearest(sample.point);
        if sample.is_opaque == is_opaque(&nearest) {
            let mean = means.entry(nearest).or_default();
            *mean = mean.with(sample);
        }
    }
    chosen.iter().map(|colour| means.get(colour).map_or(*colour, |mean| colour_at(mean.point()))).collect()
}
