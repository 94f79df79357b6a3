//! A tiny rig to vary, and ways to put it in a folder and look at it.

use std::fs;
use std::path::{Path, PathBuf};

use moorea_engine::{Error, Project};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::oracle;

/// An arm that turns a quarter in ten frames, with a 20 × 10 hand at its tip.
pub fn skeleton() -> Value {
    json!({ "name": "Hero", "version": "5.5", "frameRate": 24, "armature": [{
        "name": "hero",
        "bone": [{ "name": "root" }, { "name": "arm", "parent": "root", "length": 50, "transform": { "x": 5 } }],
        "slot": [{ "name": "手", "parent": "arm" }],
        "skin": [{ "slot": [{ "name": "手", "display": [{ "name": "parts/hand", "transform": { "x": 50 } }] }] }],
        "animation": [{ "name": "wave", "duration": 10, "playTimes": 0, "bone": [{ "name": "arm", "rotateFrame": [
            { "duration": 10, "tweenEasing": 0 }, { "duration": 0, "rotate": 90 }
        ] }] }]
    }] })
}

/// The rig with one of its armature's fields set, by a JSON pointer whose last step may be new.
pub fn skeleton_with(pointer: &str, value: Value) -> Value {
    let (mut skeleton, (parent, field)) = (skeleton(), pointer.rsplit_once('/').unwrap());
    skeleton["armature"][0].pointer_mut(parent).unwrap()[field] = value;
    skeleton
}

pub fn atlas(name: &str, width: u32) -> Value {
    json!({ "name": name, "imagePath": "texture.png", "SubTexture": [{ "name": "parts/hand", "width": width, "height": 10 }] })
}

pub fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let image = image::RgbaImage::from_pixel(width, height, image::Rgba([200, 90, 40, 255]));
    image.write_to(&mut std::io::Cursor::new(&mut bytes), image::ImageFormat::Png).unwrap();
    bytes
}

pub struct Export(TempDir);

impl Export {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// `hero_ske.json`, `hero_tex.json` and `hero_tex.png`.
    pub fn of(skeleton: &Value) -> Self {
        Self::empty()
            .json("hero_ske.json", skeleton)
            .json("hero_tex.json", &atlas("Hero", 20))
            .file("hero_tex.png", png(32, 16))
    }

    pub fn json(self, name: &str, value: &Value) -> Self {
        self.file(name, value.to_string())
    }

    pub fn file(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap_or(Path::new("."))).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn open(&self, name: &str) -> Result<Project, Error> {
        Project::open(self.path(name))
    }
}

pub fn open(skeleton: &Value) -> Project {
    Export::of(skeleton).open("hero_ske.json").unwrap()
}

/// What `wave` draws at a frame.
pub fn drawn(project: &Project, frame: u32) -> Vec<Value> {
    oracle::poses(project, "default")["actions"]["wave"]["samples"][frame.to_string()].as_array().unwrap().clone()
}

/// Requires the poses of the plain rig, real pictures and no warning.
pub fn assert_is_the_plain_rig(project: &Project) {
    assert_eq!(drawn(project, 0)[0]["points"], json!([45, -5, 65, -5, 65, 5, 45, 5]));
    assert_eq!(oracle::poses(project, "default"), oracle::poses(&open(&skeleton()), "default"));
    assert!(project.document().textures.values().all(|texture| texture.picture().pixels().is_some()));
    assert_eq!(project.warnings(), [""; 0]);
}

pub fn assert_warns(project: &Project, words: &[&str]) {
    let has_all = |warning: &String| words.iter().all(|word| warning.contains(word));
    assert!(project.warnings().iter().any(has_all), "no warning has {words:?}: {:?}", project.warnings());
}
