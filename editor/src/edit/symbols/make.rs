//! Turning layers into a symbol and one instance of it.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use moorea_engine::unstable::{
    Action, Channel, Constraint, DisplayKind, Document, Layer, LayerId, Subject, Symbol, SymbolId, unique_name,
};

use super::same_picture::{self, Change, Difference};
use super::states;
use crate::edit::layers::{name_of, with_descendants};
use crate::edit::rig::bound_bones;
use crate::edit::{Progress, buttons, events, graft, masks, order, reparent};

type Family = BTreeSet<LayerId>;

/// Moves layers with their children, keys and constraints into a new symbol, and puts an instance in their place.
///
/// The symbol keeps their coordinates. Each action that animates them gives it an action of the same name, which the
/// instance plays there.
///
/// # Errors
/// Says what ties them to a layer that stays, or where the picture would change, and changes nothing.
pub fn make(document: &mut Document, chosen: &[LayerId], progress: &Progress) -> Result<(SymbolId, LayerId), String> {
    let before = document.root();
    let family = with_descendants(before, chosen);
    let tops: Vec<_> = reparent::outermost(before, chosen).into_iter().filter_map(|id| before.layer(id)).collect();
    let first = tops.first().ok_or("Select the layers to make a symbol of")?;
    if let Some(other) = tops.iter().find(|layer| layer.parent != first.parent) {
        return Err(format!("“{}” and “{}” have different parents, and a symbol has one", first.name, other.name));
    }
    refuse_ties(before, &family)?;

    let mut made = document.clone();
    let mut symbol = take_layers(made.root_mut(), &family);
    symbol.name = if tops.len() == 1 { first.name.clone() } else { String::new() };
    let plays = take_actions(&mut made, before, &mut symbol, &family);
    states::add_unkeyed(&mut made, &mut symbol);
    let unkeyed_play = states::unkeyed_play(before, &plays);
    let id = super::add(&mut made, symbol);
    let layer = Layer { parent: first.parent, ..super::instance(&mut made, id, unkeyed_play.cloned()) };
    let instance = layer.id;
    stand_in(made.root_mut(), before, layer, &family);
    for (action, name) in before.actions.iter().zip(&plays).filter(|(_, name)| Some(*name) != unkeyed_play) {
        super::key_play(&mut made, instance, action.id, 0, Some(name));
    }
    if let Some(difference) = same_picture::first_difference(document, &made, instance, &HashMap::new(), progress)? {
        return Err(refusal(difference));
    }
    *document = made;
    Ok((id, instance))
}

fn refusal(Difference { change, moment }: Difference) -> String {
    const SELECT_PARENT: &str = "Select its parent too.";
    let (change, remedy) = match change {
        Change::Looks(layer) => (format!("“{layer}” would look different"), SELECT_PARENT),
        Change::Appears(layer) => (format!("“{layer}” would appear"), SELECT_PARENT),
        Change::Covers(layer, other) => (
            format!("“{layer}” would cover “{other}”"),
            "A symbol is drawn in one piece: select both, or change the draw order.",
        ),
    };
    format!("As a symbol, {change} {moment}. {remedy}")
}

/// The layers that a constraint moves or looks at.
fn layers_of(symbol: &Symbol, constraint: &Constraint) -> Vec<LayerId> {
    [constraint.layers(), constraint.turned_layers(symbol)].concat()
}

/// Nothing may name a layer of another symbol.
fn refuse_ties(scene: &Symbol, family: &Family) -> Result<(), String> {
    let name = |id: &LayerId| name_of(scene, *id);
    let check = |tie: String, tied: Vec<LayerId>| {
        let (inside, outside): (Vec<_>, Vec<_>) = tied.into_iter().partition(|layer| family.contains(layer));
        match inside.first().zip(outside.first()) {
            Some((inside, outside)) => {
                Err(format!("{tie} ties “{}” to “{}”. Select both, or neither.", name(inside), name(outside)))
            }
            None => Ok(()),
        }
    };
    for constraint in &scene.constraints {
        check(format!("The constraint “{}”", constraint.name), layers_of(scene, constraint))?;
    }
    for layer in &scene.layers {
        check("A mask".to_owned(), layer.mask.into_iter().chain([layer.id]).collect())?;
        check(format!("The button “{}”", layer.name), states::tied_layers(scene, layer))?;
        check("A weighted mesh".to_owned(), bound_bones(layer).chain([layer.id]).collect())?;
    }
    Ok(())
}

