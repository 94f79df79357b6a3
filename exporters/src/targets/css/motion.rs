//! Keys for `transform`, and those that undo them inside a mask.

use glam::{DAffine2, DVec2};

use super::STEPS_PER_FRAME;
use super::ease;
use super::keyframes::{Key, Time, Track, number, samples, steps_of};
use crate::bake::TOLERANCE_PIXELS;
use crate::flat::{ON_FRAME_PIXELS, Piece, Placing, from_unit_triangle, round_to, thin};

/// What rounding one number may move a corner.
const ROUNDING_PIXELS: f64 = 0.025;
/// Keys that undo a changing scale are no closer than this.
const SHORTEST_STEPS: f64 = 1.0 / 64.0;
/// An undone scale moves all of the stage, not only what is near its pivot.
const UNDONE_SCALE_DIGITS: i32 = 6;

/// What a transform moves.
#[derive(Clone)]
pub(super) struct Body {
    /// Its `transform-origin`.
    pub pivot: DVec2,
    /// The corners of what it paints, from the pivot.
    outline: Vec<DVec2>,
    /// The mesh's vertices that carry it, and the unit triangle from its pixels.
    triangle: Option<([usize; 3], DAffine2)>,
}

/// How many decimals each of a placing's numbers gets.
#[derive(Clone, Copy)]
struct Decimals {
    position: i32,
    angle: i32,
    scale: i32,
}

impl Body {
    pub fn boxed(corner: DVec2, size: DVec2, pivot: DVec2) -> Self {
        let outline = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|unit| corner + unit * size - pivot).into();
        Self { pivot, outline, triangle: None }
    }

    /// It turns about the pivot of the first of its pieces that has one. A collapsed piece has none.
    pub fn of_picture<'a>(size: DVec2, pieces: impl Iterator<Item = &'a Piece>) -> Self {
        let pivot = pieces.map(|piece| piece.pivot).find(|pivot| *pivot != DVec2::ZERO).unwrap_or_default();
        Self::boxed(DVec2::ZERO, size, (pivot.clamp(DVec2::ZERO, size) * 2.0).round() / 2.0)
    }

    pub fn triangle(vertices: [usize; 3], corners: [DVec2; 3], pivot: DVec2) -> Self {
        let triangle = Some((vertices, from_unit_triangle(corners).inverse()));
        Self { pivot, outline: corners.map(|corner| corner - pivot).into(), triangle }
    }

    pub fn origin_declaration(&self) -> String {
        format!("transform-origin:{}px {}px", number(self.pivot.x, 3), number(self.pivot.y, 3))
    }

    /// Whether a piece has shrunk it to less than its keys can say.
    pub fn is_collapsed(&self, piece: &Piece) -> bool {
        let scale = Placing::IDENTITY.followed_by(&piece.stage_from_picture, self.pivot).scale;
        scale.abs().min_element() < 0.1f64.powi(decimals_for(self.radius()))
    }

    fn radius(&self) -> f64 {
        self.outline.iter().map(|corner| corner.length()).fold(1.0, f64::max)
    }

    fn stage_from_body(&self, piece: &Piece) -> DAffine2 {
        self.triangle.map_or(piece.stage_from_picture, |(vertices, unit_from_pixels)| {
            from_unit_triangle(vertices.map(|vertex| piece.points[vertex])) * unit_from_pixels
        })
    }
}

/// The keys of each body. The triangles of a mesh share their times, or their edges would part.
pub(super) fn transforms(bodies: &[&Body], track: &Track, last_step: usize) -> Vec<Vec<Key>> {
    let write = |(body, keys): (&&Body, Vec<Key<Placing>>)| {
        let decimals = Decimals::new(body, &keys);
        written(&keys, |placing| decimals.functions(placing, body.pivot))
    };
    bodies.iter().zip(placings(bodies, track, last_step, |_, _| bodies.len() == 1)).map(write).collect()
}

