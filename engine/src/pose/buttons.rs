//! Buttons, and the states that play over an action.

use glam::DVec2;

use super::{Instance, InstancePose, Pose, Rig};
use crate::doc::{ActionId, DisplayKind, Subject};

/// One placing of a layer that has a button.
#[derive(Clone, Debug, PartialEq)]
pub struct RigButton {
    /// The node of its hit area.
    pub node: usize,
    /// What plays under the pointer, or with the keyboard's focus.
    pub hover: Option<ButtonState>,
    /// What plays while it is held down.
    pub pressed: Option<ButtonState>,
}

/// An action that takes over the layers that it keys, while the others play on.
#[derive(Clone, Debug, PartialEq)]
pub struct ButtonState {
    /// The instance that holds the button.
    pub instance: usize,
    /// An action of that instance's symbol.
    pub action: ActionId,
    /// The keyed layers, their descendants and all that those place, in ascending order.
    pub nodes: Vec<usize>,
    /// Those of `nodes` that follow a parent or a host which is not taken over.
    pub tops: Vec<usize>,
}

impl Rig {
    /// Every button, in the order of the nodes. A state whose action does not exist is left out.
    pub fn buttons(&self) -> Vec<RigButton> {
        let button = |node: usize| {
            let button = self.nodes()[node].layer.button.as_ref()?;
            let state = |name: &Option<String>| self.state(self.nodes()[node].instance, name.as_ref()?);
            Some(RigButton { node, hover: state(&button.hover), pressed: state(&button.pressed) })
        };
        (0..self.nodes().len()).filter_map(button).collect()
    }

    fn state(&self, instance: usize, action: &str) -> Option<ButtonState> {
        let (nodes, holder) = (self.nodes(), &self.instances()[instance]);
        let action = holder.symbol().action_named(action)?;
        let is_keyed = |node: usize| action.tracks.contains_key(&Subject::Layer(nodes[node].layer.id));
        let is_taken = |node: usize| std::iter::successors(Some(node), |node| nodes[*node].parent).any(is_keyed);
        let mut taken: Vec<usize> = holder.nodes.clone().filter(|node| is_taken(*node)).collect();
        let tops = taken.iter().copied().filter(|node| !nodes[*node].parent.is_some_and(is_taken)).collect();
        // The instances inside one follow it directly.
        for inner in &self.instances()[instance + 1..] {
            match inner.host {
                Some((host, _)) if host >= holder.nodes.start => {
                    taken
                        .extend(inner.nodes.clone().filter(|_| taken.binary_search(&host).is_ok()).collect::<Vec<_>>());
                }
                _ => break,
            }
        }
        Some(ButtonState { instance, action: action.id, nodes: taken, tops })
    }
}

impl Pose {
    /// Whether a node is a button that answers now: its hit area shows, and has not faded out.
    pub fn button_counts(&self, rig: &Rig, node: usize) -> bool {
        let (pose, node) = (&self.nodes[node], &rig.nodes()[node]);
        let shows_area = node.part(pose.shown).is_some_and(|(it, _)| matches!(it.kind, DisplayKind::HitArea(_)));
        node.layer.button.is_some()
            && self.instances[node.instance].active
            && shows_area
            && !pose.hidden
            && pose.alpha > 0.0
    }

    /// The frontmost button that counts and whose hit area holds a point of the document.
    pub fn button_at(&self, rig: &Rig, point: DVec2) -> Option<usize> {
        self.frontmost_area_at(rig, point, |node| self.button_counts(rig, node))
    }

    /// Like [`Self::set`], with a frame of a button's state in place of the layers that the state takes over.
    /// It is for drawing: hit areas answer from the main action's pose.
    pub fn set_with_state(
        &mut self,
        rig: &Rig,
        action: Option<ActionId>,
        frame: f64,
        state: &ButtonState,
        state_frame: f64,
    ) {
        self.set(rig, action, frame);
        if !self.instances[state.instance].active {
            return;
        }
        let (main, mut alone) = (self.nodes.clone(), self.clone());
        alone.sample_inside(rig, state.instance, Some(state.action), state_frame);
        let is_taken = |node: usize| state.nodes.binary_search(&node).is_ok();
        state.nodes.iter().for_each(|node| self.nodes[*node].clone_from(&alone.nodes[*node]));
        for (index, instance) in rig.instances().iter().enumerate() {
            if instance.host.is_some_and(|(host, _)| is_taken(host)) {
                self.instances[index].clone_from(&alone.instances[index]);
            }
        }
        let holder = &rig.instances()[state.instance];
        self.instances[state.instance].take_solvers(&alone.instances[state.instance], holder, is_taken);
        self.instances.iter_mut().for_each(InstancePose::forget);
        self.solve(rig);
        // A bone outside the state does not reach for a target inside it.
        for (node, pose) in main.into_iter().enumerate().filter(|(node, _)| !is_taken(*node)) {
            self.nodes[node] = pose;
        }
        self.instances.iter_mut().for_each(InstancePose::forget);
    }
}

impl InstancePose {
    /// Takes from `other` the constraints and swings of the bones that a state takes over.
    fn take_solvers(&mut self, other: &Self, instance: &Instance, is_taken: impl Fn(usize) -> bool) {
        let symbol = instance.symbol();
        for (index, constraint) in symbol.constraints.iter().enumerate() {
            if constraint.turned_layers(symbol).into_iter().filter_map(|bone| instance.node_of(bone)).any(&is_taken) {
                self.constraints[index] = other.constraints[index];
            }
        }
        for (bone, layer) in instance.skeleton.springs.layers.iter().enumerate() {
            if is_taken(instance.nodes.start + layer) {
                self.swings[bone] = other.swings[bone];
            }
        }
    }
}
