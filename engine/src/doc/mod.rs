//! The document: everything that a project holds, as plain data.
//!
//! It is cheap to clone. Symbols, layers, actions, one subject's tracks and one track's keys each sit behind an
//! `Arc`, and the `_mut` methods copy only what they change.

mod action;
mod angle;
mod button;
mod display;
mod ease;
mod ids;
mod import;
mod layer;
mod physics;
mod picture;
mod symbol;
mod texture;
mod track;
mod transform;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use action::{Action, Channel, Event, Subject, Tracks};
pub(crate) use angle::direction;
pub use angle::wrap_degrees;
pub use button::{Button, Link};
pub use display::{Binding, Display, DisplayKind, HitShape, Influence, Mesh, Shown, Skinning};
pub use ease::{Curve, Direction, Ease};
pub use ids::{ActionId, ConstraintId, DisplayId, LayerId, SymbolId, TextureId};
pub use import::{Became, Import, ImportedLayer};
pub use layer::{Blend, Inherit, Layer, Properties};
pub use physics::{Body, BodyKind, Collider, Spring, World};
pub use picture::Picture;
pub(crate) use picture::PictureFile;
pub use symbol::{Constraint, ConstraintKind, Ik, Symbol};
#[cfg(feature = "unstable")]
pub(crate) use texture::premultiplied;
pub use texture::{Bitmap, Region, Texture, Trim};
pub use track::{Key, Track, Value};
pub use transform::Transform;

/// Keys of a file that Moorea does not know, kept so that saving loses nothing.
pub type Extra = serde_json::Map<String, serde_json::Value>;

/// A whole animation project, without its place on disk.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// The picture's frame.
    pub stage: Stage,
    /// The scene itself under [`SymbolId::ROOT`], then the symbols that it may place.
    symbols: BTreeMap<SymbolId, Arc<Symbol>>,
    /// The image library, in the order of its ids.
    pub textures: Arc<BTreeMap<TextureId, Arc<Texture>>>,
    /// Sets of replacement displays.
    pub skins: Vec<Arc<Skin>>,
    /// What its rigid bodies share.
    pub physics: World,
    /// The Photoshop files that its art came from.
    pub imports: Arc<Vec<Import>>,
    /// Present while the project is to be saved as classic Tahiti whenever that loses nothing.
    pub classic: Option<ClassicLabels>,
    /// Unknown top-level keys.
    pub extra: Arc<Extra>,
    last_id: u32,
}

/// The rectangle that exports show.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Stage position = document position + `origin`.
    pub origin: [i32; 2],
    /// Red, green and blue; `None` is transparent.
    pub background: Option<[u8; 3]>,
    /// Unknown keys.
    pub extra: Extra,
}

/// Replacements for what layers show. Skins stack: the last one that replaces a thing wins.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skin {
    /// Unique in the document.
    pub name: String,
    /// From what a layer is keyed to show, to what it shows instead.
    pub swaps: BTreeMap<(LayerId, Shown), Option<Shown>>,
    /// Unknown keys.
    pub extra: Extra,
}

/// What a classic file said that the rest of the document does not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClassicLabels {
    /// The file has a `picture` key.
    pub names_picture: bool,
    /// The action made from the frames before the first label.
    pub unlabelled: Option<ActionId>,
    /// Labels at or past the end of the timeline, with their frames.
    pub past_the_end: BTreeMap<ActionId, u32>,
    /// Actions whose label is on the same frame as the one before.
    pub repeated: BTreeSet<ActionId>,
}

impl Default for Document {
    /// An empty 550 × 400 stage at 24 frames a second, with no action.
    fn default() -> Self {
        Self {
            stage: Stage { width: 550, height: 400, origin: [0, 0], background: None, extra: Extra::new() },
            symbols: BTreeMap::from([(SymbolId::ROOT, Arc::default())]),
            textures: Arc::default(),
            skins: Vec::new(),
            physics: World::default(),
            imports: Arc::default(),
            classic: None,
            extra: Arc::default(),
            last_id: 0,
        }
    }
}

impl Document {
    /// An id that nothing in this document has had.
    pub fn new_id<Id: From<u32>>(&mut self) -> Id {
        self.last_id += 1;
        Id::from(self.last_id)
    }

    /// Keeps [`Self::new_id`] clear of an id that came from a file.
    pub(crate) fn reserve_id(&mut self, id: u32) {
        self.last_id = self.last_id.max(id);
    }

