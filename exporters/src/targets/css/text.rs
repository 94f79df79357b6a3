//! Live text as real text. It is SVG, which sets a line on its baseline and paints it just as the editor does.

use moorea_engine::unstable::art::{Align, TextStyle};

use super::keyframes::number;
use crate::ExportError;
use crate::flat::Lettering;
use crate::text::escape_html;

pub(super) struct LiveText {
    /// The name by which a page finds it.
    pub layer: String,
    pub html: String,
    pub rule: String,
}

impl LiveText {
    /// For the inside of the element of a class.
    pub fn new(class: &str, lettering: &Lettering) -> Result<Self, ExportError> {
        let Lettering { layer, art, text, picture_from_art } = lettering;
        let [(fill, fill_definition), (stroke, stroke_definition)] =
            art.svg_paints(class).map_err(|cause| ExportError::Encode(format!("layer {layer:?}: {cause}")))?;
        let mut declarations = format!("{};fill:{fill};stroke:{stroke}", font_declarations(&text.style));
        if art.stroke.is_some() {
            // The fill covers the inner half.
            let width = number(art.stroke_width * if art.fill.is_some() { 2.0 } else { 1.0 }, 3);
            declarations += &format!(";stroke-width:{width}px;stroke-linejoin:round;paint-order:stroke");
        }
        let line = |(index, line): (usize, &str)| match (index, escape_html(&line.replace('\t', "    "))) {
            (0, line) => line,
            (_, line) => format!("<tspan x=0 y={}>{line}</tspan>", text.style.baseline(index)),
        };
        let lines: String = text.content.lines().enumerate().map(line).collect();
        let matrix = picture_from_art.to_cols_array().map(|term| number(term, 5)).join(" ");
        let (name, baseline) = (escape_html(layer), text.style.baseline(0));
        let html = format!(
            "<svg width=1 height=1>{fill_definition}{stroke_definition}\
             <text transform=\"matrix({matrix})\" y={baseline} data-text=\"{name}\">{lines}</text></svg>"
        );
        Ok(Self { layer: layer.clone(), html, rule: format!(".{class} text{{{declarations}}}\n") })
    }
}

fn font_declarations(style: &TextStyle) -> String {
    let slant = if style.italic { "italic " } else { "" };
    let weight = style.weight();
    let anchor = match style.align {
        Align::Left => "start",
        Align::Center => "middle",
        Align::Right => "end",
    };
    let (size, family, spacing) = (number(style.size, 3), css_string(&style.font), number(style.letter_spacing, 3));
    format!("font:{slant}{weight} {size}px {family},Inter,sans-serif;letter-spacing:{spacing}px;text-anchor:{anchor}")
}

/// In plain ASCII, with nothing that could end the string or a `<style>` around it.
fn css_string(text: &str) -> String {
    let spell = |c: char| if c.is_ascii_alphanumeric() || c == ' ' { c.into() } else { format!("\\{:x} ", c as u32) };
    format!("\"{}\"", text.chars().map(spell).collect::<String>())
}
