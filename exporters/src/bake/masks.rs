//! Which layers of a movie cut which. A mask is otherwise a layer like any other, with its keys and pictures.

use std::collections::BTreeSet;

use moorea_engine::unstable::{Node, Rig};

use super::layout::Layout;
use super::movie::Movie;

/// Marks the layers that can show a picture, and asks for the runtime's module if any of them needs it.
pub(super) fn add_masks(rig: &Rig, layout: &Layout, movie: &mut Movie) {
    let pictured = movie.displays.iter().filter(|display| display.image.is_some());
    for index in pictured.map(|display| display.layer).collect::<BTreeSet<_>>() {
        let layer = &mut movie.layers[index];
        let node = &rig.nodes()[layer.node];
        layer.masks = node.masks.iter().map(|mask| layout.layer_of[*mask]).collect();
        layer.unpainted = std::iter::successors(Some(node), |node| host_of(rig, node)).any(|node| !node.is_drawn());
        if layer.unpainted || !layer.masks.is_empty() {
            movie.modules.insert("masks");
        }
    }
}

fn host_of<'a>(rig: &'a Rig, node: &Node) -> Option<&'a Node> {
    rig.instances()[node.instance].host.map(|(host, _)| &rig.nodes()[host])
}
