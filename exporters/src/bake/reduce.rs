//! Finds few keys that follow an action: each group of values is traced and fitted with a curve, and the curves
//! that move a point too far are fitted again more closely.

use super::TOLERANCE_PIXELS;
use super::curve::Curve;
use super::error_model::ErrorModel;
use super::fit::Fitting;
use super::movie::{Movie, TICKS_PER_FRAME, Track};
use super::trace::{GRID_TICKS, Recording, Sample, Trace, record};
use crate::ExportError;

/// Points are held to less than the tolerance at the samples, to leave room for what happens between them.
const AT_SAMPLES_PIXELS: f64 = TOLERANCE_PIXELS * 0.7;
const MOST_ROUNDS: u32 = 10;
/// A curve that strays by this many times its share has met something that fell between its own samples.
const MISSED_SHARES: f64 = 2.0;
/// No curve is held closer than this.
const LEAST_PIXELS: f64 = TOLERANCE_PIXELS / 512.0;

/// The tracks of one action, and the farthest in pixels that they stray at any sample.
///
/// `layers` rise, and are all that `sample` writes, with their parents and bones.
pub(super) fn reduce(
    movie: &Movie,
    fitting: &Fitting,
    layers: &[usize],
    length: u32,
    sample: &mut Sample,
) -> Result<(Vec<Track>, f64), ExportError> {
    if layers.is_empty() {
        return Ok((Vec::new(), 0.0));
    }
    let (mut model, mut exact) = (ErrorModel::new(movie, layers), movie.setup.clone());
    let grid = (0..=length.saturating_mul(TICKS_PER_FRAME)).step_by(GRID_TICKS as usize);
    let groups = model.groups(grid, &mut exact, sample)?;
    let Recording { mut traces, ticks } = record(&groups, length, &mut exact, sample)?;

    let track = |trace: &Trace| fitting.fit(trace, &movie.setup, layers.len() * length as usize).map(Curve::unpack);
    let mut tracks: Vec<Option<Track>> = traces.iter().map(track).collect();
    let mut round = 1;
    loop {
        let (mut baked, mut strays) = (movie.setup.clone(), vec![0.0; movie.displays.len()]);
        let mut missed = vec![Vec::new(); traces.len()];
        let mut keys = vec![0; traces.len()];
        for &tick in &ticks {
            sample(tick, &mut exact)?;
            for (index, (track, Trace { group, .. })) in tracks.iter().zip(&traces).enumerate() {
                let Some(track) = track else { continue };
                track.apply_from(&mut keys[index], tick.into(), &mut baked);
                let [wanted, got] = [&exact, &baked].map(|values| &values[group.start..][..group.count]);
                let most = MISSED_SHARES * group.pixels / group.pixels_per_unit;
                if wanted.iter().zip(got).any(|(wanted, got)| (wanted - got).abs() > most) {
                    missed[index].push((tick, wanted.to_vec()));
                }
            }
            model.raise_strays(&exact, &baked, &mut strays);
        }
        let (blame, mut is_refitted) = (model.blame(&strays), false);
        for ((trace, fitted), missed) in traces.iter_mut().zip(&mut tracks).zip(missed).filter(|_| round < MOST_ROUNDS)
        {
            let stray = trace.group.moved_layer.map_or(0.0, |layer| blame[layer]);
            let is_too_far = stray > AT_SAMPLES_PIXELS && trace.group.pixels > LEAST_PIXELS;
            if is_too_far {
                trace.group.pixels *= (0.95 * AT_SAMPLES_PIXELS / stray).clamp(0.5, super::knob("TIGHTEN", 0.8));
            }
            if is_too_far || (!missed.is_empty() && trace.group.moved_layer.is_none()) {
                trace.learn(missed);
                (*fitted, is_refitted) = (track(trace), true);
            }
        }
        if !is_refitted {
            if super::knob("LOG", 0.0) > 0.0 {
                eprintln!("rounds {round}, ticks {} for {length} frames, {} layers", ticks.len(), layers.len());
            }
            return Ok((tracks.into_iter().flatten().collect(), strays.into_iter().fold(0.0, f64::max)));
        }
        round += 1;
    }
}
