//! The targets that carry the browser runtime, the baked movie and its atlas.

use base64::Engine as _;

use super::engines::Engine;
use super::movie_script::movie_expression;
use super::page::DemoPage;
use crate::bake::Movie;
use crate::prepare::Prepared;
use crate::script::{runtime_script, wrap};
use crate::text::{fill, identifier, readme_literal, script_literal};
use crate::{ExportError, Module, Package, Target};

pub(super) const TYPES: &str = include_str!("../../runtime/moorea.d.ts");

/// The dom, canvas, webgl and auto targets. `renderers` are runtime modules, best first.
pub(super) fn package(prepared: &Prepared, target: Target, renderers: &[&str]) -> Result<Package, ExportError> {
    let mut package = movie_package(prepared, target, None)?;
    let hosts = [renderers, &["stage.js"]].concat();
    let script = runtime_script(&hosts, &prepared.movie, &["Stage", "load"], prepared.source.options.module)?;
    package.add("moorea.js", script);
    package.add("moorea.d.ts", TYPES);
    Ok(package)
}

/// Every file but the runtime and its types. With no engine, the runtime's own stage plays the movie.
pub(super) fn movie_package(
    prepared: &Prepared,
    target: Target,
    engine: Option<&Engine>,
) -> Result<Package, ExportError> {
    let source = &prepared.source;
    let (module, name) = (source.options.module, identifier(&source.name));
    let global = |table: &str| format!("(self.{table}||(self.{table}={{}})).{name}");
    // A page opened from disk may not read the pixels of a picture file, but may those of a `data:` address.
    let address = |file: &Vec<u8>| {
        let encoded = base64::engine::general_purpose::STANDARD.encode(file);
        format!("data:image/{};base64,{encoded}", source.options.picture_format)
    };
    let addresses: Vec<String> = prepared.page_files.iter().map(address).collect();

    let mut package = Package { ledger: prepared.ledger.clone(), ..Package::default() };
    package.add("movie.js", wrap(&movie_expression(&prepared.movie)?, &global("mooreaMovies"), module));
    package.add("atlas.js", wrap(&script_literal(&addresses)?, &global("mooreaAtlases"), module));
    package.add(
        "index.html",
        DemoPage { scripts: &demo_scripts(module, &name, engine), ..DemoPage::default() }.html(source, target)?,
    );
    package.add("README.md", readme(prepared, target, &name, engine)?);
    Ok(package)
}

/// The page has no module loader, so it stands in for one.
fn demo_scripts(module: Module, name: &str, engine: Option<&Engine>) -> String {
    let tags =
        "<script src=\"moorea.js\"></script>\n<script src=\"movie.js\"></script>\n<script src=\"atlas.js\"></script>";
    let with_loader = |loader: &str| {
        format!("<script>const loaded = []; {loader}</script>\n{tags}\n<script>startRuntimeDemo(...loaded);</script>")
    };
    let module_object = "{ set exports(value) { loaded.push(value); } }";
    let start = match module {
        Module::Standalone => {
            format!("{tags}\n<script>startRuntimeDemo(Moorea, mooreaMovies.{name}, mooreaAtlases.{name});</script>")
        }
        Module::Esm => {
            format!("<script type=\"module\">\n{ESM_IMPORTS}\nstartRuntimeDemo(Moorea, data, atlas);\n</script>")
        }
        Module::CommonJs => with_loader(&format!("const module = {module_object};")),
        Module::Amd => with_loader("const define = (_, factory) => loaded.push(factory());"),
        Module::Cmd => with_loader(&format!("const define = (_, factory) => factory(null, null, {module_object});")),
        Module::Kissy => with_loader("const KISSY = { add: (factory) => loaded.push(factory()) };"),
    };
    let engine_tag = engine.map_or(String::new(), |engine| script_tag(engine.script_name()));
    let demo = engine.map_or(include_str!("../../page/runtime-demo.js"), |engine| engine.demo);
    format!("{engine_tag}<script>\n{}{demo}</script>\n{start}", include_str!("../../page/player-driver.js"))
}

fn script_tag(path: &str) -> String {
    format!("<script src=\"{path}\"></script>\n")
}

const ESM_IMPORTS: &str =
    "import * as Moorea from \"./moorea.js\";\nimport data from \"./movie.js\";\nimport atlas from \"./atlas.js\";";

