//! Copying symbols under new ids, within a project or from another.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use moorea_engine::unstable::{
    Action, Channel, Constraint, DisplayKind, Document, Event, Key, Layer, LayerId, Shown, Skin, Subject, Symbol,
    SymbolId, Texture, TextureId, Track, Value,
};

/// Adds a copy of a symbol, which shares the original's images and inner symbols.
pub fn duplicate(document: &mut Document, id: SymbolId) -> Option<SymbolId> {
    let original = Arc::clone(document.symbol(id)?);
    let mut ids = NewIds::default();
    ids.number(document, &original);
    ids.copy_swaps(&document.skins.clone(), document);
    Some(super::add(document, ids.symbol(&original)))
}

/// Adds the scene of another project as the symbol `name`, with that project's images, symbols and skins.
///
/// An image that is already here is used again, and a skin joins the one that has its name.
pub fn import(document: &mut Document, other: &Document, name: &str) -> SymbolId {
    let mut ids = NewIds::default();
    for (&id, texture) in other.textures.iter() {
        let known = document.textures.iter().find(|(_, known)| *known == texture).map(|(id, _)| *id);
        ids.textures.insert(id, known.unwrap_or_else(|| document.add_texture(Texture::clone(texture))));
    }
    for (id, symbol) in other.symbols() {
        ids.symbols.insert(id, document.new_id());
        ids.number(document, symbol);
    }
    for (id, symbol) in other.symbols() {
        let name = if id == SymbolId::ROOT { name } else { &symbol.name };
        super::put(document, ids.placed(id), Symbol { name: name.to_owned(), ..ids.symbol(symbol) });
    }
    ids.copy_swaps(&other.skins, document);
    ids.placed(SymbolId::ROOT)
}

/// The id of the copy of each thing. Whatever is not listed is shared with the original.
#[derive(Default)]
struct NewIds {
    /// Layers, displays, constraints and actions.
    parts: HashMap<u32, u32>,
    textures: BTreeMap<TextureId, TextureId>,
    symbols: BTreeMap<SymbolId, SymbolId>,
}

impl NewIds {
    fn number(&mut self, document: &mut Document, symbol: &Symbol) {
        let layers = symbol.layers.iter().map(|layer| layer.id.0);
        let displays = symbol.layers.iter().flat_map(|layer| &layer.displays).map(|display| display.id.0);
        let constraints = symbol.constraints.iter().map(|constraint| constraint.id.0);
        let actions = symbol.actions.iter().map(|action| action.id.0);
        self.parts.extend(layers.chain(displays).chain(constraints).chain(actions).map(|id| (id, document.new_id())));
    }

    fn part<Id: From<u32>>(&self, id: u32) -> Id {
        Id::from(self.parts.get(&id).copied().unwrap_or(id))
    }

    fn layer_id(&self, id: LayerId) -> LayerId {
        self.part(id.0)
    }

    fn texture(&self, id: TextureId) -> TextureId {
        self.textures.get(&id).copied().unwrap_or(id)
    }

    fn placed(&self, id: SymbolId) -> SymbolId {
        self.symbols.get(&id).copied().unwrap_or(id)
    }

    fn shown(&self, shown: Shown) -> Shown {
        match shown {
            Shown::Texture(id) => Shown::Texture(self.texture(id)),
            Shown::Display(id) => Shown::Display(self.part(id.0)),
        }
    }

    fn symbol(&self, original: &Symbol) -> Symbol {
        Symbol {
            layers: original.layers.iter().map(|layer| Arc::new(self.layer(layer))).collect(),
            actions: original.actions.iter().map(|action| Arc::new(self.action(action))).collect(),
            constraints: original.constraints.iter().map(|constraint| self.constraint(constraint)).collect(),
            ..original.clone()
        }
    }

    fn layer(&self, original: &Layer) -> Layer {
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

    fn constraint(&self, original: &Constraint) -> Constraint {
        let mut copy = Constraint { id: self.part(original.id.0), ..original.clone() };
        copy.remap_layers(|layer| self.layer_id(layer));
        copy
    }

    fn action(&self, original: &Action) -> Action {
        let mut copy = Action { id: self.part(original.id.0), tracks: BTreeMap::new(), ..original.clone() };
        for (subject, channel, track) in original.all_tracks() {
            let subject = match subject {
                Subject::Action => Subject::Action,
                Subject::Layer(id) => Subject::Layer(self.layer_id(id)),
                Subject::Constraint(id) => Subject::Constraint(self.part(id.0)),
            };
            let channel = if let Channel::Deform(id) = channel { Channel::Deform(self.part(id.0)) } else { channel };
            let keys: Track = track.keys().iter().map(|key| self.key(key)).collect();
            copy.edit_track(subject, channel, |track| *track = keys);
        }
        copy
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
    fn copy_swaps(&self, skins: &[Arc<Skin>], document: &mut Document) {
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