fn take_layers(scene: &mut Symbol, family: &Family) -> Symbol {
    let is_inside = |constraint: &Constraint| layers_of(scene, constraint).iter().any(|layer| family.contains(layer));
    let (constraints, staying): (Vec<_>, Vec<_>) = scene.constraints.iter().cloned().partition(is_inside);
    scene.constraints = staying;
    let mut layers: Vec<_> = scene.layers.extract_if(.., |layer| family.contains(&layer.id)).collect();
    for layer in layers.iter_mut().filter(|layer| layer.parent.is_some_and(|parent| !family.contains(&parent))) {
        Arc::make_mut(layer).parent = None;
    }
    Symbol { fps: scene.fps, layers, constraints, ..Symbol::default() }
}

/// Moves the family's keys into the symbol. Returns what to play in each of the scene's actions, or nothing if the
/// family never moves.
fn take_actions(document: &mut Document, before: &Symbol, symbol: &mut Symbol, family: &Family) -> Vec<String> {
    let mut taken = Vec::new();
    for action in &mut document.root_mut().actions {
        taken.push(take_keys(Arc::make_mut(action), before, symbol, family));
    }
    // A spring swings in every action, keyed or not, but a state leaves alone what it does not key.
    let has_springs = symbol.constraints.iter().any(|constraint| constraint.spring().is_some());
    let is_still = |action: &Action| {
        action.tracks.is_empty() && (!has_springs || buttons::user_of(before, &action.name).is_some())
    };
    if taken.iter().all(is_still) {
        return Vec::new();
    }
    let still = unique_name("still", |name| taken.iter().any(|action| action.name == name));
    let mut plays = Vec::new();
    for mut action in taken {
        if is_still(&action) {
            action = Action::new(action.id, &still, action.length);
        }
        plays.push(action.name.clone());
        if symbol.action_named(&action.name).is_none() {
            symbol.actions.push(Arc::new(Action { id: document.new_id(), ..action }));
        }
    }
    plays
}

fn take_keys(action: &mut Action, before: &Symbol, symbol: &Symbol, family: &Family) -> Action {
    let tracks = action.tracks.extract_if(.., |subject, _| graft::holds(symbol, family, *subject)).collect();
    let (plays, speed) = (action.plays, action.speed);
    let mut taken = Action { plays, speed, tracks, ..Action::new(action.id, &action.name, action.length) };
    taken.edit_track(Subject::Action, Channel::Order, |track| *track = order::keys_among(before, action, family));

    // A symbol's last moment belongs to whatever follows, so events there stay in the scene.
    let end = f64::from(action.length);
    let [moved, staying] = [true, false].map(|inside| {
        events::kept(action, |at, event| inside == (at < end && event.layer.is_some_and(|it| family.contains(&it))))
    });
    taken.edit_track(Subject::Action, Channel::Events, |track| *track = moved);
    action.edit_track(Subject::Action, Channel::Events, |track| *track = staying);
    taken
}

/// Puts the instance where the family's frontmost picture was, in the setup order and in every order key.
fn stand_in(scene: &mut Symbol, before: &Symbol, instance: Layer, family: &Family) {
    let id = instance.id;
    let has_picture = |layer: &Layer| {
        let is_keyed = before.actions.iter().any(|action| action.track(layer.id, Channel::Image).is_some());
        let is_drawn = |kind: &DisplayKind| !matches!(kind, DisplayKind::HitArea(_));
        let is_bare = layer.displays.is_empty() && layer.setup.image.is_some();
        let is_unseen = layer.hidden || (!layer.visible_mask && masks::is_mask(before, layer.id));
        !is_unseen && (is_keyed || is_bare || layer.displays.iter().any(|display| is_drawn(&display.kind)))
    };
    let members = before.layers.iter().filter(|layer| family.contains(&layer.id));
    let pictures: Family = members.filter(|layer| has_picture(layer)).map(|layer| layer.id).collect();
    let anchors = if pictures.is_empty() { family } else { &pictures };
    let replaced = |order: &[LayerId]| -> Vec<LayerId> {
        let front = order.iter().find(|layer| anchors.contains(layer));
        let kept = order.iter().filter(|layer| Some(*layer) == front || !family.contains(layer));
        kept.map(|layer| if Some(layer) == front { id } else { *layer }).collect()
    };
    let setup = order::setup(before);
    let place = replaced(&setup).iter().position(|layer| *layer == id).unwrap_or(0);
    scene.layers.insert(place, Arc::new(instance));
    for action in scene.actions.iter_mut().map(Arc::make_mut) {
        order::edit_keys_of(action, &setup, |order| *order = replaced(order));
        events::repoint(action, |layer| Some(if family.contains(&layer) { id } else { layer }));
    }
}
