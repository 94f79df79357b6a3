//! Tracks as they travel: curved segments in a compact text. `runtime/tracks.js` unpacks the same keys as this does.
//!
//! The text is a list of whole numbers. For each track: how far its first value is past that of the track before, its
//! count of values, its steps per unit and its stride as powers of two, its count of segments, each one's timing, and
//! how many strides each value starts from its setup. Then for each segment: its shape if that is new, each value's
//! change in strides, and its table or each value's bends.

use std::f64::consts::{FRAC_PI_2, PI};

use serde::Serializer;

use super::digits::{digits, folded};
use super::movie::{TICKS_PER_FRAME, Track};

/// Springs have keys on quarters of a frame.
pub(super) const QUARTER_TICKS: u32 = TICKS_PER_FRAME / 4;
/// How far a straight line between unpacked keys may be from the curve.
const CHORD_STEPS: f64 = 0.5;
/// Shorter spans are not halved, since keys one tick apart are a jump.
const LEAST_HALVED_TICKS: u32 = 4;

/// A curved segment is cut into this many parts at least, or twice as many with a table or bends.
const LEAST_PARTS: usize = 4;
/// The whole way, in the samples of a table.
pub(super) const TABLE_UNIT: f64 = 1e4;

/// The way from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Straight,
    /// It jumps in the last tick.
    Hold,
    /// One of [`EASES`].
    Eased(usize),
    /// Straight lines through evenly spaced samples, one more than it has frames, as DragonBones plays a curve.
    Table,
    /// A straight line plus this many of [`bends_at`].
    Bent(usize),
}

/// The eases that animators use most, which need no numbers of their own.
pub(super) const EASES: [fn(f64) -> f64; 6] = [
    |t| t * t,
    |t| t * (2.0 - t),
    |t| t * t * (3.0 - 2.0 * t),
    |t| 1.0 - (t * FRAC_PI_2).cos(),
    |t| (t * FRAC_PI_2).sin(),
    |t| (1.0 - (t * PI).cos()) / 2.0,
];

/// Polynomials of rising degree that are 0 at both ends and within ±1: sin θ · sin kθ, where cos θ = 2t − 1.
pub(super) fn bends_at(t: f64) -> impl Iterator<Item = f64> {
    let twice_cosine = 4.0 * t - 2.0;
    let pairs = std::iter::successors(Some((0.0, 4.0 * t * (1.0 - t))), move |(before, now)| {
        Some((*now, twice_cosine * now - before))
    });
    pairs.map(|(_, now)| now)
}

