//! Reads and writes the shape or text that a texture has in place of a file.

use glam::DVec2;
use serde_json::Value;

use super::fields::{Fields, numbers};
use super::read::named;
use crate::Error;
use crate::art::{Align, Art, Course, Figure, Frame, Gradient, Paint, Rgba, Text, TextStyle, parse_rgba, rgba_text};
use crate::io::{Json, number};

#[rustfmt::skip]
const KEYS: [&str; 18] = [
    "type", "x", "y", "w", "h", "radius", "fill", "stroke", "strokeWidth",
    "text", "font", "size", "bold", "italic", "align", "lineHeight", "letterSpacing", "outlines",
];
const STROKE_WIDTH: f64 = 2.0;

impl Art {
    /// As it is saved.
    pub fn to_json(&self) -> Value {
        let of_type = |kind: &str| Fields::default().set("type", kind);
        let shape = |kind, Frame { corner, size }: Frame| {
            of_type(kind).number("x", corner.x).number("y", corner.y).number("w", size.x).number("h", size.y)
        };
        let figure = match &self.figure {
            Figure::Rectangle(frame, radius) => shape("rectangle", *frame).number_unless("radius", *radius, 0.0),
            Figure::Ellipse(frame) => shape("ellipse", *frame),
            Figure::Text(text) => write_style(of_type("text").set("text", &*text.content), &text.style),
        };
        figure
            .maybe("fill", self.fill.as_ref().map(write_paint))
            .maybe("stroke", self.stroke.as_ref().map(write_paint))
            .number_unless("strokeWidth", self.stroke_width, STROKE_WIDTH)
            .maybe("outlines", self.text().map(|text| &*text.outlines))
            .with_unknown(&self.extra)
            .into()
    }

    /// From what [`Self::to_json`] gave.
    pub fn from_json(value: &Value) -> Result<Self, Error> {
        read(Json::new(value))
    }
}

fn write_style(fields: Fields, style: &TextStyle) -> Fields {
    let usual = TextStyle::default();
    fields
        .set("font", &*style.font)
        .number("size", style.size)
        .flag_unless("bold", style.bold, false)
        .flag_unless("italic", style.italic, false)
        .set("align", style.align.name())
        .number_unless("lineHeight", style.line_height, usual.line_height)
        .number_unless("letterSpacing", style.letter_spacing, usual.letter_spacing)
}

fn write_paint(paint: &Paint) -> Value {
    let gradient = match paint {
        Paint::Solid(colour) => return rgba_text(*colour).into(),
        Paint::Gradient(gradient) => gradient,
    };
    let fields = match gradient.course {
        Course::Linear { degrees } => Fields::default().set("type", "linear").number("angle", degrees),
        Course::Radial { center, radius } => {
            Fields::default().set("type", "radial").set("center", numbers(center.to_array())).number("radius", radius)
        }
    };
    let stops = gradient.stops.iter().map(|(at, colour)| Value::from([number(*at), rgba_text(*colour).into()]));
    fields.set("stops", stops.collect::<Value>()).with_unknown(&gradient.extra).into()
}

pub(super) fn read(json: Json) -> Result<Art, Error> {
    let frame = || {
        let corner = DVec2::new(json.number_or("x", 0.0)?, json.number_or("y", 0.0)?);
        Ok::<_, Error>(Frame {
            corner,
            size: DVec2::new(json.require("w")?.positive()?, json.require("h")?.positive()?),
        })
    };
    let kind = json.object()?.require("type")?;
    let figure = match kind.text()?.as_str() {
        "rectangle" => Figure::Rectangle(frame()?, json.optional("radius", length)?.unwrap_or(0.0)),
        "ellipse" => Figure::Ellipse(frame()?),
        "text" => Figure::Text(read_text(json)?),
        _ => return Err(kind.expected("\"rectangle\", \"ellipse\" or \"text\"")),
    };
    Ok(Art {
        figure,
        fill: json.optional("fill", read_paint)?,
        stroke: json.optional("stroke", read_paint)?,
        stroke_width: json.optional("strokeWidth", length)?.unwrap_or(STROKE_WIDTH),
        extra: json.unknown(&KEYS),
    })
}

fn read_text(json: Json) -> Result<Text, Error> {
    let usual = TextStyle::default();
    let align = |name: Json| named(name, "alignment", |name| Align::ALL.into_iter().find(|each| each.name() == name));
    let style = TextStyle {
        font: json.text_or("font", &usual.font)?,
        size: json.optional("size", Json::positive)?.unwrap_or(usual.size),
        bold: json.flag_or("bold", false)?,
        italic: json.flag_or("italic", false)?,
        align: json.optional("align", align)?.unwrap_or(usual.align),
        line_height: json.optional("lineHeight", Json::positive)?.unwrap_or(usual.line_height),
        letter_spacing: json.number_or("letterSpacing", usual.letter_spacing)?,
    };
    Ok(Text { content: json.require("text")?.text()?, style, outlines: json.require("outlines")?.text()?.into() })
}

fn read_paint(json: Json) -> Result<Paint, Error> {
    if !json.value().is_object() {
        return colour(json).map(Paint::Solid);
    }
    let kind = json.require("type")?;
    let course = match kind.text()?.as_str() {
        "linear" => Course::Linear { degrees: json.number_or("angle", 0.0)? },
        "radial" => Course::Radial {
            center: json.optional("center", Json::array::<2>)?.map_or(DVec2::splat(0.5), DVec2::from),
            radius: json.optional("radius", Json::positive)?.unwrap_or(0.5),
        },
        _ => return Err(kind.expected("\"linear\" or \"radial\"")),
    };
    let stop = |stop: Json| match *stop.items()?.as_slice() {
        [at, paint] if (0.0..=1.0).contains(&at.number()?) => Ok((at.number()?, colour(paint)?)),
        _ => Err(stop.error("expected a place from 0 to 1 and a colour")),
    };
    let stops = json.require("stops")?.items()?.into_iter().map(stop).collect::<Result<Vec<_>, Error>>()?;
    if stops.len() < 2 {
        return Err(json.error("a gradient needs two stops or more"));
    }
    Ok(Paint::Gradient(Gradient {
        course,
        stops,
        extra: json.unknown(&["type", "angle", "center", "radius", "stops"]),
    }))
}

fn colour(json: Json) -> Result<Rgba, Error> {
    json.value()
        .as_str()
        .and_then(parse_rgba)
        .ok_or_else(|| json.expected("a colour like \"#80c0ff\" or \"#80c0ff40\""))
}

fn length(json: Json) -> Result<f64, Error> {
    Some(json.number()?).filter(|length| *length >= 0.0).ok_or_else(|| json.expected("a number from 0 up"))
}
