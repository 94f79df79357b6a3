//! A document with every placed symbol laid out in one flat list of nodes.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::masks;
use super::sequence::Sequel;
use super::size::{self, Placed};
use super::skeleton::Skeleton;
use crate::doc::{
    Constraint, Display, DisplayId, DisplayKind, Document, Layer, LayerId, Mesh, Shown, Symbol, SymbolId, Texture,
    TextureId,
};
use crate::limits;

/// A document made ready to play. It is read-only, and many poses can share it.
///
/// Posing, the renderers and the exporters index without checking, because [`Rig::new`] has made sure of this:
///
/// - Every index in a rig was made there from an id that was found. An id that names nothing, be it a parent, a
///   texture, a symbol or a keyed layer, is left out.
/// - Parents and symbols form no cycle and are within their limits of depth, so walks end and recursion is shallow.
/// - A mesh has one texture coordinate and one list of weights for each vertex. Its triangles name its own vertices,
///   its weights its own bones, and its bones layers of the same symbol.
/// - With every symbol placed, the document is within `limits`, so no product of counts overflows.
///
/// Keys are not trusted: what they hold is looked up, never used as an index.
#[derive(Debug)]
pub struct Rig {
    document: Document,
    instances: Vec<Instance>,
    nodes: Vec<Node>,
    /// The nodes that cut others, in ascending order.
    pub(super) masks: Vec<usize>,
    /// In order of id.
    pub(super) textures: Vec<RigTexture>,
    placed: Placed,
}

#[derive(Debug)]
pub(super) struct RigTexture {
    pub id: TextureId,
    pub texture: Arc<Texture>,
    /// [`Texture::offset`].
    pub offset: DVec2,
}

/// A [`Shown`] that has been looked up.
#[derive(Clone, Copy, Debug)]
pub(super) enum Showing {
    Nothing,
    /// An index into the rig's textures.
    Texture(usize),
    /// An index into the node's parts.
    Part(usize),
}

/// The scene, or one placing of a symbol. A host comes before the instances that it places.
#[derive(Debug)]
pub struct Instance {
    /// The node that places it, and the display by which it does. `None` for the scene, which is the first.
    pub host: Option<(usize, DisplayId)>,
    /// Its layers, in the order of [`Symbol::layers`].
    pub nodes: Range<usize>,
    pub(super) skeleton: Arc<Skeleton>,
}

/// One layer of one instance. The scene's layers come first, at their own indices.
#[derive(Debug)]
pub struct Node {
    /// The layer.
    pub layer: Arc<Layer>,
    /// An index into [`Rig::instances`].
    pub instance: usize,
    /// A node of the same instance. It may come later in the list.
    pub parent: Option<usize>,
    /// The nodes whose alphas cut what it shows: those over its host, then its own mask, that mask's, and so on.
    /// A hidden mask is switched off, and is not listed.
    pub masks: Vec<usize>,
    /// Whether a layer names it as its mask.
    pub is_mask: bool,
    /// Whether it and every layer that places it is drawn.
    pub(super) is_painted: bool,
    /// One for each of the layer's displays.
    parts: Vec<Part>,
}

/// What posing needs to know about one display.
#[derive(Debug)]
pub(super) struct Part {
    pub layer_from_display: DAffine2,
    /// An index into the rig's textures.
    pub texture: Option<usize>,
    pub mesh: Option<MeshPart>,
    pub instance: Option<usize>,
}

#[derive(Debug)]
pub(super) struct MeshPart {
    pub mesh: Arc<Mesh>,
    /// The display whose deform keys move it.
    pub deformed_by: Option<DisplayId>,
    /// The node of each of its bones.
    pub bones: Vec<usize>,
}

impl Instance {
    /// What it places.
    pub fn symbol(&self) -> &Symbol {
        &self.skeleton.symbol
    }

    /// What follows the action at an index of its symbol's list.
    pub(crate) fn sequel(&self, action: usize) -> Sequel {
        self.skeleton.sequels[action]
    }

