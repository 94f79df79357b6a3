//! The window's thread never waits for the disk, a browser or an export. This reads the source to keep it so.

use std::fs;
use std::path::Path;

const SLOW_CALLS: &[&str] = &[
    "fs::",
    "File::",
    "tempfile::",
    ".exists()",
    ".try_exists()",
    ".is_file()",
    ".is_dir()",
    ".is_symlink()",
    ".canonicalize()",
    "metadata()",
    ".read_dir()",
    "read_file(",
    "write_atomically(",
    "write_together(",
    "Fingerprint::of_file(",
    "Project::open",
    "Project::from_files(",
    ".stays_inside(",
    ".abandoned()",
    ".save()",
    "export_document(",
    "Prepared::new(",
    "Preview::start(",
    "Verifier::start(",
    "Fonts::installed()",
    "open::that",
    "open_url(",
    "process::Command",
    "thread::sleep(",
    ".join()",
    ".recv()",
    ".wait()",
    "Task::wait",
];

/// Each file that makes such calls, with how many lines of it do. All are in work that is handed to another thread,
/// unless a comment says otherwise.
const KNOWN: &[(&str, usize)] = &[
    ("app/backups.rs", 3),
    ("app/files.rs", 3),
    ("app/import.rs", 1),
    ("app/job.rs", 1),
    ("app/photoshop.rs", 2),
    ("app/preview.rs", 1),
    ("app/prompts.rs", 1),
    ("app/relink.rs", 5),
    ("app/start/gallery.rs", 1),
    ("app/symbols.rs", 1),
    ("app/watcher.rs", 2),
    ("app/whereabouts.rs", 4),
    ("dialogs/chooser.rs", 1),
    ("dialogs/export/mod.rs", 1),
    ("dialogs/listing.rs", 6),
    ("edit/clipboard/layers/paste.rs", 1),
    ("panels/targets/checks.rs", 2),
    ("panels/viewport/exported.rs", 1),
    // They are read before the window opens, and last written after it has closed.
    ("preferences.rs", 6),
    // A job has found the fonts by the time that text can be typed.
    ("state/art.rs", 1),
    ("state/saving.rs", 1),
    // The end of the program waits for errands.
    ("task.rs", 3),
];

/// The command line has no window, and `backup` is the work of other threads throughout.
const EXEMPT_FOLDERS: [&str; 2] = ["cli", "backup"];

fn count_in(folder: &Path, prefix: &str, found: &mut Vec<(String, usize)>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if !entry.path().is_dir() {
            let source = fs::read_to_string(entry.path()).unwrap();
            let code = source.lines().take_while(|line| *line != "mod tests {");
            let count = code.filter(|line| SLOW_CALLS.iter().any(|call| line.contains(call))).count();
            found.extend((count > 0).then_some((name, count)));
        } else if !EXEMPT_FOLDERS.contains(&name.as_str()) {
            count_in(&entry.path(), &format!("{name}/"), found);
        }
    }
}

#[test]
fn every_call_that_may_block_is_known_to_be_on_another_thread() {
    let mut found = Vec::new();
    count_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "", &mut found);
    found.sort();
    let found: Vec<_> = found.iter().map(|(file, count)| (file.as_str(), *count)).collect();
    assert_eq!(found, KNOWN, "make a new call inside a `Task` or a job, and then count it here");
}
