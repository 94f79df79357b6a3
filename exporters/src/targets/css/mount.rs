//! The elements around a picture or a mask by which a button's state takes it over.
//!
//! With no state, a picture is one element, which the action moves. Otherwise that element moves only in a state. It
//! lies in one that the action moves, inside a carrier for each state, which follows the layer's parent. The rules of
//! [`super::states`] switch off whichever of these does not apply, while their animations run on.

use glam::DVec2;
use moorea_engine::Blend;

use super::SCOPE;
use super::keyframes::{Track, track_of};
use super::keying::Keying;
use super::motion::Body;
use super::states;
use super::take::{Take, bare_piece};
use crate::flat::{Buttons, Film, Staging, Step, size_of};

pub(super) struct Mount {
    /// That of the innermost element.
    pub class: String,
    pub body: Body,
    carriers: Vec<Carrier>,
    /// Whether an action shows it, and not only a state.
    is_in_actions: bool,
    /// The states that take its layer over and do not show it.
    hidden_in: Vec<usize>,
}

struct Carrier {
    state: usize,
    /// An index into [`Buttons::layers`].
    layer: usize,
    body: Body,
}

/// One of a mount's elements.
pub(super) struct Mover<'a> {
    pub class: String,
    /// Those that it shares with other mounts' elements.
    pub switches: Vec<String>,
    pub body: &'a Body,
}

impl Mount {
    pub fn new(class: String, body: Body, is_in_actions: bool) -> Self {
        Self { class, body, carriers: Vec::new(), is_in_actions, hidden_in: Vec::new() }
    }

    /// Gives it to the states that take a node over. `layers` are those that show it.
    pub fn in_states(
        mut self,
        film: &Film,
        buttons: &Buttons,
        node: usize,
        layers: impl Iterator<Item = usize>,
    ) -> Self {
        let carrier = |layer: usize| {
            let own = &buttons.layers[layer];
            Carrier { state: own.state, layer, body: body_around(film, &own.shots, own.anchor_on_stage()) }
        };
        self.carriers = layers.map(carrier).collect();
        self.hidden_in = buttons.replacing(node).iter().copied().filter(|it| self.layer_in(*it).is_none()).collect();
        self
    }

    /// The layer by which a state shows it.
    pub fn layer_in(&self, state: usize) -> Option<usize> {
        self.carriers.iter().find(|carrier| carrier.state == state).map(|carrier| carrier.layer)
    }

    pub fn has_states(&self) -> bool {
        !self.carriers.is_empty()
    }

    /// The element that an action moves.
    pub fn acting_class(&self) -> String {
        format!("{}{}", self.class, if self.has_states() { "n" } else { "" })
    }

    /// From the outermost in.
    pub fn movers(&self) -> Vec<Mover<'_>> {
        let mover = |class, switches, body| Mover { class, switches, body };
        let carriers = self.carriers.iter();
        let mut movers: Vec<_> =
            carriers.map(|it| mover(self.class_of(it), vec![states::on_in(it.state)], &it.body)).collect();
        if self.has_states() && self.is_in_actions {
            let switches = self.carriers.iter().map(|carrier| states::off_in(carrier.state)).collect();
            movers.push(mover(self.acting_class(), switches, &self.body));
        }
        movers.push(mover(self.class.clone(), Vec::from_iter(self.has_states().then(states::played)), &self.body));
        movers[0].switches.extend(self.hidden_in.iter().map(|state| states::hidden_in(*state)));
        movers
    }

    /// Keys the elements around a mount with states through a take. `is_offered(layer, step)` says when a state would
    /// show it, and `key` keys one element.
    pub fn key_around(
        &self,
        keying: &mut Keying,
        (take, track): (&Take, &Track),
        is_offered: impl Fn(usize, usize) -> bool,
        key: impl Fn(&mut Keying, &str, &Body, &Track),
    ) {
        for carrier in &self.carriers {
            let piece_of = |staging: &Staging| {
                let carry = (*staging.carries.get(carrier.layer)?)?;
                Some(bare_piece(carry.stage_from_setting, carry.alpha, carry.tint))
            };
            let mut steps = take.follow(piece_of);
            steps.retain(|(step, _)| is_offered(carrier.layer, *step));
            key(keying, &self.class_of(carrier), &carrier.body, &track_of(&steps));
        }
        if self.is_in_actions {
            key(keying, &self.acting_class(), &self.body, track);
            keying.show(&self.class);
        }
    }

    fn class_of(&self, carrier: &Carrier) -> String {
        format!("{}s{}", self.class, carrier.state)
    }
}

impl Mover<'_> {
    /// An opening tag. `suffix` goes on its own class, and `more` follow its switches.
    pub fn open(&self, tag: &str, suffix: &str, more: &[String]) -> String {
        let shared: String = self.switches.iter().chain(more).map(|class| format!(" {class}")).collect();
        match shared.is_empty() {
            true => format!("<{tag} class={}{suffix}>", self.class),
            false => format!("<{tag} class=\"{}{suffix}{shared}\">", self.class),
        }
    }
}

/// The class that lays an element on what is behind it with a blend mode.
pub(super) fn blend_class(blend: Blend) -> Option<String> {
    (blend != Blend::Normal).then(|| format!("{SCOPE}-{}", blend.name()))
}

/// The box on the stage around all that some shots show.
fn body_around(film: &Film, shots: &[Vec<Step>], pivot: DVec2) -> Body {
    let (mut low, mut high) = (pivot, pivot);
    for piece in shots.iter().flatten().map(|step| &step.from) {
        let size = size_of(&film.pictures[piece.look.picture]);
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|unit| unit * size);
        let corners = corners.map(|corner| piece.stage_from_picture.transform_point2(corner));
        for point in if piece.points.is_empty() { &corners[..] } else { &piece.points } {
            (low, high) = (low.min(*point), high.max(*point));
        }
    }
    Body::boxed(low, high - low, pivot.round())
}
