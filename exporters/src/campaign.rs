//! What an export needs to know about buttons, following actions and live text.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use moorea_engine::unstable::{Action, DisplayKind, Rig, RigButton};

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

    /// Names the masks, buttons, live texts and following actions that cannot do their work on any target.
    pub(crate) fn idle_notes(&self) -> Vec<Note> {
        let (rig, mut faults) = (&self.rig, IndexSet::new());
        for (index, node) in rig.nodes().iter().enumerate().filter(|(index, _)| !is_hidden(rig, *index)) {
            let (document, symbol, layer) = (rig.document(), rig.instances()[node.instance].symbol(), &node.layer);
            let has_area = || layer.displays.iter().any(|display| matches!(display.kind, DisplayKind::HitArea(_)));
            let checks = [
                (
                    node.is_mask && document.textures_of(symbol, layer).next().is_none(),
                    "is a mask with no image, shape, text or mesh, so it hides all that it masks",
                ),
                (layer.button.is_some() && !has_area(), "is a button with no hit area, so it cannot be clicked"),
                (layer.live && !document.shows_text(symbol, layer), "is marked live, and shows no text"),
            ];
            let found = checks.into_iter().filter(|(is_found, _)| *is_found);
            faults.extend(found.map(|(_, fault)| format!("layer {:?} {fault}", rig.path(index))));
        }
        let placed = rig.instances().iter().skip(1).flat_map(|instance| &instance.symbol().actions);
        faults.extend(self.actions.iter().chain(placed).filter(|action| action.plays == 0).filter_map(|action| {
            let (name, next) = (&action.name, action.next.as_ref()?);
            Some(format!("action {name:?} loops, so {next:?} never follows it; give it a number of plays"))
        }));
        faults.into_iter().map(Note::Other).collect()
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

/// Says whose fonts draw live text in the browser runtime.
pub(crate) fn live_text_notes(movie: &Movie, target: Target) -> Vec<Note> {
    use Target::{Auto, Canvas, Dom, Hilo, Pixi, WebGl};
    let layers = movie.live_layers().into_iter().filter(|_| [Dom, Canvas, WebGl, Auto, Hilo, Pixi].contains(&target));
    layers.map(|layer| Note::Info(viewers_fonts(layer) + " once setText changes it")).collect()
}

pub(crate) fn viewers_fonts(layer: &str) -> String {
    format!("layer {layer:?} is live text, so the viewer's fonts apply")
}

/// A button's own node, and those that its states take over.
pub(crate) fn button_nodes(button: &RigButton) -> impl Iterator<Item = usize> {
    button.hover.iter().chain(&button.pressed).flat_map(|state| &state.nodes).copied().chain([button.node])
}
