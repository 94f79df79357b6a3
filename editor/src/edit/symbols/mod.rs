//! Symbols: making, breaking, copying, placing and deleting them, and what an instance plays.

mod break_apart;
mod copy;
mod make;
mod same_picture;
mod states;
mod unroll;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec2;
use moorea_engine::DrawList;
use moorea_engine::unstable::{
    ActionId, Channel, Display, DisplayId, DisplayKind, Document, Ease, Key, Layer, LayerId, Pose, Rig, Shown, Symbol,
    SymbolId, Value, unique_name,
};

pub use self::break_apart::{Broken, break_apart};
pub use self::copy::{duplicate, import};
pub use self::make::make;
use super::arrange::Bounds;

/// The document with a symbol and the scene in each other's places, so that whatever edits the scene edits the
/// symbol. Instances of the symbol then name [`SymbolId::ROOT`]. Doing it twice changes nothing.
pub fn exchanged(document: &Document, id: SymbolId) -> Document {
    let mut view = document.clone();
    if id == SymbolId::ROOT || document.symbol(id).is_none() {
        return view;
    }
    for (own_id, symbol) in document.symbols() {
        let mut symbol = Symbol::clone(symbol);
        let is_affected = |layer: &Layer| placed_by(layer).any(|placed| exchanged_id(placed, id) != placed);
        for layer in symbol.layers.iter_mut().filter(|layer| is_affected(layer)) {
            for display in &mut Arc::make_mut(layer).displays {
                if let DisplayKind::Symbol { symbol: placed, .. } = &mut display.kind {
                    *placed = exchanged_id(*placed, id);
                }
            }
        }
        view.set_symbol(exchanged_id(own_id, id), symbol);
    }
    view
}

/// What `id` becomes in a document that is [`exchanged`] for `open`.
pub fn exchanged_id(id: SymbolId, open: SymbolId) -> SymbolId {
    match id {
        SymbolId::ROOT => open,
        _ if id == open => SymbolId::ROOT,
        _ => id,
    }
}

/// The symbols that a layer may show.
pub fn placed_by(layer: &Layer) -> impl Iterator<Item = SymbolId> {
    layer.displays.iter().filter_map(|display| match display.kind {
        DisplayKind::Symbol { symbol, .. } => Some(symbol),
        _ => None,
    })
}

/// The symbols that one places, those that they place, and so on.
pub(super) fn held_by(document: &Document, symbol: &Symbol) -> BTreeSet<SymbolId> {
    let (mut pending, mut held) = (vec![symbol], BTreeSet::new());
    while let Some(outer) = pending.pop() {
        let new = outer.layers.iter().flat_map(|layer| placed_by(layer)).filter(|id| held.insert(*id));
        pending.extend(new.filter_map(|id| document.symbol(id)).map(Arc::as_ref));
    }
    held
}

/// The layers that may show a symbol, in the scene and in other symbols.
pub fn instances(document: &Document, id: SymbolId) -> impl Iterator<Item = &Layer> {
    let layers = document.symbols().flat_map(|(_, symbol)| &symbol.layers);
    layers.map(Arc::as_ref).filter(move |layer| placed_by(layer).any(|placed| placed == id))
}

/// Adds an instance in front of all layers, with its pivot amid what it draws and at `position`.
///
/// # Errors
/// Says that the symbol would contain itself.
pub fn place(document: &mut Document, id: SymbolId, position: DVec2) -> Result<LayerId, String> {
    refuse_cycle(document, id)?;
    let mut layer = instance(document, id, None);
    layer.name = unique_name(&layer.name, |name| document.root().layers.iter().any(|other| other.name == name));
    layer.setup.transform.position = position.round();
    let placed = layer.id;
    document.root_mut().layers.insert(0, Arc::new(layer));
    Ok(placed)
}

/// Renames a symbol, with a number after the name if another has it.
pub fn rename(document: &mut Document, id: SymbolId, name: &str) {
    let name = unique_name(name, |name| document.symbols().any(|(other, symbol)| other != id && symbol.name == name));
    if let Some(symbol) = document.symbol_mut(id) {
        symbol.name = name;
    }
}

/// Takes a symbol out of the library, and its layers out of the skins.
///
/// # Errors
/// Names a layer that places it, and changes nothing.
pub fn delete(document: &mut Document, id: SymbolId) -> Result<(), String> {
    let Some(symbol) = document.symbol(id).cloned() else { return Ok(()) };
    if let Some(layer) = instances(document, id).next() {
        return Err(format!("“{}” cannot be deleted while the layer “{}” places it", symbol.name, layer.name));
    } else if id == SymbolId::ROOT {
        return Err(format!("“{}” cannot be deleted while it is being edited", symbol.name));
    }
    let gone: BTreeSet<_> = symbol.layers.iter().map(|layer| layer.id).collect();
    for skin in &mut document.skins {
        Arc::make_mut(skin).swaps.retain(|(layer, _), _| !gone.contains(layer));
    }
    document.remove_symbol(id);
    Ok(())
}

/// Makes an instance show another symbol. It keeps its action if that symbol has one of the same name.
///
/// # Errors
/// Says that the symbol would contain itself.
pub fn swap(document: &mut Document, layer: LayerId, display: DisplayId, id: SymbolId) -> Result<(), String> {
    refuse_cycle(document, id)?;
    let new = document.symbol(id).cloned().unwrap_or_default();
    if let Some(DisplayKind::Symbol { symbol, action, .. }) = kind_mut(document, layer, display) {
        *symbol = id;
        action.take_if(|name| new.action_named(name).is_none());
    }
    Ok(())
}

