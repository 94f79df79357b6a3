//! Reads the engine's poses into a movie's values, so that constraints and symbols need no second solver.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::DAffine2;
use moorea_engine::unstable::{ActionId, Pose, Rig, Shown, Skin, Transform};

use super::layout::Layout;
use super::movie::{Movie, TICKS_PER_FRAME, channel};
use crate::excerpt::Excerpt;
use crate::{ExportError, Progress};

/// A layer that must grow this much to undo its parent's scale has a parent that is collapsing.
const MOST_GROWTH: f64 = 32.0;
/// Likewise, for one that must move this many of its parent's pixels.
const MOST_TRAVEL: f64 = 1e5;
const SAME_MATRIX: f64 = 1e-7;

pub(super) struct Sampler<'a> {
    rig: &'a Rig,
    layout: &'a Layout,
    /// With no skin, then with each skin that brings a symbol or a mesh, whose keys the first does not play.
    poses: Vec<Pose>,
    /// Whether the rig lacks some of the movie's layers.
    is_excerpt: bool,
    /// Where the offsets of its meshes are among the values.
    deforms: Vec<Range<usize>>,
    /// Layers that do not follow their parent while it is collapsed, and so need keys in the document's space.
    pub must_detach: BTreeSet<usize>,
}

impl<'a> Sampler<'a> {
    pub fn new(rig: &'a Rig, layout: &'a Layout, movie: &Movie) -> Self {
        let brings_keys = |skin: &Skin| {
            let has_keys = |layer, shown: Shown| {
                let mut nodes = rig.instances().iter().filter_map(|instance| instance.node_of(layer));
                let node = nodes.next().map(|node| &rig.nodes()[node]);
                node.is_some_and(|node| node.mesh(shown).is_some() || node.placed_instance(shown).is_some())
            };
            skin.swaps.iter().any(|((layer, _), shown)| shown.is_some_and(|shown| has_keys(*layer, shown)))
        };
        let skins: Vec<_> = rig.document().skins.iter().filter(|skin| brings_keys(skin)).cloned().collect();
        // All together, they reach a mesh that one skin puts inside another's symbol.
        let outfits = skins.chunks(1).chain((skins.len() > 1).then_some(&skins[..]));
        let poses = std::iter::once(&[][..]).chain(outfits).map(|outfit| {
            let mut pose = Pose::new(rig);
            pose.set_skins(outfit);
            pose
        });
        let displays = layout.displays_of.iter().flat_map(|displays| displays.values());
        let deforms = displays.filter_map(|display| movie.offsets_of(*display)).collect();
        let is_excerpt = layout.layers().len() < movie.layers.len();
        Self { rig, layout, poses: poses.collect(), is_excerpt, deforms, must_detach: BTreeSet::new() }
    }

    /// Writes its layers' values at one moment. Those of a symbol that is not showing are the movie's setup values.
    pub fn sample(&mut self, movie: &Movie, action: Option<ActionId>, tick: u32, values: &mut [f64]) {
        let rig = self.rig;
        self.pose(|pose| pose.set(rig, action, f64::from(tick) / f64::from(TICKS_PER_FRAME)));
        self.read(movie, values);
    }

    /// Every value of the setup pose.
    pub fn setup(&mut self, movie: &Movie) -> Vec<f64> {
        let mut values = vec![0.0; movie.setup.len()];
        self.sample(movie, None, 0, &mut values);
        let resting = (0..self.rig.instances().len()).filter(|instance| self.pose_of(*instance).is_none());
        resting.for_each(|instance| self.write_resting(instance, &mut values));
        values
    }

    /// Poses the rig under each skin that matters.
    pub fn pose(&mut self, set: impl Fn(&mut Pose)) {
        self.poses.iter_mut().for_each(set);
    }

    /// Writes its layers' values as they were last posed.
    pub fn read(&mut self, movie: &Movie, values: &mut [f64]) {
        let rig = self.rig;
        self.deforms.iter().for_each(|offsets| values[offsets.clone()].fill(0.0));
        for (index, instance) in rig.instances().iter().enumerate() {
            let Some(pose) = self.pose_of(index) else {
                for layer in self.layout.layer_of[instance.nodes.clone()].iter().chain(&self.layout.mount_of[index]) {
                    let own = layer * channel::COUNT..(layer + 1) * channel::COUNT;
                    values[own.clone()].copy_from_slice(&movie.setup[own]);
                }
                continue;
            };
            if let (Some(mount), Some((host, _))) = (self.layout.mount_of[index], instance.host) {
                write_transform(values, mount, &mount_transform(rig, index, pose.nodes()[host].local.origin));
                values[mount * channel::COUNT + channel::DISPLAY] = -1.0;
            }
            let collapsed: Vec<usize> =
                instance.nodes.clone().filter(|node| !self.write_node(movie, pose, *node, values)).collect();
            self.must_detach.extend(collapsed.into_iter().map(|node| self.layout.layer_of[node]));
        }
        self.write_depths(movie, 0, &mut 0.0, values);
    }

    /// One in which an instance shows.
    pub fn pose_of(&self, instance: usize) -> Option<&Pose> {
        self.poses.iter().find(|pose| pose.instances()[instance].active)
    }

