//! From a text and its style to outlines.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use resvg::tiny_skia::{PathSegment, Point};
use resvg::usvg::fontdb::{Family, Style, Weight};
use resvg::usvg::{self, FontData, FontFamily, FontKey, FontResolver, Node};

use super::{Align, BUNDLED_FAMILY, Fonts, Frame, Text, TextStyle};
use crate::limits;

/// From the middle of a line down to its baseline, as a share of the size.
const BASELINE: f64 = 0.36;
/// How far an imitated italic leans.
const SLANT: f64 = 0.2;
/// An imitated bold is struck again this far to each side, as a share of the size.
const OVERSTRIKE: f64 = 0.02;

impl TextStyle {
    /// As CSS counts it. The bundled face is a medium one.
    pub fn weight(&self) -> u16 {
        match self.bold {
            true => 700,
            false if self.font.eq_ignore_ascii_case(BUNDLED_FAMILY) => 500,
            false => 400,
        }
    }

    /// How far below a text's (0, 0) one of its lines stands, counted from 0.
    pub fn baseline(&self, line: usize) -> f64 {
        (self.size * (BASELINE + line as f64 * self.line_height)).round()
    }
}

impl Fonts {
    /// Sets a text. The list says what had to be stood in for: a font that is missing, or characters that none has.
    pub fn outline(&self, content: &str, style: &TextStyle) -> Result<(Text, Vec<String>), String> {
        if content.chars().count() > limits::CHARACTERS {
            return Err(format!("the text is over {} characters long", limits::CHARACTERS));
        }
        let mut setter = Setter::new(self, style).ok_or("no font can be read")?;
        let mut outlines = String::new();
        for (index, line) in content.lines().enumerate() {
            setter.set_line(line, style.baseline(index), &mut outlines)?;
        }
        let mut warnings = Vec::new();
        if !self.has(&style.font) {
            warnings.push(format!("The font “{}” is not installed, so {BUNDLED_FAMILY} stands in", style.font));
        }
        if !setter.undrawn.is_empty() {
            warnings.push(format!("No installed font has an outline for {}", String::from_iter(setter.undrawn)));
        }
        Ok((Text { content: content.to_owned(), style: style.clone(), outlines: outlines.into() }, warnings))
    }
}

/// Chooses a face for each character itself: usvg would set a whole line in the font that one character needs.
struct Setter<'a> {
    fonts: &'a Fonts,
    style: &'a TextStyle,
    weight: Weight,
    slant: Style,
    own_face: FontKey,
    faces: BTreeMap<char, FontKey>,
    undrawn: BTreeSet<char>,
}

impl<'a> Setter<'a> {
    fn new(fonts: &'a Fonts, style: &'a TextStyle) -> Option<Self> {
        let weight = if style.bold { Weight::BOLD } else { Weight::NORMAL };
        let slant = if style.italic { Style::Italic } else { Style::Normal };
        let face = |name| fonts.face(Family::Name(name), weight, slant);
        let own_face = face(&style.font).or_else(|| face(BUNDLED_FAMILY))?;
        Some(Self { fonts, style, weight, slant, own_face, faces: BTreeMap::new(), undrawn: BTreeSet::new() })
    }

    fn face_for(&mut self, character: char) -> FontKey {
        *self.faces.entry(character).or_insert_with(|| {
            let own = Some(self.own_face).filter(|&face| self.fonts.draws(face, character));
            own.or_else(|| self.fonts.fallback(character, self.weight, self.slant)).unwrap_or_else(|| {
                self.undrawn.insert(character);
                self.own_face
            })
        })
    }

