use moorea_engine::unstable::GpuRenderer;
use moorea_engine::{CpuRenderer, Image, Play, Player, Project, Renderer, View};
use serde_json::{Value, json};

use crate::support::*;

fn render(renderer: &mut dyn Renderer, project: &Project, action: &str, frame: f64, view: &View) -> Image {
    let mut player = Player::new(project);
    player.play(action, Play::default()).unwrap();
    player.seek(frame);
    renderer.render(player.draw_list(), view).unwrap()
}

/// Checks pixels in both renderers, to a level.
#[track_caller]
fn assert_pixels(parts: Value, background: Option<[u8; 3]>, expected: &[((u32, u32), [u8; 4])]) {
    let project = open(parts);
    let mut view = project.view();
    view.background = background;
    let renderers: [(&str, &mut dyn Renderer); 2] =
        [("cpu", &mut CpuRenderer::default()), ("gpu", &mut GpuRenderer::new().unwrap())];
    for (name, renderer) in renderers {
        let image = render(renderer, &project, "go", 0.0, &view).into_rgba();
        for ((x, y), pixel) in expected {
            assert_close(&json!(image.get_pixel(*x, *y).0), &json!(pixel), 1.0, &format!("{name} at {x}, {y}"));
        }
    }
}

#[test]
fn a_region_lands_texel_for_texel_and_its_neighbours_do_not_bleed_in() {
    let layers = json!([{"image": "b", "setup": {"x": 2, "y": 3}}, {"image": "a", "setup": {"x": 30.5}}]);
    let expected =
        [((2, 3), [80, 0, 100, 255]), ((11, 22), [152, 152, 100, 255]), ((1, 3), [0; 4]), ((40, 0), [72, 0, 100, 128])];
    assert_pixels(json!({"layers": layers}), None, &expected);
}

#[test]
fn a_rotated_trimmed_region_is_drawn_upright_at_its_offset() {
    let texture = json!({"a": {"file": "test.png", "w": 10, "h": 20, "rotated": true, "trim": {"x": 3, "y": 4, "w": 30, "h": 30}}});
    let expected = [((3, 4), [72, 0, 100, 255]), ((22, 13), [0, 152, 100, 255])];
    assert_pixels(json!({"texture": texture, "layers": [{"image": "a"}]}), None, &expected);
}

#[test]
fn tiles_that_abut_leave_no_seam() {
    for (abuts, alpha) in [(false, 191), (true, 255)] {
        let texture = json!({"a": {"file": "test.png", "w": 1, "h": 9, "abuts": abuts}});
        let layers = [4.5, 5.5].map(|x| json!({"image": "a", "setup": {"x": x}}));
        assert_pixels(json!({"texture": texture, "layers": layers}), None, &[((5, 2), [0, 16, 100, alpha])]);
    }
}

#[test]
fn blends_alpha_and_tint_follow_a_browsers_formulas() {
    // The texel is (40, 80, 100); tinted it is (40, 40, 100), at half alpha.
    let cases =
        [("normal", [120, 70, 50]), ("add", [220, 120, 50]), ("multiply", [116, 58, 0]), ("screen", [204, 112, 50])];
    for (blend, [red, green, blue]) in cases {
        let parts = json!({"layers": [{"image": "a", "blend": blend, "setup": {"alpha": 50, "tint": [1, 0.5, 1]}}]});
        assert_pixels(parts.clone(), Some([200, 100, 0]), &[((5, 10), [red, green, blue, 255])]);
        assert_pixels(parts, None, &[((5, 10), [40, 40, 100, 128])]);
    }
}

#[test]
fn a_translucent_mesh_has_no_seams_where_triangles_meet_on_pixel_centres() {
    let mesh = json!({"type": "mesh", "texture": "a", "vertices": [0.5, 0.5, 20.5, 0.5, 20.5, 20.5, 0.5, 20.5, 10.5, 10.5],
        "uvs": [0.05, 0.025, 0.05, 0.025, 0.05, 0.025, 0.05, 0.025, 0.05, 0.025], "triangles": [0, 1, 4, 4, 2, 1, 2, 3, 4, 0, 3, 4]});
    let inside: Vec<_> = (1..20).flat_map(|y| (1..20).map(move |x| ((x, y), [0, 0, 100, 128]))).collect();
    assert_pixels(json!({"layers": [{"image": "m", "displays": {"m": mesh}, "setup": {"alpha": 50}}]}), None, &inside);
}

#[test]
fn the_renderers_agree_within_two_levels_over_painted_pixels() {
    let mut projects = vec![try_open(&crate::version2::everything()).unwrap()];
    projects.extend(moorea_samples::ALL.iter().map(|sample| Project::from_files(sample.file, sample.files).unwrap()));
    match checkout().join("../shared/dragonbones/rigs").read_dir() {
        Ok(rigs) => projects.extend(rigs.map(|rig| Project::open(rig.unwrap().path()).unwrap())),
        Err(_) => eprintln!("../shared/dragonbones does not exist, so its rigs are not rendered"),
    }
    let mut gpu = GpuRenderer::new().unwrap();
    let mut worst: f64 = 0.0;
    for project in &projects {
        let action = project.document().root().actions.iter().max_by_key(|action| action.length).unwrap();
        let mut view = project.view();
        view.background = Some([128; 3]);
        let draw = |renderer: &mut dyn Renderer| {
            render(renderer, project, &action.name, f64::from(action.length) * 0.4, &view)
        };
        let (ours, theirs) = (draw(&mut CpuRenderer::default()), draw(&mut gpu));
        let pairs = ours.bytes().chunks(4).zip(theirs.bytes().chunks(4));
        let painted: Vec<_> = pairs.filter(|(a, b)| a[..3] != [128; 3] || b[..3] != [128; 3]).collect();
        let total: f64 = painted.iter().flat_map(|(a, b)| (0..3).map(|c| f64::from(a[c].abs_diff(b[c])))).sum();
        let mean = total / (3 * painted.len()) as f64;
        assert!(mean <= 2.0, "{}: {mean} levels over {} pixels", project.name(), painted.len());
        worst = worst.max(mean);
    }
    println!("worst mean of {} projects on {}: {worst:.3} levels", projects.len(), gpu.adapter_name());
}

#[test]
fn an_image_takes_just_four_bytes_a_pixel() {
    let is_taken = |count| moorea_engine::Image::from_premultiplied(2, 3, vec![0; count]).is_some();
    assert_eq!([20, 24, 28].map(is_taken), [false, true, false]);
}
