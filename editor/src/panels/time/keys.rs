//! Selecting keys, their menu, and their shape.

use eframe::egui::{Color32, Context, Event, Modifiers, PointerButton, Pos2, Shape, Stroke, Ui, vec2};
use moorea_engine::unstable::Subject;

use crate::command::Command::{self, *};
use crate::edit::keys::KeySet;
use crate::state::Editor;
use crate::theme::color;

/// How far from a key's middle a click still takes it.
pub const REACH: f32 = 7.0;
/// With more keys than this side by side, they cannot be told apart, and none is offered to a screen reader.
pub const MOST_NAMED: usize = 150;

/// Whether a click or a box adds to the selection.
pub fn adds(modifiers: Modifiers) -> bool {
    modifiers.shift || modifiers.command
}

/// Where a drag is now, and whether it goes on. It ends where the button was let go, though on a slow frame the
/// pointer has moved on since.
pub fn drag_position(ctx: &Context) -> Option<(Pos2, bool)> {
    ctx.input(|input| {
        let released = input.events.iter().find_map(|event| match event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. } => Some((*pos, false)),
            _ => None,
        });
        released.or(input.pointer.latest_pos().map(|position| (position, input.pointer.primary_down())))
    })
}

/// Selects `keys`; when `adding`, they join the selection, or leave it if they are all in it.
pub fn click(selected: &mut KeySet, keys: KeySet, adding: bool) {
    match adding {
        false => *selected = keys,
        true if keys.is_subset(selected) => selected.retain(|key| !keys.contains(key)),
        true => selected.extend(keys),
    }
}

/// Selects the layers of `subjects`, in that order, and leaves the keys as they are.
pub fn select_layers(editor: &mut Editor, subjects: impl IntoIterator<Item = Subject>, adding: bool) {
    let keys = std::mem::take(&mut editor.selection.keys);
    if !adding {
        editor.selection.set_layers([]);
    }
    for subject in subjects {
        if let Subject::Layer(layer) = subject {
            editor.selection.add(layer);
        }
    }
    editor.selection.keys = keys;
}

/// The menu under a right click among keys.
pub fn context_menu(ui: &mut Ui, editor: &mut Editor) {
    let groups: &[&[Command]] = if editor.selection.keys.is_empty() {
        &[
            &[KeySelection, AddEvent, KeyDrawOrder],
            &[CopyLayerKeys, Paste, SelectAllKeys],
            &[InsertFrame, RemoveFrame, CloseLoop],
        ]
    } else {
        &[
            &[TweenKeys, HoldKeys, SmoothKeys],
            &[Cut, Copy, Paste, Delete],
            &[ReverseKeys, StaggerKeys, SnapKeys, SimplifyKeys],
        ]
    };
    Command::menu(ui, editor, groups);
}

pub fn diamond(center: Pos2, radius: f32, fill: Color32) -> Shape {
    let corners = [vec2(0.0, -radius), vec2(radius, 0.0), vec2(0.0, radius), vec2(-radius, 0.0)];
    Shape::convex_polygon(corners.map(|corner| center + corner).to_vec(), fill, Stroke::new(1.0, color::PANEL))
}