impl Shape {
    fn code(self) -> usize {
        match self {
            Self::Straight => 0,
            Self::Hold => 1,
            Self::Eased(ease) => 2 + ease,
            Self::Table => 2 + EASES.len(),
            Self::Bent(order) => 2 + EASES.len() + order,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Segment {
    pub ticks: u32,
    pub shape: Shape,
    /// For each value, in steps.
    pub changes: Vec<i64>,
    /// For each value in turn, the size in steps of each of the shape's bends. For a table, its samples.
    pub bends: Vec<i64>,
}

impl Segment {
    /// How many steps value `i` has moved after the share `t` of the time.
    #[inline]
    pub fn moved(&self, i: usize, t: f64) -> f64 {
        let change = self.changes[i] as f64;
        match self.shape {
            Shape::Straight => change * t,
            Shape::Hold => change * t.floor(),
            Shape::Eased(ease) => change * EASES[ease](t),
            Shape::Table => {
                let place = t * (self.bends.len() + 1) as f64;
                let inner = |before: usize| self.bends.get(before).map_or(1.0, |sample| *sample as f64 / TABLE_UNIT);
                let [from, to] = [0, 1].map(|next| (place as usize + next).checked_sub(1).map_or(0.0, inner));
                change * (from + (to - from) * place.fract())
            }
            Shape::Bent(order) => {
                let sizes = &self.bends[i * order..][..order];
                change * t + sizes.iter().zip(bends_at(t)).map(|(size, bend)| *size as f64 * bend).sum::<f64>()
            }
        }
    }

    /// Adds the ticks at which straight lines follow it, halving a span into `least` parts and on while it bends.
    fn follow(&self, from: u32, to: u32, least: usize, ticks: &mut Vec<u32>) {
        let half = from.midpoint(to);
        let is_bent = |i| {
            let [before, middle, after] =
                [from, half, to].map(|tick| self.moved(i, f64::from(tick) / f64::from(self.ticks)));
            (before + (after - before) * f64::from(half - from) / f64::from(to - from) - middle).abs() > CHORD_STEPS
        };
        if to - from < LEAST_HALVED_TICKS || (least < 2 && !(0..self.changes.len()).any(is_bent)) {
            return ticks.push(to);
        }
        self.follow(from, half, least / 2, ticks);
        self.follow(half, to, least / 2, ticks);
    }
}

/// The motion of some neighbouring values.
#[derive(Clone, Debug)]
pub(super) struct Curve {
    /// Where they are among the movie's values.
    pub start: usize,
    /// A unit has 2 to this power of steps.
    pub precision: u32,
    /// In steps.
    pub setup: Vec<i64>,
    pub first: Vec<i64>,
    pub segments: Vec<Segment>,
}

impl Curve {
    /// The keys that the runtime makes of it.
    pub fn unpack(self) -> Track {
        let (mut ticks, mut steps) = (vec![0], Vec::from_iter(self.first.iter().map(|step| *step as f64)));
        let (mut begin, mut passed) = (0, Vec::new());
        for segment in &self.segments {
            match segment.shape {
                Shape::Hold if segment.ticks > 1 => passed.extend([segment.ticks - 1, segment.ticks]),
                Shape::Hold | Shape::Straight => passed.push(segment.ticks),
                Shape::Eased(_) => segment.follow(0, segment.ticks, LEAST_PARTS, &mut passed),
                Shape::Table | Shape::Bent(_) => segment.follow(0, segment.ticks, 2 * LEAST_PARTS, &mut passed),
            }
            let first = steps.len() - self.first.len();
            for tick in passed.drain(..) {
                ticks.push(begin + tick);
                for i in 0..self.first.len() {
                    steps.push(steps[first + i] + segment.moved(i, f64::from(tick) / f64::from(segment.ticks)));
                }
            }
            begin += segment.ticks;
        }
        ticks.shrink_to_fit();
        steps.shrink_to_fit();
        let (start, count, steps_per_unit) = (self.start, self.first.len(), f64::from(self.precision).exp2());
        Track { start, count, steps_per_unit, ticks, steps, packed: self.pack() }
    }

    /// All of its text but where it starts, so that equal motions have equal text for gzip to share.
    fn pack(&self) -> String {
        let offsets = || self.first.iter().zip(&self.setup).map(|(first, setup)| first - setup);
        let changes = self.segments.iter().flat_map(|segment| &segment.changes).copied();
        // Keys that were typed in are often round numbers, whose last bits are all 0.
        let stride = offsets().chain(changes).filter(|change| *change != 0).map(i64::trailing_zeros).min().unwrap_or(0);
        let before = std::iter::once(Shape::Straight).chain(self.segments.iter().map(|segment| segment.shape));
        let segments = || self.segments.iter().zip(before.clone()).map(|(it, before)| (it, it.shape != before));

        let header = [self.first.len() as u64, self.precision.into(), stride.into(), self.segments.len() as u64];
        let mut numbers = header.to_vec();
        numbers.extend(segments().map(|(segment, has_new_shape)| timing(segment.ticks) + u64::from(has_new_shape)));
        numbers.extend(offsets().map(|offset| folded(offset >> stride)));
        for (segment, has_new_shape) in segments() {
            numbers.extend(has_new_shape.then(|| segment.shape.code() as u64));
            numbers.extend(segment.changes.iter().map(|change| folded(change >> stride)));
            numbers.extend(segment.bends.iter().copied().map(folded));
        }
        numbers.into_iter().map(digits).collect()
    }
}

/// Whole frames, quarters or ticks, told apart by the low bits. The last bit is left to say that a shape follows.
fn timing(ticks: u32) -> u64 {
    u64::from(match ticks {
        _ if ticks.is_multiple_of(TICKS_PER_FRAME) => ticks / TICKS_PER_FRAME * 4,
        _ if ticks.is_multiple_of(QUARTER_TICKS) => ticks / QUARTER_TICKS * 8 + 2,
        _ => ticks * 8 + 6,
    })
}

/// Writes tracks, in the order of their values, as one text.
pub(super) fn serialize_tracks<S: Serializer>(tracks: &[Track], serializer: S) -> Result<S::Ok, S::Error> {
    let before = std::iter::once(0).chain(tracks.iter().map(|track| track.start));
    let texts = tracks.iter().zip(before).map(|(track, before)| digits((track.start - before) as u64) + &track.packed);
    serializer.serialize_str(&texts.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unpacked(ticks: u32, shape: Shape, bends: Vec<i64>) -> (Segment, Track) {
        let segment = Segment { ticks, shape, changes: vec![800], bends };
        let curve = Curve { start: 0, precision: 0, setup: vec![0], first: vec![0], segments: vec![segment.clone()] };
        (segment, curve.unpack())
    }

    #[test]
    fn a_hold_jumps_in_its_last_tick() {
        let (_, track) = unpacked(480, Shape::Hold, Vec::new());
        assert_eq!((track.ticks, track.steps), (vec![0, 479, 480], vec![0.0, 0.0, 800.0]));
        // One value, no precision, a stride of 32, one segment of two frames with a shape, no offset, a hold, 25 strides.
        assert_eq!(track.packed, [1, 0, 5, 1, 9, 0, 1, 50].map(digits).concat());
    }

    #[test]
    fn unpacked_keys_follow_every_shape_at_every_tick() {
        let eased = (0..EASES.len()).map(|ease| (Shape::Eased(ease), Vec::new()));
        for (shape, bends) in eased.chain([(Shape::Bent(3), vec![90, -40, 25])]) {
            let ((segment, track), mut value) = (unpacked(2400, shape, bends), [0.0]);
            for tick in (0..=2400).map(f64::from) {
                track.apply(tick, &mut value);
                let miss = (value[0] - segment.moved(0, tick / 2400.0)).abs();
                assert!(miss <= 2.0 * CHORD_STEPS, "{shape:?} is {miss} steps off at {tick}");
            }
        }
    }
}
