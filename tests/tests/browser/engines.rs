//! The hilo and pixi packages, in the real engines from npm. The manual's pages are run by the `cli` tests.

use std::fs;
use std::process::Command;
use std::sync::Arc;

use glam::{DAffine2, DVec2, dvec2};
use image::{Rgba, RgbaImage};
use moorea_engine::unstable::{Document, Layer, Picture, Shown, Texture};
use moorea_engine::{CpuRenderer, Project, Renderer};
use moorea_exporters::unstable::{Browser, file_url};
use moorea_exporters::{Module, Target};
use serde_json::json;

use crate::fixture::{OUTFITS, showcase};
use crate::harness::*;
use crate::pictures::{REPLACE_GREEN, with_green_replaced};

fn engine_script(target: Target) -> &'static str {
    if target == Target::Hilo { "hilojs/hilo-standalone.js" } else { "pixi.js/dist/pixi.min.js" }
}

/// A package, with the engine's script copied beside its page as its README says.
pub fn export_with_engine(document: &Document, target: Target, module: Module) -> Export {
    let mut options = options(&[target]);
    options.module = module;
    let (export, script) = (Export::new(document, &options), npm_file(engine_script(target)));
    fs::copy(&script, export.file(target, "").join(script.file_name().unwrap())).unwrap();
    export
}

#[track_caller]
fn assert_shows(browser: &mut Browser, label: &str, expected: &RgbaImage) {
    browser.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))").unwrap();
    assert_same_picture(label, expected, &browser.screenshot_stage().unwrap());
}

/// Where `buildScene` of `engines.js` puts its heroes.
fn scene_from_hero() -> [DAffine2; 3] {
    let turned = DAffine2::from_angle_translation(20f64.to_radians(), dvec2(560.0, 10.0))
        * DAffine2::from_scale_angle_translation(dvec2(1.25, 1.1), 0.0, dvec2(10.0, 0.0));
    [DAffine2::IDENTITY, turned, DAffine2::from_scale_angle_translation(dvec2(-1.0, 1.0), 0.0, dvec2(410.0, 400.0))]
}

/// That scene, with each hero at a frame or gone.
fn scene_picture(frames: [Option<f64>; 3], last_alpha: f64) -> RgbaImage {
    let grey = Rgba([GREY[0], GREY[1], GREY[2], 255]);
    let mut picture = RgbaImage::from_pixel(1100, 760, grey);
    let looks = [([1.0; 3], 1.0), ([1.0; 3], 1.0), ([1.0, 0.6, 0.8], last_alpha)];
    for ((frame, placement), (tint, alpha)) in frames.into_iter().zip(scene_from_hero()).zip(looks) {
        let (Some(frame), mut document) = (frame, showcase()) else { continue };
        let mut parent = Layer::new(document.new_id(), "faded");
        (parent.setup.tint, parent.setup.alpha) = (tint, parent.setup.alpha * alpha);
        for layer in &mut document.root_mut().layers {
            Arc::make_mut(layer).parent.get_or_insert(parent.id);
        }
        document.root_mut().layers.push(Arc::new(parent));
        let mut view = document.stage.view();
        (view.width, view.height, view.background) = (picture.width(), picture.height(), Some(GREY));
        view.transform = (placement * DAffine2::from_cols_array(&view.transform)).to_cols_array();
        let hero = CpuRenderer::default().render(&engine_list(&document, "main", frame, &[]), &view).unwrap();
        let hero = hero.into_rgba();
        picture.pixels_mut().zip(hero.pixels()).filter(|(_, own)| **own != grey).for_each(|(out, own)| *out = *own);
    }
    picture
}

fn click(browser: &mut Browser, at: DVec2) {
    for kind in ["mousePressed", "mouseReleased"] {
        let event = json!({ "type": kind, "x": at.x, "y": at.y, "button": "left", "clickCount": 1 });
        browser.call("Input.dispatchMouseEvent", event).unwrap();
    }
}

