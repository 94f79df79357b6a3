//! Reloads pictures whose files change on disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use eframe::egui::Context;
use moorea_engine::unstable::{Picture, read_file};

use crate::edit::{library, relink};
use crate::state::{Editor, Notice};

/// Asking is what works on every disk, network shares included, and through a paint program's save by rename.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// A thread that looks at the files, and wakes the window only when one has changed. It ends when this is dropped.
pub(super) struct Watcher {
    requests: Sender<(PathBuf, Arc<Picture>)>,
    changes: Receiver<Result<Reload, String>>,
}

struct Reload {
    /// Every earlier version, since undo can bring any of them back.
    old: Vec<Arc<Picture>>,
    new: Arc<Picture>,
}

impl Watcher {
    pub fn new(ctx: &Context) -> Self {
        let ((requests, requested), (changed, changes)) = (mpsc::channel(), mpsc::channel());
        let ctx = ctx.clone();
        thread::spawn(move || {
            let mut files: HashMap<PathBuf, WatchedFile> = HashMap::new();
            loop {
                match requested.recv_timeout(POLL_INTERVAL) {
                    Ok((path, picture)) => files.entry(path).or_default().versions.push(picture),
                    Err(RecvTimeoutError::Disconnected) => return,
                    Err(RecvTimeoutError::Timeout) => {
                        for change in files.iter_mut().filter_map(|(path, file)| file.poll(path)) {
                            // The send fails only when the project has been closed.
                            changed.send(change).ok();
                            ctx.request_repaint();
                        }
                    }
                }
            }
        });
        Self { requests, changes }
    }

    /// Takes on the editor's new files, and makes one undo step of those that have changed.
    pub fn update(&self, editor: &mut Editor) {
        for file in editor.take_picture_files() {
            self.requests.send(file).ok();
        }
        if editor.is_dragging() {
            return;
        }
        let (mut reloads, mut failure) = (Vec::new(), None);
        for change in self.changes.try_iter() {
            match change {
                Ok(reload) => reloads.push(reload),
                Err(cause) => failure = Some(cause),
            }
        }
        if !reloads.is_empty() {
            let before = Arc::clone(&editor.document().textures);
            let pivots = editor.pivots_fit();
            editor.edit("Reload images", |document| {
                for Reload { old, new } in &reloads {
                    let missing = old.iter().filter(|old| old.pixels().is_none());
                    missing.for_each(|missing| relink::relink(document, missing, new, pivots));
                    library::reload(document, old, new);
                }
            });
            let files: Vec<_> = reloads.iter().map(|reload| reload.new.file()).collect();
            let has_changed = !Arc::ptr_eq(&before, &editor.document().textures);
            editor.notice = has_changed.then(|| Notice::Done(format!("Reloaded {}", files.join(", "))));
        }
        if let Some(cause) = failure {
            editor.notice = Some(Notice::Problem(cause));
        }
    }
}

type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
struct WatchedFile {
    /// What it has held, the newest last.
    versions: Vec<Arc<Picture>>,
    last_seen: Stamp,
    last_read: Stamp,
}

impl WatchedFile {
    /// A file is read once it has looked the same twice, so not while it is being written. One that is gone
    /// changes nothing: the project has its own copy.
    fn poll(&mut self, path: &Path) -> Option<Result<Reload, String>> {
        let stamp = fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len()))).ok();
        if std::mem::replace(&mut self.last_seen, stamp) != stamp || stamp.is_none() || self.last_read == stamp {
            return None;
        }
        let is_first_look = std::mem::replace(&mut self.last_read, stamp).is_none();
        let newest = self.versions.last()?;
        let decoded = match read_file(path) {
            Ok(bytes) if newest.is_in_file(&bytes) => return None,
            Ok(bytes) => Picture::decode(newest.file(), bytes).map_err(|cause| format!("{}: {cause}", path.display())),
            Err(error) => Err(error.to_string()),
        };
        match decoded.map(Arc::new) {
            Ok(new) => {
                let old = self.versions.clone();
                self.versions.push(Arc::clone(&new));
                Some(Ok(Reload { old, new }))
            }
            // Opening the project has warned of it already.
            Err(_) if is_first_look && newest.bytes().is_none() => None,
            Err(cause) => Some(Err(format!("Not reloaded: {cause}"))),
        }
    }
}
