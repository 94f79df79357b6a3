//! The stage, and its frame rate.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::{Action, Document, Key, Stage, Track, limits};

/// The middle of the stage in the document, on whole pixels.
pub fn middle(stage: &Stage) -> DVec2 {
    DVec2::from([stage.width / 2, stage.height / 2].map(f64::from)) - DVec2::from(stage.origin.map(f64::from))
}

/// Changes the frame rate. With `retime` the keys move, so that every action takes as long as before.
///
/// # Errors
/// Names an action that would grow too long, and changes nothing.
pub fn set_frame_rate(document: &mut Document, fps: f64, retime: bool) -> Result<(), String> {
    let ratio = fps / document.fps();
    if retime && ratio != 1.0 {
        let new_length = |action: &Action| (f64::from(action.length) * ratio).round().max(action.length.min(1).into());
        if let Some(long) = document.root().actions.iter().find(|action| new_length(action) > limits::FRAMES.into()) {
            return Err(format!("“{}” would be longer than the limit of {} frames", long.name, limits::FRAMES));
        }
        for action in document.root_mut().actions.iter_mut().filter(|action| action.length > 0) {
            let length = new_length(action) as u32;
            stretch(Arc::make_mut(action), length);
        }
    }
    document.root_mut().fps = fps;
    Ok(())
}

/// Keys on whole frames go to the nearest whole frame, unless two moments would meet there: those stay apart.
fn stretch(action: &mut Action, length: u32) {
    let old_length = f64::from(std::mem::replace(&mut action.length, length));
    let exact = |at: f64| at * f64::from(length) / old_length;
    let mut only_claim: BTreeMap<i64, Option<f64>> = BTreeMap::new();
    for key in action.all_tracks().flat_map(|(_, _, track)| track.keys()) {
        let claim = only_claim.entry(exact(key.at).round() as i64).or_insert(Some(key.at));
        *claim = claim.filter(|&at| at == key.at);
    }
    let moved = |key: &Key| {
        let nearest = exact(key.at).round();
        let snaps = key.at.fract() == 0.0 && only_claim.get(&(nearest as i64)) == Some(&Some(key.at));
        Key { at: if snaps { nearest } else { exact(key.at) }, ..key.clone() }
    };
    for track in action.tracks.values_mut().flat_map(|tracks| Arc::make_mut(tracks).values_mut()) {
        *track = track.keys().iter().map(moved).collect::<Track>();
    }
}

#[cfg(test)]
mod tests {
    use moorea_engine::unstable::Channel;

    use super::*;
    use crate::edit::fixture::Fixture;
    use crate::edit::pose;

    #[test]
    fn a_lower_rate_loses_no_key() {
        let mut fixture = Fixture::new();
        for frame in [3, 4, 9, 24] {
            let target = fixture.at(frame);
            pose::set_numbers(&mut fixture.document, fixture.arm, target, &[(Channel::X, frame.into())]);
        }
        set_frame_rate(&mut fixture.document, 12.0, true).unwrap();
        assert_eq!(fixture.arm_keys(Channel::X), [(0.0, 0.0), (1.5, 3.0), (2.0, 4.0), (5.0, 9.0), (12.0, 24.0)]);
    }
}
