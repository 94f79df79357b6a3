//! Every frame of every action, in every skin, against the engine.

use std::fs;
use std::path::Path;

use moorea_engine::unstable::{Document, Ease, Rig, write_pose_report};
use moorea_engine::{OpenOptions, Project};
use serde_json::{Value, json};

use super::*;
use crate::flat::timed_showcase;
use crate::rigs::rigs;

const TOLERANCE_PIXELS: f64 = 0.5;

/// Exports that wait to be played, since starting Node costs more than most of them.
#[derive(Default)]
struct Batch {
    cases: Vec<Value>,
    exports: Vec<Export>,
}

impl Batch {
    fn add(&mut self, name: &str, document: &Document) -> &Export {
        self.add_export(name, document, export(document), &[])
    }

    fn add_export(&mut self, name: &str, document: &Document, export: Export, worn: &[&str]) -> &Export {
        let (rig, folder) = (Rig::new(document).unwrap(), export.file(TARGET, ""));
        let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let atlases = files.filter(|file| file.starts_with("sample_tex") && file.ends_with(".json"));
        let atlases: Vec<_> = atlases.map(|file| folder.join(file)).collect();
        // The runtime cannot build a nested armature in a skin.
        let skins = document.skins.iter().map(|skin| &*skin.name).filter(|name| !name.contains('/'));
        for (index, skin) in ["default"].into_iter().chain(skins).enumerate() {
            let (expected, mut text) = (folder.join(format!("{index}.poses")), Vec::new());
            let skins = document.skins_named(&[worn, &[skin]].concat()).unwrap();
            write_pose_report(&mut text, &rig, &skins, &document.root().actions, None).unwrap();
            fs::write(&expected, text).unwrap();
            let (label, skeleton) = (format!("{name} ({skin})"), folder.join("sample_ske.json"));
            self.cases.push(
                json!({ "label": label, "skeleton": skeleton, "atlases": atlases, "skin": skin, "expected": expected }),
            );
        }
        self.exports.push(export);
        self.exports.last().unwrap()
    }

    fn play(&self) -> Vec<Value> {
        let list = tempfile::NamedTempFile::new().unwrap();
        fs::write(&list, json!({ "cases": self.cases }).to_string()).unwrap();
        serde_json::from_slice(&run_oracle("exported.mjs", [list.path()])).unwrap()
    }

    fn check(&self) {
        let (mut misses, mut parts) = (Vec::new(), 0);
        for result in self.play() {
            println!("{result}");
            for runtime in ["shipped", "corrected"] {
                parts += result[runtime]["parts"].as_u64().unwrap_or(0);
                if !result[runtime]["pixels"].as_f64().is_some_and(|pixels| pixels <= TOLERANCE_PIXELS) {
                    misses.push(format!("{}, {runtime} runtime: {}", result["label"], result[runtime]));
                }
            }
        }
        assert!(misses.is_empty(), "{}", misses.join("\n"));
        assert!(parts > 0 || self.cases.is_empty(), "nothing was drawn");
    }
}

/// Two layers whose pivots, images and alpha change, with a tween that runs across a label.
fn classic() -> Document {
    let frame = |tween: bool, duration: u32, image: &str, [x, rotation, origin, scale, alpha]: [f64; 5]| {
        let elem = json!({ "x": x, "y": 30, "rotation": rotation, "originX": origin, "originY": 4, "scaleX": scale, "alpha": alpha });
        json!({ "tween": tween, "duration": duration, "image": image, "elem": elem })
    };
    let spinning = [
        frame(true, 9, "a", [0.0, 0.0, 0.0, 0.0, 100.0]),
        frame(true, 4, "b", [90.0, -900.0, 9.0, 3.0, 20.0]),
        frame(false, 3, "a", [5.0, 180.0, 2.0, -1.0, 0.0]),
    ];
    let blinking = [
        json!({ "duration": 3 }),
        frame(true, 5, "b", [9.0, 0.0, 5.0, 1.0, 100.0]),
        frame(false, 1, "b", [9.0, 180.0, 5.0, 1.0, 50.0]),
    ];
    let file = json!({
        "layers": [{ "name": "twin", "frames": spinning }, { "name": "twin", "frames": blinking }],
        "texture": { "a": { "x": 0, "y": 0, "w": 10, "h": 20 }, "b": { "x": 10, "y": 0, "w": 12, "h": 20 } },
        "stage": { "width": 64, "height": 64, "fps": 12 },
        "actions": { "first": 0, "second": 6 },
    });
    open(&file.to_string())
}

