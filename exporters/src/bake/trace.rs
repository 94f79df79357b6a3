//! Records how each group of values moves, more finely where it bends or jumps.

use super::TOLERANCE_PIXELS;
use super::error_model::Group;
use super::movie::TICKS_PER_FRAME;
use crate::ExportError;

pub(super) const GRID_TICKS: u32 = TICKS_PER_FRAME / 2;
/// The most that a span may sag and still be halved for the last time, which leaves a quarter of that.
const SAMPLING_PIXELS: f64 = TOLERANCE_PIXELS / 4.0;
/// Half of a span that sags by this many times too much may hold an S, whose own middle shows no sag.
const SHARP_SAGS: f64 = 16.0;
/// A sample this close to the line between its neighbours is only rounding away from it.
const STRAIGHT_PIXELS: f64 = 1e-8;
const MOST_VALUES: usize = 60_000_000;

/// Poses a tick, and writes the values that can change.
pub(super) type Sample<'a> = dyn FnMut(u32, &mut [f64]) -> Result<(), ExportError> + 'a;

/// One group's values at rising ticks, so close that straight lines join them. Still and straight stretches keep
/// only their ends.
pub(super) struct Trace {
    pub group: Group,
    pub ticks: Vec<u32>,
    values: Vec<f64>,
}

impl Trace {
    #[inline]
    pub fn at(&self, index: usize) -> &[f64] {
        &self.values[index * self.group.count..][..self.group.count]
    }

    /// Whether it stands still from a sample to the next, for longer than a curve takes to turn.
    #[inline]
    pub fn rests_after(&self, index: usize) -> bool {
        self.ticks[index + 1] - self.ticks[index] > GRID_TICKS && self.at(index) == self.at(index + 1)
    }

    /// Adds samples at rising ticks.
    pub fn learn(&mut self, samples: Vec<(u32, Vec<f64>)>) {
        let known = self.ticks.iter().copied().zip(self.values.chunks(self.group.count));
        let mut all: Vec<_> = known.chain(samples.iter().map(|(tick, values)| (*tick, &values[..]))).collect();
        all.sort_by_key(|(tick, _)| *tick);
        all.dedup_by_key(|(tick, _)| *tick);
        let values = all.iter().flat_map(|(_, values)| *values).copied().collect();
        (self.ticks, self.values) = (all.iter().map(|(tick, _)| *tick).collect(), values);
    }

    /// Returns how many more values it holds.
    fn push(&mut self, tick: u32, values: &[f64]) -> usize {
        let Some(before) = self.ticks.len().checked_sub(2).filter(|before| {
            let ticks = [self.ticks[*before], self.ticks[before + 1], tick];
            sag(&self.group, ticks, [self.at(*before), self.at(before + 1), values]) <= STRAIGHT_PIXELS
        }) else {
            self.ticks.push(tick);
            self.values.extend_from_slice(values);
            return values.len();
        };
        self.ticks[before + 1] = tick;
        self.values[(before + 1) * values.len()..].copy_from_slice(values);
        0
    }
}

/// How many pixels the second of three samples is from the straight line between the others.
#[inline]
fn sag(group: &Group, [from, middle, to]: [u32; 3], [a, b, c]: [&[f64]; 3]) -> f64 {
    if a.iter().zip(b).zip(c).all(|((a, b), c)| a == b && b == c) {
        return 0.0;
    }
    if group.is_exact() {
        return f64::INFINITY;
    }
    let progress = f64::from(middle - from) / f64::from(to - from);
    let misses = a.iter().zip(b).zip(c).map(|((a, b), c)| (a + (c - a) * progress - b).abs());
    misses.fold(0.0, f64::max) * group.pixels_per_unit
}

/// The traces of an action, and every tick at which it was posed.
pub(super) struct Recording {
    pub traces: Vec<Trace>,
    pub ticks: Vec<u32>,
}

/// Some traces' values at one tick.
struct Moment {
    tick: u32,
    values: Vec<f64>,
}

struct Recorder<'a, 'b> {
    recording: Recording,
    /// For each trace, where its values are in a moment.
    offsets: Vec<usize>,
    value_count: usize,
    values: &'a mut [f64],
    sample: &'a mut Sample<'b>,
}

/// `values` is room for all of the movie's.
pub(super) fn record(
    groups: &[Group],
    length: u32,
    values: &mut [f64],
    sample: &mut Sample,
) -> Result<Recording, ExportError> {
    let traces = groups.iter().map(|group| Trace { group: *group, ticks: Vec::new(), values: Vec::new() }).collect();
    let offsets = groups.iter().scan(0, |next, group| Some(std::mem::replace(next, *next + group.count))).collect();
    let recording = Recording { traces, ticks: Vec::new() };
    let mut recorder = Recorder { recording, offsets, value_count: 0, values, sample };
    let all: Vec<usize> = (0..groups.len()).collect();
    let mut from = recorder.moment(0, &all)?;
    recorder.keep(&from, &all);
    for tick in (0..=length.saturating_mul(TICKS_PER_FRAME)).step_by(GRID_TICKS as usize).skip(1) {
        let to = recorder.moment(tick, &all)?;
        recorder.refine(&from, &to, &all, &[])?;
        if recorder.value_count > MOST_VALUES {
            return Err(ExportError::Limit("it has too much motion to bake; split it into shorter actions".to_owned()));
        }
        from = to;
    }
    recorder.recording.ticks.sort_unstable();
    recorder.recording.ticks.dedup();
    Ok(recorder.recording)
}

