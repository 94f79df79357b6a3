//! The commands that key, pose and arrange the selected layers.

use glam::DVec2;
use moorea_engine::unstable::{Channel, Document, LayerId, Subject, Value};

use super::Command;
use crate::edit::arrange::{self, Along, Bounds, Placed};
use crate::edit::pose::{self, Change, Target};
use crate::state::{Axes, Editor, Mode, Notice};

/// How many pixels Shift and an arrow move a layer.
const FAR: f64 = 10.0;

impl Command {
    /// `None` for a command that is not one of these, or is always available.
    pub(super) fn can_pose(self, editor: &Editor) -> Option<bool> {
        let (selected, animating) = (editor.selection.layers().len(), editor.mode() == Mode::Animate);
        Some(match self {
            Self::KeySelection => animating && (selected > 0 || !editor.unkeyed().is_empty()),
            Self::BlankKey => animating && selected > 0,
            Self::AutoKey | Self::ResetPose | Self::OnionSkin | Self::MotionPath => animating,
            Self::KeyUnkeyed | Self::DiscardUnkeyed => !editor.unkeyed().is_empty(),
            Self::PastePose => !editor.view.copied_pose.is_empty(),
            Self::DistributeAcross | Self::DistributeDown => selected > 2,
            Self::FlipHorizontal | Self::FlipVertical | Self::FitSelection => selected > 0,
            _ if self.nudge().is_some() || self.alignment().is_some() => selected > 0,
            _ => return None,
        })
    }

    pub(super) fn is_posing_switch_on(self, editor: &Editor) -> Option<bool> {
        let view = &editor.view;
        Some(match self {
            Self::AutoKey => view.auto_key,
            Self::LocalAxes => view.axes == Axes::Local,
            Self::ParentAxes => view.axes == Axes::Parent,
            Self::StageAxes => view.axes == Axes::Stage,
            Self::ShowGrid => view.show_grid,
            Self::Snap => view.snap,
            Self::OnionSkin => view.onion.shown,
            Self::MotionPath => view.show_path,
            _ => return None,
        })
    }

    pub(super) fn run_posing(self, editor: &mut Editor) {
        match self {
            Self::AutoKey => editor.view.auto_key ^= true,
            Self::KeySelection => key_selection(editor),
            Self::BlankKey => blank_key(editor),
            Self::KeyUnkeyed => {
                let unkeyed = editor.unkeyed().clone();
                editor.edit("Key changes", |document| unkeyed.key_into(document, |_, _, _| true));
            }
            Self::DiscardUnkeyed => editor.discard_unkeyed(),
            Self::CopyPose => copy_pose(editor),
            Self::PastePose => paste_pose(editor),
            Self::ResetPose => reset_pose(editor),

            Self::LocalAxes => editor.view.axes = Axes::Local,
            Self::ParentAxes => editor.view.axes = Axes::Parent,
            Self::StageAxes => editor.view.axes = Axes::Stage,
            Self::NextAxes => editor.view.axes = editor.view.axes.next(),
            Self::ShowGrid => editor.view.show_grid ^= true,
            Self::Snap => editor.view.snap ^= true,
            Self::OnionSkin => editor.view.onion.shown ^= true,
            Self::MotionPath => editor.view.show_path ^= true,

            Self::FlipHorizontal => rearrange(editor, "Flip", |layers| arrange::flip(layers, Along::Across)),
            Self::FlipVertical => rearrange(editor, "Flip", |layers| arrange::flip(layers, Along::Down)),
            Self::DistributeAcross => rearrange(editor, "Distribute", |all| arrange::distribute(all, Along::Across)),
            Self::DistributeDown => rearrange(editor, "Distribute", |all| arrange::distribute(all, Along::Down)),
            _ => {}
        }
        if let Some(offset) = self.nudge() {
            rearrange(editor, "Nudge", |layers| layers.iter().flat_map(|(layer, _)| layer.moved(offset)).collect());
        }
        if let Some((along, share)) = self.alignment() {
            let stage = editor.document().stage.clone();
            rearrange(editor, "Align", |layers| arrange::align(layers, &stage, along, share));
        }
    }

    fn nudge(self) -> Option<DVec2> {
        Some(match self {
            Self::NudgeLeft => DVec2::NEG_X,
            Self::NudgeRight => DVec2::X,
            Self::NudgeUp => DVec2::NEG_Y,
            Self::NudgeDown => DVec2::Y,
            Self::NudgeFarLeft => DVec2::NEG_X * FAR,
            Self::NudgeFarRight => DVec2::X * FAR,
            Self::NudgeFarUp => DVec2::NEG_Y * FAR,
            Self::NudgeFarDown => DVec2::Y * FAR,
            _ => return None,
        })
    }

    fn alignment(self) -> Option<(Along, f64)> {
        Some(match self {
            Self::AlignLeft => (Along::Across, 0.0),
            Self::AlignCentres => (Along::Across, 0.5),
            Self::AlignRight => (Along::Across, 1.0),
            Self::AlignTop => (Along::Down, 0.0),
            Self::AlignMiddles => (Along::Down, 0.5),
            Self::AlignBottom => (Along::Down, 1.0),
            _ => return None,
        })
    }
}

