//! A layer's name and numbers. A changed number goes to every selected layer.

use std::ops::RangeInclusive;

use eframe::egui::{Id, Ui};
use moorea_engine::unstable::{Channel, LayerId, Properties, Subject};

use super::key_button::{Keyable, cell};
use super::{appearance, mesh, rigging};
use crate::edit::layers;
use crate::edit::pose::Change;
use crate::state::{Editor, Tool};
use crate::widgets::{self, NumberField};

/// One row of fields.
struct Property {
    label: &'static str,
    /// Each with the letter in front of its field.
    channels: &'static [(Channel, &'static str)],
    unit: Unit,
}

#[derive(Clone, Copy)]
enum Unit {
    Pixels,
    Degrees,
    /// Stored as a factor and shown as a percentage.
    Factor,
    Percent,
}

const TRANSFORM: [Property; 5] = [
    Property { label: "Position", channels: &[(Channel::X, "X"), (Channel::Y, "Y")], unit: Unit::Pixels },
    Property { label: "Rotation", channels: &[(Channel::Rotation, "")], unit: Unit::Degrees },
    Property { label: "Scale", channels: &[(Channel::ScaleX, "X"), (Channel::ScaleY, "Y")], unit: Unit::Factor },
    Property { label: "Skew", channels: &[(Channel::Skew, "")], unit: Unit::Degrees },
    Property { label: "Pivot", channels: &[(Channel::OriginX, "X"), (Channel::OriginY, "Y")], unit: Unit::Pixels },
];

const OPACITY: Property = Property { label: "Opacity", channels: &[(Channel::Alpha, "")], unit: Unit::Percent };

impl Unit {
    fn symbol(self) -> &'static str {
        match self {
            Self::Pixels => "",
            Self::Degrees => "°",
            Self::Factor | Self::Percent => "%",
        }
    }

    fn shown_per_stored(self) -> f64 {
        if matches!(self, Self::Factor) { 100.0 } else { 1.0 }
    }

    fn range(self) -> RangeInclusive<f64> {
        if matches!(self, Self::Percent) { 0.0..=100.0 } else { -1e6..=1e6 }
    }
}

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, id: LayerId) {
    let layer = editor.document().root().layers.iter().find(|layer| layer.id == id).cloned();
    let Some((layer, values)) = layer.zip(editor.values(id)) else { return };
    let subjects: Vec<Subject> = editor.selection.layers().iter().map(|&layer| layer.into()).collect();
    identity(ui, editor, id);
    super::instance::show(ui, editor, id);
    super::button::show(ui, editor, &layer);
    super::hit_area::show(ui, editor, &layer, &values);
    // Under its own tools the mesh comes first, so that it is in sight.
    let is_meshing = matches!(editor.view.tool, Tool::Mesh | Tool::Weights | Tool::Deform);
    if is_meshing {
        mesh::show(ui, editor);
    }
    widgets::section(ui, "Transform", |ui| {
        for property in &TRANSFORM {
            fields(ui, editor, property, &subjects, &values);
        }
        // It is keyed as often as they are, and so stays in sight above the long sections.
        fields(ui, editor, &OPACITY, &subjects, &values);
    });
    crate::panels::art::sections(ui, editor, id);
    rigging::constraints(ui, editor, &layer);
    super::physics::sections(ui, editor, &layer);
    widgets::section(ui, "Appearance", |ui| {
        appearance::image(ui, editor, &layer, &values);
        appearance::tint(ui, editor, &subjects, &values);
        appearance::blend(ui, editor, &layer);
        super::mask::rows(ui, editor, &layer);
        super::fixed::row(ui, editor, &layer);
    });
    super::skins::show(ui, editor, &layer);
    if !is_meshing {
        mesh::show(ui, editor);
    }
    rigging::inheritance(ui, editor, &layer);
    super::physics::offers(ui, editor);
}

fn identity(ui: &mut Ui, editor: &mut Editor, id: LayerId) {
    let Some(layer) = editor.document().root().layer(id) else { return };
    let title = match editor.selection.layers().len() {
        1 if layer.length.is_some() => "Bone".to_owned(),
        1 => "Layer".to_owned(),
        count => format!("{count} layers"),
    };
    let name = layer.name.clone();
    widgets::section(ui, &title, |ui| {
        let renamed = widgets::property(ui, "Name", |ui| widgets::name_field(ui, "Layer name", Id::unique(id), &name));
        if let Some(name) = renamed {
            editor.edit("Rename layer", |document| layers::change(document, id, |layer| layer.name = name));
        }
        rigging::bone(ui, editor, id);
    });
}

fn fields(ui: &mut Ui, editor: &mut Editor, property: &Property, subjects: &[Subject], values: &Properties) {
    let Property { label, channels, unit } = *property;
    let keyed: Vec<_> = channels.iter().map(|(channel, _)| *channel).collect();
    Keyable { label, subjects, channels: &keyed }.row(ui, editor, |ui, editor| {
        let width = widgets::shared_width(ui, channels.len());
        ui.spacing_mut().button_padding.x = 1.0;
        for &(channel, letter) in channels {
            let name = format!("{label} {letter}");
            let shown = values.number(channel).unwrap_or_default() * unit.shown_per_stored();
            let field = NumberField::new(name.trim_end(), shown).prefix(letter).unit(unit.symbol());
            let Some(change) = cell(ui, width, |ui| field.range(unit.range()).show(ui)) else { continue };
            let number = change.value / unit.shown_per_stored();
            let changes: Vec<_> = subjects.iter().map(|&subject| Change::number(subject, channel, number)).collect();
            editor.pose(&format!("Change {}", label.to_lowercase()), change.dragging, &changes);
        }
    });
}
