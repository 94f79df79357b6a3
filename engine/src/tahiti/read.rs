//! Reads Tahiti version 2.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use glam::DVec2;

use super::fields::{channel_names, check_length, read_editor_flags, read_stage, read_texture, unknown_with};
use super::{button, physics, read_display, read_keys};
use crate::doc::{
    Blend, Channel, Constraint, ConstraintKind, Document, Ik, Inherit, Layer, LayerId, Picture, Properties, Shown,
    Skin, Symbol, SymbolId, TextureId, Trim, Value,
};
use crate::io::{Folder, Json};
use crate::{Error, limits};

const MOST_ID: u32 = limits::NUMBER as u32;
/// A layer with a greater id gets a new one, to leave room for those that are made after it.
const MOST_KEPT_ID: u32 = MOST_ID / 2;
const SYMBOL_KEYS: [&str; 4] = ["fps", "actions", "layers", "constraints"];
#[rustfmt::skip]
const LAYER_KEYS: &[&str] = &[
    "id", "name", "parent", "length", "boneColor", "image", "setup", "inherit", "blend", "mask", "hidden", "locked",
    "displays", "frames", "body", "visibleMask", "live", "fixed", "button",
];

/// What the names and numbers inside one symbol refer to.
#[derive(Default)]
pub(super) struct Names<'a> {
    textures: HashMap<&'a str, TextureId>,
    symbols: HashMap<&'a str, SymbolId>,
    /// By the id in the file, which only has to be unique in its symbol.
    layers: HashMap<u32, LayerId>,
}

impl Names<'_> {
    pub fn layer(&self, id: Json) -> Result<LayerId, Error> {
        let number = id.whole(MOST_ID)?;
        self.layers.get(&number).copied().ok_or_else(|| id.error(format!("no layer has the id {number}")))
    }

    pub fn texture(&self, name: Json) -> Result<TextureId, Error> {
        named(name, "texture", |name| self.textures.get(name).copied())
    }

    pub fn symbol(&self, name: Json) -> Result<SymbolId, Error> {
        named(name, "symbol", |name| self.symbols.get(name).copied())
    }

    /// One of the layer's displays, or else a texture.
    pub fn shown(&self, layer: &Layer, name: Json) -> Result<Shown, Error> {
        named(name, "display or texture", |name| {
            let display = layer.displays.iter().find(|display| display.name == name);
            display
                .map(|display| Shown::Display(display.id))
                .or_else(|| self.textures.get(name).copied().map(Shown::Texture))
        })
    }
}

/// What a name refers to, or an error at the name.
pub(super) fn named<T>(name: Json, kind: &str, find: impl FnOnce(&str) -> Option<T>) -> Result<T, Error> {
    let text = name.text()?;
    find(&text).ok_or_else(|| name.error(format!("there is no {kind} named \"{text}\"")))
}

