//! Events, sounds and orders to play, in their several spellings.

use super::{Reader, values};
use crate::dragonbones::node::{Node, Result};
use crate::dragonbones::rig::{Cue, CueKind};

const FIELDS: [(&str, CueKind); 5] = [
    ("event", CueKind::Event),
    ("sound", CueKind::Sound),
    ("action", CueKind::Play),
    ("events", CueKind::Event),
    ("actions", CueKind::Play),
];

/// The bone and the slot of the timeline that a cue is on.
#[derive(Clone, Copy, Default)]
pub struct Owner {
    pub bone: Option<usize>,
    pub slot: Option<usize>,
}

impl Reader<'_> {
    /// Everything that happens at one key.
    pub(super) fn cues(&self, key: Node, frame: u32, owner: Owner) -> Result<Vec<Cue>> {
        let mut cues = Vec::new();
        for (field, kind) in FIELDS {
            cues.extend(self.cues_in(key, field, kind, owner)?.into_iter().map(|cue| Cue { frame, ..cue }));
        }
        Ok(cues)
    }

    /// The list that the keys of a .dbbin point into.
    pub(super) fn shared_cues(&self, armature: Node) -> Result<Vec<Cue>> {
        self.cues_in(armature, "actions", CueKind::Play, Owner::default())
    }

    /// The names of the actions that a field says to play.
    pub(super) fn plays(&self, node: Node, field: &str) -> Result<Vec<String>> {
        let cues = self.cues_in(node, field, CueKind::Play, Owner::default())?;
        Ok(cues.into_iter().filter(|cue| cue.kind == CueKind::Play).map(|cue| cue.name).collect())
    }

    fn cues_in(&self, node: Node, field: &str, kind: CueKind, Owner { bone, slot }: Owner) -> Result<Vec<Cue>> {
        let Some(written) = node.field(field) else { return Ok(Vec::new()) };
        let (ints, floats, strings) = Default::default();
        let plain = Cue { frame: 0, kind, name: String::new(), bone, slot, ints, floats, strings };
        let cues = if written.is_text() { vec![written] } else { node.items(field)?.collect() };
        let is_blank = |cue: &Result<Cue>| written.is_text() && cue.as_ref().is_ok_and(|cue| cue.name.is_empty());
        cues.into_iter().map(|item| self.cue(item, &plain)).filter(|cue| !is_blank(cue)).collect()
    }

    fn cue(&self, node: Node, plain: &Cue) -> Result<Cue> {
        // Some 4.5 files write `["gotoAndPlay", "name"]`, or the name alone.
        if let Some(name) = node.as_items().map_or(Some(node), |mut items| items.nth(1)).filter(|it| it.is_text()) {
            return Ok(Cue { name: name.as_text()?, ..plain.clone() });
        }
        let kind = match values::variant(node, "type", &[])?.as_str() {
            _ if node.has("gotoAndPlay") => CueKind::Play,
            "" => plain.kind,
            "frame" | "10" => CueKind::Event,
            "sound" | "11" => CueKind::Sound,
            _ => CueKind::Play,
        };
        let (bone, slot) = (node.text("bone")?, node.text("slot")?);
        Ok(Cue {
            frame: 0,
            kind,
            name: node.text(if node.has("gotoAndPlay") { "gotoAndPlay" } else { "name" })?,
            bone: if node.has("bone") { self.names.bones.get(&bone).copied() } else { plain.bone },
            slot: if node.has("slot") { self.names.slots.get(&slot).copied() } else { plain.slot },
            ints: node.data_numbers("ints")?,
            floats: node.data_numbers("floats")?,
            strings: node.items("strings")?.map(Node::as_text).collect::<Result<_>>()?,
        })
    }
}
