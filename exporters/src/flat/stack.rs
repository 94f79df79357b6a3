//! One fixed order of slots that holds every frame's draw order. A piece that changes places gets a second slot.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use super::{Look, Step};

/// Slots from back to front.
pub(crate) struct Stack<T = Look> {
    slots: Vec<T>,
    /// Each look's slots, rising.
    slots_of: HashMap<T, Vec<usize>>,
}

impl Stack {
    pub fn new<'a>(shots: impl IntoIterator<Item = &'a Vec<Step>>) -> Self {
        Self::of_orders(shots.into_iter().map(|shot| shot.iter().map(|step| step.from.look).collect::<Vec<_>>()))
    }

    /// The slot of each step of one of the stack's shots.
    pub fn fit<'a>(&self, shot: &'a [Step]) -> impl Iterator<Item = (usize, &'a Step)> + use<'a> {
        self.first_fit(shot.iter().map(|step| step.from.look)).into_iter().zip(shot)
    }

    /// For each slot that some of the stack's shots use, what it shows in which of them.
    pub fn tracks<'a>(&self, shots: &'a [Vec<Step>]) -> BTreeMap<usize, Vec<(usize, &'a Step)>> {
        let mut tracks = BTreeMap::<_, Vec<_>>::new();
        for (moment, shot) in shots.iter().enumerate() {
            self.fit(shot).for_each(|(slot, step)| tracks.entry(slot).or_default().push((moment, step)));
        }
        tracks
    }
}

impl<T: Copy + Eq + Hash> Stack<T> {
    /// Holds each of these draw orders.
    pub fn of_orders(orders: impl IntoIterator<Item = impl AsRef<[T]>>) -> Self {
        let mut stack = Self { slots: Vec::new(), slots_of: HashMap::new() };
        orders.into_iter().for_each(|order| stack.make_room(order.as_ref()));
        stack
    }

    pub fn slots(&self) -> &[T] {
        &self.slots
    }

    /// Rising slots for as many of the looks as fit: all, if they are one of the stack's orders.
    pub fn first_fit(&self, looks: impl Iterator<Item = T>) -> Vec<usize> {
        let next_slot = |free: &mut usize, look| {
            let slot = *self.slots_of.get(&look)?.iter().find(|slot| **slot >= *free)?;
            *free = slot + 1;
            Some(slot)
        };
        looks.scan(0, next_slot).collect()
    }

    /// Adds as few slots as let `looks` show in that order.
    fn make_room(&mut self, looks: &[T]) {
        if self.first_fit(looks.iter().copied()).len() == looks.len() {
            return;
        }
        let (mut merged, mut next_look, mut next_slot) = (Vec::new(), 0, 0);
        for (look, slot) in self.common_order(looks).into_iter().chain([(looks.len(), self.slots.len())]) {
            merged.extend(self.slots[next_slot..slot].iter().chain(&looks[next_look..look]).chain(looks.get(look)));
            (next_look, next_slot) = (look + 1, slot + 1);
        }
        self.slots = merged;
        self.slots_of.clear();
        self.slots.iter().enumerate().for_each(|(slot, look)| self.slots_of.entry(*look).or_default().push(slot));
    }

    /// The longest rising run of pairs of a look's index and one of its slots, by Hunt and Szymanski's method.
    fn common_order(&self, looks: &[T]) -> Vec<(usize, usize)> {
        // Each pair with the pair before it in its run, and for each length of run the pair that ends it lowest.
        let (mut pairs, mut ends) = (Vec::<((usize, usize), Option<usize>)>::new(), Vec::<usize>::new());
        for (index, look) in looks.iter().enumerate() {
            for &slot in self.slots_of.get(look).into_iter().flatten().rev() {
                let length = ends.partition_point(|end| pairs[*end].0.1 < slot);
                pairs.push(((index, slot), length.checked_sub(1).map(|shorter| ends[shorter])));
                match ends.get_mut(length) {
                    Some(end) => *end = pairs.len() - 1,
                    None => ends.push(pairs.len() - 1),
                }
            }
        }
        let run = std::iter::successors(ends.last().copied(), |pair| pairs[*pair].1);
        let mut run: Vec<_> = run.map(|pair| pairs[pair].0).collect();
        run.reverse();
        run
    }
}

#[cfg(test)]
mod tests {
    use moorea_engine::Blend;

    use super::*;

    #[test]
    fn only_the_piece_that_changes_places_gets_a_second_slot() {
        let mut stack = Stack::new([]);
        for order in [[0, 1, 2, 3], [3, 0, 1, 2], [0, 1, 2, 3], [3, 0, 4, 2]] {
            stack.make_room(&order.map(|node| Look { node, picture: 0, mesh: None, blend: Blend::Normal }));
        }
        assert_eq!(stack.slots().iter().map(|look| look.node).collect::<Vec<_>>(), [3, 0, 1, 4, 2, 3]);
    }
}
