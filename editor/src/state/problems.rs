//! What is wrong with the project, and where.

use std::collections::BTreeSet;

use moorea_engine::unstable::{Action, ActionId, Document, Ease, LayerId, Subject, TextureId, Track};

use super::Editor;
use crate::edit::masks;

/// Something that will not look or play as meant.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub text: String,
    pub place: Place,
}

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
            let mut problems = self.rig_problems();
            problems.extend(missing_pictures(document));
            problems.extend(incomplete_pictures(document));
            problems.extend(blank_masks(document));
            problems.extend(super::campaign_problems::find(document));
            problems.extend(document.root().actions.iter().flat_map(|action| unplayed_keys(document, action)));
            let warning =
                |text: &String| Problem { text: format!("On opening: {text}"), place: named_in(document, text) };
            let is_relinked = |text: &str| text.contains("as placeholders") && !self.has_missing_pictures();
            // A name that leads nowhere is listed above, for as long as it does.
            let is_current = |text: &&String| !is_relinked(text) && !text.contains("names the action");
            problems.extend(self.warnings().iter().filter(is_current).map(warning));
            problems
        })
    }

    fn rig_problems(&self) -> Vec<Problem> {
        let rig = match self.whole_rig() {
            Ok(rig) => rig,
            Err(fault) => {
                return vec![Problem { text: format!("Nothing can be shown: {fault}"), place: Place::Project }];
            }
        };
        let problems = rig.unsolvable_constraints().map(|constraint| {
            let text = format!("The constraint “{}” is not applied: its own bones move its target", constraint.name);
            let target = constraint.ik().and_then(|ik| self.whole_document().root().layer(ik.target));
            Problem { text, place: target.map_or(Place::Project, |target| Place::Layer(target.id)) }
        });
        problems.collect()
    }
}

fn blank_masks(document: &Document) -> impl Iterator<Item = Problem> {
    document.symbols().flat_map(move |(_, symbol)| {
        let used: BTreeSet<_> = symbol.layers.iter().filter_map(|layer| layer.mask).collect();
        used.into_iter().filter_map(move |id| {
            let fault = masks::check_kind(symbol, symbol.layer(id)?).err()?;
            let place = document.root().layer(id).map_or(Place::Project, |_| Place::Layer(id));
            Some(Problem { text: format!("A mask hides all that it masks: {fault}"), place })
        })
    })
}

fn incomplete_pictures(document: &Document) -> impl Iterator<Item = Problem> {
    document.textures.iter().flat_map(|(&id, texture)| {
        let text = |warning| format!("The image “{}”: {warning}", texture.name);
        texture.picture().warnings().iter().map(move |warning| Problem { text: text(warning), place: Place::Image(id) })
    })
}

fn missing_pictures(document: &Document) -> impl Iterator<Item = Problem> {
    document.textures.iter().filter(|(_, texture)| texture.picture().pixels().is_none()).map(|(&id, texture)| Problem {
        text: format!("The image “{}” is a placeholder: {} is missing", texture.name, texture.picture().file()),
        place: Place::Image(id),
    })
}

/// One problem for each subject that has keys which are never reached.
fn unplayed_keys<'a>(document: &'a Document, action: &'a Action) -> impl Iterator<Item = Problem> {
    action.tracks.iter().filter_map(|(subject, tracks)| {
        let frame = tracks.values().filter_map(|track| first_unplayed(track, action.length)).min()?;
        let layer = if let Subject::Layer(id) = subject { document.root().layer(*id) } else { None };
        let owner = layer.map(|layer| format!(" of “{}”", layer.name)).unwrap_or_default();
        Some(Problem {
            text: format!("Keys{owner} never play: “{}” ends at frame {}", action.name, action.length),
            place: Place::Key { action: action.id, layer: layer.map(|layer| layer.id), frame },
        })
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
fn named_in(document: &Document, warning: &str) -> Place {
    let root = document.root();
    let place = |(before, name): (&str, &str)| {
        let layer = root.layers.iter().find(|layer| layer.name == name).map(|layer| Place::Layer(layer.id));
        let action = root.action_named(name).map(|action| Place::Action(action.id));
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
    parts().zip(parts().skip(1)).step_by(2).find_map(place).unwrap_or(Place::Project)
}
