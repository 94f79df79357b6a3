//! The baked movie, which serialises to what `runtime/data.d.ts` describes.

use std::collections::BTreeSet;
use std::ops::Range;

use moorea_engine::Blend;
use moorea_engine::unstable::Track as DocumentTrack;
use serde::{Serialize, Serializer};

use super::buttons::Button;
use super::scene::Scene;
use super::texts::LiveText;

/// Key times are whole ticks, which halves, thirds and fifths of a frame all are. Keys one tick apart are a jump.
pub(super) const TICKS_PER_FRAME: u32 = 240;

/// Where each channel is among one layer's values.
pub(super) mod channel {
    pub const POSITION: usize = 0;
    pub const ROTATION: usize = 2;
    pub const SKEW: usize = 3;
    pub const SCALE: usize = 4;
    pub const ORIGIN: usize = 6;
    pub const TINT: usize = 8;
    pub const ALPHA: usize = 11;
    /// An index into the displays, before skins, or -1.
    pub const DISPLAY: usize = 12;
    pub const DEPTH: usize = 13;
    pub const COUNT: usize = 14;
}

/// A project reduced to a hierarchy, keys and rectangles of an atlas.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Movie {
    pub(super) format: u32,
    /// The runtime's optional modules that it needs, such as `masks` for `runtime/masks.js`.
    pub(crate) modules: BTreeSet<&'static str>,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) origin: [i32; 2],
    pub(super) fps: f64,
    pub(super) background: Option<String>,
    pub(super) layers: Vec<Layer>,
    pub(super) displays: Vec<Display>,
    pub(super) images: Vec<Image>,
    pub(super) meshes: Vec<Mesh>,
    /// Every channel of every layer, then the deform offsets.
    pub(super) setup: Vec<f64>,
    pub(super) actions: Vec<Action>,
    pub(super) skins: Vec<Skin>,
    pub(super) worn: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) buttons: Vec<Button>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) texts: Vec<LiveText>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) scene: Option<Scene>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Layer {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<usize>,
    /// The layer, and the display of it, that place this one's symbol.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<(usize, usize)>,
    #[serde(skip_serializing_if = "is_normal", serialize_with = "blend_name")]
    pub blend: Blend,
    /// The layers whose alphas cut its pictures.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub masks: Vec<usize>,
    /// It is, or is placed by, a mask that is not drawn.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unpainted: bool,
    /// The node of the rig that it stands for.
    #[serde(skip)]
    pub node: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Display {
    pub layer: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix: Option<[f64; 6]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pivot: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<usize>,
    /// Without an image, a hit area.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<usize>,
    /// Where its offsets start among the values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deform: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bones: Vec<usize>,
}

impl Display {
    pub fn is_hit_area(&self) -> bool {
        self.mesh.is_some() && self.image.is_none()
    }
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Image {
    pub page: usize,
    /// Left, top, width and height on the page: the cutout less its outermost pixels.
    pub cell: [u32; 4],
    /// The same rectangle in the untrimmed image, in document pixels.
    #[serde(rename = "box")]
    pub bounds: [f64; 4],
    pub size: [f64; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(super) struct Mesh {
    pub vertices: Vec<f64>,
    /// From 0 to 1 across the untrimmed image.
    pub uvs: Vec<f64>,
    pub triangles: Vec<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub binds: Vec<[f64; 6]>,
    /// For each vertex, pairs of bone and weight.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub weights: Vec<Vec<f64>>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Skin {
    pub name: String,
    /// From a keyed display to the one shown in its place, or -1.
    pub swaps: Vec<(usize, i64)>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Action {
    pub name: String,
    pub length: u32,
    pub plays: u32,
    pub speed: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
    #[serde(serialize_with = "super::curve::serialize_tracks")]
    pub tracks: Vec<Track>,
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Event {
    pub name: String,
    pub frame: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<String>,
    #[serde(skip_serializing_if = "serde_json::Value::is_null")]
    pub data: serde_json::Value,
    /// Pairs of a keyed display and the one that the skins must show for it, or the event does not fire.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<[usize; 2]>,
}

/// Keys for `count` neighbouring values, joined by straight lines.
#[derive(Clone, Debug)]
pub(super) struct Track {
    pub start: usize,
    pub count: usize,
    pub steps_per_unit: f64,
    /// Rising from 0.
    pub ticks: Vec<u32>,
    /// `count` for each tick.
    pub steps: Vec<f64>,
    /// The curve from which the runtime unpacks the same keys.
    pub packed: String,
}

impl Track {
    /// Writes the values at `tick` into their places.
    pub fn apply(&self, tick: f64, values: &mut [f64]) {
        let mut key = self.ticks.partition_point(|at| f64::from(*at) <= tick).saturating_sub(1);
        self.apply_from(&mut key, tick, values);
    }

    /// Likewise for a rising tick, going on from the `key` that the last one had reached.
    #[inline]
    pub fn apply_from(&self, key: &mut usize, tick: f64, values: &mut [f64]) {
        while self.ticks.get(*key + 1).is_some_and(|next| f64::from(*next) <= tick) {
            *key += 1;
        }
        let key = *key;
        let next = (key + 1).min(self.ticks.len() - 1);
        let span = self.ticks[next] - self.ticks[key];
        let progress = if span > 1 { (tick - f64::from(self.ticks[key])) / f64::from(span) } else { 0.0 };
        for (i, value) in values[self.start..][..self.count].iter_mut().enumerate() {
            let (from, to) = (self.steps[key * self.count + i], self.steps[next * self.count + i]);
            *value = (from + (to - from) * progress) / self.steps_per_unit;
        }
    }
}

impl Movie {
    /// Fills `values` with the pose at a frame of an action, or with the setup pose.
    pub(super) fn sample(&self, action: Option<&Action>, frame: f64, values: &mut Vec<f64>) {
        values.clone_from(&self.setup);
        let tick = (frame.max(0.0) + DocumentTrack::SAME_FRAME) * f64::from(TICKS_PER_FRAME);
        action.iter().flat_map(|action| &action.tracks).for_each(|track| track.apply(tick, values));
    }

    /// Where a display's deform offsets are among the values.
    pub(super) fn offsets_of(&self, display: usize) -> Option<Range<usize>> {
        let Display { deform, mesh, .. } = self.displays[display];
        Some(deform?..deform? + self.meshes[mesh?].vertices.len())
    }

    /// The name and blend of each layer that can show a picture.
    pub(crate) fn layer_blends(&self) -> impl Iterator<Item = (&str, Blend)> {
        let drawing = self.displays.iter().filter(|display| display.image.is_some()).map(|display| display.layer);
        let layers = drawing.collect::<BTreeSet<_>>().into_iter().filter_map(|index| self.layers.get(index));
        layers.filter(|layer| !layer.unpainted).map(|layer| (layer.name.as_str(), layer.blend))
    }

    /// The name of each layer that cuts a picture.
    pub(crate) fn mask_names(&self) -> BTreeSet<&str> {
        let masks = self.layers.iter().flat_map(|layer| &layer.masks);
        masks.filter_map(|mask| self.layers.get(*mask)).map(|mask| mask.name.as_str()).collect()
    }

    /// How many keys all its actions hold.
    pub fn key_count(&self) -> usize {
        self.actions.iter().flat_map(|action| &action.tracks).map(|track| track.ticks.len()).sum()
    }
}

/// Drops digits that no pixel depends on, since they would not compress.
pub(super) fn rounded(number: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    (number * scale).round() / scale + 0.0
}

fn is_normal(blend: &Blend) -> bool {
    *blend == Blend::Normal
}

fn blend_name<S: Serializer>(blend: &Blend, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(blend.name())
}