/// Every named ease at the end of a long arm, over keys of several lengths.
fn eases() -> Document {
    let layer = |(id, (ease, _)): (usize, (String, Ease))| {
        let key = |(at, rotation): (u32, i32)| json!({ "action": "go", "at": at, "ease": ease, "elem": { "rotation": rotation, "x": at * at } });
        let keys = [(0, 0), (1, 40), (4, -60), (11, 700), (40, 650)].map(key);
        json!({ "id": id + 1, "name": ease, "image": "a", "setup": { "originX": -600 }, "frames": keys })
    };
    let layers: Vec<_> = Ease::named().enumerate().map(layer).collect();
    open(&json!({ "version": 2, "stage": { "width": 64, "height": 64, "fps": 24 }, "texture": { "a": { "file": "test.png" } }, "actions": { "go": { "length": 40 } }, "layers": layers }).to_string())
}

/// A swinging chain under a mirrored, stretched parent, with each mix of inherit flags.
fn springs() -> Document {
    let sweep = [(0, -40), (6, 80), (20, -40)]
        .map(|(at, x)| json!({ "action": "go", "at": at, "tween": true, "elem": { "x": x, "rotation": x } }));
    let mut layers =
        vec![json!({ "id": 1, "name": "base", "setup": { "scaleX": -1.5, "scaleY": 0.8 }, "frames": sweep })];
    for flags in 0..16 {
        let [position, rotation, scale, reflection] = [1, 2, 4, 8].map(|bit| flags & bit == 0);
        let inherit = json!({ "position": position, "rotation": rotation, "scale": scale, "reflection": reflection });
        for (id, parent) in [(10 + flags, 1), (30 + flags, 10 + flags)] {
            let setup = json!({ "x": 40, "rotation": 25, "scaleX": if id % 3 == 0 { -1 } else { 1 } });
            layers.push(json!({ "id": id, "name": format!("link{id}"), "parent": parent, "length": 40, "image": "a", "setup": setup, "inherit": inherit }));
        }
    }
    let spring = json!({ "type": "spring", "name": "sway", "bones": Vec::from_iter((10..26).chain(30..46)), "stiffness": 0.2, "gravity": 300 });
    open(&json!({ "version": 2, "stage": { "width": 64, "height": 64, "fps": 24 }, "texture": { "a": { "file": "test.png" } }, "actions": { "go": { "length": 20 } }, "layers": layers, "constraints": [spring] }).to_string())
}

/// Two images that do not fit on one page, at different scales.
fn pages() -> Document {
    let texture = |w: u32, scale: f64| json!({ "file": "test.png", "w": w, "h": 1100, "scale": scale });
    let layers = [(1, "a"), (2, "b")].map(|(id, image)| json!({ "id": id, "name": image, "image": image }));
    let (texture, stage) =
        (json!({ "a": texture(1100, 2.0), "b": texture(1101, 0.7) }), json!({ "width": 64, "height": 64, "fps": 24 }));
    open(&json!({ "version": 2, "stage": stage, "texture": texture, "actions": { "go": { "length": 1 } }, "layers": layers }).to_string())
}

#[test]
fn dragonbones_plays_the_projects_own_files() {
    let mut batch = Batch::default();
    for sample in moorea_samples::ALL {
        batch.add(sample.title, Project::from_files(sample.file, sample.files).unwrap().document());
    }
    let own = [
        ("showcase", timed_showcase()),
        ("everything", everything()),
        ("classic", classic()),
        ("eases", eases()),
        ("springs", springs()),
    ];
    for (name, document) in &own {
        batch.add(name, document);
    }
    assert!(batch.add("pages", &pages()).file(TARGET, "sample_tex_1.png").exists());
    let mut dressed = options(&[TARGET]);
    (dressed.skins, dressed.scale) = (vec!["armed".into()], 0.37);
    batch.add_export("showcase, armed and small", &own[0].1, Export::new(&own[0].1, &dressed), &["armed"]);
    batch.check();
}

