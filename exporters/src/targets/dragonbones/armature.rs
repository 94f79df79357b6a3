//! The JSON of each armature.

use moorea_engine::Blend;
use moorea_engine::unstable::{Channel, DisplayKind, Layer, SymbolId, Transform};
use serde_json::{Value, json};

use super::cast::Cast;
use super::clip::Moment;
use super::displays::Dresser;
use super::json::{colour, number, put_filled, put_number, transform};
use super::layout::{Chain, Layout, Slot};
use super::motion;
use super::nesting::Animations;
use super::pictures::Pictures;
use super::remarks::{Remark, Remarks};
use crate::ExportError;

/// The main armature first.
pub fn all(
    cast: &Cast,
    animations: &Animations,
    pictures: &Pictures,
    remarks: &mut Remarks,
) -> Result<Vec<Value>, ExportError> {
    let mut armatures = Vec::new();
    for (&(id, outfit), name) in &cast.armature_names {
        let layout = &cast.layouts[&id];
        let mut armature = json!({ "name": name, "type": "Armature", "frameRate": number(layout.symbol().fps) });
        if id == SymbolId::ROOT {
            let stage = &cast.source.rig.document().stage;
            let [x, y] = stage.origin.map(|at| -i64::from(at));
            armature["aabb"] = json!({ "x": x, "y": y, "width": stage.width, "height": stage.height });
        }
        armature["bone"] = bones(layout).into();
        armature["slot"] = layout.slots.iter().map(|it| slot(layout, it, remarks)).collect();
        put_filled(&mut armature, "ik", Vec::from_iter(layout.chains.iter().map(|chain| ik(layout, chain))));
        let (skins, meshes) = Dresser { cast, layout, pictures, remarks }.skins(outfit)?;
        armature["skin"] = skins.into();
        armature["animation"] = animations.get(&id).into_iter().flatten().map(|it| it.json(layout, &meshes)).collect();
        if let Some(first) = layout.action_names.first() {
            armature["defaultActions"] = json!([{ "gotoAndPlay": first }]);
        }
        armatures.push(armature);
    }
    Ok(armatures)
}

fn bone_name(layout: &Layout, layer: Option<usize>) -> Option<&str> {
    Some(&layout.bone_of(layer?)?.name)
}

/// In the order of their layers, and then the pivots.
fn bones(layout: &Layout) -> Vec<Value> {
    let mut bones = Vec::new();
    for (index, bone) in layout.bones.iter().enumerate().filter_map(|(index, bone)| Some((index, bone.as_ref()?))) {
        let Layer { length, inherit, .. } = layout.layer(index);
        let mut object = json!({ "name": bone.name });
        if let Some(parent) = bone_name(layout, layout.alone.nodes()[index].parent) {
            object["parent"] = parent.into();
        }
        put_number(&mut object, "length", length.unwrap_or(0.0).abs(), 0.0);
        let flags = [
            ("inheritTranslation", inherit.position),
            ("inheritRotation", inherit.rotation),
            ("inheritScale", inherit.scale),
            ("inheritReflection", inherit.reflection),
        ];
        flags.into_iter().filter(|(_, inherits)| !inherits).for_each(|(key, _)| object[key] = false.into());
        put_filled(&mut object, "transform", transform(&bone.setup));
        bones.push(object);
    }
    for slot in layout.slots.iter().filter(|slot| slot.has_pivot) {
        let place = Transform { position: -layout.layer(slot.layer).setup.origin, ..Transform::IDENTITY };
        bones.push(
            json!({ "name": slot.bone, "parent": bone_name(layout, Some(slot.layer)), "transform": transform(&place) }),
        );
    }
    bones
}

fn slot(layout: &Layout, slot: &Slot, remarks: &mut Remarks) -> Value {
    let layer = layout.layer(slot.layer);
    let mut object = json!({ "name": slot.name, "parent": slot.bone });
    put_number(&mut object, "displayIndex", slot.index_of(layer.setup.image).into(), 0.0);
    if layer.blend != Blend::Normal {
        object["blendMode"] = layer.blend.name().into();
    }
    put_filled(&mut object, "color", colour(&motion::colour(layout, slot.layer, Moment::default())));
    remark_on_colours(layout, slot, remarks);
    object
}

fn remark_on_colours(layout: &Layout, slot: &Slot, remarks: &mut Remarks) {
    let (layer, lineage) = (layout.layer(slot.layer), layout.lineage(slot.layer).map(|it| layout.layer(it)));
    let tints = |layer: &Layer| layer.setup.tint != [1.0; 3] || layout.changes(layer, &[Channel::Tint]);
    let fades = |layer: &Layer| layer.setup.alpha != 100.0 || layout.changes(layer, &[Channel::Alpha]);
    if lineage.clone().skip(1).any(|parent| tints(parent) || fades(parent)) {
        remarks.add(Remark::InheritedColour, layout.label(&layer.name));
    }
    let is_lost_in_pixi = |kind: &DisplayKind| match kind {
        DisplayKind::Mesh { .. } | DisplayKind::SharedMesh { .. } => layer.blend != Blend::Normal,
        DisplayKind::Symbol { .. } => layer.blend != Blend::Normal || lineage.clone().any(tints),
        _ => false,
    };
    if layer.displays.iter().any(|display| is_lost_in_pixi(&display.kind)) {
        remarks.add(Remark::NotInPixi, layout.label(&layer.name));
    }
}

fn ik(layout: &Layout, chain: &Chain) -> Value {
    let (bone, target) = (bone_name(layout, chain.turned.last().copied()), bone_name(layout, Some(chain.target)));
    let mut object =
        json!({ "name": chain.name, "bone": bone, "target": target, "bendPositive": chain.ik.bend_positive });
    put_number(&mut object, "chain", f64::from(chain.turned.len() > 1), 0.0);
    put_number(&mut object, "weight", chain.ik.weight, 1.0);
    object
}
