//! The sample projects that come with Moorea, embedded as their files.
//!
//! Open one with `moorea_engine::Project::from_files(sample.file, sample.files)`.

/// A sample project.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// What the start screen calls it.
    pub title: &'static str,
    /// What it shows, in one line.
    pub description: &'static str,
    /// The project file among [`Self::files`].
    pub file: &'static str,
    /// Every file, by its path in the sample's folder.
    pub files: &'static [(&'static str, &'static [u8])],
}

macro_rules! embed {
    ($folder:literal: $($path:literal),* $(,)?) => {
        &[$(($path, include_bytes!(concat!("../", $folder, "/", $path)))),*]
    };
}

/// A character with IK legs, a weighted tail, events, a hit area and a second skin.
pub const GECKO: Sample = Sample {
    title: "Gecko",
    description: "A character with IK legs, a mesh tail, events and a second skin",
    file: "gecko.json",
    files: embed!("gecko":
        "gecko.json",
        "images/body.svg",
        "images/eyes-shut.svg",
        "images/eyes.svg",
        "images/flower.svg",
        "images/foot.svg",
        "images/forearm.svg",
        "images/hat.svg",
        "images/head.svg",
        "images/shadow.svg",
        "images/shin.svg",
        "images/sparkle.svg",
        "images/tail.svg",
        "images/thigh.svg",
        "images/upper-arm.svg",
    ),
};

/// A character rigged from layered art, with weighted meshes, springs and a second skin.
pub const FOX: Sample = Sample {
    title: "Fox",
    description: "A character rigged from layered art, with weighted meshes, springs and a winter skin",
    file: "fox.json",
    files: embed!("fox":
        "fox.json",
        "images/arm-far-winter.svg",
        "images/arm-far.svg",
        "images/arm-near-winter.svg",
        "images/arm-near.svg",
        "images/ear-far.svg",
        "images/ear-near.svg",
        "images/eyes-closed.svg",
        "images/eyes-open.svg",
        "images/face.svg",
        "images/foot-far.svg",
        "images/foot-near.svg",
        "images/hips.svg",
        "images/satchel.svg",
        "images/scarf-end-winter.svg",
        "images/scarf-end.svg",
        "images/scarf-winter.svg",
        "images/scarf.svg",
        "images/shadow.svg",
        "images/shin-far.svg",
        "images/shin-near.svg",
        "images/tail.svg",
        "images/thigh-far.svg",
        "images/thigh-near.svg",
        "images/torso-winter.svg",
        "images/torso.svg",
    ),
};

/// Every sample.
pub const ALL: &[Sample] = &[GECKO, FOX];