impl Recorder<'_, '_> {
    fn moment(&mut self, tick: u32, traces: &[usize]) -> Result<Moment, ExportError> {
        (self.sample)(tick, self.values)?;
        self.recording.ticks.push(tick);
        let end = traces.last().map_or(0, |last| self.offsets[*last] + self.recording.traces[*last].group.count);
        let mut values = vec![0.0; end];
        for &trace in traces {
            let Group { start, count, .. } = self.recording.traces[trace].group;
            values[self.offsets[trace]..][..count].copy_from_slice(&self.values[start..][..count]);
        }
        Ok(Moment { tick, values })
    }

    fn keep(&mut self, moment: &Moment, traces: &[usize]) {
        for &index in traces {
            let trace = &mut self.recording.traces[index];
            self.value_count += trace.push(moment.tick, &moment.values[self.offsets[index]..][..trace.group.count]);
        }
    }

    /// Takes some traces from one moment to another, halving the span for those that do not run straight.
    /// The `doubted` ones are halved in any case. Both lists rise.
    fn refine(&mut self, from: &Moment, to: &Moment, traces: &[usize], doubted: &[usize]) -> Result<(), ExportError> {
        if to.tick - from.tick < 2 {
            self.keep(to, traces);
            return Ok(());
        }
        let middle = self.moment(from.tick.midpoint(to.tick), traces)?;
        let mut sharp = Vec::new();
        let (straight, bent): (Vec<usize>, Vec<usize>) = traces.iter().partition(|trace| {
            let group = &self.recording.traces[**trace].group;
            let own = self.offsets[**trace]..self.offsets[**trace] + group.count;
            let values = [&from.values[own.clone()], &middle.values[own.clone()], &to.values[own]];
            let (sag, most) =
                (sag(group, [from.tick, middle.tick, to.tick], values), SAMPLING_PIXELS.min(group.pixels));
            sharp.extend((sag > SHARP_SAGS * most && !group.is_exact()).then_some(**trace));
            sag <= most && doubted.binary_search(trace).is_err()
        });
        self.keep(&middle, &straight);
        self.keep(to, &straight);
        if bent.is_empty() {
            return Ok(());
        }
        let bent = if to.tick - from.tick == GRID_TICKS { self.take_jumps([from, &middle, to], bent)? } else { bent };
        if !bent.is_empty() {
            self.refine(from, &middle, &bent, &sharp)?;
            self.refine(&middle, to, &bent, &sharp)?;
        }
        Ok(())
    }

    /// Jumps are nearly always on a whole frame, where one sample finds what halving needs seven for. Returns the
    /// traces that have none.
    fn take_jumps(&mut self, [from, middle, to]: [&Moment; 3], traces: Vec<usize>) -> Result<Vec<usize>, ExportError> {
        if !to.tick.is_multiple_of(TICKS_PER_FRAME) {
            return Ok(traces);
        }
        let before = self.moment(to.tick - 1, &traces)?;
        let (jumping, others): (Vec<usize>, Vec<usize>) = traces.iter().partition(|trace| {
            let own = self.offsets[**trace]..self.offsets[**trace] + self.recording.traces[**trace].group.count;
            let change =
                |a: &Moment, b: &Moment| own.clone().map(|at| (a.values[at] - b.values[at]).abs()).sum::<f64>();
            change(&before, to) * 4.0 > change(from, middle) + change(middle, &before)
        });
        if !jumping.is_empty() {
            self.refine(from, &before, &jumping, &[])?;
            self.keep(to, &jumping);
        }
        Ok(others)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trace_of(length: u32, pixels_per_unit: f64, value_at: impl Fn(u32) -> f64) -> Trace {
        let group = Group { start: 0, count: 1, pixels_per_unit, pixels: 0.1, moved_layer: None };
        let mut sample = |tick, values: &mut [f64]| {
            values[0] = value_at(tick);
            Ok(())
        };
        record(&[group], length, &mut [0.0], &mut sample).unwrap().traces.remove(0)
    }

    #[test]
    fn straight_and_still_stretches_keep_only_their_ends() {
        assert_eq!(trace_of(100, 1.0, |tick| tick.min(2400).into()).ticks, [0, 2400, 24_000]);
    }

    #[test]
    fn a_jump_is_found_to_the_tick_on_a_frame_or_between_two() {
        for (jump, pixels_per_unit) in [(480, 1.0), (517, 1.0), (480, f64::INFINITY), (517, f64::INFINITY)] {
            assert_eq!(trace_of(4, pixels_per_unit, |tick| (tick >= jump).into()).ticks, [0, jump - 1, jump, 960]);
        }
    }

    #[test]
    fn straight_lines_through_the_samples_follow_a_fast_curve() {
        let wave = |tick: u32| 50.0 * (f64::from(tick) / 100.0).sin();
        let trace = trace_of(5, 1.0, wave);
        for (index, span) in trace.ticks.windows(2).enumerate() {
            let ticks = [span[0], span[0].midpoint(span[1]), span[1]];
            let values = [trace.at(index), &[wave(ticks[1])], trace.at(index + 1)];
            assert!(sag(&trace.group, ticks, values) <= SAMPLING_PIXELS, "at {ticks:?}");
        }
    }
}
