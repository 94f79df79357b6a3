//! Damaged copies of good files are refused, or else open, pose, draw, save and export: no panic and no hang.

pub mod damage;

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use std::{fs, thread};

use fastrand::Rng;
use moorea_engine::{CpuRenderer, Play, Player, Project, Renderer, View};
use moorea_exporters::unstable::{Prepared, Progress};
use moorea_exporters::{ExportOptions, Target};

use self::damage::Damage;
use crate::support::{checkout, ramp};

/// Damage can make a valid action of 100,000 frames. Such an export is cancelled, and must then stop.
const CANCEL_AFTER: Duration = Duration::from_secs(5);
const HUNG_AFTER: Duration = Duration::from_secs(180);

/// A file to damage, then those that lie beside it.
type Files = Vec<(String, Vec<u8>)>;

/// `MOOREA_MUTATIONS=2000` tries more, and `MOOREA_MUTATIONS=17..18` repeats one.
fn seeds() -> std::ops::Range<u64> {
    let wanted = std::env::var("MOOREA_MUTATIONS").unwrap_or("60".to_owned());
    let (first, end) = wanted.split_once("..").unwrap_or(("0", &wanted));
    first.parse().unwrap()..end.parse().unwrap()
}

fn open(name: &str, bytes: &[u8], others: &[(String, Vec<u8>)]) -> Result<Project, moorea_engine::Error> {
    let others = others.iter().map(|(name, bytes)| (&**name, &**bytes));
    Project::from_files(name, &others.chain([(name, bytes)]).collect::<Vec<_>>())
}

/// Returns whether the file opened.
fn exercise(files: &Files, seed: u64, progress: &Progress) -> bool {
    let Ok(project) = open(&files[0].0, &files[0].1, &files[1..]) else { return false };
    let mut player = Player::new(&project);
    player.set_skins(&project.skins().take(seed as usize % 3).collect::<Vec<_>>()).unwrap();
    for action in project.actions() {
        player.play(action, Play::default().fade(0.1)).unwrap();
        for seconds in [0.05, 0.3, 2.0] {
            player.advance(seconds).take(1000).count();
            CpuRenderer::default().render(player.draw_list(), &View::new(16, 16)).unwrap();
        }
    }
    let saved = project.saved_text(Path::new("elsewhere/saved.json"));
    open("saved.json", saved.as_bytes(), &files[1..]).unwrap();

    // One action to two targets keeps a case quick.
    let mut rng = Rng::with_seed(!seed);
    let rendered = rng.choice([Target::Sheet, Target::Sheet, Target::Png, Target::Gif, Target::Apng]).unwrap();
    let runtime = rng.choice([Target::Canvas, Target::Hilo, Target::Pixi]).unwrap();
    let mut targets = [runtime, Target::Css, Target::Flash, Target::Tahiti, Target::DragonBones, rendered];
    rng.shuffle(&mut targets);
    let mut options = ExportOptions::default();
    options.actions.extend(rng.choice(project.actions().map(str::to_owned).collect::<Vec<_>>()));
    if let Ok(prepared) = Prepared::new(project.document(), project.name(), &options, progress) {
        targets[..2].iter().for_each(|target| drop(prepared.package(*target, progress)));
    }
    true
}

fn survives(originals: &[Files], structured: Damage) {
    let (mut opened, mut panicked) = (0, Vec::new());
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let mut files = rng.choice(originals).unwrap().clone();
        let is_atlas = |index: &usize| files[*index].0.ends_with(".json") && rng.u8(..4) == 0;
        let (index, structured) =
            (1..files.len()).find(is_atlas).map_or((0, structured), |at| (at, damage::json as Damage));
        files[index].1 = if seed % 4 == 0 { damage::bytewise } else { structured }(&files[index].1, &mut rng);

        let (progress, (sender, receiver)) = (Arc::new(Progress::default()), channel());
        let watched = Arc::clone(&progress);
        thread::spawn(move || sender.send(exercise(&files, seed, &watched)));
        let result = receiver.recv_timeout(CANCEL_AFTER).or_else(|_| {
            progress.cancel();
            receiver.recv_timeout(HUNG_AFTER)
        });
        match result {
            Ok(did_open) => opened += usize::from(did_open),
            Err(RecvTimeoutError::Disconnected) => panicked.push(seed),
            Err(RecvTimeoutError::Timeout) => panic!("seed {seed} hangs"),
        }
    }
    let count = seeds().count();
    println!("{opened} of {count} opened");
    assert!(panicked.is_empty(), "these seeds panic: {panicked:?}");
    assert!(count < 50 || (count / 8..count).contains(&opened), "{opened} of {count} opened: the damage tests little");
}

fn with_picture(path: &str, picture: &str) -> Files {
    let name = path.rsplit('/').next().unwrap().to_owned();
    vec![(name, fs::read(checkout().join(path)).unwrap()), (picture.to_owned(), ramp())]
}

/// Rigs from the generator of the DragonBones tests.
fn random_rigs(format: &str) -> Vec<Files> {
    let root = tempfile::tempdir().unwrap();
    let mut node = std::process::Command::new("node");
    node.arg(checkout().join("tests/tests/dragonbones/oracle/cases.mjs")).arg(root.path()).args([format, "0", "6"]);
    assert!(node.status().unwrap().success());
    let rig = |seed: u32| {
        let read = |name: &str| (name.to_owned(), fs::read(root.path().join(seed.to_string()).join(name)).unwrap());
        let pages = ["rig_tex_0.png", "rig_tex_1.png"].map(|name| (name.to_owned(), ramp()));
        [&format!("rig_ske.{format}"), "rig_tex_0.json", "rig_tex_1.json"].map(read).into_iter().chain(pages).collect()
    };
    (0..6).map(rig).collect()
}

#[test]
fn classic_tahiti() {
    survives(&[with_picture("tests/formats/classic/project.json", "project.png")], damage::json);
}

#[test]
fn tahiti_version_2() {
    survives(&[with_picture("tests/tests/engine/everything.json", "test.png")], damage::json);
}

#[test]
fn dragonbones_json() {
    let old = with_picture("fuzz/seeds/version3_ske.json", "parts.png");
    survives(&[random_rigs("json"), vec![old; 3]].concat(), damage::json);
}

#[test]
fn dragonbones_binary() {
    survives(&random_rigs("dbbin"), damage::dbbin);
}

#[test]
fn photoshop() {
    let files =
        ["packed.psd", "zipped.psd", "deep.psb"].map(|name| with_picture(&format!("fuzz/seeds/{name}"), "a.png"));
    survives(&files, damage::psd);
}
