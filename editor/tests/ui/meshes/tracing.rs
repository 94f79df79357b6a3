use moorea::edit::Progress;
use moorea::edit::mesh::{Density, Locator, convert};
use moorea::edit::pose::{self, Target};
use moorea_engine::unstable::{Channel, Shown, Skin, Value};

use super::*;

/// A ring, a bar that touches the image's edge, and a speck.
fn is_on_islands(point: DVec2) -> bool {
    (50.0..100.0).contains(&point.length()) || point.x > 140.0 || point == dvec2(-150.5, -120.5)
}

#[test]
fn one_click_traces_islands_and_holes_and_the_picture_stays() {
    let original = drawing(is_on_islands);
    let mut driver = Driver::with_skin(&original);
    driver.key(Key::N);
    driver.click_on_stage_at(MIDDLE + dvec2(75.0, 0.0));
    assert_eq!(driver.steps(), ["Trace mesh"]);
    let posed = driver.posed_skin();
    let locator = Locator::new(&posed.points, &posed.mesh.triangles);
    let covers = |x, y| locator.spot(MIDDLE + dvec2(x, y)).unwrap().is_inside();
    assert_eq!(
        [covers(0.0, 0.0), covers(120.0, 0.0), covers(75.0, 0.0), covers(-150.5, -120.5)],
        [false, false, true, true]
    );
    assert!(largest_difference(&rendered(&original, 0.0, false), &rendered(driver.document(), 0.0, false)) <= 1);

    driver.activate("Turn mesh into image");
    assert_eq!(driver.document().root(), original.root());
}

#[test]
fn every_density_holds_every_pixel_of_ragged_pictures() {
    for seed in 0..4 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut blob = || (dvec2(rng.f64() - 0.5, rng.f64() - 0.5) * 300.0, rng.f64().powi(3) * 70.0 + 1.0);
        let blobs: Vec<_> = (0..6 + seed * 8).map(|_| blob()).collect();
        let original =
            drawing(|at| blobs.iter().any(|(middle, radius)| (at.x - middle.x).hypot(at.y - middle.y) < *radius));
        let (layer, before) = (&original.root().layers[0], rendered(&original, 0.0, false));
        let counts = [0.0, 50.0, 100.0].map(|density| {
            let (mut document, shown) = (original.clone(), layer.setup.image.unwrap());
            let id =
                convert::trace_shown(&mut document, layer.id, shown, Density(density), &Progress::default()).unwrap();
            assert!(largest_difference(&before, &rendered(&document, 0.0, false)) <= 1, "seed {seed} at {density}");
            id.mesh(&document).unwrap().vertices.len()
        });
        assert!(counts[0] < counts[1] && counts[1] < counts[2], "{counts:?}");
    }
}

#[test]
fn an_empty_image_is_refused() {
    let mut driver = Driver::with_skin(&drawing(|_| false));
    driver.trace();
    assert!(driver.refusal().contains("is empty") && driver.steps().is_empty());
}

#[test]
fn cancelled_work_changes_nothing() {
    let (mut document, progress) = (arm(), Progress::default());
    let (before, layer) = (document.clone(), Arc::clone(&document.root().layers[0]));
    progress.cancel();
    assert!(
        convert::trace_shown(&mut document, layer.id, layer.setup.image.unwrap(), Density(50.0), &progress).is_err()
    );
    assert_eq!(document, before);
}

#[test]
fn image_keys_and_skins_follow_an_image_into_its_mesh() {
    let mut original = arm();
    let (layer, action) = (Arc::clone(&original.root().layers[0]), original.root().actions[0].id);
    let sleeve = Shown::Texture(add_image(&mut original, "sleeve", |point| point.y.abs() < 50.0));
    let swaps = [((layer.id, layer.setup.image.unwrap()), Some(sleeve))].into();
    original.skins.push(Arc::new(Skin { name: "coat".to_owned(), swaps, ..Skin::default() }));
    for (frame, image) in [(3, None), (6, layer.setup.image)] {
        pose::set(&mut original, layer.id, Target::Key { action, frame }, Channel::Image, Value::Image(image));
    }
    let mut driver = Driver::with_skin(&original);
    driver.trace();
    let reopened = driver.reopened();
    assert_eq!(reopened.document().root().layers[0].displays.len(), 2, "the skin's image shares the mesh");
    for (frame, skinned) in [(0.0, false), (3.0, true), (6.0, false), (6.0, true)] {
        assert!(
            largest_difference(&rendered(&original, frame, skinned), &rendered(reopened.document(), frame, skinned))
                <= 1
        );
    }
    driver.activate("Turn mesh into image");
    assert_eq!((driver.document().root(), &driver.document().skins), (original.root(), &original.skins));
}
