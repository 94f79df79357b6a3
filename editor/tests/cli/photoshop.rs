//! A Photoshop file as `FILE`, and as a project in a game.

use std::path::Path;

use ag_psd::psd::{
    AdjustmentLayer, BlendMode, BlendingRanges, InvertAdjustment, Layer, LayerEffectShadow, LayerEffectStroke,
    LayerEffectsInfo, LayerMaskData, LayerVectorMask, Psd, WriteOptions,
};
use image::RgbaImage;
use moorea_engine::{Blend, Error, Project};

use crate::psd::*;
use crate::{moorea, succeeds};

fn try_open(bytes: &[u8]) -> Result<Project, Error> {
    Project::from_files("art.psd", &[("art.psd", bytes)])
}

fn open(layers: Vec<Layer>) -> Project {
    try_open(&bytes(&canvas(layers))).unwrap()
}

fn colours<const N: usize>(project: &Project, points: [(u32, u32); N]) -> [[u8; 4]; N] {
    let picture = picture(project);
    points.map(|(x, y)| picture[(x, y)].0)
}

/// Lets through `level` inside the rectangle, and `outside` elsewhere.
fn masked(mut layer: Layer, [left, top, width, height]: [i32; 4], level: u8, outside: u8) -> Layer {
    let image_data = Some(pixels(width, height, |_, _| [level, level, level, 255]));
    let [left, top, right, bottom] = [left, top, left + width, top + height].map(|edge| Some(f64::from(edge)));
    let default_color = Some(outside.into());
    let mask = LayerMaskData { left, top, right, bottom, image_data, default_color, ..LayerMaskData::default() };
    layer.additional_info.mask = Some(mask);
    layer
}

fn clipped(layer: Layer) -> Layer {
    Layer { clipping: Some(true), ..layer }
}

fn figure() -> Psd {
    let inside = |x, y| if (30..50).contains(&x) && (20..30).contains(&y) { RED } else { CLEAR };
    let shade =
        Layer { blend_mode: Some(BlendMode::Multiply), opacity: Some(0.6), ..filled("影", [0, 0, 9, 9], BLUE) };
    canvas(vec![
        Layer { hidden: Some(true), ..filled("sketch", [0, 0, 100, 80], GREEN) },
        group("body", vec![painted("../arm 🦊", [0, 0, 100, 80], inside), group("inner", vec![shade])]),
        masked(filled("ground", [-10, 25, 70, 70], BLUE), [55, 0, 5, 80], 0, 255),
    ])
}

#[test]
fn layers_keep_their_names_order_groups_places_and_looks() {
    let project = try_open(&bytes(&figure())).unwrap();
    let (document, layers) = (project.document(), &project.document().root().layers);
    let parent = |index: usize| layers[index].parent.map(|id| document.root().layer_index(id).unwrap());
    let found: Vec<_> = (0..layers.len()).map(|index| (&*layers[index].name, parent(index))).collect();
    let expected = [
        ("sketch", None),
        ("body", None),
        ("../arm 🦊", Some(1)),
        ("inner", Some(1)),
        ("影", Some(3)),
        ("ground", None),
    ];
    assert_eq!(found, expected);
    assert_eq!((layers[0].hidden, layers[4].blend, layers[4].setup.alpha), (true, Blend::Multiply, 60.0));
    let arm = &document.textures[&document.texture_named("../arm 🦊").unwrap()];
    assert_eq!((arm.size().to_array(), layers[2].setup.origin.to_array()), ([20.0, 10.0], [10.0, 5.0]));
    assert_eq!(arm.picture().file(), "images/art/arm.png");
    let points = [(30, 20), (29, 20), (49, 29), (49, 30), (54, 79), (55, 79)];
    assert_eq!(colours(&project, points), [RED, CLEAR, RED, BLUE, BLUE, CLEAR]);
    assert_eq!(project.warnings(), [""; 0]);
}

#[test]
fn every_depth_and_compression_gives_the_same_picture() {
    let ramp = painted("ramp", [3, 4, 90, 60], |x, y| [x as u8 * 2, y as u8 * 3, 77, 255 - x as u8]);
    let psd = canvas(vec![masked(ramp, [10, 10, 20, 20], 90, 255)]);
    let expected = picture(&try_open(&bytes(&psd)).unwrap());
    assert_eq!(expected[(50, 40)][3], 205);
    for (bits, compress, psb) in [(8, true, false), (8, false, true), (16, false, false), (16, true, true)] {
        let options =
            WriteOptions { compress: Some(compress), psb: Some(psb), no_background: Some(true), ..Default::default() };
        let file = ag_psd::write_psd(&Psd { bits_per_channel: Some(bits.into()), ..psd.clone() }, &options);
        assert!(picture(&try_open(&file).unwrap()) == expected, "{bits} bits, zip {compress}, PSB {psb}");
    }
}