pub fn read(json: Json, folder: &Folder, warnings: &mut Vec<String>) -> Result<Document, Error> {
    let mut document = Document::default();
    let known = [
        "version",
        "stage",
        "texture",
        "actions",
        "layers",
        "constraints",
        "skins",
        "symbols",
        "physics",
        "imports",
        "export",
    ];
    document.extra = Arc::new(json.unknown(&known));
    read_stage(json, &mut document, warnings)?;
    json.optional("stage", |stage| read_stage_look(stage, &mut document))?;

    document.physics = json.optional("physics", physics::read_world)?.unwrap_or_default();

    // Layers keep the ids that the file gives them, so those are set aside before any other is made.
    let symbols = json.entries("symbols")?;
    let bodies: Vec<Json> = symbols.iter().map(|(_, entry)| *entry).chain([json]).collect();
    check_lengths(json, &bodies)?;
    for entry in bodies {
        for layer in entry.object()?.list("layers")? {
            let id = layer.optional("id", |id| id.whole(MOST_ID))?;
            document.reserve_id(id.filter(|id| *id <= MOST_KEPT_ID).unwrap_or(0));
        }
    }
    let mut names = Names { textures: read_textures(json, folder, &mut document, warnings)?, ..Names::default() };
    names.symbols = symbols.iter().map(|(name, _)| (*name, document.new_id())).collect();

    let mut layer_ids: HashMap<SymbolId, HashMap<u32, LayerId>> = HashMap::new();
    let mut taken = HashSet::new();
    let placed = symbols.iter().filter_map(|(name, entry)| Some((*names.symbols.get(name)?, *name, *entry)));
    for (id, name, entry) in [(SymbolId::ROOT, "", json)].into_iter().chain(placed).collect::<Vec<_>>() {
        let is_taken = |id: u32| id > MOST_KEPT_ID || taken.contains(&id);
        let mut symbol = read_symbol(entry, &mut names, &mut document, is_taken, warnings)?;
        symbol.fps = document.fps();
        if id != SymbolId::ROOT {
            symbol.fps = entry.optional("fps", Json::positive)?.unwrap_or(symbol.fps);
            (symbol.name, symbol.extra) = (name.to_owned(), entry.unknown(&SYMBOL_KEYS));
        }
        document.set_symbol(id, symbol);
        taken.extend(names.layers.keys().copied());
        layer_ids.insert(id, std::mem::take(&mut names.layers));
    }
    for (name, entry) in json.entries("skins")? {
        let skin = read_skin(name, entry.object()?, &document, &names, &layer_ids)?;
        document.skins.push(Arc::new(skin));
    }
    // Where symbols repeat an id, it means the scene's layer, or else the first symbol's.
    let all_layers = document.symbols().filter_map(|(id, _)| layer_ids.remove(&id)).collect::<Vec<_>>();
    let all_layers = all_layers.into_iter().rev().flatten().collect();
    document.imports = Arc::new(super::imports::read(json, folder, &names, &all_layers)?);
    Ok(document)
}

/// `bodies` are the scene and the symbols.
fn check_lengths(file: Json, bodies: &[Json]) -> Result<(), Error> {
    check_length(file, "skins", limits::NAMED_THINGS)?;
    check_length(file, "symbols", limits::LAYERS)?;
    for body in bodies {
        check_length(*body, "actions", limits::NAMED_THINGS)?;
        check_length(*body, "constraints", limits::NAMED_THINGS)?;
    }
    let layers = bodies.iter().filter_map(|body| body.get("layers")?.value().as_array()).map(Vec::len).sum();
    Ok(limits::check_count("layers", layers, limits::LAYERS)?)
}

fn colour(json: Json) -> Result<[u8; 3], Error> {
    crate::doc::parse_colour(&json.text()?).ok_or_else(|| json.expected("a colour like \"#80c0ff\""))
}

fn read_stage_look(stage: Json, document: &mut Document) -> Result<(), Error> {
    let origin = |json: Json| match json.array::<2>()? {
        origin if origin.iter().all(|at| at.fract() == 0.0) => Ok(origin.map(|at| at as i32)),
        _ => Err(json.error("expected whole pixels")),
    };
    document.stage.background = stage.optional("background", colour)?;
    document.stage.origin = stage.optional("origin", origin)?.unwrap_or_default();
    document.stage.extra = stage.unknown(&["width", "height", "fps", "background", "origin"]);
    Ok(())
}

/// The picture of each texture.
fn read_pictures(
    textures: &[(&str, Json)],
    folder: &Folder,
    warnings: &mut Vec<String>,
) -> Result<Vec<Arc<Picture>>, Error> {
    let (mut arts, mut files) = (Vec::new(), Vec::new());
    for (index, (_, entry)) in textures.iter().enumerate() {
        match entry.object()?.get("art") {
            Some(art) => arts.push((index, art, super::art::read(art)?)),
            None => files.push((index, entry.require("file")?.text()?)),
        }
    }
    let drawn = arts.iter().filter_map(|(.., art)| art.bounds().ok()).map(|bounds| bounds.size.element_product());
    limits::check_pixels("the shapes and texts", drawn.map(|area| area.min(limits::AREA.into())).sum())?;
    let loaded = folder.pictures(files.iter().map(|(_, file)| &**file), warnings)?;
    let mut pictures: BTreeMap<_, _> =
        files.iter().filter_map(|(index, file)| Some((*index, loaded.get(&**file)?.clone()))).collect();
    for (index, place, art) in arts {
        pictures.insert(index, Arc::new(Picture::from_art(art).map_err(|cause| place.error(cause))?));
    }
    Ok(pictures.into_values().collect())
}

