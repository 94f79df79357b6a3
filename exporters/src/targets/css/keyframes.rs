//! The keys of one property of one element, as few as keep it within the tolerance.

use indexmap::IndexMap;

use super::STEPS_PER_FRAME;
use super::elements::Sprite;
use crate::bake::TOLERANCE_PIXELS;
use crate::flat::{ALPHA_TOLERANCE, ON_FRAME_PIXELS, Piece, Placing, Step, round_to, thin};

/// What rounding one number may move a corner.
const ROUNDING_PIXELS: f64 = 0.025;

/// What a slot shows, with the step at which it does. The steps rise.
pub(super) type Track<'a> = [(usize, &'a Step)];
/// Times, rising, with a property's value.
pub(super) type Keys = Vec<(Time, String)>;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Time {
    step: usize,
    /// It is an instant before that step, where a value arrives and then jumps.
    is_arrival: bool,
}

impl Time {
    fn at(step: usize) -> Self {
        Self { step, is_arrival: false }
    }

    fn before(step: usize) -> Self {
        Self { step, is_arrival: true }
    }

    /// Rounded down, so that a seek to a whole frame never shows the one before.
    fn percent(self, last_step: usize) -> f64 {
        let decimals = (last_step as f64).log10().ceil() as i32 + 1;
        let steps = 10f64.powi(decimals);
        let percent = (self.step as f64 * 100.0 * steps / last_step as f64).floor() / steps;
        let instant_decimals = (decimals + 1).max(4);
        if self.is_arrival { round_to(percent - 0.1f64.powi(instant_decimals), instant_decimals) } else { percent }
    }
}

/// Each step's start, and its end where the next step does not carry on from there.
fn samples<'a>(track: &Track<'a>, last_step: usize, joins: impl Fn(&Piece, &Piece) -> bool) -> Vec<(Time, &'a Piece)> {
    let mut samples = Vec::new();
    for (index, (at, step)) in track.iter().enumerate() {
        samples.push((Time::at(*at), &step.from));
        let next = track.get(index + 1).filter(|(next_at, _)| *next_at == at + 1);
        if *at < last_step && !next.is_some_and(|(_, next)| joins(&step.to, &next.from)) {
            samples.push((Time::before(at + 1), &step.to));
        }
    }
    samples
}

fn steps_of<T>(samples: &[(Time, T)]) -> Vec<f64> {
    samples.iter().map(|(time, _)| time.step as f64).collect()
}

/// The keys of each sprite. The triangles of a mesh share their times, or their edges would part.
pub(super) fn transforms(sprites: &[Sprite], track: &Track, last_step: usize) -> Vec<Keys> {
    let corners = || sprites.iter().flat_map(|sprite| sprite.outline.iter().map(|corner| corner + sprite.pivot));
    let samples = samples(track, last_step, |a, b| a.joins(b, corners()));
    let placings_of = |sprite: &Sprite| -> Vec<Placing> {
        let follow = |last: &mut Placing, (_, piece): &(Time, &Piece)| {
            *last = last.followed_by(&sprite.stage_from_pixels(piece), sprite.pivot);
            Some(*last)
        };
        samples.iter().scan(Placing::IDENTITY, follow).collect()
    };
    let placings: Vec<_> = sprites.iter().map(placings_of).collect();
    let kept = thin(&steps_of(&samples), |from, to, progress, at| {
        let miss = |(sprite, all): (&Sprite, &Vec<Placing>)| {
            all[from].lerp(&all[to], progress).distance(&all[at], &sprite.outline)
        };
        let is_on_frame = samples[at].0.step.is_multiple_of(STEPS_PER_FRAME as usize);
        sprites.iter().zip(&placings).map(miss).fold(0.0, f64::max)
            / if is_on_frame { ON_FRAME_PIXELS } else { TOLERANCE_PIXELS }
    });
    let keys_of = |(sprite, all): (&Sprite, &Vec<Placing>)| {
        let values = transform_values(sprite, &kept.iter().map(|index| all[*index]).collect::<Vec<_>>());
        kept.iter().map(|index| samples[*index].0).zip(values).collect()
    };
    sprites.iter().zip(&placings).map(keys_of).collect()
}

