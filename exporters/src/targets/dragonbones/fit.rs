//! Turns a value that changes over time into keys on whole frames.
//!
//! The designer's keys stay, each with the simplest tween that follows the value. Where none does, that stretch
//! is baked into straight tweens.

use std::collections::{BTreeSet, HashMap};

use moorea_engine::unstable::Track;

use super::curve::{self, Tween};
use super::json::rounded;

/// How far one timeline may be off on a whole frame. Errors add up along a chain of bones.
pub const TOLERANCE_PIXELS: f64 = 0.02;
/// How far it may be off between frames, and still count as following the value there.
const BETWEEN_TOLERANCE_PIXELS: f64 = 0.05;
/// How often in a frame a value is looked at.
pub const TICKS_PER_FRAME: u32 = 4;
/// A curve costs a sample a frame, so longer stretches are baked.
const LONGEST_CURVE_FRAMES: u32 = 400;

/// A few numbers that share one timeline.
pub struct Series<'a> {
    pub value_at: &'a dyn Fn(f64) -> Vec<f64>,
    /// How far a change of 1 in any of them can move a point.
    pub pixels_per_unit: f64,
    /// The frames of the designer's keys. `None` for a value that is simulated or recorded.
    pub key_frames: Option<Vec<f64>>,
}

#[derive(Clone, Debug)]
pub struct Key {
    pub frame: u32,
    pub value: Vec<f64>,
    pub tween: Tween,
}

#[derive(Clone, Debug, Default)]
pub struct Timeline {
    /// The first is on frame 0. There are none if the value stays at rest.
    pub keys: Vec<Key>,
    /// Whether keys had to be added to the designer's.
    pub is_baked: bool,
    /// Whether it follows the value on whole frames only.
    pub is_rough: bool,
}

/// Remembers the Béziers that it has found, since the same few eases come up again and again.
#[derive(Default)]
pub struct Fitter(HashMap<Vec<i32>, Option<Tween>>);

/// The values from one whole frame to another, at every tick.
#[derive(Clone, Copy)]
struct Stretch<'a> {
    start: u32,
    values: &'a [Vec<f64>],
    pixels_per_unit: f64,
}

/// How far a tween is from a stretch, in pixels.
#[derive(Clone, Copy, Default)]
struct Miss {
    on_frames: f64,
    worst_frame: u32,
    between: f64,
}

pub fn tick_frames(start: u32, end: u32) -> impl Iterator<Item = f64> {
    (start * TICKS_PER_FRAME..=end * TICKS_PER_FRAME).map(|tick| f64::from(tick) / f64::from(TICKS_PER_FRAME))
}

pub fn is_whole(frame: f64) -> bool {
    (frame - frame.round()).abs() <= Track::SAME_FRAME
}

/// The first whole frame on which something that happens at `frame` shows.
pub fn next_whole(frame: f64) -> u32 {
    (frame - Track::SAME_FRAME).ceil().max(0.0) as u32
}

pub fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

impl Fitter {
    /// `rest` is the value that the runtime uses where there is no timeline.
    pub fn fit(&mut self, series: &Series, length: u32, rest: &[f64]) -> Timeline {
        let inside = series.key_frames.iter().flatten().filter(|frame| (0.0..f64::from(length)).contains(*frame));
        let around = inside.clone().flat_map(|frame| [(frame + Track::SAME_FRAME) as u32, next_whole(*frame)]);
        let cuts = Vec::from_iter(around.chain([0, length]).collect::<BTreeSet<u32>>());
        let mut timeline = Timeline { is_baked: !inside.copied().all(is_whole), ..Timeline::default() };
        for (&start, &end) in cuts.iter().zip(cuts.iter().skip(1)) {
            let values: Vec<_> = tick_frames(start, end).map(series.value_at).collect();
            let stretch = Stretch { start, values: &values, pixels_per_unit: series.pixels_per_unit };
            match self.tween(series, stretch) {
                Some((tween, miss)) => timeline.push(start, values[0].clone(), tween, miss),
                None => {
                    timeline.is_baked |= series.key_frames.is_some();
                    timeline.bake(stretch);
                }
            }
        }
        timeline.push(length, (series.value_at)(length.into()), Tween::Hold, Miss::default());
        if let [only] = &timeline.keys[..]
            && distance(&only.value, rest) < 1e-6
        {
            timeline.keys.clear();
        }
        timeline
    }

