//! How a value travels from one key to the next.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

/// Turns the share of time that has passed into the share of the way that is covered.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Ease {
    /// Stays until the next key.
    Hold,
    /// At a steady speed.
    #[default]
    Linear,
    /// One of the usual families.
    Named(Curve, Direction),
    /// Control points `x1, y1, x2, y2`, as in CSS `cubic-bezier()`. Both x are from 0 to 1.
    Bezier([f64; 4]),
    /// Evenly spaced samples from start to end, both included, joined by straight lines.
    Table(Arc<[f64]>),
}

/// A family of named eases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    /// CSS's `ease-in`, `ease-out` and `ease-in-out`.
    Ease,
    /// A quarter or half of a cosine.
    Sine,
    /// Second power.
    Quad,
    /// Third power.
    Cubic,
    /// Fourth power.
    Quart,
    /// Exponential.
    Expo,
    /// A quarter of a circle.
    Circ,
    /// Overshoots once.
    Back,
    /// Swings about the end.
    Elastic,
    /// Rebounds from the end.
    Bounce,
}

/// Which end of a tween a named ease shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The start.
    In,
    /// The end.
    Out,
    /// Both.
    InOut,
}

impl Direction {
    /// Every direction, with its name in files.
    pub const ALL: [(Self, &str); 3] = [(Self::In, "in"), (Self::Out, "out"), (Self::InOut, "in-out")];
}

impl Curve {
    /// Every family, with its name in files.
    pub const ALL: [(Self, &str); 10] = [
        (Self::Ease, "ease"),
        (Self::Sine, "sine"),
        (Self::Quad, "quad"),
        (Self::Cubic, "cubic"),
        (Self::Quart, "quart"),
        (Self::Expo, "expo"),
        (Self::Circ, "circ"),
        (Self::Back, "back"),
        (Self::Elastic, "elastic"),
        (Self::Bounce, "bounce"),
    ];

    fn ease_in(self, t: f64) -> f64 {
        const OVERSHOOT: f64 = 1.70158;
        // Shifted so that it starts at exactly 0.
        let exponential = || ((10.0 * t).exp2() - 1.0) / 1023.0;
        match self {
            Self::Ease => bezier([0.42, 0.0, 1.0, 1.0], t),
            Self::Sine => 1.0 - (t * FRAC_PI_2).cos(),
            Self::Quad => t * t,
            Self::Cubic => t.powi(3),
            Self::Quart => t.powi(4),
            Self::Expo => exponential(),
            Self::Circ => 1.0 - (1.0 - t * t).sqrt(),
            Self::Back => t * t * ((OVERSHOOT + 1.0) * t - OVERSHOOT),
            Self::Elastic => exponential() * ((1.0 - t) * TAU / 0.3).cos(),
            Self::Bounce => {
                // Four parabolas, each half as wide as the next; the last is cut at its top.
                let x = t * 2.75;
                let arcs = [(0.125, 0.125), (0.5, 0.25), (1.25, 0.5), (2.75, 1.0)];
                arcs.iter().map(|(top, half): &(f64, f64)| half * half - (x - top).powi(2)).fold(0.0, f64::max)
            }
        }
    }
}

impl Ease {
    /// The share of the way covered when share `t` of the time has passed. It may overshoot.
    #[inline]
    pub fn progress(&self, t: f64) -> f64 {
        let t = t.clamp(0.0, 1.0);
        match self {
            Self::Hold => 0.0,
            Self::Linear => t,
            Self::Named(curve, direction) => named(*curve, *direction, t),
            Self::Bezier(controls) => bezier(*controls, t),
            Self::Table(samples) => {
                let position = t * samples.len().saturating_sub(1) as f64;
                let index = position as u32;
                let from = samples.get(index as usize).copied().unwrap_or(t);
                let to = samples.get(index as usize + 1).copied().unwrap_or(from);
                from + (to - from) * (position - f64::from(index))
            }
        }
    }

