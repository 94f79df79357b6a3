//! Fills and strokes: colours with alpha, and gradients.

use eframe::egui::{Color32, Mesh, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use glam::DVec2;
use moorea_engine::unstable::art::{Art, Course, Gradient, Paint, Rgba, parse_rgba, rgba_text};
use moorea_engine::unstable::{Extra, parse_colour};

use super::sized;
use crate::state::{ArtKind, Editor, Notice};
use crate::theme::{color, icon, size};
use crate::widgets::{self, NumberField};

/// It can be seen on a white stage and on the dark checks.
const FIRST_COLOUR: Rgba = [0xff, 0xc9, 0x4d, 0xff];
const PERCENT_FIELD: f32 = 42.0;
const THICKEST_STROKE: f64 = 200.0;
const RAMP_SLICES: u32 = 64;

/// One of the two paints that art has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Coat {
    Fill,
    Stroke,
}

/// The choices of the list at the head of a coat.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    None,
    Solid,
    Linear,
    Radial,
}

impl Style {
    fn of(paint: Option<&Paint>) -> Self {
        match paint {
            None => Self::None,
            Some(Paint::Solid(_)) => Self::Solid,
            Some(Paint::Gradient(Gradient { course: Course::Linear { .. }, .. })) => Self::Linear,
            Some(Paint::Gradient(_)) => Self::Radial,
        }
    }

    fn label(self) -> &'static str {
        match self {
            Self::None => "None",
            Self::Solid => "Colour",
            Self::Linear => "Linear gradient",
            Self::Radial => "Radial gradient",
        }
    }

    /// A paint of this style that keeps what it can of the old one.
    fn convert(self, old: Option<&Paint>) -> Option<Paint> {
        let colour = old.map_or(FIRST_COLOUR, first_colour);
        let course = match self {
            Self::None => return None,
            Self::Solid => return Some(Paint::Solid(colour)),
            Self::Linear => Course::Linear { degrees: 90.0 },
            Self::Radial => Course::Radial { center: DVec2::splat(0.5), radius: 0.5 },
        };
        Some(Paint::Gradient(match old {
            Some(Paint::Gradient(gradient)) => Gradient { course, ..gradient.clone() },
            _ => Gradient { course, stops: vec![(0.0, colour), (1.0, contrasting(colour))], extra: Extra::new() },
        }))
    }
}

/// One coat of one kind of art, as the subject of controls.
#[derive(Clone, Copy)]
struct Subject {
    kind: ArtKind,
    coat: Coat,
}

impl Subject {
    fn label(self) -> &'static str {
        match (self.coat, self.kind) {
            (Coat::Fill, _) => "Fill",
            (Coat::Stroke, ArtKind::Shape) => "Stroke",
            (Coat::Stroke, ArtKind::Text) => "Outline",
        }
    }

    fn paint(self, art: &Art) -> Option<&Paint> {
        if self.coat == Coat::Fill { art.fill.as_ref() } else { art.stroke.as_ref() }
    }

    fn set(self, editor: &mut Editor, dragging: bool, paint: Option<Paint>) {
        editor.change_art(self.kind, &format!("Change {}", self.label().to_lowercase()), dragging, |art| {
            (if self.coat == Coat::Fill { &mut art.fill } else { &mut art.stroke }).clone_from(&paint);
        });
    }
}

/// Every setting of a coat, for the inspector.
pub fn rows(ui: &mut Ui, editor: &mut Editor, art: &Art, coat: Coat) {
    let subject = Subject { kind: ArtKind::of(art), coat };
    let (label, old) = (subject.label(), subject.paint(art));
    let mut style = Style::of(old);
    widgets::property(ui, label, |ui| {
        widgets::drop_down(ui, &format!("{label} style"), style.label(), |ui| {
            for choice in [Style::None, Style::Solid, Style::Linear, Style::Radial] {
                ui.selectable_value(&mut style, choice, choice.label());
            }
        });
    });
    let mut new = if style == Style::of(old) { old.cloned() } else { style.convert(old) };
    match &mut new {
        None => {}
        Some(Paint::Solid(colour)) => widgets::property(ui, "", |ui| colour_fields(ui, editor, label, colour)),
        Some(Paint::Gradient(gradient)) => gradient_rows(ui, editor, label, gradient),
    }
    if new.as_ref() != old {
        subject.set(editor, is_held(ui), new);
    }
    if coat == Coat::Stroke && old.is_some() {
        let name = format!("{label} width");
        let field = NumberField::new(&name, art.stroke_width).unit(" px").per_point(0.1).range(0.0..=THICKEST_STROKE);
        if let Some(change) = widgets::property(ui, "Width", |ui| field.show(ui)) {
            let step = format!("Change {}", name.to_lowercase());
            editor.change_art(subject.kind, &step, change.dragging, |art| art.stroke_width = change.value);
        }
    }
}

