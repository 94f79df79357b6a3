//! What an export needs to know about buttons, following actions and live text.

use std::collections::BTreeSet;

use moorea_engine::unstable::{Action, Rig, RigButton};

use crate::bake::Movie;
use crate::prepare::Source;
use crate::{Note, Target};

/// The buttons that are not hidden.
pub(crate) fn exported_buttons(rig: &Rig) -> Vec<RigButton> {
    let mut buttons = rig.buttons();
    buttons.retain(|button| !is_hidden(rig, button.node));
    buttons
}

/// Unlike a pose, this also knows of symbols that are not showing.
pub(crate) fn is_hidden(rig: &Rig, node: usize) -> bool {
    let mut family = std::iter::successors(Some(node), |node| parent_or_host(rig, *node));
    family.any(|node| rig.nodes()[node].layer.hidden)
}

/// The node whose transform, colour and hiding pass down to this one.
pub(crate) fn parent_or_host(rig: &Rig, node: usize) -> Option<usize> {
    let node = &rig.nodes()[node];
    node.parent.or(rig.instances()[node.instance].host.map(|(host, _)| host))
}

impl Source {
    /// The scene's actions whose pictures are exported: the chosen ones, and the states of its buttons.
    pub(crate) fn pictured_actions(&self) -> Vec<&Action> {
        let states = self.buttons.iter().flat_map(|button| button.hover.iter().chain(&button.pressed));
        let states = states.filter(|state| state.instance == 0).map(|state| state.action);
        let ids: BTreeSet<_> = self.actions.iter().map(|action| action.id).chain(states).collect();
        let actions = self.rig.document().root().actions.iter();
        actions.map(|action| &**action).filter(|action| ids.contains(&action.id)).collect()
    }

    /// The exported action that follows one. In a cycle of still poses, which would take no time, none does.
    pub fn next_of(&self, action: &Action) -> Option<&Action> {
        let step = |from: &Action| {
            let next = self.rig.document().root().next_action(from)?;
            self.actions.iter().any(|chosen| chosen.id == next.id).then_some(next)
        };
        let chain = std::iter::successors(step(action), |from| step(from)).take(self.actions.len());
        let is_instant_cycle = chain.take_while(|later| later.length == 0).any(|later| later.id == action.id);
        step(action).filter(|_| !is_instant_cycle)
    }

    /// The same, by name.
    pub(crate) fn next_named(&self, action: &str) -> Option<&str> {
        Some(&self.next_of(self.rig.document().root().action_named(action)?)?.name)
    }

    /// Names each following action that the export leaves out.
    pub(crate) fn next_notes(&self) -> impl Iterator<Item = Note> {
        self.actions.iter().filter_map(|action| {
            let next = self.rig.document().root().next_action(action)?;
            let (name, next_name) = (&action.name, &next.name);
            self.actions.iter().all(|chosen| chosen.id != next.id).then(|| {
                Note::Other(format!(
                    "action {name:?} rests at its end, since {next_name:?}, which follows it, is not exported"
                ))
            })
        })
    }
}

/// Says, on the targets where text is live, whose fonts draw it.
pub(crate) fn live_text_notes(movie: &Movie, target: Target) -> Vec<Note> {
    let when = match target {
        Target::Css => "",
        Target::Dom | Target::Canvas | Target::WebGl | Target::Auto | Target::Hilo | Target::Pixi => {
            " once setText changes it"
        }
        _ => return Vec::new(),
    };
    let note = |layer| Note::Info(format!("layer {layer:?} is live text, so the viewer's fonts apply{when}"));
    movie.live_layers().into_iter().map(note).collect()
}
