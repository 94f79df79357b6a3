//! A layer's spring and rigid body. A change goes to those of every selected layer.

use eframe::egui::Ui;
use glam::DVec2;
use moorea_engine::unstable::{Body, BodyKind, Channel, Collider, Constraint, Layer, Spring, Subject, World};

use super::key_button::{Keyable, cell};
use crate::command::Command;
use crate::edit::physics;
use crate::edit::physics::springs::{self, PRESETS};
use crate::edit::pose::Change;
use crate::state::Editor;
use crate::widgets::{self, FieldChange, NumberField};

/// A row with one number of a `T`.
struct Setting<T> {
    label: &'static str,
    unit: Unit,
    hint: &'static str,
    field: fn(&mut T) -> &mut f64,
}

#[derive(Clone, Copy)]
enum Unit {
    /// From 0 to 1, shown as a percentage.
    Share,
    Any(&'static str),
}

const FORCE: Unit = Unit::Any(" px/s²");

#[rustfmt::skip]
const SPRING: [Setting<Spring>; 5] = [
    Setting { label: "Stiffness", unit: Unit::Share, hint: "How quickly it comes back to its keyed pose", field: |it| &mut it.stiffness },
    Setting { label: "Damping", unit: Unit::Share, hint: "How soon it stops swinging", field: |it| &mut it.damping },
    Setting { label: "Gravity", unit: FORCE, hint: "Pulls it down", field: |it| &mut it.gravity },
    Setting { label: "Wind", unit: FORCE, hint: "Blows it to the right, or below 0 to the left", field: |it| &mut it.wind },
    Setting { label: "Gusts", unit: Unit::Share, hint: "How much the wind rises and falls", field: |it| &mut it.gusts },
];

#[rustfmt::skip]
const SURFACE: [Setting<Body>; 2] = [
    Setting { label: "Bounce", unit: Unit::Share, hint: "How much of its speed a hit gives back", field: |it| &mut it.bounce },
    Setting { label: "Friction", unit: Unit::Share, hint: "From ice to rubber", field: |it| &mut it.friction },
];

const SPIN: Setting<Body> =
    Setting { label: "Spin", unit: Unit::Any(" °/s"), hint: "Clockwise, at frame 0", field: |it| &mut it.spin };

const KINDS: [(BodyKind, &str); 3] =
    [(BodyKind::Dynamic, "Dynamic"), (BodyKind::Fixed, "Fixed"), (BodyKind::Keyed, "Driven by its keys")];
const COLLIDERS: [(Collider, &str); 3] =
    [(Collider::Box, "Box"), (Collider::Circle, "Circle"), (Collider::Hull, "Hull")];

impl<T: Clone> Setting<T> {
    fn row(&self, ui: &mut Ui, owner: &str, values: &T) -> Option<FieldChange> {
        let (name, value) = (format!("{owner} {}", self.label.to_lowercase()), *(self.field)(&mut values.clone()));
        let (field, shown_per_stored) = match self.unit {
            Unit::Share => (percent_field(&name, value), 100.0),
            Unit::Any(unit) => (NumberField::new(&name, value).unit(unit).per_point(5.0), 1.0),
        };
        let change = hinted(ui, self.label, self.hint, |ui| field.show(ui))?;
        Some(FieldChange { value: change.value / shown_per_stored, ..change })
    }

