//! From text to layers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DAffine2;
use moorea_engine::Project;
use moorea_engine::unstable::{Channel, Document, Key, LayerId, Subject, Symbol, Value, limits, unique_name};

use super::{Clip, Original, Role, Site, library, with_needs};
use crate::edit::new_ids::NewIds;
use crate::edit::{actions, buttons, events, graft, layers, reparent, stage, symbols};

const DAMAGED: &str = "The copied layers are damaged";
const FILE: &str = "copied layers.json";

/// What came of a paste.
pub struct Pasted {
    /// The copied layers that no other of them carries.
    pub layers: Vec<LayerId>,
    /// The names of the masks, bones and IK targets that had to come along.
    pub companions: Vec<String>,
    /// The names of the actions that were added for their keys.
    pub actions: Vec<String>,
}

/// Adds copied layers in front of all others.
///
/// They are tied again to those of their parents, masks, bones and targets that are here. Without its parent a layer
/// stands where it stood on the stage, and the others are pasted too. Keys go to the action of the same name, or else
/// to a new one.
///
/// # Errors
/// Says that the text is damaged, or that a symbol would contain itself. The document is then half changed.
pub fn paste(document: &mut Document, text: &str, site: Site) -> Result<Pasted, String> {
    let Clip { project, source, roles, pictures } = serde_json::from_str(text).map_err(|_| DAMAGED)?;
    let mut clip = read(&project, &pictures)?;
    let roles = check_roles(clip.root(), roles)?;
    stage::set_frame_rate(&mut clip, document.fps(), true)?;

    let (here, is_own) = (Symbol::clone(document.root()), source == site.project);
    let find = |original: &Original| original.find_in(&here).filter(|_| is_own);
    let family: BTreeSet<_> = roles.iter().filter(|(_, role)| role.is_copied).map(|(id, _)| *id).collect();
    let outsiders = roles.iter().filter(|(_, role)| !role.is_copied);
    let at_hand: BTreeMap<_, _> = outsiders.filter_map(|(id, it)| Some((*id, find(&it.original)?))).collect();
    let members = with_needs(clip.root(), &family, |layer| at_hand.contains_key(&layer));
    *clip.root_mut() = graft::cutting(clip.root(), &members, &family);
    for skin in &mut clip.skins {
        Arc::make_mut(skin).swaps.retain(|(layer, _), _| members.contains(layer) || !roles.contains_key(layer));
    }
    let parents = settle_tops(&mut clip, &roles, find, site);

    let mut ids = NewIds::default();
    library::bring(document, &clip, site.scene, is_own, &mut ids);
    ids.number_symbol(document, clip.root());
    ids.copy_swaps(&clip.skins, document);
    at_hand.iter().for_each(|(theirs, ours)| ids.pair(theirs.0, ours.0));
    let mut cutting = ids.symbol(clip.root());
    for placed in cutting.layers.iter().flat_map(|layer| symbols::placed_by(layer)) {
        symbols::refuse_cycle(document, placed)?;
    }
    for (layer, parent) in parents {
        cutting.layer_mut(ids.layer_id(layer)).into_iter().for_each(|layer| layer.parent = Some(parent));
    }
    separate_states(&here, &mut cutting);
    adopt_events(document, &mut cutting);
    let actions = graft::graft(document, cutting, None);

    let new_ids = |layers: &BTreeSet<LayerId>| Vec::from_iter(layers.iter().map(|layer| ids.layer_id(*layer)));
    let name = |layer| Some(document.root().layer(layer)?.name.clone());
    let companions = new_ids(&(&members - &family)).into_iter().filter_map(name).collect();
    Ok(Pasted { layers: reparent::outermost(document.root(), &new_ids(&family)), companions, actions })
}

fn read(project: &str, pictures: &BTreeMap<String, String>) -> Result<Document, String> {
    let decoded = pictures.values().map(|text| BASE64_STANDARD.decode(text)).collect::<Result<Vec<_>, _>>();
    let decoded = decoded.map_err(|_| DAMAGED)?;
    let pictures = pictures.keys().zip(&decoded).map(|(path, bytes)| (path.as_str(), bytes.as_slice()));
    let files: Vec<_> = pictures.chain([(FILE, project.as_bytes())]).collect();
    let project = Project::from_files(FILE, &files).map_err(|cause| format!("{DAMAGED}: {cause}"))?;
    Ok(project.document().clone())
}

