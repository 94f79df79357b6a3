//! Turning an instance into layers of the scene.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2};
use moorea_engine::unstable::{
    Action, Blend, Channel, Display, DisplayId, DisplayKind, Document, Inherit, Key, Layer, LayerId, Rig, Shown,
    Subject, Symbol, Track, Transform, Value, limits, unique_name,
};

use super::{exchanged, same_picture, unroll};
use crate::edit::new_ids::NewIds;
use crate::edit::rig::bound_bones;
use crate::edit::{Progress, actions, buttons, events, graft, layers, masks, stage, tree};

/// What came of breaking an instance apart.
#[derive(Debug, Default)]
pub struct Broken {
    /// The group that the instance became, or else the symbol's top layers.
    pub layers: Vec<LayerId>,
    /// The symbol's actions that the instance never played, and so are not in the scene.
    pub unplayed: Vec<String>,
    /// Where the picture is no longer the same, and why.
    pub change: Option<String>,
}

/// Puts copies of a symbol's layers in the place of a display that shows it, with keys for all that it played.
///
/// The instance's layer stays as their group, unless all that it did was to shift them. The symbol stays in the library.
///
/// # Errors
/// Says that a skin depends on the instance, and changes nothing.
pub fn break_apart(
    document: &mut Document,
    layer: LayerId,
    display: DisplayId,
    progress: &Progress,
) -> Result<Broken, String> {
    let host = document.root().layer(layer).cloned().ok_or("That layer has been deleted")?;
    let Some(placing @ &Display { kind: DisplayKind::Symbol { symbol, ref action, offset }, .. }) =
        host.display(display)
    else {
        return Err(format!("“{}” places no symbol", host.name));
    };
    refuse_if_skinned(document, &host, Shown::Display(display))?;
    let mut before = document.clone();
    let mut inner = exchanged(document, symbol);
    give_time(&mut before, inner.root(), action.as_deref());
    let mut made = before.clone();
    // A button's state leaves alone what it does not key.
    let is_left_alone = |action: &Action| {
        buttons::user_of(document.root(), &action.name).is_some() && !action.tracks.contains_key(&layer.into())
    };
    before.root_mut().actions.retain(|action| !is_left_alone(action));

    let (space, is_needed) = make_space(&mut made, &host, placing);
    let shows_in_setup = host.setup.image == Some(Shown::Display(display));
    shift_tops(inner.root_mut(), space.shift);
    let (actions, unplayed) = actions_of(&before, &mut inner, layer, display, shows_in_setup)?;
    let source = Symbol { actions, ..Symbol::clone(inner.root()) };
    let mut ids = NewIds::default();
    ids.number_symbol(&mut made, &source);
    ids.copy_swaps(&document.skins, &mut made);
    let mut cutting = ids.symbol(&source);
    let tops: Vec<_> = cutting.layers.iter().filter(|it| it.parent.is_none()).map(|it| it.id).collect();
    hand_down(&mut cutting, &host, space.parent, shows_in_setup);
    start_inner_instances(&mut cutting, document, offset);
    graft::graft(&mut made, cutting, Some(layer));
    if is_needed {
        take_display(&mut made, layer, display);
    } else {
        layers::delete(&mut made, &[layer])?;
    }
    restore_names(&mut made, &source, &ids);

    let originals = source.layers.iter().map(|it| (ids.layer_id(it.id), it.id)).collect();
    let difference = same_picture::first_difference(&before, &made, layer, &originals, progress)?;
    let change = difference.map(|difference| explain(&difference, &source));
    *document = made;
    Ok(Broken { layers: if is_needed { vec![layer] } else { tops }, unplayed, change })
}

fn refuse_if_skinned(document: &Document, host: &Layer, shown: Shown) -> Result<(), String> {
    let swaps = document.skins.iter().flat_map(|skin| skin.swaps.iter().map(move |swap| (skin, swap)));
    let mut own = swaps.filter(|(_, ((layer, _), _))| *layer == host.id);
    match own.find(|(_, ((_, image), with))| *image == shown || **with == Some(shown)) {
        Some((skin, _)) => {
            Err(format!("The skin “{}” changes “{}”. Reset it in that skin first.", skin.name, host.name))
        }
        None => Ok(()),
    }
}

/// A scene with no action gets one for the keys, like the one that the instance starts with.
fn give_time(document: &mut Document, symbol: &Symbol, starts_with: Option<&str>) {
    let first = starts_with.map_or(symbol.actions.first().map(Arc::as_ref), |name| symbol.action_named(name));
    if let Some(first) = first.filter(|_| document.root().actions.is_empty()) {
        let length = (f64::from(first.length) * document.fps() / (symbol.fps * first.speed)).round() as u32;
        let id = actions::add(document, &first.name, length.min(limits::FRAMES));
        actions::change(document, id, |action| action.plays = first.plays);
    }
}

/// Where the symbol's top layers go.
struct Space {
    parent: Option<LayerId>,
    /// Where the symbol's origin is in that parent.
    shift: DVec2,
}

