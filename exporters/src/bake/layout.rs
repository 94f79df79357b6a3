//! What does not change with time: a movie's layers, displays, meshes and skins.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine2, DVec2};
use indexmap::IndexMap;
use moorea_engine::Blend;
use moorea_engine::unstable::{
    self as doc, Channel, DisplayKind, HitShape, Node, Rig, Shown, Texture, TextureId, Value,
};

use super::movie::{Display, Layer, Mesh, Movie, Skin, channel, rounded};
use crate::excerpt::Excerpt;

/// Ties a movie's indices to the rig's.
pub(super) struct Layout {
    /// For each node, its layer.
    pub layer_of: Vec<usize>,
    /// For each instance but the scene, the nameless layer that holds its place in its host.
    pub mount_of: Vec<Option<usize>>,
    /// For each node, its displays.
    pub displays_of: Vec<BTreeMap<Shown, usize>>,
    /// In the order of the movie's images, with the texture coordinates that meshes reach.
    pub textures: IndexMap<TextureId, Vec<DVec2>>,
    /// For each node, whether its colour passes down to a button's state.
    carriers: Vec<bool>,
}

impl Layout {
    /// Fills in everything of `movie` but its images and keys. Only what `actions` or a skin can show is kept.
    pub fn new(rig: &Rig, actions: &[&doc::Action], carriers: Vec<bool>, movie: &mut Movie) -> Self {
        let mut layout = Self {
            layer_of: vec![0; rig.nodes().len()],
            mount_of: vec![None; rig.instances().len()],
            displays_of: vec![BTreeMap::new(); rig.nodes().len()],
            textures: IndexMap::new(),
            carriers,
        };
        let layer_count = rig.nodes().len() + rig.instances().len() - 1;
        movie.setup = vec![0.0; layer_count * channel::COUNT];
        for (index, instance) in rig.instances().iter().enumerate() {
            let own_actions: Vec<_> = instance.symbol().actions.iter().map(|action| &**action).collect();
            let (is_shown, mut hidden) = (layout.add_layers(rig, index, movie), BTreeSet::new());
            for node in parents_first(rig, index).into_iter().filter(|_| is_shown) {
                let Node { layer, parent, .. } = &rig.nodes()[node];
                if layer.hidden || parent.is_some_and(|parent| hidden.contains(&parent)) {
                    hidden.insert(node);
                } else {
                    layout.add_displays(rig, node, if index == 0 { actions } else { &own_actions }, movie);
                }
            }
        }
        movie.skins = rig.document().skins.iter().map(|skin| layout.skin(rig, skin)).collect();
        layout
    }

    /// The same ties for a part of the rig.
    pub fn of(&self, excerpt: &Excerpt) -> Self {
        let nodes = excerpt.nodes.iter().copied();
        Self {
            layer_of: nodes.clone().map(|node| self.layer_of[node]).collect(),
            mount_of: excerpt.instances.iter().map(|instance| self.mount_of[*instance]).collect(),
            displays_of: nodes.clone().map(|node| self.displays_of[node].clone()).collect(),
            textures: IndexMap::new(),
            carriers: nodes.map(|node| self.carriers[node]).collect(),
        }
    }

    /// Those of its nodes and mounts, rising.
    pub fn layers(&self) -> Vec<usize> {
        let mut layers: Vec<usize> = self.layer_of.iter().chain(self.mount_of.iter().flatten()).copied().collect();
        layers.sort_unstable();
        layers
    }

    /// Whether anything reads a node's colour.
    pub fn has_colour(&self, node: usize) -> bool {
        !self.displays_of[node].is_empty() || self.carriers[node]
    }