fn check_roles(scene: &Symbol, roles: Vec<Role>) -> Result<BTreeMap<LayerId, Role>, String> {
    let is_sound = |role: &Role| role.stage_from_parent.iter().all(|number| number.abs() <= limits::NUMBER);
    if roles.len() != scene.layers.len() || !roles.iter().all(is_sound) || !roles.iter().any(|role| role.is_copied) {
        return Err(DAMAGED.to_owned());
    }
    Ok(scene.layers.iter().map(|layer| layer.id).zip(roles).collect())
}

/// Deals with the layers whose parents are not being pasted. Returns those that `find` theirs, each with it.
fn settle_tops(
    clip: &mut Document,
    roles: &BTreeMap<LayerId, Role>,
    find: impl Fn(&Original) -> Option<LayerId>,
    site: Site,
) -> Vec<(LayerId, LayerId)> {
    let (scene, mut parents) = (Symbol::clone(clip.root()), Vec::new());
    for layer in scene.layers.iter().filter(|layer| layer.parent.and_then(|parent| scene.layer(parent)).is_none()) {
        let Some(role) = roles.get(&layer.id) else { continue };
        let document_from_parent =
            site.stage_from_document.inverse() * DAffine2::from_cols_array(&role.stage_from_parent);
        layers::change(clip, layer.id, |layer| layer.parent = None);
        if let Some(parent) = role.parent.as_ref().and_then(&find) {
            parents.push((layer.id, parent));
        } else if !document_from_parent.abs_diff_eq(DAffine2::IDENTITY, 1e-9) {
            if role.parent.is_none() {
                // It had no parent for its flags to leave anything out of.
                layers::change(clip, layer.id, |layer| layer.inherit = Default::default());
            }
            reparent::carry(clip, layer.id, document_from_parent, DAffine2::IDENTITY, DAffine2::IDENTITY);
        }
    }
    parents
}

/// A pasted button must not light up with one that is here.
fn separate_states(here: &Symbol, cutting: &mut Symbol) {
    for action in cutting.actions.clone() {
        let is_shared = [here, cutting].iter().all(|symbol| buttons::user_of(symbol, &action.name).is_some());
        if is_shared && !action.tracks.is_empty() {
            let is_taken = |name: &str| [here, cutting].iter().any(|symbol| symbol.action_named(name).is_some());
            let name = unique_name(&action.name, is_taken);
            buttons::follow_action(cutting, &action.name, Some(&name));
            cutting.action_mut(action.id).into_iter().for_each(|action| action.name.clone_from(&name));
        }
    }
}

/// An event that already fires at its frame is not pasted. If a cut left it without its layer, it has one again.
fn adopt_events(document: &mut Document, cutting: &mut Symbol) {
    for action in cutting.actions.iter_mut().map(Arc::make_mut) {
        let Some(here) = document.root().action_named(&action.name).map(|action| action.id) else { continue };
        let mut adopt = |key: &Key| {
            let mut new = events::of(key).to_vec();
            actions::change(document, here, |action| {
                action.edit_track(Subject::Action, Channel::Events, |track| {
                    let Some(old) = track.key_at(key.at).cloned() else { return };
                    let mut known = events::of(&old).to_vec();
                    for event in &mut known {
                        let twin = new.iter().position(|it| (&it.name, &it.data) == (&event.name, &event.data));
                        event.layer = event.layer.or(twin.map(|place| new.remove(place)).and_then(|it| it.layer));
                    }
                    track.insert(Key { value: Value::Events(known.into()), ..old });
                });
            });
            (!new.is_empty()).then(|| Key { value: Value::Events(new.into()), ..key.clone() })
        };
        action.edit_track(Subject::Action, Channel::Events, |track| {
            *track = track.keys().iter().filter_map(&mut adopt).collect();
        });
    }
}
