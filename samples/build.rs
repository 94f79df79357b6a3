//! Lists each sample's files for `src/lib.rs` to embed: `NAME/NAME.json`, `NAME/NAME.png` and all of `NAME/images/`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    let (root, lists) = (PathBuf::from(env::var("CARGO_MANIFEST_DIR")?), PathBuf::from(env::var("OUT_DIR")?));
    println!("cargo::rerun-if-changed=src");
    for name in names_in(&root)?.iter().filter(|name| root.join(name).join(format!("{name}.json")).is_file()) {
        println!("cargo::rerun-if-changed={name}");
        let own = ["json", "png"].map(|extension| format!("{name}.{extension}"));
        let images = names_in(&root.join(name).join("images"))?.into_iter().map(|image| format!("images/{image}"));
        let entry = |path: String| {
            let in_crate = format!("/{name}/{path}");
            format!("({path:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {in_crate:?}))),\n")
        };
        let files = own.into_iter().chain(images).filter(|path| root.join(name).join(path).is_file());
        fs::write(lists.join(format!("{name}.rs")), format!("&[{}]", files.map(entry).collect::<String>()))?;
    }
    Ok(())
}

/// In order, without hidden files. A folder that does not exist has none.
fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    Ok(names)
}
