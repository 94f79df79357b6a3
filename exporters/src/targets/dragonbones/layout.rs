//! One symbol as an armature: which layers are bones, which are slots, and what they are called.
//!
//! A layer that moves is a bone, and one that shows something is a slot; a layer that does both is a slot on a bone
//! of the same name. An imported slot never moves, so it is a slot again.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use glam::DVec2;
use indexmap::IndexSet;
use moorea_engine::unstable::{
    Action, Channel, Constraint, DisplayId, DisplayKind, Document, Ik, Inherit, Layer, LayerId, Rig, Shown, Symbol,
    SymbolId, Transform, Value,
};

use super::names::Names;
use super::remarks::{Remark, Remarks};
use crate::ExportError;

pub const POSITION: [Channel; 2] = [Channel::X, Channel::Y];
pub const TURN: [Channel; 2] = [Channel::Rotation, Channel::Skew];
pub const SCALE: [Channel; 2] = [Channel::ScaleX, Channel::ScaleY];
pub const ORIGIN: [Channel; 2] = [Channel::OriginX, Channel::OriginY];
/// Scale keys multiply the setup scale, so one that is keyed must not be 0.
const LEAST_SETUP_SCALE: f64 = 1e-4;

pub struct Layout {
    pub id: SymbolId,
    /// The symbol as a scene of its own, so its layers are the first nodes. It has only the exported actions.
    pub alone: Rig,
    /// For each layer that is one.
    pub bones: Vec<Option<Bone>>,
    /// Back to front.
    pub slots: Vec<Slot>,
    pub chains: Vec<Chain>,
    /// One for each of the symbol's actions.
    pub action_names: Vec<String>,
    pub taken_action_names: Names,
}

pub struct Bone {
    pub name: String,
    pub setup: Transform,
}

pub struct Slot {
    pub layer: usize,
    pub name: String,
    pub bone: String,
    /// Whether that bone is one of its own, which its origin's keys move.
    pub has_pivot: bool,
    /// What each display index stands for.
    pub places: Vec<Place>,
}

pub struct Place {
    /// Before skins.
    pub shown: Shown,
    /// Recordings that the symbols shown here play in place of their own action.
    pub takes: Vec<Take>,
}

pub struct Take {
    pub outfit: usize,
    pub display: DisplayId,
    pub action: String,
}

/// An IK constraint.
pub struct Chain {
    /// An index into the symbol's constraints.
    pub constraint: usize,
    pub name: String,
    pub ik: Ik,
    /// The layers that it turns, parent first.
    pub turned: Vec<usize>,
    pub target: usize,
}

impl Layout {
    pub fn new(document: &Document, id: SymbolId, symbol: Symbol, remarks: &mut Remarks) -> Result<Self, ExportError> {
        let mut document = document.clone();
        document.set_symbol(SymbolId::ROOT, symbol);
        let alone = Rig::new(&document).map_err(ExportError::Unplayable)?;
        let mut taken_action_names = Names::default();
        let actions = document.root().actions.iter();
        let action_names = actions.map(|action| taken_action_names.keep(&action.name, "action", remarks)).collect();
        let (bones, slots, chains) = Default::default();
        let mut layout = Self { id, alone, bones, slots, chains, action_names, taken_action_names };
        let mut bone_names = Names::default();
        layout.chains = layout.find_chains(remarks);
        layout.bones = layout.find_bones(&mut bone_names, remarks);
        layout.slots = layout.find_slots(&mut bone_names, remarks);
        Ok(layout)
    }

    pub fn symbol(&self) -> &Symbol {
        self.alone.document().root()
    }

    pub fn layer(&self, index: usize) -> &Layer {
        &self.alone.nodes()[index].layer
    }

