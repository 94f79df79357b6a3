//! Poses only a part of the rig, and answers in the nodes of the whole.

use std::sync::Arc;

use glam::DAffine2;
use moorea_engine::DrawList;
use moorea_engine::unstable::{ActionId, ButtonState, NodePose, Pose, Skin};

use crate::excerpt::Excerpt;

/// It must only be asked about nodes that its excerpt holds.
pub(super) struct Puppet {
    excerpt: Excerpt,
    pose: Pose,
}

impl Puppet {
    pub fn new(excerpt: Excerpt, skins: &[Arc<Skin>]) -> Self {
        let mut pose = Pose::new(&excerpt.rig);
        pose.set_skins(skins);
        Self { excerpt, pose }
    }

    pub fn holds(&self, node: usize) -> bool {
        self.excerpt.nodes.binary_search(&node).is_ok()
    }

    pub fn set(&mut self, action: Option<ActionId>, frame: f64) {
        self.pose.set(&self.excerpt.rig, action, frame);
    }

    pub fn set_with_state(&mut self, action: Option<ActionId>, frame: f64, state: &ButtonState, state_frame: f64) {
        self.pose.set_with_state(&self.excerpt.rig, action, frame, &self.excerpt.own_state(state), state_frame);
    }

    pub fn node(&self, node: usize) -> &NodePose {
        &self.pose.nodes()[self.excerpt.own_node(node)]
    }

    pub fn parent_world(&self, node: usize) -> DAffine2 {
        self.pose.parent_world(&self.excerpt.rig, self.excerpt.own_node(node))
    }

    pub fn display_world(&self, node: usize) -> DAffine2 {
        self.pose.display_world(&self.excerpt.rig, self.excerpt.own_node(node))
    }

    pub fn button_counts(&self, node: usize) -> bool {
        self.pose.button_counts(&self.excerpt.rig, self.excerpt.own_node(node))
    }

    pub fn draw(&self, list: &mut DrawList) {
        self.pose.draw(&self.excerpt.rig, list);
        self.renumber(list);
    }

    pub fn draw_uncut(&self, list: &mut DrawList) {
        self.pose.draw_uncut(&self.excerpt.rig, list);
        self.renumber(list);
    }

    fn renumber(&self, list: &mut DrawList) {
        list.pictures_mut().for_each(|draw| draw.node = self.excerpt.nodes[draw.node]);
    }

    /// By node, a number that rises toward the front. Every node of the instances that show has one, whether it
    /// shows anything itself or not.
    pub fn depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.excerpt.nodes.last().map_or(0, |last| last + 1)];
        self.number_back_to_front(0, &mut depths, &mut 0);
        depths
    }

    fn number_back_to_front(&self, instance: usize, depths: &mut [usize], next: &mut usize) {
        let (rig, pose) = (&self.excerpt.rig, &self.pose);
        let first = rig.instances()[instance].nodes.start;
        for own in pose.instances()[instance].order.iter().rev().map(|layer| first + layer) {
            if let Some(placed) = pose.nodes()[own].shown.and_then(|shown| rig.nodes()[own].placed_instance(shown)) {
                self.number_back_to_front(placed, depths, next);
            }
            depths[self.excerpt.nodes[own]] = *next;
            *next += 1;
        }
    }
}
