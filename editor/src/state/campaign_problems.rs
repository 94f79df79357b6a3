//! What is wrong with buttons, live text and sequences, in the scene and in every symbol.

use std::collections::HashMap;

use moorea_engine::unstable::{Document, Layer, Symbol, SymbolId};

use super::{Place, Problem};
use crate::edit::buttons;

pub(super) fn find(document: &Document) -> Vec<Problem> {
    let mut live_names: HashMap<&str, usize> = HashMap::new();
    for layer in document.symbols().flat_map(|(_, symbol)| &symbol.layers).filter(|layer| layer.live) {
        *live_names.entry(&layer.name).or_default() += 1;
    }
    let mut problems = Vec::new();
    for (id, symbol) in document.symbols() {
        let mut report = |text: String, place: Place| {
            problems.push(match id {
                SymbolId::ROOT => Problem { text, place },
                _ => Problem { text: format!("{text}, in the symbol “{}”", symbol.name), place: Place::Project },
            });
        };
        for action in &symbol.actions {
            if let Some(next) = action.next.as_ref().filter(|next| symbol.action_named(next).is_none()) {
                report(
                    format!("“{}” is followed by “{next}”, which does not exist", action.name),
                    Place::Action(action.id),
                );
            }
        }
        for layer in &symbol.layers {
            let mut faults = button_faults(symbol, layer);
            if layer.live && !document.shows_text(symbol, layer) {
                faults.push(format!("The layer “{}” is marked live, and shows no text", layer.name));
            }
            if layer.live && live_names.get(&*layer.name).is_some_and(|count| *count > 1) {
                faults.push(format!("A page cannot tell the live text “{}” from another of that name", layer.name));
            }
            faults.into_iter().for_each(|text| report(text, Place::Layer(layer.id)));
        }
    }
    problems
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
