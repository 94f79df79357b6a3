//! What a player asks of a rig besides poses.

use super::playback::Crossings;
use crate::DrawList;
use crate::doc::Shown;
use crate::pose::Rig;

impl Rig {
    /// A list with room for anything that the rig can draw. It also binds every action, which allocates.
    pub(super) fn roomy_list(&self) -> DrawList {
        self.instances().iter().for_each(|instance| instance.bind_actions());
        let (mut points, mut bones) = (0, 0);
        for node in self.nodes() {
            let meshes = || node.layer.displays.iter().filter_map(|display| node.mesh(Shown::Display(display.id)));
            points += node.most_vertices() * if node.is_mask { 2 } else { 1 };
            bones = meshes().map(|(_, bones)| bones.len()).fold(bones, usize::max);
        }
        DrawList {
            draws: Vec::with_capacity(self.nodes().len()),
            cut_by: Vec::with_capacity(self.nodes().len()),
            cuts: Vec::with_capacity(self.nodes().iter().map(|node| node.masks.len()).sum()),
            masks: Vec::with_capacity(self.nodes().iter().filter(|node| node.is_mask).count()),
            points: Vec::with_capacity(points),
            bones: Vec::with_capacity(bones),
        }
    }

    /// Room for any step through a sequence: it lists each action at most twice, in at most three runs.
    pub(super) fn roomy_crossings(&self) -> Crossings {
        let linked = self.document().root().actions.iter().filter(|action| action.next.is_some()).count();
        Crossings { list: Vec::with_capacity(3 * (2 * linked + 3)), turn: 0..0, more_turns: 0 }
    }

    /// How many parents and placing layers lie between a node and the scene.
    pub(super) fn depth(&self, node: usize) -> usize {
        let with_parents = |node| std::iter::successors(Some(node), |node: &usize| self.nodes()[*node].parent).count();
        self.outward(node).map(with_parents).sum()
    }
}
