//! The ways from one key to the next that the format has, as the runtime plays them.
//!
//! The runtime does not follow a curve: for a key of n frames it takes n + 1 samples, which miss the whole frames,
//! and joins them with straight lines. So a curve is chosen for the samples that it gives.

use std::f64::consts::PI;
use std::rc::Rc;

use glam::{DMat2, DVec2};
use moorea_engine::unstable::Ease;
use serde_json::Value;

use super::json::{number, rounded};

/// Samples are 16-bit ten-thousandths.
const LARGEST_SAMPLE: f64 = 3.2767;
const SAMPLE_DECIMALS: i32 = 4;
/// A Bézier has four numbers, so more samples than this tell nothing new.
const MOST_FITTED_SAMPLES: usize = 12;
const CORRECTION_SWEEPS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum Tween {
    Hold,
    /// The file's `tweenEasing`: 0 is linear, ±1 a parabola, 2 half a cosine.
    Easing(f64),
    /// The file's `curve`, and the samples that the runtime takes of it.
    Curve {
        points: Rc<[f64]>,
        samples: Ease,
    },
}

impl Tween {
    pub const LINEAR: Self = Self::Easing(0.0);

    pub fn progress(&self, time: f64) -> f64 {
        let mix = |shape: f64, amount: f64| time + (shape - time) * amount;
        match *self {
            Self::Hold => 0.0,
            Self::Easing(lift @ ..=1.0) => mix(time * (2.0 - time), lift),
            Self::Easing(above) => mix((1.0 - (time * PI).cos()) / 2.0, above - 1.0),
            Self::Curve { ref samples, .. } => samples.progress(time),
        }
    }

    pub fn write(&self, key: &mut Value) {
        match self {
            Self::Hold => {}
            Self::Easing(easing) => key["tweenEasing"] = number(*easing),
            Self::Curve { points, .. } => key["curve"] = points.iter().copied().map(number).collect(),
        }
    }

    /// The parabola and the cosine that come closest to `progress`.
    pub fn easings(progress: impl Fn(f64) -> f64) -> [Self; 2] {
        let lift = (progress(0.5) - 0.5) * 4.0;
        let cosine = (progress(0.25) - 0.25) / (Self::Easing(2.0).progress(0.25) - 0.25);
        [lift.clamp(-1.0, 1.0), 1.0 + cosine.clamp(0.01, 1.0)].map(|easing| Self::Easing(rounded(easing, 2)))
    }

    /// The single Bézier whose samples come closest to these.
    pub fn bezier(samples: &[f64]) -> Option<Self> {
        let timed = sample_times(samples.len()).zip(samples.iter().copied());
        let timed: Vec<_> = timed.step_by(samples.len().div_ceil(MOST_FITTED_SAMPLES)).collect();
        let (xs, ys) = closest_bezier(&timed);
        let (xs, ys) = (xs.map(|x| rounded(x, 4)), ys.map(|y| rounded(y, 4)));
        let samples =
            sample_times(samples.len()).map(|time| weights(parameter(xs, time))).map(|(own, end)| own.dot(ys) + end);
        Some(Self::Curve { points: [xs.x, ys.x, xs.y, ys.y].into(), samples: table(samples)? })
    }

    /// A curve of straight segments with an anchor on each sample.
    pub fn through(samples: &[f64]) -> Option<Self> {
        // The runtime bends the first and last segments, so the anchors are rounded outward to leave them no sample.
        let outward = |time: f64| rounded(time + if time < 0.5 { -1e-6 } else { 1e-6 }, 6);
        let anchors =
            sample_times(samples.len()).zip(samples).map(|(time, y)| [outward(time), rounded(*y, SAMPLE_DECIMALS)]);
        let points = [[0.0; 2]].into_iter().chain(anchors.flat_map(|anchor| [anchor; 3])).chain([[1.0; 2]]);
        Some(Self::Curve { points: points.flatten().collect(), samples: table(samples.iter().copied())? })
    }
}

/// The samples for a key of `frames`: near `progress`, and such that the lines between them meet it on whole frames.
pub fn samples(frames: u32, progress: impl Fn(f64) -> f64) -> Vec<f64> {
    let mut samples: Vec<f64> = sample_times(frames as usize + 1).map(&progress).collect();
    let whole = (1..frames).map(|frame| f64::from(frame) / f64::from(frames));
    let goals: Vec<_> = whole.map(|time| (time * f64::from(frames + 2) - 1.0, progress(time))).collect();
    for _ in 0..CORRECTION_SWEEPS {
        for &(place, goal) in &goals {
            if let Some([before, after, ..]) = samples.get_mut(place as usize..) {
                let shares = DVec2::new(1.0 - place.fract(), place.fract());
                let push = shares * (goal - shares.dot(DVec2::new(*before, *after))) / shares.length_squared();
                (*before, *after) = (*before + push.x, *after + push.y);
            }
        }
    }
    samples
}

fn sample_times(count: usize) -> impl Iterator<Item = f64> {
    (1..=count).map(move |index| index as f64 / (count + 1) as f64)
}

fn table(inner: impl Iterator<Item = f64>) -> Option<Ease> {
    let samples: Vec<f64> = [0.0].into_iter().chain(inner.map(|y| rounded(y, SAMPLE_DECIMALS))).chain([1.0]).collect();
    samples.iter().all(|sample| sample.abs() <= LARGEST_SAMPLE).then(|| Ease::Table(samples.into()))
}

/// How much the two control points, and the end, count at a point of the curve.
fn weights(along: f64) -> (DVec2, f64) {
    (3.0 * along * (1.0 - along) * DVec2::new(1.0 - along, along), along * along * along)
}

/// Where along the curve its x is `time`, halving as often as the runtime does.
fn parameter(xs: DVec2, time: f64) -> f64 {
    let (mut low, mut high, mut middle) = (0.0, 1.0, 0.5);
    for _ in 0..14 {
        middle = (low + high) / 2.0;
        let (own, end) = weights(middle);
        if own.dot(xs) + end < time { low = middle } else { high = middle }
    }
    middle
}

/// The x and the y of both control points. Given the x, the best y are a least-squares fit, so only x is searched.
fn closest_bezier(timed: &[(f64, f64)]) -> (DVec2, DVec2) {
    let attempt = |xs: DVec2| {
        let rows: Vec<_> = timed.iter().map(|(time, y)| (weights(parameter(xs, *time)), *y)).collect();
        let normal: DMat2 = rows.iter().map(|((own, _), _)| DMat2::from_cols(own * own.x, own * own.y)).sum();
        let ys = normal.inverse() * rows.iter().map(|((own, end), y)| own * (y - end)).sum::<DVec2>();
        (rows.iter().map(|((own, end), y)| (own.dot(ys) + end - y).powi(2)).sum::<f64>(), xs, ys)
    };
    let mut best = attempt(DVec2::splat(0.5));
    for step in [0.25, 0.125, 0.05, 0.025, 0.01, 0.005, 0.0025, 0.001, 0.0005] {
        let centre = best.1;
        for nudge in (0..25).map(|index| DVec2::new(f64::from(index % 5 - 2), f64::from(index / 5 - 2)) * step) {
            let tried = attempt((centre + nudge).clamp(DVec2::ZERO, DVec2::ONE));
            if tried.0 < best.0 {
                best = tried;
            }
        }
    }
    (best.1, best.2)
}
