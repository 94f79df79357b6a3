//! A skeleton file as plain data, with the differences between versions and encodings gone.
//! Angles are in degrees. Bones, slots and constraints are referred to by their place in their list.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DAffine2, DVec2};

use super::timeline::Timeline;
use crate::doc::{Blend, HitShape, Inherit, Transform};

#[derive(Default)]
pub struct Armature {
    pub name: String,
    pub fps: f64,
    pub bones: Vec<Bone>,
    pub slots: Vec<Slot>,
    pub constraints: Vec<Ik>,
    /// The default skin comes first.
    pub skins: Vec<Skin>,
    pub actions: Vec<Action>,
    /// What plays when the armature appears inside another.
    pub default_action: Option<usize>,
    /// What was repaired or left out. It is reported only if the armature is imported.
    pub warnings: Vec<String>,
}

impl Armature {
    pub fn warn(&mut self, message: String) {
        self.warnings.push(message);
    }

    pub fn displays(&self) -> impl Iterator<Item = &Display> {
        self.skins.iter().flat_map(|skin| skin.displays.values()).flatten()
    }

    pub fn action(&self, name: &str) -> Option<&Action> {
        self.actions.iter().find(|action| action.name == name)
    }

    pub fn has_action(&self, name: &str) -> bool {
        self.action(name).is_some()
    }

    /// What it plays on appearing in a display that says to play `plays`.
    pub fn starting_action<'a>(&'a self, plays: &'a [String]) -> Option<&'a str> {
        let default = || self.actions.get(self.default_action.unwrap_or(0)).map(|action| &action.name);
        // Told only to play what it does not have, it stands still.
        plays.iter().find(|name| self.has_action(name)).or(plays.first()).or_else(default).map(String::as_str)
    }

    /// The names of the armatures that this one shows.
    pub fn nested(&self) -> impl Iterator<Item = &str> {
        self.displays().filter(|shown| matches!(shown.kind, Kind::Armature { .. })).map(|shown| shown.path.as_str())
    }

    /// The names of the atlas regions that it shows.
    pub fn regions(&self) -> impl Iterator<Item = &str> {
        let textured = |shown: &&Display| matches!(shown.kind, Kind::Image(_) | Kind::Mesh { .. });
        self.displays().filter(textured).map(|shown| shown.path.as_str())
    }
}

pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub transform: Transform,
    pub length: f64,
    pub alpha: f64,
    pub inherit: Inherit,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Colour {
    pub alpha: f64,
    pub tint: [f64; 3],
    /// Whether it also adds to a channel, which Moorea does not draw.
    pub has_offset: bool,
}

pub struct Slot {
    pub name: String,
    pub bone: Option<usize>,
    /// Negative for none.
    pub display: i32,
    pub colour: Colour,
    pub alpha: f64,
    pub z_index: f64,
    pub blend: Blend,
    /// What the armature that it shows at first is told to play.
    pub plays: Vec<String>,
}

pub struct Ik {
    pub name: String,
    pub bone: usize,
    pub target: usize,
    pub bends_parent: bool,
    pub pose: IkPose,
}

#[derive(Clone, Copy, PartialEq)]
pub struct IkPose {
    pub weight: f64,
    pub bend_positive: bool,
}

pub struct Skin {
    pub name: String,
    /// Each slot's whole list.
    pub displays: BTreeMap<usize, Vec<Display>>,
}

#[derive(Clone)]
pub struct Display {
    pub name: String,
    /// The atlas region or the armature.
    pub path: String,
    pub transform: Transform,
    pub kind: Kind,
}

impl Display {
    pub const EMPTY: Self =
        Self { name: String::new(), path: String::new(), transform: Transform::IDENTITY, kind: Kind::Empty };
}

#[derive(Clone)]
pub enum Kind {
    Empty,
    Image(Pivot),
    Mesh { geometry: Rc<Geometry>, deforms: bool },
    Armature { plays: Vec<String> },
    HitArea(HitShape),
}

/// A point of the untrimmed picture.
#[derive(Clone, Copy)]
pub enum Pivot {
    Fraction(DVec2),
    Pixels(DVec2),
}

#[derive(Default)]
pub struct Geometry {
    pub vertices: Vec<DVec2>,
    pub uvs: Vec<DVec2>,
    pub triangles: Vec<[u32; 3]>,
    pub weights: Option<Weights>,
    /// Where a .dbbin stores it, which is how its deform keys name it.
    pub binary_offset: Option<usize>,
}

pub struct Weights {
    /// A bone, and its `bone_from_mesh` at bind time.
    pub binds: Vec<(usize, DAffine2)>,
    /// For each vertex, places in `binds` with their weights.
    pub influences: Vec<Vec<(usize, f64)>>,
}

#[derive(Default)]
pub struct Action {
    pub name: String,
    pub frames: u32,
    /// Zero loops for ever.
    pub plays: u32,
    /// Multiplies the running time.
    pub time_scale: f64,
    /// How long a game cross-fades into it, unless it asks for another time.
    pub fade_in_seconds: f64,
    pub bones: BTreeMap<usize, BoneKeys>,
    pub slots: BTreeMap<usize, SlotKeys>,
    pub constraints: BTreeMap<usize, Timeline<IkPose>>,
    /// Slots from back to front; empty for the setup order.
    pub draw_order: Timeline<Vec<usize>>,
    pub cues: Vec<Cue>,
}

/// Offsets from the setup pose, and for `scale` a factor.
#[derive(Default)]
pub struct BoneKeys {
    pub position: Timeline<DVec2>,
    /// Rotation and skew.
    pub turn: Timeline<DVec2>,
    /// Whether the tween from the last key back to the first undoes every turn made on the way.
    pub unwinds: bool,
    pub scale: Timeline<DVec2>,
    pub alpha: Timeline<f64>,
}

#[derive(Default)]
pub struct SlotKeys {
    pub display: Timeline<i32>,
    pub colour: Timeline<Colour>,
    pub alpha: Timeline<f64>,
    pub z_index: Timeline<f64>,
    pub deforms: Vec<(Rc<Geometry>, Timeline<Deform>)>,
}

/// Offsets of a run of a mesh's coordinates, which may start at a y. The rest do not move.
#[derive(Clone, Default, PartialEq)]
pub struct Deform {
    pub start: usize,
    pub numbers: Vec<f64>,
}

/// Something that happens at a frame.
#[derive(Clone)]
pub struct Cue {
    pub frame: u32,
    pub kind: CueKind,
    pub name: String,
    pub bone: Option<usize>,
    pub slot: Option<usize>,
    pub ints: Vec<f64>,
    pub floats: Vec<f64>,
    pub strings: Vec<String>,
}

impl Cue {
    /// Whether it makes its own armature play another action.
    pub fn is_jump(&self) -> bool {
        self.kind == CueKind::Play && self.bone.is_none() && self.slot.is_none()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum CueKind {
    Play,
    Event,
    Sound,
}
