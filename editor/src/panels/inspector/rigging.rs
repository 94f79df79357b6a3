//! A bone's length and colour, what a layer takes from its parent, and the IK constraints that it is part of.

use eframe::egui::{Id, Role, Sense, TextWrapMode, Ui, WidgetInfo, vec2};
use moorea_engine::unstable::{Channel, Constraint, Ik, Inherit, Layer, LayerId, Value};

use super::key_button::Keyable;
use crate::edit::layers;
use crate::edit::layers::name_of;
use crate::edit::pose::Change;
use crate::edit::rig::{bones, ik, joints};
use crate::state::Editor;
use crate::theme::{color, icon, size};
use crate::widgets::{self, NumberField};

type Flag = fn(&mut Inherit) -> &mut bool;

const FLAGS: [[(&str, Flag); 2]; 2] = [
    [("Position", |inherit| &mut inherit.position), ("Rotation", |inherit| &mut inherit.rotation)],
    [("Scale", |inherit| &mut inherit.scale), ("Reflection", |inherit| &mut inherit.reflection)],
];
const SWATCH_WIDTH: f32 = 16.0;

/// The rows that only a bone has. They cannot be keyed, and a change goes to every selected bone.
pub(super) fn bone(ui: &mut Ui, editor: &mut Editor, id: LayerId) {
    let Some(&Layer { length: Some(length), bone_colour, .. }) = editor.document().root().layer(id) else { return };
    let selected = editor.selection.layers().to_vec();
    let field = NumberField::new("Bone length", length).range(0.0..=1e6);
    if let Some(change) = widgets::property(ui, "Length", |ui| field.show(ui)) {
        editor.edit_or_drag("Change bone length", change.dragging, |document| {
            // A project that cannot be posed says so in the viewport.
            selected.iter().try_for_each(|&bone| joints::set_length(document, bone, change.value)).ok();
        });
    }
    let mut chosen = bone_colour;
    widgets::property(ui, "Colour", |ui| colours(ui, &mut chosen));
    if chosen != bone_colour {
        let dragging = ui.input(|input| input.pointer.any_down());
        editor.edit_or_drag("Change bone colour", dragging, |document| bones::set_colour(document, &selected, chosen));
    }
}

/// A swatch for each usual colour, and a picker for any other.
fn colours(ui: &mut Ui, chosen: &mut Option<[u8; 3]>) {
    ui.spacing_mut().item_spacing.x = 0.0;
    let usual = bones::COLOURS.map(|(name, colour)| (name, Some(colour)));
    for (name, colour) in std::iter::once(("Grey", None)).chain(usual) {
        let (rect, response) = ui.allocate_exact_size(vec2(SWATCH_WIDTH, size::CONTROL), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, *chosen == colour, format!("{name} bone")));
        let fill = colour.map_or(color::TEXT_SUBDUED, color::of_user);
        ui.painter().circle_filled(rect.center(), 5.0, fill);
        if *chosen == colour || response.hovered() || response.has_focus() {
            ui.painter().circle_stroke(rect.center(), 6.5, (1.25, color::TEXT_STRONG));
        }
        if response.on_hover_text(name).clicked() {
            *chosen = colour;
        }
    }
    ui.add_space(size::GAP_SMALL);
    ui.spacing_mut().interact_size.x = ui.available_width().max(SWATCH_WIDTH);
    let [red, green, blue, _] = color::TEXT_SUBDUED.to_array();
    let shown = chosen.unwrap_or([red, green, blue]);
    let mut picked = shown;
    ui.color_edit_button_srgb(&mut picked).accessible_name("Bone colour").on_hover_text("Any other colour");
    if picked != shown {
        *chosen = Some(picked);
    }
}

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

/// A section for each IK that turns the layer or reaches for it.
pub(super) fn constraints(ui: &mut Ui, editor: &mut Editor, layer: &Layer) {
    let involved = ik::involving(editor.document().root(), layer.id);
    for (constraint, ik) in involved.map(|(constraint, ik)| (constraint.clone(), ik)).collect::<Vec<_>>() {
        ui.push_id(constraint.id, |ui| {
            widgets::section(ui, &format!("IK: {}", constraint.name.trim_end_matches(" IK")), |ui| {
                keyable_values(ui, editor, &constraint, ik);
                target(ui, editor, &constraint, ik);
                chain(ui, editor, &constraint, ik);
                level_ends(ui, editor, ik);
                name_and_delete(ui, editor, &constraint);
            });
        });
    }
}

fn keyable_values(ui: &mut Ui, editor: &mut Editor, constraint: &Constraint, ik: Ik) {
    let subject = constraint.id.into();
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

fn target(ui: &mut Ui, editor: &mut Editor, constraint: &Constraint, ik: Ik) {
    let (root, mut chosen) = (editor.document().root(), ik.target);
    widgets::property(ui, "Target", |ui| {
        widgets::drop_down(ui, "IK target", name_of(root, ik.target), |ui| {
            for layer in &root.layers {
                ui.selectable_value(&mut chosen, layer.id, &layer.name);
            }
        });
    });
    if chosen != ik.target {
        editor.try_edit("Change IK target", |document| ik::retarget(document, constraint.id, chosen));
    }
}

fn chain(ui: &mut Ui, editor: &mut Editor, constraint: &Constraint, ik: Ik) {
    let mut two_bones = ik.two_bones;
    widgets::property(ui, "Chain", |ui| {
        ui.checkbox(&mut two_bones, "Two bones").on_hover_text("The bone's parent bends too");
    });
    if two_bones != ik.two_bones {
        editor.try_edit("Change IK chain", |document| ik::set_two_bones(document, constraint.id, two_bones));
    }
}

/// A switch for each foot or hand: a bone that hangs from the end of the chain.
fn level_ends(ui: &mut Ui, editor: &mut Editor, ik: Ik) {
    let layers = editor.document().root().layers.iter();
    let ends: Vec<_> = layers.filter(|end| end.parent == Some(ik.bone) && end.length.is_some()).cloned().collect();
    for end in ends {
        let mut level = !end.inherit.rotation;
        widgets::property(ui, "Keep level", |ui| {
            ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
            let switch = ui.checkbox(&mut level, &end.name).accessible_name(format!("Keep {} level", end.name));
            if switch.on_hover_text("It keeps its angle while the limb bends").changed() {
                editor.set_level(&[end.id], level);
            }
        });
    }
}

fn name_and_delete(ui: &mut Ui, editor: &mut Editor, constraint: &Constraint) {
    widgets::property(ui, "Name", |ui| {
        let width = ui.available_width() - size::ROW - ui.spacing().item_spacing.x;
        let field = |ui: &mut Ui| widgets::name_field(ui, "IK name", Id::unique(constraint.id), &constraint.name);
        if let Some(name) = super::key_button::cell(ui, width, field) {
            editor.try_edit("Rename IK", |document| ik::rename(document, constraint.id, &name));
        }
        let delete = widgets::icon_button(ui, icon::TRASH, "Delete this IK", false);
        if delete.on_hover_text("Delete this IK and its keys").clicked() {
            editor.edit("Delete IK", |document| ik::delete(document, constraint.id));
        }
    });
}
