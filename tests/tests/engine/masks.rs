//! What a mask means, in pixels: exact on the CPU, and within a level of that on the GPU.

use moorea_engine::unstable::{GpuRenderer, fit_stage};
use moorea_engine::{CpuRenderer, Error, Player, Project, Renderer, View};
use serde_json::{Value, json};

use crate::support::*;

const BLACK: [u8; 3] = [0; 3];
const PAINT: [u8; 3] = [200, 100, 40];
/// `PAINT` through an alpha of 128, on black.
const HALF: [u8; 3] = [100, 50, 20];
const QUARTER: [u8; 3] = [50, 25, 10];

/// With two textures of 32 × 32: `paint`, and `fade`, which is white with an alpha of 8 × x.
fn try_masked(mut parts: Value) -> Result<Project, Error> {
    parts["texture"] = json!({"paint": {"file": "paint.png"}, "fade": {"file": "fade.png"}});
    let (paint, fade) = (png(|_, _| [200, 100, 40, 255]), png(|x, _| [255, 255, 255, x as u8 * 8]));
    let file = version2(parts).to_string();
    Project::from_files("test.json", &[("test.json", file.as_bytes()), ("paint.png", &paint), ("fade.png", &fade)])
}

fn masked(layers: Value) -> Project {
    try_masked(json!({"layers": layers})).unwrap()
}

fn paint(mask: u32) -> Value {
    json!({"name": "paint", "image": "paint", "mask": mask})
}

fn fade(id: u32) -> Value {
    json!({"id": id, "name": format!("fade {id}"), "image": "fade"})
}

fn with(mut layer: Value, more: Value) -> Value {
    layer.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    layer
}

/// Checks the colours at some x of the row y = 10.
#[track_caller]
fn assert_row(project: &Project, background: [u8; 3], expected: &[(u32, [u8; 3])]) {
    let mut view = project.view();
    view.background = Some(background);
    let renderers: [(&str, &mut dyn Renderer, f64); 2] =
        [("cpu", &mut CpuRenderer::default(), 0.0), ("gpu", &mut GpuRenderer::new().unwrap(), 1.0)];
    for (name, renderer, levels) in renderers {
        let image = renderer.render(Player::new(project).draw_list(), &view).unwrap().into_rgba();
        for (x, colour) in expected {
            assert_close(&json!(image[(*x, 10)].0[..3]), &json!(colour), levels, &format!("{name} at {x}"));
        }
    }
}

#[test]
fn a_mask_cuts_by_its_alpha_alone_and_is_not_drawn() {
    let row = [(0, BLACK), (16, HALF), (31, [195, 97, 39]), (40, BLACK)];
    assert_row(&masked(json!([fade(1), paint(1)])), BLACK, &row);
    let coloured = with(fade(1), json!({"blend": "multiply", "setup": {"tint": [0, 1, 0]}}));
    assert_row(&masked(json!([paint(1), coloured])), BLACK, &row);
    let moved = with(paint(1), json!({"setup": {"x": 10}}));
    assert_row(&masked(json!([fade(1), moved])), BLACK, &[(9, BLACK), (16, HALF), (35, BLACK)]);
}

#[test]
fn a_visible_mask_is_drawn_too() {
    let project = masked(json!([paint(1), with(fade(1), json!({"visibleMask": true}))]));
    assert_row(&project, BLACK, &[(16, [164, 114, 84])]);
}

#[test]
fn a_masks_opacity_counts_a_blank_one_hides_all_and_a_hidden_one_is_off() {
    let under = |more| masked(json!([with(fade(1), more), paint(1), {"id": 9, "setup": {"alpha": 50}}]));
    assert_row(&under(json!({"setup": {"alpha": 50}})), BLACK, &[(16, QUARTER)]);
    assert_row(&under(json!({"parent": 9})), BLACK, &[(16, QUARTER)]);
    assert_row(&under(json!({"setup": {"alpha": 0}})), BLACK, &[(16, BLACK)]);
    assert_row(&masked(json!([{"id": 1}, paint(1)])), BLACK, &[(16, BLACK)]);
    assert_row(&under(json!({"hidden": true})), BLACK, &[(0, PAINT), (16, PAINT)]);
}

#[test]
fn a_mask_cuts_a_whole_symbol_and_no_child() {
    let child = json!({"image": "paint", "parent": 2, "setup": {"x": 32}});
    let project = masked(json!([fade(1), with(paint(1), json!({"id": 2})), child]));
    assert_row(&project, BLACK, &[(16, HALF), (40, PAINT)]);

    let host = json!({"mask": 1, "image": "s", "displays": {"s": {"type": "symbol", "symbol": "inner"}}});
    let symbols = json!({"inner": {"layers": [fade(2), paint(2)]}});
    assert_row(&try_masked(json!({"layers": [fade(1), host], "symbols": symbols})).unwrap(), BLACK, &[(16, QUARTER)]);
}