#[test]
fn dragonbones_follows_next_actions_inside_symbols() {
    let slide = |action: &str, x: i32| {
        [(0, 0), (4, x)].map(|(at, x)| json!({ "action": action, "at": at, "tween": true, "elem": { "x": x } }))
    };
    let placing = |symbol: &str, action: &str| json!({ "image": "it", "displays": { "it": { "type": "symbol", "symbol": symbol, "action": action } } });
    let chain = json!({
        "fps": 30,
        "actions": {
            "in": { "length": 4, "plays": 2, "next": "still" },
            "still": { "length": 0, "plays": 1, "next": "ping" },
            "ping": { "length": 4, "plays": 1, "next": "pong" },
            "pong": { "length": 4, "plays": 1, "speed": 2, "next": "ping" },
        },
        "layers": [{ "image": "a", "frames": ([slide("in", 40), slide("ping", -30), slide("pong", 70)].concat()) }],
    });
    let file = json!({
        "version": 2,
        "stage": { "width": 64, "height": 64, "fps": 24 },
        "texture": { "a": { "file": "test.png" } },
        "symbols": { "chain": chain, "holder": { "actions": { "hold": { "length": 5 } }, "layers": [placing("chain", "ping")] } },
        "actions": { "go": { "length": 30 } },
        "layers": [placing("chain", "in"), placing("holder", "hold")],
    });
    let mut batch = Batch::default();
    assert!(warnings(batch.add("chains", &open(&file.to_string()))).concat().contains("plays a recording"));
    batch.check();
}

#[test]
fn the_dragonbones_comparison_sees_a_bone_that_is_a_pixel_off() {
    let mut batch = Batch::default();
    let export = batch.add("classic", &classic());
    let mut moved = skeleton(export);
    let x = &mut moved["armature"][0]["bone"][1]["transform"]["x"];
    *x = (x.as_f64().unwrap_or(0.0) + 1.0).into();
    fs::write(export.file(TARGET, "sample_ske.json"), moved.to_string()).unwrap();
    assert!((batch.play()[0]["shipped"]["pixels"].as_f64().unwrap() - 1.0).abs() < 0.05);
}

/// `MOOREA_RANDOM_RIGS=500` tries more.
#[test]
fn dragonbones_plays_random_rigs() {
    /// These have IK keys that the runtime does not read once its clock has stopped.
    const RESTING_IK_SEEDS: [u32; 5] = [70, 145, 247, 267, 294];
    let count = std::env::var("MOOREA_RANDOM_RIGS").map_or(36, |count| count.parse().unwrap());
    let (root, mut batch) = (tempfile::tempdir().unwrap(), Batch::default());
    for (first, count) in RESTING_IK_SEEDS.map(|seed| (seed, 1)).into_iter().chain([(0, count)]) {
        run_oracle("cases.mjs", [root.path().to_str().unwrap(), "json", &first.to_string(), &count.to_string()]);
    }
    let mut options = OpenOptions::default();
    options.armature = Some("top".to_owned());
    for seed in (0..count).chain(RESTING_IK_SEEDS) {
        let project = Project::open_with(root.path().join(format!("{seed}/rig_ske.json")), &options).unwrap();
        batch.add(&format!("seed {seed}"), project.document());
    }
    batch.check();
}

#[test]
fn real_rigs_play_in_dragonbones() {
    let mut batch = Batch::default();
    let classics = ["busy/busy.json", "plugin/plugin.js", "published/published.json", "rules/rules.json"];
    let classics = classics.map(|file| Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/tahiti").join(file));
    let classics = classics.iter().filter(|path| path.exists()).map(|path| Project::open(path).unwrap());
    let classics = classics.map(|project| (project.name().to_owned(), project.document().clone()));
    for (name, document) in rigs().into_iter().map(|rig| (rig.name, rig.document)).chain(classics) {
        let export = batch.add(&name, &document);
        println!("{name}: {} bytes; {:#?}", skeleton(export).to_string().len(), warnings(export));
    }
    batch.check();
}
