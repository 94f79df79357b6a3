//! The DevTools protocol over a WebSocket, attached to one page.

use std::net::{Ipv4Addr, TcpStream};

use serde_json::{Value, json};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

use super::{BrowserError, PAGE_TIMEOUT};

/// What the page did, gathered from the events that arrive between answers.
#[derive(Default)]
pub(super) struct PageLog {
    pub errors: Vec<String>,
    pub requests: Vec<String>,
}

pub(super) struct Connection {
    socket: WebSocket<TcpStream>,
    page_session: Option<Value>,
    last_id: u64,
    pub log: PageLog,
}

impl Connection {
    pub fn to_new_page(port: u16, socket_path: &str) -> Result<Self, BrowserError> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
        stream.set_read_timeout(Some(PAGE_TIMEOUT)).map_err(failed)?;
        stream.set_nodelay(true).map_err(failed)?;
        // A screenshot arrives as one frame, which may pass the default limit.
        let config = WebSocketConfig::default().max_frame_size(None).max_message_size(None);
        let address = format!("ws://127.0.0.1:{port}{socket_path}");
        let (socket, _) = tungstenite::client::client_with_config(address, stream, Some(config)).map_err(failed)?;

        let mut connection = Self { socket, page_session: None, last_id: 0, log: PageLog::default() };
        let target = connection.call("Target.createTarget", json!({ "url": "about:blank" }))?;
        let session =
            connection.call("Target.attachToTarget", json!({ "targetId": target["targetId"], "flatten": true }))?;
        connection.page_session = Some(session["sessionId"].clone());
        Ok(connection)
    }

    pub fn call(&mut self, method: &str, parameters: Value) -> Result<Value, BrowserError> {
        self.last_id += 1;
        let mut request = json!({ "id": self.last_id, "method": method, "params": parameters });
        if let Some(session) = &self.page_session {
            request["sessionId"] = session.clone();
        }
        self.socket.send(Message::text(request.to_string())).map_err(failed)?;
        loop {
            let Message::Text(text) = self.socket.read().map_err(failed)? else { continue };
            let message: Value = serde_json::from_str(&text).map_err(failed)?;
            if message["id"] != self.last_id {
                self.record(&message);
            } else if let Some(cause) = message["error"]["message"].as_str() {
                return Err(BrowserError::Protocol(format!("{method}: {cause}")));
            } else {
                return Ok(message["result"].clone());
            }
        }
    }

    fn record(&mut self, event: &Value) {
        let details = &event["params"];
        match event["method"].as_str() {
            Some("Runtime.exceptionThrown") => self.log.errors.push(describe_exception(&details["exceptionDetails"])),
            Some("Network.requestWillBeSent") => {
                let url = details["request"]["url"].as_str().filter(|url| !url.starts_with("data:"));
                self.log.requests.extend(url.map(str::to_owned));
            }
            _ => {}
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // Asking lets the browser end its child processes. If it cannot be asked, it is killed next.
        let _ = self.socket.send(Message::text(json!({ "id": 0, "method": "Browser.close" }).to_string()));
    }
}

pub(super) fn describe_exception(details: &Value) -> String {
    let exception = &details["exception"];
    let texts = [&exception["description"], &exception["value"], &details["text"]];
    texts.into_iter().find_map(Value::as_str).unwrap_or("an exception").to_owned()
}

fn failed(cause: impl std::fmt::Display) -> BrowserError {
    BrowserError::Protocol(cause.to_string())
}
