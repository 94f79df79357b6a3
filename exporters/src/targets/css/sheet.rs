//! The rules by which an action's class, a button's state or a poster sets the elements.

use indexmap::{IndexMap, IndexSet};
use moorea_engine::unstable::{Rig, TimedEvent};

use super::SCOPE;
use super::chain::{Act, SECONDS_DECIMALS, timing};
use super::keyframes::{self, Key, Pass, number};
use super::keying::Keying;
use crate::flat::Clip;
use crate::text::escape_html;

/// They change nothing. With no keys at all, a browser would run the animation on its main thread.
const IDLE_KEYS: &str = "0%,to{rotate:0deg}";
/// What needs no declaration.
const INITIAL: [(&str, &str); 3] = [("opacity", "1"), ("filter", "none"), ("visibility", "visible")];
/// What an element has through a clip that does not show it.
const ABSENT: [(&str, &str); 2] = [("opacity", "0"), ("visibility", "hidden")];

#[derive(Default)]
pub(super) struct Sheet {
    rules: String,
    /// The inside of each `@keyframes`, and the classes or states that play it, each with a name for it. They share no
    /// name, since only a new name restarts; but side by side, the copies cost little once gzipped.
    animations: IndexMap<String, IndexMap<usize, usize>>,
    name_count: usize,
    player_count: usize,
    event_tags: Vec<String>,
}

/// The keyings of some clips, and the acts that play them.
#[derive(Clone, Copy)]
pub(super) struct Playing<'a> {
    pub acts: &'a [Act],
    pub keyings: &'a [Keying],
}

impl Playing<'_> {
    /// Each element that it shows, with the properties that it sets.
    fn elements(&self) -> IndexMap<&str, IndexSet<&'static str>> {
        let clips: IndexSet<_> = self.acts.iter().flat_map(|act| &act.passes).map(|(clip, _)| *clip).collect();
        let mut elements = IndexMap::<_, IndexSet<_>>::new();
        for (class, properties) in clips.into_iter().flat_map(|clip| &self.keyings[clip].elements) {
            elements.entry(class.as_str()).or_default().extend(properties.keys().copied());
        }
        elements
    }
}

impl Sheet {
    pub fn add_class(&mut self, class: &str, playing: Playing, clips: &[Clip], rig: &Rig) {
        self.player_count += 1;
        self.add_clock(class, playing.acts, clips, rig);
        self.add_elements(&format!(".{class}"), "", playing);
    }

    pub fn add_state(&mut self, condition: &str, playing: Playing) {
        self.player_count += 1;
        self.add_elements(&format!(".{SCOPE}{condition}"), &format!("animation:{};", timing(playing.acts)), playing);
    }