    /// Every ease that has a name, with it: `linear`, `ease-in`, `back-in-out` and so on.
    pub fn named() -> impl Iterator<Item = (String, Self)> {
        let family = |(curve, family): (Curve, &'static str)| {
            Direction::ALL.map(|(direction, end)| (format!("{family}-{end}"), Self::Named(curve, direction)))
        };
        std::iter::once(("linear".to_owned(), Self::Linear)).chain(Curve::ALL.into_iter().flat_map(family))
    }

    /// Its name in files, unless it is a Bézier or a table.
    pub fn name(&self) -> Option<String> {
        match self {
            Self::Hold => Some("hold".to_owned()),
            Self::Linear => Some("linear".to_owned()),
            Self::Named(curve, direction) => {
                let family = Curve::ALL.iter().find(|(each, _)| each == curve)?.1;
                Some(format!("{family}-{}", Direction::ALL.iter().find(|(each, _)| each == direction)?.1))
            }
            Self::Bezier(_) | Self::Table(_) => None,
        }
    }

    /// The ease that a file names.
    pub fn from_name(name: &str) -> Option<Self> {
        match name.split_once('-') {
            None => [("hold", Self::Hold), ("linear", Self::Linear)]
                .into_iter()
                .find(|(each, _)| *each == name)
                .map(|(_, ease)| ease),
            Some((family, end)) => Some(Self::Named(
                Curve::ALL.iter().find(|(_, each)| *each == family)?.0,
                Direction::ALL.iter().find(|(_, each)| *each == end)?.0,
            )),
        }
    }
}

fn named(curve: Curve, direction: Direction, t: f64) -> f64 {
    match direction {
        Direction::In => curve.ease_in(t),
        Direction::Out => 1.0 - curve.ease_in(1.0 - t),
        Direction::InOut if curve == Curve::Ease => bezier([0.42, 0.0, 0.58, 1.0], t),
        Direction::InOut if t < 0.5 => curve.ease_in(2.0 * t) / 2.0,
        Direction::InOut => 1.0 - curve.ease_in(2.0 - 2.0 * t) / 2.0,
    }
}

/// The curve's y where its x is `t`: Newton's steps, kept inside a shrinking bracket.
fn bezier([x1, y1, x2, y2]: [f64; 4], t: f64) -> f64 {
    let along = |a: f64, b: f64, s: f64| 3.0 * s * (1.0 - s) * (a * (1.0 - s) + b * s) + s * s * s;
    let (mut low, mut high, mut s) = (0.0, 1.0, t);
    for _ in 0..48 {
        let error = along(x1, x2, s) - t;
        if error.abs() < 1e-10 {
            break;
        }
        if error > 0.0 {
            high = s
        } else {
            low = s
        }
        let slope = 3.0 * ((1.0 - s) * (1.0 - s) * x1 + 2.0 * s * (1.0 - s) * (x2 - x1) + s * s * (1.0 - x2));
        let next = s - error / slope;
        s = if next > low && next < high { next } else { (low + high) / 2.0 };
    }
    along(y1, y2, s)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_named_ease_runs_from_0_to_1() {
        for (name, ease) in Ease::named() {
            assert!(ease.progress(0.0).abs() < 1e-9 && (ease.progress(1.0) - 1.0).abs() < 1e-9, "{name}");
        }
    }

    #[test]
    fn curves_have_their_known_values() {
        let cases = [
            (Ease::Bezier([0.25, 0.1, 0.25, 1.0]), 0.5, 0.8024),
            (Ease::Bezier([1.0 / 3.0, 0.0, 2.0 / 3.0, 1.0 / 3.0]), 0.3, 0.09),
            (Ease::Named(Curve::Sine, Direction::InOut), 0.25, 0.1464),
            (Ease::Named(Curve::Bounce, Direction::Out), 0.5, 0.7656),
            (Ease::Table([0.0, 0.8, 1.0].into()), 0.75, 0.9),
        ];
        for (ease, t, expected) in cases {
            assert!((ease.progress(t) - expected).abs() < 1e-4, "{ease:?} gave {}", ease.progress(t));
        }
    }
}