#[test]
fn masks_cut_layers_and_groups_unless_they_are_off() {
    let mut off = masked(filled("off", [0, 60, 100, 20], GREEN), [0, 0, 1, 1], 0, 0);
    off.additional_info.mask.as_mut().unwrap().disabled = Some(true);
    let half = masked(filled("half", [0, 0, 100, 20], RED), [0, 0, 50, 20], 128, 255);
    let project = open(vec![masked(group("group", vec![half]), [10, 0, 60, 80], 255, 0), off]);
    let alphas = colours(&project, [(5, 5), (20, 5), (60, 5), (80, 5), (50, 70)]).map(|colour| colour[3]);
    assert_eq!(alphas, [0, 128, 255, 0, 255]);
}

#[test]
fn clipped_layers_take_the_shape_and_visibility_of_their_base() {
    let project = open(vec![
        clipped(group("stripes", vec![filled("stripe", [0, 14, 100, 2], BLUE)])),
        clipped(filled("paint", [15, 0, 85, 80], GREEN)),
        group("base", vec![filled("one", [10, 10, 20, 20], RED), filled("two", [50, 10, 20, 20], RED)]),
        clipped(filled("unseen", [0, 0, 100, 80], GREEN)),
        Layer { hidden: Some(true), ..filled("hidden base", [0, 50, 20, 20], RED) },
    ]);
    let points = [(12, 20), (20, 20), (40, 20), (60, 20), (12, 15), (40, 15), (5, 55)];
    assert_eq!(colours(&project, points), [RED, GREEN, CLEAR, GREEN, BLUE, CLEAR, CLEAR]);
}

/// Each masked layer with its mask.
fn live_masks(project: &Project) -> Vec<(&str, &str)> {
    let root = project.document().root();
    root.layers.iter().filter_map(|layer| Some((&*layer.name, &*root.layer(layer.mask?)?.name))).collect()
}

#[test]
fn a_picture_that_is_a_base_becomes_a_visible_mask_and_clipped_pixels_stay_whole() {
    let inner = vec![clipped(filled("dot", [0, 0, 20, 80], RED)), filled("stripe", [0, 14, 100, 2], BLUE)];
    let project = open(vec![
        clipped(group("stripes", inner)),
        clipped(named("blank")),
        clipped(filled("paint", [15, 0, 85, 80], GREEN)),
        filled("base", [10, 10, 20, 20], RED),
        filled("ground", [0, 70, 100, 10], BLUE),
    ]);
    assert_eq!(live_masks(&project), [("dot", "stripe"), ("stripe", "base"), ("paint", "base")]);
    let document = project.document();
    assert_eq!(document.textures[&document.texture_named("paint").unwrap()].size().to_array(), [85.0, 80.0]);
    let points = [(12, 20), (17, 20), (40, 20), (17, 15), (25, 15), (5, 15), (40, 75)];
    assert_eq!(colours(&project, points), [RED, GREEN, CLEAR, RED, BLUE, CLEAR, BLUE]);
}

#[test]
fn a_clipped_layer_is_faded_once_by_its_base_or_its_group() {
    let pair = |opacity| {
        let base = Layer { opacity: Some(opacity), ..filled("base", [10, 10, 20, 20], RED) };
        vec![clipped(filled("paint", [0, 0, 100, 80], GREEN)), base]
    };
    let (by_base, by_group) = (open(pair(0.5)), open(vec![Layer { opacity: Some(0.5), ..group("faded", pair(1.0)) }]));
    assert_eq!((live_masks(&by_base), live_masks(&by_group)), (vec![("paint", "base")], vec![]));
    for project in [by_base, by_group] {
        // Half over half.
        assert_eq!(colours(&project, [(20, 20), (40, 20)]).map(|colour| colour[3]), [192, 0]);
    }
}

