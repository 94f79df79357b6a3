//! Holds each target's real picture, taken in a browser, against the editor's.

use std::collections::btree_map::Entry;
use std::sync::Arc;

use image::RgbaImage;
use moorea_engine::unstable::Document;
use moorea_engine::{CpuRenderer, DrawList, Renderer};

use crate::browser::{Browser, BrowserError, Difference};
use crate::prepare::Prepared;
use crate::preview::http::Server;
use crate::preview::{Built, Shared, serve};
use crate::targets::unheld::listed;
use crate::text::script_literal;
use crate::{ExportError, ExportOptions, Note, Progress, Target};

/// Add and multiply depend on what is behind them, so pictures are compared on an opaque colour.
const GREY: [u8; 3] = [128; 3];

/// Why a target's picture could not be taken.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// There is no browser, or it failed.
    #[error(transparent)]
    Browser(#[from] BrowserError),
    /// The target could not be exported.
    #[error(transparent)]
    Export(#[from] ExportError),
    /// The packages could not be served.
    #[error("the packages cannot be served on loopback: {0}")]
    Serve(#[from] std::io::Error),
    /// Flash has no player.
    #[error("Flash plays in Ruffle, and no Ruffle folder is chosen")]
    NoRuffle,
}

/// One frame of one target.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// What the editor draws.
    pub expected: RgbaImage,
    /// What the browser drew.
    pub actual: RgbaImage,
    /// How far apart they are.
    pub difference: Difference,
}

/// A headless browser, with one document's packages to play in it.
pub struct Verifier {
    browser: Browser,
    server: Server,
    shared: Arc<Shared>,
    prepared: Prepared,
    /// The target whose page is open. Ruffle takes seconds to start, so frames of one target share a page.
    open: Option<Target>,
}

impl Verifier {
    /// Starts an installed browser. A stage with no colour is compared on grey.
    pub fn start(document: &Document, name: &str, options: &ExportOptions) -> Result<Self, VerifyError> {
        let (browser, shared) = (Browser::launch()?, Arc::new(Shared::default()));
        let prepared = prepare(document, name, options, &shared)?;
        Ok(Self { browser, server: serve(0, shared.clone())?, shared, prepared, open: None })
    }

    /// Moves on to another document, in the same browser.
    pub fn load(&mut self, document: &Document, name: &str, options: &ExportOptions) -> Result<(), VerifyError> {
        self.open = None;
        self.prepared = prepare(document, name, options, &self.shared)?;
        Ok(())
    }

    /// Where the project leaves the bounds within which every target draws one picture.
    pub fn notes(&self) -> &[Note] {
        &self.prepared.notes
    }

    /// Plays a target to a frame of an action, or shows the setup pose of a project that has none.
    pub fn compare(&mut self, target: Target, action: Option<&str>, frame: f64) -> Result<Comparison, VerifyError> {
        if self.open.take() != Some(target) {
            self.open_page(target)?;
        }
        let source = &self.prepared.source;
        let document = source.rig.document();
        let played = action.and_then(|name| document.root().action_named(name));
        // A loop never shows its end: by then it has started again.
        let frame = if played.is_some_and(|it| it.plays == 0 && frame >= it.length.into()) { 0.0 } else { frame };
        let name = action.map_or(Ok("undefined".to_owned()), |name| script_literal(&name))?;
        let two_frames = "for (const _ of [1, 2]) await new Promise(requestAnimationFrame);";
        self.browser.evaluate(&format!("(async () => {{ await demo.show({name}, {frame}); {two_frames} }})()"))?;
        let actual = self.browser.screenshot_stage()?;
        self.open = Some(target);

        let (mut pose, mut list, mut view) = (source.pose(), DrawList::default(), document.stage.view());
        pose.set(&source.rig, played.map(|action| action.id), frame);
        pose.draw(&source.rig, &mut list);
        view.background = source.background;
        let expected = CpuRenderer::default()
            .render(&list, &view)
            .map_err(|error| ExportError::Limit(error.to_string()))?
            .into_rgba();
        let difference = Difference::between(&expected, &actual, source.background.unwrap_or(GREY));
        Ok(Comparison { expected, actual, difference })
    }

    fn open_page(&mut self, target: Target) -> Result<(), VerifyError> {
        let mut site = self.shared.site();
        if target == Target::Flash && site.ruffle.is_none() {
            return Err(VerifyError::NoRuffle);
        }
        if let Entry::Vacant(entry) = site.targets.entry(target) {
            let package = Ok(Arc::new(self.prepared.package(target, &Progress::default())?));
            entry.insert(Built { version: 1, package, gzipped_bytes: None });
        }
        drop(site);
        self.browser.open(&format!("{}{target}/index.html?frame=0", self.server.url()))?;
        Ok(self.browser.wait_for("document.querySelector('#stage[data-ready]')")?)
    }
}

fn prepare(document: &Document, name: &str, options: &ExportOptions, shared: &Shared) -> Result<Prepared, ExportError> {
    let background = options.background.or(document.stage.background.filter(|_| !options.transparent)).or(Some(GREY));
    let served = ExportOptions { background, ruffle: None, ..options.clone() };
    let (document, live_names) = without_live_text(document);
    let mut prepared = Prepared::new(&document, name, &served, &Progress::default())?;
    let lead = "live text takes the viewer's fonts, so these are compared as ordinary text";
    prepared.notes.extend(listed(lead, live_names.into_iter()).map(Note::Info));
    let mut site = shared.site();
    site.targets.clear();
    site.ruffle.clone_from(&options.ruffle);
    Ok(prepared)
}

/// The document with no layer marked live, and the names of those that were.
fn without_live_text(document: &Document) -> (Document, Vec<String>) {
    let (mut plain, mut names) = (document.clone(), Vec::new());
    for (id, symbol) in document.symbols() {
        for live in symbol.layers.iter().filter(|layer| layer.live) {
            if let Some(layer) = plain.symbol_mut(id).and_then(|symbol| symbol.layer_mut(live.id)) {
                layer.live = false;
                names.push(layer.name.clone());
            }
        }
    }
    (plain, names)
}
