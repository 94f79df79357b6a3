//! The keys of every element through one clip.

use std::collections::BTreeSet;

use glam::DVec2;
use indexmap::IndexMap;
use moorea_engine::unstable::colour_text;

use super::SCOPE;
use super::keyframes::{self, Key, Track, number};
use super::motion::{self, Body};
use crate::flat::Step;

pub(super) type Properties = IndexMap<&'static str, Vec<Key>>;

pub(super) struct Keying {
    pub last_step: usize,
    /// By class.
    pub elements: IndexMap<String, Properties>,
    tints: BTreeSet<Tint>,
}

/// How far what an element paints may reach, which a tint's filter has to know.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    OwnBox,
    Anywhere,
}

type Tint = ([u8; 3], Reach);

impl Keying {
    pub fn new(last_step: usize) -> Self {
        Self { last_step, elements: IndexMap::new(), tints: BTreeSet::new() }
    }

    pub fn set(&mut self, class: &str, property: &'static str, keys: Vec<Key>) {
        let properties = self.elements.entry(class.to_owned()).or_default();
        properties.extend((!keys.is_empty()).then_some((property, keys)));
    }

    /// Adds what `key` sets for a clip of one step. Such keys hold to the end of any clip.
    pub fn hold(&mut self, key: impl FnOnce(&mut Self)) {
        let mut still = Self::new(0);
        key(&mut still);
        self.elements.extend(still.elements);
        self.tints.extend(still.tints);
    }

    pub fn show(&mut self, class: &str) {
        self.set(class, "display", keyframes::constant("block"));
    }

    /// Shows an element in a track's alpha, and not at all where that is empty.
    pub fn fade(&mut self, class: &str, track: &Track) {
        self.show(class);
        self.set(class, "opacity", keyframes::opacities(track, self.last_step));
    }

    pub fn tint(&mut self, class: &str, track: &Track, reach: Reach) {
        let filter = |(at, step): &(usize, &Step)| match step.from.tint.map(|share| (share * 255.0).round() as u8) {
            [u8::MAX, u8::MAX, u8::MAX] => (*at, "none".to_owned()),
            levels => {
                self.tints.insert((levels, reach));
                (*at, format!("url(#{})", filter_id((levels, reach))))
            }
        };
        let keys = keyframes::stepped(track.iter().map(filter));
        self.set(class, "filter", keys);
    }

    pub fn transform(&mut self, class: &str, body: &Body, track: &Track) {
        self.set(class, "transform", motion::transforms(&[body], track, self.last_step).pop().unwrap_or_default());
    }
}

/// The SVG filters that some keyings' tints name.
pub(super) fn tint_filters<'a>(keyings: impl Iterator<Item = &'a Keying>, stage_size: DVec2) -> String {
    let (near, side) = (-2.0 * stage_size.max_element(), 4.0 * stage_size.max_element());
    let filter = |tint: Tint| {
        let [red, green, blue] = tint.0.map(|level| number(f64::from(level) / 255.0, 3));
        let matrix = format!("{red} 0 0 0 0 0 {green} 0 0 0 0 0 {blue} 0 0 0 0 0 1 0");
        let region = match tint.1 {
            Reach::OwnBox => String::new(),
            Reach::Anywhere => format!(" filterUnits=userSpaceOnUse x={near} y={near} width={side} height={side}"),
        };
        format!("<filter id={}{region}><feColorMatrix values=\"{matrix}\"/></filter>", filter_id(tint))
    };
    let tints: BTreeSet<_> = keyings.flat_map(|keying| &keying.tints).copied().collect();
    if tints.is_empty() {
        return String::new();
    }
    let filters: String = tints.into_iter().map(filter).collect();
    format!("<svg width=0 height=0 color-interpolation-filters=sRGB>{filters}</svg>")
}

fn filter_id((levels, reach): Tint) -> String {
    colour_text(levels).replace('#', &format!("{SCOPE}-{}", if reach == Reach::OwnBox { 't' } else { 'w' }))
}
