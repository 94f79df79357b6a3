//! The settings of springs, which posing plays, and of rigid bodies, which the editor bakes into keys.

use glam::DVec2;

use super::{Extra, LayerId};

/// Makes bones lag, swing and settle about their keyed angles.
#[derive(Clone, Debug, PartialEq)]
pub struct Spring {
    /// The bones that swing, each about its own joint.
    pub bones: Vec<LayerId>,
    /// From 0, which hangs free, to 1.
    pub stiffness: f64,
    /// From 0, which swings on and on, to 1.
    pub damping: f64,
    /// Pixels a second squared, down its symbol.
    pub gravity: f64,
    /// Pixels a second squared, to the right in its symbol.
    pub wind: f64,
    /// From 0 to 1: the share by which the wind rises and falls.
    pub gusts: f64,
    /// From 0, the keyed pose, to 1, the simulated one. Its keys are the weight channel's.
    pub mix: f64,
}

impl Default for Spring {
    fn default() -> Self {
        Self { bones: Vec::new(), stiffness: 0.5, damping: 0.5, gravity: 0.0, wind: 0.0, gusts: 0.5, mix: 1.0 }
    }
}

/// How a layer takes part in a rigid-body simulation.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// What moves it.
    pub kind: BodyKind,
    /// The shape fitted to what it shows.
    pub collider: Collider,
    /// From 0 to 1: the share of its speed that a hit gives back.
    pub bounce: f64,
    /// From 0, ice, to 1, rubber.
    pub friction: f64,
    /// At the start, in stage pixels a second.
    pub velocity: DVec2,
    /// At the start, in degrees a second, clockwise.
    pub spin: f64,
    /// Unknown keys.
    pub extra: Extra,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            kind: BodyKind::Dynamic,
            collider: Collider::Box,
            bounce: 0.3,
            friction: 0.5,
            velocity: DVec2::ZERO,
            spin: 0.0,
            extra: Extra::new(),
        }
    }
}

/// What moves a [`Body`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    /// Gravity and collisions.
    Dynamic,
    /// Nothing.
    Fixed,
    /// Its keys. It pushes dynamic bodies, and is not pushed.
    Keyed,
}

impl BodyKind {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Dynamic, Self::Fixed, Self::Keyed];

    /// Its name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dynamic => "dynamic",
            Self::Fixed => "fixed",
            Self::Keyed => "keyed",
        }
    }
}

/// The shape of a [`Body`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collider {
    /// A rectangle along the layer's axes.
    Box,
    /// A circle.
    Circle,
    /// The tightest outline that has no hollow.
    Hull,
}

impl Collider {
    /// Every shape.
    pub const ALL: [Self; 3] = [Self::Box, Self::Circle, Self::Hull];

    /// Its name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Box => "box",
            Self::Circle => "circle",
            Self::Hull => "hull",
        }
    }
}

/// What all rigid bodies share.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    /// Pixels a second squared.
    pub gravity: DVec2,
    /// The stage's bottom edge is solid.
    pub floor: bool,
    /// The stage's left and right edges are solid.
    pub walls: bool,
    /// How far baked keys may stray from the simulation, in pixels.
    pub tolerance: f64,
    /// Unknown keys.
    pub extra: Extra,
}

impl Default for World {
    fn default() -> Self {
        Self { gravity: DVec2::new(0.0, 980.0), floor: true, walls: false, tolerance: 1.0, extra: Extra::new() }
    }
}
