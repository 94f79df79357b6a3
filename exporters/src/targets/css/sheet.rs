//! The rules by which an action's class sets the elements going.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use moorea_engine::unstable::Rig;

use super::elements::Elements;
use super::keyframes::{self, Keys, number};
use super::{SCOPE, STEPS_PER_FRAME};
use crate::flat::{Clip, Piece, Step};
use crate::text::{css_colour, escape_html};
use crate::{ExportError, Progress};

/// They change nothing. With no keys at all, a browser would run the animation on its main thread.
const IDLE_KEYS: &str = "0%,100%{rotate:0deg}";

pub(super) struct Sheet<'a> {
    rig: &'a Rig,
    rules: String,
    /// Each clip, and the inside of one of its `@keyframes`. Clips share none: only a new name restarts.
    animations: IndexSet<(usize, String)>,
    clip_count: usize,
    tints: BTreeSet<[u8; 3]>,
    event_tags: Vec<String>,
}

impl<'a> Sheet<'a> {
    pub fn new(rig: &'a Rig) -> Self {
        let (animations, tints) = (IndexSet::new(), BTreeSet::new());
        Self { rig, rules: String::new(), animations, clip_count: 0, tints, event_tags: Vec::new() }
    }

    pub fn add_clip(
        &mut self,
        clip: &Clip,
        class: &str,
        tracks: &BTreeMap<usize, Vec<(usize, &Step)>>,
        elements: &Elements,
        progress: &Progress,
    ) -> Result<(), ExportError> {
        self.clip_count += 1;
        self.add_clock(clip, class);
        let last_step = (clip.length * STEPS_PER_FRAME) as usize;
        for (slot, track) in tracks {
            progress.check()?;
            let element = elements.of_slot(*slot);
            let mut own = vec![
                ("display", keyframes::stepped(track, |_| "block".into())),
                ("opacity", keyframes::opacities(track, last_step)),
                ("filter", keyframes::stepped(track, |piece| self.tint_filter(piece))),
            ];
            for (sprite, keys) in element.sprites.iter().zip(keyframes::transforms(&element.sprites, track, last_step))
            {
                match element.is_mesh() {
                    true => self.add_rule(class, &sprite.class, &[("transform", keys)], last_step),
                    false => own.push(("transform", keys)),
                }
            }
            self.add_rule(class, &element.class, &own, last_step);
        }
        Ok(())
    }

    /// The movie's own element runs an idle animation, so that a page hears it loop and end. So does an empty
    /// element for each event, starting late by the event's time.
    fn add_clock(&mut self, clip: &Clip, class: &str) {
        let seconds = |frames: f64| number(frames / (self.rig.document().fps() * clip.speed), 7);
        let count = if clip.plays == 0 { "infinite".into() } else { clip.plays.to_string() };
        let name = format!("{SCOPE}-{}", self.animations.insert_full((self.clip_count, IDLE_KEYS.into())).0);
        let duration = seconds(clip.length.into());
        self.rules += &format!(".{SCOPE}.{class}{{animation:{duration}s linear {count} both {name}}}\n");
        for timed in &clip.events {
            let tag_class = format!("{SCOPE}-e{}", self.event_tags.len());
            let delay = seconds(timed.frame);
            self.rules +=
                &format!(".{class} .{tag_class}{{display:block;animation-name:{name};animation-delay:{delay}s}}\n");
            let data = (!timed.event.data.is_null()).then(|| timed.event.data.to_string());
            let fields = [
                ("event", Some(timed.event.name.clone())),
                ("layer", timed.node.map(|node| self.rig.path(node))),
                ("json", data),
            ];
            let attribute = |(key, text): (_, Option<String>)| Some(format!(" data-{key}=\"{}\"", escape_html(&text?)));
            let attributes: String = fields.into_iter().filter_map(attribute).collect();
            self.event_tags.push(format!("<i class={tag_class}{attributes}></i>"));
        }
    }

    /// Each property is an animation of its own, so that a tint cannot take the others off the compositor.
    fn add_rule(&mut self, action_class: &str, class: &str, properties: &[(&str, Keys)], last_step: usize) {
        let (mut declarations, mut names) = (Vec::new(), Vec::new());
        for (property, keys) in properties {
            let Some((_, first)) = keys.first() else { continue };
            if keys.iter().any(|(_, value)| value != first) {
                let frames = keyframes::frames(property, keys, last_step);
                names.push(format!("{SCOPE}-{}", self.animations.insert_full((self.clip_count, frames)).0));
            } else if ![("opacity", "1"), ("filter", "none")].contains(&(property, first)) {
                declarations.push(format!("{property}:{first}"));
            }
        }
        if !names.is_empty() {
            declarations.push(format!("animation-name:{}", names.join(",")));
        }
        self.rules += &format!(".{action_class} .{class}{{{}}}\n", declarations.join(";"));
    }

    fn tint_filter(&mut self, piece: &Piece) -> String {
        let tint = piece.tint.map(|share| (share * 255.0).round() as u8);
        if tint == [u8::MAX; 3] {
            return "none".into();
        }
        self.tints.insert(tint);
        format!("url(#{})", filter_id(tint))
    }

    pub fn rules(&self) -> String {
        let rule =
            |(index, (_, frames)): (usize, &(usize, String))| format!("@keyframes {SCOPE}-{index}{{{frames}}}\n");
        self.rules.clone() + &self.animations.iter().enumerate().map(rule).collect::<String>()
    }

    /// The elements of events, and the filters of tints.
    pub fn html(&self) -> String {
        let filter = |tint: &[u8; 3]| {
            let [red, green, blue] = tint.map(|level| number(f64::from(level) / 255.0, 3));
            let matrix = format!("{red} 0 0 0 0 0 {green} 0 0 0 0 0 {blue} 0 0 0 0 0 1 0");
            format!("<filter id={}><feColorMatrix values=\"{matrix}\"/></filter>", filter_id(*tint))
        };
        let filters: String = self.tints.iter().map(filter).collect();
        let svg = format!("<svg width=0 height=0 color-interpolation-filters=sRGB>{filters}</svg>");
        self.event_tags.concat() + if filters.is_empty() { "" } else { &svg }
    }
}

fn filter_id(tint: [u8; 3]) -> String {
    css_colour(tint).replace('#', &format!("{SCOPE}-t"))
}