/// A mask's keys, and those that take what it cuts back to the stage's coordinates.
///
/// The same functions in reverse undo one another at every instant, except for a scale that changes: its reciprocal
/// is a curve, which gets more keys.
pub(super) fn transforms_and_inverses(body: &Body, track: &Track, last_step: usize) -> [Vec<Key>; 2] {
    let keeps_scale = |from: &Placing, to: &Placing| from.scale.abs_diff_eq(to.scale, 1e-9);
    let mut keys = placings(&[body], track, last_step, keeps_scale).pop().unwrap_or_default();
    let decimals = Decimals::new(body, &keys);
    keys.iter_mut().for_each(|key| key.value = decimals.rounded(&key.value, body.pivot));

    let mut finer = Vec::from_iter(keys.first().cloned());
    for pair in keys.windows(2) {
        add_keys_between(&pair[0], &pair[1], body.radius(), &mut finer);
        finer.push(pair[1].clone());
    }
    [
        written(&keys, |placing| decimals.functions(placing, body.pivot)),
        written(&finer, |placing| decimals.inverse_functions(placing, body.pivot)),
    ]
}

/// Halves a tween until undoing its scale leaves what shows through the mask in its place.
fn add_keys_between(from: &Key<Placing>, to: &Key<Placing>, radius: f64, keys: &mut Vec<Key<Placing>>) {
    let middle = Key::linear(Time::at(from.time.step.midpoint(to.time.step)), from.value.lerp(&to.value, 0.5));
    // The scale that linear keys undo is the harmonic mean. Past 0, they undo none.
    let miss = |a: f64, b: f64| if a * b > 0.0 { (a - b).powi(2) / (2.0 * (a + b).abs()) } else { (a - b).abs() };
    let (a, b) = (from.value.scale, to.value.scale);
    let miss_pixels = miss(a.x, b.x).max(miss(a.y, b.y)) * radius;
    if from.ease.is_none() && miss_pixels > ON_FRAME_PIXELS && to.time.step - from.time.step > SHORTEST_STEPS {
        add_keys_between(from, &middle, radius, keys);
        keys.push(middle.clone());
        add_keys_between(&middle, to, radius, keys);
    }
}

fn placings(
    bodies: &[&Body],
    track: &Track,
    last_step: usize,
    may_ease: impl Fn(&Placing, &Placing) -> bool,
) -> Vec<Vec<Key<Placing>>> {
    let corners = || bodies.iter().flat_map(|body| body.outline.iter().map(|corner| corner + body.pivot));
    let samples = samples(track, last_step, |a, b| a.joins(b, corners()));
    let placings_of = |body: &&Body| -> Vec<Placing> {
        let follow = |last: &mut Placing, (_, piece): &(Time, &Piece)| {
            *last = last.followed_by(&body.stage_from_body(piece), body.pivot);
            Some(*last)
        };
        samples.iter().scan(Placing::IDENTITY, follow).collect()
    };
    let (placings, steps) = (bodies.iter().map(placings_of).collect::<Vec<_>>(), steps_of(&samples));
    let (Some(first), Some(radius)) = (placings.first(), bodies.first().map(|body| body.radius())) else {
        return Vec::new();
    };
    let miss = |from: usize, to: usize, progress, at: usize| {
        let miss =
            |(body, all): (&&Body, &Vec<Placing>)| all[from].lerp(&all[to], progress).distance(&all[at], &body.outline);
        let is_on_frame = steps[at] % f64::from(STEPS_PER_FRAME) == 0.0;
        bodies.iter().zip(&placings).map(miss).fold(0.0, f64::max)
            / if is_on_frame { ON_FRAME_PIXELS } else { TOLERANCE_PIXELS }
    };
    let progress = |from: usize, to: usize, at: usize| match may_ease(&first[from], &first[to]) {
        true => progress_along([first[from], first[to]], first[at], radius),
        false => f64::NAN,
    };
    let kept = ease::merge(&steps, &thin(&steps, miss), progress, miss);
    let keys_of = |all: &Vec<Placing>| {
        kept.iter().map(|&(index, ease)| Key { time: samples[index].0, value: all[index], ease }).collect()
    };
    placings.iter().map(keys_of).collect()
}

