//! Seeded random edits: undo and redo restore every state, and every state saves and reopens equal.
//!
//! `MOOREA_SEEDS=500` tries more seeds than usual. A failure names its seed and its steps.
#![cfg(feature = "window")]
#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

mod art;
mod breaking;
mod campaigns;
mod large;
mod masks;
mod meshes;
mod pasting;
mod photoshop;
mod physics;
mod pictures;
mod projects;
#[path = "../support/psd.rs"]
mod psd;
mod random;
mod relinking;
mod reuse;
mod rigging;
mod scenes;
mod threads;

use std::collections::BTreeSet;
use std::path::Path;

use moorea::state::Editor;
use moorea_engine::unstable::{Document, Pose, why_not_classic};
use moorea_engine::{CpuRenderer, DrawList, Image, Project, Renderer};

const STEPS: usize = 40;
/// In pixels, for a classic file, whose tweens are cut and joined again. Version 2 must be exact.
const CLASSIC_ROUNDING: f64 = 1e-5;

#[test]
fn a_classic_project_that_stays_classic() {
    check_seeds(projects::classic, true);
}

#[test]
fn a_classic_project_that_may_become_version_2() {
    check_seeds(projects::classic, false);
}

#[test]
fn a_rig_with_meshes_constraints_and_skins() {
    check_seeds(projects::gecko, false);
}

fn check_seeds(start: fn(&Path) -> Project, stays_classic: bool) {
    let seeds = std::env::var("MOOREA_SEEDS").map_or(8, |count| count.parse().unwrap());
    let (mut kinds, mut failures) = (BTreeSet::new(), Vec::new());
    for seed in 0..seeds {
        let folder = tempfile::tempdir().unwrap();
        let mut editor = Editor::new(start(folder.path()));
        if let Err(fault) = check_run(&mut editor, seed, stays_classic, &folder.path().join("saved.json")) {
            failures.push(format!("seed {seed}: {fault}\n  after {:?}", editor.history().names().collect::<Vec<_>>()));
        }
        kinds.extend(editor.history().names().map(str::to_owned));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(stays_classic || kinds.contains("Make mask"), "no mask was made: {kinds:?}");
    assert!(kinds.len() >= 25, "too few kinds of edit changed anything: {kinds:?}");
}

fn check_run(editor: &mut Editor, seed: u64, stays_classic: bool, path: &Path) -> Result<(), String> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut states = vec![editor.whole_document().clone()];
    while states.len() <= STEPS {
        random::edit(editor, &mut rng);
        match editor.history().steps_done() + 1 - states.len() {
            0 if states.last() == Some(editor.whole_document()) => {}
            1 if stays_classic && why_not_classic(editor.whole_document()).is_some() => editor.undo(),
            1 => {
                states.push(editor.whole_document().clone());
                campaigns::check_names(editor.whole_document())?;
                check_reopening(editor, path)?;
            }
            steps => return Err(format!("one edit made {steps} undo steps")),
        }
    }
    let is_at = |editor: &Editor, state: &Document| editor.whole_document() == state;
    for (step, state) in states.iter().enumerate().rev().skip(1) {
        editor.undo();
        is_at(editor, state).then_some(()).ok_or(format!("undo did not restore step {step}"))?;
    }
    for (step, state) in states.iter().enumerate().skip(1) {
        editor.redo();
        is_at(editor, state).then_some(()).ok_or(format!("redo did not restore step {step}"))?;
    }
    Ok(())
}

fn check_reopening(editor: &mut Editor, path: &Path) -> Result<(), String> {
    editor.save(path)?;
    let (saved, reopened) = (editor.project()?, Project::open(path).map_err(|error| error.to_string())?);
    let tolerance = if why_not_classic(saved.document()).is_none() { CLASSIC_ROUNDING } else { 0.0 };
    let (ours, theirs) = (frames(&saved), frames(&reopened));
    let differs = |(a, b): &(&Drawn, &Drawn)| {
        let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance;
        a.0 != b.0 || a.1.len() != b.1.len() || !a.1.iter().zip(&b.1).all(is_near)
    };
    if let Some((ours, theirs)) = ours.iter().zip(&theirs).find(differs) {
        return Err(format!("it drew {ours:?}\n  and reopened draws {theirs:?}"));
    } else if ours.len() != theirs.len() {
        return Err(format!("it drew {} things and reopened draws {}", ours.len(), theirs.len()));
    } else if masked_picture(&saved) != masked_picture(&reopened) {
        return Err("its masks give another picture once it is reopened".to_owned());
    }
    let (first, second) = (std::fs::read_to_string(path).unwrap(), reopened.saved_text(path));
    match first.lines().zip(second.lines()).find(|(a, b)| a != b) {
        Some((first, second)) => Err(format!("it saved {first}\n  and reopened saves {second}")),
        None => (first == second).then_some(()).ok_or("the saved texts differ in length".to_owned()),
    }
}

/// The middle of the first action at a quarter of its size, if anything is masked there.
fn masked_picture(project: &Project) -> Option<Image> {
    let (rig, mut view) = (project.rig(), project.view());
    let (mut pose, mut list, action) = (Pose::new(rig), DrawList::default(), rig.document().root().actions.first());
    pose.set(rig, action.map(|action| action.id), action.map_or(0.0, |action| f64::from(action.length / 2)));
    pose.draw(rig, &mut list);
    (view.width, view.height) = (view.width.div_ceil(4), view.height.div_ceil(4));
    view.transform = view.transform.map(|number| number / 4.0);
    let is_masked = list.parts().any(|part| part.masks().len() > 0);
    is_masked.then(|| CpuRenderer::default().render(&list, &view).unwrap())
}

/// What a frame or a part is, and its numbers.
type Drawn = (String, Vec<f64>);

/// Everything that every whole frame of every action draws, in all skins at once.
fn frames(project: &Project) -> Vec<Drawn> {
    let rig = project.rig();
    let (mut pose, mut list, mut drawn) = (Pose::new(rig), DrawList::default(), Vec::new());
    pose.set_skins(&project.document().skins);
    for action in &project.document().root().actions {
        for frame in 0..action.frame_count() {
            drawn.push((format!("{} {frame}", action.name), vec![project.document().fps()]));
            pose.set(rig, Some(action.id), frame.into());
            pose.draw(rig, &mut list);
            drawn.extend(list.parts().filter(|part| part.draw().alpha > 1e-9).map(|part| {
                let draw = part.draw();
                let masks = part.masks().flat_map(|mask| mask.points());
                let points = part.points().chain(masks).flat_map(|point| point.to_array());
                let name = format!("{} {frame}: {} shows {}", action.name, rig.path(draw.node), draw.texture.name);
                (name, points.chain(draw.tint).chain([draw.alpha]).collect())
            }));
        }
    }
    drawn
}
