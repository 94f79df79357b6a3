//! Folds a built package into one `index.html` that holds the movie alone and makes no request.

use std::collections::BTreeMap;

use base64::Engine as _;

use crate::prepare::Source;
use crate::script::minify_script;
use crate::size::{Kind, Sorted};
use crate::text::{escape_html, fill, identifier};
use crate::{ExportError, ExportOptions, Module, Note, Package, Target};

const RUNTIME_TARGETS: [Target; 4] = [Target::Dom, Target::Canvas, Target::WebGl, Target::Auto];
/// Browsers drop a custom property that is longer.
const LONGEST_CSS_VARIABLE: usize = 2_000_000;

type Files = BTreeMap<String, Vec<u8>>;

/// Refuses what cannot be one file, before any work is done.
pub(crate) fn check(options: &ExportOptions) -> Result<(), ExportError> {
    let has_script = options.targets.iter().any(|target| RUNTIME_TARGETS.contains(target));
    if options.single_file && has_script && options.module != Module::Standalone {
        return Err(ExportError::Options(format!(
            "a single file holds its own scripts, so its module format must be standalone, not {}",
            options.module
        )));
    }
    Ok(())
}

/// Replaces a package's files by one page, or says that the target has no such page.
pub(crate) fn fold(package: &mut Package, source: &Source, target: Target) -> Result<(), ExportError> {
    if target != Target::Css && !RUNTIME_TARGETS.contains(&target) {
        let note = "it keeps its usual files; only css, dom, canvas, webgl and auto can be a single file";
        package.notes.push(Note::Info(note.to_owned()));
        return Ok(());
    }
    let mut files = std::mem::take(&mut package.files);
    files.retain(|name, _| !["index.html", "README.md", "moorea.d.ts"].contains(&name.as_str()));
    let mut page = Page::default();
    page.push(Kind::Rest, &opening(source));
    match target {
        Target::Css => page.push_css_movie(&mut files, source)?,
        _ => page.push_runtime_movie(&mut files, source)?,
    }
    page.push(Kind::Rest, "</body>\n</html>\n");
    if let Some(name) = files.keys().next() {
        return Err(ExportError::Encode(format!("a single file has no place for {name}")));
    }
    package.add("index.html", page.html);
    package.ledger.single_file = Some(page.sorted);
    Ok(())
}

fn opening(source: &Source) -> String {
    let stage = &source.rig.document().stage;
    let values = [
        ("title", &*escape_html(&source.name)),
        ("width", &stage.width.to_string()),
        ("height", &stage.height.to_string()),
    ];
    fill(include_str!("../../page/single-file.html"), &values)
}

#[derive(Default)]
struct Page {
    html: String,
    sorted: Sorted,
}

impl Page {
    fn push(&mut self, kind: Kind, text: &str) {
        self.html += text;
        self.sorted.add_text(kind, text);
    }

    /// Everything goes into the body, which is what a CMS takes.
    fn push_css_movie(&mut self, files: &mut Files, source: &Source) -> Result<(), ExportError> {
        let (css, html) = (take_text(files, "movie.css")?, take_text(files, "movie.html")?);
        // `</` can stand only in a string, where a backslash before the slash changes nothing.
        let css = with_pictures_inside(css.replace("</", "<\\/"), files, source)?;
        self.push(Kind::Rest, "<style>\n");
        self.push(Kind::Keys, &css);
        self.push(Kind::Rest, &format!("</style>\n{}", stage_tag(source, source.options.fit)));
        self.push(Kind::Keys, &html);
        self.push(Kind::Rest, "</div>\n");
        Ok(())
    }

    /// The scripts set their globals on a stand-in for `self`, so that they leave the page around them alone.
    fn push_runtime_movie(&mut self, files: &mut Files, source: &Source) -> Result<(), ExportError> {
        self.push(Kind::Rest, &format!("{}</div>\n<script>\n(self=>{{\n", stage_tag(source, false)));
        for (kind, name) in [(Kind::Code, "moorea.js"), (Kind::Keys, "movie.js"), (Kind::Pictures, "atlas.js")] {
            self.push(kind, &inside_script(&take_text(files, name)?));
        }
        let start = [include_str!("../../page/player-driver.js"), include_str!("../../page/single-file.js")].concat();
        let name = identifier(&source.name);
        let call = format!("startMovie(self.Moorea, self.mooreaMovies.{name}, self.mooreaAtlases.{name});");
        self.push(Kind::Code, &inside_script(&minify_script(&format!("(() => {{\n{start}{call}\n}})();"))?));
        self.push(Kind::Rest, "\n})({})\n</script>\n");
        Ok(())
    }
}

fn stage_tag(source: &Source, takes_any_width: bool) -> String {
    let stage = &source.rig.document().stage;
    match takes_any_width {
        true => "<div id=\"stage\">".to_owned(),
        false => format!("<div id=\"stage\" style=\"width:{}px;height:{}px\">", stage.width, stage.height),
    }
}

fn take_text(files: &mut Files, name: &str) -> Result<String, ExportError> {
    let text = files.remove(name).and_then(|contents| String::from_utf8(contents).ok());
    text.ok_or_else(|| ExportError::Encode(format!("a single file is made from {name}, which the package lacks")))
}

/// Users' text has no `<` by now. This keeps the runtime's own strings from ending the element too.
fn inside_script(script: &str) -> String {
    script.replace("</script", "<\\/script").replace("<!--", "\\x3c!--") + "\n"
}

/// Moves each picture that a style sheet names into it. One that is named often is written once, as a variable.
fn with_pictures_inside(mut css: String, files: &mut Files, source: &Source) -> Result<String, ExportError> {
    let format = source.options.picture_format;
    for (name, contents) in files.extract_if(.., |name, _| name.ends_with(format.name())) {
        let by_name = format!("url({name})");
        let encoded = base64::engine::general_purpose::STANDARD.encode(&contents);
        let inside = format!("url(data:image/{format};base64,{encoded})");
        if css.matches(&by_name).count() < 2 {
            css = css.replace(&by_name, &inside);
        } else if inside.len() > LONGEST_CSS_VARIABLE {
            return Err(ExportError::Limit(format!(
                "in a single css file, {name} would pass the {LONGEST_CSS_VARIABLE} bytes that a browser allows; \
                 export at a lower scale, with a palette, or as several files"
            )));
        } else {
            let mut checksum = flate2::Crc::new();
            checksum.update(&contents);
            let variable = format!("--m{:08x}", checksum.sum());
            css = css.replace(&by_name, &format!("var({variable})")) + &format!("#stage{{{variable}:{inside}}}\n");
        }
    }
    Ok(css)
}
