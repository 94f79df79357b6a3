//! Finding, starting and ending the browser's process.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::{BrowserError, PAGE_TIMEOUT, POLL_INTERVAL};

const COMMANDS: [&str; 6] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "microsoft-edge-stable",
];
const MAC_APPLICATIONS: [&str; 3] = ["Google Chrome", "Chromium", "Microsoft Edge"];
const WINDOWS_ROOTS: [&str; 3] = ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"];
const WINDOWS_PROGRAMS: [&str; 2] = [r"Google\Chrome\Application\chrome.exe", r"Microsoft\Edge\Application\msedge.exe"];
const FLAGS: [&str; 15] = [
    "--headless",
    "--remote-debugging-port=0",
    "--window-size=1600,1400",
    "--force-device-scale-factor=1",
    "--force-color-profile=srgb",
    "--hide-scrollbars",
    "--enable-unsafe-swiftshader",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-extensions",
    "--disable-quic",
    "--disable-sync",
];
const EXIT_GRACE: Duration = Duration::from_secs(3);

/// The browser named by `MOOREA_BROWSER`, or else the first installed Chrome, Chromium or Edge.
pub fn find_browser() -> Option<PathBuf> {
    if let Some(chosen) = env::var_os("MOOREA_BROWSER") {
        return Some(chosen.into());
    }
    let search_path = env::var_os("PATH").unwrap_or_default();
    let on_path = env::split_paths(&search_path).flat_map(|folder| COMMANDS.map(|command| folder.join(command)));
    let on_mac = MAC_APPLICATIONS.map(|name| PathBuf::from(format!("/Applications/{name}.app/Contents/MacOS/{name}")));
    let on_windows = WINDOWS_ROOTS
        .into_iter()
        .filter_map(env::var_os)
        .flat_map(|root| WINDOWS_PROGRAMS.map(|program| Path::new(&root).join(program)));
    on_path.chain(on_mac).chain(on_windows).find(|path| path.is_file())
}

pub(super) struct Process {
    child: Child,
    profile: TempDir,
    pub port: u16,
    pub socket_path: String,
}

impl Process {
    pub fn start(program: &Path) -> Result<Self, BrowserError> {
        let failed = |error: std::io::Error| BrowserError::Launch(format!("{}: {error}", program.display()));
        let profile = tempfile::Builder::new().prefix("moorea-browser-").tempdir().map_err(failed)?;
        let child = Command::new(program)
            .args(FLAGS)
            .args(owned_by_root(profile.path()).then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .arg("about:blank")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(profile.path().join("stderr")).map_err(failed)?)
            .spawn()
            .map_err(failed)?;
        let mut process = Self { child, profile, port: 0, socket_path: String::new() };
        (process.port, process.socket_path) = process.wait_for_address()?;
        Ok(process)
    }

    /// The browser picks a free port and writes it into its profile.
    fn wait_for_address(&mut self) -> Result<(u16, String), BrowserError> {
        let deadline = Instant::now() + PAGE_TIMEOUT;
        while Instant::now() < deadline && self.is_running() {
            let text = fs::read_to_string(self.profile.path().join("DevToolsActivePort")).unwrap_or_default();
            if let Some((port, path)) = text.trim().split_once('\n')
                && let Ok(port) = port.trim().parse()
            {
                return Ok((port, path.to_owned()));
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        let stderr = fs::read_to_string(self.profile.path().join("stderr")).unwrap_or_default();
        Err(BrowserError::Launch(stderr.lines().last().unwrap_or("it gave no reason").to_owned()))
    }

    fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let deadline = Instant::now() + EXIT_GRACE;
        while self.is_running() && Instant::now() < deadline {
            std::thread::sleep(POLL_INTERVAL);
        }
        // Both fail only when the process has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Chromium refuses to run its sandbox as root. A folder that we just made tells who we are.
#[cfg(unix)]
fn owned_by_root(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).is_ok_and(|metadata| metadata.uid() == 0)
}

#[cfg(not(unix))]
fn owned_by_root(_: &Path) -> bool {
    false
}
