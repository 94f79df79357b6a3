//! Onion skin: other frames, tinted and faint, behind what moves.

use std::collections::{BTreeSet, HashMap};

use eframe::egui::Color32;
use moorea_engine::unstable::{Action, Blend, Draw, Subject};
use moorea_engine::{DrawList, Part};

use crate::state::{Editor, Onion, Scene};
use crate::theme::color;

/// The opacity of the nearest ghost.
const STRONGEST: f64 = 0.45;
/// A tint can only darken, so the ghosts of dark pictures are brightened by this much.
const GAIN: f64 = 1.8;

/// The scene's picture with its ghosts; `None` when there are none to show.
pub fn with_ghosts(editor: &Editor, scene: &Scene, picture: &DrawList) -> Option<DrawList> {
    let (onion, now) = (editor.view.onion, editor.playback.frame());
    let action = editor.action().filter(|_| onion.shown && !editor.playback.is_playing())?;
    let current: HashMap<_, _> = picture.parts().map(|part| (part.draw().node, part)).collect();
    let is_selected = |node| scene.is_carried_by(node, |layer| editor.selection.contains(layer));
    let is_wanted = |part: &Part| {
        let node = part.draw().node;
        let is_chosen = || is_selected(node) || part.masks().any(|mask| is_selected(mask.draw().node));
        (!onion.selection_only || is_chosen()) && !current.get(&node).is_some_and(|now| is_same(now, part))
    };

    let (mut pose, mut drawn, mut ghosts) = (scene.pose().clone(), DrawList::default(), DrawList::default());
    let [before, after] = ghost_frames(editor, action, onion, now);
    for (frames, tint) in [(before, color::ONION_BEFORE), (after, color::ONION_AFTER)] {
        for (distance, &frame) in frames.iter().enumerate().rev() {
            pose.set(scene.rig(), Some(action.id), frame.into());
            pose.draw(scene.rig(), &mut drawn);
            let opacity = STRONGEST * (1.0 - distance as f64 / (frames.len() + 1) as f64);
            let first = ghosts.parts().len();
            drawn.parts().filter(is_wanted).for_each(|part| ghosts.push_part(part));
            ghosts.draws_mut().iter_mut().skip(first).for_each(|draw| *draw = ghost(draw, tint, opacity));
        }
    }

    // They go over a backdrop that stands still, and under everything from the first part that moves.
    let moving: BTreeSet<_> = ghosts.parts().map(|part| part.draw().node).collect();
    let backdrop = picture.parts().take_while(|part| !moving.contains(&part.draw().node)).count();
    let mut list = DrawList::default();
    for part in picture.parts().take(backdrop).chain(ghosts.parts()).chain(picture.parts().skip(backdrop)) {
        list.push_part(part);
    }
    Some(list)
}

/// The frames before `now` and those after it, each from the nearest.
fn ghost_frames(editor: &Editor, action: &Action, onion: Onion, now: u32) -> [Vec<u32>; 2] {
    let (before, after) = (onion.before as usize, onion.after as usize);
    if !onion.keys_only {
        let step = onion.step.max(1) as usize;
        let earlier = (0..=now).rev().step_by(step).skip(1).take(before);
        return [earlier.collect(), (now..=action.length).step_by(step).skip(1).take(after).collect()];
    }
    let is_counted = |subject: Subject| match subject {
        Subject::Layer(layer) => editor.selection.primary().is_none() || editor.selection.contains(layer),
        _ => false,
    };
    let tracks = action.all_tracks().filter(|(subject, ..)| is_counted(*subject));
    let mut is_keyed = vec![false; action.length as usize + 1];
    for key in tracks.flat_map(|(_, _, track)| track.keys()) {
        is_keyed.get_mut((key.at + 0.5) as usize).into_iter().for_each(|is_keyed| *is_keyed = true);
    }
    let keyed = |frame: &u32| is_keyed.get(*frame as usize) == Some(&true);
    [(0..now).rev().filter(keyed).take(before).collect(), (now + 1..=action.length).filter(keyed).take(after).collect()]
}

fn is_same(a: &Part, b: &Part) -> bool {
    is_same_shape(a, b) && a.masks().zip(b.masks()).all(|(a, b)| is_same_shape(&a, &b))
}

fn is_same_shape(a: &Part, b: &Part) -> bool {
    a.draw().texture_id == b.draw().texture_id && a.points().zip(b.points()).all(|(a, b)| a.abs_diff_eq(b, 0.01))
}

fn ghost(draw: &Draw, tint: Color32, opacity: f64) -> Draw {
    let tint = [tint.r(), tint.g(), tint.b()].map(|channel| GAIN * f64::from(channel) / 255.0);
    Draw { tint, alpha: draw.alpha * opacity, blend: Blend::Normal, ..draw.clone() }
}
