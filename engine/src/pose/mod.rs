//! Posing: a [`Rig`] is a document made ready to play, and a [`Pose`] is that rig at one moment.
//!
//! Posing is a pure function of rig, skins, action and frame, and reuses its buffers. It runs in three stages:
//! [`Pose::sample`] reads the keys, [`Pose::solve`] turns them into world transforms, and [`Pose::draw`] lists
//! what shows. Springs keep to this: the rig simulates an action once, and posing looks the result up.
//!
//! A pose remembers its last frame only to skip work: the result is the same, to the bit, as that of a new pose.

mod buttons;
mod clock;
mod draw;
mod events;
mod ik;
mod keys;
mod looks;
mod masks;
mod rig;
mod sample;
mod sequence;
mod size;
mod skeleton;
mod solve;
mod spring;

use std::sync::Arc;

use glam::{DAffine2, DVec2};

pub use buttons::{ButtonState, RigButton};
pub use events::TimedEvent;
pub use rig::{Instance, Node, Rig};

use crate::doc::{ActionId, Blend, Layer, Properties, Shown, Skin};

/// One of [`Rig::nodes`] at one moment. It is out of date while its instance is not [`InstancePose::active`].
#[derive(Clone, Debug)]
pub struct NodePose {
    /// The keyed values, before constraints and skins.
    pub local: Properties,
    /// What it shows, after skins.
    pub shown: Option<Shown>,
    /// Offsets for the vertices of the mesh that it shows; empty when there are none.
    pub deform: Vec<DVec2>,
    /// Document from layer, after constraints.
    pub world: DAffine2,
    /// From 0 to 1, multiplied through its parents and the layers that place its symbol.
    pub alpha: f64,
    /// Multiplied in the same way.
    pub tint: [f64; 3],
    /// Its own, or else that of the layer that places its symbol.
    pub blend: Blend,
    /// Whether it, a parent or a placing layer is hidden.
    pub hidden: bool,
    /// Where the rig keeps what is `shown`.
    showing: rig::Showing,
    heading: solve::Heading,
    rotation: solve::Angle,
    skew: solve::Angle,
}

/// One of [`Rig::instances`] at one moment.
#[derive(Clone, Debug)]
pub struct InstancePose {
    /// Whether its host shows it. The scene always is.
    pub active: bool,
    /// The action that it plays; `None` is the setup pose.
    pub action: Option<ActionId>,
    /// The frame of that action.
    pub frame: f64,
    /// Document from symbol.
    pub world: DAffine2,
    /// The weight of each constraint of its symbol, and whether the bend is positive.
    pub constraints: Vec<(f64, bool)>,
    /// Its layers' indices, top to bottom.
    pub order: Vec<usize>,
    /// How far springs turn each swinging bone, in radians.
    swings: Vec<f64>,
    clock: clock::Clock,
    /// Whether its nodes hold just what the keys of the clock's action gave them, in the pose's skins.
    is_as_keyed: bool,
    /// Where each of that action's tracks was last read.
    spans: Vec<keys::Span>,
    /// The look that its nodes' colours were worked out from, unless their own have changed since.
    handed_down: Option<looks::Look>,
}

impl NodePose {
    fn new(layer: &Layer, most_vertices: usize) -> Self {
        Self {
            local: layer.setup,
            shown: None,
            deform: Vec::with_capacity(most_vertices),
            world: DAffine2::IDENTITY,
            alpha: 1.0,
            tint: [1.0; 3],
            blend: Blend::Normal,
            hidden: false,
            showing: rig::Showing::Nothing,
            heading: solve::Heading::NONE,
            rotation: solve::Angle::ZERO,
            skew: solve::Angle::ZERO,
        }
    }

    #[inline]
    fn display_world(&self, part: Option<&rig::Part>) -> DAffine2 {
        let mut world = self.world;
        world.translation -= world.matrix2 * self.local.origin;
        part.map_or(world, |part| world * part.layer_from_display)
    }
}

impl InstancePose {
    fn new(skeleton: &skeleton::Skeleton) -> Self {
        Self {
            active: false,
            action: None,
            frame: 0.0,
            world: DAffine2::IDENTITY,
            constraints: vec![(0.0, true); skeleton.symbol.constraints.len()],
            order: (0..skeleton.symbol.layers.len()).collect(),
            swings: vec![0.0; skeleton.springs.layers.len()],
            clock: clock::Clock::default(),
            is_as_keyed: false,
            spans: Vec::new(),
            handed_down: None,
        }
    }

    /// Must follow any change to its nodes' local values that did not come from its keys.
    fn forget(&mut self) {
        (self.is_as_keyed, self.handed_down) = (false, None);
    }
}

/// A rig at one moment. It must only be used with the rig that it was made for.
#[derive(Clone, Debug)]
pub struct Pose {
    nodes: Vec<NodePose>,
    instances: Vec<InstancePose>,
    skins: Vec<Arc<Skin>>,
    /// The instance that was posed as the scene.
    top: usize,
}

impl Pose {
    /// The setup pose, with no skin.
    pub fn new(rig: &Rig) -> Self {
        let mut pose = Self {
            nodes: rig.nodes().iter().map(|node| NodePose::new(&node.layer, node.most_vertices())).collect(),
            instances: rig.instances().iter().map(|instance| InstancePose::new(&instance.skeleton)).collect(),
            skins: Vec::new(),
            top: 0,
        };
        pose.set(rig, None, 0.0);
        pose
    }

    /// The setup pose, with room to play any action without allocating.
    pub(crate) fn roomy(rig: &Rig) -> Self {
        let mut pose = Self::new(rig);
        for (pose, instance) in pose.instances.iter_mut().zip(rig.instances()) {
            let tracks = |action| instance.skeleton.action(action).1.tracks.len();
            pose.spans.reserve((0..instance.symbol().actions.len()).map(tracks).max().unwrap_or(0));
        }
        pose
    }

    /// Chooses the skins for the next [`Self::set`]. The last one that replaces a thing wins.
    pub fn set_skins(&mut self, skins: &[Arc<Skin>]) {
        skins.clone_into(&mut self.skins);
        self.instances.iter_mut().for_each(InstancePose::forget);
    }

    /// Poses the rig at a frame of one of the scene's actions, or in its setup pose.
    pub fn set(&mut self, rig: &Rig, action: Option<ActionId>, frame: f64) {
        self.sample(rig, action, frame);
        self.solve(rig);
    }

    /// Poses one instance at a frame of one of its own actions, as if it were the scene. Only it and what it places
    /// are active.
    pub fn set_inside(&mut self, rig: &Rig, instance: usize, action: Option<ActionId>, frame: f64) {
        self.sample_inside(rig, instance, action, frame);
        self.solve(rig);
    }

    /// One for each of [`Rig::nodes`].
    pub fn nodes(&self) -> &[NodePose] {
        &self.nodes
    }

    /// One for each of [`Rig::instances`].
    pub fn instances(&self) -> &[InstancePose] {
        &self.instances
    }

    /// Document from the space that a node's position is in.
    pub fn parent_world(&self, rig: &Rig, node: usize) -> DAffine2 {
        let Node { parent, instance, .. } = rig.nodes()[node];
        parent.map_or(self.instances[instance].world, |parent| self.nodes[parent].world)
    }

    /// Document from the space of what a node shows: an image's untrimmed pixels, a plain mesh's vertices, a hit
    /// area's shape or a symbol.
    pub fn display_world(&self, rig: &Rig, node: usize) -> DAffine2 {
        let pose = &self.nodes[node];
        pose.display_world(rig.nodes()[node].showing_part(pose.showing))
    }
}