/// How far a placing is along a tween, with each number weighed by how far it moves a corner.
fn progress_along([from, to]: [Placing; 2], at: Placing, radius: f64) -> f64 {
    let pixels = |placing: Placing| {
        let angles = DVec2::new(placing.rotation - from.rotation, placing.slant - from.slant).map(f64::to_radians);
        [placing.position - from.position, angles * radius, (placing.scale - from.scale) * radius]
    };
    let along = |placing| pixels(placing).iter().zip(pixels(to)).map(|(own, whole)| own.dot(whole)).sum::<f64>();
    along(at) / along(to)
}

/// Every key lists the same functions, so that each number tweens by itself. Those that do nothing are left out.
/// `matrix()` is shorter, but Firefox tweens it the long way round when its angle passes 180°.
fn written(keys: &[Key<Placing>], functions: impl Fn(&Placing) -> [String; 4]) -> Vec<Key> {
    const IDLE: [&str; 3] = ["rotate(0deg)", "skewX(0deg)", "scale(1)"];
    let lists: Vec<_> = keys.iter().map(|key| functions(&key.value)).collect();
    let used: Vec<_> = (0..4).filter(|index| lists.iter().any(|list| !IDLE.contains(&&*list[*index]))).collect();
    let key = |(key, list): (&Key<Placing>, &[String; 4])| Key {
        time: key.time,
        value: used.iter().map(|index| list[*index].as_str()).collect(),
        ease: key.ease,
    };
    keys.iter().zip(&lists).map(key).collect()
}

fn decimals_for(pixels_per_unit: f64) -> i32 {
    (pixels_per_unit / 2.0 / ROUNDING_PIXELS).log10().ceil().clamp(0.0, 8.0) as i32
}

impl Decimals {
    fn new(body: &Body, keys: &[Key<Placing>]) -> Self {
        let largest_scale = keys.iter().map(|key| key.value.scale.abs().max_element()).fold(0.0, f64::max);
        let angle = decimals_for((body.radius() * largest_scale).to_radians());
        Self { position: decimals_for(1.0), angle, scale: decimals_for(body.radius()) }
    }

    fn of_slant(self, degrees: f64) -> i32 {
        self.angle + if degrees.abs() > 60.0 { 2 } else { 0 }
    }

    /// As it will be written, but never with a scale of 0, which nothing undoes.
    fn rounded(self, placing: &Placing, pivot: DVec2) -> Placing {
        let least = 0.1f64.powi(self.scale);
        Placing {
            position: (placing.position - pivot).map(|at| round_to(at, self.position)) + pivot,
            rotation: round_to(placing.rotation, self.angle),
            slant: round_to(placing.slant, self.of_slant(placing.slant)),
            scale: placing.scale.map(|scale| round_to(scale.abs().max(least), self.scale).copysign(scale)),
        }
    }

    fn functions(self, placing: &Placing, pivot: DVec2) -> [String; 4] {
        self.spell(placing, pivot, |scale| number(scale, self.scale))
    }

    fn inverse_functions(self, placing: &Placing, pivot: DVec2) -> [String; 4] {
        let Placing { position, rotation, slant, scale } = *placing;
        let inverse = Placing { position: 2.0 * pivot - position, rotation: -rotation, slant: -slant, scale };
        let reciprocal = |scale: f64| {
            let value = scale.abs().max(0.1f64.powi(self.scale)).recip().copysign(scale);
            number(value, UNDONE_SCALE_DIGITS - value.abs().log10().ceil() as i32)
        };
        // The keys that were put between others have unrounded numbers.
        let finer = Self { position: self.position + 1, angle: self.angle + 1, ..self };
        let mut functions = finer.spell(&inverse, pivot, reciprocal);
        functions.reverse();
        functions
    }

    fn spell(self, placing: &Placing, pivot: DVec2, spell_scale: impl Fn(f64) -> String) -> [String; 4] {
        let [x, y] = (placing.position - pivot).to_array().map(|at| number(at, self.position));
        let [scale_x, scale_y] = placing.scale.to_array().map(spell_scale);
        [
            format!("translate({x}px,{y}px)"),
            format!("rotate({}deg)", number(placing.rotation, self.angle)),
            format!("skewX({}deg)", number(placing.slant, self.of_slant(placing.slant))),
            if scale_x == scale_y { format!("scale({scale_x})") } else { format!("scale({scale_x},{scale_y})") },
        ]
    }
}
