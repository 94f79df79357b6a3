//! How a list of layers shows what masks what.

use moorea_engine::unstable::{Layer, LayerId};

use crate::edit::masks;
use crate::state::Editor;
use crate::theme::{color, icon};
use crate::widgets::{Badge, Row};

/// Gives a layer's row its badges, and lights it while its mask, or a layer that it masks, is selected or `hovered`.
pub fn marked<'a>(mut row: Row<'a>, editor: &Editor, layer: &Layer, hovered: Option<LayerId>) -> Row<'a> {
    let root = editor.document().root();
    let tint = |mask: &Layer| if mask.hidden { color::TEXT_FAINT } else { color::MASK };
    let state = |mask: &Layer| if mask.hidden { " (off while the mask is hidden)" } else { "" };
    if let Some(mask) = layer.mask.and_then(|mask| root.layer(mask)) {
        let icon = if mask.visible_mask { icon::ARROW_ELBOW_LEFT_DOWN } else { icon::ARROW_ELBOW_DOWN_RIGHT };
        row =
            row.badge(Badge { icon, tint: tint(mask), text: format!("Masked by “{}”{}", mask.name, state(mask)) });
    }
    if masks::is_mask(root, layer.id) {
        let text = format!("Masks {}{}", masks::names_masked_by(root, layer.id), state(layer));
        row = row.badge(Badge { icon: icon::INTERSECT_SQUARE, tint: tint(layer), text });
    }
    let mut related = masks::masked_by(root, layer.id).map(|masked| masked.id).chain(layer.mask);
    let is_lit = related.any(|other| hovered == Some(other) || editor.selection.contains(other));
    row.wash(is_lit.then_some(color::MASK_WASH))
}