/// Also says whether the instance's layer is still needed. A pivot moves what a layer shows and not its children,
/// so one that is keyed takes a layer of its own.
fn make_space(document: &mut Document, host: &Layer, placing: &Display) -> (Space, bool) {
    let host_from_symbol = DAffine2::from_translation(-host.setup.origin) * placing.layer_from_display();
    let is_shift = |matrix: DAffine2| matrix.matrix2.abs_diff_eq(DMat2::IDENTITY, 1e-12);
    let pivot = [(Channel::OriginX, Channel::X, 0), (Channel::OriginY, Channel::Y, 1)];
    let is_keyed = |channel| document.root().actions.iter().any(|action| action.track(host.id, channel).is_some());
    if is_shift(host_from_symbol) && !pivot.iter().any(|(channel, ..)| is_keyed(*channel)) {
        let parent_from_symbol = host.setup.transform.matrix() * host_from_symbol;
        return match is_shift(parent_from_symbol) && only_places(document.root(), host) {
            true => (Space { parent: host.parent, shift: parent_from_symbol.translation }, false),
            false => (Space { parent: Some(host.id), shift: host_from_symbol.translation }, true),
        };
    }
    let name = tree::free_name(document, &format!("{} pivot", host.name));
    let mut holder = Layer { parent: Some(host.id), ..Layer::new(document.new_id(), name) };
    holder.setup.transform = Transform::from_matrix(&host_from_symbol, &Transform::IDENTITY);
    let (id, corner) = (holder.id, placing.layer_from_display().translation);
    graft::graft(document, Symbol { layers: vec![Arc::new(holder)], ..Symbol::default() }, Some(host.id));
    for action in document.root_mut().actions.iter_mut().map(Arc::make_mut) {
        for (origin, position, axis) in pivot {
            let keys = action.track(host.id, origin).cloned().unwrap_or_default();
            action.edit_track(id, position, |track| *track = with_numbers(&keys, |number| corner[axis] - number));
        }
    }
    (Space { parent: Some(id), shift: DVec2::ZERO }, true)
}

/// Whether a layer does nothing but show one thing at one place, and nothing names it.
fn only_places(scene: &Symbol, host: &Layer) -> bool {
    let is_keyed = |action: &Arc<Action>| {
        let mut channels = action.tracks.get(&host.id.into()).into_iter().flat_map(|tracks| tracks.keys());
        channels.any(|channel| *channel != Channel::Play)
            || !events::kept(action, |_, event| event.layer == Some(host.id)).keys().is_empty()
    };
    let is_tied = |layer: &Arc<Layer>| layer.parent == Some(host.id) || bound_bones(layer).any(|it| it == host.id);
    let has_settings = host.hidden || host.fixed || host.body.is_some() || host.button.is_some();
    (host.setup.alpha, host.setup.tint, host.inherit, host.length) == (100.0, [1.0; 3], Inherit::default(), None)
        && matches!(&host.displays[..], [only] if host.setup.image == Some(Shown::Display(only.id)))
        && !has_settings
        && !scene.actions.iter().any(is_keyed)
        && !scene.layers.iter().any(is_tied)
        && !scene.constraints.iter().any(|constraint| constraint.layers().contains(&host.id))
}

fn with_numbers(track: &Track, change: impl Fn(f64) -> f64) -> Track {
    let changed = |key: &Key| Some(Key { value: Value::Number(change(key.value.number()?)), ..key.clone() });
    track.keys().iter().filter_map(changed).collect()
}

fn shift_tops(symbol: &mut Symbol, shift: DVec2) {
    for layer in symbol.layers.iter_mut().filter(|layer| layer.parent.is_none()).map(Arc::make_mut) {
        layer.setup.transform.position += shift;
        for action in symbol.actions.iter_mut().map(Arc::make_mut) {
            for (channel, shift) in [(Channel::X, shift.x), (Channel::Y, shift.y)] {
                action.edit_track(layer.id, channel, |track| *track = with_numbers(track, |number| number + shift));
            }
        }
    }
}

