//! How each live text is set, for `runtime/lettering.js` to draw other words in its place.

use std::collections::BTreeSet;

use moorea_engine::unstable::art::{Align, Art, Course, Paint, Rgba, rgba_text};
use moorea_engine::unstable::{Rig, Texture};
use serde::Serialize;

use super::layout::Layout;
use super::movie::Movie;

/// Lengths are in the art's own pixels.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LiveText {
    display: usize,
    /// The art's pixels to one of the document.
    unit: f64,
    /// The atlas's pixels to one of the art.
    density: f64,
    font: String,
    size: f64,
    weight: u16,
    italic: bool,
    /// The share of each line that is left of x = 0.
    align: f64,
    line_height: f64,
    letter_spacing: f64,
    fill: Option<Ink>,
    stroke: Option<Ink>,
    stroke_width: f64,
    /// Whether the fill is too clear to hide the inner half of the stroke.
    hollow: bool,
}

/// A solid colour has one stop.
#[derive(Clone, Debug, Default, Serialize)]
struct Ink {
    stops: Vec<(f64, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    degrees: Option<f64>,
    /// The centre and the radius, as shares of the letters' box.
    #[serde(skip_serializing_if = "Option::is_none")]
    circle: Option<[f64; 3]>,
}

/// One for each text that a live layer can show.
pub(super) fn live_texts(rig: &Rig, layout: &Layout, movie: &Movie, scale: f64) -> Vec<LiveText> {
    let live = rig.nodes().iter().zip(&layout.displays_of).filter(|(node, _)| node.layer.live);
    let text = |&display: &usize| {
        let (id, _) = layout.textures.get_index(movie.displays[display].image?)?;
        LiveText::new(display, rig.document().textures.get(id)?, scale)
    };
    live.flat_map(|(_, displays)| displays.values()).filter_map(text).collect()
}

impl Movie {
    /// The names that `setText` takes.
    pub(crate) fn live_layers(&self) -> BTreeSet<&str> {
        self.texts.iter().map(|text| &*self.layers[self.displays[text.display].layer].name).collect()
    }
}

impl LiveText {
    fn new(display: usize, texture: &Texture, scale: f64) -> Option<Self> {
        let art @ Art { fill, stroke, stroke_width, .. } = texture.art()?;
        let style = &art.text()?.style;
        Some(Self {
            display,
            unit: texture.scale,
            density: scale,
            font: style.font.clone(),
            size: style.size,
            weight: style.weight(),
            italic: style.italic,
            align: match style.align {
                Align::Left => 0.0,
                Align::Center => 0.5,
                Align::Right => 1.0,
            },
            line_height: style.line_height,
            letter_spacing: style.letter_spacing,
            fill: fill.as_ref().map(Ink::new),
            stroke: stroke.as_ref().filter(|_| *stroke_width > 0.0).map(Ink::new),
            stroke_width: *stroke_width,
            hollow: fill.as_ref().is_none_or(|fill| stops(fill).iter().any(|(_, colour)| colour[3] < u8::MAX)),
        })
    }
}

impl Ink {
    fn new(paint: &Paint) -> Self {
        let stops = stops(paint).into_iter().map(|(at, colour)| (at.clamp(0.0, 1.0), rgba_text(colour))).collect();
        let solid = Self { stops, ..Self::default() };
        let Paint::Gradient(gradient) = paint else { return solid };
        match gradient.course {
            Course::Linear { degrees } => Self { degrees: Some(degrees), ..solid },
            Course::Radial { center, radius } => Self { circle: Some([center.x, center.y, radius.max(0.0)]), ..solid },
        }
    }
}

fn stops(paint: &Paint) -> Vec<(f64, Rgba)> {
    match paint {
        Paint::Solid(colour) => vec![(0.0, *colour)],
        Paint::Gradient(gradient) => gradient.stops.clone(),
    }
}
