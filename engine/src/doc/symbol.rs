//! Layers with their actions and constraints: the scene, or a reusable part of it.

use std::sync::Arc;

use super::{Action, ActionId, ConstraintId, Extra, Layer, LayerId, Spring};

/// A set of layers that move together on one clock.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    /// Unique among symbols. The scene's is not saved.
    pub name: String,
    /// Frames a second.
    pub fps: f64,
    /// Top to bottom: the first is drawn last. The order is independent of parents.
    pub layers: Vec<Arc<Layer>>,
    /// In the order that the designer sees them.
    pub actions: Vec<Arc<Action>>,
    /// Rules that change the keyed pose.
    pub constraints: Vec<Constraint>,
    /// Unknown keys.
    pub extra: Extra,
}

impl Default for Symbol {
    fn default() -> Self {
        Self {
            name: String::new(),
            fps: 24.0,
            layers: Vec::new(),
            actions: Vec::new(),
            constraints: Vec::new(),
            extra: Extra::new(),
        }
    }
}

impl Symbol {
    /// Where a layer is in [`Self::layers`].
    pub fn layer_index(&self, id: LayerId) -> Option<usize> {
        self.layers.iter().position(|layer| layer.id == id)
    }

    /// One of its layers.
    pub fn layer(&self, id: LayerId) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.id == id).map(Arc::as_ref)
    }

    /// One of its layers, to change.
    pub fn layer_mut(&mut self, id: LayerId) -> Option<&mut Layer> {
        self.layers.iter_mut().find(|layer| layer.id == id).map(Arc::make_mut)
    }

    /// One of its actions.
    pub fn action(&self, id: ActionId) -> Option<&Action> {
        self.actions.iter().find(|action| action.id == id).map(Arc::as_ref)
    }

    /// One of its actions, to change.
    pub fn action_mut(&mut self, id: ActionId) -> Option<&mut Action> {
        self.actions.iter_mut().find(|action| action.id == id).map(Arc::make_mut)
    }

    /// The action of that name.
    pub fn action_named(&self, name: &str) -> Option<&Action> {
        self.actions.iter().find(|action| action.name == name).map(Arc::as_ref)
    }

    /// The action that follows one. A looping action never ends, so nothing follows it.
    pub fn next_action(&self, action: &Action) -> Option<&Action> {
        self.action_named(action.next.as_ref().filter(|_| action.plays > 0)?)
    }

    /// A layer's parent, its parent's parent, and so on. It ends even if they form a cycle.
    pub fn ancestors(&self, id: LayerId) -> impl Iterator<Item = LayerId> {
        let parent = |id: &LayerId| self.layer(*id)?.parent;
        std::iter::successors(parent(&id), parent).take(self.layers.len())
    }
}

/// A rule that changes the keyed pose.
#[derive(Clone, Debug, PartialEq)]
pub struct Constraint {
    /// Its id.
    pub id: ConstraintId,
    /// Unique in its symbol.
    pub name: String,
    /// What it does.
    pub kind: ConstraintKind,
    /// Unknown keys.
    pub extra: Extra,
}

/// The kinds of [`Constraint`].
#[derive(Clone, Debug, PartialEq)]
pub enum ConstraintKind {
    /// Turns bones toward a target.
    Ik(Ik),
    /// Lets bones swing.
    Spring(Spring),
}

impl Constraint {
    /// Its settings, if it is IK.
    pub fn ik(&self) -> Option<Ik> {
        if let ConstraintKind::Ik(ik) = self.kind { Some(ik) } else { None }
    }

    /// Its settings, if it is a spring.
    pub fn spring(&self) -> Option<&Spring> {
        if let ConstraintKind::Spring(spring) = &self.kind { Some(spring) } else { None }
    }

    /// How much of it applies where no key says otherwise, from 0 to 1.
    pub fn weight(&self) -> f64 {
        match &self.kind {
            ConstraintKind::Ik(ik) => ik.weight,
            ConstraintKind::Spring(spring) => spring.mix,
        }
    }

    /// Every layer that it names.
    pub fn layers(&self) -> Vec<LayerId> {
        match &self.kind {
            ConstraintKind::Ik(ik) => vec![ik.bone, ik.target],
            ConstraintKind::Spring(spring) => spring.bones.clone(),
        }
    }

    /// The layers of `symbol` that it turns.
    pub fn turned_layers(&self, symbol: &Symbol) -> Vec<LayerId> {
        match &self.kind {
            ConstraintKind::Ik(ik) => symbol.ancestors(ik.bone).take(ik.two_bones.into()).chain([ik.bone]).collect(),
            ConstraintKind::Spring(spring) => spring.bones.clone(),
        }
    }

    /// Replaces each layer that it names.
    pub fn remap_layers(&mut self, mut replace: impl FnMut(LayerId) -> LayerId) {
        match &mut self.kind {
            ConstraintKind::Ik(ik) => (ik.bone, ik.target) = (replace(ik.bone), replace(ik.target)),
            ConstraintKind::Spring(spring) => spring.bones.iter_mut().for_each(|bone| *bone = replace(*bone)),
        }
    }

    /// Lets go of layers that are being removed, and says whether it still has work to do.
    pub fn outlives(&mut self, is_gone: impl Fn(LayerId) -> bool) -> bool {
        match &mut self.kind {
            ConstraintKind::Ik(ik) => !is_gone(ik.bone) && !is_gone(ik.target),
            ConstraintKind::Spring(spring) => {
                spring.bones.retain(|bone| !is_gone(*bone));
                !spring.bones.is_empty()
            }
        }
    }
}

/// Inverse kinematics over one bone, or over a bone and its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ik {
    /// The bone whose tip reaches for the target.
    pub bone: LayerId,
    /// Whether its parent bends too.
    pub two_bones: bool,
    /// The layer to reach.
    pub target: LayerId,
    /// From 0, the keyed pose, to 1, the solved one.
    pub weight: f64,
    /// Whether the second bone turns clockwise from the first.
    pub bend_positive: bool,
}
