//! The channels beside the graph, and which of them it shows.

use eframe::egui::{Ui, vec2};
use moorea_engine::unstable::{Action, Channel, Subject};

use super::curve::{self, CurveId};
use crate::panels::SelectionFollower;
use crate::panels::time::{keys as picking, names};
use crate::state::{Editor, outline};
use crate::theme::color;
use crate::widgets::{self, Fold, Row};

#[derive(Default)]
pub struct ChannelList {
    /// Whose channels are listed: what is selected, or what last was.
    subjects: Vec<Subject>,
    /// The channels that the user picked. While none of them is listed, the graph shows all that move.
    picked: Vec<CurveId>,
    follower: SelectionFollower,
}

impl ChannelList {
    /// The curves to draw.
    pub fn shown(&mut self, editor: &Editor, action: &Action) -> Vec<CurveId> {
        let mut subjects: Vec<Subject> = editor.selection.layers().iter().map(|&layer| layer.into()).collect();
        let keyed = || editor.selection.keys.tracks().filter_map(|keys| Some(keys.first()?.subject));
        if subjects.is_empty() && keyed().any(|subject| !self.subjects.contains(&subject)) {
            subjects.extend(keyed());
            subjects.dedup();
        }
        if !subjects.is_empty() {
            self.subjects = subjects;
        }
        let listed: Vec<_> = self.subjects.iter().flat_map(|&subject| curves_of(action, subject)).collect();
        let moves = |&(subject, channel): &CurveId| {
            let keys = action.track(subject, channel).map_or(&[][..], |track| track.keys());
            keys.windows(2).any(|pair| pair[0].value != pair[1].value)
        };
        let picked: Vec<_> = listed.iter().copied().filter(|id| self.picked.contains(id)).collect();
        let moving: Vec<_> = listed.iter().copied().filter(moves).collect();
        [picked, moving].into_iter().find(|curves| !curves.is_empty()).unwrap_or(listed)
    }

    /// Returns the channel that was clicked.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, action: &Action, shown: &[CurveId]) -> Option<CurveId> {
        let root = editor.document().root();
        let layers = outline(root, |_| false).into_iter().map(|row| Subject::Layer(row.layer.id));
        let mut rows: Vec<(Subject, Option<Channel>)> = Vec::new();
        for subject in layers.chain(root.constraints.iter().map(|constraint| constraint.id.into())) {
            rows.extend(curves_of(action, subject).next().map(|_| (subject, None)));
            if self.subjects.contains(&subject) {
                rows.extend(curves_of(action, subject).map(|(_, channel)| (subject, Some(channel))));
            }
        }
        let selected = self.follower.newly_selected(editor);
        let reveal = selected.and_then(|layer| rows.iter().rposition(|(subject, _)| *subject == layer.into()));
        let mut clicked = None;
        widgets::list(ui, rows.len(), reveal, |ui, index| match rows.get(index) {
            Some(&(subject, None)) => self.subject_row(ui, editor, subject),
            Some(&(subject, Some(channel))) if self.channel_row(ui, editor, action, (subject, channel), shown) => {
                clicked = Some((subject, channel));
            }
            _ => {}
        });
        clicked
    }

    fn subject_row(&mut self, ui: &mut Ui, editor: &mut Editor, subject: Subject) {
        let name = names::subject(editor.document().root(), subject);
        let icon = names::subject_icon(editor.document(), subject);
        let row = Row::new(name).accessible_name(format!("Curves of {name}")).icon(icon);
        if row.selected(self.subjects.contains(&subject)).show(ui).response.clicked() {
            self.picked.clear();
            match subject {
                Subject::Layer(layer) => {
                    editor.selection.click(layer, picking::adds(ui.input(|input| input.modifiers)))
                }
                _ => {
                    editor.selection.set_layers([]);
                    self.subjects = vec![subject];
                }
            }
        }
    }

    /// A click shows the channel alone, and with Ctrl or Shift shows or hides it beside the others.
    fn channel_row(&mut self, ui: &mut Ui, editor: &Editor, action: &Action, id: CurveId, shown: &[CurveId]) -> bool {
        let root = editor.document().root();
        let (label, is_shown) = (names::channel(root, id.0, id.1), shown.contains(&id));
        let number = action.track(id.0, id.1).and_then(|track| track.number(editor.playback.position()));
        let (factor, unit) = names::unit(id.1);
        let note = number.map(|number| widgets::format_number(number * factor, 2) + unit).unwrap_or_default();
        let row = Row::new(&label).accessible_name(format!("Curve {} {label}", names::subject(root, id.0)));
        let row = row.note(&note).tree(2, Fold::Leaf).dimmed(!is_shown).show(ui);
        let dot = row.label_rect.left_center() - vec2(11.0, 0.0);
        ui.painter().circle(
            dot,
            3.5,
            if is_shown { curve::tint(id.1) } else { color::PANEL },
            (1.0, curve::tint(id.1)),
        );
        if !row.response.clicked() {
            return false;
        }
        self.picked = match (picking::adds(ui.input(|input| input.modifiers)), is_shown) {
            (false, _) if shown == [id] => Vec::new(),
            (false, _) => vec![id],
            (true, true) => shown.iter().copied().filter(|other| *other != id).collect(),
            (true, false) => [shown, &[id]].concat(),
        };
        true
    }
}

/// A subject's keyed channels that hold one number.
fn curves_of(action: &Action, subject: Subject) -> impl Iterator<Item = CurveId> {
    let channels = action.tracks.get(&subject).into_iter().flat_map(|tracks| tracks.keys().copied());
    let is_number = |channel: &Channel| *channel == Channel::Weight || Channel::NUMBERS.contains(channel);
    channels.filter(is_number).map(move |channel| (subject, channel))
}
