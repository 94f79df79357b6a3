//! The keys of one property of one element, as few as keep it within the tolerance.

use indexmap::IndexMap;

use super::ease::{self, Ease};
use crate::flat::{ALPHA_TOLERANCE, Piece, Step, round_to, thin};

/// What a slot shows, with the step at which it does. The steps rise.
pub(super) type Track<'a> = [(usize, &'a Step)];

/// A property's value at one time.
#[derive(Clone)]
pub(super) struct Key<T = String> {
    pub time: Time,
    pub value: T,
    /// How it goes on to the next key, if not linearly.
    pub ease: Option<Ease>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Time {
    pub step: f64,
    /// It is an instant before that step, where a value arrives and then jumps.
    is_arrival: bool,
}

/// One play of a clip's keys, as part of an `@keyframes` rule.
pub(super) struct Pass<'a> {
    pub keys: &'a [Key],
    pub last_step: usize,
    pub seconds: f64,
}

impl<T> Key<T> {
    pub fn linear(time: Time, value: T) -> Self {
        Self { time, value, ease: None }
    }
}

impl Time {
    pub fn at(step: f64) -> Self {
        Self { step, is_arrival: false }
    }

    fn before(step: f64) -> Self {
        Self { step, is_arrival: true }
    }
}

/// Steps that a track can borrow.
pub(super) fn track_of(steps: &[(usize, Step)]) -> Vec<(usize, &Step)> {
    steps.iter().map(|(at, step)| (*at, step)).collect()
}

/// Each step's start, and its end where the next step does not carry on from there.
pub(super) fn samples<'a>(
    track: &Track<'a>,
    last_step: usize,
    joins: impl Fn(&Piece, &Piece) -> bool,
) -> Vec<(Time, &'a Piece)> {
    let mut samples = Vec::new();
    for (index, (at, step)) in track.iter().enumerate() {
        samples.push((Time::at(*at as f64), &step.from));
        let next = track.get(index + 1).filter(|(next_at, _)| *next_at == at + 1);
        if *at < last_step && !next.is_some_and(|(_, next)| joins(&step.to, &next.from)) {
            samples.push((Time::before((at + 1) as f64), &step.to));
        }
    }
    samples
}

pub(super) fn steps_of<T>(samples: &[(Time, T)]) -> Vec<f64> {
    samples.iter().map(|(time, _)| time.step).collect()
}

pub(super) fn constant(value: &str) -> Vec<Key> {
    vec![Key::linear(Time::at(0.0), value.to_owned())]
}

/// Alpha, and 0 wherever the slot shows nothing.
pub(super) fn opacities(track: &Track, last_step: usize) -> Vec<Key> {
    let (mut alphas, mut next_step) = (Vec::new(), 0.0);
    for (time, piece) in samples(track, last_step, |a, b| (a.alpha - b.alpha).abs() < ALPHA_TOLERANCE) {
        if !time.is_arrival && time.step > next_step {
            alphas.extend([(Time::at(next_step), 0.0), (Time::before(time.step), 0.0)]);
        }
        alphas.push((time, piece.alpha));
        next_step = time.step + f64::from(!time.is_arrival);
    }
    if next_step <= last_step as f64 {
        alphas.push((Time::at(next_step), 0.0));
    }
    let (steps, alpha) = (steps_of(&alphas), |index: usize| alphas[index].1);
    let miss = |from, to, progress: f64, at| {
        (alpha(from) + (alpha(to) - alpha(from)) * progress - alpha(at)).abs() / ALPHA_TOLERANCE
    };
    let progress = |from, to, at| (alpha(at) - alpha(from)) / (alpha(to) - alpha(from));
    let key = |(index, ease): (usize, _)| Key { time: alphas[index].0, value: number(alpha(index), 3), ease };
    ease::merge(&steps, &thin(&steps, miss), progress, miss).into_iter().map(key).collect()
}

/// A value that cannot tween: it holds from each step at which it changes.
pub(super) fn stepped(values: impl IntoIterator<Item = (usize, String)>) -> Vec<Key> {
    let mut keys = Vec::<Key>::new();
    for (step, value) in values {
        let held = keys.last().map(|key| key.value.clone());
        if held.as_ref() != Some(&value) {
            keys.extend(held.map(|held| Key::linear(Time::before(step as f64), held)));
            keys.push(Key::linear(Time::at(step as f64), value));
        }
    }
    keys
}

/// The inside of an `@keyframes` rule that plays passes one after another.
pub(super) fn frames(property: &str, passes: &[Pass]) -> String {
    let seconds: f64 = passes.iter().map(|pass| pass.seconds).sum();
    let share = |pass: &Pass| if passes.len() == 1 { 1.0 } else { pass.seconds / seconds };
    let steps_in_all = passes.iter().map(|pass| pass.last_step as f64 / share(pass)).fold(1.0, f64::max);
    let decimals = steps_in_all.log10().ceil() as i32 + 1;
    let (mut selectors, mut start) = (IndexMap::<_, Vec<_>>::new(), 0.0);
    for (index, pass) in passes.iter().enumerate() {
        for key in pass.keys_to_both_ends(index + 1 == passes.len()) {
            let at = start + share(pass) * key.time.step / pass.last_step.max(1) as f64;
            let selector = percent(at, key.time.is_arrival, decimals);
            let ease = key.ease.map(|ease| format!(";animation-timing-function:{ease}")).unwrap_or_default();
            selectors.entry(format!("{property}:{}{ease}", key.value)).or_default().push(selector);
        }
        start += share(pass);
    }
    selectors.iter().map(|(declarations, times)| format!("{}{{{declarations}}}", times.join(","))).collect()
}

impl Pass<'_> {
    /// The first and last values hold out to the ends. Where another pass follows, the last is an arrival.
    fn keys_to_both_ends(&self, is_last: bool) -> Vec<Key> {
        let (start, end) = (Time::at(0.0), Time { step: self.last_step.max(1) as f64, is_arrival: !is_last });
        let held = |key: &Key, time| Key::linear(time, key.value.clone());
        let mut keys = Vec::from_iter(self.keys.first().filter(|key| key.time != start).map(|key| held(key, start)));
        keys.extend(self.keys.iter().filter(|key| is_last || key.time != Time::at(end.step)).cloned());
        if keys.last().is_none_or(|key| key.time != end) {
            keys.extend(self.keys.last().map(|key| held(key, end)));
        }
        keys
    }
}

/// Rounded down, so that a seek to a whole frame never shows the one before.
fn percent(share: f64, is_arrival: bool, decimals: i32) -> String {
    const ROUNDING: f64 = 1e-6;
    let (steps, instant_decimals) = (10f64.powi(decimals), (decimals + 1).max(4));
    let percent = (share * 100.0 * steps + ROUNDING).floor() / steps;
    let percent = if is_arrival { percent - 0.1f64.powi(instant_decimals) } else { percent };
    if percent == 100.0 { "to".to_owned() } else { number(percent.max(0.0), instant_decimals) + "%" }
}

/// The shortest spelling: `-.5`.
pub(super) fn number(value: f64, decimals: i32) -> String {
    let value = round_to(value, decimals);
    if value != 0.0 && value.abs() < 1.0 { value.to_string().replacen("0.", ".", 1) } else { value.to_string() }
}
