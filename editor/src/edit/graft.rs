//! Taking layers out of one symbol, with their keys and constraints, and joining them to another.

use std::collections::BTreeSet;
use std::sync::Arc;

use moorea_engine::unstable::{
    Action, Channel, Constraint, Document, Key, Layer, LayerId, Subject, Symbol, Track, Value, unique_name,
};

use super::rig::ik::free_constraint_name;
use super::{actions, buttons, events, masks, order, tree};

/// A copy of `members`, with the constraints that turn `family`, and the actions that they have keys or a state in.
/// It still names the parents, masks, bones and targets that stay behind.
pub(super) fn cutting(symbol: &Symbol, members: &BTreeSet<LayerId>, family: &BTreeSet<LayerId>) -> Symbol {
    let layers = symbol.layers.iter().filter(|layer| members.contains(&layer.id)).cloned().collect();
    let constraints = tree::constraints_of(symbol, family);
    let mut cutting = Symbol { fps: symbol.fps, layers, constraints, ..Symbol::default() };
    for original in &symbol.actions {
        let mut action = Action::clone(original);
        action.tracks.retain(|subject, _| holds(&cutting, members, *subject));
        let orders = order::keys_among(symbol, original, members);
        action.edit_track(Subject::Action, Channel::Order, |track| *track = orders);
        let own = events::kept(original, |_, event| event.layer.is_some_and(|layer| family.contains(&layer)));
        action.edit_track(Subject::Action, Channel::Events, |track| *track = own);
        if !action.tracks.is_empty() || buttons::user_of(&cutting, &action.name).is_some() {
            cutting.actions.push(Arc::new(action));
        }
    }
    let names: Vec<_> = cutting.actions.iter().map(|action| action.name.clone()).collect();
    for action in &mut cutting.actions {
        Arc::make_mut(action).next.take_if(|next| !names.contains(next));
    }
    cutting
}

/// Whether keys are about one of `layers`, or about a constraint of `symbol`.
pub(super) fn holds(symbol: &Symbol, layers: &BTreeSet<LayerId>, subject: Subject) -> bool {
    match subject {
        Subject::Layer(layer) => layers.contains(&layer),
        Subject::Constraint(id) => symbol.constraints.iter().any(|constraint| constraint.id == id),
        Subject::Action => false,
    }
}

/// Joins a cutting, whose ids are new to the document, to the scene: just in front of `anchor`, or else of all.
///
/// Its keys go into the actions of the same names. Returns the names of those that had to be added.
pub(super) fn graft(document: &mut Document, cutting: Symbol, anchor: Option<LayerId>) -> Vec<String> {
    let block: Vec<_> = cutting.layers.iter().map(|layer| layer.id).collect();
    order::edit_keys(document.root_mut(), |order| {
        let place = order.iter().position(|layer| Some(*layer) == anchor).unwrap_or(0);
        order.splice(place..place, block.iter().copied());
    });
    let place = anchor.and_then(|anchor| document.root().layer_index(anchor)).unwrap_or(0);
    for (offset, layer) in cutting.layers.iter().enumerate() {
        let layer = Layer { name: tree::name_of_copy(document, &layer.name), ..Layer::clone(layer) };
        document.root_mut().layers.insert(place + offset, Arc::new(layer));
    }
    masks::tidy(document.root_mut());
    for constraint in &cutting.constraints {
        let name = free_constraint_name(document.root(), &constraint.name);
        document.root_mut().constraints.push(Constraint { name, ..constraint.clone() });
    }

    // The first action plays by itself, so that must not be a button's state.
    let starts_with_state = cutting.actions.first().is_some_and(|it| buttons::user_of(&cutting, &it.name).is_some());
    if document.root().actions.is_empty() && starts_with_state {
        let length = (document.fps() * 2.0).round() as u32;
        let name = unique_name("action", |name| cutting.action_named(name).is_some());
        actions::add(document, &name, length);
    }
    let (setup, mut added) = (order::setup(document.root()), Vec::new());
    for theirs in &cutting.actions {
        if document.root().action_named(&theirs.name).is_none() {
            document.root_mut().actions.push(Arc::new(Action { tracks: [].into(), ..Action::clone(theirs) }));
            added.push(theirs.name.clone());
        }
        let Some(id) = document.root().action_named(&theirs.name).map(|action| action.id) else { continue };
        actions::change(document, id, |ours| {
            join_keys(ours, theirs);
            order::join_keys(ours, &setup, theirs, &block);
        });
    }
    added
}

/// All but the draw order. The action grows to hold the keys that played in theirs.
fn join_keys(ours: &mut Action, theirs: &Action) {
    let last = theirs.all_tracks().filter_map(|(.., track)| track.keys().last()).map(|key| key.at).fold(0.0, f64::max);
    ours.length = ours.length.max((last.ceil() as u32).min(theirs.length));
    let own = theirs.tracks.iter().filter(|(subject, _)| **subject != Subject::Action);
    ours.tracks.extend(own.map(|(subject, tracks)| (*subject, Arc::clone(tracks))));
    for key in theirs.track(Subject::Action, Channel::Events).into_iter().flat_map(Track::keys) {
        ours.edit_track(Subject::Action, Channel::Events, |track| {
            let all = [track.key_at(key.at).map_or(&[][..], events::of), events::of(key)].concat();
            track.insert(Key { value: Value::Events(all.into()), ..key.clone() });
        });
    }
}