    fn write_resting(&self, index: usize, values: &mut [f64]) {
        let instance = &self.rig.instances()[index];
        let origin = instance.host.map(|(host, _)| self.rig.nodes()[host].layer.setup.origin).unwrap_or_default();
        let mount = self.layout.mount_of[index].map(|mount| (mount, mount_transform(self.rig, index, origin)));
        let layers = instance
            .nodes
            .clone()
            .map(|node| (self.layout.layer_of[node], self.rig.nodes()[node].layer.setup.transform));
        for (layer, transform) in layers.chain(mount) {
            write_transform(values, layer, &transform);
            values[layer * channel::COUNT..][channel::TINT..=channel::DISPLAY]
                .copy_from_slice(&[1.0, 1.0, 1.0, 1.0, -1.0]);
        }
    }

    /// Returns false if its parent is too collapsed to carry it.
    fn write_node(&self, movie: &Movie, pose: &Pose, node: usize, values: &mut [f64]) -> bool {
        let (layer, posed, displays) =
            (self.layout.layer_of[node], &pose.nodes()[node], &self.layout.displays_of[node]);
        let parent = movie.layers[layer].parent.map_or(DAffine2::IDENTITY, |_| pose.parent_world(self.rig, node));
        let keyed = posed.local.transform;
        let is_solved = !(parent * keyed.matrix()).abs_diff_eq(posed.world, SAME_MATRIX);
        let local = if is_solved { within(parent, posed.world, &keyed) } else { Some(keyed) };
        write_transform(values, layer, &local.unwrap_or(keyed));

        let own = &mut values[layer * channel::COUNT..][..channel::COUNT];
        own[channel::DISPLAY] =
            posed.local.image.and_then(|shown| displays.get(&shown)).map_or(-1.0, |index| *index as f64);
        if self.layout.has_colour(node) {
            own[channel::ORIGIN..][..2].copy_from_slice(&posed.local.origin.to_array());
            own[channel::TINT..][..3].copy_from_slice(&posed.tint);
            own[channel::ALPHA] = posed.alpha;
        }

        let instance = self.rig.nodes()[node].instance;
        for posed in
            self.poses.iter().rev().filter(|pose| pose.instances()[instance].active).map(|pose| &pose.nodes()[node])
        {
            if let Some(start) = posed.shown.and_then(|shown| movie.displays[*displays.get(&shown)?].deform) {
                let offsets = posed.deform.iter().flat_map(|offset| offset.to_array());
                values[start..].iter_mut().zip(offsets).for_each(|(value, offset)| *value = offset);
            }
        }
        local.is_some()
    }

    /// Counts from the back through every layer, so that a change of image moves no other layer's depth, and what a
    /// game attaches to a bone has a place.
    fn write_depths(&self, movie: &Movie, index: usize, depth: &mut f64, values: &mut [f64]) {
        let nodes = &self.rig.instances()[index].nodes;
        let order = self.pose_of(index).map(|pose| &pose.instances()[index].order);
        for place in (0..nodes.len()).rev() {
            let node = nodes.start + order.map_or(place, |order| order[place]);
            let displays = &self.layout.displays_of[node];
            let at = self.layout.layer_of[node] * channel::COUNT + channel::DEPTH;
            // The layers that an excerpt leaves out keep their places.
            *depth = if index == 0 && self.is_excerpt { movie.setup[at] } else { *depth + 1.0 };
            values[at] = *depth;
            for placed in displays.keys().filter_map(|shown| self.rig.nodes()[node].placed_instance(*shown)) {
                self.write_depths(movie, placed, depth, values);
            }
        }
    }
}

/// An action on the few layers of a rig that are still being fitted.
pub(super) struct Remainder<'a> {
    pub excerpt: Excerpt,
    pub layout: Layout,
    pub action: ActionId,
    pub progress: &'a Progress,
}

impl Remainder<'_> {
    pub fn sampling(&self, movie: &Movie) -> impl FnMut(u32, &mut [f64]) -> Result<(), ExportError> {
        let mut sampler = Sampler::new(&self.excerpt.rig, &self.layout, movie);
        move |tick, values| self.progress.check().map(|()| sampler.sample(movie, Some(self.action), tick, values))
    }
}

/// The local transform that gives `world` under `parent`, unless that is too collapsed.
fn within(parent: DAffine2, world: DAffine2, keyed: &Transform) -> Option<Transform> {
    let matrix = (parent.matrix2.determinant() != 0.0).then(|| parent.inverse() * world)?;
    let local = Transform::from_matrix(&matrix, keyed);
    let largest_scale = MOST_GROWTH * keyed.scale.abs().max_element().max(1.0);
    (local.scale.abs().max_element() < largest_scale && local.position.distance(keyed.position) < MOST_TRAVEL)
        .then_some(local)
}

/// A symbol's place in its host, whose origin is `host_origin`.
fn mount_transform(rig: &Rig, instance: usize, host_origin: glam::DVec2) -> Transform {
    let display = rig.instances()[instance].host.and_then(|(host, display)| rig.nodes()[host].layer.display(display));
    display.map_or(Transform::IDENTITY, |display| Transform {
        position: display.layer_from_display().translation - host_origin,
        ..display.transform
    })
}

fn write_transform(values: &mut [f64], layer: usize, Transform { position, rotation, skew, scale }: &Transform) {
    values[layer * channel::COUNT..][..channel::ORIGIN]
        .copy_from_slice(&[position.x, position.y, *rotation, *skew, scale.x, scale.y]);
}
