//! What is wrong with the project, and where.

use std::collections::BTreeSet;

use moorea_engine::unstable::{
    Action, ActionId, ConstraintId, Document, Ease, LayerId, Subject, Symbol, SymbolId, TextureId, Track,
};

use super::Editor;
use crate::command::Command;
use crate::edit::masks;

/// Something that will not look or play as meant.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub text: String,
    pub place: Place,
    /// The symbol that holds the place, by its id in the whole document.
    pub symbol: SymbolId,
}

impl Problem {
    fn new(text: String, place: Place) -> Self {
        Self { text, place, symbol: SymbolId::ROOT }
    }
}

/// A problem's text and place, within one symbol.
pub(super) type Fault = (String, Place);

/// What a problem is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Project,
    Layer(LayerId),
    Image(TextureId),
    Action(ActionId),
    Key { action: ActionId, layer: Option<LayerId>, frame: u32 },
}

impl Editor {
    /// The faults that the document has now, then the warnings from opening its file.
    pub fn problems(&self) -> &[Problem] {
        self.problems.get_or_init(|| {
            let document = self.whole_document();
            let fault = self.whole_rig().err().map(|fault| format!("Nothing can be shown: {fault}"));
            let mut problems = Vec::from_iter(fault.map(|text| Problem::new(text, Place::Project)));
            problems.extend(missing_pictures(document));
            problems.extend(incomplete_pictures(document));
            let unsolvable = self.unsolvable_constraints();
            for (id, symbol) in document.symbols() {
                let faults = stuck_constraints(symbol, &unsolvable)
                    .chain(blank_masks(symbol))
                    .chain(super::campaign_problems::find(document, symbol))
                    .chain(symbol.actions.iter().flat_map(|action| unplayed_keys(symbol, action)));
                let suffix =
                    if id == SymbolId::ROOT { String::new() } else { format!(", in the symbol “{}”", symbol.name) };
                problems.extend(faults.map(|(text, place)| Problem { text: text + &suffix, place, symbol: id }));
            }
            let warning = |text: &String| {
                let found = document.symbols().find_map(|(id, symbol)| Some((id, named_in(document, symbol, text)?)));
                let (symbol, place) = found.unwrap_or((SymbolId::ROOT, Place::Project));
                Problem { text: format!("On opening: {text}"), place, symbol }
            };
            let is_relinked = |text: &str| text.contains("as placeholders") && !self.has_missing_pictures();
            // A name that leads nowhere is listed above, for as long as it does.
            let is_current = |text: &&String| !is_relinked(text) && !text.contains("names the action");
            problems.extend(self.warnings().iter().filter(is_current).map(warning));
            problems
        })
    }

    fn unsolvable_constraints(&self) -> BTreeSet<ConstraintId> {
        self.whole_rig().iter().flat_map(|rig| rig.unsolvable_constraints()).map(|constraint| constraint.id).collect()
    }

    /// Selects what a problem is about, opening the symbol that holds it.
    pub fn go_to_problem(&mut self, Problem { place, symbol, .. }: Problem) {
        if matches!(place, Place::Layer(_) | Place::Action(_) | Place::Key { .. }) && self.open_symbol() != symbol {
            self.enter_symbol(symbol);
            if self.open_symbol() != symbol {
                return;
            }
        }
        match place {
            Place::Project => {}
            Place::Layer(layer) => self.selection.set_layers([layer]),
            Place::Action(action) => self.show_action(action),
            Place::Image(texture) => {
                self.selected_images = vec![texture];
                self.request(Command::ShowLibrary);
            }
            Place::Key { action, layer, frame } => {
                self.show_action(action);
                self.selection.set_layers(layer);
                self.playback.seek(frame);
            }
        }
    }
}

fn stuck_constraints(symbol: &Symbol, unsolvable: &BTreeSet<ConstraintId>) -> impl Iterator<Item = Fault> {
    symbol.constraints.iter().filter(|constraint| unsolvable.contains(&constraint.id)).map(|constraint| {
        let text = format!("The constraint “{}” is not applied: its own bones move its target", constraint.name);
        (text, constraint.ik().map_or(Place::Project, |ik| Place::Layer(ik.target)))
    })
}

fn blank_masks(symbol: &Symbol) -> impl Iterator<Item = Fault> {
    let used: BTreeSet<_> = symbol.layers.iter().filter_map(|layer| layer.mask).collect();
    used.into_iter().filter_map(|id| {
        let fault = masks::check_kind(symbol, symbol.layer(id)?).err()?;
        Some((format!("A mask hides all that it masks: {fault}"), Place::Layer(id)))
    })
}

fn incomplete_pictures(document: &Document) -> impl Iterator<Item = Problem> {
    document.textures.iter().flat_map(|(&id, texture)| {
        let text = |warning| format!("The image “{}”: {warning}", texture.name);
        texture.picture().warnings().iter().map(move |warning| Problem::new(text(warning), Place::Image(id)))
    })
}

fn missing_pictures(document: &Document) -> impl Iterator<Item = Problem> {
    document.textures.iter().filter(|(_, texture)| texture.picture().pixels().is_none()).map(|(&id, texture)| {
        let text = format!("The image “{}” is a placeholder: {} is missing", texture.name, texture.picture().file());
        Problem::new(text, Place::Image(id))
    })
}

/// One problem for each subject that has keys which are never reached.
fn unplayed_keys<'a>(symbol: &'a Symbol, action: &'a Action) -> impl Iterator<Item = Fault> {
    action.tracks.iter().filter_map(|(subject, tracks)| {
        let frame = tracks.values().filter_map(|track| first_unplayed(track, action.length)).min()?;
        let layer = if let Subject::Layer(id) = subject { symbol.layer(*id) } else { None };
        let owner = layer.map(|layer| format!(" of “{}”", layer.name)).unwrap_or_default();
        let text = format!("Keys{owner} never play: “{}” ends at frame {}", action.name, action.length);
        Some((text, Place::Key { action: action.id, layer: layer.map(|layer| layer.id), frame }))
    })
}

/// The first key past the end that is not the far end of a tween.
fn first_unplayed(track: &Track, length: u32) -> Option<u32> {
    track.keys().last().filter(|key| key.at > length.into())?;
    let played = track.keys_until(length.into());
    let is_tweening = played.last().is_some_and(|key| key.ease != Ease::Hold && key.at < length.into());
    track.keys().get(played.len() + usize::from(is_tweening)).map(|key| key.at as u32)
}

/// The first thing that a warning names in quotes.
fn named_in(document: &Document, symbol: &Symbol, warning: &str) -> Option<Place> {
    let place = |(before, name): (&str, &str)| {
        let layer = symbol.layers.iter().find(|layer| layer.name == name).map(|layer| Place::Layer(layer.id));
        let action = symbol.action_named(name).map(|action| Place::Action(action.id));
        let mut textures = document.textures.iter();
        let image = textures.find(|(_, texture)| texture.name == name || texture.picture().file() == name);
        let image = image.map(|(&id, _)| Place::Image(id));
        match before.split_whitespace().last() {
            Some("action") => action,
            Some("picture" | "region") => image,
            Some("armature" | "skin") => None,
            _ => layer.or(image),
        }
    };
    let parts = || warning.split('"');
    parts().zip(parts().skip(1)).step_by(2).find_map(place)
}