    /// A tween that follows a stretch on every whole frame. A longer one must be twice as good between frames.
    fn tween(&mut self, series: &Series, stretch: Stretch) -> Option<(Tween, Miss)> {
        let mut best: Option<(Tween, Miss)> = None;
        let mut is_settled_by = |tween: Option<Tween>| {
            let tried = tween.map(|tween| (stretch.miss(&tween), tween));
            if let Some((miss, tween)) = tried.filter(|(miss, _)| miss.on_frames <= TOLERANCE_PIXELS)
                && best.as_ref().is_none_or(|(_, best)| miss.between < best.between / 2.0 || !miss.is_rough())
            {
                best = Some((tween, miss));
            }
            best.as_ref().is_some_and(|(_, miss)| !miss.is_rough())
        };
        let (frames, (from, to)) = (stretch.frames(), stretch.ends());
        let is_still = distance(from, to) < 1e-9;
        let plain = if is_still { vec![Tween::Hold] } else { vec![Tween::LINEAR, Tween::Hold] };
        if plain.into_iter().any(|tween| is_settled_by(Some(tween))) || is_still || series.key_frames.is_none() {
            return best;
        }
        let progress = |time: f64| {
            let value = (series.value_at)(f64::from(stretch.start) + time * f64::from(frames));
            let along =
                |value: &[f64]| value.iter().zip(from).zip(to).map(|((at, a), b)| (at - a) * (b - a)).sum::<f64>();
            along(&value) / along(to)
        };
        if Tween::easings(progress).into_iter().any(|tween| is_settled_by(Some(tween))) || frames > LONGEST_CURVE_FRAMES
        {
            return best;
        }
        let samples = curve::samples(frames, progress);
        let bezier = self.0.entry(samples.iter().map(|sample| (sample * 1e5).round() as i32).collect());
        if !is_settled_by(bezier.or_insert_with(|| Tween::bezier(&samples)).clone()) {
            is_settled_by(Tween::through(&samples));
        }
        best
    }
}

impl Miss {
    fn is_rough(self) -> bool {
        self.between > BETWEEN_TOLERANCE_PIXELS
    }
}

impl Stretch<'_> {
    fn frames(&self) -> u32 {
        (self.values.len() as u32 - 1) / TICKS_PER_FRAME
    }

    fn ends(&self) -> (&[f64], &[f64]) {
        (&self.values[0], &self.values[self.values.len() - 1])
    }

    fn split(self, frame: u32) -> [Self; 2] {
        let tick = (frame * TICKS_PER_FRAME) as usize;
        [
            Self { values: &self.values[..=tick], ..self },
            Self { start: self.start + frame, values: &self.values[tick..], ..self },
        ]
    }

    fn miss(&self, tween: &Tween) -> Miss {
        let ((from, to), ticks) = (self.ends(), self.frames() * TICKS_PER_FRAME);
        let mut miss = Miss::default();
        for (tick, value) in (0..ticks).zip(self.values).skip(1) {
            let progress = tween.progress(f64::from(tick) / f64::from(ticks));
            let errors = value.iter().zip(from).zip(to).map(|((at, a), b)| (a + (b - a) * progress - at).abs());
            let pixels = errors.fold(0.0, f64::max) * self.pixels_per_unit;
            if tick % TICKS_PER_FRAME != 0 {
                miss.between = miss.between.max(pixels);
            } else if pixels > miss.on_frames {
                (miss.on_frames, miss.worst_frame) = (pixels, tick / TICKS_PER_FRAME);
            }
        }
        miss
    }
}

impl Timeline {
    fn push(&mut self, frame: u32, value: Vec<f64>, tween: Tween, miss: Miss) {
        self.is_rough |= miss.is_rough();
        let holds_it = |last: &Key| last.tween == Tween::Hold && distance(&last.value, &value) < 1e-9;
        if tween != Tween::Hold || !self.keys.last().is_some_and(holds_it) {
            self.keys.push(Key { frame, value, tween });
        }
    }

    /// Splits a stretch at its worst frame until straight tweens follow it.
    fn bake(&mut self, whole: Stretch) {
        let decimals = (whole.pixels_per_unit / TOLERANCE_PIXELS * 2.0).log10().ceil().clamp(0.0, 6.0) as i32;
        let mut waiting = vec![whole];
        while let Some(stretch) = waiting.pop() {
            let (straight, held) = (stretch.miss(&Tween::LINEAR), stretch.miss(&Tween::Hold));
            if straight.on_frames > TOLERANCE_PIXELS {
                waiting.extend(stretch.split(straight.worst_frame).into_iter().rev());
                continue;
            }
            let is_jump = held.on_frames <= TOLERANCE_PIXELS && held.between <= straight.between / 2.0;
            let (tween, miss) = if is_jump { (Tween::Hold, held) } else { (Tween::LINEAR, straight) };
            let value = stretch.ends().0.iter().map(|number| rounded(*number, decimals)).collect();
            self.push(stretch.start, value, tween, miss);
        }
    }
}
