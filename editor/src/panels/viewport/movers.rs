//! The part of a scene on which one layer's place depends.

use std::collections::HashSet;
use std::sync::Arc;

use moorea_engine::unstable::{Action, Document, Layer, LayerId, Symbol};

/// A document in which `layer` moves through `action` just as it does in `scene`, with nothing else to pose.
pub fn alone(scene: &Symbol, action: &Action, layer: LayerId) -> Document {
    let movers = movers(scene, layer);
    let bare = |layer: &Arc<Layer>| {
        let Layer { parent, length, setup, inherit, .. } = **layer;
        Arc::new(Layer { parent, length, setup, inherit, ..Layer::new(layer.id, "") })
    };
    let mut document = Document::default();
    let root = document.root_mut();
    root.fps = scene.fps;
    root.layers = scene.layers.iter().filter(|layer| movers.contains(&layer.id)).map(bare).collect();
    let applying = scene.constraints.iter().filter(|it| it.layers().iter().all(|layer| movers.contains(layer)));
    root.constraints = applying.cloned().collect();

    let subjects = movers.iter().map(|&layer| layer.into()).chain(root.constraints.iter().map(|it| it.id.into()));
    let tracks = subjects.filter_map(|subject| Some((subject, Arc::clone(action.tracks.get(&subject)?)))).collect();
    let Action { id, length, plays, speed, .. } = *action;
    root.actions.push(Arc::new(Action { plays, speed, tracks, ..Action::new(id, "", length) }));
    document
}

/// A layer, its parent, all that the constraints which turn it name, and the same for each of those.
fn movers(scene: &Symbol, layer: LayerId) -> HashSet<LayerId> {
    let constraints: Vec<_> = scene.constraints.iter().map(|it| (it.turned_layers(scene), it.layers())).collect();
    let (mut found, mut pending) = (HashSet::new(), vec![layer]);
    while let Some(layer) = pending.pop() {
        if found.insert(layer) {
            pending.extend(scene.layer(layer).and_then(|layer| layer.parent));
            let turning = constraints.iter().filter(|(turned, _)| turned.contains(&layer));
            pending.extend(turning.flat_map(|(_, named)| named));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use moorea_engine::Project;
    use moorea_engine::unstable::{Pose, Rig};

    #[test]
    fn every_layer_of_a_rig_with_springs_and_ik_moves_alone_as_it_does_among_the_others() {
        let fox = moorea_samples::FOX;
        let project = Project::from_files(fox.file, fox.files).unwrap();
        let (whole, scene) = (project.rig(), project.document().root());
        let world = |rig: &Rig, action, layer| {
            let mut pose = Pose::new(rig);
            pose.set(rig, Some(action), 7.0);
            pose.nodes()[rig.node_of(layer).unwrap()].world
        };
        for (action, layer) in scene.actions.iter().flat_map(|it| scene.layers.iter().map(move |layer| (it, layer))) {
            let part = Rig::new(&super::alone(scene, action, layer.id)).unwrap();
            let (found, expected) = (world(&part, action.id, layer.id), world(whole, action.id, layer.id));
            assert!(found.abs_diff_eq(expected, 1e-9), "{} in {}", layer.name, action.name);
            assert!(part.nodes().len() < whole.nodes().len() / 2);
        }
    }
}
