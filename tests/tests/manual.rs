//! The README and the pages under `docs/` lead where they say.
#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

use std::fs;
use std::path::{Path, PathBuf};

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn pages() -> Vec<PathBuf> {
    let files = fs::read_dir(checkout().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "md")).collect()
}

/// A page without its blocks of code.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

fn links(text: &str) -> impl Iterator<Item = &str> {
    text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0)
}

/// As GitHub names a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.trim_start_matches('#').trim().chars().filter(|it| it.is_alphanumeric() || " -_".contains(*it));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
    let file = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let has_heading = || prose(&file).lines().any(|line| line.starts_with('#') && anchor(line) == wanted);
    file.exists() && (wanted.is_empty() || has_heading())
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for page in pages().into_iter().chain([checkout().join("README.md")]) {
        let text = prose(&page);
        let dead = links(&text).filter(|link| !link.contains("://") && !resolves(&page, link));
        broken.extend(dead.map(|link| format!("{}: {link}", page.file_name().unwrap().display())));
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn every_page_is_in_a_table_of_the_readme() {
    let readme = prose(&checkout().join("README.md"));
    let listed: Vec<_> = readme.lines().filter(|line| line.starts_with('|')).flat_map(links).collect();
    let names = pages().into_iter().map(|page| format!("docs/{}", page.file_name().unwrap().display()));
    assert_eq!(names.filter(|name| !listed.contains(&name.as_str())).collect::<Vec<_>>(), [""; 0]);
}