/// A switch and a colour, for a tool's bar.
pub fn swatch(ui: &mut Ui, editor: &mut Editor, art: &Art, coat: Coat) {
    let subject = Subject { kind: ArtKind::of(art), coat };
    let (label, old) = (subject.label(), subject.paint(art));
    let (mut is_on, mut colour) = (old.is_some(), old.map_or(FIRST_COLOUR, first_colour));
    let switched = ui.checkbox(&mut is_on, label).accessible_name(format!("Use {}", label.to_lowercase())).changed();
    let name = format!("Tool {} colour", label.to_lowercase());
    if colour_button(ui, &name, &mut colour) || switched {
        subject.set(editor, is_held(ui), (is_on || !switched).then_some(Paint::Solid(colour)));
    }
}

/// Whether a change comes from a drag that goes on.
fn is_held(ui: &Ui) -> bool {
    ui.input(|input| input.pointer.any_down())
}

fn colour_button(ui: &mut Ui, name: &str, colour: &mut Rgba) -> bool {
    let [red, green, blue, alpha] = *colour;
    let mut rgb = [red, green, blue];
    ui.color_edit_button_srgb(&mut rgb).accessible_name(name);
    *colour = [rgb[0], rgb[1], rgb[2], alpha];
    rgb != [red, green, blue]
}

/// A picker, hex digits and opacity.
fn colour_fields(ui: &mut Ui, editor: &mut Editor, name: &str, colour: &mut Rgba) {
    colour_button(ui, &format!("{name} colour"), colour);
    let (hex, field) = (rgba_text([colour[0], colour[1], colour[2], u8::MAX]), format!("{name} hex"));
    let width = ui.available_width() - PERCENT_FIELD - ui.spacing().item_spacing.x;
    if let Some(typed) = sized(ui, width, |ui| widgets::name_field(ui, &field, ui.make_persistent_id(&field), &hex)) {
        match parse_rgba(&typed) {
            Some([red, green, blue, _]) if parse_colour(&typed).is_some() => *colour = [red, green, blue, colour[3]],
            Some(with_alpha) => *colour = with_alpha,
            None => editor.notice = Some(Notice::Problem(format!("“{typed}” is not a colour such as #3366cc"))),
        }
    }
    let mut opacity = f64::from(colour[3]) / 255.0;
    percent(ui, &format!("{name} opacity"), "", PERCENT_FIELD, 0.0..=100.0, &mut opacity);
    colour[3] = (opacity * 255.0).round() as u8;
}

fn percent(ui: &mut Ui, name: &str, letter: &str, width: f32, range: std::ops::RangeInclusive<f64>, share: &mut f64) {
    ui.spacing_mut().button_padding.x = 1.0;
    let field = NumberField::new(name, *share * 100.0).prefix(letter).unit("%").whole().per_point(0.5);
    if let Some(change) = field.range(range).width(width).show(ui) {
        *share = change.value / 100.0;
    }
}

fn gradient_rows(ui: &mut Ui, editor: &mut Editor, label: &str, gradient: &mut Gradient) {
    widgets::property(ui, "", |ui| ramp(ui, label, &mut gradient.stops));
    let (mut removed, can_remove) = (None, gradient.stops.len() > 2);
    for (index, (at, colour)) in gradient.stops.iter_mut().enumerate() {
        let name = format!("{label} stop {}", index + 1);
        ui.horizontal(|ui| {
            let remove = |ui: &mut Ui| widgets::icon_button(ui, icon::X, &format!("Remove {name}"), false);
            if ui.add_enabled(can_remove, remove).on_hover_text("Remove this stop").clicked() {
                removed = Some(index);
            }
            let width = size::PROPERTY_LABEL - size::ROW - ui.spacing().item_spacing.x;
            percent(ui, &format!("{name} place"), "", width, 0.0..=100.0, at);
            colour_fields(ui, editor, &name, colour);
        });
    }
    if let Some(index) = removed {
        gradient.stops.remove(index);
    }
    course_rows(ui, label, &mut gradient.course);
}

