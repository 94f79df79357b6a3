//! From art to the SVG that draws it.

use glam::DVec2;

use super::{Art, Course, Figure, Frame, Gradient, Paint, rgba_text};

impl Art {
    /// An SVG of its [`Self::bounds`].
    pub(crate) fn svg(&self) -> Result<String, String> {
        let (frame, bounds) = (self.figure.frame()?, self.bounds()?);
        let [(fill, fill_definition), (stroke, stroke_definition)] = self.svg_paints("")?;
        let style = format!(r#"fill="{fill}" stroke="{stroke}" stroke-width="{}""#, self.stroke_width);
        let body = match &self.figure {
            Figure::Rectangle(_, radius) => {
                format!(r#"<rect {} rx="{}" {style}/>"#, place(frame), radius.min(frame.size.min_element() / 2.0))
            }
            Figure::Ellipse(_) => {
                let (DVec2 { x, y }, radii) = (frame.corner + frame.size / 2.0, frame.size / 2.0);
                format!(r#"<ellipse cx="{x}" cy="{y}" rx="{}" ry="{}" {style}/>"#, radii.x, radii.y)
            }
            Figure::Text(text) => self.letters(&text.outlines, &fill, &stroke, bounds),
        };
        let Frame { corner: DVec2 { x, y }, size: DVec2 { x: width, y: height } } = bounds;
        let size = format!(r#"width="{width}" height="{height}" viewBox="{x} {y} {width} {height}""#);
        Ok(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size}>{fill_definition}{stroke_definition}{body}</svg>"#
        ))
    }

    /// For its fill and its stroke: an SVG paint, and the element that this refers to, whose id starts with `prefix`.
    pub fn svg_paints(&self, prefix: &str) -> Result<[(String, String); 2], String> {
        let frame = self.figure.frame()?;
        let paints = [(&self.fill, "fill"), (&self.stroke, "stroke")];
        Ok(paints.map(|(with, name)| paint(with.as_ref(), &format!("{prefix}{name}"), frame)))
    }

    /// The inner half of a text's stroke lies under the fill, and is cut away where that would not hide it.
    fn letters(&self, outlines: &str, fill: &str, stroke: &str, bounds: Frame) -> String {
        let inside = format!(r#"<path d="{outlines}" fill="{fill}"/>"#);
        if self.stroke.is_none() {
            return inside;
        }
        let pen = format!(r#"stroke="{stroke}" stroke-width="{}" stroke-linejoin="round""#, 2.0 * self.stroke_width);
        let outside = format!(r#"<path d="{outlines}" fill="none" {pen}/>"#);
        if self.fill.as_ref().is_some_and(is_opaque) {
            return outside + &inside;
        }
        let area = place(bounds);
        let mask = format!(r#"<rect {area} fill="white"/><path d="{outlines}"/>"#);
        format!(
            r#"<mask id="m" maskUnits="userSpaceOnUse" {area}>{mask}</mask><g mask="url(#m)">{outside}</g>{inside}"#
        )
    }
}

fn is_opaque(paint: &Paint) -> bool {
    match paint {
        Paint::Solid(colour) => colour[3] == u8::MAX,
        Paint::Gradient(gradient) => gradient.stops.iter().all(|(_, colour)| colour[3] == u8::MAX),
    }
}

fn place(Frame { corner, size }: Frame) -> String {
    format!(r#"x="{}" y="{}" width="{}" height="{}""#, corner.x, corner.y, size.x, size.y)
}

/// The value of a paint attribute, and the element that it refers to.
fn paint(paint: Option<&Paint>, id: &str, frame: Frame) -> (String, String) {
    match paint {
        None => ("none".to_owned(), String::new()),
        Some(Paint::Solid(colour)) => (rgba_text(*colour), String::new()),
        Some(Paint::Gradient(blend)) => (format!("url(#{id})"), gradient(blend, id, frame)),
    }
}

fn gradient(gradient: &Gradient, id: &str, Frame { corner, size }: Frame) -> String {
    let (element, geometry) = match gradient.course {
        Course::Linear { degrees } => {
            // As in CSS, it is just long enough for its ends to reach two corners.
            let direction = DVec2::from_angle(degrees.to_radians());
            let (middle, half) = (corner + size / 2.0, direction * direction.abs().dot(size) / 2.0);
            let (from, to) = ((middle - half).as_vec2(), (middle + half).as_vec2());
            ("linearGradient", format!(r#"x1="{}" y1="{}" x2="{}" y2="{}""#, from.x, from.y, to.x, to.y))
        }
        Course::Radial { center: DVec2 { x, y }, radius } => {
            let matrix = format!("matrix({} 0 0 {} {} {})", size.x, size.y, corner.x, corner.y);
            ("radialGradient", format!(r#"cx="{x}" cy="{y}" r="{radius}" gradientTransform="{matrix}""#))
        }
    };
    let mut stops = gradient.stops.clone();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    let stop = |(at, colour)| format!(r#"<stop offset="{at}" stop-color="{}"/>"#, rgba_text(colour));
    let stops: String = stops.into_iter().map(stop).collect();
    format!(r#"<{element} id="{id}" gradientUnits="userSpaceOnUse" {geometry}>{stops}</{element}>"#)
}
