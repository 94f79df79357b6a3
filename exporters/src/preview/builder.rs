//! The preview's export thread.

use std::sync::Arc;

use moorea_engine::unstable::colour_text;
use serde_json::{Value, json};

use super::site::{Built, Shared};
use crate::prepare::Prepared;
use crate::{Progress, Target};

/// Builds each request until the preview closes.
pub(super) fn run(shared: &Shared) {
    let mut version = 0;
    while let Some((request, choices)) = shared.next_request() {
        version += 1;
        match Prepared::new(&request.document, &request.name, &choices.applied_to(&request), &Progress::default()) {
            Ok(prepared) => publish(shared, &prepared, version),
            Err(error) => shared.site().problem = Some(error.to_string()),
        }
    }
}

/// Puts each package up as soon as it is made, the quick ones first. A newer request cuts the rest short.
fn publish(shared: &Shared, prepared: &Prepared, version: u64) {
    let project = describe(prepared);
    shared.change(|site| (site.project, site.problem) = (project, None));
    let is_overtaken = || {
        let site = shared.site();
        site.is_stale || site.is_closed
    };
    let mut targets = Target::FIVE;
    targets.sort_by_key(|target| matches!(target, Target::Css | Target::Flash));
    let mut made = Vec::new();
    for target in targets {
        let package = prepared.package(target, &Progress::default()).map(Arc::new).map_err(|error| error.to_string());
        made.extend(package.iter().map(|package| (target, package.clone())));
        shared.site().targets.insert(target, Built { version, package, gzipped_bytes: None });
        if is_overtaken() {
            return;
        }
    }
    for (target, package) in made.into_iter().take_while(|_| !is_overtaken()) {
        let gzipped_bytes = Some(package.gzipped_bytes());
        shared.site().targets.entry(target).and_modify(|built| built.gzipped_bytes = gzipped_bytes);
    }
}

fn describe(prepared: &Prepared) -> Value {
    let source = &prepared.source;
    let document = source.rig.document();
    let actions = source.actions.iter().map(|action| json!({ "name": action.name, "frames": action.frame_count() }));
    json!({
        "name": source.name,
        "width": document.stage.width,
        "height": document.stage.height,
        "background": source.background.map(colour_text),
        "actions": actions.collect::<Value>(),
        "skins": document.skins.iter().map(|skin| &*skin.name).collect::<Value>(),
        "notes": prepared.notes.iter().map(ToString::to_string).collect::<Value>(),
    })
}
