//! A real link or button for each hit area.

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::HitShape;

use super::keyframes::{self, number, track_of};
use super::keying::Keying;
use super::motion::Body;
use super::states::button_class;
use super::take::{Take, bare_piece};
use crate::flat::{Button, Buttons, Entry, Staging};
use crate::text::escape_html;

/// One of the shapes that a button's layer can show.
pub(super) struct Link<'a> {
    button: &'a Button,
    /// Into [`Buttons::all`], and into that button's shapes.
    indices: (usize, usize),
    class: String,
    /// Its box, in the shape's coordinates.
    corner: DVec2,
    size: DVec2,
    has_rivals: bool,
}

/// In the order of the layers, which the Tab key follows.
pub(super) fn links(buttons: &Buttons) -> Vec<Link<'_>> {
    let mut links = Vec::new();
    for (index, button) in buttons.all.iter().enumerate() {
        for (shape, outline) in button.shapes.iter().enumerate() {
            let (corner, size) = match outline {
                HitShape::Rectangle(size) | HitShape::Ellipse(size) => (-size.abs() / 2.0, size.abs()),
                HitShape::Polygon(points) => {
                    let low = points.iter().copied().reduce(DVec2::min).unwrap_or_default();
                    (low, points.iter().copied().fold(low, DVec2::max) - low)
                }
            };
            let (class, has_rivals) = (format!("{}-{shape}", button_class(index)), buttons.all.len() > 1);
            links.push(Link { button, indices: (index, shape), class, corner, size, has_rivals });
        }
    }
    links
}

impl Link<'_> {
    fn body(&self) -> Body {
        Body::boxed(DVec2::ZERO, self.size, (-self.corner).round())
    }

    pub fn html(&self) -> String {
        let Button { layer, label, link, .. } = self.button;
        let (layer, label) = (escape_html(layer), escape_html(if label.trim().is_empty() { layer } else { label }));
        let classes = format!("{} {}", self.class, button_class(self.indices.0));
        let attributes = format!("class=\"{classes}\" aria-label=\"{label}\" data-button=\"{layer}\"");
        match link {
            Some(link) => format!("<a href=\"{}\" {attributes}></a>", escape_html(link)),
            None => format!("<button type=button {attributes}></button>"),
        }
    }

    pub fn rule(&self) -> String {
        let pixels = |point: DVec2| point.to_array().map(|at| number(at, 2) + "px");
        let outline = match &self.button.shapes[self.indices.1] {
            HitShape::Rectangle(_) => String::new(),
            HitShape::Ellipse(_) => ";border-radius:50%;clip-path:ellipse(50% 50%)".to_owned(),
            HitShape::Polygon(points) => {
                let points: String =
                    points.iter().map(|at| format!(",{}", pixels(at - self.corner).join(" "))).collect();
                format!(";clip-path:polygon(evenodd{points})")
            }
        };
        let (class, [width, height]) = (&self.class, pixels(self.size));
        format!(".{class}.{class}{{width:{width};height:{height};{}{outline}}}\n", self.body().origin_declaration())
    }

    /// While its button does not count it is hidden, so that neither the pointer nor the keyboard finds it.
    pub fn key_take(&self, keying: &mut Keying, take: &Take) {
        let (button, shape) = self.indices;
        let piece_of = |staging: &Staging| {
            let area = (*staging.areas.get(button)?).filter(|area| area.shape == shape)?;
            Some(bare_piece(area.stage_from_shape * DAffine2::from_translation(self.corner), 1.0, [1.0; 3]))
        };
        let steps = take.follow(piece_of);
        if steps.is_empty() {
            return;
        }
        let visibility = |staging| if piece_of(staging).is_some() { "visible" } else { "hidden" }.to_owned();
        keying.show(&self.class);
        keying.set(&self.class, "visibility", keyframes::stepped(take.stagings.iter().map(visibility).enumerate()));
        keying.transform(&self.class, &self.body(), &track_of(&steps));
        if self.has_rivals {
            let depth = |at: usize| {
                let areas = take.stagings[at].entries.iter().filter(|entry| matches!(entry, Entry::Area(_)));
                areas.take_while(|entry| **entry != Entry::Area(button)).count()
            };
            let depths = steps.iter().map(|(at, _)| (*at, depth(*at).to_string()));
            keying.set(&self.class, "z-index", keyframes::stepped(depths));
        }
    }
}
