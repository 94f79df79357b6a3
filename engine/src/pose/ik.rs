//! One- and two-bone inverse kinematics. Bones turn; they never stretch.

use std::f64::consts::PI;

use glam::{DMat2, DVec2};

use super::NodePose;
use super::skeleton::{Chain, Skeleton};
use crate::doc::wrap_degrees;

/// Turns a placed chain `weight` of the way to its target.
pub(super) fn reach(nodes: &mut [NodePose], skeleton: &Skeleton, chain: Chain, weight: f64, bend_positive: bool) {
    if weight == 0.0 {
        return;
    }
    let target = nodes[chain.target].world.translation;
    let start = nodes[chain.first].world.translation;
    let Some(second) = chain.second else {
        let first = &mut nodes[chain.first];
        let aim = shortest((target - start).to_angle() - first.world.matrix2.x_axis.to_angle());
        return turn(first, aim * weight);
    };

    let upper = nodes[second].world.translation - start;
    let lower_axis = nodes[second].world.matrix2.x_axis;
    let lower_length = lower_axis.length() * skeleton.symbol.layers[second].length.unwrap_or(0.0).abs();
    let mirrored = skeleton.parents[chain.first].is_some_and(|parent| nodes[parent].world.matrix2.determinant() < 0.0);
    let direction = upper_direction(upper.length(), lower_length, target - start, bend_positive != mirrored);
    let upper_turn = shortest(direction - upper.to_angle());
    turn(&mut nodes[chain.first], upper_turn * weight);

    let joint = start + DVec2::from_angle(upper_turn * weight).rotate(upper);
    let lower_turn = shortest((target - joint).to_angle() - lower_axis.to_angle() - upper_turn);
    nodes[second].world.translation = joint;
    turn(&mut nodes[second], (upper_turn + lower_turn) * weight);
}

/// Where the first of two bones must point, in radians, for the second's tip to come closest to `target`.
fn upper_direction(upper: f64, lower: f64, target: DVec2, clockwise_bend: bool) -> f64 {
    let distance = target.length();
    let opening = if upper + lower <= distance || distance + lower <= upper {
        0.0
    } else if distance + upper <= lower {
        PI
    } else {
        ((upper * upper + distance * distance - lower * lower) / (2.0 * upper * distance)).clamp(-1.0, 1.0).acos()
    };
    target.to_angle() + if clockwise_bend { -opening } else { opening }
}

pub(super) fn turn(node: &mut NodePose, radians: f64) {
    node.world.matrix2 = DMat2::from_angle(radians) * node.world.matrix2;
    node.heading.degrees += radians.to_degrees();
}

fn shortest(radians: f64) -> f64 {
    wrap_degrees(radians.to_degrees()).to_radians()
}