fn read_textures<'a>(
    json: Json<'a>,
    folder: &Folder,
    document: &mut Document,
    warnings: &mut Vec<String>,
) -> Result<HashMap<&'a str, TextureId>, Error> {
    let trim = |json: Json| {
        let offset = DVec2::new(json.number_or("x", 0.0)?, json.number_or("y", 0.0)?);
        Ok(Trim { offset, size: DVec2::new(json.require("w")?.number()?, json.require("h")?.number()?) })
    };
    let (entries, mut ids) = (json.entries("texture")?, HashMap::new());
    for ((name, entry), picture) in entries.iter().copied().zip(read_pictures(&entries, folder, warnings)?) {
        let texture = read_texture(name, entry, picture, entry.flag_or("rotated", false)?, warnings)?;
        let mut texture = texture.with_abuts(entry.flag_or("abuts", false)?);
        texture.trim = entry.optional("trim", trim)?.or(texture.art_trim());
        texture.scale = entry.optional("scale", Json::positive)?.unwrap_or(1.0);
        let known = ["file", "art", "x", "y", "w", "h", "rotated", "trim", "scale", "abuts"];
        texture.extra = unknown_with(entry, &known, "trim", &["x", "y", "w", "h"]);
        let id = document.new_id();
        document.set_texture(id, texture);
        ids.insert(name, id);
    }
    Ok(ids)
}

fn read_symbol(
    json: Json,
    names: &mut Names,
    document: &mut Document,
    is_taken: impl Fn(u32) -> bool,
    warnings: &mut Vec<String>,
) -> Result<Symbol, Error> {
    let entries = json.list("layers")?;
    let mut ids = Vec::new();
    for entry in &entries {
        let written = entry.optional("id", |id| id.whole(MOST_ID))?;
        let id = written.filter(|id| !is_taken(*id)).map_or_else(|| document.new_id(), LayerId);
        if let Some(written) = written
            && names.layers.insert(written, id).is_some()
        {
            return Err(entry.error(format!("another layer has the id {written}")));
        }
        ids.push(id);
    }

    let mut symbol = Symbol::default();
    for entry in json.list("constraints")? {
        let constraint = read_constraint(entry, names, document)?;
        if symbol.constraints.iter().any(|other| other.name == constraint.name) {
            return Err(entry.error(format!("another constraint is named \"{}\"", constraint.name)));
        }
        symbol.constraints.push(constraint);
    }
    for (name, entry) in json.entries("actions")? {
        let action = read_keys::read_action(document.new_id(), name, entry.object()?, &symbol.constraints, names)?;
        symbol.actions.push(Arc::new(action));
    }
    for (entry, id) in entries.into_iter().zip(ids) {
        let layer = read_layer(entry, id, names, document)?;
        read_keys::read_frames(entry, &layer, &mut symbol.actions, names)?;
        symbol.layers.push(Arc::new(layer));
    }
    warn_of_lost_actions(&symbol, warnings);
    Ok(symbol)
}

fn warn_of_lost_actions(symbol: &Symbol, warnings: &mut Vec<String>) {
    let nexts = symbol.actions.iter().map(|action| ("action", &action.name, &action.next));
    let buttons = symbol.layers.iter().filter_map(|layer| Some((&layer.name, layer.button.as_ref()?)));
    let states = buttons.flat_map(|(name, it)| [("button", name, &it.hover), ("button", name, &it.pressed)]);
    for (kind, owner, name) in nexts.chain(states) {
        if let Some(name) = name.as_ref().filter(|name| symbol.action_named(name).is_none()) {
            warnings.push(format!("{kind} \"{owner}\" names the action \"{name}\", which does not exist"));
        }
    }
}

