//! One fixed order of slots for the actions and the buttons' states, with each masked run's slots kept together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;
use std::ops::Range;

use moorea_engine::Blend;
use moorea_engine::unstable::Rig;

use super::take::Take;
use crate::flat::{Buttons, Entry, Look, Place, Scenery, Stack, Staging, Step, interleave};

pub(super) struct Order<'a> {
    /// Back to front.
    pub slots: Vec<Slot<'a>>,
    /// They share out the slots.
    pub blocks: Vec<Block<'a>>,
}

/// A masked run, or one slot that no mask cuts.
pub(super) struct Block<'a> {
    pub masks: &'a [usize],
    pub blend: Blend,
    pub slots: Range<usize>,
}

/// One picture in one place of the order. An action and a state that show the same picture share it.
pub(super) struct Slot<'a> {
    pub look: Look,
    /// By take: what the action shows, at which steps.
    pub tracks: BTreeMap<usize, Vec<(usize, &'a Step)>>,
    /// By index into [`Buttons::layers`].
    pub roles: BTreeMap<usize, Role<'a>>,
    /// Its tracks have only a first step, which lasts.
    pub is_scenery: bool,
}

/// What a slot does for one layer of a state.
pub(super) struct Role<'a> {
    /// What it shows, at which of the state's steps.
    pub track: Vec<(usize, &'a Step)>,
    /// The takes and steps at which this is the layer's place in the order.
    pub offered: BTreeSet<(usize, usize)>,
}

/// A look, and for a mesh that a state shows, that state's layer: triangles can follow only one clock.
type Name = (Look, Option<usize>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group<'a> {
    Alone(Name),
    /// With how much scenery lies behind it.
    Run(&'a [usize], Blend, usize),
}

/// A place in one step's draw order.
struct Seat<'a> {
    name: Name,
    step: Option<&'a Step>,
    /// The states' layers that show it, each with its slot in that layer's own stack.
    layers: Vec<(usize, usize)>,
}

impl<'a> Order<'a> {
    pub fn new(rig: &'a Rig, scenery: &'a Scenery, buttons: &'a Buttons, takes: &'a [Take]) -> Self {
        let stacks: Vec<_> = buttons.layers.iter().map(|layer| Stack::new(&layer.shots)).collect();
        let mut moments = Vec::new();
        for (index, take) in takes.iter().enumerate() {
            let seated = take
                .shots
                .iter()
                .zip(&take.stagings)
                .map(|(shot, staging)| seats(rig, buttons, &stacks, shot, staging));
            moments.extend(seated.enumerate().map(|(step, seats)| (index, step, seats)));
        }
        let group_of = |seat: &Seat| match &rig.nodes()[seat.name.0.node].masks[..] {
            [] => Group::Alone(seat.name),
            masks => Group::Run(masks, seat.name.0.blend, scenery.behind(seat.name.0.node)),
        };
        let together = |a: &Seat, b: &Seat| matches!(group_of(a), Group::Run(..)) && group_of(a) == group_of(b);
        let groups_of = |seats: &[Seat]| -> Vec<_> { seats.chunk_by(together).map(|run| group_of(&run[0])).collect() };
        let outer = fullest_first(moments.iter().map(|(_, _, seats)| groups_of(seats)).collect());

        let mut runs = vec![Vec::new(); outer.slots().len()];
        for (take, step, seats) in &moments {
            let places = outer.first_fit(groups_of(seats).into_iter());
            places.into_iter().zip(seats.chunk_by(together)).for_each(|(at, run)| runs[at].push((*take, *step, run)));
        }
        let tracks: Vec<_> =
            stacks.iter().zip(&buttons.layers).map(|(stack, layer)| stack.tracks(&layer.shots)).collect();
        let mut order = Self { slots: Vec::new(), blocks: Vec::new() };
        let behind = outer.slots().iter().map(|group| match *group {
            Group::Alone((look, _)) => scenery.behind(look.node),
            Group::Run(.., behind) => behind,
        });
        for place in interleave(behind, scenery.steps.len()) {
            match place {
                Place::Slot(at) => order.add_block(outer.slots()[at], &runs[at], &tracks),
                Place::Scenery(at) => order.add_scenery(&scenery.steps[at], takes.len()),
            }
        }
        order
    }

