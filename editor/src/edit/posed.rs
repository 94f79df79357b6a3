//! A document posed once, for edits that must know where its layers stand.

use glam::DAffine2;
use moorea_engine::unstable::{Document, LayerId, NodePose, Pose, Rig, Symbol};

use super::pose::Target;

/// Where a document's layers stand at one moment, constraints included.
pub(super) struct Posed {
    rig: Rig,
    pose: Pose,
}

impl Posed {
    pub fn setup(document: &Document) -> Result<Self, String> {
        Self::at(document, Target::Setup)
    }

    pub fn at(document: &Document, moment: Target) -> Result<Self, String> {
        let rig = Rig::new(document)?;
        let mut pose = Pose::new(&rig);
        if let Target::Key { action, frame } = moment {
            pose.set(&rig, Some(action), frame.into());
        }
        Ok(Self { rig, pose })
    }

    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    pub fn symbol(&self) -> &Symbol {
        self.rig.document().root()
    }

    pub fn node(&self, layer: Option<LayerId>) -> Option<&NodePose> {
        self.pose.nodes().get(self.rig.node_of(layer?)?)
    }

    /// Document from layer; no layer is the document itself.
    pub fn world(&self, layer: impl Into<Option<LayerId>>) -> DAffine2 {
        self.node(layer.into()).map_or(DAffine2::IDENTITY, |node| node.world)
    }

    pub fn parent_world(&self, layer: LayerId) -> DAffine2 {
        self.world(self.symbol().ancestors(layer).next())
    }
}
