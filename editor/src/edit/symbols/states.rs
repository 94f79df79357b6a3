//! What keeps buttons working when layers move into a symbol.

use std::sync::Arc;

use moorea_engine::unstable::{Action, Document, Layer, LayerId, Symbol};

use crate::edit::buttons;

/// A button's layer and those that its states key, which must all be in one symbol. None for another layer.
pub(super) fn tied_layers(scene: &Symbol, layer: &Layer) -> Vec<LayerId> {
    let actions = buttons::states(layer).filter_map(|(_, name)| scene.action_named(name));
    actions.flat_map(buttons::keyed_layers).chain(layer.button.as_ref().map(|_| layer.id)).collect()
}

/// Gives the symbol the states of its buttons that have no keys yet.
pub(super) fn add_unkeyed(document: &mut Document, symbol: &mut Symbol) {
    let names: Vec<_> =
        symbol.layers.iter().flat_map(|layer| buttons::states(layer)).map(|it| it.1.to_owned()).collect();
    for name in names {
        let Some(original) = document.root().action_named(&name).filter(|_| symbol.action_named(&name).is_none())
        else {
            continue;
        };
        let (length, plays, speed) = (original.length, original.plays, original.speed);
        symbol.actions.push(Arc::new(Action { plays, speed, ..Action::new(document.new_id(), name, length) }));
    }
}

/// Of what the instance `plays` in each of the scene's actions, the one that needs no key. A key in a state would make
/// a button that stays outside take the instance over.
pub(super) fn unkeyed_play<'a>(scene: &Symbol, plays: &'a [String]) -> Option<&'a String> {
    let mut of_states = scene.actions.iter().zip(plays).filter(|(it, _)| buttons::user_of(scene, &it.name).is_some());
    of_states.next().map(|(_, name)| name).or(plays.first())
}
