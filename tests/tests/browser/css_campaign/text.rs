//! Live text. The browser sets it in the very font that the editor carries, so that the pictures can be compared.

use moorea_engine::unstable::art::BUNDLED_FONT;
use serde_json::Value;

use super::*;

/// A tinted, outlined price with a gradient, under a mask.
fn with_price(content: &str) -> Value {
    let mut project = banner_json();
    let fill = project["texture"]["price"]["art"]["fill"].clone();
    project["texture"]["price"] = text(content, 56.0, fill);
    project["texture"]["price"]["art"]["stroke"] = "#a01020".into();
    let price = layer(&mut project, "price");
    (price["live"], price["mask"]) = (true.into(), 98.into());
    price["setup"]["tint"] = json!([1, 0.8, 1]);
    let window = json!({ "id": 98, "name": "window", "image": "glow", "setup": { "x": 440, "y": 70 } });
    project["layers"].as_array_mut().unwrap().push(window);
    project
}

/// The middle and the area of what two pictures' price has over the picture without it.
fn ink(picture: &RgbaImage, blank: &RgbaImage) -> [f64; 3] {
    let differs = |(x, y): &(u32, u32)| (0..3).any(|c| picture[(*x, *y)][c].abs_diff(blank[(*x, *y)][c]) > 60);
    let inked: Vec<_> = (370..600).flat_map(|x| (0..108).map(move |y| (x, y))).filter(differs).collect();
    let mean = |pick: fn(&(u32, u32)) -> u32| f64::from(inked.iter().map(pick).sum::<u32>()) / inked.len() as f64;
    [mean(|at| at.0), mean(|at| at.1), inked.len() as f64]
}

#[test]
fn a_template_fills_in_live_text_in_the_layers_style() {
    let mut blank = with_price("$199");
    layer(&mut blank, "price")["hidden"] = true.into();
    let blank = engine_picture(&open(&blank), "loop", 0.0, &[]);
    let export = export(&open(&with_price("$199")), |options| options.scale = 2.0);
    assert!(export.report.information().any(|line| line.contains("\"price\" is live text, so the viewer's fonts")));
    let (file, mut browser) = (export.file(Target::Css, "movie.html"), without_script("about:blank"));
    let html = fs::read_to_string(&file).unwrap();
    assert_eq!(html.matches("$199").count(), 1);
    fs::write(export.file(Target::Css, "font.otf"), BUNDLED_FONT).unwrap();
    let font = "<style>@font-face{font-family:Inter;font-weight:500;src:url(font.otf)}</style>";

    for content in ["$199", "$7", "$1480"] {
        fs::write(&file, html.replace("$199", content) + font).unwrap();
        browser.open(&bare_page(&[&export])).unwrap();
        browser.wait_for("document.fonts.status == 'loaded'").unwrap();
        seek(&mut browser, 1.0);
        let (expected, actual) =
            (engine_picture(&open(&with_price(content)), "loop", 0.0, &[]), browser.screenshot_stage().unwrap());
        let [wanted, got] = [&expected, &actual].map(|picture| ink(picture, &blank));
        let is_in_place = (wanted[0] - got[0]).abs() < 0.5 && (wanted[1] - got[1]).abs() < 0.5;
        assert!(is_in_place && (got[2] / wanted[2] - 1.0).abs() < 0.05, "{content}: {got:?} for {wanted:?}");
        let [expected, actual] = [&expected, &actual].map(|all| imageops::crop_imm(all, 370, 10, 220, 95).to_image());
        assert_same_picture(&format!("css live {content}"), &expected, &actual);
    }
}

#[test]
fn live_text_is_written_once_under_a_state_and_stays_text() {
    const HOSTILE: &str = "</text></svg></style><img src=x>\"'\\ {{scope}} &lt;";
    let mut project = banner_json();
    project["texture"]["label"] = text(&format!("{HOSTILE}\nsecond line"), 24.0, json!("#ffffff"));
    project["texture"]["label"]["art"]["font"] = format!("{HOSTILE}}}body{{display:none").into();
    layer(&mut project, "buy")["button"]["link"] = "thanks.html?\"><img src=x>".into();
    let label = layer(&mut project, "label");
    (label["live"], label["name"]) = (true.into(), HOSTILE.into());
    let export = export(&open(&project), |_| ());
    let mut browser = export.open(Target::Css, "loop");
    let script = "[...document.querySelectorAll('text')].map((text) => [text.dataset.text, text.textContent,
        text.firstElementChild.getAttribute('y') - text.getAttribute('y'), getComputedStyle(text).fontSize])";
    assert_eq!(browser.evaluate(script).unwrap(), json!([[HOSTILE, format!("{HOSTILE}second line"), 28, "24px"]]));
    let page =
        "[document.images.length, getComputedStyle(document.body).display, document.links[0].getAttribute('href')]";
    assert_eq!(browser.evaluate(page).unwrap(), json!([0, "block", "thanks.html?\"><img src=x>"]));
}
