//! The physics of one springy chain.
//!
//! Each bone has one number: how far it points from its keyed direction. Neighbours pull on each other equally,
//! so a wave runs down the chain and gains no energy, however many bones it has. The pull is integrated
//! implicitly, which is stable at any stiffness.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use glam::DVec2;

use crate::doc::{Spring, Symbol, wrap_degrees};
use crate::pose::NodePose;

/// How often a chain swings at no stiffness and at full, in hertz.
const FREQUENCIES: (f64, f64) = (0.25, 6.0);
/// The damping ratio at no damping. At full it is 1.
const LEAST_DAMPING: f64 = 0.02;
/// A slack chain is damped as if it swung at this many radians a second, since gravity makes it.
const LEAST_DAMPED_RATE: f64 = 5.0;
/// The share of the damping that resists bending, and so calms ripples more than the main swing.
const RIPPLE_DAMPING: f64 = 0.15;
/// The share of the damping that is still air, and so trails a chain that moves steadily.
const AIR_DAMPING: f64 = 0.5;
/// More than this in one step, in radians or chain lengths, is a jump and not a movement.
const MOST_IN_A_STEP: f64 = 0.5;
/// Short of half a turn, so that a baked rotation never wraps.
const MOST_TURN: f64 = 3.1;
/// Stands in for the length of a layer that has none, in pixels.
const USUAL_LENGTH: f64 = 50.0;
const SETTLING_ROUNDS: usize = 200;

/// A swinging bone, with those of the same spring that hang from it.
#[derive(Debug)]
pub(super) struct Chain {
    /// Its places among the symbol's swinging bones. Parents come first.
    pub bones: Range<usize>,
    /// How many other chains it hangs from.
    pub level: usize,
    /// For each bone, the one of the chain that it hangs from.
    parents: Vec<Option<usize>>,
    /// For each bone, how far down the chain its middle is, from 0 to 1.
    places: Vec<f64>,
    /// Between neighbours, in radians a second squared for each radian.
    pull: f64,
    drag: f64,
    ripple_drag: f64,
    gravity: f64,
    wind: f64,
    gusts: f64,
}

impl Chain {
    pub fn new(spring: &Spring, first_bone: usize, parents: Vec<Option<usize>>, level: usize) -> Self {
        let mut depths: Vec<f64> = Vec::with_capacity(parents.len());
        for parent in &parents {
            depths.push(parent.map_or(0.0, |parent| depths[parent] + 1.0));
        }
        let count = depths.iter().copied().fold(0.0, f64::max) + 1.0;
        let rate = TAU * (FREQUENCIES.0 + (FREQUENCIES.1 - FREQUENCIES.0) * spring.stiffness.clamp(0.0, 1.0).powi(2));
        let ratio = LEAST_DAMPING + (1.0 - LEAST_DAMPING) * spring.damping.clamp(0.0, 1.0).powi(2);
        Self {
            bones: first_bone..first_bone + parents.len(),
            level,
            parents,
            places: depths.iter().map(|depth| (depth + 0.5) / count).collect(),
            // This gives the whole chain the same frequency for any count of bones.
            pull: (rate / (2.0 * (PI / (4.0 * count + 2.0)).sin())).powi(2),
            drag: 2.0 * ratio * rate.max(LEAST_DAMPED_RATE) * (1.0 - RIPPLE_DAMPING),
            ripple_drag: 2.0 * ratio * RIPPLE_DAMPING / rate,
            gravity: spring.gravity,
            wind: spring.wind,
            gusts: spring.gusts,
        }
    }

    /// From each bone's angle to its turn, which leaves out what it takes from its parent.
    pub fn write_turns(&self, angles: &[f64], turns: &mut [f64]) {
        for (bone, turn) in turns.iter_mut().enumerate() {
            *turn = self.bend(angles, bone).clamp(-MOST_TURN, MOST_TURN);
        }
    }

    fn bend(&self, angles: &[f64], bone: usize) -> f64 {
        angles[bone] - self.parents[bone].map_or(0.0, |parent| angles[parent])
    }

    fn add_pulls(&self, angles: &[f64], torques: &mut [f64]) {
        for (bone, parent) in self.parents.iter().enumerate() {
            let pull = self.pull * self.bend(angles, bone);
            torques[bone] -= pull;
            if let Some(parent) = *parent {
                torques[parent] += pull;
            }
        }
    }

