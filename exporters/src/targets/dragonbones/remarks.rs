//! What the report says: one line for each kind of change, naming everything that it touched.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use crate::Note;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    OtherArmature,
    Spring,
    Ik,
    Keys,
    Steps,
    Pivot,
    InheritedColour,
    Take,
    SharedMesh,
    SkinInSymbol,
    EventData,
    Renamed,
    Mask,
    Next,
    Unsolvable,
    NotInPixi,
}

impl Remark {
    fn text(self) -> &'static str {
        match self {
            Self::OtherArmature => "other armatures of the imported rig are left out (open one with --armature)",
            Self::Spring => "springs are baked into keys",
            Self::Ik => "IK is baked where a spring turns its bones, or the runtime cannot hold its weight",
            Self::Keys => "eases that a curve cannot follow, and keys between frames, are baked into straight tweens",
            Self::Steps => "changes and events between frames move to the next frame",
            Self::Pivot => "an animated pivot becomes a bone",
            Self::InheritedColour => "alpha and tint from parents are baked into slots",
            Self::Take => "a symbol that the runtime would time differently plays a recording",
            Self::SharedMesh => "a shared mesh is written out in full, since the runtime cannot find its source",
            Self::SkinInSymbol => "a skin that reaches into a symbol gets its own copy of that armature",
            Self::EventData => "event data is passed as JSON text in the event's first string",
            Self::Renamed => "names that the runtime would mix up are changed",
            Self::Mask => "masks are left out, so these are drawn whole",
            Self::Next => {
                "only an action that plays once, and has frames, can start the next; the game must do so after"
            }
            Self::Unsolvable => "constraints that Moorea does not apply are left out",
            Self::NotInPixi => "the runtime for PixiJS ignores a mesh's blend mode, and a symbol's blend mode and tint",
        }
    }
}

#[derive(Default)]
pub struct Remarks(BTreeMap<Remark, IndexSet<String>>);

impl Remarks {
    pub fn add(&mut self, remark: Remark, subject: String) {
        self.0.entry(remark).or_default().insert(subject);
    }

    pub fn into_notes(self) -> Vec<Note> {
        let note = |(remark, subjects): (Remark, IndexSet<String>)| {
            let kind = if remark == Remark::EventData { Note::Info } else { Note::Other };
            kind(format!("{}: {}", remark.text(), Vec::from_iter(subjects).join(", ")))
        };
        self.0.into_iter().map(note).collect()
    }
}
