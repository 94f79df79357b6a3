//! The flash target, in Ruffle.

use std::fs;

use moorea_exporters::Target;
use tiny_http::{Header, Response, Server};

use crate::flat::*;
use crate::harness::*;

const RUFFLE: &str = "@ruffle-rs/ruffle";

/// The address of the package's page. Where the package has no Ruffle, the one from npm stands in.
fn serve(export: &Export) -> String {
    let server = Server::http("127.0.0.1:0").unwrap();
    let (address, folder) = (format!("http://{}/index.html", server.server_addr()), export.file(Target::Flash, ""));
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let path = request.url().split('?').next().unwrap().trim_start_matches('/');
            let file = match path.strip_prefix("ruffle/").filter(|_| !folder.join("ruffle").exists()) {
                Some(name) => npm_file(RUFFLE).join(name),
                None => folder.join(path),
            };
            let kind = match path.rsplit('.').next().unwrap() {
                "html" => "text/html",
                "js" => "text/javascript",
                "wasm" => "application/wasm",
                _ => "application/x-shockwave-flash",
            };
            let response = Response::from_data(fs::read(file).unwrap_or_default());
            // The browser may hang up first.
            let _ = request.respond(response.with_header(Header::from_bytes("Content-Type", kind).unwrap()));
        }
    });
    address
}

#[test]
fn flash_shows_the_editors_picture() {
    check_in_browser(Case::own(), &options(&[Target::Flash]), serve);
}

#[test]
fn real_rigs_show_in_flash() {
    check_in_browser(Case::real(), &options(&[Target::Flash]), serve);
}