/// The keys of the scene of `inner` for each action of `outer`, then the states of its buttons, which it is told the
/// new names of. Also returns the names of the actions that are left out.
fn actions_of(
    outer: &Document,
    inner: &mut Document,
    layer: LayerId,
    display: DisplayId,
    shows_in_setup: bool,
) -> Result<(Vec<Arc<Action>>, Vec<String>), String> {
    let rig = Rig::new(outer)?;
    let host = rig.node_of(layer).and_then(|node| rig.nodes().get(node));
    let instance = host.and_then(|host| host.placed_instance(Shown::Display(display))).ok_or("Its symbol is gone")?;
    let (mut actions, mut left) = (Vec::new(), inner.root().actions.clone());
    for host in &outer.root().actions {
        let runs = unroll::runs(&rig, instance, host);
        let mut action = unroll::unrolled(inner, host, &runs, shows_in_setup);
        action.edit_track(Subject::Action, Channel::Events, |track| *track = unroll::events(&rig, instance, host));
        actions.push(Arc::new(action));
        // A state is only here already if it played in an action that has its name.
        let counts =
            |action: &Action| action.name == host.name || buttons::user_of(inner.root(), &action.name).is_none();
        left.retain(|action| !(counts(action) && runs.iter().any(|run| run.action == Some(action.id))));
    }
    let (states, unplayed): (Vec<_>, Vec<_>) =
        left.into_iter().partition(|action| buttons::user_of(inner.root(), &action.name).is_some());
    let mut retimed = inner.clone();
    stage::set_frame_rate(&mut retimed, outer.fps(), true)?;
    for state in states.iter().filter_map(|state| retimed.root().action(state.id)) {
        let is_taken = |name: &str| {
            let is_sibling = name != state.name && retimed.root().action_named(name).is_some();
            is_sibling || actions.iter().any(|it| it.name == name) || buttons::user_of(outer.root(), name).is_some()
        };
        let name = unique_name(&state.name, is_taken);
        buttons::follow_action(inner.root_mut(), &state.name, Some(&name));
        actions.push(Arc::new(Action { name, next: None, ..state.clone() }));
    }
    Ok((actions, unplayed.iter().map(|action| action.name.clone()).collect()))
}

/// Gives the layers what the instance applied to all that it showed.
fn hand_down(cutting: &mut Symbol, host: &Layer, parent: Option<LayerId>, shows_in_setup: bool) {
    let before = cutting.clone();
    for layer in cutting.layers.iter_mut().map(Arc::make_mut) {
        if masks::paints(&before, layer) {
            layer.mask = layer.mask.or(host.mask);
            layer.blend = if layer.blend == Blend::Normal { host.blend } else { layer.blend };
        }
        if layer.parent.is_none() && parent.is_some() {
            (layer.parent, layer.inherit) = (parent, Inherit::default());
        }
        layer.setup.image.take_if(|_| !shows_in_setup);
    }
}

/// Instances inside the symbol were as far on as it was. `frames` are the cutting's.
fn start_inner_instances(cutting: &mut Symbol, document: &Document, frames: f64) {
    let secs = frames / cutting.fps;
    for display in cutting.layers.iter_mut().flat_map(|layer| &mut Arc::make_mut(layer).displays) {
        if let DisplayKind::Symbol { symbol, offset, .. } = &mut display.kind {
            *offset += secs * document.symbol(*symbol).map_or(0.0, |symbol| symbol.fps);
        }
    }
}

/// The layer shows nothing where it showed the display, and loses the keys that were only about that.
fn take_display(document: &mut Document, id: LayerId, display: DisplayId) {
    let without = |image: Option<Shown>| image.filter(|shown| *shown != Shown::Display(display));
    layers::change(document, id, |layer| {
        layer.displays.retain(|each| each.id != display);
        layer.setup.image = without(layer.setup.image);
    });
    let blanked = |key: &Key| match key.value {
        Value::Image(image) => Key { value: Value::Image(without(image)), ..key.clone() },
        _ => key.clone(),
    };
    let root = document.root_mut();
    for action in root.actions.iter_mut().map(Arc::make_mut) {
        action.edit_track(id, Channel::Image, |track| *track = track.keys().iter().map(blanked).collect());
    }
    let Some(layer) = root.layer(id).filter(|layer| layer.displays.is_empty() && !masks::paints(root, layer)) else {
        return;
    };
    let group = Layer { mask: None, blend: Blend::Normal, ..layer.clone() };
    for action in root.actions.iter_mut().map(Arc::make_mut) {
        for channel in [Channel::Image, Channel::Play, Channel::OriginX, Channel::OriginY] {
            action.edit_track(id, channel, |track| *track = Track::default());
        }
    }
    layers::change(document, id, |layer| *layer = group);
    masks::tidy(document.root_mut());
}

/// An instance often has the name of the one layer that its symbol was made of, and that name is free again.
fn restore_names(document: &mut Document, source: &Symbol, ids: &NewIds) {
    for original in &source.layers {
        if document.root().layers.iter().all(|layer| layer.name != original.name) {
            layers::change(document, ids.layer_id(original.id), |layer| layer.name.clone_from(&original.name));
        }
    }
}

fn explain(difference: &same_picture::Difference, symbol: &Symbol) -> String {
    let has_flags = |layer: &Arc<Layer>| layer.parent.is_some() && layer.inherit != Inherit::default();
    let causes = [
        (
            symbol.constraints.iter().any(|it| it.spring().is_some()),
            "Its springs now follow the scene's motion and time.",
        ),
        (symbol.constraints.iter().any(|it| it.ik().is_some()), "Its IK now feels any stretch of the group."),
        (symbol.layers.iter().any(has_flags), "Its inherit flags now leave out the group's transform too."),
        (
            symbol.layers.iter().any(|layer| super::placed_by(layer).next().is_some()),
            "The symbols that it places now start with the scene's actions.",
        ),
    ];
    let causes: String = causes.iter().filter(|(applies, _)| *applies).flat_map(|(_, cause)| [" ", cause]).collect();
    format!("“{}” is not drawn as it was, first {}.{causes}", difference.change.layer(), difference.moment)
}
