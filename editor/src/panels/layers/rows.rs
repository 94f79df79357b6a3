//! Which layers are listed, and in what order.

use std::collections::{HashMap, HashSet};

use moorea_engine::unstable::{Channel, Layer, LayerId, Symbol};

use crate::edit::order;
use crate::edit::pose::Target;
use crate::state::{OutlineRow, outline};
use crate::widgets::matches_search;

/// A search looks inside folded layers too, and lists what it finds under its parents.
pub fn tree<'a>(symbol: &'a Symbol, folded: &HashSet<LayerId>, search: &str) -> Vec<OutlineRow<'a>> {
    if search.is_empty() {
        return outline(symbol, |layer| folded.contains(&layer));
    }
    let mut rows = outline(symbol, |_| false);
    let mut parents = HashSet::new();
    rows.reverse();
    rows.retain(|row| {
        let is_listed = parents.contains(&row.layer.id) || matches_search(&row.layer.name, search);
        parents.extend(row.layer.parent.filter(|_| is_listed));
        is_listed
    });
    rows.reverse();
    rows
}

/// The layers that can draw something, front to back.
pub fn draw_order<'a>(symbol: &'a Symbol, target: Target, search: &str) -> Vec<OutlineRow<'a>> {
    let has_image_keys =
        |layer: &Layer| symbol.actions.iter().any(|action| action.track(layer.id, Channel::Image).is_some());
    let draws = |layer: &Layer| layer.setup.image.is_some() || !layer.displays.is_empty() || has_image_keys(layer);
    let layers: HashMap<LayerId, &Layer> = symbol.layers.iter().map(|layer| (layer.id, &**layer)).collect();
    let in_order = order::at(symbol, target).into_iter().filter_map(|id| layers.get(&id).copied());
    let listed = in_order.filter(|layer| draws(layer) && matches_search(&layer.name, search));
    listed.map(|layer| OutlineRow { layer, depth: 0, has_children: false }).collect()
}