const STAGE_USAGE: &str = r#"Moorea.load(data, atlas).then((movie) => {
  const stage = new Moorea.Stage(document.getElementById("stage"));
  const player = stage.add(movie);
  player.play({{action}});
});"#;

const CAMERA_USAGE: &str = "Its stage has a camera, which the viewer can drag across a map, and a script can move:

```js
Object.assign(stage.camera, { x: 200, y: 100, zoom: 1.5 });
```

";

/// The README's paragraphs on live text and buttons, for a movie that has them.
fn campaign_usage(movie: &Movie, player: &str) -> Result<String, ExportError> {
    let mut usage = String::new();
    let set_text = |layer| Ok(format!("{player}.setText({}, \"new text\");\n", readme_literal(layer)?));
    let calls = movie.live_layers().into_iter().map(set_text).collect::<Result<String, ExportError>>()?;
    if !calls.is_empty() {
        usage += &format!("Its live text is redrawn in the viewer's fonts by:\n\n```js\n{calls}```\n\n");
    }
    if movie.modules.contains("buttons") {
        let listener = "({ layer, label, link, preventDefault }) => console.log(label)";
        usage += "Its buttons follow their links, unless a listener calls `preventDefault`:\n\n";
        usage += &format!("```js\n{player}.on(\"button\", {listener});\n```\n\n");
    }
    Ok(usage)
}

fn readme(prepared: &Prepared, target: Target, name: &str, engine: Option<&Engine>) -> Result<String, ExportError> {
    let source = &prepared.source;
    let play = source.actions.first().map(|action| readme_literal(&action.name)).transpose()?.unwrap_or_default();
    let body = fill(engine.map_or(STAGE_USAGE, |engine| engine.usage), &[("action", &play)]);
    let inside = |opening: &str| format!("{opening} {{\n  {}\n}});", body.replace('\n', "\n  "));
    let (tags, script) = match source.options.module {
        Module::Standalone => (
            "<script src=\"moorea.js\"></script>\n<script src=\"movie.js\"></script>\n<script src=\"atlas.js\"></script>\n",
            body.replace("data, atlas", &format!("mooreaMovies.{name}, mooreaAtlases.{name}")),
        ),
        Module::Esm => ("", format!("{ESM_IMPORTS}\n\n{body}")),
        Module::CommonJs => (
            "",
            format!(
                "const Moorea = require(\"./moorea.js\");\nconst data = require(\"./movie.js\");\n\
                 const atlas = require(\"./atlas.js\");\n\n{body}"
            ),
        ),
        Module::Amd => ("", inside("require([\"./moorea\", \"./movie\", \"./atlas\"], (Moorea, data, atlas) =>")),
        Module::Cmd => ("", inside("seajs.use([\"./moorea\", \"./movie\", \"./atlas\"], (Moorea, data, atlas) =>")),
        Module::Kissy => (
            "",
            inside(&format!(
                "KISSY.config({{ packages: {{ {name}: {{ base: \"./\", ignorePackageNameInUri: true, debug: true }} }} }});\n\
                 KISSY.use(\"{name}/moorea,{name}/movie,{name}/atlas\", (S, Moorea, data, atlas) =>"
            )),
        ),
    };
    let module = source.options.module;
    let opening = if module == Module::Esm { "Serve this folder and open" } else { "Double-click" };
    let mut values = vec![("name", name), ("target", target.name()), ("module", module.name()), ("opening", opening)];
    let mut campaign = campaign_usage(&prepared.movie, if engine.is_some() { "hero.player" } else { "player" })?;
    if engine.is_none() && prepared.movie.modules.contains("scene") {
        campaign += CAMERA_USAGE;
    }
    values.push(("campaign", &campaign));
    let Some(engine) = engine else {
        values.extend([("tags", tags), ("script", &script)]);
        return Ok(fill(include_str!("../../page/runtime-readme.md"), &values));
    };
    let Engine { title, npm, global, import, .. } = engine;
    let engine_script = format!("node_modules/{npm}/{}", engine.script);
    let (tags, script) = match module {
        Module::Esm => (String::new(), format!("import {import} from \"{npm}\";\n{script}")),
        Module::CommonJs => (String::new(), format!("const {global} = require(\"{npm}\");\n{script}")),
        _ => (script_tag(&engine_script) + tags, script),
    };
    values.extend([("engine", *title), ("npm", *npm), ("engine_script", &engine_script)]);
    values.extend([("tags", &*tags), ("script", &*script)]);
    Ok(fill(include_str!("../../page/engine-readme.md"), &values))
}
