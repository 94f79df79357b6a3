//! Each sample has what the manual says of it. `UPDATE_SNAPSHOTS=1` draws the manual's pictures of them again.

use std::fs;

use image::RgbaImage;
use image::imageops::{self, FilterType};
use moorea_engine::unstable::{DisplayKind, why_not_classic};
use moorea_engine::{CpuRenderer, Play, Player, Project, Renderer};
use moorea_exporters::unstable::{Difference, ExportSettings};
use moorea_samples::{ALL, FOX, POSTCARD, Sample};
use serde_json::Value;

use crate::support::{checkout, drawn, images};

const PICTURE_WIDTH: u32 = 280;

fn open(sample: &Sample) -> Project {
    Project::from_files(sample.file, sample.files).unwrap()
}

/// Where a layer is on the stage.
fn place(project: &Project, action: &str, frame: u32, layer: &str) -> (f64, f64) {
    let mut player = Player::new(project);
    player.play(action, Play::once()).unwrap();
    player.seek(frame.into());
    let [.., x, y] = player.layer_transform(layer).unwrap();
    (x, y)
}

#[test]
fn the_fox_has_ik_springs_weighted_meshes_and_two_skins() {
    let fox = open(&FOX);
    let root = fox.document().root();
    assert_eq!(root.constraints.iter().filter_map(|it| it.ik()).count(), 2);
    assert_eq!(root.constraints.iter().filter_map(|it| it.spring()).count(), 4);
    let is_weighted = |kind: &DisplayKind| matches!(kind, DisplayKind::Mesh { mesh, .. } if mesh.skinning.is_some());
    let weighted = root.layers.iter().filter(|layer| layer.displays.iter().any(|it| is_weighted(&it.kind)));
    let mut weighted: Vec<_> = weighted.map(|layer| &layer.name).collect();
    weighted.sort();
    assert_eq!(weighted, ["arm-far", "arm-near", "scarf-end", "tail"]);
    for skin in ["winter", "beach"] {
        let worn = drawn(&fox, &[skin], "idle", 0.0);
        assert_eq!(images(&worn).iter().filter(|image| image.ends_with(skin)).count(), 5, "{skin}");
    }
}

#[test]
fn the_foxs_actions_fire_their_events() {
    let mut player = Player::new(&open(&FOX));
    let actions: [(_, &[&str]); 5] = [
        ("idle", &[]),
        ("walk", &["step", "step"]),
        ("jump", &["leap", "land"]),
        ("die", &["thud"]),
        ("wave", &["hello"]),
    ];
    for (action, events) in actions {
        player.play(action, Play::once()).unwrap();
        let keyed = |event| if let moorea_engine::Event::Keyed { name, .. } = event { Some(name) } else { None };
        assert_eq!(player.advance(10.0).filter_map(keyed).collect::<Vec<_>>(), events);
    }
}

#[test]
fn the_fox_crouches_on_planted_feet_before_its_jump_and_after_it() {
    let fox = open(&FOX);
    let below_start = |frame, layer| place(&fox, "jump", frame, layer).1 - place(&fox, "jump", 0, layer).1;
    for crouch in [7, 29] {
        assert!(below_start(crouch, "hips bone") > 30.0 && below_start(crouch, "foot-near bone").abs() < 0.5);
    }
    assert!(below_start(19, "foot-near bone") < -90.0);
}

#[test]
fn the_postcard_opens_and_saves_as_classic() {
    let (postcard, folder) = (open(&POSTCARD), tempfile::tempdir().unwrap());
    assert_eq!(why_not_classic(postcard.document()), None);
    postcard.save(folder.path().join(POSTCARD.file)).unwrap();
    for (name, bytes) in POSTCARD.files {
        assert!(fs::read(folder.path().join(name)).unwrap() == *bytes, "{name}");
    }
    let saved: Value = serde_json::from_slice(&fs::read(folder.path().join(POSTCARD.file)).unwrap()).unwrap();
    assert!(saved.get("version").is_none() && saved["actions"]["sail"] == 0);
}

/// Its poster, or else its first frame: the top of it, where it is taller than wide.
fn small_picture(project: &Project) -> RgbaImage {
    let mut player = Player::new(project);
    let settings = ExportSettings::read(&project.details().export_settings).unwrap_or_default();
    let first = (project.document().root().actions[0].name.clone(), 0);
    let (action, frame) = settings.options.poster.map_or(first, |poster| (poster.action, poster.frame));
    player.play(&action, Play::once()).unwrap();
    player.seek(frame.into());
    let mut view = project.view();
    view.height = view.height.min(view.width);
    let whole = CpuRenderer::default().render(player.draw_list(), &view).unwrap().into_rgba();
    imageops::resize(&whole, PICTURE_WIDTH, PICTURE_WIDTH * view.height / view.width, FilterType::CatmullRom)
}

#[test]
fn the_manual_shows_every_sample_as_it_is() {
    let page = fs::read_to_string(checkout().join("docs/samples.md")).unwrap();
    for sample in ALL {
        let name = format!("samples/{}", sample.file.replace(".json", ".png"));
        let (picture, path) = (small_picture(&open(sample)), checkout().join("docs").join(&name));
        assert!(page.contains(&format!("]({name})")), "docs/samples.md lacks {name}");
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            picture.save(&path).unwrap();
        }
        let difference = Difference::between(&picture, &image::open(&path).unwrap().into_rgba8(), [0; 3]);
        assert!(difference.is_match(), "{name}: {difference}; run this test with UPDATE_SNAPSHOTS=1");
    }
}
