//! Names that a runtime can tell apart.

use std::collections::HashSet;

use moorea_engine::unstable::unique_name;

use super::remarks::{Remark, Remarks};

/// JavaScript runtimes file things in plain objects, which have these keys from the start.
const INHERITED_KEYS: &str = "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString \
    valueOf __proto__ __defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__";

/// The names of one kind of thing, such as an armature's bones.
#[derive(Default)]
pub struct Names(HashSet<String>);

pub fn is_usable(name: &str) -> bool {
    !name.is_empty() && INHERITED_KEYS.split(' ').all(|key| key != name)
}

impl Names {
    /// For something that the export makes up.
    pub fn invent(&mut self, wanted: &str) -> String {
        let wanted = if wanted.is_empty() { "unnamed" } else { wanted };
        let name = unique_name(wanted, |name| !is_usable(name) || self.0.contains(name));
        self.0.insert(name.clone());
        name
    }

    /// For something that the designer named. The report says if it had to change.
    pub fn keep(&mut self, wanted: &str, kind: &str, remarks: &mut Remarks) -> String {
        let name = self.invent(wanted);
        if name != wanted {
            remarks.add(Remark::Renamed, format!("{kind} {wanted:?} to {name:?}"));
        }
        name
    }
}
