//! An armature's skins: for each slot, a list of displays.

use std::collections::HashMap;

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::{
    Channel, Display, DisplayId, DisplayKind, HitShape, Mesh, Shown, Skinning, TextureId, Transform, unique_name,
};
use serde_json::{Value, json};

use super::cast::Cast;
use super::json::{number, points, put_filled, transform};
use super::layout::{Layout, Place, Slot};
use super::names::is_usable;
use super::pictures::Pictures;
use super::remarks::{Remark, Remarks};
use crate::ExportError;

/// A mesh in a skin, as deform timelines name it.
pub struct DeformedMesh {
    pub skin: String,
    pub slot: String,
    pub name: String,
    pub keyed_by: DisplayId,
}

/// Writes the skins of one armature.
pub struct Dresser<'a> {
    pub cast: &'a Cast<'a>,
    pub layout: &'a Layout,
    pub pictures: &'a Pictures,
    pub remarks: &'a mut Remarks,
}

/// One item of a slot's list.
#[derive(PartialEq)]
struct Entry {
    json: Value,
    /// The mesh whose deform keys move it.
    keyed_by: Option<DisplayId>,
}

impl Dresser<'_> {
    /// The default skin, which wears `outfit`, and the armature's other skins, which list only the slots they change.
    pub fn skins(&mut self, outfit: usize) -> Result<(Vec<Value>, Vec<DeformedMesh>), ExportError> {
        let (cast, layout) = (self.cast, self.layout);
        let others = cast.outfits.iter().enumerate().skip(1).filter(|(_, other)| other.owner == layout.id);
        let (mut skins, mut meshes, mut mesh_slots) = (Vec::new(), Vec::new(), HashMap::new());
        let usual: Vec<_> = layout.slots.iter().map(|slot| self.list(slot, outfit)).collect::<Result<_, _>>()?;
        for (index, skin) in [(outfit, "default")].into_iter().chain(others.map(|(index, it)| (index, &*it.name))) {
            let mut slots = Vec::new();
            for (slot, usual) in layout.slots.iter().zip(&usual) {
                let mut list = self.list(slot, index)?;
                if !list.is_empty() && (skins.is_empty() || list != *usual) {
                    let named = self.name_meshes(slot, &mut list, &mut mesh_slots).into_iter();
                    meshes.extend(named.map(|(name, keyed_by)| DeformedMesh {
                        skin: skin.into(),
                        slot: slot.name.clone(),
                        name,
                        keyed_by,
                    }));
                    slots.push(
                        json!({ "name": slot.name, "display": Vec::from_iter(list.into_iter().map(|it| it.json)) }),
                    );
                }
            }
            skins.push(json!({ "name": skin, "slot": slots }));
        }
        Ok((skins, meshes))
    }

    /// Runtime 5.7 files deforms by the mesh's name alone, so no two slots may deform meshes of one name.
    fn name_meshes(
        &mut self,
        slot: &Slot,
        list: &mut [Entry],
        mesh_slots: &mut HashMap<String, usize>,
    ) -> Vec<(String, DisplayId)> {
        let mut named = Vec::new();
        for index in 0..list.len() {
            let (earlier, [entry, ..]) = list.split_at_mut(index) else { continue };
            let (Some(keyed_by), Some(wanted)) = (entry.keyed_by, entry.json["name"].as_str().map(str::to_owned))
            else {
                continue;
            };
            let name = unique_name(&wanted, |name| {
                let is_elsewhere = mesh_slots.get(name).is_some_and(|layer| *layer != slot.layer);
                !is_usable(name) || is_elsewhere || earlier.iter().any(|other| other.json["name"] == name)
            });
            if name != wanted {
                self.remarks
                    .add(Remark::Renamed, format!("mesh {wanted:?} of {} to {name:?}", self.layout.label(&slot.name)));
                entry.json["path"] = entry.json.get("path").cloned().unwrap_or(wanted.into());
                entry.json["name"] = name.as_str().into();
            }
            mesh_slots.insert(name.clone(), slot.layer);
            named.push((name, keyed_by));
        }
        named
    }

    fn list(&mut self, slot: &Slot, outfit: usize) -> Result<Vec<Entry>, ExportError> {
        slot.places.iter().map(|place| self.entry(slot, place, outfit)).collect()
    }

    fn entry(&mut self, slot: &Slot, place: &Place, outfit: usize) -> Result<Entry, ExportError> {
        let layout = self.layout;
        let (layer, shown) =
            (layout.layer(slot.layer), self.cast.outfits[outfit].dress(layout.layer(slot.layer), place.shown));
        let bare = |texture: TextureId| {
            let name = self.pictures.regions.get(&texture).map_or("empty", |region| &region.name);
            Display::new(DisplayId(0), name, DisplayKind::Image { texture })
        };
        let mut display = match shown {
            Some(Shown::Texture(texture)) => Some(bare(texture)),
            Some(Shown::Display(id)) => layer.display(id).cloned(),
            None => None,
        }
        .unwrap_or_else(|| Display::new(DisplayId(0), "empty", DisplayKind::Empty));
        display.transform.position -= slot.fixed_origin(layer);

        let (json, keyed_by) = match (&display.kind, shown.and_then(|it| layout.alone.nodes()[slot.layer].mesh(it))) {
            (DisplayKind::Image { texture }, _) => (self.image(&display, *texture), None),
            (DisplayKind::Mesh { .. }, Some((mesh, bones))) => (self.mesh(&display, mesh, bones)?, Some(display.id)),
            (DisplayKind::SharedMesh { source, deform, .. }, Some((mesh, bones))) => {
                self.remarks.add(Remark::SharedMesh, format!("{:?} of {}", display.name, layout.label(&layer.name)));
                (self.mesh(&display, mesh, bones)?, deform.then_some(*source))
            }
            (DisplayKind::Symbol { .. }, _) => (self.armature(&display, place, outfit), None),
            (DisplayKind::HitArea(shape), _) => (Some(hit_area(&display, shape)), None),
            _ => (None, None),
        };
        // The runtime mistakes a `null` in the list for the first display, so nothing is a box with no size.
        let json =
            json.unwrap_or_else(|| json!({ "name": display.name, "type": "boundingBox", "subType": "rectangle" }));
        let keyed_by = keyed_by.filter(|mesh| layout.keyed(layer.id, Channel::Deform(*mesh)).next().is_some());
        Ok(Entry { json, keyed_by })
    }

    fn image(&self, display: &Display, texture: TextureId) -> Option<Value> {
        let region = self.pictures.regions.get(&texture)?;
        let mut image = named(display, &region.name);
        let stretched = Transform { scale: display.transform.scale * region.stretch, ..display.transform };
        put_filled(&mut image, "transform", transform(&stretched));
        let pivot = display.origin / region.frame_size;
        if !pivot.abs_diff_eq(DVec2::splat(0.5), 1e-7) {
            image["pivot"] = json!({ "x": number(pivot.x), "y": number(pivot.y) });
        }
        Some(image)
    }

    fn mesh(&self, display: &Display, mesh: &Mesh, bones: &[usize]) -> Result<Option<Value>, ExportError> {
        let Some(region) = display.texture().and_then(|id| self.pictures.regions.get(&id)) else { return Ok(None) };
        let mut object = named(display, &region.name);
        object["type"] = "mesh".into();
        (object["vertices"], object["uvs"]) = (points(&mesh.vertices), points(&mesh.uvs));
        object["triangles"] = mesh.triangles.as_flattened().into();
        match &mesh.skinning {
            None => put_placement(&mut object, display),
            Some(skinning) if skinning.bones.iter().any(|it| !it.bone_from_mesh.inverse().is_finite()) => {
                let cause =
                    format!("mesh {:?} is bound to a bone at scale 0, which DragonBones cannot store", display.name);
                return Err(ExportError::Limit(cause));
            }
            Some(skinning) => self.put_weights(&mut object, skinning, bones),
        }
        Ok(Some(object))
    }

    fn put_weights(&self, mesh: &mut Value, skinning: &Skinning, layers: &[usize]) {
        // Bones are listed in the order of their layers.
        let bones: Vec<usize> =
            layers.iter().map(|layer| self.layout.bones[..*layer].iter().flatten().count()).collect();
        let matrix = |matrix: DAffine2| matrix.to_cols_array().map(number);
        let weights = skinning.weights.iter().flat_map(|pulls| {
            let pairs = pulls.iter().flat_map(|pull| [Value::from(bones[pull.bone as usize]), number(pull.weight)]);
            [Value::from(pulls.len())].into_iter().chain(pairs)
        });
        let poses = skinning.bones.iter().zip(&bones);
        let poses =
            poses.flat_map(|(it, bone)| [Value::from(*bone)].into_iter().chain(matrix(it.bone_from_mesh.inverse())));
        mesh["weights"] = weights.collect();
        mesh["slotPose"] = matrix(DAffine2::IDENTITY).into_iter().collect();
        mesh["bonePose"] = poses.collect();
    }

    fn armature(&self, display: &Display, place: &Place, outfit: usize) -> Option<Value> {
        let DisplayKind::Symbol { symbol, action, .. } = &display.kind else { return None };
        let child = self.cast.layouts.get(symbol)?;
        let mut object = named(display, self.cast.armature_name(*symbol, outfit)?);
        object["type"] = "armature".into();
        put_placement(&mut object, display);
        // An armature that an outfit leaves alone also serves that outfit.
        let takes = place.takes.iter().filter(|take| take.display == display.id);
        let take = takes.min_by_key(|take| take.outfit != outfit).map(|take| &*take.action);
        let own = action.as_deref().map(|name| child.action_name(name));
        if let Some(start) = take.or(own.filter(|own| child.action_names.first().is_none_or(|first| first != own))) {
            object["actions"] = json!([{ "gotoAndPlay": start }]);
        }
        Some(object)
    }
}

/// `path` is the region or armature that it shows.
fn named(display: &Display, path: &str) -> Value {
    if display.name == path { json!({ "name": path }) } else { json!({ "name": display.name, "path": path }) }
}

/// Only images have a pivot; the others take their origin in their position.
fn put_placement(object: &mut Value, display: &Display) {
    let position = display.layer_from_display().translation;
    put_filled(object, "transform", transform(&Transform { position, ..display.transform }));
}

fn hit_area(display: &Display, shape: &HitShape) -> Value {
    let sized = |kind: &str, size: &DVec2| json!({ "subType": kind, "width": number(size.x.abs()), "height": number(size.y.abs()) });
    let mut object = match shape {
        HitShape::Rectangle(size) => sized("rectangle", size),
        HitShape::Ellipse(size) => sized("ellipse", size),
        HitShape::Polygon(corners) => json!({ "subType": "polygon", "vertices": points(corners) }),
    };
    (object["name"], object["type"]) = (display.name.as_str().into(), "boundingBox".into());
    put_placement(&mut object, display);
    object
}
