//! Images, meshes and a setup pose that travel packed come out as they went in.

use moorea_exporters::Target;
use moorea_exporters::unstable::gzipped_len;
use serde_json::{Value, json};

use crate::harness::*;

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(|| Vec::from_iter(value.as_f64()), |items| items.iter().flat_map(numbers).collect())
}

#[track_caller]
fn assert_close(wanted: &Value, got: &Value, field: &str, most: f64) {
    let [wanted, got] = [wanted, got].map(|value| numbers(&value[field]));
    assert_eq!(wanted.len(), got.len(), "{field}");
    assert!(wanted.iter().zip(&got).all(|(a, b)| (a - b).abs() <= most), "{field}: {got:?} is not {wanted:?}");
}

#[test]
fn packed_geometry_unpacks_to_the_movies_own() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/fox/fox.json");
    let document = moorea_engine::Project::open(path).unwrap().document().clone();
    let mut options = options(&[Target::Canvas]);
    (options.actions, options.scale) = (vec!["idle".into()], 0.7);
    let export = Export::new(&document, &options);
    let wanted = json!(*prepare(&document, |own| *own = options).movie);
    let got = export.open(Target::Canvas, "idle").evaluate("mooreaMovies.sample").unwrap();
    let file_bytes = gzipped_len(&std::fs::read(export.file(Target::Canvas, "movie.js")).unwrap());
    assert!(file_bytes * 10 < gzipped_len(wanted.to_string().as_bytes()) * 8, "{file_bytes} bytes are not packed");

    assert_close(&wanted, &got, "setup", 0.0);
    let pairs = |list: &str| {
        let [wanted, got] = [&wanted, &got].map(|movie| movie[list].as_array().unwrap());
        assert!(!wanted.is_empty() && wanted.len() == got.len(), "{list}");
        wanted.iter().zip(got)
    };
    for (wanted, got) in pairs("images") {
        ["page", "cell", "box", "size"].into_iter().for_each(|field| assert_close(wanted, got, field, 1e-9));
    }
    for (wanted, got) in pairs("meshes") {
        ["vertices", "binds", "weights"].into_iter().for_each(|field| assert_close(wanted, got, field, 1e-9));
        let [wanted, got] = [wanted, got].map(|mesh| {
            let mut corners = numbers(&mesh["triangles"]);
            corners.chunks_mut(3).for_each(|triangle| triangle.sort_by(f64::total_cmp));
            corners
        });
        assert_eq!(wanted, got);
    }
    for display in wanted["displays"].as_array().unwrap() {
        let [Some(mesh), Some(image)] = ["mesh", "image"].map(|it| display[it].as_u64()) else { continue };
        let texels = numbers(&wanted["images"][image as usize]["cell"])[2..].iter().fold(0.0, |a, b| b.max(a));
        assert_close(&wanted["meshes"][mesh as usize], &got["meshes"][mesh as usize], "uvs", 1.0 / 16.0 / texels);
    }
}