/// The package's own page shows the editor's picture, from frame to frame, from skin to skin and with `setImage`.
fn check_page(browser: &mut Browser, page: &str, label: &str) {
    browser.open_frame(page, "main", 0.0).unwrap();
    for (frame, skins) in [10.0, 13.5, 23.0].into_iter().zip(&OUTFITS[1..]) {
        browser.evaluate(&format!("demo.setSkins({}); demo.show('main', {frame})", json!(skins))).unwrap();
        assert_shows(browser, &format!("{label} {frame}"), &engine_picture(&showcase(), "main", frame, skins));
    }
    browser.evaluate(&format!("{REPLACE_GREEN}; demo.setSkins([]); demo.show('main', 13)")).unwrap();
    assert_shows(browser, &format!("{label} replaced"), &engine_picture(&with_green_replaced(), "main", 13.0, &[]));
}

/// Several heroes under transformed parents run on the engine's clock, hear clicks, and leave when destroyed.
fn check_scene(browser: &mut Browser, target: Target, renderer: &str) {
    // Elements fade as a group, which is another picture than parts that each fade.
    let alpha = if renderer == "dom" { 1.0 } else { 0.6 };
    let (label, frames) = (format!("{target} {renderer} scene"), showcase().fps() * 0.25);
    let start = format!("{}\nbuildScene('{target}', '{renderer}', {alpha})", include_str!("engines.js"));
    browser.evaluate(&start).unwrap();
    browser.evaluate("for (let i = 0; i < 5; i++) scene.tick(0.05)").unwrap();
    assert_shows(browser, &label, &scene_picture([frames, 4.0 + frames, 2.0 * frames].map(Some), alpha));

    // The hit area "button", then a place in the hero's rectangle with nothing on it.
    for at in [dvec2(370.0, 20.0), dvec2(100.0, 290.0)] {
        click(browser, scene_from_hero()[1].transform_point2(at));
    }
    let heard = browser.evaluate("heard.splice(0)").unwrap();
    let distance = |axis: usize, expected: f64| (heard[1][axis].as_f64().unwrap() - expected).abs();
    assert_eq!((heard.as_array().unwrap().len(), &heard[0], &heard[1][0]), (2, &json!("start"), &json!("button")));
    assert!(distance(1, 370.0) <= 1.0 && distance(2, 20.0) <= 1.0, "{heard}");

    let destroy = "heroes[1].destroy(); heroes[1].destroy();
        heroes[0].player.on('event', () => heroes[0].player.destroy());
        scene.tick(0.2); scene.tick(0.05);
        [heroes.map(isGone), heard.splice(0)]";
    assert_eq!(browser.evaluate(destroy).unwrap(), json!([[true, true, false], ["step"]]));
    let left = scene_picture([None, None, Some((4.0 * frames) % 24.0)], alpha);
    browser.evaluate(&format!("heroes[2].player.seek({}); scene.tick(0)", (4.0 * frames) % 24.0)).unwrap();
    assert_shows(browser, &format!("{label} after destroy"), &left);

    browser.evaluate("heroes[2].player.on('loop', () => heard.push('loop')); scene.run()").unwrap();
    browser.wait_for("heard.includes('loop')").unwrap();
    browser.evaluate("scene.destroy()").unwrap();
    assert_eq!(browser.errors(), &[] as &[String]);
}

#[test]
fn hilo_plays_under_each_of_its_renderers() {
    let export = export_with_engine(&showcase(), Target::Hilo, Module::Standalone);
    let mut browser = Browser::launch().unwrap();
    for renderer in ["canvas", "dom", "webgl"] {
        let page = format!("{}?renderer={renderer}", export.page(Target::Hilo));
        check_page(&mut browser, &page, &format!("hilo {renderer}"));
        check_scene(&mut browser, Target::Hilo, renderer);
    }
}

#[test]
fn pixi_plays_as_a_container() {
    let export = export_with_engine(&showcase(), Target::Pixi, Module::Standalone);
    let mut browser = Browser::launch().unwrap();
    check_page(&mut browser, &export.page(Target::Pixi), "pixi");
    check_scene(&mut browser, Target::Pixi, "webgl");
}

