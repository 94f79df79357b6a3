//! Spreads the input that piles up during a slow frame over the next few.
//!
//! egui handles a frame's events as if they came at once. It would move the keyboard on before the last digits
//! reach a field, take keys that are meant for a clicked field as shortcuts, and take a drag for a click at its end.

use eframe::egui::{Context, Event, Key, Plugin, RawInput, Ui};

#[derive(Default)]
pub struct InputPacing {
    waiting: Vec<Event>,
    /// A clicked number becomes a text field only in the frame after the click.
    has_just_released: bool,
}

impl Plugin for InputPacing {
    fn debug_name(&self) -> &'static str {
        "input pacing"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        self.waiting.append(&mut input.events);
        let count = count_for_one_frame(&self.waiting, self.has_just_released.then_some(Step::Release));
        input.events = self.waiting.drain(..count).collect();
        self.has_just_released = input.events.iter().any(|event| Step::of(event) == Some(Step::Release));
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        if !self.waiting.is_empty() {
            ui.request_repaint();
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Type,
    Tab,
    OtherKey,
    Press,
    Move,
    Release,
}

impl Step {
    fn of(event: &Event) -> Option<Self> {
        match event {
            Event::Text(_) => Some(Self::Type),
            Event::Key { key: Key::Tab, pressed: true, .. } => Some(Self::Tab),
            Event::Key { pressed: true, .. } | Event::Copy | Event::Cut | Event::Paste(_) => Some(Self::OtherKey),
            Event::PointerButton { pressed: true, .. } => Some(Self::Press),
            Event::PointerMoved(_) => Some(Self::Move),
            Event::PointerButton { pressed: false, .. } => Some(Self::Release),
            _ => None,
        }
    }

    /// The steps that must have had a frame of their own before this one.
    fn waits_for(self) -> &'static [Self] {
        match self {
            Self::Type => &[Self::Tab, Self::Release],
            Self::Tab => &[Self::Type, Self::Release],
            Self::OtherKey => &[Self::Release],
            Self::Press => &[Self::Type],
            Self::Move => &[Self::Press],
            Self::Release => &[Self::Move],
        }
    }
}

/// How many of `events`, from the first, mean the same together as one after another.
fn count_for_one_frame(events: &[Event], unsettled: Option<Step>) -> usize {
    let mut taken = Vec::from_iter(unsettled);
    for (index, event) in events.iter().enumerate() {
        let Some(step) = Step::of(event) else { continue };
        if step.waits_for().iter().any(|earlier| taken.contains(earlier)) {
            return index;
        }
        if step == Step::Press {
            // The way to a click is no drag. Split over two slow frames, the click would count as a long press.
            taken.retain(|earlier| *earlier != Step::Move);
        }
        taken.push(step);
    }
    events.len()
}
