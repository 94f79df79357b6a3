//! The css target: an element for each slot of the stack, and `@keyframes` that move them.

mod elements;
mod keyframes;
mod sheet;

use moorea_engine::Part;
use serde_json::json;

use super::page::DemoPage;
use crate::atlas::Atlas;
use crate::flat::{Clip, Film, Lack, Stack, folded_share};
use crate::prepare::Prepared;
use crate::text::{css_colour, fill, identifier, script_literal};
use crate::{ExportError, Package, Progress, Target};
use elements::Elements;
use sheet::Sheet;

/// At a crease, a triangle shows the rim that should lie under its neighbour, and a group fades and blends as one
/// coat where the engine paints two. Nearly every real mesh has folds too small to see.
const MOST_FOLDED_SHARE: f64 = 0.02;
/// A browser draws between frames, so the middle of each is sampled too.
const STEPS_PER_FRAME: u32 = 2;
/// Stands for the prefix of private names, until everything that it is derived from is written.
const SCOPE: &str = "\u{1}";

pub(super) fn package(prepared: &Prepared, progress: &Progress) -> Result<Package, ExportError> {
    let source = &prepared.source;
    let (name, format, stage) = (identifier(&source.name), source.options.picture_format, &source.rig.document().stage);
    let mut film = Film::new(prepared, lack_of, progress);
    let clips = Clip::all(source);
    let shots = clips.iter().map(|clip| film.record(clip, &clip.moments(STEPS_PER_FRAME), STEPS_PER_FRAME as usize));
    let shots = shots.collect::<Result<Vec<_>, _>>()?;
    let stack = Stack::new(shots.iter().flatten());
    let elements = Elements::new(&film, &stack, &shots)?;

    let mut package = Package { notes: film.notes(|picture| Ok(format.encode(picture)?.len()))?, ..Package::default() };
    package.ledger = film.ledger(format, elements.origins().zip(elements.pictures()))?;
    let atlas = Atlas::pack(elements.pictures(), Atlas::PAGE_SIDE);
    let page_files: Vec<_> = (0..atlas.pages.len()).map(|page| format!("atlas{page}.{format}")).collect();
    for (file, page) in page_files.iter().zip(&atlas.pages) {
        progress.check()?;
        let contents = package.ledger.encode(source, format, page)?;
        package.add(file, contents);
    }

    let classes = action_classes(&name, &clips);
    let mut sheet = Sheet::new(&source.rig);
    for ((clip, class), shots) in clips.iter().zip(&classes).zip(&shots) {
        sheet.add_clip(clip, class, &stack.tracks(shots), &elements, progress)?;
    }
    let base = [
        ("scope", SCOPE),
        ("width", &stage.width.to_string()),
        ("height", &stage.height.to_string()),
        ("background", &source.background.map_or("none".into(), css_colour)),
    ];
    let base = fill(include_str!("../../../page/css-base.css"), &base);
    let css = [base, elements.rules(&atlas, &page_files), sheet.rules()].concat();
    let first_class = classes.first().map_or("", String::as_str);
    let html = format!("<div class=\"{SCOPE} {first_class}\">{}{}</div>\n", elements.html(), sheet.html());

    let scope = scope(package.files.values().map(Vec::as_slice).chain([css.as_bytes(), html.as_bytes()]));
    let (css, html) = (css.replace(SCOPE, &scope), html.replace(SCOPE, &scope));
    package.add("index.html", page(prepared, &clips, &classes, &html)?);
    package.add("README.md", readme(&clips, &classes, &name)?);
    package.add("movie.css", css);
    package.add("movie.html", html);
    Ok(package)
}

fn lack_of(part: &Part) -> Option<Lack> {
    (folded_share(part) > MOST_FOLDED_SHARE).then_some(Lack::Fold)
}

/// `gecko-walk`. Actions whose names differ only in punctuation are told apart by a number.
fn action_classes(name: &str, clips: &[Clip]) -> Vec<String> {
    let mut classes = Vec::new();
    for (number, clip) in (1..).zip(clips) {
        let class = format!("{name}-{}", identifier(&clip.name));
        classes.push(if classes.contains(&class) { format!("{class}-{number}") } else { class });
    }
    classes
}

/// A prefix that only an equal export has, so that even two of one project share a page.
fn scope<'a>(contents: impl Iterator<Item = &'a [u8]>) -> String {
    let mut checksum = flate2::Crc::new();
    contents.for_each(|bytes| checksum.update(bytes));
    format!("m{:06x}", checksum.sum() >> 8)
}

fn page(prepared: &Prepared, clips: &[Clip], classes: &[String], html: &str) -> Result<String, ExportError> {
    let fps = prepared.source.rig.document().fps();
    let describe = |(clip, class): (&Clip, _)| json!({ "name": clip.name, "className": class, "fps": fps * clip.speed, "length": clip.length });
    let actions = script_literal(&clips.iter().zip(classes).map(describe).collect::<Vec<_>>())?;
    let scripts = format!("<script>\n{}startCssDemo({actions});\n</script>", include_str!("../../../page/css-demo.js"));
    DemoPage { head: "<link rel=\"stylesheet\" href=\"movie.css\">", stage: html, scripts: &scripts }
        .html(&prepared.source, Target::Css)
}

fn readme(clips: &[Clip], classes: &[String], name: &str) -> Result<String, ExportError> {
    let row = |(clip, class): (&Clip, _)| {
        let action = script_literal(&clip.name)?.replace('`', "\\u0060").replace('|', "\\u007c");
        Ok(format!("| `{action}` | `{class}` |\n"))
    };
    let rows = clips.iter().zip(classes).map(row).collect::<Result<String, ExportError>>()?;
    Ok(fill(include_str!("../../../page/css-readme.md"), &[("name", name), ("classes", &rows)]))
}
