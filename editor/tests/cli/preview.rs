//! `moorea preview` and `moorea verify`, in a real browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use moorea_exporters::unstable::Browser;
use serde_json::json;
use tempfile::TempDir;

use crate::{GECKO, moorea, succeeds};

const RUFFLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/node_modules/@ruffle-rs/ruffle");
const FIVE: [&str; 5] = ["css", "dom", "canvas", "webgl", "flash"];

/// A preview of a copy of the gecko.
struct Served {
    child: Child,
    host: String,
    folder: TempDir,
}

impl Served {
    fn start(arguments: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        succeeds(folder.path(), &["convert", GECKO, "gecko.json"]);
        let mut command = Command::new(env!("CARGO_BIN_EXE_moorea"));
        command.args(["preview", "gecko.json", "--no-open"]).args(arguments).current_dir(&folder);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(address.starts_with("http://127.0.0.1:"), "{address}");
        Self { child, host: address["http://".len()..].trim_end_matches('/').to_owned(), folder }
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("gecko.json")
    }

    fn page(&self) -> Browser {
        let mut browser = Browser::launch().unwrap();
        browser.open(&format!("http://{}/", self.host)).unwrap();
        // Paused, since without a GPU five playing cells leave little time for loading.
        browser.wait_for("toggle.onclick").unwrap();
        browser.evaluate("toggle.click()").unwrap();
        browser
    }

