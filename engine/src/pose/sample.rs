//! From keys to local values.

use std::sync::Arc;

use glam::DVec2;

use super::clock::{Clock, skinned};
use super::keys::{BoundTrack, BoundTracks, Span};
use super::skeleton::{BoundAction, Skeleton};
use super::{Instance, InstancePose, Node, NodePose, Pose, Rig};
use crate::doc::{Action, ActionId, Channel, Properties, Skin, Subject, Symbol, Track, Tracks, Value, wrap_degrees};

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
            let layers = &rig.nodes()[instance.nodes.clone()];
            let mut nodes = Nodes { rig, skins: &self.skins, layers, poses: &mut self.nodes[instance.nodes.clone()] };
            pose.sample(instance, clock, &mut nodes);
        }
    }

    /// Moves sampled values `share` of the way to those of `other`, for a cross-fade. Images, draw order and
    /// bends stay this pose's. [`Self::solve`] must follow.
    pub fn mix(&mut self, rig: &Rig, other: &Self, share: f64) {
        for ((pose, theirs), instance) in self.instances.iter_mut().zip(&other.instances).zip(rig.instances()) {
            if !(pose.active && theirs.active) {
                continue;
            }
            pose.forget();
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

/// The nodes of one instance, while they are sampled.
struct Nodes<'a> {
    rig: &'a Rig,
    skins: &'a [Arc<Skin>],
    layers: &'a [Node],
    poses: &'a mut [NodePose],
}

impl Nodes<'_> {
    fn reset(&mut self) {
        for layer in 0..self.poses.len() {
            self.poses[layer].local = self.layers[layer].layer.setup;
            self.poses[layer].deform.clear();
            self.show_image(layer);
        }
    }

    fn show_image(&mut self, layer: usize) {
        let (node, pose) = (&self.layers[layer], &mut self.poses[layer]);
        pose.shown = skinned(self.skins, &node.layer, pose.local.image);
        pose.showing = self.rig.showing(node, pose.shown);
    }

    /// Writes the values that may have changed since `spans` were last moved, and says whether there were any.
    #[inline]
    fn read(&mut self, tracks: &[BoundTrack], spans: &mut [Span], frame: f64) -> bool {
        let mut has_written = false;
        for (bound, span) in tracks.iter().zip(spans) {
            if span.move_to(bound, frame) {
                has_written = true;
                let number = span.number(bound, frame);
                match self.poses[bound.layer].local.number_mut(bound.channel) {
                    Some(field) => *field = number,
                    None => self.read_tint_or_image(bound, frame),
                }
            }
        }
        has_written
    }

    #[inline(never)]
    fn read_tint_or_image(&mut self, bound: &BoundTrack, frame: f64) {
        let setup = self.layers[bound.layer].layer.setup.get(bound.channel);
        for value in [setup, bound.track.value(frame)].iter().flatten() {
            self.poses[bound.layer].local.set(bound.channel, value);
        }
        self.show_image(bound.layer);
    }
}

impl InstancePose {
    /// Starts from the setup pose when the action is new, and otherwise reads only what is keyed.
    fn sample(&mut self, instance: &Instance, clock: Clock, nodes: &mut Nodes) {
        let skeleton = &*instance.skeleton;
        let playing = clock.action.map(|action| skeleton.action(action));
        let is_new = !self.is_as_keyed || self.clock.action != clock.action;
        self.clock = clock;
        self.frame = clock.pass_and_frame(instance).1;
        if is_new {
            self.reset(playing);
            nodes.reset();
        }
        if is_new || playing.is_some_and(|(_, bound)| bound.keys_constraints) {
            self.sample_constraints(instance.symbol(), playing.map(|(action, _)| action));
        }
        let Some((index, (action, bound))) = clock.action.zip(playing) else { return };
        if let Some(sway) = &bound.sway {
            sway.sample(skeleton, index, self.frame, &mut self.swings);
            self.weigh_swings(skeleton);
        }
        if !bound.orders.is_empty() {
            let passed = action.track(Subject::Action, Channel::Order).map_or(0, |it| it.keys_until(self.frame).len());
            self.set_order(bound.orders[..passed].last());
        }

        let BoundTracks { motions, looks, deformed } = &bound.tracks;
        let (motion_spans, look_spans) = self.spans.split_at_mut(motions.len());
        nodes.read(motions, motion_spans, self.frame);
        if nodes.read(looks, look_spans, self.frame) {
            self.handed_down = None;
        }
        for &layer in deformed {
            nodes.poses[layer].sample_deform(&nodes.layers[layer], bound.layers[layer].as_deref(), self.frame);
        }
    }

    fn reset(&mut self, playing: Option<(&Action, &BoundAction)>) {
        self.action = playing.map(|(action, _)| action.id);
        (self.is_as_keyed, self.handed_down) = (true, None);
        self.spans.clear();
        self.spans.resize(playing.map_or(0, |(_, bound)| bound.tracks.len()), Span::NONE);
        self.swings.fill(0.0);
        self.set_order(None);
    }

    fn set_order(&mut self, keyed: Option<&Vec<usize>>) {
        match keyed {
            Some(order) => self.order.clone_from(order),
            None => self.order.iter_mut().enumerate().for_each(|(place, layer)| *layer = place),
        }
    }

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
        let Some(part) = node.showing_part(self.showing).and_then(|part| part.mesh.as_ref()) else { return };
        let track: Option<&Track> = part.deformed_by.and_then(|display| tracks?.get(&Channel::Deform(display)));
        if let Some((Value::Offsets(from), Value::Offsets(to), progress)) = track.and_then(|track| track.span(frame)) {
            let count = part.mesh.vertices.len();
            let in_both = from.iter().zip(to.iter()).take(count);
            self.deform.extend(in_both.map(|(from, to)| from.lerp(*to, progress)));
            let rest = self.deform.len()..count;
            self.deform.extend(rest.map(|vertex| offset(from, vertex).lerp(offset(to, vertex), progress)));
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
fn offset(offsets: &[DVec2], vertex: usize) -> DVec2 {
    offsets.get(vertex).copied().unwrap_or_default()
}
