//! Finds the eased keys that replace runs of straight ones.

use std::fmt;

use glam::{DMat2, DVec2};

use super::keyframes::number;
use crate::flat::round_to;

/// An ease costs about as much as two keys.
const FEWEST_LINES: usize = 3;
const MOST_LINES: usize = 64;
/// With fewer samples, a curve could meet them all and still stray between them.
const FEWEST_SAMPLES: usize = 6;
/// How many longer runs are tried after one that no curve fits.
const RETRIES: usize = 2;
const DECIMALS: i32 = 4;

/// The heights of a Bézier's two control points. They lie a third of the way from each end, so it is a cubic in time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ease(DVec2);

impl Ease {
    /// The nearest to some pairs of time and progress, by least squares.
    fn through(points: impl Iterator<Item = (f64, f64)>) -> Option<Self> {
        let (mut products, mut pulls) = (DMat2::ZERO, DVec2::ZERO);
        for (time, progress) in points {
            let weights = weights(time);
            products += DMat2::from_cols(weights * weights.x, weights * weights.y);
            pulls += weights * (progress - time.powi(3));
        }
        let heights = (products.inverse() * pulls).map(|height| round_to(height, DECIMALS));
        heights.is_finite().then_some(Self(heights))
    }

    fn progress(self, time: f64) -> f64 {
        weights(time).dot(self.0) + time.powi(3)
    }
}

impl fmt::Display for Ease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cubic-bezier(.3333,{},.6667,{})", number(self.0.x, DECIMALS), number(self.0.y, DECIMALS))
    }
}

fn weights(time: f64) -> DVec2 {
    DVec2::new(1.0 - time, time) * 3.0 * time * (1.0 - time)
}

/// Of the samples that straight lines have `kept`, those that are still needed, each with its ease.
///
/// `progress(from, to, at)` says how far a sample is along the way between two others, and is not finite where they
/// must not ease. `miss` is as for [`crate::flat::thin`].
pub(super) fn merge(
    steps: &[f64],
    kept: &[usize],
    progress: impl Fn(usize, usize, usize) -> f64,
    miss: impl Fn(usize, usize, f64, usize) -> f64,
) -> Vec<(usize, Option<Ease>)> {
    let fit = |from: usize, to: usize| {
        let has_no_gap = steps[from..=to].windows(2).all(|pair| pair[1] - pair[0] <= 1.0);
        let time = |at: usize| (steps[at] - steps[from]) / (steps[to] - steps[from]);
        let inner = Some(from + 1..to).filter(|inner| has_no_gap && inner.len() >= FEWEST_SAMPLES)?;
        let ease = Ease::through(inner.clone().map(|at| (time(at), progress(from, to, at))))?;
        inner.into_iter().all(|at| miss(from, to, ease.progress(time(at)), at) <= 1.0).then_some(ease)
    };
    let (mut merged, mut place) = (Vec::new(), 0);
    while let Some(&from) = kept.get(place) {
        let (mut longest, mut failures) = (None, 0);
        for (end, &to) in kept.iter().enumerate().skip(place + FEWEST_LINES).take(MOST_LINES) {
            match fit(from, to) {
                Some(ease) => (longest, failures) = (Some((end, ease)), 0),
                None if to - from <= FEWEST_SAMPLES => {}
                None if failures == RETRIES => break,
                None => failures += 1,
            }
        }
        merged.push((from, longest.map(|(_, ease)| ease)));
        place = longest.map_or(place + 1, |(end, _)| end);
    }
    merged
}
