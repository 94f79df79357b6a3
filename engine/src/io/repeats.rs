//! Notices a name that stands twice in one of Tahiti's tables, where a JSON parser keeps only the last entry.

use std::collections::{BTreeSet, HashSet};

/// The fields whose keys are names that the user chose.
const TABLES: [&str; 5] = ["actions", "texture", "skins", "symbols", "displays"];

/// Follows the tokens of a JSON text.
#[derive(Default)]
pub struct Repeats<'a> {
    previous: &'a [u8],
    key: &'a [u8],
    /// For each open bracket that is a table, its field and its names so far.
    open: Vec<Option<(&'static str, HashSet<String>)>>,
    found: BTreeSet<(&'static str, String)>,
}

impl<'a> Repeats<'a> {
    pub fn see(&mut self, token: &'a [u8]) {
        match token {
            b"{" if self.previous == b":" => {
                let table = TABLES.into_iter().find(|table| table.as_bytes() == unquoted(self.key));
                self.open.push(table.map(|table| (table, HashSet::new())));
            }
            b"{" | b"[" => self.open.push(None),
            b"}" | b"]" => drop(self.open.pop()),
            b":" => {
                self.key = self.previous;
                if let Some(Some((table, names))) = self.open.last_mut()
                    && let Some(name) = names.replace(name(self.key))
                {
                    self.found.insert((*table, name));
                }
            }
            _ => {}
        }
        self.previous = token;
    }

    pub fn into_warnings(self) -> Vec<String> {
        let warning = |(table, name)| format!("{table}: \"{name}\" is there more than once; only the last is used");
        self.found.into_iter().map(warning).collect()
    }
}

fn unquoted(key: &[u8]) -> &[u8] {
    if let [b'"' | b'\'', inside @ .., _] = key { inside } else { key }
}

fn name(key: &[u8]) -> String {
    serde_json::from_slice(key).unwrap_or_else(|_| String::from_utf8_lossy(unquoted(key)).into_owned())
}
