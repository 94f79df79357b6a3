//! Keys as text. Everything in it goes by name.

mod copy;
mod paste;

use moorea_engine::unstable::{Channel, Document, Extra, Subject};
use serde::{Deserialize, Serialize};

pub use self::copy::copy;
pub use self::paste::{Pasted, paste};
use crate::edit::mesh::MeshId;

#[derive(Serialize, Deserialize)]
struct Clip {
    /// Frames from the first key to the last one that plays. Its name marks the text as ours.
    #[serde(rename = "mooreaKeysLength")]
    length: u32,
    tracks: Vec<ClipTrack>,
    images: Vec<ClipImage>,
    pictures: Vec<ClipPicture>,
}

#[derive(Serialize, Deserialize)]
struct ClipTrack {
    owner: Owner,
    channel: String,
    /// The name of the mesh that a deform track bends.
    mesh: Option<String>,
    /// How many vertices that mesh had.
    vertices: Option<usize>,
    /// The number in the setup pose, from which the motion is measured.
    setup: Option<f64>,
    keys: Vec<(f64, ClipValue, ClipEase)>,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Owner {
    Action,
    Layer(LayerName),
    Constraint(String),
}

/// A layer's name, and how many layers above it have the same one.
#[derive(PartialEq, Serialize, Deserialize)]
struct LayerName(String, usize);

#[derive(Serialize, Deserialize)]
enum ClipValue {
    Number(f64),
    Tint([f64; 3]),
    Blank,
    Image(String),
    Display(String),
    Offsets(Vec<[f64; 2]>),
    Play(String),
    Flag(bool),
    Events(Vec<ClipEvent>),
    Order(Vec<LayerName>),
    Unknown(Extra),
}

#[derive(Serialize, Deserialize)]
enum ClipEase {
    Named(String),
    Bezier([f64; 4]),
    Table(Vec<f64>),
}

#[derive(Serialize, Deserialize)]
struct ClipEvent {
    name: String,
    layer: Option<LayerName>,
    data: serde_json::Value,
    extra: Extra,
}

/// A texture, for a project that has none of its name.
#[derive(Serialize, Deserialize)]
struct ClipImage {
    name: String,
    /// An index into [`Clip::pictures`].
    picture: usize,
    corner: [f64; 2],
    size: [f64; 2],
    rotated: bool,
    /// Offset and whole size.
    trim: Option<[[f64; 2]; 2]>,
    scale: f64,
    abuts: bool,
    /// Its size follows its picture's.
    fills_picture: bool,
}

#[derive(Serialize, Deserialize)]
struct ClipPicture {
    file: String,
    /// `None` for a file that is missing.
    base64: Option<String>,
    /// The shape or text that it shows, which stays editable.
    art: Option<serde_json::Value>,
}

/// Whether a text was made by [`copy`], going by its start.
pub fn are_in(text: &str) -> bool {
    text.starts_with(r#"{"mooreaKeysLength":"#)
}

/// Of the mesh that a channel deforms, if it does.
fn vertex_count(document: &Document, subject: Subject, channel: Channel) -> Option<usize> {
    let (Subject::Layer(layer), Channel::Deform(display)) = (subject, channel) else { return None };
    Some(MeshId { layer, display }.mesh(document).ok()?.vertices.len())
}