    /// Does now the work that each action would do on its first use.
    pub(crate) fn bind_actions(&self) {
        for action in 0..self.symbol().actions.len() {
            if let Some(sway) = &self.skeleton.action(action).1.sway {
                sway.prepare(&self.skeleton, action);
            }
        }
    }

    /// The node of one of its layers.
    pub fn node_of(&self, layer: LayerId) -> Option<usize> {
        self.skeleton.index_of.get(&layer).map(|index| self.nodes.start + index)
    }
}

impl Node {
    /// Whether what it shows is painted, which a mask is only on request.
    pub fn is_drawn(&self) -> bool {
        !self.is_mask || self.layer.visible_mask
    }

    /// The mesh behind something that it shows, with the node of each of the mesh's bones.
    pub fn mesh(&self, shown: Shown) -> Option<(&Arc<Mesh>, &[usize])> {
        self.part(Some(shown))?.1.mesh.as_ref().map(|part| (&part.mesh, &part.bones[..]))
    }

    /// The instance behind something that it shows.
    pub fn placed_instance(&self, shown: Shown) -> Option<usize> {
        self.part(Some(shown))?.1.instance
    }

    #[inline]
    pub(super) fn part(&self, shown: Option<Shown>) -> Option<(&Display, &Part)> {
        let Shown::Display(id) = shown? else { return None };
        self.layer.displays.iter().zip(&self.parts).find(|(display, _)| display.id == id)
    }

    #[inline]
    pub(super) fn showing_part(&self, showing: Showing) -> Option<&Part> {
        if let Showing::Part(index) = showing { self.parts.get(index) } else { None }
    }

    pub(crate) fn most_vertices(&self) -> usize {
        self.parts.iter().filter_map(|part| Some(part.mesh.as_ref()?.mesh.vertices.len())).max().unwrap_or(0)
    }
}

impl Rig {
    /// Prepares a document, or says why it cannot be played: a cycle of parents, symbols or masks, a mesh whose parts
    /// do not fit, or a limit that is passed.
    pub fn new(document: &Document) -> Result<Self, String> {
        size::check_document(document)?;
        let skeleton = |(id, symbol)| Ok((id, Arc::new(Skeleton::new(symbol)?)));
        let skeletons = document.symbols().map(skeleton).collect::<Result<_, String>>()?;
        let texture = |(id, texture): (&TextureId, &Arc<Texture>)| RigTexture {
            id: *id,
            texture: texture.clone(),
            offset: texture.offset(),
        };
        let mut rig = Self {
            document: document.clone(),
            instances: Vec::new(),
            nodes: Vec::new(),
            masks: Vec::new(),
            textures: document.textures.iter().map(texture).collect(),
            placed: Placed::default(),
        };
        rig.place(&skeletons, &mut vec![SymbolId::ROOT], None)?;
        rig.masks = masks::resolve(&rig.instances, &mut rig.nodes)?;
        Ok(rig)
    }

    /// What it was made from.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The scene, then every placing of a symbol, shown or not.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// Every layer of every instance.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The node of one of the scene's layers.
    pub fn node_of(&self, layer: LayerId) -> Option<usize> {
        self.instances.first()?.node_of(layer)
    }