#[test]
fn what_is_not_supported_is_named_with_its_layer_and_a_remedy() {
    let spot = |name| filled(name, [5, 5, 10, 10], RED);
    let (mut styled, mut plain, mut cut, mut inverter) =
        (spot("styled"), spot("plain"), spot("cut"), named("negative"));
    let effects = LayerEffectsInfo {
        drop_shadow: Some(vec![LayerEffectShadow { enabled: Some(true), ..Default::default() }]),
        stroke: Some(vec![LayerEffectStroke { enabled: Some(false), ..Default::default() }]),
        ..Default::default()
    };
    plain.additional_info.effects = Some(LayerEffectsInfo { disabled: Some(true), ..effects.clone() });
    styled.additional_info.effects = Some(effects);
    cut.additional_info.vector_mask = Some(LayerVectorMask::default());
    inverter.additional_info.adjustment = Some(AdjustmentLayer::Invert(InvertAdjustment));
    let faded = |name, layers| Layer { opacity: Some(0.5), ..group(name, layers) };
    let project = open(vec![
        inverter,
        faded("ghost", vec![styled, plain]),
        faded("apart", vec![cut, filled("far", [50, 5, 10, 10], RED)]),
        Layer { blend_mode: Some(BlendMode::Overlay), ..spot("light") },
        named("blank"),
    ]);
    let expected = [
        "layer \"negative\" is an adjustment (Invert), which is left out; merge it into the layers below",
        "group \"ghost\" has an opacity, which each of its layers takes by itself, so overlaps show; merge the group",
        "layer \"ghost/styled\" has effects (Drop Shadow) that are not drawn; rasterise its layer style",
        "layer \"apart/cut\" has a vector mask, which is not applied; rasterise it",
        "layer \"light\" has a blend mode (Overlay) that is drawn as Normal; merge it down, or use Multiply, Screen \
         or Linear Dodge",
        "layer \"blank\" shows nothing, and is left out",
    ];
    assert_eq!(project.warnings(), expected);
}

#[test]
fn blend_if_and_knockout_are_named_only_where_they_are_in_use() {
    let spot = |name, darkest: f64, knockout| {
        let (mut layer, whole) = (filled(name, [5, 5, 10, 10], RED), vec![0.0, 0.0, 255.0, 255.0]);
        layer.additional_info.knockout = Some(knockout);
        layer.additional_info.blending_ranges = Some(BlendingRanges {
            composite_gray_blend_source: vec![darkest, darkest, 255.0, 255.0],
            composite_graph_blend_destination_range: whole,
            ranges: Vec::new(),
        });
        layer
    };
    let project = open(vec![spot("shade", 40.0, false), spot("hole", 0.0, true), spot("plain", 0.0, false)]);
    let expected = [
        "layer \"shade\" has a Blend If range, which is not applied; merge it down",
        "layer \"hole\" has a knockout, which is not applied; merge it down",
    ];
    assert_eq!(project.warnings(), expected);
}

#[test]
fn indexed_colour_is_looked_up_in_the_palette() {
    let mut palette = [0; 768];
    [palette[7], palette[256 + 7], palette[512 + 7], palette[767]] = [10, 20, 30, 200];
    let mut file = flat(2, 1, 8, 2, &[0, 0, 7, 255]);
    // The palette is the first section, after a header of 26 bytes.
    file.splice(26..30, 768_u32.to_be_bytes().into_iter().chain(palette));
    let project = try_open(&file).unwrap();
    assert_eq!(colours(&project, [(0, 0), (1, 0)]), [[10, 20, 30, 255], [0, 0, 200, 255]]);
    assert_eq!(project.warnings(), [""; 0]);
}

/// A file with no layers, of `width` × 1 pixels.
fn flat(width: u32, channels: u16, bits: u16, mode: u16, merged: &[u8]) -> Vec<u8> {
    let sizes = [&channels.to_be_bytes()[..], &1_u32.to_be_bytes(), &width.to_be_bytes(), &bits.to_be_bytes()].concat();
    [&b"8BPS\0\x01\0\0\0\0\0\0"[..], &sizes, &mode.to_be_bytes(), &[0; 12], merged].concat()
}