/// The showcase with a magenta square as a child of `name`, just in front of it.
fn with_square_on(name: &str) -> Document {
    let mut document = showcase();
    let pixels = RgbaImage::from_pixel(40, 40, Rgba([255, 0, 255, 255]));
    let texture =
        document.add_texture(Texture::whole("square", Arc::new(Picture::from_pixels("s.png", pixels).unwrap())));
    let mut square = Layer::new(document.new_id(), "square");
    let layers = &mut document.root_mut().layers;
    let place = layers.iter().position(|layer| layer.name == name).unwrap();
    (square.parent, square.setup.image) = (Some(layers[place].id), Some(Shown::Texture(texture)));
    square.setup.transform.position = dvec2(15.0, -20.0);
    layers.insert(place, Arc::new(square));
    document
}

#[test]
fn an_object_attached_in_pixi_follows_its_layer_in_the_draw_order() {
    let export = export_with_engine(&showcase(), Target::Pixi, Module::Standalone);
    let mut browser = export.open(Target::Pixi, "main");
    let square = "const paper = Object.assign(document.createElement('canvas'), { width: 42, height: 42 });
        Object.assign(paper.getContext('2d'), { fillStyle: '#f0f' }).fillRect(1, 1, 40, 40);
        const square = new PIXI.Sprite({ texture: PIXI.Texture.from(paper), x: 14, y: -21 })";
    browser.evaluate(square).unwrap();
    // A skewed image, a mirrored one, and a bone that is behind its own children.
    for (layer, frame) in [("elbow", 10.0), ("wrist", 18.0), ("hip", 12.0)] {
        browser.evaluate(&format!("demo.container.attach('{layer}', square); demo.show('main', {frame})")).unwrap();
        assert_shows(&mut browser, &format!("on {layer}"), &engine_picture(&with_square_on(layer), "main", frame, &[]));
    }

    // "back" passes "front" at frame 12, and their group fades; "fan/blade" is always there, and "hand/cloth" is a skin's.
    let script = "const { container, player } = demo, look = (layer, frame, skins = []) => {
            container.attach(layer, square);
            demo.setSkins(skins);
            demo.show('main', frame);
            const { parent: holder } = square;
            return [holder.parent.children.indexOf(holder), holder.visible, +holder.alpha.toFixed(1)];
        };
        const places = [11, 13].map((frame) => Math.sign(look('back', frame)[0] - look('front', frame)[0]));
        const seen = [places, look('back', 23)[2], look('hand/cloth', 0)[1], look('hand/cloth', 0, ['armed'])[1]];
        try { container.attach('nobody', square); } catch ({ message }) { seen.push(message); }
        container.destroy({ children: true });
        [...seen, square.destroyed, square.parent]";
    let expected = json!([[-1, 1], 0.6, false, true, "Moorea: nothing is called \"nobody\"", false, null]);
    assert_eq!(browser.evaluate(script).unwrap(), expected);
}

#[test]
fn the_report_names_the_blends_that_an_engine_may_draw_otherwise() {
    let report = Export::new(&showcase(), &options(&[Target::Hilo, Target::Pixi])).report;
    let named = |target: &str| -> Vec<String> {
        let lines = report.warnings().chain(report.information()).filter(|line| line.starts_with(target));
        let [line] = <[String; 1]>::try_from(lines.collect::<Vec<_>>()).unwrap();
        line.split('"').skip(1).step_by(2).map(str::to_owned).collect()
    };
    let mut in_hilo = named("hilo: ");
    in_hilo.sort();
    assert_eq!(in_hilo, ["add", "hand", "hand/cloth", "multiply", "screen"]);
    assert_eq!(named("pixi: "), ["multiply"]);

    let gecko = Project::from_files(moorea_samples::GECKO.file, moorea_samples::GECKO.files).unwrap();
    assert_eq!(Export::new(gecko.document(), &options(&[Target::Pixi])).report.packages[0].notes, []);
}