fn rearrange(editor: &mut Editor, name: &str, changes: impl FnOnce(&[(Placed, Bounds)]) -> Vec<Change>) {
    editor.playback.pause();
    let Ok(scene) = editor.posed_scene() else { return };
    let with_bounds = |layer: Placed| Some((layer, scene.bounds(layer.id)?));
    let layers: Vec<_> = editor.movable(&scene).into_iter().filter_map(with_bounds).collect();
    if layers.is_empty() {
        editor.notice = Some(Notice::Problem("The selected layers are locked or hidden".to_owned()));
    } else {
        editor.pose(name, false, &changes(&layers));
    }
}

/// Keys the selected layers, and whatever is unkeyed at the playhead.
fn key_selection(editor: &mut Editor) {
    let target @ Target::Key { action, frame } = editor.target() else { return };
    let (layers, unkeyed) = (editor.selection.layers().to_vec(), editor.unkeyed().clone());
    editor.edit("Key layers", |document| {
        unkeyed.key_into(document, |at, _, _| at == target);
        for layer in layers {
            pose::key_layer(document, layer, action, frame);
        }
    });
}

/// A bone shows nothing itself, so its pictures are blanked.
fn blank_key(editor: &mut Editor) {
    let (root, selection, target) = (editor.document().root(), &editor.selection, editor.target());
    let is_selected_bone = |id| selection.contains(id) && root.layer(id).is_some_and(|layer| layer.length.is_some());
    let pictures = root.layers.iter().filter(|layer| layer.length.is_none() || layer.setup.image.is_some());
    let chosen = pictures.filter(|layer| selection.contains(layer.id) || layer.parent.is_some_and(is_selected_bone));
    let layers: Vec<_> = chosen.map(|layer| layer.id).collect();
    if layers.is_empty() {
        editor.notice = Some(Notice::Problem("The selected bones have no picture to blank".to_owned()));
        return;
    }
    editor.edit("Blank key", |document| {
        for layer in layers {
            pose::set(document, layer, target, Channel::Image, Value::Image(None));
        }
    });
}

/// The selected layers; with none selected, every layer and constraint.
fn posed_subjects(editor: &Editor) -> Vec<Subject> {
    let root = editor.document().root();
    match editor.selection.layers() {
        [] => {
            let constraints = root.constraints.iter().map(|constraint| constraint.id.into());
            root.layers.iter().map(|layer| layer.id.into()).chain(constraints).collect()
        }
        layers => layers.iter().map(|&layer| layer.into()).collect(),
    }
}

fn read_pose(editor: &Editor, value: impl Fn(Subject, Channel) -> Option<Value>) -> Vec<Change> {
    let slots = posed_subjects(editor).into_iter().flat_map(|subject| {
        pose::channels(editor.document(), subject).into_iter().map(move |channel| (subject, channel))
    });
    slots.filter_map(|(subject, channel)| Some(Change { subject, channel, value: value(subject, channel)? })).collect()
}

fn copy_pose(editor: &mut Editor) {
    editor.view.copied_pose = read_pose(editor, |subject, channel| editor.value(subject, channel));
    let what = if editor.selection.layers().is_empty() { "every layer" } else { "the selection" };
    editor.notice = Some(Notice::Done(format!("Copied the pose of {what}")));
}

fn reset_pose(editor: &mut Editor) {
    let setup = read_pose(editor, |subject, channel| pose::value(editor.document(), subject, channel, Target::Setup));
    editor.pose("Reset to setup pose", false, &setup);
}

fn paste_pose(editor: &mut Editor) {
    let changes = pasted(editor.document(), &editor.view.copied_pose, editor.selection.layers());
    let Some(action) = editor.action().filter(|_| editor.view.auto_key) else {
        editor.pose("Paste pose", false, &changes);
        return;
    };
    // An animated channel is keyed even where it has the value, so that the pose stays when its neighbours change.
    let is_wanted = |change: &Change| {
        action.track(change.subject, change.channel).is_some()
            || editor.value(change.subject, change.channel).as_ref() != Some(&change.value)
    };
    let (changes, target): (Vec<_>, _) = (changes.into_iter().filter(is_wanted).collect(), editor.target());
    editor.edit("Paste pose", |document| pose::apply(document, target, &changes));
}

/// A pose goes back to the layers that it came from. That of a single layer goes to the `selected` ones, if any.
fn pasted(document: &Document, copied: &[Change], selected: &[LayerId]) -> Vec<Change> {
    let source = copied.first().map(|first| first.subject);
    let is_single = copied.iter().all(|change| Some(change.subject) == source);
    let mut changes = copied.to_vec();
    if is_single && !selected.is_empty() {
        // A picture, its pivot and its mesh belong to one layer.
        let is_own =
            |channel| matches!(channel, Channel::Image | Channel::OriginX | Channel::OriginY | Channel::Deform(_));
        let for_layer = |&layer: &LayerId| {
            let fitting = copied.iter().filter(move |change| change.subject == layer.into() || !is_own(change.channel));
            fitting.map(move |change| Change { subject: layer.into(), ..change.clone() })
        };
        changes = selected.iter().flat_map(for_layer).collect();
    }
    changes.retain(|change| {
        pose::channels(document, change.subject).contains(&change.channel)
            && pose::can_hold(document, change.subject, &change.value)
    });
    changes
}
