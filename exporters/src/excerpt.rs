//! The part of a rig that moves, as a rig of its own, so that posing it frame after frame skips the still layers.

use std::ops::Range;
use std::sync::Arc;

use moorea_engine::unstable::{Action, ButtonState, Channel, Instance, Pose, Rig, RigButton, Shown, Skin, Subject};
use moorea_engine::{DrawList, Part};

use crate::campaign::button_nodes;
use crate::{ExportError, Progress};

/// Some of the scene's layers with all that they place and depend on. They pose exactly as in the whole rig.
pub(crate) struct Excerpt {
    pub rig: Rig,
    /// For each of its nodes, that of the whole rig. They rise.
    pub nodes: Vec<usize>,
    /// Likewise for its instances.
    pub instances: Vec<usize>,
}

impl Excerpt {
    /// Whatever can change during an action of the scene. Everything else keeps its setup pose.
    pub fn moving_in(whole: &Rig, action: &Arc<Action>) -> Result<Self, ExportError> {
        Self::playing(whole, changed_by(whole, action), std::slice::from_ref(action))
    }

    /// Only what some nodes need for their places during an action.
    pub fn placing(whole: &Rig, nodes: impl Iterator<Item = usize>, action: &Arc<Action>) -> Result<Self, ExportError> {
        let scene = whole.document().root();
        let mut needs: Vec<Vec<usize>> = scene_nodes(whole).map(|node| supports(whole, node).collect()).collect();
        for constraint in &scene.constraints {
            let named: Vec<usize> = constraint.layers().into_iter().filter_map(|layer| whole.node_of(layer)).collect();
            let turned = constraint.turned_layers(scene).into_iter().filter_map(|layer| whole.node_of(layer));
            turned.for_each(|node| needs[node].extend(&named));
        }
        let outermost = nodes.chain(reordered_by(whole, action)).filter_map(|node| whole.outward(node).last());
        Self::keeping(whole, &reached(whole, outermost, |node| needs[node].clone()), std::slice::from_ref(action))
    }

    /// A button and what its states take over.
    pub fn of_button(whole: &Rig, button: &RigButton) -> Result<Self, ExportError> {
        Self::around(whole, button_nodes(button))
    }

    /// Likewise, with the button as it is in the excerpt. `None` if it has no state.
    pub fn of_states(whole: &Rig, button: &RigButton) -> Result<Option<(Self, RigButton)>, ExportError> {
        if button.hover.is_none() && button.pressed.is_none() {
            return Ok(None);
        }
        let excerpt = Self::of_button(whole, button)?;
        let [hover, pressed] = [&button.hover, &button.pressed].map(|it| it.as_ref().map(|it| excerpt.own_state(it)));
        let own = RigButton { node: excerpt.own_node(button.node), hover, pressed };
        Ok(Some((excerpt, own)))
    }

    /// The `moving` nodes and whatever moves with them.
    pub fn around(whole: &Rig, moving: impl Iterator<Item = usize>) -> Result<Self, ExportError> {
        Self::playing(whole, moving, &whole.document().root().actions)
    }

    /// Its own index for a node of the whole rig that it holds.
    pub fn own_node(&self, node: usize) -> usize {
        self.nodes.partition_point(|held| *held < node)
    }

    /// Likewise for a state.
    pub fn own_state(&self, state: &ButtonState) -> ButtonState {
        let [nodes, tops] = [&state.nodes, &state.tops].map(|all| all.iter().map(|it| self.own_node(*it)).collect());
        let instance = self.instances.partition_point(|held| *held < state.instance);
        ButtonState { instance, action: state.action, nodes, tops }
    }

    fn playing(whole: &Rig, moving: impl Iterator<Item = usize>, actions: &[Arc<Action>]) -> Result<Self, ExportError> {
        Self::keeping(whole, &with_supports(whole, &with_followers(whole, moving)), actions)
    }

    fn keeping(whole: &Rig, kept: &[bool], actions: &[Arc<Action>]) -> Result<Self, ExportError> {
        let mut document = whole.document().clone();
        let scene = document.root_mut();
        scene.layers = scene_nodes(whole).filter(|at| kept[*at]).map(|at| whole.nodes()[at].layer.clone()).collect();
        scene.actions = actions.to_vec();
        scene.constraints.retain(|it| it.layers().into_iter().filter_map(|id| whole.node_of(id)).all(|at| kept[at]));

        let is_kept = |node: usize| whole.outward(node).last().is_some_and(|outermost| kept[outermost]);
        let is_placed = |index: &usize| whole.instances()[*index].host.is_none_or(|(host, _)| is_kept(host));
        Ok(Self {
            rig: Rig::new(&document).map_err(ExportError::Unplayable)?,
            nodes: (0..whole.nodes().len()).filter(|node| is_kept(*node)).collect(),
            instances: (0..whole.instances().len()).filter(is_placed).collect(),
        })
    }
}

