//! What posing needs to know about one symbol, worked out once and shared by its instances.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use super::keys::BoundTracks;
use super::sequence::{Sequel, sequels};
use super::spring::{Springs, Sway};
use crate::doc::{Action, Channel, Ik, Inherit, LayerId, Subject, Symbol, Tracks, Value};

/// A symbol with its ids turned into indices.
#[derive(Debug)]
pub(super) struct Skeleton {
    pub symbol: Arc<Symbol>,
    pub index_of: HashMap<LayerId, usize>,
    pub parents: Vec<Option<usize>>,
    /// The order of work: parents before children, and each constraint after its target.
    pub steps: Vec<Step>,
    /// Per layer.
    pub joints: Vec<Joint>,
    /// Indices of constraints that no order can solve.
    pub unsolvable: Vec<usize>,
    pub springs: Springs,
    /// Per action.
    pub sequels: Vec<Sequel>,
    actions: Vec<OnceLock<BoundAction>>,
}

/// How a layer hangs from its parent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Joint {
    pub parent: Option<usize>,
    pub inherit: Inherit,
    /// Whether a descendant needs its rotation apart from its scale.
    pub needs_heading: bool,
    /// Whether one product of matrices is all that it takes.
    pub is_plain: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Place(usize),
    Reach(Chain),
    /// Turns `layer` about `pivot`, which is the layer of one of the swinging bones.
    Swing {
        bone: usize,
        pivot: usize,
        layer: usize,
    },
}

/// An IK constraint, by layer indices.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chain {
    pub constraint: usize,
    pub first: usize,
    pub second: Option<usize>,
    pub target: usize,
}

/// An action's tracks, by layer index.
#[derive(Debug)]
pub(super) struct BoundAction {
    pub layers: Vec<Option<Arc<Tracks>>>,
    pub tracks: BoundTracks,
    pub keys_constraints: bool,
    /// Every layer's index, top to bottom, for each draw-order key.
    pub orders: Vec<Vec<usize>>,
    /// Present when the symbol has springs.
    pub sway: Option<Sway>,
}

impl Skeleton {
    pub fn new(symbol: &Arc<Symbol>) -> Result<Self, String> {
        let layers = &symbol.layers;
        let index_of: HashMap<_, _> = layers.iter().enumerate().map(|(index, layer)| (layer.id, index)).collect();
        let parents: Vec<_> = layers.iter().map(|layer| index_of.get(&layer.parent?).copied()).collect();
        let plain_steps = order_steps(&parents, &[], &[]).map_err(|stuck| {
            // Climbing once per layer is sure to end on the cycle itself.
            let on_cycle = (0..layers.len()).fold(stuck, |layer, _| parents[layer].unwrap_or(layer));
            format!("layer \"{}\" is its own ancestor", layers[on_cycle].name)
        })?;
        let placed = |step: &Step| if let Step::Place(layer) = *step { Some(layer) } else { None };
        super::size::check_depth(symbol, &parents, plain_steps.iter().filter_map(placed))?;

        let chain = |constraint: usize, ik: &Ik| {
            let (bone, target) = (*index_of.get(&ik.bone)?, *index_of.get(&ik.target)?);
            let parent = parents[bone].filter(|_| ik.two_bones);
            Some(Chain { constraint, first: parent.unwrap_or(bone), second: parent.map(|_| bone), target })
        };
        let chains =
            symbol.constraints.iter().enumerate().filter_map(|(index, constraint)| chain(index, &constraint.ik()?));
        let mut springs = Springs::new(symbol, &index_of, &parents);
        let (steps, solved) = if symbol.constraints.is_empty() {
            (plain_steps, Vec::new())
        } else {
            solvable_steps(&parents, chains.collect(), &springs.layers)
        };
        springs.keep_steps(&steps, &parents);
        let is_solved = |index: &usize| {
            symbol.constraints[*index].ik().is_none() || solved.iter().any(|chain| chain.constraint == *index)
        };
        Ok(Self {
            unsolvable: (0..symbol.constraints.len()).filter(|index| !is_solved(index)).collect(),
            actions: symbol.actions.iter().map(|_| OnceLock::new()).collect(),
            sequels: sequels(symbol),
            joints: joints(symbol, &parents),
            symbol: symbol.clone(),
            index_of,
            parents,
            steps,
            springs,
        })
    }

    /// The action at an index of the symbol's list. It is bound on first use, since the editor makes a rig for
    /// every edit and plays one action of it.
    pub fn action(&self, index: usize) -> (&Action, &BoundAction) {
        let action = &self.symbol.actions[index];
        (action, self.actions[index].get_or_init(|| self.bind(action)))
    }

