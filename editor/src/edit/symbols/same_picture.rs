//! Whether a document still draws the same once layers have moved into a symbol or out of one.

use std::collections::HashMap;

use moorea_engine::unstable::{Document, LayerId, Pose, Rig};
use moorea_engine::{DrawList, Part};

use crate::edit::Progress;
use crate::edit::actions::shown_frames;
use crate::edit::arrange::Bounds;

/// In pixels.
const UNSEEN: f64 = 0.01;

/// The first thing that is drawn otherwise.
pub(super) struct Difference {
    pub change: Change,
    /// Such as `at frame 3 of “walk”`.
    pub moment: String,
}

/// With the names of the layers.
pub(super) enum Change {
    Looks(String),
    Appears(String),
    Covers(String, String),
}

impl Change {
    pub fn layer(&self) -> &str {
        let (Self::Looks(layer) | Self::Appears(layer) | Self::Covers(layer, _)) = self;
        layer
    }
}

/// Compares every frame of every action, bare and in each skin. One side has layers inside `instance` that the other
/// has outside it. `originals` gives the old ids of those that have new ones.
pub(super) fn first_difference(
    before: &Document,
    after: &Document,
    instance: LayerId,
    originals: &HashMap<LayerId, LayerId>,
    progress: &Progress,
) -> Result<Option<Difference>, String> {
    let frames: usize = before.root().actions.iter().map(|action| shown_frames(action).len()).sum();
    let (total, mut done, mut numbers) = (frames * (before.skins.len() + 1), 0, HashMap::new());
    let mut number = |path: Vec<LayerId>| {
        let layers = path.into_iter().filter(|layer| *layer != instance);
        let next = numbers.len();
        *numbers.entry(Vec::from_iter(layers.map(|id| originals.get(&id).copied().unwrap_or(id)))).or_insert(next)
    };
    let (mut old, mut new) = (Side::new(before, &mut number)?, Side::new(after, &mut number)?);
    let bare = [(&[][..], &[][..])].into_iter();
    for (old_skin, new_skin) in bare.chain(before.skins.chunks(1).zip(after.skins.chunks(1))) {
        old.pose.set_skins(old_skin);
        new.pose.set_skins(new_skin);
        for action in &before.root().actions {
            for frame in shown_frames(action) {
                progress.report(done, total)?;
                done += 1;
                for side in [&mut old, &mut new] {
                    side.pose.set(&side.rig, Some(action.id), frame.into());
                    side.pose.draw(&side.rig, &mut side.list);
                }
                if let Some(change) = change(&old, &new) {
                    return Ok(Some(Difference {
                        change, moment: format!("at frame {frame} of “{}”", action.name)
                    }));
                }
            }
        }
    }
    Ok(None)
}

struct Side {
    rig: Rig,
    pose: Pose,
    list: DrawList,
    /// For each node, a number that the same layer has on the other side.
    identities: Vec<usize>,
}

impl Side {
    fn new(document: &Document, mut number: impl FnMut(Vec<LayerId>) -> usize) -> Result<Self, String> {
        let rig = Rig::new(document)?;
        let identity = |node| number(rig.outward(node).map(|node| rig.nodes()[node].layer.id).collect());
        let identities = (0..rig.nodes().len()).map(identity).collect();
        Ok(Self { pose: Pose::new(&rig), rig, list: DrawList::default(), identities })
    }

    fn name(&self, part: &Part) -> String {
        self.rig.path(part.draw().node)
    }
}

fn change(old: &Side, new: &Side) -> Option<Change> {
    let drawn = new.list.parts().enumerate().map(|(place, part)| (new.identities[part.draw().node], (place, part)));
    let mut unmatched: HashMap<_, _> = drawn.collect();
    let mut places = Vec::new();
    for part in old.list.parts() {
        match unmatched.remove(&old.identities[part.draw().node]) {
            Some((place, twin)) if is_same(&part, &twin) => places.push((place, part)),
            _ => return Some(Change::Looks(old.name(&part))),
        }
    }
    if let Some((_, part)) = unmatched.values().min_by_key(|(place, _)| *place) {
        return Some(Change::Appears(new.name(part)));
    } else if places.is_sorted_by_key(|(place, _)| *place) {
        return None;
    }
    // Parts that do not touch may be drawn in either order.
    let boxes: Vec<_> =
        places.iter().filter_map(|(place, part)| Some((*place, part, Bounds::around(part.points())?))).collect();
    boxes.iter().enumerate().find_map(|(index, (place, behind, bounds))| {
        let mut in_front = boxes.iter().skip(index + 1);
        let (_, covered, _) = in_front.find(|(later, _, other)| later < place && other.overlaps(*bounds))?;
        Some(Change::Covers(old.name(behind), old.name(covered)))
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