#[test]
fn a_page_without_its_engine_says_how_to_get_it() {
    let export = Export::new(&showcase(), &options(&[Target::Hilo, Target::Pixi]));
    let mut browser = Browser::launch().unwrap();
    for (target, command) in [(Target::Hilo, "npm install hilojs"), (Target::Pixi, "npm install pixi.js")] {
        // The page throws, which may or may not come before it has loaded.
        browser.open(&export.page(target)).ok();
        let problem = "new Promise(function look(done) {
            const problem = document.querySelector('#problem:not([hidden])');
            problem ? done(problem.textContent) : setTimeout(look, 20, done);
        })";
        assert!(browser.evaluate(problem).unwrap().as_str().unwrap().contains(command));
    }
}

/// Makes a site of the README's lines, paused at frame 9, and returns its address. Vite bundles what needs it.
fn serve_readme(export: &Export, target: Target, module: Module) -> String {
    let folder = export.file(target, "");
    let readme = fs::read_to_string(folder.join("README.md")).unwrap();
    let block = |language: &str| readme.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap();
    let pause = "hero.player.seek(9).pause(); requestAnimationFrame(() => (window.shown = true));";
    fs::write(folder.join("mine.js"), block("js").replace("hero.player.play(\"main\");", pause)).unwrap();
    let loader = match module {
        Module::Amd => "<script src=\"node_modules/requirejs/require.js\"></script>",
        Module::Cmd => {
            "<script src=\"node_modules/seajs/dist/sea.js\"></script><script>seajs.config({ base: './' })</script>"
        }
        Module::Kissy => "<script src=\"node_modules/kissy/build/seed.js\"></script>",
        _ => "",
    };
    let is_bundled = matches!(module, Module::Esm | Module::CommonJs);
    let style = "<style>body { margin: 0 } #stage { width: 400px; height: 300px }</style>";
    let script = format!("<script type=\"{}\" src=\"mine.js\"></script>", if is_bundled { "module" } else { "" });
    fs::write(folder.join("mine.html"), format!("<!doctype html>{style}{loader}{}{script}", block("html"))).unwrap();
    if is_bundled {
        let alias = json!({ "hilojs": npm_file("hilojs"), "pixi.js": npm_file("pixi.js") });
        let config = json!({ "resolve": { "alias": alias }, "build": { "rolldownOptions": { "input": "mine.html" } } });
        fs::write(folder.join("vite.config.mjs"), format!("export default {config};")).unwrap();
        let vite = Command::new("node").arg(npm_file("vite/bin/vite.js")).arg("build").current_dir(&folder).output();
        assert!(vite.as_ref().unwrap().status.success(), "{vite:?}");
    }
    let site = if is_bundled { folder.join("dist") } else { folder };
    serve_files(move |path| path.strip_prefix("node_modules/").map_or_else(|| site.join(path), npm_file)) + "mine.html"
}

#[test]
fn each_module_format_loads_by_the_lines_of_its_readme() {
    let (mut browser, expected) = (Browser::launch().unwrap(), engine_picture(&showcase(), "main", 9.0, &[]));
    // The other loaders get either engine from a script tag, and Hilo starts much sooner.
    let of_pixi = [Module::Standalone, Module::Esm, Module::CommonJs, Module::Amd].map(|module| (module, Target::Pixi));
    for (module, target) in Module::ALL.iter().map(|module| (*module, Target::Hilo)).chain(of_pixi) {
        let export = export_with_engine(&showcase(), target, module);
        browser.open(&serve_readme(&export, target, module)).unwrap();
        browser.wait_for("window.shown").unwrap();
        assert_shows(&mut browser, &format!("{target} {module} readme"), &expected);

        // The package's own page stands in for the loader, whichever the engine.
        if target == Target::Hilo {
            let folder = export.file(target, "");
            let page = match module {
                Module::Esm => serve_files(move |path| folder.join(path)) + "index.html",
                _ => file_url(&folder.join("index.html")),
            };
            browser.open_frame(&page, "main", 9.0).unwrap();
            assert_shows(&mut browser, &format!("{target} {module} index"), &expected);
        }
    }
}