    fn add_scenery(&mut self, step: &'a Step, take_count: usize) {
        let (look, tracks) = (step.from.look, (0..take_count).map(|take| (take, vec![(0, step)])).collect());
        self.blocks.push(Block { masks: &[], blend: look.blend, slots: self.slots.len()..self.slots.len() + 1 });
        self.slots.push(Slot { look, tracks, roles: BTreeMap::new(), is_scenery: true });
    }

    /// `runs` is what it holds at each take and step, and `state_tracks` what each layer of a state shows.
    fn add_block(
        &mut self,
        group: Group<'a>,
        runs: &[(usize, usize, &[Seat<'a>])],
        state_tracks: &[BTreeMap<usize, Vec<(usize, &'a Step)>>],
    ) {
        let stack = fullest_first(runs.iter().map(|(_, _, run)| run.iter().map(|seat| seat.name).collect()).collect());
        let empty =
            |(look, _): &Name| Slot { look: *look, tracks: BTreeMap::new(), roles: BTreeMap::new(), is_scenery: false };
        let mut slots: Vec<_> = stack.slots().iter().map(empty).collect();
        for &(take, step, run) in runs {
            for (at, seat) in stack.first_fit(run.iter().map(|seat| seat.name)).into_iter().zip(run) {
                if let Some(shown) = seat.step {
                    slots[at].tracks.entry(take).or_default().push((step, shown));
                }
                for (layer, own_slot) in &seat.layers {
                    let track = || state_tracks[*layer].get(own_slot).cloned().unwrap_or_default();
                    let role = || Role { track: track(), offered: BTreeSet::new() };
                    slots[at].roles.entry(*layer).or_insert_with(role).offered.insert((take, step));
                }
            }
        }
        let first = self.slots.len();
        self.slots.extend(slots.into_iter().filter(|slot| !slot.tracks.is_empty() || !slot.roles.is_empty()));
        let (masks, blend) = match group {
            Group::Alone((look, _)) => (&[][..], look.blend),
            Group::Run(masks, blend, _) => (masks, blend),
        };
        self.blocks.push(Block { masks, blend, slots: first..self.slots.len() });
    }
}

/// Short orders leave open where things go, and each wrong guess costs a second slot.
fn fullest_first<T: Copy + Eq + Hash>(mut orders: Vec<Vec<T>>) -> Stack<T> {
    orders.dedup();
    orders.sort_by_key(|order| Reverse(order.len()));
    Stack::of_orders(orders)
}

/// One step's pieces, back to front, with all that a state might show among them.
fn seats<'a>(rig: &Rig, buttons: &Buttons, stacks: &[Stack], shot: &'a [Step], staging: &Staging) -> Vec<Seat<'a>> {
    let (mut seats, mut steps) = (Vec::<Seat>::new(), shot.iter());
    for entry in &staging.entries {
        match *entry {
            Entry::Piece(look) => seats.push(Seat { name: (look, None), step: steps.next(), layers: Vec::new() }),
            Entry::State(layer) => {
                let is_of_layer =
                    |seat: &&Seat| rig.outward(seat.name.0.node).any(|at| at == buttons.layers[layer].node);
                let mut next = seats.len() - seats.iter().rev().take_while(is_of_layer).count();
                for (own_slot, look) in stacks[layer].slots().iter().enumerate() {
                    let name = (*look, look.mesh.map(|_| layer));
                    match seats[next..].iter().position(|seat| seat.name == name) {
                        Some(further) => next += further,
                        None => seats.insert(next, Seat { name, step: None, layers: Vec::new() }),
                    }
                    seats[next].layers.push((layer, own_slot));
                    next += 1;
                }
            }
            Entry::Area(_) => {}
        }
    }
    seats
}
