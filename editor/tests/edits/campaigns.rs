//! One random change to buttons, live text or sequences, and what every edit must keep true of them.

use fastrand::Rng;
use moorea::command::Command;
use moorea::edit::buttons::{self, State};
use moorea::edit::{actions, tree};
use moorea::state::Editor;
use moorea_engine::unstable::Document;

use crate::random::NAMES;

const LINKS: [&str; 5] = ["https://shop.example/?a=\"b\"&c", "促销.html", "#top", "javascript:f()", ""];

pub fn edit(editor: &mut Editor, rng: &mut Rng) {
    let root = editor.document().root().clone();
    let known: Vec<_> = root.layers.iter().filter(|layer| layer.button.is_some()).collect();
    let (state, other) = (rng.choice(State::BOTH).unwrap(), rng.choice(&root.actions).filter(|_| rng.u8(..5) > 0));
    let (label, link) = (rng.choice(NAMES).unwrap(), rng.choice(LINKS).unwrap());
    match (rng.u8(..10), rng.choice(known), editor.action().map(|action| action.id)) {
        (0 | 1, _, Some(id)) => {
            editor.edit("next action", |document| actions::set_next(document, id, other.map(|action| action.id)));
            editor.play_sequence();
            editor.advance(rng.f64() * 9.0);
            editor.playback.pause();
        }
        (2, ..) => {
            let texts = root.layers.iter().map(|layer| layer.id).filter(|layer| editor.art_of(*layer).is_some());
            editor.selection.set_layers(texts.collect::<Vec<_>>());
            Command::LiveText.run(editor);
        }
        (3, Some(layer), _) => {
            editor.edit("label", |document| buttons::change(document, layer.id, |button| button.label = label.into()));
        }
        (4, Some(layer), _) => _ = editor.try_edit("link", |document| buttons::set_link(document, layer.id, link)),
        (5 | 6, Some(layer), _) => {
            let name = other.map(|action| action.name.as_str());
            editor.edit("state", |document| buttons::set_state(document, layer.id, state, name));
        }
        (7, Some(layer), _) => editor.add_button_state(layer.id, state),
        (8, Some(layer), _) => {
            editor.edit("copy a button", |document| tree::duplicate(document, &[layer.parent.unwrap_or(layer.id)]));
        }
        _ => Command::MakeButton.run(editor),
    }
}

/// No edit leaves a name that leads nowhere.
pub fn check_names(document: &Document) -> Result<(), String> {
    for (_, symbol) in document.symbols() {
        let states = symbol.layers.iter().flat_map(|layer| buttons::states(layer)).map(|(_, name)| name);
        let mut names = symbol.actions.iter().filter_map(|action| action.next.as_deref()).chain(states);
        if let Some(lost) = names.find(|name| symbol.action_named(name).is_none()) {
            return Err(format!("nothing is called {lost:?} in {:?}", symbol.name));
        }
    }
    Ok(())
}
