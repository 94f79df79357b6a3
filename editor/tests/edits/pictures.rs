//! Comparing what two documents draw.

use glam::DVec2;
use moorea_engine::DrawList;
use moorea_engine::unstable::{Document, Pose, Rig};

/// The image, blend and count of masks of each part, with its points and colour as numbers.
pub fn drawn(document: &Document, skin: &str, action: &str, frames: u32) -> Vec<Vec<(String, Vec<f64>)>> {
    let rig = Rig::new(document).unwrap();
    let (mut pose, mut list) = (Pose::new(&rig), DrawList::default());
    pose.set_skins(&document.skin(skin).cloned().into_iter().collect::<Vec<_>>());
    let frame = |frame: u32| {
        pose.set(&rig, document.root().action_named(action).map(|action| action.id), frame.into());
        pose.draw(&rig, &mut list);
        let origin = DVec2::from(document.stage.origin.map(f64::from));
        let parts = list.parts().map(|part| {
            let points = part.points().chain(part.masks().flat_map(|mask| mask.points()));
            let numbers = points.flat_map(|point| (point + origin).to_array()).chain(part.colour().map(f64::from));
            (format!("{} {:?} {}", part.draw().texture.name, part.blend(), part.masks().len()), numbers.collect())
        });
        parts.collect()
    };
    (0..frames).map(frame).collect()
}

/// On every frame of each of `expected`'s actions, bare and in each of its skins.
#[track_caller]
pub fn assert_same(found: &Document, expected: &Document) {
    for action in &expected.root().actions {
        let frames = action.frame_count() + u32::from(action.plays > 0);
        for skin in expected.skins.iter().map(|skin| skin.name.as_str()).chain([""]) {
            let [found, expected] = [found, expected].map(|document| drawn(document, skin, &action.name, frames));
            for (frame, (found, expected)) in found.iter().zip(&expected).enumerate() {
                assert_eq!(found.len(), expected.len(), "parts at frame {frame} of {}", action.name);
                for (found, expected) in found.iter().zip(expected) {
                    let is_near = found.1.iter().zip(&expected.1).all(|(a, b)| (a - b).abs() < 1e-4);
                    assert!(found.0 == expected.0 && is_near, "{frame} of {}: {found:?} {expected:?}", action.name);
                }
            }
        }
    }
}

/// The frame, name and whether it has a layer, of every event of every action.
pub fn events(document: &Document) -> Vec<(f64, String, bool)> {
    let rig = Rig::new(document).unwrap();
    let all = document.root().actions.iter().flat_map(|action| rig.events(action.id, &[]));
    all.map(|timed| ((timed.frame * 1000.0).round(), timed.event.name, timed.node.is_some())).collect()
}
