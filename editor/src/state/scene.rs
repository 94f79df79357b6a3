//! The document as it looks at the playhead.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::{ActionId, ButtonState, Document, Geometry, LayerId, NodePose, Pose, Rig, Skin};
use moorea_engine::{DrawList, Part};

/// Below this opacity a pixel lets a click through.
const PICKABLE_OPACITY: f64 = 0.1;

/// An action, or none for the setup pose, and a frame of it.
type Moment = (Option<ActionId>, f64);

/// A rig, posed and drawn. It is made anew after an edit, and posed again when the playhead moves.
#[derive(Clone)]
pub struct Scene {
    rig: Arc<Rig>,
    pose: Pose,
    list: Arc<DrawList>,
    /// Made on first use, and only where there are masks.
    unmasked: OnceCell<Option<DrawList>>,
    moment: Option<Moment>,
}

impl Scene {
    pub(super) fn new(document: &Document, skins: &[String]) -> Result<Self, String> {
        let rig = Arc::new(Rig::new(document)?);
        let mut pose = Pose::new(&rig);
        let skins: Vec<Arc<Skin>> = skins.iter().filter_map(|name| document.skin(name).cloned()).collect();
        pose.set_skins(&skins);
        Ok(Self { rig, pose, list: Arc::default(), unmasked: OnceCell::new(), moment: None })
    }

    pub(super) fn is_at(&self, moment: Moment) -> bool {
        self.moment == Some(moment)
    }

    pub(super) fn go_to(&mut self, (action, frame): Moment) {
        self.moment = Some((action, frame));
        self.unmasked.take();
        self.pose.set(&self.rig, action, frame);
        self.pose.draw(&self.rig, Arc::make_mut(&mut self.list));
    }

    /// The same moment, with a frame of a button's state over it.
    pub fn with_state(&self, state: &ButtonState, state_frame: f64) -> Self {
        let (mut scene, (action, frame)) = (self.clone(), self.moment.unwrap_or_default());
        scene.pose.set_with_state(&self.rig, action, frame, state, state_frame);
        scene.pose.draw(&self.rig, Arc::make_mut(&mut scene.list));
        scene
    }

    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    pub fn draw_list(&self) -> &Arc<DrawList> {
        &self.list
    }

    /// Every picture that tools can take hold of: with the masks that are not drawn, and with nothing cut away.
    pub fn pictures(&self) -> &DrawList {
        let unmasked = self.unmasked.get_or_init(|| {
            self.rig.nodes().iter().any(|node| node.is_mask).then(|| {
                let mut list = DrawList::default();
                self.pose.draw_unmasked(&self.rig, &mut list);
                list
            })
        });
        unmasked.as_ref().unwrap_or(&self.list)
    }

    /// Whether a node is a mask that is not drawn.
    pub fn is_unseen_mask(&self, node: usize) -> bool {
        self.rig.nodes().get(node).is_some_and(|node| !node.is_drawn())
    }

    /// One of the scene's layers, posed.
    pub fn layer_pose(&self, layer: LayerId) -> Option<&NodePose> {
        self.pose.nodes().get(self.rig.node_of(layer)?)
    }

    /// The scene's layer that a node belongs to: its own, or the one that places its symbol.
    pub fn layer_of(&self, node: usize) -> Option<LayerId> {
        Some(self.rig.nodes().get(self.rig.outward(node).last()?)?.layer.id)
    }

    /// Whether a layer can be picked and dragged in the viewport.
    pub fn is_grabbable(&self, layer: LayerId) -> bool {
        let unlocked = self.rig.document().root().layer(layer).is_some_and(|layer| !layer.locked);
        unlocked && self.layer_pose(layer).is_some_and(|pose| !pose.hidden)
    }

    /// The frontmost unlocked layer that paints a point of the document, or else an unseen mask that lies there.
    pub fn picture_at(&self, point: DVec2) -> Option<LayerId> {
        self.picture_or_held_at(point, |_| false)
    }

    /// The same, but a layer that `is_held` answers for its whole picture, even where that is masked away or a mask.
    pub fn picture_or_held_at(&self, point: DVec2, is_held: impl Fn(LayerId) -> bool) -> Option<LayerId> {
        let seen: Vec<_> = self.list.parts().filter(|part| is_hit(part, point)).map(|part| part.draw().node).collect();
        let under = self.pictures().parts().rev().filter(|part| is_hit(part, point)).map(|part| part.draw().node);
        let under = under.filter_map(|node| Some((node, self.layer_of(node).filter(|&it| self.is_grabbable(it))?)));
        let under: Vec<_> = under.collect();
        // What is unseen inside an instance is no part of its look.
        let is_own = |&&(node, layer): &&(usize, LayerId)| self.rig.node_of(layer) == Some(node);
        let front = under.iter().find(|hit| seen.contains(&hit.0) || (is_own(hit) && is_held(hit.1)));
        front.or_else(|| under.iter().filter(is_own).find(|(node, _)| self.is_unseen_mask(*node))).map(|hit| hit.1)
    }
}

/// Letters are too thin to aim at, so a text takes a click anywhere in its box.
fn is_hit(part: &Part, point: DVec2) -> bool {
    let draw = part.draw();
    match draw.geometry {
        Geometry::Quad(document_from_image) if draw.texture.art().is_some_and(|art| art.text().is_some()) => {
            let inside = document_from_image.inverse().transform_point2(point);
            let is_let_through = part.masks().all(|mask| mask.opacity_at(point) >= PICKABLE_OPACITY);
            inside.cmpge(DVec2::ZERO).all() && inside.cmple(draw.texture.size()).all() && is_let_through
        }
        _ => part.opacity_at(point) >= PICKABLE_OPACITY,
    }
}
