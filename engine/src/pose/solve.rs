//! From local values to world transforms.
//!
//! A rotation is kept as a unit vector, so that adding two is a product and needs no trigonometry.

use glam::{DAffine2, DVec2};

use super::looks::Look;
use super::skeleton::{Joint, Skeleton, Step};
use super::{InstancePose, NodePose, Pose, Rig, ik};
use crate::doc::direction;

/// A layer's rotation in its symbol, for children that inherit rotation or scale but not both.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heading {
    pub direction: DVec2,
    /// Whether the x axis points the opposite way.
    flipped: bool,
}

impl Heading {
    pub const NONE: Self = Self { direction: DVec2::X, flipped: false };
}

/// The last angle that was asked for, and its direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Angle {
    degrees: f64,
    direction: DVec2,
}

impl Angle {
    pub const ZERO: Self = Self { degrees: 0.0, direction: DVec2::X };

    #[inline]
    fn direction_of(&mut self, degrees: f64) -> DVec2 {
        if degrees != self.degrees {
            *self = Self { degrees, direction: direction(degrees) };
        }
        self.direction
    }
}

impl Pose {
    /// Applies parents and constraints to the sampled values.
    pub fn solve(&mut self, rig: &Rig) {
        for (index, instance) in rig.instances().iter().enumerate() {
            if !self.instances[index].active {
                continue;
            }
            let host = instance.host.filter(|_| index != self.top).map(|(host, _)| host);
            let look = host.map_or(Look::PLAIN, |host| Look::of(&self.nodes[host]));
            let placement = host.map(|host| self.display_world(rig, host));

            let (skeleton, pose) = (&instance.skeleton, &mut self.instances[index]);
            let nodes = &mut self.nodes[instance.nodes.clone()];
            if pose.handed_down != Some(look) {
                look.hand_down(skeleton, nodes);
                pose.handed_down = Some(look);
            }
            // A symbol is solved in its own space, so that it looks the same wherever it is placed.
            solve_alone(skeleton, &skeleton.steps, nodes, pose);
            pose.world = placement.unwrap_or_default();
            if let Some(placement) = placement {
                nodes.iter_mut().for_each(|node| node.world = placement * node.world);
            }
        }
    }
}

/// Places a symbol's layers as if nothing placed it.
pub(super) fn solve_alone(skeleton: &Skeleton, steps: &[Step], nodes: &mut [NodePose], pose: &InstancePose) {
    for step in steps {
        match *step {
            Step::Place(layer) => place(nodes, layer, &skeleton.joints[layer]),
            Step::Reach(chain) => {
                let (weight, bend_positive) = pose.constraints[chain.constraint];
                ik::reach(nodes, skeleton, chain, weight, bend_positive);
            }
            Step::Swing { bone, pivot, layer } => {
                let (turn, pivot) = (direction(pose.swings[bone].to_degrees()), nodes[pivot].world.translation);
                let node = &mut nodes[layer];
                node.world.translation = pivot + turn.rotate(node.world.translation - pivot);
                ik::turn(node, turn);
            }
        }
    }
}

/// Works out a layer's transform in its symbol.
#[inline]
fn place(nodes: &mut [NodePose], layer: usize, joint: &Joint) {
    let node = &mut nodes[layer];
    let rotation = node.rotation.direction_of(node.local.transform.rotation);
    let skew = node.skew.direction_of(node.local.transform.skew);
    match joint.parent {
        Some(parent) if joint.is_plain => {
            let own = node.local.transform.matrix_with(rotation, skew);
            nodes[layer].world = nodes[parent].world * own;
        }
        Some(parent) => {
            let (world, heading) = place_under(&nodes[parent], &nodes[layer], joint, rotation, skew);
            (nodes[layer].world, nodes[layer].heading) = (world, heading);
        }
        None => {
            node.world = node.local.transform.matrix_with(rotation, skew);
            node.heading = Heading { direction: rotation, flipped: node.local.transform.scale.x < 0.0 };
        }
    }
}

/// The same, whatever the layer inherits. The heading is only measured where it is needed.
#[inline]
fn place_under(
    parent: &NodePose,
    node: &NodePose,
    joint: &Joint,
    mut rotation: DVec2,
    mut skew: DVec2,
) -> (DAffine2, Heading) {
    let (local, inherit) = (&node.local.transform, joint.inherit);
    let is_flipped = local.scale.x < 0.0;
    let (mut world, heading) = if inherit.scale {
        if !inherit.rotation {
            rotation = rotation.rotate(ik::undone(parent.heading.direction));
        }
        let world = parent.world * local.matrix_with(rotation, skew);
        (world, if joint.needs_heading { measure_heading(&world, rotation, is_flipped, parent) } else { Heading::NONE })
    } else {
        if inherit.rotation {
            if parent.world.matrix2.determinant() < 0.0 {
                rotation = ik::undone(rotation);
                skew = if inherit.reflection { -skew } else { skew };
            }
            let Heading { direction, flipped } = parent.heading;
            rotation = rotation.rotate(if flipped { -direction } else { direction });
        }
        let translation = parent.world.transform_point2(local.position);
        let world = DAffine2 { translation, ..local.matrix_with(rotation, skew) };
        (world, Heading { direction: rotation, flipped: is_flipped })
    };
    if !inherit.position {
        world.translation = local.position;
    }
    (world, heading)
}

/// The x axis's direction. A layer with a negative x scale counts as flipped while that axis points left.
#[inline]
fn measure_heading(world: &DAffine2, rotation: DVec2, has_negative_scale: bool, parent: &NodePose) -> Heading {
    let axis = world.matrix2.x_axis;
    if axis.length_squared() == 0.0 {
        return Heading { direction: parent.heading.direction.rotate(rotation), flipped: false };
    }
    let flipped = has_negative_scale && axis.x < 0.0;
    Heading { direction: ik::unit(if flipped { -axis } else { axis }), flipped }
}
