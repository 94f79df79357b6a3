//! Text that a page or a game may change.

use moorea_engine::unstable::{Channel, Document, Layer, LayerId, Shown, Symbol, Value};

use super::layers;

/// Marks those of the layers that show text as live, or takes the mark off them all.
pub fn set(document: &mut Document, chosen: &[LayerId], is_live: bool) {
    for &id in chosen {
        let has_text = document.root().layer(id).is_some_and(|layer| shows_text(document, document.root(), layer));
        layers::change(document, id, |layer| layer.live = is_live && has_text);
    }
}

/// Whether a layer shows a text in its setup pose, at any key or in any skin.
pub fn shows_text(document: &Document, symbol: &Symbol, layer: &Layer) -> bool {
    let keys =
        symbol.actions.iter().filter_map(|action| action.track(layer.id, Channel::Image)).flat_map(|it| it.keys());
    let keyed = keys.filter_map(|key| if let Value::Image(image) = key.value { image } else { None });
    let swaps = document.skins.iter().flat_map(|skin| &skin.swaps).filter(|((swapped, _), _)| *swapped == layer.id);
    let texture = |shown| match shown {
        Shown::Texture(id) => Some(id),
        Shown::Display(id) => layer.display(id)?.texture(),
    };
    let shown = layer.setup.image.into_iter().chain(keyed).chain(swaps.filter_map(|(_, with)| *with));
    shown.filter_map(texture).any(|id| document.textures.get(&id).and_then(|texture| texture.art()?.text()).is_some())
}
