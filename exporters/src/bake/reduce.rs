//! Finds few keys that follow an action: each group of values is traced and fitted with a curve, and the curves
//! that move a point too far are fitted again more closely.

use super::TOLERANCE_PIXELS;
use super::curve::{Curve, QUARTER_TICKS};
use super::error_model::ErrorModel;
use super::fit::Fitting;
use super::movie::{Movie, TICKS_PER_FRAME, Track};
use super::sampler::Remainder;
use super::trace::{GRID_TICKS, Recording, Sample, Trace, record};
use crate::ExportError;

/// Points are held to less than the tolerance at the samples, to leave room for what happens between them.
const AT_SAMPLES_PIXELS: f64 = TOLERANCE_PIXELS * 0.7;
/// What the curves along a chain of bones may stray by at first. Starting looser takes more rounds, and fewer bytes.
const QUICK_CHAIN_PIXELS: f64 = TOLERANCE_PIXELS * 0.8;
const THOROUGH_CHAIN_PIXELS: f64 = TOLERANCE_PIXELS * 1.3;
const MOST_ROUNDS: u32 = 12;
/// A curve that strays by this many times its share has met something that fell between its own samples.
const MISSED_SHARES: f64 = 2.0;
/// No curve is held closer than this.
const LEAST_PIXELS: f64 = TOLERANCE_PIXELS / 512.0;

/// The tracks of one action, and the farthest in pixels that they stray at any sample.
///
/// `layers` rise, and are all that `sample` writes, with their parents and bones. `narrow` may give a quicker way
/// to sample some of them.
pub(super) fn reduce<'a>(
    movie: &Movie,
    fitting: &Fitting,
    layers: &[usize],
    length: u32,
    sample: &mut Sample,
    narrow: impl Fn(&[usize]) -> Result<Option<Remainder<'a>>, ExportError>,
) -> Result<(Vec<Track>, f64), ExportError> {
    if layers.is_empty() {
        return Ok((Vec::new(), 0.0));
    }
    let (mut model, mut exact) = (ErrorModel::new(movie, layers), movie.setup.clone());
    let every = |ticks: u32| (0..=length.saturating_mul(TICKS_PER_FRAME)).step_by(ticks as usize);
    let is_thorough = fitting.is_thorough(layers.len() * length as usize);
    let chain_pixels = if is_thorough { THOROUGH_CHAIN_PIXELS } else { QUICK_CHAIN_PIXELS };
    let groups = model.groups(chain_pixels, every(GRID_TICKS), &mut exact, sample)?;
    let Recording { mut traces, mut ticks } = record(&groups, length, &mut exact, sample)?;

    let track = |trace: &Trace| fitting.fit(trace, &movie.setup, is_thorough).map(Curve::unpack);
    let mut tracks: Vec<Option<Track>> = traces.iter().map(track).collect();
    let (mut is_checked, mut strays) = (vec![true; movie.layers.len()], vec![0.0; movie.displays.len()]);
    for round in 1.. {
        let checked = tracks.iter().zip(&traces).enumerate().filter(|(_, (_, trace))| is_checked[trace.group.layer()]);
        let checks = checked.filter_map(|(index, (track, trace))| Some(Check::new(index, track.as_ref()?, trace)));
        let (mut checks, mut baked): (Vec<Check>, _) = (checks.collect(), movie.setup.clone());
        movie.displays.iter().zip(&mut strays).filter(|(it, _)| is_checked[it.layer]).for_each(|(_, it)| *it = 0.0);
        let few: Vec<usize> = layers.iter().copied().filter(|layer| is_checked[*layer]).collect();
        let remainder = if few.len() * 2 < layers.len() { narrow(&few)? } else { None };
        let mut sample_few = remainder.as_ref().map(|remainder| remainder.sampling(movie));
        for &tick in &ticks {
            match &mut sample_few {
                Some(sample_few) => sample_few(tick, &mut exact)?,
                None => sample(tick, &mut exact)?,
            }
            checks.iter_mut().for_each(|check| check.play(tick, &exact, &mut baked));
            model.raise_strays(&exact, &baked, &mut strays);
        }
        let mut missed = vec![Vec::new(); traces.len()];
        checks.into_iter().for_each(|check| missed[check.trace] = check.missed);
        if round == MOST_ROUNDS {
            break;
        }

        let (blame, mut is_refitted) = (model.blame(&strays), vec![false; movie.layers.len()]);
        for ((trace, fitted), missed) in traces.iter_mut().zip(&mut tracks).zip(missed) {
            let stray = trace.group.moved_layer.map_or(0.0, |layer| blame[layer]);
            let is_too_far = stray > AT_SAMPLES_PIXELS && trace.group.pixels > LEAST_PIXELS;
            if is_too_far {
                trace.group.pixels *= (0.95 * AT_SAMPLES_PIXELS / stray).clamp(0.5, 0.8);
            }
            if is_too_far || (!missed.is_empty() && trace.group.moved_layer.is_none()) {
                trace.learn(missed);
                (*fitted, is_refitted[trace.group.layer()]) = (track(trace), true);
            }
        }
        if !is_refitted.contains(&true) {
            break;
        }
        // A crowd's last rounds are about one or two of its figures, so only those are checked, at their own samples.
        is_checked = model.look_around(is_refitted, layers);
        let own = traces.iter().filter(|trace| is_checked[trace.group.layer()]).flat_map(|trace| &trace.ticks);
        ticks = own.copied().chain(every(QUARTER_TICKS)).collect();
        ticks.sort_unstable();
        ticks.dedup();
    }
    Ok((tracks.into_iter().flatten().collect(), strays.into_iter().fold(0.0, f64::max)))
}

/// A track as it is played beside the engine.
struct Check<'a> {
    trace: usize,
    track: &'a Track,
    key: usize,
    /// In its values' own unit.
    most_miss: f64,
    /// The engine's values wherever it was further off.
    missed: Vec<(u32, Vec<f64>)>,
}

impl<'a> Check<'a> {
    fn new(index: usize, track: &'a Track, Trace { group, .. }: &Trace) -> Self {
        let most_miss = MISSED_SHARES * group.pixels / group.pixels_per_unit;
        Self { trace: index, track, key: 0, most_miss, missed: Vec::new() }
    }

    fn play(&mut self, tick: u32, exact: &[f64], baked: &mut [f64]) {
        self.track.apply_from(&mut self.key, tick.into(), baked);
        let own = self.track.start..self.track.start + self.track.count;
        if own.clone().any(|at| (exact[at] - baked[at]).abs() > self.most_miss) {
            self.missed.push((tick, exact[own].to_vec()));
        }
    }
}
