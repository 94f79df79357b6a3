//! From local alphas and tints to those that are drawn.

use super::NodePose;
use super::skeleton::{Skeleton, Step};
use crate::doc::Blend;

/// What a symbol's top layers take from their host. Other layers take all but the blend from their parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Look {
    alpha: f64,
    tint: [f64; 3],
    hidden: bool,
    blend: Blend,
}

impl Look {
    pub const PLAIN: Self = Self { alpha: 1.0, tint: [1.0; 3], hidden: false, blend: Blend::Normal };

    pub fn of(node: &NodePose) -> Self {
        Self { alpha: node.alpha, tint: node.tint, hidden: node.hidden, blend: node.blend }
    }

    /// Multiplies it down through a symbol's layers.
    pub fn hand_down(self, skeleton: &Skeleton, nodes: &mut [NodePose]) {
        for step in &skeleton.steps {
            let Step::Place(at) = *step else { continue };
            let above = skeleton.parents[at].map_or(self, |parent| Self::of(&nodes[parent]));
            let (layer, node) = (&skeleton.symbol.layers[at], &mut nodes[at]);
            node.alpha = above.alpha * (node.local.alpha / 100.0).clamp(0.0, 1.0);
            node.tint = [0, 1, 2].map(|i| above.tint[i] * node.local.tint[i].clamp(0.0, 1.0));
            node.hidden = above.hidden || layer.hidden;
            node.blend = if layer.blend == Blend::Normal { self.blend } else { layer.blend };
        }
    }
}
