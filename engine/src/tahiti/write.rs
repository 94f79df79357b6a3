//! Writes Tahiti version 2.

use std::collections::HashMap;

use serde_json::Value;

use super::fields::{Fields, numbers, points};
use super::read_display::PLACEMENT;
use super::{ProjectFiles, VERSION, button, physics, write_keys};
use crate::doc::{
    Blend, Channel, Constraint, ConstraintKind, Display, DisplayKind, Document, Extra, HitShape, Layer, Mesh,
    Properties, Shown, Skin, Symbol, SymbolId, Texture, TextureId, colour_text, unique_name,
};
use crate::io::to_text;

/// The names by which one layer's part of the file refers to what it shows.
pub(super) struct ShownNames<'a> {
    document: &'a Document,
    layer: &'a Layer,
    displays: Vec<String>,
}

impl<'a> ShownNames<'a> {
    /// A display hides a texture of the same name, so it gives way where the layer shows that texture bare.
    fn new(document: &'a Document, symbol: &Symbol, layer: &'a Layer) -> Self {
        let mut names = Self { document, layer, displays: Vec::new() };
        if layer.displays.is_empty() {
            return names;
        }
        let keys = symbol
            .actions
            .iter()
            .filter_map(|action| action.track(layer.id, Channel::Image))
            .flat_map(|track| track.keys());
        let keyed = keys.filter_map(|key| if let crate::doc::Value::Image(image) = key.value { image } else { None });
        let swaps = document.skins.iter().flat_map(|skin| &skin.swaps).filter(|((id, _), _)| *id == layer.id);
        let skinned = swaps.flat_map(|((_, image), with)| with.iter().chain([image]).copied());
        let bare: Vec<String> =
            keyed.chain(skinned).chain(layer.setup.image).filter_map(|shown| names.of(shown)).collect();
        for display in &layer.displays {
            let name = unique_name(&display.name, |name| bare.iter().chain(&names.displays).any(|taken| taken == name));
            names.displays.push(name);
        }
        names
    }

    /// `None` for something that no longer exists.
    pub fn of(&self, shown: Shown) -> Option<String> {
        match shown {
            Shown::Texture(id) => Some(self.document.textures.get(&id)?.name.clone()),
            Shown::Display(id) => {
                self.displays.get(self.layer.displays.iter().position(|display| display.id == id)?).cloned()
            }
        }
    }
}

/// The file without the layers' frames, which [`text`] adds.
pub fn write<'a>(document: &'a Document, files: &mut ProjectFiles<'a>) -> Extra {
    let stage = Fields::stage(document)
        .maybe("background", document.stage.background.map(colour_text))
        .maybe("origin", (document.stage.origin != [0, 0]).then_some(document.stage.origin));
    let textures = document.textures.values().map(|texture| (texture.name.clone(), write_texture(texture, files)));
    let symbols = document.symbols().filter(|(id, _)| *id != SymbolId::ROOT).map(|(_, symbol)| {
        let fields = write_symbol(Fields::default().number("fps", symbol.fps), document, symbol);
        (symbol.name.clone(), fields.with_unknown(&symbol.extra).into())
    });
    let head = Fields::default()
        .set("version", VERSION)
        .set("stage", stage.with_unknown(&document.stage.extra))
        .set("texture", textures.collect::<Extra>());
    let file = write_symbol(head, document, document.root())
        .filled(
            "skins",
            document.skins.iter().map(|skin| (skin.name.clone(), write_skin(document, skin))).collect::<Extra>(),
        )
        .filled("symbols", symbols.collect::<Extra>())
        .filled("physics", physics::write_world(&document.physics));
    file.filled("imports", super::imports::write(document, &files.path)).with_unknown(&document.extra).0
}

/// The text of what [`write`] gave. Frames are made for one layer at a time: as JSON values all together they would
/// take ten times the memory of their text.
pub fn text(document: &Document, file: &Value) -> String {
    let mut owners = HashMap::new();
    for (id, symbol) in document.symbols() {
        let written =
            if id == SymbolId::ROOT { Some(file) } else { file.get("symbols").and_then(|it| it.get(&symbol.name)) };
        let layers = written.and_then(|it| it.get("layers")?.as_array()).into_iter().flatten().zip(&symbol.layers);
        owners.extend(layers.filter_map(|(it, layer)| Some((std::ptr::from_ref(it.get("frames")?), (symbol, layer)))));
    }
    to_text(file, &|stand_in| {
        let (symbol, layer) = owners.get(&std::ptr::from_ref(stand_in))?;
        let names = ShownNames::new(document, symbol, layer);
        Some(symbol.actions.iter().flat_map(|action| write_keys::write_frames(action, layer, &names)).collect())
    })
}

