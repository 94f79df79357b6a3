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

/// Every sample.
pub const ALL: &[Sample] = &[GECKO];
