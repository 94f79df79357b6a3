//! A loopback server for packages held in memory.

use std::io::{self, Cursor, Read};
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;

use tiny_http::{Header, Method, Request};

use super::site::Shared;
use crate::Target;

/// Where Ruffle's makers publish it for pages to load. It is used only after a click on the page.
const RUFFLE_ADDRESS: &str = "https://unpkg.com/@ruffle-rs/ruffle@0.6.0";
const MOST_BODY_BYTES: u64 = 64 << 10;

type Response = tiny_http::Response<Cursor<Vec<u8>>>;

/// Dropping it stops listening.
pub(crate) struct Server {
    http: Arc<tiny_http::Server>,
    port: u16,
}

impl Server {
    pub fn start(port: u16, shared: Arc<Shared>) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port = listener.local_addr()?.port();
        let http = Arc::new(tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?);
        let incoming = http.clone();
        std::thread::Builder::new().name("preview server".to_owned()).spawn(move || {
            for mut request in incoming.incoming_requests() {
                let response = with_header(answer(&mut request, port, &shared), "Cache-Control", "no-store");
                // A failure here means that the browser has gone, as it does on every reload.
                let _ = request.respond(response);
            }
        })?;
        Ok(Self { http, port })
    }

    pub fn url(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

fn answer(request: &mut Request, port: u16, shared: &Shared) -> Response {
    let header =
        |name| request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str());
    let is_ours = |host: &str| ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{port}"));
    // Another site could otherwise read the project by pointing its own name at loopback, or post choices to it.
    let is_foreign_origin = header("Origin").is_some_and(|origin| !origin.strip_prefix("http://").is_some_and(is_ours));
    let is_foreign_page = header("Sec-Fetch-Site").is_some_and(|site| site.ends_with("-site"))
        && header("Sec-Fetch-Dest") != Some("document");
    if !header("Host").is_some_and(is_ours) || is_foreign_origin || is_foreign_page {
        return refusal(403, "The preview answers only at its own address.");
    }
    let path = request.url().split('?').next().unwrap_or_default().to_owned();
    match (request.method(), path.as_str()) {
        (Method::Get, "/") => file("index.html", include_str!("../../page/preview.html").into()),
        (Method::Get, "/preview.js") => file(&path, include_str!("../../page/preview.js").into()),
        (Method::Get, "/preview-cell.js") => file(&path, include_str!("../../page/preview-cell.js").into()),
        (Method::Get, "/state") => file("state.json", shared.site().state().to_string().into()),
        (Method::Post, "/choices") => match serde_json::from_reader(request.as_reader().take(MOST_BODY_BYTES)) {
            Ok(choices) => {
                shared.change(|site| (site.choices, site.is_stale) = (choices, true));
                file("choices.json", "{}".into())
            }
            Err(error) => refusal(400, &error.to_string()),
        },
        (Method::Get, _) => package_file(&path, shared).unwrap_or_else(|| refusal(404, "There is no such file.")),
        _ => refusal(405, "The preview is read-only."),
    }
}

fn package_file(path: &str, shared: &Shared) -> Option<Response> {
    let (target, name) = path.strip_prefix('/')?.split_once('/')?;
    let name = if name.is_empty() { "index.html" } else { name };
    if let Some(name) = name.strip_prefix("ruffle/") {
        return ruffle_file(name, shared);
    }
    let package = shared.site().targets.get(&target.parse::<Target>().ok()?)?.package.clone().ok()?;
    Some(file(name, package.files.get(name)?.clone()))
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
        Some(folder) => Some(file(name, std::fs::read(folder.join(name)).ok()?)),
        None => may_fetch.then(|| with_header(refusal(302, ""), "Location", &format!("{RUFFLE_ADDRESS}/{name}"))),
    }
}

fn file(name: &str, contents: Vec<u8>) -> Response {
    let kind = match Path::new(name).extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("json") => "application/json",
        Some("png") => "image/png",
        Some("webp") => "image/webp",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        Some("swf") => "application/x-shockwave-flash",
        _ => "text/plain; charset=utf-8",
    };
    with_header(Response::from_data(contents), "Content-Type", kind)
}

fn refusal(status: u16, reason: &str) -> Response {
    Response::from_string(reason).with_status_code(status)
}

fn with_header(response: Response, name: &str, value: &str) -> Response {
    Header::from_bytes(name, value).into_iter().fold(response, Response::with_header)
}