    /// The answer to a request line with these headers, in which `HOST` stands for the preview's own.
    fn ask(&self, line: &str, headers: &str, body: &str) -> String {
        let headers = headers.replace("HOST", &self.host);
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(
            stream,
            "{line} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// A condition on every one of these cells, in which `cell` is its element and `page` its package's window.
fn every(targets: &[&str], condition: &str) -> String {
    let parts =
        "const cell = document.getElementById(id), page = cell?.querySelector('iframe:not(.loading)')?.contentWindow";
    format!("{}.every((id) => {{ {parts}; return page && ({condition}); }})", json!(targets))
}

fn set(browser: &mut Browser, control: &str, value: &str, event: &str) {
    let script = format!(
        "Object.assign(document.getElementById('{control}'), {{ value: '{value}' }}).dispatchEvent(new Event('{event}'))"
    );
    browser.evaluate(&script).unwrap();
}

#[test]
fn one_set_of_controls_works_all_five_targets_and_events_are_logged() {
    let served = Served::start(&["--ruffle", RUFFLE]);
    let mut browser = served.page();
    browser.wait_for(&every(&FIVE, "/kB gzipped/.test(cell.textContent)")).unwrap();

    set(&mut browser, "action", "wave", "change");
    browser.evaluate("toggle.click()").unwrap();
    for source in ["CSS3", "DOM", "Canvas", "WebGL", "Flash"] {
        browser.wait_for(&format!("/{source}\\W+hello/.test(events.textContent)")).unwrap();
    }
    set(&mut browser, "scrub", "17", "input");
    browser.wait_for(&every(&FIVE, "Math.round(page.demo.frame()) === 17")).unwrap();
    assert_eq!(browser.evaluate("toggle.textContent").unwrap(), "Play");

    set(&mut browser, "skin", "beach", "change");
    browser.wait_for(&every(&FIVE, "cell.dataset.version > 1 && Math.round(page.demo.frame()) === 17")).unwrap();
    assert_eq!(browser.evaluate(&every(&["canvas"], "page.mooreaMovies.gecko.worn[0] === 'beach'")).unwrap(), true);
    let origin = format!("http://{}/", served.host);
    assert!(browser.requests().iter().all(|address| address.starts_with(&origin) || address.starts_with("blob:")));
}

#[test]
fn the_page_follows_the_file_and_keeps_the_last_good_export() {
    let served = Served::start(&[]);
    let mut browser = served.page();
    browser.wait_for(&every(&FIVE[..4], "true")).unwrap();
    assert_eq!(browser.evaluate("flash.querySelector('.message button').checkVisibility()").unwrap(), true);

    let text = std::fs::read_to_string(served.file()).unwrap();
    std::fs::write(served.file(), &text[..200]).unwrap();
    browser.wait_for("/cut short/.test(problem.textContent)").unwrap();
    assert_eq!(browser.evaluate(&every(&FIVE[..4], "true")).unwrap(), true);

    std::fs::write(served.file(), text.replace("\"idle\"", "\"</script>走\"")).unwrap();
    browser.wait_for("problem.hidden && action.options[0].text === '</script>走'").unwrap();
    set(&mut browser, "background", "#102030", "change");
    browser.wait_for(&every(&["canvas"], "page.mooreaMovies.gecko.background === '#102030'")).unwrap();
}

#[test]
fn the_page_goes_on_after_an_answer_that_breaks_off() {
    let served = Served::start(&[]);
    let mut browser = served.page();
    let break_answers = "window.wholeFetch = fetch;
        window.fetch = async () => new Response(new ReadableStream({ start: (body) => body.error() })); 0";
    browser.evaluate(break_answers).unwrap();
    browser.wait_for("/stopped serving/.test(problem.textContent)").unwrap();
    browser.evaluate("window.fetch = wholeFetch; 0").unwrap();
    browser.wait_for("problem.hidden").unwrap();
}

#[test]
fn the_server_answers_only_its_own_address_and_only_with_packages() {
    let served = Served::start(&[]);
    let cases = [
        ("GET /state", "Host: HOST", "200"),
        ("GET /state", "Host: other.example", "403"),
        ("GET /canvas/movie.js", "Host: HOST\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: script", "403"),
        ("POST /choices", "Host: HOST\r\nOrigin: http://other.example", "403"),
        ("GET /gecko.json", "Host: HOST", "404"),
        ("GET /canvas/../gecko.json", "Host: HOST", "404"),
        ("GET /flash/ruffle/ruffle.js", "Host: HOST", "404"),
    ];
    for (line, headers, status) in cases {
        assert_eq!(&served.ask(line, headers, "{}")[9..12], status, "{line} with {headers}");
    }
    served.ask("POST /choices", "Host: HOST\r\nOrigin: http://HOST", r#"{"fetchRuffle":true}"#);
    let answer = served.ask("GET /flash/ruffle/ruffle.js", "Host: HOST", "");
    assert!(answer.starts_with("HTTP/1.1 302") && answer.contains("Location: https://"), "{answer}");

    let with_ruffle = Served::start(&["--ruffle", RUFFLE]);
    for (file, status) in [("ruffle.js", "200"), ("package.json", "404"), ("../ruffle/ruffle.js", "404")] {
        assert_eq!(&with_ruffle.ask(&format!("GET /flash/ruffle/{file}"), "Host: HOST", "")[9..12], status, "{file}");
    }
}

#[test]
fn verify_finds_one_picture_on_all_five_and_says_when_it_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let table = succeeds(folder.path(), &["verify", GECKO, "--action", "jump", "--ruffle", RUFFLE, "-o", "pictures"]);
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split_whitespace().collect()).collect();
    assert_eq!(
        rows.iter().map(|row| (row[0], row[3])).collect::<Vec<_>>(),
        FIVE.map(|target| (target, "same")),
        "{table}"
    );
    assert_eq!(folder.path().join("pictures").read_dir().unwrap().count(), 15);

    let (code, table, warnings) = moorea(folder.path(), &["verify", GECKO, "--action", "jump", "--scale", "0.2"]);
    assert!(code == 0 && table.matches("differs").count() == 4, "{table}");
    assert!(warnings.contains("warning: canvas differs") && warnings.contains("flash is not checked"), "{warnings}");
}

#[test]
fn verify_says_when_there_is_no_browser() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_moorea"));
    let output = command.args(["verify", GECKO]).env("MOOREA_BROWSER", Path::new("no/such/browser")).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && message.starts_with("error:") && message.contains("browser"),
        "{message}"
    );
}
