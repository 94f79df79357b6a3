//! Drives an installed Chrome, Chromium or Edge without a window, to see what a package really draws.

mod connection;
mod difference;
mod process;

use std::path::Path;
use std::time::{Duration, Instant};

use base64::Engine as _;
use image::RgbaImage;
use serde_json::{Value, json};

use connection::Connection;
pub use difference::Difference;
use process::Process;
pub use process::find_browser;

/// How long a page may take to load or to become ready. Ruffle alone needs several seconds.
const PAGE_TIMEOUT: Duration = Duration::from_secs(90);
/// How the browser's refusals read while it goes from one page to another.
const PAGE_WAS_LEFT: [&str; 3] = ["target navigated", "context was destroyed", "find default execution context"];
const POLL_INTERVAL: Duration = Duration::from_millis(15);

/// Why the browser could not show a page.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BrowserError {
    /// No browser is installed where Moorea looks.
    #[error("found no Chrome, Chromium or Edge; install one, or set MOOREA_BROWSER to its path")]
    NotFound,
    /// The browser did not start.
    #[error("the browser did not start: {0}")]
    Launch(String),
    /// The browser stopped answering, or refused a command.
    #[error("the browser failed: {0}")]
    Protocol(String),
    /// The page did not load, threw, or never became ready.
    #[error("the page failed: {0}")]
    Page(String),
}

/// A headless browser with one page and a profile of its own. Dropping it ends the process.
pub struct Browser {
    connection: Connection,
    _process: Process,
}

impl Browser {
    /// Starts the browser that [`find_browser`] finds.
    pub fn launch() -> Result<Self, BrowserError> {
        let process = Process::start(&find_browser().ok_or(BrowserError::NotFound)?)?;
        let mut connection = Connection::to_new_page(process.port, &process.socket_path)?;
        for domain in ["Page", "Runtime", "Network"] {
            connection.call(&format!("{domain}.enable"), json!({}))?;
        }
        Ok(Self { connection, _process: process })
    }

    /// Sends any DevTools protocol command to the page.
    pub fn call(&mut self, method: &str, parameters: Value) -> Result<Value, BrowserError> {
        self.connection.call(method, parameters)
    }

    /// Loads `url` and waits for its `load` event.
    pub fn open(&mut self, url: &str) -> Result<(), BrowserError> {
        self.connection.log = Default::default();
        let answer = self.call("Page.navigate", json!({ "url": url }))?;
        if let Some(cause) = answer["errorText"].as_str() {
            return Err(BrowserError::Page(format!("{url}: {cause}")));
        }
        self.wait_for("document.readyState === 'complete'")
    }

    /// Loads a package's page paused at one frame, and waits until it is drawn.
    pub fn open_frame(&mut self, page_url: &str, action: &str, frame: f64) -> Result<(), BrowserError> {
        let separator = if page_url.contains('?') { '&' } else { '?' };
        self.open(&format!("{page_url}{separator}action={}&frame={frame}", percent_encode(action, "")))?;
        self.wait_for("document.querySelector('#stage[data-ready]')")
    }

    /// The value of a JavaScript expression, awaited if it is a promise.
    pub fn evaluate(&mut self, expression: &str) -> Result<Value, BrowserError> {
        let request = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let answer = self.call("Runtime.evaluate", request)?;
        match answer.get("exceptionDetails") {
            Some(details) => Err(BrowserError::Page(connection::describe_exception(details))),
            None => Ok(answer["result"]["value"].clone()),
        }
    }

    /// Waits until a JavaScript expression is truthy. An uncaught error in the page ends the wait.
    pub fn wait_for(&mut self, condition: &str) -> Result<(), BrowserError> {
        let deadline = Instant::now() + PAGE_TIMEOUT;
        while !self.holds(condition)? {
            if let Some(error) = self.errors().first() {
                return Err(BrowserError::Page(error.clone()));
            }
            if Instant::now() > deadline {
                return Err(BrowserError::Page(format!("timed out waiting for `{condition}`")));
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        Ok(())
    }

    /// A page that is left while it is asked has no answer, and the next page may have one.
    fn holds(&mut self, condition: &str) -> Result<bool, BrowserError> {
        match self.evaluate(&format!("Boolean({condition})")) {
            Err(BrowserError::Protocol(cause)) if PAGE_WAS_LEFT.iter().any(|sign| cause.contains(sign)) => Ok(false),
            answer => Ok(answer? == Value::Bool(true)),
        }
    }

    /// Uncaught errors since the page was opened.
    pub fn errors(&self) -> &[String] {
        &self.connection.log.errors
    }

    /// Addresses requested since the page was opened, `data:` ones aside.
    pub fn requests(&self) -> &[String] {
        &self.connection.log.requests
    }

    /// The pixels of the element `#stage`, as the browser composites them.
    pub fn screenshot_stage(&mut self) -> Result<RgbaImage, BrowserError> {
        let area = self.evaluate(
            "(({ x, y, width, height }) => ({
                clip: { x: x + scrollX, y: y + scrollY, width, height, scale: 1 },
                captureBeyondViewport: x < 0 || y < 0 || x + width > innerWidth || y + height > innerHeight,
            }))(document.querySelector('#stage').getBoundingClientRect())",
        )?;
        let answer = self.call("Page.captureScreenshot", area)?;
        let unreadable = |cause: String| BrowserError::Protocol(format!("unreadable screenshot: {cause}"));
        let png = base64::engine::general_purpose::STANDARD
            .decode(answer["data"].as_str().unwrap_or_default())
            .map_err(|error| unreadable(error.to_string()))?;
        Ok(image::load_from_memory(&png).map_err(|error| unreadable(error.to_string()))?.into_rgba8())
    }
}

/// The `file:` address of a path.
pub fn file_url(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", percent_encode(text.trim_start_matches('/'), "/:"))
}

fn percent_encode(text: &str, also_plain: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.~".contains(c) || also_plain.contains(c);
    text.bytes()
        .map(|byte| if is_plain(byte.into()) { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(unix)]
    fn file_addresses_escape_what_would_end_the_path() {
        assert_eq!(file_url(Path::new("/a b/#1?/走")), "file:///a%20b/%231%3F/%E8%B5%B0");
    }
}
