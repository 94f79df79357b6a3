//! A slot's lists of displays become one layer's displays, and the swaps of each skin.
//!
//! DragonBones keys a place in a list that the skin supplies. Here keys name the default skin's displays, and
//! another skin swaps each of them for its own at that place.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::DVec2;

use super::{Converter, UniqueNames, tidy, tidy_transform};
use crate::doc::{
    Binding, Display, DisplayId, DisplayKind, Influence, Layer, LayerId, Mesh, Shown, Skin, Skinning, TextureId,
    unique_name,
};
use crate::dragonbones::rig::{self, Armature, Geometry, Kind, Pivot};

/// How a slot's keys find the displays of its layer.
#[derive(Default)]
pub struct Displays {
    /// One for each place in the longest of its lists.
    keyed: Vec<DisplayId>,
    /// The display that takes the deform keys of each shape.
    meshes: HashMap<*const Geometry, DisplayId>,
}

impl Displays {
    /// What an image index shows. One that is too large picks the last.
    pub fn at(&self, index: i32) -> Option<Shown> {
        at_or_last(&self.keyed, usize::try_from(index).ok()?).copied().map(Shown::Display)
    }

    pub fn deformed(&self, geometry: &Rc<Geometry>) -> Option<DisplayId> {
        self.meshes.get(&Rc::as_ptr(geometry)).copied()
    }
}

pub fn at_or_last<T>(list: &[T], index: usize) -> Option<&T> {
    list.get(index).or(list.last())
}

/// One layer while it gets its displays.
struct Filling<'a> {
    layer: &'a mut Layer,
    bones: &'a [LayerId],
    names: UniqueNames,
    found: Displays,
}

impl Converter<'_> {
    /// One for each of the armature's skins after the default one.
    pub(super) fn empty_skins(&self, armature: &Armature) -> Vec<Skin> {
        // A skin of the scene must not reach into a nested armature that has one of the same name.
        let prefix = if self.is_nested() { format!("{}/", armature.name) } else { String::new() };
        armature
            .skins
            .iter()
            .skip(1)
            .map(|skin| Skin { name: prefix.clone() + &skin.name, ..Skin::default() })
            .collect()
    }

    pub(super) fn add_skins(&mut self, armature: &Armature, mut skins: Vec<Skin>) {
        // The first skin is what layers show anyway. With a name of its own it can be asked for, and undoes the others.
        let named_first = armature.skins.first().filter(|first| !matches!(&*first.name, "" | "default"));
        if let Some(first) = named_first.filter(|_| !self.is_nested()) {
            let swaps = skins.iter().flat_map(|skin| skin.swaps.keys()).map(|swapped| (*swapped, Some(swapped.1)));
            skins.insert(0, Skin { name: first.name.clone(), swaps: swaps.collect(), ..Skin::default() });
        }
        for skin in skins {
            let name = unique_name(&skin.name, |name| self.document.skin(name).is_some());
            self.document.skins.push(Arc::new(Skin { name, ..skin }));
        }
    }

    pub(super) fn displays(
        &mut self,
        armature: &Armature,
        slot: usize,
        bones: &[LayerId],
        layer: &mut Layer,
        skins: &mut [Skin],
    ) -> Displays {
        let mut lists = armature.skins.iter().map(|skin| skin.displays.get(&slot));
        let places = lists.clone().flatten().map(Vec::len).max().unwrap_or(0);
        let mut filling = Filling { layer, bones, names: UniqueNames::default(), found: Displays::default() };
        let default = lists.next().flatten().map_or(&[][..], Vec::as_slice);
        for place in 0..places {
            let id = self.add_display(at_or_last(default, place).unwrap_or(&rig::Display::EMPTY), &mut filling);
            filling.found.keyed.push(id);
        }
        for (skin, list) in skins.iter_mut().zip(lists) {
            let own: Vec<_> = list.into_iter().flatten().map(|source| self.add_display(source, &mut filling)).collect();
            for (place, keyed) in filling.found.keyed.iter().enumerate() {
                if let Some(own) = at_or_last(&own, place) {
                    skin.swaps.insert((filling.layer.id, Shown::Display(*keyed)), Some(Shown::Display(*own)));
                }
            }
        }
        filling.found
    }

    fn add_display(&mut self, source: &rig::Display, filling: &mut Filling) -> DisplayId {
        let id = self.document.new_id();
        let name = filling.names.take(if source.name.is_empty() { "empty" } else { &source.name });
        let mut display = Display::new(id, name, DisplayKind::Empty);
        display.transform = tidy_transform(source.transform);
        display.kind = match (&source.kind, self.textures.get(&source.path).copied()) {
            (Kind::Image(pivot), Some(texture)) => {
                display.origin = self.origin(*pivot, texture).map(tidy);
                DisplayKind::Image { texture }
            }
            (Kind::Mesh { geometry, deforms }, Some(texture)) => filling.mesh(id, geometry, *deforms, texture),
            (Kind::Armature { plays }, _) => self.placed_symbol(&source.path, plays, &filling.layer.name),
            (Kind::HitArea(shape), _) => DisplayKind::HitArea(shape.clone()),
            _ => DisplayKind::Empty,
        };
        filling.layer.displays.push(display);
        id
    }

    fn origin(&self, pivot: Pivot, texture: TextureId) -> DVec2 {
        match pivot {
            Pivot::Pixels(point) => point,
            Pivot::Fraction(share) => {
                self.document.textures.get(&texture).map_or(DVec2::ZERO, |it| it.full_size() * share)
            }
        }
    }

    fn placed_symbol(&mut self, name: &str, plays: &[String], slot: &str) -> DisplayKind {
        match self.nested_symbol(name) {
            Ok((symbol, armature)) => {
                DisplayKind::Symbol { symbol, action: armature.starting_action(plays).map(str::to_owned), offset: 0.0 }
            }
            Err(cause) => {
                self.warn(&format!("armature \"{name}\" in slot \"{slot}\" is left out: {cause}"));
                DisplayKind::Empty
            }
        }
    }
}

impl Filling<'_> {
    fn mesh(&mut self, id: DisplayId, geometry: &Rc<Geometry>, deforms: bool, texture: TextureId) -> DisplayKind {
        if let Some(source) = self.found.deformed(geometry) {
            return DisplayKind::SharedMesh { texture, source, deform: deforms };
        }
        if deforms {
            self.found.meshes.insert(Rc::as_ptr(geometry), id);
        }
        let skinning = geometry.weights.as_ref().map(|weights| {
            let binding =
                |&(bone, bone_from_mesh): &(usize, _)| Some(Binding { layer: *self.bones.get(bone)?, bone_from_mesh });
            let influence = |&(bind, weight): &(usize, f64)| Influence { bone: bind as u32, weight: tidy(weight) };
            Skinning {
                bones: weights.binds.iter().filter_map(binding).collect(),
                weights: weights.influences.iter().map(|list| list.iter().map(influence).collect()).collect(),
            }
        });
        let tidied = |points: &[DVec2]| points.iter().map(|point| point.map(tidy)).collect();
        let (vertices, uvs, triangles) =
            (tidied(&geometry.vertices), tidied(&geometry.uvs), geometry.triangles.clone());
        DisplayKind::Mesh { texture, mesh: Arc::new(Mesh { vertices, uvs, triangles, edges: Vec::new(), skinning }) }
    }
}
