//! Follows a trace with the segments that take the fewest bits for the time that they cover.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::sync::LazyLock;

use moorea_engine::unstable::Ease;

use super::curve::{Curve, EASES, QUARTER_TICKS, Segment, Shape, TABLE_UNIT, bends_at};
use super::digits::MOST_STEPS;
use super::error_model::Group;
use super::movie::TICKS_PER_FRAME;
use super::trace::{GRID_TICKS, Trace};
use crate::prepare::Source;

const MOST_BENDS: usize = 12;
/// Rounding a key takes half a step of the tolerance, and the curve has the rest.
const LEAST_TOLERANCE_STEPS: f64 = 1.2;
const MOST_PRECISION: f64 = 30.0;
/// An ease that holds over this many tolerances is the source's own, and no chance likeness.
const SURE_TOLERANCES: f64 = 64.0;
/// How many ends in a row may fail before the search gives up, which keeps it from taking quadratic time.
const MOST_PLAIN_MISSES: usize = 32;
const MOST_BENT_MISSES: usize = 2;
/// Only a table that comes this often is worth its samples, since gzip keeps them once.
const LEAST_TABLE_USES: usize = 3;
const MOST_TABLES_OF_A_LENGTH: usize = 16;
/// Up to this many moving layers times frames, an action's segments are chosen together and not one by one.
const MOST_WEIGHED_LAYER_FRAMES: usize = 10_000;

/// A moment at which bends are fitted, with what each of them is there and how much it says about each.
struct Node {
    t: f64,
    bends: [f64; MOST_BENDS],
    weights: [f64; MOST_BENDS],
}

/// Chebyshev's nodes, at which the bends are a discrete sine transform.
static NODES: LazyLock<[Node; 23]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let (angle, mut node) =
            (PI * (index + 1) as f64 / 24.0, Node { t: 0.0, bends: [0.0; MOST_BENDS], weights: [0.0; MOST_BENDS] });
        node.t = (1.0 - angle.cos()) / 2.0;
        node.bends.iter_mut().zip(bends_at(node.t)).for_each(|(place, bend)| *place = bend);
        node.weights = node.bends.map(|bend| bend / angle.sin().powi(2) / 12.0);
        node
    })
});

/// What all the curves of a movie are fitted with.
pub(super) struct Fitting {
    /// The inner samples of the document's common table eases, by how many there are.
    tables: BTreeMap<usize, Vec<Vec<i64>>>,
    /// A preview would rather be quick than small.
    is_for_writing: bool,
}

impl Fitting {
    pub fn new(source: &Source) -> Self {
        let actions = source.rig.document().symbols().flat_map(|(_, symbol)| &symbol.actions);
        let keys = actions.flat_map(|action| action.all_tracks()).flat_map(|(.., track)| track.keys());
        let mut uses = BTreeMap::<Vec<i64>, usize>::new();
        for key in keys {
            if let Ease::Table(samples) = &key.ease
                && let [_, inner @ .., _] = &**samples
            {
                *uses.entry(inner.iter().map(|sample| (sample * TABLE_UNIT).round() as i64).collect()).or_default() +=
                    1;
            }
        }
        let mut common = Vec::from_iter(uses.into_iter().filter(|(_, uses)| *uses >= LEAST_TABLE_USES));
        common.sort_by_key(|(_, uses)| std::cmp::Reverse(*uses));
        let mut tables = BTreeMap::<_, Vec<_>>::new();
        common.into_iter().for_each(|(table, _)| tables.entry(table.len()).or_default().push(table));
        tables.values_mut().for_each(|alike| alike.truncate(MOST_TABLES_OF_A_LENGTH));
        Self { tables, is_for_writing: source.is_for_writing }
    }

    /// Whether an action of this many moving layers times frames is worth a search for its fewest bytes.
    pub fn is_thorough(&self, layer_frames: usize) -> bool {
        self.is_for_writing && layer_frames <= MOST_WEIGHED_LAYER_FRAMES
    }

