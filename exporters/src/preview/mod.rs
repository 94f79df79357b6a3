//! The live preview: the five packages of a changing document, served on loopback under shared controls.

mod builder;
pub(crate) mod http;
mod routes;
mod site;

use std::io;
use std::sync::Arc;

use moorea_engine::unstable::Document;

use crate::ExportOptions;
use http::Server;
pub(crate) use routes::serve;
pub use site::Playhead;
use site::Request;
pub(crate) use site::{Built, Shared};

/// A running preview. No method waits for an export, and dropping it stops the server.
pub struct Preview {
    shared: Arc<Shared>,
    server: Server,
}

impl Preview {
    /// Listens on a loopback port; 0 picks a free one.
    pub fn start(port: u16) -> io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let server = serve(port, shared.clone())?;
        let for_builder = shared.clone();
        std::thread::Builder::new().name("preview builder".to_owned()).spawn(move || builder::run(&for_builder))?;
        Ok(Self { shared, server })
    }

    /// The page's address.
    pub fn url(&self) -> String {
        self.server.url()
    }

    /// Exports a document in the background and shows it. Of several that are waiting, only the last is built.
    pub fn show(&self, document: &Document, name: &str, options: &ExportOptions) {
        let request = Request { document: document.clone(), name: name.to_owned(), options: options.clone() };
        self.shared.change(|site| {
            site.ruffle.clone_from(&options.ruffle);
            site.request = Some(Arc::new(request));
            site.is_stale = true;
        });
    }

    /// Says why the project cannot be shown. The last good export stays on the page.
    pub fn show_problem(&self, problem: &str) {
        self.shared.site().problem = Some(problem.to_owned());
    }

    /// Makes the page follow the editor. While playing, only a change of action is passed on.
    pub fn set_playhead(&self, playhead: Playhead) {
        let mut site = self.shared.site();
        let plays_on = |old: &Playhead| old.playing && playhead.playing && old.action == playhead.action;
        if !site.playhead.as_ref().is_some_and(plays_on) {
            site.playhead = Some(playhead);
        }
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        self.shared.change(|site| site.is_closed = true);
    }
}
