//! Lines of the report for what a format can never hold.

use indexmap::IndexSet;
use moorea_engine::unstable::Layer;

use crate::Note;
use crate::campaign::is_hidden;
use crate::prepare::Source;

pub(super) fn buttons(source: &Source) -> Option<Note> {
    layers(source, "the format has no buttons, so these have no link and no states", |layer| layer.button.is_some())
}

pub(super) fn live_text(source: &Source) -> Option<Note> {
    layers(source, "the format has no live text, so these keep the designer's words", |layer| layer.live)
}

fn layers(source: &Source, lead: &str, is_meant: fn(&Layer) -> bool) -> Option<Note> {
    let nodes = source.rig.nodes().iter().enumerate();
    let meant = nodes.filter(|(index, node)| is_meant(&node.layer) && !is_hidden(&source.rig, *index));
    listed(lead, meant.map(|(index, _)| source.rig.path(index))).map(Note::Info)
}

/// `None` if there are no names.
pub(crate) fn listed(lead: &str, names: impl Iterator<Item = String>) -> Option<String> {
    let names = Vec::from_iter(names.map(|name| format!("{name:?}")).collect::<IndexSet<_>>());
    (!names.is_empty()).then(|| format!("{lead}: {}", names.join(", ")))
}
