//! Paths to files outside a project's folder.

use std::path::{Component, Path, PathBuf};

/// `path` from the root, with `..` worked out.
pub fn absolute_path(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for step in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match step {
            Component::ParentDir => drop(whole.pop()),
            _ => whole.push(step),
        }
    }
    whole
}

/// How the file `from` names `path`: relative, with forward slashes, unless they have no folder in common.
pub fn relative_path(path: &Path, from: &Path) -> String {
    let from = absolute_path(from);
    let folders = from.ancestors().skip(1).filter(|folder| folder.parent().is_some());
    let shared = folders.enumerate().find_map(|(up, folder)| Some((up, path.strip_prefix(folder).ok()?)));
    let (up, rest) = shared.unwrap_or((0, path));
    "../".repeat(up) + &rest.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