    /// Replaces `values` with the x for which `own` · x, less `coupling` · the pulls of x, equals them.
    fn solve(&self, own: f64, coupling: f64, values: &mut [f64], diagonal: &mut [f64]) {
        let link = coupling * self.pull;
        diagonal.fill(own + link);
        for (bone, parent) in self.parents.iter().enumerate().rev() {
            if let Some(parent) = *parent {
                diagonal[parent] += link - link * link / diagonal[bone];
                values[parent] += link * values[bone] / diagonal[bone];
            }
        }
        for (bone, parent) in self.parents.iter().enumerate() {
            values[bone] = (values[bone] + parent.map_or(0.0, |parent| link * values[parent])) / diagonal[bone];
        }
    }

    /// The torque on a bone of a force on the whole chain. Those near the root bear the rest.
    fn torque(&self, bone: usize, direction: f64, force: DVec2) -> f64 {
        2.0 * (1.0 - self.places[bone]) * DVec2::from_angle(direction).perp_dot(force)
    }
}

/// How the keys move a chain, step by step.
pub(super) struct Drive {
    step_secs: f64,
    action_steps: i64,
    first_step: i64,
    /// The chain at its longest, in pixels.
    length: f64,
    /// For each moment, how far the first joint has moved since the one before.
    shifts: Vec<DVec2>,
    /// For each moment and bone, where it points and how far it has turned since the moment before.
    directions: Vec<(f64, f64)>,
    joint: DVec2,
    mirrored: bool,
}

impl Drive {
    pub fn new(step_secs: f64, action_steps: i64, first_step: i64) -> Self {
        let (shifts, directions) = (Vec::new(), Vec::new());
        Self {
            step_secs,
            action_steps,
            first_step,
            length: 1.0,
            shifts,
            directions,
            joint: DVec2::ZERO,
            mirrored: false,
        }
    }

    /// Adds the next moment. After a jump, the chain is taken to have kept its speed.
    pub fn record(&mut self, chain: &Chain, layers: &[usize], symbol: &Symbol, nodes: &[NodePose], jumped: bool) {
        let root = nodes[layers[0]].world;
        let mirrored = root.matrix2.determinant() < 0.0;
        let jumped = jumped || mirrored != self.mirrored;
        let last_shift = self.shifts.last().copied();
        self.shifts
            .push(last_shift.map_or(DVec2::ZERO, |last| if jumped { last } else { root.translation - self.joint }));
        (self.joint, self.mirrored) = (root.translation, mirrored);
        for &layer in layers {
            let length = symbol.layers[layer].length.filter(|length| *length != 0.0).unwrap_or(USUAL_LENGTH);
            let along = nodes[layer].world.matrix2.x_axis * length;
            self.length = self.length.max((nodes[layer].world.translation + along).distance(self.joint));
            let last = self.directions.len().checked_sub(chain.bones.len()).map(|last| self.directions[last]);
            let direction = along.to_angle();
            let turn = last.map_or(0.0, |(last_direction, last_turn)| {
                let turn = wrap_degrees((direction - last_direction).to_degrees()).to_radians();
                if jumped { last_turn } else { turn.clamp(-MOST_IN_A_STEP, MOST_IN_A_STEP) }
            });
            self.directions.push((direction, turn));
        }
    }

    /// Of the first joint, on its way to a moment, in chain lengths a second.
    fn velocity(&self, moment: usize) -> DVec2 {
        (self.shifts[moment] / self.length).clamp_length_max(MOST_IN_A_STEP) / self.step_secs
    }

    /// Gravity and wind on a bone, in chain lengths a second squared.
    fn weather(&self, chain: &Chain, moment: usize, bone: usize) -> DVec2 {
        let mut wind = DVec2::X;
        if chain.wind != 0.0 && self.action_steps > 0 {
            // Gusts come a whole number of times in an action, so that it loops, and reach the tip late.
            let share = (self.first_step + moment as i64) as f64 / self.action_steps as f64;
            let secs = self.action_steps as f64 * self.step_secs;
            let wave = |hertz: f64| (TAU * share * (secs * hertz).ceil() - PI * chain.places[bone]).sin();
            wind += chain.gusts * DVec2::new(0.7 * wave(0.5) + 0.3 * wave(1.7), 0.5 * wave(1.3));
        }
        // A force that would turn the chain by more than a radian in one step cannot be followed.
        let strongest = MOST_IN_A_STEP / self.step_secs.powi(2);
        ((wind * chain.wind + DVec2::Y * chain.gravity) / self.length).clamp_length_max(strongest)
    }
}

