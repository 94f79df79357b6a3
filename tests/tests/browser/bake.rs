//! The baked movie and its atlas, drawn without a browser.

use moorea_engine::DrawList;
use moorea_engine::unstable::{Channel, Ease, Key, Value};
use moorea_exporters::Note;
use moorea_exporters::unstable::{Difference, Prepared};

use crate::fixture::{LENGTH, OUTFITS, showcase};
use crate::harness::*;

#[test]
fn as_exported_is_the_editors_picture_in_every_outfit() {
    let (document, mut list) = (showcase(), DrawList::default());
    let view = prepare(&document, |_| {}).exported_view().unwrap();
    for (frame, skins) in (0..=LENGTH).map(f64::from).zip(OUTFITS.iter().cycle()) {
        view.draw(Some("main"), frame, skins, &mut list);
        let expected = engine_picture(&document, "main", frame, skins);
        assert_same_picture(&format!("as exported {frame}"), &expected, &render(&document, &list));
    }
}

#[test]
fn a_scale_changes_the_atlas_and_not_the_layout() {
    let (document, mut list) = (showcase(), DrawList::default());
    let area = |prepared: &Prepared| {
        prepared.textures.by_id.values().map(|each| each.cell.width * each.cell.height).sum::<u32>()
    };
    let [half, whole, double] = [0.5, 1.0, 2.0].map(|scale| prepare(&document, |options| options.scale = scale));
    assert!(area(&half) * 2 < area(&whole) && area(&whole) * 3 < area(&double));
    for prepared in [half, double] {
        prepared.exported_view().unwrap().draw(Some("main"), 7.0, &[""; 0], &mut list);
        // Resampling softens edges, but moves none.
        let difference =
            Difference::between(&engine_picture(&document, "main", 7.0, &[]), &render(&document, &list), GREY);
        assert!(difference.far_share < Difference::MAX_FAR_SHARE, "{difference}");
    }
}

#[test]
fn a_straight_tween_keeps_two_keys_and_a_still_layer_none() {
    let mut document = showcase();
    document.root_mut().layers.retain(|layer| ["shoulder", "elbow", "cloth"].contains(&&*layer.name));
    assert_eq!(prepare(&document, |options| options.actions = vec!["once".into()]).movie.key_count(), 2);
}

#[test]
fn the_report_names_what_leaves_the_bounds_of_one_picture() {
    let mut document = showcase();
    assert_eq!(prepare(&document, |_| {}).notes, []);

    let scene = document.root_mut();
    let front = scene.layers.iter().find(|layer| layer.name == "front").unwrap().id;
    let main = scene.actions[0].id;
    let shrink = Key::new(0.0, Value::Number(0.25), Ease::Hold);
    scene.action_mut(main).unwrap().edit_track(front, Channel::ScaleX, |track| track.insert(shrink));
    let notes = prepare(&document, |options| options.background = None).notes;
    assert!(
        notes.iter().any(|note| matches!(note, Note::DrawnSmall { layer, scale: 0.5, .. } if layer == "front")),
        "{notes:?}"
    );
    assert!(
        notes.iter().any(|note| matches!(note, Note::BlendsWithPage { layer, .. } if layer == "multiply")),
        "{notes:?}"
    );
}

#[test]
fn weights_short_of_one_pull_toward_their_symbols_origin() {
    let mesh = serde_json::json!({"type": "mesh", "texture": "a", "vertices": [0, 0, 20, 0, 0, 20], "uvs": [0, 0, 1, 0, 0, 1],
        "triangles": [0, 1, 2], "bones": [{"layer": 1, "matrix": [1, 0, 0, 1, 0, 0]}], "weights": [[0, 1], [0, 0.5], [0, 1]]});
    let file = serde_json::json!({
        "version": 2,
        "texture": {"a": {"file": "a.png"}},
        "layers": [{"image": "s", "setup": {"x": 100}, "displays": {"s": {"type": "symbol", "symbol": "inner"}}}],
        "symbols": {"inner": {"layers": [{"id": 1, "image": "m", "displays": {"m": mesh}}]}},
    });
    let project = moorea_engine::Project::from_files("a.json", &[("a.json", file.to_string().as_bytes())]).unwrap();
    let mut list = DrawList::default();
    prepare(project.document(), |_| {}).exported_view().unwrap().draw(None, 0.0, &[""; 0], &mut list);
    assert_eq!(
        list.parts().flat_map(|part| part.points()).map(|point| point.x).collect::<Vec<_>>(),
        [100.0, 110.0, 100.0]
    );
}
