//! Turns a value on every frame into a few keys with eases.

use glam::{DMat2, DVec2};
use moorea_engine::unstable::{Ease, Key, Track, Value};

/// With its handles at thirds of the time, an ease is a cubic in time, and so holds a thrown arc exactly.
const THIRDS: [f64; 2] = [1.0 / 3.0, 2.0 / 3.0];
/// Handles stay near their keys' values, which puts a key at the top of each arc, where an animator would.
const MOST_OVERSHOOT: f64 = 0.1;

/// Keys that come within `allowance` of each sample, at the frame that is its index.
pub fn fit(samples: &[f64], allowance: f64) -> Track {
    let (mut keys, mut start) = (Vec::new(), 0);
    while let Some(&value) = samples.get(start) {
        let rest = &samples[start..];
        let is_over = rest.iter().all(|sample| (sample - value).abs() <= allowance);
        let (frames, ease) = if is_over { (rest.len(), Ease::Linear) } else { longest_span(rest, allowance) };
        keys.push(Key::new(start as f64, Value::Number(value), ease));
        start += frames;
    }
    keys.into_iter().collect()
}

/// How many frames one ease can cover from the first of two or more samples, and that ease.
fn longest_span(samples: &[f64], allowance: f64) -> (usize, Ease) {
    let (mut best, mut too_long) = ((1, Ease::Linear), samples.len());
    while best.0 + 1 < too_long {
        let frames = (2 * best.0).min(best.0.midpoint(too_long));
        match ease_through(&samples[..=frames], allowance) {
            Some(ease) => best = (frames, ease),
            None => too_long = frames,
        }
    }
    best
}

fn ease_through(samples: &[f64], allowance: f64) -> Option<Ease> {
    let (from, change) = (samples.first()?, samples.last()? - samples.first()?);
    let timed =
        || samples.iter().enumerate().map(|(frame, sample)| (frame as f64 / (samples.len() - 1) as f64, sample));
    let fits = |ease: &Ease| timed().all(|(t, sample)| (from + change * ease.progress(t) - sample).abs() <= allowance);
    if fits(&Ease::Linear) {
        return Some(Ease::Linear);
    }
    // Least squares for the two handles, as offsets from a straight line. The small diagonal settles a span that
    // has one sample inside it.
    let (mut products, mut sums) = (DMat2::from_diagonal(DVec2::splat(1e-9)), DVec2::ZERO);
    for (t, sample) in timed() {
        let pulls = 3.0 * t * (1.0 - t) * DVec2::new(1.0 - t, t);
        products += DMat2::from_cols(pulls * pulls.x, pulls * pulls.y);
        sums += pulls * ((sample - from) / change - t);
    }
    let handles = Some(DVec2::from(THIRDS) + products.inverse() * sums).filter(|handles| handles.is_finite())?;
    let [first, second] =
        handles.to_array().map(|y| (y.clamp(-MOST_OVERSHOOT, 1.0 + MOST_OVERSHOOT) * 1e4).round() / 1e4);
    Some(Ease::Bezier([THIRDS[0], first, THIRDS[1], second])).filter(fits)
}
