//! Copies of layers, constraints, keys and symbols that name each other, and not their originals.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use moorea_engine::unstable::{
    Action, Channel, Constraint, DisplayKind, Document, Event, Key, Layer, LayerId, Shown, Skin, Subject, Symbol,
    SymbolId, TextureId, Track, Tracks, Value,
};

/// The id of the copy of each thing. Whatever is not listed is shared with the original.
#[derive(Default)]
pub(super) struct NewIds {
    /// Layers, displays, constraints and actions.
    parts: HashMap<u32, u32>,
    pub textures: BTreeMap<TextureId, TextureId>,
    pub symbols: BTreeMap<SymbolId, SymbolId>,
}

impl NewIds {
    /// Gives one part a new id.
    pub fn number(&mut self, document: &mut Document, id: u32) {
        self.parts.insert(id, document.new_id());
    }

    pub fn number_layers(&mut self, document: &mut Document, layers: &[Arc<Layer>]) {
        parts_of_layers(layers).for_each(|id| self.number(document, id));
    }

    pub fn number_symbol(&mut self, document: &mut Document, symbol: &Symbol) {
        parts_of(symbol).for_each(|id| self.number(document, id));
    }

    /// Lets a part that is already there stand for the copy of one.
    pub fn pair(&mut self, original: u32, stand_in: u32) {
        self.parts.insert(original, stand_in);
    }

    /// The same images and symbols, with the parts of `original` paired in order with those of `stand_in`.
    pub fn pairing(&self, original: &Symbol, stand_in: &Symbol) -> Self {
        let parts = parts_of(original).zip(parts_of(stand_in)).collect();
        Self { parts, textures: self.textures.clone(), symbols: self.symbols.clone() }
    }

    /// `None` for a part that is not being copied.
    pub fn copy_of<Id: From<u32>>(&self, id: u32) -> Option<Id> {
        self.parts.get(&id).copied().map(Id::from)
    }

    fn part<Id: From<u32>>(&self, id: u32) -> Id {
        self.copy_of(id).unwrap_or(Id::from(id))
    }

    pub fn layer_id(&self, id: LayerId) -> LayerId {
        self.part(id.0)
    }

    pub fn texture(&self, id: TextureId) -> TextureId {
        self.textures.get(&id).copied().unwrap_or(id)
    }

    pub fn placed(&self, id: SymbolId) -> SymbolId {
        self.symbols.get(&id).copied().unwrap_or(id)
    }

    fn shown(&self, shown: Shown) -> Shown {
        match shown {
            Shown::Texture(id) => Shown::Texture(self.texture(id)),
            Shown::Display(id) => Shown::Display(self.part(id.0)),
        }
    }

    pub fn symbol(&self, original: &Symbol) -> Symbol {
        Symbol {
            layers: original.layers.iter().map(|layer| Arc::new(self.layer(layer))).collect(),
            actions: original.actions.iter().map(|action| Arc::new(self.action(action))).collect(),
            constraints: original.constraints.iter().map(|constraint| self.constraint(constraint)).collect(),
            ..original.clone()
        }
    }

    pub fn layer(&self, original: &Layer) -> Layer {
        let mut copy = Layer { id: self.layer_id(original.id), ..original.clone() };
        copy.parent = copy.parent.map(|id| self.layer_id(id));
        copy.mask = copy.mask.map(|id| self.layer_id(id));
        copy.setup.image = copy.setup.image.map(|shown| self.shown(shown));
        for display in &mut copy.displays {
            display.id = self.part(display.id.0);
            match &mut display.kind {
                DisplayKind::Image { texture } => *texture = self.texture(*texture),
                DisplayKind::Mesh { texture, mesh } => {
                    *texture = self.texture(*texture);
                    for bone in Arc::make_mut(mesh).skinning.iter_mut().flat_map(|skinning| &mut skinning.bones) {
                        bone.layer = self.layer_id(bone.layer);
                    }
                }
                DisplayKind::SharedMesh { texture, source, .. } => {
                    (*texture, *source) = (self.texture(*texture), self.part(source.0));
                }
                DisplayKind::Symbol { symbol, .. } => *symbol = self.placed(*symbol),
                DisplayKind::HitArea(_) | DisplayKind::Empty => {}
            }
        }
        copy
    }

    pub fn constraint(&self, original: &Constraint) -> Constraint {
        let mut copy = Constraint { id: self.part(original.id.0), ..original.clone() };
        copy.remap_layers(|layer| self.layer_id(layer));
        copy
    }

    fn action(&self, original: &Action) -> Action {
        let copied = |(&subject, tracks): (_, &Arc<Tracks>)| (self.subject(subject), Arc::new(self.tracks(tracks)));
        Action {
            id: self.part(original.id.0),
            tracks: original.tracks.iter().map(copied).collect(),
            ..original.clone()
        }
    }

    pub fn subject(&self, original: Subject) -> Subject {
        match original {
            Subject::Action => Subject::Action,
            Subject::Layer(id) => Subject::Layer(self.layer_id(id)),
            Subject::Constraint(id) => Subject::Constraint(self.part(id.0)),
        }
    }

    pub fn tracks(&self, original: &Tracks) -> Tracks {
        let copied = |(&channel, track): (&Channel, &Track)| match channel {
            Channel::Deform(display) => (Channel::Deform(self.part(display.0)), track.clone()),
            Channel::Image | Channel::Order | Channel::Events => {
                (channel, track.keys().iter().map(|key| self.key(key)).collect())
            }
            _ => (channel, track.clone()),
        };
        original.iter().map(copied).collect()
    }

    fn key(&self, original: &Key) -> Key {
        let event = |event: &Event| Event { layer: event.layer.map(|id| self.layer_id(id)), ..event.clone() };
        let value = match &original.value {
            Value::Image(image) => Value::Image(image.map(|shown| self.shown(shown))),
            Value::Order(layers) => Value::Order(layers.iter().map(|id| self.layer_id(*id)).collect()),
            Value::Events(events) => Value::Events(events.iter().map(event).collect()),
            other => other.clone(),
        };
        Key::new(original.at, value, original.ease.clone())
    }

    /// Gives the copied layers the swaps that their originals have in `skins`.
    pub fn copy_swaps(&self, skins: &[Arc<Skin>], document: &mut Document) {
        for skin in skins {
            let copied = skin.swaps.iter().filter(|((layer, _), _)| self.parts.contains_key(&layer.0));
            let swaps = copied.map(|((layer, shown), with)| {
                ((self.layer_id(*layer), self.shown(*shown)), with.map(|with| self.shown(with)))
            });
            match document.skins.iter_mut().find(|known| known.name == skin.name) {
                Some(known) => Arc::make_mut(known).swaps.extend(swaps),
                None => document.skins.push(Arc::new(Skin { swaps: swaps.collect(), ..Skin::clone(skin) })),
            }
        }
    }
}

fn parts_of_layers(layers: &[Arc<Layer>]) -> impl Iterator<Item = u32> {
    let displays = layers.iter().flat_map(|layer| &layer.displays).map(|display| display.id.0);
    layers.iter().map(|layer| layer.id.0).chain(displays)
}

fn parts_of(symbol: &Symbol) -> impl Iterator<Item = u32> {
    let constraints = symbol.constraints.iter().map(|constraint| constraint.id.0);
    parts_of_layers(&symbol.layers).chain(constraints).chain(symbol.actions.iter().map(|action| action.id.0))
}
