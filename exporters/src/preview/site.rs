//! What the preview's threads share.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use moorea_engine::unstable::{Document, parse_colour};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{ExportOptions, Package, Target};

/// Where the editor is.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Playhead {
    /// The action's name.
    pub action: String,
    /// Its frame.
    pub frame: f64,
    /// Whether it is moving.
    pub playing: bool,
}

pub(super) struct Request {
    pub document: Document,
    pub name: String,
    pub options: ExportOptions,
}

/// What the page's controls have changed. Flat targets bake skin and background in, so those take a new export.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Choices {
    pub skin: Option<String>,
    pub background: Option<String>,
    /// The user has agreed to load Ruffle from the internet.
    pub fetch_ruffle: bool,
}

impl Choices {
    pub fn applied_to(&self, request: &Request) -> ExportOptions {
        let mut options = request.options.clone();
        options.skins.extend(self.skin.clone().filter(|skin| request.document.skin(skin).is_some()));
        options.background = self.background.as_deref().and_then(parse_colour).or(options.background);
        // The server hands out Ruffle's own files, and the page works every package as plain scripts.
        ExportOptions { ruffle: None, module: Default::default(), ..options }
    }
}

/// One target's latest export.
pub(crate) struct Built {
    /// Changes when the page must load it again.
    pub version: u64,
    pub package: Result<Arc<Package>, String>,
    /// Worked out after the package is up, since it is slow.
    pub gzipped_bytes: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Site {
    pub targets: BTreeMap<Target, Built>,
    pub ruffle: Option<PathBuf>,
    pub(super) request: Option<Arc<Request>>,
    pub(super) choices: Choices,
    /// The request or the choices are newer than the packages.
    pub(super) is_stale: bool,
    pub(super) is_closed: bool,
    /// The name, size, actions and skins of what was last built.
    pub(super) project: Value,
    pub(super) problem: Option<String>,
    pub(super) playhead: Option<Playhead>,
}

impl Site {
    /// All that the page polls for.
    pub(super) fn state(&self) -> Value {
        let cell = |target: &Target| {
            let built = self.targets.get(target);
            let package = built.and_then(|built| built.package.as_ref().ok());
            json!({
                "name": target.name(),
                "version": built.map_or(0, |built| built.version),
                "error": built.and_then(|built| built.package.as_ref().err()),
                "bytes": package.map(|package| package.bytes()),
                "gzippedBytes": built.and_then(|built| built.gzipped_bytes),
                "notes": package.iter().flat_map(|package| &package.notes).map(ToString::to_string).collect::<Value>(),
            })
        };
        json!({
            "project": self.project,
            "problem": self.problem,
            "playhead": self.playhead,
            "choices": self.choices,
            "hasRuffle": self.ruffle.is_some() || self.choices.fetch_ruffle,
            "targets": Target::FIVE.iter().map(cell).collect::<Value>(),
        })
    }
}

#[derive(Default)]
pub(crate) struct Shared {
    site: Mutex<Site>,
    changed: Condvar,
}

impl Shared {
    pub fn site(&self) -> MutexGuard<'_, Site> {
        self.site.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a change that the builder must see.
    pub(super) fn change(&self, change: impl FnOnce(&mut Site)) {
        change(&mut self.site());
        self.changed.notify_all();
    }

    /// Waits for something to build; `None` once the preview has closed.
    pub(super) fn next_request(&self) -> Option<(Arc<Request>, Choices)> {
        let is_idle = |site: &mut Site| !(site.is_closed || site.is_stale && site.request.is_some());
        let mut site = self.changed.wait_while(self.site(), is_idle).unwrap_or_else(PoisonError::into_inner);
        site.is_stale = false;
        Some((site.request.clone().filter(|_| !site.is_closed)?, site.choices.clone()))
    }
}