/// A chain's state: each bone's angle from its keyed direction, and that angle's speed.
#[derive(Clone)]
pub(super) struct Motion {
    pub angles: Vec<f64>,
    pub speeds: Vec<f64>,
}

impl Motion {
    /// Hanging still in the gravity and wind of its drive's first moment.
    pub fn at_rest(chain: &Chain, drive: &Drive) -> Self {
        let zeros = || vec![0.0; chain.bones.len()];
        let (mut angles, mut moves, mut diagonal) = (zeros(), zeros(), zeros());
        let forces: Vec<_> = (0..angles.len()).map(|bone| drive.weather(chain, 0, bone)).collect();
        let strongest = forces.iter().map(|force| 2.0 * force.length()).fold(0.0, f64::max);
        for _ in (0..SETTLING_ROUNDS).take_while(|_| strongest > 0.0) {
            for (bone, torque) in moves.iter_mut().enumerate() {
                *torque = chain.torque(bone, drive.directions[bone].0 + angles[bone], forces[bone]);
            }
            chain.add_pulls(&angles, &mut moves);
            chain.solve(strongest, 1.0, &mut moves, &mut diagonal);
            angles.iter_mut().zip(&moves).for_each(|(angle, change)| *angle += change);
        }
        Self { angles, speeds: zeros() }
    }

    /// Follows the drive to its end, and returns the angles at each moment. A drive that `repeats` comes into its
    /// first moment as it does into its last.
    pub fn run(&mut self, chain: &Chain, drive: &Drive, repeats: bool) -> Vec<f64> {
        let (bones, last, secs) = (self.angles.len(), drive.shifts.len() - 1, drive.step_secs);
        let (mut means, mut diagonal) = (vec![0.0; bones], vec![0.0; bones]);
        let mut rows = Vec::with_capacity((last + 1) * bones);
        rows.extend(&self.angles);
        for moment in 0..last {
            let (before, next) = (if moment == 0 && repeats { last } else { moment }, moment + 1);
            let inertia = (drive.velocity(before) - drive.velocity(next)) / secs;
            let air = chain.drag * AIR_DAMPING;
            let felt = inertia - drive.velocity(next) * air;
            for (bone, mean) in means.iter_mut().enumerate() {
                let (direction, turn) = drive.directions[next * bones + bone];
                let spin_up = (turn - drive.directions[before * bones + bone].1) / secs;
                let midway = direction + self.angles[bone] + (self.speeds[bone] * secs - turn) / 2.0;
                let torque = chain.torque(bone, midway, felt + drive.weather(chain, moment, bone));
                *mean = (2.0 * self.speeds[bone] - spin_up - turn * air) / secs + torque;
            }
            chain.add_pulls(&self.angles, &mut means);
            chain.solve(2.0 / secs + chain.drag, secs / 2.0 + chain.ripple_drag, &mut means, &mut diagonal);
            for ((angle, speed), mean) in self.angles.iter_mut().zip(&mut self.speeds).zip(&means) {
                (*angle, *speed) = (*angle + mean * secs, 2.0 * mean - *speed);
                if angle.is_nan() || angle.abs() > PI {
                    (*angle, *speed) = (PI.copysign(*angle), 0.0);
                }
            }
            rows.extend(&self.angles);
        }
        rows
    }

    /// The most by which a bone of two motions differs after a step, in radians.
    pub fn distance(&self, other: &Self, step_secs: f64) -> f64 {
        let most =
            |ours: &[f64], theirs: &[f64]| ours.iter().zip(theirs).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        most(&self.angles, &other.angles) + most(&self.speeds, &other.speeds) * step_secs
    }

    pub fn move_halfway_to(&mut self, other: &Self) {
        let ours = self.angles.iter_mut().chain(&mut self.speeds);
        ours.zip(other.angles.iter().chain(&other.speeds)).for_each(|(ours, theirs)| *ours = ours.midpoint(*theirs));
    }
}