    fn bind(&self, action: &Action) -> BoundAction {
        let order_keys = action.track(Subject::Action, Channel::Order).map_or(&[][..], |track| track.keys());
        let order = |value: &Value| match value {
            Value::Order(listed) => self.full_order(listed),
            _ => self.full_order(&[]),
        };
        let layers: Vec<_> = self.symbol.layers.iter().map(|it| action.tracks.get(&it.id.into()).cloned()).collect();
        BoundAction {
            tracks: BoundTracks::new(&self.symbol.layers, &layers),
            layers,
            keys_constraints: self.symbol.constraints.iter().any(|it| action.tracks.contains_key(&it.id.into())),
            orders: order_keys.iter().map(|key| order(&key.value)).collect(),
            sway: (!self.springs.layers.is_empty()).then(|| Sway::new(action, self.symbol.fps)),
        }
    }

    fn full_order(&self, listed: &[LayerId]) -> Vec<usize> {
        let mut moves = vec![false; self.parents.len()];
        let known = listed.iter().filter_map(|id| self.index_of.get(id).copied());
        let moved: Vec<usize> = known.filter(|index| !std::mem::replace(&mut moves[*index], true)).collect();
        let mut moved = moved.into_iter();
        (0..moves.len()).map(|place| if moves[place] { moved.next().unwrap_or(place) } else { place }).collect()
    }
}

fn joints(symbol: &Symbol, parents: &[Option<usize>]) -> Vec<Joint> {
    let mut needs_heading = vec![false; parents.len()];
    for (layer, parent) in symbol.layers.iter().zip(parents) {
        // A layer that is scaled to nothing has no direction to measure, and takes its parent's.
        let mut needed = parent.filter(|_| layer.inherit.rotation != layer.inherit.scale);
        while let Some(above) = needed.filter(|above| !needs_heading[*above]) {
            needs_heading[above] = true;
            needed = parents[above];
        }
    }
    let joint = |layer: usize| {
        let (inherit, needs_heading) = (symbol.layers[layer].inherit, needs_heading[layer]);
        let is_plain = inherit.position && inherit.rotation && inherit.scale && !needs_heading;
        Joint { parent: parents[layer], inherit, needs_heading, is_plain }
    };
    (0..parents.len()).map(joint).collect()
}

/// The steps for as many chains as can be solved, earlier ones first, and those chains.
fn solvable_steps(parents: &[Option<usize>], chains: Vec<Chain>, swinging: &[usize]) -> (Vec<Step>, Vec<Chain>) {
    if let Ok(steps) = order_steps(parents, &chains, swinging) {
        return (steps, chains);
    }
    let mut kept = Vec::new();
    for chain in chains {
        kept.push(chain);
        if order_steps(parents, &kept, &[]).is_err() {
            kept.pop();
        }
    }
    (order_steps(parents, &kept, swinging).unwrap_or_default(), kept)
}

/// A layer waits for its parent, and for the targets of the chains that start at it. The error is a layer that
/// would wait for ever.
fn order_steps(parents: &[Option<usize>], chains: &[Chain], swinging: &[usize]) -> Result<Vec<Step>, usize> {
    let count = parents.len();
    let (mut waits, mut followers, mut starting) = (vec![0; count], vec![Vec::new(); count], vec![Vec::new(); count]);
    let links = parents.iter().enumerate().filter_map(|(layer, parent)| Some((layer, (*parent)?)));
    for (layer, awaited) in links.chain(chains.iter().map(|chain| (chain.first, chain.target))) {
        waits[layer] += 1;
        followers[awaited].push(layer);
    }
    for chain in chains {
        starting[chain.first].push(*chain);
    }
    let swinging: HashMap<usize, usize> = swinging.iter().copied().zip(0..).collect();

    let mut ready: Vec<usize> = (0..count).filter(|layer| waits[*layer] == 0).collect();
    let (mut steps, mut placed) = (Vec::with_capacity(count), vec![false; count]);
    let mut place = |steps: &mut Vec<Step>, layer: usize| {
        if !std::mem::replace(&mut placed[layer], true) {
            steps.push(Step::Place(layer));
        }
    };
    while let Some(layer) = ready.pop() {
        place(&mut steps, layer);
        for chain in &starting[layer] {
            if let Some(second) = chain.second {
                place(&mut steps, second);
            }
            steps.push(Step::Reach(*chain));
        }
        if let Some(&bone) = swinging.get(&layer) {
            // Springs act after IK, which has already placed its second bones.
            let carried: BTreeSet<usize> = starting[layer].iter().filter_map(|chain| chain.second).collect();
            steps.extend(carried.into_iter().chain([layer]).map(|moved| Step::Swing {
                bone,
                pivot: layer,
                layer: moved,
            }));
        }
        for &follower in &followers[layer] {
            waits[follower] -= 1;
            if waits[follower] == 0 {
                ready.push(follower);
            }
        }
    }
    waits.iter().position(|waits| *waits > 0).map_or(Ok(steps), Err)
}
