//! Which masks become clip layers, and what the report says of the others.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use moorea_engine::unstable::{Geometry, Rig, TextureId};
use moorea_engine::{Blend, Part};

use super::outline::is_hard_edged;
use crate::Note;
use crate::flat::{ALPHA_TOLERANCE, Buttons, Lack, Piece};
use crate::prepare::Prepared;

/// Enlarging a picture by more blurs its edge, where an outline would stay sharp.
const MOST_MASK_SCALE: f64 = 4.0;

/// Tells [`crate::flat::Film`] which parts have a mask that no clip layer can stand for.
pub(super) struct ClipTest<'a> {
    prepared: &'a Prepared,
    /// By mask, how many nodes it cuts.
    cut_counts: HashMap<usize, usize>,
    is_hard: RefCell<HashMap<TextureId, bool>>,
}

impl<'a> ClipTest<'a> {
    pub fn new(prepared: &'a Prepared) -> Self {
        let mut cut_counts = HashMap::new();
        for mask in prepared.source.rig.nodes().iter().flat_map(|node| &node.masks) {
            *cut_counts.entry(*mask).or_default() += 1;
        }
        Self { prepared, cut_counts, is_hard: RefCell::default() }
    }

    pub fn lack_of(&self, part: &Part) -> Option<Lack> {
        part.masks().any(|mask| !self.can_clip(&mask, part.blend())).then_some(Lack::Mask)
    }

    fn can_clip(&self, mask: &Part, blend: Blend) -> bool {
        let draw = mask.draw();
        let (Geometry::Quad(matrix), Some(packed)) =
            (&draw.geometry, self.prepared.textures.by_id.get(&draw.texture_id))
        else {
            return false;
        };
        let scale = matrix.x_axis.length().max(matrix.y_axis.length()) * draw.texture.scale;
        // The mask's alpha goes to each part, which is the same only if they cannot cover one another.
        let fades_alike =
            draw.alpha > 1.0 - ALPHA_TOLERANCE || blend == Blend::Add || self.cut_counts.get(&draw.node) == Some(&1);
        let is_hard = || is_hard_edged(&packed.cutout.pixels);
        scale <= MOST_MASK_SCALE
            && fades_alike
            && *self.is_hard.borrow_mut().entry(draw.texture_id).or_insert_with(is_hard)
    }
}

/// Names each pre-rendered mask that a button's state would have to move apart from something that it cuts.
pub(super) fn frozen_notes<'a>(rig: &Rig, buttons: &Buttons, pieces: impl Iterator<Item = &'a Piece>) -> Vec<Note> {
    let rendered = pieces.filter(|piece| piece.masks.is_empty()).flat_map(|piece| &rig.nodes()[piece.look.node].masks);
    let mut notes = Vec::new();
    for &mask in BTreeSet::from_iter(rendered) {
        let cut = || rig.nodes().iter().enumerate().filter(|(_, node)| node.masks.contains(&mask));
        let states = buttons.states.iter();
        let parting = states.filter(|state| cut().any(|(node, _)| state.replaces(node) != state.replaces(mask)));
        notes.extend(parting.map(|state| {
            let (layer, state) = (rig.path(mask), &state.clip.name);
            Note::Other(format!(
                "mask {layer:?} is pre-rendered, so the button state {state:?} cannot move it apart from what it cuts"
            ))
        }));
    }
    notes
}