    /// A curve that stays within its group's share of every sample, unless the values never leave their `setup`.
    pub fn fit(&self, trace: &Trace, setup: &[f64], is_thorough: bool) -> Option<Curve> {
        let Group { start, count, pixels_per_unit, pixels, .. } = trace.group;
        // A power of two keeps whole numbers exact.
        let precision = match trace.group.is_exact() {
            true => 0.0,
            false => (LEAST_TOLERANCE_STEPS * pixels_per_unit / pixels).log2().ceil().clamp(0.0, MOST_PRECISION),
        };
        let (steps_per_unit, setup) = (precision.exp2(), &setup[start..][..count]);
        let tolerance = pixels / pixels_per_unit * steps_per_unit;
        let fitter = Fitter { trace, tables: &self.tables, steps_per_unit, tolerance };
        let is_setup = |index| trace.at(index).iter().zip(setup).all(|(a, b)| (a - b).abs() * steps_per_unit < 0.5);
        if (0..trace.ticks.len()).all(is_setup) {
            return None;
        }
        let mut segments = match trace.group.is_exact() {
            true => fitter.holds(),
            false => fitter.segments(is_thorough),
        };
        while segments.pop_if(|last| last.changes.iter().chain(&last.bends).all(|steps| *steps == 0)).is_some() {}
        let [setup, first] = [setup, trace.at(0)].map(|values| values.iter().map(|it| fitter.rounded(*it)).collect());
        Some(Curve { start, precision: precision as u32, setup, first, segments })
    }
}

/// A segment, with the index of the sample at which it ends.
type Choice = (usize, Segment);

struct Fitter<'a> {
    trace: &'a Trace,
    tables: &'a BTreeMap<usize, Vec<Vec<i64>>>,
    steps_per_unit: f64,
    /// In steps.
    tolerance: f64,
}

