//! Just enough HTTP for a browser on the same machine: one request to a connection, and a thread for each.
//!
//! `tiny_http` is not used because its pool can queue a connection behind idle ones for good, when a page opens
//! several at once.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

const MOST_REQUEST_BYTES: u64 = 256 << 10;
const MOST_HEADERS: usize = 100;
/// Browsers open connections that they may never use.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);

/// What a browser asked for.
pub struct Request {
    /// `GET`, `POST` and so on.
    pub method: String,
    /// Without the query.
    pub path: String,
    /// What was posted.
    pub body: Vec<u8>,
    /// The port that it came in on.
    pub port: u16,
    headers: Vec<(String, String)>,
}

impl Request {
    /// A header's value, whatever the case of its name.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(each, _)| each.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    fn read(stream: &TcpStream) -> io::Result<Self> {
        let (mut reader, mut head) = (BufReader::new(stream.take(MOST_REQUEST_BYTES)), Vec::new());
        while !head.ends_with(b"\r\n\r\n") {
            if reader.read_until(b'\n', &mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut parsed = httparse::Request::new(&mut headers);
        parsed.parse(&head).map_err(io::Error::other)?;
        let header =
            |header: &httparse::Header| (header.name.to_owned(), String::from_utf8_lossy(header.value).into_owned());
        let mut request = Self {
            method: parsed.method.unwrap_or_default().to_owned(),
            path: parsed.path.and_then(|target| target.split('?').next()).unwrap_or_default().to_owned(),
            body: Vec::new(),
            port: stream.local_addr()?.port(),
            headers: parsed.headers.iter().map(header).collect(),
        };
        let length = request.header("Content-Length").and_then(|length| length.parse().ok()).unwrap_or(0);
        reader.take(length).read_to_end(&mut request.body)?;
        Ok(request)
    }
}

/// An answer, which the browser is told not to keep.
pub struct Response {
    status: u16,
    header: String,
    body: Vec<u8>,
}

impl Response {
    /// A file, of the type that its name says.
    pub fn file(name: &str, body: Vec<u8>) -> Self {
        let kind = match Path::new(name).extension().and_then(|extension| extension.to_str()) {
            Some("html") => "text/html; charset=utf-8",
            Some("js" | "mjs") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("json") => "application/json",
            Some("png") => "image/png",
            Some("webp") => "image/webp",
            Some("wasm") => "application/wasm",
            Some("swf") => "application/x-shockwave-flash",
            _ => "text/plain; charset=utf-8",
        };
        Self { status: 200, header: format!("Content-Type: {kind}"), body }
    }

    /// An error, with its reason as text.
    pub fn refusal(status: u16, reason: &str) -> Self {
        Self { status, ..Self::file("", reason.into()) }
    }

    /// Sends the browser to an address, which must be on one line.
    pub(super) fn redirect(address: &str) -> Self {
        Self { status: 302, header: format!("Location: {address}"), body: Vec::new() }
    }

    fn write(&self, mut stream: &TcpStream) -> io::Result<()> {
        let Self { status, header, body } = self;
        let fixed = "Cache-Control: no-store\r\nConnection: close";
        let head = format!("HTTP/1.1 {status} \r\n{header}\r\nContent-Length: {}\r\n{fixed}\r\n\r\n", body.len());
        stream.write_all(&[head.as_bytes(), body].concat())
    }
}

/// Listens on loopback until it is dropped.
pub struct Server {
    address: SocketAddr,
    is_stopping: Arc<AtomicBool>,
}

impl Server {
    /// Port 0 picks a free one.
    pub fn start(port: u16, answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let server = Self { address: listener.local_addr()?, is_stopping: Arc::default() };
        let (is_stopping, answer) = (server.is_stopping.clone(), Arc::new(answer));
        thread::Builder::new().name("loopback server".to_owned()).spawn(move || {
            for stream in listener.incoming().take_while(|_| !is_stopping.load(Ordering::Relaxed)).flatten() {
                let answer = answer.clone();
                // A failure means that the browser has gone, as it does on every reload.
                let _ = thread::Builder::new().spawn(move || {
                    stream.set_read_timeout(Some(IDLE_TIMEOUT))?;
                    answer(&Request::read(&stream)?).write(&stream)
                });
            }
        })?;
        Ok(server)
    }

    /// Its address, ending in a slash.
    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.is_stopping.store(true, Ordering::Relaxed);
        // A connection wakes the listener, which then sees the flag.
        let _ = TcpStream::connect(self.address);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn idle_connections_do_not_hold_up_a_request() {
        let server =
            Server::start(0, |request| Response::file("a.js", [request.path.as_bytes(), &request.body].concat()))
                .unwrap();
        let mut connections: Vec<_> = (0..20).map(|_| TcpStream::connect(server.address).unwrap()).collect();
        let last = connections.last_mut().unwrap();
        last.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        last.write_all(b"POST /x?y HTTP/1.1\r\ncontent-length: 2\r\n\r\nhi").unwrap();
        let answer = io::read_to_string(last).unwrap();
        assert!(answer.starts_with("HTTP/1.1 200") && answer.ends_with("\r\n\r\n/xhi"), "{answer}");
    }
}
