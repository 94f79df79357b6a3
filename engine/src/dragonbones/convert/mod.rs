//! Turns armatures into a document: a layer for each bone and slot, and a symbol for each nested armature.

mod action;
mod displays;
mod order;
mod plays;

use std::collections::HashMap;
use std::sync::Arc;

use super::rig::{Armature, Bone, Slot};
use crate::doc::{
    Constraint, ConstraintId, ConstraintKind, Document, Extra, Ik, Layer, LayerId, Symbol, SymbolId, TextureId,
    Transform,
};
use crate::limits;
use displays::Displays;

/// Fills `document`, which already has the textures, with `top` and all that it nests. Returns the warnings.
pub fn fill(document: &mut Document, armatures: &[Armature], top: &Armature) -> Vec<String> {
    let textures = document.textures.iter().map(|(id, texture)| (texture.name.clone(), *id)).collect();
    let mut converter = Converter {
        armatures: armatures.iter().rev().map(|armature| (armature.name.as_str(), armature)).collect(),
        document,
        textures,
        symbols: HashMap::new(),
        nesting: Vec::new(),
        warnings: Vec::new(),
    };
    let scene = converter.symbol(top);
    converter.document.set_symbol(SymbolId::ROOT, Symbol { name: String::new(), ..scene });
    converter.warnings
}

struct Converter<'a> {
    document: &'a mut Document,
    armatures: HashMap<&'a str, &'a Armature>,
    textures: HashMap<String, TextureId>,
    symbols: HashMap<&'a str, SymbolId>,
    /// The armatures that are being converted, outermost first.
    nesting: Vec<&'a Armature>,
    warnings: Vec<String>,
}

/// What the things of one armature became, in the order of its lists.
struct Made {
    bones: Vec<LayerId>,
    slots: Vec<MadeSlot>,
    constraints: Vec<ConstraintId>,
}

struct MadeSlot {
    layer: LayerId,
    /// A parent that takes the slot's alpha keys, which multiply those of its colour.
    fader: Option<LayerId>,
    displays: Displays,
}

impl<'a> Converter<'a> {
    fn is_nested(&self) -> bool {
        self.nesting.len() > 1
    }

    fn warn(&mut self, message: &str) {
        let armature = self.nesting.last().filter(|_| self.is_nested());
        self.warnings.push(armature.map_or(message.to_owned(), |it| format!("armature \"{}\": {message}", it.name)));
    }

