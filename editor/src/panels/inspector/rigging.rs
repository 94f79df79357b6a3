//! What a layer takes from its parent, and the IK constraints that it is part of.

use eframe::egui::Ui;
use moorea_engine::unstable::{Channel, Constraint, ConstraintKind, Inherit, Layer, Value};

use super::key_button::Keyable;
use crate::edit::layers;
use crate::edit::pose::Change;
use crate::state::Editor;
use crate::widgets::{self, NumberField};

type Flag = fn(&mut Inherit) -> &mut bool;

const FLAGS: [[(&str, Flag); 2]; 2] = [
    [("Position", |inherit| &mut inherit.position), ("Rotation", |inherit| &mut inherit.rotation)],
    [("Scale", |inherit| &mut inherit.scale), ("Reflection", |inherit| &mut inherit.reflection)],
];

pub(super) fn inheritance(ui: &mut Ui, editor: &mut Editor, layer: &Layer) {
    if layer.parent.is_none() {
        return;
    }
    widgets::section(ui, "Inherit from parent", |ui| {
        for row in FLAGS {
            ui.columns(row.len(), |columns| {
                for (ui, (label, flag)) in columns.iter_mut().zip(row) {
                    inherit_flag(ui, editor, layer, label, flag);
                }
            });
        }
    });
}

fn inherit_flag(ui: &mut Ui, editor: &mut Editor, layer: &Layer, label: &str, flag: Flag) {
    let mut on = *flag(&mut { layer.inherit });
    if ui.checkbox(&mut on, label).accessible_name(format!("Inherit {}", label.to_lowercase())).changed() {
        let selected = editor.selection.layers().to_vec();
        editor.edit("Change inheritance", |document| {
            selected.iter().for_each(|&id| layers::change(document, id, |layer| *flag(&mut layer.inherit) = on));
        });
    }
}

/// A section for each constraint that turns the layer or reaches for it.
pub(super) fn constraints(ui: &mut Ui, editor: &mut Editor, layer: &Layer) {
    let root = editor.document().root();
    let involves = |constraint: &&Constraint| {
        let ConstraintKind::Ik(ik) = constraint.kind;
        let upper_bone = root.ancestors(ik.bone).next().filter(|_| ik.two_bones);
        [Some(ik.bone), Some(ik.target), upper_bone].contains(&Some(layer.id))
    };
    for constraint in root.constraints.iter().filter(involves).cloned().collect::<Vec<_>>() {
        ui.push_id(constraint.id, |ui| {
            widgets::section(ui, &format!("IK: {}", constraint.name), |ui| ik(ui, editor, &constraint));
        });
    }
}

fn ik(ui: &mut Ui, editor: &mut Editor, constraint: &Constraint) {
    let (subject, ConstraintKind::Ik(ik)) = (constraint.id.into(), &constraint.kind);
    Keyable { label: "Weight", subjects: &[subject], channels: &[Channel::Weight] }.row(ui, editor, |ui, editor| {
        let weight = editor.value(subject, Channel::Weight).and_then(|value| value.number()).unwrap_or(ik.weight);
        if let Some(change) = NumberField::new("IK weight", weight * 100.0).unit("%").range(0.0..=100.0).show(ui) {
            let weight = Change::number(subject, Channel::Weight, change.value / 100.0);
            editor.pose("Change IK weight", change.dragging, &[weight]);
        }
    });
    if ik.two_bones {
        Keyable { label: "Bend", subjects: &[subject], channels: &[Channel::Bend] }.row(ui, editor, |ui, editor| {
            let mut clockwise = editor.value(subject, Channel::Bend) == Some(Value::Flag(true));
            if ui.checkbox(&mut clockwise, "Clockwise").accessible_name("Bend clockwise").changed() {
                let bend = Change { subject, channel: Channel::Bend, value: Value::Flag(clockwise) };
                editor.pose("Change IK bend", false, &[bend]);
            }
        });
    }
}
