//! What a pose and a draw list remember from their last frame never shows in the next.

use glam::DVec2;
use moorea_engine::unstable::{Pose, Rig, Transform};
use moorea_engine::{DrawList, Project};

use crate::support::*;

fn projects() -> Vec<Project> {
    let samples = moorea_samples::ALL.iter().map(|sample| Project::from_files(sample.file, sample.files).unwrap());
    samples.chain([try_open(&crate::version2::everything()).unwrap()]).collect()
}

fn described(list: &DrawList) -> Vec<String> {
    let parts = list.parts().flat_map(|part| part.masks().chain([part]));
    let describe = |part: moorea_engine::Part| {
        let (draw, vertices) = (part.draw(), part.vertices().collect::<Vec<_>>());
        let look = (draw.texture_id, &draw.texture.name, draw.alpha, draw.tint, draw.blend);
        format!("{} {look:?} {:?} {vertices:?}", draw.node, part.points().collect::<Vec<_>>())
    };
    parts.map(describe).collect()
}

/// Each layer's values must be those that its tracks give when they are searched afresh.
fn assert_keyed(rig: &Rig, pose: &Pose) {
    for (node, found) in rig.nodes().iter().zip(pose.nodes()) {
        let playing = &pose.instances()[node.instance];
        let action = rig.instances()[node.instance].symbol().actions.iter().find(|it| Some(it.id) == playing.action);
        let tracks = action.and_then(|action| action.tracks.get(&node.layer.id.into()));
        if playing.active {
            assert_eq!(found.local, node.layer.setup.keyed(tracks.map(AsRef::as_ref), playing.frame));
        }
    }
}

#[test]
fn a_used_pose_draws_exactly_what_a_new_one_does() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut list = DrawList::default();
    for project in projects() {
        let (rig, document) = (project.rig(), project.document());
        let actions: Vec<_> =
            document.root().actions.iter().map(|it| (Some(it.id), it.length)).chain([(None, 0)]).collect();
        let states: Vec<_> = rig.buttons().into_iter().flat_map(|it| [it.hover, it.pressed]).flatten().collect();
        let (mut used, mut skins) = (Pose::new(rig), Vec::new());
        let ((mut action, mut length), mut frame) = (actions[0], 0.0);
        for _ in 0..150 {
            match random.u8(..24) {
                0 | 1 => (action, length) = *random.choice(&actions).unwrap(),
                2 | 3 => frame = random.u32(..=length).into(),
                4 => {
                    skins = document.skins.iter().filter(|_| random.bool()).cloned().collect();
                    used.set_skins(&skins);
                }
                5 => {
                    used.mix(rig, &Pose::new(rig), 0.5);
                    used.solve(rig);
                }
                6 => used.set_inside(rig, random.usize(..rig.instances().len()), None, 0.0),
                7 if !states.is_empty() => {
                    used.set_with_state(rig, action, frame, random.choice(&states).unwrap(), 2.0)
                }
                _ => frame = (frame + random.f64() * 1.5) % f64::from(length + 1),
            }
            used.set(rig, action, frame);
            used.draw(rig, &mut list);
            assert_keyed(rig, &used);

            let (mut new, mut new_list) = (Pose::new(rig), DrawList::default());
            new.set_skins(&skins);
            new.set(rig, action, frame);
            new.draw(rig, &mut new_list);
            assert_eq!(described(&list), described(&new_list), "{} at frame {frame}", project.name());
        }
    }
}

#[test]
fn rotations_agree_with_the_standard_library_and_right_angles_are_exact() {
    let x_axis = |rotation| Transform { rotation, ..Transform::IDENTITY }.matrix().matrix2.x_axis;
    let near = (-20_000..20_000).map(|step| f64::from(step) * 0.0371);
    for degrees in near.chain([1e9 + 0.25, -9.9e11, 1e15, 1e300]) {
        let expected = DVec2::from_angle((degrees % 360.0).to_radians());
        assert!(x_axis(degrees).abs_diff_eq(expected, 2e-15), "{degrees}");
    }
    assert_eq!([90.0, -180.0, 630.0].map(x_axis), [DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]);
    assert!(x_axis(f64::INFINITY).is_nan() && x_axis(f64::NAN).is_nan());
}