    /// One span for each run of a face. Its red and green carry, through usvg, whether to imitate bold and italic.
    fn spans(&mut self, line: &str) -> String {
        let is_xml = |character: &char| !character.is_control() && !matches!(character, '\u{fffe}' | '\u{ffff}');
        let characters: Vec<(FontKey, char)> =
            line.replace('\t', "    ").chars().filter(is_xml).map(|each| (self.face_for(each), each)).collect();
        let span = |run: &[(FontKey, char)]| {
            let face = run.first().map_or(self.own_face, |(face, _)| *face);
            let thickens = u8::from(self.style.bold && !self.fonts.has_bold(face));
            let leans = u8::from(self.style.italic && !self.fonts.is_slanted(face));
            let text: String = run.iter().map(|(_, character)| format!("&#{};", u32::from(*character))).collect();
            format!(r#"<tspan font-family="face{}" fill="rgb({thickens},{leans},0)">{text}</tspan>"#, face.0)
        };
        characters.chunk_by(|a, b| a.0 == b.0).map(span).collect()
    }

    fn set_line(&mut self, line: &str, baseline: f64, outlines: &mut String) -> Result<(), String> {
        let TextStyle { size, letter_spacing, align, .. } = *self.style;
        let anchor = match align {
            Align::Left => "start",
            Align::Center => "middle",
            Align::Right => "end",
        };
        let (weight, spans) = (self.weight.0, self.spans(line));
        let font = format!(r#"font-size="{size}" font-weight="{weight}" letter-spacing="{letter_spacing}""#);
        let text = format!(r#"<text xml:space="preserve" text-anchor="{anchor}" {font}>{spans}</text>"#);
        let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1">{text}</svg>"#);
        let resolvers = usvg::Resolvers { font: &NumberedFaces(self.fonts), ..usvg::Resolvers::default() };
        let tree = usvg::Tree::from_str(&svg, &usvg::Options::default(), &resolvers);
        append_group(tree.map_err(|error| error.to_string())?.root(), size, baseline, outlines);
        Ok(())
    }
}

/// Takes the family `face7` to mean the face with that key.
struct NumberedFaces<'a>(&'a Fonts);

impl FontResolver for NumberedFaces<'_> {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        let FontFamily::Named(name) = font.families().first()? else { return None };
        name.strip_prefix("face")?.parse().ok().map(FontKey)
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, face: FontKey) -> Option<FontData> {
        self.0.load(face)
    }
}

fn append_group(group: &usvg::Group, size: f64, baseline: f64, outlines: &mut String) {
    for node in group.children() {
        match node {
            Node::Group(inner) => append_group(inner, size, baseline, outlines),
            Node::Text(text) => append_group(text.flattened(), size, baseline, outlines),
            Node::Path(path) => append_run(path, size, baseline, outlines),
            Node::Image(_) => {}
        }
    }
}

fn append_run(run: &usvg::Path, size: f64, baseline: f64, outlines: &mut String) {
    let Some(usvg::Paint::Color(marks)) = run.fill().map(usvg::Fill::paint) else { return };
    let strikes: &[f64] = if marks.red > 0 { &[-OVERSTRIKE, 0.0, OVERSTRIKE] } else { &[0.0] };
    let slant = if marks.green > 0 { SLANT } else { 0.0 };
    for strike in strikes {
        let point = |point: &Point| {
            let (x, y) = (f64::from(point.x), f64::from(point.y));
            let [x, y] = [x - slant * y + strike * size, y + baseline].map(|at| (at * 100.0).round() / 100.0 + 0.0);
            format!("{x} {y}")
        };
        for segment in run.data().segments() {
            let (command, points) = match segment {
                PathSegment::MoveTo(to) => ('M', vec![to]),
                PathSegment::LineTo(to) => ('L', vec![to]),
                PathSegment::QuadTo(control, to) => ('Q', vec![control, to]),
                PathSegment::CubicTo(first, second, to) => ('C', vec![first, second, to]),
                PathSegment::Close => ('Z', Vec::new()),
            };
            outlines.push(command);
            outlines.push_str(&points.iter().map(point).collect::<Vec<_>>().join(" "));
        }
    }
}

/// The box round a text's outlines. This is also the check that they are path data and nothing else.
pub(super) fn frame_of(outlines: &str) -> Result<Frame, String> {
    const DAMAGED: &str = "the outlines are not pairs of numbers after M, L, Q, C and Z";
    let words = outlines.split(['M', 'L', 'Q', 'C', 'Z', ' ']).filter(|word| !word.is_empty());
    let number = |word: &str| word.parse::<f64>().ok().filter(|number| number.abs() <= limits::NUMBER);
    let numbers = words.map(number).collect::<Option<Vec<_>>>().ok_or(DAMAGED)?;
    let (pairs, []) = numbers.as_chunks::<2>() else { return Err(DAMAGED.to_owned()) };
    let points = || pairs.iter().copied().map(DVec2::from);
    let (low, high) = points().reduce(DVec2::min).zip(points().reduce(DVec2::max)).ok_or("the text is empty")?;
    Ok(Frame { corner: low, size: high - low })
}
