//! The layers as a tree, in the order that lists show them.

use std::collections::HashMap;

use moorea_engine::unstable::{Layer, LayerId, Symbol};

/// One line of the tree.
pub struct OutlineRow<'a> {
    pub layer: &'a Layer,
    pub depth: usize,
    pub has_children: bool,
}

/// Each layer followed by its children, front to back. The children of a layer that `is_folded` are left out.
pub fn outline(symbol: &Symbol, is_folded: impl Fn(LayerId) -> bool) -> Vec<OutlineRow<'_>> {
    let mut children: HashMap<Option<LayerId>, Vec<&Layer>> = HashMap::new();
    // Reversed, because the stack below gives them back last first.
    for layer in symbol.layers.iter().rev() {
        children.entry(layer.parent).or_default().push(layer);
    }
    let mut pending: Vec<_> = children.remove(&None).into_iter().flatten().map(|layer| (layer, 0)).collect();
    let mut rows = Vec::with_capacity(symbol.layers.len());
    while let Some((layer, depth)) = pending.pop() {
        let below = children.remove(&Some(layer.id));
        rows.push(OutlineRow { layer, depth, has_children: below.is_some() });
        if !is_folded(layer.id) {
            pending.extend(below.into_iter().flatten().map(|child| (child, depth + 1)));
        }
    }
    rows
}