    fn step_name(&self) -> String {
        format!("Change {}", self.label.to_lowercase())
    }
}

/// The sections of a layer that has a spring or is a body.
pub(super) fn sections(ui: &mut Ui, editor: &mut Editor, layer: &Layer) {
    let found = springs::of_bone(editor.document().root(), layer.id);
    if let Some((constraint, values)) = found.map(|(constraint, spring)| (constraint.clone(), spring.clone())) {
        widgets::section(ui, "Spring", |ui| spring(ui, editor, &constraint, &values));
    }
    if let Some(values) = &layer.body {
        widgets::section(ui, "Rigid body", |ui| body(ui, editor, values));
        widgets::section(ui, "All rigid bodies", |ui| world(ui, editor));
    }
}

/// Buttons for what the selection does not have yet.
pub(super) fn offers(ui: &mut Ui, editor: &mut Editor) {
    let offered: Vec<_> =
        [Command::AddSpring, Command::AddBody].into_iter().filter(|it| it.is_enabled(editor)).collect();
    if !offered.is_empty() {
        widgets::section(ui, "Physics", |ui| offered.iter().for_each(|command| command.labelled_button(ui, editor)));
    }
}

fn spring(ui: &mut Ui, editor: &mut Editor, constraint: &Constraint, values: &Spring) {
    let (selected, root) = (editor.selection.layers().to_vec(), editor.document().root());
    let subjects: Vec<Subject> = springs::swinging(root, &selected).into_iter().map(Subject::from).collect();
    let current = PRESETS.into_iter().find(|preset| preset.applied(root, values) == *values);
    if let Some(preset) = choice(ui, "Preset", "Spring preset", current, &PRESETS.map(|preset| (preset, preset.name))) {
        editor.edit("Change spring preset", |document| {
            springs::change(document, &selected, |root, spring| *spring = preset.applied(root, spring));
        });
    }
    for setting in &SPRING {
        if let Some(change) = setting.row(ui, "Spring", values) {
            editor.tune(&setting.step_name(), change.dragging, |document| {
                springs::change(document, &selected, |_, spring| *(setting.field)(spring) = change.value);
            });
        }
    }
    Keyable { label: "Mix", subjects: &subjects, channels: &[Channel::Weight] }.row(ui, editor, |ui, editor| {
        let mix = editor.value(constraint.id, Channel::Weight).and_then(|value| value.number()).unwrap_or(values.mix);
        if let Some(change) = percent_field("Spring mix", mix).show(ui) {
            let to = |&subject: &Subject| Change::number(subject, Channel::Weight, change.value / 100.0);
            editor.pose("Change spring mix", change.dragging, &subjects.iter().map(to).collect::<Vec<_>>());
        }
    });
    if editor.action().is_none() {
        widgets::side_note(ui, "It swings in Animate");
    }
    Command::RemoveSpring.labelled_button(ui, editor);
}

fn body(ui: &mut Ui, editor: &mut Editor, values: &Body) {
    let selected = editor.selection.layers().to_vec();
    let mut change_all = |name: &str, dragging: bool, change: &dyn Fn(&mut Body)| {
        editor.tune(name, dragging, |document| physics::change_bodies(document, &selected, change));
    };
    if let Some(kind) = choice(ui, "Type", "Body type", Some(values.kind), &KINDS) {
        change_all("Change body type", false, &|body| body.kind = kind);
    }
    if let Some(collider) = choice(ui, "Collider", "Body collider", Some(values.collider), &COLLIDERS) {
        change_all("Change collider", false, &|body| body.collider = collider);
    }
    let is_dynamic = values.kind == BodyKind::Dynamic;
    for setting in SURFACE.iter().chain(is_dynamic.then_some(&SPIN)) {
        if let Some(change) = setting.row(ui, "Body", values) {
            change_all(&setting.step_name(), change.dragging, &|body| *(setting.field)(body) = change.value);
        }
    }
    let hint = "Pixels a second, at frame 0";
    if is_dynamic && let Some((axis, change)) = vector(ui, "Velocity", "Body velocity", hint, values.velocity) {
        change_all("Change velocity", change.dragging, &|body| body.velocity[axis] = change.value);
    }
    for command in [Command::PreviewBodies, Command::BakeBodies, Command::RemoveBody] {
        command.labelled_button(ui, editor);
    }
}

fn world(ui: &mut Ui, editor: &mut Editor) {
    let World { gravity, mut floor, mut walls, tolerance, .. } = editor.document().physics;
    if let Some((axis, change)) = vector(ui, "Gravity", "World gravity", "Pixels a second squared", gravity) {
        editor.tune("Change gravity", change.dragging, |document| document.physics.gravity[axis] = change.value);
    }
    let edges = |ui: &mut Ui| ui.checkbox(&mut floor, "Floor").changed() | ui.checkbox(&mut walls, "Walls").changed();
    if hinted(ui, "Solid", "The edges of the stage that stop bodies", edges) {
        editor.edit("Change solid edges", |document| (document.physics.floor, document.physics.walls) = (floor, walls));
    }
    let field = NumberField::new("Bake tolerance", tolerance).unit(" px").per_point(0.05).range(0.05..=50.0);
    let hint = "How far baked keys may stray from the simulation. More gives fewer keys.";
    if let Some(change) = hinted(ui, "Tolerance", hint, |ui| field.show(ui)) {
        editor.tune("Change tolerance", change.dragging, |document| document.physics.tolerance = change.value);
    }
}

fn percent_field(name: &str, share: f64) -> NumberField<'_> {
    NumberField::new(name, share * 100.0).unit("%").per_point(0.5).range(0.0..=100.0)
}

/// A property with a tooltip.
fn hinted<R>(ui: &mut Ui, label: &str, hint: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.scope(|ui| widgets::property(ui, label, controls));
    row.response.on_hover_text(hint);
    row.inner
}

/// Returns the axis that changed, and how.
fn vector(ui: &mut Ui, label: &str, name: &str, hint: &str, value: DVec2) -> Option<(usize, FieldChange)> {
    hinted(ui, label, hint, |ui| {
        let width = widgets::shared_width(ui, 2);
        ui.spacing_mut().button_padding.x = 1.0;
        let [x, y] = [(0, "X"), (1, "Y")].map(|(axis, letter)| {
            let name = format!("{name} {letter}");
            let field = NumberField::new(&name, value[axis]).prefix(letter).per_point(5.0);
            Some((axis, cell(ui, width, |ui| field.show(ui))?))
        });
        x.or(y)
    })
}

fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    name: &str,
    current: Option<T>,
    all: &[(T, &str)],
) -> Option<T> {
    let shown = all.iter().find(|(each, _)| Some(*each) == current).map_or("Custom", |(_, text)| text);
    let mut chosen = None;
    widgets::property(ui, label, |ui| {
        widgets::drop_down(ui, name, shown, |ui| {
            for &(each, text) in all {
                if ui.selectable_label(Some(each) == current, text).clicked() {
                    chosen = Some(each);
                }
            }
        });
    });
    chosen
}
