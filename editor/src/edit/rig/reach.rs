//! Bending a chain of any length toward a point, for the pose tool. It makes plain angles and no constraint.

use glam::{DMat2, DVec2};

/// The tip is led to its goal in this many stages, so that the joints keep their sides.
const STAGES: u32 = 32;
const FINAL_STEPS: u32 = 64;
/// As a share of the chain's length. It calms a chain that is nearly straight.
const DAMPING: f64 = 0.02;
/// The most that a joint turns in one step, in radians.
const STEP_LIMIT: f64 = 0.1;
/// The bend, in radians, that lets a straight chain give way.
const FIRST_BEND: f64 = 0.02;

/// How far each joint turns, in radians clockwise, for the last of `points` to come closest to a goal.
///
/// `points` are the joints from the base outward, and then the tip. The goal is `distance` from the base and `sweep`
/// radians round it from the tip, which may be more than half a turn.
pub fn turns(points: &[DVec2], sweep: f64, distance: f64) -> Vec<f64> {
    let [base, .., tip] = *points else { return Vec::new() };
    let mut chain = Chain { points: points.to_vec(), turns: vec![0.0; points.len() - 1] };
    let length: f64 = points.windows(2).map(|bone| bone[0].distance(bone[1])).sum();
    if chain.turns.len() == 1 || length == 0.0 {
        chain.turn(0, sweep);
        return chain.turns;
    }
    let (start, distance) = (tip - base, distance.min(length));
    if length - start.length() < length * 1e-6 && distance < length * (1.0 - 1e-4) {
        (1..chain.turns.len()).for_each(|joint| chain.turn(joint, FIRST_BEND.copysign(sweep)));
    }
    for step in 1..=4 * STAGES + FINAL_STEPS {
        let share = (f64::from(step.div_ceil(4)) / f64::from(STAGES)).min(1.0);
        let radius = start.length() + (distance - start.length()) * share;
        chain.step_toward(base + DVec2::from_angle(start.to_angle() + sweep * share) * radius, DAMPING * length);
    }
    chain.turns
}

struct Chain {
    points: Vec<DVec2>,
    turns: Vec<f64>,
}

impl Chain {
    fn turn(&mut self, joint: usize, radians: f64) {
        let (pivot, rotation) = (self.points[joint], DVec2::from_angle(radians));
        self.points[joint + 1..].iter_mut().for_each(|point| *point = pivot + rotation.rotate(*point - pivot));
        self.turns[joint] += radians;
    }

    /// One step of damped least squares, which shares the turning among the joints.
    fn step_toward(&mut self, goal: DVec2, damping: f64) {
        let [joints @ .., tip] = &self.points[..] else { return };
        let tip_speeds: Vec<_> = joints.iter().map(|joint| (tip - joint).perp()).collect();
        let spread: DMat2 = tip_speeds.iter().map(|speed| DMat2::from_cols(speed * speed.x, speed * speed.y)).sum();
        let pull = (spread + DMat2::IDENTITY * damping * damping).inverse() * (goal - tip);
        let largest = tip_speeds.iter().map(|speed| speed.dot(pull).abs()).fold(STEP_LIMIT, f64::max);
        for (joint, speed) in tip_speeds.iter().enumerate() {
            self.turn(joint, speed.dot(pull) * STEP_LIMIT / largest);
        }
    }
}