impl Fitter<'_> {
    /// As `Math.round` does, and within the numbers that JavaScript holds exactly.
    fn rounded(&self, value: f64) -> i64 {
        (value * self.steps_per_unit + 0.5).floor().clamp(-MOST_STEPS, MOST_STEPS) as i64
    }

    fn segment(&self, from: usize, to: usize, shape: Shape) -> Segment {
        let pairs = self.trace.at(from).iter().zip(self.trace.at(to));
        let changes = pairs.map(|(from, to)| self.rounded(*to) - self.rounded(*from)).collect();
        Segment { ticks: self.trace.ticks[to] - self.trace.ticks[from], shape, changes, bends: Vec::new() }
    }

    fn holds(&self) -> Vec<Segment> {
        let changed = (1..self.trace.ticks.len()).filter(|index| self.trace.at(*index) != self.trace.at(index - 1));
        changed.scan(0, |from, to| Some(self.segment(std::mem::replace(from, to), to, Shape::Hold))).collect()
    }

    /// The cheapest way from the first sample to the last. Unless it `weighs_all`, it only goes on from the end of
    /// the choice that takes the fewest bits for its time.
    fn segments(&self, weighs_all: bool) -> Vec<Segment> {
        let all: Vec<usize> = (0..self.trace.ticks.len()).collect();
        let corners: Vec<usize> = all.iter().copied().filter(|index| self.is_corner(*index)).collect();
        // For each sample that is reached: in how many bits, from which sample, and by which segment.
        let mut ways: Vec<Option<(u32, usize, Segment)>> = vec![None; all.len()];
        for from in 0..all.len() - 1 {
            let (spent, shape) = match &ways[from] {
                Some((spent, _, segment)) => (*spent, segment.shape),
                None if from == 0 => (0, Shape::Straight),
                None => continue,
            };
            let ahead = &corners[corners.partition_point(|corner| *corner <= from)..];
            let before_corner = &all[from + 1..*ahead.first().unwrap_or(&all.len())];
            let mut take = |mut choices: Vec<Choice>| {
                let rate = |segment: &Segment| f64::from(bits(segment, shape)) / f64::from(segment.ticks);
                choices.sort_by(|a, b| rate(&a.1).total_cmp(&rate(&b.1)));
                let mut goes_on = false;
                for (to, segment) in choices {
                    let total = spent + bits(&segment, shape);
                    if ways[to].as_ref().is_some_and(|(known, ..)| *known <= total) {
                        goes_on = true;
                    } else if (weighs_all || !goes_on) && self.follows(from, to, &segment) {
                        (ways[to], goes_on) = (Some((total, from, segment)), true);
                    }
                }
                goes_on
            };
            let choices = self.choices(from, ahead, weighs_all);
            let is_rough =
                weighs_all && choices.iter().all(|(_, it)| it.ticks <= TICKS_PER_FRAME && it.bends.len() > 2);
            let mut goes_on = take(choices);
            if is_rough || !goes_on {
                goes_on |= take(self.choices(from, before_corner, false));
            }
            if !goes_on {
                let segment = self.segment(from, from + 1, Shape::Straight);
                ways[from + 1].get_or_insert((spent + bits(&segment, shape), from, segment));
            }
        }
        let last = ways.pop().flatten();
        let way = std::iter::successors(last, |(_, from, _)| ways[*from].take());
        let mut segments: Vec<Segment> = way.map(|(.., segment)| segment).collect();
        segments.reverse();
        segments
    }

    /// Where a segment is likely to end: on a whole frame, at an end of a straight stretch, or at a jump.
    fn is_corner(&self, index: usize) -> bool {
        let (trace, tick) = (self.trace, self.trace.ticks[index]);
        let (Some(before), Some(next)) = (index.checked_sub(1), trace.ticks.get(index + 1)) else { return true };
        let speed = |from: usize| {
            let change = trace.at(from).iter().zip(trace.at(from + 1)).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
            change * self.steps_per_unit / f64::from(trace.ticks[from + 1] - trace.ticks[from])
        };
        tick.is_multiple_of(TICKS_PER_FRAME)
            || (tick - trace.ticks[before]).max(next - tick) > GRID_TICKS
            || (next - tick == 1 && speed(index) > 2.0 * speed(before) + self.tolerance)
    }

    /// Segments from a sample to some of `ends`. Those with bends have not been checked at every sample.
    fn choices(&self, from: usize, ends: &[usize], weighs_all: bool) -> Vec<Choice> {
        let mut choices = self.plain_choices(from, ends);
        let is_sure = |(_, segment): &Choice| {
            let least = SURE_TOLERANCES * self.tolerance;
            segment.ticks > TICKS_PER_FRAME && segment.changes.iter().any(|change| change.abs() as f64 > least)
        };
        if !weighs_all {
            choices.drain(..choices.len().saturating_sub(1));
        }
        if !choices.last().is_some_and(is_sure) {
            let reached = choices.last().map_or(from, |(to, _)| *to);
            choices.extend(self.bent_choices(from, &ends[ends.partition_point(|end| *end <= reached)..]));
        }
        choices
    }

    /// The segments that need no bends, shortest first.
    fn plain_choices(&self, from: usize, ends: &[usize]) -> Vec<Choice> {
        let (mut choices, mut misses, mut lead) = (Vec::new(), 0, (0, 0.0));
        for to in ever_sparser(ends, 32) {
            let segment = self.segment(from, to, Shape::Straight);
            let moved = segment.changes.iter().map(|change| change.abs() as f64);
            let farthest = moved.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(lead);
            let has_turned_back = (segment.changes[lead.0].abs() as f64) < lead.1 - 2.0 * self.tolerance;
            if misses == MOST_PLAIN_MISSES || has_turned_back {
                break;
            }
            lead = if farthest.1 > lead.1 { farthest } else { lead };
            let plain = self.plain(from, to, segment);
            misses = if plain.is_some() { 0 } else { misses + 1 };
            choices.extend(plain.map(|segment| (to, segment)));
        }
        choices
    }

    fn plain(&self, from: usize, to: usize, mut segment: Segment) -> Option<Segment> {
        let eases = (0..EASES.len()).rev().map(Shape::Eased);
        let shapes = [Shape::Straight, Shape::Hold].into_iter().chain(eases).map(|shape| (shape, &[][..]));
        let tables = self.tables.get(&((segment.ticks / TICKS_PER_FRAME) as usize + 1));
        let tables = tables.filter(|_| segment.ticks.is_multiple_of(TICKS_PER_FRAME)).into_iter().flatten();
        let fits = shapes.chain(tables.map(|table| (Shape::Table, &table[..]))).any(|(shape, samples)| {
            segment.shape = shape;
            samples.clone_into(&mut segment.bends);
            self.follows(from, to, &segment)
        });
        fits.then_some(segment)
    }

    /// Segments with bends that hold at the nodes.
    fn bent_choices(&self, from: usize, ends: &[usize]) -> Vec<Choice> {
        let (mut choices, mut misses, mut checked) = (Vec::new(), 0, from);
        for to in ever_sparser(ends, 16) {
            if misses == MOST_BENT_MISSES
                || (std::mem::replace(&mut checked, to)..to).any(|at| self.trace.rests_after(at))
            {
                break;
            }
            let bent = self.bent(from, to);
            misses = if bent.is_some() { 0 } else { misses + 1 };
            choices.extend(bent.map(|segment| (to, segment)));
        }
        choices
    }

    fn bent(&self, from: usize, to: usize) -> Option<Segment> {
        let (trace, mut segment) = (self.trace, self.segment(from, to, Shape::Straight));
        let ticks = &trace.ticks[from..=to];
        let places = NODES.each_ref().map(|node| {
            let tick = f64::from(ticks[0]) + node.t * f64::from(segment.ticks);
            let before = ticks.partition_point(|at| f64::from(*at) <= tick) - 1;
            (from + before, (tick - f64::from(ticks[before])) / f64::from(ticks[before + 1] - ticks[before]))
        });
        // Bit k is set while k + 1 bends are enough for every value.
        let (mut enough, mut all_sizes) = (u32::MAX, Vec::new());
        for i in 0..trace.group.count {
            let steps = |index: usize| trace.at(index)[i] * self.steps_per_unit;
            let (first, change) = (self.rounded(trace.at(from)[i]) as f64, segment.changes[i] as f64);
            let (mut sizes, mut misses) = ([0.0; MOST_BENDS], places.map(|_| 0.0));
            for ((node, (before, share)), miss) in NODES.iter().zip(places).zip(&mut misses) {
                let wanted = steps(before) + (steps(before + 1) - steps(before)) * share;
                let sag = wanted - steps(from) - (steps(to) - steps(from)) * node.t;
                sizes.iter_mut().zip(&node.weights).for_each(|(size, weight)| *size += sag * weight);
                *miss = wanted - first - change * node.t;
            }
            let sizes = sizes.map(f64::round);
            let holds_with = |k: usize| {
                misses.iter_mut().zip(NODES.iter()).for_each(|(miss, node)| *miss -= sizes[k] * node.bends[k]);
                u32::from(misses.iter().all(|miss| miss.abs() <= self.tolerance)) << k
            };
            enough &= (0..MOST_BENDS).map(holds_with).sum::<u32>();
            if enough == 0 {
                return None;
            }
            all_sizes.push(sizes);
        }
        let order = enough.trailing_zeros() as usize + 1;
        segment.shape = Shape::Bent(order);
        segment.bends = all_sizes.iter().flat_map(|sizes| &sizes[..order]).map(|size| *size as i64).collect();
        Some(segment)
    }

    /// Whether a segment is within the tolerance at each sample, and along each straight stretch between two.
    /// Where the trace rests it must rest too, since even a creep within the tolerance makes a picture shimmer.
    fn follows(&self, from: usize, to: usize, segment: &Segment) -> bool {
        let trace = self.trace;
        let holds_at = |index: usize, passed: u32| {
            let t = f64::from(trace.ticks[index] + passed - trace.ticks[from]) / f64::from(segment.ticks);
            let share = f64::from(passed) / f64::from(trace.ticks[index + 1] - trace.ticks[index]);
            trace.at(index).iter().zip(trace.at(index + 1)).enumerate().all(|(i, (before, after))| {
                let wanted = (before + (after - before) * share) * self.steps_per_unit;
                (self.rounded(trace.at(from)[i]) as f64 + segment.moved(i, t) - wanted).abs() <= self.tolerance
            })
        };
        let is_still = segment.shape == Shape::Hold || segment.changes.iter().chain(&segment.bends).all(|it| *it == 0);
        let holds_after = |index: usize| {
            let span = trace.ticks[index + 1] - trace.ticks[index];
            let stride = if segment.shape == Shape::Straight { span } else { QUARTER_TICKS };
            (is_still || !trace.rests_after(index))
                && (0..span).step_by(stride as usize).all(|passed| holds_at(index, passed))
        };
        let jumps_last = segment.shape != Shape::Hold || trace.ticks[to] - trace.ticks[to - 1] == 1;
        // A wrong shape shows soonest well inside.
        jumps_last && holds_at(from + (to - from) / 3, 0) && (from..to).all(holds_after)
    }
}

/// The first `dense` of `ends`, then ones that are ever farther apart, and the last.
fn ever_sparser(ends: &[usize], dense: usize) -> impl Iterator<Item = usize> {
    let next = move |place: &usize| (place + 1 < ends.len()).then(|| (place + 1 + place / dense).min(ends.len() - 1));
    std::iter::successors(Some(0), next).filter_map(|place| ends.get(place).copied())
}

/// Roughly what a segment takes once it is gzipped, after one of shape `before`.
fn bits(segment: &Segment, before: Shape) -> u32 {
    let size = |number: &i64| 3 + (2 * number.unsigned_abs() + 1).ilog2();
    let timing = if segment.ticks.is_multiple_of(QUARTER_TICKS) { 5 } else { 15 };
    let shape = if segment.shape == before { 0 } else { 6 };
    let bends = if segment.shape == Shape::Table { 20 } else { segment.bends.iter().map(size).sum() };
    // A round number was typed in, and comes again.
    let change = |change: &i64| size(&(change >> change.trailing_zeros().clamp(3, 10).saturating_sub(3)));
    timing + shape + bends + segment.changes.iter().map(change).sum::<u32>()
}
