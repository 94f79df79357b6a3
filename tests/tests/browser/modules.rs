//! Each module format loads in its real loader, by the very lines that its README gives.

use std::fs;
use std::process::Command;

use moorea_exporters::unstable::{Browser, file_url};
use moorea_exporters::{Module, Target};

use crate::fixture::showcase;
use crate::harness::*;

const TARGET: Target = Target::Canvas;

fn export_as(module: Module) -> Export {
    let mut options = options(&[TARGET]);
    options.module = module;
    Export::new(&showcase(), &options)
}

/// The README's snippet as a page, paused at frame 9.
fn write_readme_page(export: &Export, loader: Option<&str>, script_type: &str) {
    let readme = fs::read_to_string(export.file(TARGET, "README.md")).unwrap();
    let block = |language: &str| readme.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap();
    let script =
        block("js").replace("player.play(\"main\");", "player.seek(9).pause(); stage.tick(0); window.shown = true;");
    let loader =
        loader.map_or(String::new(), |path| format!("<script src=\"{}\"></script>", file_url(&npm_file(path))));
    let style = "<style>body { margin: 0 } #stage { width: fit-content }</style>";
    let page =
        format!("<!doctype html>{style}{loader}{}<script type=\"{script_type}\">{script}</script>", block("html"));
    fs::write(export.file(TARGET, "mine.html"), page).unwrap();
}

/// Both the user's page and the package's own show the movie.
fn check_pages(export: &Export, module: Module, folder_url: &str) {
    let expected = engine_picture(&showcase(), "main", 9.0, &[]);
    let mut browser = Browser::launch().unwrap();
    if export.file(TARGET, "mine.html").exists() {
        browser.open(&format!("{folder_url}/mine.html")).unwrap();
        browser.wait_for("window.shown").unwrap();
        assert_same_picture(&format!("{module} readme"), &expected, &browser.screenshot_stage().unwrap());
    }
    browser.open_frame(&format!("{folder_url}/index.html"), "main", 9.0).unwrap();
    assert_same_picture(&format!("{module} index"), &expected, &browser.screenshot_stage().unwrap());
}

fn plays_from_disk(module: Module, loader: Option<&str>) {
    let export = export_as(module);
    write_readme_page(&export, loader, "");
    check_pages(&export, module, &file_url(&export.report.packages[0].folder));
}

#[test]
fn standalone_loads_by_script_tags() {
    plays_from_disk(Module::Standalone, None);
}

#[test]
fn amd_loads_in_requirejs() {
    plays_from_disk(Module::Amd, Some("requirejs/require.js"));
}

#[test]
fn cmd_loads_in_seajs() {
    plays_from_disk(Module::Cmd, Some("seajs/dist/sea.js"));
}

#[test]
fn kissy_loads_in_kissy() {
    plays_from_disk(Module::Kissy, Some("kissy/build/seed.js"));
}

#[test]
fn commonjs_loads_in_node() {
    let export = export_as(Module::CommonJs);
    let script = "console.log(Object.keys(require('./moorea.js')).join(), require('./movie.js').width, require('./atlas.js').length)";
    let output = Command::new("node").args(["-e", script]).current_dir(export.file(TARGET, "")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), "Stage,load 400 1", "{output:?}");
    check_pages(&export, Module::CommonJs, &file_url(&export.report.packages[0].folder));
}

#[test]
fn esm_loads_from_a_server() {
    let export = export_as(Module::Esm);
    write_readme_page(&export, None, "module");
    let folder = export.file(TARGET, "");
    let address = serve_files(move |path| folder.join(path));
    check_pages(&export, Module::Esm, address.trim_end_matches('/'));
}
