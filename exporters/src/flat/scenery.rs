//! The layers that nothing moves. They are recorded once, and put among the others when those have their slots.

use std::collections::BTreeMap;

use moorea_engine::DrawList;
use moorea_engine::unstable::Rig;

use super::puppet::Puppet;
use super::{Film, Step};
use crate::ExportError;
use crate::campaign::button_nodes;
use crate::excerpt::{Excerpt, changed_by};

/// What shows unchanged through every clip and state.
pub(crate) struct Scenery {
    /// Back to front.
    pub steps: Vec<Step>,
    /// For each node, how many of those lie behind it.
    behind: Vec<usize>,
}

/// A place in the whole draw order.
pub(crate) enum Place {
    /// An index into a target's slots.
    Slot(usize),
    /// An index into [`Scenery::steps`].
    Scenery(usize),
}

impl Scenery {
    /// How many of its steps lie behind a node. It is the same at every moment, since an action that changes the
    /// scene's order leaves no scenery.
    pub fn behind(&self, node: usize) -> usize {
        self.behind[node]
    }
}

/// Some slots, each with how many steps of scenery lie `behind` it, and all `count` of those steps, back to front.
pub(crate) fn interleave(behind: impl Iterator<Item = usize>, count: usize) -> Vec<Place> {
    let slots = behind.enumerate().map(|(slot, behind)| (behind, Place::Slot(slot)));
    let mut places: Vec<_> = slots.chain((0..count).map(|step| (step, Place::Scenery(step)))).collect();
    places.sort_by_key(|(behind, _)| *behind);
    places.into_iter().map(|(_, place)| place).collect()
}

impl Film<'_> {
    /// Records the scenery, and leaves it out of all later shots. It is not for a target that answers
    /// [`super::Lack::Blend`], whose stand-ins are painted over all that is behind them.
    pub fn set_scenery_aside(&mut self) -> Result<Scenery, ExportError> {
        let (source, mut list) = (&self.prepared.source, DrawList::default());
        let (rig, buttons) = (&source.rig, source.rig.buttons());
        self.puppet.set(None, 0.0);
        self.puppet.draw(&mut list);
        self.sharpen(&mut list);

        let keyed = source.actions.iter().flat_map(|action| changed_by(rig, action));
        let masks = (0..rig.nodes().len()).filter(|node| rig.nodes()[*node].is_mask);
        let lacking = list.parts().filter(|part| part.masks().len() == 0 && (self.lack_of)(part).is_some());
        let cast = keyed.chain(masks).chain(among_masked(rig)).chain(buttons.iter().flat_map(button_nodes));
        let cast = Excerpt::around(rig, cast.chain(lacking.map(|part| part.draw().node)))?;
        let puppet = Puppet::new(cast, &source.skins);

        let still = list.parts().filter(|part| !puppet.holds(part.draw().node)).filter_map(|part| self.piece(&part));
        let steps: Vec<Step> = still.map(|from| Step { to: from.clone(), from }).collect();
        self.puppet = puppet;
        // The scene lists its layers from the front.
        let layer_of = |node: usize| rig.outward(node).last().unwrap_or(node);
        let behind = |node| steps.partition_point(|step| layer_of(step.from.look.node) > layer_of(node));
        Ok(Scenery { behind: (0..rig.nodes().len()).map(behind).collect(), steps })
    }
}

/// The scene's layers from the first to the last that one mask cuts. Without those between, two runs would be one.
fn among_masked(rig: &Rig) -> impl Iterator<Item = usize> {
    let mut spans = BTreeMap::<usize, (usize, usize)>::new();
    for (layer, node) in rig.nodes()[rig.instances()[0].nodes.clone()].iter().enumerate() {
        node.masks.iter().for_each(|mask| spans.entry(*mask).or_insert((layer, layer)).1 = layer);
    }
    spans.into_values().flat_map(|(first, last)| first..=last)
}
