//! Adding, copying and grouping layers.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::{
    Channel, Constraint, DisplayId, DisplayKind, Document, Key, Layer, LayerId, Shown, Subject, Track, Tracks, Value,
    unique_name,
};

use super::layers::with_descendants;
use super::pose::{self, Target};
use super::{order, reparent};

/// Adds a layer that shows nothing, in front of all others, in the middle of the stage.
pub fn add_empty(document: &mut Document, name: &str) -> LayerId {
    let mut layer = Layer::new(document.new_id(), free_name(document, name));
    layer.setup.transform.position = super::stage::middle(&document.stage);
    let id = layer.id;
    document.root_mut().layers.insert(0, Arc::new(layer));
    id
}

/// Puts layers under a new one, which stands amid their pivots and takes the parent of the frontmost.
///
/// # Errors
/// Says why a layer cannot have that parent.
pub fn group(document: &mut Document, chosen: &[LayerId], target: Target) -> Result<LayerId, String> {
    let root = document.root();
    let members = reparent::outermost(root, chosen);
    let mut layers = root.layers.iter().enumerate();
    let (place, first) = layers.find(|(_, layer)| members.contains(&layer.id)).ok_or("Select the layers to group")?;
    let parent = first.parent;
    let siblings = members.iter().filter(|&&member| root.layer(member).is_some_and(|layer| layer.parent == parent));
    let pivots: Vec<DVec2> =
        siblings.filter_map(|&layer| Some(pose::properties(document, layer, target)?.transform.position)).collect();
    let mut group = Layer { parent, ..Layer::new(document.new_id(), free_name(document, "group")) };
    group.setup.transform.position = (pivots.iter().sum::<DVec2>() / pivots.len() as f64).round();
    let id = group.id;
    document.root_mut().layers.insert(place, Arc::new(group));
    reparent::set_parent(document, &members, Some(id), target)?;
    Ok(id)
}

/// Copies layers with their children, keys, skins and constraints, and returns the copies of those chosen.
///
/// The copies are drawn just in front of the frontmost original.
pub fn duplicate(document: &mut Document, chosen: &[LayerId]) -> Vec<LayerId> {
    let family = with_descendants(document.root(), chosen);
    let originals: Vec<_> = document.root().layers.iter().filter(|layer| family.contains(&layer.id)).cloned().collect();
    let Some(place) = originals.first().and_then(|first| document.root().layer_index(first.id)) else {
        return Vec::new();
    };
    let displays = originals.iter().flat_map(|layer| &layer.displays);
    let ids = Copies {
        layers: originals.iter().map(|layer| (layer.id, document.new_id())).collect(),
        displays: displays.map(|display| (display.id, document.new_id())).collect(),
    };
    order::edit_keys(document.root_mut(), |order| {
        let copies: Vec<_> = order.iter().filter_map(|layer| ids.layers.get(layer)).copied().collect();
        let front = order.iter().position(|layer| family.contains(layer)).unwrap_or(0);
        order.splice(front..front, copies);
    });
    for (offset, original) in originals.iter().enumerate() {
        let copy = Layer { name: free_name(document, &original.name), ..ids.copy_layer(original) };
        document.root_mut().layers.insert(place + offset, Arc::new(copy));
    }
    let mut subjects: Vec<(Subject, Subject)> = copy_constraints(document, &ids);
    subjects.extend(ids.layers.iter().map(|(&original, &copy)| (original.into(), copy.into())));
    for action in &mut document.root_mut().actions {
        for (original, copy) in &subjects {
            if let Some(tracks) = action.tracks.get(original).map(|tracks| ids.copy_tracks(tracks)) {
                Arc::make_mut(action).tracks.insert(*copy, Arc::new(tracks));
            }
        }
    }
    copy_skin_swaps(document, &ids);
    chosen.iter().filter_map(|layer| ids.layers.get(layer)).copied().collect()
}

pub(super) fn free_name(document: &Document, wanted: &str) -> String {
    unique_name(wanted, |name| document.root().layers.iter().any(|layer| layer.name == name))
}

/// The id of the copy of each thing that is being copied. Whatever else a copy names stays as it is.
struct Copies {
    layers: BTreeMap<LayerId, LayerId>,
    displays: BTreeMap<DisplayId, DisplayId>,
}

impl Copies {
    fn layer(&self, id: LayerId) -> LayerId {
        self.layers.get(&id).copied().unwrap_or(id)
    }

    fn display(&self, id: DisplayId) -> DisplayId {
        self.displays.get(&id).copied().unwrap_or(id)
    }

    fn shown(&self, shown: Shown) -> Shown {
        if let Shown::Display(id) = shown { Shown::Display(self.display(id)) } else { shown }
    }

    fn copy_layer(&self, original: &Layer) -> Layer {
        let mut copy = Layer { id: self.layer(original.id), ..original.clone() };
        copy.parent = copy.parent.map(|id| self.layer(id));
        copy.mask = copy.mask.map(|id| self.layer(id));
        copy.setup.image = copy.setup.image.map(|shown| self.shown(shown));
        for display in &mut copy.displays {
            display.id = self.display(display.id);
            match &mut display.kind {
                DisplayKind::SharedMesh { source, .. } => *source = self.display(*source),
                DisplayKind::Mesh { mesh, .. } => {
                    for bone in Arc::make_mut(mesh).skinning.iter_mut().flat_map(|skinning| &mut skinning.bones) {
                        bone.layer = self.layer(bone.layer);
                    }
                }
                _ => {}
            }
        }
        copy
    }

    fn copy_tracks(&self, tracks: &Tracks) -> Tracks {
        let copy_key = |key: &Key| match key.value {
            Value::Image(Some(shown)) => Key { value: Value::Image(Some(self.shown(shown))), ..key.clone() },
            _ => key.clone(),
        };
        let copy_track = |(&channel, track): (&Channel, &Track)| match channel {
            Channel::Image => (channel, track.keys().iter().map(copy_key).collect()),
            Channel::Deform(display) => (Channel::Deform(self.display(display)), track.clone()),
            _ => (channel, track.clone()),
        };
        tracks.iter().map(copy_track).collect()
    }
}

/// Copies the constraints that turn a copied bone, and pairs each with its copy.
fn copy_constraints(document: &mut Document, ids: &Copies) -> Vec<(Subject, Subject)> {
    let mut pairs = Vec::new();
    for original in document.root().constraints.clone() {
        // Half a chain would fight the original over the bone that they share.
        if !original.turned_layers(document.root()).iter().all(|bone| ids.layers.contains_key(bone)) {
            continue;
        }
        let name = unique_name(&original.name, |name| document.root().constraints.iter().any(|each| each.name == name));
        let id = document.new_id();
        pairs.push((original.id.into(), Subject::Constraint(id)));
        let mut copy = Constraint { id, name, ..original };
        copy.remap_layers(|layer| ids.layer(layer));
        document.root_mut().constraints.push(copy);
    }
    pairs
}

fn copy_skin_swaps(document: &mut Document, ids: &Copies) {
    for skin in &mut document.skins {
        let copied = skin.swaps.iter().filter_map(|((layer, shown), with)| {
            Some(((*ids.layers.get(layer)?, ids.shown(*shown)), with.map(|with| ids.shown(with))))
        });
        let copied: Vec<_> = copied.collect();
        Arc::make_mut(skin).swaps.extend(copied);
    }
}
