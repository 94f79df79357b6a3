//! From local values to world transforms and colours.

use glam::{DAffine2, DVec2};

use super::skeleton::{Skeleton, Step};
use super::{InstancePose, NodePose, Pose, Rig, ik};
use crate::doc::{Blend, Inherit, Transform, wrap_degrees};

/// A layer's rotation in its symbol, for children that inherit rotation or scale but not both.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Heading {
    pub degrees: f64,
    /// Whether the x axis points the opposite way.
    flipped: bool,
}

/// What a layer takes from its parent, or a symbol's top layers from their host.
#[derive(Clone, Copy)]
struct Look {
    alpha: f64,
    tint: [f64; 3],
    hidden: bool,
}

impl Look {
    const PLAIN: Self = Self { alpha: 1.0, tint: [1.0; 3], hidden: false };
}

impl NodePose {
    fn look(&self) -> Look {
        Look { alpha: self.alpha, tint: self.tint, hidden: self.hidden }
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
            let outer_look = host.map_or(Look::PLAIN, |host| self.nodes[host].look());
            let outer_blend = host.map_or(Blend::Normal, |host| self.nodes[host].blend);
            let placement = host.map(|host| self.display_world(rig, host));

            // A symbol is solved in its own space, so that it looks the same wherever it is placed.
            let skeleton = &instance.skeleton;
            let nodes = &mut self.nodes[instance.nodes.clone()];
            take_steps(skeleton, &skeleton.steps, nodes, &self.instances[index], outer_look, outer_blend);
            self.instances[index].world = placement.unwrap_or_default();
            if let Some(placement) = placement {
                nodes.iter_mut().for_each(|node| node.world = placement * node.world);
            }
        }
    }
}

/// Poses a symbol's layers as if nothing placed it.
pub(super) fn solve_alone(skeleton: &Skeleton, steps: &[Step], nodes: &mut [NodePose], pose: &InstancePose) {
    take_steps(skeleton, steps, nodes, pose, Look::PLAIN, Blend::Normal);
}

fn take_steps(
    skeleton: &Skeleton,
    steps: &[Step],
    nodes: &mut [NodePose],
    pose: &InstancePose,
    outer_look: Look,
    outer_blend: Blend,
) {
    for step in steps {
        match *step {
            Step::Place(at) => {
                let layer = &skeleton.symbol.layers[at];
                let parent = skeleton.parents[at].map(|parent| &nodes[parent]);
                let look = parent.map_or(outer_look, NodePose::look);
                let local = &nodes[at].local.transform;
                let (world, heading) = place(local, layer.inherit, parent, skeleton.needs_heading[at]);
                let node = &mut nodes[at];
                (node.world, node.heading) = (world, heading);
                node.alpha = look.alpha * (node.local.alpha / 100.0).clamp(0.0, 1.0);
                node.tint = [0, 1, 2].map(|i| look.tint[i] * node.local.tint[i].clamp(0.0, 1.0));
                node.hidden = look.hidden || layer.hidden;
                node.blend = if layer.blend == Blend::Normal { outer_blend } else { layer.blend };
            }
            Step::Reach(chain) => {
                let (weight, bend_positive) = pose.constraints[chain.constraint];
                ik::reach(nodes, skeleton, chain, weight, bend_positive);
            }
            Step::Swing { bone, pivot, layer } => {
                let (radians, pivot) = (pose.swings[bone], nodes[pivot].world.translation);
                let node = &mut nodes[layer];
                node.world.translation = pivot + DVec2::from_angle(radians).rotate(node.world.translation - pivot);
                ik::turn(node, radians);
            }
        }
    }
}

/// A layer's transform in its symbol. The heading is only worked out where it is needed.
fn place(local: &Transform, inherit: Inherit, parent: Option<&NodePose>, needs_heading: bool) -> (DAffine2, Heading) {
    let heading_of = |transform: &Transform| Heading { degrees: transform.rotation, flipped: transform.scale.x < 0.0 };
    let Some(parent) = parent else { return (local.matrix(), heading_of(local)) };
    let mut own = *local;
    let (mut world, heading) = if inherit.scale {
        if !inherit.rotation {
            own.rotation -= parent.heading.degrees;
        }
        let world = parent.world * own.matrix();
        (world, if needs_heading { measure_heading(&world, &own, parent) } else { Heading::default() })
    } else {
        own.position = parent.world.transform_point2(own.position);
        if inherit.rotation {
            let mirrored = parent.world.matrix2.determinant() < 0.0;
            let parent_axis = parent.heading.degrees + if parent.heading.flipped { 180.0 } else { 0.0 };
            own.rotation = parent_axis + if mirrored { -own.rotation } else { own.rotation };
            own.skew += if mirrored && inherit.reflection { 180.0 } else { 0.0 };
        }
        (own.matrix(), heading_of(&own))
    };
    if !inherit.position {
        world.translation = local.position;
    }
    (world, heading)
}

/// The x axis's direction. A layer with a negative x scale counts as flipped while that axis points left.
fn measure_heading(world: &DAffine2, own: &Transform, parent: &NodePose) -> Heading {
    let axis = world.matrix2.x_axis;
    if axis.length_squared() == 0.0 {
        return Heading { degrees: parent.heading.degrees + own.rotation, flipped: false };
    }
    let flipped = own.scale.x < 0.0 && axis.x < 0.0;
    Heading { degrees: wrap_degrees(axis.to_angle().to_degrees() + if flipped { 180.0 } else { 0.0 }), flipped }
}
