//! Whether a document still draws the same once some of its layers are inside a symbol.

use std::collections::HashMap;

use moorea_engine::unstable::{Action, Document, LayerId, Pose, Rig};
use moorea_engine::{DrawList, Part};

use crate::edit::Progress;
use crate::edit::arrange::Bounds;

/// In pixels.
const UNSEEN: f64 = 0.01;

/// Compares every frame of every action, bare and in each skin. The error says what would change, and where.
pub(super) fn check(before: &Document, after: &Document, instance: LayerId, progress: &Progress) -> Result<(), String> {
    // An action that ends rests on its last key.
    let frames = |action: &Action| 0..action.frame_count() + u32::from(action.plays > 0);
    let total =
        before.root().actions.iter().map(|action| frames(action).len()).sum::<usize>() * (before.skins.len() + 1);
    let mut done = 0;
    let mut numbers = HashMap::new();
    let (mut old, mut new) = (Side::new(before, instance, &mut numbers)?, Side::new(after, instance, &mut numbers)?);
    for skins in [&[][..]].into_iter().chain(before.skins.chunks(1)) {
        old.pose.set_skins(skins);
        new.pose.set_skins(skins);
        for action in &before.root().actions {
            for frame in frames(action) {
                progress.report(done, total)?;
                done += 1;
                for side in [&mut old, &mut new] {
                    side.pose.set(&side.rig, Some(action.id), frame.into());
                    side.pose.draw(&side.rig, &mut side.list);
                }
                if let Some((change, remedy)) = difference(&old, &new) {
                    return Err(format!("As a symbol, {change} at frame {frame} of “{}”. {remedy}", action.name));
                }
            }
        }
    }
    Ok(())
}

struct Side {
    rig: Rig,
    pose: Pose,
    list: DrawList,
    /// For each node, a number that the same layer has on the other side.
    identities: Vec<usize>,
}

impl Side {
    fn new(document: &Document, instance: LayerId, numbers: &mut HashMap<Vec<LayerId>, usize>) -> Result<Self, String> {
        let rig = Rig::new(document)?;
        let identity = |node| {
            let path = rig.outward(node).map(|node| rig.nodes()[node].layer.id).filter(|layer| *layer != instance);
            let next = numbers.len();
            *numbers.entry(path.collect()).or_insert(next)
        };
        let identities = (0..rig.nodes().len()).map(identity).collect();
        Ok(Self { pose: Pose::new(&rig), rig, list: DrawList::default(), identities })
    }

    fn name(&self, part: &Part) -> String {
        self.rig.path(part.draw().node)
    }
}

/// What changes, and what to do about it.
fn difference(old: &Side, new: &Side) -> Option<(String, &'static str)> {
    const SELECT_PARENT: &str = "Select its parent too.";
    let drawn = new.list.parts().enumerate().map(|(place, part)| (new.identities[part.draw().node], (place, part)));
    let mut unmatched: HashMap<_, _> = drawn.collect();
    let mut places = Vec::new();
    for part in old.list.parts() {
        match unmatched.remove(&old.identities[part.draw().node]) {
            Some((place, twin)) if is_same(&part, &twin) => places.push((place, part)),
            _ => return Some((format!("“{}” would look different", old.name(&part)), SELECT_PARENT)),
        }
    }
    if let Some((_, part)) = unmatched.values().min_by_key(|(place, _)| *place) {
        return Some((format!("“{}” would appear", new.name(part)), SELECT_PARENT));
    } else if places.is_sorted_by_key(|(place, _)| *place) {
        return None;
    }
    // Parts that do not touch may be drawn in either order.
    let boxes: Vec<_> =
        places.iter().filter_map(|(place, part)| Some((*place, part, Bounds::around(part.points())?))).collect();
    boxes.iter().enumerate().find_map(|(index, (place, behind, bounds))| {
        let mut in_front = boxes.iter().skip(index + 1);
        let (_, covered, _) = in_front.find(|(later, _, other)| later < place && other.overlaps(*bounds))?;
        let change = format!("“{}” would cover “{}”", old.name(behind), old.name(covered));
        Some((change, "A symbol is drawn in one piece: select both, or change the draw order."))
    })
}

fn is_same(old: &Part, new: &Part) -> bool {
    is_same_shape(old, new)
        && old.masks().count() == new.masks().count()
        && old.masks().zip(new.masks()).all(|(old, new)| is_same_shape(&old, &new))
}

fn is_same_shape(old: &Part, new: &Part) -> bool {
    let is_same_colour = old.colour().iter().zip(new.colour()).all(|(old, new)| (old - new).abs() < 1e-4);
    (old.draw().texture_id, old.blend()) == (new.draw().texture_id, new.blend())
        && is_same_colour
        && old.points().zip(new.points()).all(|(old, new)| old.abs_diff_eq(new, UNSEEN))
}
