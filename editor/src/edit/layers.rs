//! Changing and deleting layers.

use std::collections::BTreeSet;
use std::sync::Arc;

use moorea_engine::unstable::{Channel, Document, Key, Layer, LayerId, Shown, Subject, Symbol, Value};

use super::rig::bound_bones;

pub fn change(document: &mut Document, id: LayerId, change: impl FnOnce(&mut Layer)) {
    if let Some(layer) = document.root_mut().layer_mut(id) {
        change(layer);
    }
}

/// Empty for a layer that is gone.
pub fn name_of(symbol: &Symbol, layer: LayerId) -> &str {
    symbol.layer(layer).map_or("", |layer| &layer.name)
}

/// Makes layers ignore the camera, or move with it again.
pub fn set_fixed(document: &mut Document, chosen: &[LayerId], fixed: bool) {
    chosen.iter().for_each(|&id| change(document, id, |layer| layer.fixed = fixed));
}

/// Makes a layer show `new` wherever it showed `old`: in the setup pose, every key and every skin.
pub(super) fn show_instead(document: &mut Document, layer: LayerId, old: Shown, new: Shown) {
    let swap = |shown: Shown| if shown == old { new } else { shown };
    let swap_key = |key: &Key| match key.value {
        Value::Image(shown) => Key { value: Value::Image(shown.map(swap)), ..key.clone() },
        _ => key.clone(),
    };
    change(document, layer, |layer| layer.setup.image = layer.setup.image.map(swap));
    let actions = document.root_mut().actions.iter_mut();
    for action in actions.filter(|action| action.track(layer, Channel::Image).is_some()).map(Arc::make_mut) {
        action.edit_track(layer, Channel::Image, |track| *track = track.keys().iter().map(swap_key).collect());
    }
    for skin in document.skins.iter_mut().map(Arc::make_mut) {
        let own: Vec<_> = skin.swaps.extract_if(.., |(swapped, _), _| *swapped == layer).collect();
        skin.swaps.extend(own.into_iter().map(|((_, shown), with)| ((layer, swap(shown)), with.map(swap))));
    }
}

/// Deletes layers with their children, their keys and everything else that names them.
///
/// # Errors
/// Says which mesh would be left without one of its bones, and changes nothing.
pub fn delete(document: &mut Document, chosen: &[LayerId]) -> Result<(), String> {
    let gone = with_descendants(document.root(), chosen);
    refuse_if_bound(document.root(), &gone)?;
    let root = document.root_mut();
    super::order::edit_keys(root, |order| order.retain(|layer| !gone.contains(layer)));
    root.layers.retain(|layer| !gone.contains(&layer.id));
    for layer in root.layers.iter_mut().filter(|layer| layer.mask.is_some_and(|mask| gone.contains(&mask))) {
        Arc::make_mut(layer).mask = None;
    }
    super::masks::tidy(root);
    let broken = root.constraints.extract_if(.., |constraint| !constraint.outlives(|layer| gone.contains(&layer)));
    let mut subjects: BTreeSet<Subject> = broken.map(|constraint| constraint.id.into()).collect();
    subjects.extend(gone.iter().map(|&layer| Subject::Layer(layer)));
    for action in root.actions.iter_mut().map(Arc::make_mut) {
        action.tracks.retain(|subject, _| !subjects.contains(subject));
        super::events::repoint(action, |layer| Some(layer).filter(|layer| !gone.contains(layer)));
    }
    for skin in &mut document.skins {
        Arc::make_mut(skin).swaps.retain(|(layer, _), _| !gone.contains(layer));
    }
    Ok(())
}

/// The chosen layers, their children, their children's children and so on.
pub fn with_descendants(symbol: &Symbol, chosen: &[LayerId]) -> BTreeSet<LayerId> {
    let mut family: BTreeSet<LayerId> = chosen.iter().copied().collect();
    loop {
        let count = family.len();
        for layer in &symbol.layers {
            if layer.parent.is_some_and(|parent| family.contains(&parent)) {
                family.insert(layer.id);
            }
        }
        if family.len() == count {
            return family;
        }
    }
}

fn refuse_if_bound(symbol: &Symbol, gone: &BTreeSet<LayerId>) -> Result<(), String> {
    for layer in symbol.layers.iter().filter(|layer| !gone.contains(&layer.id)) {
        if let Some(bone) = bound_bones(layer).find(|bone| gone.contains(bone)).and_then(|bone| symbol.layer(bone)) {
            return Err(format!("“{}” cannot be deleted while it bends the mesh of “{}”", bone.name, layer.name));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use moorea_engine::unstable::Ease;

    use super::*;
    use crate::edit::fixture::Fixture;
    use crate::edit::{actions, pose};

    #[test]
    fn a_layer_takes_its_children_and_their_keys_with_it() {
        let Fixture { mut document, arm, hand, action } = Fixture::new();
        pose::key_layer(&mut document, hand, action, 3);
        delete(&mut document, &[arm]).unwrap();
        assert!(document.root().layers.is_empty());
        assert!(document.root().action(action).unwrap().tracks.is_empty());
    }

    #[test]
    fn a_deleted_layer_leaves_the_keyed_draw_order() {
        let Fixture { mut document, arm, hand, action } = Fixture::new();
        let order = Key::new(0.0, Value::Order([arm, hand].into()), Ease::Hold);
        actions::change(&mut document, action, |action| {
            action.edit_track(Subject::Action, Channel::Order, |track| track.insert(order));
        });
        delete(&mut document, &[hand]).unwrap();
        let track = document.root().action(action).unwrap().track(Subject::Action, Channel::Order).unwrap();
        assert_eq!(track.value(0.0), Some(Value::Order([arm].into())));
    }
}
