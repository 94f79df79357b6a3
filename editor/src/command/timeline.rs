//! The commands that work on keys, frames and actions.

use moorea_engine::unstable::{Action, ActionId, Document, Ease, LayerId, Subject, Track};

use super::Command::{self, *};
use crate::edit::keys::{self, KeyId, KeySet};
use crate::edit::{actions, cycle, eases, events, order, timing};
use crate::state::{Editor, Notice};

/// `None` for a command that is not one of these.
pub fn is_enabled(command: Command, editor: &Editor) -> Option<bool> {
    let keys = &editor.selection.keys;
    let wanted = match command {
        TweenKeys | HoldKeys | SmoothKeys => keys.iter().any(|key| key.channel.tweens()),
        KeysEarlier | KeysLater | ReverseKeys => !keys.is_empty(),
        StaggerKeys => keys.first().map(|key| key.subject) != keys.last().map(|key| key.subject),
        SnapKeys => keys.iter().any(|key| key.frame().fract() != 0.0),
        CopyLayerKeys => editor.selection.primary().is_some(),
        OffsetHalfLoop => !editor.selection.is_empty(),
        ClearLoopRange => editor.playback.range.is_some(),
        PreviousKey | NextKey | LoopStart | LoopEnd | InsertFrame | RemoveFrame | ZoomTimeIn | ZoomTimeOut
        | FitTime | SelectAllKeys | SimplifyKeys | AddEvent | KeyDrawOrder | DuplicateAction | RenameAction
        | ActionLoops | CloseLoop => true,
        _ => return None,
    };
    Some(wanted && editor.action().is_some())
}

pub fn run(command: Command, editor: &mut Editor) {
    let Some(action) = editor.action() else { return };
    let (id, length, frame) = (action.id, action.length, editor.playback.frame());
    let (first, last) = editor.playback.bounds(length);
    match command {
        PreviousKey | NextKey => {
            let found = neighbouring_key(action, editor.selection.layers(), frame, command == NextKey);
            editor.playback.seek(found.unwrap_or(frame));
        }
        LoopStart => editor.playback.range = Some((frame, if frame < last { last } else { length })),
        LoopEnd => editor.playback.range = Some((if first < frame { first } else { 0 }, frame)),
        ClearLoopRange => editor.playback.range = None,
        InsertFrame => change_frames(editor, id, "Insert frame", timing::insert_frame),
        RemoveFrame => change_frames(editor, id, "Remove frame", timing::remove_frame),

        SelectAllKeys => editor.selection.keys = keys::all(action),
        TweenKeys => editor.edit_keys("Tween", eases::tween),
        HoldKeys => editor.edit_keys("Hold", |document, id, keys| eases::set(document, id, keys, &Ease::Hold)),
        SmoothKeys => editor.edit_keys("Smooth keys", eases::smooth),
        KeysEarlier => editor.move_keys("Move keys", |document, id, chosen| keys::shift(document, id, chosen, -1)),
        KeysLater => editor.move_keys("Move keys", |document, id, chosen| keys::shift(document, id, chosen, 1)),
        ReverseKeys => editor.move_keys("Reverse keys", timing::reverse),
        StaggerKeys => stagger(editor),
        SnapKeys => editor.move_keys("Snap keys", timing::snap),
        AddEvent => {
            editor.edit("Add event", |document| events::add(document, id, frame.into(), "event"));
            select_only(editor, events::key(frame.into()));
        }
        KeyDrawOrder => {
            editor.edit("Key draw order", |document| {
                let order = order::at_frame(document.root(), id, frame.into());
                order::set_key(document, id, frame.into(), &order);
            });
            select_only(editor, order::key(frame.into()));
        }

        DuplicateAction => {
            if let Some(copy) = editor.edit("Duplicate action", |document| actions::duplicate(document, id)) {
                editor.show_action(copy);
            }
        }
        ActionLoops => {
            let loops = action.plays > 0;
            editor.edit("Change looping", |document| actions::set_loops(document, id, loops));
        }
        CloseLoop => editor.edit("Close the loop", |document| actions::close_loop(document, id)),
        OffsetHalfLoop => offset_half_loop(editor, id),
        _ => {}
    }
}

/// Of the selected layers, and of whatever has a selected key.
fn offset_half_loop(editor: &mut Editor, action: ActionId) {
    let layers = editor.selection.layers().iter().map(|&layer| Subject::Layer(layer));
    let subjects = layers.chain(editor.selection.keys.iter().map(|key| key.subject)).collect();
    if editor.try_edit("Offset by half a loop", |document| cycle::offset_by_half(document, action, &subjects)).is_some()
    {
        editor.selection.keys.clear();
    }
}

/// The nearest whole frame before or after `frame` with a key of `layers`, or of anything if they have none.
fn neighbouring_key(action: &Action, layers: &[LayerId], frame: u32, after: bool) -> Option<u32> {
    let keyed: Vec<_> =
        layers.iter().map(|&layer| Subject::Layer(layer)).filter(|s| action.tracks.contains_key(s)).collect();
    let tracks = action.all_tracks().filter(|(subject, ..)| keyed.is_empty() || keyed.contains(subject));
    let times = tracks.flat_map(|(_, _, track)| track.keys()).map(|key| key.at);
    // A key between frames is first seen on the frame after it.
    let frames =
        times.filter(|at| (0.0..=action.length.into()).contains(at)).map(|at| (at - Track::SAME_FRAME).ceil() as u32);
    if after { frames.filter(|&at| at > frame).min() } else { frames.filter(|&at| at < frame).max() }
}

fn change_frames(
    editor: &mut Editor,
    action: ActionId,
    name: &str,
    change: fn(&mut Document, ActionId, &[LayerId], u32),
) {
    let (layers, frame) = (editor.selection.layers().to_vec(), editor.playback.frame());
    editor.edit(name, |document| change(document, action, &layers, frame));
    if !layers.is_empty() {
        let hint = "Only the selected layers' keys moved. With nothing selected, the whole action does.";
        editor.notice = Some(Notice::Done(hint.to_owned()));
    }
}

fn stagger(editor: &mut Editor) {
    let mut order = editor.selection.layers().to_vec();
    let rest = crate::state::outline(editor.document().root(), |_| false).into_iter().map(|row| row.layer.id);
    order.extend(rest.filter(|&layer| !editor.selection.contains(layer)));
    editor.move_keys("Stagger keys", |document, action, keys| timing::stagger(document, action, keys, &order, 1));
}

/// With no layer selected, the inspector shows the key.
fn select_only(editor: &mut Editor, key: KeyId) {
    editor.selection.set_layers([]);
    editor.selection.keys = KeySet::from([key]);
}
