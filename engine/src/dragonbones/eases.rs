//! DragonBones' ways of moving from one key to the next, as eases.

use glam::DVec2;

use crate::doc::{Curve, Direction, Ease};

/// Longer keys get no more samples than this: the table is by then as good as the curve.
const MAX_SAMPLED_FRAMES: u32 = 400;
/// Enough for a table to pass for a sine between whole frames.
const MIN_SINE_STEPS: u32 = 240;

/// From the `tweenEasing` of a key that lasts `frames`. The runtime keeps hundredths of it.
pub fn from_easing(easing: f64, frames: u32) -> Ease {
    let hundredths = |amount: f64| (amount * 100.0).round() / 100.0;
    // With evenly spaced x controls a Bézier is a plain polynomial, so this is exact.
    let quadratic = |lift: f64| Ease::Bezier([1.0 / 3.0, (1.0 + lift) / 3.0, 2.0 / 3.0, (2.0 + lift) / 3.0]);
    match hundredths(easing) {
        -2.0 => Ease::Hold,
        -1.0 => Ease::Named(Curve::Quad, Direction::In),
        0.0 => Ease::Linear,
        1.0 => Ease::Named(Curve::Quad, Direction::Out),
        lift @ ..1.0 => quadratic(lift),
        above => sine(hundredths(above - 1.0), frames),
    }
}

/// Mixes `amount` of half a cosine into a straight line, with a sample on every whole frame.
pub fn sine(amount: f64, frames: u32) -> Ease {
    let full = Ease::Named(Curve::Sine, Direction::InOut);
    if amount == 1.0 {
        return full;
    }
    let steps = MIN_SINE_STEPS.next_multiple_of(frames.clamp(1, MAX_SAMPLED_FRAMES));
    let sample = |time: f64| ((time + (full.progress(time) - time) * amount) * 1e6).round() / 1e6;
    table((1..steps).map(|step| sample(f64::from(step) / f64::from(steps))))
}

/// The table that the runtime plays for a `curve` on a key that lasts `frames`.
pub fn from_curve(points: &[DVec2], frames: u32) -> Ease {
    let steps = frames.min(MAX_SAMPLED_FRAMES) + 2;
    table((1..steps).map(|step| {
        let time = f64::from(step) / f64::from(steps);
        segment_at(points, time).map_or(time, |segment| (solve(segment, time) * 1e4).round() / 1e4)
    }))
}

/// From the samples between the two ends.
pub fn table(inner: impl IntoIterator<Item = f64>) -> Ease {
    Ease::Table([0.0].into_iter().chain(inner).chain([1.0]).collect())
}

/// The four points of the segment that spans `time`.
fn segment_at(points: &[DVec2], time: f64) -> Option<[DVec2; 4]> {
    let lists_its_ends = points.len() % 3 == 1;
    let first_anchor = if lists_its_ends { 3 } else { 2 };
    let passed = points.iter().skip(first_anchor).step_by(3).take_while(|anchor| anchor.x < time).count();
    let start = 3 * passed;
    let from = |start: usize| points.get(start..)?.first_chunk::<4>().copied();
    if lists_its_ends {
        return from(start);
    }
    // The runtime stretches the outer segments over the whole unit square, unlike the drawn curve.
    let outer = || Some([DVec2::ZERO, *points.get(start)?, *points.get(start + 1)?, DVec2::ONE]);
    start.checked_sub(1).and_then(from).or_else(outer)
}

/// The segment's y where its x is `time`, halving as often as the runtime does.
fn solve([start, first, second, end]: [DVec2; 4], time: f64) -> f64 {
    let (mut low, mut high, mut point) = (0.0, 1.0, start);
    for _ in 0..14 {
        let (t, rest) = ((low + high) / 2.0, 1.0 - (low + high) / 2.0);
        point = rest * rest * (rest * start + 3.0 * t * first) + t * t * (3.0 * rest * second + t * end);
        if point.x < time { low = t } else { high = t }
    }
    point.y
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec2;

    #[test]
    fn a_curve_is_sampled_beease_whole_frames() {
        let square = [dvec2(1.0 / 3.0, 0.0), dvec2(2.0 / 3.0, 1.0 / 3.0)];
        let ease = from_curve(&square, 3);
        assert!(matches!(&ease, Ease::Table(samples) if samples.len() == 6));
        assert!((ease.progress(0.4) - 0.16).abs() < 2e-4);
        assert!((ease.progress(0.5) - 0.26).abs() < 2e-4, "a straight line from 0.16 to 0.36");
    }

    #[test]
    fn easing_numbers_mix_their_shape_with_a_straight_line() {
        for (easing, expected) in [(-0.5, 0.15625), (0.5, 0.34375), (1.5, 0.198_223), (2.0, 0.146_447)] {
            assert!((from_easing(easing, 4).progress(0.25) - expected).abs() < 1e-6, "{easing}");
        }
    }

    #[test]
    fn a_curve_may_list_its_ends() {
        let controls = [dvec2(0.2, 0.9), dvec2(0.4, 1.0)];
        let whole = [DVec2::ZERO, controls[0], controls[1], DVec2::ONE];
        assert_eq!(from_curve(&whole, 5), from_curve(&controls, 5));
    }
}