#[test]
fn the_masks_of_a_mask_multiply() {
    assert_row(&masked(json!([fade(1), with(fade(2), json!({"mask": 1})), paint(2)])), BLACK, &[(16, QUARTER)]);
}

#[test]
fn a_run_is_put_together_before_it_is_cut() {
    assert_row(&masked(json!([fade(1), paint(1), paint(1)])), BLACK, &[(16, HALF)]);
    let between = json!({"image": "paint", "setup": {"x": 32}});
    assert_row(&masked(json!([fade(1), paint(1), between, paint(1)])), BLACK, &[(16, [150, 75, 30]), (40, PAINT)]);
}

#[test]
fn a_run_is_laid_on_the_picture_with_its_blend() {
    let cases =
        [("normal", [150, 150, 45]), ("add", [200, 250, 70]), ("screen", [161, 211, 66]), ("multiply", [89, 139, 29])];
    for (blend, colour) in cases {
        let project = masked(json!([fade(1), with(paint(1), json!({"blend": blend}))]));
        assert_row(&project, [100, 200, 50], &[(0, [100, 200, 50]), (16, colour)]);
    }
}

#[test]
fn a_mesh_that_folds_over_itself_lets_more_through_there() {
    let middle = [16.5 / 32.0, 0.5].repeat(3);
    let mesh = json!({"type": "mesh", "texture": "fade", "vertices": [0, 0, 30, 0, 0, 30], "uvs": middle,
        "triangles": [0, 1, 2, 2, 1, 0]});
    let project = masked(json!([{"id": 1, "image": "m", "displays": {"m": mesh}}, paint(1)]));
    // Twice 128 is 192.
    assert_row(&project, BLACK, &[(5, [151, 75, 30]), (25, BLACK)]);
}

#[test]
fn one_gpu_renderer_follows_the_cpu_through_turned_zoomed_and_cropped_views() {
    let turned = |x: u32, rotation: u32| json!({"setup": {"x": x, "y": 9, "rotation": rotation}});
    let project = masked(json!([
        with(fade(1), turned(20, 30)),
        with(with(paint(1), turned(12, 10)), json!({"blend": "add"})),
        with(with(fade(2), turned(30, 70)), json!({"mask": 1, "visibleMask": true})),
        with(with(paint(2), turned(8, 0)), json!({"blend": "multiply"})),
        paint(1),
    ]));
    let (mut gpu, mut player) = (GpuRenderer::new().unwrap(), Player::new(&project));
    for (size, zoom, shift) in [(200, 3.0, 0.0), (200, 2.9, 0.3), (70, 4.0, -60.0), (64, 1.0, 0.0)] {
        let mut view = View::new(size, size);
        (view.transform, view.background) = ([zoom, 0.0, 0.0, zoom, shift, shift], Some([60, 90, 120]));
        let ours = CpuRenderer::default().render(player.draw_list(), &view).unwrap();
        let theirs = gpu.render(player.draw_list(), &view).unwrap();
        let painted = ours.bytes().chunks(4).filter(|pixel| pixel[..3] != [60, 90, 120]).count();
        let worst = ours.bytes().iter().zip(theirs.bytes()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
        assert!(painted > 300 && worst <= 4, "at {zoom}: {worst} levels, {painted} pixels painted");
    }
}

#[test]
fn a_cycle_and_too_many_masks_are_refused() {
    let refusal = |layers| try_masked(json!({"layers": layers})).err().map(|error| error.to_string());
    let cut = |id: u32, mask: u32| with(fade(id), json!({"mask": mask}));
    for cycle in [json!([cut(1, 1)]), json!([paint(1), cut(1, 2), cut(2, 1)])] {
        assert!(refusal(cycle).unwrap().ends_with("layer \"fade 1\" would mask itself"));
    }
    let chain = |masks: u32| (1..masks).map(|id| cut(id, id + 1)).chain([fade(masks), paint(1)]).collect::<Value>();
    assert_eq!(refusal(chain(8)), None);
    assert!(refusal(chain(9)).unwrap().ends_with("layer \"paint\" is under more than the limit of 8 masks"));
}

#[test]
fn a_pose_lists_a_parts_masks_and_a_fitted_stage_holds_only_what_they_let_through() {
    let project = masked(json!([with(fade(1), json!({"setup": {"x": 20, "y": 2, "alpha": 50}})), paint(1)]));
    let mask = json!({"layer": "fade 1", "image": "fade", "alpha": 0.5, "points": [20, 2, 52, 2, 52, 34, 20, 34]});
    let points = [0, 0, 32, 0, 32, 32, 0, 32];
    let part = json!({"layer": "paint", "image": "paint", "alpha": 1, "points": points, "masks": [mask]});
    assert_eq!(drawn(&round_trip(&project).0, &[], "go", 0.0), [part]);

    let mut document = project.document().clone();
    fit_stage(&mut document, &mut Vec::new()).unwrap();
    assert_eq!((document.stage.origin, document.stage.width, document.stage.height), ([-16, 2], 20, 38));
}