fn course_rows(ui: &mut Ui, label: &str, course: &mut Course) {
    match course {
        Course::Linear { degrees } => {
            let name = format!("{label} angle");
            let field = NumberField::new(&name, *degrees).unit("°").range(-360.0..=360.0);
            *degrees = widgets::property(ui, "Angle", |ui| field.show(ui)).map_or(*degrees, |change| change.value);
        }
        Course::Radial { center, radius } => {
            widgets::property(ui, "Centre", |ui| {
                let width = widgets::shared_width(ui, 2);
                for (letter, share) in [("X", &mut center.x), ("Y", &mut center.y)] {
                    percent(ui, &format!("{label} centre {letter}"), letter, width, -100.0..=200.0, share);
                }
            });
            widgets::property(ui, "Radius", |ui| {
                percent(ui, &format!("{label} radius"), "", ui.available_width(), 1.0..=400.0, radius);
            });
        }
    }
}

/// Shows the stops blended. A click adds one there.
fn ramp(ui: &mut Ui, label: &str, stops: &mut Vec<(f64, Rgba)>) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), size::CONTROL), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Add {} stop", label.to_lowercase())));
    let (strip, mut mesh) = (rect.with_max_y(rect.bottom() - size::GAP_SMALL), Mesh::default());
    let x_of = |at: f64| strip.left() + strip.width() * at as f32;
    for slice in 0..RAMP_SLICES {
        let [from, to] = [slice, slice + 1].map(|edge| f64::from(edge) / f64::from(RAMP_SLICES));
        let [red, green, blue, alpha] = colour_at(stops, from.midpoint(to));
        let area = Rect::from_x_y_ranges(x_of(from)..=x_of(to), strip.y_range());
        mesh.add_colored_rect(area, Color32::from_rgba_unmultiplied(red, green, blue, alpha));
    }
    ui.painter().add(mesh);
    for (at, _) in stops.iter() {
        ui.painter().vline(x_of(*at), strip.bottom() - size::GAP_SMALL..=rect.bottom(), (2.0, color::TEXT_STRONG));
    }
    let response = response.on_hover_text("Click to add a stop");
    if response.clicked() {
        let share = response.interact_pointer_pos().map_or(0.5, |pointer| (pointer.x - rect.left()) / rect.width());
        let at = (f64::from(share).clamp(0.0, 1.0) * 100.0).round() / 100.0;
        stops.push((at, colour_at(stops, at)));
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
}

fn colour_at(stops: &[(f64, Rgba)], at: f64) -> Rgba {
    let by_place = |a: &&(f64, Rgba), b: &&(f64, Rgba)| a.0.total_cmp(&b.0);
    let before = stops.iter().filter(|stop| stop.0 <= at).max_by(by_place);
    match (before, stops.iter().filter(|stop| stop.0 > at).min_by(by_place)) {
        (Some((start, from)), Some((end, to))) => std::array::from_fn(|channel| {
            let (from, to) = (f64::from(from[channel]), f64::from(to[channel]));
            (from + (to - from) * (at - start) / (end - start)).round() as u8
        }),
        (before, after) => before.or(after).map_or(FIRST_COLOUR, |(_, colour)| *colour),
    }
}

fn first_colour(paint: &Paint) -> Rgba {
    match paint {
        Paint::Solid(colour) => *colour,
        Paint::Gradient(gradient) => colour_at(&gradient.stops, 0.0),
    }
}

/// A darker shade of a colour, or a lighter one of a dark colour.
fn contrasting([red, green, blue, alpha]: Rgba) -> Rgba {
    let lift = if red.max(green).max(blue) < 128 { 128 } else { 0 };
    [red / 2 + lift, green / 2 + lift, blue / 2 + lift, alpha]
}
