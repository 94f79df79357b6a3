//! What the preview's server answers: its page, and packages held in memory.

use std::io;
use std::sync::Arc;

use super::http::{Request, Response, Server};
use super::site::Shared;
use crate::Target;

/// Where Ruffle's makers publish it for pages to load. It is used only after a click on the page.
const RUFFLE_ADDRESS: &str = "https://unpkg.com/@ruffle-rs/ruffle@0.6.0";

pub(crate) fn serve(port: u16, shared: Arc<Shared>) -> io::Result<Server> {
    Server::start(port, move |request| answer(request, &shared))
}

fn answer(request: &Request, shared: &Shared) -> Response {
    let (header, port) = (|name| request.header(name), request.port);
    let is_ours = |host: &str| ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{port}"));
    // Another site could otherwise read the project by pointing its own name at loopback, or post choices to it.
    let is_foreign_origin = header("Origin").is_some_and(|origin| !origin.strip_prefix("http://").is_some_and(is_ours));
    let is_foreign_page = header("Sec-Fetch-Site").is_some_and(|site| site.ends_with("-site"))
        && header("Sec-Fetch-Dest") != Some("document");
    if !header("Host").is_some_and(is_ours) || is_foreign_origin || is_foreign_page {
        return Response::refusal(403, "The preview answers only at its own address.");
    }
    let path = request.path.as_str();
    match (request.method.as_str(), path) {
        ("GET", "/") => Response::file("index.html", include_str!("../../page/preview.html").into()),
        ("GET", "/preview.js") => Response::file(path, include_str!("../../page/preview.js").into()),
        ("GET", "/preview-cell.js") => Response::file(path, include_str!("../../page/preview-cell.js").into()),
        ("GET", "/state") => Response::file("state.json", shared.site().state().to_string().into()),
        ("POST", "/choices") => match serde_json::from_slice(&request.body) {
            Ok(choices) => {
                shared.change(|site| (site.choices, site.is_stale) = (choices, true));
                Response::file("choices.json", "{}".into())
            }
            Err(error) => Response::refusal(400, &error.to_string()),
        },
        ("GET", _) => package_file(path, shared).unwrap_or_else(|| Response::refusal(404, "There is no such file.")),
        _ => Response::refusal(405, "The preview is read-only."),
    }
}

fn package_file(path: &str, shared: &Shared) -> Option<Response> {
    let (target, name) = path.strip_prefix('/')?.split_once('/')?;
    let name = if name.is_empty() { "index.html" } else { name };
    if let Some(name) = name.strip_prefix("ruffle/") {
        return ruffle_file(name, shared);
    }
    let package = shared.site().targets.get(&target.parse::<Target>().ok()?)?.package.clone().ok()?;
    Some(Response::file(name, package.files.get(name)?.clone()))
}

fn ruffle_file(name: &str, shared: &Shared) -> Option<Response> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c));
    if !is_plain || !(name.ends_with(".wasm") || name.ends_with(".js") && name.contains("ruffle")) {
        return None;
    }
    let (folder, may_fetch) = {
        let site = shared.site();
        (site.ruffle.clone(), site.choices.fetch_ruffle)
    };
    match folder {
        Some(folder) => Some(Response::file(name, std::fs::read(folder.join(name)).ok()?)),
        None => may_fetch.then(|| Response::redirect(&format!("{RUFFLE_ADDRESS}/{name}"))),
    }
}
