//! Pictures that can be drawn again at any scale: editable shapes and text, and SVG files.

mod fonts;
mod guard;
mod markup;
mod typeset;
mod vector;

use std::sync::Arc;

use glam::DVec2;

pub use fonts::{BUNDLED_FAMILY, BUNDLED_FONT, Family, Fonts};
pub(crate) use vector::Vector;

use crate::doc::Extra;

/// Red, green, blue and straight alpha.
pub type Rgba = [u8; 4];

/// A shape or a text, in pixels about the image's (0, 0).
#[derive(Clone, Debug, PartialEq)]
pub struct Art {
    /// Its outline.
    pub figure: Figure,
    /// What is inside the outline.
    pub fill: Option<Paint>,
    /// Centred on a shape's outline, and outside a text's.
    pub stroke: Option<Paint>,
    /// Kept while there is no stroke.
    pub stroke_width: f64,
    /// Unknown keys.
    pub extra: Extra,
}

/// The kinds of [`Art`].
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// A box with corners of a radius, which may be 0.
    Rectangle(Frame, f64),
    /// The ellipse that fills a box.
    Ellipse(Frame),
    /// Lines of text.
    Text(Text),
}

/// An upright box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Top-left.
    pub corner: DVec2,
    /// Width and height.
    pub size: DVec2,
}

/// Text whose first line has its left end, middle or right end at (0, 0).
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// Lines are joined by `\n`.
    pub content: String,
    /// How it is set.
    pub style: TextStyle,
    /// SVG path data from [`Fonts::outline`]. This alone is drawn, so drawing needs no font.
    pub outlines: Arc<str>,
}

/// Everything that decides the shapes of a text's letters.
#[derive(Clone, Debug, PartialEq)]
pub struct TextStyle {
    /// The name of a family.
    pub font: String,
    /// In pixels.
    pub size: f64,
    /// Imitated in a family that has no bold.
    pub bold: bool,
    /// Imitated in a family that has no italic.
    pub italic: bool,
    /// Which point of each line is at x = 0.
    pub align: Align,
    /// From one baseline to the next, as a multiple of the size.
    pub line_height: f64,
    /// In pixels.
    pub letter_spacing: f64,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self {
            font: BUNDLED_FAMILY.to_owned(),
            size: 40.0,
            bold: false,
            italic: false,
            align: Align::Center,
            line_height: 1.2,
            letter_spacing: 0.0,
        }
    }
}

/// How the lines of a text line up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// At their left ends.
    Left,
    /// At their middles.
    Center,
    /// At their right ends.
    Right,
}

impl Align {
    /// From left to right.
    pub const ALL: [Self; 3] = [Self::Left, Self::Center, Self::Right];

    /// Its name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Center => "center",
            Self::Right => "right",
        }
    }
}

/// What a fill or a stroke is painted with.
#[derive(Clone, Debug, PartialEq)]
pub enum Paint {
    /// One colour.
    Solid(Rgba),
    /// Colours that blend across the figure's box.
    Gradient(Gradient),
}

/// Colours that blend.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient {
    /// Which way they run.
    pub course: Course,
    /// Two or more, each with its place from 0 to 1, in any order.
    pub stops: Vec<(f64, Rgba)>,
    /// Unknown keys.
    pub extra: Extra,
}

/// The way that a gradient runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Course {
    /// From one side of the box to the other.
    Linear {
        /// 0 runs to the right, and 90 down.
        degrees: f64,
    },
    /// Outward, stretched as the box is.
    Radial {
        /// From 0 to 1 across the box.
        center: DVec2,
        /// As a share of the box.
        radius: f64,
    },
}

impl Art {
    /// A figure in one colour, with no stroke.
    pub fn filled(figure: Figure, colour: Rgba) -> Self {
        Self { figure, fill: Some(Paint::Solid(colour)), stroke: None, stroke_width: 2.0, extra: Extra::new() }
    }

    /// Its text, unless it is a shape.
    pub fn text(&self) -> Option<&Text> {
        if let Figure::Text(text) = &self.figure { Some(text) } else { None }
    }

    /// The whole pixels that it may paint.
    pub fn bounds(&self) -> Result<Frame, String> {
        let frame = self.figure.frame()?;
        let reach = match (&self.stroke, &self.figure) {
            (None, _) => 0.0,
            (_, Figure::Text(_)) => self.stroke_width,
            _ => self.stroke_width / 2.0,
        };
        let corner = (frame.corner - reach).floor();
        Ok(Frame { corner, size: (frame.corner + frame.size + reach).ceil() - corner })
    }
}

impl Figure {
    /// The box round its outline, or why it has none.
    pub fn frame(&self) -> Result<Frame, String> {
        match self {
            Self::Rectangle(frame, _) | Self::Ellipse(frame) if frame.size.min_element() > 0.0 => Ok(*frame),
            Self::Rectangle(..) | Self::Ellipse(_) => Err("the shape has no width or no height".to_owned()),
            Self::Text(text) => typeset::frame_of(&text.outlines),
        }
    }

    /// A shape's box, to change.
    pub fn frame_mut(&mut self) -> Option<&mut Frame> {
        match self {
            Self::Rectangle(frame, _) | Self::Ellipse(frame) => Some(frame),
            Self::Text(_) => None,
        }
    }
}

/// A colour from six hex digits, or eight with alpha, with or without a `#`.
pub fn parse_rgba(text: &str) -> Option<Rgba> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    match digits.len() {
        6 => Some((number << 8 | 0xff).to_be_bytes()),
        8 => Some(number.to_be_bytes()),
        _ => None,
    }
}

/// `#rrggbb`, or `#rrggbbaa` unless it is opaque.
pub fn rgba_text(colour: Rgba) -> String {
    let number = u32::from_be_bytes(colour);
    if colour[3] == u8::MAX { format!("#{:06x}", number >> 8) } else { format!("#{number:08x}") }
}