fn write_texture<'a>(texture: &'a Texture, files: &mut ProjectFiles<'a>) -> Value {
    let trim = texture.trim.filter(|trim| Some(*trim) != texture.art_trim()).map(|trim| {
        Fields::default()
            .number("x", trim.offset.x)
            .number("y", trim.offset.y)
            .number("w", trim.size.x)
            .number("h", trim.size.y)
    });
    let fields = match texture.picture().art() {
        Some(art) => Fields::default().set("art", art.to_json()),
        None => Fields::default().set("file", files.place(texture.picture())),
    };
    let fields = if texture.fills_picture() { fields } else { fields.region(texture.region()) };
    let fields = fields.flag_unless("rotated", texture.region().rotated, false);
    let fields = fields.maybe("trim", trim).number_unless("scale", texture.scale, 1.0).flag_unless(
        "abuts",
        texture.abuts(),
        false,
    );
    fields.with_unknown(&texture.extra).into()
}

fn write_symbol(fields: Fields, document: &Document, symbol: &Symbol) -> Fields {
    let actions = symbol.actions.iter().map(|action| (action.name.clone(), write_keys::write_action(action, symbol)));
    fields
        .set("actions", actions.collect::<Extra>())
        .set("layers", symbol.layers.iter().map(|layer| write_layer(document, symbol, layer)).collect::<Value>())
        .filled(
            "constraints",
            symbol.constraints.iter().filter_map(|each| write_constraint(each, symbol)).collect::<Value>(),
        )
}

fn write_layer(document: &Document, symbol: &Symbol, layer: &Layer) -> Value {
    let names = ShownNames::new(document, symbol, layer);
    let existing = |id: Option<crate::doc::LayerId>| Some(symbol.layer(id?)?.id.0);
    let inherit = Fields::default()
        .flag_unless("position", layer.inherit.position, true)
        .flag_unless("rotation", layer.inherit.rotation, true)
        .flag_unless("scale", layer.inherit.scale, true)
        .flag_unless("reflection", layer.inherit.reflection, true);
    let setup = changed_numbers(Fields::default(), &layer.setup, &Channel::NUMBERS)
        .maybe("tint", (layer.setup.tint != [1.0; 3]).then(|| numbers(layer.setup.tint)));
    let displays =
        names.displays.iter().cloned().zip(layer.displays.iter().map(|display| write_display(display, &names)));
    let has_frames = symbol.actions.iter().any(|action| write_keys::has_frames(action, layer));
    Fields::default()
        .set("id", layer.id.0)
        .set("name", &*layer.name)
        .maybe("parent", existing(layer.parent))
        .maybe("length", layer.length.map(crate::io::number))
        .maybe("boneColor", layer.bone_colour.map(colour_text))
        .maybe("image", layer.setup.image.and_then(|shown| names.of(shown)))
        .filled("setup", setup)
        .filled("inherit", inherit)
        .maybe("blend", (layer.blend != Blend::Normal).then(|| layer.blend.name()))
        .maybe("mask", existing(layer.mask))
        .flag_unless("visibleMask", layer.visible_mask, false)
        .flag_unless("live", layer.live, false)
        .flag_unless("fixed", layer.fixed, false)
        .maybe("button", layer.button.as_ref().map(button::write))
        .editor_flags(layer)
        .maybe("body", layer.body.as_ref().map(physics::write_body))
        .filled("displays", displays.collect::<Extra>())
        .maybe("frames", has_frames.then(|| vec![Fields::default()]))
        .with_unknown(&layer.extra)
        .into()
}

fn changed_numbers(fields: Fields, values: &Properties, channels: &[Channel]) -> Fields {
    let default = Properties::default();
    let changed = channels.iter().filter_map(|c| Some((c.name(), values.number(*c)?, default.number(*c)?)));
    changed.fold(fields, |fields, (name, value, default)| fields.number_unless(name, value, default))
}