    /// A layer, its parent, and so on.
    pub fn lineage(&self, layer: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(layer), |layer| self.alone.nodes()[*layer].parent)
    }

    /// The bone that moves a layer: its own, or else the nearest above it.
    pub fn bone_of(&self, layer: usize) -> Option<&Bone> {
        self.lineage(layer).find_map(|layer| self.bones[layer].as_ref())
    }

    /// A name of this symbol as the report writes it.
    pub fn label(&self, name: &str) -> String {
        let path = if self.id == SymbolId::ROOT { name.to_owned() } else { format!("{}/{name}", self.symbol().name) };
        format!("{path:?}")
    }

    /// The exported name of the action that has this name.
    pub fn action_name<'a>(&'a self, name: &'a str) -> &'a str {
        let index = self.symbol().actions.iter().position(|action| action.name == name);
        index.map_or(name, |index| &self.action_names[index])
    }

    /// Every value that any action gives a channel of a layer.
    pub fn keyed(&self, layer: LayerId, channel: Channel) -> impl Iterator<Item = &Value> {
        let tracks = self.symbol().actions.iter().filter_map(move |action: &Arc<Action>| action.track(layer, channel));
        tracks.flat_map(|track| track.keys()).map(|key| &key.value)
    }

    /// Whether a key takes one of these channels off its setup value.
    pub fn changes(&self, layer: &Layer, channels: &[Channel]) -> bool {
        let changes = |channel: &Channel| {
            let setup = layer.setup.get(*channel);
            self.keyed(layer.id, *channel).any(|value| Some(value) != setup.as_ref())
        };
        channels.iter().any(changes)
    }

    fn find_chains(&self, remarks: &mut Remarks) -> Vec<Chain> {
        let unsolvable: HashSet<_> = self.alone.unsolvable_constraints().map(|constraint| constraint.id).collect();
        let mut names = Names::default();
        let chain = |(index, constraint): (usize, &Constraint)| {
            let ik = constraint.ik()?;
            // The runtime would look for an order to solve it in for ever.
            if unsolvable.contains(&constraint.id) {
                remarks.add(Remark::Unsolvable, self.label(&constraint.name));
                return None;
            }
            let turned = constraint.turned_layers(self.symbol()).into_iter().map(|id| self.alone.node_of(id));
            let (turned, target) = (turned.collect::<Option<_>>()?, self.alone.node_of(ik.target)?);
            Some(Chain { constraint: index, name: names.keep(&constraint.name, "IK", remarks), ik, turned, target })
        };
        self.symbol().constraints.iter().enumerate().filter_map(chain).collect()
    }

    fn find_bones(&self, names: &mut Names, remarks: &mut Remarks) -> Vec<Option<Bone>> {
        let (layers, needed) = (&self.symbol().layers, self.layers_relied_on());
        let mut bones: Vec<Option<Bone>> = layers.iter().map(|_| None).collect();
        // Where names repeat, a true bone keeps its own.
        let mut by_claim: Vec<usize> = (0..layers.len()).collect();
        by_claim.sort_by_key(|index| layers[*index].length.is_none());
        for (index, layer) in by_claim.into_iter().map(|index| (index, &layers[index])) {
            let moves = layer.setup.transform != Transform::IDENTITY
                || layer.inherit != Inherit::default()
                || self.changes(layer, [POSITION, TURN, SCALE].as_flattened());
            let is_top = self.alone.nodes()[index].parent.is_none();
            if moves || is_top || layer.length.is_some() || needed.contains(&layer.id) {
                let mut setup = layer.setup.transform;
                if self.changes(layer, &SCALE) {
                    setup.scale = setup.scale.map(|scale| scale.abs().max(LEAST_SETUP_SCALE).copysign(scale));
                }
                setup.scale = setup.scale.map(|scale| super::json::rounded(scale, 6));
                bones[index] = Some(Bone { name: names.keep(&layer.name, "bone", remarks), setup });
            }
        }
        bones
    }

    /// Parents, and the layers that constraints and weights name.
    fn layers_relied_on(&self) -> HashSet<LayerId> {
        let symbol = self.symbol();
        let mut layers: HashSet<_> = symbol.constraints.iter().flat_map(|it| it.layers()).collect();
        layers.extend(symbol.constraints.iter().flat_map(|it| it.turned_layers(symbol)));
        for (index, layer) in symbol.layers.iter().enumerate() {
            let parent = self.alone.nodes()[index].parent.map(|parent| self.layer(parent));
            // The parent that importing gives a slot for its alpha keys goes back into the slot.
            let is_fader = |parent: &&Layer| parent.name.strip_suffix(" alpha") == Some(&layer.name);
            layers.extend(parent.filter(|it| !is_fader(it) || layer.inherit != Inherit::default()).map(|it| it.id));
            for display in &layer.displays {
                if let DisplayKind::Mesh { mesh, .. } = &display.kind {
                    layers.extend(mesh.skinning.iter().flat_map(|it| &it.bones).map(|binding| binding.layer));
                }
            }
        }
        layers
    }

    fn find_slots(&self, bone_names: &mut Names, remarks: &mut Remarks) -> Vec<Slot> {
        let (mut names, mut slots) = (Names::default(), Vec::new());
        let parents: HashSet<_> = self.symbol().layers.iter().filter_map(|layer| layer.parent).collect();
        for (index, layer) in self.symbol().layers.iter().enumerate().rev() {
            let places = self.places(layer);
            // A slot with nothing in it is where a game puts things of its own.
            let is_vacant = self.bones[index].is_none() && !parents.contains(&layer.id);
            let is_hidden = self.lineage(index).any(|layer| self.layer(layer).hidden);
            let is_hidden = is_hidden || !self.alone.nodes()[index].is_drawn();
            let Some(bone) = self.bone_of(index).filter(|_| !is_hidden && (is_vacant || !places.is_empty())) else {
                continue;
            };
            let (name, has_pivot) = (names.keep(&layer.name, "slot", remarks), self.changes(layer, &ORIGIN));
            let bone = if has_pivot { bone_names.invent(&format!("{name} pivot")) } else { bone.name.clone() };
            let is_masked = !self.alone.nodes()[index].masks.is_empty();
            for (_, remark) in [(has_pivot, Remark::Pivot), (is_masked, Remark::Mask)].iter().filter(|it| it.0) {
                remarks.add(*remark, self.label(&layer.name));
            }
            slots.push(Slot { layer: index, name, bone, has_pivot, places });
        }
        slots
    }

    /// Its displays in order, but for those that only a skin shows, and then the bare textures that it shows.
    fn places(&self, layer: &Layer) -> Vec<Place> {
        let keyed = self.keyed(layer.id, Channel::Image).filter_map(|value| match value {
            Value::Image(image) => *image,
            _ => None,
        });
        let keyed: IndexSet<Shown> = layer.setup.image.into_iter().chain(keyed).collect();
        let skins = &self.alone.document().skins;
        let swaps = skins.iter().flat_map(|skin| &skin.swaps).filter(|((id, _), _)| *id == layer.id);
        let (replaced, worn): (BTreeSet<Shown>, BTreeSet<Option<Shown>>) =
            swaps.map(|(from, to)| (from.1, *to)).unzip();
        let is_place =
            |shown: &Shown| keyed.contains(shown) || replaced.contains(shown) || !worn.contains(&Some(*shown));
        let displays = layer.displays.iter().map(|display| Shown::Display(display.id)).filter(is_place);
        let all: IndexSet<Shown> = displays.chain(keyed.iter().copied()).collect();
        all.into_iter().map(|shown| Place { shown, takes: Vec::new() }).collect()
    }
}

impl Chain {
    /// Its weight, and whether its bend is positive, where no key says otherwise.
    pub fn setup(&self) -> (f64, bool) {
        (self.ik.weight, self.ik.bend_positive)
    }
}

impl Slot {
    /// The display index for something that the layer is keyed to show; -1 for nothing.
    pub fn index_of(&self, shown: Option<Shown>) -> i32 {
        self.places.iter().position(|place| Some(place.shown) == shown).map_or(-1, |index| index as i32)
    }

    /// The part of the layer's origin that its displays must take, since no bone does.
    pub fn fixed_origin(&self, layer: &Layer) -> DVec2 {
        if self.has_pivot { DVec2::ZERO } else { layer.setup.origin }
    }
}
