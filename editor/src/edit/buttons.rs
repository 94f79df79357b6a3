//! Buttons: hit areas with a label, a link, and actions that play under the pointer.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DAffine2, DVec2};
use moorea_engine::DrawList;
use moorea_engine::unstable::{
    Action, ActionId, Button, DisplayKind, Document, HitShape, Layer, LayerId, Link, Pose, Rig, Subject, Symbol,
    unique_name,
};

use super::arrange::Bounds;
use super::pose::Target;
use super::{actions, art, hit_areas, layers, reparent, tree};

/// When a button plays an action of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    Hover,
    Pressed,
}

impl State {
    pub const BOTH: [Self; 2] = [Self::Hover, Self::Pressed];

    pub fn name(self) -> &'static str {
        if self == Self::Hover { "hover" } else { "pressed" }
    }

    /// The name of the action that a button plays.
    pub fn of(self, button: &Button) -> Option<&str> {
        if self == Self::Hover { button.hover.as_deref() } else { button.pressed.as_deref() }
    }

    fn of_mut(self, button: &mut Button) -> &mut Option<String> {
        if self == Self::Hover { &mut button.hover } else { &mut button.pressed }
    }

    /// How long a new action for it is. A press must answer at once.
    fn usual_secs(self) -> f64 {
        if self == Self::Hover { 0.25 } else { 0.1 }
    }
}

pub fn has_hit_area(layer: &Layer) -> bool {
    layer.displays.iter().any(|display| matches!(display.kind, DisplayKind::HitArea(_)))
}

/// The states that a layer's button has, each with its action's name.
pub fn states(layer: &Layer) -> impl Iterator<Item = (State, &str)> {
    State::BOTH.into_iter().filter_map(|state| Some((state, state.of(layer.button.as_ref()?)?)))
}

/// The first button that plays an action, and when.
pub fn user_of<'a>(symbol: &'a Symbol, action: &str) -> Option<(&'a Layer, State)> {
    symbol.layers.iter().find_map(|layer| Some((&**layer, states(layer).find(|(_, name)| *name == action)?.0)))
}

pub fn keyed_layers(action: &Action) -> impl Iterator<Item = LayerId> {
    action.tracks.keys().filter_map(|subject| if let Subject::Layer(id) = subject { Some(*id) } else { None })
}

/// Makes a button of a hit area, or gives art a hit area that fits it and makes a button of that. Several layers are
/// grouped first, so that the area has one to follow and a state one to key.
///
/// # Errors
/// Says that there is nothing to fit, or that it is a button already.
pub fn make(document: &mut Document, chosen: &[LayerId], target: Target) -> Result<LayerId, String> {
    let tops = reparent::outermost(document.root(), chosen);
    let family = layers::with_descendants(document.root(), &tops);
    let members: Vec<_> = document.root().layers.iter().filter(|layer| family.contains(&layer.id)).cloned().collect();
    if let Some(button) = members.iter().find(|layer| layer.button.is_some()) {
        return Err(format!("“{}” is a button already", button.name));
    }
    let area = match tops[..] {
        [] => return Err("Select the art to make a button of".to_owned()),
        [only] if document.root().layer(only).is_some_and(has_hit_area) => only,
        [only] => add_fitted_area(document, only, target)?,
        _ => {
            let group = tree::group(document, &tops, target)?;
            rename(document, group, "button art");
            add_fitted_area(document, group, target)?
        }
    };
    let label = label_for(document, area, target);
    layers::change(document, area, |layer| layer.button = Some(Button { label, ..Button::default() }));
    Ok(area)
}

/// The hit area and the states' actions stay.
pub fn remove(document: &mut Document, chosen: &[LayerId]) {
    chosen.iter().for_each(|&id| layers::change(document, id, |layer| layer.button = None));
}

pub fn change(document: &mut Document, id: LayerId, change: impl FnOnce(&mut Button)) {
    layers::change(document, id, |layer| _ = layer.button.as_mut().map(change));
}

/// An empty text takes the link away.
///
/// # Errors
/// Says why the link is refused.
pub fn set_link(document: &mut Document, id: LayerId, text: &str) -> Result<(), String> {
    let link = Some(text).filter(|text| !text.trim().is_empty()).map(Link::parse).transpose();
    let link = link.map_err(|cause| format!("The link was not changed: {cause}"))?;
    change(document, id, |button| button.link = link);
    Ok(())
}

pub fn set_state(document: &mut Document, id: LayerId, state: State, action: Option<&str>) {
    change(document, id, |button| *state.of_mut(button) = action.map(str::to_owned));
}

/// Adds a short action that plays once, and gives it to a button.
pub fn add_state(document: &mut Document, id: LayerId, state: State) -> Option<ActionId> {
    document.root().layer(id)?.button.as_ref()?;
    // The first action plays by itself, so that must not be the state.
    if document.root().actions.is_empty() {
        actions::add_blank(document);
    }
    let action = actions::add(document, state.name(), (document.fps() * state.usual_secs()).round().max(1.0) as u32);
    actions::set_loops(document, action, false);
    let name = document.root().action(action)?.name.clone();
    set_state(document, id, state, Some(&name));
    Some(action)
}