/// Every key lists the same functions, so that each number tweens by itself. Those that do nothing are left out.
/// `matrix()` is shorter, but Firefox tweens it the long way round when its angle passes 180°.
fn transform_values(sprite: &Sprite, placings: &[Placing]) -> Vec<String> {
    let radius = sprite.outline.iter().map(|corner| corner.length()).fold(1.0, f64::max);
    let largest_scale = placings.iter().map(|placing| placing.scale.abs().max_element()).fold(0.0, f64::max);
    let decimals =
        |pixels_per_unit: f64| (pixels_per_unit / 2.0 / ROUNDING_PIXELS).log10().ceil().clamp(0.0, 8.0) as i32;
    let (of_scale, of_angle) = (decimals(radius), decimals((radius * largest_scale).to_radians()));
    let offset = |placing: &Placing| (placing.position - sprite.pivot).to_array().map(|at| number(at, decimals(1.0)));
    let functions = |placing: &Placing| {
        let [x, y] = offset(placing);
        let [scale_x, scale_y] = placing.scale.to_array().map(|scale| number(scale, of_scale));
        [
            format!("translate({x}px,{y}px)"),
            format!("rotate({}deg)", number(placing.rotation, of_angle)),
            format!("skewX({}deg)", number(placing.slant, of_angle + if placing.slant.abs() > 60.0 { 2 } else { 0 })),
            if scale_x == scale_y { format!("scale({scale_x})") } else { format!("scale({scale_x},{scale_y})") },
        ]
    };
    let lists: Vec<_> = placings.iter().map(functions).collect();
    let idle = ["", "rotate(0deg)", "skewX(0deg)", "scale(1)"];
    let used: Vec<_> = (0..idle.len()).filter(|index| lists.iter().any(|list| list[*index] != idle[*index])).collect();
    lists.iter().map(|list| used.iter().map(|index| list[*index].as_str()).collect()).collect()
}

/// Alpha, and 0 wherever the slot shows nothing.
pub(super) fn opacities(track: &Track, last_step: usize) -> Keys {
    let (mut alphas, mut next_step) = (Vec::new(), 0);
    for (time, piece) in samples(track, last_step, |a, b| (a.alpha - b.alpha).abs() < ALPHA_TOLERANCE) {
        if !time.is_arrival && time.step > next_step {
            alphas.extend([(Time::at(next_step), 0.0), (Time::before(time.step), 0.0)]);
        }
        alphas.push((time, piece.alpha));
        next_step = time.step + usize::from(!time.is_arrival);
    }
    if next_step <= last_step {
        alphas.push((Time::at(next_step), 0.0));
    }
    let kept = thin(&steps_of(&alphas), |from, to, progress, at| {
        (alphas[from].1 + (alphas[to].1 - alphas[from].1) * progress - alphas[at].1).abs() / ALPHA_TOLERANCE
    });
    kept.into_iter().map(|index| (alphas[index].0, number(alphas[index].1, 3))).collect()
}

/// A value that cannot tween: it holds from each step at which it changes.
pub(super) fn stepped(track: &Track, mut value_of: impl FnMut(&Piece) -> String) -> Keys {
    let mut keys = Keys::new();
    for (at, step) in track {
        let (value, held) = (value_of(&step.from), keys.last().map(|(_, held)| held.clone()));
        if held.as_ref() != Some(&value) {
            keys.extend(held.map(|held| (Time::before(*at), held)));
            keys.push((Time::at(*at), value));
        }
    }
    keys
}

/// The inside of an `@keyframes` rule. The first and last values hold out to the ends.
pub(super) fn frames(property: &str, keys: &Keys, last_step: usize) -> String {
    let first = keys.first().filter(|(time, _)| time.step > 0).map(|(_, value)| (Time::at(0), value));
    let last = keys.last().filter(|(time, _)| *time != Time::at(last_step));
    let last = last.map(|(_, value)| (Time::at(last_step), value));
    let mut selectors = IndexMap::<_, Vec<_>>::new();
    for (time, value) in first.into_iter().chain(keys.iter().map(|(time, value)| (*time, value))).chain(last) {
        selectors.entry(value).or_default().push(format!("{}%", time.percent(last_step)));
    }
    selectors.iter().map(|(value, times)| format!("{}{{{property}:{value}}}", times.join(","))).collect()
}

/// The shortest spelling: `-.5`.
pub(super) fn number(value: f64, decimals: i32) -> String {
    let value = round_to(value, decimals);
    if value != 0.0 && value.abs() < 1.0 { value.to_string().replacen("0.", ".", 1) } else { value.to_string() }
}