    /// The symbol for a nested armature, or why there can be none.
    fn nested_symbol(&mut self, name: &str) -> Result<(SymbolId, &'a Armature), &'static str> {
        let armature = *self.armatures.get(name).ok_or("it is not in this file")?;
        if let Some(id) = self.symbols.get(name) {
            return Ok((*id, armature));
        }
        if self.nesting.iter().any(|outer| std::ptr::eq(*outer, armature)) {
            return Err("it would contain itself");
        }
        if self.nesting.len() > limits::SYMBOL_DEPTH {
            return Err("it is nested too deep");
        }
        let (symbol, id) = (self.symbol(armature), self.document.new_id());
        self.document.set_symbol(id, symbol);
        self.symbols.insert(&armature.name, id);
        Ok((id, armature))
    }

    fn symbol(&mut self, armature: &'a Armature) -> Symbol {
        self.nesting.push(armature);
        armature.warnings.iter().for_each(|warning| self.warn(warning));
        let bones: Vec<LayerId> = armature.bones.iter().map(|_| self.document.new_id()).collect();
        let mut below: Vec<Layer> =
            armature.bones.iter().zip(&bones).map(|(it, id)| bone_layer(it, *id, &bones)).collect();
        let mut skins = self.empty_skins(armature);
        let (mut slots, mut slot_layers) = (Vec::new(), HashMap::new());
        for (index, slot) in armature.slots.iter().enumerate() {
            let mut layer = Layer::new(self.document.new_id(), &slot.name);
            layer.parent = slot.bone.and_then(|bone| bones.get(bone)).copied();
            let keys_alpha =
                armature.actions.iter().filter_map(|it| it.slots.get(&index)).any(|it| !it.alpha.keys.is_empty());
            let fader = keys_alpha.then(|| self.fader(slot, &mut layer));
            let displays = self.displays(armature, index, &bones, &mut layer, &mut skins);
            layer.setup.image = displays.at(slot.display);
            layer.setup.alpha = percent(slot.colour.alpha * if keys_alpha { 1.0 } else { slot.alpha });
            (layer.setup.tint, layer.blend) = (tint(slot.colour.tint), slot.blend);
            self.warn_of_colour_offsets(armature, index, slot);
            slots.push(MadeSlot { layer: layer.id, fader: fader.as_ref().map(|fader| fader.id), displays });
            slot_layers.insert(index, layer);
            below.extend(fader);
        }
        self.add_skins(armature, skins);

        let constraints = self.constraints(armature, &bones);
        let made = Made { bones, slots, constraints: constraints.iter().map(|constraint| constraint.id).collect() };
        let front_to_back = order::setup(armature).into_iter().rev().filter_map(|slot| slot_layers.remove(&slot));
        let symbol = Symbol {
            name: armature.name.clone(),
            fps: armature.fps,
            layers: front_to_back.chain(below).map(Arc::new).collect(),
            actions: self.actions(armature, &made),
            constraints,
            extra: Extra::new(),
        };
        self.nesting.pop();
        symbol
    }

    fn fader(&mut self, slot: &Slot, layer: &mut Layer) -> Layer {
        let mut fader = Layer::new(self.document.new_id(), format!("{} alpha", slot.name));
        fader.parent = layer.parent.replace(fader.id);
        fader.setup.alpha = percent(slot.alpha);
        fader
    }

    fn warn_of_colour_offsets(&mut self, armature: &Armature, index: usize, slot: &Slot) {
        let mut keys = armature.actions.iter().filter_map(|it| it.slots.get(&index)).flat_map(|it| &it.colour.keys);
        if slot.colour.has_offset || keys.any(|key| key.value.has_offset) {
            self.warn(&format!("slot \"{}\" has a colour offset, which is not supported and is left out", slot.name));
        }
    }

    fn constraints(&mut self, armature: &Armature, bones: &[LayerId]) -> Vec<Constraint> {
        let constraint = |ik: &super::rig::Ik| {
            let kind = ConstraintKind::Ik(Ik {
                bone: *bones.get(ik.bone)?,
                two_bones: ik.bends_parent,
                target: *bones.get(ik.target)?,
                weight: ik.pose.weight,
                bend_positive: ik.pose.bend_positive,
            });
            Some(Constraint { id: self.document.new_id(), name: ik.name.clone(), kind, extra: Extra::new() })
        };
        armature.constraints.iter().filter_map(constraint).collect()
    }
}

fn bone_layer(bone: &Bone, id: LayerId, bones: &[LayerId]) -> Layer {
    let mut layer = Layer::new(id, &bone.name);
    layer.parent = bone.parent.and_then(|parent| bones.get(parent)).copied();
    (layer.length, layer.inherit) = (Some(bone.length), bone.inherit);
    (layer.setup.transform, layer.setup.alpha) = (tidy_transform(bone.transform), percent(bone.alpha));
    layer
}

/// Drops the noise that sums and 32-bit floats leave in a number that the animator typed.
fn tidy(number: f64) -> f64 {
    (number.clamp(-limits::NUMBER, limits::NUMBER) * 1e6).round() / 1e6 + 0.0
}

fn tidy_transform(Transform { position, rotation, skew, scale }: Transform) -> Transform {
    Transform { position: position.map(tidy), rotation: tidy(rotation), skew: tidy(skew), scale: scale.map(tidy) }
}

fn percent(fraction: f64) -> f64 {
    tidy(fraction * 100.0)
}

fn tint(multipliers: [f64; 3]) -> [f64; 3] {
    multipliers.map(tidy)
}

/// Hands out names, with a number after one that was given out before.
#[derive(Default)]
struct UniqueNames(HashMap<String, usize>);

impl UniqueNames {
    fn take(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let uses = self.0.entry(wanted.to_owned()).or_default();
            *uses += 1;
            name = format!("{wanted} {uses}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}