    /// Returns whether anything can show the instance.
    fn add_layers(&mut self, rig: &Rig, index: usize, movie: &mut Movie) -> bool {
        let (mut host, mut outer_blend) = (None, Blend::Normal);
        if let Some((node, display)) = rig.instances()[index].host {
            let layer = self.layer_of[node];
            host = self.displays_of[node].get(&Shown::Display(display)).map(|display| (layer, *display));
            outer_blend = movie.layers[layer].blend;
            self.mount_of[index] = Some(movie.layers.len());
            movie.layers.push(Layer { parent: Some(layer), node, ..Layer::default() });
        }
        for node in parents_first(rig, index) {
            let Node { layer, parent, .. } = &rig.nodes()[node];
            self.layer_of[node] = movie.layers.len();
            movie.layers.push(Layer {
                name: rig.path(node),
                parent: parent.map(|parent| self.layer_of[parent]).or(self.mount_of[index]),
                host,
                blend: if layer.blend == Blend::Normal { outer_blend } else { layer.blend },
                node,
                ..Layer::default()
            });
        }
        index == 0 || host.is_some()
    }

    fn add_displays(&mut self, rig: &Rig, node: usize, actions: &[&doc::Action], movie: &mut Movie) {
        let layer = &rig.nodes()[node].layer;
        let tracks = actions.iter().filter_map(|action| action.track(layer.id, Channel::Image));
        let keyed = tracks.flat_map(|track| track.keys()).filter_map(|key| match key.value {
            Value::Image(shown) => shown,
            _ => None,
        });
        let keyed: BTreeSet<Shown> = keyed.chain(layer.setup.image).collect();
        let skins = &rig.document().skins;
        let swapped =
            skins.iter().flat_map(|skin| keyed.iter().filter_map(|shown| *skin.swaps.get(&(layer.id, *shown))?));
        for shown in keyed.iter().copied().chain(swapped).collect::<BTreeSet<_>>() {
            let display = self.display(rig, node, shown, actions, movie);
            self.displays_of[node].insert(shown, movie.displays.len());
            movie.displays.push(display);
        }
    }

    fn display(
        &mut self,
        rig: &Rig,
        node: usize,
        shown: Shown,
        actions: &[&doc::Action],
        movie: &mut Movie,
    ) -> Display {
        let layer = &rig.nodes()[node].layer;
        let (source, texture_id) = match shown {
            Shown::Texture(id) => (None, Some(id)),
            Shown::Display(id) => (layer.display(id), layer.display(id).and_then(doc::Display::texture)),
        };
        let texture = texture_id.and_then(|id| rig.document().textures.get_key_value(&id));
        let mut display = Display { layer: self.layer_of[node], ..Display::default() };
        display.image = texture.map(|(id, _)| {
            let entry = self.textures.entry(*id);
            let index = entry.index();
            entry.or_default();
            index
        });
        let Some(source) = source else { return display };
        display.matrix =
            Some(source.transform.matrix()).filter(|matrix| *matrix != DAffine2::IDENTITY).map(matrix_numbers);
        display.pivot = (source.origin != DVec2::ZERO).then(|| source.origin.to_array().map(|at| rounded(at, 3)));

        if let DisplayKind::HitArea(shape) = &source.kind {
            display.mesh = Some(intern(&mut movie.meshes, hit_mesh(shape)));
        } else if let (Some((mesh, bones)), Some((id, texture))) = (rig.nodes()[node].mesh(shown), texture) {
            self.textures.entry(*id).or_default().extend(&mesh.uvs);
            let mut baked = textured_mesh(mesh, texture);
            display.bones = bones.iter().map(|bone| self.layer_of[*bone]).collect();
            if let Some(mount) = self.mount_of[rig.nodes()[node].instance]
                && bind_spare_weight(&mut baked)
            {
                display.bones.push(mount);
            }
            display.mesh = Some(intern(&mut movie.meshes, baked));
            let deformed_by = if let DisplayKind::SharedMesh { source, .. } = source.kind { source } else { source.id };
            if actions.iter().any(|action| action.track(layer.id, Channel::Deform(deformed_by)).is_some()) {
                display.deform = Some(movie.setup.len());
                movie.setup.resize(movie.setup.len() + 2 * mesh.vertices.len(), 0.0);
            }
        }
        display
    }