fn read_layer(json: Json, id: LayerId, names: &Names, document: &mut Document) -> Result<Layer, Error> {
    let inherit = |json: Json| {
        let flag = |key| json.object()?.flag_or(key, true);
        Ok(Inherit {
            position: flag("position")?,
            rotation: flag("rotation")?,
            scale: flag("scale")?,
            reflection: flag("reflection")?,
        })
    };
    let blend =
        |name: Json| named(name, "blend mode", |name| Blend::ALL.iter().copied().find(|blend| blend.name() == name));
    let mut layer = Layer::new(id, json.text_or("name", "")?);
    layer.parent = json.optional("parent", |id| names.layer(id))?;
    layer.mask = json.optional("mask", |id| names.layer(id))?;
    layer.visible_mask = json.flag_or("visibleMask", false)?;
    layer.live = json.flag_or("live", false)?;
    layer.fixed = json.flag_or("fixed", false)?;
    layer.button = json.optional("button", button::read)?;
    layer.length = json.optional("length", Json::number)?;
    layer.bone_colour = json.optional("boneColor", colour)?;
    layer.inherit = json.optional("inherit", inherit)?.unwrap_or_default();
    layer.blend = json.optional("blend", blend)?.unwrap_or_default();
    layer.body = json.optional("body", physics::read_body)?;
    layer.displays = read_display::read_displays(json, names, document)?;
    layer.setup = json.optional("setup", read_properties)?.unwrap_or_default();
    layer.setup.image = json.optional("image", |name| names.shown(&layer, name))?;
    layer.extra = unknown_with(json, LAYER_KEYS, "setup", &channel_names(&Channel::NUMBERS, &["tint"]));
    read_editor_flags(json, &mut layer)?;
    Ok(layer)
}

/// The numbers and tint that an object lists.
pub(super) fn listed_values(json: Json) -> Result<Vec<(Channel, Value)>, Error> {
    let mut values = Vec::new();
    for channel in Channel::NUMBERS {
        values.extend(
            json.object()?.optional(channel.name(), Json::number)?.map(|number| (channel, Value::Number(number))),
        );
    }
    values.extend(json.optional("tint", Json::array)?.map(|tint| (Channel::Tint, Value::Tint(tint))));
    Ok(values)
}

pub(super) fn read_properties(json: Json) -> Result<Properties, Error> {
    let mut properties = Properties::default();
    listed_values(json)?.iter().for_each(|(channel, value)| properties.set(*channel, value));
    Ok(properties)
}

fn read_constraint(json: Json, names: &Names, document: &mut Document) -> Result<Constraint, Error> {
    let is_ik = |kind: &str| matches!(kind, "ik" | "spring").then_some(kind == "ik");
    let (kind, known): (_, &[&str]) = if named(json.require("type")?, "kind of constraint", is_ik)? {
        (ConstraintKind::Ik(read_ik(json, names)?), &["type", "name", "bone", "bones", "target", "weight", "bend"])
    } else {
        (ConstraintKind::Spring(physics::read_spring(json, names)?), &physics::SPRING_KEYS)
    };
    Ok(Constraint { id: document.new_id(), name: json.require("name")?.text()?, kind, extra: json.unknown(known) })
}

fn read_ik(json: Json, names: &Names) -> Result<Ik, Error> {
    Ok(Ik {
        bone: names.layer(json.require("bone")?)?,
        two_bones: json.optional("bones", |count| count.whole(2))? == Some(2),
        target: names.layer(json.require("target")?)?,
        weight: json.number_or("weight", 1.0)?,
        bend_positive: json.flag_or("bend", true)?,
    })
}

fn read_skin(
    name: &str,
    json: Json,
    document: &Document,
    names: &Names,
    layer_ids: &HashMap<SymbolId, HashMap<u32, LayerId>>,
) -> Result<Skin, Error> {
    let mut skin = Skin { name: name.to_owned(), extra: json.unknown(&["swaps"]), ..Skin::default() };
    for swap in json.list("swaps")? {
        let symbol = swap.optional("symbol", |name| names.symbol(name))?.unwrap_or(SymbolId::ROOT);
        let written = swap.require("layer")?.whole(MOST_ID)?;
        let layer = || document.symbol(symbol)?.layer(*layer_ids.get(&symbol)?.get(&written)?);
        let layer = layer().ok_or_else(|| swap.error(format!("no layer has the id {written}")))?;
        let replacement = swap.optional("with", |name| names.shown(layer, name))?;
        skin.swaps.insert((layer.id, names.shown(layer, swap.require("image")?)?), replacement);
    }
    Ok(skin)
}
