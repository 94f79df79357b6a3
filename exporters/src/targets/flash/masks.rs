//! Which masks become clip layers, and what the report says of the others.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use moorea_engine::unstable::{Geometry, TextureId};
use moorea_engine::{Blend, Part};

use super::dresser::Moment;
use super::outline::is_hard_edged;
use crate::Note;
use crate::flat::{ALPHA_TOLERANCE, Buttons, Lack};
use crate::prepare::Prepared;

/// Enlarging a picture by more blurs its edge, where an outline would stay sharp.
const MOST_MASK_SCALE: f64 = 4.0;

/// Tells [`crate::flat::Film`] which parts have a mask that no clip layer can stand for.
pub(super) struct ClipTest<'a> {
    prepared: &'a Prepared,
    /// By mask, how many nodes it cuts.
    cut_counts: HashMap<usize, usize>,
    is_hard: RefCell<HashMap<TextureId, bool>>,
    /// The masks that have been pre-rendered, even into nothing.
    rendered: RefCell<BTreeSet<usize>>,
}

impl<'a> ClipTest<'a> {
    pub fn new(prepared: &'a Prepared) -> Self {
        let mut cut_counts = HashMap::new();
        for mask in prepared.source.rig.nodes().iter().flat_map(|node| &node.masks) {
            *cut_counts.entry(*mask).or_default() += 1;
        }
        Self { prepared, cut_counts, is_hard: RefCell::default(), rendered: RefCell::default() }
    }

    pub fn lack_of(&self, part: &Part) -> Option<Lack> {
        let lack = part.masks().any(|mask| !self.can_clip(&mask, part.blend())).then_some(Lack::Mask)?;
        self.rendered.borrow_mut().extend(part.masks().map(|mask| mask.draw().node));
        Some(lack)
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

    /// Names each mask that does not do in a button's state what it does in the editor.
    pub fn state_notes(&self, buttons: &Buttons, moments: &[Moment]) -> Vec<Note> {
        let (rig, rendered, mut notes) = (&self.prepared.source.rig, self.rendered.borrow(), Vec::new());
        for &mask in rendered.iter() {
            let cut = || rig.nodes().iter().enumerate().filter(|(_, node)| node.masks.contains(&mask));
            let states = buttons.states.iter();
            let parting = states.filter(|state| cut().any(|(node, _)| state.replaces(node) != state.replaces(mask)));
            notes.extend(parting.map(|state| {
                let (layer, state) = (rig.path(mask), &state.clip.name);
                format!(
                    "mask {layer:?} is pre-rendered, so the button state {state:?} cannot move it apart from what it cuts"
                )
            }));
        }
        let clips = buttons.layers.iter().enumerate().filter(|(_, it)| it.is_mask && !rendered.contains(&it.node));
        notes.extend(clips.filter(|(index, _)| changes_opacity(buttons, *index, moments)).map(|(_, layer)| {
            let (layer, state) = (rig.path(layer.node), &buttons.states[layer.state].clip.name);
            format!(
                "the button state {state:?} cannot fade mask {layer:?}, or show it while the action does not; \
                 move or scale the mask instead"
            )
        }));
        notes.into_iter().map(Note::Other).collect()
    }
}

/// Whether a state's mask is ever more or less opaque than the action's, whose alpha the layers that it cuts have taken.
fn changes_opacity(buttons: &Buttons, index: usize, moments: &[Moment]) -> bool {
    let layer = &buttons.layers[index];
    moments.iter().any(|moment| {
        let Some(Some(carry)) = moment.staging.carries.get(index) else { return false };
        let in_action = moment.masks.iter().find(|step| step.from.look.node == layer.node);
        let alpha = in_action.map_or(0.0, |step| step.from.alpha);
        layer.shots.iter().flatten().any(|step| (step.from.alpha * carry.alpha - alpha).abs() > ALPHA_TOLERANCE)
    })
}