#[test]
fn a_flat_file_opens_in_any_colour_mode_with_a_warning_where_colours_change() {
    let cases = [
        (flat(1, 3, 8, 3, &[0, 0, 10, 20, 30]), [10, 20, 30], None),
        (flat(1, 1, 16, 1, &[0, 0, 0x80, 0x80]), [128; 3], None),
        (flat(1, 1, 1, 0, &[0, 0, 0x80]), [0; 3], None),
        (flat(1, 4, 8, 4, &[0, 0, 255, 0, 0, 128]), [128, 0, 0], Some("CMYK")),
        (flat(1, 3, 8, 9, &[0, 0, 99, 1, 2]), [99; 3], Some("Lab")),
        (flat(1, 1, 32, 1, &[0, 0, 0x3f, 0, 0, 0]), [188; 3], Some("32 bits")),
    ];
    for (file, colour, named) in cases {
        let project = try_open(&file).unwrap();
        assert_eq!(picture(&project)[(0, 0)].0[..3], colour);
        assert_eq!(project.warnings().len(), named.iter().count());
        assert!(named.is_none_or(|name| project.warnings()[0].contains(name)), "{:?}", project.warnings());
    }
}

#[test]
fn a_bad_file_gets_one_error_and_never_a_crash() {
    let whole = bytes(&figure());
    for length in (0..whole.len()).step_by(7) {
        assert!(try_open(&whole[..length]).is_err(), "cut at {length}");
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let refused = (0..400).filter(|_| {
        let mut damaged = whole.clone();
        damaged[rng.usize(..1200)] = rng.choice([0, 1, 127, 255]).unwrap();
        try_open(&damaged).is_err()
    });
    assert!(refused.count() > 20);

    let folder = tempfile::tempdir().unwrap();
    let cases = [
        (&whole[..whole.len() / 2], "the Photoshop file is damaged: it ends too soon"),
        (&flat(30_000, 3, 8, 3, &[])[..], "the canvas is 30000 × 1 pixels; the limit is 16384"),
        (&b"{}"[..], "it is not a Photoshop file"),
    ];
    for (file, cause) in cases {
        std::fs::write(folder.path().join("bad.psd"), file).unwrap();
        let (code, _, errors) = moorea(folder.path(), &["check", "bad.psd"]);
        assert!(code == 1 && errors.lines().count() == 1, "{errors}");
        assert!(errors.starts_with(&format!("error: bad.psd: {cause}")), "{errors}");
    }
}

#[test]
fn the_commands_take_a_photoshop_file_and_never_write_over_it() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| succeeds(folder.path(), arguments);
    std::fs::write(folder.path().join("art.psd"), bytes(&figure())).unwrap();
    assert!(run(&["check", "art.psd"]).contains("format      Photoshop\n"));
    run(&["convert", "art.psd", "project/art.json"]);
    assert!(std::fs::read_to_string(folder.path().join("project/art.json")).unwrap().contains("\"../art.psd\""));
    assert_eq!(run(&["pose", "project/art.json"]), run(&["pose", "art.psd"]));
    run(&["render", "project/art.json", "-o", "art.png"]);
    assert_eq!(image::open(folder.path().join("art.png")).unwrap().into_rgba8()[(30, 20)].0, RED);
    run(&["export", "art.psd", "--to", "all", "-o", "out"]);
    assert!(folder.path().join("out/webgl/index.html").is_file());
    assert_eq!(moorea(folder.path(), &["convert", "art.psd", "art.psd"]).0, 1);
    assert_eq!(std::fs::read(folder.path().join("art.psd")).unwrap(), bytes(&figure()));
}

#[test]
fn the_shared_cases_render_within_a_mean_of_three_levels() {
    let Ok(cases) = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/psd").read_dir() else {
        return eprintln!("../shared/psd does not exist, so its extra cases are not run");
    };
    let folder = tempfile::tempdir().unwrap();
    let premultiplied = |image: RgbaImage| {
        let scaled = |[red, green, blue, alpha]: [f64; 4]| [red, green, blue, 255.0].map(|level| level * alpha / 255.0);
        image.pixels().flat_map(|pixel| scaled(pixel.0.map(f64::from))).collect::<Vec<_>>()
    };
    for case in cases.map(|case| case.unwrap().path()).filter(|case| case.extension().is_some_and(|it| it == "psd")) {
        succeeds(folder.path(), &["render", case.to_str().unwrap(), "-o", "out.png"]);
        let [ours, theirs] = [folder.path().join("out.png"), case.with_extension("png")]
            .map(|file| premultiplied(image::open(file).unwrap().into_rgba8()));
        let mean = ours.iter().zip(&theirs).map(|(a, b)| (a - b).abs()).sum::<f64>() / ours.len() as f64;
        eprintln!("{}: {mean:.3}", case.display());
        assert!(ours.len() == theirs.len() && mean <= 3.0);
    }
}
