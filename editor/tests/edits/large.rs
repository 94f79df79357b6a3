//! What keeps a large project quick, as far as that shows without a clock.

#[path = "../../../tests/examples/big_project/crowd.rs"]
mod crowd;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use moorea::edit::keys::{self, KeyId, KeySet};
use moorea::state::Editor;
use moorea_engine::Project;
use moorea_engine::unstable::{Channel, Key, LayerId};

fn crowd(keys: usize) -> Editor {
    Editor::new(Project::from_document("crowd", &crowd::document(keys, 600).unwrap()).unwrap())
}

#[test]
fn an_undo_step_holds_only_the_track_that_it_changed() {
    const STEPS: usize = 50;
    let mut editor = crowd(100_000);
    let all = keys::all(editor.action().unwrap());
    for key in all.iter().step_by(all.len() / STEPS) {
        editor.selection.keys = [*key].into();
        editor.move_keys("Move keys", |document, action, chosen| keys::shift(document, action, chosen, 1));
    }
    assert_eq!(editor.history().steps_done(), STEPS);

    // The history keeps every state alive, so an address stands for one piece of memory.
    let (mut tracks, mut layers) = (HashSet::<*const Key>::new(), HashSet::new());
    let count_of_tracks = editor.action().unwrap().all_tracks().count();
    for _ in 0..=STEPS {
        tracks.extend(editor.action().unwrap().all_tracks().map(|(_, _, track)| track.keys().as_ptr()));
        layers.extend(editor.document().root().layers.iter().map(Arc::as_ptr));
        editor.undo();
    }
    assert_eq!((tracks.len(), layers.len()), (count_of_tracks + STEPS, 500));
}

#[test]
fn undo_steps_share_a_large_selection() {
    let mut editor = crowd(10_000);
    editor.selection.keys = keys::all(editor.action().unwrap());
    let selected = editor.selection.keys.clone();
    editor.edit("Widen", |document| document.stage.width += 1);
    editor.undo();
    assert_eq!((editor.selection.keys.as_ptr(), selected.len()), (selected.as_ptr(), 10_000));
}

#[test]
fn a_drag_makes_a_new_rig_only_when_the_keys_move() {
    let mut editor = crowd(10_000);
    let (action, chosen) = (editor.action().unwrap().id, keys::all(editor.action().unwrap()));
    let rig_after = |frames| {
        editor.drag_keys("Move keys", |document| keys::shift(document, action, &chosen, frames)).unwrap();
        Arc::clone(editor.scene().unwrap().rig())
    };
    let [first, resting, moved] = [1, 1, 2].map(rig_after);
    assert!(Arc::ptr_eq(&first, &resting) && !Arc::ptr_eq(&resting, &moved));
    editor.finish_gesture();
    editor.undo();
    assert_eq!(keys::all(editor.action().unwrap()), chosen);

    let rig = Arc::clone(editor.scene().unwrap().rig());
    assert!(editor.hold_gesture() && Arc::ptr_eq(&rig, editor.scene().unwrap().rig()), "a box changes nothing");
}

#[test]
fn a_set_of_keys_agrees_with_a_plain_one() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in 0..200 {
        let mut key = |_| {
            let channel = [Channel::X, Channel::Alpha][random.usize(..2)];
            KeyId::new(LayerId::from(random.u32(..3)), channel, f64::from(random.i8(-9..40)) / 2.0)
        };
        let (listed, [first, last]): (Vec<_>, _) = ((0..count).map(&mut key).collect(), [0, 1].map(key));
        let (mut set, plain) = (KeySet::from_iter(listed.clone()), Vec::from_iter(BTreeSet::from_iter(listed)));
        let those = |wanted: &dyn Fn(&KeyId) -> bool| plain.iter().copied().filter(wanted).collect::<Vec<_>>();
        assert_eq!(*set, plain);
        assert!(set.tracks().eq(plain.chunk_by(|a, b| (a.subject, a.channel) == (b.subject, b.channel))));
        assert_eq!(set.between(first, last), those(&|key| (first..=last).contains(key)));
        assert_eq!(set.of(first.subject), those(&|key| key.subject == first.subject));
        let frames = || plain.iter().map(|key| key.frame());
        assert_eq!(set.extent(), frames().reduce(f64::min).zip(frames().reduce(f64::max)));
        set.retain(|key| key.frame() < last.frame());
        assert_eq!(*set, those(&|key| key.frame() < last.frame()));
    }
}
