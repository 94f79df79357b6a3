//! Finds few keys that follow an action: it is sampled more finely where it bends or jumps, then thinned.

use super::TOLERANCE_PIXELS;
use super::error_model::{ErrorModel, Group};
use super::movie::{Movie, TICKS_PER_FRAME, Track};
use crate::ExportError;

/// Errors along a chain of bones partly cancel, so each group starts with a good share of the tolerance, and the
/// share is halved until the measured error is small enough.
const FIRST_SHARE: f64 = 0.25;
const MOST_HALVINGS: u32 = 6;
/// What straight lines between samples may miss, for one group.
const SAMPLING_PIXELS: f64 = TOLERANCE_PIXELS / 4.0;
/// Samples are thinned to less than the tolerance, to leave room for that.
const AT_SAMPLES_PIXELS: f64 = TOLERANCE_PIXELS * 0.7;
const GRID_TICKS: u32 = TICKS_PER_FRAME / 2;
/// Keeps the thinning of a long, repetitive track from taking quadratic time.
const LONGEST_SEARCH: usize = 1024;
const MOST_VALUES: usize = 100_000_000;

struct Sample {
    tick: u32,
    values: Vec<f64>,
}

/// The tracks of one action, and the farthest in pixels that they stray at any sample.
pub(super) fn reduce(
    movie: &Movie,
    length: u32,
    mut values_at: impl FnMut(u32) -> Result<Vec<f64>, ExportError>,
) -> Result<(Vec<Track>, f64), ExportError> {
    let mut sample = |tick| values_at(tick).map(|values| Sample { tick, values });
    check_size(length as usize * (TICKS_PER_FRAME / GRID_TICKS) as usize, movie)?;
    let ticks = (0..=length.saturating_mul(TICKS_PER_FRAME)).step_by(GRID_TICKS as usize);
    let grid = ticks.map(&mut sample).collect::<Result<Vec<_>, _>>()?;
    let model = ErrorModel::new(movie);
    let groups = model.groups(grid.iter().map(|sample| &sample.values[..]));
    let samples = refine(grid, &groups, movie, &mut sample)?;

    let mut pixels = TOLERANCE_PIXELS * FIRST_SHARE;
    let mut halvings = 0;
    loop {
        let tracks: Vec<Track> =
            groups.iter().filter_map(|group| track(group, &samples, &movie.setup, pixels)).collect();
        let mut baked = movie.setup.clone();
        let error_at = |sample: &Sample| {
            tracks.iter().for_each(|track| track.apply(sample.tick.into(), &mut baked));
            model.distance(&sample.values, &baked)
        };
        let error = samples.iter().map(error_at).fold(0.0, f64::max);
        if error <= AT_SAMPLES_PIXELS || halvings == MOST_HALVINGS {
            return Ok((tracks, error));
        }
        (pixels, halvings) = (pixels / 2.0, halvings + 1);
    }
}

fn check_size(sample_count: usize, movie: &Movie) -> Result<(), ExportError> {
    if sample_count.saturating_mul(movie.setup.len()) > MOST_VALUES {
        let layers = movie.layers.len();
        return Err(ExportError::Limit(format!(
            "it is too long to bake with {layers} layers; split it into shorter actions"
        )));
    }
    Ok(())
}

/// Adds samples until straight lines join them all, or they are one tick apart.
fn refine(
    mut waiting: Vec<Sample>,
    groups: &[Group],
    movie: &Movie,
    sample: &mut impl FnMut(u32) -> Result<Sample, ExportError>,
) -> Result<Vec<Sample>, ExportError> {
    waiting.reverse();
    let mut done: Vec<Sample> = Vec::new();
    while let Some(to) = waiting.pop() {
        let Some(from) = done.last().filter(|from| to.tick - from.tick > 1) else {
            done.push(to);
            continue;
        };
        let middle = sample(from.tick.midpoint(to.tick))?;
        if groups.iter().all(|group| deviation(group, from, &middle, &to) <= SAMPLING_PIXELS) {
            done.push(to);
        } else if to.tick.is_multiple_of(TICKS_PER_FRAME) {
            // Jumps are nearly always on a whole frame, where one sample finds what halving needs seven for.
            let just_before = sample(to.tick - 1)?;
            waiting.extend([to, just_before]);
        } else {
            waiting.extend([to, middle]);
        }
        check_size(done.len(), movie)?;
    }
    Ok(done)
}

/// How many pixels a group's values at `middle` are from the straight line between two samples.
fn deviation(group: &Group, from: &Sample, middle: &Sample, to: &Sample) -> f64 {
    let [a, b, c] = [from, middle, to].map(|sample| &sample.values[group.start..][..group.count]);
    if a == b && b == c {
        return 0.0;
    }
    if group.pixels_per_unit.is_infinite() {
        return f64::INFINITY;
    }
    let progress = f64::from(middle.tick - from.tick) / f64::from(to.tick - from.tick);
    let misses = (0..group.count).map(|i| (a[i] + (c[i] - a[i]) * progress - b[i]).abs());
    misses.fold(0.0, f64::max) * group.pixels_per_unit
}

/// A group's keys, unless it never leaves its setup values.
fn track(group: &Group, samples: &[Sample], setup: &[f64], pixels: f64) -> Option<Track> {
    let Group { start, count, pixels_per_unit } = *group;
    let values = |index: usize| &samples[index].values[start..][..count];
    let is_exact = pixels_per_unit.is_infinite();
    // A power of two keeps whole numbers exact.
    let steps_per_unit =
        if is_exact { 1.0 } else { (2.0 * pixels_per_unit / pixels).log2().ceil().clamp(0.0, 30.0).exp2() };
    let is_setup = |index| values(index).iter().zip(&setup[start..]).all(|(a, b)| (a - b).abs() * steps_per_unit < 0.5);
    if (0..samples.len()).all(is_setup) {
        return None;
    }
    let changes_at = |index: usize| (1..samples.len()).contains(&index) && values(index) != values(index - 1);
    let mut kept = match is_exact {
        true => (0..samples.len()).filter(|index| *index == 0 || changes_at(*index) || changes_at(index + 1)).collect(),
        false => thin(group, samples, pixels),
    };
    let steps = |index: usize| values(index).iter().map(|value| (value * steps_per_unit).round() as i64);
    while let [.., before, last] = kept[..]
        && steps(before).eq(steps(last))
    {
        kept.pop();
    }
    let ticks = kept.iter().map(|index| samples[*index].tick).collect();
    Some(Track { start, count, steps_per_unit, ticks, steps: kept.into_iter().flat_map(steps).collect() })
}

/// Ramer, Douglas and Peucker: keep the sample that is farthest from the line, and look at both sides of it.
fn thin(group: &Group, samples: &[Sample], pixels: f64) -> Vec<usize> {
    let (mut kept, mut ends) = (vec![0], Vec::from_iter((samples.len() > 1).then(|| samples.len() - 1)));
    while let (Some(&from), Some(&to)) = (kept.last(), ends.last()) {
        let deviations =
            (from + 1..to).map(|index| (index, deviation(group, &samples[from], &samples[index], &samples[to])));
        match deviations.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, farthest)| *farthest > pixels) {
            Some(_) if to - from > LONGEST_SEARCH => ends.push(from.midpoint(to)),
            Some((farthest, _)) => ends.push(farthest),
            None => kept.extend(ends.pop()),
        }
    }
    kept
}
