//! Masks for the flat targets.
//!
//! A target that can draw a mask finds it in [`Piece::masks`], or on its own in [`Film::record_masks`]. One that cannot
//! answers [`Lack::Mask`] for a part that it cuts, and gets a picture of that part's whole run.

use std::ops::Range;

use moorea_engine::unstable::{Draw, Geometry};
use moorea_engine::{Blend, DrawList, Part};

use super::puppet::Puppet;
use super::{Clip, Film, Lack, Piece, Step};
use crate::ExportError;

/// Which parts of a pose are recorded.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cast {
    Drawn,
    Masks,
}

impl Film<'_> {
    /// Like [`Self::record`], for every mask that shows a picture, whether or not it cuts anything then. None is a
    /// mesh: those are pre-rendered.
    pub fn record_masks(&mut self, clip: &Clip, moments: &[f64], hold: usize) -> Result<Vec<Vec<Step>>, ExportError> {
        if !self.prepared.source.rig.nodes().iter().any(|node| node.is_mask) {
            return Ok(vec![Vec::new(); moments.len()]);
        }
        self.record_cast(Cast::Masks, clip, moments, hold)
    }

    /// `None` if one of them cannot be drawn, and so lets nothing through.
    pub(super) fn mask_pieces(&mut self, part: &Part) -> Option<Vec<Piece>> {
        part.masks().map(|mask| self.piece(&mask)).collect()
    }
}

/// Replaces `list` with the masks of a pose, as if they were drawn.
pub(super) fn list_masks(puppet: &Puppet, list: &mut DrawList) {
    let mut whole = DrawList::default();
    puppet.draw(&mut whole);
    list.clear();
    for mask in whole.masks() {
        list.push(Draw { tint: [1.0; 3], blend: Blend::Normal, ..mask.draw().clone() }, mask.points());
    }
}

/// Replaces `list` with what the wanted nodes would show if no mask cut them.
pub(super) fn list_uncut(puppet: &Puppet, is_wanted: impl Fn(usize) -> bool, list: &mut DrawList) {
    let mut whole = DrawList::default();
    puppet.draw_uncut(&mut whole);
    list.clear();
    whole.parts().filter(|part| is_wanted(part.draw().node)).for_each(|part| list.push_part(part));
}

pub(super) fn lack_of_mask(mask: &Part) -> Option<Lack> {
    matches!(mask.draw().geometry, Geometry::Mesh { .. }).then_some(Lack::MeshAsMask)
}

pub(super) fn share_a_masked_run(part: &Part, next: &Part) -> bool {
    let [own, other] = [part, next].map(|part| part.masks().map(|mask| mask.draw().node));
    own.len() > 0 && part.blend() == next.blend() && own.eq(other)
}

/// The parts that become one piece each, and what the target lacks for them. A span is one part, or else a run that
/// is pre-rendered with its masks.
pub(super) fn spans(list: &DrawList, lack_of: impl Fn(&Part) -> Option<Lack>) -> Vec<(Range<usize>, Option<Lack>)> {
    let (mut spans, mut start) = (Vec::new(), 0);
    for run in list.runs() {
        let (end, worst) = (start + run.parts().len(), run.parts().map(|part| lack_of(&part)).max().flatten());
        if run.masks().len() > 0 && worst >= Some(Lack::Mask) {
            spans.push((start..end, worst));
        } else {
            spans.extend((start..end).zip(run.parts()).map(|(at, part)| (at..at + 1, lack_of(&part))));
        }
        start = end;
    }
    spans
}
