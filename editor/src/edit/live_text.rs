//! Text that a page or a game may change.

use moorea_engine::unstable::{Document, LayerId};

use super::layers;

/// Marks those of the layers that show text as live, or takes the mark off them all.
pub fn set(document: &mut Document, chosen: &[LayerId], is_live: bool) {
    for &id in chosen {
        let has_text = document.root().layer(id).is_some_and(|layer| document.shows_text(document.root(), layer));
        layers::change(document, id, |layer| layer.live = is_live && has_text);
    }
}
