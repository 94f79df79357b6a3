//! From keys to local values.

use glam::DVec2;

use super::clock::{Clock, skinned};
use super::skeleton::Skeleton;
use super::{InstancePose, Node, NodePose, Pose, Rig};
use crate::doc::{Action, ActionId, Channel, Properties, Subject, Symbol, Track, Tracks, Value, wrap_degrees};

impl Pose {
    /// Reads the keys at a frame, which is kept within the action. [`Self::solve`] must follow.
    pub fn sample(&mut self, rig: &Rig, action: Option<ActionId>, frame: f64) {
        self.sample_inside(rig, 0, action, frame);
    }

    pub(super) fn sample_inside(&mut self, rig: &Rig, top: usize, action: Option<ActionId>, frame: f64) {
        self.top = top;
        for (index, instance) in rig.instances().iter().enumerate() {
            let clock = match instance.host {
                _ if index == top => {
                    let action = instance.symbol().actions.iter().position(|each| Some(each.id) == action);
                    Some(Clock::of_scene(instance, action, frame))
                }
                None => None,
                Some((host, _)) => {
                    let outer = &self.instances[rig.nodes()[host].instance];
                    if outer.active { outer.clock.of_placed(rig, &self.skins, instance) } else { None }
                }
            };
            let pose = &mut self.instances[index];
            pose.active = clock.is_some();
            let Some(clock) = clock else { continue };
            let playing = clock.action.map(|action| instance.skeleton.action(action));
            pose.clock = clock;
            pose.action = playing.map(|(action, _)| action.id);
            pose.frame = clock.pass_and_frame(instance).1;
            pose.sample_constraints(instance.symbol(), playing.map(|(action, _)| action));
            match clock.action.zip(playing.and_then(|(_, bound)| bound.sway.as_ref())) {
                Some((action, sway)) => sway.sample(&instance.skeleton, action, pose.frame, &mut pose.swings),
                None => pose.swings.fill(0.0),
            }
            pose.weigh_swings(&instance.skeleton);

            let order = playing.and_then(|(action, bound)| {
                let passed = action.track(Subject::Action, Channel::Order)?.keys_until(pose.frame).len();
                bound.orders.get(passed.checked_sub(1)?)
            });
            for (place, layer) in pose.order.iter_mut().enumerate() {
                *layer = order.map_or(place, |order| order[place]);
            }

            let nodes = self.nodes[instance.nodes.clone()].iter_mut().zip(&rig.nodes()[instance.nodes.clone()]);
            for (layer, (node_pose, node)) in nodes.enumerate() {
                let tracks = playing.and_then(|(_, bound)| bound.layers[layer].as_deref());
                node_pose.local = node.layer.setup.keyed(tracks, pose.frame);
                node_pose.shown = skinned(&self.skins, &node.layer, node_pose.local.image);
                node_pose.sample_deform(node, tracks, pose.frame);
            }
        }
    }

    /// Moves sampled values `share` of the way to those of `other`, for a cross-fade. Images, draw order and
    /// bends stay this pose's. [`Self::solve`] must follow.
    pub fn mix(&mut self, rig: &Rig, other: &Self, share: f64) {
        for ((pose, theirs), instance) in self.instances.iter_mut().zip(&other.instances).zip(rig.instances()) {
            if !(pose.active && theirs.active) {
                continue;
            }
            for ((weight, _), (their_weight, _)) in pose.constraints.iter_mut().zip(&theirs.constraints) {
                *weight += (their_weight - *weight) * share;
            }
            for (swing, their_swing) in pose.swings.iter_mut().zip(&theirs.swings) {
                *swing += (their_swing - *swing) * share;
            }
            for node in instance.nodes.clone() {
                self.nodes[node].mix(&other.nodes[node], share);
            }
        }
    }
}

impl Properties {
    /// These setup values with a layer's tracks applied at a frame.
    pub fn keyed(mut self, tracks: Option<&Tracks>, frame: f64) -> Self {
        for (channel, track) in tracks.into_iter().flatten() {
            if let Some(field) = self.number_mut(*channel) {
                *field = track.number(frame).unwrap_or(*field);
            } else if matches!(channel, Channel::Tint | Channel::Image)
                && let Some(value) = track.value(frame)
            {
                self.set(*channel, &value);
            }
        }
        self
    }
}

impl InstancePose {
    /// Applies each spring's mix. The constraints must have been sampled.
    pub(super) fn weigh_swings(&mut self, skeleton: &Skeleton) {
        for (swing, constraint) in self.swings.iter_mut().zip(&skeleton.springs.constraints) {
            *swing *= self.constraints[*constraint].0.clamp(0.0, 1.0);
        }
    }

    pub(super) fn sample_constraints(&mut self, symbol: &Symbol, action: Option<&Action>) {
        for (state, constraint) in self.constraints.iter_mut().zip(&symbol.constraints) {
            let bend_positive = constraint.ik().is_none_or(|ik| ik.bend_positive);
            let value = |channel| action?.track(constraint.id, channel)?.value(self.frame);
            let weight = value(Channel::Weight).and_then(|value| value.number()).unwrap_or(constraint.weight());
            *state = (weight, value(Channel::Bend).map_or(bend_positive, |value| value == Value::Flag(true)));
        }
    }
}

impl NodePose {
    fn sample_deform(&mut self, node: &Node, tracks: Option<&Tracks>, frame: f64) {
        self.deform.clear();
        let Some(part) = node.part(self.shown).and_then(|(_, part)| part.mesh.as_ref()) else { return };
        let track: Option<&Track> = part.deformed_by.and_then(|display| tracks?.get(&Channel::Deform(display)));
        if let Some((Value::Offsets(from), Value::Offsets(to), progress)) = track.and_then(|track| track.span(frame)) {
            let vertices = 0..part.mesh.vertices.len();
            self.deform.extend(vertices.map(|vertex| offset(from, vertex).lerp(offset(to, vertex), progress)));
        }
    }

    fn mix(&mut self, other: &Self, share: f64) {
        for channel in Channel::NUMBERS {
            if let (Some(ours), Some(theirs)) = (self.local.number_mut(channel), other.local.number(channel)) {
                let is_angle = matches!(channel, Channel::Rotation | Channel::Skew);
                *ours += if is_angle { wrap_degrees(theirs - *ours) } else { theirs - *ours } * share;
            }
        }
        for (ours, theirs) in self.local.tint.iter_mut().zip(other.local.tint) {
            *ours += (theirs - *ours) * share;
        }
        if self.shown == other.shown {
            self.deform.resize(self.deform.len().max(other.deform.len()), DVec2::ZERO);
            for (vertex, ours) in self.deform.iter_mut().enumerate() {
                *ours = ours.lerp(offset(&other.deform, vertex), share);
            }
        }
    }
}

#[inline]
pub(super) fn offset(offsets: &[DVec2], vertex: usize) -> DVec2 {
    offsets.get(vertex).copied().unwrap_or_default()
}
