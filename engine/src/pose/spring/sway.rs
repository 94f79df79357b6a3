//! How far springs turn their bones through one action: simulated on first use, then only looked up.
//!
//! A symbol is simulated in its own space, so all of its placings share the result.

use std::ops::Range;
use std::sync::OnceLock;

use super::chain::{Chain, Drive, Motion};
use crate::doc::Action;
use crate::pose::skeleton::Skeleton;
use crate::pose::{InstancePose, NodePose, solve};

const STEPS_A_SECOND: f64 = 60.0;
const MOST_STEPS_A_FRAME: f64 = 8.0;
/// An action slower than this sways as if it were not.
const LONGEST_STEP_SECS: f64 = 0.05;
/// An action of more than two stretches is simulated a stretch at a time, so that an edit has a bounded cost.
const STRETCH_STEPS: i64 = 1024;
/// A stretch starts this much early, to have forgotten that it started at rest.
const LEAD_STEPS: i64 = 512;
/// Each stretch fades in over the end of the one before.
const OVERLAP_STEPS: i64 = 128;
/// How many stretches a player simulates before it starts.
const PREPARED_STRETCHES: usize = 16;
/// The search for a loop's periodic state ends after this many steps, or when a pass changes this little.
const MOST_WARM_UP_STEPS: usize = 8192;
const SETTLED_RADIANS: f64 = 1e-5;

/// One action's sway.
#[derive(Debug)]
pub(in crate::pose) struct Sway {
    steps_a_frame: f64,
    step_secs: f64,
    steps: i64,
    loops: bool,
    stretches: Vec<OnceLock<Turns>>,
}

/// Radians for each swinging bone, at each of a run of steps.
#[derive(Debug)]
struct Turns {
    first_step: i64,
    bones: usize,
    radians: Vec<f64>,
}

impl Turns {
    fn at(&self, step: f64, bone: usize) -> f64 {
        let last = self.radians.len() / self.bones - 1;
        let place = (step - self.first_step as f64).clamp(0.0, last as f64);
        let row = |row: usize| self.radians[row.min(last) * self.bones + bone];
        row(place as usize) + (row(place as usize + 1) - row(place as usize)) * place.fract()
    }
}

impl Sway {
    pub fn new(action: &Action, fps: f64) -> Self {
        let rate = fps * action.speed;
        // A power of two puts the steps on the moments at which exports may set keys.
        let steps_a_frame = (STEPS_A_SECOND / rate).log2().ceil().exp2().clamp(1.0, MOST_STEPS_A_FRAME);
        let steps = i64::from(action.length) * steps_a_frame as i64;
        Self {
            steps_a_frame,
            step_secs: (rate * steps_a_frame).recip().clamp(1e-6, LONGEST_STEP_SECS),
            steps,
            loops: action.plays != 1 && steps > 0,
            stretches: (0..(steps / STRETCH_STEPS).max(1)).map(|_| OnceLock::new()).collect(),
        }
    }

    /// Simulates now what would be simulated in the first minutes of playing.
    pub fn prepare(&self, skeleton: &Skeleton, action: usize) {
        let last = self.stretches.len() - 1;
        for stretch in (0..last.min(PREPARED_STRETCHES)).chain([last]) {
            self.stretch(skeleton, action, stretch);
        }
    }

    /// Writes each swinging bone's turn at a frame, in radians.
    pub fn sample(&self, skeleton: &Skeleton, action: usize, frame: f64, radians: &mut [f64]) {
        let (count, step) = (self.stretches.len(), frame * self.steps_a_frame);
        let index = ((step as i64 / STRETCH_STEPS).max(0) as usize).min(count - 1);
        let own = self.stretch(skeleton, action, index);
        let faded_in = (step - (index as i64 * STRETCH_STEPS) as f64) / OVERLAP_STEPS as f64;
        let before = match index {
            _ if count == 1 || faded_in >= 1.0 => None,
            0 => self.loops.then_some((count - 1, step + self.steps as f64)),
            _ => Some((index - 1, step)),
        };
        let before = before.map(|(index, step)| (self.stretch(skeleton, action, index), step));
        for (bone, turn) in radians.iter_mut().enumerate() {
            *turn = own.at(step, bone);
            if let Some((turns, step)) = before {
                *turn += (turns.at(step, bone) - *turn) * (1.0 - smooth_step(faded_in));
            }
        }
    }

    fn stretch(&self, skeleton: &Skeleton, action: usize, index: usize) -> &Turns {
        self.stretches[index].get_or_init(|| self.simulate(skeleton, action, self.steps_of(index)))
    }

    /// The steps to simulate for a stretch. In a loop they may run past either end.
    fn steps_of(&self, index: usize) -> Range<i64> {
        let start = index as i64 * STRETCH_STEPS;
        let end = if index + 1 == self.stretches.len() { self.steps } else { start + STRETCH_STEPS };
        match (self.stretches.len(), self.loops) {
            (1, _) => 0..self.steps,
            (_, true) => start - LEAD_STEPS..end + OVERLAP_STEPS,
            (_, false) => (start - LEAD_STEPS).max(0)..(end + OVERLAP_STEPS).min(self.steps),
        }
    }

