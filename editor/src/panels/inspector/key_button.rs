//! The diamond beside each property, which shows how it is keyed and sets or removes its key.

use eframe::egui::{Color32, Rect, Role, Sense, Shape, Stroke, StrokeKind, Ui, UiBuilder, Vec2, WidgetInfo, vec2};
use moorea_engine::unstable::{Channel, Subject};

use crate::edit::pose::{self, Target};
use crate::state::Editor;
use crate::theme::{color, size};
use crate::widgets;

const WIDTH: f32 = 18.0;
const RADIUS: f32 = 5.5;

/// In rising order, so that a property is the highest of its channels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Keying {
    NoKeys,
    Animated,
    KeyedHere,
    /// Changed with auto-key off.
    Pending,
}

impl Keying {
    fn of(editor: &Editor, subject: Subject, channel: Channel) -> Self {
        match editor.action().and_then(|action| action.track(subject, channel)) {
            _ if editor.unkeyed().get(editor.target(), subject, channel).is_some() => Self::Pending,
            Some(track) if track.key_at(editor.playback.frame().into()).is_some() => Self::KeyedHere,
            Some(_) => Self::Animated,
            None => Self::NoKeys,
        }
    }

    /// Its name, and what a click does.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::NoKeys => ("no keys", "This action has no keys for it. Click to set one here."),
            Self::Animated => ("animated", "It has keys on other frames. Click to set one here."),
            Self::KeyedHere => ("keyed here", "It has a key on this frame. Click to remove it."),
            Self::Pending => ("changed", "It has changed and is not keyed. Click to key it."),
        }
    }

    fn paint(self, ui: &Ui, rect: Rect) {
        let (fill, edge) = match self {
            Self::NoKeys => (Color32::TRANSPARENT, color::TEXT_FAINT),
            Self::Animated => (Color32::TRANSPARENT, color::KEY_SELECTED),
            Self::KeyedHere => (color::KEY_SELECTED, color::KEY_SELECTED),
            Self::Pending => (color::UNKEYED, color::UNKEYED),
        };
        // The shapes differ as well as the colours.
        let radius = if matches!(self, Self::NoKeys | Self::Pending) { RADIUS - 1.5 } else { RADIUS };
        let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|arm| rect.center() + arm * radius);
        ui.painter().add(Shape::convex_polygon(corners.to_vec(), fill, (1.25, edge)));
        if self == Self::Pending {
            ui.painter().circle_stroke(rect.center(), RADIUS + 1.0, (1.25, edge));
        }
    }
}

/// Gives `contents` exactly `width`, and cuts off what does not fit, so that a long number moves nothing else.
pub fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let (_, rect) = ui.allocate_space(vec2(width.max(0.0), size::CONTROL));
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).layout(*ui.layout()));
    ui.shrink_clip_rect(rect.expand(1.0));
    contents(&mut ui)
}

/// A property that keys can change.
pub struct Keyable<'a> {
    pub label: &'a str,
    /// A change goes to all of them, and the last is the one that is shown.
    pub subjects: &'a [Subject],
    pub channels: &'a [Channel],
}

impl Keyable<'_> {
    /// The property's row: its label, its `controls` and, in Animate, its key button.
    pub fn row(&self, ui: &mut Ui, editor: &mut Editor, controls: impl FnOnce(&mut Ui, &mut Editor)) {
        widgets::property(ui, self.label, |ui| {
            let button = if editor.action().is_some() { WIDTH + ui.spacing().item_spacing.x } else { 0.0 };
            cell(ui, ui.available_width() - button, |ui| controls(ui, editor));
            self.button(ui, editor);
        });
    }

    fn button(&self, ui: &mut Ui, editor: &mut Editor) {
        let (Some(&shown), target @ Target::Key { action, frame }) = (self.subjects.last(), editor.target()) else {
            return;
        };
        let keyings = self.channels.iter().map(|&channel| Keying::of(editor, shown, channel));
        let keying = keyings.max().unwrap_or(Keying::NoKeys);
        let (name, (state, tooltip)) = (self.label.to_lowercase(), keying.words());
        let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, size::CONTROL), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Key {name}: {state}")));
        let fill = if response.hovered() { color::HOVER } else { Color32::TRANSPARENT };
        let focus = if response.has_focus() { Stroke::new(1.0, color::ACCENT_BRIGHT) } else { Stroke::NONE };
        ui.painter().rect(rect, size::RADIUS, fill, focus, StrokeKind::Inside);
        keying.paint(ui, rect);
        if !response.on_hover_text(tooltip).clicked() {
            return;
        }
        let Self { subjects, channels, .. } = *self;
        if keying == Keying::KeyedHere {
            editor.edit(&format!("Remove {name} key"), |document| {
                subjects.iter().for_each(|&subject| pose::unkey(document, subject, action, frame, channels));
            });
        } else {
            let unkeyed = editor.unkeyed().clone();
            editor.edit(&format!("Key {name}"), |document| {
                subjects.iter().for_each(|&subject| pose::key_as_it_stands(document, subject, action, frame, channels));
                unkeyed.key_into(document, |at, subject, channel| {
                    at == target && subjects.contains(&subject) && channels.contains(&channel)
                });
            });
        }
    }
}