/// The scene's layers that an action keys or reorders, and the hosts of symbols that move by themselves.
pub(crate) fn changed_by(rig: &Rig, action: &Action) -> impl Iterator<Item = usize> {
    let is_keyed = |node: usize| action.tracks.contains_key(&Subject::Layer(rig.nodes()[node].layer.id));
    let hosts = rig.instances().iter().filter(|placed| has_motion(placed)).filter_map(|placed| placed.host);
    let keyed = scene_nodes(rig).filter(move |node| is_keyed(*node));
    keyed.chain(reordered_by(rig, action)).chain(hosts.map(|(host, _)| host))
}

/// A key on the draw order can change the depth of any layer.
fn reordered_by(rig: &Rig, action: &Action) -> Range<usize> {
    if action.track(Subject::Action, Channel::Order).is_some() { scene_nodes(rig) } else { 0..0 }
}

/// Visits each part, with its node, on some frames of an action or in the setup pose. A still part is visited once.
pub(crate) fn visit_parts(
    whole: &Rig,
    skins: &[Arc<Skin>],
    action: Option<&Arc<Action>>,
    mut frames: Range<u32>,
    progress: &Progress,
    with_masks: bool,
    mut visit: impl FnMut(usize, &Part),
) -> Result<(), ExportError> {
    let (first, mut list) = (frames.next(), DrawList::default());
    let mut play = |rig: &Rig, frames: &mut dyn Iterator<Item = u32>, node_of: &dyn Fn(usize) -> usize| {
        let mut pose = Pose::new(rig);
        pose.set_skins(skins);
        for frame in frames {
            progress.check()?;
            pose.set(rig, action.map(|action| action.id), frame.into());
            pose.draw(rig, &mut list);
            let masks = list.masks().filter(|_| with_masks);
            list.parts().chain(masks).for_each(|part| visit(node_of(part.draw().node), &part));
        }
        Ok(())
    };
    play(whole, &mut first.into_iter(), &|node| node)?;
    let Some(action) = action else { return Ok(()) };
    let moving = Excerpt::moving_in(whole, action)?;
    play(&moving.rig, &mut frames, &|node| moving.nodes[node])
}

fn scene_nodes(rig: &Rig) -> Range<usize> {
    0..rig.document().root().layers.len()
}

fn has_motion(placed: &Instance) -> bool {
    let symbol = placed.symbol();
    !symbol.constraints.is_empty() || symbol.actions.iter().any(|action| !action.tracks.is_empty())
}

/// The nodes that one needs in order to be drawn: its parent, its masks, and the bones of its meshes.
fn supports(rig: &Rig, node: usize) -> impl Iterator<Item = usize> {
    let node = &rig.nodes()[node];
    let meshes = node.layer.displays.iter().filter_map(|display| node.mesh(Shown::Display(display.id)));
    node.parent.iter().chain(&node.masks).chain(meshes.flat_map(|(_, bones)| bones)).copied()
}

/// For each of the scene's layers, whether it is or places one of `moving`, is turned by a constraint, or follows one.
fn with_followers(rig: &Rig, moving: impl Iterator<Item = usize>) -> Vec<bool> {
    let mut followers = vec![Vec::new(); scene_nodes(rig).len()];
    for node in scene_nodes(rig) {
        supports(rig, node).for_each(|support| followers[support].push(node));
    }
    let scene = rig.document().root();
    let turned = scene.constraints.iter().flat_map(|constraint| constraint.turned_layers(scene));
    let outermost = moving.filter_map(|node| rig.outward(node).last());
    reached(rig, outermost.chain(turned.filter_map(|layer| rig.node_of(layer))), |node| followers[node].clone())
}

fn with_supports(rig: &Rig, moving: &[bool]) -> Vec<bool> {
    let named = rig.document().root().constraints.iter().flat_map(|constraint| constraint.layers());
    let wanted = scene_nodes(rig).filter(|node| moving[*node]).chain(named.filter_map(|layer| rig.node_of(layer)));
    reached(rig, wanted, |node| supports(rig, node).collect())
}

fn reached(rig: &Rig, starts: impl Iterator<Item = usize>, next: impl Fn(usize) -> Vec<usize>) -> Vec<bool> {
    let (mut is_reached, mut waiting) = (vec![false; scene_nodes(rig).len()], Vec::from_iter(starts));
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            waiting.extend(next(node));
        }
    }
    is_reached
}

#[cfg(test)]
mod tests {
    use moorea_engine::Project;

    use super::*;

    #[test]
    fn each_layer_of_the_fox_is_posed_alike_with_only_what_places_it() {
        let fox = Project::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/fox/fox.json")).unwrap();
        let whole = Rig::new(fox.document()).unwrap();
        let jump = whole.document().root().actions.iter().find(|action| action.name == "jump").unwrap();
        let world = |rig: &Rig, node: usize| {
            let mut pose = Pose::new(rig);
            pose.set(rig, Some(jump.id), 17.25);
            pose.nodes()[node].world
        };
        for node in scene_nodes(&whole) {
            let part = Excerpt::placing(&whole, [node].into_iter(), jump).unwrap();
            assert!(part.nodes.len() < whole.nodes().len() / 2);
            assert_eq!(world(&part.rig, part.own_node(node)), world(&whole, node), "{}", whole.path(node));
        }
    }
}