fn write_display(display: &Display, names: &ShownNames) -> Value {
    let of_type = |kind: &str| Fields::default().set("type", kind);
    let textured = |kind, texture: &TextureId| Some(of_type(kind).set("texture", names.of(Shown::Texture(*texture))?));
    let sized =
        |shape: &str, size: &glam::DVec2| of_type("hit").set("shape", shape).number("w", size.x).number("h", size.y);
    let kind = || match &display.kind {
        DisplayKind::Image { texture } => textured("image", texture),
        DisplayKind::Mesh { texture, mesh } => Some(write_mesh(textured("mesh", texture)?, mesh)),
        DisplayKind::SharedMesh { texture, source, deform } => Some(
            textured("mesh", texture)?
                .set("shares", names.of(Shown::Display(*source))?)
                .flag_unless("deform", *deform, true),
        ),
        DisplayKind::Symbol { symbol, action, offset } => {
            let fields = of_type("symbol").set("symbol", &*names.document.symbol(*symbol)?.name);
            Some(fields.maybe("action", action.as_deref()).number_unless("offset", *offset, 0.0))
        }
        DisplayKind::HitArea(HitShape::Rectangle(size)) => Some(sized("rectangle", size)),
        DisplayKind::HitArea(HitShape::Ellipse(size)) => Some(sized("ellipse", size)),
        DisplayKind::HitArea(HitShape::Polygon(corners)) => {
            Some(of_type("hit").set("shape", "polygon").set("points", points(corners)))
        }
        DisplayKind::Empty => None,
    };
    let placement = Properties { transform: display.transform, origin: display.origin, ..Properties::default() };
    changed_numbers(kind().unwrap_or_else(|| of_type("empty")), &placement, &PLACEMENT)
        .with_unknown(&display.extra)
        .into()
}

fn write_mesh(fields: Fields, mesh: &Mesh) -> Fields {
    let fields = fields
        .set("vertices", points(&mesh.vertices))
        .set("uvs", points(&mesh.uvs))
        .set("triangles", mesh.triangles.as_flattened())
        .filled("edges", mesh.edges.as_flattened());
    let Some(skinning) = &mesh.skinning else { return fields };
    let bones = skinning.bones.iter().map(|bone| {
        Fields::default().set("layer", bone.layer.0).set("matrix", numbers(bone.bone_from_mesh.to_cols_array()))
    });
    let weights =
        skinning.weights.iter().map(|pulls| numbers(pulls.iter().flat_map(|pull| [pull.bone.into(), pull.weight])));
    fields.set("bones", bones.collect::<Value>()).set("weights", weights.collect::<Value>())
}

/// `None` for a constraint that has lost a layer, and so does nothing.
pub(super) fn write_constraint(constraint: &Constraint, symbol: &Symbol) -> Option<Fields> {
    let fields = match &constraint.kind {
        ConstraintKind::Spring(spring) => physics::write_spring(&constraint.name, spring, symbol),
        ConstraintKind::Ik(ik) => Fields::default()
            .set("type", "ik")
            .set("name", &*constraint.name)
            .set("bone", symbol.layer(ik.bone)?.id.0)
            .set("bones", if ik.two_bones { 2 } else { 1 })
            .set("target", symbol.layer(ik.target)?.id.0)
            .number_unless("weight", ik.weight, 1.0)
            .flag_unless("bend", ik.bend_positive, true),
    };
    Some(fields.with_unknown(&constraint.extra))
}

fn write_skin(document: &Document, skin: &Skin) -> Value {
    let mut swaps = Vec::new();
    for (id, symbol) in document.symbols() {
        for layer in &symbol.layers {
            let own = || skin.swaps.iter().filter(|((swapped, _), _)| *swapped == layer.id);
            if own().next().is_none() {
                continue;
            }
            let names = ShownNames::new(document, symbol, layer);
            let mut pairs: Vec<_> = own()
                .filter_map(|((_, image), with)| Some((names.of(*image)?, with.and_then(|with| names.of(with)))))
                .collect();
            pairs.sort();
            swaps.extend(pairs.into_iter().map(|(image, with)| {
                let fields = Fields::default().maybe("symbol", (id != SymbolId::ROOT).then_some(&*symbol.name));
                fields.set("layer", layer.id.0).set("image", image).set("with", with)
            }));
        }
    }
    Fields::default().set("swaps", swaps).with_unknown(&skin.extra).into()
}
