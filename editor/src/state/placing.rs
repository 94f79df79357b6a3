//! Where the scene's layers are on the stage.

use glam::{DMat2, DVec2};
use moorea_engine::unstable::{ActionId, Inherit, LayerId};

use super::{Editor, Scene};
use crate::edit::arrange::{Bounds, Placed};

impl Scene {
    /// The same rig at another frame.
    pub fn at(&self, action: ActionId, frame: u32) -> Self {
        let mut scene = self.clone();
        scene.go_to((Some(action), frame.into()));
        scene
    }

    /// A layer's place, with what is needed to move it about the stage.
    pub fn placed(&self, id: LayerId) -> Option<Placed> {
        let (node, posed) = (self.rig().node_of(id)?, self.layer_pose(id)?);
        let inherit = self.rig().nodes().get(node)?.layer.inherit;
        let parent = self.pose().parent_world(self.rig(), node).matrix2;
        let local = posed.local.transform.matrix().matrix2;
        let follows_wholly = inherit == Inherit::default() || !local.determinant().is_normal();
        Some(Placed {
            id,
            values: posed.local,
            world: posed.world,
            document_from_parent: if inherit.position { parent } else { DMat2::IDENTITY },
            inherited: if follows_wholly { parent } else { posed.world.matrix2 * local.inverse() },
        })
    }

    /// The far end of a bone, in the document.
    pub fn tip(&self, bone: LayerId) -> Option<DVec2> {
        let length = self.rig().document().root().layer(bone)?.length?;
        Some(self.layer_pose(bone)?.world.transform_point2(DVec2::new(length, 0.0)))
    }

    /// Whether a node is `layer` itself, inside its symbol, or below it in the tree.
    pub fn is_carried_by(&self, node: usize, layer: impl Fn(LayerId) -> bool) -> bool {
        let nodes = self.rig().nodes();
        let outermost = self.rig().outward(node).last().and_then(|node| nodes.get(node));
        std::iter::successors(outermost, |node| nodes.get(node.parent?)).any(|node| layer(node.layer.id))
    }

    /// The box round a layer's own picture, whole, and what is seen of its symbol and children; or else its pivot.
    pub fn bounds(&self, id: LayerId) -> Option<Bounds> {
        let (node, pivot) = (self.rig().node_of(id)?, self.layer_pose(id)?.world.translation);
        let own = self.pictures().parts().filter(|part| part.draw().node == node);
        let seen = self.draw_list().parts().filter(|part| self.is_carried_by(part.draw().node, |layer| layer == id));
        Bounds::around(own.chain(seen).filter_map(|part| part.visible_box()).flatten()).or(Bounds::around([pivot]))
    }
}

impl Editor {
    /// The selected layers that a move applies to: those that can be grabbed, and that no other of them carries.
    pub fn movable(&self, scene: &Scene) -> Vec<Placed> {
        let chosen = self.selection.outermost(self.document().root()).filter(|&layer| scene.is_grabbable(layer));
        chosen.filter_map(|layer| scene.placed(layer)).collect()
    }
}