    /// Under reduced motion, the classes show a keying of one step. `playings` are theirs.
    pub fn add_poster<'a>(&mut self, classes: &[&str], poster: &Keying, playings: impl Iterator<Item = Playing<'a>>) {
        let movie = format!(".{SCOPE}:is(.{}):not([data-motion])", classes.join(",."));
        self.rules += "@media (prefers-reduced-motion:reduce){\n";
        let mut absent = IndexSet::new();
        for playing in playings {
            let shown = playing.elements().into_keys();
            absent.extend(shown.filter(|class| !poster.elements.contains_key(*class)).map(str::to_owned));
        }
        if !absent.is_empty() {
            self.rules += &format!("{movie} :is(.{}){{display:none}}\n", Vec::from_iter(absent).join(",."));
        }
        for (class, properties) in &poster.elements {
            let values = properties.iter().filter_map(|(name, keys)| Some(format!("{name}:{}", keys.first()?.value)));
            // An element that only a state moves keeps that state's animations.
            let stop = (properties.len() > 1 || !properties.contains_key("display")).then(|| "animation:none".into());
            self.rules += &format!("{movie} .{class}{{{}}}\n", values.chain(stop).collect::<Vec<_>>().join(";"));
        }
        self.rules += "}\n";
    }

    /// The movie's own element runs an idle animation for each act, so that a page hears it loop and end. So does an
    /// empty element for each event, starting late by the event's time.
    fn add_clock(&mut self, class: &str, acts: &[Act], clips: &[Clip], rig: &Rig) {
        let idle = self.name_of(IDLE_KEYS.into());
        let names = vec![&*idle; acts.len()].join(",");
        self.rules += &format!(".{SCOPE}.{class}{{--t:{};animation-name:{names}}}\n", timing(acts));
        for (index, act) in acts.iter().enumerate() {
            let (names, mut start) = ("none,".repeat(index) + &idle, act.start_seconds);
            for &(clip, seconds) in &act.passes {
                for timed in &clips[clip].events {
                    let share = timed.frame / f64::from(clips[clip].length.max(1));
                    let (tag, delay) =
                        (self.add_event_tag(timed, rig), number(start + share * seconds, SECONDS_DECIMALS));
                    self.rules +=
                        &format!(".{class} .{tag}{{display:block;animation-name:{names};animation-delay:{delay}s}}\n");
                }
                start += seconds;
            }
        }
    }

    /// Returns its class.
    fn add_event_tag(&mut self, timed: &TimedEvent, rig: &Rig) -> String {
        let class = format!("{SCOPE}-e{}", self.event_tags.len());
        let data = (!timed.event.data.is_null()).then(|| timed.event.data.to_string());
        let fields = [
            ("event", Some(timed.event.name.clone())),
            ("layer", timed.node.map(|node| rig.path(node))),
            ("json", data),
        ];
        let attribute = |(key, text): (_, Option<String>)| Some(format!(" data-{key}=\"{}\"", escape_html(&text?)));
        let attributes: String = fields.into_iter().filter_map(attribute).collect();
        self.event_tags.push(format!("<i class={class}{attributes}></i>"));
        class
    }

    /// Each property is an animation of its own, so that a tint cannot take the others off the compositor. The list of
    /// timings repeats, so each property has a name for every act.
    fn add_elements(&mut self, ancestor: &str, own_timing: &str, playing: Playing) {
        for (class, properties) in playing.elements() {
            let (mut declarations, mut names) = (Vec::new(), Vec::new());
            for property in properties {
                let (fixed, animated) = self.add_property(class, property, playing);
                let fixed = fixed.filter(|value| !INITIAL.contains(&(property, value.as_str())));
                declarations.extend(fixed.map(|value| format!("{property}:{value}")));
                if animated.iter().any(Option::is_some) {
                    names.extend(animated);
                }
            }
            while names.pop_if(|name| name.is_none()).is_some() {}
            if !names.is_empty() {
                let names: Vec<_> = names.iter().map(|name| name.as_deref().unwrap_or("none")).collect();
                declarations.push(format!("{own_timing}animation-name:{}", names.join(",")));
            }
            self.rules += &format!("{ancestor} .{class}{{{}}}\n", declarations.join(";"));
        }
    }

    /// The value that a property has wherever it is not animated, and its animation in each act.
    fn add_property(&mut self, class: &str, property: &str, playing: Playing) -> (Option<String>, Vec<Option<String>>) {
        let absent = ABSENT.iter().find(|(name, _)| *name == property);
        let absent = absent.map(|(_, value)| keyframes::constant(value)).unwrap_or_default();
        let pass = |&(clip, seconds): &(usize, f64)| {
            let Keying { elements, last_step, .. } = &playing.keyings[clip];
            let keys = elements.get(class).and_then(|properties| properties.get(property)).unwrap_or(&absent);
            Pass { keys, last_step: *last_step, seconds }
        };
        let acts: Vec<Vec<Pass>> = playing.acts.iter().map(|act| act.passes.iter().map(pass).collect()).collect();
        let values = |passes| <[Pass]>::iter(passes).flat_map(|pass| pass.keys).map(|key: &Key| &key.value);
        let constant = |passes| values(passes).next().filter(|first| values(passes).all(|value| value == *first));
        let fixed = acts.iter().rev().find_map(|passes| constant(passes));
        let names = acts.iter().map(|passes| {
            values(passes).any(|value| Some(value) != fixed).then(|| self.name_of(keyframes::frames(property, passes)))
        });
        (fixed.cloned(), names.collect())
    }

    fn name_of(&mut self, frames: String) -> String {
        let number = self.animations.entry(frames).or_default().entry(self.player_count).or_insert_with(|| {
            self.name_count += 1;
            self.name_count
        });
        format!("{SCOPE}-{number}")
    }

    pub fn rules(&self) -> String {
        let copies = self.animations.iter().flat_map(|(frames, names)| names.values().map(move |name| (name, frames)));
        let keyframes = copies.map(|(name, frames)| format!("@keyframes {SCOPE}-{name}{{{frames}}}\n"));
        self.rules.clone() + &keyframes.collect::<String>()
    }

    /// The elements of events.
    pub fn html(&self) -> String {
        self.event_tags.concat()
    }
}