/// Chooses the action that an instance starts with, where `None` is its symbol's first, and the frame of it.
pub fn set_start(document: &mut Document, layer: LayerId, display: DisplayId, name: Option<&str>, frame: f64) {
    if let Some(DisplayKind::Symbol { action, offset, .. }) = kind_mut(document, layer, display) {
        (*action, *offset) = (name.map(str::to_owned), frame);
    }
}

/// Sets a key that starts one of an instance's actions, or with `None` takes the key away.
pub fn key_play(document: &mut Document, layer: LayerId, action: ActionId, frame: u32, name: Option<&str>) {
    let Some(action) = document.root_mut().action_mut(action) else { return };
    if let Some(name) = name {
        action.length = action.length.max(frame);
        let key = Key::new(frame.into(), Value::Play(name.into()), Ease::Hold);
        action.edit_track(layer, Channel::Play, |track| track.insert(key));
    } else {
        action.edit_track(layer, Channel::Play, |track| track.remove(frame.into()));
    }
}

/// Instances name actions by text, so they follow when the symbol being edited renames one, or with `None` loses it.
pub(super) fn follow_action(document: &mut Document, old: &str, new: Option<&str>) {
    let before = document.clone();
    let has_namesake = |id| id != SymbolId::ROOT && before.symbol(id).is_some_and(|it| it.action_named(old).is_some());
    let followed = |key: &Key| match &key.value {
        Value::Play(name) if **name == *old => new.map(|new| Key { value: Value::Play(new.into()), ..key.clone() }),
        _ => Some(key.clone()),
    };
    for (id, outer) in before.symbols() {
        for layer in outer.layers.iter().filter(|layer| placed_by(layer).any(|placed| placed == SymbolId::ROOT)) {
            let Some(outer) = document.symbol_mut(id) else { continue };
            for display in outer.layer_mut(layer.id).into_iter().flat_map(|layer| &mut layer.displays) {
                if let DisplayKind::Symbol { symbol: SymbolId::ROOT, action, .. } = &mut display.kind
                    && action.as_deref() == Some(old)
                {
                    *action = new.map(str::to_owned);
                }
            }
            // A key that also starts another of the layer's symbols must go on doing so.
            for action in outer.actions.iter_mut().filter(|_| !placed_by(layer).any(has_namesake)) {
                Arc::make_mut(action).edit_track(layer.id, Channel::Play, |track| {
                    *track = track.keys().iter().filter_map(followed).collect();
                });
            }
        }
    }
}

/// The middle of what a symbol draws as it starts, on whole pixels.
pub fn middle(document: &Document, id: SymbolId) -> DVec2 {
    let Ok(rig) = Rig::new(&exchanged(document, id)) else { return DVec2::ZERO };
    let (mut pose, mut list) = (Pose::new(&rig), DrawList::default());
    pose.set(&rig, rig.document().root().actions.first().map(|action| action.id), 0.0);
    pose.draw(&rig, &mut list);
    let points = list.parts().filter_map(|part| part.visible_box()).flatten();
    Bounds::around(points).map_or(DVec2::ZERO, |bounds| bounds.at(0.5).round())
}

/// A layer that shows a symbol where the symbol's own coordinates put it.
fn instance(document: &mut Document, id: SymbolId, action: Option<String>) -> Layer {
    let name = document.symbol(id).map(|symbol| symbol.name.clone()).unwrap_or_default();
    let display = Display::new(document.new_id(), &name, DisplayKind::Symbol { symbol: id, action, offset: 0.0 });
    let mut layer = Layer::new(document.new_id(), name);
    layer.setup.image = Some(Shown::Display(display.id));
    layer.setup.origin = middle(document, id);
    layer.setup.transform.position = layer.setup.origin;
    layer.displays.push(display);
    layer
}

pub(super) fn add(document: &mut Document, symbol: Symbol) -> SymbolId {
    let id = document.new_id();
    put(document, id, symbol);
    id
}

fn put(document: &mut Document, id: SymbolId, mut symbol: Symbol) {
    let wanted = if symbol.name.is_empty() { "symbol" } else { &symbol.name };
    symbol.name = unique_name(wanted, |name| document.symbols().any(|(_, other)| other.name == name));
    document.set_symbol(id, symbol);
}

fn kind_mut(document: &mut Document, layer: LayerId, display: DisplayId) -> Option<&mut DisplayKind> {
    let displays = &mut document.root_mut().layer_mut(layer)?.displays;
    displays.iter_mut().find(|each| each.id == display).map(|display| &mut display.kind)
}

/// Refuses a symbol that is, or places, what is being edited.
pub(super) fn refuse_cycle(document: &Document, id: SymbolId) -> Result<(), String> {
    let symbol = document.symbol(id).ok_or("That symbol has been deleted")?;
    let name = &symbol.name;
    match (id, held_by(document, symbol).contains(&SymbolId::ROOT)) {
        (SymbolId::ROOT, _) => Err(format!("A symbol cannot contain itself, and you are editing “{name}”")),
        (_, true) => Err(format!("A symbol cannot contain itself, and “{name}” holds “{}”", document.root().name)),
        (_, false) => Ok(()),
    }
}