    fn simulate(&self, skeleton: &Skeleton, action: usize, steps: Range<i64>) -> Turns {
        let (bones, rows) = (skeleton.springs.layers.len(), (steps.end - steps.start) as usize + 1);
        let mut turns = Turns { first_step: steps.start, bones, radians: vec![0.0; rows * bones] };
        // A chain that hangs from another is moved by its swing, and so waits for it.
        for chains in skeleton.springs.chains.chunk_by(|a, b| a.level == b.level) {
            for (chain, drive) in chains.iter().zip(self.drives(skeleton, action, chains, &steps, &turns)) {
                let rows = self.swing(chain, &drive);
                for (row, angles) in turns.radians.chunks_mut(bones).zip(rows.chunks(chain.bones.len())) {
                    chain.write_turns(angles, &mut row[chain.bones.clone()]);
                }
            }
        }
        turns
    }

    /// What the keys, IK and the springs simulated so far do to each of `chains`.
    fn drives(
        &self,
        skeleton: &Skeleton,
        action: usize,
        chains: &[Chain],
        steps: &Range<i64>,
        turns: &Turns,
    ) -> Vec<Drive> {
        let (symbol, (keys, bound)) = (&*skeleton.symbol, skeleton.action(action));
        let mut nodes: Vec<_> = symbol.layers.iter().map(|layer| NodePose::new(layer, 0)).collect();
        let mut pose = InstancePose::new(skeleton);
        let mut pose_at = |nodes: &mut [NodePose], step: i64, simulated: i64| {
            pose.frame = step as f64 / self.steps_a_frame;
            pose.sample_constraints(symbol, Some(keys));
            (0..turns.bones).for_each(|bone| pose.swings[bone] = turns.at(simulated as f64, bone));
            pose.weigh_swings(skeleton);
            for &layer in &skeleton.springs.movers {
                nodes[layer].local = symbol.layers[layer].setup.keyed(bound.layers[layer].as_deref(), pose.frame);
            }
            solve::solve_alone(skeleton, &skeleton.springs.steps, nodes, &pose);
        };
        let mut drives: Vec<_> = chains.iter().map(|_| Drive::new(self.step_secs, self.steps, steps.start)).collect();
        for simulated in steps.start..=steps.end {
            let wraps = self.loops && !(0..=self.steps).contains(&simulated);
            let step = if wraps { simulated.rem_euclid(self.steps) } else { simulated };
            pose_at(&mut nodes, step, simulated);
            // Keys that do not close the loop jump at its seam, which must not jerk the springs.
            let jumped = self.loops && (simulated == 0 || simulated == self.steps + 1);
            for (chain, drive) in chains.iter().zip(&mut drives) {
                drive.record(chain, &skeleton.springs.layers[chain.bones.clone()], symbol, &nodes, jumped);
            }
        }
        drives
    }

    /// A chain's angles at every step of its drive.
    fn swing(&self, chain: &Chain, drive: &Drive) -> Vec<f64> {
        let mut motion = Motion::at_rest(chain, drive);
        if !self.loops || self.stretches.len() > 1 {
            return motion.run(chain, drive, false);
        }
        for pass in 0..(MOST_WARM_UP_STEPS / self.steps as usize).max(2) {
            let start = motion.clone();
            motion.run(chain, drive, true);
            if motion.distance(&start, self.step_secs) < SETTLED_RADIANS {
                break;
            }
            // With little damping the passes circle the periodic state, and halfway between two is closer to it.
            if pass > 1 {
                motion.move_halfway_to(&start);
            }
        }
        let start = motion.clone();
        let mut rows = motion.run(chain, drive, true);
        close_loop(&mut rows, &start, &motion, self.steps as f64 * self.step_secs);
        rows
    }
}

/// Spreads what is left of the gap between a pass's ends, in angle and in speed, over the whole pass.
fn close_loop(rows: &mut [f64], start: &Motion, end: &Motion, pass_secs: f64) {
    let bones = start.angles.len();
    let last = rows.len() / bones - 1;
    for (index, row) in rows.chunks_mut(bones).enumerate() {
        let share = index as f64 / last as f64;
        let secs_left = (1.0 - share) * pass_secs;
        for (bone, angle) in row.iter_mut().enumerate() {
            *angle += (start.angles[bone] - end.angles[bone]) * smooth_step(share);
            // The speed is matched near the end alone, or a long pass would bend far to do it.
            *angle -= (start.speeds[bone] - end.speeds[bone]) * secs_left * share * share * (-8.0 * secs_left).exp();
        }
    }
    rows.copy_within(..bones, last * bones);
}

fn smooth_step(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}