    /// The scene.
    pub fn root(&self) -> &Symbol {
        // The root is there from the start and `remove_symbol` leaves it.
        &self.symbols[&SymbolId::ROOT]
    }

    /// The scene, to change.
    pub fn root_mut(&mut self) -> &mut Symbol {
        Arc::make_mut(self.symbols.entry(SymbolId::ROOT).or_default())
    }

    /// The scene's frames a second.
    pub fn fps(&self) -> f64 {
        self.root().fps
    }

    /// The scene, then every symbol.
    pub fn symbols(&self) -> impl Iterator<Item = (SymbolId, &Arc<Symbol>)> {
        self.symbols.iter().map(|(id, symbol)| (*id, symbol))
    }

    /// A symbol, or the scene.
    pub fn symbol(&self, id: SymbolId) -> Option<&Arc<Symbol>> {
        self.symbols.get(&id)
    }

    /// A symbol or the scene, to change.
    pub fn symbol_mut(&mut self, id: SymbolId) -> Option<&mut Symbol> {
        self.symbols.get_mut(&id).map(Arc::make_mut)
    }

    /// Adds a symbol under an id from [`Self::new_id`], or replaces the one that has the id.
    pub fn set_symbol(&mut self, id: SymbolId, symbol: Symbol) {
        self.symbols.insert(id, Arc::new(symbol));
    }

    /// Removes a symbol. The scene stays.
    pub fn remove_symbol(&mut self, id: SymbolId) {
        if id != SymbolId::ROOT {
            self.symbols.remove(&id);
        }
    }

    /// Adds a texture, with a number after its name if that is taken.
    pub fn add_texture(&mut self, mut texture: Texture) -> TextureId {
        let names = self.textures.values().map(|other| other.name.as_str());
        let alike: BTreeSet<&str> = names.filter(|name| name.starts_with(&texture.name)).collect();
        texture.name = unique_name(&texture.name, |name| alike.contains(name));
        let id = self.new_id();
        self.set_texture(id, texture);
        id
    }

    /// Puts a texture under an id, in place of the one that has it.
    pub fn set_texture(&mut self, id: TextureId, texture: Texture) {
        Arc::make_mut(&mut self.textures).insert(id, Arc::new(texture));
    }

    /// The textures that a layer of `symbol` shows in its setup pose, at any key or in any skin. Some may repeat.
    pub fn textures_of<'a>(&'a self, symbol: &'a Symbol, layer: &'a Layer) -> impl Iterator<Item = &'a Texture> {
        let tracks = symbol.actions.iter().filter_map(|action| action.track(layer.id, Channel::Image));
        let keys = tracks.flat_map(|track| track.keys());
        let keyed = keys.filter_map(|key| if let Value::Image(image) = key.value { image } else { None });
        let swaps = self.skins.iter().flat_map(|skin| &skin.swaps).filter(|((swapped, _), _)| *swapped == layer.id);
        let shown = layer.setup.image.into_iter().chain(keyed).chain(swaps.filter_map(|(_, with)| *with));
        let texture = |shown| match shown {
            Shown::Texture(id) => Some(id),
            Shown::Display(id) => layer.display(id)?.texture(),
        };
        shown.filter_map(texture).filter_map(|id| self.textures.get(&id).map(Arc::as_ref))
    }

    /// Whether any of [`Self::textures_of`] a layer is a text.
    pub fn shows_text(&self, symbol: &Symbol, layer: &Layer) -> bool {
        self.textures_of(symbol, layer).any(|texture| texture.art().is_some_and(|art| art.text().is_some()))
    }

    /// The texture of that name.
    pub fn texture_named(&self, name: &str) -> Option<TextureId> {
        self.textures.iter().find(|(_, texture)| texture.name == name).map(|(id, _)| *id)
    }

    /// The skin of that name.
    pub fn skin(&self, name: &str) -> Option<&Arc<Skin>> {
        self.skins.iter().find(|skin| skin.name == name)
    }
}

/// `wanted`, or `wanted 2`, `wanted 3` and so on: the first that is not taken.
pub fn unique_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    let mut number = 1_u64;
    while is_taken(&name) {
        number += 1;
        name = format!("{wanted} {number}");
    }
    name
}

/// Red, green and blue from six hex digits, with or without a `#`.
pub fn parse_colour(text: &str) -> Option<[u8; 3]> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?.to_be_bytes();
    Some([red, green, blue])
}

/// `#rrggbb`.
pub fn colour_text([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
