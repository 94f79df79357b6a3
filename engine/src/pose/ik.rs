//! One- and two-bone inverse kinematics. Bones turn; they never stretch. A turn is a unit vector.

use glam::{DMat2, DVec2};

use super::NodePose;
use super::skeleton::{Chain, Skeleton};

/// Turns a placed chain `weight` of the way to its target.
pub(super) fn reach(nodes: &mut [NodePose], skeleton: &Skeleton, chain: Chain, weight: f64, bend_positive: bool) {
    if weight == 0.0 {
        return;
    }
    let target = nodes[chain.target].world.translation;
    let start = nodes[chain.first].world.translation;
    let Some(second) = chain.second else {
        let first = &mut nodes[chain.first];
        let aim = between(first.world.matrix2.x_axis, target - start);
        return turn(first, share_of(aim, weight));
    };

    let upper = nodes[second].world.translation - start;
    let lower_axis = nodes[second].world.matrix2.x_axis;
    let lower_length = lower_axis.length() * skeleton.symbol.layers[second].length.unwrap_or(0.0).abs();
    let mirrored = skeleton.parents[chain.first].is_some_and(|parent| nodes[parent].world.matrix2.determinant() < 0.0);
    let opening = opening(upper.length(), lower_length, (target - start).length());
    let opening = if bend_positive != mirrored { undone(opening) } else { opening };
    let whole_upper_turn = between(upper, target - start).rotate(opening);
    let upper_turn = share_of(whole_upper_turn, weight);
    turn(&mut nodes[chain.first], upper_turn);

    let joint = start + upper_turn.rotate(upper);
    let lower_turn = between(lower_axis, target - joint).rotate(undone(whole_upper_turn));
    nodes[second].world.translation = joint;
    turn(&mut nodes[second], upper_turn.rotate(share_of(lower_turn, weight)));
}

/// How far the first of two bones must turn from the target for the second's tip to come closest to it.
fn opening(upper: f64, lower: f64, distance: f64) -> DVec2 {
    if upper + lower <= distance || distance + lower <= upper {
        DVec2::X
    } else if distance + upper <= lower {
        DVec2::NEG_X
    } else {
        let cosine =
            ((upper * upper + distance * distance - lower * lower) / (2.0 * upper * distance)).clamp(-1.0, 1.0);
        DVec2::new(cosine, (1.0 - cosine * cosine).sqrt())
    }
}

#[inline]
pub(super) fn turn(node: &mut NodePose, turn: DVec2) {
    node.world.matrix2 = DMat2::from_cols(turn, turn.perp()) * node.world.matrix2;
    node.heading.direction = node.heading.direction.rotate(turn);
}

/// The same turn the other way.
#[inline]
pub(super) fn undone(turn: DVec2) -> DVec2 {
    DVec2::new(turn.x, -turn.y)
}

/// A vector's direction. One that has none points along x.
#[inline]
pub(super) fn unit(vector: DVec2) -> DVec2 {
    let length = vector.length();
    if length > 0.0 { vector / length } else { DVec2::X }
}

#[inline]
fn between(from: DVec2, to: DVec2) -> DVec2 {
    unit(to).rotate(undone(unit(from)))
}

/// Part of a turn, taken the short way round. Half a circle goes clockwise.
#[inline]
fn share_of(turn: DVec2, share: f64) -> DVec2 {
    if share == 1.0 {
        return turn;
    }
    let radians = if turn.y == 0.0 { 0.0_f64.atan2(turn.x) } else { turn.to_angle() };
    DVec2::from_angle(radians * share)
}
