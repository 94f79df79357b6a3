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

/// The sample in a folder, whose files `build.rs` has listed.
macro_rules! sample {
    ($folder:literal, $title:literal, $description:literal) => {
        Sample {
            title: $title,
            description: $description,
            file: concat!($folder, ".json"),
            files: include!(concat!(env!("OUT_DIR"), "/", $folder, ".rs")),
        }
    };
}

/// A character with IK, weighted meshes, springs, events and two more skins.
pub const FOX: Sample = sample!("fox", "Fox", "A character with IK, weighted meshes, springs, skins and events");

/// The track, cars and effects of a drifting race, which `moorea new --template race` makes playable.
pub const RACE: Sample =
    sample!("race", "Race", "The track, cars and effects of a game. Play it with: moorea new DIR --template race");

/// A campaign banner: an intro that runs into a loop, a masked shine, a live price and a button.
pub const BANNER: Sample =
    sample!("banner", "Banner", "A campaign banner with an intro, a loop, a masked shine, a live price and a button");

/// Falling gifts, baked from rigid bodies whose settings are kept.
pub const GIFTS: Sample =
    sample!("gifts", "Gifts", "Falling, bouncing gifts, baked from rigid bodies that you can change and bake again");

/// A map of fourteen phone screens, with 112 shops that are buttons and an interface fixed to the screen.
pub const CARNIVAL: Sample =
    sample!("carnival", "Carnival", "A scrolling map with 112 shops to click, and an interface fixed to the screen");

/// A keyframe animation in classic Tahiti.
pub const POSTCARD: Sample =
    sample!("postcard", "Postcard", "A paper boat in plain keyframes, as a classic Tahiti file");

/// A character with IK legs, a weighted tail, events, a hit area and a second skin.
pub const GECKO: Sample = sample!("gecko", "Gecko", "A character with IK legs, a mesh tail, events and a second skin");

/// Every sample, in the order of the start screen.
pub const ALL: &[Sample] = &[FOX, RACE, BANNER, GIFTS, CARNIVAL, POSTCARD, GECKO];
