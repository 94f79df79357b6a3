//! Springs. This sorts a symbol's springy bones into chains, and finds the part of its posing that moves them.

mod chain;
mod sway;

use std::collections::{BTreeMap, HashMap};

use self::chain::Chain;
pub(super) use self::sway::Sway;
use super::skeleton::Step;
use crate::doc::{LayerId, Symbol};

/// Each level costs a pass over the action, so chains that hang deeper than this do not feel their parent's swing.
const DEEPEST_LEVEL: usize = 3;

/// Every spring of one symbol.
#[derive(Debug, Default)]
pub(super) struct Springs {
    /// The layer of each swinging bone, chain after chain.
    pub layers: Vec<usize>,
    /// The constraint of each swinging bone. Of two that name it, the first has it.
    pub constraints: Vec<usize>,
    /// By level.
    chains: Vec<Chain>,
    /// The layers whose keys can move a swinging bone, and the steps that pose them.
    movers: Vec<usize>,
    steps: Vec<Step>,
}

impl Springs {
    /// `parents` must have no cycle.
    pub fn new(symbol: &Symbol, index_of: &HashMap<LayerId, usize>, parents: &[Option<usize>]) -> Self {
        let mut owners = BTreeMap::new();
        for (index, constraint) in symbol.constraints.iter().enumerate() {
            for layer in constraint.spring().iter().flat_map(|spring| &spring.bones).filter_map(|id| index_of.get(id)) {
                owners.entry(*layer).or_insert(index);
            }
        }
        let ancestors = |layer: usize| std::iter::successors(parents[layer], |layer| parents[*layer]);
        let mut layers: Vec<usize> = owners.keys().copied().collect();
        layers.sort_by_cached_key(|layer| ancestors(*layer).count());

        let (mut drafts, mut places) = (Vec::<Draft>::new(), HashMap::<usize, (usize, usize)>::new());
        for layer in layers {
            let above = ancestors(layer).find_map(|ancestor| places.get(&ancestor).copied());
            let (draft, parent) = match above {
                Some((draft, parent)) if drafts[draft].constraint == owners[&layer] => (draft, Some(parent)),
                _ => {
                    let level = above.map_or(0, |(draft, _)| DEEPEST_LEVEL.min(drafts[draft].level + 1));
                    drafts.push(Draft { constraint: owners[&layer], level, bones: Vec::new() });
                    (drafts.len() - 1, None)
                }
            };
            places.insert(layer, (draft, drafts[draft].bones.len()));
            drafts[draft].bones.push((layer, parent));
        }
        drafts.sort_by_key(|draft| draft.level);

        let mut springs = Self::default();
        for Draft { constraint, level, bones } in drafts {
            let Some(spring) = symbol.constraints[constraint].spring() else { continue };
            let (layers, parents): (Vec<_>, Vec<_>) = bones.into_iter().unzip();
            springs.chains.push(Chain::new(spring, springs.layers.len(), parents, level));
            springs.layers.extend(layers);
            springs.constraints.resize(springs.layers.len(), constraint);
        }
        springs
    }

    /// Keeps those of a symbol's steps on which a swinging bone depends.
    pub fn keep_steps(&mut self, steps: &[Step], parents: &[Option<usize>]) {
        let mut moves = vec![false; parents.len()];
        self.layers.iter().for_each(|layer| moves[*layer] = true);
        // A step reads only what earlier steps wrote, so one walk backward finds them all.
        for step in steps.iter().rev() {
            let (written, read) = match *step {
                Step::Place(layer) => ([Some(layer), None], [parents[layer], None, None]),
                Step::Swing { layer, pivot, .. } => ([Some(layer), None], [Some(pivot), None, None]),
                Step::Reach(ik) => ([Some(ik.first), ik.second], [Some(ik.first), ik.second, Some(ik.target)]),
            };
            if written.into_iter().flatten().any(|layer| moves[layer]) {
                read.into_iter().flatten().for_each(|layer| moves[layer] = true);
                self.steps.push(*step);
            }
        }
        self.steps.reverse();
        self.movers = (0..moves.len()).filter(|layer| moves[*layer]).collect();
    }
}

struct Draft {
    constraint: usize,
    level: usize,
    /// Each one's layer, and the one that it hangs from.
    bones: Vec<(usize, Option<usize>)>,
}