    /// A node, the node that places its symbol, and so on out to a layer of the scene.
    pub fn outward(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| Some(self.instances[self.nodes[*node].instance].host?.0))
    }

    /// A node's name after those of the layers that place it: `arm/sword/blade`.
    pub fn path(&self, node: usize) -> String {
        let mut names: Vec<&str> = self.outward(node).map(|node| self.nodes[node].layer.name.as_str()).collect();
        names.reverse();
        names.join("/")
    }

    /// The constraints that posing leaves out, because a target is missing or is moved by its own chain.
    pub fn unsolvable_constraints(&self) -> impl Iterator<Item = &Constraint> {
        self.instances.iter().flat_map(|instance| {
            instance.skeleton.unsolvable.iter().map(|index| &instance.symbol().constraints[*index])
        })
    }

    pub(super) fn showing(&self, node: &Node, shown: Option<Shown>) -> Showing {
        let found = shown.and_then(|shown| match shown {
            Shown::Texture(id) => self.texture_index(id).map(Showing::Texture),
            Shown::Display(id) => node.layer.displays.iter().position(|display| display.id == id).map(Showing::Part),
        });
        found.unwrap_or(Showing::Nothing)
    }

    fn texture_index(&self, id: TextureId) -> Option<usize> {
        self.textures.binary_search_by_key(&id, |texture| texture.id).ok()
    }

    /// Adds an instance of the last symbol of `nesting`, and all that it places.
    fn place(
        &mut self,
        skeletons: &HashMap<SymbolId, Arc<Skeleton>>,
        nesting: &mut Vec<SymbolId>,
        host: Option<(usize, DisplayId)>,
    ) -> Result<Option<usize>, String> {
        let Some((id, outer)) = nesting.split_last() else { return Ok(None) };
        let Some(skeleton) = skeletons.get(id) else { return Ok(None) };
        let layers = &skeleton.symbol.layers;
        if outer.contains(id) {
            return Err(format!("symbol \"{}\" contains itself", skeleton.symbol.name));
        }
        if outer.len() > limits::SYMBOL_DEPTH {
            return Err(format!("symbols are nested deeper than the limit of {}", limits::SYMBOL_DEPTH));
        }
        let (index, first) = (self.instances.len(), self.nodes.len());
        if index.max(first + layers.len()) > limits::LAYERS {
            return Err(format!(
                "with its symbols placed, the project has more than the limit of {} layers",
                limits::LAYERS
            ));
        }
        self.placed.add_symbol(&skeleton.symbol)?;
        self.instances.push(Instance { host, nodes: first..first + layers.len(), skeleton: skeleton.clone() });
        self.nodes.extend(layers.iter().zip(&skeleton.parents).map(|(layer, parent)| Node {
            layer: layer.clone(),
            instance: index,
            parent: parent.map(|parent| first + parent),
            masks: Vec::new(),
            is_mask: false,
            is_painted: true,
            parts: Vec::with_capacity(layer.displays.len()),
        }));
        for (node, layer) in (first..).zip(layers) {
            for display in &layer.displays {
                let mut instance = None;
                if let DisplayKind::Symbol { symbol, .. } = display.kind {
                    nesting.push(symbol);
                    instance = self.place(skeletons, nesting, Some((node, display.id)))?;
                    nesting.pop();
                }
                let mesh = mesh_part(&self.instances[index], layer, display)
                    .map_err(|fault| format!("mesh \"{}\" of layer \"{}\": {fault}", display.name, layer.name))?;
                mesh.iter().try_for_each(|part| self.placed.add_mesh(&part.mesh))?;
                let texture = display.texture().and_then(|id| self.texture_index(id));
                let layer_from_display = display.layer_from_display();
                self.nodes[node].parts.push(Part { layer_from_display, texture, mesh, instance });
            }
        }
        Ok(Some(index))
    }
}

fn mesh_part(instance: &Instance, layer: &Layer, display: &Display) -> Result<Option<MeshPart>, String> {
    let (mesh, deformed_by) = match &display.kind {
        DisplayKind::Mesh { mesh, .. } => (mesh, Some(display.id)),
        DisplayKind::SharedMesh { source, deform, .. } => match layer.display(*source).map(|source| &source.kind) {
            Some(DisplayKind::Mesh { mesh, .. }) => (mesh, deform.then_some(*source)),
            _ => return Err("what it shares is not a mesh of the same layer".to_owned()),
        },
        _ => return Ok(None),
    };
    if let Some(fault) = mesh.fault() {
        return Err(fault);
    }
    let bindings = mesh.skinning.iter().flat_map(|skinning| &skinning.bones);
    let bones: Option<_> = bindings.map(|binding| instance.node_of(binding.layer)).collect();
    let bones = bones.ok_or("it is bound to a layer that does not exist")?;
    Ok(Some(MeshPart { mesh: mesh.clone(), deformed_by, bones }))
}
