//! What is wrong with the buttons, live text and sequences of one symbol.

use moorea_engine::unstable::{Document, Layer, Symbol};

use super::Place;
use super::problems::Fault;
use crate::edit::buttons;

pub(super) fn find(document: &Document, symbol: &Symbol) -> Vec<Fault> {
    let live = || document.symbols().flat_map(|(_, symbol)| &symbol.layers).filter(|layer| layer.live);
    let mut found = Vec::new();
    for action in &symbol.actions {
        if let Some(next) = action.next.as_ref().filter(|next| symbol.action_named(next).is_none()) {
            let text = format!("“{}” is followed by “{next}”, which does not exist", action.name);
            found.push((text, Place::Action(action.id)));
        }
    }
    for layer in &symbol.layers {
        let mut faults = button_faults(symbol, layer);
        if layer.live && !document.shows_text(symbol, layer) {
            faults.push(format!("The layer “{}” is marked live, and shows no text", layer.name));
        }
        if layer.live && live().filter(|other| other.name == layer.name).count() > 1 {
            faults.push(format!("A page cannot tell the live text “{}” from another of that name", layer.name));
        }
        found.extend(faults.into_iter().map(|text| (text, Place::Layer(layer.id))));
    }
    found
}

fn button_faults(symbol: &Symbol, layer: &Layer) -> Vec<String> {
    let Some(button) = &layer.button else { return Vec::new() };
    let lacks = [
        (button.label.trim().is_empty(), "has no label for screen readers"),
        (!buttons::has_hit_area(layer), "has no hit area, so it cannot be clicked"),
    ];
    let lacks = lacks.into_iter().filter(|(is_lacking, _)| *is_lacking).map(|(_, fault)| fault.to_owned());
    let lost = buttons::states(layer).filter(|(_, name)| symbol.action_named(name).is_none());
    let lost = lost.map(|(state, name)| format!("has the {} action “{name}”, which does not exist", state.name()));
    lacks.chain(lost).map(|fault| format!("The button “{}” {fault}", layer.name)).collect()
}