/// Buttons name actions by text, so they follow when one is renamed, or with `None` is lost.
pub(super) fn follow_action(symbol: &mut Symbol, old: &str, new: Option<&str>) {
    let users = symbol.layers.iter_mut().filter(|layer| states(layer).any(|(_, name)| name == old));
    for button in users.filter_map(|layer| Arc::make_mut(layer).button.as_mut()) {
        for name in [&mut button.hover, &mut button.pressed].into_iter().filter(|name| name.as_deref() == Some(old)) {
            *name = new.map(str::to_owned);
        }
    }
}

/// Moves the keys of copied art into states of the copied buttons' own, so that a button does not light up its twin.
/// `copies` has each original subject with its copy.
pub(super) fn separate_states(document: &mut Document, copies: &BTreeMap<Subject, Subject>) {
    let made: BTreeSet<Subject> = copies.values().copied().collect();
    let is_copy = |layer: &Arc<Layer>| made.contains(&layer.id.into());
    let buttons: Vec<_> =
        document.root().layers.iter().filter(|it| is_copy(it) && it.button.is_some()).cloned().collect();
    for old in document.root().actions.clone() {
        let uses = buttons.iter().flat_map(|layer| states(layer).map(|(state, name)| (layer.id, state, name)));
        let uses: Vec<_> = uses.filter(|(_, _, name)| *name == old.name).collect();
        if uses.is_empty() || !old.tracks.keys().any(|subject| made.contains(subject)) {
            continue;
        }
        let name = unique_name(&old.name, |name| document.root().action_named(name).is_some());
        let mut own = Action { id: document.new_id(), name, ..Action::clone(&old) };
        own.tracks.retain(|subject, _| !copies.contains_key(subject));
        actions::change(document, old.id, |action| action.tracks.retain(|subject, _| !made.contains(subject)));
        uses.into_iter().for_each(|(layer, state, _)| set_state(document, layer, state, Some(&own.name)));
        document.root_mut().actions.push(Arc::new(own));
    }
}

fn add_fitted_area(document: &mut Document, art: LayerId, target: Target) -> Result<LayerId, String> {
    let rig = Rig::new(document)?;
    // Early in an intro the art may not show yet.
    let bounds = [target, Target::Setup].into_iter().find_map(|target| own_bounds(&rig, art, target));
    let Bounds { min, max } = bounds.ok_or("The selection shows nothing for a button to cover")?;
    let (min, max) = (min.round(), max.round());
    let (shape, middle) = (HitShape::Rectangle(max - min), DAffine2::from_translation(min.midpoint(max)));
    let area = hit_areas::add(document, shape, Some(art), middle)?;
    rename(document, area, "button");
    Ok(area)
}

/// The box round what a layer and its children draw, in the layer's own space.
fn own_bounds(rig: &Rig, layer: LayerId, target: Target) -> Option<Bounds> {
    let (mut pose, mut list) = (Pose::new(rig), DrawList::default());
    if let Target::Key { action, frame } = target {
        pose.set(rig, Some(action), frame.into());
    }
    pose.draw(rig, &mut list);
    let world = pose.nodes().get(rig.node_of(layer)?)?.world;
    let layer_from_document = world.matrix2.determinant().is_normal().then(|| world.inverse())?;
    let family = layers::with_descendants(rig.document().root(), &[layer]);
    let is_carried =
        |node: usize| rig.outward(node).last().is_some_and(|node| family.contains(&rig.nodes()[node].layer.id));
    let around = |masked: bool| {
        let parts = list.parts().filter(|part| is_carried(part.draw().node) && (part.masks().len() > 0) == masked);
        Bounds::around(parts.flat_map(|part| part.points()).map(|at: DVec2| layer_from_document.transform_point2(at)))
    };
    // A shine that is masked by the art reaches far beyond it.
    around(false).or_else(|| around(true))
}

/// The words of the frontmost text in what a hit area follows, or else that layer's name.
fn label_for(document: &Document, area: LayerId, target: Target) -> String {
    let root = document.root();
    let art = root.layer(area).and_then(|layer| layer.parent).unwrap_or(area);
    let family = layers::with_descendants(root, &[art]);
    let mut members = root.layers.iter().filter(|layer| family.contains(&layer.id));
    let text = members.find_map(|layer| art::shown(document, layer.id, target, &[])?.1.text());
    let words = text.map(|text| text.content.split_whitespace().collect::<Vec<_>>().join(" "));
    words.or_else(|| Some(root.layer(art)?.name.clone())).unwrap_or_default()
}

fn rename(document: &mut Document, id: LayerId, wanted: &str) {
    let name = tree::free_name(document, wanted);
    layers::change(document, id, |layer| layer.name = name);
}
