//! Which masks cut each node.

use super::{Instance, Node};
use crate::limits;

/// Fills in [`Node::masks`], [`Node::is_mask`] and [`Node::is_painted`], and lists the masks.
pub(super) fn resolve(instances: &[Instance], nodes: &mut [Node]) -> Result<Vec<usize>, String> {
    let own: Vec<Option<usize>> = nodes.iter().map(|node| instances[node.instance].node_of(node.layer.mask?)).collect();
    own.iter().flatten().for_each(|mask| nodes[*mask].is_mask = true);
    let is_on: Vec<bool> = (0..nodes.len()).map(|node| nodes[node].is_mask && !is_hidden(nodes, node)).collect();

    // A host comes before the nodes that it places, so its list is ready.
    for node in 0..nodes.len() {
        let name = &nodes[node].layer.name;
        let chain: Vec<usize> = std::iter::successors(own[node], |mask| own[*mask]).take(limits::MASKS + 1).collect();
        if let Some(again) = (0..chain.len()).find(|at| chain[..*at].contains(&chain[*at])) {
            return Err(format!("layer \"{}\" would mask itself", nodes[chain[again]].layer.name));
        }
        let host = instances[nodes[node].instance].host;
        let mut masks = host.map_or_else(Vec::new, |(host, _)| nodes[host].masks.clone());
        if masks.len() + chain.len() > limits::MASKS {
            return Err(format!("layer \"{name}\" is under more than the limit of {} masks", limits::MASKS));
        }
        masks.extend(chain.into_iter().take_while(|mask| is_on[*mask]));
        nodes[node].masks = masks;
        nodes[node].is_painted = nodes[node].is_drawn() && host.is_none_or(|(host, _)| nodes[host].is_painted);
    }
    Ok((0..nodes.len()).filter(|node| is_on[*node]).collect())
}

fn is_hidden(nodes: &[Node], node: usize) -> bool {
    std::iter::successors(Some(node), |node| nodes[*node].parent).any(|node| nodes[node].layer.hidden)
}
