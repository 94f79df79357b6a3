//! The hilo and pixi targets: the browser runtime's player, drawn by a game's own engine.

use moorea_engine::Blend;

use super::runtime::{TYPES, movie_package};
use crate::bake::Movie;
use crate::prepare::Prepared;
use crate::script::runtime_script;
use crate::{ExportError, Note, Package, Target};

/// What makes the types describe the global of a script tag too. One file of a package may say it.
const GLOBAL_TYPES: &str = "export as namespace Moorea;";

/// A game engine, which a package names and never carries.
pub(super) struct Engine {
    target: Target,
    pub title: &'static str,
    /// Its npm package.
    pub npm: &'static str,
    /// The file in that package for a script tag.
    pub script: &'static str,
    /// The variable that the file sets.
    pub global: &'static str,
    /// How an ES module gets the same variable.
    pub import: &'static str,
    /// The README's example.
    pub usage: &'static str,
    /// The script of the package's own page.
    pub demo: &'static str,
    /// The runtime's module for it, and the function that it offers.
    entry: [&'static str; 2],
    types: &'static str,
    /// Whether it may draw a blend unlike the editor, and how.
    limits_blend: fn(Blend) -> bool,
    blend_limit: &'static str,
    /// The kind of note that says so.
    blend_note: fn(String) -> Note,
    /// What a mask costs there, unless the engine's own renderers draw it.
    mask_cost: Option<&'static str>,
}

pub(super) const HILO: Engine = Engine {
    target: Target::Hilo,
    title: "Hilo",
    npm: "hilojs",
    script: "hilo-standalone.js",
    global: "Hilo",
    import: "Hilo",
    usage: r#"Moorea.load(data, atlas).then((movie) => {
  const { width, height } = movie;
  const stage = new Hilo.Stage({ container: document.getElementById("stage"), width, height });
  const ticker = new Hilo.Ticker(60);
  ticker.addTick(stage);
  ticker.start();

  const hero = Moorea.createView(Hilo, movie, { background: movie.background });
  stage.addChild(hero);
  hero.player.play({{action}});
});"#,
    demo: include_str!("../../page/hilo-demo.js"),
    entry: ["hilo.js", "createView"],
    types: include_str!("../../runtime/moorea-hilo.d.ts"),
    limits_blend: |blend| blend != Blend::Normal,
    blend_limit: "under Hilo's DOM renderer, these layers blend only within their own view",
    blend_note: Note::Info,
    mask_cost: None,
};

pub(super) const PIXI: Engine = Engine {
    target: Target::Pixi,
    title: "PixiJS 8",
    npm: "pixi.js",
    script: "dist/pixi.min.js",
    global: "PIXI",
    import: "* as PIXI",
    usage: r#"Moorea.load(data, atlas).then(async (movie) => {
  const app = new PIXI.Application();
  await app.init({ width: movie.width, height: movie.height, background: movie.background ?? "white" });
  document.getElementById("stage").append(app.canvas);

  const hero = Moorea.createContainer(PIXI, movie, { ticker: app.ticker });
  app.stage.addChild(hero);
  hero.player.play({{action}});
});"#,
    demo: include_str!("../../page/pixi-demo.js"),
    entry: ["pixi.js", "createContainer"],
    types: include_str!("../../runtime/moorea-pixi.d.ts"),
    limits_blend: |blend| blend == Blend::Multiply,
    blend_limit: "these layers multiply, which PixiJS draws black wherever its canvas is transparent",
    blend_note: Note::Other,
    mask_cost: Some("what it cuts is drawn on a canvas, which goes to PixiJS anew on every frame"),
};

impl Engine {
    /// The name of [`Self::script`] once it is copied beside a package's page.
    pub fn script_name(&self) -> &'static str {
        self.script.rsplit('/').next().unwrap_or(self.script)
    }

    fn blend_notes(&self, movie: &Movie) -> Vec<Note> {
        let limited = movie.layer_blends().filter(|(_, blend)| (self.limits_blend)(*blend));
        let layers = Vec::from_iter(limited.map(|(layer, _)| format!("{layer:?}"))).join(", ");
        Vec::from_iter((!layers.is_empty()).then(|| (self.blend_note)(format!("{}: {layers}", self.blend_limit))))
    }

    fn mask_notes(&self, movie: &Movie) -> Vec<Note> {
        let note = |layer| Some(Note::Info(format!("layer {layer:?} is a mask; {}", self.mask_cost?)));
        movie.mask_names().into_iter().filter_map(note).collect()
    }
}

pub(super) fn package(prepared: &Prepared, engine: &Engine) -> Result<Package, ExportError> {
    let [module, function] = engine.entry;
    let mut package = movie_package(prepared, engine.target, Some(engine))?;
    let script = runtime_script(&[module], &prepared.movie, &[function, "load"], prepared.source.options.module)?;
    package.add("moorea.js", script);
    package.add("moorea.d.ts", format!("{}\n{GLOBAL_TYPES}\n", engine.types.replace("./moorea.js", "./player.js")));
    package.add("player.d.ts", TYPES.replace(GLOBAL_TYPES, ""));
    package.notes = engine.blend_notes(&prepared.movie);
    package.notes.extend(engine.mask_notes(&prepared.movie));
    if prepared.movie.modules.contains("buttons") {
        let limit = format!("buttons answer {}'s pointer events, not the keyboard or a screen reader", engine.title);
        package.notes.push(Note::Info(limit));
    }
    Ok(package)
}