    fn skin(&self, rig: &Rig, skin: &doc::Skin) -> Skin {
        let mut swaps = Vec::new();
        for (node, displays) in rig.nodes().iter().zip(&self.displays_of) {
            for (keyed, index) in displays {
                let Some(shown) = skin.swaps.get(&(node.layer.id, *keyed)) else { continue };
                swaps.push((*index, shown.and_then(|shown| displays.get(&shown)).map_or(-1, |index| *index as i64)));
            }
        }
        Skin { name: skin.name.clone(), swaps }
    }
}

/// An instance's nodes, nearest the root first: the order in which names are looked up.
fn parents_first(rig: &Rig, instance: usize) -> Vec<usize> {
    let mut nodes: Vec<usize> = rig.instances()[instance].nodes.clone().collect();
    nodes.sort_by_cached_key(|node| std::iter::successors(Some(*node), |node| rig.nodes()[*node].parent).count());
    nodes
}

fn intern(meshes: &mut Vec<Mesh>, mesh: Mesh) -> usize {
    meshes.iter().position(|known| *known == mesh).unwrap_or_else(|| {
        meshes.push(mesh);
        meshes.len() - 1
    })
}

fn numbers(points: impl IntoIterator<Item = DVec2>, decimals: i32) -> Vec<f64> {
    points.into_iter().flat_map(|point| point.to_array()).map(|number| rounded(number, decimals)).collect()
}

fn matrix_numbers(matrix: DAffine2) -> [f64; 6] {
    let [a, b, c, d, x, y] = matrix.to_cols_array();
    [rounded(a, 6), rounded(b, 6), rounded(c, 6), rounded(d, 6), rounded(x, 3), rounded(y, 3)]
}

fn textured_mesh(mesh: &doc::Mesh, texture: &Texture) -> Mesh {
    let across_image = |uv: &DVec2| (texture.offset() + uv * texture.size()) / texture.full_size();
    let pulls = |influences: &Vec<doc::Influence>| {
        influences.iter().flat_map(|pull| [pull.bone.into(), rounded(pull.weight, 6)]).collect()
    };
    let skinning = mesh.skinning.iter();
    Mesh {
        vertices: numbers(mesh.vertices.iter().copied(), 3),
        uvs: numbers(mesh.uvs.iter().map(across_image), 5),
        triangles: mesh.triangles.as_flattened().to_vec(),
        binds: skinning.clone().flat_map(|skin| &skin.bones).map(|bone| matrix_numbers(bone.bone_from_mesh)).collect(),
        weights: skinning.flat_map(|skin| &skin.weights).map(pulls).collect(),
    }
}

/// In a symbol, what a vertex's weights lack of 1 pulls it to the symbol's origin. This gives that share to one
/// more bone, and returns whether any vertex needs it.
fn bind_spare_weight(mesh: &mut Mesh) -> bool {
    let spare = |pulls: &[f64]| rounded(1.0 - pulls.iter().skip(1).step_by(2).sum::<f64>(), 5);
    let is_needed = mesh.weights.iter().any(|pulls| spare(pulls) != 0.0);
    if is_needed {
        let bone = mesh.binds.len() as f64;
        mesh.binds.push([0.0; 6]);
        mesh.weights.iter_mut().for_each(|pulls| pulls.extend([bone, spare(pulls)]));
    }
    is_needed
}

/// A fan. A point is inside the outline when it is in an odd number of the triangles.
fn hit_mesh(shape: &HitShape) -> Mesh {
    let corners = shape.outline();
    let triangles = (2..corners.len() as u32).flat_map(|corner| [0, corner - 1, corner]).collect();
    Mesh { vertices: numbers(corners, 2), triangles, ..Mesh::default() }
}
